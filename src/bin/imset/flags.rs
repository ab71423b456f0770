//! The commands and their flags, as the library's table of options declares them.

use super::examples;
use clap::builder::{PossibleValue, ValueParser};
use clap::{Arg, ArgAction, ArgMatches, Command, ValueHint, value_parser};
use clap_complete::Shell;
use imset::options::{Caller, Kind, Options, Row, Task};
use imset::{Hint, Result, Setting};

const COMPLETIONS: &str = "completions";

pub fn program() -> Command {
    let command = |&task: &Task| {
        let flags = Row::of_task(task, Caller::Shell).map(|row| argument(row, task));
        let command = Command::new(task.name()).about(task.about()).args(flags);
        Some(command.after_help(examples::of(task)?))
    };
    let shell = Arg::new("SHELL").help("The shell that will read the script").required(true);
    let completions = Command::new(COMPLETIONS)
        .about("Print a completion script for a shell")
        .after_help(examples::COMPLETIONS)
        .arg(shell.value_parser(value_parser!(Shell)));
    Command::new("imset")
        .about("The provably best Bayesian network for a table")
        .version(env!("CARGO_PKG_VERSION"))
        .after_help(examples::PROGRAM)
        .subcommands(Task::ALL.iter().filter_map(command).chain([completions]))
        .subcommand_required(true)
        .arg_required_else_help(true)
}

fn argument(row: &Row, task: Task) -> Arg {
    let ((placeholder, help), name) = (row.wording(task), row.setting.name());
    let range = row.range().map(|range| format!(" [{range}]"));
    let default = row.usual().map(|default| format!(" [default: {default}]"));
    let help: String = [Some(help.into()), range, default].into_iter().flatten().collect();
    let mut argument = Arg::new(name).help(help).required(row.is_needed(task));
    if !row.is_operand {
        let long: &str = name.replace('_', "-").leak();
        let short = (name == Setting::Output.name()).then_some('o');
        argument = argument.long(long).short(short).help_heading(row.heading);
    }
    argument = match &row.kind {
        Kind::Switch => return argument.action(ArgAction::SetTrue),
        Kind::Choice(choices) => {
            let explained = choices.iter().map(|(name, help)| PossibleValue::new(name).help(help));
            argument.value_parser(explained.collect::<Vec<_>>())
        }
        Kind::Input | Kind::Output | Kind::Table | Kind::Graph | Kind::Knowledge => {
            argument.value_parser(ValueParser::os_string()).value_hint(ValueHint::AnyPath)
        }
        Kind::Cell => argument.allow_hyphen_values(true),
        kind => argument.allow_hyphen_values(row.is_list && *kind == Kind::Text),
    };
    if let Some(value) = row.bare {
        argument = argument.num_args(0..=1).require_equals(true).default_missing_value(value);
    }
    argument
        .value_name(placeholder)
        .value_delimiter((placeholder == "LIST").then_some(','))
        .action(if row.is_list { ArgAction::Append } else { ArgAction::Set })
}

/// The task that was asked for, and its flags. There is none for `completions`.
pub fn task(matches: &ArgMatches) -> Option<(Task, &ArgMatches)> {
    Task::ALL.iter().find_map(|&task| Some((task, matches.subcommand_matches(task.name())?)))
}

pub fn options(task: Task, given: &ArgMatches) -> Result<Options> {
    let mut options = Options::new(task, Caller::Shell);
    for row in Row::of_task(task, Caller::Shell) {
        let name = row.setting.name();
        if row.kind != Kind::Switch || given.get_flag(name) {
            let mut values = given.get_raw(name).into_iter().flatten();
            values.try_for_each(|value| options.set(row.setting, value))?;
        }
    }
    Ok(options)
}

pub fn completions(matches: &ArgMatches) -> String {
    let mut script = Vec::new();
    let shell = matches.subcommand().and_then(|(_, given)| given.get_one::<Shell>("SHELL"));
    if let Some(&shell) = shell {
        clap_complete::generate(shell, &mut program(), "imset", &mut script);
    }
    String::from_utf8_lossy(&script).into()
}

/// What the user types for a setting.
pub fn flag(setting: Setting) -> String {
    match Row::of_setting(setting).is_operand {
        true => setting.name().to_uppercase(),
        false => format!("--{}", setting.name().replace('_', "-")),
    }
}

/// The same for a setting that a message names, with any value that it suggests.
pub fn wording(hint: Hint) -> String {
    hint.value().into_iter().fold(flag(hint.setting()), |flag, value| format!("{flag} {value}"))
}
