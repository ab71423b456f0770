//! Choosing the cuts of one round: from the pool, from the searches, and then log-determinant cuts.

use super::new_row::NewRow;
use super::relaxation::Relaxation;
use super::row::{Ledger, Row, scale_of};
use super::searches::{LocalEffort, Searches};
use super::working_lp::ZERO;
use crate::exact::cuts::{Cut, LEAST_VIOLATION, Weighted};
use crate::exact::families::Families;
use crate::exact::log_det::{Correlations, LogDetSearch};
use crate::exact::tuning::cuts::{EXTRA, PER_VARIABLE};
use crate::exact::tuning::{annealing, log_det};
use crate::graph::VarSet;
use crate::run::{Control, Phase, Random};
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::Arc;

pub struct Separator<'a> {
    /// Cuts that were tight elsewhere in the tree.
    pub pool: &'a [Arc<Row>],
    pub ledger: &'a Ledger,
    /// Where the search for log-determinant cuts starts, if they are looked for.
    pub correlations: Option<&'a Correlations>,
    pub control: &'a Control,
}

/// What is to be cut off.
pub struct Point<'a> {
    /// The families with a positive value.
    pub support: Vec<(usize, f64)>,
    /// The cuts that it meets, or nearly. None of them is made again.
    pub tight: Vec<&'a Cut>,
    pub holds_log_det_row: bool,
    /// A row then costs far less than in the LP, so more are sought.
    pub is_smoothed: bool,
}

impl Separator<'_> {
    /// Adds the deepest cuts that the LP's point violates, and says whether there were any.
    pub fn cut_lp(
        &self,
        relaxation: &mut Relaxation,
        local: Option<LocalEffort>,
        is_hard_root: bool,
        random: &mut Random,
    ) -> bool {
        let (families, mut duals) = (relaxation.families, relaxation.lp.duals());
        // Under the entropy cut nodes are cheap, and the dense cuts found beside tight ones would
        // cost them more than they gain.
        if !is_hard_root && duals.iter().any(|(row, _)| row.is_entropy()) {
            duals.clear();
        }
        let point = Point {
            support: relaxation.support().collect(),
            tight: duals.iter().filter_map(|(row, _)| row.cut.as_ref()).collect(),
            holds_log_det_row: relaxation.lp.holds_log_det_row(),
            is_smoothed: false,
        };
        let mut new = self.separate(relaxation, point, local, random);
        let meter = self.control.meter(Phase::Cuts);
        let work = new.iter().map(|row| row.work_to_write(families)).sum();
        let write = |row: &mut NewRow| row.write(families, self.ledger);
        let rows: Vec<_> = new.par_iter_mut().with_min_len(8).map(write).collect();
        rows.into_iter().for_each(|row| relaxation.lp.add_row(row));
        relaxation.work += work;
        meter.charge(work);
        !new.is_empty()
    }

    /// The deepest violated cuts.
    pub fn separate(
        &self,
        relaxation: &mut Relaxation,
        Point { support, tight, holds_log_det_row, is_smoothed }: Point,
        local: Option<LocalEffort>,
        random: &mut Random,
    ) -> Vec<NewRow> {
        let meter = self.control.meter(Phase::Cuts);
        let (families, control) = (relaxation.families, self.control);
        let (variables, point) = (families.variables(), families.point(&support));
        let per_variable = if is_smoothed { annealing::CUTS_PER_VARIABLE } else { PER_VARIABLE };
        let most = (per_variable * variables as f64) as usize + EXTRA;
        let is_new = |cut: &Cut| !tight.contains(&cut);
        let depths = Depths::new(families, &support);
        let pooled = self.pool.iter().filter_map(|row| Some((depths.of_row(row)?, row)));
        let pooled = pooled.filter(|(_, row)| row.cut.as_ref().is_none_or(is_new));
        let mut found =
            pooled.map(|(depth, row)| (depth, NewRow::Written(row.clone()))).collect_vec();
        let mut work = 60 * self.pool.len() as u64;

        if found.len() < most {
            let mut searches =
                Searches { variables, point: &point, tight: &tight, control, random, work: 0 };
            let mut new = searches.cheap(most);
            let whole = families.whole_choice(support.iter().copied(), 10.0 * ZERO);
            let cycle = whole.and_then(|choice| families.graph(&choice).find_cycle());
            new.extend(cycle.map(|cycle| Cut::cluster(&VarSet::from_iter(cycle), 1)));
            if let Some(effort) = local.filter(|_| is_smoothed || found.len() + new.len() < most) {
                new.extend(searches.local(effort));
            }
            // A certificate has no form for them.
            if let Some(effort) = local.filter(|_| relaxation.lp.columns.recorder.is_none()) {
                new.extend(searches.grouped(effort));
            }
            work += searches.work + new.iter().map(|c| 30 * c.members().len() as u64).sum::<u64>();
            let deep = |cut: Cut| Some((depths.of_cut(&cut)?, NewRow::Unwritten(cut)));
            found.extend(new.into_iter().filter(is_new).filter_map(deep));
        }

        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Rows of one depth are the same on the support, for all practical purposes.
        found.dedup_by(|a, b| (a.0 - b.0).abs() < 1e-9 && a.1.members() == b.1.members());
        let mut rows = found.into_iter().take(most).map(|(_, row)| row).collect_vec();
        let before = relaxation.log_det.work;
        rows.extend(self.log_det_rows(relaxation, &point, holds_log_det_row));
        work = work * 7 / 4 + relaxation.log_det.work - before;
        relaxation.work += work;
        meter.charge(work);
        rows
    }

    /// After a first try, they are looked for while some are held and they take a fair share of the work.
    fn log_det_rows<'a>(
        &self,
        relaxation: &mut Relaxation<'a>,
        point: &[Weighted<'a>],
        holds_one: bool,
    ) -> Vec<NewRow> {
        let (families, spent) = (relaxation.families, relaxation.log_det.work);
        let allowed = log_det::FIRST_WORK + relaxation.total_work() / log_det::ONE_PART_IN;
        let is_first = spent == 0 && relaxation.total_work() >= relaxation.log_det.first_due;
        let is_due =
            (is_first || holds_one) && spent + LogDetSearch::usual_work(families) <= allowed;
        let Some(start) = self.correlations.filter(|_| is_due) else { return Vec::new() };
        let mut search = std::mem::take(&mut relaxation.log_det);
        let cuts = search.violated_cuts(start, families, point, |f| relaxation.is_live(f));
        relaxation.log_det = search;
        let rows = cuts.into_iter().map(|cut| Row::from_log_det(families, cut, self.ledger));
        rows.map(|row| NewRow::Written(Arc::new(row))).collect()
    }
}

/// A row's depth is its violation over its length on the support. One that is not violated has none.
struct Depths<'a> {
    families: &'a Families<'a>,
    by_child: Vec<Vec<(usize, f64)>>,
}

impl<'a> Depths<'a> {
    fn new(families: &'a Families, support: &[(usize, f64)]) -> Self {
        let mut by_child = vec![Vec::new(); families.variables()];
        support.iter().for_each(|&(f, value)| by_child[families.child(f)].push((f, value)));
        Self { families, by_child }
    }

    fn of_row(&self, row: &Row) -> Option<f64> {
        self.of(&row.members, row.limit, |slot, family| row.at(row.members[slot], family))
    }

    fn of_cut(&self, cut: &Cut) -> Option<f64> {
        let (coefficient, scale) = (self.families.coefficients(cut), scale_of(cut));
        self.of(cut.members(), scale * cut.limit(), |slot, f| {
            scale * f64::from(coefficient(slot, f))
        })
    }

    fn of(
        &self,
        members: &[usize],
        limit: f64,
        coefficient: impl Fn(usize, usize) -> f64,
    ) -> Option<f64> {
        let (mut activity, mut squares) = (0.0, 0.0);
        for (slot, &member) in members.iter().enumerate() {
            for &(family, value) in &self.by_child[member] {
                let coefficient = coefficient(slot, family);
                activity += coefficient * value;
                squares += coefficient * coefficient;
            }
        }
        let violation = activity - limit;
        (violation > LEAST_VIOLATION).then(|| violation / squares.sqrt())
    }
}
