//! Learners that prove nothing: a search over orders, RELAX (Fast and Jensen), and the baselines
//! of its paper.

mod by_name;
mod climb;
mod fas;
mod from_tests;
mod ges;
mod independence;
mod options;
mod orders;
mod pc;
mod relax;
mod rules;
mod search;
#[cfg(test)]
mod tests;

pub use independence::Test;
pub use options::{Algorithm, Options};

use crate::data::Table;
use crate::graph::{Dag, Pdag};
use crate::knowledge::Restrictions;
use crate::outcome::{Found, Stats};
use crate::run::{Control, Note, NoteKind, Phase, Result, Setting, message};
use crate::score::ScoreFunction;
use by_name::Numbering;
use climb::{Steps, hill_climb};
use search::{Search, class};

/// Runs a heuristic and returns what it found; at a limit, the best graph so far.
pub fn learn(
    table: &Table,
    knowledge: &Restrictions,
    options: &Options,
    control: &Control,
) -> Result<Found> {
    let (meter, mut work) = (control.meter(Phase::Heuristic), 0);
    let started = control.elapsed();
    let mut options = options.clone();
    if options.algorithm.uses_tests() {
        options.test = options.test.resolved(table)?;
        from_tests::check_fit(table, options.algorithm)?;
    }
    let mut found = Found::new(None, Pdag::empty(table.variables()));
    let numbering = Numbering::by_name(table);
    Search::with(table, &numbering, knowledge, &options, control, |search| {
        let dag = match options.algorithm {
            Algorithm::HillClimb => Some(hill_climb(search, search.sparsest.clone(), Steps::Any)),
            Algorithm::Ges => Some(ges::search_classes(search)),
            Algorithm::Orders => {
                let start = options.start.as_ref().map(|dag| numbering.inverse().dag(dag));
                let (dag, spent) = orders::search_orders(search, &options, start);
                work = spent;
                Some(dag)
            }
            _ => from_tests::learn(search, &numbering, &options, &mut found),
        };
        found.score = dag.as_ref().map(|dag| search.scorer.total(dag));
        found.dag = dag.map(|dag| numbering.dag(&dag));
        if let Some(stop) = search.cut_short() {
            found.status = stop.into();
        }
        search.scorer.explain_flawed_edges(&mut found.notes, control);
        Ok(())
    })?;
    if let Some(dag) = &found.dag {
        found.essential = class(table, dag);
    }
    if options.parent_limit() != options.max_parents {
        found.notes.push(Note::new(
            NoteKind::SettingIgnored,
            message!("PC has no parent limit: {} is ignored", Setting::MaxParents),
        ));
    }
    found.settings = options.provenance().extra;
    let solving_seconds = control.elapsed() - started;
    found.stats = Stats { rows: Some(table.rows()), solving_seconds, work, ..Stats::default() };
    meter.charge(work);
    Ok(found)
}

/// Searches over orders from a legal DAG, under a higher parent limit, on a small fixed budget of work.
/// Gives a graph that scores higher, with its score, if it finds one before any limit.
pub fn improve(
    table: &Table,
    knowledge: &Restrictions,
    function: ScoreFunction,
    max_parents: Option<usize>,
    dag: &Dag,
    control: &Control,
) -> Option<(Dag, f64)> {
    let options =
        Options { algorithm: Algorithm::Orders, function, max_parents, ..Options::default() };
    let numbering = Numbering::by_name(table);
    let found = Search::with(table, &numbering, knowledge, &options, control, |search| {
        let start = numbering.inverse().dag(dag);
        let end = orders::search_from(search, &start);
        if end == start || search.cut_short().is_some() {
            return Ok(None);
        }
        let score = search.scorer.total(&end);
        let gains = score > search.scorer.total(&start) + search.least_gain;
        Ok(gains.then(|| (numbering.dag(&end), score)))
    });
    found.ok().flatten()
}
