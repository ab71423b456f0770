//! Rounds of cuts with no simplex method, for a root where that has grown dear.
//!
//! Among many similar families a vertex jumps at each cut, and takes thousands of pivots to do it. The
//! smoothed Lagrangian's point moves little, so its rounds are cheap and its cuts stay useful. Its
//! temperature follows the gap down, and at the end the LP takes over its rows.

use super::dive::{Diver, LOST_INCUMBENT};
use super::relaxation::Relaxation;
use super::rounding::{Polish, Rounding};
use super::searches::LocalEffort;
use super::separation::Point;
use super::smoothed::{Smoothed, WORK_PER_MEMBER};
use crate::exact::incumbent::Incumbent;
use crate::exact::tuning::annealing::{
    COLUMNS_PER_ROW, FAINTEST, MOST_UNPRICED, STAGES, Stage, Terms,
};
use crate::run::Phase;

impl Terms {
    /// Whether to anneal, where a round's solve takes this much work.
    pub(super) fn are_met(self, relaxation: &Relaxation, solve: u64) -> bool {
        relaxation.solving >= self.work
            && solve >= self.climbs * work_of_climb(relaxation)
            && self.is_crowded(relaxation)
    }

    fn is_crowded(self, relaxation: &Relaxation) -> bool {
        let families = relaxation.families;
        let live = (0..families.count()).filter(|&family| relaxation.is_live(family));
        live.count() >= self.families * families.variables()
    }
}

/// About what a climb would take on the LP's rows.
fn work_of_climb(relaxation: &Relaxation) -> u64 {
    let members = relaxation.lp.rows().map(|(row, _)| 1 + row.members.len() as u64);
    STAGES[0].sweeps as u64 * WORK_PER_MEMBER * members.sum::<u64>()
}

struct Annealing<'a, 'b, 'c> {
    diver: &'a mut Diver<'b>,
    relaxation: &'a mut Relaxation<'c>,
    smoothed: Smoothed<'c>,
    terms: Terms,
    is_crowded: bool,
    /// The work at the end of the last pricing, what that took, and the rounds since.
    priced_at: u64,
    work_to_price: u64,
    unpriced: usize,
    rounding: Rounding,
}

impl Diver<'_> {
    pub fn anneal(
        &mut self,
        relaxation: &mut Relaxation,
        terms: Terms,
        report: impl Fn(&Incumbent, f64),
    ) {
        let rows = relaxation.lp.rows().map(|(row, dual)| (row.clone(), dual));
        let (smoothed, rounding) =
            (Smoothed::new(relaxation.families, rows), Rounding::new(relaxation));
        let (diver, priced_at, work_to_price, unpriced) = (self, 0, 0, 0);
        let mut annealing = Annealing {
            diver,
            relaxation,
            smoothed,
            terms,
            is_crowded: true,
            priced_at,
            work_to_price,
            unpriced,
            rounding,
        };
        annealing.relaxation.lp.replace_cuts([]);
        annealing.price();
        STAGES.into_iter().for_each(|stage| annealing.cut_in_rounds(stage, &report));
        annealing.hand_over();
    }
}

impl Annealing<'_, '_, '_> {
    fn gap(&self) -> f64 {
        self.diver.cutoff() - self.relaxation.bound
    }

    fn goes_on(&self) -> bool {
        self.gap() > 0.0 && !self.relaxation.must_stop(self.diver.control)
    }

    fn cut_in_rounds(&mut self, stage: Stage, report: impl Fn(&Incumbent, f64)) {
        let variables = self.relaxation.families.variables();
        let local = stage.set_size.map(|set_size| LocalEffort::at_root(set_size, variables));
        let mut bounds = Vec::new();
        while self.is_crowded && self.goes_on() {
            self.climb(stage);
            let since = self.relaxation.total_work() - self.priced_at;
            if since >= self.work_to_price || self.unpriced >= MOST_UNPRICED {
                self.price();
            }
            bounds.push(self.relaxation.bound);
            let support = self.smoothed.support(FAINTEST);
            let Self { rounding, diver, relaxation, .. } = self;
            rounding.after_round(bounds.len(), Polish::WhenDue, diver, relaxation, &support);
            report(&self.diver.findings.incumbent, self.relaxation.bound);
            let earlier = bounds.iter().rev().nth(stage.window);
            let has_stalled = |bound| self.relaxation.bound - bound < stage.least_gain * self.gap();
            if self.unpriced == 0 && earlier.is_some_and(has_stalled) || !self.goes_on() {
                return;
            }
            let Self { diver, relaxation, smoothed, .. } = self;
            let holds_log_det_row = smoothed.holds_log_det_row();
            let point =
                Point { support, tight: smoothed.cuts(), holds_log_det_row, is_smoothed: true };
            let rows = diver.separator.separate(relaxation, point, local, &mut diver.random);
            smoothed.exchange_rows(rows);
        }
    }

    fn climb(&mut self, stage: Stage) {
        let meter = self.diver.control.meter(Phase::Lp);
        let temperature = stage.heat * self.gap() / self.relaxation.families.variables() as f64;
        self.smoothed.climb(temperature, stage.sweeps);
        self.unpriced += 1;
        meter.charge(self.smoothed.work);
        self.relaxation.work += std::mem::take(&mut self.smoothed.work);
    }

    fn room_for_rows(&self) -> usize {
        self.terms.bytes.min(self.diver.control.memory_limit() / 2)
    }

    /// Takes the bound that the duals give over all the live families.
    fn price(&mut self) {
        let (meter, before) = (self.diver.control.meter(Phase::Lp), self.relaxation.total_work());
        let duals = self.smoothed.duals(self.room_for_rows(), self.diver.separator.ledger);
        self.relaxation.apply(&duals, self.diver.cutoff());
        debug_assert!(self.diver.spares_incumbent(self.relaxation, &duals), "{LOST_INCUMBENT}");
        self.is_crowded = self.terms.is_crowded(self.relaxation);
        if self.gap() > 0.0 {
            self.smoothed.relist(self.relaxation.excess());
        }
        self.relaxation.work += std::mem::take(&mut self.smoothed.work);
        (self.priced_at, self.unpriced) = (self.relaxation.total_work(), 0);
        self.work_to_price = self.priced_at - before;
        meter.charge(self.work_to_price);
    }

    fn hand_over(mut self) {
        if self.relaxation.must_stop(self.diver.control) {
            return;
        }
        let duals = self.smoothed.duals(self.room_for_rows(), self.diver.separator.ledger);
        if self.gap() <= 0.0 {
            return self.diver.keep_cuts(duals);
        }
        self.relaxation.add_cheapest(COLUMNS_PER_ROW * duals.len());
        self.relaxation.lp.replace_cuts(duals.into_iter().map(|(row, _)| row));
        self.diver.solve(self.relaxation);
    }
}
