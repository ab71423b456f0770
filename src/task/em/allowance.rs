//! What each stage of EM may spend, at about a nanosecond of one core a unit. A time limit replaces it.

use crate::analysis::budget::Budget;
use crate::run::Control;

#[derive(Clone, Copy)]
pub struct Allowance {
    pub climbs: u64,
    /// With what the climbs leave. The analyses of the last round get as much again.
    pub exact: u64,
    pub rivals: u64,
}

pub const USUAL: Allowance =
    Allowance { climbs: 13_000_000_000, exact: 13_000_000_000, rivals: 8_000_000_000 };

pub fn budget_of(work: u64, control: &Control) -> Budget {
    Budget::new(control.remaining().is_none().then_some(work))
}
