//! The table of states, and counting over it.

mod counter;
mod lanes;
mod reading;
mod table;

pub use counter::Counter;
pub use lanes::{Lanes, Strata};
pub use reading::*;
pub use table::{Column, State, Table};
