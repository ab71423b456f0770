//! What a column gains in BIC with one other, when read as groups and when read as a number.

use crate::data::State;

/// The group of a missing cell.
pub const GAP: State = State::MAX;
/// A fit that leaves less than this share of the variance is exact.
const EXACT: f64 = 1e-10;
/// A regression says nothing with fewer rows than this for each parameter.
const ROWS_PER_PARAMETER: f64 = 3.0;

/// The rows' states or bins.
pub struct Groups {
    pub of_row: Vec<State>,
    pub count: usize,
}

/// A column in both of its readings. A gap is [`GAP`] in the one and NaN in the other.
pub struct Readings {
    pub groups: Groups,
    pub numbers: Vec<f64>,
}

/// The other column of a pair.
pub enum Partner {
    States(Groups),
    Numbers(Vec<f64>),
}

/// What relating the pair adds to the log-likelihood, and to the parameters.
#[derive(Clone, Copy)]
pub struct Fit {
    pub likelihood: f64,
    pub parameters: f64,
}

pub struct Pair {
    pub as_groups: Fit,
    pub as_number: Fit,
    /// The weight of the rows that have both.
    pub size: f64,
    /// Whether the partner only spells the groups in another way.
    pub is_recoding: bool,
}

impl Fit {
    /// In BIC, after the price of an edge; 0 if the pair is better apart.
    pub fn gain(self, size: f64, price: f64) -> f64 {
        (self.likelihood - self.parameters * size.ln() / 2.0 - price).max(0.0)
    }

    /// For a regression that explains this share of the variance.
    fn of_regression(explained: f64, parameters: usize, size: f64) -> Self {
        let parameters = parameters as f64;
        let tells = explained.is_finite() && size >= ROWS_PER_PARAMETER * (parameters + 2.0);
        let likelihood = -size / 2.0 * (1.0 - explained).max(EXACT).ln();
        Self { likelihood: if tells { likelihood } else { 0.0 }, parameters }
    }
}

impl Pair {
    /// `None` if either has one value in the rows that have both.
    pub fn of(column: &Readings, partner: &Partner, weights: &[f64]) -> Option<Self> {
        let pair = match partner {
            Partner::States(states) => Self::with_states(column, states, weights),
            Partner::Numbers(numbers) => Self::with_numbers(column, numbers, weights),
        };
        pair.filter(|pair| pair.size > ROWS_PER_PARAMETER)
    }

    fn with_states(column: &Readings, states: &Groups, weights: &[f64]) -> Option<Self> {
        let mut counts = vec![0.0; column.groups.count * states.count];
        let mut by_state = Means::new(states.count);
        let rows =
            itertools::izip!(&column.groups.of_row, &column.numbers, &states.of_row, weights);
        for (&group, &x, &state, &weight) in rows {
            if group != GAP && state != GAP {
                counts[usize::from(group) * states.count + usize::from(state)] += weight;
                by_state.add(state, x, weight);
            }
        }
        let (size, held_states) = (by_state.size(), by_state.held());
        let (mut likelihood, mut held_groups, mut cells) = (0.0, 0, 0);
        for row in counts.chunks(states.count) {
            let total: f64 = row.iter().sum();
            held_groups += usize::from(total > 0.0);
            for (count, (of_state, _)) in row.iter().zip(&by_state.sums).filter(|c| *c.0 > 0.0) {
                likelihood += count * (count * size / (total * of_state)).ln();
                cells += 1;
            }
        }
        (held_groups.min(held_states) > 1).then(|| Self {
            as_groups: Fit {
                likelihood,
                parameters: ((held_groups - 1) * (held_states - 1)) as f64,
            },
            as_number: Fit::of_regression(by_state.explained(), held_states - 1, size),
            size,
            is_recoding: cells == held_groups && cells == held_states,
        })
    }

    fn with_numbers(column: &Readings, numbers: &[f64], weights: &[f64]) -> Option<Self> {
        let mut by_group = Means::new(column.groups.count);
        let (mut sum, mut squares, mut products) = (0.0, 0.0, 0.0);
        let rows = itertools::izip!(&column.groups.of_row, &column.numbers, numbers, weights);
        for (&group, &x, &y, &weight) in rows {
            if group != GAP && !y.is_nan() {
                by_group.add(group, y, weight);
                sum += weight * x;
                squares += weight * x * x;
                products += weight * x * y;
            }
        }
        let (size, held, explained) = (by_group.size(), by_group.held(), by_group.explained());
        let covariance = products - sum * by_group.sum() / size;
        let linear = covariance * covariance / ((squares - sum * sum / size) * by_group.spread());
        (held > 1 && explained.is_finite()).then(|| Self {
            as_groups: Fit::of_regression(explained, held - 1, size),
            as_number: Fit::of_regression(linear, 1, size),
            size,
            is_recoding: explained > 1.0 - EXACT,
        })
    }
}

/// The sums for a number's analysis of variance.
struct Means {
    /// Each group's weight, and its weighted sum.
    sums: Vec<(f64, f64)>,
    squares: f64,
}

impl Means {
    fn new(groups: usize) -> Self {
        Self { sums: vec![(0.0, 0.0); groups], squares: 0.0 }
    }

    #[inline]
    fn add(&mut self, group: State, number: f64, weight: f64) {
        let (size, sum) = &mut self.sums[usize::from(group)];
        *size += weight;
        *sum += weight * number;
        self.squares += weight * number * number;
    }

    fn size(&self) -> f64 {
        self.sums.iter().map(|group| group.0).sum()
    }

    fn sum(&self) -> f64 {
        self.sums.iter().map(|group| group.1).sum()
    }

    /// How many groups have rows.
    fn held(&self) -> usize {
        self.sums.iter().filter(|group| group.0 > 0.0).count()
    }

    /// The sum of squares about the mean.
    fn spread(&self) -> f64 {
        self.squares - self.sum().powi(2) / self.size()
    }

    /// The share of it that lies between the groups; NaN if it is only rounding.
    fn explained(&self) -> f64 {
        let held = self.sums.iter().filter(|group| group.0 > 0.0);
        let within = self.squares - held.map(|(size, sum)| sum * sum / size).sum::<f64>();
        let spread = self.spread();
        if spread > EXACT * self.squares { 1.0 - within / spread } else { f64::NAN }
    }
}
