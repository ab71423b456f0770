//! What the table says about one option, and the words in which it says so.

use super::task::{ALL, IN_PACKAGES, IN_SHELL, NONE, READING, Task, Tasks};
use super::value::Kind;
use crate::run::Setting;

/// Whose arguments these are.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Caller {
    /// The command line.
    Shell,
    /// Python or R.
    Package,
}

/// One option. Its [`Setting`] has its name and its range.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct Row {
    /// Which option this is.
    pub setting: Setting,
    /// The group that the help shows it in.
    pub heading: &'static str,
    /// What each value is.
    pub kind: Kind,
    /// Whether it takes several values.
    pub is_list: bool,
    /// Whether the shell takes it by its place, without a flag.
    pub is_operand: bool,
    /// The value of the flag when it stands alone.
    pub bare: Option<&'static str>,
    /// The options that it cannot be given with.
    pub conflicts: &'static [Setting],
    pub(super) is_for_files: bool,
    default: Option<&'static str>,
    shell: Tasks,
    packages: Tasks,
    needed: Tasks,
    /// Placeholders and help, of which the last that fits a task holds.
    wordings: Vec<(Tasks, &'static str, &'static str)>,
}

impl Row {
    /// Whether the caller can give it to this task.
    pub fn is_taken(&self, task: Task, caller: Caller) -> bool {
        task.is_in(match caller {
            Caller::Shell => self.shell & IN_SHELL,
            Caller::Package => self.packages & IN_PACKAGES,
        })
    }

    /// Whether the task cannot run without it.
    pub fn is_needed(&self, task: Task) -> bool {
        task.is_in(self.needed)
    }

    /// What stands for its value in the help, and what it does.
    pub fn wording(&self, task: Task) -> (&'static str, &'static str) {
        let fitting = self.wordings.iter().rfind(|wording| task.is_in(wording.0));
        fitting.map_or(("", ""), |&(_, placeholder, help)| (placeholder, help))
    }

    /// The numbers that it may be, in words, if not all.
    pub fn range(&self) -> Option<String> {
        self.setting.range().map(|range| range.to_string())
    }

    /// What holds when it is not given: a value, or several words.
    pub fn usual(&self) -> Option<&'static str> {
        self.default
    }

    /// Adds what the rest of the table's line says. A kind that `of` gave stays.
    pub(super) fn completed(
        mut self,
        setting: Setting,
        [heading, help]: [&'static str; 2],
        (kind, is_list): (Kind, bool),
    ) -> Self {
        self.wordings[0].2 = help.trim();
        let kind = if self.kind == Kind::Text { kind } else { self.kind };
        Self { setting, heading, kind, is_list, ..self }
    }

    pub(super) fn default(self, value: &'static str) -> Self {
        Self { default: Some(value), ..self }
    }

    pub(super) fn of(self, kind: Kind) -> Self {
        Self { kind, ..self }
    }

    pub(super) fn written(self) -> Self {
        self.of(Kind::Output)
    }

    pub(super) fn needed(self, needed: Tasks) -> Self {
        Self { needed, ..self }
    }

    pub(super) fn not_with(self, conflicts: &'static [Setting]) -> Self {
        Self { conflicts, ..self }
    }

    pub(super) fn bare(self, value: &'static str) -> Self {
        Self { bare: Some(value), ..self }
    }

    pub(super) fn in_shell(self, only: Tasks) -> Self {
        Self { shell: self.shell & only, ..self }
    }

    pub(super) fn in_packages(self, only: Tasks) -> Self {
        Self { packages: self.packages & only, ..self }
    }

    pub(super) fn worded(mut self, tasks: Tasks, value: &'static str, help: &'static str) -> Self {
        self.wordings.push((tasks, value, help));
        self
    }
}

/// An option of these tasks. Under the placeholder `LIST`, the shell splits its value at commas.
pub fn row(tasks: Tasks, placeholder: &'static str) -> Row {
    Row {
        setting: Setting::Data,
        heading: "",
        kind: Kind::Text,
        is_list: false,
        is_operand: false,
        bare: None,
        conflicts: &[],
        is_for_files: false,
        default: None,
        shell: tasks,
        packages: tasks,
        needed: NONE,
        wordings: vec![(ALL, placeholder, "")],
    }
}

pub fn switch(tasks: Tasks) -> Row {
    row(tasks, "")
}

pub fn operand(tasks: Tasks, placeholder: &'static str) -> Row {
    Row { is_operand: true, ..row(tasks, placeholder).needed(tasks) }
}

/// An option of the reader that names columns.
pub fn column(placeholder: &'static str) -> Row {
    row(READING, placeholder).of(Kind::Column)
}

/// One that adjusts a rule which `raw` turns off.
pub fn rule(placeholder: &'static str) -> Row {
    row(READING, placeholder).not_with(&[Setting::Raw])
}

/// One that only a file can have, and not a data frame.
pub fn layout(placeholder: &'static str) -> Row {
    Row { is_for_files: true, ..row(READING, placeholder) }
}
