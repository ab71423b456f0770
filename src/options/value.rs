//! The types that options have, and how each is read from text.

use crate::data::rules::{Decimal, Discretize, Missing};
use crate::data::{Series, Table};
use crate::exact::model::Formulation;
use crate::graph::Graph;
use crate::heuristic::{Algorithm, Test};
use crate::run::{Message, Setting, message};
use crate::score::Score;
use crate::task::export::Cuts;
use crate::task::{EdgePenalty, ParentLimit, Solver, shards::Shard, write::Format};
use itertools::Itertools;
use serde::{Deserialize, de};
use std::ffi::OsStr;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

/// What an option's values are.
#[derive(Debug, Clone, PartialEq, Eq)]
pub enum Kind {
    /// On or off.
    Switch,
    /// A whole number, 0 or more.
    Whole,
    /// A whole number, `none` or `auto`.
    Limit,
    /// A number, or `auto`.
    Price,
    /// Any number.
    Number,
    /// A length of time.
    Seconds,
    /// An amount of memory.
    Size,
    /// Any text.
    Text,
    /// A column's name.
    Column,
    /// A state or a number.
    Cell,
    /// A variable's name, `=`, and a state or a number.
    Assignment,
    /// A part of a job, such as `2/8`.
    Shard,
    /// One of these names. Each has its help, where the feature `cli` is on.
    Choice(Vec<(&'static str, String)>),
    /// A file to read.
    Input,
    /// A file to write.
    Output,
    /// A [`TableSource`].
    Table,
    /// A [`GraphSource`].
    Graph,
    /// A knowledge file.
    Knowledge,
}

impl Kind {
    /// What a value must be.
    pub fn expected(&self) -> Message {
        Message::from(match self {
            Self::Limit => {
                return message!(
                    "a whole number, \"auto\", or {} for no limit",
                    Setting::MaxParents.to("none")
                );
            }
            Self::Choice(choices) => {
                let names = choices.iter().map(|(name, _)| format!("{name:?}")).join(", ");
                return message!("one of {names}");
            }
            Self::Switch => "true or false",
            Self::Whole => "a whole number, 0 or more",
            Self::Number => "a finite number",
            Self::Price => "a number, or \"auto\"",
            Self::Seconds => "a number of seconds, 0 or more",
            Self::Size => "a number of megabytes, or a size such as 500M or 4G",
            Self::Text => "a string",
            Self::Column => "the name of a column",
            Self::Cell => "a state or a number",
            Self::Assignment => "names with their values",
            Self::Shard => "I/N with I from 1 to N, such as 2/8",
            Self::Input | Self::Output => "a path",
            Self::Table => "a data frame or a path",
            Self::Graph => "a result, a graph, a path or a model string",
            Self::Knowledge => "knowledge or a path",
        })
    }
}

/// A table that is not yet read.
#[derive(Clone)]
pub enum TableSource {
    /// `-` is standard input.
    File(PathBuf),
    /// Columns in memory.
    Frame(Vec<Series>),
}

/// A graph, a network or a result that is not yet read.
#[derive(Clone)]
pub enum GraphSource {
    /// A file, a model string, or a word such as `random`.
    File(PathBuf),
    /// A result as JSON, and the table that it was learned from if that is still in memory.
    Result(String, Option<Arc<Table>>),
    /// A graph in memory.
    Graph(Box<Graph>),
}

/// How a task that gives figures prints them.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Figures {
    /// For people
    Text,
    /// For programs
    Json,
}

/// Which graph of a comparison.
#[derive(Clone, Copy, PartialEq, Eq, Deserialize)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
pub enum Side {
    /// The first
    Graph,
    /// The second
    Truth,
    /// Both
    Both,
}

/// An amount of memory.
#[derive(Clone, Copy)]
pub struct Bytes(pub usize);

pub trait Value: Clone + 'static {
    fn kind() -> Kind;
    fn parse(text: &OsStr) -> Option<Self>;
    fn path(&self) -> Option<&Path> {
        None
    }
}

macro_rules! values {
    ($($type:ty: $kind:expr, $parse:expr;)*) => {$(
        impl Value for $type {
            fn kind() -> Kind {
                $kind
            }
            fn parse(text: &OsStr) -> Option<Self> {
                text.to_str().and_then($parse)
            }
        }
    )*};
}

values! {
    bool: Kind::Switch, |text| text.parse().ok();
    usize: Kind::Whole, |text| text.parse().ok();
    u64: Kind::Whole, |text| text.parse().ok();
    f64: Kind::Number, |text| text.parse().ok();
    String: Kind::Text, |text| Some(text.into());
    Shard: Kind::Shard, |text| text.parse().ok();
    Bytes: Kind::Size, bytes;
    Duration: Kind::Seconds, |text| Duration::try_from_secs_f64(text.parse().ok()?).ok();
    ParentLimit: Kind::Limit, |text| match &*text.to_ascii_lowercase() {
        "auto" => Some(ParentLimit::Auto),
        "none" => Some(ParentLimit::Given(None)),
        number => number.parse().ok().map(|limit| ParentLimit::Given(Some(limit))),
    };
    EdgePenalty: Kind::Price, |text| match text.eq_ignore_ascii_case("auto") {
        true => Some(EdgePenalty::Auto),
        false => text.parse().ok().map(EdgePenalty::Given),
    };
}

macro_rules! choices {
    ($($type:ty),*) => {
        values! { $($type: choice::<$type>(), |text| chosen(text).ok();)* }
    };
}

choices!(
    Algorithm,
    Cuts,
    Decimal,
    Discretize,
    Figures,
    Format,
    Formulation,
    Missing,
    Score,
    Side,
    Solver,
    Test
);

macro_rules! files {
    ($($type:ty: $kind:expr, $make:expr, $pattern:pat => $path:ident;)*) => {$(
        impl Value for $type {
            fn kind() -> Kind {
                $kind
            }
            fn parse(text: &OsStr) -> Option<Self> {
                (!text.is_empty()).then(|| $make(PathBuf::from(text)))
            }
            fn path(&self) -> Option<&Path> {
                if let Some($pattern) = Some(self) { Some($path) } else { None }
            }
        }
    )*};
}

files! {
    PathBuf: Kind::Input, Self::from, path => path;
    TableSource: Kind::Table, Self::File, Self::File(path) => path;
    GraphSource: Kind::Graph, Self::File, Self::File(path) => path;
}

/// A bare number is megabytes, as in Slurm and SCIP.
fn bytes(text: &str) -> Option<Bytes> {
    let (number, unit) = text.split_at(text.trim_end_matches(char::is_alphabetic).len());
    let power = match unit.to_ascii_uppercase().trim_end_matches("IB").trim_end_matches('B') {
        "" if !unit.is_empty() => 0,
        "K" => 1,
        "" | "M" => 2,
        "G" => 3,
        "T" => 4,
        _ => return None,
    };
    let number = number.trim().parse::<f64>().ok().filter(|number| *number > 0.0)?;
    Some(Bytes((number * 1024f64.powi(power)) as usize))
}

/// The names that an enum has, which serde gives when it refuses another.
#[derive(Debug, thiserror::Error)]
#[error("expected one of {0:?}")]
struct Names(&'static [&'static str]);

impl de::Error for Names {
    fn custom<T>(_: T) -> Self {
        Self(&[])
    }

    fn unknown_variant(_: &str, names: &'static [&'static str]) -> Self {
        Self(names)
    }
}

fn chosen<T: de::DeserializeOwned>(name: &str) -> Result<T, Names> {
    T::deserialize(de::value::StrDeserializer::new(&name.replace('_', "-")))
}

#[cfg(feature = "cli")]
fn choice<T: de::DeserializeOwned + clap::ValueEnum>() -> Kind {
    choice_with(|value: T| Some(value.to_possible_value()?.get_help()?.to_string()))
}

#[cfg(not(feature = "cli"))]
fn choice<T: de::DeserializeOwned>() -> Kind {
    choice_with(|_: T| None)
}

fn choice_with<T: de::DeserializeOwned>(help: fn(T) -> Option<String>) -> Kind {
    let names = chosen::<T>("").err().into_iter().flat_map(|names| names.0);
    let explained = |&name| (name, chosen(name).ok().and_then(help).unwrap_or_default());
    Kind::Choice(names.map(explained).collect())
}
