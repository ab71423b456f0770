//! The JSON file beside an export: what each column stands for, and all else that it takes to turn
//! a solution into a checked result without the data.

use crate::data::{Reading, Schema};
use crate::exact::model::{Column, Formulation, Meaning, Model};
use crate::format::shard::are_sound;
use crate::imset::Coordinate;
use crate::knowledge::{Restrictions, Statement};
use crate::run::{Error, Note, Result};
use crate::score::{Candidates, Derived, Family, Score};
use itertools::Itertools;
use serde::{Deserialize, Serialize};
use std::io::{self, Write};

/// Version 2 is written only where a reader of version 1 would miss a penalty or an experiment.
const FORMAT_VERSION: u64 = 2;

/// Variables are given by their place in `variables`, from 0.
#[derive(Serialize, Deserialize)]
pub struct ColumnMap {
    format_version: u64,
    pub formulation: Formulation,
    pub variables: Vec<String>,
    #[serde(flatten)]
    pub context: Context,
    /// The score of a solution is this less its objective.
    offset: f64,
    required_arcs: Vec<(usize, usize)>,
    forbidden_arcs: Vec<(usize, usize)>,
    required_adjacencies: Vec<(usize, usize)>,
    pub(super) columns: Vec<NamedColumn>,
    /// `(child, parents, score)` for every family that a solution may use.
    local_scores: Vec<(usize, Vec<usize>, f64)>,
}

/// Where the problem came from, for the imported result to repeat.
#[derive(Default, Serialize, Deserialize)]
pub struct Context {
    /// This and the next two are `None` for a score file.
    pub score: Option<Score>,
    pub ess: Option<f64>,
    pub rows: Option<usize>,
    pub max_parents: Option<usize>,
    pub reading: Option<Reading>,
    /// Releases up to 0.1.1 stored only their text, under the other name.
    #[serde(rename = "note_details", alias = "notes")]
    pub notes: Vec<Note>,
    /// `None` is 1.
    pub penalty: Option<f64>,
    /// `None` is 0.
    pub edge_penalty: Option<f64>,
    pub schema: Option<Schema>,
    /// The variables that are measurements.
    #[serde(default)]
    pub measured: Vec<usize>,
    /// The sets of variables that experiments set.
    #[serde(default)]
    pub regimes: Vec<Vec<usize>>,
    /// The knowledge as a knowledge file spells it, and its tiers.
    #[serde(default)]
    pub statements: Vec<String>,
    #[serde(default)]
    pub tiers: Vec<Vec<usize>>,
    #[serde(default)]
    pub derived: Vec<Derived>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct NamedColumn {
    pub name: String,
    cost: f64,
    #[serde(flatten)]
    kind: Kind,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "kind", rename_all = "lowercase")]
enum Kind {
    Family { child: usize, parents: Vec<usize> },
    Arrow { from: usize, to: usize },
    Set { members: Vec<usize> },
    Position { variable: usize },
}

impl ColumnMap {
    /// `knowledge` is what the user stated: the score and the measurements imply the rest.
    pub fn new(
        model: &Model,
        names: &[String],
        knowledge: &Restrictions,
        context: Context,
    ) -> Self {
        let named = |(column, name): (&Column, &String)| {
            let kind = match column.meaning {
                Meaning::Family(child, ref parents) => {
                    Kind::Family { child, parents: parents.iter().collect() }
                }
                Meaning::Imset(Coordinate::Arrow(from, to)) => Kind::Arrow { from, to },
                Meaning::Imset(Coordinate::Set(ref set)) => {
                    Kind::Set { members: set.iter().collect() }
                }
                Meaning::Position(variable) => Kind::Position { variable },
            };
            NamedColumn { name: name.clone(), cost: column.cost, kind }
        };
        let required = (0..model.variables())
            .flat_map(|to| knowledge.required_parents(to).iter().map(move |from| (from, to)));
        let is_plain = context.regimes.is_empty() && context.penalty.is_none_or(|p| p == 1.0);
        let families = model.families.iter();
        Self {
            format_version: if is_plain { 1 } else { FORMAT_VERSION },
            formulation: model.formulation,
            variables: model.families.names.clone(),
            context,
            offset: model.offset,
            required_arcs: required.collect(),
            forbidden_arcs: knowledge.forbidden_arcs().collect(),
            required_adjacencies: knowledge.required_adjacencies().collect(),
            columns: model.columns.iter().zip(names).map(named).collect(),
            local_scores: families
                .map(|(child, f)| (child, f.parents.iter().collect(), f.score))
                .collect(),
        }
    }

    pub fn write(&self, out: &mut dyn Write) -> io::Result<()> {
        serde_json::to_writer(&mut *out, self)?;
        writeln!(out)
    }

    /// `file` names the text in errors.
    pub fn parse(text: &str, file: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            format_version: u64,
        }
        let refuse = |cause: &dyn std::fmt::Display| {
            Error::in_file(file, format!("not the .json map that `imset export` writes: {cause}"))
        };
        let Versioned { format_version } = serde_json::from_str(text).map_err(|e| refuse(&e))?;
        if format_version > FORMAT_VERSION {
            let cause =
                format!("format version {format_version} needs a newer imset than this one");
            return Err(Error::in_file(file, cause));
        }
        let map: Self = serde_json::from_str(text).map_err(|e| refuse(&e))?;
        if let Some(unknown) = map.variables_used().find(|&v| v >= map.variables.len()) {
            return Err(refuse(&format!("there is no variable {unknown}")));
        }
        if !are_sound(&map.context.derived, map.variables.len()) {
            return Err(refuse(&"its derived columns are damaged"));
        }
        if map.variables.is_empty() {
            return Err(refuse(&"it has no variables"));
        }
        if let Some(name) = map.variables.iter().duplicates().next() {
            return Err(refuse(&format!("two variables are called {name}")));
        }
        Ok(map)
    }

    fn variables_used(&self) -> impl Iterator<Item = usize> + '_ {
        let pairs = [&self.required_arcs, &self.forbidden_arcs, &self.required_adjacencies];
        let in_columns = self.columns.iter().flat_map(|column| match &column.kind {
            Kind::Family { child, parents } => [&[*child][..], parents].concat(),
            Kind::Arrow { from, to } => vec![*from, *to],
            Kind::Set { members } => members.clone(),
            Kind::Position { variable } => vec![*variable],
        });
        let in_scores =
            self.local_scores.iter().flat_map(|(child, rest, _)| rest.iter().chain([child]));
        let Context { measured, regimes, tiers, .. } = &self.context;
        let in_context = regimes.iter().chain(tiers).flatten().chain(measured);
        pairs
            .into_iter()
            .flatten()
            .flat_map(|&(a, b)| [a, b])
            .chain(in_columns)
            .chain(in_scores.chain(in_context).copied())
    }

    pub(super) fn model_columns(&self) -> Vec<Column> {
        let column = |named: &NamedColumn| {
            let meaning = match named.kind {
                Kind::Family { child, ref parents } => {
                    Meaning::Family(child, parents.iter().copied().collect())
                }
                Kind::Arrow { from, to } => Meaning::Imset(Coordinate::Arrow(from, to)),
                Kind::Set { ref members } => {
                    Meaning::Imset(Coordinate::Set(members.iter().copied().collect()))
                }
                Kind::Position { variable } => Meaning::Position(variable),
            };
            Column { meaning, cost: named.cost }
        };
        self.columns.iter().map(column).collect()
    }

    pub fn knowledge(&self) -> Restrictions {
        let mut knowledge = Restrictions::none(self.variables.len());
        for (pairs, statement) in [
            (&self.required_arcs, Statement::RequireArc as fn(_, _) -> _),
            (&self.forbidden_arcs, Statement::ForbidArc),
            (&self.required_adjacencies, Statement::RequireAdjacency),
        ] {
            pairs.iter().for_each(|&(a, b)| knowledge.add(statement(a, b)));
        }
        knowledge
    }

    pub fn candidates(&self) -> Candidates {
        let mut families = vec![Vec::new(); self.variables.len()];
        for (child, parents, score) in &self.local_scores {
            families[*child]
                .push(Family { parents: parents.iter().copied().collect(), score: *score });
        }
        Candidates::new(self.variables.clone(), families)
    }
}
