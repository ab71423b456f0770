//! Measurements, weights, experiments, subjects and gaps, through the commands that combine runs.

use crate::support::{Scratch, uniform, with_rows, words};
use serde_json::{Value, json};

/// group → x → y, with a gap in y in every `gap`th row.
fn mixed(gap: usize) -> Scratch {
    let mut draw = uniform();
    with_rows("group,x,y", 300, |row| {
        let treated = draw() < 0.5;
        let x = f64::from(u8::from(treated)) + draw();
        let y = if (row + 1) % gap == 0 { "NA".into() } else { (2.0 * x + draw()).to_string() };
        format!("{},{x},{y}", if treated { "drug" } else { "none" })
    })
}

fn column(trials: &Value, field: &str) -> Vec<Value> {
    trials["trials"].as_array().unwrap().iter().map(|trial| trial[field].clone()).collect()
}

#[test]
fn held_out_likelihood_equals_leaving_one_out_by_hand() {
    let scratch = with_rows("coin", 10, |row| if row < 7 { "heads" } else { "tails" }.into());
    let found = scratch.json(&words("cv t.csv --folds 10 --ess 1,4 --header"));
    let expected = [1.0, 4.0].map(|ess: f64| {
        let log = |others: f64| ((others + ess / 2.0) / (9.0 + ess)).ln();
        (0.7 * log(6.0) + 0.3 * log(2.0), (log(6.0) - log(2.0)) * (0.21f64 / 9.0).sqrt())
    });
    for (trial, (mean, error)) in found["trials"].as_array().unwrap().iter().zip(expected) {
        assert!((trial["log_likelihood"].as_f64().unwrap() - mean).abs() < 1e-12, "{trial}");
        assert!((trial["standard_error"].as_f64().unwrap() - error).abs() < 1e-12, "{trial}");
    }
    assert_eq!(found["command"], "imset solve t.csv --header --ess 4");
}

#[test]
fn the_command_for_the_best_setting_runs() {
    let scratch = mixed(1000);
    let found = scratch.json(&words("cv t.csv --score=dg,bic-cg --max-parents 0,2 -o best.json"));
    assert_eq!(column(&found, "status"), vec![json!("optimal"); 4]);
    assert_eq!(column(&found, "edges"), [0.0, 2.0, 0.0, 2.0]);
    let again = scratch.json(&words(found["command"].as_str().unwrap())[1..]);
    let best: Value = scratch.read("best.json").parse().unwrap();
    assert_eq!((&again["score"], &again["settings"]["max_parents"]), (&best["score"], &json!(2)));
    assert_eq!(best["cross_validation"]["trials"], found["trials"]);
}

#[test]
fn binned_and_continuous_likelihoods_are_not_ranked_together() {
    let (status, _, error) = mixed(1000).run(&words("cv t.csv --score bdeu,dg"));
    assert!(status == 2 && error.contains("separate runs"), "{error}");
}

#[test]
fn a_held_out_row_has_no_say_in_the_bins() {
    // Without the outlier, the two bins hold 14 and 15 or 15 and 14 rows; with it, one holds all.
    let scratch =
        with_rows("x", 30, |row| if row == 0 { "1000.5".into() } else { format!("{row}.5") });
    let found =
        scratch.json(&words("cv t.csv --score bdeu --folds 30 --bins 2 --discretize interval"));
    let total = 30.0 * found["trials"][0]["log_likelihood"].as_f64().unwrap();
    let others = 29.0 * (28.5f64 / 30.0).ln();
    assert!((total - others - (14.5f64 / 30.0).ln()).abs() < 1e-9, "{total}");
}

#[test]
fn counts_resample_and_split_as_the_expanded_table_does() {
    let cells = ["x,x", "x,y", "y,x", "y,y"];
    let counts = [14, 6, 8, 12];
    let scratch = with_rows("a,b,n", 4, |row| format!("{},{}", cells[row], counts[row]));
    let rows = cells.iter().zip(counts).map(|(cells, count)| format!("{cells}\n").repeat(count));
    scratch.write("long.csv", format!("a,b\n{}", rows.collect::<String>()));
    let both = |command: &str| {
        ["t.csv --counts n", "long.csv"]
            .map(|data| scratch.json(&words(&format!("{command} {data}"))))
    };
    let [counted, long] = both("bootstrap --replicates 40");
    assert_eq!(counted["bootstrap"], long["bootstrap"]);
    let [counted, long] = both("cv").map(|found| found["trials"][0].clone());
    for field in ["log_likelihood", "standard_error", "edges"] {
        assert!((counted[field].as_f64().unwrap() - long[field].as_f64().unwrap()).abs() < 1e-9);
    }
}

#[test]
fn repeated_visits_are_not_taken_for_new_subjects() {
    // Twelve subjects, in whom two fixed traits happen to go together.
    let traits =
        |subject: usize| format!("s{},t{}", subject % 2, (subject + usize::from(subject < 4)) % 2);
    let scratch =
        with_rows("who,sex,arm", 600, |row| format!("p{},{}", row % 12, traits(row % 12)));
    let strength = |flags: &str| {
        let found = scratch.json(&words(&format!("bootstrap t.csv --replicates 60 {flags}")));
        found["bootstrap"]["strengths"][0]["strength"].as_f64().unwrap()
    };
    assert!(strength("--exclude who") == 1.0 && strength("--cluster who") < 0.95);
    let error = |flags: &str| {
        scratch.json(&words(&format!("cv t.csv --score bdeu {flags}")))["trials"][0]["standard_error"]
            .as_f64()
            .unwrap()
    };
    assert!(error("--cluster who") > 5.0 * error("--exclude who"));
}

#[test]
fn an_experiment_directs_a_line_in_every_kind_of_result() {
    let mut draw = uniform();
    let scratch = with_rows("a,b,set", 600, |row| {
        let (a, is_set) = (draw() < 0.5, row % 3 == 0);
        let b = if is_set { draw() < 0.5 } else { a ^ (draw() < 0.1) };
        format!("{a},{b},{}", if is_set { "b" } else { "" })
    });
    scratch.ok(&words("bootstrap t.csv --interventions set --replicates 5 --shard 1/1 -o 1.shard"));
    for command in [
        "solve t.csv --interventions set",
        "learn t.csv --interventions set --algorithm hill-climb",
        "merge 1.shard",
    ] {
        let found = scratch.json(&words(command));
        assert_eq!(found["essential_graph"]["directed"], json!([["a", "b"]]), "{command}");
        assert_eq!(found["experiment_arrows"], json!([["a", "b"]]), "{command}");
    }
}

#[test]
fn a_conditional_models_arrows_are_not_the_users() {
    let scratch = mixed(1000);
    for command in ["solve", "bootstrap --replicates 5"] {
        let found = scratch.json(&words(&format!("{command} t.csv --score bic-cg")));
        assert_eq!(found["model_arrows"], json!([["group", "x"], ["x", "y"]]), "{command}");
        assert_eq!(
            (&found["knowledge_arrows"], &found["settings"]["with_knowledge"]),
            (&json!([]), &json!(false))
        );
    }
    scratch.write("k.txt", "require x -> group\n");
    assert!(
        scratch
            .error(&words("solve t.csv --score bic-cg --knowledge k.txt"))
            .contains("--score mixed")
    );
}

#[test]
fn em_works_in_every_command_and_a_complete_table_keeps_its_proof() {
    let (gappy, em) = (mixed(6), "t.csv");
    let found = gappy.json(&words(&format!("solve {em} --save-table full.csv")));
    assert_eq!(
        (&found["status"], &found["em"]["missing_cells"]),
        (&json!("heuristic"), &json!(50))
    );
    assert_eq!(
        gappy.json(&words("solve full.csv --missing error"))["essential_graph"],
        found["essential_graph"]
    );
    assert_eq!(
        gappy.json(&words(&format!("bootstrap {em} --replicates 2")))["bootstrap"]["proved"],
        0
    );
    assert_eq!(column(&gappy.json(&words(&format!("cv {em} --folds 2"))), "status"), ["heuristic"]);
    assert_eq!(gappy.json(&words(&format!("solve {em} --top 2")))["top"][1]["proved"], false);
    assert_eq!(mixed(1000).json(&words(&format!("solve {em}")))["status"], "optimal");
}

#[test]
fn a_direction_that_only_gaps_decide_is_marked() {
    // b follows a alone, but is often skipped when a and c differ, which makes it a collider.
    let mut draw = uniform();
    let scratch = with_rows("a,b,c", 2000, |_| {
        let (a, c) = (draw() < 0.5, draw() < 0.5);
        let (b, is_skipped) = (a ^ (draw() < 0.1), a != c && draw() < 0.5);
        if is_skipped { format!("{a},NA,{c}") } else { format!("{a},{b},{c}") }
    });
    let found = scratch.json(&words("solve t.csv --missing state"));
    assert_eq!(found["missingness_edges"], json!([["c", "b"]]));
    assert_eq!(found["missingness_directions"], json!([["a", "b"]]));
}

#[test]
fn a_proof_says_what_its_parent_limit_costs() {
    let mut draw = uniform();
    let scratch = with_rows("a,b,c,sum", 400, |_| {
        let [a, b, c] = [draw(), draw(), draw()];
        format!("{a},{b},{c},{}", a + b + c + draw())
    });
    let solve =
        |limit: &str| scratch.json(&["solve", "t.csv", "--score", "bic-g", "--max-parents", limit]);
    let (limited, free) = (solve("1"), solve("none"));
    let beyond = &limited["beyond_limit"];
    assert_eq!(
        (&limited["status"], &beyond["dag"], &beyond["max_parents"]),
        (&json!("optimal"), &free["dag"], &json!(3))
    );
    assert!((beyond["score"].as_f64().unwrap() - free["score"].as_f64().unwrap()).abs() < 1e-6);
    assert!(limited["score"].as_f64() < beyond["score"].as_f64() && free["beyond_limit"].is_null());
}
