//! One solver-neutral model of the problem, which the back ends and the file writers all take.
//!
//! It always minimises: a graph's score is `offset` less the cost of its point. As built, it admits
//! cycles. Either cut them off as they appear, or call [`Model::forbid_cycles`].

mod acyclic;
mod families;
mod flow;
mod point;
mod program;
mod pure;
mod separation;
mod set_function;

pub use point::{cost_of, directed_graph, point_of};
pub use program::{Column, Formulation, Meaning, Model, Row, impossible};

use program::keep_going;
