//! The option among the others, and the checker as a program of its own.

use crate::support::{Scratch, project_file};
use imset::{Control, ErrorKind, ReadOptions, Settings, Table};
use std::fs;

fn with_garden() -> Scratch {
    let scratch = Scratch::new();
    fs::copy(project_file("data/garden.csv"), scratch.path("garden.csv")).unwrap();
    scratch
}

#[test]
fn the_analyses_run_beside_a_certificate_of_the_optimum() {
    let scratch = with_garden();
    let options =
        "garden.csv --max-parents 1 --top 2 --edge-support --warm-start relax --format json";
    let result = scratch.ok(&format!("imset solve {options} --certificate proof.gz"));
    let result: serde_json::Value = serde_json::from_str(&result).unwrap();
    let score =
        format!("the graph scores {:.4}", (result["score"].as_f64().unwrap() * 1e4).trunc() / 1e4);
    let report = scratch.ok("imset-check proof.gz");
    assert!(report.contains(&score) && report.contains("the graph is optimal"), "{report}");
    assert_eq!(result["top"].as_array().unwrap().len(), 2);
}

#[test]
fn what_cannot_be_certified_is_refused_before_any_work() {
    let scratch = with_garden();
    for (options, status, cause) in [
        (
            "garden.csv --certificate proof.gz --solver highs",
            2,
            "a MIP solver writes no --certificate",
        ),
        (
            "garden.csv --certificate proof.gz --formulation pure",
            2,
            "a MIP solver writes no --certificate",
        ),
        ("garden.csv --certificate garden.csv", 1, "would overwrite an input"),
        ("garden.csv --certificate out.json -o out.json", 2, "two outputs name the same file"),
        (
            "garden.csv --certificate out.csv --save-table out.csv",
            2,
            "two outputs name the same file",
        ),
        ("garden.csv --certificate nowhere/proof.gz", 1, "there is no folder"),
    ] {
        let (found, _, error) = scratch.run(&format!("imset solve {options}"));
        assert!(found == status && error.contains(cause), "{options}: {error}");
    }
    assert_eq!(fs::read_dir(scratch.path("")).unwrap().count(), 1);

    let table =
        Table::read(scratch.path("garden.csv"), &ReadOptions::default(), &Control::default())
            .unwrap();
    let refusal =
        |settings: Settings| imset::solve(&table, &settings, &Control::default()).unwrap_err();
    let settings = Settings::default().certificate(scratch.path("proof.gz"));
    assert_eq!(refusal(settings.algorithm(imset::Algorithm::Relax)).kind(), ErrorKind::Usage);
    let (settings, control) =
        (Settings::default().certificate(scratch.path("proof.gz")), &Control::default());
    let bootstrap =
        imset::bootstrap(&table, &settings, &imset::BootstrapOptions::new(5), control).err();
    let validation = imset::cross_validate(&table, &settings, &Default::default(), control).err();
    for error in [bootstrap, validation] {
        assert!(error.unwrap().to_string().contains("proves one exact solve"));
    }
    for path in ["nowhere/proof.gz", ""] {
        let error = refusal(Settings::default().certificate(scratch.path(path)));
        assert!(error.to_string().contains("cannot write"), "{error}");
    }
}

#[test]
fn a_run_with_no_bound_keeps_its_result_and_the_old_file() {
    let scratch = with_garden();
    scratch.write("proof.gz", "old");
    let table =
        Table::read(scratch.path("garden.csv"), &ReadOptions::default(), &Control::default())
            .unwrap();
    let (settings, control) =
        (Settings::default().certificate(scratch.path("proof.gz")), Control::default());
    control.interrupt();
    let outcome = imset::solve(&table, &settings, &control).unwrap();
    assert!(outcome.lacks_certificate() && outcome.score().is_some());
    assert!(outcome.notes().iter().any(|note| note.contains("there is no bound")));
    assert_eq!(scratch.read("proof.gz"), "old");
}

#[test]
fn the_checker_has_an_exit_status_for_each_ending() {
    let scratch = with_garden();
    for (line, status, text) in [
        ("--help", 0, "Usage: imset-check"),
        ("--version", 0, env!("CARGO_PKG_VERSION")),
        ("garden.csv", 1, "rejected: garden.csv: line 1: expected `imset-certificate`"),
        ("nothing", 1, "rejected: nothing: cannot read"),
        ("", 2, "name a certificate"),
        ("a b", 2, "unexpected argument `b`"),
        ("a --table", 2, "--table needs a value"),
        ("a --score bic --score=aic", 2, "--score is given twice"),
        ("a --score best", 2, "there is no score `best`"),
        ("a --score auto --edge-penalty -1", 2, "the edge penalty must be"),
        ("a --ess 2", 2, "--ess needs --score"),
        ("a --score bdeu --ess nan", 2, "ess must be from"),
        ("a --max-parents -1", 2, "a whole number or `none`"),
        ("a --weights w", 2, "--weights needs --table"),
        ("a --table t --weights w --counts n", 2, "not both"),
    ] {
        let (found, out, error) = scratch.run(&format!("imset-check {line}"));
        assert!(found == status && (out + &error).contains(text), "{line}: {error}");
    }
}

/// Cargo offers the library to every program of the package, but only by its name, and a file from
/// elsewhere comes in only by `path` or `include!`.
#[test]
fn the_checker_uses_nothing_of_the_library() {
    let files = fs::read_dir(project_file("src/bin/imset-check")).unwrap();
    for path in files.map(|file| file.unwrap().path()) {
        let text = fs::read_to_string(&path).unwrap();
        for code in text.lines().filter(|line| !line.trim_start().starts_with("//")) {
            let others = code.replace("imset-c", "").replace("`imset solve", "");
            for word in ["imset", "crate::", "path =", "include", "unsafe"] {
                assert!(!others.contains(word), "{}: {code}", path.display());
            }
        }
    }
}

/// Never regenerate this file: it stands for those that users keep.
#[test]
fn a_certificate_of_version_1_is_still_accepted() {
    let scratch = Scratch::new();
    fs::copy(project_file("tests/stored/certificate-v1.gz"), scratch.path("proof.gz")).unwrap();
    assert!(scratch.ok("imset-check proof.gz").contains("the graph is optimal"));
    fs::copy(project_file("data/garden.csv"), scratch.path("garden.csv")).unwrap();
    scratch.ok("imset-check proof.gz --table garden.csv --score bdeu --max-parents 3 --strict");
}
