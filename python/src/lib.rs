//! `imset._native`: columns in, jobs out, and the programs. `../imset/_native.pyi` describes it.

mod arrow;
mod column;
mod floats;
mod job;
mod programs;

use pyo3::prelude::*;

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::arrow::{read_arrow_column, read_arrow_frame};
    #[pymodule_export]
    use super::column::Column;
    #[pymodule_export]
    use super::job::{Job, Table};
    #[pymodule_export]
    use super::programs::{run_checker, run_imset};

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
