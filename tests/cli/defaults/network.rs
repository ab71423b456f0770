//! The fitted network of the default: its forms, levels, whole numbers and derived columns.

use crate::networks::noise;
use crate::support::{Scratch, with_rows, words};
use statrs::distribution::{Continuous, ContinuousCDF, Normal};

/// x ~ N(0, 1), and `high` is `yes` with probability 0.1 up to x = 0.5 and 0.8 beyond.
const STEP: &str = r#"{"nodes": [
  {"name": "x", "parents": [], "kind": "regression", "given": [], "terms": [],
   "equations": [{"intercept": 0, "coefficients": [], "sd": 1}]},
  {"name": "high", "states": ["no", "yes"], "parents": ["x"], "kind": "table", "cuts": {"x": [0.5]},
   "cases": [[0]], "probabilities": [[0.9, 0.1], [0.2, 0.8]]}]}"#;

/// The rows below the header of the CSV that a run prints.
fn cells(scratch: &Scratch, line: &str) -> Vec<Vec<String>> {
    let text = scratch.ok(&words(line));
    text.lines().skip(1).map(|row| row.split(',').map(String::from).collect()).collect()
}

fn numbers(scratch: &Scratch, line: &str) -> Vec<Vec<f64>> {
    let parse = |row: Vec<String>| row.iter().map(|cell| cell.parse().unwrap()).collect();
    cells(scratch, line).into_iter().map(parse).collect()
}

fn figure(scratch: &Scratch, line: &str, pointer: &str) -> f64 {
    scratch.json(&words(line)).pointer(pointer).and_then(|value| value.as_f64()).unwrap()
}

#[test]
fn a_table_with_a_cut_parent_is_read_forwards_and_backwards() {
    let scratch = Scratch::new();
    scratch.write("n.json", STEP);
    scratch.write("new.csv", "x,high\n0.5,yes\n0.51,yes\n");
    let forwards = numbers(&scratch, "predict n.json --new new.csv --target high");
    assert!((forwards[0][1] - 0.1).abs() < 1e-12 && (forwards[1][1] - 0.8).abs() < 1e-12);
    let normal = Normal::standard();
    let mean = 0.7 * normal.pdf(0.5) / (0.8 - 0.7 * normal.cdf(0.5));
    let backwards = numbers(&scratch, "predict n.json --new new.csv --target x");
    assert!((backwards[0][0] - mean).abs() < 0.005, "{backwards:?} is not {mean}");
}

#[test]
fn damaged_cuts_and_cases_get_their_cause() {
    let scratch = Scratch::new();
    for (old, new, expected) in [
        ("[0.5]", "[0.5, 0.5]", "needs rising cuts of `x`"),
        ("\"cuts\": {\"x\": [0.5]},", "", "takes a measurement for a discrete parent"),
        ("{\"x\": [0.5]}", "{\"high\": [0.5]}", "names `high`"),
        ("[[0]]", "[[2]]", "lists a case that its parents do not have"),
        ("[[0]]", "[[1], [0]]", "out of order"),
        ("[[0]]", "[]", "needs 1 rows"),
        ("\"cases\"", "\"derived\": true, \"cases\"", "is derived, and has no regression"),
    ] {
        scratch.write("bad.json", STEP.replace(old, new));
        let error = scratch.error(&words("sample bad.json --rows 1"));
        assert!(error.contains("bad.json") && error.contains(expected), "{error}");
    }
}

/// `y` steps with the agreement of two groups, which no sum of their effects can say.
#[test]
fn the_default_predicts_by_the_form_that_it_scored() {
    let mut noise = noise();
    let scratch = with_rows("g,h,x,y", 400, |row| {
        let (g, h, x) = (row % 2, row / 2 % 2, noise());
        let y = 4.0 * f64::from(g == h) + x + 0.5 * noise();
        format!("{},{},{x:.3},{y:.3}", ["a", "b"][g], ["c", "d"][h])
    });
    let result = scratch.json(&words("solve t.csv -o r.json"));
    let equations = result["network"]["nodes"][3]["equations"].as_array().unwrap();
    assert!(equations.len() == 4 && equations.iter().all(|e| e["sd"] == equations[0]["sd"]));
    scratch.write("new.csv", "g,h,x\na,c,1\na,d,1\n");
    let stored = numbers(&scratch, "predict r.json --new new.csv --target y");
    assert!((stored[0][0] - 5.0).abs() < 0.2 && (stored[1][0] - 1.0).abs() < 0.2, "{stored:?}");
    assert_eq!(stored, numbers(&scratch, "predict r.json t.csv --new new.csv --target y"));
    // Each parameter costs ln(400)/2, and each edge ln 3.
    let fit = figure(&scratch, "evaluate r.json t.csv --test t.csv", "/test/log_likelihood");
    let cost = fit - result["score"].as_f64().unwrap() - 3.0 * 3f64.ln();
    assert!((cost / (400f64.ln() / 2.0) - 10.0).abs() < 0.3, "{cost}");
}

/// A rating of 1, 2, 4 or 5, a skewed amount that is never negative, and their total.
fn ratings() -> Scratch {
    let mut noise = noise();
    with_rows("x,rating,amount,total", 400, |_| {
        let x = noise();
        let rating = [1.0, 2.0, 4.0, 5.0][(2.0 + x + 0.5 * noise()).clamp(0.0, 3.0) as usize];
        let amount = (noise().powi(2) * 100.0).round() / 100.0;
        format!("{x:.3},{rating},{amount:.2},{:.2}", rating + amount)
    })
}

#[test]
fn samples_take_only_the_values_that_their_columns_can() {
    let scratch = ratings();
    scratch.ok(&words("solve t.csv --continuous rating -o r.json"));
    scratch.ok(&words("sample r.json --rows 1 --save-network n.json"));
    for source in ["r.json", "n.json", "r.json --given x=2.5"] {
        for row in cells(&scratch, &format!("sample {source} --rows 300")) {
            let [rating, amount, total] = [1, 2, 3].map(|at| row[at].parse::<f64>().unwrap());
            assert!(["1", "2", "4", "5"].contains(&row[1].as_str()), "{row:?}");
            assert!(amount >= 0.0 && (rating + amount - total).abs() < 1e-9, "{row:?}");
        }
    }
    let (status, _, error) = scratch.run(&words("sample r.json --rows 1 --set total=3"));
    assert!(status > 0 && error.contains("is derived: name `rating`, `amount`"), "{error}");
}

#[test]
fn a_whole_number_that_was_never_seen_is_evidence() {
    let scratch = ratings();
    scratch.ok(&words("solve t.csv --continuous rating -o r.json"));
    scratch.write("new.csv", "rating\n2\n3\n4\n7\n");
    let means = numbers(&scratch, "predict r.json --new new.csv --target x");
    let slope = (means[2][0] - means[0][0]) / 2.0;
    assert!(slope > 0.3 && (means[1][0] - means[0][0] - slope).abs() < 1e-9);
    assert!((means[3][0] - means[0][0] - 5.0 * slope).abs() < 1e-9);
}

#[test]
fn an_ordinal_is_predicted_set_and_sampled_in_its_levels() {
    let scratch = ratings();
    let result = scratch.json(&words("solve t.csv --ordinal rating --exclude total -o r.json"));
    assert_eq!(result["network"]["nodes"][1]["kind"], "regression");
    scratch.write("new.csv", "x\n-3\n3\n");
    let command = "predict r.json --new new.csv --target rating";
    assert!(scratch.ok(&words(command)).starts_with("1,2,4,5\n"));
    let chances = numbers(&scratch, command);
    assert!(chances.iter().all(|row| (row.iter().sum::<f64>() - 1.0).abs() < 1e-12));
    assert!(chances[0][0] > 0.9 && chances[1][3] > 0.9, "{chances:?}");
    let rows = cells(&scratch, "sample r.json --rows 200");
    let drawn: std::collections::BTreeSet<_> = rows.iter().map(|row| row[1].as_str()).collect();
    assert!(drawn.into_iter().eq(["1", "2", "4", "5"]));
    assert_eq!(cells(&scratch, "sample r.json --rows 1 --set rating=4")[0][1], "4");
    assert!(
        scratch.error(&words("sample r.json --rows 1 --set rating=3")).contains("no state `3`")
    );
}

#[test]
fn a_lagged_network_predicts_and_fills_and_samples_only_from_a_given_past() {
    let (mut noise, mut y) = (noise(), 0.0);
    let scratch = with_rows("t,y,z", 300, |time| {
        y = 0.8 * y + noise();
        let cell = if time == 100 { String::new() } else { format!("{y:.3}") };
        format!("{time},{cell},{:.3}", noise())
    });
    scratch.ok(&words("solve t.csv --lags 1 --time t -o r.json"));
    scratch.write("new.csv", "t,y\n400,5\n401,\n");
    let next = numbers(&scratch, "predict r.json --new new.csv --target y")[1][0];
    assert!((next - 4.0).abs() < 0.5, "{next}");
    assert_eq!(numbers(&scratch, "predict r.json --target y --set y_lag1=5")[0][0], next);
    let filled = numbers(&scratch, "impute r.json t.csv");
    assert!(filled.len() == 300 && (filled[100][1] - filled[99][1]).abs() < 2.0);
    assert!(scratch.run(&words("sample r.json --rows 5")).2.contains("`y_lag1`"));
    assert_eq!(cells(&scratch, "sample r.json --rows 5 --given y_lag1=1").len(), 5);
}
