//! The tutorial's commands run, and print what it quotes.
#![cfg(unix)]

use crate::support::{Scratch, project_file};
use std::process::Command;

#[test]
fn the_tutorial_is_true() {
    let (scratch, table) = (Scratch::new(), project_file("data/clinic.csv"));
    std::fs::create_dir(scratch.path("data")).unwrap();
    std::fs::copy(&table, scratch.path("data/clinic.csv")).unwrap();
    let tutorial = std::fs::read_to_string(project_file("docs/tutorial.md")).unwrap();
    let mut printed = std::fs::read_to_string(table).unwrap();
    for block in tutorial.split("```").skip(1).step_by(2) {
        let (language, body) = block.split_once('\n').unwrap();
        if language == "sh" {
            let script = format!("imset() {{ \"$0\" \"$@\" 2>&1; }}\n{body}");
            let mut shell = Command::new("sh");
            shell.args(["-ec", &script, env!("CARGO_BIN_EXE_imset")]).current_dir(scratch.path(""));
            let output = shell.output().unwrap();
            printed = String::from_utf8(output.stdout).unwrap();
            assert!(output.status.success(), "{body}{printed}");
            continue;
        }
        let mut lines = printed.lines();
        for quoted in body.lines().filter(|line| !line.is_empty()) {
            assert!(lines.any(|line| line == quoted), "no `{quoted}` in its place in:\n{printed}");
        }
    }
    assert!(scratch.read("report.html").contains("systolic"));
    assert!(!scratch.read("filled.csv").contains(",,"));
    let result: serde_json::Value = scratch.read("clinic.json").parse().unwrap();
    let mut edges = result["edge_support"].as_array().unwrap().iter();
    assert!(edges.all(|edge| edge["loss_if_absent"].as_f64() > Some(3.0)));
    let truth = "[age][sex][smoker|sex][exercise|age][bmi|exercise][systolic|age:smoker:bmi][headaches|systolic]";
    assert_eq!(scratch.json(&["compare", "clinic.json", truth])["shd"], 0);
}
