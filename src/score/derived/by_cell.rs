//! Measurements that have one value in each cell of a few discrete variables.

use super::column::{Derived, filled_rows, most_coefficients, varying_by_name};
use crate::data::{State, Table};
use crate::graph::VarSet;
use crate::run::Control;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use smallvec::SmallVec;

/// The most sets of sources to try. Nearly all are refuted within a few rows.
const MOST_TRIED: f64 = 5e5;
const MOST_SOURCES: usize = 4;

/// Each with the fewest sources, and of those the fewest cells.
pub fn find(table: &Table, control: &Control) -> Vec<Derived> {
    let (mut measured, discrete): (Vec<_>, Vec<_>) =
        varying_by_name(table).into_iter().partition(|&v| table.columns[v].is_measured());
    let most = most_coefficients(table, 0..table.rows());
    measured.retain(|&variable| {
        let values = table.columns[variable].values.iter().flatten().filter(|v| !v.is_nan());
        !discrete.is_empty() && values.map(|value| value.to_bits()).unique().nth(most).is_none()
    });
    let (mut found, mut sets) = (Vec::new(), 1.0);
    for size in 1..=MOST_SOURCES.min(discrete.len()) {
        sets *= (discrete.len() + 1 - size) as f64 / size as f64;
        if size > 1 && sets * measured.len() as f64 > MOST_TRIED {
            break;
        }
        measured.retain(|&variable| {
            let sets = discrete.iter().copied().combinations(size);
            let tried = sets.take_while(|_| control.stopped().is_none());
            let tried = tried.map(|from| Derived { variable, from: from.into_iter().collect() });
            let holding = tried.filter_map(|derived| Some((cells_of(&derived, table)?, derived)));
            let best = holding.min_by_key(|(cells, _)| *cells);
            best.map(|(_, derived)| found.push(derived)).is_none()
        });
    }
    found
}

/// How many cells the sources have, if they are discrete and determine the variable.
pub fn cells_of(derived: &Derived, table: &Table) -> Option<usize> {
    let values = table.columns[derived.variable].values.as_ref()?;
    if derived.from.iter().any(|source| table.columns[source].is_measured()) {
        return None;
    }
    let rows = filled_rows(table, derived);
    let by_cell = |sources: &VarSet| {
        let mut seen = FxHashMap::<SmallVec<[State; 8]>, f64>::default();
        let agrees = |row: usize| {
            let cell = sources.iter().map(|source| table.columns[source].cells[row]).collect();
            *seen.entry(cell).or_insert(values[row]) == values[row]
        };
        rows.clone().all(agrees).then_some(seen)
    };
    let seen = by_cell(&derived.from)?;
    // A source that is needed only because its gaps hide the rows that differ is none.
    let only_hides = |source: usize| {
        let rest = Derived { from: derived.from.without(source), ..*derived };
        filled_rows(table, &rest).count() > rows.clone().count() && by_cell(&rest.from).is_some()
    };
    let is_sound = !seen.values().all_equal()
        && seen.len() <= most_coefficients(table, rows.clone())
        && !derived.from.iter().any(only_hides);
    is_sound.then_some(seen.len())
}
