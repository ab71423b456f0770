//! Whether least squares on some sources matches a measurement, to within the printed digits.

use super::column::{Derived, filled_rows, most_coefficients, spaced};
use super::rounding::Rounding;
use crate::data::Table;
use crate::run::Control;
use crate::stats::{Factor, Moments, Sample, Source, codes};
use itertools::Itertools;

/// No score can be fitted to what leaves this little of its largest term's sum of squares.
pub const EXACT: f64 = 1e-10;
/// What a match may leave, over what rounding leaves on average.
const MOST_OVER_ROUNDING: f64 = 1.5;
/// Fitted coefficients move a row's residual by up to this many standard deviations of rounding.
const FITTING_SLACK: f64 = 2.0;
/// Most suspects are cleared on this many rows.
const FIRST_ROWS: usize = 500;

/// A linear relation that holds.
pub struct Relation {
    pub derived: Derived,
    /// Each measurement in it, with |coefficient| × standard deviation. The variable's own is 1.
    pub terms: Vec<(usize, f64)>,
    /// The measured sources that explain far more than rounding, whatever the others do.
    needed: Vec<usize>,
    coefficients: usize,
}

impl Relation {
    /// The relation without the sources that it does not need.
    pub fn minimal(suspect: &Derived, table: &Table) -> Option<Self> {
        let rows = |derived: &Derived| filled_rows(table, derived).collect_vec();
        let fit = |derived: &Derived| {
            let rows = rows(derived);
            let first = spaced(&rows, FIRST_ROWS + 10 * derived.from.len());
            let is_cleared =
                first.len() < rows.len() && Self::fit(derived, table, &first, false).is_none();
            if is_cleared { None } else { Self::fit(derived, table, &rows, true) }
        };
        let mut found = fit(suspect)?;
        let column = |&source: &usize| (table.columns[source].arity(), &table.columns[source].name);
        for source in suspect.from.iter().sorted_by_key(column).rev() {
            if !found.needed.contains(&source) {
                let from = found.derived.from.without(source);
                found = fit(&Derived { from, ..*suspect }).unwrap_or(found);
            }
        }
        // A source that is needed only because its gaps hide the rows that differ is none.
        let own = rows(&found.derived);
        let only_hides = |source: usize| {
            let rest = Derived { from: found.derived.from.without(source), ..*suspect };
            rows(&rest).len() > own.len() && Self::fit(&rest, table, &own, true).is_some()
        };
        let is_sound = found.coefficients <= most_coefficients(table, own.iter().copied())
            && !found.derived.from.iter().any(only_hides);
        is_sound.then_some(found)
    }

    /// On only some rows it is lenient, and never refuses what would hold on all.
    fn fit(derived: &Derived, table: &Table, rows: &[usize], is_all: bool) -> Option<Self> {
        let sample = Sample::of(rows.iter().map(|&row| (row, table.design.weight(row))));
        let own = codes(table, &sample, derived.variable);
        if own.is_empty() || derived.from.is_empty() {
            let unknown =
                Self { derived: derived.clone(), terms: vec![], needed: vec![], coefficients: 0 };
            return (!is_all).then_some(unknown);
        }
        let sources = derived.from.iter().sorted_by_key(|&source| &table.columns[source].name);
        let codes = own.into_iter().chain(sources.flat_map(|v| codes(table, &sample, v))).collect();
        let source = Source { table, codes, ridge: 0.0, control: Control::default() };
        let moments = Moments::new(&source, sample, usize::MAX);
        let (scatter, mut factor) = (moments.scatter(&source), Factor::default());
        let coefficients = 1 + (1..scatter.width()).filter(|&c| factor.push(&scatter, c)).count();
        let inflations = factor.inflations().to_vec();
        let _ = factor.push(&scatter, 0);
        let terms = [(0, -1.0)].into_iter().chain(factor.slopes()).collect_vec();

        let measured = terms.iter().filter_map(|&(column, slope)| {
            let variable = source.codes[column].variable;
            Some((variable, table.columns[variable].values.as_ref()?, column, slope.abs()))
        });
        let rounded = measured.clone().filter_map(|(_, values, column, slope)| {
            Some((values, Rounding::of(values, rows)?, slope / scatter.length(column)))
        });
        let rounded = rounded.collect_vec();
        let (mut left, mut expected, mut worst) = (0.0, 0.0, 0.0f64);
        for (row, weight) in scatter.sample.iter() {
            let residual: f64 =
                terms.iter().map(|&(c, slope)| slope * scatter.standard(c, row)).sum();
            let units =
                rounded.iter().map(|(values, digits, scale)| scale * digits.unit(values[row]));
            let (reach, squares) =
                units.fold((0.0, 0.0), |(a, b), unit| (a + unit, b + unit * unit));
            left += weight * residual * residual;
            expected += weight * squares / 12.0;
            worst = worst.max(residual.abs() - reach / 2.0);
        }
        let exact = EXACT * terms.iter().map(|term| term.1.powi(2)).fold(0.0, f64::max);
        let slack = FITTING_SLACK * (expected / scatter.sample.size).sqrt();
        let is_rounding = match is_all {
            true => left <= MOST_OVER_ROUNDING * expected && worst <= slack,
            false => left <= 2.0 * MOST_OVER_ROUNDING * expected + 10.0 * exact,
        };
        let floor = 4.0 * (MOST_OVER_ROUNDING * expected + exact);
        let needed = factor
            .slopes()
            .zip(inflations)
            .filter(|((_, slope), inflation)| slope * slope / inflation > floor);
        let is_full_rank = coefficients == scatter.width();
        (left <= exact || is_rounding).then(|| Self {
            derived: derived.clone(),
            terms: measured.map(|(variable, _, _, size)| (variable, size)).collect(),
            needed: needed
                .filter(|_| is_full_rank)
                .map(|((c, _), _)| source.codes[c].variable)
                .collect(),
            coefficients,
        })
    }
}
