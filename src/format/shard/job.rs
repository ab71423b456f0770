//! All that the parts of one job must agree on. A field that was added to the format has a
//! default, under which the parts that earlier releases wrote mean what they did.

use crate::data::Table;
use crate::format::checksum::Checksum;
use crate::graph::VarSet;
use crate::knowledge::{Restrictions, Statement, Tier};
use crate::outcome::{Provenance, stored_function};
use crate::score::{Derived, Origin, Score, ScoreFunction};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value, json};

#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(tag = "command", rename_all = "snake_case")]
pub enum Task {
    Scores { pruned: bool },
    Bootstrap { replicates: usize, threshold: f64 },
}

#[derive(Debug, Clone, Serialize, Deserialize)]
pub struct Job {
    #[serde(flatten)]
    pub task: Task,
    /// For the record: parts from different releases belong together.
    imset_version: String,
    /// SHA-256 of the table as analysed, so it covers the reader's options but not the file's name.
    table: String,
    pub rows: usize,
    pub variables: Vec<String>,
    pub score: Score,
    ess: f64,
    pub max_parents: Option<usize>,
    knowledge: StoredKnowledge,
    pub method: String,
    seed: u64,
    options: Map<String, Value>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    penalty: Option<f64>,
    /// Releases up to 0.1.1 have none.
    #[serde(default)]
    edge_penalty: Option<f64>,
    /// The variables that are measurements.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub measured: Vec<usize>,
    /// The sets of variables that experiments set.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    regimes: Vec<Vec<usize>>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    derived: Vec<Derived>,
}

impl Job {
    pub fn new(task: Task, table: &Table, knowledge: &Restrictions, settings: Provenance) -> Self {
        let ScoreFunction { score, ess, penalty, edge_penalty } = settings.function_or_bdeu();
        Self {
            task,
            imset_version: env!("CARGO_PKG_VERSION").into(),
            table: digest(table),
            rows: table.rows(),
            variables: table.names(),
            score,
            ess,
            max_parents: settings.max_parents,
            knowledge: StoredKnowledge::new(knowledge, table.variables()),
            method: settings.method,
            seed: settings.seed,
            options: settings.extra,
            penalty: Some(penalty).filter(|&penalty| penalty != 1.0),
            edge_penalty: Some(edge_penalty),
            measured: table.columns.iter().positions(|column| column.is_measured()).collect(),
            regimes: regimes(table),
            derived: settings.derived,
        }
    }

    /// Whether the release that wrote it had a named score, a parent limit and no EM as its defaults.
    pub fn has_earlier_defaults(&self) -> bool {
        self.edge_penalty.is_none()
    }

    /// The number of variables to score or replicates to learn, over all shards.
    pub fn size(&self) -> usize {
        match self.task {
            Task::Scores { .. } => self.variables.len(),
            Task::Bootstrap { replicates, .. } => replicates,
        }
    }

    /// The first setting in which the two differ, in words.
    pub fn difference(&self, other: &Self) -> Option<String> {
        let (ours, theirs) = (json!(self), json!(other));
        let keys = [&ours, &theirs].into_iter().flat_map(Value::as_object).flat_map(Map::keys);
        let differs = |key: &&String| match key.as_str() {
            "imset_version" => false,
            // Earlier releases hold tiers as the arcs that they forbid.
            "knowledge" => self.knowledge() != other.knowledge(),
            "edge_penalty" => self.function().edge_penalty != other.function().edge_penalty,
            _ => ours[key] != theirs[key],
        };
        let key = keys.unique().find(differs)?;
        Some(match key.as_str() {
            "table" | "variables" | "derived" => {
                "another table, or other options for reading it".into()
            }
            "knowledge" => "other knowledge".into(),
            "penalty" => {
                format!("penalty {}, not {}", self.function().penalty, other.function().penalty)
            }
            "edge_penalty" => {
                let [ours, theirs] = [self, other].map(|job| job.function().edge_penalty);
                format!("edge_penalty {ours}, not {theirs}")
            }
            _ => format!("{key} {}, not {}", ours[key], theirs[key]),
        })
    }

    /// The same for a journal: neither the number of replicates nor the threshold changes any one.
    pub fn difference_in_replicates(&self, other: &Self) -> Option<String> {
        Self { task: other.task, ..self.clone() }.difference(other)
    }

    /// Whether every variable number that the job holds has a name.
    pub fn is_consistent(&self) -> bool {
        let StoredKnowledge { required, forbidden, adjacent, tiers } = &self.knowledge;
        let members = tiers.iter().flat_map(|tier| &tier.members);
        let mut singles = self.regimes.iter().flatten().chain(&self.measured).chain(members);
        !self.variables.is_empty()
            && self.size() > 0
            && are_pairs([required, forbidden, adjacent], self.variables.len())
            && are_sound(&self.derived, self.variables.len())
            && singles.all(|&variable| variable < self.variables.len())
    }

    pub fn knowledge(&self) -> Restrictions {
        self.knowledge.restore(self.variables.len())
    }

    pub fn regimes(&self) -> Vec<VarSet> {
        self.regimes.iter().map(|regime| regime.iter().copied().collect()).collect()
    }

    fn function(&self) -> ScoreFunction {
        stored_function(self.score, Some(self.ess), self.penalty, self.edge_penalty)
    }

    /// What the local scores of this job were made with.
    pub fn origin(&self, is_pruned: bool) -> Origin {
        Origin {
            function: self.function(),
            max_parents: self.max_parents,
            margin: if is_pruned { 0.0 } else { f64::INFINITY },
            knowledge: self.knowledge(),
            regimes: self.regimes(),
            rows: self.rows,
        }
    }

    pub fn provenance(&self) -> Provenance {
        Provenance {
            function: Some(self.function()),
            max_parents: self.max_parents,
            method: self.method.clone(),
            seed: self.seed,
            with_knowledge: !self.knowledge().is_empty(),
            derived: self.derived.clone(),
            extra: self.options.clone(),
        }
    }
}

/// Whether each pair is of two different variables below `variables`.
pub fn are_pairs(lists: [&Vec<(usize, usize)>; 3], variables: usize) -> bool {
    lists.into_iter().flatten().all(|&(a, b)| a != b && a.max(b) < variables)
}

/// Whether they name only variables below `variables`, and none of them is a source.
pub fn are_sound(derived: &[Derived], variables: usize) -> bool {
    let is_source = |v: usize| v < variables && derived.iter().all(|other| other.variable != v);
    derived.iter().all(|one| one.variable < variables && one.from.iter().all(is_source))
}

fn regimes(table: &Table) -> Vec<Vec<usize>> {
    table.regimes().iter().map(|regime| regime.iter().collect()).collect()
}

/// For a plain discrete table this is the checksum that every release has stored.
fn digest(table: &Table) -> String {
    let hash = Checksum::new();
    let reals =
        |values: &[f64]| hash.update(&values.iter().flat_map(|v| v.to_le_bytes()).collect_vec());
    let numbers =
        |values: &[u32]| hash.update(&values.iter().flat_map(|v| v.to_le_bytes()).collect_vec());
    for (variable, column) in table.columns.iter().enumerate() {
        hash.update(
            json!([column.name, table.untidied_states(variable), column.missing])
                .to_string()
                .as_bytes(),
        );
        hash.update(&column.cells.iter().flat_map(|cell| cell.to_le_bytes()).collect_vec());
        column.values.iter().for_each(|values| reals(values));
    }
    let design = &table.design;
    if let Some(weights) = &design.weights {
        hash.update(format!("{:?}", weights.kind).as_bytes());
        reals(&weights.of_row);
    }
    design.interventions.iter().for_each(|found| numbers(&found.of_row));
    design.subjects.iter().for_each(|subjects| numbers(subjects));
    if design.fills_gaps {
        hash.update(b"em");
    }
    hash.hexadecimal()
}

/// Arcs are `(parent, child)`.
#[derive(Debug, Clone, Serialize, Deserialize)]
struct StoredKnowledge {
    required: Vec<(usize, usize)>,
    forbidden: Vec<(usize, usize)>,
    adjacent: Vec<(usize, usize)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    tiers: Vec<Tier>,
}

impl StoredKnowledge {
    fn new(knowledge: &Restrictions, variables: usize) -> Self {
        let into =
            |child| knowledge.required_parents(child).iter().map(move |parent| (parent, child));
        Self {
            required: (0..variables).flat_map(into).collect(),
            forbidden: knowledge.stated_forbidden_arcs().collect(),
            adjacent: knowledge.required_adjacencies().collect(),
            tiers: knowledge.tiers().to_vec(),
        }
    }

    fn restore(&self, variables: usize) -> Restrictions {
        let mut knowledge = Restrictions::none(variables);
        self.required.iter().for_each(|&(a, b)| knowledge.add(Statement::RequireArc(a, b)));
        self.forbidden.iter().for_each(|&(a, b)| knowledge.add(Statement::ForbidArc(a, b)));
        self.adjacent.iter().for_each(|&(a, b)| knowledge.add(Statement::RequireAdjacency(a, b)));
        knowledge.set_tiers(self.tiers.clone());
        knowledge
    }
}
