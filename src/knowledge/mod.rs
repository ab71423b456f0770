//! What the user requires and forbids: [`Knowledge`] by name, and [`Restrictions`] by number.

mod conflicts;
mod finder;
mod listing;
mod named;
mod resolve;
mod restrictions;
#[cfg(test)]
mod tests;
mod tiers;

pub use named::{
    CAUSES_ONLY_NEXT, Claim, Dialect, Entry, Knowledge, Link, Mention, NO_EDGES_WITHIN,
};
pub use restrictions::{Restrictions, Statement};
pub use tiers::Tier;
