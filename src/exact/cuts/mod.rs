//! Inequalities over families that every DAG satisfies, and the search for violated ones.

mod cluster;
mod covering;
mod cut;
mod grouped;
mod imset;
mod local;
mod weighted_orders;
mod wide;

pub use cluster::violated_clusters;
pub use cut::{Cut, LEAST_VIOLATION, Weighted, by_child};
pub use grouped::GroupedSearch;
pub use imset::violated_imset_cuts;
pub use local::{local_cut, tied_sets};
pub use wide::violated_wide_cuts;
