//! What a run may spend: work, at about a nanosecond of one core a unit, or else its time limit.

use crate::data::Table;
use crate::run::{Control, Stop};

/// The work of a whole run.
pub const BUDGET: u64 = 25_000_000_000;
/// With what estimates miss and the program itself, this keeps a run under 2 GB.
const MOST_BYTES: usize = 1300 << 20;

pub struct Budget {
    /// `None` where the time limit rules.
    pub whole: Option<u64>,
    pub spent: u64,
}

impl Budget {
    pub fn new(work: u64, control: &Control) -> Self {
        Self { whole: control.remaining().is_none().then_some(work), spent: 0 }
    }

    pub fn extend(&mut self, work: u64) {
        self.whole = self.whole.map(|whole| whole.saturating_add(work));
    }

    /// The work that is left, unless the time limit rules.
    fn work_left(&self) -> Option<u64> {
        self.whole.map(|whole| whole.saturating_sub(self.spent))
    }

    /// A share of what is left, or of what one core would do in the time that is left.
    pub fn share(&self, share: f64, control: &Control) -> u64 {
        let by_time = || Some(control.remaining()?.as_secs_f64() * 1e9);
        (share * self.work_left().map(|left| left as f64).or_else(by_time).unwrap_or(0.0)) as u64
    }

    /// The same for a listing, which in a given time does more on more threads.
    pub fn to_list(&self, share: f64, control: &Control) -> u64 {
        let threads = if self.whole.is_some() { 1 } else { rayon::current_num_threads() };
        self.share(share * threads as f64, control)
    }

    /// What to call an ending that the budget forced.
    pub fn ending(&self) -> Stop {
        if self.whole.is_some() { Stop::WorkLimit } else { Stop::TimeLimit }
    }

    /// The limits of the listing and the solver. Only one who states both a time limit and a memory
    /// limit gets more than the usual memory.
    pub fn with_memory(&self, table: &Table, control: &Control) -> Control {
        if self.whole.is_none() && control.memory_limit() != Control::default().memory_limit() {
            return control.clone();
        }
        with_usual_memory(table, control)
    }
}

pub fn with_usual_memory(table: &Table, control: &Control) -> Control {
    control.clone().with_memory_limit(control.memory_limit().min(MOST_BYTES.max(2 * table.bytes())))
}
