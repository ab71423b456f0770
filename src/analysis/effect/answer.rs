//! What `effect` returns.

use crate::run::Note;
use serde::Serialize;

/// What a change in one variable does to another, on average over the rows.
///
/// It displays as text for a paper, with the method, the assumptions and the notes.
#[derive(Debug, Clone, Serialize)]
pub struct Effect {
    pub(crate) format_version: u32,
    pub(crate) cause: String,
    pub(crate) outcome: String,
    pub(crate) scale: Scale,
    pub(crate) identified: bool,
    pub(crate) open_edges: Vec<(String, String)>,
    pub(crate) estimates: Vec<Estimate>,
    /// One for each possibility; `None` where the outcome comes before the cause.
    pub(crate) methods: Vec<Option<Method>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub(crate) relearned: Vec<Relearned>,
    pub(crate) notes: Vec<Note>,
}

/// What an estimate is a change in.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Scale {
    Mean,
    MeanRank,
    Probability,
}

/// One contrast's effect, on the outcome's mean or on the probability of one of its states.
///
/// Its numbers are NaN, and null in JSON, where the adjusters determine the cause.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Estimate {
    /// Which way the open edges point, counting from 1.
    pub possibility: usize,
    /// The same as arrows, such as `a -> x, x -> b`. It is empty if the effect is identified.
    pub directions: String,
    /// The variables that are held fixed.
    pub adjust_for: Vec<String>,
    /// The change in the cause, such as `1 against 0` or `one unit more`.
    pub contrast: String,
    /// The state of a discrete outcome.
    pub state: Option<String>,
    /// The mean change in the outcome.
    pub estimate: f64,
    /// It is robust to unequal variances, and to a subject's rows being alike.
    pub standard_error: f64,
    /// A 95% confidence interval, which takes the graph as given.
    pub interval: [f64; 2],
    /// Of the interval's t quantile.
    pub degrees_of_freedom: f64,
}

/// How one possibility was estimated.
#[derive(Debug, Clone, Serialize)]
pub struct Method {
    pub has_path: bool,
    /// The cause's possible children. A confounder among them shows a wrong direction in the graph.
    pub not_adjusted_for: Vec<String>,
    /// The individuals in the regression.
    pub rows: u64,
    pub is_weighted: bool,
    /// How many subjects the errors go by or, in a series, how many runs of time.
    pub clusters: Option<usize>,
    #[serde(skip)]
    pub is_series: bool,
    /// Whether any of its variables has gaps, and how many times they were filled.
    pub has_gaps: bool,
    pub imputations: usize,
    /// The variables outside the regression that help to fill them.
    pub auxiliaries: Vec<String>,
    /// The adjusters that have more than a straight line, and those that the effect differs by.
    pub curved: Vec<String>,
    pub modifiers: Vec<String>,
    /// All but the intercept.
    pub terms: Vec<String>,
}

/// One contrast's effect over resampled tables, each with a graph of its own.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Relearned {
    /// As in an [`Estimate`].
    pub contrast: String,
    /// As in an [`Estimate`].
    pub state: Option<String>,
    /// The replicates that gave an estimate.
    pub replicates: usize,
    /// Those of them whose graph identifies the effect.
    pub identified: usize,
    /// The spread of the estimates. The possibilities of a replicate share its weight.
    pub standard_error: f64,
    /// A 95% percentile interval, from each replicate's lowest and highest possibility.
    pub interval: [f64; 2],
}

impl Effect {
    /// The name of the variable that would be changed.
    pub fn cause(&self) -> &str {
        &self.cause
    }

    /// The name of the variable that it may act on.
    pub fn outcome(&self) -> &str {
        &self.outcome
    }

    /// Whether every DAG that the graph stands for gives the same effect.
    pub fn is_identified(&self) -> bool {
        self.identified
    }

    /// The lines at the cause whose directions would settle the effect.
    pub fn open_edges(&self) -> &[(String, String)] {
        &self.open_edges
    }

    /// By possibility, then by contrast, and then by the outcome's state. There is at least one.
    pub fn estimates(&self) -> &[Estimate] {
        &self.estimates
    }

    /// By contrast and then by the outcome's state; none unless replicates were asked for.
    pub fn relearned(&self) -> &[Relearned] {
        &self.relearned
    }

    /// Caveats to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// As JSON.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}
