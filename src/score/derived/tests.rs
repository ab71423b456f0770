use super::*;
use crate::data::{WeightKind, Weights};
use crate::knowledge::Statement;
use crate::run::seeded;
use rand::prelude::*;
use rand_distr::StandardNormal;

fn noise(seed: u64, rows: usize, mean: f64, spread: f64) -> Vec<f64> {
    let draws = seeded(seed, 0).sample_iter::<f64, _>(StandardNormal);
    draws.take(rows).map(|draw| mean + spread * draw).collect()
}

fn printed(name: &str, decimals: usize, values: impl IntoIterator<Item = f64>) -> Column {
    let read = |value: f64| format!("{value:.decimals$}").parse().unwrap();
    Column::measured(name, values.into_iter().map(read).collect())
}

fn states(name: &str, arity: u16, seed: u64, rows: usize) -> Column {
    let random = &mut seeded(seed, 1);
    let cells = (0..rows).map(|_| random.random_range(0..arity)).collect();
    Column::discrete(name, (0..arity).map(|state| state.to_string()).collect(), cells)
}

fn found_with(table: &Table, statements: &[Statement]) -> Vec<String> {
    let mut knowledge = Restrictions::none(table.variables());
    statements.iter().for_each(|&statement| knowledge.add(statement));
    let name = |variable: usize| &table.columns[variable].name;
    let line = |d: Derived| {
        format!("{} = {}", name(d.variable), d.from.iter().map(name).sorted().join(" "))
    };
    Derived::find(table, &knowledge, &Control::default()).into_iter().map(line).sorted().collect()
}

fn found(columns: Vec<Column>) -> Vec<String> {
    found_with(&Table::new(columns), &[])
}

/// Three parts, their sum from before they were rounded, and an unrelated column.
fn with_sum(seed: u64, rows: usize) -> Vec<Column> {
    let [a, b, c, d] = [0, 1, 2, 3].map(|part| noise(4 * seed + part, rows, 50.0, 10.0));
    let sum = (0..rows).map(|row| a[row] + b[row] + c[row]).collect_vec();
    [("a", a), ("b", b), ("c", c), ("d", d), ("all", sum)]
        .map(|(name, v)| printed(name, 1, v))
        .into()
}

#[test]
fn a_rounded_total_is_derived_in_any_order_of_columns() {
    for seed in 0..40 {
        let mut columns = with_sum(seed, [40, 300, 3000][seed as usize % 3]);
        columns.shuffle(&mut seeded(seed, 2));
        assert_eq!(found(columns), ["all = a b c"], "seed {seed}");
    }
    assert!(found(with_sum(0, 39)).is_empty());
}

#[test]
fn of_a_copy_in_other_units_the_later_name_is_derived_but_a_close_measurement_is_not() {
    for seed in 0..40 {
        let (heat, error) = (noise(seed, 200, 15.0, 8.0), noise(seed + 99, 200, 0.0, 0.12));
        let celsius = printed("celsius", 1, heat.clone());
        let fahrenheit = printed("fahrenheit", 1, heat.iter().map(|c| 32.0 + 1.8 * c));
        let second = printed("second", 1, heat.iter().zip(&error).map(|(c, e)| c + e));
        assert_eq!(
            found(vec![fahrenheit, celsius, second]),
            ["fahrenheit = celsius"],
            "seed {seed}"
        );
    }
}

#[test]
fn significant_digits_and_single_precision_are_rounding_too() {
    let mass = noise(1, 300, 0.0, 2.0).into_iter().map(f64::exp).collect_vec();
    let digits = |value: f64| format!("{value:.3e}").parse().unwrap();
    let single = |value: f64| f64::from((1e4 + value) as f32);
    for round in [&digits as &dyn Fn(f64) -> f64, &single] {
        let column =
            |name, scale| Column::measured(name, mass.iter().map(|m| round(m * scale)).collect());
        assert_eq!(found(vec![column("kg", 1.0), column("lb", 2.20462)]), ["lb = kg"]);
    }
}

#[test]
fn whole_numbers_are_exact() {
    let months = printed("months", 0, noise(1, 200, 500.0, 100.0));
    let of_months =
        |name, scale| printed(name, 0, months.values.iter().flatten().map(|m| m * scale));
    let columns = vec![of_months("years", 1.0 / 12.0), of_months("weeks", 4.0), months];
    assert_eq!(found(columns), ["weeks = months"]);
}

#[test]
fn no_source_is_itself_derived() {
    let mut columns = with_sum(1, 200);
    let values = |v: usize, scale: f64| columns[v].values.iter().flatten().map(move |x| x * scale);
    let more = [printed("mean", 4, values(4, 1.0 / 3.0)), printed("a2", 1, values(0, 2.0))];
    columns.extend(more);
    assert_eq!(found(columns), ["a2 = a", "all = a b c", "mean = a b c"]);
}

#[test]
fn knowledge_chooses_which_is_derived() {
    let table = Table::new(with_sum(1, 200));
    let after = [Statement::ForbidArc(1, 0), Statement::ForbidArc(1, 4)];
    assert_eq!(found_with(&table, &after), ["b = a all c"]);
    let [other] = &found_with(&table, &[Statement::RequireArc(4, 3)])[..] else { panic!() };
    assert!(!other.starts_with("all") && other.contains("all"), "{other}");
    assert!(
        found_with(
            &table,
            &[4, 1, 2]
                .map(|v| Statement::ForbidAdjacency(0, v))
                .into_iter()
                .chain([Statement::ForbidAdjacency(1, 2), Statement::ForbidAdjacency(4, 2)])
                .collect_vec()
        )
        .is_empty()
    );
}

#[test]
fn functions_of_states_are_derived() {
    let [town, size, colour] = [("town", 8), ("size", 3), ("colour", 2)]
        .map(|(name, arity)| states(name, arity, arity.into(), 300));
    let (heights, base) = (noise(1, 8, 500.0, 200.0), printed("base", 2, noise(2, 300, 20.0, 5.0)));
    let altitude = printed("altitude", 1, town.cells.iter().map(|&t| heights[usize::from(t)]));
    let price = (0..300).map(|row| heights[usize::from(2 * size.cells[row] + colour.cells[row])]);
    let paid =
        (0..300).map(|row| base.values.as_ref().unwrap()[row] + f64::from(size.cells[row].pow(2)));
    let (price, paid) = (printed("price", 2, price), printed("paid", 2, paid));
    assert_eq!(
        found(vec![town, size, colour, base, altitude, price, paid]),
        ["altitude = town", "paid = base size", "price = colour size"]
    );
}

#[test]
fn a_total_is_found_in_a_wide_table_and_among_gaps_and_noise_is_not() {
    for (rows, others, gaps) in [(100, 300, 0.0), (400, 60, 0.1)] {
        let mut columns = with_sum(2, rows);
        columns.extend(
            (0..others).map(|v| printed(&format!("_{v}"), 1, noise(100 + v, rows, 0.0, 1.0))),
        );
        let random = &mut seeded(0, 0);
        let cells = columns.iter_mut().flat_map(|column| column.values.iter_mut().flatten());
        cells.filter(|_| random.random_bool(gaps)).for_each(|cell| *cell = f64::NAN);
        let mut table = Table::new(columns);
        table.design.fills_gaps = gaps > 0.0;
        assert_eq!(found_with(&table, &[]), ["all = a b c"], "{rows} rows");
    }
}

#[test]
fn counts_vouch_as_the_rows_that_they_stand_for() {
    let mut table = Table::new(with_sum(3, 30));
    table.design.weights = Some(Weights { kind: WeightKind::Counts, of_row: vec![2.0; 30] });
    assert_eq!(found_with(&table, &[]), ["all = a b c"]);
}
