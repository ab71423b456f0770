//! Counts, weights, interventions and subjects.

use super::{assert_has, inspect, refusal, said, with_column, with_rows, with_text};
use crate::support::{Scratch, words};
use serde_json::{Value, json};

fn solve(scratch: &Scratch, arguments: &str) -> Value {
    scratch.json(&words(&format!("solve {arguments}")))
}

#[test]
fn a_column_like_counts_gets_a_warning() {
    for (name, is_counts) in [("cases", true), ("weight", true), ("people", true), ("size", false)]
    {
        let more = if is_counts { "" } else { "y,y,10\n" };
        let scratch = with_text(format!("a,b,{name}\nx,x,80\nx,y,20\ny,x,10\ny,y,70\n{more}"));
        assert_eq!(
            said(&inspect(&scratch, ""), "like_counts").contains("--counts"),
            is_counts,
            "{name}"
        );
    }
    let scratch = with_text("a,b,cases\nx,x,80\nx,y,20\ny,x,10\ny,y,70\n");
    assert_has(&scratch.run(&words("solve t.csv")).2, "warning: `cases` looks like counts");
}

#[test]
fn survey_weights_get_a_warning_and_body_weights_none() {
    for (name, low, step, is_survey) in [
        ("weight", 0.4, 0.03, true),
        ("WTMEC2YR", 4000.5, 900.0, true),
        ("final_wt", 50.5, 1.0, true),
        ("pweight", 50.5, 1.0, true),
        ("weight", 50.5, 1.0, false),
        ("birth_weight", 0.9, 0.1, false),
    ] {
        let report = inspect(&with_column(name, (0..40).map(|n| low + step * f64::from(n))), "");
        assert_eq!(said(&report, "like_weights").contains("--weights"), is_survey, "{name}");
    }
}

#[test]
fn a_bad_weight_is_an_error_with_its_line() {
    for (cell, flag, cause) in [
        ("-2", "weights", "is `-2`, but a weight is a number, 0 or more"),
        ("", "weights", "is blank"),
        ("NA", "weights", "is `NA`"),
        ("inf", "weights", "is `inf`"),
        ("heavy", "counts", "is `heavy`, but a count"),
        ("\"1,5\"", "weights", "is `1,5`, but that is a number only with --decimal comma"),
        ("2.5", "counts", "is `2.5`, but a count is a whole number"),
    ] {
        // Past the first rows, numbers are stored without their text.
        for (bad, score) in [(3, "bdeu"), (150, "dg")] {
            let weight = |n: usize| if n == bad { cell.into() } else { (1 + n).to_string() };
            let scratch = with_rows("Title\n\na,w", 200, |n| format!("s{},{}", n % 2, weight(n)));
            let error = refusal(&scratch, &format!("--{flag} w --score {score}"));
            assert_has(&error, &format!("t.csv: line {}: `w` {cause}", bad + 4));
        }
    }
    assert_has(&refusal(&with_column("w", [0, 0, 0]), "--weights w"), "is 0 in every row");
    assert_has(&refusal(&with_column("wt", [1, 2, 3]), "--weights w"), "the nearest is `wt`");
    let twice = refusal(&with_column("w", [1, 2, 3]), "--weights w --interventions w");
    assert_has(&twice, "two roles");
}

#[test]
fn counts_give_the_expanded_tables_bins_gaps_and_optimum() {
    let cells = |n: usize| {
        let state = if n % 11 == 4 {
            "NA"
        } else if n % 40 < 18 {
            "low"
        } else {
            "high"
        };
        format!("{}.5,{state},{}", n % 40, ["u", "v", "rare"][if n == 10 { 2 } else { n % 2 }])
    };
    let count = |n: usize| n * n % 5 * (1 + n / 30);
    let scratch = with_rows("x,a,b,n", 70, |n| format!("{},{}", cells(n), count(n)));
    let long: String = (0..70).map(|n| (cells(n) + "\n").repeat(count(n))).collect();
    scratch.write("long.csv", format!("x,a,b\n{long}"));
    for flags in
        ["--score bdeu --missing state", "--missing drop-rows", "--missing drop-rows --score dg"]
    {
        let columns = scratch.json(&words(&format!("inspect long.csv {flags}")))["columns"].clone();
        assert_eq!(inspect(&scratch, &format!("--counts n {flags}"))["columns"], columns);
        let [counted, long] = ["t.csv --counts n", "long.csv"]
            .map(|data| solve(&scratch, &format!("{data} {flags}")));
        assert_eq!(counted["essential_graph"], long["essential_graph"]);
        assert!(
            (counted["score"].as_f64().unwrap() - long["score"].as_f64().unwrap()).abs() < 1e-8
        );
    }
}

#[test]
fn weights_have_kishs_size_on_any_scale_and_move_the_bins() {
    let weighted = |scale: f64| {
        let weight = |n: usize| scale * if n < 10 { 3.0 } else { 1.0 };
        with_rows("x,a,w", 40, |n| format!("{n}.5,s{},{}", n / 25, weight(n)))
    };
    let score = |scratch: &Scratch, flags| solve(scratch, flags)["score"].as_f64().unwrap();
    let reference = score(&weighted(1.0), "t.csv --weights w");
    for scale in [1.0, 0.01, 7e5] {
        let scratch = weighted(scale);
        let report = inspect(&scratch, "--weights w --bins 2 --score bdeu");
        assert!((report["size"].as_f64().unwrap() - 60.0 * 60.0 / 120.0).abs() < 1e-9);
        assert_eq!(report["columns"][0]["states"], json!(["<= 9.5", "> 9.5"]));
        assert!((score(&scratch, "t.csv --weights w") - reference).abs() < 1e-9);
    }
    let equal = with_rows("x,a,w", 40, |n| format!("{n}.5,s{},2.5", n / 25));
    assert_eq!(score(&equal, "t.csv --weights w"), score(&equal, "t.csv --exclude w"));
}

#[test]
fn an_intervention_names_variables_or_is_told_the_nearest() {
    let with_targets = |odd: &str| {
        let target = |n: usize| if n == 6 { odd } else { ["", "dose", "NA", "dose ; pain"][n % 4] };
        with_rows("dose,pain,site,set", 12, |n| {
            format!("{},{},{},{}", n % 2, n % 3, n / 7, target(n))
        })
    };
    let report = inspect(&with_targets(""), "--interventions set");
    assert_eq!(report["variables"], json!(["dose", "pain", "site"]));
    assert_has(&said(&report, "interventions"), "set in 6 of 12 rows");
    let error = refusal(&with_targets("dose;pian"), "--interventions set");
    assert_has(
        &error,
        "line 8: `set` names `pian`, which is not a variable; the nearest is `pain`",
    );
    let hidden = inspect(&with_targets("site"), "--interventions set --exclude site");
    assert_has(&said(&hidden, "hidden_targets"), "hidden cause: `site`");
}

#[test]
fn subjects_are_told_apart_by_their_text_and_none_may_be_missing() {
    let notes = |scratch: Scratch| {
        scratch.run(&words("bootstrap t.csv --cluster who --replicates 1 --score dg")).2
    };
    let plots = (0..400).map(|n| format!("{}.{}", n / 40, n / 2 % 20 + 1));
    assert_has(&notes(with_column("who", plots)), "`who` names 200 subjects");
    assert_has(&notes(with_column("who", ["a", "b", "", "a"])), "line 4: `who` is missing");
}

#[test]
fn a_saved_table_gives_the_same_result_with_the_same_roles() {
    let scratch = with_rows("x,a,w,set", 60, |n| {
        let target = if n % 5 == 0 { "a" } else { "" };
        format!("{}.25,s{},{},{target}", n * 7 % 41, n * 7 % 41 / 21, n % 4)
    });
    for flags in ["--weights w --score dg", "--counts w"] {
        let flags = format!("{flags} --interventions set");
        let first = solve(&scratch, &format!("t.csv {flags} --save-table s.tsv.gz"));
        let again = solve(&scratch, &format!("s.tsv.gz {flags}"));
        assert_eq!(again["essential_graph"], first["essential_graph"]);
        assert!((again["score"].as_f64().unwrap() - first["score"].as_f64().unwrap()).abs() < 1e-8);
    }
}
