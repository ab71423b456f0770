//! The one way to count cells and the one way to regress, which scores, tests and fitted networks share.
//!
//! Scoring has fast paths beside these, for many sets at once, and they are tested against these.
//! The checkers of results and of certificates keep their own arithmetic.

mod cells;
mod coding;
mod counting;
mod effort;
mod factor;
mod forms;
mod regression;
mod sample;
mod scatter;
mod softmax;

pub use cells::Cells;
pub use coding::{Coding, Flaw, codes};
pub use counting::Masked;
pub use effort::Effort;
pub use factor::Factor;
pub use forms::{
    Form, Forms, Grouped, Intercepts, Part, Predictor, Remainder, SCORE_ROUNDING, Softmax,
    Solution, Split, Standing, Tabled,
};
pub use regression::{Regression, may_pool};
pub use sample::Sample;
pub use scatter::{Code, Moments, Scatter, Source};
pub use softmax::Aim;
