use super::branch_and_cut::Tree;
use super::cuts::{self, Cut, Weighted};
use super::data::Data;
use super::families::Families;
use super::incumbent::Incumbent;
use super::orders::Orders;
use super::tuning::annealing::{Terms, USUAL_TERMS};
use super::*;
use crate::data::{Column, Table};
use crate::graph::Dag;
use crate::graph::VarSet;
use crate::knowledge::Restrictions;
use crate::outcome::optimality_tolerance;
use crate::run::{Control, seeded};
use crate::run::{Random, Stop};
use crate::score::{Candidates, Family, Request, Score, ScoreFunction, score_families};
use crate::testing::{all_dags, brute_force, random_candidates, random_knowledge};
use itertools::Itertools;
use rand::prelude::*;
use std::cell::RefCell;

const METHODS: [Method; 3] = [Method::BranchAndCut, Method::Dp, Method::Both];

fn random_problem(random: &mut Random, variables: usize, per_variable: usize) -> Problem {
    let scale = 10f64.powi(random.random_range(0..=8));
    let candidates = random_candidates(random, variables, per_variable, scale);
    let statements = *[0, 0, 1, 3].choose(random).unwrap();
    Problem::new(&candidates, &random_knowledge(random, variables, statements))
}

pub fn unpruned(table: &Table, function: ScoreFunction, statements: usize, seed: u64) -> Problem {
    let knowledge = &random_knowledge(&mut seeded(seed, 1), table.variables(), statements);
    let (max_parents, margin) = (Some(3), f64::INFINITY);
    let request =
        Request { function, max_parents, knowledge, margin, children: None, most_work: None };
    Problem::new(&score_families(table, &request, &Control::default()).unwrap(), knowledge)
}

fn assert_proves(problem: &Problem, method: Method, expected: Option<f64>, seed: u64) {
    let solution = solve(problem, method, &Control::default()).unwrap();
    assert_eq!(solution.stop, None);
    assert_eq!(solution.best.is_some(), expected.is_some(), "seed {seed}, {method:?}");
    if let Some(((dag, score), expected)) = solution.best.zip(expected) {
        let tolerance = optimality_tolerance(expected);
        assert_eq!(problem.feasible_score(&dag), Some(score));
        assert!(
            (score - expected).abs() <= tolerance,
            "seed {seed}, {method:?}: {score}, not {expected}"
        );
        assert!(solution.bound >= expected && solution.bound <= score + tolerance, "seed {seed}");
    }
}

/// The plainest subset DP, which shares nothing with the solvers.
pub fn plain_dp(problem: &Problem) -> Option<f64> {
    let mut best = vec![f64::NEG_INFINITY; 1 << problem.variables()];
    best[0] = 0.0;
    for set in 1..best.len() {
        for last in crate::graph::bits(set as u64) {
            let before = (set ^ 1 << last) as u64;
            let needed = problem.knowledge.required_neighbours(last).word(0) & before;
            let fits = |parents: u64| parents & !before == 0 && needed & !parents == 0;
            if let Some(family) =
                problem.candidates.families[last].iter().find(|f| fits(f.parents.word(0)))
            {
                best[set] = best[set].max(best[before as usize] + family.score);
            }
        }
    }
    best.pop().filter(|score| score.is_finite())
}

#[test]
fn every_method_agrees_with_brute_force() {
    for seed in 0..500 {
        let random = &mut seeded(seed, 0);
        let variables = *[2, 3, 4, 4, 4, 5].choose(random).unwrap();
        let problem = random_problem(random, variables, 10);
        let expected = brute_force(variables, |dag| problem.feasible_score(dag));
        METHODS.into_iter().for_each(|method| assert_proves(&problem, method, expected, seed));
    }
}

#[test]
fn every_method_agrees_with_a_plain_dp() {
    for seed in 0..120 {
        let random = &mut seeded(seed, 1);
        let variables = if seed % 12 == 0 { 17 } else { random.random_range(6..=12) };
        let per_variable = *[3, 12, 40].choose(random).unwrap();
        let problem = random_problem(random, variables, per_variable);
        let expected = plain_dp(&problem);
        METHODS.into_iter().for_each(|method| assert_proves(&problem, method, expected, seed));
    }
}

#[test]
fn extreme_scores_get_a_true_bound_and_a_proof() {
    for seed in 0..400 {
        let random = &mut seeded(seed, 6);
        let variables = random.random_range(3..=9);
        let mut candidates = random_candidates(random, variables, 5, 10.0);
        let huge = 10f64.powi(random.random_range(9..=15));
        for list in &mut candidates.families {
            match (seed % 2, list.last_mut()) {
                (0, Some(worst)) if random.random_bool(0.4) => worst.score = -huge,
                (0, _) => {}
                _ => list.iter_mut().for_each(|family| family.score -= huge),
            }
        }
        let statements = random.random_range(0..3);
        let problem = Problem::new(&candidates, &random_knowledge(random, variables, statements));
        let expected = plain_dp(&problem);
        METHODS.into_iter().for_each(|method| assert_proves(&problem, method, expected, seed));
    }
}

#[test]
fn a_huge_penalty_that_every_graph_pays_ends_the_search_at_once() {
    for seed in 0..10 {
        let mut lists = random_candidates(&mut seeded(seed, 8), 11, 12, 10.0).families;
        for list in &mut lists {
            list.retain(|family| !family.parents.is_empty());
            list.push(Family { parents: VarSet::new(), score: -1e15 });
        }
        let candidates = Candidates::new(crate::testing::names(11), lists);
        let problem = Problem::new(&candidates, &Restrictions::none(11));
        assert_proves(&problem, Method::BranchAndCut, plain_dp(&problem), seed);
        let nodes = solve(&problem, Method::BranchAndCut, &Control::default()).unwrap().nodes;
        assert!(nodes < 500, "seed {seed}: {nodes}");
    }
}

#[test]
fn a_floor_hides_only_what_lies_below_it() {
    for seed in 0..90 {
        let random = &mut seeded(seed, 7);
        let per_variable = *[2, 4, 20].choose(random).unwrap();
        let mut problem = random_problem(random, 10, per_variable);
        let Some(optimum) = plain_dp(&problem) else { continue };
        let step = 1e-4 * optimum.abs();
        let method = METHODS[seed as usize % 3];
        problem.floor = optimum + step;
        assert_eq!(solve(&problem, method, &Control::default()).unwrap().bound, problem.floor);
        problem.floor = optimum - step;
        assert_proves(&problem, method, Some(optimum), seed);
        let near = plain_dp(&within_reach(&problem, &Control::default()));
        assert_eq!(near, Some(optimum), "seed {seed}");
    }
}

/// Local search nearly always finds the optimum first, which would hide a bound that is too high.
/// So this gives the tree a rival that is worse by a hair, and checks what it claims about that.
#[test]
fn no_bound_or_fixing_removes_the_optimum() {
    for seed in 0..60 {
        let problem = random_problem(&mut seeded(seed, 2), 12, 30);
        let control = Control::default();
        let Some((optimum, score)) = solve(&problem, Method::Dp, &control).unwrap().best else {
            continue;
        };
        let families = Families::new(&problem);
        let (orders, cost) = (Orders::new(&families), families.ideal - score);
        let tolerance = optimality_tolerance(score);
        let mut incumbent = Incumbent::none(&families, tolerance / 50.0);
        incumbent.cost = cost + 10.0 * tolerance;
        let mut tree = Tree::new(&families, &orders, &incumbent);
        let root = tree.solve_root(&mut incumbent, u64::MAX, &control, |incumbent, bound| {
            assert!(bound.min(incumbent.cost) <= cost + tolerance, "seed {seed}");
        });
        for cut in root.cuts {
            assert!(
                optimum.families().map(|(v, p)| cut.coefficient(v, p)).sum::<f64>() <= cut.limit()
            );
        }
        while tree.bound().is_finite() {
            assert_eq!(tree.grow(&mut incumbent, u64::MAX, &control), None);
        }
        assert!(incumbent.cost <= cost + tolerance, "seed {seed}");
    }
}

/// The same where the root anneals at once, with more families than a shortlist holds. Some runs have
/// no room for all their rows.
#[test]
fn annealing_removes_no_optimum_on_any_number_of_threads() {
    let mut annealed = 0;
    for seed in 0..6 {
        let problem = random_problem(&mut seeded(seed, 10), 9, 400);
        let Some(score) = plain_dp(&problem) else { continue };
        let families = &Families::new(&problem);
        let (orders, cost) = (Orders::new(families), families.ideal - score);
        let tolerance = optimality_tolerance(score);
        let bounds = |terms: Terms| {
            let (control, heard) = (Control::default(), RefCell::new(Vec::new()));
            let mut incumbent = Incumbent::none(families, tolerance / 50.0);
            incumbent.cost = cost + 10.0 * tolerance;
            let mut tree = Tree::new(families, &orders, &incumbent);
            tree.annealing = terms;
            tree.solve_root(&mut incumbent, u64::MAX, &control, |incumbent, bound| {
                assert!(bound.min(incumbent.cost) <= cost + tolerance, "seed {seed}");
                heard.borrow_mut().push(bound);
            });
            while tree.bound().is_finite() {
                assert_eq!(tree.grow(&mut incumbent, u64::MAX, &control), None);
            }
            assert!(incumbent.cost <= cost + tolerance, "seed {seed}");
            heard.into_inner()
        };
        let bytes = [1 << 30, 8000][seed as usize % 2];
        let at_once = |threads: usize| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            pool.install(|| bounds(Terms { work: 0, climbs: 0, families: 8, bytes }))
        };
        let heard = at_once(1);
        assert_eq!(heard, at_once(3), "seed {seed}");
        annealed += usize::from(heard != bounds(USUAL_TERMS));
    }
    assert!(annealed > 2, "{annealed}");
}

/// The same on measurements, whose log-determinant cuts have real coefficients. Some tables have fewer
/// rows than columns, and some a column that is nearly a copy.
#[test]
fn no_cut_from_measurements_removes_the_optimum() {
    let mut tried = 0;
    for seed in 0..30 {
        let random = &mut seeded(seed, 9);
        let (variables, rows) = (8, [7, 40, 500][seed as usize % 3]);
        let mut values: Vec<Vec<f64>> = Vec::new();
        for _ in 0..variables {
            let noise = *[1.0, 1.0, 1.0, 1e-3].choose(random).unwrap();
            let mut own = (0..rows).map(|_| noise * random.random_range(-1.0..1.0)).collect_vec();
            for parent in values.choose_multiple(random, 4).collect_vec() {
                let slope = random.random_range(-1.0..1.0);
                own.iter_mut().zip(parent).for_each(|(value, other)| *value += slope * other);
            }
            values.push(own);
        }
        let columns = crate::testing::names(variables).into_iter().zip(values);
        let table = &Table::new(columns.map(|(name, own)| Column::measured(name, own)).collect());
        let function = ScoreFunction { score: Score::BicG, ..ScoreFunction::default() };
        let problem = unpruned(table, function, seed as usize % 2, seed);
        let Some(score) = plain_dp(&problem) else { continue };
        let (families, control, data) =
            (&Families::new(&problem), Control::default(), Data::new(table));
        let (orders, cost) = (Orders::new(families), families.ideal - score);
        let tolerance = optimality_tolerance(score);
        let searches = [None, Some(&data)].map(|data| {
            let mut incumbent = Incumbent::none(families, tolerance / 50.0);
            incumbent.cost = cost + 10.0 * tolerance;
            let mut tree = Tree::new(families, &orders, &incumbent).with_data(data);
            let root = tree.solve_root(&mut incumbent, u64::MAX, &control, |incumbent, bound| {
                assert!(bound.min(incumbent.cost) <= cost + tolerance, "seed {seed}");
            });
            while tree.bound().is_finite() {
                assert_eq!(tree.grow(&mut incumbent, u64::MAX, &control), None);
            }
            assert!(incumbent.cost <= cost + tolerance, "seed {seed}");
            (tree.nodes, root.live)
        });
        tried += usize::from(searches[0] != searches[1]);
    }
    assert!(tried > 5, "{tried}");
}

#[test]
fn no_cut_removes_a_dag_and_each_cuts_off_its_point() {
    let all: VarSet = (0..5).collect();
    let sets = all.subsets().collect_vec();
    let mut kinds = [0; 3];
    for seed in 0..40 {
        let random = &mut seeded(seed, 3);
        let mut point = Vec::new();
        for (child, value) in (0..5).cartesian_product([0.5, 0.3, 0.2]) {
            let parents = sets
                .iter()
                .filter(|set| !set.contains(child) && set.len() <= 3)
                .choose(random)
                .unwrap();
            point.push(Weighted { child, parents, value });
        }
        let found = [
            cuts::violated_clusters(5, &point).iter().map(|set| Cut::cluster(set, 1)).collect(),
            cuts::violated_imset_cuts(5, &point),
            Vec::from_iter(cuts::local_cut(&cuts::by_child(5, &point), &all).0),
        ];
        kinds.iter_mut().zip(&found).for_each(|(count, cuts)| *count += cuts.len());
        for cut in found.iter().flat_map(|cuts| cuts.iter().take(2)) {
            let at_point: f64 =
                point.iter().map(|f| f.value * cut.coefficient(f.child, f.parents)).sum();
            assert!(at_point > cut.limit(), "seed {seed}");
            let activity =
                |dag: &Dag| Some(dag.families().map(|(v, p)| cut.coefficient(v, p)).sum());
            assert_eq!(brute_force(5, activity), Some(cut.limit()), "seed {seed}: {cut:?}");
        }
    }
    assert!(kinds.iter().all(|&count| count > 10), "{kinds:?}");
    assert_eq!(all_dags(5).len(), 29_281);
}

#[test]
fn the_graph_is_the_same_on_any_number_of_threads() {
    for seed in 0..6 {
        let problem = random_problem(&mut seeded(seed, 4), 19, 25);
        for method in METHODS {
            let on = |threads: usize| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                let solution =
                    pool.install(|| solve(&problem, method, &Control::default())).unwrap();
                (solution.best, solution.nodes)
            };
            assert_eq!(on(1), on(3), "seed {seed}, {method:?}");
        }
    }
}

#[test]
fn a_limit_leaves_a_graph_and_a_true_bound() {
    let candidates = random_candidates(&mut seeded(7, 5), 17, 60, 10.0);
    let problem = Problem::new(&candidates, &Restrictions::none(17));
    let optimum = plain_dp(&problem).unwrap();
    let interrupted = Control::default();
    interrupted.interrupt();
    let limits = [
        (interrupted, Stop::Interrupted),
        (Control::default().with_memory_limit(1), Stop::MemoryLimit),
    ];
    for ((control, stop), method) in limits.iter().cartesian_product(METHODS) {
        let solution = solve(&problem, method, control).unwrap();
        assert_eq!(solution.stop, Some(*stop), "{method:?}");
        assert!(solution.score().unwrap() <= optimum && optimum <= solution.bound);
    }
    for kilobytes in [600, 900, 1500] {
        let solution =
            solve(&problem, Method::Dp, &Control::default().with_memory_limit(kilobytes << 10))
                .unwrap();
        assert!(solution.score().unwrap() <= optimum + 1e-9 && optimum <= solution.bound);
    }
}

#[test]
fn a_budget_of_work_is_kept_on_any_number_of_threads_and_leaves_a_true_bound() {
    let candidates = random_candidates(&mut seeded(7, 5), 17, 60, 10.0);
    let part = Problem::new(&candidates, &Restrictions::none(17));
    // Three copies side by side, which share the budget.
    let shifted = |(copy, list): (usize, &Vec<Family>)| {
        let parents = |family: &Family| family.parents.iter().map(|v| v + 17 * copy).collect();
        list.iter().map(|f| Family { parents: parents(f), score: f.score }).collect()
    };
    let lists = (0..3).cartesian_product(&candidates.families).map(shifted).collect();
    let mut problem =
        Problem::new(&Candidates::new(crate::testing::names(51), lists), &Restrictions::none(51));
    let optimum = 3.0 * plain_dp(&part).unwrap();
    for method in METHODS {
        problem.most_work = None;
        let needed = solve(&problem, method, &Control::default()).unwrap().work;
        problem.most_work = Some(0);
        let least = solve(&problem, method, &Control::default()).unwrap().work;
        for most in [0, needed / 10, needed / 3] {
            problem.most_work = Some(most);
            let on = |threads: usize| {
                let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
                pool.install(|| solve(&problem, method, &Control::default())).unwrap()
            };
            let (one, three) = (on(1), on(3));
            assert_eq!(one.stop, Some(Stop::WorkLimit), "{method:?}, {most}");
            assert!(one.work <= least + most * 3 / 2, "{method:?}: {} for {most}", one.work);
            assert!(one.score().unwrap() <= optimum + 1e-9 && optimum <= one.bound);
            assert_eq!((one.best, one.bound, one.work), (three.best, three.bound, three.work));
        }
    }
}

#[test]
fn variables_past_the_first_word_are_solved_too() {
    // Two-way rings whose optimum is known: all arcs one way round but the cheapest.
    let (variables, gain) = (150, |child: usize| 1.0 + ((child * 37 + 5) % 150) as f64);
    let list = |child: usize| {
        let family = |parents, score| Family { parents, score };
        let (before, after) = ((child + variables - 1) % variables, (child + 1) % variables);
        vec![
            family(VarSet::new(), 0.0),
            family(VarSet::single(before), gain(child)),
            family(VarSet::single(after), 0.5),
        ]
    };
    let candidates =
        Candidates::new(crate::testing::names(variables), (0..variables).map(list).collect());
    let expected = (0..variables).map(gain).sum::<f64>() - 1.0;
    assert_proves(
        &Problem::new(&candidates, &Restrictions::none(variables)),
        Method::Both,
        Some(expected),
        0,
    );
}
