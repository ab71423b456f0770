//! `docs/options.md`.

use crate::described::{ORIGIN, sentences, tasks};
use imset::options::{Caller, Row, Task};
use itertools::Itertools;

const OPENING: &str = "# Options

`imset COMMAND --help` lists one command's options, and explains each named value. [Python](python.md) and [R](r.md) take
the same options as keyword arguments, with underscores: `--max-parents 4` is `max_parents=4`.

A value that is out of range is refused before any input is read, with exit status 2. A `LIST` has commas between its values.
An option that takes `NAMES` or a `LIST` may be repeated.

`--profile` prints a table of the phases that ran, such as `scoring`, `lp` and `cuts`, with the seconds and the work of each.
Only exact search counts work, which is the same on any machine and any number of threads. Phases that run side by side add up
their threads' time. A JSON result has the same figures under `stats.profile`.
";

pub fn page() -> String {
    let is_listed = |row: &&Row| !row.is_operand && !tasks(row, Caller::Shell).is_empty();
    let mut text = format!("<!-- {ORIGIN} -->\n{OPENING}");
    for (heading, rows) in &Row::all().iter().filter(is_listed).chunk_by(|row| row.heading) {
        let lines = rows.map(lines).join("");
        text +=
            &format!("\n## {heading}\n\n| option | meaning | commands |\n|---|---|---|\n{lines}");
    }
    text
}

fn lines(row: &Row) -> String {
    let (commands, code) = (tasks(row, Caller::Shell), |value: &str| format!("`{value}`"));
    let mut meaning = sentences(row, Caller::Shell, code);
    if tasks(row, Caller::Package).is_empty() {
        meaning += " Only in the shell.";
    }
    let general = commands.iter().find(|&&task| !row.is_needed(task)).unwrap_or(&commands[0]);
    let line = |tasks: Vec<Task>| {
        let (placeholder, help) = row.wording(tasks[0]);
        let flag = format!("--{} {placeholder}", row.setting.name().replace('_', "-"));
        let meaning = meaning.replace(row.wording(*general).1, help);
        let names = tasks.iter().map(|task| task.name()).join(", ");
        format!("| `{}` | {meaning} | {names} |\n", flag.trim().replace('|', "\\|"))
    };
    let worded = |words| commands.iter().copied().filter(|&t| row.wording(t) == words).collect();
    commands.iter().map(|&task| row.wording(task)).unique().map(worded).map(line).join("")
}
