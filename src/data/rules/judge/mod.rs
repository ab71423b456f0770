//! The choices that `auto` and `mixed` leave to the table: whether whole numbers are amounts or
//! codes, which measurements are better in bins, and how much the rows of a subject count.

mod evidence;
mod gains;
mod glimpse;
#[cfg(test)]
mod tests;

use super::limits::{FEW_VALUES, FEWEST_MEASURED};
use super::notices::Notices;
use super::options::Rules;
use crate::data::bins::{Binning, Unbinned};
use crate::data::names::cited;
use crate::data::number::{plain, spell};
use crate::data::schema::Variable;
use crate::data::subjects::{Effect, design_effect};
use crate::data::{Column, DecisionKind, Form, Table, Watch};
use crate::run::{Result, Setting, advice, message};
use evidence::{CURVE_BINS, Evidence, Gains};
use itertools::Itertools;

/// Whole numbers with more values than this are seldom codes.
const MOST_CODES: usize = 7;
/// Fewer values than this are too coarse for a regression to do better than a table by much.
const FEWEST_RATINGS: usize = 5;
/// So many columns that end on the same value are taken for the items of one scale.
const FEWEST_ITEMS: usize = 3;
/// Bins of fewer rows find curves in noise.
const ROWS_PER_BIN: usize = 10;

/// `open` are the columns that the user has left to be judged: measurements, and states that are
/// whole numbers.
pub fn judge(
    table: &mut Table,
    variables: &mut [Variable],
    open: &[usize],
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<()> {
    let (mut measured, whole): (Vec<usize>, Vec<usize>) =
        open.iter().partition(|&&column| table.columns[column].is_measured());
    measured.retain(|&column| !table.columns[column].is_constant());
    let (doubtful, pairs): (Vec<usize>, Vec<usize>) =
        whole.iter().partition(|&&column| values(&table.columns[column]) >= FEWEST_MEASURED);
    if doubtful.len() + measured.len() > 0 {
        let effect = design_effect(table).map_or(1.0, |effect| effect.size);
        let evidence = Evidence::new(table, doubtful.len() + measured.len(), effect, watch)?;
        let pairs = pairs.iter().filter(|&&column| !table.columns[column].is_constant()).count();
        let are_numbers = find_numbers(table, &doubtful, pairs, &evidence, watch)?;
        for (&column, _) in doubtful.iter().zip(are_numbers).filter(|found| found.1) {
            measured.extend((values(&table.columns[column]) > MOST_CODES).then_some(column));
            table.columns[column] = as_numbers(&table.columns[column]);
            variables[column].describe(&table.columns[column]);
        }
        let curved = find_curves(table, &measured, &evidence, watch)?;
        bin(table, variables, &curved, rules, watch, notices);
        tell_of_whole_numbers(table, variables, &doubtful, notices);
    }
    for (variable, column) in variables.iter_mut().zip(&table.columns) {
        if variable.kind == Form::Continuous {
            variable.seen = few_whole_values(column).unwrap_or_default();
        }
    }
    discount(table, notices);
    Ok(())
}

fn values(column: &Column) -> usize {
    column.arity() - usize::from(column.missing.is_some())
}

impl Gains {
    /// Whether the groups win by enough to overturn a leaning to numbers.
    fn demand_groups(self, size: f64) -> bool {
        self.as_groups > 2.0 * self.as_number + size.max(1.0).ln()
    }
}

/// Whether each is a number. `pairs` more columns hold whole numbers of two values.
fn find_numbers(
    table: &Table,
    doubtful: &[usize],
    pairs: usize,
    evidence: &Evidence,
    watch: &Watch,
) -> Result<Vec<bool>> {
    let is_short = |column: &Column| values(column) <= MOST_CODES;
    let gains = evidence.of_whole_numbers(table, doubtful, is_short, watch)?;
    let judged = || doubtful.iter().map(|&column| &table.columns[column]).zip(&gains);
    let top = |column: &Column| column.states[values(column) - 1].clone();
    let scales = judged().filter(|(c, _)| is_short(c)).map(|(c, g)| (top(c), g)).into_group_map();
    let is_item = |column: &Column| {
        let items = scales.get(&top(column)).map_or(&[][..], Vec::as_slice);
        let numbers = items.iter().filter(|item| item.as_number > item.as_groups).count();
        let states = items.iter().filter(|item| item.as_number < item.as_groups).count();
        items.len() >= FEWEST_ITEMS && numbers > states
    };
    let verdict = |(column, gains): (&Column, &Gains)| match !is_short(column) || is_item(column) {
        true => !gains.demand_groups(evidence.size()),
        false => gains.as_number > gains.as_groups,
    };
    let verdicts = judged().map(verdict).collect_vec();
    // Where nothing is measured and most whole numbers are codes, the rest are likely codes that
    // happen to be in order.
    let numbers = verdicts.iter().filter(|&&is_number| is_number).count();
    let is_coded =
        !table.columns.iter().any(Column::is_measured) && 2 * numbers <= doubtful.len() + pairs;
    let stands = |column: &Column| {
        !is_coded || !is_short(column) || values(column) >= FEWEST_RATINGS && is_item(column)
    };
    Ok(judged().zip(verdicts).map(|((column, _), is_number)| is_number && stands(column)).collect())
}

fn as_numbers(column: &Column) -> Column {
    let values = column.states.iter().map(|state| plain(state).unwrap_or(f64::NAN)).collect_vec();
    Column::measured(&column.name, column.cells.iter().map(|&c| values[usize::from(c)]).collect())
}

fn find_curves(
    table: &Table,
    measured: &[usize],
    evidence: &Evidence,
    watch: &Watch,
) -> Result<Vec<usize>> {
    if measured.is_empty() || evidence.size() < (CURVE_BINS * ROWS_PER_BIN) as f64 {
        return Ok(Vec::new());
    }
    let all =
        measured.iter().copied().zip(evidence.of_curves(table, measured, watch)?).collect_vec();
    let curved = all.iter().filter(|(_, own)| own.gains.demand_groups(evidence.size()));
    // Straight relations with others outweigh a curve in those sums, and its edge would be lost. Its
    // cause is binned, and not the neighbours that show a fainter copy of it.
    let hidden = all.iter().flat_map(|(cause, own)| {
        own.hidden.iter().map(move |&(effect, likelihood)| (effect, (likelihood, *cause)))
    });
    let name = |column: usize| &table.columns[column].name;
    let causes = hidden
        .into_grouping_map()
        .max_by(|_, a, b| a.0.total_cmp(&b.0).then_with(|| name(a.1).cmp(name(b.1))));
    let causes = causes.into_values().map(|(_, cause)| cause);
    Ok(curved.map(|own| own.0).chain(causes).sorted().dedup().collect())
}

fn bin(
    table: &mut Table,
    variables: &mut [Variable],
    curved: &[usize],
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) {
    let binning = Binning { count: rules.bins.unwrap_or(CURVE_BINS), how: rules.discretize };
    let mut unbinned = Unbinned::new(binning, curved.len() * table.rows(), watch);
    for &place in curved {
        let cuts = table.bin(place, &mut unbinned);
        let (column, variable) = (&table.columns[place], &mut variables[place]);
        variable.describe(column);
        let message = message!(
            "has a curved relation that a straight line would miss, so it is cut into bins at {}",
            cuts.iter().map(|&cut| spell(cut)).join(", ")
        );
        let remedy = message!("{} keeps its numbers", Setting::Continuous);
        notices.about(DecisionKind::Curved, &column.name, message.advise(remedy));
        (variable.kind, variable.cuts) = (Form::Binned, cuts);
    }
    table.unbinned = (!curved.is_empty()).then(|| unbinned.into());
}

fn tell_of_whole_numbers(
    table: &Table,
    variables: &[Variable],
    doubtful: &[usize],
    notices: &mut Notices,
) {
    for (form, kind, what, other) in [
        (Form::Continuous, DecisionKind::WholeNumbers, "numbers", Setting::Discrete),
        (Form::Discrete, DecisionKind::WholeCodes, "states", Setting::Continuous),
    ] {
        let columns = doubtful.iter().filter(|&&column| variables[column].kind == form);
        let names = columns.map(|&column| &table.columns[column].name).collect_vec();
        let remedy = advice(message!(" (see {}, {})", other, Setting::Ordinal));
        let message = message!("whole numbers that the table suggests are {what}{}", remedy);
        notices.about_all(kind, &names, message);
    }
}

fn few_whole_values(column: &Column) -> Option<Vec<f64>> {
    let mut seen = Vec::new();
    for &value in column.values.as_ref()?.iter().filter(|value| !value.is_nan()) {
        if let Err(place) = seen.binary_search_by(|known: &f64| known.total_cmp(&value)) {
            if value.fract() != 0.0 || seen.len() == FEW_VALUES {
                return None;
            }
            seen.insert(place, value);
        }
    }
    Some(seen)
}

fn discount(table: &mut Table, notices: &mut Notices) {
    let Some(Effect { size, pair }) = design_effect(table) else { return };
    let (before, rows) = (table.size(), table.rows());
    table.design.discount(size, rows);
    let [x, y] = pair.map(|column| &table.columns[column].name);
    let message = message!(
        "a subject's rows are alike, most of all in {} and {}, so {before:.0} rows count as {} (a \
         design effect of {size})",
        cited(x),
        cited(y),
        format!("{:.1}", table.size())
    );
    notices.add(DecisionKind::DesignEffect, &[x, y], message);
}
