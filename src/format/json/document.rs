//! The fields of a stored result. Released names and meanings never change, and a field that is
//! added later needs a default, so that older files keep opening.

use crate::data::{Reading, Schema};
use crate::network::Network;
use crate::outcome::{
    Bootstrap, CrossValidation, EmReport, ProvedTo, Status, TracePoint, WarmStartReport,
};
use crate::run::{Note, Profile};
use crate::score::Score;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

pub const FORMAT_VERSION: u64 = 1;

pub type Pair = (String, String);

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Document {
    pub format_version: u64,
    pub imset_version: String,
    pub status: Status,
    pub score: Option<f64>,
    pub bound: Option<f64>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub proved_to: Option<ProvedTo>,
    pub variables: Vec<String>,
    pub dag: Option<Vec<Pair>>,
    pub essential_graph: Option<Graph>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub derived: Vec<Derived>,
    pub knowledge_arrows: Vec<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub assumed_arrows: Option<Assumed>,
    pub missingness_edges: Vec<Pair>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub missingness_directions: Vec<Pair>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub score_arrows: Vec<Pair>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub model_arrows: Vec<Pair>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub experiment_arrows: Vec<Pair>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub required_edges: Vec<Pair>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub knowledge: Vec<String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub tiers: Vec<Vec<String>>,
    pub settings: Settings,
    pub stats: Stats,
    pub input: Option<Reading>,
    pub notes: Vec<String>,
    /// The same notes with their kinds. Releases up to 0.1.1 stored only the text.
    pub note_details: Vec<Note>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warm_start: Option<WarmStartReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub solver_status: Option<String>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub relaxed: Option<Vec<Relaxed>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub conflicts: Vec<Pair>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub top: Option<Vec<Class>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub edge_support: Option<Vec<Support>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub bootstrap: Option<Bootstrap<String>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub beyond_limit: Option<BeyondLimit>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub em: Option<EmReport>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub cross_validation: Option<CrossValidation>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub schema: Option<Schema>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub network: Option<Network>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Graph {
    pub directed: Vec<Pair>,
    pub undirected: Vec<Pair>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Assumed {
    pub knowledge: Vec<Pair>,
    pub time: Vec<Pair>,
    pub model: Vec<Pair>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Settings {
    pub score: Option<Score>,
    pub ess: Option<f64>,
    /// Left out where it is 1.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub penalty: Option<f64>,
    pub edge_penalty: Option<f64>,
    pub max_parents: Option<usize>,
    pub method: String,
    pub seed: u64,
    pub with_knowledge: bool,
    #[serde(flatten)]
    pub extra: Map<String, Value>,
}

/// All that depends on the clock is under `seconds`, `trace` and `profile`.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Stats {
    pub rows: Option<usize>,
    pub candidates: Option<usize>,
    pub nodes: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub warm_start_score: Option<f64>,
    pub seconds: Seconds,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub trace: Vec<TracePoint>,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub profile: Option<Profile>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Seconds {
    pub scoring: f64,
    pub solving: f64,
}

#[derive(Serialize, Deserialize)]
pub struct Derived {
    pub variable: String,
    pub from: Vec<String>,
}

#[derive(Serialize, Deserialize)]
pub struct Relaxed {
    pub pair: Pair,
    pub added: bool,
    pub sepset: Vec<String>,
    pub gain: f64,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub struct Class {
    pub score: f64,
    pub proved: bool,
    pub loss: f64,
    /// Null where it overflows.
    pub bayes_factor: Option<f64>,
    pub dag: Vec<Pair>,
    pub essential_graph: Graph,
    pub edges_gained: Graph,
    pub edges_lost: Graph,
}

/// The `loss_` fields are numbers or null, so that they load as numeric columns; the `if_` fields
/// say what is known where they are null.
#[derive(Serialize, Deserialize)]
pub struct Support {
    pub from: String,
    pub to: String,
    pub loss_if_absent: Option<f64>,
    pub loss_if_not_directed: Option<f64>,
    pub if_absent: Option<Known>,
    pub if_not_directed: Option<Known>,
}

#[derive(Clone, Copy, Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "snake_case")]
pub enum Known {
    Exact,
    Interval { at_least: f64, at_most: Option<f64> },
    Required,
}

#[derive(Serialize, Deserialize)]
pub struct BeyondLimit {
    pub score: f64,
    pub dag: Vec<Pair>,
    /// Over the result's score.
    #[serde(default)]
    pub gain: f64,
    /// The parent limit that would admit it.
    #[serde(default)]
    pub max_parents: usize,
}
