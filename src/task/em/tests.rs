use super::*;
use crate::data::Interventions;
use crate::graph::VarSet;
use crate::heuristic::Algorithm;
use crate::network::testing::{Kinds, random_mixed, with_gaps};
use crate::outcome::{EdgeSupport, Loss};
use crate::run::seeded;
use crate::score::Scorer;
use crate::task::Settings;
use crate::task::annotate::conclude;
use crate::task::learn::solve;
use crate::testing::{all_dags, brute_force, random_knowledge};
use itertools::Itertools;

const KINDS: [Kinds; 3] = [Kinds::Discrete, Kinds::Gaussian, Kinds::Degenerate];

fn sampled(seed: u64, variables: usize, rows: usize, gaps: f64) -> Table {
    let random = &mut seeded(seed, 0);
    let whole =
        random_mixed(random, variables, KINDS[seed as usize % 3]).sample(rows, random).unwrap();
    if gaps > 0.0 { with_gaps(whole, gaps, random) } else { whole }
}

fn plan_of(table: &Table, settings: Settings) -> Plan {
    Plan::for_table(table, &settings, &Control::default()).unwrap().1
}

#[test]
fn the_last_round_is_the_optimum_of_the_table_that_files_get_and_orders_do_no_better() {
    let control = &Control::default();
    for seed in 0..3 {
        let table = sampled(seed, 4, 60, 0.03);
        let outcome = solve(&table, &Settings::default(), control).unwrap();
        let last = outcome.em().unwrap().last_round.unwrap();
        assert_eq!((outcome.status, last.status), (Status::Heuristic, Status::Optimal));

        let plan = plan_of(&table, Settings::default());
        let (filled, _) = completed(&table, &plan, control).unwrap();
        let scorer = Scorer::new(&filled, plan.function);
        let optimum = brute_force(4, |dag| Some(scorer.total(dag))).unwrap();
        assert!((last.bound.unwrap() - optimum).abs() < 1e-5, "seed {seed}");
        assert!((filled.size() - 60.0).abs() < 1e-9);

        let orders = solve(&table, &Settings::default().algorithm(Algorithm::Orders), control);
        assert!(outcome.score >= orders.unwrap().score, "seed {seed}");
    }
}

#[test]
fn a_few_blanks_take_one_start_and_one_exact_solve() {
    for seed in 0..3 {
        let outcome =
            solve(&sampled(seed, 5, 400, 0.002), &Settings::default(), &Control::default());
        let report = outcome.unwrap().em().unwrap().clone();
        assert!(report.converged && report.starts == 1 && report.rounds <= 4, "{report:?}");
    }
}

#[test]
fn any_budget_gives_a_checked_result_and_is_kept() {
    let (table, control) = (sampled(0, 14, 300, 0.1), &Control::default());
    let plan = plan_of(&table, Settings::default().top(3).edge_support(true));
    let spent = [0, 100_000_000].map(|work| {
        let allowance = Allowance { climbs: work, exact: work, rivals: work };
        let (found, _) = run(&table, &plan, allowance, control).unwrap();
        let spent = found.stats.work;
        let outcome = conclude(found, Source::Table(&table), &plan, control).unwrap();
        assert!(outcome.status == Status::Heuristic && !outcome.em().unwrap().converged);
        let is_exact = |edge: &EdgeSupport| matches!(edge.if_absent, Loss::Exact(_));
        let is_whole = work > 0 && outcome.edge_support().unwrap().iter().all(is_exact);
        let tells =
            |note: &Note| note.kind() == NoteKind::Unfinished || note.contains("not the one shown");
        assert!(is_whole || outcome.notes.iter().any(tells), "{work}: {:?}", outcome.notes);
        spent
    });
    assert!(spent[1] <= spent[0] + 4 * 100_000_000, "{spent:?}");
}

/// With gaps in y alone, and y without children, the rows where it is filled hold all the evidence.
#[test]
fn an_edge_is_worth_what_the_observed_cells_say() {
    use crate::data::Column;
    use crate::score::Score;
    let x = (0..100).map(|row| f64::from(row * 37 % 100) / 10.0).collect_vec();
    let y =
        |(row, x): (usize, &f64)| if row < 50 { 0.5 * x + (row * 7 % 5) as f64 } else { f64::NAN };
    let y = Column::measured("y", x.iter().enumerate().map(y).collect());
    let mut table = Table::new(vec![Column::measured("x", x), y]);
    let seen = table.select_rows(&(0..50).collect_vec());
    table.design.fills_gaps = true;
    let settings = Settings::default().score(Score::BicG).top(2).edge_support(true);
    let outcome = solve(&table, &settings, &Control::default()).unwrap();

    let scorer = Scorer::new(&seen, plan_of(&table, settings).function);
    let gain = scorer.local(1, &VarSet::single(0)) - scorer.local(1, &VarSet::new());
    let expected = gain - 2f64.ln() / 2.0;
    let [EdgeSupport { if_absent: Loss::Exact(loss), .. }] = outcome.edge_support().unwrap()[..]
    else {
        panic!("{:?}", outcome.edge_support())
    };
    // The completed table makes it more than twice as much.
    assert!(expected > 10.0 && (loss - expected).abs() < 0.2, "{loss}, not {expected}");
    let classes = &outcome.ranking().unwrap().classes;
    assert_eq!(
        (Some(classes[0].score), classes[0].score - classes[1].score),
        (outcome.score, loss)
    );
    assert!(outcome.notes.iter().any(|note| note.kind() == NoteKind::Completed));
}

#[test]
fn a_rival_that_wins_on_the_observed_cells_becomes_the_result() {
    let (table, control) = (sampled(1, 4, 200, 0.02), &Control::default());
    let plan = plan_of(&table, Settings::default().top(3).edge_support(true));
    let gaps = &mut Gaps::new(&table, 0, control).unwrap();
    gaps.draws = 16;
    let start = gaps.filled_independently();
    let empty = Judged::new(gaps, Dag::empty(4), plan.function, &start, None, control).unwrap();
    // With no work to spare, the first winner has no round of its own.
    for exact in [USUAL.exact, 0] {
        let found = &mut Found::new(None, Pdag::empty(4));
        let allowance = Allowance { exact, ..USUAL };
        let (best, last) =
            last_round::run(found, gaps, empty.clone(), &plan, allowance, control).unwrap();
        assert!(best.score() > empty.score() && last.unwrap().table.is_none() == (exact > 0));
        let [Finding::Ranking(ranking), Finding::EdgeSupport(edges)] = &found.findings[..] else {
            panic!("{:?}", found.findings)
        };
        assert!(ranking.classes[0].dag == best.dag && edges.len() == best.dag.arcs().count());
        assert!(ranking.classes.is_sorted_by(|a, b| a.score >= b.score));
        assert!(exact == 0 || edges.iter().all(|e| matches!(e.if_absent, Loss::Exact(0.0..))));
    }
}

#[test]
fn under_mixed_the_analyses_are_those_of_brute_force() {
    let control = &Control::default();
    for seed in 0..12 {
        let (mut table, random) = (sampled(3 * seed + 2, 4, 120, 0.0), &mut seeded(seed, 1));
        if seed % 3 == 1 {
            let regimes = vec![VarSet::new(), VarSet::single(seed as usize % 4)];
            let of_row = (0..120).map(|row| u32::from(row % 4 == 0)).collect();
            table.design.interventions = Some(Interventions { regimes, of_row });
        }
        let knowledge = random_knowledge(random, 4, seed as usize % 2);
        let plan = plan_of(&table, Settings::default().top(6).edge_support(true));
        let plan = Plan { stated: knowledge.clone(), knowledge, ..plan };
        let outcome = solve::solve(Source::Table(&table), &plan, control).unwrap();

        let scorer = Scorer::new(&table, plan.function);
        let legal = all_dags(4).iter().filter(|dag| plan.knowledge.admits(dag));
        let classes = legal.into_group_map_by(|dag| Pdag::interventional(dag, table.regimes()));
        let best =
            |members: &[&Dag]| members.iter().map(|dag| scorer.total(dag)).fold(f64::MIN, f64::max);
        let classes = classes.into_values().map(|members| (best(&members), members));
        let classes = classes.sorted_by(|a, b| b.0.total_cmp(&a.0)).collect_vec();
        let ranking = outcome.ranking().unwrap();
        assert_eq!(ranking.proved, 6, "seed {seed}");
        assert!(ranking.classes.iter().zip(&classes).all(|(a, b)| (a.score - b.0).abs() < 1e-5));
        let check = |loss: Loss, lacks: &dyn Fn(&Dag) -> bool| match (
            loss,
            classes.iter().find(|class| class.1.iter().any(|dag| lacks(dag))),
        ) {
            (Loss::Exact(loss), Some(rival)) => {
                assert!((classes[0].0 - rival.0 - loss).abs() < 1e-5, "seed {seed}")
            }
            other => assert_eq!(other, (Loss::Required, None), "seed {seed}"),
        };
        for &EdgeSupport { from, to, if_absent, if_not_directed } in outcome.edge_support().unwrap()
        {
            check(if_absent, &|dag| !dag.adjacent(from, to));
            if_not_directed.into_iter().for_each(|loss| check(loss, &|dag| !dag.has_arc(from, to)));
        }
    }
}
