//! A column that others determine, through every command that fits a network.

use crate::support::{Scratch, uniform, with_rows, words};
use serde_json::{Value, json};

/// a → d, and `total` is a + b. One cell of the column at the place `blank` is empty.
fn totals(blank: Option<usize>) -> Scratch {
    let mut draw = uniform();
    with_rows("a,b,d,total", 200, |row| {
        let (a, b) = (draw(), draw());
        let mut cells = [a, b, a + draw(), a + b].map(|cell| cell.to_string());
        blank.into_iter().filter(|_| row == 7).for_each(|place| cells[place].clear());
        cells.join(",")
    })
}

/// The town decides its altitude, and goes with the crop.
fn towns() -> Scratch {
    let mut draw = uniform();
    with_rows("town,crop,altitude", 200, |row| {
        let crop = if (draw() < 0.8) == (row % 3 == 0) { "rye" } else { "vine" };
        format!("{},{crop},{}", ["Alp", "Bay", "Col"][row % 3], [1200.5, 3.5, 640.25][row % 3])
    })
}

fn number(value: &Value) -> f64 {
    value.as_f64().unwrap()
}

fn first_row(csv: &str) -> Vec<f64> {
    csv.lines().nth(1).unwrap().split(',').map(|cell| cell.parse().unwrap()).collect()
}

#[test]
fn it_is_sampled_and_predicted_as_the_function_that_it_is() {
    for blank in [None, Some(2), Some(3)] {
        let scratch = totals(blank);
        let found = scratch.json(&words("solve t.csv -o r.json -o r.html"));
        assert_eq!(found["derived"], json!([{"variable": "total", "from": ["a", "b"]}]));
        // A gap in a derived column is no gap of the search's.
        assert_eq!(found["status"], if blank == Some(2) { "heuristic" } else { "optimal" });
        let row = first_row(&scratch.ok(&words("sample r.json --rows 1")));
        assert!((row[0] + row[1] - row[3]).abs() < 1e-3, "{row:?}");
        scratch.write("new.csv", "a,total\n0.25,0.75\n");
        for data in ["", "t.csv"] {
            let line = format!("predict r.json {data} --new new.csv --target b");
            let mean = first_row(&scratch.ok(&words(&line)))[0];
            assert!((mean - 0.5).abs() < 1e-6, "{line}: {mean}");
        }
    }
}

#[test]
fn it_adds_nothing_to_the_score_of_a_result_or_of_a_bare_graph() {
    for scratch in [totals(None), towns()] {
        let solved = scratch.json(&words("solve t.csv -o r.json -o r.modelstring"));
        let name = solved["derived"][0]["variable"].as_str().unwrap();
        let score = solved["settings"]["score"].as_str().unwrap();
        let line = format!("solve t.csv --exclude {name} --score {score} --edge-penalty auto");
        let without = scratch.json(&words(&line));
        assert!((number(&solved["score"]) - number(&without["score"])).abs() < 1e-8);
        for graph in ["r.json", "r.modelstring"] {
            let found = scratch.json(&words(&format!("evaluate {graph} t.csv --test t.csv")));
            assert!((number(&found["score"]) - number(&solved["score"])).abs() < 1e-8, "{graph}");
            assert_eq!(found["local_scores"][name], 0.0);
            assert!(number(&found["test"]["log_likelihood"]) < 0.0);
        }
    }
}

#[test]
fn a_bootstrap_and_a_blank_keep_the_function() {
    let scratch = totals(Some(3));
    let found = scratch.json(&words("bootstrap t.csv --replicates 3 -o b.json -o b.html"));
    assert!(found["dag"].as_array().unwrap().contains(&json!(["b", "total"])));
    assert!(!scratch.read("b.html").contains("not fitted"));
    let filled = scratch.ok(&words("impute b.json t.csv"));
    let row = first_row(&filled.lines().skip(7).collect::<Vec<_>>().join("\n"));
    assert!((row[0] + row[1] - row[3]).abs() < 1e-6, "{row:?}");
}
