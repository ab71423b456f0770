//! What every page says of an option.

use imset::options::{Caller, Kind, Row, Task};
use itertools::Itertools;

pub const ORIGIN: &str = "Made from src/options/table.rs by scripts/options.";

/// The tasks that take an option. Writing a result is a method, and has its own page.
pub fn tasks(row: &Row, caller: Caller) -> Vec<Task> {
    let all = Task::ALL.iter().copied();
    all.filter(|&task| task != Task::Write && row.is_taken(task, caller)).collect()
}

/// The keyword arguments of Python and R, without those that each function names itself.
pub fn keywords() -> impl Iterator<Item = &'static Row> {
    let is_optional = |row: &&Row| tasks(row, Caller::Package).iter().any(|&t| !row.is_needed(t));
    Row::all().iter().filter(|row| !row.is_operand).filter(is_optional)
}

pub fn choices(row: &Row) -> Vec<&'static str> {
    let Kind::Choice(choices) = &row.kind else { return Vec::new() };
    choices.iter().map(|choice| choice.0).collect()
}

/// The help, the choices, the range and the default, as sentences. `code` shows a value.
pub fn sentences(row: &Row, caller: Caller, code: impl Fn(&str) -> String) -> String {
    let tasks = Task::ALL.iter().filter(|&&task| row.is_taken(task, caller));
    let general = tasks.clone().find(|&&task| !row.is_needed(task)).or(tasks.clone().next());
    let names = choices(row).into_iter().map(&code).join(", ");
    let shown = |default: &str| if default.contains(' ') { default.into() } else { code(default) };
    let all = [
        general.map(|&task| row.wording(task).1.to_string()),
        (!names.is_empty()).then(|| format!("One of {names}")),
        row.range().map(|range| format!("It is {range}")),
        row.usual().map(|default| format!("The default is {}", shown(default))),
    ];
    all.into_iter().flatten().map(|sentence| sentence + ".").join(" ")
}

/// A value as Python and R write it.
pub fn literal(value: &str) -> String {
    if value.parse::<f64>().is_ok() { value.into() } else { format!("{value:?}") }
}

/// The names that a package's functions take for these kinds, each in quotes.
pub fn names_of(kinds: &[Kind]) -> Vec<String> {
    let is_taken = |row: &&Row| Task::ALL.iter().any(|&task| row.is_taken(task, Caller::Package));
    let rows = Row::all().iter().filter(is_taken).filter(|row| kinds.contains(&row.kind));
    rows.map(|row| literal(row.setting.name())).sorted().dedup().collect()
}

/// Lines of at most 100 columns, each after `indent`.
pub fn wrapped(text: &str, indent: &str) -> String {
    let fits = |line: &str, word: &str| indent.len() + line.len() + 1 + word.len() <= 100;
    let lines = text.split(' ').map(String::from).coalesce(|line, word| match fits(&line, &word) {
        true => Ok(format!("{line} {word}")),
        false => Err((line, word)),
    });
    lines.map(|line| format!("{indent}{line}\n")).collect()
}
