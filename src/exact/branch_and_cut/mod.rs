//! Branch-and-cut on the lifted imset model.

mod annealing;
mod branching;
mod dive;
mod elimination;
mod inverse;
mod matrix;
mod new_row;
mod record;
mod relaxation;
mod root;
mod rounding;
mod row;
mod searches;
mod separation;
mod shares;
mod shortlist;
mod simplex;
mod smoothed;
mod tree;
mod working_lp;

pub use root::Root;
pub use tree::{Tree, least_bytes};
