//! Choosing the cuts of one round: from the pool, from the cheap searches, and then local and
//! log-determinant cuts.

use super::relaxation::Relaxation;
use super::row::{Ledger, Row};
use crate::exact::cuts::{self, Cut, LEAST_VIOLATION};
use crate::exact::log_det::{Correlations, LogDetSearch};
use crate::exact::tuning::cuts::{EXTRA, PER_VARIABLE, WIDEST};
use crate::exact::tuning::log_det;
use crate::graph::VarSet;
use crate::run::{Control, Phase, Random, seeded};
use itertools::Itertools;
use rand::RngCore;
use rayon::prelude::*;
use std::sync::Arc;

/// How hard to look for local cuts.
#[derive(Clone, Copy)]
pub struct LocalEffort {
    pub set_size: usize,
    pub sets: usize,
}

pub struct Separator<'a> {
    /// Cuts that were tight elsewhere in the tree.
    pub pool: &'a [Arc<Row>],
    pub ledger: &'a Ledger,
    /// Where the search for log-determinant cuts starts, if they are looked for.
    pub correlations: Option<&'a Correlations>,
    pub control: &'a Control,
}

impl Separator<'_> {
    /// Adds the deepest violated cuts to the LP, and says how many.
    pub fn separate(
        &self,
        relaxation: &mut Relaxation,
        local: Option<LocalEffort>,
        random: &mut Random,
    ) -> usize {
        let meter = self.control.meter(Phase::Cuts);
        let families = relaxation.families;
        let variables = families.variables();
        let most = (PER_VARIABLE * variables as f64) as usize + EXTRA;
        let mut support = vec![Vec::new(); variables];
        relaxation.support().for_each(|(f, value)| support[families.child(f)].push((f, value)));
        // The violation, over the row's length on the support.
        let depth = |row: &Arc<Row>| {
            let (mut activity, mut squares) = (0.0, 0.0);
            for &member in &row.members {
                for &(family, value) in &support[member] {
                    let coefficient = row.at(member, family);
                    activity += coefficient * value;
                    squares += coefficient * coefficient;
                }
            }
            let violation = activity - row.limit;
            (violation > LEAST_VIOLATION).then(|| (violation / squares.sqrt(), row.clone()))
        };
        let mut found = self.pool.iter().filter_map(depth).collect_vec();
        let mut work = 60 * self.pool.len() as u64;

        if found.len() < most {
            let point = relaxation.point();
            let cycle = relaxation
                .integral_choice()
                .and_then(|choice| families.graph(&choice).find_cycle());
            let narrow = || {
                let clusters = cuts::violated_clusters(variables, &point).into_iter().take(most);
                let clusters = clusters.chain(cycle.map(VarSet::from_iter));
                let imset_cuts =
                    cuts::violated_imset_cuts(variables, &point).into_iter().take(most);
                clusters.map(|set| Cut::cluster(&set, 1)).chain(imset_cuts).collect_vec()
            };
            let seed = random.next_u64();
            let wide = |k: usize| {
                cuts::violated_wide_cuts(variables, &point, k, &mut seeded(seed, k as u64))
            };
            let (mut new, wide): (_, Vec<_>) =
                rayon::join(narrow, || (1..=WIDEST).into_par_iter().map(wide).collect());
            for (cuts, spent) in wide {
                new.extend(cuts);
                work += spent;
            }
            work += 2000 * point.len() as u64;
            if let Some(effort) = local.filter(|_| found.len() + new.len() < most) {
                let by_child = cuts::by_child(variables, &point);
                let sets = cuts::tied_sets(&by_child, effort.set_size, effort.sets, random);
                let going = sets.par_iter().filter(|_| self.control.stopped().is_none());
                for (cut, spent) in
                    going.map(|set| cuts::local_cut(&by_child, set)).collect::<Vec<_>>()
                {
                    new.extend(cut);
                    work += spent;
                }
            }
            let new = new.into_par_iter().with_min_len(8);
            let rows: Vec<_> =
                new.map(|cut| Arc::new(Row::from_cut(families, cut, self.ledger))).collect();
            work += rows.iter().map(|row| 4 * row.length() as u64).sum::<u64>();
            found.extend(rows.iter().filter_map(depth));
        }

        found.sort_by(|a, b| b.0.total_cmp(&a.0));
        // Rows of one depth are the same on the support, for all practical purposes.
        found.dedup_by(|a, b| (a.0 - b.0).abs() < 1e-9 && a.1.members == b.1.members);
        found.truncate(most);
        let mut rows = found.into_iter().map(|(_, row)| row).collect_vec();
        work = work * 7 / 4 + self.add_log_det_rows(relaxation, &mut rows);
        relaxation.work += work;
        meter.charge(work);
        let added = rows.len();
        rows.into_iter().for_each(|row| relaxation.lp.add_row(row));
        added
    }

    /// After a first try, they are looked for while the LP keeps some and they take a fair share of
    /// its work. Returns the work.
    fn add_log_det_rows(&self, relaxation: &mut Relaxation, rows: &mut Vec<Arc<Row>>) -> u64 {
        let (families, spent) = (relaxation.families, relaxation.log_det.work);
        let allowed = log_det::FIRST_WORK + relaxation.total_work() / log_det::ONE_PART_IN;
        let is_first = spent == 0 && relaxation.total_work() >= relaxation.log_det.first_due;
        let is_due = (is_first || relaxation.lp.holds_log_det_row())
            && spent + LogDetSearch::usual_work(families) <= allowed;
        let Some(start) = self.correlations.filter(|_| is_due) else { return 0 };
        let (point, mut search) = (relaxation.point(), std::mem::take(&mut relaxation.log_det));
        let cuts = search.violated_cuts(start, families, &point, |f| relaxation.is_live(f));
        rows.extend(
            cuts.into_iter().map(|cut| Arc::new(Row::from_log_det(families, cut, self.ledger))),
        );
        relaxation.log_det = search;
        relaxation.log_det.work - spent
    }
}
