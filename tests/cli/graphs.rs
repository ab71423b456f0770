//! `sample`, `evaluate` and `compare`, and graphs in other tools' formats.

use crate::support::{Scratch, project_file, with_rows, words};
use serde_json::{Value, json};

fn assert_close(found: &Value, expected: f64) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-9, "{found} is not {expected}");
}

#[test]
fn the_bundled_tables_are_samples_of_the_bundled_networks() {
    let scratch = Scratch::new();
    for (name, rows) in [("garden", "2000"), ("factory", "1000")] {
        let network = project_file(&format!("models/{name}.bif"));
        let bundled = std::fs::read_to_string(project_file(&format!("data/{name}.csv"))).unwrap();
        assert!(scratch.ok(&["sample", &network, "--rows", rows, "--seed", "1"]) == bundled);
        assert!(scratch.ok(&["sample", &network, "--rows", rows, "--seed", "2"]) != bundled);
    }
}

#[test]
fn a_saved_random_network_gives_the_same_rows_again() {
    let scratch = Scratch::new();
    let rows = ["--rows", "50", "--seed", "3"];
    scratch
        .ok(&[&["sample", "random", "-o", "a.csv", "--save-network", "a.bif"], &rows[..]].concat());
    assert_eq!(scratch.ok(&[&["sample", "a.bif"], &rows[..]].concat()), scratch.read("a.csv"));
    assert!((15..=25).contains(&scratch.read("a.bif").matches("variable").count()));
    let small = scratch.ok(&["sample", "random", "--rows", "1", "--variables", "3"]);
    assert!(small.starts_with("X1,X2,X3\ns"));
}

#[test]
fn sample_refuses_to_lose_a_file_or_ignore_a_flag() {
    let scratch = Scratch::new();
    let network = "net {}\nnode a { states = (\"x\" \"y\"); }\npotential (a) { data = (1 1); }\n";
    scratch.write("n.net", network);
    let sample =
        |extra: &[&str]| scratch.run(&[&["sample", "n.net", "--rows", "5"], extra].concat());
    assert!(sample(&[]).2.contains("read as weights"));
    assert_ne!(sample(&["-o", "n.net"]).0, 0);
    assert_ne!(sample(&["--save-network", "./n.net"]).0, 0);
    assert_eq!(scratch.read("n.net"), network);
    assert_eq!(sample(&["-o", "x", "--save-network", "./x"]).0, 2);
    assert_eq!(sample(&["--variables", "4"]).0, 2);
    assert!(scratch.error(&["sample", "n.net", "--rows", "4000000000"]).contains("lower --rows"));
}

#[test]
fn evaluate_gives_scores_worked_out_by_hand() {
    let scratch = Scratch::new();
    scratch.write("train.csv", "a,b\nx,u\nx,u\nx,v\ny,v\n");
    // The columns are swapped, `y` is absent and `w` is new.
    scratch.write("test.csv", "b,a\nu,x\nw,x\n");
    let report = scratch.json(&["evaluate", "[a][b|a]", "train.csv", "--score", "loglik"]);
    assert_close(&report["local_scores"]["a"], (27.0f64 / 256.0).ln());
    assert_close(&report["score"], (27.0f64 / 256.0 * 4.0 / 27.0).ln());

    let command = ["evaluate", "[a][b|a]", "train.csv", "--ess", "6"];
    let with_test = [&command[..], &["--test", "test.csv"]].concat();
    let report = scratch.json(&with_test);
    assert_eq!(report["score"], scratch.json(&command)["score"]);
    assert_close(&report["test"]["log_likelihood"], (0.6f64 * 0.6 * (3.0 / 6.0) / 6.0).ln());
    assert_close(&report["test"]["bdeu"], (3.0f64 / 6.0 * 4.0 / 7.0 / 3.0 / 4.0).ln());
    assert!(
        scratch.run(&with_test).2.contains("`b` has states that the training table lacks (`w`)")
    );
}

#[test]
fn held_out_rows_take_the_bins_and_tick_boxes_of_the_training_table() {
    let scratch = Scratch::new();
    let row = |i: usize| format!("{i}.5,{}\n", if i < 5 { "ticked" } else { "" });
    scratch.write("train.csv", format!("size,box\n{}", (0..30).map(row).collect::<String>()));
    // On their own these sizes would be cut elsewhere, and the boxes would be missing.
    scratch.write("test.csv", format!("size,box\n{}", (100..125).map(row).collect::<String>()));
    let command = crate::support::words(
        "evaluate [size][box] train.csv --test test.csv --score bdeu --ess 6",
    );
    let expected = 25.0 * (12.0f64 / 36.0 * 28.0 / 36.0).ln();
    assert_close(&scratch.json(&command)["test"]["log_likelihood"], expected);

    let before = scratch.read("test.csv");
    scratch.error(&[&command[..], &["--save-table", "test.csv"]].concat());
    assert_eq!(scratch.read("test.csv"), before);
}

#[test]
fn evaluate_names_what_does_not_match() {
    let scratch = Scratch::new();
    scratch.write("train.csv", "age,b\nx,u\nx,u\ny,v\n");
    scratch.write("narrow.csv", "age,c\nx,u\ny,v\n");
    scratch.write("recoded.csv", "age,b\n1,u\n2,v\n");
    let error = scratch.error(&["evaluate", "[Age][b]", "train.csv"]);
    assert!(error.contains("`Age` is not in the data; did you mean `age`?"), "{error}");
    let test = |file| scratch.error(&["evaluate", "[age][b]", "train.csv", "--test", file]);
    assert!(test("narrow.csv").contains("narrow.csv: the training table has `b`"));
    assert!(test("recoded.csv").contains("`age` shares no state"));
}

#[test]
fn compare_measures_classes_and_not_dags() {
    let scratch = Scratch::new();
    assert_eq!(scratch.json(&["compare", "[a][b|a][c|b]", "[c][b|c][a|b]"])["shd"], 0);

    scratch.write("learned.txt", "a -> c\nb -> c\nc -> e\n");
    let command = ["compare", "learned.txt", "[a][b][c|a:b][d|c][e]"];
    let report = scratch.json(&command);
    let counts = ["shd", "skeleton_errors", "orientation_errors", "true_positives"];
    assert_eq!(json!(counts.map(|field| &report[field])), json!([2, 2, 0, 2]));
    for field in ["compelled_precision", "compelled_recall", "compelled_f"] {
        assert_close(&report[field], 2.0 / 3.0);
    }
    assert!(scratch.ok(&command).ends_with("missing      c -> d\nextra        c -> e\n"));
}

#[test]
fn a_result_in_any_format_scores_and_compares_as_itself() {
    let scratch = Scratch::new();
    let table = std::fs::read_to_string(project_file("data/garden.csv")).unwrap();
    let table =
        table.replacen("Season,Rain,Warmth,Watering", r#"<script>,=1+1,"a""b\c",Is it wet?"#, 1);
    scratch.write("t.csv", table);
    scratch.ok(&["solve", "t.csv", "-o", "result.json"]);
    let score =
        serde_json::from_str::<Value>(&scratch.read("result.json")).unwrap()["score"].as_f64();
    for format in
        ["json", "bif", "model-string", "arcs", "adjacency", "tetrad", "dagitty", "graphml"]
    {
        scratch.write("graph", scratch.ok(&["solve", "t.csv", "--format", format]));
        assert_close(&scratch.json(&["evaluate", "graph", "t.csv"])["score"], score.unwrap());
        assert_eq!(scratch.json(&["compare", "graph", "result.json"])["shd"], 0, "{format}");
    }
}

#[test]
fn arrows_that_experiments_decide_are_compared_in_every_format() {
    // `b` follows `a` unless it is set, and `c -- d` is left open.
    let scratch = with_rows("a,b,c,d,set", 400, |row| {
        let (a, c, is_set) = (row % 2, row / 4 % 2, row >= 200);
        let b = if is_set { row / 2 % 2 } else { a };
        format!("a{a},b{b},c{c},d{c},{}", if is_set { "b" } else { "" })
    });
    scratch.ok(&words("solve t.csv --interventions set -o r.json -o r.tetrad -o r.adj.csv"));
    for file in ["r.json", "r.tetrad", "r.adj.csv"] {
        let distance = |truth| scratch.json(&["compare", file, truth])["shd"].clone();
        let found = ["r.json", "[a][b|a][d][c|d]", "[b][a|b][d][c|d]"].map(distance);
        assert_eq!(found, [0, 0, 1], "{file}");
    }
}

#[test]
fn the_default_example_recovers_its_true_graph() {
    let scratch = Scratch::new();
    scratch.ok(&["solve", &project_file("data/garden.csv"), "-o", "result.json"]);
    let report = scratch.json(&["compare", "result.json", &project_file("models/garden.bif")]);
    assert_eq!(json!([report["shd"], report["true_positives"]]), json!([0, 8]));
}
