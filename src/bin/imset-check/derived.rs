//! Whether a derived column is a function of its sources, to within the rounding of their digits.

use super::claim::{Claim, listed};
use super::lines::Result;
use super::local::{COLLINEAR, select};
use super::regression::{Centred, slopes, sum};
use std::collections::HashMap;

const ROWS_FOR_A_COEFFICIENT: usize = 10;

/// The relation in words. `columns` has NaN for a gap.
pub fn confirm(columns: &[Vec<f64>], claim: &Claim, variable: usize) -> Result<String> {
    let sources = &claim.recipe.derived[&variable];
    let (measured, discrete): (Vec<usize>, Vec<usize>) =
        sources.iter().partition(|&&source| claim.holds_numbers(source));
    let is_whole =
        |row: &usize| sources.iter().chain([&variable]).all(|&v| !columns[v][*row].is_nan());
    let rows = Vec::from_iter((0..columns[variable].len()).filter(is_whole));
    let mut places = HashMap::new();
    let cell_of = Vec::from_iter(rows.iter().map(|&row| {
        let (key, next) = (discrete.iter().map(|&v| columns[v][row] as usize), places.len());
        *places.entry(Vec::from_iter(key)).or_insert(next)
    }));
    let [name, all] = [&[variable], &sources[..]].map(|set| listed(&claim.variables, set));
    if rows.len() < ROWS_FOR_A_COEFFICIENT * (places.len() + measured.len()).max(1) {
        return Err(format!("{} rows are too few to derive {name} from {all}", rows.len()));
    }

    let ones = vec![1.0; rows.len()];
    let values =
        Vec::from_iter(measured.iter().chain([&variable]).map(|&v| select(&columns[v], &rows)));
    let centred = Vec::from_iter(values.iter().map(|own| Centred::new(own, &ones, 0.0)));
    let within = Vec::from_iter(centred.iter().map(|own| own.within(&cell_of, &ones)));
    let (slopes, ln_left) = slopes(&Vec::from_iter(&within));
    let mut allowed = vec![0.0; rows.len()];
    for (own, slope) in values.iter().zip(slopes.iter().chain([&1.0])) {
        allowed.iter_mut().zip(rounding(own)).for_each(|(sum, half)| *sum += slope.abs() * half);
    }
    let ln_allowed = sum(&Vec::from_iter(allowed.iter().map(|half| half * half))).ln();
    let ln_whole = centred[measured.len()].ln_squares();
    let share = (ln_left - ln_whole).exp();
    if !(ln_left <= ln_allowed + 1e-6 || share <= 2.0 * COLLINEAR) {
        return Err(format!(
            "{name} is not derived from {all}, which leave {share:.1e} of its variance"
        ));
    }

    let named = |v: &usize| listed(&claim.variables, &[*v]);
    let mut terms = Vec::from_iter(measured.iter().zip(slopes).map(|(v, slope)| {
        format!("{}·{}", format!("{slope:.3e}").parse().unwrap_or(slope), named(v))
    }));
    terms.push(match discrete.is_empty() {
        true => "a constant".into(),
        false => format!("a function of {}", listed(&claim.variables, &discrete)),
    });
    Ok(format!("{name} = {}, but for {share:.1e} of its variance", terms.join(" + ")))
}

/// How far each number may be from what was rounded to it: half of its column's last decimal, or
/// of its last significant digit. Whole numbers are exact.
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
    all.into_iter().map(move |own| match last {
        0.. => 0.0,
        _ => 10f64.powi(own.map_or(last, |own| last.max(own.0 - length))) / 2.0,
    })
}
