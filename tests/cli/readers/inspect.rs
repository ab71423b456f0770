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
fn the_default_needs_no_flag_and_a_score_stands_unless_it_bins() {
    let discrete = with_rows("a,b", 40, |n| format!("{},{}", n % 2, n % 3));
    let measured = with_rows("x,y", 40, numbers);
    let mixed = with_rows("x,y,a", 40, |n| format!("{},s{}", numbers(n), n % 2));
    let gappy = with_rows("x,y", 40, |n| if n == 9 { "NA,1.5".into() } else { numbers(n) });
    for (scratch, flags, score, expected) in [
        (&discrete, "", "bdeu", ""),
        (&discrete, "--score bic --max-parents 1", "bic", " --score bic --max-parents 1"),
        (&measured, "", "bic-g", ""),
        (&measured, "--score=bge -o c.toml", "bge", " '--score=bge' --columns c.toml"),
        (&measured, "--score bdeu", "bdeu", " --score auto"),
        (&mixed, "--save-table s.csv", "mixed", ""),
        (&mixed, "--exclude a", "bic-g", " --exclude a"),
        (&gappy, "", "bic-g", ""),
        (&gappy, "--score bic --missing state", "bic", " --score bic --missing state"),
    ] {
        assert_eq!(recommended(scratch, flags), [format!("imset solve t.csv{expected}")]);
        assert_eq!(inspect(scratch, flags)["score"], score);
    }
}

#[test]
fn nested_categories_and_totals_keep_every_column() {
    let scratch = with_rows("x,y,total,town,country", 90, |n| {
        let (x, y) = (n * 7 % 31, n * n % 53);
        format!("{x}.5,{y}.25,{}.75,{}", x + y, ["Lyon,FR", "Paris,FR", "Rome,IT"][n % 3])
    });
    assert_eq!(recommended(&scratch, ""), ["imset solve t.csv"]);
}

#[test]
fn it_says_why_a_column_has_its_kind_and_what_the_subjects_cost() {
    let scratch = with_rows("subject,dose,x,y,z", 120, |n| {
        let (subject, dose) = (n / 4, n % 4 * 10);
        let z = if n == 5 { "NA".into() } else { format!("{}.5", dose + n * n % 7) };
        format!("{subject},{dose},{},{z}", numbers(subject))
    });
    let text = scratch.ok(&words("inspect t.csv --continuous x,y"));
    for part in [
        "dose: a measurement, from 0 to 30; its whole numbers relate to the rest as amounts do\n",
        "x: a measurement, from 0.5 to 30.5; as declared\n",
        "it names 30 subjects",
        "120 rows count as 30.0",
        "missing cells are unknowns",
        "--score bic-g",
        "32 before pruning",
    ] {
        assert_has(&text, part);
    }
}

#[test]
fn columns_that_describe_the_rows_get_their_roles() {
    let counted = with_text("a,b,cases\nx,x,80\nx,y,20\ny,x,10\ny,y,70\n");
    assert_eq!(recommended(&counted, ""), ["imset solve t.csv --counts cases"]);

    let trial = |gap: usize| {
        with_rows("subject,a,b,survey weight,target", 60, move |n| {
            let weight = if n == gap { String::new() } else { format!("{n}.5") };
            format!("{},{},{},{weight},{}", n / 2, n % 2, n % 3, ["", "a", "", "a;b"][n % 4])
        })
    };
    let expected = "imset solve t.csv --weights 'survey weight' --interventions target";
    assert_eq!(recommended(&trial(60), ""), [expected]);
    assert_eq!(recommended(&trial(60), "-o c.toml"), [format!("{expected} --columns c.toml")]);
    assert_eq!(recommended(&trial(7), ""), ["imset solve t.csv --interventions target"]);
}

#[test]
fn a_wide_table_gets_a_lower_parent_limit_only_in_place_of_a_stated_one() {
    let names: Vec<String> = (0..200).map(|k| format!("v{k}")).collect();
    let scratch = with_rows(&names.join(","), 4, |n| vec![(n % 2).to_string(); 200].join(","));
    for (flags, expected) in [("", ""), ("--max-parents 3", " --max-parents 2")] {
        let expected = format!("imset solve t.csv{expected}");
        assert_eq!(inspect(&scratch, flags)["commands"], json!([expected]));
    }
    assert_has(&scratch.ok(&words("inspect t.csv")), "ends by itself");
}

#[test]
fn an_empty_column_does_not_stop_em() {
    let row = |n: usize| format!("{},{},", n % 2, ["u", "v", "NA"][n % 3]);
    assert_eq!(recommended(&with_rows("a,b,remarks", 30, row), ""), ["imset solve t.csv"]);
}
