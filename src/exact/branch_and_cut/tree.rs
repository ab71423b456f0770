//! The tree grows in rounds. Each takes a fixed number of the best open nodes, dives from them in
//! parallel, and merges what they found in a fixed order, so the search is the same on any number
//! of threads.

use super::branching::PseudoCosts;
use super::dive::{Diver, Findings, Node};
use super::inverse::MOST_UPDATES;
use super::row::{Ledger, Row};
use super::separation::Separator;
use super::working_lp::Columns;
use crate::exact::data::Data;
use crate::exact::families::Families;
use crate::exact::incumbent::Incumbent;
use crate::exact::log_det::Correlations;
use crate::exact::orders::Orders;
use crate::exact::proof::Recorder;
use crate::exact::tuning::annealing::{Terms, USUAL_TERMS};
use crate::exact::tuning::{AMPLE_MEMORY, tree};
use crate::run::{Control, Stop, seeded};
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

/// An artificial family costs this many times the incumbent, so that little of one prunes a node.
const ARTIFICIAL_COST: f64 = 20.0;

pub struct Tree<'a> {
    pub(super) columns: Columns<'a>,
    orders: &'a Orders<'a>,
    /// By falling bound, or by rising depth while memory is short: the next nodes are last.
    open: Vec<Node>,
    /// The most recently useful first.
    pub(super) pool: Vec<Arc<Row>>,
    pseudo_costs: PseudoCosts,
    pub(super) ledger: Ledger,
    /// The most that a relaxation has taken.
    bytes_per_dive: usize,
    dives: u64,
    /// The work at the last long dive.
    plunged_at: u64,
    pub(super) data: Option<&'a Data<'a>>,
    /// Where the search for log-determinant cuts starts, if they are looked for.
    pub(super) correlations: Option<Correlations>,
    pub(super) is_thorough: bool,
    /// When the root turns to annealing.
    pub annealing: Terms,
    pub nodes: u64,
    pub work: u64,
}

/// What the root's relaxation takes before it has any cut.
pub fn least_bytes(families: &Families) -> usize {
    size_of::<f64>() * (4 * MOST_UPDATES * families.variables() + 3 * families.count())
}

impl<'a> Tree<'a> {
    pub fn new(families: &'a Families, orders: &'a Orders, incumbent: &Incumbent) -> Self {
        // These two steer the LP alone, so it is safe for them not to follow the incumbent.
        let tolerance = incumbent.tolerance();
        let artificial_cost = ARTIFICIAL_COST * incumbent.cost.max(tolerance);
        let per_variable = tolerance / (4 * families.variables()) as f64;
        Self {
            columns: Columns {
                families,
                artificial_cost,
                fixing: true,
                recorder: None,
                tolerance: per_variable.max(1e-15 * artificial_cost),
            },
            orders,
            open: Vec::new(),
            pool: Vec::new(),
            pseudo_costs: PseudoCosts::default(),
            ledger: Ledger::default(),
            bytes_per_dive: 1,
            dives: 0,
            plunged_at: 0,
            data: None,
            correlations: None,
            is_thorough: false,
            annealing: USUAL_TERMS,
            nodes: 0,
            work: 0,
        }
    }

    /// Rules no family out, so that the root's cuts bound the whole model and not what is left of it.
    pub fn keeping_all_families(mut self) -> Self {
        self.columns.fixing = false;
        self
    }

    /// With the rows behind the scores, the root can have the entropy cut and log-determinant cuts.
    pub fn with_data(self, data: Option<&'a Data<'a>>) -> Self {
        Self { data, ..self }
    }

    /// Whether the root goes on cutting for small gains.
    pub fn thorough(self, is_thorough: bool) -> Self {
        Self { is_thorough, ..self }
    }

    pub fn recorded_by(mut self, recorder: Option<&'a Recorder>) -> Self {
        self.columns.recorder = recorder;
        self
    }

    /// No solution below the cutoff costs less; infinite once the tree is exhausted.
    pub fn bound(&self) -> f64 {
        self.open.iter().map(|node| node.bound).fold(f64::INFINITY, f64::min)
    }

    /// One round of dives, which share `most_work`, unless memory has run out.
    pub fn grow(
        &mut self,
        incumbent: &mut Incumbent,
        most_work: u64,
        control: &Control,
    ) -> Option<Stop> {
        let held = self.ledger.load(Relaxed)
            + self.open.iter().map(|node| node.start.bytes()).sum::<usize>();
        let at_once = control.memory_limit().saturating_sub(held) / self.bytes_per_dive;
        if at_once == 0 {
            return Some(Stop::MemoryLimit);
        }
        if held > control.memory_limit().min(AMPLE_MEMORY) / 2 {
            // Going deep closes nodes as fast as it opens them.
            self.open.sort_by_key(|node| node.depth);
        } else {
            self.open.sort_by(|a, b| b.bound.total_cmp(&a.bound));
        }
        let least = self.bound();
        let nodes = self.open.split_off(self.open.len().saturating_sub(tree::DIVES));
        let budget = tree::DIVE_NODES * self.work / (self.nodes + tree::ROOT_NODES);
        let most_work = most_work.div_ceil(nodes.len().max(1) as u64);
        let first = self.dives + 1;
        self.dives += nodes.len() as u64;
        // Each time the work doubles, the best node's dive may go on to a leaf. A large graph that
        // needs many arcs turned at once is out of reach of local search, and of short dives.
        let plunging = (self.work >= 2 * self.plunged_at).then(|| nodes.len().saturating_sub(1));
        self.plunged_at = if plunging.is_some() { self.work } else { self.plunged_at };
        let dive = |(number, node): (usize, Node)| {
            let budget = if plunging == Some(number) { self.work } else { budget };
            self.diver(incumbent, first + number as u64, control).dive(node, budget, most_work)
        };
        let in_turn =
            if at_once < rayon::current_num_threads() { tree::DIVES.div_ceil(at_once) } else { 1 };
        let findings = nodes
            .into_par_iter()
            .with_min_len(in_turn)
            .with_max_len(1)
            .enumerate()
            .map(dive)
            .collect();
        self.merge(findings, incumbent);
        debug_assert!(self.bound() >= least, "a child is weaker than its parent");
        None
    }

    pub(super) fn diver<'b>(
        &'b self,
        incumbent: &Incumbent,
        stream: u64,
        control: &'b Control,
    ) -> Diver<'b> {
        Diver {
            columns: self.columns,
            orders: self.orders,
            separator: Separator {
                pool: &self.pool,
                ledger: &self.ledger,
                correlations: self.correlations.as_ref(),
                control,
            },
            control,
            random: seeded(self.columns.families.problem.seed, stream),
            findings: Findings {
                incumbent: incumbent.clone(),
                pseudo_costs: self.pseudo_costs.clone(),
                open: Vec::new(),
                tight: Vec::new(),
                nodes: 0,
                work: 0,
                bytes: 0,
            },
        }
    }

    pub(super) fn merge(&mut self, findings: Vec<Findings>, incumbent: &mut Incumbent) {
        let mut tight = Vec::new();
        for mut found in findings {
            incumbent.absorb(found.incumbent);
            found.pseudo_costs.log.into_iter().for_each(|seen| self.pseudo_costs.record(seen));
            self.open.append(&mut found.open);
            tight.append(&mut found.tight);
            self.nodes += found.nodes;
            self.work += found.work;
            self.bytes_per_dive = self.bytes_per_dive.max(found.bytes);
        }
        self.pseudo_costs.log.clear();
        self.open.retain(|node| node.bound < incumbent.cutoff());
        let rows = tight.into_iter().chain(self.pool.drain(..)).unique_by(Arc::as_ptr);
        self.pool =
            rows.take(tree::POOL_PER_VARIABLE * self.columns.families.variables()).collect();
    }
}
