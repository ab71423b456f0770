//! Kinds, missing codes, labels and patterns.

use super::{assert_has, inspect, refusal, with_rows};
use crate::support::{Scratch, project_file, words};
use serde_json::{Value, json};

/// `dose` has few numbers, `zip` has many, and each question has a -9.
fn survey(settings: &str) -> Scratch {
    let scratch = with_rows("dose,zip,q1,q2,q10", 60, |n| {
        let answer = |k: usize| if n == 10 + k { -9 } else { (n / k % 3) as i32 };
        format!("{},{},{},{},{}", n % 4 * 5, 1000 + n % 25 * 3, answer(1), answer(2), answer(3))
    });
    scratch.write("c.toml", settings);
    scratch
}

fn field(report: &Value, name: &str) -> Value {
    report["columns"].as_array().unwrap().iter().map(|column| column[name].clone()).collect()
}

#[test]
fn a_kind_overrides_the_cells_and_a_flag_overrides_the_file() {
    let scratch = survey("[columns]\ndose.kind = 'continuous'\nzip.kind = 'discrete'");
    for (flags, expected) in [
        ("--score dg", ["discrete", "continuous"]),
        ("--score dg --continuous dose --discrete zip", ["continuous", "discrete"]),
        ("--score dg --columns c.toml", ["continuous", "discrete"]),
        ("--score bdeu --columns c.toml", ["binned", "discrete"]),
        ("--score dg --columns c.toml --discrete dose", ["discrete", "discrete"]),
    ] {
        let kinds = field(&inspect(&scratch, flags), "kind");
        assert_eq!(json!([kinds[0], kinds[1]]), json!(expected), "{flags}");
    }
    assert_has(&refusal(&scratch, "--score bic-g --columns c.toml"), "`zip` is declared discrete");
}

#[test]
fn a_longer_pattern_overrides_a_shorter_and_a_name_both() {
    let scratch = survey(
        "[patterns.'q*']\nmissing = [-9]\nstates = [2, 1, 0]\n\
         [patterns.'q1*']\nstates = [1, 2, 0]\n\
         [patterns.'?ip']\nexclude = true\n\
         [columns.q10]\nstates = [0, 2]\nmissing = ['1']",
    );
    let report = inspect(&scratch, "--columns c.toml");
    let expected = json!([
        ["0", "5", "10", "15"],
        ["1", "2", "0", "(missing)"],
        ["2", "1", "0", "(missing)"],
        ["0", "2", "(missing)"]
    ]);
    assert_eq!(field(&report, "states"), expected);
    assert_eq!(field(&report, "missing"), json!([0, 1, 1, 21]));
}

#[test]
fn a_label_is_shown_and_the_name_stays() {
    let scratch = survey("columns.dose.label = 'Dose <mg>'\ncolumns.zip.label = ''");
    let text = scratch.ok(&words("inspect t.csv --columns c.toml"));
    assert!(text.contains("dose (Dose <mg>): 4 states") && text.contains("\nzip: "), "{text}");
    let result = scratch.json(&words("solve t.csv --columns c.toml -o g.svg"));
    assert_eq!(result["variables"][0], "dose");
    assert_has(&scratch.read("g.svg"), "Dose &lt;mg&gt;");
}

#[test]
fn held_out_rows_take_the_missing_codes() {
    let scratch = survey("patterns.'q*'.missing = [-9]");
    let held_out = |gap: &str| {
        scratch.write("new.csv", format!("q1,q2\n0,1\n{gap},2\n1,{gap}\n"));
        let line =
            "evaluate [q1][q2|q1] t.csv --columns c.toml --exclude dose,zip,q10 --test new.csv";
        scratch.json(&words(line))["test"]["log_likelihood"].as_f64().unwrap()
    };
    assert_eq!(held_out("-9"), held_out("NA"));
}

#[test]
fn a_draft_repeats_every_setting() {
    let scratch = survey(
        "columns.dose = { kind = 'continuous', label = 'A \"dose\"' }\ncolumns.zip.cuts = [1030]\n\
         patterns.'q*' = { missing = [-9], merge = { some = [1, 2] } }\ncolumns.q2.exclude = true",
    );
    let flags = "--score dg --columns";
    let first = inspect(&scratch, &format!("{flags} c.toml -o draft.toml"));
    let again = inspect(&scratch, &format!("{flags} draft.toml"));
    assert_eq!((&again["columns"], &again["schema"]), (&first["columns"], &first["schema"]));
    assert_has(&scratch.read("draft.toml"), "format_version = 4");
}

#[test]
fn a_file_of_version_1_still_opens() {
    let scratch = survey(
        "format_version = 1\n[columns.zip]\ncuts = [1030.0]\n[columns.\"q1\"]\n\
         merge.other = [\"-9\", \"2\"]\nstates = [\"1\", \"0\", \"other\", \"3\"]\n\
         [columns.q2]\nexclude = true\n[columns.q10]\nexclude = true\n",
    );
    let counts = json!([[15, 15, 15, 15], [32, 28], [20, 20, 20, 0]]);
    assert_eq!(field(&inspect(&scratch, "--columns c.toml"), "counts"), counts);
}

#[test]
fn the_manuals_example_opens() {
    let manual = std::fs::read_to_string(project_file("docs/tables.md")).unwrap();
    let scratch = with_rows("age,dose,How often?,postcode,q1", 30, |n| {
        let often = ["Never", "Seldom", "Often"][n % 3];
        format!("{},{},{often},A{},{}", [3 * n, 999][n / 29], n % 4, n % 5, [1, 2, 1, -9][n % 4])
    });
    scratch.write("c.toml", manual.split("```toml").nth(1).unwrap().split("```").next().unwrap());
    let counts = json!([[7, 15, 7, 1], [], [20, 10, 0], [15, 8, 7]]);
    assert_eq!(field(&inspect(&scratch, "--columns c.toml --score dg"), "counts"), counts);
}

#[test]
fn faults_are_named() {
    for (settings, cause) in [
        ("\n[columns.dose]\nkind = 'number'", "c.toml: line 3: unknown variant `number`"),
        ("columns.does.label = 'x'", "names `does`, which is not a column; the nearest is `dose`"),
        ("patterns.'r*'.exclude = true", "`r*` of the --columns file matches no column"),
        ("patterns.'q*'.label = 'x'", "belongs to one column"),
        ("columns.zip = { kind = 'discrete', cuts = [1] }", "`zip` is discrete, so it has no cuts"),
        ("columns.zip = { kind = 'continuous', states = [1] }", "no states without cuts"),
        ("columns.zip.cuts = [2, 1]", "increasing order"),
        ("columns.q1.missing = -9", "line 1: invalid type"),
        ("columns.zip = { kind = 'ordinal', cuts = [1] }", "`zip` is ordinal, so it has no cuts"),
        ("format_version = 5", "needs a newer imset"),
    ] {
        assert_has(&refusal(&survey(settings), "--columns c.toml"), cause);
    }
}
