//! `python/imset/options.py`: a typed dictionary for each function.

use crate::described::{ORIGIN, choices, keywords, literal, names_of, sentences, tasks, wrapped};
use imset::Setting;
use imset::options::{Caller, Kind, Row, Task};
use itertools::Itertools;

/// Optional, but in their functions' signatures so that they can be given by place.
const POSITIONAL: [Setting; 3] = [Setting::Folds, Setting::HeldOut, Setting::New];

/// The package adds it to the knowledge.
const TIERS: &str =
    "    #: Groups of names in causal order: no arc runs from a later one to an earlier one.
    tiers: Iterable[Iterable[Hashable]] | None
";

const OPENING: &str = r#""""The keyword arguments of each function.

`None` stands for the default, except that `max_parents=None` means no limit.
"""

from __future__ import annotations

import os
from collections.abc import Hashable, Iterable, Mapping
from typing import Any, Literal, TypedDict

from ._knowledge import Knowledge

Path = str | os.PathLike[str]
Names = Hashable | Iterable[Hashable]
"#;

pub fn module() -> String {
    let rows = keywords().filter(|row| !POSITIONAL.contains(&row.setting)).collect_vec();
    let mut text = format!("# {ORIGIN}\n{OPENING}");
    let with_choices = rows.iter().filter(|row| !choices(row).is_empty());
    for row in with_choices.unique_by(|row| alias(row)) {
        let names = choices(row).into_iter().map(literal).collect_vec();
        text += &format!("{} = Literal[\n{}]\n", alias(row), listed(&names));
    }
    text += &format!("_COLUMNS = {{\n{}}}\n", listed(&names_of(&[Kind::Column])));
    let paths = names_of(&[Kind::Input, Kind::Output, Kind::Knowledge]);
    text += &format!("_PATHS = {{\n{}}}\n", listed(&paths));

    // Options that the same functions take share a base class, named after the first of them.
    let takers = |row: &Row| {
        tasks(row, Caller::Package).into_iter().filter(|&task| !row.is_needed(task)).collect_vec()
    };
    let fields = |tasks: &[Task]| {
        rows.iter().filter(|row| takers(row) == tasks).map(|row| field(row)).join("")
    };
    let shared = rows.iter().map(|row| (takers(row), format!("_{:?}", row.setting)));
    let shared =
        shared.filter(|base| base.0.len() > 1).unique_by(|base| base.0.clone()).collect_vec();
    for (tasks, name) in &shared {
        text += &format!("\n\nclass {name}(TypedDict, total=False):\n{}", fields(tasks));
    }
    for &task in Task::ALL.iter().filter(|task| rows.iter().any(|row| takers(row).contains(task))) {
        let bases = shared.iter().filter(|base| base.0.contains(&task)).map(|base| base.1.clone());
        let bases = listed(&bases.chain(["total=False".into()]).collect_vec());
        let own = fields(&[task]);
        let gap = if own.is_empty() { "" } else { "\n" };
        let name = task.name();
        text +=
            &format!("\n\nclass {task:?}(\n{bases}):\n    \"\"\"For `{name}`.\"\"\"\n{gap}{own}");
    }
    text
}

fn listed(items: &[String]) -> String {
    items.iter().map(|item| format!("    {item},\n")).join("")
}

fn alias(row: &Row) -> String {
    let capital = |word: &str| word[..1].to_uppercase() + &word[1..];
    row.setting.name().split('_').map(capital).collect()
}

fn field(row: &Row) -> String {
    let one = match row.kind {
        Kind::Switch => "bool",
        Kind::Whole => "int",
        Kind::Limit => "int | str",
        Kind::Number | Kind::Seconds => "float",
        Kind::Size | Kind::Price => "float | str",
        Kind::Text | Kind::Shard => "str | int",
        Kind::Column | Kind::Cell => "Hashable",
        Kind::Assignment => "Mapping[Any, object]",
        Kind::Choice(_) => &format!("{} | str", alias(row)),
        Kind::Input | Kind::Output => "Path",
        Kind::Table | Kind::Graph => "object",
        Kind::Knowledge => "Knowledge | Path",
    };
    let annotation = match row.kind {
        Kind::Table | Kind::Graph => one.into(),
        Kind::Assignment => format!("{one} | None"),
        Kind::Text | Kind::Column if row.is_list => "Names".into(),
        Kind::Limit if row.is_list => "int | str | Iterable[int | str | None] | None".into(),
        _ if row.is_list => format!("{one} | Iterable[{one}] | None"),
        _ => format!("{one} | None"),
    };
    let comment = wrapped(&sentences(row, Caller::Package, literal), "    #: ");
    let tiers = if row.kind == Kind::Knowledge { TIERS } else { "" };
    // It is a keyword in Python.
    let mark = if row.setting == Setting::From { "_" } else { "" };
    format!("{comment}    {}{mark}: {annotation}\n{tiers}", row.setting.name())
}
