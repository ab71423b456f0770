//! The graphs above a problem's floor, best first, by Lawler's (1972) partition: the best graph of a
//! subproblem is taken out by fixing its first families and banning the next.
//!
//! Most DAGs of a class are skipped. Give each arc a slight bonus if it follows a fixed order. A DAG
//! in which turning a covered edge gains anything is then not the best of its class, so the pair of
//! families that make such an edge is never needed.

use super::reversals::{Reversal, Reversals};
use super::rivals::sortable;
use crate::analysis::study::{BATCH, Study};
use crate::exact::{Families, Problem};
use crate::graph::{Dag, Pdag, strong_components};
use crate::outcome::{Gap, optimality_tolerance};
use crate::run::{Control, Event, Result};
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;
use std::collections::BTreeMap;

/// The bonuses of a whole graph come to at most this, a tenth of the least tolerance.
const BONUSES: f64 = 1e-7;
/// Slack adds up along a line of subproblems. Past this share of the tolerance, one is solved whole.
const MOST_SLACK: f64 = 0.3;
/// The most subproblems that are split once the list is full, to get under a bound that slack holds up.
const MOST_EXTRA_SPLITS: usize = 200;

/// Graphs with their scores, and a score that no class without a graph here exceeds.
pub type Listed = (Vec<(Dag, f64)>, f64);

/// A subproblem, and its best graph.
#[derive(Clone)]
struct Node {
    /// By family.
    live: Vec<bool>,
    choice: Vec<usize>,
    /// No graph of the subproblem scores more than this above `choice`.
    slack: f64,
}

/// A subproblem yet to be solved, which has lost one family of its parent's graph.
struct Split {
    live: Vec<bool>,
    changed: usize,
}

pub struct Listing<'a> {
    families: &'a Families<'a>,
    study: &'a Study<'a>,
    control: Control,
    /// By family: the turns of an edge into its child that gain.
    gainful: Vec<Vec<Reversal>>,
    /// By family: those with which it makes such an edge.
    conflicts: Vec<Vec<usize>>,
}

/// A solve was stopped.
struct Unfinished;

impl<'a> Listing<'a> {
    /// Graphs of the best `count` classes, and perhaps of more.
    pub(super) fn run(
        study: &Study,
        problem: &Problem,
        best: &Dag,
        count: usize,
        control: &Control,
    ) -> Result<Listed> {
        if problem.is_void() {
            return Ok((Vec::new(), problem.floor));
        }
        let families = &Families::new(problem);
        let (listing, regimes) = (Listing::new(study, families, best, control), study.regimes);
        let all = vec![true; families.count()];
        let Ok(root) = listing.solve(all, None, 0.0, study.budget.left())? else {
            return Ok((Vec::new(), f64::INFINITY));
        };
        let (mut graphs, mut places) = (Vec::<(Dag, f64)>::new(), FxHashMap::default());
        let (mut open, mut numbers, mut extra) = (BTreeMap::new(), 0.., 0);
        let mut new = Vec::from_iter(root);
        // Lists a node's graph, and gives the last score that counts once there are enough.
        let mut take = |node: &Node| {
            let (dag, score) = (families.graph(&node.choice), families.total(&node.choice));
            let place = *places.entry(Pdag::interventional(&dag, regimes)).or_insert(graphs.len());
            match graphs.get_mut(place) {
                None => graphs.push((dag, score)),
                // Slack can let a worse DAG of a class come first.
                Some(known) if !Gap::new(Some(known.1), score).is_closed() => *known = (dag, score),
                Some(_) => {}
            }
            let (done, total) = (graphs.len().min(count) as u64, count as u64);
            control.report(Event::Progress { stage: "ranking classes", done, total });
            let scores = (done == total).then(|| graphs.iter().map(|graph| graph.1))?;
            scores.k_largest_by(count, f64::total_cmp).next_back()
        };
        // Each subproblem keeps its own slack: that of a large score would swamp a small one's tolerance.
        let bound = |node: &Node| families.total(&node.choice) + node.slack;
        let rest = |open: &BTreeMap<_, Node>, node: Option<&Node>| {
            open.values().chain(node).map(bound).fold(problem.floor, f64::max) + BONUSES
        };
        let mut last = None;
        let left = loop {
            let key = |node: &Node| sortable(families.total(&node.choice));
            open.extend(new.into_iter().map(|node| ((key(&node), Reverse(numbers.next())), node)));
            let next = match last {
                None => open.keys().next_back(),
                Some(_) if Gap::new(last, rest(&open, None)).is_closed() => None,
                Some(_) => open.keys().max_by_key(|key| sortable(bound(&open[key]))),
            };
            let Some(node) = next.copied().and_then(|key| open.remove(&key)) else { break None };
            last = take(&node);
            extra += usize::from(last.is_some());
            let is_full = open.len() * (families.count() + 8 * families.variables())
                > control.memory_limit() / 2;
            if last.is_some() && Gap::new(last, rest(&open, Some(&node))).is_closed()
                || is_full
                || extra > MOST_EXTRA_SPLITS
                || control.stopped().is_some()
            {
                break Some(node);
            }
            let Ok(children) = listing.children(&node)? else { break Some(node) };
            new = children;
        };
        Ok((graphs, rest(&open, left.as_ref())))
    }

    fn new(study: &'a Study, families: &'a Families, best: &Dag, control: &Control) -> Self {
        // In the best graph's order, few DAGs of a class near it are left.
        let mut places = vec![0; families.variables()];
        let order = best.topological_order().into_iter().flatten();
        order.enumerate().for_each(|(place, variable)| places[variable] = place);
        let most_parents = |v| families.of(v).map(|f| families.parent_set(f).len()).max();
        let arcs: usize = (0..families.variables()).filter_map(most_parents).sum();
        let bonus = BONUSES / arcs.max(1) as f64;

        let reversals = Reversals::new(families, study.regimes);
        let change = |old: usize, new: usize| families.score(new) - families.score(old);
        let gainful = (0..families.count()).map(|family| {
            let gains = |turn: &Reversal| {
                let gain = change(turn.covering, turn.from_family) + change(family, turn.to_family);
                let bonus_gain = if places[turn.to] < places[turn.from] { bonus } else { -bonus };
                let size = families.costs[family] + families.costs[turn.to_family];
                gain + bonus_gain > 4.0 * f64::EPSILON * size
            };
            reversals.of_family(family).filter(gains).collect_vec()
        });
        let gainful = gainful.collect_vec();
        let mut conflicts = vec![Vec::new(); families.count()];
        for (family, turns) in gainful.iter().enumerate() {
            for turn in turns {
                conflicts[family].push(turn.covering);
                conflicts[turn.covering].push(family);
            }
        }
        Self { families, study, control: control.silent(), gainful, conflicts }
    }

    fn gainful_turns<'c>(&'c self, choice: &'c [usize]) -> impl Iterator<Item = Reversal> + 'c {
        let turns = choice.iter().flat_map(|&family| &self.gainful[family]);
        turns.filter(|turn| choice[turn.from] == turn.covering).copied()
    }

    /// Subproblems that hold every needed graph of the node's but its best.
    fn splits(&self, node: &Node) -> Vec<Split> {
        let families = self.families;
        let options = |&v: &usize| families.of(v).filter(|&family| node.live[family]).count();
        let order = match self.gainful_turns(&node.choice).next() {
            Some(turn) => vec![turn.to, turn.from],
            None => {
                (0..families.variables()).sorted_by_cached_key(|v| Reverse(options(v))).collect()
            }
        };
        let (mut live, mut splits) = (node.live.clone(), Vec::new());
        for changed in order {
            let own = node.choice[changed];
            if families.of(changed).any(|family| family != own && live[family]) {
                let mut live = live.clone();
                live[own] = false;
                splits.push(Split { live, changed });
            }
            families.of(changed).for_each(|family| live[family] = family == own);
            self.conflicts[own].iter().for_each(|&family| live[family] = false);
        }
        splits
    }

    /// A change moves the best graph only within its own component of the node's arcs.
    fn children(&self, node: &Node) -> Result<std::result::Result<Vec<Node>, Unfinished>> {
        let families = self.families;
        let knowledge = &families.problem.knowledge;
        let mut offered = (0..families.variables())
            .map(|v| knowledge.required_neighbours(v).clone())
            .collect_vec();
        for family in node.live.iter().positions(|&live| live) {
            offered[families.child(family)].add_all(families.parent_set(family));
        }
        let components = strong_components(&offered);
        let is_tight = node.slack < MOST_SLACK * optimality_tolerance(families.total(&node.choice));
        let solve = |Split { live, changed }, most_work| {
            if !is_tight {
                return self.solve(live, None, 0.0, most_work);
            }
            let mut kept = node.choice.iter().copied().map(Some).collect_vec();
            let moving = components.iter().filter(|members| members.contains(&changed)).flatten();
            moving.for_each(|&variable| kept[variable] = None);
            self.solve(live, Some(&kept), node.slack, most_work)
        };
        let (splits, mut solved) = (self.splits(node), Vec::new());
        let size = self.study.portion().map_or(usize::MAX, |_| BATCH);
        for batch in &splits.into_iter().chunks(size) {
            let most_work = self.study.portion();
            let batch = batch.collect_vec().into_par_iter().map(|split| solve(split, most_work));
            solved.extend(batch.collect::<Result<Vec<_>>>()?);
            if solved.iter().any(std::result::Result::is_err) {
                break;
            }
        }
        Ok(solved.into_iter().flatten_ok().collect())
    }

    /// The subproblem, unless it has no graph above the floor. Keeping the families in `kept` must
    /// lose no more than `slack`.
    fn solve(
        &self,
        live: Vec<bool>,
        kept: Option<&[Option<usize>]>,
        slack: f64,
        most_work: Option<u64>,
    ) -> Result<std::result::Result<Option<Node>, Unfinished>> {
        let families = self.families;
        let mut numbers = 0..;
        let mut problem = families.problem.narrowed(|child, _| {
            let family = numbers.next().unwrap_or_default();
            kept.and_then(|kept| kept[child]).map_or(live[family], |own| own == family)
        });
        problem.floor -= slack;
        let floor = problem.floor;
        let solution = self.study.solve(problem, most_work, &self.control)?;
        if solution.stop.is_some() {
            return Ok(Err(Unfinished));
        }
        let best = solution.best.filter(|_| solution.bound > floor);
        let Some(mut choice) = best.and_then(|(dag, _)| families.choice(&dag)) else {
            return Ok(Ok(None));
        };
        let is_open = |turn: &Reversal| live[turn.from_family] && live[turn.to_family];
        while let Some(turn) = { self.gainful_turns(&choice).find(is_open) } {
            turn.apply(&mut choice);
        }
        let slack = (slack + solution.bound - families.total(&choice)).max(0.0);
        Ok(Ok(Some(Node { live, choice, slack })))
    }
}
