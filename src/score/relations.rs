//! Columns that are linear functions of others, on which a Gaussian likelihood has no maximum.

use super::alike::Alike;
use super::gaussian::MOST_FACTORED;
use super::names::named;
use super::{Columns, ScoreFunction};
use crate::data::Table;
use crate::graph::VarSet;
use crate::run::{Control, Error, Setting, message};
use crate::stats::{Coding, Factor, Moments, Sample, codes};
use itertools::Itertools;

/// A measurement that other columns determine. It takes no part in the search.
#[derive(Debug, Clone, PartialEq, serde::Serialize, serde::Deserialize)]
pub struct Derived {
    pub variable: usize,
    pub from: VarSet,
}

/// More would not fit in a message.
const MOST_FOUND: usize = 20;

/// Copies, and other relations among the first columns. Scoring finds any that a family holds.
/// If the run stops, the search is given up.
pub fn linear_relations(table: &Table, function: ScoreFunction, control: &Control) -> Vec<VarSet> {
    if function.score.columns() == Columns::States {
        return Vec::new();
    }
    if !table.design.fills_gaps {
        let groups = Alike::all(table);
        let found = groups.iter().flat_map(|group| in_group(table, function, group, control));
        return found.unique().take(MOST_FOUND).collect();
    }
    let among = |variables: Vec<usize>| {
        let (copy, limit) =
            (table.bytes() / table.variables() * variables.len(), control.memory_limit());
        if control.stopped().is_some() || copy > limit / 4 {
            return Vec::new();
        }
        let control = &control.clone().with_memory_limit(limit - copy);
        linear_relations(&table.complete_cases(&variables), function, control)
    };
    // Rows with a gap in some other column may break a relation that the complete rows hold.
    let mut found = among((0..table.variables()).collect());
    found.retain(|relation| !among(relation.iter().collect()).is_empty());
    found
}

fn in_group(
    table: &Table,
    function: ScoreFunction,
    group: &Alike,
    control: &Control,
) -> Vec<VarSet> {
    let sample = Sample::new(table, &group.set_in);
    let rows = sample.count;
    if rows < 2 || control.stopped().is_some() {
        return Vec::new();
    }
    // Where states have no indicators, only a relation among the measurements spoils every graph.
    let indicators = function.score.definition().distributions.indicators;
    let codes_of = |v: usize| match indicators || table.columns[v].is_measured() {
        true => codes(table, &sample, v),
        false => Vec::new(),
    };
    // A prior's ridge would hide a relation from the score, and not from the fitted network.
    let coding = Coding::new(table, codes_of, 0.0, control);
    let moments = Moments::new(&coding.source, sample, control.memory_limit() / 4);
    let scatter = moments.scatter(&coding.source);
    let (mut factor, mut factored) = (Factor::default(), Vec::new());
    let going_on = |end: usize| (0..end).take_while(|_| control.stopped().is_none());
    let (width, first) = (scatter.width(), scatter.width().min(MOST_FACTORED).min(rows));
    for column in going_on(first) {
        if !factor.push(&scatter, column) {
            factored.push(factor.relation(column));
        }
    }
    let has_more = width > first && scatter.matrix().is_some();
    let pairs = going_on(if has_more { width } else { 0 });
    let pairs = pairs.flat_map(|a| (a + 1..width).map(move |b| (a, b)));
    let are_copies = |&(a, b): &(usize, usize)| scatter.correlation(a, b).powi(2) > 1.0 - 1e-10;
    let copies = pairs.filter(are_copies).map(|(a, b)| VarSet::single(a).with(b));

    let real = factored.into_iter().chain(copies).filter(|relation| is_real(relation.len(), rows));
    let variables = real.map(|relation| coding.variables(&relation));
    variables.filter(|relation| relation.intersects(&group.children)).take(MOST_FOUND).collect()
}

/// Whether a linear relation among this many columns is the table's own. Enough columns always have
/// one on few rows, and sooner if rows repeat.
pub(super) fn is_real(columns: usize, rows: usize) -> bool {
    columns < rows && columns <= (rows / 3).max(3)
}

pub fn collinear(table: &Table, variables: &VarSet) -> Error {
    Error::input(message!(
        "{} are collinear: one is a linear function of the rest, as a copy, a total or a full set \
         of dummies is, so the likelihood has no maximum; {} one of them",
        named(table, variables),
        Setting::Exclude
    ))
}
