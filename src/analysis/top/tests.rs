use super::*;
use crate::analysis::budget::Budget;
use crate::data::Interventions;
use crate::exact::{Engine, Method, Problem};
use crate::graph::VarSet;
use crate::run::seeded;
use crate::score::{self, Scorer};
use crate::testing::{all_dags, random_function, random_knowledge, random_table};
use rand::prelude::*;
use rustc_hash::FxHashMap;

/// Each class's score, best first.
fn by_brute_force(
    variables: usize,
    score: impl Fn(&Dag) -> Option<f64>,
    regimes: &[VarSet],
) -> Vec<f64> {
    let mut classes: FxHashMap<Pdag, f64> = FxHashMap::default();
    for (dag, score) in all_dags(variables).iter().filter_map(|dag| Some((dag, score(dag)?))) {
        let best = classes.entry(Pdag::interventional(dag, regimes)).or_insert(score);
        *best = best.max(score);
    }
    classes.into_values().sorted_by(|a, b| b.total_cmp(a)).collect()
}

fn assert_ranks(study: &Study, count: usize, expected: &[f64], seed: u64) {
    let (ranking, note) = best_classes(study, count, &Control::default()).unwrap();
    let wanted = count.min(expected.len());
    assert_eq!(
        (ranking.classes.len(), ranking.proved, note),
        (wanted, wanted, None),
        "seed {seed}"
    );
    for (class, expected) in ranking.classes.iter().zip(expected) {
        assert!((class.score - expected).abs() <= optimality_tolerance(*expected), "seed {seed}");
    }
}

#[test]
fn agrees_with_brute_force_under_knowledge_and_interventions() {
    let control = &Control::default();
    for seed in 0..90 {
        let random = &mut seeded(seed, 0);
        let variables = if seed % 10 == 0 { 5 } else { random.random_range(2..=4) };
        let mut table = random_table(random, variables, 80);
        if table.columns.iter().any(|column| column.arity() == 1) {
            continue;
        }
        let mut regimes = Vec::new();
        if seed % 3 == 0 {
            regimes = vec![
                VarSet::new(),
                (0..variables).choose_multiple(random, 1 + seed as usize % 2).into_iter().collect(),
            ];
            let of_row = (0..80).map(|row| row % 2).collect();
            table.design.interventions = Some(Interventions { regimes: regimes.clone(), of_row });
        }
        let (function, statements) = (random_function(random), random.random_range(0..3));
        let knowledge = &random_knowledge(random, variables, statements);
        let rescore = |margin: f64, most_work, control: &Control| {
            let request = score::Request {
                function,
                max_parents: Some(2),
                knowledge,
                margin,
                children: None,
                most_work,
            };
            Ok(Problem::new(&score::score_families(&table, &request, control)?, knowledge))
        };
        let scorer = Scorer::new(&table, function);
        let legal = |dag: &Dag| knowledge.admits(dag) && dag.families().all(|(_, p)| p.len() <= 2);
        let expected =
            by_brute_force(variables, |dag| legal(dag).then(|| scorer.total(dag)), &regimes);
        let engine = Engine { method: Method::Both, table: Some(&table) };
        let problem = &rescore(0.0, None, control).unwrap();
        let first = &engine.solve(problem, control).unwrap();
        let count = *[2, 7, 40, 200].choose(random).unwrap();
        let (regimes, budget) = (&regimes, &Budget::default());
        let study = Study { problem, first, regimes, rescore: Some(&rescore), engine, budget };
        assert_ranks(&study, count, &expected, seed);
    }
}

/// With families missing at random, local search cannot reach every class, and the later steps must.
#[test]
fn agrees_with_brute_force_where_local_search_fails() {
    for seed in 0..60 {
        let random = &mut seeded(seed, 1);
        let variables = if seed % 6 == 0 { 5 } else { 4 };
        let all: VarSet = (0..variables).collect();
        let steps = *[3, 1000].choose(random).unwrap();
        let value = |set| (set, f64::from(random.random_range(0..steps)));
        let values: FxHashMap<VarSet, f64> = all.subsets().map(value).collect();
        let lists = (0..variables).map(|child| {
            let sets = all.subsets().filter(|set| !set.contains(child)).collect_vec();
            let family = |parents: VarSet| {
                let rounding = if seed % 2 == 0 { 0.0 } else { 1e-4 * random.random::<f64>() };
                let score = values[&parents.with(child)] - values[&parents] + rounding;
                random.random_bool(0.6).then_some(score::Family { parents, score })
            };
            sets.into_iter().filter_map(family).collect()
        });
        let candidates = Candidates::new(crate::testing::names(variables), lists.collect());
        let problem =
            &Problem::new(&candidates, &random_knowledge(random, variables, seed as usize % 3));
        let expected = by_brute_force(variables, |dag| problem.feasible_score(dag), &[]);
        let method = if seed % 4 < 2 { Method::Both } else { Method::BranchAndCut };
        let engine = Engine { method, table: None };
        let first = &engine.solve(problem, &Control::default()).unwrap();
        let count = *[2, 5, 30].choose(random).unwrap();
        let budget = &Budget::default();
        let study = Study { problem, first, regimes: &[], rescore: None, engine, budget };
        assert_ranks(&study, count, &expected, seed);
    }
}

/// Graphs that avoid the large terms score near 0, where the tolerance is at its tightest.
#[test]
fn small_scores_among_large_ones_are_proved() {
    for seed in 0..120 {
        let random = &mut seeded(seed, 2);
        let (all, limit): (VarSet, _) = ((0..4).collect(), 1 + seed as usize % 2);
        let largest = [5, 8, 11, 14][seed as usize / 2 % 4];
        // Sums of these are exact, so brute force has no rounding of its own.
        let mut gain = |set: VarSet| {
            let size = 10f64.powi(*[0, 0, 2, largest].choose(random).unwrap());
            let gain = (size * random.random_range(-1.0..1.0) * 4.0f64).round() / 4.0;
            (set.len() > 1).then_some((set, gain))
        };
        let gains: FxHashMap<VarSet, f64> = all.subsets().filter_map(&mut gain).collect();
        let value = |set: &VarSet| gains.get(set).copied().unwrap_or(0.0);
        let lists = (0..4).map(|child| {
            let sets = all.subsets().filter(|set| !set.contains(child) && set.len() <= limit);
            let local = |parents: &VarSet| value(&parents.with(child)) - value(parents);
            sets.map(|parents| score::Family { score: local(&parents), parents }).collect()
        });
        let candidates = Candidates::new(crate::testing::names(4), lists.collect());
        let problem = &Problem::new(&candidates, &random_knowledge(random, 4, 0));
        let expected = by_brute_force(4, |dag| problem.feasible_score(dag), &[]);
        let method = if seed % 3 == 0 { Method::BranchAndCut } else { Method::Both };
        let engine = Engine { method, table: None };
        let first = &engine.solve(problem, &Control::default()).unwrap();
        let count = *[10, 30, 200].choose(random).unwrap();
        let budget = &Budget::default();
        let study = Study { problem, first, regimes: &[], rescore: None, engine, budget };
        assert_ranks(&study, count, &expected, seed);
    }
}
