//! The integer program as files for another solver, and that solver's answer.

mod commands;
mod import;

pub use import::{import, import_within};

use super::prepare::{omitted_note, prepare_listed};
use super::scores::cut_short;
use super::settle::ForFile;
use super::{Plan, Settings, Source};
use crate::data::{Column, Table};
use crate::exact::Omitted;
use crate::exact::mip::complete_model;
use crate::exact::model::Model;
use crate::format::ilp::{self, ColumnMap, Context, StartFormat};
use crate::graph::Dag;
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message, write_atomically};
use crate::score::{Candidates, Scorer};
use commands::{Files, MAP};
use itertools::Itertools;
use std::path::{Path, PathBuf};

/// Which cuts an exported model carries. It is complete without any.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, serde::Deserialize)]
#[serde(rename_all = "kebab-case")]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Cuts {
    /// Those that are tight at the root
    #[default]
    Root,
    /// The bare formulation
    None,
}

/// An integer program whose optimum is the best network.
pub struct Export {
    model: Model,
    names: Vec<String>,
    map: ColumnMap,
    start: Option<Dag>,
    notes: Vec<Note>,
}

/// The integer program for a table, in the settings' formulation. Its parent limit and its gaps are
/// settled as for [`score`](crate::score).
pub fn export(table: &Table, settings: &Settings, cuts: Cuts, control: &Control) -> Result<Export> {
    let (table, plan) = Plan::for_table(table, settings, control)?;
    refuse_other_tasks(&plan)?;
    let ForFile { table, rows, plan, most_work, .. } = ForFile::new(table, plan, true, control)?;
    let mut export = Export::new(Source::Table(&table), plan, most_work, cuts, control)?;
    export.map.context.rows = Some(rows);
    Ok(export)
}

/// The integer program over the given parent sets.
pub fn export_scores(
    scores: &Candidates,
    settings: &Settings,
    cuts: Cuts,
    control: &Control,
) -> Result<Export> {
    let plan = Plan::for_scores(scores, settings, control)?;
    refuse_other_tasks(&plan)?;
    Export::new(Source::Scores(scores), plan, None, cuts, control)
}

fn refuse_other_tasks(plan: &Plan) -> Result<()> {
    plan.refuse_analyses("an export")?;
    let cause = message!("an export is one exact solve, so it takes no {}", Setting::Algorithm);
    plan.heuristic.as_ref().map_or(Ok(()), |_| Err(Error::usage(cause)))
}

impl Export {
    fn new(
        source: Source,
        plan: Plan,
        most_work: Option<u64>,
        cuts: Cuts,
        control: &Control,
    ) -> Result<Self> {
        let prepared = prepare_listed(source, &plan, most_work, control)?;
        let problem = &prepared.problem;
        if let Some(stop) = problem.candidates.cut_short {
            return Err(cut_short(stop, "nothing is exported"));
        }
        let scorer = source.table().map(|table| Scorer::within(table, plan.function, control));
        let with_cuts = cuts == Cuts::Root;
        let model = complete_model(problem, scorer.as_ref(), plan.formulation, with_cuts, control)?;
        let names = ilp::column_names(&model.columns, &problem.candidates.names);
        let mut notes = [&plan.notes[..], &prepared.notes].concat();
        notes.extend(matches!(problem.omitted, Omitted::Needed(_)).then(omitted_note));
        let context = Context { notes: notes.clone(), ..context(source, &plan) };
        let map = ColumnMap::new(&model, &names, &plan.stated, context);
        let start = problem.start.clone().filter(|dag| problem.feasible_score(dag).is_some());
        if start.is_none() && plan.warm_start.is_some() {
            notes.push(Note::new(NoteKind::StartUnused, "no start is written: none is feasible"));
        }
        Ok(Self { model, names, map, start, notes })
    }

    /// The files that [`Export::save`] may write for this path, which must end in `.lp` or `.mps`.
    pub(crate) fn files(path: impl AsRef<Path>, with_start: bool) -> Result<Vec<PathBuf>> {
        let files = Files::new(path.as_ref())?;
        let starts = StartFormat::ALL.into_iter().filter(|_| with_start).map(StartFormat::ending);
        Ok(["", MAP].into_iter().chain(starts).map(|ending| files.beside(ending)).collect())
    }

    /// Writes the model as `.lp` or `.mps`, the map that [`import`] needs as `PATH.json`, and any warm
    /// start in each solver's format.
    pub fn save(&self, path: impl AsRef<Path>) -> Result<()> {
        let Self { model, names, .. } = self;
        let files = Files::new(path.as_ref())?;
        let write_model = if files.is_mps { ilp::write_mps } else { ilp::write_lp };
        write_atomically(files.beside(""), |out| write_model(model, names, out))?;
        write_atomically(files.beside(MAP), |out| self.map.write(out))?;
        self.start.iter().cartesian_product(StartFormat::ALL).try_for_each(|(dag, format)| {
            write_atomically(files.beside(format.ending()), |out| {
                format.write(model, names, dag, out)
            })
        })
    }

    /// What [`Export::save`] wrote there, and for each solver a shell command that leaves no gap.
    pub fn instructions(&self, path: impl AsRef<Path>) -> Result<String> {
        Ok(Files::new(path.as_ref())?.instructions(&self.model, self.start.is_some()))
    }

    /// Caveats to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }
}

impl std::fmt::Debug for Export {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let (columns, rows) = (self.model.columns.len(), self.model.rows.len());
        out.debug_struct("Export").field("columns", &columns).field("rows", &rows).finish()
    }
}

fn context(source: Source, plan: &Plan) -> Context {
    let table = source.table();
    let regimes = match source {
        Source::Table(table) => table.design.interventions.as_ref().map(|found| &found.regimes),
        Source::Scores(scores) => scores.origin.as_ref().map(|origin| &origin.regimes),
    };
    Context {
        score: table.map(|_| plan.function.score),
        ess: table.map(|_| plan.function.ess),
        penalty: table.map(|_| plan.function.penalty),
        edge_penalty: table.map(|_| plan.function.edge_penalty),
        rows: None,
        max_parents: plan.max_parents,
        reading: table.and_then(|table| table.reading.clone()),
        schema: table.and_then(|table| table.schema.clone()),
        measured: table
            .iter()
            .flat_map(|table| &table.columns)
            .positions(Column::is_measured)
            .collect(),
        regimes: regimes.into_iter().flatten().map(|set| set.iter().collect()).collect(),
        statements: plan.statements.clone(),
        tiers: plan.stated.tier_members(),
        derived: plan.derived.clone(),
        notes: Vec::new(),
    }
}
