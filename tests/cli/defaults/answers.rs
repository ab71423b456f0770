//! With no options, tables that hold a trap get the graph that made them.

use crate::support::{Scratch, uniform, with_rows, words};
use itertools::Itertools;
use serde_json::{Value, json};

struct Draws(Box<dyn FnMut() -> f64>);

impl Draws {
    fn uniform(&mut self) -> f64 {
        self.0()
    }

    fn normal(&mut self) -> f64 {
        (0..12).map(|_| self.uniform()).sum::<f64>() - 6.0
    }

    fn below(&mut self, count: u8) -> u8 {
        (self.uniform() * f64::from(count)) as u8
    }
}

fn table(header: &str, rows: usize, mut row: impl FnMut(usize, &mut Draws) -> String) -> Scratch {
    let mut draws = Draws(Box::new(uniform()));
    with_rows(header, rows, |number| row(number, &mut draws))
}

fn solved(scratch: &Scratch) -> Value {
    scratch.json(&words("solve t.csv"))
}

/// Without their directions, in alphabetical order.
fn edges(result: &Value) -> String {
    let arcs: Vec<[String; 2]> = serde_json::from_value(result["dag"].clone()).unwrap();
    arcs.iter().map(|ends| ends.iter().sorted().join("-")).sorted().join(" ")
}

/// The same edges are proved best with the rows and columns reversed, and found with a few blanks.
fn assert_edges(scratch: &Scratch, expected: &str) -> Value {
    let (result, text) = (solved(scratch), scratch.read("t.csv"));
    assert_eq!((edges(&result).as_str(), &result["status"]), (expected, &json!("optimal")));

    let (header, rows) = text.split_once('\n').unwrap();
    let lines = [header].into_iter().chain(rows.lines().rev());
    scratch.write("t.csv", lines.map(|line| line.rsplit(',').join(",") + "\n").join(""));
    let mirrored = solved(scratch);
    assert_eq!(edges(&mirrored), expected);
    let [one, other] = [&result, &mirrored].map(|own| own["score"].as_f64().unwrap());
    assert!((one - other).abs() < 1e-6, "{one}, {other}");

    let blanked = |(number, line): (usize, &str)| match number % 100 {
        9 => format!("{},\n", line.rsplit_once(',').unwrap().0),
        _ => format!("{line}\n"),
    };
    scratch.write("t.csv", text.lines().enumerate().map(blanked).join(""));
    assert_eq!(edges(&solved(scratch)), expected, "with blanks");
    result
}

#[test]
fn nested_categories_make_a_chain() {
    let scratch = table("city,zone,pay,rent", 250, |_, draws| {
        let city = draws.below(9);
        let pay = f64::from(30 + city / 3 * 6) + 4.0 * draws.normal();
        format!("c{city},z{},{pay:.2},{:.2}", city / 3, pay / 2.0 + 2.0 * draws.normal())
    });
    assert_edges(&scratch, "city-zone pay-rent pay-zone");
}

#[test]
fn a_question_that_is_skipped_carries_the_effect() {
    let scratch = table("drinks,often,age,liver", 250, |_, draws| {
        let often = draws.below(6).saturating_sub(2);
        let liver = 4.0 - f64::from(often) / 2.0 + 0.4 * draws.normal();
        format!("d{},o{often},{:.1},{liver:.2}", often.min(1), 50.0 + 9.0 * draws.normal())
    });
    assert_edges(&scratch, "drinks-often liver-often");
}

#[test]
fn one_row_with_states_of_its_own_changes_nothing() {
    let scratch = table("a,b,m", 250, |row, draws| {
        let m = draws.normal();
        let a = if row == 5 { 2 } else { draws.below(2) };
        let b = if row != 5 && draws.uniform() < 0.15 { 1 - a } else { a };
        format!("a{a},b{b},{m:.3}")
    });
    assert_edges(&scratch, "a-b");
}

#[test]
fn a_close_proxy_is_no_cause() {
    let scratch = table("gene,assay,level", 1000, |_, draws| {
        let gene = draws.below(2);
        let assay = if draws.uniform() < 0.04 { 1 - gene } else { gene };
        format!("g{gene},a{assay},{:.2}", f64::from(4 * gene) + draws.normal())
    });
    assert_edges(&scratch, "assay-gene gene-level");
}

#[test]
fn causes_that_act_only_together_are_found() {
    let scratch = table("feed,breed,gain", 200, |_, draws| {
        let (feed, breed) = (draws.below(2), draws.below(2));
        format!("f{feed},b{breed},{:.2}", f64::from(2 * (feed ^ breed)) + draws.normal())
    });
    let result = assert_edges(&scratch, "breed-gain feed-gain");
    assert_eq!(result["essential_graph"]["directed"], json!([["feed", "gain"], ["breed", "gain"]]));
}

#[test]
fn measurements_may_cause_a_state() {
    let scratch = table("ill,age,dose", 400, |_, draws| {
        let (age, dose) = (draws.normal(), draws.normal());
        format!("i{},{age:.2},{dose:.2}", u8::from(age + dose + draws.normal() > 0.0))
    });
    let result = assert_edges(&scratch, "age-ill dose-ill");
    assert_eq!(result["essential_graph"]["directed"], json!([["age", "ill"], ["dose", "ill"]]));
}

#[test]
fn a_u_shape_is_an_edge() {
    let scratch = table("stress,errors,other", 250, |_, draws| {
        let stress = 2.0 * draws.uniform() - 1.0;
        format!("{stress:.3},{:.2},{:.2}", 6.0 * stress * stress + draws.normal(), draws.normal())
    });
    assert_edges(&scratch, "errors-stress");
}

#[test]
fn a_weak_trend_over_many_whole_numbers_is_an_edge() {
    let scratch = table("grade,wage,other", 300, |_, draws| {
        let grade = 1 + draws.below(20);
        format!("{grade},{:.2},{:.2}", f64::from(grade) / 14.0 + draws.normal(), draws.normal())
    });
    assert_edges(&scratch, "grade-wage");
}

#[test]
fn a_short_table_of_fractions_holds_measurements() {
    let scratch = table("p,q,r", 19, |_, draws| {
        let p = draws.normal();
        let q = 1.5 * p + draws.normal();
        format!("{p:.2},{q:.2},{:.2}", q + 0.8 * draws.normal())
    });
    assert_edges(&scratch, "p-q q-r");
}

#[test]
fn noise_and_rare_events_make_few_edges() {
    let header = |count: usize| (0..count).map(|column| format!("v{column}")).join(",");
    let noise = table(&header(16), 20, |_, draws| {
        (0..16).map(|_| format!("{:.3}", draws.normal())).join(",")
    });
    let rare = table(&header(12), 400, |_, draws| {
        (0..12).map(|_| if draws.uniform() < 0.015 { "yes" } else { "no" }).join(",")
    });
    for (scratch, most) in [(noise, 4), (rare, 2)] {
        let result = solved(&scratch);
        assert!(result["dag"].as_array().unwrap().len() <= most, "{}", edges(&result));
    }
}

#[test]
fn the_search_over_orders_reaches_the_optimum_of_a_mixed_table() {
    let scratch = table("a,b,c,d,x,y,z,w", 300, |_, draws| {
        let (a, b, x) = (draws.below(2), draws.below(3), draws.normal());
        let y = f64::from(a + b) + draws.normal();
        let z = x * f64::from(1 + 2 * a) + draws.normal();
        let c = u8::from(x + y + draws.normal() > 1.5);
        let d = if draws.uniform() < 0.8 { (b + c) % 3 } else { draws.below(3) };
        format!("s{a},s{b},s{c},s{d},{x:.2},{y:.2},{z:.2},{:.2}", y - z + draws.normal())
    });
    let (best, found) = (solved(&scratch), scratch.json(&words("learn t.csv --algorithm orders")));
    assert_eq!(edges(&best), "a-y a-z b-d b-y c-d c-x c-y w-y w-z x-z");
    assert_eq!(edges(&found), edges(&best));
}
