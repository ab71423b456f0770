//! The reader's flags, and `inspect`.

use crate::support::{Scratch, project_file};
use serde_json::{Value, json};
use std::process::Stdio;

fn survey() -> Scratch {
    let answers = ["Yes", "yes", "no", "NA", "no"];
    let row = |n: usize| format!("{},{n}.5,{},{}\n", 100 + n, answers[n % 5], n % 2);
    let scratch = Scratch::new();
    scratch.write("t.csv", format!("id,age,smokes,sex\n{}", (0..30).map(row).collect::<String>()));
    scratch
}

fn inspect(scratch: &Scratch, flags: &[&str]) -> Value {
    scratch.json(&[&["inspect", "t.csv"], flags].concat())
}

#[test]
fn decisions_are_said_and_recorded() {
    let scratch = survey();
    let out = scratch.ok(&["inspect", "t.csv"]);
    assert!(out.contains("30 rows, 3 variables") && out.contains("age: a measurement"), "{out}");
    let err = scratch.run(&["inspect", "t.csv", "--score", "bdeu"]).2;
    let report = inspect(&scratch, &["--score", "bdeu"]);
    let decisions = report["input"]["decisions"].as_array().unwrap();
    let kinds: Vec<&Value> = decisions.iter().map(|decision| &decision["kind"]).collect();
    assert_eq!(json!(kinds), json!(["identifier", "case_merged", "missing", "binned"]));
    assert!(decisions.iter().all(|decision| err.contains(decision["message"].as_str().unwrap())));
}

#[test]
fn flags_override_each_rule() {
    let scratch = survey();
    for (flags, field, expected) in [
        ("--include id --exclude age,sex", "/variables", json!(["id", "smokes"])),
        ("--score bdeu --bins 2", "/columns/0/counts", json!([15, 15])),
        (
            "--score bdeu --bins 2 --discretize interval",
            "/columns/0/states",
            json!(["<= 15", "> 15"]),
        ),
        ("--discretize none", "/columns/0/states/29", json!("29.5")),
        ("--score bdeu --missing drop-rows", "/columns/0/counts", json!([8, 8, 8])),
        ("--as-written smokes", "/columns/1/counts", json!([6, 12, 6, 6])),
        ("--na no", "/columns/1/missing", json!(18)),
        ("--not-na NA", "/columns/1/missing", json!(0)),
        ("--skip 1 --no-header", "/variables", json!(["V2", "V3", "V4"])),
        ("--raw", "/columns/0/states/0", json!("100")),
    ] {
        let report = inspect(&scratch, &flags.split(' ').collect::<Vec<_>>());
        assert_eq!(report.pointer(field), Some(&expected), "{flags}");
    }
    assert!(scratch.error(&["inspect", "t.csv", "--missing", "error"]).contains("6 in `smokes`"));
    assert!(scratch.error(&["inspect", "t.csv", "--exclude", "smoke"]).contains("`smokes`"));
    scratch.write("t.csv", b"a,b\n1,2\ncaf\xe9,3\n");
    assert!(scratch.error(&["inspect", "t.csv"]).contains("line 3: not UTF-8"));
    assert_eq!(inspect(&scratch, &["--encoding", "latin1"])["columns"][0]["states"][1], "café");
}

#[test]
fn a_columns_file_is_drafted_and_obeyed() {
    let scratch = survey();
    let drafted = inspect(&scratch, &["--score", "bdeu", "--bins", "4", "-o", "c.toml"]);
    let obeyed = inspect(&scratch, &["--columns", "c.toml"]);
    for field in ["states", "counts"] {
        assert_eq!(obeyed["columns"][0][field], drafted["columns"][0][field]);
    }
    assert_eq!(obeyed["columns"][0]["counts"].as_array().unwrap().len(), 4);
    let settings = "age.cuts = [4.5]\nsmokes.merge.y = ['Yes', 'yes']\nsex.states = [1, 0, 2]";
    scratch.write("c.toml", format!("[columns]\n{settings}"));
    let columns = &inspect(&scratch, &["--columns", "c.toml"])["columns"];
    assert_eq!(columns[0]["counts"], json!([5, 25]));
    assert_eq!(columns[1]["states"], json!(["no", "y", "(missing)"]));
    assert_eq!(columns[2]["counts"], json!([15, 15, 0]));
    for (text, cause) in
        [("format_version = 5\nx = 1", "newer"), ("[columns.age]\ncut = 1", "line 2")]
    {
        scratch.write("c.toml", text);
        assert!(scratch.error(&["inspect", "t.csv", "--columns", "c.toml"]).contains(cause));
    }
}

#[test]
fn the_saved_table_is_the_one_analysed_and_spares_the_input() {
    let scratch = survey();
    let before = scratch.read("t.csv");
    scratch.ok(&["inspect", "t.csv", "--save-table", "s.csv"]);
    assert!(scratch.read("s.csv").starts_with("age,smokes,sex\n0.5,Yes,0\n"));
    scratch.ok(&["inspect", "t.csv", "--score", "bdeu", "--save-table", "s.csv"]);
    assert!(scratch.read("s.csv").starts_with("age,smokes,sex\n<= 9.5,Yes,0\n"));
    scratch.error(&["inspect", "t.csv", "--save-table", "./t.csv"]);
    assert_eq!(scratch.read("t.csv"), before);
}

#[test]
fn local_scores_are_known_by_their_content() {
    let scratch = Scratch::new();
    scratch.write("s.txt", "2\na 1\n-1.5 0\nb 2\n-2 1 a\n-3 0\n");
    assert_eq!(scratch.json(&["inspect", "s.txt"])["parent_sets"], 3);
}

#[test]
fn a_stalled_pipe_ends_at_the_time_limit() {
    let mut command = Scratch::new().command(&["inspect", "-", "--time-limit", "0.1"]);
    command.current_dir(std::env::temp_dir()).stdin(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap();
    let _open = child.stdin.take();
    let output = child.wait_with_output().unwrap();
    assert!(String::from_utf8_lossy(&output.stderr).contains("time limit came while reading"));
}

/// The workbook's first sheet holds the rows of `survey`, under a title.
#[test]
fn a_workbook_reads_like_its_csv() {
    let (scratch, workbook) = (survey(), project_file("tests/cli/survey.xlsx"));
    assert_eq!(scratch.json(&["inspect", &workbook])["columns"], inspect(&scratch, &[])["columns"]);
    let other = scratch.json(&["inspect", &workbook, "--sheet", "Other"]);
    assert_eq!(other["variables"], json!(["left", "right"]));
    assert!(scratch.error(&["inspect", &workbook, "--sheet", "Absent"]).contains("Answers"));
}

#[test]
fn decimals_show_that_a_short_tables_first_row_is_data() {
    let row = |n: usize| format!("{n}.25,{}.5,{}\n", n * n % 13, if n == 0 { 4 } else { n % 3 });
    let scratch = Scratch::new();
    scratch.write("t.csv", format!("a,b,w\n{}", (0..11).map(row).collect::<String>()));
    assert_eq!(inspect(&scratch, &[])["rows"], 11);
}

#[test]
fn columns_to_keep_are_a_list_and_stay_as_written() {
    let scratch = survey();
    scratch.ok(&["solve", "t.csv", "--exclude", "smokes", "-o", "r.json"]);
    scratch.write("n.csv", "id,age\n007,1.50\n");
    let out =
        scratch.ok(&["predict", "r.json", "--new", "n.csv", "--target", "sex", "--keep", "id,age"]);
    assert!(out.contains("id,age") && out.contains("007,1.50"), "{out}");
}
