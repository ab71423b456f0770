//! The command that `inspect` recommends suits the table, and runs.

use super::{assert_has, inspect, with_rows, with_text};
use crate::support::{Scratch, words};
use serde_json::json;

/// The commands with which `inspect` ends, once each has been run.
fn recommended(scratch: &Scratch, flags: &str) -> Vec<String> {
    let report = inspect(scratch, flags);
    let commands: Vec<String> = serde_json::from_value(report["commands"].clone()).unwrap();
    let text = scratch.ok(&words(&format!("inspect t.csv {flags}")));
    assert!(text.ends_with(&format!("\n{}\n", commands.last().unwrap())), "{text}");
    for found in report["recommended"].as_array().unwrap() {
        assert_has(&text, &format!(": {}\n", found["reason"].as_str().unwrap()));
    }
    for command in &commands {
        let arguments = shlex::split(command).unwrap();
        scratch.ok(&arguments.iter().skip(1).map(String::as_str).collect::<Vec<_>>());
    }
    commands
}

fn numbers(n: usize) -> String {
    format!("{}.5,{}.25", n * 7 % 31, n * n % 53)
}

#[test]
fn the_score_follows_the_columns_kinds() {
    let discrete = with_rows("a,b", 40, |n| format!("{},{}", n % 2, n % 3));
    let measured = with_rows("x,y", 40, numbers);
    let mixed = with_rows("x,y,a", 40, |n| format!("{},s{}", numbers(n), n % 2));
    for (scratch, flags, expected) in [
        (&discrete, "", "--score bdeu"),
        (&discrete, "--score bic --max-parents 1", "--max-parents 1 --score bic"),
        (&measured, "", "--score bic-g"),
        (&measured, "--score=bge -o c.toml", "--score bge"),
        (&mixed, "--save-table s.csv", "--score dg"),
        (&mixed, "--exclude a", "--exclude a --score bic-g"),
    ] {
        assert_eq!(recommended(scratch, flags), [format!("imset solve t.csv {expected}")]);
    }
}

#[test]
fn gaps_get_em_unless_the_user_has_chosen() {
    let scratch =
        with_rows("a,b", 30, |n| format!("{},{}", n % 2, ["u", "v", "u", "v", "NA"][n % 5]));
    assert_eq!(recommended(&scratch, ""), ["imset solve t.csv --score bdeu --missing em"]);
    let chosen = recommended(&scratch, "--missing drop-rows");
    assert_eq!(chosen, ["imset solve t.csv --missing drop-rows --score bdeu"]);
}

#[test]
fn columns_that_describe_the_rows_get_their_roles() {
    let counted = with_text("a,b,cases\nx,x,80\nx,y,20\ny,x,10\ny,y,70\n");
    assert_eq!(recommended(&counted, ""), ["imset solve t.csv --score bdeu --counts cases"]);

    let trial = with_rows("subject,a,b,survey weight,target", 60, |n| {
        format!("{},{},{},{n}.5,{}", n / 2, n % 2, n % 3, ["", "a", "", "a;b"][n % 4])
    });
    let options = "t.csv --score bdeu --weights 'survey weight' --interventions target";
    let expected = [
        format!("imset solve {options} --exclude subject"),
        format!("imset bootstrap --replicates 100 {options} --cluster subject"),
    ];
    assert_eq!(recommended(&trial, ""), expected);
}

#[test]
fn a_wide_table_gets_a_lower_parent_limit() {
    let names: Vec<String> = (0..200).map(|k| format!("v{k}")).collect();
    let scratch = with_rows(&names.join(","), 4, |n| vec![(n % 2).to_string(); 200].join(","));
    assert_eq!(
        inspect(&scratch, "")["commands"],
        json!(["imset solve t.csv --score bdeu --max-parents 2"])
    );
}

#[test]
fn an_empty_column_neither_calls_for_em_nor_stops_it() {
    for (cell, expected) in [("v", ""), ("NA", " --missing em")] {
        let row = |n: usize| format!("{},{},", n % 2, ["u", "v", cell][n % 3]);
        let commands = recommended(&with_rows("a,b,remarks", 30, row), "");
        assert_eq!(commands, [format!("imset solve t.csv --score bdeu{expected}")]);
    }
}
