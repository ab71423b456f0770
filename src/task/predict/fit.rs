//! A given graph's parameters, under the score that a result was learned with.

use crate::data::Table;
use crate::graph::{Dag, Graph};
use crate::network::{Estimator, Model, Network};
use crate::outcome::{Outcome, Provenance};
use crate::run::{Control, Error, Event, Note, NoteKind, Result, Setting, message, quoted};
use crate::score::{Score, ScoreFunction};
use crate::task::{Plan, Settings};
use itertools::Itertools;
use std::borrow::Cow;

impl From<ScoreFunction> for Estimator {
    fn from(function: ScoreFunction) -> Self {
        let model = match function.score.definition().distributions.indicators {
            _ if function.score == Score::Mixed => Model::Scored { penalty: function.penalty },
            true => Model::Indicators,
            false => Model::Conditional,
        };
        Self { ess: function.ess, model }
    }
}

/// The network with the graph's arcs and the parameters that the table gives. Of the settings it
/// uses the score, which decides the kind of regression, the equivalent sample size and the seed.
/// A result brings its own, for those that are not set.
pub fn fit(
    graph: &Graph,
    table: &Table,
    settings: &Settings,
    control: &Control,
) -> Result<Network> {
    let (ref table, plan, dag) = graph.planned(table, settings, control)?;
    Network::fit_within(table, &dag, plan.function, plan.seed, control)
}

impl Graph {
    /// The table as the score takes it, the plan, and a DAG of the class that the score's model allows.
    pub(in crate::task) fn planned<'a>(
        &self,
        table: &'a Table,
        settings: &Settings,
        control: &Control,
    ) -> Result<(Cow<'a, Table>, Plan, Dag)> {
        let settings = self.result().into_iter().fold(settings.clone(), Settings::scored_like);
        let (table, plan) = Plan::for_table(table, &settings, control)?;
        let (mut dag, mut drawn) =
            (self.dag_over(&table.names())?, self.printed_over(&table.names())?);
        let is_ruled_out =
            |&(from, to): &(usize, usize)| !plan.function.allows_arc(&table, from, to);
        if dag.arcs().any(|arc| is_ruled_out(&arc)) {
            let directions = drawn.lines().flat_map(|(a, b)| [(a, b), (b, a)]).collect_vec();
            for (from, to) in directions.into_iter().filter(is_ruled_out) {
                drawn.set_arrow(to, from);
            }
            dag = drawn.extension().unwrap_or(dag);
        }
        let is_decided = |&(from, to): &(usize, usize)| {
            drawn.has_line(from, to)
                && table.regimes().iter().any(|set| set.contains(from) != set.contains(to))
        };
        let arrow = |(from, to): (usize, usize)| {
            message!("{} -> {}", quoted(&table.columns[from].name), quoted(&table.columns[to].name))
        };
        if let Some(arc) = dag.arcs().find(is_decided).map(arrow) {
            let fact = message!(
                "under these experiments the direction of a line matters, and {} is taken: draw \
                 arrows to choose",
                arc
            );
            control.report(Event::Warning { message: &Note::new(NoteKind::Directions, fact) });
        }
        if let Some(arc) = dag.arcs().find(is_ruled_out).map(arrow) {
            let cause = message!(
                "{}: under this score a measurement is no parent of a discrete variable; {} \
                 allows it",
                arc,
                Setting::Score.to("dg")
            );
            return Err(Error::in_file(&self.file, cause));
        }
        Ok((table, plan, dag))
    }
}

impl Settings {
    /// Takes a result's score, equivalent sample size, penalty and seed, where these set none.
    fn scored_like(mut self, outcome: &Outcome) -> Self {
        let Provenance { function: Some(own), seed, .. } = outcome.provenance else { return self };
        let from = |setting| if self.is_given(setting) { self.function } else { own };
        self.function = ScoreFunction {
            score: from(Setting::Score).score,
            ess: from(Setting::Ess).ess,
            penalty: from(Setting::Penalty).penalty,
            ..own
        };
        if !self.is_given(Setting::Score) {
            self.edge_penalty.get_or_insert(own.edge_penalty.into());
        }
        if self.is_given(Setting::Seed) { self } else { Self { seed, ..self } }
    }
}
