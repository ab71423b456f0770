//! The table of states, and counting over it.

mod reading;
mod table;

pub use reading::*;
pub use table::{Column, State, Table};
