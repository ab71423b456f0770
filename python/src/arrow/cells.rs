//! Arrow's types as the library's five. Each function gives `None` for a type that is not its own.

use crate::column::Column;
use crate::floats;
use arrow_array::cast::AsArray;
use arrow_array::types::*;
use arrow_array::{
    Array, ArrayRef, downcast_integer_array, downcast_temporal_array, new_empty_array,
};
use arrow_schema::{DataType, TimeUnit};
use imset::Series;
use std::borrow::Cow;
use std::collections::HashMap;

type Cells<T> = Option<Vec<Option<T>>>;

pub fn column(name: &str, kind: &DataType, is_ordered: bool, chunks: &[ArrayRef]) -> Column {
    let empty = new_empty_array(kind);
    let chunks: Vec<&dyn Array> = chunks.iter().chain([&empty]).map(AsRef::as_ref).collect();
    let rows = chunks.iter().map(|chunk| chunk.len()).sum();
    readable(name, is_ordered, &chunks)
        .unwrap_or_else(|| Column::unreadable(name, rows, &kind.to_string()))
}

/// There is at least one chunk, and all have one type.
fn readable(name: &str, is_ordered: bool, chunks: &[&dyn Array]) -> Option<Column> {
    let (kind, series) = if let DataType::Dictionary(..) = chunks[0].data_type() {
        (
            kind_of(chunks[0].as_any_dictionary().values()),
            categories(name, chunks)?.ordered(is_ordered),
        )
    } else if let Some(cells) = joined(chunks, booleans) {
        ("bool", Series::booleans(name, cells))
    } else if let Some(cells) = joined(chunks, integers) {
        ("int", Series::integers(name, cells))
    } else if let Some(cells) = joined(chunks, numbers) {
        ("float", Series::numbers(name, cells.into_iter().map(|cell| cell.unwrap_or(f64::NAN))))
    } else {
        (kind_of(chunks[0]), Series::text(name, joined(chunks, text)?))
    };
    Some(Column::new(name, kind, series))
}

fn kind_of(array: &dyn Array) -> &'static str {
    match array.data_type() {
        DataType::Boolean => "bool",
        kind if kind.is_integer() => "int",
        kind if kind.is_floating() => "float",
        _ => "str",
    }
}

fn joined<'a, T>(chunks: &[&'a dyn Array], read: fn(&'a dyn Array) -> Cells<T>) -> Cells<T> {
    let mut cells = Vec::new();
    for &chunk in chunks {
        cells.append(&mut read(chunk)?);
    }
    Some(cells)
}

fn each<T>(array: &dyn Array, read: impl Fn(usize) -> Option<T>) -> Cells<T> {
    let cell = |row| if array.is_null(row) { Some(None) } else { read(row).map(Some) };
    (0..array.len()).map(cell).collect()
}

fn booleans(array: &dyn Array) -> Cells<bool> {
    Some(array.as_boolean_opt()?.iter().collect())
}

/// Also `None` if one does not fit, and then they are text.
fn integers(array: &dyn Array) -> Cells<i64> {
    downcast_integer_array!(
        array => each(array, |row| i128::from(array.value(row)).try_into().ok()),
        _ => None
    )
}

fn numbers(array: &dyn Array) -> Cells<f64> {
    fn read<T: ArrowPrimitiveType>(array: &dyn Array, to: impl Fn(T::Native) -> f64) -> Cells<f64> {
        Some(array.as_primitive::<T>().iter().map(|cell| cell.map(&to)).collect())
    }
    fn decimals<T: DecimalType>(array: &dyn Array) -> Cells<f64> {
        each(array, |row| array.as_primitive::<T>().value_as_string(row).parse().ok())
    }
    match array.data_type() {
        DataType::Float64 => read::<Float64Type>(array, f64::from),
        DataType::Float32 => read::<Float32Type>(array, floats::from_single),
        DataType::Float16 => read::<Float16Type>(array, floats::from_half),
        DataType::Decimal32(..) => decimals::<Decimal32Type>(array),
        DataType::Decimal64(..) => decimals::<Decimal64Type>(array),
        DataType::Decimal128(..) => decimals::<Decimal128Type>(array),
        DataType::Decimal256(..) => decimals::<Decimal256Type>(array),
        DataType::Duration(unit) => match unit {
            TimeUnit::Second => read::<DurationSecondType>(array, |n| n as f64),
            TimeUnit::Millisecond => read::<DurationMillisecondType>(array, |n| n as f64 / 1e3),
            TimeUnit::Microsecond => read::<DurationMicrosecondType>(array, |n| n as f64 / 1e6),
            TimeUnit::Nanosecond => read::<DurationNanosecondType>(array, |n| n as f64 / 1e9),
        },
        _ => None,
    }
}

/// Any cell that has a spelling, as a file would hold it.
fn text(array: &dyn Array) -> Cells<Cow<'_, str>> {
    fn borrowed<'a>(cells: impl IntoIterator<Item = Option<&'a str>>) -> Cells<Cow<'a, str>> {
        Some(cells.into_iter().map(|cell| cell.map(Cow::from)).collect())
    }
    fn spelled<'a>(cells: impl IntoIterator<Item = Option<impl ToString>>) -> Cells<Cow<'a, str>> {
        Some(cells.into_iter().map(|cell| cell.map(|cell| cell.to_string().into())).collect())
    }
    fn decoded<'a>(cells: impl IntoIterator<Item = Option<&'a [u8]>>) -> Cells<Cow<'a, str>> {
        let decode = |cell: Option<_>| cell.map(|bytes| str::from_utf8(bytes).map(Cow::from));
        cells.into_iter().map(|cell| decode(cell).transpose().ok()).collect()
    }
    match array.data_type() {
        DataType::Null => Some(vec![None; array.len()]),
        DataType::Utf8 => borrowed(array.as_string::<i32>()),
        DataType::LargeUtf8 => borrowed(array.as_string::<i64>()),
        DataType::Utf8View => borrowed(array.as_string_view()),
        DataType::Binary => decoded(array.as_binary::<i32>()),
        DataType::LargeBinary => decoded(array.as_binary::<i64>()),
        DataType::BinaryView => decoded(array.as_binary_view()),
        DataType::UInt64 => spelled(array.as_primitive::<UInt64Type>()),
        DataType::Boolean => {
            let word = |truth| if truth { "TRUE" } else { "FALSE" };
            borrowed(array.as_boolean().iter().map(|cell| cell.map(word)))
        }
        kind if kind.is_integer() => spelled(integers(array)?),
        kind if kind.is_numeric() => spelled(numbers(array)?),
        _ => spelled(moments(array)?),
    }
}

/// In ISO form and UTC, and midnight as the date alone.
fn moments(array: &dyn Array) -> Cells<String> {
    let is_time = match array.data_type() {
        DataType::Time32(_) | DataType::Time64(_) => true,
        DataType::Date32 | DataType::Date64 | DataType::Timestamp(..) => false,
        _ => return None,
    };
    downcast_temporal_array!(
        array => each(array, |row| match is_time {
            true => Some(array.value_as_time(row)?.to_string()),
            false => {
                let moment = array.value_as_datetime(row)?.to_string();
                Some(moment.trim_end_matches(" 00:00:00").into())
            }
        }),
        _ => None
    )
}

/// Each chunk has a dictionary of its own.
fn categories(name: &str, chunks: &[&dyn Array]) -> Option<Series> {
    let (mut levels, mut places, mut codes) = (Vec::new(), HashMap::new(), Vec::new());
    for chunk in chunks {
        let dictionary = chunk.as_any_dictionary();
        let mut place_of = |level: Cow<str>| {
            *places.entry(level.to_string()).or_insert_with(|| {
                levels.push(level.into_owned());
                levels.len() - 1
            })
        };
        let words = text(dictionary.values())?;
        let renumbered: Vec<_> = words.into_iter().map(|word| word.map(&mut place_of)).collect();
        let keys = integers(dictionary.keys())?;
        codes.extend(keys.into_iter().map(|key| *renumbered.get(usize::try_from(key?).ok()?)?));
    }
    Some(Series::categories(name, levels, codes))
}
