//! `docs/options.md`.

use crate::described::{ORIGIN, sentences, tasks};
use imset::options::{Caller, Row, Task};
use itertools::Itertools;

/// An option, as some commands word it.
struct Entry {
    text: String,
    commands: String,
}

/// The opening of the `stored` page is written by hand, and stays.
pub fn page(stored: &str) -> String {
    let mark = format!("<!-- {ORIGIN} -->\n");
    let (opening, _) = stored.split_once(&mark).expect("the page marks where its opening ends");
    let is_listed = |row: &&Row| !row.is_operand && !tasks(row, Caller::Shell).is_empty();
    let mut text = format!("{opening}{mark}");
    for (heading, rows) in &Row::all().iter().filter(is_listed).chunk_by(|row| row.heading) {
        text += &format!("\n## {heading}\n\n{}", section(&rows.flat_map(entries).collect_vec()));
    }
    text
}

/// The commands that most entries share are named once.
fn section(entries: &[Entry]) -> String {
    let all = entries.iter().map(|entry| &entry.commands);
    let counts = all.clone().counts();
    let usual = all.max_by_key(|commands| counts[commands]).filter(|most| counts[most] > 1);
    let line = |entry: &Entry| match usual == Some(&entry.commands) {
        true => format!("- {}\n", entry.text),
        false => format!("- {} *For {}.*\n", entry.text, entry.commands),
    };
    let exception = if counts.len() > 1 { ", unless others are named" } else { "" };
    let lead = usual.map(|commands| format!("*For {commands}{exception}.*\n\n"));
    lead.into_iter().chain(entries.iter().map(line)).collect()
}

fn entries(row: &Row) -> Vec<Entry> {
    let (commands, code) = (tasks(row, Caller::Shell), |value: &str| format!("`{value}`"));
    let mut meaning = sentences(row, Caller::Shell, code);
    if tasks(row, Caller::Package).is_empty() {
        meaning += " Only in the shell.";
    }
    let general = commands.iter().find(|&&task| !row.is_needed(task)).unwrap_or(&commands[0]);
    let entry = |tasks: Vec<Task>| {
        let (placeholder, help) = row.wording(tasks[0]);
        let flag = format!("--{} {placeholder}", row.setting.name().replace('_', "-"));
        let text = format!("`{}`: {}", flag.trim(), meaning.replace(row.wording(*general).1, help));
        Entry { text, commands: tasks.iter().map(|task| task.name()).join(", ") }
    };
    let worded = |words| commands.iter().copied().filter(|&t| row.wording(t) == words).collect();
    commands.iter().map(|&task| row.wording(task)).unique().map(worded).map(entry).collect()
}
