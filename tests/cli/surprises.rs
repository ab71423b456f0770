//! Options and inputs that would otherwise be passed over without a word.

use crate::support::{Scratch, uniform, with_rows, words};

/// group → x → y, with x set in every third row.
fn study() -> Scratch {
    let mut draw = uniform();
    with_rows("group,x,y,set", 120, |row| {
        let (group, is_set) = (row % 2, row % 3 == 0);
        let x = if is_set { draw() } else { group as f64 + draw() };
        format!("g{group},{x},{},{}", x + draw(), if is_set { "x" } else { "" })
    })
}

#[test]
fn a_line_takes_the_direction_that_the_model_allows() {
    let scratch = study();
    let score = |graph: &str| {
        scratch.write("g.txt", graph);
        scratch.json(&words("evaluate g.txt t.csv --score bic-cg --exclude set"))["score"].clone()
    };
    assert_eq!(score("x -- group\n"), score("group -> x\n"));
    assert_eq!(score("group -- x\n"), score("group -> x\n"));
}

#[test]
fn a_line_that_an_experiment_directs_gets_a_warning() {
    let scratch = study();
    for (graph, is_warned) in [("x -- y\n", true), ("x -> y\n", false), ("group -- y\n", false)] {
        scratch.write("g.txt", graph);
        let (_, _, said) =
            scratch.run(&words("evaluate g.txt t.csv --score dg --interventions set"));
        assert_eq!(said.contains("the direction of a line matters"), is_warned, "{graph}: {said}");
    }
}

#[test]
fn evaluate_scores_a_result_by_its_own_settings() {
    let scratch = study();
    let score = |line| scratch.json(&words(line))["score"].as_f64().unwrap();
    let solved = score("solve t.csv --ess 50 -o r.json");
    assert!((score("evaluate r.json t.csv") - solved).abs() < 1e-8);
    assert!((score("evaluate r.json t.csv --ess 1") - solved).abs() > 1.0);
}

#[test]
fn predict_keeps_a_lone_blank_and_tells_of_ignored_interventions() {
    let scratch = study();
    scratch.ok(&words("solve t.csv --score dg --interventions set -o r.json"));
    scratch.write("one.csv", "x\n1.5\n\"\"\n0.5\n");
    assert_eq!(scratch.ok(&words("predict r.json --new one.csv --target y")).lines().count(), 4);
    let (_, _, said) = scratch.run(&words("predict r.json --new t.csv --target y"));
    assert!(said.contains("`set` is ignored"), "{said}");
}

#[test]
fn predict_follows_a_columns_file_of_patterns_alone() {
    let scratch = with_rows("a,b", 60, |row| format!("{},v{}", row % 2, row % 3));
    scratch.ok(&words("solve t.csv -o r.json"));
    scratch.write("c.toml", "format_version = 2\n[patterns.\"b*\"]\nmissing = [\"v2\"]\n");
    let out = scratch.ok(&words("predict r.json t.csv --columns c.toml --new t.csv --target b"));
    assert!(out.contains("v1") && !out.contains("v2"), "{out}");
}

#[test]
fn cv_tries_no_value_that_the_score_ignores() {
    let scratch = study();
    let line = "cv t.csv --score bic-g --exclude group,set --ess 1,10 --penalty 1,2";
    assert_eq!(scratch.json(&words(line))["trials"].as_array().unwrap().len(), 2);
    let (status, _, said) = scratch.run(&words("cv t.csv --score auto,bic"));
    assert!(status == 2 && said.contains("give them in separate runs"), "{said}");
}

#[test]
fn a_misspelt_focus_is_refused_before_the_search() {
    for command in ["solve", "relax", "bootstrap --replicates 2"] {
        let (status, out, said) = study().run(&words(&format!("{command} t.csv --focus gruop")));
        assert_eq!((status, out.as_str()), (2, ""), "{said}");
        assert!(said.contains("no variable `gruop`"), "{said}");
    }
}

#[test]
fn weights_with_a_blank_are_still_pointed_out() {
    let mut draw = uniform();
    let scratch = with_rows("a,survey_weight", 60, |row| match row {
        7 => "1,".into(),
        _ => format!("{},{}", row % 2, 0.5 + draw()),
    });
    assert!(scratch.run(&words("inspect t.csv")).2.contains("looks like survey weights"));
}
