//! The table of options, from which the command line, Python and R take their arguments, and what
//! those three share in turning arguments into calls of this library.
//!
//! ```
//! use imset::options::{Caller, Options, Task};
//! use imset::{Control, Setting};
//!
//! let mut options = Options::new(Task::Solve, Caller::Shell);
//! options.set(Setting::Data, "data/garden.csv")?;
//! options.set(Setting::MaxParents, "2")?;
//! options.check()?;
//! let (table, settings) = options.table(&Control::default())?;
//! assert!(imset::solve(&table, &settings, &Control::default())?.score().is_some());
//! # Ok::<(), imset::Error>(())
//! ```

mod check;
mod field;
mod files;
mod given;
mod inputs;
mod questions;
mod resume;
mod row;
mod task;
mod value;
mod work;

pub use given::Options;
pub use row::{Caller, Row};
pub use task::Task;
pub use value::{Bytes, Figures, GraphSource, Kind, Side, TableSource};
