//! The one way to count cells and the one way to regress, which scores, tests and fitted networks share.
//!
//! Scoring has fast paths beside these, for many sets at once, and they are tested against these.
//! The checkers of results and of certificates keep their own arithmetic.

mod cells;
mod coding;
mod factor;
mod regression;
mod sample;
mod scatter;

pub use cells::Cells;
pub use coding::{Coding, Flaw, codes};
pub use factor::Factor;
pub use regression::{Regression, may_pool};
pub use sample::Sample;
pub use scatter::{Code, Moments, Scatter, Source};
