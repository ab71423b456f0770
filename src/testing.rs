//! Seeded random problems and brute force, shared by the unit tests.

use crate::data::{Column, Interventions, State, Table, WeightKind, Weights};
use crate::graph::{Dag, VarSet};
use crate::knowledge::{Restrictions, Statement};
use crate::run::Random;
use crate::score::{Candidates, Columns, Family, Score, ScoreFunction};
use itertools::Itertools;
use rand::prelude::*;
use std::sync::OnceLock;

/// Every DAG on up to five variables.
pub fn all_dags(variables: usize) -> &'static [Dag] {
    static DAGS: [OnceLock<Vec<Dag>>; 6] = [const { OnceLock::new() }; 6];
    DAGS[variables].get_or_init(|| {
        let mut graphs = vec![Dag::empty(variables)];
        for (a, b) in (0..variables).flat_map(|b| (0..b).map(move |a| (a, b))) {
            for graph in graphs.clone() {
                for arc in [(a, b), (b, a)] {
                    graphs.push(Dag::from_arcs(variables, graph.arcs().chain([arc])));
                }
            }
        }
        graphs.retain(|graph| graph.find_cycle().is_none());
        graphs
    })
}

pub fn names(variables: usize) -> Vec<String> {
    (0..variables).map(|variable| format!("v{variable}")).collect()
}

/// A DAG in which each variable has up to `max_parents` parents.
pub fn random_dag(random: &mut Random, variables: usize, max_parents: usize) -> Dag {
    let mut order = (0..variables).collect_vec();
    order.shuffle(random);
    let mut dag = Dag::empty(variables);
    for (position, &child) in order.iter().enumerate() {
        let size = random.random_range(0..=max_parents);
        let parents: VarSet = order[..position].choose_multiple(random, size).copied().collect();
        dag.set_parents(child, parents);
    }
    dag
}

/// Dependent columns, among them constants and exact copies, which make ties.
pub fn random_table(random: &mut Random, variables: usize, rows: usize) -> Table {
    let mut columns: Vec<Column> = Vec::new();
    for name in names(variables) {
        let arity = *[1, 2, 2, 2, 2, 3, 3, 3, 4, 5].choose(random).unwrap();
        let noise = *[0.0, 0.05, 0.1, 0.2, 0.4].choose(random).unwrap();
        let size = random.random_range(1..=3);
        let parents = columns.choose_multiple(random, size).collect_vec();
        let rule = (0..125).map(|_| random.random_range(0..arity)).collect_vec();
        let mut cell = |row: usize| -> State {
            if parents.is_empty() || random.random_bool(noise) {
                return random.random_range(0..arity);
            }
            rule[parents.iter().fold(0, |key, parent| key * 5 + parent.cells[row] as usize)]
        };
        let cells = (0..rows).map(&mut cell).collect();
        let states = (0..arity).map(|state| format!("s{state}")).collect();
        columns.push(Column { name, states, missing: None, cells, values: None });
    }
    columns.shuffle(random);
    Table::new(columns)
}

/// Statements of every kind, which may contradict each other.
pub fn random_knowledge(random: &mut Random, variables: usize, statements: usize) -> Restrictions {
    use Statement::{ForbidAdjacency, ForbidArc, RequireAdjacency, RequireArc};
    let mut knowledge = Restrictions::none(variables);
    for _ in 0..statements {
        let pair = rand::seq::index::sample(random, variables, 2);
        let kinds = [RequireArc, ForbidArc, RequireAdjacency, ForbidAdjacency];
        knowledge.add(kinds.choose(random).unwrap()(pair.index(0), pair.index(1)));
    }
    knowledge
}

/// The highest score over all DAGs; `score` gives `None` for one that is not allowed.
pub fn brute_force(variables: usize, score: impl Fn(&Dag) -> Option<f64>) -> Option<f64> {
    all_dags(variables).iter().filter_map(score).reduce(f64::max)
}

pub fn random_function(random: &mut Random) -> ScoreFunction {
    let scores = [Score::Bdeu, Score::Bdeu, Score::Bic, Score::Aic, Score::Loglik];
    let ess = *[0.1, 1.0, 10.0].choose(random).unwrap();
    ScoreFunction { score: *scores.choose(random).unwrap(), ess, penalty: 1.0, edge_penalty: 0.0 }
}

/// Local scores that come from no data: not score equivalent, often tied, and at times without the
/// empty parent set. Their size is about `scale`.
pub fn random_candidates(
    random: &mut Random,
    variables: usize,
    per_variable: usize,
    scale: f64,
) -> Candidates {
    let steps = *[4.0, 1e9].choose(random).unwrap();
    let mut list = |child: usize| {
        let others = (0..variables).filter(|&v| v != child).collect_vec();
        let mut sets = vec![VarSet::new(); usize::from(random.random_bool(0.9))];
        for _ in 0..per_variable {
            let size = random.random_range(1..=3);
            sets.push(others.choose_multiple(random, size).copied().collect());
        }
        let score = |parents: VarSet| {
            let luck = (random.random::<f64>() * steps).round() / steps;
            Family { score: scale * (0.25 * parents.len() as f64 + luck - 3.0), parents }
        };
        sets.into_iter().unique().map(score).collect()
    };
    Candidates::new(names(variables), (0..variables).map(&mut list).collect())
}

/// A table with a score that suits it: any of them, and at times with counts, survey weights or
/// experiments. Measurements come on scales from 1e-6, where log-likelihoods are positive, to 1e4.
pub fn random_study(random: &mut Random, variables: usize) -> (Table, ScoreFunction) {
    use Score::*;
    let scores =
        [Bdeu, Bdeu, Bdeu, Bic, Aic, Loglik, BicG, AicG, LoglikG, Bge, BicCg, AicCg, LoglikCg, Dg];
    let function = ScoreFunction {
        edge_penalty: 0.0,
        score: *scores.choose(random).unwrap(),
        ess: *[1.0, 10.0, 100.0].choose(random).unwrap(),
        penalty: *[1.0, 1.0, 0.5, 3.0].choose(random).unwrap(),
    };
    let rows = *[30, 200].choose(random).unwrap();
    let mut table = random_table(random, variables, rows);
    for column in &mut table.columns {
        let is_measured = match function.score.columns() {
            Columns::States => false,
            Columns::Measurements => true,
            Columns::Both | Columns::Judged => random.random_bool(0.5),
        };
        if is_measured {
            let scale = *[1e-6, 0.01, 1.0, 1e4].choose(random).unwrap();
            let scale = if function.score == Bge { f64::min(scale, 1.0) } else { scale };
            let values =
                column.cells.iter().map(|&cell| scale * (f64::from(cell) + random.random::<f64>()));
            *column = Column::measured(&column.name, values.collect());
        }
    }
    let amounts = (0..rows).map(|_| random.random_range(0.1..2.0f64).powi(3)).collect_vec();
    table.design.weights = match random.random_range(0..4) {
        0 => Some(Weights::survey(amounts)),
        1 => Some(Weights {
            kind: WeightKind::Counts,
            of_row: amounts.iter().map(|a| a.ceil()).collect(),
        }),
        _ => None,
    };
    if random.random_bool(0.3) {
        let mut targets = || (0..variables).filter(|_| random.random_bool(0.3)).collect();
        let regimes = vec![VarSet::new(), targets(), targets()];
        let of_row = (0..rows as u32).map(|row| (row % 4).saturating_sub(1)).collect();
        table.design.interventions = Some(Interventions { regimes, of_row });
    }
    (table, function)
}
