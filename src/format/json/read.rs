//! A stored result, read back.

use super::document::{self as stored, Document, FORMAT_VERSION, Known, Pair};
use crate::graph::{Dag, Pdag};
use crate::network::Network;
use crate::outcome::{
    Assumed, BeyondLimit, Bootstrap, CrossValidation, EdgeSupport, Finding, Loss, Marks, Outcome,
    Provenance, RankedClass, Ranking, Record, Relaxation, Stats, stored_function,
};
use crate::run::{Error, Note, Result};
use crate::score::Derived;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use serde::Deserialize;

/// Reads a stored result. It needs `variables`, and `dag` or `essential_graph`; the rest may be
/// left out. `file` names the text in errors.
pub fn from_json(text: &str, file: &str) -> Result<Outcome> {
    /// Read first, because a newer file may differ in every other field.
    #[derive(Deserialize)]
    struct Version {
        format_version: Option<u64>,
    }
    let malformed = |error| Error::in_file(file, format!("not a result in JSON: {error}"));
    let Version { format_version } = serde_json::from_str(text).map_err(malformed)?;
    if let Some(version) = format_version.filter(|&version| version > FORMAT_VERSION) {
        let cause = format!("format_version {version} is newer than this imset reads; upgrade it");
        return Err(Error::in_file(file, cause));
    }
    let document = serde_json::from_str(text).map_err(malformed)?;
    outcome(document).map_err(|cause| Error::in_file(file, cause))
}

fn outcome(document: Document) -> Result<Outcome> {
    let numbers = Numbers::new(&document.variables)?;
    let dag = document.dag.as_ref().map(|arcs| numbers.dag(arcs)).transpose()?;
    let essential = match (&document.essential_graph, &dag) {
        (Some(graph), _) => numbers.graph(graph)?,
        (None, Some(dag)) => Pdag::essential(dag),
        (None, None) => return Err(Error::input("there is no `dag` and no `essential_graph`")),
    };
    let (marks, findings) = (numbers.marks(&document)?, numbers.findings(&document)?);
    let derived = document.derived.iter().map(|found| numbers.derived(found)).try_collect()?;
    let Document { settings, stats, .. } = document;
    let function = settings
        .score
        .map(|score| stored_function(score, settings.ess, settings.penalty, settings.edge_penalty));
    Ok(Outcome::stored(Record {
        lacks_certificate: false,
        status: document.status,
        score: document.score,
        bound: document.bound,
        dag,
        essential,
        marks,
        provenance: Provenance {
            function,
            max_parents: settings.max_parents,
            method: settings.method,
            seed: settings.seed,
            with_knowledge: settings.with_knowledge,
            extra: settings.extra,
            derived,
        },
        stats: Stats {
            rows: stats.rows,
            candidates: stats.candidates,
            nodes: stats.nodes,
            work: 0,
            scoring_seconds: stats.seconds.scoring,
            solving_seconds: stats.seconds.solving,
            profile: stats.profile,
        },
        reading: document.input,
        schema: document.schema,
        notes: match document.note_details.len() == document.notes.len() {
            true => document.note_details,
            false => document.notes.iter().map(|text| Note::from_stored(text)).collect(),
        },
        findings,
        variables: document.variables,
    }))
}

/// Turns names into variable numbers.
struct Numbers<'a> {
    names: &'a [String],
    by_name: FxHashMap<&'a str, usize>,
}

impl<'a> Numbers<'a> {
    fn new(names: &'a [String]) -> Result<Self> {
        if names.is_empty() {
            return Err(Error::input("not a result: it lists no `variables`"));
        }
        if let Some(name) = names.iter().duplicates().next() {
            return Err(Error::input(format!("`variables` lists \"{name}\" twice")));
        }
        Ok(Self { names, by_name: names.iter().map(String::as_str).zip(0..).collect() })
    }

    fn marks(&self, document: &Document) -> Result<Marks> {
        let tier = |names: &Vec<String>| names.iter().map(|name| self.variable(name)).collect();
        let assumed = |stored::Assumed { knowledge, time, model }: &_| -> Result<_> {
            let [knowledge, time, model] = [knowledge, time, model].map(|pairs| self.pairs(pairs));
            Ok(Assumed { knowledge: knowledge?, time: time?, model: model? })
        };
        Ok(Marks {
            assumed: document.assumed_arrows.as_ref().map(assumed).transpose()?,
            knowledge_arrows: self.pairs(&document.knowledge_arrows)?,
            score_arrows: self.pairs(&document.score_arrows)?,
            model_arrows: self.pairs(&document.model_arrows)?,
            experiment_arrows: self.pairs(&document.experiment_arrows)?,
            required_edges: self.pairs(&document.required_edges)?,
            missingness_edges: self.pairs(&document.missingness_edges)?,
            missingness_directions: self.pairs(&document.missingness_directions)?,
            statements: document.knowledge.clone(),
            tiers: document.tiers.iter().map(tier).collect::<Result<_>>()?,
        })
    }

    fn findings(&self, document: &Document) -> Result<Vec<Finding>> {
        let trace = &document.stats.trace;
        let beyond = |found: &stored::BeyondLimit| {
            Ok(Finding::BeyondLimit(BeyondLimit { score: found.score, dag: self.dag(&found.dag)? }))
        };
        let validation = |found: &CrossValidation| match found.trials.get(found.best) {
            Some(_) => Ok(Finding::CrossValidation(found.clone())),
            None => Err(Error::input("the `best` of `cross_validation` is none of its `trials`")),
        };
        let network = |found: &Network| match found.names() == self.names {
            true => Ok(Finding::Network(found.clone())),
            false => Err(Error::input("the `network` has other variables than the result")),
        };
        let bootstrap =
            |found: &Bootstrap<String>| found.map(|a, b| self.pair(a, b)).map(Finding::Bootstrap);
        let findings = [
            (!trace.is_empty()).then(|| Ok(Finding::Trace(trace.clone()))),
            document.warm_start.clone().map(|start| Ok(Finding::WarmStart(start))),
            document.solver_status.clone().map(|said| Ok(Finding::SolverStatus(said))),
            document.relaxed.as_ref().map(|relaxed| self.relaxed(relaxed).map(Finding::Relaxed)),
            (!document.conflicts.is_empty())
                .then(|| self.pairs(&document.conflicts).map(Finding::Conflicts)),
            document.top.as_ref().map(|classes| self.ranking(classes).map(Finding::Ranking)),
            document
                .edge_support
                .as_ref()
                .map(|edges| self.support(edges).map(Finding::EdgeSupport)),
            document.bootstrap.as_ref().map(bootstrap),
            document.beyond_limit.as_ref().map(beyond),
            document.network.as_ref().map(network),
            document.em.clone().map(|report| Ok(Finding::Em(report))),
            document.proved_to.map(|proved| Ok(Finding::ProvedTo(proved))),
            document.cross_validation.as_ref().map(validation),
        ];
        findings.into_iter().flatten().collect()
    }

    fn derived(&self, stored: &stored::Derived) -> Result<Derived> {
        let source = |name: &String| self.pair(name, &stored.variable).map(|(source, _)| source);
        let from = stored.from.iter().map(source).try_collect()?;
        Ok(Derived { variable: self.variable(&stored.variable)?, from })
    }

    fn variable(&self, name: &str) -> Result<usize> {
        let number = self.by_name.get(name).copied();
        number.ok_or_else(|| Error::input(format!("\"{name}\" is not among the `variables`")))
    }

    fn pair(&self, a: &str, b: &str) -> Result<(usize, usize)> {
        if a == b {
            return Err(Error::input(format!("an edge joins \"{a}\" to itself")));
        }
        Ok((self.variable(a)?, self.variable(b)?))
    }

    fn pairs(&self, pairs: &[Pair]) -> Result<Vec<(usize, usize)>> {
        pairs.iter().map(|(a, b)| self.pair(a, b)).collect()
    }

    fn dag(&self, arcs: &[Pair]) -> Result<Dag> {
        let dag = Dag::from_arcs(self.names.len(), self.pairs(arcs)?);
        let Some(cycle) = dag.find_cycle() else { return Ok(dag) };
        let path = cycle.iter().chain(&cycle[..1]).map(|&v| &self.names[v]).join(" -> ");
        Err(Error::input(format!("the `dag` has a cycle: {path}")))
    }

    fn graph(&self, stored: &stored::Graph) -> Result<Pdag> {
        let mut graph = Pdag::empty(self.names.len());
        for (pairs, directed) in [(&stored.directed, true), (&stored.undirected, false)] {
            for (a, b) in self.pairs(pairs)? {
                if graph.has_arrow(b, a) || (!directed && graph.has_arrow(a, b)) {
                    let (a, b) = (&self.names[a], &self.names[b]);
                    return Err(Error::input(format!("two edges join \"{a}\" and \"{b}\"")));
                }
                if directed { graph.set_arrow(a, b) } else { graph.set_line(a, b) }
            }
        }
        Ok(graph)
    }

    fn relaxed(&self, relaxed: &[stored::Relaxed]) -> Result<Vec<Relaxation>> {
        let numbered = relaxed.iter().map(|stored| {
            Ok(Relaxation {
                pair: self.pair(&stored.pair.0, &stored.pair.1)?,
                added: stored.added,
                sepset: stored.sepset.iter().map(|name| self.variable(name)).try_collect()?,
                gain: stored.gain,
            })
        });
        numbered.collect()
    }

    fn ranking(&self, classes: &[stored::Class]) -> Result<Ranking> {
        let numbered = classes.iter().map(|class| {
            let (dag, essential) = (self.dag(&class.dag)?, self.graph(&class.essential_graph)?);
            Ok(RankedClass { score: class.score, dag, essential })
        });
        let proved = classes.iter().take_while(|class| class.proved).count();
        Ok(Ranking { classes: numbered.collect::<Result<_>>()?, proved })
    }

    fn support(&self, edges: &[stored::Support]) -> Result<Vec<EdgeSupport>> {
        let join = |loss: Option<f64>, known| match known {
            Some(Known::Interval { at_least, at_most }) => {
                Some(Loss::Between { at_least, at_most })
            }
            Some(Known::Required) => Some(Loss::Required),
            Some(Known::Exact) | None => loss.map(Loss::Exact),
        };
        let unknown = Loss::Between { at_least: 0.0, at_most: None };
        let numbered = edges.iter().map(|edge| {
            let (from, to) = self.pair(&edge.from, &edge.to)?;
            let if_absent = join(edge.loss_if_absent, edge.if_absent).unwrap_or(unknown);
            let if_not_directed = join(edge.loss_if_not_directed, edge.if_not_directed);
            Ok(EdgeSupport { from, to, if_absent, if_not_directed })
        });
        numbered.collect()
    }
}
