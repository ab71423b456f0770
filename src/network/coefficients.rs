//! A network's parameters as a list.

use super::{Local, Network, Node, Term};
use itertools::Itertools;
use serde::Serialize;
use statrs::distribution::{ContinuousCDF, StudentsT};

/// One number of a regression, or of a softmax, where it is a log odds against the first state.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Coefficient {
    /// The variable that the equation is for.
    pub variable: String,
    /// In a softmax, its state.
    pub state: Option<String>,
    /// The parents' states under which the equation holds, as in `g=a, h=b`. Empty if it always does.
    pub given: String,
    /// `(Intercept)`, a measured parent, or a state of a discrete one, as in `g=b`.
    pub term: String,
    /// In the variables' own units.
    pub estimate: f64,
    /// `None` if the equation has no rows of its own, or they do not determine this number.
    pub standard_error: Option<f64>,
    /// Those of the t distribution that suits the standard error; `None` for the normal.
    pub degrees_of_freedom: Option<f64>,
}

impl Coefficient {
    /// The confidence interval at a level such as 0.95. It takes the graph as given.
    pub fn interval(&self, level: f64) -> Option<[f64; 2]> {
        let error = self.standard_error.filter(|_| 0.0 < level && level < 1.0)?;
        let half = error * t_quantile(self.degrees_of_freedom, 0.5 + level / 2.0)?;
        Some([self.estimate - half, self.estimate + half])
    }
}

/// Past this, one term of the series in 1/ν gives t to nine digits, which its own inverse does not.
const MANY_DEGREES: f64 = 1e5;

/// Of Student's t, or with no `degrees` of the normal.
pub fn t_quantile(degrees: Option<f64>, probability: f64) -> Option<f64> {
    let (degrees, z) = (degrees.unwrap_or(f64::INFINITY), super::node::normal(probability));
    match degrees < MANY_DEGREES {
        true => Some(StudentsT::new(0.0, 1.0, degrees).ok()?.inverse_cdf(probability)),
        false => Some(z + (z.powi(3) + z) / (4.0 * degrees)),
    }
}

impl Network {
    /// The coefficients of its regressions and softmaxes. A table of probabilities has none.
    ///
    /// ```
    /// use imset::{Control, Graph, ReadOptions, Score, Series, Settings, Table};
    ///
    /// let x = Series::numbers("x", [0.5, 1.5, 2.5, 3.5]);
    /// let y = Series::numbers("y", [1.5, 3.5, 2.5, 6.5]);
    /// let (control, settings) = (Control::default(), Settings::default().score(Score::BicG));
    /// let table = Table::from_series(vec![x, y], &ReadOptions::default(), &control)?;
    /// let network = imset::fit(&Graph::read("[x][y|x]")?, &table, &settings, &control)?;
    /// let slope = network.coefficients().pop().unwrap();
    /// assert!((slope.standard_error.unwrap() - 0.42f64.sqrt()).abs() < 1e-12);
    /// # Ok::<(), imset::Error>(())
    /// ```
    pub fn coefficients(&self) -> Vec<Coefficient> {
        let named = |variable: usize, state: Option<usize>| {
            let Node { name, states, .. } = &self.nodes[variable];
            state.map_or(name.clone(), |state| format!("{name}={}", states[state]))
        };
        let mut all = Vec::new();
        for (child, node) in self.nodes.iter().enumerate() {
            let terms = node.terms().iter().map(|&Term { variable, state }| named(variable, state));
            let terms = std::iter::once("(Intercept)".into()).chain(terms).collect_vec();
            let (widths, states) = (self.widths(child), node.states.len().max(1));
            for (place, equation) in node.equations().into_iter().enumerate() {
                let estimates = std::iter::once(&equation.intercept).chain(&equation.coefficients);
                let is_baseline = !node.is_measured() && place % states == 0;
                if is_baseline && estimates.clone().all(|&estimate| estimate == 0.0) {
                    continue;
                }
                let given = node.cases.levels(place / states, &widths).map(|levels| {
                    node.given()
                        .iter()
                        .zip(levels)
                        .map(|(&v, level)| named(v, Some(level)))
                        .join(", ")
                });
                let errors = equation.errors.as_deref();
                all.extend(estimates.enumerate().map(|(at, &estimate)| Coefficient {
                    variable: node.name.clone(),
                    state: node.states.get(place % states).cloned(),
                    given: given.clone().unwrap_or_else(|| "otherwise".into()),
                    term: terms[at].clone(),
                    estimate,
                    standard_error: errors.and_then(|errors| errors.values[at]),
                    degrees_of_freedom: errors.and_then(|errors| errors.degrees),
                }));
            }
        }
        all
    }

    /// The number of free parameters, as bnlearn's `nparams` counts them. A derived variable has
    /// none, nor has a lag.
    pub fn parameters(&self) -> f64 {
        let unscored = self.schema().unscored();
        let of_child = |(child, node): (usize, &Node)| {
            let cases: f64 = self.widths(child).into_iter().map(|width| width as f64).product();
            let (free, terms) = (node.states.len() as f64 - 1.0, node.terms().len() as f64);
            // Cases that share their slopes have an intercept only where they have rows.
            let own = node.equations().into_iter().positions(|e| e.errors.is_some()).collect_vec();
            let filled = own.len() as f64;
            match &node.local {
                _ if node.is_derived || unscored.contains(child) => 0.0,
                Local::Table(_) => free * cases,
                Local::Softmax(_) if own.is_empty() => free * (cases + terms),
                Local::Softmax(_) => filled + free * terms,
                Local::Regressions(found) => {
                    let shares = own.len() > 1 && own.iter().map(|&c| found.spreads[c]).all_equal();
                    if shares { filled + terms + 1.0 } else { cases * (terms + 2.0) }
                }
            }
        };
        self.nodes.iter().enumerate().map(of_child).sum()
    }
}
