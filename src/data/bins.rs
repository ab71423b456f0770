//! Cutting numbers into bins that are closed on the right.

use super::Watch;
use super::choices::Discretize;
use super::number::{EXACT_DIGITS, spell};
use itertools::Itertools;
use std::ops::Range;

/// More than the rounding in a sum of weights, and less than any step between counts.
const SLACK: f64 = 1e-7;
/// A cut of this many digits is tidy enough.
const TIDY_DIGITS: usize = 2;

#[derive(Debug, Clone, Copy)]
pub struct Binning {
    pub count: usize,
    pub how: Discretize,
}

/// The numbers are kept only if this many copies would fit in memory, since a solve has no use for them.
const HEADROOM: usize = 8;

/// The numbers behind automatic bins.
#[derive(Debug)]
pub struct Unbinned {
    pub binning: Binning,
    /// Each binned variable, with its edges before they were tidied.
    pub variables: Vec<(usize, Vec<f64>)>,
    /// Each such variable with its numbers; `None` if there was no room.
    pub columns: Option<Vec<(usize, Vec<f64>)>>,
}

impl Unbinned {
    pub(super) fn new(binning: Binning, cells: usize, watch: &Watch) -> Self {
        let has_room = watch.has_room_for(cells * size_of::<f64>() * HEADROOM);
        Self { binning, variables: Vec::new(), columns: has_room.then(Vec::new) }
    }

    pub(super) fn is_kept(&self) -> bool {
        self.columns.is_some()
    }

    pub(super) fn add(&mut self, variable: usize, edges: Vec<f64>, numbers: Option<Vec<f64>>) {
        self.variables.push((variable, edges));
        if let Some((columns, numbers)) = self.columns.as_mut().zip(numbers) {
            columns.push((variable, numbers));
        }
    }
}

/// NaN is a gap, and a row of weight 0 has no say. Whole weights give the expanded table's edges.
pub fn edges(numbers: &[f64], weights: Option<&[f64]>, binning: Binning) -> Vec<f64> {
    let sorted = Sorted::new(numbers, weights);
    match (&sorted.numbers[..], binning.how) {
        ([], _) => Vec::new(),
        (&[low, .., high], Discretize::Interval) => interval_edges(low, high, binning.count),
        _ => quantile_edges(&sorted, binning.count),
    }
}

/// The edges in as few digits as leave every number in its bin.
pub fn tidied(edges: &[f64], numbers: &[f64]) -> Vec<f64> {
    let mut spans = vec![(f64::INFINITY, f64::NEG_INFINITY); edges.len() + 2];
    for &number in numbers {
        let (least, most) = &mut spans[usize::from(place(number, edges))];
        (*least, *most) = (least.min(number), most.max(number));
    }
    // An edge beside an empty bin stays on its own side of that bin's middle.
    let middle = |bin: usize| Some(edges.get(bin.checked_sub(1)?)?.midpoint(*edges.get(bin)?));
    let tidy = |(bin, &edge): (usize, &f64)| {
        let (most, least) = (spans[bin].1, spans[bin + 1].0);
        let low = if most.is_finite() { most } else { middle(bin).unwrap_or(edge) };
        let high = if least.is_finite() { least } else { middle(bin + 1).unwrap_or(edge) };
        shortest_near(edge, low..high)
    };
    edges.iter().enumerate().map(tidy).collect()
}

fn shortest_near(edge: f64, room: Range<f64>) -> f64 {
    let rounded = |decimals: usize| {
        let text = format!("{edge:.decimals$e}").replace('.', "");
        let (digits, power) = text.split_once('e')?;
        let (digits, power): (i64, i64) = (digits.parse().ok()?, power.parse().ok()?);
        let spelled = |step| format!("{}e{}", digits + step, power - decimals as i64).parse().ok();
        [0, 1, -1].into_iter().filter_map(spelled).find(|cut| room.contains(cut))
    };
    (TIDY_DIGITS - 1..EXACT_DIGITS).find_map(rounded).unwrap_or(edge)
}

/// A number's bin. A gap follows the last.
pub fn place(number: f64, edges: &[f64]) -> u16 {
    let bin = if number.is_nan() {
        edges.len() + 1
    } else {
        edges.partition_point(|&edge| edge < number)
    };
    bin as u16
}

struct Sorted {
    numbers: Vec<f64>,
    /// The weight before each number, and then the total.
    before: Option<Vec<f64>>,
}

impl Sorted {
    fn new(numbers: &[f64], weights: Option<&[f64]>) -> Self {
        let Some(weights) = weights else {
            let mut numbers =
                numbers.iter().copied().filter(|number| !number.is_nan()).collect_vec();
            numbers.sort_unstable_by(f64::total_cmp);
            return Self { numbers, before: None };
        };
        let rows = numbers
            .iter()
            .zip(weights)
            .filter(|&(number, &weight)| !number.is_nan() && weight > 0.0);
        let (mut numbers, mut before) = (Vec::new(), vec![0.0]);
        for (&number, weight) in rows.sorted_unstable_by(|a, b| a.0.total_cmp(b.0)) {
            before.push(before[numbers.len()] + weight);
            numbers.push(number);
        }
        Self { numbers, before: Some(before) }
    }

    /// The `k`th of the `bins`-quantiles of a stretch that is not empty.
    fn quantile(&self, within: &Range<usize>, k: usize, bins: usize) -> f64 {
        let Some(before) = &self.before else {
            return self.numbers[within.start + (within.len() - 1) * k / bins];
        };
        let (start, end) = (before[within.start], before[within.end]);
        let rank = start + (end - start - 1.0).max(0.0) * k as f64 / bins as f64 + SLACK;
        let passed = before[within.start + 1..within.end].partition_point(|&weight| weight <= rank);
        self.numbers[within.start + passed]
    }
}

/// Edges for bins of about equal weight. Equal values stay together, so there may be fewer bins.
fn quantile_edges(sorted: &Sorted, mut bins: usize) -> Vec<f64> {
    let numbers = &sorted.numbers;
    let (mut rest, mut edges) = (0..numbers.len(), Vec::new());
    // A value that fills a bin at either end takes that bin, and the others share what is left.
    while bins > 1 && numbers[rest.start] < numbers[rest.end - 1] {
        let quantiles: Vec<f64> = (1..bins).map(|k| sorted.quantile(&rest, k, bins)).collect();
        let largest = numbers[rest.end - 1];
        if quantiles[bins - 2] == largest {
            rest.end = numbers.partition_point(|&value| value < largest);
            edges.push(numbers[rest.end - 1]);
        } else if quantiles.is_sorted_by(|a, b| a < b) {
            edges.extend(quantiles);
            break;
        } else {
            edges.push(quantiles[0]);
            rest.start = numbers.partition_point(|&value| value <= quantiles[0]);
        }
        bins -= 1;
    }
    edges.sort_by(f64::total_cmp);
    edges
}

/// Edges for bins of equal width.
fn interval_edges(low: f64, high: f64, bins: usize) -> Vec<f64> {
    let edge = |k: usize| {
        let share = k as f64 / bins as f64;
        let exact = low * (1.0 - share) + high * share;
        // Twelve digits drop the rounding noise that would put 0.3 above its own edge.
        format!("{exact:.11e}").parse().unwrap_or(exact)
    };
    let mut edges: Vec<f64> = (1..bins).map(edge).collect();
    edges.dedup();
    edges
}

pub fn labels(edges: &[f64]) -> Vec<String> {
    let label = |bin: usize| match (bin.checked_sub(1).map(|below| edges[below]), edges.get(bin)) {
        (None, None) => "any".into(),
        (None, Some(&high)) => format!("<= {}", spell(high)),
        (Some(low), None) => format!("> {}", spell(low)),
        (Some(low), Some(&high)) => format!("({}, {}]", spell(low), spell(high)),
    };
    (0..=edges.len()).map(label).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use rand::Rng;

    fn thirds(numbers: &[f64], how: Discretize) -> Vec<f64> {
        edges(numbers, None, Binning { count: 3, how })
    }

    #[test]
    fn equal_values_stay_together() {
        assert_eq!(thirds(&[0., 0., 0., 0., 0., 0., 0., 1., 2.], Discretize::Quantile), [0., 1.]);
        assert_eq!(thirds(&[1., 2., 9., 9., 9., 9., 9., 9., 9.], Discretize::Quantile), [1., 2.]);
        assert_eq!(thirds(&[0., f64::NAN, 0.9], Discretize::Interval), [0.3, 0.6]);
    }

    #[test]
    fn tidy_cuts_are_short_and_move_no_number() {
        let numbers = [-7.31, -0.0123, 0.02, 12.0, 30.0, 1234.567, 1239.1, 2000.123, 2000.1234];
        let cuts = tidied(&[-7.31, -0.0123, 12.0, 1234.567, 2000.123], &numbers);
        assert_eq!(cuts, [-7.3, -0.012, 12.0, 1235.0, 2000.123]);
        let random = &mut crate::run::seeded(0, 0);
        for _ in 0..2000 {
            let scale = 10f64.powi(random.random_range(-9..9));
            let rows = random.random_range(1..30);
            let draw = |_| random.random_range(-1.0..3.0f64).powi(3) * scale;
            let numbers = (0..rows).map(draw).chain([f64::NAN]).collect_vec();
            let how = [Discretize::Quantile, Discretize::Interval][rows % 2];
            let edges = edges(&numbers, None, Binning { count: random.random_range(2..12), how });
            let cuts = tidied(&edges, &numbers);
            assert!(cuts.is_sorted_by(|a, b| a < b), "{edges:?} {cuts:?}");
            assert!(numbers.iter().all(|&x| place(x, &cuts) == place(x, &edges)));
        }
    }

    #[test]
    fn counts_give_the_edges_of_the_expanded_numbers() {
        let random = &mut crate::run::seeded(0, 0);
        for _ in 0..500 {
            let rows = random.random_range(1..30);
            let mut draw =
                |end: u32| (0..rows).map(|_| f64::from(random.random_range(0..end))).collect_vec();
            let (numbers, counts) = (draw(12), draw(9));
            let expanded =
                numbers.iter().zip(&counts).flat_map(|(&x, &n)| vec![x; n as usize]).collect_vec();
            let binning = Binning { count: random.random_range(2..7), how: Discretize::Quantile };
            assert_eq!(edges(&numbers, Some(&counts), binning), edges(&expanded, None, binning));
        }
    }
}
