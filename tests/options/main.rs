//! The table of options, and the files that are made from it.

mod described;
mod python;
mod r;
mod reference;
#[cfg(feature = "cli")]
mod shell;

use imset::options::{Caller, Kind, Options, Row, Task};
use imset::{Control, ErrorKind, Setting};
use itertools::{Itertools, iproduct};
use std::path::Path;

#[test]
fn files_made_from_the_table_are_current() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let page = std::fs::read_to_string(root.join("docs/options.md")).unwrap();
    for (name, text) in [
        ("python/imset/options.py", python::module()),
        ("r/R/options.R", r::source()),
        ("r/man/imset-options.Rd", r::page()),
        ("docs/options.md", reference::page(&page)),
    ] {
        let path = root.join(name);
        if std::env::var_os("IMSET_WRITE_OPTIONS").is_some() {
            std::fs::write(&path, &text).unwrap();
        }
        let is_current = std::fs::read_to_string(path).is_ok_and(|stored| stored == text);
        assert!(is_current, "{name} is stale: run scripts/options");
    }
}

#[test]
fn no_task_has_two_options_of_one_name() {
    for (&task, caller) in iproduct!(Task::ALL, [Caller::Shell, Caller::Package]) {
        let names = Row::of_task(task, caller).map(|row| row.setting.name());
        assert_eq!(names.duplicates().next(), None, "{task:?} {caller:?}");
    }
}

#[test]
fn every_choice_is_read_and_every_default_is_a_value_or_a_phrase() {
    for row in Row::all() {
        let choices = if let Kind::Choice(choices) = &row.kind { &choices[..] } else { &[] };
        assert_eq!(choices.len() > 1, matches!(row.kind, Kind::Choice(_)), "{row:?}");
        let values = row.usual().filter(|default| !default.contains(' '));
        for value in choices.iter().map(|choice| choice.0).chain(values) {
            Options::new(Task::Solve, Caller::Shell).set(row.setting, value).unwrap();
        }
    }
}

#[test]
fn ranges_hold_at_their_ends() {
    for (setting, taken, refused) in [
        (Setting::Bins, ["2", "1000"], ["1", "1001"]),
        (Setting::Ess, ["1e-12", "1e6"], ["0", "nan"]),
        (Setting::Threshold, ["1e-9", "1"], ["0", "1.01"]),
        (Setting::Alpha, ["1e-9", "0.99"], ["0", "1"]),
        (Setting::Top, ["1", "1000000000"], ["0", "-1"]),
    ] {
        let set = |value| Options::new(Task::Solve, Caller::Shell).set(setting, value);
        taken.into_iter().for_each(|value| set(value).unwrap());
        for error in refused.map(|value| set(value).unwrap_err()) {
            assert_eq!((error.kind(), error.hints()[0].setting()), (ErrorKind::Usage, setting));
        }
    }
}

#[test]
fn every_caller_leaves_gaps_to_em_unless_the_table_is_raw() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("t.csv");
    std::fs::write(&path, "a,b\n".to_string() + &"x,y\ny,x\n,x\n".repeat(10)).unwrap();
    let has_unknowns = |caller, raw| {
        let mut options = Options::new(Task::Solve, caller);
        options.set(Setting::Data, &path).unwrap();
        options.raw = raw;
        options.table(&Control::default()).unwrap().0.has_unknowns()
    };
    for caller in [Caller::Shell, Caller::Package] {
        assert!(has_unknowns(caller, false) && !has_unknowns(caller, true));
    }
}
