//! What the user requires and forbids: [`Knowledge`] by name, and [`Restrictions`] by number.

mod conflicts;
mod listing;
mod named;
mod resolve;
mod restrictions;
#[cfg(test)]
mod tests;
mod tiers;

pub use named::{Claim, Dialect, Entry, Knowledge, Link, Mention};
pub use restrictions::{Restrictions, Statement};
pub use tiers::Tier;
