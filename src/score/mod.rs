//! Scores as set functions, and the pruned candidate families made from them.

mod alike;
mod budget;
mod by_child;
mod candidates;
mod criteria;
mod definition;
mod derived;
mod directions;
mod discrete;
mod families;
mod family;
mod flaws;
mod function;
mod gaussian;
mod kept;
mod listing;
mod names;
mod nearby;
mod recovery;
mod request;
mod saturated;
mod scorer;
mod set_function;
mod size;
mod sweep;
#[cfg(test)]
mod tests;
mod trie;
mod validate;

pub use crate::data::Columns;
pub use candidates::{Candidates, Origin};
pub use criteria::Score;
pub use definition::{Odds, Penalty};
pub use derived::{Derived, without_derived};
pub use directions::directed_by_scores;
pub use families::score_families;
pub use family::Family;
pub use function::ScoreFunction;
pub use nearby::Nearby;
pub use recovery::Recovered;
pub use request::Request;
pub use saturated::Saturated;
pub use scorer::Scorer;
pub use size::{check_size, family_count};
pub use validate::validate;
