//! What every heuristic shares: the score, the legal graphs and the limits of the run.

use super::Options;
use super::by_name::Numbering;
use super::rules::Rules;
use crate::data::Table;
use crate::graph::{Dag, Pdag, VarSet};
use crate::knowledge::Restrictions;
use crate::run::{Control, Error, Result, Setting, Stop, message};
use crate::score::{Nearby, Score, ScoreFunction, Scorer};
use itertools::Itertools;
use std::sync::OnceLock;

/// A gain counts if it exceeds this share of M ln M, the size of the terms that cancel in a score.
const RELATIVE_ROUNDING: f64 = 1e-11;
/// How many whole graphs, at a bit for each pair of variables, a search holds at once.
const GRAPHS_HELD: usize = 8;

#[derive(Clone)]
pub struct Search<'a> {
    /// Its columns are in order of name.
    pub table: &'a Table,
    pub scorer: &'a Scorer<'a>,
    function: ScoreFunction,
    pub control: &'a Control,
    pub knowledge: Rules<'a>,
    pub max_parents: usize,
    /// A legal DAG with the required edges and no others.
    pub sparsest: Dag,
    /// Smaller gains are rounding, as between equivalent DAGs.
    pub least_gain: f64,
    pub seed: u64,
    /// The bytes that the method's own lists may take.
    pub room: usize,
    cut_short: OnceLock<Stop>,
}

impl<'a> Search<'a> {
    /// Calls back with a search over the table's variables in the given numbering.
    pub fn with<T>(
        table: &Table,
        numbering: &Numbering,
        knowledge: &Restrictions,
        options: &Options,
        control: &Control,
        action: impl FnOnce(&Search) -> Result<T>,
    ) -> Result<T> {
        let spare = spare_memory(table, numbering, control)?;
        let table = &*numbering.table(table);
        let scorer =
            Scorer::within(table, options.function, &control.clone().with_memory_limit(spare));
        let (n, size) = (table.variables(), table.size().max(100.0));
        let mut search = Search {
            table,
            scorer: &scorer,
            function: options.function,
            control,
            knowledge: Rules::new(table, knowledge, numbering),
            max_parents: options.parent_limit().unwrap_or(usize::MAX),
            sparsest: Dag::empty(n),
            least_gain: RELATIVE_ROUNDING * size * size.ln(),
            seed: options.seed,
            room: spare / 2,
            cut_short: OnceLock::new(),
        };
        if knowledge.has_requirements() {
            let sparsest = search.orient(&Pdag::empty(n), (0..n).collect());
            search.sparsest = sparsest.ok_or_else(|| {
                let limit = options.parent_limit().map(|k| format!(" with a parent limit of {k}"));
                let limit = limit.unwrap_or_default();
                Error::infeasible(format!("no DAG keeps the knowledge{limit}"))
            })?;
        }
        action(&search)
    }

    /// The same search under other limits.
    pub fn under(&self, control: &'a Control) -> Self {
        Self { control, cut_short: OnceLock::new(), ..self.clone() }
    }

    pub fn variables(&self) -> usize {
        self.sparsest.variables()
    }

    pub fn nearby(&self) -> Nearby<'_> {
        Nearby::new(self.scorer, self.room / 2, || self.must_stop())
    }

    /// Whether to stop now. Ask only while work is left: a yes marks the run as unfinished.
    pub fn must_stop(&self) -> bool {
        self.cut_short.get().is_some()
            || self.control.stopped().map(|stop| self.cut_short.get_or_init(|| stop)).is_some()
    }

    /// Whether lists of this many bytes are too much. A yes stops the run.
    pub fn outgrows_memory(&self, bytes: usize) -> bool {
        if bytes > self.room {
            self.cut_short.get_or_init(|| Stop::MemoryLimit);
        }
        bytes > self.room
    }

    /// Stops the run, since its work is spent.
    pub fn exhaust(&self) {
        self.cut_short.get_or_init(|| Stop::WorkLimit);
    }

    pub fn cut_short(&self) -> Option<Stop> {
        self.cut_short.get().copied()
    }

    /// Whether DAGs with the same skeleton and immoralities may score differently.
    pub fn tells_members_apart(&self) -> bool {
        has_interventions(self.table) || self.function.score == Score::Mixed
    }

    /// Whether the score has a model for the family.
    pub fn can_score(&self, child: usize, parents: &VarSet) -> bool {
        parents.is_empty() || self.scorer.local(child, parents).is_finite()
    }

    /// An order close to `order` along which the required edges are legal, and as many of the
    /// skeleton's as is easy.
    ///
    /// It is built from its end. Taking a variable away never stops another from being last, so
    /// `None` proves that no DAG is legal.
    pub fn legal_order(&self, skeleton: &Pdag, mut order: Vec<usize>) -> Option<Vec<usize>> {
        let knowledge = &self.knowledge;
        let mut left = vec![true; order.len()];
        let mut required_children = vec![0; order.len()];
        knowledge.required_parents.iter().flatten().for_each(|&p| required_children[p] += 1);
        let can_be_last = |v: usize, left: &[bool], required_children: &[usize]| {
            let parents = knowledge.required(v, |other| left[other]);
            required_children[v] == 0
                && parents.len() <= self.max_parents
                && parents.iter().all(|&parent| knowledge.allows_arc(parent, v))
                && self.can_score(v, &parents.into_iter().collect())
        };
        let mut ready =
            (0..order.len()).map(|v| can_be_last(v, &left, &required_children)).collect_vec();
        let mut backwards = Vec::with_capacity(order.len());
        while !order.is_empty() {
            let loses_no_edge = |v: usize| {
                skeleton.neighbours(v).iter().all(|p| !left[p] || knowledge.allows_arc(p, v))
            };
            let position = (order.iter().rposition(|&v| ready[v] && loses_no_edge(v)))
                .or_else(|| order.iter().rposition(|&v| ready[v]))?;
            let last = order.remove(position);
            left[last] = false;
            knowledge.required_parents[last].iter().for_each(|&p| required_children[p] -= 1);
            for freed in knowledge.required(last, |other| left[other]) {
                ready[freed] = can_be_last(freed, &left, &required_children);
            }
            backwards.push(last);
        }
        backwards.reverse();
        Some(backwards)
    }

    /// Directs the skeleton and the required edges along a legal order close to `order`, less the
    /// edges that the knowledge, the parent limit or the score then rule out.
    pub fn orient(&self, skeleton: &Pdag, order: Vec<usize>) -> Option<Dag> {
        let mut dag = Dag::empty(order.len());
        let mut earlier = VarSet::new();
        for child in self.legal_order(skeleton, order)? {
            let offered = skeleton.neighbours(child).intersection(&earlier);
            let allowed = offered.iter().filter(|&p| self.knowledge.allows_arc(p, child));
            let required = self.knowledge.required(child, |other| earlier.contains(other));
            dag.set_parents(child, self.trim(child, allowed.chain(required).collect()));
            earlier.insert(child);
        }
        Some(dag)
    }

    /// Drops unrequired parents until the family is within the limit and has a score, first those
    /// that gain least as the only parent.
    pub fn trim(&self, child: usize, mut parents: VarSet) -> VarSet {
        let fits =
            |parents: &VarSet| parents.len() <= self.max_parents && self.can_score(child, parents);
        if !fits(&parents) {
            let weakest = (parents.iter())
                .filter(|&parent| !self.knowledge.requires_edge(parent, child))
                .map(|parent| (self.scorer.local(child, &VarSet::single(parent)), parent))
                .sorted_by(|a, b| a.0.total_cmp(&b.0));
            for (_, parent) in weakest {
                parents.remove(parent);
                if fits(&parents) {
                    break;
                }
            }
        }
        parents
    }
}

/// What the memory limit leaves beside the table, its copy and the graphs.
fn spare_memory(table: &Table, numbering: &Numbering, control: &Control) -> Result<usize> {
    let n = table.variables();
    let copies = 1 + usize::from(numbering.moves_any());
    let needed = copies * table.bytes() + GRAPHS_HELD * n * n / 8;
    control.memory_limit().checked_sub(needed).ok_or_else(|| {
        Error::too_large(message!(
            "a search over {n} variables and {} rows needs {} MB before it starts: raise {}, or \
             leave columns out with {}",
            table.rows(),
            needed.div_ceil(1 << 20),
            Setting::MemoryLimit,
            Setting::Exclude
        ))
    })
}

fn regimes(table: &Table) -> &[VarSet] {
    table.design.interventions.as_ref().map_or(&[], |found| &found.regimes)
}

pub fn has_interventions(table: &Table) -> bool {
    regimes(table).iter().any(|regime| !regime.is_empty())
}

/// The DAGs that the table cannot tell from this one.
pub fn class(table: &Table, dag: &Dag) -> Pdag {
    Pdag::interventional(dag, regimes(table))
}

/// Every `(a, b)` with `a < b < variables`.
pub fn pairs(variables: usize) -> impl Iterator<Item = (usize, usize)> {
    (0..variables).flat_map(|b| (0..b).map(move |a| (a, b)))
}

/// The ancestors of each variable, itself left out.
pub fn ancestors(dag: &Dag) -> Vec<VarSet> {
    let mut ancestors = vec![VarSet::new(); dag.variables()];
    for child in dag.topological_order().expect("a search keeps its graph acyclic") {
        let mut found = dag.parents(child).clone();
        dag.parents(child).iter().for_each(|parent| found.add_all(&ancestors[parent]));
        ancestors[child] = found;
    }
    ancestors
}
