//! The forms that a family of a mixed table may take, each a likelihood of the child given its
//! parents. The `mixed` score is that of the best, and the fitted network has that form.

mod basis;
mod best;
mod grouped;
mod linear;
mod logistic;
mod promise;
mod prospects;
mod remainder;
mod table;

pub use basis::{Forms, Intercepts, Predictor, Split};
pub use best::Form;
pub use grouped::{Grouped, Part};
pub use logistic::{Softmax, Solution};
pub use remainder::{Remainder, SCORE_ROUNDING, Standing};
pub use table::Tabled;
