//! The edges of a result as every format shows them. All is looked up by hashing, so that a view
//! takes time in proportion to the edges.

use crate::outcome::{Loss, Outcome};
use rustc_hash::FxHashMap;

/// Whether an edge has a direction, and what gave it one.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Kind {
    /// Every DAG of the class has this arrow.
    Arrow,
    /// It would be a line without the experiments.
    ExperimentArrow,
    KnowledgeArrow,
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

#[derive(Debug, Clone, Copy, Default)]
pub struct Edge {
    pub from: usize,
    pub to: usize,
    pub kind: Kind,
    /// Whether the knowledge forces it into the graph.
    pub required: bool,
    pub on_missing: Option<OnMissing>,
    pub support: Option<Support>,
    pub sign: Option<Sign>,
}

impl Edge {
    pub fn is_directed(&self) -> bool {
        self.kind != Kind::Line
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
