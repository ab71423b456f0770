//! Whatever is claimed from local scores is held to brute force over their table.

use super::*;
use crate::graph::{Dag, Pdag};
use crate::outcome::{Loss, Status};
use crate::run::seeded;
use crate::score::Scorer;
use crate::task::plan::Source;
use crate::task::prepare::scored_problem;
use crate::task::solve::solve;
use crate::testing::{all_dags, random_knowledge, random_table};
use itertools::Itertools;
use rand::prelude::*;

const CLOSE: f64 = 1e-5;

#[test]
fn claims_from_scores_hold_for_their_table() {
    let control = &Control::default();
    // From pruned scores under requirements: proofs, open gaps and refusals.
    let mut endings = [0; 3];
    for seed in 0..500 {
        let random = &mut seeded(seed, 0);
        let (table, limit) = (random_table(random, 4, 150), random.random_range(1..=3));
        if table.columns.iter().any(|column| column.arity() == 1) {
            continue;
        }
        let settings = Settings::default().max_parents(Some(limit));
        let (_, free) = Plan::for_table(&table, &settings, control).unwrap();
        let knowledge = random_knowledge(random, 4, seed as usize % 4);
        let known =
            Plan { knowledge: knowledge.clone(), stated: knowledge.clone(), ..free.clone() };
        let [is_pruned, is_file, is_made_knowing, names_limit] =
            [0.75, 0.6, 0.25, 0.5].map(|share| random.random_bool(share));
        let made = if is_made_knowing { &known } else { &free };
        let margin = if is_pruned { 0.0 } else { f64::INFINITY };
        let scores = scored_problem(Source::Table(&table), made, margin, None, control);
        let mut scores = scores.unwrap().candidates;
        scores.origin = scores.origin.filter(|_| !is_file);

        let scorer = Scorer::new(&table, free.function);
        let is_legal =
            |dag: &&Dag| knowledge.admits(dag) && dag.families().all(|(_, p)| p.len() <= limit);
        let graphs = all_dags(4).iter().filter(is_legal).map(|dag| (dag, scorer.total(dag)));
        let graphs = graphs.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect_vec();
        let Some(&(_, optimum)) = graphs.first() else { continue };
        let max_parents = (names_limit || !is_file).then_some(limit);
        let plan = Plan { top: Some(6), edge_support: true, max_parents, ..known };
        let outcome = match solve(Source::Scores(&scores), &plan, control) {
            Ok(outcome) => outcome,
            Err(error) => {
                assert!(is_pruned && error.kind() == ErrorKind::Input, "seed {seed}: {error}");
                endings[2] += 1;
                continue;
            }
        };

        let must_prove_all = !is_pruned && max_parents.is_some();
        let is_optimal = outcome.status() == Status::Optimal;
        let must_prove = must_prove_all || !knowledge.has_requirements();
        assert!(is_optimal || !must_prove && (is_file || !is_made_knowing), "seed {seed}");
        assert!(outcome.bound().unwrap() > optimum - CLOSE, "seed {seed}");
        assert!(!is_optimal || outcome.score().unwrap() > optimum - CLOSE, "seed {seed}");
        if is_pruned && knowledge.has_requirements() {
            endings[usize::from(!is_optimal)] += 1;
        }

        let ranking = outcome.ranking().unwrap();
        let classes =
            graphs.iter().unique_by(|graph| Pdag::essential(graph.0)).take(6).collect_vec();
        assert!(!must_prove_all || ranking.proved == classes.len(), "seed {seed}");
        for (class, truth) in ranking.classes[..ranking.proved].iter().zip(classes) {
            assert!((class.score - truth.1).abs() < CLOSE, "seed {seed}");
        }

        for edge in outcome.edge_support().unwrap() {
            let absent = graphs.iter().find(|graph| !graph.0.adjacent(edge.from, edge.to));
            let turned = graphs.iter().find(|graph| !graph.0.has_arc(edge.from, edge.to));
            for (loss, rival) in [(Some(edge.if_absent), absent), (edge.if_not_directed, turned)] {
                let truth = rival.map_or(f64::INFINITY, |rival| optimum - rival.1);
                let holds = loss.is_none_or(|loss| match loss {
                    Loss::Exact(loss) => (loss - truth).abs() < CLOSE,
                    Loss::Required => rival.is_none(),
                    Loss::Between { at_least, at_most } => {
                        let most = at_most.unwrap_or(f64::INFINITY);
                        !must_prove && (at_least - CLOSE..=most + CLOSE).contains(&truth)
                    }
                });
                assert!(holds, "seed {seed}: {loss:?}, not {truth}");
            }
        }
    }
    assert!(endings.iter().all(|&count| count >= 10), "{endings:?}");
}
