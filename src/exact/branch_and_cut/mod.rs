//! Branch-and-cut on the lifted imset model.

mod branching;
mod dive;
mod elimination;
mod inverse;
mod matrix;
mod record;
mod relaxation;
mod root;
mod row;
mod separation;
mod simplex;
mod tree;
mod working_lp;

pub use root::Root;
pub use tree::{Tree, least_bytes};
