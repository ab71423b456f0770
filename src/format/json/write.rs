//! A result as JSON.

use super::document::{self as stored, Document, Known, Pair};
use crate::graph::{Pdag, edges_not_in};
use crate::outcome::{EdgeSupport, Loss, Outcome, Ranking, Record, Relaxation};
use crate::run::Hint;
use crate::score::Derived;
use itertools::Itertools;
use serde_json::Value;
use std::convert::Infallible;

/// A value that fits in this many bytes stays on one line, so that an edge is one line, not four.
const INLINE_WIDTH: usize = 100;

/// The whole result, in the form that every command reads back. `wording` names settings in notes.
pub fn to_json(outcome: &Outcome, wording: Option<fn(Hint) -> String>) -> String {
    let mut document = document(outcome);
    if let Some(wording) = wording {
        let decisions = document.input.iter_mut().flat_map(|reading| &mut reading.decisions);
        decisions.for_each(|decision| decision.message.reword(wording));
        document.note_details.iter_mut().for_each(|note| note.message.reword(wording));
    }
    document.notes = document.note_details.iter().map(ToString::to_string).collect();
    let value = serde_json::to_value(document).expect("every key is a string");
    indented(&value, "") + "\n"
}

fn indented(value: &Value, indent: &str) -> String {
    let compact = value.to_string();
    let inner = format!("{indent}  ");
    // Outer objects always open up, or the length of a timing would decide the layout of `stats`.
    let outer = value.is_object() && indent.len() <= 2;
    let (open, items, close) = match value {
        _ if compact.len() <= INLINE_WIDTH && !outer => return compact,
        Value::Array(items) => ('[', items.iter().map(|v| indented(v, &inner)).collect_vec(), ']'),
        Value::Object(fields) => {
            let field = |(key, v): (&String, _)| {
                format!("{}: {}", Value::from(key.as_str()), indented(v, &inner))
            };
            ('{', fields.iter().map(field).collect(), '}')
        }
        _ => return compact,
    };
    format!("{open}\n{inner}{}\n{indent}{close}", items.join(&format!(",\n{inner}")))
}

fn document(outcome: &Outcome) -> Document {
    let names = Names(&outcome.variables);
    let Record { provenance, stats, marks, .. } = &**outcome;
    let named = |&a: &usize, &b: &usize| Ok::<_, Infallible>(names.pair((a, b)));
    Document {
        format_version: stored::FORMAT_VERSION,
        imset_version: env!("CARGO_PKG_VERSION").into(),
        status: outcome.status,
        score: outcome.score,
        bound: outcome.bound,
        proved_to: outcome.proved_to().copied(),
        variables: outcome.variables.clone(),
        dag: outcome.dag.as_ref().map(|dag| names.pairs(dag.arcs())),
        essential_graph: Some(names.graph(&outcome.essential)),
        derived: provenance.derived.iter().map(|found| names.derived(found)).collect(),
        knowledge_arrows: names.pairs(marks.knowledge_arrows.iter().copied()),
        assumed_arrows: marks.assumed.as_ref().map(|assumed| stored::Assumed {
            knowledge: names.pairs(assumed.knowledge.iter().copied()),
            time: names.pairs(assumed.time.iter().copied()),
            model: names.pairs(assumed.model.iter().copied()),
        }),
        missingness_edges: names.pairs(marks.missingness_edges.iter().copied()),
        missingness_directions: names.pairs(marks.missingness_directions.iter().copied()),
        score_arrows: names.pairs(marks.score_arrows.iter().copied()),
        model_arrows: names.pairs(marks.model_arrows.iter().copied()),
        experiment_arrows: names.pairs(marks.experiment_arrows.iter().copied()),
        required_edges: names.pairs(marks.required_edges.iter().copied()),
        knowledge: marks.statements.clone(),
        tiers: marks
            .tiers
            .iter()
            .map(|tier| tier.iter().map(|&v| outcome.variables[v].clone()).collect())
            .collect(),
        settings: stored::Settings {
            score: provenance.function.map(|function| function.score),
            ess: provenance.function.map(|function| function.ess),
            penalty: provenance.function.map(|function| function.penalty).filter(|&p| p != 1.0),
            edge_penalty: provenance.function.map(|function| function.edge_penalty),
            max_parents: provenance.max_parents,
            method: provenance.method.clone(),
            seed: provenance.seed,
            with_knowledge: provenance.with_knowledge,
            extra: provenance.extra.clone(),
        },
        stats: stored::Stats {
            rows: stats.rows,
            candidates: stats.candidates,
            nodes: stats.nodes,
            warm_start_score: outcome.warm_start().map(|start| start.score),
            seconds: stored::Seconds {
                scoring: stats.scoring_seconds,
                solving: stats.solving_seconds,
            },
            trace: outcome.trace().cloned().unwrap_or_default(),
            profile: stats.profile.clone(),
        },
        input: outcome.reading.clone(),
        notes: Vec::new(),
        note_details: outcome.notes.clone(),
        warm_start: outcome.warm_start().cloned(),
        solver_status: outcome.solver_status().cloned(),
        relaxed: outcome.relaxed().map(|relaxed| names.relaxed(relaxed)),
        conflicts: names.pairs(outcome.conflicts().into_iter().flatten().copied()),
        top: outcome.ranking().map(|ranking| names.ranking(ranking)),
        edge_support: outcome.edge_support().map(|support| names.support(support)),
        bootstrap: outcome.bootstrap().and_then(|found| found.map(named).ok()),
        beyond_limit: outcome.beyond_limit().map(|found| stored::BeyondLimit {
            score: found.score,
            dag: names.pairs(found.dag.arcs()),
            gain: found.score - outcome.score.unwrap_or(found.score),
            max_parents: found.dag.families().map(|(_, parents)| parents.len()).max().unwrap_or(0),
        }),
        em: outcome.em().cloned(),
        cross_validation: outcome.cross_validation().cloned(),
        schema: outcome.schema.clone(),
        network: outcome.network().cloned(),
    }
}

/// Turns variable numbers into names.
struct Names<'a>(&'a [String]);

impl Names<'_> {
    fn pair(&self, (a, b): (usize, usize)) -> Pair {
        (self.0[a].clone(), self.0[b].clone())
    }

    fn pairs(&self, pairs: impl Iterator<Item = (usize, usize)>) -> Vec<Pair> {
        pairs.map(|pair| self.pair(pair)).collect()
    }

    fn graph(&self, graph: &Pdag) -> stored::Graph {
        stored::Graph {
            directed: self.pairs(graph.arrows()),
            undirected: self.pairs(graph.lines()),
        }
    }

    fn derived(&self, Derived { variable, from }: &Derived) -> stored::Derived {
        let from = from.iter().map(|source| self.0[source].clone()).collect();
        stored::Derived { variable: self.0[*variable].clone(), from }
    }

    fn relaxed(&self, relaxed: &[Relaxation]) -> Vec<stored::Relaxed> {
        let named = relaxed.iter().map(|relaxation| stored::Relaxed {
            pair: self.pair(relaxation.pair),
            added: relaxation.added,
            sepset: relaxation.sepset.iter().map(|v| self.0[v].clone()).collect(),
            gain: relaxation.gain,
        });
        named.collect()
    }

    fn ranking(&self, ranking: &Ranking) -> Vec<stored::Class> {
        let classes = ranking.classes.iter().enumerate().map(|(rank, class)| {
            let best = &ranking.classes[0];
            let loss = (best.score - class.score).max(0.0);
            stored::Class {
                score: class.score,
                proved: rank < ranking.proved,
                loss,
                bayes_factor: Some(loss.exp()),
                dag: self.pairs(class.dag.arcs()),
                essential_graph: self.graph(&class.essential),
                edges_gained: self.graph(&edges_not_in(&class.essential, &best.essential)),
                edges_lost: self.graph(&edges_not_in(&best.essential, &class.essential)),
            }
        });
        classes.collect()
    }

    fn support(&self, support: &[EdgeSupport]) -> Vec<stored::Support> {
        let split = |loss: Option<Loss>| match loss {
            None => (None, None),
            Some(Loss::Exact(loss)) => (Some(loss), Some(Known::Exact)),
            Some(Loss::Between { at_least, at_most }) => {
                (None, Some(Known::Interval { at_least, at_most }))
            }
            Some(Loss::Required) => (None, Some(Known::Required)),
        };
        let named = support.iter().map(|edge| {
            let (from, to) = self.pair((edge.from, edge.to));
            let (loss_if_absent, if_absent) = split(Some(edge.if_absent));
            let (loss_if_not_directed, if_not_directed) = split(edge.if_not_directed);
            stored::Support {
                from,
                to,
                loss_if_absent,
                loss_if_not_directed,
                if_absent,
                if_not_directed,
            }
        });
        named.collect()
    }
}
