//! The user's table with its blanks filled.

mod blanks;
mod imputation;
mod original;
mod values;

pub use crate::network::Coefficient;
pub use imputation::{Fill, Filled, Imputation};
pub use original::Original;

use super::Settings;
use crate::data::Table;
use crate::graph::Graph;
use crate::network::{Estimator, Network};
use crate::run::{Control, Event, Result, Setting, seeded};
use blanks::Blanks;

/// Fits the graph to `table` as [`fit`](crate::fit) does, and fills the blanks of `original`: each
/// by its mean or its likeliest state, given the rest of its row.
///
/// With `draws` they are drawn so many times instead, each time under parameters that are drawn
/// afresh, so that Rubin's rules apply.
///
/// ```
/// use imset::{Control, Fill, Graph, Original, ReadOptions, Score, Series, Settings, Table};
///
/// let x = Series::numbers("x", [0.5, 1.5, 2.5, 3.5, 4.5]);
/// let columns = vec![x, Series::numbers("y", [1.1, 2.9, f64::NAN, 7.1, 8.9])];
/// let (control, settings) = (Control::default(), Settings::default().score(Score::BicG));
/// let table = Table::from_series(columns.clone(), &ReadOptions::default(), &control)?;
/// let (graph, original) = (Graph::read("[x][y|x]")?, Original::Frame(columns));
/// let found = imset::impute(&graph, &table, original, None, &settings, &control)?;
/// let cell = found.cells().next().unwrap();
/// assert_eq!((cell.row, cell.column), (2, "y"));
/// assert!(matches!(cell.value, Fill::Number(y) if (y - 5.0).abs() < 0.01));
/// # Ok::<(), imset::Error>(())
/// ```
pub fn impute(
    graph: &Graph,
    table: &Table,
    original: Original,
    draws: Option<usize>,
    settings: &Settings,
    control: &Control,
) -> Result<Imputation> {
    draws.iter().try_for_each(|&draws| Setting::Draws.check(draws as f64))?;
    let (mut fitted_to, plan, dag) = graph.planned(table, settings, control)?;
    let mut whole = std::borrow::Cow::Borrowed(plan.whole(table, control)?);
    // A gap that was a state when the graph was learned is an unknown here.
    if !whole.design.fills_gaps && whole.columns.iter().any(|column| column.missing.is_some()) {
        fitted_to.to_mut().design.fills_gaps = true;
        whole.to_mut().design.fills_gaps = true;
    }
    let estimator = Estimator::from(plan.function);
    let fitted = Network::fit_without_errors(&fitted_to, &dag, estimator, plan.seed, control)?;
    let with_derived = |mut network: Network| {
        network.add_derived(&whole, &plan.derived, control).map(|()| network)
    };
    let network = with_derived(fitted.clone())?;
    let blanks = Blanks::read(original, &network, control)?.taking_after_their_columns();
    let Some(count) = draws else {
        // A graph that the user drew is taken at its word.
        let price = plan.function.edge_penalty;
        let network = match graph.result() {
            Some(_) => with_derived(fitted.widened(&fitted_to, price, plan.seed, control)?)?,
            None => network,
        };
        let cells = blanks.estimated(&network, plan.seed, control)?;
        return Ok(Imputation::new(blanks, &network, vec![cells], None));
    };
    blanks.check_room(count, control)?;
    let draw = |number: usize| {
        let random = &mut seeded(plan.seed, number as u64);
        let network = with_derived(fitted.redrawn(&fitted_to, estimator, random, control)?)?;
        let (done, total) = (number as u64 + 1, count as u64);
        control.report(Event::Progress { stage: "drawing", done, total });
        blanks.drawn(&network, random, control)
    };
    let sets = (0..count).map(draw).collect::<Result<_>>()?;
    Ok(Imputation::new(blanks, &network, sets, draws))
}

impl Network {
    /// Fills the blanks of new rows by the network's own parameters, as [`impute`] does without draws.
    /// A row's cells do not depend on the other rows, so numbers are not rounded as those are, and a
    /// bin stands for a number that its cut points give.
    pub fn impute(&self, original: Original, seed: u64, control: &Control) -> Result<Imputation> {
        let blanks = Blanks::read(original, self, control)?;
        let cells = blanks.estimated(self, seed, control)?;
        Ok(Imputation::new(blanks, self, vec![cells], None))
    }
}
