//! One column of new rows, in the terms of a variable of the training table.

use super::census::Census;
use super::limits::MAX_STATES;
use super::markers::is_null;
use super::notices::Notices;
use super::options::Rules;
use super::sheet::Places;
use super::spellings::Speller;
use super::{amounts, ranks};
use crate::data::column::{BLANK_LABEL, MISSING_LABEL};
use crate::data::names::cited;
use crate::data::number::{by_value, plain, spell};
use crate::data::schema::{Recipe, Variable};
use crate::data::{Column, DecisionKind, Form, NewRows, State, bins};
use crate::run::{Message, message};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// New states that a note names.
const SHOWN: usize = 5;

/// Finds the state that a cell means, however another program spelled it.
struct Spellings<'a> {
    raw: bool,
    speller: Speller,
    exact: FxHashMap<&'a str, &'a str>,
    loose: FxHashMap<String, &'a str>,
}

impl<'a> Spellings<'a> {
    fn new(variable: &'a Variable, recipe: &Recipe) -> Self {
        let pairs = variable.cells();
        let answers = pairs.clone().map(|(cell, _)| cell).filter(|cell| {
            ![BLANK_LABEL, MISSING_LABEL].contains(cell) && !variable.merge.contains_key(*cell)
        });
        let speller =
            Speller::new(answers, recipe.tidied && !variable.as_written, recipe.ignore_case);
        let mut spellings = Self {
            raw: recipe.raw,
            speller,
            exact: pairs.clone().collect(),
            loose: Default::default(),
        };
        for (cell, state) in pairs {
            let key = spellings.key(cell, plain(cell));
            spellings.loose.entry(key).or_insert(state);
        }
        // Releases up to 0.1.1 widened a frame's float32 0.1 to the state 0.10000000149011612.
        for (cell, state) in variable.cells().filter(|_| !recipe.tidied) {
            let single = plain(cell).filter(|&number| f64::from(number as f32) == number);
            if let Some(printed) = single.and_then(|number| plain(&(number as f32).to_string())) {
                spellings.loose.entry(spell(printed)).or_insert(state);
            }
        }
        spellings
    }

    fn key(&self, text: &str, number: Option<f64>) -> String {
        match (number, text) {
            (Some(number), _) if !self.raw => spell(number),
            // R, Python, JSON and spreadsheets each spell these their own way.
            (_, "TRUE" | "True") => "true".into(),
            (_, "FALSE" | "False") => "false".into(),
            _ => self.speller.key(text),
        }
    }

    fn find(&self, text: &str, number: Option<f64>) -> Option<&'a str> {
        let text = if text.is_empty() { BLANK_LABEL } else { text };
        self.exact.get(text).or_else(|| self.loose.get(&self.key(text, number))).copied()
    }
}

/// Marks the numbers and the gaps. Whether `5 mg` is a number, or a dash is missing, depends on the
/// column, and the training table decides.
pub fn prepare(
    column: &mut Census,
    variable: &Variable,
    recipe: &Recipe,
    rules: &Rules,
    purpose: NewRows,
) -> Result<(), Message> {
    let (markers, spellings) =
        (rules.markers(&variable.missing_codes), Spellings::new(variable, recipe));
    column.mark_missing(&markers, false);
    let takes_numbers = recipe.tidied && !variable.as_written && !variable.kind.has_levels();
    let bare = || amounts::find(column, true).ok()?.map(|(unit, _)| unit).filter(String::is_empty);
    if let Some(unit) = variable.unit.clone().or_else(|| takes_numbers.then(bare)?) {
        amounts::read(column, &unit, variable.decimal).map_err(|cause| column.about(cause))?;
    }
    if variable.nulls_are_blank {
        let is_blank = |text: &str| is_null(text) && !markers.listed.contains(&text);
        column.values.iter_mut().filter(|v| is_blank(&v.text)).for_each(|v| v.text.clear());
    }
    column.settle_missing(&markers, false);
    let gap = variable.missing_state.and_then(|state| variable.states.get(usize::from(state)));
    let has_no_blanks = purpose == NewRows::Evidence || variable.kind != Form::Discrete;
    for value in &mut column.values {
        value.missing = match spellings.find(&value.text, value.number) {
            _ if column.is_absent => true,
            Some(state) if variable.kind.has_levels() => gap.is_some_and(|gap| gap == state),
            _ => value.missing || has_no_blanks && value.text.is_empty(),
        };
    }
    Ok(())
}

pub fn column(
    mut census: Census,
    variable: &Variable,
    recipe: &Recipe,
    places: &Places,
    purpose: NewRows,
    notices: &mut Notices,
) -> Result<Column, Message> {
    let spellings = Spellings::new(variable, recipe);
    if !variable.kind.has_levels() {
        // A saved table holds the bins' names.
        let is_bin = |text: &str| spellings.exact.contains_key(text);
        if let Some((row, value)) =
            census.find_row(|v| !v.missing && v.number.is_none() && !is_bin(&v.text))
        {
            let fault = message!("is {}, but the training table has numbers", cited(&value.text));
            return Err(message!("{}: {}", places.of(row), census.about(fault)));
        }
    }
    let too_many =
        |census: &Census| census.about(format!("has more than the limit of {MAX_STATES} states"));
    let labels = match variable.kind {
        Form::Continuous => return Ok(Column::measured(&variable.name, census.take_numbers())),
        _ if variable.states.len().max(variable.cuts.len()) > 2 * MAX_STATES => {
            return Err(too_many(&census));
        }
        Form::Binned => label_bins(&mut census, variable, &spellings),
        Form::Discrete | Form::Ordinal if census.list_numbers() => {
            label_values(&census, &spellings)
        }
        Form::Discrete | Form::Ordinal => return Err(too_many(&census)),
    };
    let mut occurs = vec![false; labels.len()];
    census.codes.iter().for_each(|&code| occurs[usize::from(code)] = true);
    let found = labels.iter().zip(&occurs).filter(|&(_, &occurs)| occurs).map(|(label, _)| label);
    let mut numbers: FxHashMap<&str, State> =
        variable.states.iter().map(String::as_str).zip(0..).collect();
    let answers = found.clone().flatten().unique().collect_vec();
    let fresh = answers.iter().filter(|label| !numbers.contains_key(label.as_str()));
    let fresh = fresh.copied().sorted_by(|a, b| by_value(a, b)).collect_vec();
    check_coding(variable, &answers, &fresh).map_err(|cause| census.about(cause))?;
    if variable.kind == Form::Ordinal {
        return ranked(&census, &labels, variable, places, purpose, notices);
    } else if !fresh.is_empty() {
        let shown = Message::join(fresh.iter().take(SHOWN).map(|state| cited(state)), ", ");
        let more = if fresh.len() > SHOWN { ", …" } else { "" };
        let message = message!("has states that the training table lacks ({}{more})", shown);
        notices.about(DecisionKind::NewStates, &variable.name, message);
    }
    let mut column = Column::discrete(&variable.name, variable.states.clone(), Vec::new());
    for label in fresh {
        numbers.insert(label, column.states.len() as State);
        column.states.push(label.clone());
    }
    column.missing =
        variable.missing_state.filter(|&state| usize::from(state) < variable.states.len());
    if column.missing.is_none() && found.clone().any(Option::is_none) {
        column.missing = Some(column.states.len() as State);
        column.states.push(MISSING_LABEL.into());
    }
    let state = |label: &Option<String>| {
        label.as_deref().map_or(column.missing, |l| numbers.get(l).copied())
    };
    let recode = labels.iter().map(|label| state(label).unwrap_or(0)).collect_vec();
    column.cells = census.codes.iter().map(|&code| recode[usize::from(code)]).collect();
    Ok(column)
}

/// A level that has no rank is no evidence, and cannot be scored.
fn ranked(
    census: &Census,
    labels: &[Option<String>],
    variable: &Variable,
    places: &Places,
    purpose: NewRows,
    notices: &mut Notices,
) -> Result<Column, Message> {
    let known: FxHashMap<&String, u32> = variable.states.iter().zip(1..).collect();
    let rank = |label: &Option<String>| match label {
        None => Some(f64::NAN),
        Some(label) => (known.get(label).map(|&rank| f64::from(rank)))
            .or_else(|| ranks::between(&variable.states, plain(label)?)),
    };
    let ranks = labels.iter().map(rank).collect_vec();
    if let Some(row) = census.codes.iter().position(|&code| ranks[usize::from(code)].is_none()) {
        let level = cited(&census.values[usize::from(census.codes[row])].text);
        let fault = message!("has a level that the training table lacks ({})", level);
        if purpose == NewRows::HeldOut {
            return Err(message!("{}: {}", places.of(row), census.about(fault)));
        }
        notices.about(
            DecisionKind::NewStates,
            &variable.name,
            message!("{}, so it is unknown", fault),
        );
    }
    let values = census.codes.iter().map(|&code| ranks[usize::from(code)].unwrap_or(f64::NAN));
    Ok(Column::measured(&variable.name, values.collect()))
}

/// Each code's state; `None` for a gap.
fn label_values(census: &Census, spellings: &Spellings) -> Vec<Option<String>> {
    let mut fresh = FxHashMap::default();
    let labels =
        census.values.iter().map(|value| match spellings.find(&value.text, value.number) {
            _ if value.missing => None,
            Some(state) => Some(state.to_string()),
            None if value.text.is_empty() => Some(BLANK_LABEL.into()),
            None => Some(
                fresh
                    .entry(spellings.key(&value.text, value.number))
                    .or_insert(&value.text)
                    .to_string(),
            ),
        });
    labels.collect()
}

/// The same, once the codes are bins. A gap follows the last bin, and cells that name one follow it.
fn label_bins(
    census: &mut Census,
    variable: &Variable,
    spellings: &Spellings,
) -> Vec<Option<String>> {
    let merged =
        |label: &str| Some(spellings.exact.get(label).copied().unwrap_or(label).to_string());
    let mut labels = bins::labels(&variable.cuts).iter().map(|label| merged(label)).collect_vec();
    labels.push(None);
    let named = census.values.iter().map(|value| {
        (!value.missing && value.number.is_none()).then(|| {
            labels.push(merged(&value.text));
            labels.len() as u16 - 1
        })
    });
    let (named, numbers) = (named.collect_vec(), census.take_numbers());
    for (code, number) in census.codes.iter_mut().zip(numbers) {
        let name = named.get(usize::from(*code)).copied().flatten();
        *code = name.unwrap_or_else(|| bins::place(number, &variable.cuts));
    }
    labels
}

/// Two answers on each side and none in common is another coding, not bad luck.
fn check_coding(
    variable: &Variable,
    answers: &[&String],
    fresh: &[&String],
) -> Result<(), Message> {
    let is_answer = |state: &&String| ![BLANK_LABEL, MISSING_LABEL].contains(&state.as_str());
    let known = variable.states.iter().filter(is_answer).collect_vec();
    let fresh = fresh.iter().copied().filter(is_answer).collect_vec();
    let is_placed = variable.kind == Form::Ordinal
        && known.iter().chain(&fresh).all(|level| plain(level).is_some());
    let shares_none = answers.iter().copied().filter(is_answer).count() == fresh.len();
    if variable.kind.has_levels() && shares_none && !is_placed && known.len().min(fresh.len()) > 1 {
        return Err(message!(
            "shares no state with the training table: it has {} here, {} there",
            cited(fresh[0]),
            cited(known[0])
        ));
    }
    Ok(())
}
