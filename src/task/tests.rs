use super::settings::WarmStart;
use super::solve::solve;
use super::*;
use crate::data::{Column, Table};
use crate::graph::{Dag, Pdag};
use crate::network::testing::{Kinds, random_mixed, with_gaps};
use crate::outcome::Loss;
use crate::outcome::{BeyondLimit, Completed, Finding, Found, Outcome, Status};
use crate::run::seeded;
use crate::run::{Control, ErrorKind};
use crate::score::{Request, Score, Scorer, score_families};
use crate::testing::{
    all_dags, random_candidates, random_dag, random_function, random_knowledge, random_table,
};
use itertools::Itertools;
use rand::prelude::*;

fn usual(variables: usize) -> Plan {
    let table = random_table(&mut seeded(0, 0), variables, 5);
    Plan::for_table(&table, &Settings::default(), &Control::default()).unwrap().1
}

/// A random table and plan, with every legal DAG and its score, best first.
fn random_case(seed: u64) -> (Table, Plan, Vec<(&'static Dag, f64)>) {
    let random = &mut seeded(seed, 0);
    let variables = *[2, 3, 3, 4, 4, 4, 4, 4, 4, 5].choose(random).unwrap();
    let rows = *[5, 40, 300].choose(random).unwrap();
    let table = random_table(random, variables, rows);
    let knowledge = random_knowledge(random, variables, seed as usize % 3);
    let plan = Plan {
        function: random_function(random),
        max_parents: *[None, Some(1), Some(2)].choose(random).unwrap(),
        solver: *[Solver::Auto, Solver::BranchAndCut].choose(random).unwrap(),
        knowledge: knowledge.clone(),
        stated: knowledge.clone(),
        ..usual(variables)
    };
    let scorer = Scorer::new(&table, plan.function);
    let is_idle = |(a, b): (usize, usize)| {
        [a, b].iter().any(|&v| table.columns[v].arity() == 1) && !knowledge.requires_edge(a, b)
    };
    let is_legal = |dag: &&Dag| {
        dag.families().all(|(_, parents)| parents.len() <= plan.max_parents.unwrap_or(9))
            && knowledge.admits(dag)
            && !dag.arcs().any(is_idle)
    };
    let scored = all_dags(variables).iter().filter(is_legal).map(|dag| (dag, scorer.total(dag)));
    let graphs = scored.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect();
    drop(scorer);
    (table, plan, graphs)
}

fn assert_close(found: f64, expected: f64, seed: u64) {
    assert!((found - expected).abs() < 1e-5, "seed {seed}: {found}, not {expected}");
}

#[test]
fn every_solver_finds_the_optimum_of_a_table_from_any_start() {
    for seed in 0..400 {
        let (table, plan, graphs) = random_case(seed);
        let start = random_dag(&mut seeded(seed, 1), table.variables(), 4);
        let starts = [None, Some(WarmStart::Graph(start)), Some(WarmStart::Relax)];
        let warm_start = &starts[seed as usize / 3 % 3];
        let highs = cfg!(feature = "highs").then_some(Solver::Highs);
        for solver in [Solver::BranchAndCut, Solver::Dp].into_iter().chain(highs) {
            let plan = Plan { solver, warm_start: warm_start.clone(), ..plan.clone() };
            match (solve(Source::Table(&table), &plan, &Control::default()), graphs.first()) {
                (Ok(outcome), Some(best)) => {
                    assert_eq!(outcome.status, Status::Optimal);
                    assert_close(outcome.score.unwrap(), best.1, seed);
                    assert_eq!(outcome.warm_start().is_some(), warm_start.is_some(), "seed {seed}");
                }
                (Err(error), None) => assert_eq!(error.kind(), ErrorKind::Infeasible),
                (result, best) => panic!("seed {seed}, {solver:?}: {result:?}, not {best:?}"),
            }
        }
    }
}

#[test]
fn every_score_and_design_gets_the_optimum_of_brute_force() {
    let mut solved = 0;
    for seed in 0..300 {
        let (table, function) = crate::testing::random_study(&mut seeded(seed, 0), 4);
        let solver = [Solver::Auto, Solver::BranchAndCut, Solver::Dp][seed as usize % 3];
        let settings = Settings { function, solver, ..Settings::default() };
        let Ok(outcome) = super::learn::solve(&table, &settings, &Control::default()) else {
            continue;
        };
        let scorer = Scorer::new(&table, function);
        let best = all_dags(4).iter().map(|dag| scorer.total(dag)).fold(f64::MIN, f64::max);
        assert_eq!(outcome.status, Status::Optimal, "seed {seed}");
        assert_close(outcome.score.unwrap(), best, seed);
        solved += 1;
    }
    assert!(solved > 250, "{solved}");
}

#[test]
fn the_best_classes_are_those_of_brute_force() {
    for seed in 0..200 {
        let (table, plan, graphs) = random_case(seed);
        let count = if table.variables() <= 3 { 20 } else { 2 + seed as usize % 9 };
        let plan = Plan { top: Some(count), ..plan };
        let expected =
            graphs.iter().unique_by(|graph| Pdag::essential(graph.0)).take(count).collect_vec();
        if expected.is_empty() {
            continue;
        }
        let ranking = solve(Source::Table(&table), &plan, &Control::default())
            .unwrap()
            .ranking()
            .unwrap()
            .clone();
        assert_eq!(
            (ranking.classes.len(), ranking.proved),
            (expected.len(), expected.len()),
            "seed {seed}"
        );
        assert!(ranking.classes.iter().map(|class| &class.essential).all_unique());
        ranking
            .classes
            .iter()
            .zip(expected)
            .for_each(|(class, graph)| assert_close(class.score, graph.1, seed));
    }
}

#[test]
fn edge_support_is_that_of_brute_force() {
    for seed in 0..300 {
        let (table, plan, graphs) = random_case(seed);
        let Some(best) = graphs.first() else { continue };
        let plan = Plan { edge_support: true, ..plan };
        let outcome = solve(Source::Table(&table), &plan, &Control::default()).unwrap();
        let check = |loss: Loss, keeps: &dyn Fn(&Dag) -> bool| match (
            loss,
            graphs.iter().find(|graph| keeps(graph.0)),
        ) {
            (Loss::Exact(loss), Some(rival)) => assert_close(loss, best.1 - rival.1, seed),
            (loss, rival) => assert_eq!((loss, rival), (Loss::Required, None), "seed {seed}"),
        };
        let edges = outcome.edge_support().unwrap().clone();
        assert_eq!(edges.len(), outcome.dag.as_ref().unwrap().arcs().count());
        for edge in edges {
            check(edge.if_absent, &|dag| !dag.adjacent(edge.from, edge.to));
            assert_eq!(
                edge.if_not_directed.is_some(),
                outcome.essential.has_arrow(edge.from, edge.to)
            );
            edge.if_not_directed
                .into_iter()
                .for_each(|loss| check(loss, &|dag| !dag.has_arc(edge.from, edge.to)));
        }
    }
}

#[test]
fn classes_are_ranked_from_a_score_file_only_if_it_is_score_equivalent() {
    let (control, plan) = (Control::default(), Plan { top: Some(6), ..usual(5) });
    let table = random_table(&mut seeded(3, 0), 5, 200);
    let unpruned = {
        let Plan { function, max_parents, ref knowledge, .. } = plan;
        let (margin, children, most_work) = (f64::INFINITY, None, None);
        let request = Request { function, max_parents, knowledge, margin, children, most_work };
        score_families(&table, &request, &control).unwrap()
    };
    let classes = |source| {
        solve(source, &plan, &control).map(|outcome| outcome.ranking().unwrap().classes.clone())
    };
    let (from_file, from_data) =
        (classes(Source::Scores(&unpruned)).unwrap(), classes(Source::Table(&table)).unwrap());
    from_file.iter().zip_eq(from_data).for_each(|(a, b)| assert_close(a.score, b.score, 3));

    let arbitrary = random_candidates(&mut seeded(3, 0), 5, 20, 10.0);
    assert!(classes(Source::Scores(&arbitrary)).unwrap_err().to_string().contains("equivalent"));
}

#[test]
fn scoring_cut_short_gives_no_bound() {
    let table = random_table(&mut seeded(0, 0), 12, 100);
    let control = Control::default().with_time_limit(std::time::Duration::ZERO);
    let plan = Plan { top: Some(3), edge_support: true, ..usual(12) };
    let outcome = solve(Source::Table(&table), &plan, &control).unwrap();
    assert_eq!((outcome.status, outcome.bound), (Status::TimeLimit, None));
    assert!(outcome.trace().unwrap().iter().all(|point| point.bound.is_none()));
    assert_eq!(outcome.ranking().unwrap().proved, 0);
    assert!(
        outcome
            .edge_support()
            .unwrap()
            .iter()
            .all(|edge| matches!(edge.if_absent, Loss::Between { .. }))
    );
}

#[test]
fn the_checker_refuses_each_kind_of_wrong_result() {
    let table = random_table(&mut seeded(1, 0), 6, 300);
    let plan = Plan { max_parents: Some(3), ..usual(6) };
    let source = Source::Table(&table);
    let sound = solve::find(source, &plan, None, &Control::default()).unwrap();
    let (parent, child) = sound.dag.as_ref().unwrap().arcs().next().unwrap();
    let refuses_at = |limit, fault: &str, spoil: &dyn Fn(&mut Found)| {
        let mut found = sound.clone();
        spoil(&mut found);
        let plan = Plan { max_parents: limit, ..plan.clone() };
        let error = annotate::conclude(found, source, &plan, &Control::default());
        assert!(error.unwrap_err().to_string().contains(fault), "{fault}");
    };
    let refuses = |fault, spoil: &dyn Fn(&mut Found)| refuses_at(Some(3), fault, spoil);
    refuses("cycle", &|found| found.dag.as_mut().unwrap().add_arc(child, parent));
    refuses_at(Some(0), "too many parents", &|_| {});
    refuses("essential graph", &|found| found.essential.remove_edge(parent, child));
    refuses("scores", &|found| found.score = sound.score.map(|score| score + 1e-4));
    refuses("no scored DAG", &|found| found.score = None);
    refuses("does not prove", &|found| found.bound = sound.score.map(|score| score + 1e-4));
    refuses("below the score", &|found| found.bound = sound.score.map(|score| score - 1e-4));
    let completed = Completed { table: table.clone(), entropy: 1e-4 };
    refuses("scores", &|found| found.completed = Some(completed.clone()));

    let star = Dag::from_arcs(6, (1..6).map(|parent| (parent, 0)));
    let scored = |dag: &Dag| Scorer::new(&table, plan.function).total(dag);
    for (fault, dag, score) in [
        ("cycle", Dag::from_arcs(6, [(0, 1), (1, 0)]), 0.0),
        ("scores", star.clone(), 0.0),
        ("gains nothing", star.clone(), scored(&star)),
        ("within it", Dag::empty(6), scored(&Dag::empty(6))),
    ] {
        let beyond = Finding::BeyondLimit(BeyondLimit { score, dag });
        refuses(fault, &|found| found.findings.push(beyond.clone()));
    }
}

#[test]
fn em_and_its_cross_validation_answer_when_no_time_is_left() {
    let random = &mut seeded(0, 0);
    let whole = random_mixed(random, 5, Kinds::Degenerate).sample(100, random).unwrap();
    let (table, settings) = (with_gaps(whole, 0.1, random), Settings::default().score(Score::Dg));
    let late = &Control::default().with_time_limit(std::time::Duration::ZERO);
    let options = validate::ValidationOptions::default().penalties([1.0, 2.0]);
    let found = validate::cross_validate(&table, &settings, &options, late).unwrap();
    let [trial] = found.trials() else { panic!() };
    assert!(trial.status == Status::TimeLimit && trial.log_likelihood.is_finite());
    assert!(found.to_text().contains("over 1 fold;"));
    let outcome = found.solve_best(&table, late).unwrap();
    assert!(outcome.status == Status::TimeLimit && outcome.dag.is_some());

    let tight = &Control::default().with_memory_limit(table.bytes());
    let refusal = validate::cross_validate(&table, &settings, &options, tight).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::TooLarge);
}

#[test]
fn an_edge_made_by_skipped_questions_is_marked() {
    let random = &mut seeded(2, 0);
    let mut answers = |name: &str| {
        let states = ["no", "yes", "(missing)"].map(String::from).into();
        let cells = (0..400).map(|row| if row < 60 { 2 } else { random.random_range(0..2) });
        Column { missing: Some(2), ..Column::discrete(name, states, cells.collect()) }
    };
    let (a, b) = (answers("a"), answers("b"));
    let copy = Column { name: "copy".into(), ..a.clone() };
    let outcome =
        solve(Source::Table(&Table::new(vec![a, b, copy])), &usual(3), &Control::default())
            .unwrap();
    let touching_b = outcome
        .dag
        .as_ref()
        .unwrap()
        .arcs()
        .filter(|&(from, to)| from == 1 || to == 1)
        .collect_vec();
    assert_eq!((touching_b.len(), &outcome.marks.missingness_edges), (1, &touching_b));
}

#[test]
fn stored_files_are_read_within_the_memory_limit() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, "1\n".repeat(200_000)).unwrap();
    let (long, tight) = (file.path(), &Control::default().with_memory_limit(1 << 20));
    let [map, solution] = ["lp.json", "sol"].map(|end| format!("tests/stored/export-v1.{end}"));
    for read in [
        export::import_within(long, solution, tight),
        export::import_within(map, long, tight),
        Outcome::read_within(long, tight),
    ] {
        assert_eq!(read.unwrap_err().kind(), ErrorKind::TooLarge);
    }
}
