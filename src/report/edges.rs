//! The edges of a result as every format shows them. All is looked up by hashing, so that a view
//! takes time in proportion to the edges.

use crate::outcome::{Assumed, Loss, Outcome, resting_on};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cmp::Ordering;

/// A bootstrap's direction below this is nearer to a half than to certainty.
pub const FIRM_DIRECTION: f64 = 0.75;

/// Whether an edge has a direction, and what gave it one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// Every DAG of the class has this arrow, and no assumption decided it.
    Arrow,
    /// It would be a line without the experiments.
    ExperimentArrow,
    KnowledgeArrow,
    /// It follows from the order in time of lagged variables.
    TimeArrow,
    /// The score's model allows only this direction.
    ModelArrow,
    /// It leads to a column that its sources determine.
    DerivedArrow,
    /// A score file gives the reverse less.
    ScoreArrow,
    #[default]
    Line,
}

/// What is lost on the rows that have no missing cell.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum OnMissing {
    Edge,
    Direction,
}

#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Support {
    Loss {
        if_absent: Loss,
        if_not_directed: Option<Loss>,
    },
    /// Shares of a bootstrap's replicates; `direction` is that of the edge as it is shown.
    Frequency {
        strength: f64,
        direction: f64,
    },
}

/// Whether the child rises or falls as the parent rises.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Sign {
    Positive,
    Negative,
}

/// How an edge of one network stands in another.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Compared {
    Same,
    Absent,
    OtherDirection,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: Kind,
    /// Whether the knowledge forces it into the graph.
    pub required: bool,
    pub on_missing: Option<OnMissing>,
    pub support: Option<Support>,
    /// From 0 to 1, with the child's other parents held fixed.
    pub strength: Option<f64>,
    pub sign: Option<Sign>,
    /// Only in a picture of two networks.
    pub compared: Option<Compared>,
}

impl Edge {
    pub fn is_directed(&self) -> bool {
        self.kind != Kind::Line
    }

    /// Whether it has a direction that the data did not give it.
    pub fn is_assumed(&self) -> bool {
        use Kind::*;
        matches!(self.kind, KnowledgeArrow | TimeArrow | ModelArrow | DerivedArrow)
    }

    /// Whether it is an arrow that a bootstrap's replicates hardly favour over its reverse.
    pub fn is_in_doubt(&self) -> bool {
        let is_split = matches!(self.support,
            Some(Support::Frequency { direction, .. }) if direction < FIRM_DIRECTION);
        is_split && self.is_directed() && !self.is_assumed()
    }

    /// Whether it is more than a formula, or a pattern of missing cells.
    pub fn is_relation(&self) -> bool {
        self.kind != Kind::DerivedArrow && self.on_missing != Some(OnMissing::Edge)
    }

    /// Whether it is compared with another network, which does not have it as it is.
    pub fn differs(&self) -> bool {
        self.compared.is_some_and(|compared| compared != Compared::Same)
    }

    /// The end that is not `variable`.
    pub fn other_end(&self, variable: usize) -> usize {
        if self.from == variable { self.to } else { self.from }
    }

    pub fn loss_if_absent(&self) -> Option<Loss> {
        match self.support? {
            Support::Loss { if_absent, .. } => Some(if_absent),
            Support::Frequency { .. } => None,
        }
    }

    /// Whether a limit came before its support was known, which says nothing against it.
    pub fn is_unmeasured(&self) -> bool {
        matches!(self.loss_if_absent(), Some(Loss::Between { .. }))
    }
}

/// The essential graph's edges, ordered by their ends.
pub struct Edges {
    pub all: Vec<Edge>,
    by_pair: FxHashMap<(usize, usize), usize>,
    by_variable: Vec<Vec<usize>>,
}

impl Edges {
    pub fn of(outcome: &Outcome) -> Self {
        let marks = &outcome.marks;
        let mut directed = FxHashMap::default();
        // Where two reasons give one direction, the later is the one shown.
        for (arrows, kind) in [
            (&marks.score_arrows, Kind::ScoreArrow),
            (&marks.model_arrows, Kind::ModelArrow),
            (&marks.knowledge_arrows, Kind::KnowledgeArrow),
        ] {
            directed.extend(arrows.iter().map(|&(a, b)| (pair(a, b), ((a, b), kind))));
        }
        let arrows = outcome.essential.arrows().map(|ends| (ends, Kind::Arrow));
        let lines = outcome.essential.lines();
        let lines = lines.map(|ends| directed.get(&ends).copied().unwrap_or((ends, Kind::Line)));
        let edge = |((from, to), kind)| Edge { from, to, kind, ..Edge::default() };
        let mut edges = Self::indexed(arrows.chain(lines).map(edge).collect(), outcome);
        edges.mark(&marks.experiment_arrows, |edge| {
            if edge.kind == Kind::Arrow {
                edge.kind = Kind::ExperimentArrow;
            }
        });
        let Assumed { time, knowledge, model } =
            marks.assumed.clone().unwrap_or_else(|| assumed_by_tiers(outcome));
        for (arrows, kind) in
            [(model, Kind::ModelArrow), (knowledge, Kind::KnowledgeArrow), (time, Kind::TimeArrow)]
        {
            edges.mark(&arrows, |edge| {
                edge.kind = if edge.is_directed() { kind } else { edge.kind }
            });
        }
        for derived in &outcome.provenance.derived {
            let arcs = Vec::from_iter(derived.from.iter().map(|from| (from, derived.variable)));
            edges.mark(&arcs, |edge| edge.kind = Kind::DerivedArrow);
        }
        edges.mark(&marks.required_edges, |edge| edge.required = true);
        edges.mark(&marks.missingness_directions, |edge| {
            edge.on_missing = edge.is_directed().then_some(OnMissing::Direction);
        });
        edges.mark(&marks.missingness_edges, |edge| edge.on_missing = Some(OnMissing::Edge));
        edges.add_support(outcome);
        edges
    }

    /// The edge that joins the two, either way.
    pub fn between(&self, a: usize, b: usize) -> Option<&Edge> {
        self.by_pair.get(&pair(a, b)).map(|&index| &self.all[index])
    }

    pub fn between_mut(&mut self, a: usize, b: usize) -> Option<&mut Edge> {
        self.by_pair.get(&pair(a, b)).map(|&index| &mut self.all[index])
    }

    pub fn at(&self, variable: usize) -> impl ExactSizeIterator<Item = &Edge> + Clone {
        self.by_variable[variable].iter().map(|&index| &self.all[index])
    }

    /// The variables with no edge.
    pub fn isolated(&self) -> impl Iterator<Item = usize> + Clone {
        (0..self.by_variable.len()).filter(|&variable| self.by_variable[variable].is_empty())
    }

    /// The strongest relations first; without strengths, the best supported.
    pub fn strongest_first(&self) -> impl ExactSizeIterator<Item = &Edge> + Clone {
        let key = |edge: &Edge| {
            let support = edge.support.map_or(0.0, |support| match support {
                Support::Loss { if_absent, .. } => least_loss(if_absent),
                Support::Frequency { strength, .. } => strength,
            });
            (edge.is_relation(), edge.strength, support)
        };
        self.all.iter().sorted_by(|a, b| key(b).partial_cmp(&key(a)).unwrap_or(Ordering::Equal))
    }

    pub fn count(&self, wanted: impl Fn(&Edge) -> bool) -> usize {
        self.all.iter().filter(|edge| wanted(edge)).count()
    }

    fn indexed(mut all: Vec<Edge>, outcome: &Outcome) -> Self {
        all.sort_by_key(|edge| (edge.from, edge.to));
        let mut by_pair = FxHashMap::default();
        let mut by_variable = vec![Vec::new(); outcome.variables.len()];
        for (index, edge) in all.iter().enumerate() {
            by_pair.insert(pair(edge.from, edge.to), index);
            by_variable[edge.from].push(index);
            by_variable[edge.to].push(index);
        }
        Self { all, by_pair, by_variable }
    }

    fn mark(&mut self, pairs: &[(usize, usize)], mark: impl Fn(&mut Edge)) {
        for &(a, b) in pairs {
            self.between_mut(a, b).map(&mark);
        }
    }

    fn add_support(&mut self, outcome: &Outcome) {
        for measured in outcome.edge_support().into_iter().flatten() {
            if let Some(edge) = self.between_mut(measured.from, measured.to) {
                let (if_absent, if_not_directed) = (measured.if_absent, measured.if_not_directed);
                edge.support = Some(Support::Loss { if_absent, if_not_directed });
                // Results stored without their required edges tell them only this way.
                edge.required |= if_absent == Loss::Required && outcome.provenance.with_knowledge;
            }
        }
        for arc in outcome.bootstrap().into_iter().flat_map(|bootstrap| &bootstrap.strengths) {
            if let Some(edge) = self.between_mut(arc.from, arc.to).filter(|e| e.from == arc.from) {
                let (strength, direction) = (arc.strength, arc.direction);
                edge.support = Some(Support::Frequency { strength, direction });
            }
        }
    }
}

/// What can still be told of a result that was stored without its assumed arrows.
fn assumed_by_tiers(outcome: &Outcome) -> Assumed {
    let tiers = outcome.marks.tiers.iter().enumerate();
    let tier: FxHashMap<usize, usize> =
        tiers.flat_map(|(tier, members)| members.iter().map(move |&v| (v, tier))).collect();
    if tier.is_empty() {
        return Assumed::default();
    }
    let allows = |from, to| tier.get(&from).zip(tier.get(&to)).is_none_or(|(a, b)| a <= b);
    Assumed { knowledge: resting_on(&outcome.printed(), &[], allows), ..Assumed::default() }
}

fn pair(a: usize, b: usize) -> (usize, usize) {
    (a.min(b), a.max(b))
}

/// What the loss is known to reach.
pub fn least_loss(loss: Loss) -> f64 {
    match loss {
        Loss::Exact(loss) | Loss::Between { at_least: loss, .. } => loss.max(0.0),
        Loss::Required => f64::INFINITY,
    }
}
