//! The search for a better incumbent between the root's rounds of cuts.

use super::dive::Diver;
use super::relaxation::Relaxation;
use crate::exact::tuning::root::{POLISH_SHARE, ROUNDS_PER_POLISH, ROUNDS_PER_ROUNDING};

#[derive(PartialEq)]
pub enum Polish {
    Never,
    WhenDue,
    Now,
}

pub struct Rounding {
    /// The work at the end of the last polish.
    polished_at: u64,
}

impl Rounding {
    pub fn new(relaxation: &Relaxation) -> Self {
        Self { polished_at: relaxation.total_work() }
    }

    pub fn after_round(
        &mut self,
        number: usize,
        polish: Polish,
        diver: &mut Diver,
        relaxation: &mut Relaxation,
        support: &[(usize, f64)],
    ) {
        let is_due = polish == Polish::WhenDue && number.is_multiple_of(ROUNDS_PER_POLISH);
        if is_due || polish == Polish::Now {
            let since = relaxation.total_work() - self.polished_at;
            diver.polish(relaxation, support, (POLISH_SHARE * since as f64) as u64);
            self.polished_at = relaxation.total_work();
        } else if number.is_multiple_of(ROUNDS_PER_ROUNDING) {
            diver.round(relaxation, support);
        }
    }
}
