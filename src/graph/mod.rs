//! Variable sets and the graphs over them. Variables are numbered from 0 in the input's order.

mod compare;
mod components;
mod consensus;
mod dag;
mod essential;
mod meek;
mod named;
mod names;
mod pdag;
mod separation;
#[cfg(test)]
mod tests;
mod var_set;

pub use compare::*;
pub use components::strong_components;
pub use consensus::consensus;
pub use dag::Dag;
pub use named::{Graph, describe_cycle};
pub use names::{NameIndex, composed, fixed_letters, suggestion};
pub use pdag::Pdag;
pub use separation::*;
pub use var_set::{VarSet, bits};
