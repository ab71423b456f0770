use super::*;
use crate::data::Column;
use crate::exact::model::Formulation;
use crate::graph::VarSet;
use crate::knowledge::{Restrictions, Statement};
use crate::outcome::{Finding, Gap, ProvedTo};
use crate::run::{NoteKind, seeded};
use crate::task::annotate::conclude;
use crate::task::{Settings, Solver};
use crate::testing::{names, random_knowledge, random_study};
use itertools::Itertools;
use rand::Rng;
use std::collections::HashSet;

/// Noisy bits, of which each from the sixth on is a vote of the five before it.
fn votes(variables: usize, rows: usize) -> Table {
    let (random, mut columns) = (&mut seeded(1, 0), Vec::<Column>::new());
    for (place, name) in names(variables).iter().enumerate() {
        let mut cell = |row: usize| match place % 6 == 5 && random.random_bool(0.98) {
            true => columns[place - 5..].iter().map(|c| c.cells[row]).sum::<u16>() / 3,
            false => random.random_range(0..2),
        };
        let cells = (0..rows).map(&mut cell).collect();
        columns.push(Column::discrete(name, vec!["no".into(), "yes".into()], cells));
    }
    Table::new(columns)
}

fn plan(table: &Table, settings: Settings) -> Plan {
    Plan::for_table(table, &settings, &Control::default()).unwrap().1
}

/// The run, once the checker has passed it.
fn run(table: &Table, plan: &Plan, work: u64) -> Reached {
    let control = &Control::default();
    let reached = find(table, plan, None, work, control).unwrap();
    conclude(reached.found.clone(), Source::Table(table), plan, control).unwrap();
    reached
}

fn optimum(table: &Table, plan: &Plan, max_parents: Option<usize>) -> f64 {
    let stated = Plan { max_parents, solver: Solver::Dp, top: None, ..plan.clone() };
    solve::find(Source::Table(table), &stated, None, &Control::default()).unwrap().score.unwrap()
}

fn proved_to(found: &Found) -> Option<ProvedTo> {
    found.findings.iter().find_map(|finding| match finding {
        Finding::ProvedTo(proved) => Some(*proved),
        _ => None,
    })
}

fn is_at_least(score: f64, other: f64) -> bool {
    Gap::new(Some(score), other).is_closed()
}

#[test]
fn a_small_table_is_proved_with_no_limit_whatever_the_budget() {
    let control = &Control::default();
    for seed in 0..40 {
        let random = &mut seeded(seed, 0);
        let (table, function) = random_study(random, 6);
        let settings = Settings { function, ..Settings::default() };
        let Ok((_, free)) = Plan::for_table(&table, &settings, control) else { continue };
        let knowledge = match function.score.definition().distributions.allows_every_arc {
            true => random_knowledge(random, 6, seed as usize % 2),
            false => free.knowledge.clone(),
        };
        let plan = Plan { stated: Restrictions::none(6), knowledge, ..free };
        let Reached { found, limit } = run(&table, &plan, 1);
        assert_eq!((found.status, limit), (Status::Optimal, None), "{seed}");
        assert!(is_at_least(found.score.unwrap(), optimum(&table, &plan, None)), "{seed}");
    }
}

#[test]
fn every_budget_gives_a_true_claim() {
    let table = votes(13, 2000);
    let plan = Plan { top: Some(2), ..plan(&table, Settings::default()) };
    let (best, mut endings) = (optimum(&table, &plan, None), HashSet::new());
    for work in (10..32).map(|power| 1 << power) {
        let Reached { found, limit } = run(&table, &plan, work);
        let (score, proved) = (found.score.unwrap(), proved_to(&found));
        let claim = match proved {
            Some(ProvedTo { max_parents, bound }) => {
                assert_eq!((found.max_parents, found.bound), (Some(None), None));
                assert!(most_parents(found.dag.as_ref().unwrap()) > max_parents);
                assert!(found.notes.iter().any(|note| note.contains("not the one shown")));
                Some((Some(max_parents), bound))
            }
            None => found.bound.map(|bound| (found.max_parents.unwrap(), bound)),
        };
        if let Some((within, bound)) = claim {
            assert_eq!(within, limit);
            assert!(is_at_least(bound, optimum(&table, &plan, within)), "{work}");
        }
        assert!(is_at_least(best, score));
        endings.insert((found.status == Status::Optimal, claim.is_some(), proved.is_some()));
        if limit.is_none() && found.status == Status::Optimal {
            break;
        }
    }
    for ending in [(false, false, false), (false, true, true), (true, true, false)] {
        assert!(endings.contains(&ending), "{ending:?} is not among {endings:?}");
    }
}

#[test]
fn the_limit_is_the_best_graphs_and_at_least_three() {
    // Too little for every set of 22 variables.
    let (table, work) = (votes(22, 1500), BUDGET / 10);
    let (plan, control) = (plan(&table, Settings::default()), &Control::default());
    let Reached { found, limit } = run(&table, &plan, work);
    assert_eq!((found.status, limit), (Status::Optimal, Some(5)));
    let by_orders = heuristic::learn(&table, &plan.knowledge, &orders(&plan), control).unwrap();
    assert!(is_at_least(found.score.unwrap(), by_orders.score.unwrap()));

    let unrelated = table.columns.iter().enumerate().filter(|(place, _)| place % 6 != 5);
    let mut columns = unrelated.map(|(_, column)| column.clone()).collect_vec();
    columns.extend(
        (0..10)
            .map(|copy| Column { name: format!("c{copy}"), ..columns[copy].clone() })
            .collect_vec(),
    );
    let table = Table::new(columns);
    assert_eq!(run(&table, &self::plan(&table, Settings::default()), work).limit, Some(3));
}

#[test]
fn the_limit_rises_when_searching_on_gains() {
    let table = votes(12, 1500);
    let plan = Plan { formulation: Formulation::Pure, ..plan(&table, Settings::default()) };
    let reached = find(&table, &plan, Some(&Dag::empty(12)), BUDGET, &Control::default()).unwrap();
    assert_eq!((reached.found.status, reached.limit), (Status::Optimal, Some(5)));
}

#[test]
fn required_parents_raise_the_limit_or_leave_no_proof() {
    let table = votes(13, 300);
    let mut plan = Plan { formulation: Formulation::Pure, ..plan(&table, Settings::default()) };
    (1..8).for_each(|parent| plan.knowledge.add(Statement::RequireArc(parent, 0)));
    let required: VarSet = (1..8).collect();
    for (work, status) in [(BUDGET, Status::Optimal), (100_000, Status::WorkLimit)] {
        let Reached { found, limit } = run(&table, &plan, work);
        assert!(required.is_subset(found.dag.unwrap().parents(0)));
        assert!(found.status == status && limit.is_none_or(|limit| limit >= 7));
        let is_unfinished = found.notes.iter().any(|note| note.kind() == NoteKind::Unfinished);
        assert_eq!(is_unfinished, status == Status::WorkLimit);
    }
}

#[test]
fn measurements_that_cannot_be_listed_get_a_true_bound_for_any_number_of_parents() {
    let (random, control) = (&mut seeded(0, 0), &Control::default());
    let mut sums = vec![0.0; 200];
    let column = |name| {
        let values = sums.iter().map(|sum| 0.4 * sum + random.random::<f64>()).collect_vec();
        sums.iter_mut().zip(&values).for_each(|(sum, value)| *sum = 0.7 * *sum + value);
        Column::measured(name, values)
    };
    let table = Table::new(names(13).into_iter().map(column).collect());
    let (plan, mut with_both) = (plan(&table, Settings::default()), 0);
    let best = optimum(&table, &plan, None);
    for work in (12..24).map(|power| 1 << power) {
        let found = find_and_bound(&table, &plan, work, control).unwrap();
        conclude(found.clone(), Source::Table(&table), &plan, control).unwrap();
        if found.status != Status::Optimal {
            assert_eq!((found.max_parents, proved_to(&found)), (Some(None), None));
            assert!(is_at_least(found.bound.unwrap(), best), "{work}");
        }
        with_both +=
            found.notes.iter().filter(|note| note.contains("with a parent limit of")).count();
    }
    assert!(with_both > 0);
}

#[test]
fn threads_change_nothing() {
    let table = votes(20, 500);
    let plan = plan(&table, Settings::default());
    for work in [3_000_000, 30_000_000] {
        let [one, four] = [1, 4].map(|threads| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let Reached { found, limit } = pool.install(|| run(&table, &plan, work));
            (found.dag, found.status, found.bound, found.stats.work, limit)
        });
        assert_eq!(one, four);
    }
}
