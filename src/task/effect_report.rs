//! An effect as a report, above the network that it rests on.

use super::Settings;
use super::effect::Effect;
use super::predict::fit;
use crate::data::Table;
use crate::graph::Graph;
use crate::outcome::{Assumed, Finding, Marks, Outcome, Provenance, Record, Stats, Status};
use crate::report::{GIVEN, View};
use crate::run::{Control, Result};
use itertools::Itertools;

impl Effect {
    /// As a report that works offline, given what [`effect`](crate::effect) was given.
    pub fn to_html(
        &self,
        graph: &Graph,
        table: &Table,
        settings: &Settings,
        control: &Control,
    ) -> Result<String> {
        let (mut record, rows) = match graph.result() {
            Some(result) => {
                // The result's own numbers must not be mixed with those of other rows.
                let digests =
                    [&result.reading, &table.reading].map(|r| r.as_ref().map(|r| &r.sha256));
                let is_own = digests[0] == digests[1]
                    && result.stats.rows == Some(table.rows())
                    && result.variables == table.names();
                let rows = is_own.then(|| table.as_learned(result, control)).transpose()?;
                (Record::clone(result), rows)
            }
            None => {
                let table = table.for_score(settings.function.score, control)?;
                (given(graph, table, settings, control)?, Some(table))
            }
        };
        if let Some(knowledge) = &settings.knowledge {
            let (known, _) = knowledge.resolve(&table.names(), None)?;
            let (names, own) = (table.names(), &record.variables);
            let place = |variable: usize| own.iter().position(|name| *name == names[variable]);
            let arrows = known.implied_arrows(&graph.printed_over(&names)?).into_iter();
            record
                .marks
                .knowledge_arrows
                .extend(arrows.filter_map(|(a, b)| place(a).zip(place(b))));
            let statements = record.marks.statements.drain(..).chain(knowledge.statements());
            record.marks.statements = statements.unique().collect();
        }
        let outcome = &Outcome::stored(record);
        View { table: rows, effect: Some(self), ..View::of(outcome, control) }.to_html()
    }
}

/// A graph that is no result, to be shown as one. Every arrow of it is an assumption.
fn given(graph: &Graph, table: &Table, settings: &Settings, control: &Control) -> Result<Record> {
    let (variables, control) = (table.names(), &control.silent());
    let (_, plan, _) = graph.planned(table, settings, control)?;
    let (network, essential) =
        (fit(graph, table, settings, control)?, graph.printed_over(&variables)?);
    let assumed = Assumed { knowledge: essential.arrows().collect(), ..Assumed::default() };
    Ok(Record {
        status: Status::Heuristic,
        score: None,
        bound: None,
        variables,
        dag: Some(network.dag()),
        essential,
        marks: Marks { assumed: Some(assumed), ..Marks::default() },
        provenance: Provenance { method: GIVEN.into(), ..plan.provenance() },
        stats: Stats { rows: Some(table.rows()), ..Stats::default() },
        reading: table.reading.clone(),
        schema: table.schema.clone(),
        notes: Vec::new(),
        findings: vec![Finding::Network(network)],
        lacks_certificate: false,
    })
}
