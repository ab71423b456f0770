//! The root of the tree: the first LP, and stages of ever dearer cuts.

use super::Tree;
use super::dive::{Diver, Node, Snapshot};
use super::relaxation::Relaxation;
use super::rounding::{Polish, Rounding};
use super::row::Row;
use super::searches::LocalEffort;
use super::working_lp::Basis;
use crate::exact::cuts::Cut;
use crate::exact::data::Data;
use crate::exact::entropy;
use crate::exact::incumbent::Incumbent;
use crate::exact::log_det::LogDetSearch;
use crate::exact::tuning::annealing::Terms;
use crate::exact::tuning::log_det;
use crate::exact::tuning::root::{self, Stage};
use crate::graph::Dag;
use crate::run::{Control, Phase};
use itertools::Itertools;
use std::sync::Arc;

/// What the root proved.
pub struct Root {
    /// By family: whether a better solution than the incumbent may use it.
    pub live: Vec<bool>,
    /// The cuts that its bound rests on.
    pub cuts: Vec<Cut>,
}

impl Tree<'_> {
    /// Cuts at the root until that stops paying, or `most_work` is spent. `report` hears each new bound.
    pub fn solve_root(
        &mut self,
        incumbent: &mut Incumbent,
        most_work: u64,
        control: &Control,
        report: impl Fn(&Incumbent, f64),
    ) -> Root {
        let families = self.columns.families;
        let constraints =
            Row::constraints(families, &self.ledger).into_iter().map(|row| (Arc::new(row), false));
        let best = (0..families.variables()).map(|v| families.of(v).start as u32).collect();
        let basis = Basis { rows: constraints.collect(), basic: best, nonbasic: Vec::new() };
        let known = families.problem.cuts.iter().take_while(|_| control.stopped().is_none());
        self.pool =
            known.map(|cut| Arc::new(Row::from_cut(families, cut.clone(), &self.ledger))).collect();
        let mut relaxation = Relaxation::new(
            self.columns,
            &basis,
            &vec![u64::MAX; families.count().div_ceil(64)],
            0.0,
        );
        relaxation.most_work = most_work;
        relaxation.tidy();
        self.add_entropy_cut(&mut relaxation, incumbent, control);
        self.prepare_log_det_cuts(&mut relaxation, incumbent, control);

        let mut diver = self.diver(incumbent, 0, control);
        diver.solve(&mut relaxation);
        self.cut_in_stages(&mut diver, &mut relaxation, report);
        diver.keep_cuts(relaxation.lp.duals());
        let mut findings = diver.findings;
        let cuts = findings.tight.iter().filter_map(|row| row.cut.clone()).collect();
        findings.open.push(Node {
            bound: relaxation.bound,
            name: 0,
            depth: 0,
            branch: None,
            start: Snapshot::of(&relaxation),
        });
        (findings.nodes, findings.work, findings.bytes) =
            (1, relaxation.total_work(), relaxation.bytes());
        self.merge(vec![findings], incumbent);
        self.correlations.take_if(|_| !relaxation.lp.holds_log_det_row());
        Root {
            live: (0..families.count()).map(|family| relaxation.is_live(family)).collect(),
            cuts,
        }
    }

    fn cut_in_stages(
        &self,
        diver: &mut Diver,
        relaxation: &mut Relaxation,
        report: impl Fn(&Incumbent, f64),
    ) {
        // Log-determinant cuts are nearly parallel, which one dual at a time climbs too slowly.
        let terms = Some(self.annealing).filter(|_| !self.is_measured());
        let mut stages = root::STAGES.into_iter();
        if stages.any(|stage| diver.cut_in_rounds(relaxation, stage, terms, &report)) {
            diver.anneal(relaxation, self.annealing, &report);
        }
        if self.is_thorough && relaxation.is_hard_root() {
            diver.cut_in_rounds(relaxation, root::THOROUGH_STAGE, None, &report);
        }
    }

    fn is_measured(&self) -> bool {
        let measured = |data: &Data| data.columns().filter(|column| column.is_measured()).count();
        2 * self.data.map_or(0, measured) > self.columns.families.variables()
    }

    /// They pay on measurements, and on states where the likelihood outweighs the penalty.
    fn prepare_log_det_cuts(
        &mut self,
        relaxation: &mut Relaxation,
        incumbent: &Incumbent,
        control: &Control,
    ) {
        let (Some(data), families) = (self.data, relaxation.families) else { return };
        let is_measured = self.is_measured();
        let is_long = |(dag, _): &(Dag, f64)| entropy::pays(data, dag, incumbent.cost);
        if (is_measured || incumbent.best.as_ref().is_some_and(is_long))
            && LogDetSearch::usual_work(families) <= log_det::MOST_WORK_OF_ROUND
        {
            self.correlations = data.correlations(&mut relaxation.work, control);
            let delay = if is_measured { 0 } else { log_det::DELAY_ON_STATES };
            relaxation.log_det.first_due = relaxation.total_work() + delay;
        }
    }

    fn add_entropy_cut(
        &self,
        relaxation: &mut Relaxation,
        incumbent: &Incumbent,
        control: &Control,
    ) {
        let Some((data, (dag, _))) = self.data.zip(incumbent.best.as_ref()) else { return };
        if !entropy::pays(data, dag, incumbent.cost) {
            return;
        }
        let (families, meter) = (relaxation.families, control.meter(Phase::Cuts));
        let (cut, work) = entropy::cut(data, families, dag, relaxation.most_work / 4, control);
        meter.charge(work);
        relaxation.work += work;
        if let Some(cut) = cut {
            let row = Row::from_entropy(families, cut, &self.ledger);
            relaxation.lp.add_row(Arc::new(row));
        }
    }
}

impl Relaxation<'_> {
    fn is_hard_root(&self) -> bool {
        self.total_work() > root::LEAST_WORK_OF_HARD_ROOT
    }
}

impl Diver<'_> {
    /// True if it broke off because the `terms` for annealing were met.
    fn cut_in_rounds(
        &mut self,
        relaxation: &mut Relaxation,
        stage: Stage,
        terms: Option<Terms>,
        report: impl Fn(&Incumbent, f64),
    ) -> bool {
        let variables = relaxation.families.variables();
        let local = stage.set_size.map(|set_size| LocalEffort::at_root(set_size, variables));
        let window = (variables / root::VARIABLES_PER_ROUND).max(stage.shortest_window);
        let (mut bounds, mut rounding) = (vec![relaxation.bound], Rounding::new(relaxation));
        let (mut solving, mut mean_solve) = (relaxation.solving, 0);
        while self.cut(relaxation, local, relaxation.is_hard_root())
            && relaxation.bound < self.cutoff()
        {
            bounds.push(relaxation.bound);
            let earlier = bounds.iter().rev().nth(window);
            let is_cheap = !relaxation.is_hard_root();
            let least_gap =
                if is_cheap { root::LEAST_SHARE_OF_GAP * (self.cutoff() - bounds[0]) } else { 0.0 };
            let has_stalled = earlier.is_some_and(|bound| {
                relaxation.bound - bound < stage.least_gain * least_gap.max(self.cutoff() - bound)
            });
            let support = relaxation.support().collect_vec();
            let polish = match local {
                None => Polish::Never,
                Some(_) if has_stalled => Polish::Now,
                Some(_) => Polish::WhenDue,
            };
            rounding.after_round(bounds.len(), polish, self, relaxation, &support);
            report(&self.findings.incumbent, relaxation.bound);
            if has_stalled {
                break;
            }
            let last_solve =
                relaxation.solving - std::mem::replace(&mut solving, relaxation.solving);
            mean_solve = (2 * mean_solve + last_solve) / 3;
            if terms.is_some_and(|terms| terms.are_met(relaxation, mean_solve)) {
                return true;
            }
        }
        false
    }
}
