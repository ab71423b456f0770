//! One column of a frame, copied out of Python.

use crate::floats::{self, Half};
use imset::Series;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;

/// A job takes the cells. The rest stays, to give states back as the user had them.
#[pyclass(module = "imset._native")]
pub struct Column {
    #[pyo3(get)]
    name: String,
    /// The Python type of the cells: `str`, `float`, `int` or `bool`.
    #[pyo3(get)]
    kind: &'static str,
    pub series: Option<Series>,
}

impl Column {
    pub fn new(name: &str, kind: &'static str, series: Series) -> Self {
        Self { name: name.into(), kind, series: Some(series) }
    }
}

/// Buffers are no part of the stable ABI before Python 3.11, so arrays come as bytes.
fn words<const WIDTH: usize>(bytes: &[u8]) -> impl Iterator<Item = [u8; WIDTH]> {
    bytes.as_chunks().0.iter().copied()
}

#[pymethods]
impl Column {
    #[staticmethod]
    fn text(name: &str, cells: Vec<Option<PyBackedStr>>) -> Self {
        Self::new(name, "str", Series::text(name, cells))
    }

    #[staticmethod]
    fn booleans(name: &str, cells: Vec<Option<bool>>) -> Self {
        Self::new(name, "bool", Series::booleans(name, cells))
    }

    #[staticmethod]
    fn numbers(name: &str, bytes: &[u8], width: usize) -> Self {
        let cells: Vec<f64> = match width {
            2 => words(bytes).map(Half::from_ne_bytes).map(floats::from_half).collect(),
            4 => words(bytes).map(f32::from_ne_bytes).map(floats::from_single).collect(),
            _ => words(bytes).map(f64::from_ne_bytes).collect(),
        };
        Self::new(name, "float", Series::numbers(name, cells))
    }

    #[staticmethod]
    fn integers(name: &str, longs: &[u8], gaps: &[u8]) -> Self {
        let is_filled = gaps.iter().map(|&gap| gap == 0).chain(std::iter::repeat(true));
        let cells = words(longs).map(i64::from_ne_bytes).zip(is_filled);
        let cells = cells.map(|(cell, is_filled)| is_filled.then_some(cell));
        Self::new(name, "int", Series::integers(name, cells))
    }

    #[staticmethod]
    fn categories(name: &str, levels: Vec<String>, codes: &[u8], ordered: bool) -> Self {
        let codes = words(codes).map(|code| i64::from_ne_bytes(code).try_into().ok());
        Self::new(name, "str", Series::categories(name, levels, codes).ordered(ordered))
    }

    #[staticmethod]
    pub fn unreadable(name: &str, rows: usize, holds: &str) -> Self {
        Self::new(name, "str", Series::unreadable(name, rows, holds))
    }
}
