//! Frames and single columns from the Arrow C interfaces.

mod cells;

use crate::column::Column;
use arrow_array::ffi::{FFI_ArrowArray, FFI_ArrowSchema, from_ffi};
use arrow_array::ffi_stream::{ArrayStreamReader, FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{ArrayReader, RecordBatchReader, make_array};
use arrow_schema::{ArrowError, Schema};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;
use serde_json::Value;
use std::panic::{AssertUnwindSafe, catch_unwind};

/// The columns of anything that has `__arrow_c_stream__` and holds rows, without a pandas index.
/// `heeds_order` says whether a dictionary that is marked as ordered is an ordinal.
#[pyfunction]
pub fn read_arrow_frame(frame: &Bound<'_, PyAny>, heeds_order: bool) -> PyResult<Vec<Column>> {
    let stream = stream_of(frame)?;
    guarded("the frame", || {
        let reader = RecordBatchStreamReader::try_new(stream)?;
        let schema = reader.schema();
        let (batches, index) = (reader.collect::<Result<Vec<_>, _>>()?, pandas_index(&schema));
        let fields = schema.fields().iter().enumerate();
        let columns = fields.filter(|(_, field)| !index.contains(field.name()));
        let columns = columns.map(|(place, field)| {
            let chunks: Vec<_> = batches.iter().map(|batch| batch.column(place).clone()).collect();
            let is_ordered = heeds_order && field.dict_is_ordered() == Some(true);
            cells::column(field.name(), field.data_type(), is_ordered, &chunks)
        });
        Ok(columns.collect())
    })
}

/// One column from anything that has `__arrow_c_stream__` or `__arrow_c_array__`.
#[pyfunction]
pub fn read_arrow_column(name: &str, values: &Bound<'_, PyAny>) -> PyResult<Column> {
    let subject = format!("column `{name}`");
    if values.hasattr("__arrow_c_stream__")? {
        let stream = stream_of(values)?;
        return guarded(&subject, || {
            let reader = ArrayStreamReader::try_new(stream)?;
            let kind = reader.field().data_type().clone();
            let is_ordered = reader.field().dict_is_ordered() == Some(true);
            Ok(cells::column(name, &kind, is_ordered, &reader.collect::<Result<Vec<_>, _>>()?))
        });
    }
    let (schema, array): (Bound<'_, PyCapsule>, Bound<'_, PyCapsule>) =
        values.call_method0("__arrow_c_array__")?.extract()?;
    let schema = schema.pointer_checked(Some(c"arrow_schema"))?.cast::<FFI_ArrowSchema>();
    let array = array.pointer_checked(Some(c"arrow_array"))?.cast::<FFI_ArrowArray>();
    guarded(&subject, || {
        // SAFETY: capsules of these names hold an array and its schema, and both are still alive.
        let (data, is_ordered) = unsafe {
            let schema = schema.as_ref();
            (
                from_ffi(FFI_ArrowArray::from_raw(array.as_ptr()), schema)?,
                schema.dictionary_ordered(),
            )
        };
        Ok(cells::column(name, &data.data_type().clone(), is_ordered, &[make_array(data)]))
    })
}

fn stream_of(source: &Bound<'_, PyAny>) -> PyResult<FFI_ArrowArrayStream> {
    let capsule: Bound<'_, PyCapsule> = source.call_method0("__arrow_c_stream__")?.extract()?;
    let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?;
    // SAFETY: a capsule of this name holds a stream, and moving it out leaves a released one.
    Ok(unsafe { FFI_ArrowArrayStream::from_raw(pointer.as_ptr().cast()) })
}

/// Arrow asserts what a producer has promised.
fn guarded<T>(subject: &str, read: impl FnOnce() -> Result<T, ArrowError>) -> PyResult<T> {
    let failed = |cause: &str| PyValueError::new_err(format!("{subject} cannot be read: {cause}"));
    let read = catch_unwind(AssertUnwindSafe(read));
    read.map_err(|_| failed("its Arrow data is malformed"))?.map_err(|e| failed(&e.to_string()))
}

/// The columns that were the index of a pandas frame. A range is listed too, but is no column.
fn pandas_index(schema: &Schema) -> Vec<String> {
    let described: Option<Value> = schema.metadata().get("pandas").and_then(|j| j.parse().ok());
    let levels = described.iter().filter_map(|frame| frame["index_columns"].as_array()).flatten();
    levels.filter_map(Value::as_str).map(String::from).collect()
}
