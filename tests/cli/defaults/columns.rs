//! How the default reads numbers, ordinals, curves and subjects.

use crate::support::{Scratch, uniform, with_rows, words};
use imset::{Control, Missing, NewRows, ReadOptions, Score, Series, Settings, Table};
use serde_json::{Value, json};

const LEVELS: [&str; 4] = ["never", "seldom", "often", "always"];
const ORDER: &str =
    "[columns.often]\nkind = 'ordinal'\nstates = ['never', 'seldom', 'often', 'always']";

fn json_of(scratch: &Scratch, line: &str) -> Value {
    scratch.json(&words(line))
}

fn kinds(report: &Value) -> String {
    let variables = report["schema"]["variables"].as_array().unwrap().iter();
    variables.map(|variable| variable["kind"].as_str().unwrap()).collect::<Vec<_>>().join(" ")
}

fn edges(result: &Value) -> usize {
    result["dag"].as_array().unwrap().len()
}

/// A rating and a code that act on `y`, and a temperature that acts on `energy` along a curve.
fn study() -> Scratch {
    let mut draw = uniform();
    with_rows("rating,code,y,temperature,energy", 300, |_| {
        let (rating, code, cold) = ((draw() * 5.0).ceil(), (draw() * 5.0).floor(), draw() - 0.5);
        let (y, energy) = (rating + 3.0 * (code % 2.0) + 6.0 * draw(), 9.0 * cold * cold + draw());
        format!("{rating},{code},{y:.3},{:.3},{energy:.3}", 17.0 + 20.0 * cold)
    })
}

fn survey() -> Scratch {
    let mut draw = uniform();
    let scratch = with_rows("often,dose,y", 120, |row| {
        let (level, dose) = (row % 4, row / 4 % 3);
        format!("{},{},{:.3}", LEVELS[level], [1, 10, 100][dose], (level + dose) as f64 + draw())
    });
    scratch.write("c.toml", ORDER);
    scratch
}

/// `x` and `y` are unrelated traits of each of 12 subjects, which happen to rise together a little.
fn panel(header: &str, name: impl Fn(usize) -> String) -> Scratch {
    let mut draw = uniform();
    with_rows(header, 240, |row| {
        let subject = row % 12;
        let [x, y] = [subject, subject * 5 % 12].map(|level| level as f64 + draw());
        format!("{},{x:.3},{y:.3}", name(subject))
    })
}

#[test]
fn the_table_decides_unless_the_user_has() {
    let scratch = study();
    scratch.write("v3.toml", "format_version = 3\n[patterns.'*']\nmissing = [-9]");
    scratch.write("v4.toml", "format_version = 4\n[patterns.'*']\nmissing = [-9]");
    for (flags, expected) in [
        ("", "continuous discrete continuous binned continuous"),
        ("--score mixed --columns v4.toml", "continuous discrete continuous binned continuous"),
        ("--columns v3.toml", "discrete discrete continuous continuous continuous"),
        ("--score dg", "discrete discrete continuous continuous continuous"),
        ("--score bdeu", "discrete discrete binned binned binned"),
        ("--raw", "discrete discrete discrete discrete discrete"),
        (
            "--discrete rating --continuous code,temperature",
            "discrete continuous continuous continuous continuous",
        ),
    ] {
        let report = json_of(&scratch, &format!("inspect t.csv {flags}"));
        assert_eq!(kinds(&report), expected, "{flags}");
    }
}

#[test]
fn rust_and_the_drafted_columns_file_give_the_shells_answer() {
    for scratch in [study(), panel("subject,x,y", |subject| subject.to_string())] {
        let result = json_of(&scratch, "solve t.csv");
        let control = Control::default();
        let table = Table::read(scratch.path("t.csv"), &ReadOptions::default(), &control).unwrap();
        let outcome = imset::solve(&table, &Settings::default(), &control).unwrap();
        assert_eq!(json!(outcome.score()), result["score"]);

        scratch.ok(&words("inspect t.csv -o c.toml"));
        let drafted = json_of(&scratch, "solve t.csv --columns c.toml");
        assert_eq!((&drafted["score"], kinds(&drafted)), (&result["score"], kinds(&result)));
    }
}

#[test]
fn a_table_that_only_auto_refuses_is_read_for_another_score() {
    let x = (0..60).map(|row| if row == 7 { f64::NAN } else { f64::from(row * 7 % 61) / 4.0 });
    let columns =
        vec![Series::numbers("x", x), Series::numbers("y", (0..60).map(|r| f64::from(r % 2)))];
    let (options, control) = (ReadOptions::default().missing(Missing::State), Control::default());
    let table = Table::from_series(columns, &options, &control).unwrap();
    assert_eq!(
        table.for_score(Score::Bdeu, &control).unwrap().schema().states("x").unwrap().len(),
        4
    );
    let refusal = table.for_score(Score::Auto, &control).unwrap_err().to_string();
    assert!(refusal.contains("no state for missing cells"), "{refusal}");
}

#[test]
fn an_ordinal_is_scored_by_its_ranks_and_saved_in_its_levels() {
    let scratch = survey();
    let flags = "--columns c.toml --ordinal dose";
    let result = json_of(&scratch, &format!("solve t.csv {flags} --save-table s.csv"));
    assert_eq!(kinds(&result), "ordinal ordinal continuous");
    assert_eq!(result["schema"]["variables"][0]["states"], json!(LEVELS));
    assert_eq!(json_of(&scratch, &format!("solve s.csv {flags}"))["score"], result["score"]);
    assert!(scratch.read("s.csv").starts_with("often,dose,y\nnever,1,"));

    let mut ranks = scratch.read("t.csv").replace(",10,", ",2,").replace(",100,", ",3,");
    for (rank, level) in (1..).zip(LEVELS) {
        ranks = ranks.replace(&format!("\n{level},"), &format!("\n{rank},"));
    }
    scratch.write("r.csv", ranks);
    assert_eq!(json_of(&scratch, "solve r.csv --continuous often,dose")["score"], result["score"]);

    for (score, expected) in
        [("bdeu", "discrete discrete binned"), ("bic-g", "ordinal ordinal continuous")]
    {
        let report = json_of(&scratch, &format!("inspect t.csv {flags} --score {score}"));
        assert_eq!(kinds(&report), expected);
    }
}

#[test]
fn an_ordinal_needs_an_order() {
    let scratch = survey();
    scratch.write("short.toml", ORDER.replace("'seldom', ", ""));
    for (flags, cause) in [
        ("--ordinal often", "`always` has no place in its order"),
        ("--columns short.toml", "`seldom` has no place in its order"),
        ("--ordinal dose --discrete dose", "is in both --discrete and --ordinal"),
    ] {
        let error = scratch.error(&words(&format!("solve t.csv {flags}")));
        assert!(error.contains(cause), "{error}");
    }
}

#[test]
fn an_ordered_factor_is_an_ordinal_and_another_is_states() {
    let control = Control::default();
    let factor = |name, levels: &[&'static str], ordered| {
        let cells = (0..40).map(|row| Some(row % levels.len().min(3)));
        Series::categories(name, levels.to_vec(), cells).ordered(ordered)
    };
    let columns = vec![
        factor("ordered", &LEVELS, true),
        factor("plain", &["1", "2", "3"], false),
        factor("pair", &["no", "yes"], true),
    ];
    let table = Table::from_series(columns, &ReadOptions::default(), &control).unwrap();
    assert_eq!(table.values(0).unwrap()[..4], [1.0, 2.0, 3.0, 1.0]);
    assert_eq!(table.schema().states("ordered").unwrap(), LEVELS);
    assert_eq!([table.values(1), table.values(2)], [None, None]);
    assert_eq!(table.for_score(Score::Dg, &control).unwrap().values(0), None);
}

#[test]
fn new_rows_give_ranks_and_keep_whole_numbers_that_are_new() {
    let (scratch, control) = (survey(), Control::default());
    let options = ReadOptions::default().ordinal("dose").columns(scratch.path("c.toml")).unwrap();
    let schema = Table::read(scratch.path("t.csv"), &options, &control).unwrap().schema();
    scratch.write("n.csv", "often,dose,y\nAlways,55,1\nseldom,1000,1\nweekly,10.0,1\n,0,1\n");
    let read = |purpose| schema.read(scratch.path("n.csv"), purpose, &options, &control);
    let rows = read(NewRows::Evidence).unwrap();
    assert_eq!(
        json!([rows.values(0), rows.values(1)]),
        json!([[4.0, 2.0, null, null], [2.5, 3.0, 2.0, 1.0]])
    );
    let refusal = read(NewRows::HeldOut).unwrap_err().to_string();
    assert!(refusal.contains("line 4") && refusal.contains("`weekly`"), "{refusal}");

    let schema =
        Table::read(study().path("t.csv"), &ReadOptions::default(), &control).unwrap().schema();
    let rows = schema.apply(vec![Series::numbers("rating", [6.0])], NewRows::Evidence, &control);
    assert_eq!(rows.unwrap().values(0).unwrap(), [6.0]);
}

#[test]
fn traits_of_a_few_subjects_make_no_edge() {
    let numbered = panel("subject,x,y", |subject| subject.to_string());
    let named = panel("who,x,y", |subject| format!("person {}", char::from(b'a' + subject as u8)));
    for (scratch, flags) in [(&numbered, ""), (&named, "--cluster who")] {
        let result = json_of(scratch, &format!("solve t.csv {flags} -o r.json --save-table s.csv"));
        assert_eq!((&result["variables"], edges(&result)), (&json!(["x", "y"]), 0));
        let effect = result["schema"]["design_effect"].as_f64().unwrap();
        assert!((19.0..=20.0).contains(&effect), "{effect}");
        assert_eq!(json_of(scratch, &format!("solve s.csv {flags}"))["score"], result["score"]);
        assert_eq!(json_of(scratch, "evaluate r.json t.csv")["score"], result["score"]);
        assert_eq!(
            json_of(scratch, &format!("cv t.csv --folds 12 {flags}"))["trials"][0]["edges"],
            0.0
        );
    }
    let independent = "solve t.csv --exclude subject --continuous x,y";
    assert_eq!(edges(&json_of(&numbered, independent)), 1);
    let named_score = json_of(&numbered, "inspect t.csv --cluster subject --score bic-g");
    assert_eq!(named_score["size"], 240.0);
    assert_eq!(json_of(&named, "inspect t.csv")["variables"], json!(["who", "x", "y"]));
}

#[test]
fn subjects_combine_with_counts_and_weights() {
    let plain = panel("subject,x,y", |subject| subject.to_string());
    let text = plain.read("t.csv");
    let lines = text.lines().skip(1).enumerate().map(|(row, line)| (line, 1 + row / 12 % 3));
    let weighted: String = lines.map(|(line, weight)| format!("{line},{weight}\n")).collect();
    plain.write("w.csv", format!("subject,x,y,w\n{weighted}"));
    for role in ["--counts w", "--weights w"] {
        let report = json_of(&plain, &format!("inspect w.csv {role} --save-table s.csv"));
        let size = report["size"].as_f64().unwrap();
        assert!((12.0..12.5).contains(&size), "{role}: {size}");
        let again = json_of(&plain, &format!("inspect s.csv {role}"));
        assert!((again["size"].as_f64().unwrap() - size).abs() < 1e-9);
    }
}

#[test]
fn a_panel_shows_its_subjects_whatever_their_name() {
    let mut draw = uniform();
    let scratch = with_rows("unit,year,income,region,x", 160, |row| {
        let (unit, year) = (row % 40, 2000 + row / 40);
        format!("{},{year},{},r{},{:.3}", 101 + unit, 900 + unit * unit * 7, unit % 4, draw())
    });
    let report = json_of(&scratch, "inspect t.csv");
    assert_eq!(
        json!([report["subjects"], report["variables"]]),
        json!([40, ["year", "income", "region", "x"]])
    );
    for flags in ["--exclude unit", "--include unit", "--score bdeu"] {
        assert_eq!(json_of(&scratch, &format!("inspect t.csv {flags}"))["subjects"], Value::Null);
    }
}
