//! What the Python and R packages share: keyword arguments in, plain values out.
//!
//! A package turns a call into [`Arguments`], starts a [`Job`], and waits for it in short spells, so
//! that the interpreter alone handles Ctrl-C and draws progress. Every decision is the library's.

mod arguments;
mod call;
mod commands;
mod job;
mod language;
mod reply;

pub use arguments::Arguments;
pub use job::Job;
pub use language::Language;
pub use reply::{Cells, Failure, Reply};
