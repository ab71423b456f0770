//! Structural EM (Friedman, 1998): complete the table under a network, learn a graph from that,
//! fit it to the observed cells, and repeat until the class stays.
//!
//! Drawn cells agree with the graph that drew them, so a completed table cannot choose between
//! graphs, and one climb ends where it happens to. So there are several starts, and graphs are
//! judged by the observed cells alone.

mod judge;
mod rivals;
mod search;
mod starts;
#[cfg(test)]
mod tests;

pub use judge::{GRACE, Judge, Judged, gaps_for};
pub use rivals::Contest;
pub use search::{Ending, member, search};
