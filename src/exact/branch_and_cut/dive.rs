//! The work on one node, and on a line of its descendants that share its LP.

use super::branching::{Branch, PseudoCosts};
use super::relaxation::Relaxation;
use super::row::Row;
use super::searches::LocalEffort;
use super::separation::Separator;
use super::working_lp::{Basis, Columns, Duals};
use crate::exact::incumbent::Incumbent;
use crate::exact::orders::{Orders, Walk};
use crate::exact::tuning::tree;
use crate::graph::VarSet;
use crate::run::{Control, Random};
use itertools::Itertools;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

pub const LOST_INCUMBENT: &str = "a bound or a cut removes the incumbent";

/// A subproblem that waits to be solved.
pub struct Node {
    pub bound: f64,
    /// In a recorded proof.
    pub name: u64,
    pub depth: usize,
    /// What is to be applied to `start`.
    pub branch: Option<Branch>,
    pub start: Arc<Snapshot>,
}

/// Where a node's parent ended.
pub struct Snapshot {
    pub live: Vec<u64>,
    pub basis: Basis,
}

impl Snapshot {
    pub fn of(relaxation: &Relaxation) -> Arc<Self> {
        Arc::new(Self { live: relaxation.live_bits(), basis: relaxation.lp.basis() })
    }

    pub fn bytes(&self) -> usize {
        let Basis { rows, basic, nonbasic } = &self.basis;
        size_of_val(&self.live[..])
            + size_of_val(&rows[..])
            + 4 * (basic.capacity() + nonbasic.capacity())
            + 256
    }
}

/// One thread's private view of the search. What it learns is merged when the round ends.
pub struct Diver<'a> {
    pub columns: Columns<'a>,
    pub orders: &'a Orders<'a>,
    pub separator: Separator<'a>,
    pub control: &'a Control,
    pub random: Random,
    pub findings: Findings,
}

pub struct Findings {
    pub incumbent: Incumbent,
    pub pseudo_costs: PseudoCosts,
    pub open: Vec<Node>,
    /// The cuts that bound a node.
    pub tight: Vec<Arc<Row>>,
    pub nodes: u64,
    pub work: u64,
    /// What its relaxation took.
    pub bytes: usize,
}

impl Diver<'_> {
    pub fn cutoff(&self) -> f64 {
        self.findings.incumbent.cutoff()
    }

    /// Solves a node and goes on into one child after another, leaving the other children open.
    /// It begins no node after `budget` work, and breaks one off at `most_work`.
    pub fn dive(mut self, mut node: Node, budget: u64, most_work: u64) -> Findings {
        if self.control.stopped().is_some() {
            self.findings.open.push(node);
            return self.findings;
        }
        let mut relaxation =
            Relaxation::new(self.columns, &node.start.basis, &node.start.live, node.bound);
        relaxation.most_work = most_work;
        loop {
            self.findings.nodes += 1;
            relaxation.name = node.name;
            if let Some(branch) = node.branch {
                relaxation.decide(branch.decision);
                let gap = self.cutoff() - node.bound;
                self.solve(&mut relaxation);
                self.findings
                    .pseudo_costs
                    .observe(branch, (relaxation.bound - node.bound).min(gap));
                self.tighten(&mut relaxation);
            } else {
                self.solve(&mut relaxation);
            }
            self.keep_cuts(relaxation.lp.duals());
            if relaxation.bound < self.cutoff() && self.findings.nodes % 4 == 1 {
                let support = relaxation.support().collect_vec();
                self.round(&mut relaxation, &support);
            }
            let Some([first, second]) = self.branch(&mut relaxation) else { break };
            let names = relaxation.record_branches(first);
            let (start, bound, depth) =
                (Snapshot::of(&relaxation), relaxation.bound, node.depth + 1);
            self.findings.open.push(Node {
                bound,
                name: names[1],
                depth,
                branch: Some(second),
                start: start.clone(),
            });
            node = Node { bound, name: names[0], depth, branch: Some(first), start };
            if relaxation.total_work() > budget || relaxation.must_stop(self.control) {
                self.findings.open.push(node);
                break;
            }
        }
        self.findings.work += relaxation.total_work();
        self.findings.bytes = relaxation.bytes();
        self.findings
    }

    /// Solves the LP, and offers its point if that is a graph.
    pub fn solve(&mut self, relaxation: &mut Relaxation) {
        relaxation.solve(self.cutoff(), self.control);
        debug_assert!(
            self.spares_incumbent(relaxation, &relaxation.lp.duals()),
            "{LOST_INCUMBENT}"
        );
        if let Some(choice) = relaxation.integral_choice() {
            self.findings.incumbent.offer(relaxation.families, &choice);
        }
    }

    /// The one solution that is known must keep every row, and the bound of a node that holds it.
    pub fn spares_incumbent(&self, relaxation: &Relaxation, duals: &Duals) -> bool {
        let incumbent = &self.findings.incumbent;
        let keeps = |row: &Row| {
            let terms = incumbent.choice.iter().enumerate().map(|(child, &f)| row.at(child, f));
            terms.sum::<f64>() <= row.limit + 1e-9 * (1.0 + row.limit.abs())
        };
        let is_inside = incumbent.choice.iter().all(|&family| relaxation.is_live(family));
        incumbent.best.is_none()
            || duals.iter().all(|(row, _)| keeps(row))
                && (!is_inside || incumbent.admits_bound(relaxation.families, relaxation.bound))
    }

    /// One round of cuts. False if there is nothing more to do at this node.
    pub fn cut(
        &mut self,
        relaxation: &mut Relaxation,
        local: Option<LocalEffort>,
        is_hard_root: bool,
    ) -> bool {
        let is_full =
            relaxation.bytes() + self.separator.ledger.load(Relaxed) > self.control.memory_limit();
        if relaxation.bound >= self.cutoff() || is_full || relaxation.must_stop(self.control) {
            return false;
        }
        relaxation.tidy();
        let found = self.separator.cut_lp(relaxation, local, is_hard_root, &mut self.random);
        if found {
            self.solve(relaxation);
        }
        found
    }

    /// Rounds of cuts, for as long as each closes a fair share of the gap.
    fn tighten(&mut self, relaxation: &mut Relaxation) {
        let sets = (tree::SETS_PER_VARIABLE * relaxation.families.variables() as f64) as usize;
        let local = Some(LocalEffort { set_size: tree::SET_SIZE, sets });
        loop {
            let before = relaxation.bound;
            if !self.cut(relaxation, local, false) {
                return;
            }
            let paid = relaxation.bound - before > tree::LEAST_GAIN * (self.cutoff() - before);
            if !paid && relaxation.integral_choice().is_none() {
                return;
            }
        }
    }

    pub fn keep_cuts(&mut self, duals: Vec<(Arc<Row>, f64)>) {
        let rows = duals.into_iter().map(|(row, _)| row);
        self.findings.tight.extend(rows.filter(|row| row.cut.is_some()));
    }

    /// Local search from an order that follows the point: next comes the variable with the most
    /// weight on families whose parents are all placed.
    pub fn round(&mut self, relaxation: &mut Relaxation, support: &[(usize, f64)]) -> Walk {
        let variables = relaxation.families.variables();
        let mut waiting = relaxation.families.point(support);
        let mut ready = vec![0.0; variables];
        let (mut order, mut placed) = (Vec::with_capacity(variables), VarSet::new());
        for _ in 0..variables {
            waiting
                .extract_if(.., |f| f.parents.is_subset(&placed))
                .for_each(|f| ready[f.child] += f.value);
            let left = (0..variables).filter(|&variable| !placed.contains(variable));
            order.extend(left.max_by(|&a, &b| f64::total_cmp(&ready[a], &ready[b])));
            placed.insert(order[order.len() - 1]);
        }
        let (walk, work) = self.orders.descend(order, &mut self.findings.incumbent, self.control);
        relaxation.work += work;
        walk
    }

    /// Rounds the point, and re-solves neighbourhoods of the result for about `budget` work.
    pub fn polish(&mut self, relaxation: &mut Relaxation, support: &[(usize, f64)], budget: u64) {
        let mut walk = self.round(relaxation, support);
        let Self { orders, findings, random, control, .. } = self;
        orders.mend(&mut walk, budget, &mut findings.incumbent, random, control);
        relaxation.work += budget;
    }

    /// The node's two branches, unless it is pruned or holds a single graph.
    fn branch(&mut self, relaxation: &mut Relaxation) -> Option<[Branch; 2]> {
        if relaxation.bound >= self.cutoff() {
            return None;
        }
        relaxation.tidy();
        let cutoff = self.cutoff();
        let branches = self.findings.pseudo_costs.choose(relaxation, cutoff, self.control);
        if branches.is_none() {
            let only =
                (0..relaxation.families.variables()).map(|v| relaxation.live_families(v).next());
            if let Some(choice) = only.collect::<Option<Vec<_>>>() {
                self.findings.incumbent.offer(relaxation.families, &choice);
            }
        }
        branches
    }
}
