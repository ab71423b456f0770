//! The command line does what the table says.

use imset::Setting;
use imset::options::{Caller, Row, Task};
use std::process::{Command, Output};

fn output(line: &str) -> Output {
    let mut command = Command::new(env!("CARGO_BIN_EXE_imset"));
    command.args(line.split_whitespace()).current_dir(env!("CARGO_MANIFEST_DIR")).output().unwrap()
}

/// The exit status, and the lines of standard output that do not vary from run to run.
fn run(line: &str) -> (i32, String) {
    let output = output(line);
    let text = String::from_utf8(output.stdout).unwrap();
    let steady = text.split_inclusive('\n').filter(|line| !line.contains("seconds\""));
    (output.status.code().unwrap(), steady.collect())
}

#[test]
fn each_command_shows_its_flags_and_their_help() {
    for &task in Task::ALL.iter().filter(|&&task| task != Task::Write) {
        let (status, help) = run(&format!("{} --help", task.name()));
        let help = help.split_whitespace().collect::<Vec<_>>().join(" ");
        assert!(status == 0 && help.contains("Examples:"));
        for row in Row::of_task(task, Caller::Shell) {
            let flag = format!("--{}", row.setting.name().replace('_', "-"));
            assert!(row.is_operand || help.contains(&flag), "{flag}");
            assert!(help.contains(row.wording(task).1), "{flag}");
        }
    }
}

/// The builders hold the defaults, which the table only states.
#[test]
fn stating_every_default_changes_nothing() {
    for (task, arguments) in [
        (Task::Solve, "data/clinic.csv --format json"),
        (Task::Learn, "data/garden.csv --algorithm pc --format json"),
        (Task::Bootstrap, "data/garden.csv --replicates 3 --algorithm pc --format json"),
        (Task::Sample, "random --rows 5"),
    ] {
        let plain = format!("{} {arguments} --threads 1", task.name());
        let rows = Row::of_task(task, Caller::Shell);
        let stated = rows.filter(|row| ![Setting::Format, Setting::Solver].contains(&row.setting));
        let flags = stated.filter_map(|row| {
            let value = row.usual().filter(|value| !value.contains(' '))?;
            Some(format!(" --{} {value}", row.setting.name().replace('_', "-")))
        });
        let expected = run(&plain);
        assert_eq!(expected.0, 0);
        assert_eq!(run(&flags.fold(plain, |line, flag| line + &flag)), expected);
    }
}

#[test]
fn a_profile_goes_to_standard_error_and_counts_the_same_work_on_any_threads() {
    let work = |threads| {
        let output = output(&format!(
            "solve data/factory.csv --max-parents 3 --profile --threads {threads}"
        ));
        let table = String::from_utf8(output.stderr).unwrap();
        let rows = table.lines().skip_while(|line| !line.starts_with("phase")).skip(1);
        let cells = rows.map(|line| line.split_whitespace().map(String::from).collect::<Vec<_>>());
        let counted = cells.filter(|cells| cells[3] != "-");
        counted.map(|cells| [0, 3, 4].map(|place| cells[place].clone())).collect::<Vec<_>>()
    };
    let alone = work(1);
    assert!(!alone.is_empty());
    assert_eq!(work(2), alone);
    assert!(output("solve data/garden.csv --score bdeu").stderr.is_empty());
}

#[test]
fn wrong_options_are_refused_before_any_input_is_read() {
    for line in [
        "solve absent.csv --bins 1001",
        "solve absent.csv --threads 0",
        "solve absent.csv --time-limit soon",
        "solve absent.csv --raw --missing em",
        "solve absent.csv --delimiter ab",
        "solve absent.csv --no-header --header-rows 2",
        "learn absent.csv",
        "cv absent.csv --ess 1,0",
        "bootstrap absent.csv --replicates 2 --algorithm pc --solver dp",
        "scores absent.csv --numbered --shard 1/2",
        "sample absent.bif --rows 1 --max-parents 2",
    ] {
        assert_eq!(run(line).0, 2, "{line}");
    }
}
