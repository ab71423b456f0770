//! `imset solve`.

use crate::support::{Scratch, project_file};

#[test]
fn the_bundled_sample_gives_back_its_network() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    assert!(scratch.ok(&["solve", &data, "-o", "best.json"]).contains("optimal"));
    assert_eq!(
        scratch.json(&["compare", "best.json", &project_file("models/garden.bif")])["shd"],
        0
    );
}

#[test]
fn solvers_threads_and_score_files_agree() {
    let (scratch, data) = (Scratch::new(), project_file("data/factory.csv"));
    scratch.ok(&["scores", &data, "--max-parents", "3", "-o", "f.jkl"]);
    let solve =
        |threads| scratch.json(&["solve", &data, "--max-parents", "3", "--threads", threads]);
    let expected = solve("1");
    assert_eq!(solve("3")["dag"], expected["dag"]);
    for solver in ["branch-and-cut", "dp", "highs"] {
        let found = scratch.json(&["solve", "f.jkl", "--solver", solver]);
        assert_eq!(found["status"], "optimal");
        assert!(
            (found["score"].as_f64().unwrap() - expected["score"].as_f64().unwrap()).abs() < 1e-6
        );
    }
}

#[test]
fn bad_score_files_get_one_line() {
    let scratch = Scratch::new();
    assert!(scratch.error(&["solve", "absent.jkl"]).contains("absent.jkl"));
    for (text, cause) in [
        ("2\na 1\n-1 1 b\nb 1\n-1 1 a\n", "s.jkl: the parent sets admit no DAG"),
        ("1\na 1\nnan 0\n", "s.jkl: line 3"),
        ("1\na 1\n-1 1 z\n", "unknown parent `z`"),
        ("2\na 1\n-1 0\n", "ends early"),
    ] {
        scratch.write("s.jkl", text);
        assert!(scratch.error(&["solve", "s.jkl"]).contains(cause), "{cause}");
    }
}

/// 120 unrelated columns: too many to score without a parent limit.
fn write_wide_table(scratch: &Scratch) {
    let line =
        |cell: &dyn Fn(u64) -> String| (0..120).map(cell).collect::<Vec<_>>().join(",") + "\n";
    let bit = |row: u64, column: u64| (((row * 131 + column * 977).pow(3) % 1009) % 2).to_string();
    let rows: String = (0..200).map(|row| line(&|column| bit(row, column))).collect();
    scratch.write("wide.csv", line(&|column| format!("v{column}")) + &rows);
}

#[test]
fn too_large_a_problem_is_refused_unless_it_has_a_time_limit() {
    let scratch = Scratch::new();
    write_wide_table(&scratch);
    let unlimited = ["solve", "wide.csv", "--max-parents", "none"];
    assert!(scratch.error(&unlimited).contains("lower --max-parents to 4"));
    let partial = scratch.json(&[&unlimited[..], &["--time-limit", "0.3"]].concat());
    assert_eq!(
        (partial["status"].as_str(), partial["bound"].is_null()),
        (Some("time_limit"), true)
    );
    let starved =
        scratch.json(&["solve", "wide.csv", "--max-parents", "3", "--memory-limit", "1M"]);
    assert_eq!(
        (starved["status"].as_str(), starved["bound"].is_null()),
        (Some("memory_limit"), true)
    );
}

#[cfg(target_os = "linux")]
#[test]
fn an_interrupt_still_writes_the_best_graph() {
    let scratch = Scratch::new();
    write_wide_table(&scratch);
    let args =
        ["solve", "wide.csv", "--max-parents", "none", "--time-limit", "600", "-o", "r.json"];
    let mut child = scratch.command(&args).stdout(std::process::Stdio::null()).spawn().unwrap();
    // A third of a second of processor time is well past reading the file.
    let ticks = || {
        let stat = std::fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
        stat.split(' ').nth(13).unwrap().parse::<u32>().unwrap()
    };
    while ticks() < 30 {
        std::thread::sleep(std::time::Duration::from_millis(20));
    }
    let signal = format!("kill -INT {0} && kill -INT {0}", child.id());
    assert!(std::process::Command::new("sh").args(["-c", &signal]).status().unwrap().success());
    assert_eq!(child.wait().unwrap().code(), Some(130));
    let result: serde_json::Value = serde_json::from_str(&scratch.read("r.json")).unwrap();
    assert_eq!(result["status"], "interrupted");
}

#[test]
fn options_that_do_not_go_together_are_wrong_usage() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    for options in [
        ["--solver", "dp", "--top", "3"],
        ["--solver", "dp", "--formulation", "pure"],
        ["--ess", "0", "--seed", "1"],
    ] {
        assert_eq!(scratch.run(&[&["solve", &data], &options[..]].concat()).0, 2, "{options:?}");
    }
}
