use crate::data::rules::{Notices, Rules};
use crate::data::{Columns, Form, Series, Table, Watch, sheet_of};
use crate::run::{Control, Random, seeded};
use itertools::Itertools;
use rand::Rng;
use rand::seq::SliceRandom;
use rand_distr::StandardNormal;

type Named = Vec<(String, Vec<f64>)>;

fn read_with(columns: &Named, rules: Rules) -> Table {
    let rules = Rules { measure: Columns::Judged, is_for_a_score: true, ..rules };
    let series = columns.iter().map(|(name, cells)| Series::numbers(name, cells.clone())).collect();
    let watch = Watch::new("t", &Control::default());
    let sheet = sheet_of(series, 2, &rules, &watch).unwrap();
    Table::from_sheet(sheet, &rules, &watch, &mut Notices::default()).unwrap()
}

/// Each variable's kind and cuts, in the order of their names.
fn choices(table: &Table) -> Vec<(Form, Vec<f64>)> {
    let variables = table.schema().variables.into_iter().sorted_by_key(|v| v.name.clone());
    variables.map(|variable| (variable.kind, variable.cuts)).collect()
}

fn kinds(columns: &Named) -> Vec<Form> {
    read_with(columns, Rules::default()).schema().variables.iter().map(|v| v.kind).collect()
}

fn named(columns: impl IntoIterator<Item = Vec<f64>>) -> Named {
    columns.into_iter().enumerate().map(|(place, cells)| (format!("v{place:03}"), cells)).collect()
}

fn normals(rows: usize, random: &mut Random) -> Vec<f64> {
    (0..rows).map(|_| random.sample(StandardNormal)).collect()
}

fn plus_noise(signal: impl Iterator<Item = f64>, random: &mut Random) -> Vec<f64> {
    signal.map(|x| x + random.sample::<f64, _>(StandardNormal)).collect()
}

fn codes(rows: usize, values: u32, random: &mut Random) -> Vec<f64> {
    (0..rows).map(|_| random.random_range(0..values).into()).collect()
}

/// Ratings from 1 to `top` of one trait.
fn ratings(items: usize, top: f64, rows: usize, random: &mut Random) -> Vec<Vec<f64>> {
    let shared = normals(rows, random);
    let rate = |x: f64| (x * top / 5.0 + top / 2.0).ceil().clamp(1.0, top);
    let item = |_| plus_noise(shared.iter().copied(), random).into_iter().map(rate).collect();
    (0..items).map(item).collect()
}

#[test]
fn ratings_are_numbers_however_many_the_rows() {
    for (top, rows) in [(4.0, 200), (5.0, 80), (5.0, 1000), (7.0, 20_000), (11.0, 300)] {
        let columns = named(ratings(6, top, rows, &mut seeded(1, 0)));
        assert_eq!(kinds(&columns), [Form::Continuous; 6], "{top} {rows}");
    }
}

#[test]
fn codes_are_states_and_counts_are_numbers() {
    let random = &mut seeded(2, 0);
    for values in [3, 6, 12] {
        let (code, count) = (codes(600, values, random), codes(600, values, random));
        let effect = |row: usize| 2.0 * (code[row] % 2.0) + count[row] * 3.0 / f64::from(values);
        let outcome = plus_noise((0..600).map(effect), random);
        let expected = [Form::Discrete, Form::Continuous, Form::Continuous];
        assert_eq!(kinds(&named([code, count, outcome])), expected, "{values}");
    }
}

#[test]
fn ordered_codes_among_other_codes_stay_states() {
    let random = &mut seeded(3, 0);
    let mut columns = ratings(2, 3.0, 300, random);
    assert_eq!(kinds(&named(columns.clone())), [Form::Continuous; 2]);
    columns.extend((0..4).map(|_| codes(300, 2, random)));
    assert_eq!(kinds(&named(columns)), [Form::Discrete; 6]);
}

#[test]
fn nearly_equal_codes_are_not_taken_for_a_close_regression() {
    let random = &mut seeded(4, 0);
    let level =
        (0..500).map(|_| [0.0, 3.0, 3.0, 3.0, 3.0, 3.0, 2.0, 1.0][random.random_range(0..8)]);
    let level = level.collect_vec();
    let mut reading = || {
        level
            .iter()
            .map(|&x| if random.random_bool(0.01) { (x - 1.0f64).abs() } else { x })
            .collect()
    };
    assert_eq!(kinds(&named([reading(), reading(), reading()])), [Form::Discrete; 3]);
}

#[test]
fn only_the_cause_of_a_curve_is_binned() {
    let random = &mut seeded(5, 0);
    let x = normals(300, random);
    let curve = plus_noise(x.iter().map(|x| 2.0 * x * x), random);
    let line = plus_noise(x.iter().map(|x| x * 0.1), random);
    let columns = named([x, curve, line]);
    assert_eq!(kinds(&columns), [Form::Binned, Form::Continuous, Form::Continuous]);
    let declared = Rules { continuous: vec!["v000".into()], ..Rules::default() };
    assert!(read_with(&columns, declared).columns[0].is_measured());
}

#[test]
fn straight_relations_with_others_hide_no_curve() {
    for rows in [200, 3000] {
        let random = &mut seeded(9, 0);
        let before = normals(rows, random);
        let x = plus_noise(before.iter().map(|w| 2.0 * w), random);
        let curve = plus_noise(x.iter().map(|x| 3.0 * x.abs().min(3.0)), random);
        let expected = [Form::Continuous, Form::Binned, Form::Continuous];
        assert_eq!(kinds(&named([before, x, curve])), expected, "{rows}");
    }
}

#[test]
fn a_bend_that_groups_make_is_no_curve() {
    let random = &mut seeded(10, 0);
    let group = codes(600, 3, random);
    let x = plus_noise(group.iter().map(|group| 4.0 * group), random);
    let y = plus_noise(group.iter().map(|group| 2.0 * (group % 2.0)), random);
    let rules = Rules { discrete: vec!["v000".into()], ..Rules::default() };
    assert!(read_with(&named([group, x, y]), rules).columns[1..].iter().all(|c| c.is_measured()));
}

#[test]
fn noise_has_no_curves() {
    for (rows, width) in [(12, 30), (20, 60), (50, 60), (200, 30)] {
        let random = &mut seeded(6, 0);
        let columns = named((0..width).map(|_| normals(rows, random)));
        assert_eq!(kinds(&columns), vec![Form::Continuous; width], "{rows}");
    }
}

/// Weak relations of every kind, with gaps, so that many choices are close.
fn borderline(rows: usize, random: &mut Random) -> Named {
    let strength = 5.0 / (rows.min(5000) as f64).sqrt();
    let (x, a, b) = (normals(rows, random), codes(rows, 5, random), codes(rows, 10, random));
    let effect = |row: usize| x[row].powi(2) + a[row] / 3.0 + a[row] % 2.0 + 2.0 * (b[row] % 2.0);
    let y = plus_noise((0..rows).map(|row| strength * effect(row)), random);
    let mut columns = [x, a, b, y];
    let cells = columns.iter_mut().flatten();
    cells.filter(|_| random.random_bool(0.05)).for_each(|cell| *cell = f64::NAN);
    named(columns)
}

fn of_rows(columns: &Named, rows: &[usize]) -> Named {
    let select = |cells: &[f64]| rows.iter().map(|&row| cells[row]).collect();
    columns.iter().map(|(name, cells)| (name.clone(), select(cells))).collect()
}

#[test]
fn no_order_matters_and_counts_give_the_expanded_tables_choices() {
    let mut outcomes = Vec::new();
    for seed in 0..24 {
        let (random, rows) = (&mut seeded(seed, 0), if seed % 6 == 0 { 6000 } else { 200 });
        let mut columns = borderline(rows, random);
        let counts = (0..rows).map(|row| 1 + usize::from(row % 4 == 0)).collect_vec();
        let mut expanded = (0..rows).flat_map(|row| vec![row; counts[row]]).collect_vec();
        let expected = choices(&read_with(&of_rows(&columns, &expanded), Rules::default()));

        expanded.shuffle(random);
        columns.shuffle(random);
        assert_eq!(choices(&read_with(&of_rows(&columns, &expanded), Rules::default())), expected);

        columns.push(("times".into(), counts.iter().map(|&count| count as f64).collect()));
        let mut counted = Rules::default();
        counted.roles.counts = Some("times".into());
        assert_eq!(choices(&read_with(&columns, counted)), expected);
        outcomes.push(expected.into_iter().map(|choice| choice.0).collect_vec());
    }
    outcomes.dedup();
    assert!(outcomes.len() > 8, "{outcomes:?}");
}

#[test]
fn rows_that_weigh_next_to_nothing_have_no_say() {
    let random = &mut seeded(7, 0);
    let code = codes(800, 5, random);
    let effect = |row: usize| if row < 400 { code[row] } else { 6.0 * (code[row] % 2.0) };
    let outcome = plus_noise((0..800).map(effect), random);
    for (first_half, expected) in [(1e3, Form::Continuous), (1e-3, Form::Discrete)] {
        let weights = (0..800).map(|row| if row < 400 { first_half } else { 1.0 }).collect();
        let mut rules = Rules::default();
        rules.roles.weights = Some("v002".into());
        let table = read_with(&named([code.clone(), outcome.clone(), weights]), rules);
        assert_eq!(choices(&table)[0].0, expected);
    }
}

#[test]
fn whole_numbers_keep_their_values_and_gaps() {
    let random = &mut seeded(8, 0);
    let mut dose = codes(100, 4, random).iter().map(|x| x * x * 10.0).collect_vec();
    let response = plus_noise(dose.iter().map(|x| x / 10.0), random);
    dose[3] = f64::NAN;
    let table = read_with(&named([dose.clone(), response]), Rules::default());
    let bits = |values: &[f64]| values.iter().map(|value| value.to_bits()).collect_vec();
    assert_eq!(bits(table.columns[0].values.as_ref().unwrap()), bits(&dose));
    let seen = table.schema().variables.into_iter().map(|v| (v.seen, v.least)).collect_vec();
    assert_eq!(seen, [(vec![0.0, 10.0, 40.0, 90.0], Some(0.0)), (vec![], None)]);
    assert!(table.design.fills_gaps);
}
