//! A running call, as Python sees it.

use crate::column::Column;
use imset_bridge::{Arguments, Cells, Language};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use pyo3::types::PyDict;
use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Duration;

/// The table behind a result.
#[pyclass(frozen, module = "imset._native")]
pub struct Table(Arc<imset::Table>);

#[pyclass(frozen, module = "imset._native")]
pub struct Job(imset_bridge::Job);

#[pymethods]
impl Job {
    #[new]
    fn start(
        command: String,
        json: &str,
        frames: BTreeMap<String, Vec<PyRefMut<'_, Column>>>,
        table: Option<PyRef<'_, Table>>,
    ) -> PyResult<Self> {
        let values = serde_json::from_str(json);
        let values = values.map_err(|_| PyValueError::new_err("an argument is not valid text"))?;
        let mut arguments = Arguments::new(values, table.map(|table| table.0.clone()));
        for (name, mut columns) in frames {
            let series = columns.iter_mut().filter_map(|column| column.series.take());
            arguments.add_frame(name, series.collect());
        }
        Ok(Self(imset_bridge::Job::start(Language::Python, command, arguments)))
    }

    fn wait(&self, python: Python<'_>, milliseconds: u64) -> bool {
        python.detach(|| self.0.wait(Duration::from_millis(milliseconds)))
    }

    fn interrupt(&self) {
        self.0.interrupt();
    }

    fn progress(&self) -> (String, Option<f64>) {
        self.0.progress()
    }

    fn finish<'py>(&self, python: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let fields = PyDict::new(python);
        let notes: Vec<_> = self.0.notes().into_iter().zip(self.0.note_kinds()).collect();
        fields.set_item("notes", notes)?;
        fields.set_item("warnings", self.0.warnings())?;
        match self.0.finish() {
            Err(failure) => fields.set_item("failure", (failure.kind, failure.message.as_str()))?,
            Ok(reply) => {
                fields.set_item("json", reply.json)?;
                fields.set_item("text", reply.text)?;
                fields.set_item("table", reply.table.map(Table))?;
                let columns = reply.columns.into_iter().map(|(name, cells)| match cells {
                    Cells::Numbers(numbers) => {
                        (name, None::<Vec<String>>, numbers).into_pyobject(python)
                    }
                    Cells::States { states, codes } => (name, states, codes).into_pyobject(python),
                });
                fields.set_item("columns", columns.collect::<PyResult<Vec<_>>>()?)?;
            }
        }
        Ok(fields)
    }
}
