//! The command that is running, and commands to run next that are made from it.

use super::flags::flag;
use imset::{Setting, shell_word};
use itertools::Itertools;
use std::ffi::OsString;
use std::sync::OnceLock;

/// Under Python, the process's own arguments are the interpreter's.
static ARGUMENTS: OnceLock<Vec<String>> = OnceLock::new();

pub fn remember(words: &[OsString]) {
    ARGUMENTS
        .get_or_init(|| words.iter().skip(1).map(|word| word.to_string_lossy().into()).collect());
}

pub fn running_command() -> String {
    quoted(ARGUMENTS.get().map_or(&[], Vec::as_slice))
}

/// The user's own arguments after `start`, less the `dropped` flags, each of which takes a value,
/// and with the `added` ones.
pub fn command(start: &[&str], dropped: &[Setting], added: &[(Setting, String)]) -> String {
    let mut words: Vec<String> = start.iter().map(|word| word.to_string()).collect();
    let mut given = ARGUMENTS.get().into_iter().flatten().skip(1).cloned();
    while let Some(word) = given.next().filter(|word| word != "--") {
        let (name, is_joined) = match word.split_once('=') {
            _ if word.starts_with("-o") => (flag(Setting::Output), word != "-o"),
            Some((name, _)) => (name.into(), true),
            None => (word.clone(), false),
        };
        if !dropped.iter().any(|&setting| flag(setting) == name) {
            words.push(word);
        } else if !is_joined {
            given.next();
        }
    }
    words.extend(added.iter().flat_map(|(setting, value)| [flag(*setting), value.clone()]));
    let files: Vec<String> = given.collect();
    words.extend((!files.is_empty()).then(|| "--".into()).into_iter().chain(files));
    quoted(&words)
}

fn quoted(words: &[String]) -> String {
    format!("imset {}", words.iter().map(|word| shell_word(word)).join(" "))
}
