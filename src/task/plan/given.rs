//! The plan for a graph that is given, and not searched for.

use super::Plan;
use crate::data::Table;
use crate::graph::{Dag, Graph, VarSet};
use crate::outcome::{Outcome, Provenance};
use crate::run::{Control, Error, Event, Note, NoteKind, Result, Setting, message, quoted};
use crate::score::{Derived, ScoreFunction};
use crate::task::settings::Settings;
use itertools::Itertools;
use std::borrow::Cow;

impl Graph {
    /// The table as the score takes it, the plan, and a DAG of the class that the score's model allows.
    /// The plan's derived columns are constants in that table, and have no arcs in the DAG.
    pub(in crate::task) fn planned<'a>(
        &self,
        table: &'a Table,
        settings: &Settings,
        control: &Control,
    ) -> Result<(Cow<'a, Table>, Plan, Dag)> {
        let settings = self.result().into_iter().fold(settings.clone(), Settings::scored_like);
        let (table, plan) = Plan::deriving(table, &settings, |table| self.derived(table), control)?;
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
        let dag = dag.isolating(&Derived::variables(&plan.derived));
        Ok((table, plan, dag))
    }

    /// Those that a result names. In a bare graph, each that its parents determine, if it has no child.
    pub(in crate::task) fn derived(&self, table: &Table) -> Result<Vec<Derived>> {
        let names = table.names();
        let dag = self.dag_over(&names)?;
        let parents: VarSet = dag.arcs().map(|(parent, _)| parent).collect();
        let leaves =
            dag.families().filter(|(child, from)| !parents.contains(*child) && !from.is_empty());
        let is_derived = |found: &Derived| match self.result() {
            Some(result) => {
                let mut own = result.provenance.derived.iter();
                table.columns[found.variable].is_measured()
                    && own.any(|own| result.variables[own.variable] == names[found.variable])
            }
            None => found.holds(table),
        };
        Ok(leaves
            .map(|(variable, from)| Derived { variable, from: from.clone() })
            .filter(is_derived)
            .collect())
    }
}

impl Settings {
    /// Takes a result's score, equivalent sample size, penalty and seed, where these set none.
    pub(in crate::task) fn scored_like(mut self, outcome: &Outcome) -> Self {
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
