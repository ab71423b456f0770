//! Whether a derived column is a function of its sources, to within the rounding of their digits.

use super::claim::{Claim, listed};
use super::lines::Result;
use super::local::{COLLINEAR, select};
use super::regression::{Centred, slopes, sum};
use super::table::Table;
use std::collections::HashMap;

const ROWS_FOR_A_COEFFICIENT: usize = 10;
/// What may be left, in multiples of the rounding. The solver allows for error in its coefficients.
const LEEWAY: f64 = 2.2;

/// Numbers the different keys from 0, and counts them.
fn numbered(keys: impl Iterator<Item = Vec<usize>>) -> (Vec<usize>, usize) {
    let mut numbers = HashMap::new();
    let number = |key| {
        let next = numbers.len();
        *numbers.entry(key).or_insert(next)
    };
    (keys.map(number).collect(), numbers.len())
}

/// The relation in words. The table still has its gaps.
pub fn confirm(table: &Table, claim: &Claim, variable: usize) -> Result<String> {
    let Table { columns, weights, .. } = table;
    let sources = &claim.recipe.derived[&variable];
    let (measured, discrete): (Vec<usize>, Vec<usize>) =
        sources.iter().partition(|&&source| claim.holds_numbers(source));
    let is_whole =
        |row: &usize| sources.iter().chain([&variable]).all(|&v| !columns[v][*row].is_nan());
    let rows = Vec::from_iter((0..columns[variable].len()).filter(is_whole));
    let cells = |set: &[usize]| {
        numbered(rows.iter().map(|&row| set.iter().map(|&v| columns[v][row] as usize).collect()))
    };
    // A row with a count stands for that many.
    let size = sum(&select(weights, &rows)).max(rows.len() as f64) as usize;
    let has_rows = |count: usize| size >= ROWS_FOR_A_COEFFICIENT * (count + measured.len()).max(1);
    let names = |set: &[usize]| listed(&claim.variables, set);
    let (name, all) = (names(&[variable]), names(sources));

    // An intercept for each cell, if the rows allow it, and otherwise each source's indicators.
    let (by_cell, apart) = match has_rows(cells(&discrete).1) {
        true => (&discrete[..], Vec::new()),
        false => (&[][..], Vec::from_iter(discrete.iter().map(|&source| cells(&[source])))),
    };
    if !has_rows(1 + apart.iter().map(|(_, count)| count.saturating_sub(1)).sum::<usize>()) {
        return Err(format!("{size} rows are too few to derive {name} from {all}"));
    }
    let indicators = apart.iter().flat_map(|(states, count)| {
        (1..*count).map(|state| Vec::from_iter(states.iter().map(|&own| f64::from(own == state))))
    });
    let own = |&v: &usize| select(&columns[v], &rows);
    let values = Vec::from_iter(measured.iter().map(own).chain(indicators).chain([own(&variable)]));
    let (ones, cell_of) = (vec![1.0; rows.len()], cells(by_cell).0);
    let centred = Vec::from_iter(values.iter().map(|own| Centred::new(own, &ones, 0.0)));
    let within = Vec::from_iter(centred.iter().map(|own| own.within(&cell_of, &ones)));
    let (slopes, ln_left) = slopes(&Vec::from_iter(&within));

    let (mut allowed, mut ln_largest) = (vec![0.0; rows.len()], f64::NEG_INFINITY);
    for ((own, centred), slope) in values.iter().zip(&centred).zip(slopes.iter().chain([&1.0])) {
        allowed.iter_mut().zip(rounding(own)).for_each(|(sum, half)| *sum += slope.abs() * half);
        ln_largest = ln_largest.max(centred.ln_squares() + 2.0 * slope.abs().ln());
    }
    let rounded = sum(&Vec::from_iter(allowed.iter().map(|half| (LEEWAY * half).powi(2))));
    let share = (ln_left - centred[slopes.len()].ln_squares()).exp();
    if !(ln_left <= rounded.ln() || ln_left <= ln_largest + (2.0 * COLLINEAR).ln()) {
        return Err(format!(
            "{name} is not derived from {all}, which leave {share:.1e} of its variance"
        ));
    }

    let term = |(&source, slope): (&usize, f64)| {
        format!("{} * {}", format!("{slope:.3e}").parse().unwrap_or(slope), names(&[source]))
    };
    let mut terms = Vec::from_iter(measured.iter().zip(slopes).map(term));
    terms.push(match discrete.is_empty() {
        true => "a constant".into(),
        false => format!("a function of {}", names(&discrete)),
    });
    Ok(format!("{name} = {}, but for {share:.1e} of its variance", terms.join(" + ")))
}

/// How far each number may be from what was rounded to it: half of its column's last decimal, of
/// its last significant digit, or of a step in single precision. Whole numbers are exact.
fn rounding(values: &[f64]) -> impl Iterator<Item = f64> {
    // The places of a number's first and last digits.
    let places = |value: f64| {
        let text = format!("{:e}", value.abs());
        let (digits, power) = text.split_once('e').unwrap_or_default();
        let first: i32 = power.parse().unwrap_or(0);
        (first, first - digits.len().saturating_sub(2) as i32)
    };
    let all = Vec::from_iter(values.iter().map(|&value| (value != 0.0).then(|| places(value))));
    let last = all.iter().flatten().map(|own| own.1).min().unwrap_or(0);
    let length = all.iter().flatten().map(|own| own.0 - own.1).max().unwrap_or(0);
    let is_single = |&x: &f64| f64::from(x as f32) == x || (x as f32).to_string().parse() == Ok(x);
    let step = if values.iter().all(is_single) { f64::from(f32::EPSILON) } else { 0.0 };
    all.into_iter().zip(values).map(move |(own, value)| {
        let unit = 10f64.powi(own.map_or(last, |own| last.max(own.0 - length)));
        if last >= 0 { 0.0 } else { unit.max(step * value.abs()) / 2.0 }
    })
}
