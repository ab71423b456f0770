//! The columns that the subject or the time fixes. Their past says nothing that their present does
//! not, so they are not lagged.

use super::census::Census;
use super::chains::Moment;
use super::repeats::labels;
use itertools::Itertools;
use rayon::prelude::*;
use rustc_hash::FxHashMap;

/// A column is a function of a time only if one in this many of its cells repeats an earlier one.
const FEWEST_REPEATS: usize = 3;
/// Numbers with more decimals are taken to be rounded here.
const MOST_DECIMALS: i32 = 6;

/// Whether each is the time, a subject's trait, the same for all at each time, a clock such as age,
/// or a function of a clock.
pub fn fixed_columns(
    columns: &[Census],
    time: &str,
    moments: &[Moment],
    order: &[usize],
) -> Vec<bool> {
    let are_clocks: Vec<bool> = columns.par_iter().map(|c| is_clock(c, moments, order)).collect();
    let clocks = columns.iter().zip(&are_clocks).filter(|pair| *pair.1);
    let mut keys = clocks.map(|(column, _)| numbered(labels(column))).collect_vec();
    keys.push(numbered(moments.iter().map(|moment| Some(moment.time.to_bits()))));
    let subjects = moments.iter().map(|moment| Some(moment.subject)).collect_vec();
    let is_fixed = |(column, &is_clock): (&Census, &bool)| {
        let is_vouched = |(repeats, cells): (usize, usize)| FEWEST_REPEATS * repeats >= cells;
        is_clock
            || column.name == time
            || repeats_within(column, &subjects).is_some()
            || keys.iter().any(|key| repeats_within(column, key).is_some_and(is_vouched))
    };
    columns.par_iter().zip(&are_clocks).map(is_fixed).collect()
}

fn numbered<T: Eq + std::hash::Hash>(cells: impl Iterator<Item = Option<T>>) -> Vec<Option<u32>> {
    let mut known = FxHashMap::default();
    let mut number = |cell: T| {
        let next = known.len() as u32;
        *known.entry(cell).or_insert(next)
    };
    cells.map(|cell| cell.map(&mut number)).collect()
}

/// If no group of rows has two values: how many cells repeat their group's, and how many there are.
fn repeats_within(column: &Census, groups: &[Option<u32>]) -> Option<(usize, usize)> {
    let (mut first, mut cells) = (FxHashMap::default(), 0);
    for (label, group) in labels(column).zip(groups) {
        let Some(label) = label else { continue };
        cells += 1;
        if group.is_some_and(|group| *first.entry(group).or_insert(label) != label) {
            return None;
        }
    }
    let grouped = labels(column).zip(groups).filter(|pair| pair.0.is_some() && pair.1.is_some());
    Some((grouped.count() - first.len(), cells))
}

/// Whether it moves at one rate in every subject, to within its printed digits.
fn is_clock(column: &Census, moments: &[Moment], order: &[usize]) -> bool {
    if !column.is_numeric() {
        return false;
    }
    let observed = column.numbers_by_row().zip(labels(column));
    let values = observed.map(|(number, label)| label.and(number)).collect_vec();
    let fits = |scale: &f64| {
        values.iter().flatten().all(|value| (value * scale - (value * scale).round()).abs() < 1e-4)
    };
    let scale = (0..MOST_DECIMALS).map(|decimals| 10f64.powi(decimals)).find(fits);
    let scale = scale.unwrap_or(10f64.powi(MOST_DECIMALS));
    // The rates that fit, in last digits for each unit of time.
    let (mut low, mut high) = (f64::NEG_INFINITY, f64::INFINITY);
    let (mut farthest, mut stands_still) = (0.0, false);
    for rows in order.chunk_by(|&a, &b| moments[a].subject == moments[b].subject) {
        let point = |&row: &usize| Some((moments[row].time, (values[row]? * scale).round()));
        let points = rows.iter().filter_map(point).collect_vec();
        for (before, now) in points.iter().tuple_windows() {
            for from in [before, &points[0]] {
                let (time, change) = (now.0 - from.0, now.1 - from.1);
                (low, high) = (low.max((change - 1.0) / time), high.min((change + 1.0) / time));
                farthest = f64::max(farthest, change.abs());
                stands_still |= change == 0.0;
            }
            if low >= high {
                return false;
            }
        }
    }
    // A single change here and there is an event, such as a diagnosis.
    farthest >= 2.0 || farthest == 1.0 && !stands_still
}
