//! What a fitted network says of one edge, in the table's own units and values. The variable's other
//! parents are held fixed: each prediction is averaged over the values that they have in the rows.

use super::fitted::Fitted;
use super::notation::told_apart;
use super::scale::in_order;
use crate::data::Table;
use crate::data::rules::MISSING_LABEL;
use crate::network::{Coefficient, Equation, Local, Network, RowReader, Term};
use crate::stats::Sample;
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Where a measured parent is looked at.
const QUANTILES: [f64; 5] = [0.1, 0.25, 0.5, 0.75, 0.9];
/// The commonest levels of a parent that are compared, and the combinations of the other parents.
const MOST_LEVELS: usize = 12;
const MOST_CONTEXTS: usize = 300;
/// A case with fewer rows counts for less, since its numbers are mostly noise.
const ENOUGH_ROWS: f64 = 10.0;

/// One value of a parent.
#[derive(Clone)]
pub struct Level {
    pub label: String,
    /// Whether the label is the table's own text, and no number or range.
    pub is_state: bool,
    cell: f64,
    rows: f64,
}

pub enum Relation {
    /// For each unit of a measured parent, with its 95% interval.
    Slope(f64, Option<[f64; 2]>),
    /// The least and the greatest, where the other parents choose the slope.
    Slopes(f64, f64),
    /// The child's mean, or the chance of a state, at the two levels that differ most; higher first.
    Contrast { state: Option<usize>, ends: [(Level, f64); 2] },
    /// It goes either way, by the other parents.
    Interaction,
}

/// The child's predictions at each level of one parent.
pub struct Profile<'a> {
    network: &'a Network,
    parent: usize,
    child: usize,
    pub levels: Vec<Level>,
    /// The child's cases that have rows.
    seen: FxHashMap<usize, f64>,
    /// For each combination of the other parents and each level, a weight and the prediction.
    predictions: Vec<Vec<(f64, Vec<f64>)>>,
}

impl<'a> Profile<'a> {
    /// From the rows in which every parent is known.
    pub fn of(fitted: &'a Fitted, table: &Table, reader: &RowReader, arc: (usize, usize)) -> Self {
        let ((parent, child), network) = (arc, &fitted.network);
        let parents = &network.nodes[child].parents;
        let mut row = vec![0.0; network.nodes.len()];
        let (mut seen, mut places) = (FxHashMap::default(), FxHashMap::default());
        let (mut contexts, mut cells) = (Vec::new(), Vec::new());
        for (number, weight) in Sample::informing(table, child).iter() {
            parents.iter().for_each(|&v| row[v] = reader.cell(v, number));
            if parents.iter().any(|&v| row[v].is_nan()) {
                continue;
            }
            *seen.entry(network.case(child, &row)).or_insert(0.0) += weight;
            cells.push((row[parent], weight));
            let others = parents.iter().filter(|&&v| v != parent).map(|&v| row[v].to_bits());
            let place = *places.entry(others.collect_vec()).or_insert_with(|| {
                contexts.push((number, 0.0));
                contexts.len() - 1
            });
            contexts[place].1 += weight;
        }
        let levels = levels(fitted, arc, cells);
        let predict = |&(number, weight): &(usize, f64)| {
            parents.iter().for_each(|&v| row[v] = reader.cell(v, number));
            let at = |level: &Level| {
                row[parent] = level.cell;
                let rows: f64 = seen.get(&network.case(child, &row)).copied().unwrap_or(0.0);
                (weight * rows.min(ENOUGH_ROWS), prediction(network, child, &mut row))
            };
            levels.iter().map(at).collect()
        };
        let stride = contexts.len().div_ceil(MOST_CONTEXTS).max(1);
        let predictions = contexts.iter().step_by(stride).map(predict).collect();
        Self { network, parent, child, levels, seen, predictions }
    }

    /// The chance of a state at a level; for a measurement, whose one state is 0, its mean.
    pub fn average(&self, level: usize, state: usize) -> Option<f64> {
        self.compare([level, level], state).map(|([mean, _], _)| mean)
    }

    /// `None` if the rows hold nothing to compare. Where it `has_sign`, steps the other way are noise.
    pub fn relation(&self, has_sign: bool) -> Option<Relation> {
        let node = &self.network.nodes[self.child];
        let term = Term { variable: self.parent, state: None };
        if let Local::Regressions(found) = &node.local
            && let Some(place) = found.terms.iter().position(|&own| own == term)
        {
            let equations = self.seen.keys().sorted().map(|&case| &found.equations[case]);
            let slopes = equations.clone().map(|equation| equation.coefficients[place]);
            let (least, most) = slopes.minmax().into_option()?;
            let interval = equations.clone().find_map(|equation| interval(equation, place + 1));
            return Some(match least == most {
                true => Relation::Slope(most, interval),
                false => Relation::Slopes(least, most),
            });
        }
        let mut states = in_order(&node.states);
        states.retain(|&state| node.states[state] != MISSING_LABEL);
        // Of two states, one says all: the higher, if they have an order.
        let states = match states[..] {
            [] => vec![0],
            [_, second] => vec![second],
            _ => states,
        };
        let pairs = (0..self.levels.len()).array_combinations().cartesian_product(states);
        let compared = pairs.filter_map(|(pair, state): ([usize; 2], _)| {
            let (means, apart) = self.compare(pair, state)?;
            // Like a z statistic, so that a rare level must differ by more.
            let scarcity: f64 = pair.iter().map(|&level| self.levels[level].rows.recip()).sum();
            Some((apart / scarcity.sqrt(), apart, pair, means, state))
        });
        let (_, apart, pair, means, state) = compared.max_by(|a, b| a.0.total_cmp(&b.0))?;
        if !has_sign && apart > 2.0 * (means[0] - means[1]).abs() {
            return Some(Relation::Interaction);
        }
        let order = if means[0] < means[1] { [1, 0] } else { [0, 1] };
        let ends = order.map(|end| (self.levels[pair[end]].clone(), means[end]));
        Some(Relation::Contrast { state: (!node.is_measured()).then_some(state), ends })
    }

    /// The mean at each of two levels, and the mean distance between them, where both have rows.
    fn compare(&self, [a, b]: [usize; 2], state: usize) -> Option<([f64; 2], f64)> {
        let mut sums = [0.0; 4];
        for context in &self.predictions {
            let weight = context[a].0.min(context[b].0);
            let [x, y] = [a, b].map(|level| context[level].1[state]);
            sums.iter_mut().zip([1.0, x, y, (x - y).abs()]).for_each(|(s, v)| *s += weight * v);
        }
        let [_, x, y, apart] = sums.map(|sum| sum / sums[0]);
        apart.is_finite().then_some(([x, y], apart))
    }
}

/// The 95% interval of an equation's intercept, at 0, or of the coefficients that follow it.
pub fn interval(equation: &Equation, at: usize) -> Option<[f64; 2]> {
    let errors = equation.errors.as_deref()?;
    let coefficient = Coefficient {
        variable: String::new(),
        state: None,
        given: String::new(),
        term: String::new(),
        estimate: at.checked_sub(1).map_or(equation.intercept, |term| equation.coefficients[term]),
        standard_error: errors.values[at],
        degrees_of_freedom: errors.degrees,
    };
    coefficient.interval(0.95)
}

/// The mean, or the chance of each state among the cells that are not blank.
fn prediction(network: &Network, child: usize, row: &mut [f64]) -> Vec<f64> {
    let node = &network.nodes[child];
    if let Local::Regressions(found) = &node.local {
        return vec![found.equations[network.case(child, row)].at(&found.terms, row)];
    }
    let chance = |(state, name): (usize, &String)| {
        row[child] = state as f64;
        if name == MISSING_LABEL { 0.0 } else { network.log_density(child, row).exp() }
    };
    let chances = node.states.iter().enumerate().map(chance).collect_vec();
    let total: f64 = chances.iter().sum();
    chances.into_iter().map(|chance| chance / total).collect()
}

/// From low to high, given the parent's cells and their weights.
fn levels(
    fitted: &Fitted,
    (parent, child): (usize, usize),
    mut cells: Vec<(f64, f64)>,
) -> Vec<Level> {
    let (nodes, cases) = (&fitted.network.nodes, &fitted.network.nodes[child].cases);
    cells.sort_by(|a, b| a.0.total_cmp(&b.0));
    if nodes[parent].is_measured() && !cases.cuts.contains_key(&parent) {
        return quantiles(&cells, fitted.network.levels(parent));
    }
    let (names, is_state) = (fitted.level_names(child, parent), !nodes[parent].is_measured());
    let order = if is_state { in_order(&names) } else { (0..names.len()).collect() };
    let groups = cells.chunk_by(|a, b| cases.level(parent, a.0) == cases.level(parent, b.0));
    let levels = groups.map(|group| {
        let (cell, rows) = (group[0].0, group.iter().map(|cell| cell.1).sum());
        Level { label: names[cases.level(parent, cell)].clone(), is_state, cell, rows }
    });
    let rank = |level: &Level| order.iter().position(|&own| own == cases.level(parent, level.cell));
    let commonest = levels.k_largest_by(MOST_LEVELS, |a, b| a.rows.total_cmp(&b.rows));
    commonest.sorted_by_key(rank).collect()
}

/// Of sorted cells. Where nearly all are equal, the two ends.
fn quantiles(cells: &[(f64, f64)], ranks: Option<&[String]>) -> Vec<Level> {
    let at = |share: f64| cells.get((share * cells.len().saturating_sub(1) as f64) as usize);
    let values =
        |shares: &[f64]| shares.iter().filter_map(|&s| Some(at(s)?.0)).dedup().collect_vec();
    let values = Some(values(&QUANTILES))
        .filter(|found| found.len() > 1)
        .unwrap_or_else(|| values(&[0.0, 1.0]));
    let level = |(&cell, label): (&f64, String)| {
        let rank = ranks.and_then(|ranks| ranks.get((cell.round() as usize).checked_sub(1)?));
        Level { label: rank.cloned().unwrap_or(label), is_state: rank.is_some(), cell, rows: 1.0 }
    };
    values.iter().zip(told_apart(&values, 3)).map(level).collect()
}
