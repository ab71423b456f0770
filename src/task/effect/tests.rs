//! Known effects, recovered from simulated tables. `scripts/checks/effects` counts how often
//! intervals cover them.

use super::*;
use crate::analysis::bootstrap::Resampling;
use crate::analysis::effect::Drawn;
use crate::data::Series;
use crate::format::table::ReadOptions;
use crate::knowledge::Knowledge;
use crate::run::{NoteKind, Random, seeded};
use crate::score::Score;
use crate::task::learn::solve;
use itertools::Itertools;
use rand::Rng;
use rand_distr::StandardNormal;

const GAP: f64 = f64::NAN;
const CONFOUNDED: &str = "[z][x|z][y|x:z]";

fn normal(random: &mut Random) -> f64 {
    random.sample(StandardNormal)
}

fn coin(random: &mut Random, chance: f64) -> f64 {
    f64::from(random.random_bool(chance))
}

fn simulated<const N: usize>(
    rows: usize,
    mut row: impl FnMut(&mut Random) -> [f64; N],
) -> Vec<[f64; N]> {
    let random = &mut seeded(7, 0);
    (0..rows).map(|_| row(random)).collect()
}

fn columns<const N: usize>(names: &str, rows: &[[f64; N]]) -> Vec<Series> {
    let column = |(at, name): (usize, &str)| Series::numbers(name, rows.iter().map(|row| row[at]));
    names.split(' ').enumerate().map(column).collect()
}

fn read<const N: usize>(names: &str, rows: &[[f64; N]], options: ReadOptions) -> Table {
    Table::from_series(columns(names, rows), &options, &Control::default()).unwrap()
}

fn table<const N: usize>(names: &str, rows: &[[f64; N]]) -> Table {
    read(names, rows, ReadOptions::default())
}

fn x_on_y() -> EffectOptions {
    EffectOptions::new("x", "y")
}

fn attempt(graph: &Graph, table: &Table, asked: EffectOptions) -> Result<Effect> {
    effect(graph, table, &asked, &Settings::default(), &Control::default())
}

fn drawn(model: &str, table: &Table, asked: EffectOptions) -> Effect {
    attempt(&Graph::read(model).unwrap(), table, asked).unwrap()
}

fn learned(table: &Table, settings: &Settings) -> Graph {
    Graph::from(&solve(table, settings, &Control::default()).unwrap())
}

/// Within three standard errors, of which each is at most `error`.
#[track_caller]
fn assert_finds(found: &Estimate, truth: f64, error: f64) {
    assert!((found.estimate - truth).abs() < 3.0 * found.standard_error, "{found:?}");
    assert!(found.standard_error < error, "{found:?}");
}

fn has_note(found: &Effect, kind: NoteKind, words: &str) -> bool {
    found.notes().iter().any(|note| note.kind() == kind && note.contains(words))
}

/// z, x and y, with an effect of 0.5.
fn linear(random: &mut Random) -> [f64; 3] {
    let z = normal(random);
    let x = z + normal(random);
    [z, x, 0.5 * x + z + normal(random)]
}

/// The same with no effect, and a confounder that acts by its square.
fn curved(random: &mut Random) -> [f64; 3] {
    let z = normal(random);
    [z, z * z + normal(random), z * z + normal(random)]
}

#[test]
fn two_groups_get_the_difference_of_their_means_and_welchs_error() {
    let rows =
        [[0.0, 1.5], [0.0, 2.5], [0.0, 5.0], [1.0, 4.5], [1.0, 6.5], [1.0, 7.5], [1.0, 13.5]];
    let found = drawn("[x][y|x]", &table("x y", &rows), x_on_y());
    let [only] = found.estimates() else { panic!("{found}") };
    assert_eq!(only.contrast, "1 against 0");
    assert!((only.estimate - 5.0).abs() < 1e-12);
    assert!((only.standard_error.powi(2) - (3.25 / 3.0 + 15.0 / 4.0)).abs() < 1e-12);
}

#[test]
fn a_curved_confounder_leaves_no_effect_though_the_learner_bins_it() {
    let rows = simulated(2000, curved);
    assert_finds(&drawn(CONFOUNDED, &table("z x y", &rows), x_on_y()).estimates()[0], 0.0, 0.03);

    let tiers = Knowledge::default().tier(1, ["z"]).tier(2, ["x"]).tier(3, ["y"]);
    let (control, settings) = (&Control::default(), Settings::default().score(Score::Bdeu));
    let result = solve(&table("z x y", &rows), &settings.knowledge(tiers), control).unwrap();
    let binned =
        result.table_from_series(columns("z x y", &rows), ReadOptions::default(), None, control);
    let found = attempt(&Graph::from(&result), &binned.unwrap(), x_on_y()).unwrap();
    assert_finds(&found.estimates()[0], 0.0, 0.03);
}

#[test]
fn an_effect_that_differs_is_averaged_over_the_rows() {
    let by_group = simulated(3000, |random| {
        let z = coin(random, 0.5);
        let x = coin(random, 0.05 + 0.45 * z);
        [z, x, x * (4.0 * z - 1.0) + z + normal(random)]
    });
    assert_finds(
        &drawn(CONFOUNDED, &table("z x y", &by_group), x_on_y()).estimates()[0],
        1.0,
        0.09,
    );
    let by_number = simulated(3000, |random| {
        let z = 2.0 * random.random::<f64>() - 1.0;
        let x = coin(random, 0.25 + 0.2 * z);
        [z, x, x * (1.0 + 3.0 * z) + z + normal(random)]
    });
    assert_finds(
        &drawn(CONFOUNDED, &table("z x y", &by_number), x_on_y()).estimates()[0],
        1.0,
        0.07,
    );
}

#[test]
fn a_small_groups_few_treated_rows_do_not_decide_an_effect_that_is_alike() {
    let rows = simulated(1000, |random| {
        let z = coin(random, 0.4);
        let x = coin(random, 0.02 + 0.5 * z);
        [z, x, x + z + normal(random)]
    });
    // With an effect for each group, the error would be about 0.18.
    let found = drawn(CONFOUNDED, &table("z x y", &rows), x_on_y());
    assert!(found.estimates()[0].standard_error < 0.11, "{found}");
    assert!(!found.to_string().contains("differs"), "{found}");
}

#[test]
fn an_effect_that_is_largest_where_the_groups_overlap_is_not_overstated() {
    let rows = simulated(3000, |random| {
        let z = 2.0 * random.random::<f64>() - 1.0;
        let x = coin(random, 0.5 + 0.45 * z);
        [z, x, x * (2.0 - 3.0 * z * z) + 0.5 * normal(random)]
    });
    assert_finds(&drawn(CONFOUNDED, &table("z x y", &rows), x_on_y()).estimates()[0], 1.0, 0.04);
}

#[test]
fn confounders_that_act_only_together_are_adjusted_for() {
    let model = "[a][b][x|a:b][y|a:b:x]";
    let states = simulated(4000, |random| {
        let (a, b) = (coin(random, 0.5), coin(random, 0.5));
        let x = coin(random, 0.2 + 0.6 * f64::from(a != b));
        [a, b, x, coin(random, 0.1 + 0.6 * f64::from(a != b) + 0.2 * x)]
    });
    let found = drawn(model, &table("a b x y", &states), x_on_y());
    let [no, yes] = found.estimates() else { panic!("{found}") };
    assert_eq!((no.state.as_deref(), yes.state.as_deref()), (Some("0"), Some("1")));
    assert_finds(yes, 0.2, 0.02);
    assert!((no.estimate + yes.estimate).abs() < 1e-9);

    let numbers = simulated(1000, |random| {
        let (a, b) = (normal(random), normal(random));
        [a, b, a * b + normal(random), a * b + normal(random)]
    });
    assert_finds(&drawn(model, &table("a b x y", &numbers), x_on_y()).estimates()[0], 0.0, 0.04);
}

#[test]
fn a_curved_cause_has_a_mean_slope_and_contrasts_of_its_own() {
    let rows = simulated(2000, |random| {
        let x = normal(random);
        [20.0 + 5.0 * x, x * x + normal(random)]
    });
    let slope = drawn("[x][y|x]", &table("x y", &rows), x_on_y());
    assert_finds(&slope.estimates()[0], 0.0, 0.02);
    assert!(has_note(&slope, NoteKind::Adjustment, "is curved"), "{slope}");
    let between = |to| drawn("[x][y|x]", &table("x y", &rows), x_on_y().from("20").to(to));
    assert_finds(&between("30").estimates()[0], 4.0, 0.1);
    assert!(
        between("30").notes().is_empty() && has_note(&between("90"), NoteKind::Overlap, "beyond")
    );
}

#[test]
fn units_and_offsets_cost_no_digits() {
    let rows = simulated(300, linear);
    let moved = rows.iter().map(|&[z, x, y]| [z * 1e-6, x + 1e6, y * 1e9]).collect_vec();
    let [a, b] = [rows, moved].map(|rows| drawn(CONFOUNDED, &table("z x y", &rows), x_on_y()));
    assert!((a.estimates()[0].interval[0] * 1e9 / b.estimates()[0].interval[0] - 1.0).abs() < 1e-6);
}

#[test]
fn counts_give_what_the_expanded_table_gives() {
    let rows = simulated(150, |random| {
        let [z, x, y] = linear(random);
        [z, x, y, f64::from(random.random_range(1..5))]
    });
    let expanded = rows.iter().flat_map(|&[z, x, y, n]| vec![[z, x, y]; n as usize]).collect_vec();
    let counted = read("z x y n", &rows, ReadOptions::default().counts("n"));
    let [a, b] =
        [counted, table("z x y", &expanded)].map(|rows| drawn(CONFOUNDED, &rows, x_on_y()));
    for end in 0..2 {
        assert!((a.estimates()[0].interval[end] - b.estimates()[0].interval[end]).abs() < 1e-7);
    }
}

#[test]
fn survey_weights_give_the_populations_effect() {
    // Half the sample has an effect of 4, and a fifth of the population.
    let rows = simulated(2000, |random| {
        let (is_rare, x) = (coin(random, 0.5), coin(random, 0.5));
        [x, 4.0 * is_rare * x + normal(random), 4.0 - 3.0 * is_rare]
    });
    let weighted = read("x y w", &rows, ReadOptions::default().weights("w"));
    assert_finds(&drawn("[x][y|x]", &weighted, x_on_y()).estimates()[0], 0.8, 0.08);
}

#[test]
fn a_result_brings_its_subjects_whose_repeated_rows_add_nothing() {
    let people = simulated(60, |random| {
        let x = normal(random);
        [x, x + normal(random)]
    });
    let visits =
        people.iter().zip(0..).flat_map(|(&[x, y], id)| [[x, y, f64::from(id)]; 5]).collect_vec();
    let (control, tiers) =
        (&Control::default(), Knowledge::default().tier(1, ["x"]).tier(2, ["y"]));
    let first = read("x y id", &visits, ReadOptions::default().cluster("id"));
    let result = solve(&first, &Settings::default().knowledge(tiers), control).unwrap();
    let again =
        result.table_from_series(columns("x y id", &visits), ReadOptions::default(), None, control);
    let found = attempt(&Graph::from(&result), &again.unwrap(), x_on_y()).unwrap();
    let once = drawn("[x][y|x]", &table("x y", &people), x_on_y());
    let ratio = found.estimates()[0].standard_error / once.estimates()[0].standard_error;
    assert!((0.9..1.1).contains(&ratio) && found.to_string().contains("of 60 subjects"), "{found}");
}

#[test]
fn rows_in_which_a_mediator_was_set_are_left_out() {
    let rows = simulated(900, |random| {
        let (x, is_set) = (normal(random), coin(random, 0.5));
        let m = (1.0 - is_set) * x + normal(random);
        [x, m, m + normal(random), is_set]
    });
    let mut all = columns("x m y", &rows);
    all.push(Series::text("set", rows.iter().map(|row| (row[3] == 1.0).then_some("m"))));
    let options = ReadOptions::default().interventions("set");
    let table = Table::from_series(all, &options, &Control::default()).unwrap();
    assert_finds(&drawn("[x][m|x][y|m]", &table, x_on_y()).estimates()[0], 1.0, 0.08);
}

#[test]
fn gaps_that_depend_on_the_outcome_bias_nothing() {
    let rows = simulated(700, |random| {
        let [z, x, y] = linear(random);
        [z, if y > 0.0 && random.random_bool(0.7) { GAP } else { x }, y]
    });
    let (rows, complete) = (table("z x y", &rows), rows.iter().filter(|row| !row[1].is_nan()));
    let found = drawn(CONFOUNDED, &rows, x_on_y());
    assert_finds(&found.estimates()[0], 0.5, 0.06);
    assert!(found.to_string().contains("imputed 20 times") && complete.count() < 500);
    let on_one = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    assert_eq!(on_one.install(|| drawn(CONFOUNDED, &rows, x_on_y())).to_json(), found.to_json());
}

#[test]
fn gaps_in_a_curved_confounder_keep_its_curve() {
    let rows = simulated(600, |random| {
        let [z, x, y] = curved(random);
        [if random.random_bool(0.3) { GAP } else { z }, x, y]
    });
    assert_finds(&drawn(CONFOUNDED, &table("z x y", &rows), x_on_y()).estimates()[0], 0.0, 0.06);
}

#[test]
fn an_outcome_that_is_missing_by_a_mediator_is_filled_from_it() {
    let rows = simulated(1500, |random| {
        let x = normal(random);
        let m = x + normal(random);
        let y = m + 0.3 * normal(random);
        [x, m, if m > 0.0 && random.random_bool(0.85) { GAP } else { y }]
    });
    let found = drawn("[x][m|x][y|m]", &table("x m y", &rows), x_on_y());
    assert_finds(&found.estimates()[0], 1.0, 0.035);
    assert!(found.to_string().replace('\n', " ").contains("with the help of m"), "{found}");
}

#[test]
fn lines_give_each_possibility_until_knowledge_directs_them() {
    let table = table("z x y", &simulated(1000, linear));
    let graph = learned(&table, &Settings::default());
    let open = attempt(&graph, &table, x_on_y()).unwrap();
    let edge = |other: &str| ("x".to_string(), other.to_string());
    assert!(!open.is_identified() && open.open_edges() == [edge("y"), edge("z")]);
    let [plain, adjusted, none] = open.estimates() else { panic!("{open}") };
    assert_eq!((&*adjusted.directions, &*none.directions), ("x -> y, z -> x", "y -> x"));
    assert_finds(plain, 1.0, 0.04);
    assert_finds(adjusted, 0.5, 0.04);
    assert_eq!((none.estimate, none.interval), (0.0, [0.0; 2]));

    let known = Knowledge::default().tier(1, ["z"]).tier(2, ["x"]).tier(3, ["y"]);
    let settings = Settings::default().knowledge(known);
    let settled = effect(&graph, &table, &x_on_y(), &settings, &Control::default()).unwrap();
    assert!(settled.is_identified() && settled.estimates()[0].estimate == adjusted.estimate);
    let against = effect(
        &Graph::read("[z][y|z][x|y]").unwrap(),
        &table,
        &x_on_y(),
        &settings,
        &Control::default(),
    );
    assert!(against.unwrap_err().to_string().contains("`y` -> `x`, which the knowledge rules out"));
}

#[test]
fn an_earlier_tier_is_adjusted_for_and_a_later_one_never() {
    let rows = simulated(300, |random| std::array::from_fn::<_, 4, _>(|_| normal(random)));
    let known = Knowledge::default().tier(1, ["a"]).tier(2, ["x"]).tier(3, ["b", "y"]);
    let (graph, settings) =
        (Graph::read("[a][b][x][y|b]").unwrap(), Settings::default().knowledge(known));
    let found = effect(&graph, &table("a b x y", &rows), &x_on_y(), &settings, &Control::default())
        .unwrap();
    assert_eq!(found.estimates()[0].adjust_for, ["a"]);
    assert!(found.estimates()[0].standard_error > 0.0 && found.to_string().contains("no path"));
}

#[test]
fn a_cause_that_its_parents_determine_needs_a_graph_that_spares_them() {
    let rows = simulated(500, |random| {
        let (a, b) = (coin(random, 0.3), coin(random, 0.3));
        [a, b, a.max(b), 2.0 * a.max(b) + normal(random)]
    });
    let table = table("a b x y", &rows);
    let spared = drawn("[a][b][x|a:b][y|x]", &table, x_on_y());
    assert_finds(&spared.estimates()[0], 2.0, 0.1);
    assert!(has_note(&spared, NoteKind::Adjustment, "determines it"));
    let error =
        attempt(&Graph::read("[a][b][x|a:b][y|a:b:x]").unwrap(), &table, x_on_y()).unwrap_err();
    assert!(error.to_string().contains("`x` has no variation left"), "{error}");
}

#[test]
fn little_variation_and_no_overlap_get_a_note() {
    let near = simulated(300, |random| {
        let z = normal(random);
        [z, z + 0.1 * normal(random), normal(random)]
    });
    assert!(has_note(
        &drawn(CONFOUNDED, &table("z x y", &near), x_on_y()),
        NoteKind::Overlap,
        "leaves"
    ));
    let apart = simulated(300, |random| {
        let z = coin(random, 0.5);
        [z, z * coin(random, 0.5), normal(random)]
    });
    assert!(has_note(
        &drawn(CONFOUNDED, &table("z x y", &apart), x_on_y()),
        NoteKind::Overlap,
        "lack one side"
    ));
}

#[test]
fn a_rare_outcome_and_a_rare_cause_get_a_note() {
    let rows = simulated(400, |random| [coin(random, 0.015), coin(random, 0.1)]);
    let found = drawn("[x][y|x]", &table("x y", &rows), x_on_y());
    assert!(has_note(&found, NoteKind::Overlap, "`y` is so seldom `1`"), "{found}");
    let rows = simulated(400, |random| [coin(random, 0.01), normal(random)]);
    let found = drawn("[x][y|x]", &table("x y", &rows), x_on_y());
    assert!(has_note(&found, NoteKind::Overlap, "a few rows carry"), "{found}");
}

#[test]
fn an_ordinal_cause_is_compared_by_its_levels() {
    let rows = simulated(400, |random| {
        let level = f64::from(random.random_range(0..3));
        [level, level + normal(random)]
    });
    let codes = rows.iter().map(|row| Some(row[0] as usize));
    let dose = Series::categories("x", ["low", "middle", "high"], codes).ordered(true);
    let all = vec![dose, Series::numbers("y", rows.iter().map(|row| row[1]))];
    let table = Table::from_series(all, &ReadOptions::default(), &Control::default()).unwrap();
    let [step, span] =
        [x_on_y(), x_on_y().from("low").to("high")].map(|asked| drawn("[x][y|x]", &table, asked));
    assert_eq!(step.estimates()[0].contrast, "one level higher");
    assert_eq!(span.estimates()[0].contrast, "high against low");
    assert_finds(&span.estimates()[0], 2.0, 0.15);
}

#[test]
fn a_lagged_cause_acts_through_the_outcomes_own_past() {
    let (mut row, mut x, mut y) = (0, 0.0, 0.0);
    let rows = simulated(2400, |random| {
        x = 0.6 * x + normal(random);
        (row, y) = (row + 1, 0.5 * y + x + normal(random));
        [f64::from((row - 1) / 8), f64::from((row - 1) % 8), x, y]
    });
    let table = read("id t x y", &rows, ReadOptions::default().cluster("id").time("t").lags(1));
    let found =
        attempt(&learned(&table, &Settings::default()), &table, EffectOptions::new("x_lag1", "y"));
    let found = found.unwrap();
    assert_finds(&found.estimates()[0], 0.5 + 0.6, 0.05);
    assert_eq!(found.estimates()[0].adjust_for, ["t", "x_lag2", "y_lag2"]);
}

#[test]
fn a_replicates_estimate_has_the_rows_that_its_graph_was_learned_from() {
    let table = &table("z x y", &simulated(40, linear));
    let learner = &|rows: &Table, _, control: &Control| {
        let again = Drawn::again(table, &mut seeded(3, 5)).rows;
        assert_eq!(rows.columns, table.select_rows(&again).columns);
        solve(rows, &Settings::default(), control)
    };
    let resampling = Resampling { table, seed: 3, learner, replicate_time_limit: None };
    assert_eq!(
        resampling.run(&[5], &Control::default(), &mut |_| Ok(())).unwrap().finished.len(),
        1
    );
}

#[test]
fn replicates_learn_again_under_the_results_knowledge() {
    let table = table("z x y", &simulated(300, linear));
    let known = Knowledge::default().tier(1, ["z"]).tier(2, ["x"]).tier(3, ["y"]);
    let over =
        |settings| attempt(&learned(&table, &settings), &table, x_on_y().replicates(60)).unwrap();
    let found = over(Settings::default().knowledge(known));
    let (given, again) = (&found.estimates()[0], &found.relearned()[0]);
    assert_eq!((again.replicates, again.identified), (60, 60));
    assert!((again.standard_error / given.standard_error - 1.0).abs() < 0.3, "{found}");
    // With no direction known, the interval holds every possibility.
    let open = over(Settings::default());
    let [low, high] = open.relearned()[0].interval;
    assert!(low == 0.0 && high > 1.0 && open.relearned()[0].identified < 10, "{open}");
}

#[test]
fn a_question_that_the_table_cannot_answer_is_refused() {
    let rows = simulated(200, |random| {
        let (a, b) = (normal(random), normal(random));
        [a, b, a + b, coin(random, 0.5), 1.0, a + normal(random)]
    });
    let table = read("a b total x same y", &rows, ReadOptions::default().include("same"));
    let graph = learned(&table, &Settings::default());
    let on_y = |cause| EffectOptions::new(cause, "y");
    for (asked, words) in [
        (on_y("totl"), "no variable `totl`; the nearest is `total`"),
        (on_y("y"), "the same variable"),
        (on_y("total"), "`total` is derived from `a`, `b`"),
        (on_y("same"), "`same` does not vary"),
        (on_y("x").to("2"), "`x` is never `2`; it is `0`, `1`"),
        (on_y("x").from("1").to("1.0"), "are the same"),
        (on_y("a").to("2"), "give both"),
        (on_y("a").from("low").to("2"), "`low` is no number"),
        (on_y("a").replicates(0), "must be"),
    ] {
        let error = attempt(&graph, &table, asked).unwrap_err().to_string();
        assert!(error.contains(words), "{error}");
    }
}
