//! Counts the work of a fit, for whoever may end it.

/// Work is reported in lots of about this size.
const LOT: f64 = 20_000.0;

/// A unit of work is about a nanosecond of one core.
pub struct Effort<'a> {
    /// Takes a lot of work, and says whether to go on.
    report: &'a dyn Fn(u64) -> bool,
    reported: u64,
    unreported: f64,
    has_ended: bool,
}

impl<'a> Effort<'a> {
    pub fn new(report: &'a dyn Fn(u64) -> bool) -> Self {
        Self { report, reported: 0, unreported: 0.0, has_ended: false }
    }

    pub fn unlimited() -> Self {
        Self::new(&|_| true)
    }

    #[inline]
    pub fn spend(&mut self, work: f64) {
        self.unreported += work;
        if self.unreported >= LOT {
            self.settle();
        }
    }

    /// Reports what is outstanding.
    pub fn settle(&mut self) {
        let work = std::mem::take(&mut self.unreported) as u64;
        self.reported += work;
        self.has_ended |= !(self.report)(work);
    }

    pub fn spent(&self) -> u64 {
        self.reported + self.unreported as u64
    }

    pub fn end(&mut self) {
        self.has_ended = true;
    }

    /// Once it has, what is being worked out may be left unfinished.
    pub fn has_ended(&self) -> bool {
        self.has_ended
    }
}
