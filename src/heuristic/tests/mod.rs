mod designs;
mod limits;

use super::fas::Constraints;
use super::search::pairs;
use super::*;
use crate::graph::{Ancestry, Pdag, VarSet};
use crate::knowledge::Statement;
use crate::network::{RandomShape, random_network};
use crate::outcome::{Outcome, Question, Truth, finish};
use crate::run::{ErrorKind, seeded};
use crate::score::Scorer;
use crate::testing::{all_dags, brute_force, random_dag, random_knowledge, random_table};
use itertools::Itertools;
use rand::prelude::*;

/// Every algorithm, and the published RELAX.
fn all_methods() -> Vec<Options> {
    let plain = |&algorithm| Options { algorithm, ..Options::default() };
    let published = Options { published: true, ..Options::default() };
    {
        use Algorithm::*;
        [Relax, Pc, EdgeOpt, Hybrid, HillClimb, Ges, Orders]
    }
    .iter()
    .map(plain)
    .chain([published])
    .collect()
}

/// A heuristic's answer, through the checker.
fn learn(
    table: &Table,
    knowledge: &Restrictions,
    options: &Options,
    control: &Control,
) -> Result<Outcome> {
    let question = Question {
        provenance: options.provenance(),
        truth: Some(Truth::Data(table, options.function)),
        regimes: table.regimes(),
        ..Question::bare(table.names(), knowledge)
    };
    finish(super::learn(table, knowledge, options, control)?, question, control)
}

fn run(table: &Table, options: &Options) -> Outcome {
    learn(table, &Restrictions::none(table.variables()), options, &Control::default()).unwrap()
}

/// Rows from a random network, with no constant column.
pub fn sampled(seed: u64, variables: usize, rows: usize) -> Table {
    let random = &mut seeded(seed, 0);
    let shape = RandomShape { variables, max_parents: 2, max_children: 3, max_states: 3 };
    let mut table = random_network(&shape, random).unwrap().sample(rows, random).unwrap();
    table.columns.iter_mut().for_each(|column| column.cells[..2].copy_from_slice(&[0, 1]));
    table
}

/// Calls back with a search that nothing constrains.
pub fn with_search<T>(table: &Table, action: impl FnOnce(&Search) -> T) -> T {
    let numbering = Numbering { columns: (0..table.variables()).collect() };
    let (knowledge, options) = (Restrictions::none(table.variables()), Options::default());
    Search::with(table, &numbering, &knowledge, &options, &Control::default(), |s| Ok(action(s)))
        .unwrap()
}

/// FAS with d-separation in `truth` for a test.
pub fn oracle_constraints(search: &Search, truth: &Dag) -> Constraints {
    let graph = Ancestry::<1>::new(truth);
    fas::find_constraints(search, &Options::default(), |x, y, given| {
        Some(f64::from(graph.separates(x, y, given.into())))
    })
    .unwrap()
}

#[test]
fn with_an_oracle_pc_always_finds_the_class_and_edge_opt_nearly_always() {
    let mut found = 0;
    for seed in 0..500 {
        let n = 4 + seed as usize % 6;
        let truth = random_dag(&mut seeded(seed, 1), n, 3);
        let class = Pdag::essential(&truth);
        // The rows are unrelated to the truth, so the score gives no help.
        with_search(&sampled(seed, n, 100), |search| {
            let constraints = oracle_constraints(search, &truth);
            let pattern = pc::orient(search, &constraints).unwrap();
            assert_eq!((&pattern.graph, pattern.conflicts.len()), (&class, 0), "seed {seed}");
            found += usize::from(Pdag::essential(&relax::edge_opt(search, &constraints)) == class);
        });
    }
    println!("EDGE-OPT found {found} of 500 classes");
    assert!(found >= 490, "{found} of 500");
}

#[test]
fn pc_reports_an_edge_that_two_colliders_claim() {
    let mut skeleton = Pdag::empty(4);
    (0..3).for_each(|v| skeleton.set_line(v, v + 1));
    let marginal =
        [&[2, 3][..], &[3], &[], &[]].map(|later| later.iter().copied().collect()).into();
    let constraints = Constraints { skeleton, marginal, sepsets: Default::default() };
    let pattern =
        with_search(&sampled(0, 4, 50), |search| pc::orient(search, &constraints).unwrap());
    assert_eq!(pattern.conflicts, [(1, 2)]);
    assert_eq!(pattern.graph.arrows().collect_vec(), [(0, 1), (3, 2)]);
    assert!(pattern.graph.has_line(1, 2) && pattern.member().is_none());
}

#[test]
fn every_method_keeps_the_knowledge_and_none_beats_the_optimum() {
    let (mut impossible, mut missed) = (0, 0);
    for seed in 0..400 {
        let random = &mut seeded(seed, 0);
        let n = if seed % 4 == 0 { 5 } else { 4 };
        let table = random_table(random, n, 150);
        let knowledge = random_knowledge(random, n, seed as usize % 7);
        let max_parents = *[None, Some(0), Some(1), Some(1), Some(2)].choose(random).unwrap();
        let scorer = Scorer::new(&table, ScoreFunction::default());
        let optimum_within = |limit: Option<usize>| {
            brute_force(n, |dag| {
                let fits = dag.families().all(|(_, p)| p.len() <= limit.unwrap_or(n));
                (fits && knowledge.admits(dag)).then(|| scorer.total(dag))
            })
        };
        let (limited, unlimited) = (optimum_within(max_parents), optimum_within(None));
        impossible += usize::from(limited.is_none());
        for options in all_methods() {
            let options = Options { max_parents, seed, ..options };
            let optimum = if options.algorithm == Algorithm::Pc { unlimited } else { limited };
            let result = learn(&table, &knowledge, &options, &Control::default());
            let Some(optimum) = optimum else {
                assert_eq!(result.unwrap_err().kind(), ErrorKind::Infeasible, "seed {seed}");
                continue;
            };
            let outcome = result.unwrap_or_else(|error| panic!("{options:?}: {error}"));
            assert!(outcome.dag.as_ref().is_none_or(|dag| knowledge.admits(dag)));
            assert!(outcome.score.is_none_or(|score| score <= optimum + 1e-7), "{options:?}");
            if options.algorithm == Algorithm::Orders {
                missed += usize::from(outcome.score.unwrap() < optimum - 1e-6);
            }
            assert!(outcome.essential.arrows().all(|(from, to)| knowledge.allows_arc(from, to)));
            for (a, b) in pairs(n) {
                let constant = table.columns[a].is_constant() || table.columns[b].is_constant();
                if constant || knowledge.requires_edge(a, b) {
                    assert_eq!(outcome.essential.adjacent(a, b), knowledge.requires_edge(a, b));
                }
            }
        }
    }
    assert!((40..250).contains(&impossible), "{impossible}");
    assert!(missed <= 20, "the search over orders missed {missed} optima");
}

/// The graphs with one arc more or fewer.
fn neighbours(dag: &Dag) -> impl Iterator<Item = Dag> {
    let arcs = pairs(dag.variables()).flat_map(|(a, b)| [(a, b), (b, a)]);
    arcs.filter_map(|(parent, child)| {
        let mut next = dag.clone();
        match dag.has_arc(parent, child) {
            true => next.remove_arc(parent, child),
            false => next.add_arc(parent, child),
        }
        next.find_cycle().is_none().then_some(next)
    })
}

#[test]
fn hill_climbing_ends_at_a_local_optimum() {
    for seed in 0..50 {
        with_search(&sampled(seed, 10, 500), |search| {
            let dag = hill_climb(search, Dag::empty(10), Steps::Any);
            let score = search.scorer.total(&dag);
            assert!(neighbours(&dag).all(|next| search.scorer.total(&next) < score + 1e-6));
        });
    }
}

/// GES by its definition: the best graph one arc away from any member of the class.
#[test]
fn ges_takes_the_same_path_as_a_search_over_whole_classes() {
    let classes = all_dags(5).iter().into_group_map_by(|dag| Pdag::essential(dag));
    for seed in 0..60 {
        with_search(&sampled(seed, 5, 2000), |search| {
            let score = |dag: &Dag| search.scorer.total(dag);
            let mut dag = Dag::empty(5);
            for grow in [true, false] {
                while let Some(next) = (classes[&Pdag::essential(&dag)].iter())
                    .flat_map(|member| neighbours(member))
                    .filter(|next| (next.arcs().count() > dag.arcs().count()) == grow)
                    .filter(|next| score(next) > score(&dag) + 1e-6)
                    .max_by(|a, b| score(a).total_cmp(&score(b)))
                {
                    dag = next;
                }
            }
            assert_eq!(Pdag::essential(&ges::search_classes(search)), Pdag::essential(&dag));
        });
    }
}

#[test]
fn the_thread_count_changes_nothing() {
    let table = sampled(2, 12, 400);
    for options in all_methods() {
        let [one, three] = [1, 3].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let outcome = pool.install(|| run(&table, &options));
            (outcome.relaxed().cloned(), outcome.dag.clone(), outcome.essential.clone())
        });
        assert_eq!(one, three, "{options:?}");
    }
}

#[test]
fn a_short_search_from_a_graph_finds_the_parent_that_a_limit_kept_out() {
    let table = designs::drawn(&Dag::from_arcs(5, [(0, 3), (1, 3), (2, 3), (3, 4)]), 0, |_| true);
    let function = ScoreFunction { score: crate::score::Score::BicG, ..ScoreFunction::default() };
    let options = Options { algorithm: Algorithm::Orders, function, ..Options::default() };
    let free = run(&table, &options);
    let limited = run(&table, &Options { max_parents: Some(2), ..options }).dag.clone().unwrap();
    let (mut knowledge, control) = (Restrictions::none(5), Control::default());
    let (dag, score) = improve(&table, &knowledge, function, None, &limited, &control).unwrap();
    assert_eq!(Pdag::essential(&dag), free.essential);
    assert!((score - free.score.unwrap()).abs() < 1e-6 && dag.parents(3).len() == 3);
    assert!(improve(&table, &knowledge, function, None, &dag, &control).is_none());
    knowledge.add(Statement::ForbidAdjacency(0, 3));
    let (dag, _) = improve(&table, &knowledge, function, None, &Dag::empty(5), &control).unwrap();
    assert!(knowledge.admits(&dag));
}
