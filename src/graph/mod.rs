//! Variable sets and the graphs over them. Variables are numbered from 0 in the input's order.

mod compare;
mod components;
mod dag;
mod meek;
mod pdag;
mod separation;
mod var_set;

pub use compare::*;
pub use components::strong_components;
pub use dag::Dag;
pub use pdag::Pdag;
pub use separation::*;
pub use var_set::{VarSet, bits};
