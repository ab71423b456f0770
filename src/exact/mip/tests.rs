use super::*;
use crate::exact::model::{cost_of, point_of};
use crate::graph::{Dag, VarSet};
use crate::knowledge::Restrictions;
use crate::outcome::optimality_tolerance;
use crate::run::{Event, Random, seeded};
use crate::score::{Candidates, Family, Request, Score, ScoreFunction, score_families};
use crate::testing::*;
use itertools::{Itertools, iproduct};
use rand::prelude::*;
use std::time::Duration;

const FORMULATIONS: [Formulation; 3] =
    [Formulation::Lifted, Formulation::Pure, Formulation::Family];
const ON_FAMILIES: [Formulation; 2] = [Formulation::Lifted, Formulation::Family];

fn backends() -> Vec<Backend> {
    [Backend::Highs, Backend::Cbc].into_iter().filter(|b| b.check_available().is_ok()).collect()
}

/// Every family of up to `limit` parents, scored by `local`.
fn all_families(
    n: usize,
    limit: usize,
    mut local: impl FnMut(usize, &VarSet) -> f64,
) -> Candidates {
    let all: VarSet = (0..n).collect();
    let lists = (0..n).map(|child| {
        let sets = all.subsets().filter(|set| !set.contains(child) && set.len() <= limit);
        sets.map(|parents| Family { score: local(child, &parents), parents }).collect()
    });
    Candidates::new(names(n), lists.collect())
}

/// Score equivalent, and so rugged that the relaxations are fractional.
fn rugged(random: &mut Random, n: usize, limit: usize) -> Candidates {
    let mut f = rustc_hash::FxHashMap::default();
    let mut f = |set: VarSet| *f.entry(set).or_insert_with(|| random.random_range(-20.0..0.0));
    all_families(n, limit, |child, parents| f(parents.with(child)) - f(parents.clone()) - 50.0)
}

/// Returns the fewest integer programs that any formulation and solver needed.
fn assert_solves(
    problem: &Problem,
    scorer: Option<&Scorer>,
    formulations: &[Formulation],
    truth: impl Fn(&Dag) -> Option<f64>,
    seed: u64,
) -> u64 {
    let expected = brute_force(problem.variables(), &truth);
    let mut fewest = u64::MAX;
    for (&formulation, backend) in iproduct!(formulations, backends()) {
        let case = format!("seed {seed}, {formulation:?} on {backend:?}");
        let solved = solve(problem, scorer, formulation, backend, &Control::default());
        let (solution, facts) = solved.expect(&case);
        assert_eq!(facts["confirmed"], true, "{case}");
        assert_eq!(facts.get("solver_failed"), None, "{case}");
        fewest = fewest.min(facts.get("mip_solves").map_or(0, |count| count.as_u64().unwrap()));
        assert_eq!((solution.stop, solution.best.is_some()), (None, expected.is_some()), "{case}");
        if let Some(((dag, score), expected)) = solution.best.zip(expected) {
            assert_eq!(dag.find_cycle(), None, "{case}");
            for value in [score, solution.bound, truth(&dag).expect(&case)] {
                let error = (value - expected).abs();
                assert!(error <= optimality_tolerance(expected), "{case}: {value} for {expected}");
            }
        }
    }
    fewest
}

#[test]
fn agrees_with_brute_force_on_data_under_knowledge() {
    for seed in 0..300 {
        let random = &mut seeded(seed, 0);
        let n = [2, 3, 4, 4, 4, 5][seed as usize % 6];
        let table = random_table(random, n, 60);
        let score = *[Score::Bdeu, Score::Bic, Score::Aic, Score::Loglik].choose(random).unwrap();
        let function = ScoreFunction { score, ess: 2.0, penalty: 1.0, edge_penalty: 0.0 };
        let (statements, limit) = (random.random_range(0..5), random.random_range(1..=4));
        let knowledge = &random_knowledge(random, n, statements);
        let request = Request {
            function,
            max_parents: Some(limit),
            knowledge,
            margin: 0.0,
            children: None,
            most_work: None,
        };
        let candidates = score_families(&table, &request, &Control::default()).unwrap();
        let scorer = Scorer::new(&table, function);
        let unpruned = all_families(n, limit, |child, parents| scorer.local(child, parents));
        let truth = |dag: &Dag| knowledge.admits(dag).then(|| unpruned.total(dag)).flatten();
        assert_solves(
            &Problem::new(&candidates, knowledge),
            Some(&scorer),
            &FORMULATIONS,
            truth,
            seed,
        );
    }
}

#[test]
fn agrees_with_brute_force_on_score_files_with_starts() {
    for seed in 0..120 {
        let random = &mut seeded(seed, 1);
        let (n, limit) = (if seed % 5 == 0 { 5 } else { 4 }, random.random_range(1..=3));
        let (candidates, formulations) = match seed % 2 {
            0 => (rugged(random, n, limit), &FORMULATIONS[..]),
            _ => (all_families(n, limit, |_, _| random.random_range(-30.0..0.0)), &ON_FAMILIES[..]),
        };
        let mut problem =
            Problem::new(&candidates, &random_knowledge(random, n, seed as usize % 3));
        problem.start = Some(random_dag(random, n, limit));
        assert_solves(&problem, None, formulations, |dag| problem.feasible_score(dag), seed);
    }
}

/// A relaxation yields no graph, so only an integer program can improve on the start.
#[test]
fn every_solver_climbs_from_the_worst_graph_to_the_best() {
    for seed in 0..20 {
        let mut problem = Problem::new(&rugged(&mut seeded(seed, 7), 4, 2), &Restrictions::none(4));
        let scored = all_dags(4).iter().filter_map(|dag| Some((dag, problem.feasible_score(dag)?)));
        problem.start = scored.min_by(|a, b| a.1.total_cmp(&b.1)).map(|(dag, _)| dag.clone());
        let truth = |dag: &Dag| problem.feasible_score(dag);
        assert!(assert_solves(&problem, None, &FORMULATIONS, truth, seed) > 0, "seed {seed}");
    }
}

#[test]
fn a_rounded_score_file_still_gets_its_exact_optimum() {
    for seed in 0..10 {
        let exact = rugged(&mut seeded(seed, 2), 4, 2);
        let rounded =
            |child, parents: &VarSet| (exact.local(child, parents).unwrap() * 1e4).round() / 1e4;
        let problem = Problem::new(&all_families(4, 2, rounded), &Restrictions::none(4));
        assert_solves(
            &problem,
            None,
            &[Formulation::Pure],
            |dag| problem.feasible_score(dag),
            seed,
        );
    }
}

#[test]
fn pure_refuses_scores_that_it_cannot_stand_for() {
    let random = &mut seeded(0, 3);
    let pruned =
        rugged(random, 4, 2).filtered(|child, family| child != 0 || family.parents.len() != 1);
    let unequal = all_families(4, 2, |_, _| random.random_range(-30.0..0.0));
    for (candidates, cause) in [(pruned, "unpruned"), (unequal, "score equivalent")] {
        let problem = Problem::new(&candidates, &Restrictions::none(4));
        let error = solve(&problem, None, Formulation::Pure, backends()[0], &Control::default());
        assert!(error.unwrap_err().to_string().contains(cause));
    }
}

#[test]
fn every_dag_is_a_point_of_the_complete_model_at_its_own_score() {
    for (seed, formulation) in iproduct!(0..10, FORMULATIONS) {
        let problem = Problem::new(&rugged(&mut seeded(seed, 4), 4, 3), &Restrictions::none(4));
        let model = complete_model(&problem, None, formulation, true, &Control::default()).unwrap();
        for dag in all_dags(4) {
            let point = point_of(&model.columns, dag);
            assert_eq!(model.rows.iter().find(|row| row.is_violated(&point)), None);
            let score = model.offset - cost_of(&model.columns, &point);
            assert!((score - problem.feasible_score(dag).unwrap()).abs() < 1e-9);
        }
    }
}

#[test]
fn a_cycle_in_any_formulation_is_cut_off_by_its_cluster_row() {
    let problem = Problem::new(&rugged(&mut seeded(0, 5), 6, 2), &Restrictions::none(6));
    let ring = Dag::from_arcs(6, [0, 2, 3, 5, 0, 1].into_iter().tuple_windows());
    for formulation in FORMULATIONS {
        let model = Model::new(&problem, None, formulation, &Control::default()).unwrap();
        let point = point_of(&model.columns, &ring);
        assert!(!model.rows.iter().any(|row| row.is_violated(&point)));
        let cycle = model.read(&point).unwrap_err();
        assert_eq!(cycle.iter().collect_vec(), [0, 2, 3, 5]);
        assert!(model.cluster_row(&cycle).is_violated(&point));
    }
}

#[test]
fn a_stopped_solve_keeps_its_start_and_an_honest_bound() {
    let mut problem = Problem::new(&rugged(&mut seeded(1, 6), 5, 3), &Restrictions::none(5));
    problem.start = Some(Dag::empty(5));
    let optimum = brute_force(5, |dag| problem.feasible_score(dag)).unwrap();
    for (formulation, backend) in iproduct!(FORMULATIONS, backends()) {
        let switch = Control::default();
        let reports = std::sync::atomic::AtomicUsize::new(0);
        let interrupted = switch.clone().with_listener(move |event| {
            assert!(
                matches!(event, Event::Search { bound: Some(bound), .. } if bound >= optimum - 1e-6)
            );
            if reports.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == 1 {
                switch.interrupt();
            }
        });
        for (control, stop) in [
            (interrupted, Stop::Interrupted),
            (Control::default().with_time_limit(Duration::ZERO), Stop::TimeLimit),
            (Control::default().with_memory_limit(100), Stop::MemoryLimit),
        ] {
            let (solution, _) = solve(&problem, None, formulation, backend, &control).unwrap();
            assert_eq!(solution.stop, Some(stop));
            assert_eq!(solution.best.unwrap().0, Dag::empty(5));
            assert!(solution.bound >= optimum - 1e-6);
        }
    }
}

#[test]
fn a_budget_of_work_ends_each_solver_with_a_graph_and_a_true_bound() {
    let mut problem = Problem::new(&rugged(&mut seeded(3, 9), 9, 2), &Restrictions::none(9));
    let optimum = crate::exact::tests::plain_dp(&problem).unwrap();
    for backend in backends() {
        let run = |problem: &Problem| {
            solve(problem, None, Formulation::Family, backend, &Control::default()).unwrap().0
        };
        problem.most_work = None;
        let needed = run(&problem).work;
        for most in [0, needed / 2] {
            problem.most_work = Some(most);
            let solution = run(&problem);
            assert_eq!(
                (solution.stop, solution.work),
                (Some(Stop::WorkLimit), most),
                "{backend:?}"
            );
            assert!(solution.score().unwrap() <= optimum + 1e-9 && optimum <= solution.bound);
        }
    }
}
