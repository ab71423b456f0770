//! Cells and columns that are not what they seem.

use super::{assert_has, inspect, refusal, said, with_column, with_rows, with_text};
use crate::support::words;
use serde_json::json;

const MARKERS: &str =
    "* <NA> NaT #NULL! #DIV/0! #REF! #VALUE! #NAME? #N/A #WERT! #¡VALOR! #NV Err:502";

#[test]
fn other_programs_markers_are_missing_among_states_and_measurements() {
    for marker in MARKERS.split(' ') {
        let states = inspect(&with_column("x", ["0", "1", marker, "0", "1", "1"]), "");
        assert_eq!(states["columns"][0]["states"], json!(["0", "1", "(missing)"]), "{marker}");
        let numbers = (0..30).map(|n| if n == 7 { marker.into() } else { format!("{n}.5") });
        let measured = inspect(&with_column("x", numbers), "--score dg --missing em");
        assert_eq!(measured["columns"][0]["missing"], 1, "{marker}");
    }
}

#[test]
fn stars_and_tags_that_are_answers_stay() {
    for (cells, states) in [
        (["*", "**", "***", "*"], json!(["*", "**", "***"])),
        (["*", "", "*", ""], json!(["(blank)", "*"])),
        (["b", "#1!", "#Wow!", "#TAG"], json!(["#1!", "#TAG", "#Wow!", "b"])),
    ] {
        assert_eq!(inspect(&with_column("x", cells), "")["columns"][0]["states"], states);
    }
    let kept = inspect(&with_column("x", ["a", "b", "#REF!", "a"]), "--not-na #REF!");
    assert_eq!(kept["columns"][0]["missing"], 0);
}

#[test]
fn options_that_recur_in_tick_boxes_are_still_a_second_header() {
    let rows = "Tea,Milk,Cod,Eel\nTea,,Cod,\n,Milk,,Eel\nTea,Milk,,\nTea,,,Eel\n";
    for questions in ["Drink,,Fish,", "Drink,Drink,Fish,Fish"] {
        let scratch = with_text(format!("{questions}\n{rows}"));
        assert_has(&refusal(&scratch, ""), "--header-rows 2");
        let report = inspect(&scratch, "--header-rows 2");
        let names = json!(["Drink: Tea", "Drink: Milk", "Fish: Cod", "Fish: Eel"]);
        assert_eq!((&report["rows"], &report["variables"]), (&json!(4), &names));
    }
}

#[test]
fn a_rare_state_beside_measurements_is_no_second_header() {
    let row = |n: usize| format!("{},{n}.25,{}.5", ["z", "x", "y"][n.min(1 + n % 2)], n * n % 47);
    assert_eq!(inspect(&with_rows("g,a,b", 40, row), "")["rows"], 40);
}

#[test]
fn a_code_for_missing_is_named_with_a_remedy_for_its_column_alone() {
    for code in [998, -98, 99, -1, 7777] {
        let row = |n: usize| {
            let age = if n % 6 == 5 { code } else { 20 + (n * 7 % 40) as i32 };
            format!("{age},{}", code - 30 + (n % 60) as i32)
        };
        let scratch = with_rows("age,other", 120, row);
        let warning = said(&inspect(&scratch, ""), "missing_code");
        assert_has(&warning, &format!("`age` runs from 20 to 59 but also holds {code},"));
        assert_eq!(warning.lines().count(), 1, "{warning}");

        scratch.write("c.toml", warning.split('`').nth(3).unwrap());
        let mended = inspect(&scratch, "--columns c.toml");
        assert_eq!(
            json!([mended["columns"][0]["missing"], mended["columns"][1]["missing"]]),
            json!([20, 0])
        );
        assert_eq!(said(&mended, "missing_code"), "");
    }
}

#[test]
fn a_scale_that_ends_at_such_a_number_gets_no_warning() {
    for scale in [20..100, -9..40] {
        let cells = scale.clone().chain(scale);
        assert_eq!(said(&inspect(&with_column("x", cells), ""), "missing_code"), "");
    }
}

#[test]
fn an_index_is_left_out_even_if_it_starts_again() {
    for name in ["", "Unnamed: 0", "Unnamed: 0.1", "index", "...1"] {
        let report = inspect(&with_column(name, (0..30).chain(0..30)), "");
        assert_eq!(report["variables"], json!(["group"]), "{name}");
        assert_has(&said(&report, "row_names"), "--include");
    }
    let scores = inspect(&with_column("index", (0..60).map(|n| n * 7 % 30)), "");
    assert_eq!(scores["variables"], json!(["index", "group"]));
}

#[test]
fn an_identifier_that_repeats_names_the_subjects_or_warns_of_them() {
    for (name, prefix) in [("record_id", ""), ("PatientID", "P-"), ("Subject no.", "")] {
        let scratch = with_column(name, (0..90).map(|n| format!("{prefix}{}", 100 + n / 3 * 7)));
        let [found, named_score] = ["", "--score bdeu"].map(|flags| inspect(&scratch, flags));
        assert_eq!(
            json!([found["variables"], named_score["variables"]]),
            json!([["group"], ["group"]])
        );
        assert_has(&said(&found, "cluster"), "it names 30 subjects");
        assert_has(&said(&named_score, "subjects"), "may not be independent");
    }
    assert_eq!(said(&inspect(&with_column("record_id", 0..30), ""), "subjects"), "");
    assert_eq!(inspect(&with_column("record_id", 0..12), "")["variables"], json!(["group"]));
    let slip = inspect(&with_column("record_id", (0..30).chain([7])), "");
    assert_has(&said(&slip, "subjects"), "may not be independent");
}

#[test]
fn an_identifier_has_a_telling_name_a_constant_step_or_a_dense_range() {
    let shuffled = |value: fn(usize) -> usize| (0..40).map(move |n| value(n * 17 % 40));
    let scattered: fn(usize) -> usize = |n| 11 + n * n * 3 + n;
    for (name, value, is_kept) in [
        ("days", scattered, true),
        ("income", |n| 1000 * (20 + n + n / 3), true),
        ("case_id", scattered, false),
        ("ticket", |n| 5000 + 10 * n, false),
        ("ticket", |n| 5000 + n + n / 3, false),
    ] {
        let report = inspect(&with_column(name, shuffled(value)), "");
        assert_eq!(report["variables"][0] == name, is_kept, "{name}");
        assert_eq!(report["columns"][0]["kind"] == "continuous", is_kept, "{name}");
    }
}

#[test]
fn a_dat_header_with_odd_blanks_gives_its_names_or_an_error() {
    let (scratch, body) = (with_text(""), "2 2 2\n0 1 0\n1 0 0\n1 1 1\n");
    for header in ["A\u{a0}B\u{a0}C", "A B\u{202f}C", "A\u{3000}B\u{a0} C"] {
        scratch.write("t.dat", format!("{header}\n{body}"));
        let report = scratch.json(&words("inspect t.dat"));
        assert_eq!(json!([report["variables"], report["rows"]]), json!([["A", "B", "C"], 3]));
    }
    scratch.write("t.dat", format!("A\u{200b}B\u{200b}C\n{body}"));
    assert_has(&scratch.error(&words("inspect t.dat")), "line 1: not 3 names");
}

#[test]
fn an_accent_is_one_state_however_it_is_composed() {
    let scratch = with_column("x", ["th\u{e9}", "the\u{301}", "eau", "eau", "the\u{301}"]);
    let report = inspect(&scratch, "");
    assert_eq!(report["columns"][0]["states"], json!(["eau", "th\u{e9}"]));
    assert_has(&said(&report, "accents"), "one state");
    assert_eq!(inspect(&scratch, "--raw")["columns"][0]["counts"], json!([2, 2, 1]));
}

#[test]
fn distinct_whole_numbers_above_decimals_are_names() {
    let row = |n: usize| [1, 2, 3, 4, 5, 6].map(|k| format!("{}.5", n * k % 97)).join(",");
    assert_eq!(inspect(&with_rows("4,8,13,20,26,47", 30, row), "")["variables"][2], "13");
    for first in ["0,0,0,0,0,0", "4,8,13,20,26,4.5"] {
        assert_has(&refusal(&with_rows(first, 30, row), ""), "--no-header");
    }
}

#[test]
fn a_number_too_large_to_square_is_no_measurement() {
    let cells = (0..30).map(|n| if n == 4 { "8.988e307".into() } else { format!("{n}.5") });
    let scratch = with_column("x", cells);
    assert_has(&refusal(&scratch, "--score dg"), "`x` holds 8.988e307, too large");
    let mended = inspect(&scratch, "--score dg --missing drop-rows --na 8.988e307");
    assert_eq!(mended["rows"], 29);
}
