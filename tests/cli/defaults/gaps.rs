//! Gaps go to EM, whose last round carries the analyses, the certificate and the files.

use crate::support::{Scratch, uniform, with_rows, words};
use serde_json::json;

/// A chain of a group, a dose and a rating from 1 to 9, with gaps in the last two.
fn survey() -> Scratch {
    let mut uniform = uniform();
    with_rows("group,dose,rating", 150, |row| {
        let dose = 2.0 * (row % 2) as f64 + 3.0 * uniform();
        let rating = (1.0 + 1.2 * dose + 2.5 * uniform()).floor();
        let dose = if row % 13 == 0 { String::new() } else { format!("{dose:.3}") };
        let rating = if row % 7 == 3 { String::new() } else { rating.to_string() };
        format!("{},{dose},{rating}", ["a", "b"][row % 2])
    })
}

#[test]
fn gaps_are_filled_with_values_that_were_seen_and_the_last_round_is_proved() {
    let scratch = survey();
    let result = scratch.json(&words("solve t.csv --save-table full.csv"));
    assert_eq!([&result["status"], &result["settings"]["score"]], ["heuristic", "mixed"]);
    assert_eq!(
        result["essential_graph"]["undirected"],
        json!([["group", "dose"], ["dose", "rating"]])
    );
    assert_eq!(result["em"]["last_round"]["status"], "optimal");

    let ratings = |file: &str| -> Vec<String> {
        scratch.read(file).lines().map(|line| line.rsplit(',').next().unwrap().into()).collect()
    };
    let (seen, filled) = (ratings("t.csv"), ratings("full.csv"));
    assert!(filled.len() == seen.len() && filled.iter().all(|r| !r.is_empty() && seen.contains(r)));
}

#[test]
fn a_score_file_and_a_certificate_are_those_of_the_last_round() {
    let scratch = survey();
    let result = scratch.json(&words("solve t.csv --certificate proof --save-table saved.csv"));
    let bound = result["em"]["last_round"]["bound"].as_f64().unwrap();
    let mut check = std::process::Command::new(env!("CARGO_BIN_EXE_imset-check"));
    let checked = check.arg(scratch.path("proof")).arg("--table").arg(scratch.path("saved.csv"));
    let checked = checked.output().unwrap();
    assert!(checked.status.success(), "{checked:?}");

    let (status, _, notes) = scratch.run(&words("scores t.csv -o t.jkl"));
    assert!(status == 0 && notes.contains("as EM has completed it"), "{notes}");
    let listed = scratch.json(&words("solve t.jkl"))["score"].as_f64().unwrap();
    assert!((listed - bound).abs() < 1e-4, "{listed}, not {bound}");
}
