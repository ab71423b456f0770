//! The change in the cause whose effect is asked for.

use crate::data::Column;
use crate::data::number::{plain, spell};
use crate::graph::NameIndex;
use crate::run::{Error, Message, Result, Setting, message, quoted};
use itertools::Itertools;

/// The most states that an error lists.
const LISTED: usize = 12;

#[derive(Debug, Clone)]
pub struct Contrast {
    pub name: String,
    /// The cause's numbers or states before and after. `None` for the slope of a measurement.
    pub ends: Option<[f64; 2]>,
}

/// `levels` name the ranks of an ordinal cause, and `seen` are the cause's values in the rows.
pub fn contrasts(
    cause: &Column,
    levels: &[String],
    seen: impl Iterator<Item = f64>,
    asked: [Option<&str>; 2],
) -> Result<Vec<Contrast>> {
    let against = |from: &str, to: &str, ends: [f64; 2]| match ends[0] == ends[1] {
        true => Err(Error::usage(message!("{} and {} are the same", Setting::From, Setting::To))),
        false => Ok(Contrast { name: format!("{to} against {from}"), ends: Some(ends) }),
    };
    if !cause.is_measured() {
        let seen = seen.map(|state| state as usize).unique().sorted().collect_vec();
        let states = seen.iter().map(|&state| cause.states[state].clone()).collect_vec();
        let [from, to] = asked.map(|text| text.map(|text| find(text, &states, cause)).transpose());
        let (from, to) = (from?, to?);
        let from = from.unwrap_or(usize::from(to == Some(0)));
        let others = (0..states.len()).filter(|&other| to.map_or(other != from, |to| other == to));
        let pair =
            |to: usize| against(&states[from], &states[to], [from, to].map(|s| seen[s] as f64));
        return others.map(pair).collect();
    }
    let value = |text: &str| match levels {
        [] => plain(text.trim()).map(|number| (spell(number), number)).ok_or_else(|| {
            let name = quoted(&cause.name);
            Error::usage(message!("{} is a measurement, and {} is no number", name, quoted(text)))
        }),
        _ => find(text, levels, cause).map(|level| (levels[level].clone(), level as f64 + 1.0)),
    };
    match asked {
        [None, None] => {
            let name = if levels.is_empty() { "one unit more" } else { "one level higher" };
            Ok(vec![Contrast { name: name.into(), ends: None }])
        }
        [Some(from), Some(to)] => {
            let (from, to) = (value(from)?, value(to)?);
            Ok(vec![against(&from.0, &to.0, [from.1, to.1])?])
        }
        _ => Err(Error::usage(message!(
            "{} is a number: give both {} and {}, or neither for the effect of one more",
            quoted(&cause.name),
            Setting::From,
            Setting::To
        ))),
    }
}

/// A state by its name, or else by its value: a program may write 1 as `1.0`, or `TRUE` as `true`.
fn find(text: &str, states: &[String], cause: &Column) -> Result<usize> {
    let is_alike = |state: &String| {
        state.eq_ignore_ascii_case(text) || plain(text).is_some_and(|n| plain(state) == Some(n))
    };
    let alike = || states.iter().positions(is_alike).exactly_one().ok();
    NameIndex::new(states).find(text).or_else(alike).ok_or_else(|| {
        let listed = Message::join(states.iter().take(LISTED).map(quoted), ", ");
        let rest = if states.len() > LISTED { " and others" } else { "" };
        let name = quoted(&cause.name);
        Error::usage(message!("{} is never {}; it is {}{rest}", name, quoted(text), listed))
    })
}
