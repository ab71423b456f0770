//! Gaps go to EM, whose last round carries the analyses, the certificate and the files.

use crate::support::{Scratch, solvers, uniform, with_rows, words};
use serde_json::{Value, json};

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

#[test]
fn every_shard_and_an_export_complete_the_table_alike_and_say_so() {
    let scratch = survey();
    for options in ["", "--max-parents 1", "--no-prune"] {
        let whole = scratch.ok(&words(&format!("scores t.csv {options}")));
        scratch.ok(&words(&format!("scores t.csv {options} --shard 1/2 -o 1 --threads 1")));
        scratch.ok(&words(&format!("scores t.csv {options} --shard 2/2 -o 2 --time-limit 1e6")));
        let (_, merged, notes) = scratch.run(&words("merge 1 2"));
        assert!(merged == whole && notes.contains("as EM has completed it"), "{notes}");
    }
    let direct = scratch.json(&words("solve t.csv -o r.json"));
    scratch.ok(&words("export t.csv --warm-start r.json -o m.lp"));
    let imported = scratch.json(&words("import m.lp.json m.lp.start.sol"));
    let scores = [&imported, &direct["em"]["last_round"]].map(|it| it["score"].as_f64().unwrap());
    assert!((scores[0] - scores[1]).abs() < 1e-6, "{scores:?}");
    assert_eq!(imported["stats"]["rows"], 150);
    assert!(imported["notes"].to_string().contains("as EM has completed it"));
}

#[test]
fn one_blank_cell_keeps_the_analyses_under_every_solver() {
    let table = |blank: usize| {
        let mut uniform = uniform();
        with_rows("a,b,c", 300, |row| {
            let [a, c] = [uniform() < 0.5, uniform() < 0.5];
            let b = (a || c) != (uniform() < 0.1);
            let word = |bit| if bit { "yes" } else { "no" };
            format!("{},{},{}", word(a), if row == blank { "" } else { word(b) }, word(c))
        })
    };
    let (line, scratch) = ("solve t.csv --edge-support", table(7));
    let whole = table(usize::MAX).json(&words(line));
    for solver in solvers() {
        let top = if solver == "dp" { "" } else { "--top 2" };
        let found = scratch.json(&words(&format!("{line} {top} --solver {solver}")));
        assert_eq!(found["essential_graph"], whole["essential_graph"]);
        assert_eq!(found["em"]["last_round"]["status"], "optimal");
        assert!(top.is_empty() || found["top"].as_array().unwrap().len() == 2);
        for edge in 0..2 {
            let loss = |it: &Value| it["edge_support"][edge]["loss_if_absent"].as_f64().unwrap();
            assert!((loss(&found) - loss(&whole)).abs() < 3.0, "{solver}");
        }
    }
}
