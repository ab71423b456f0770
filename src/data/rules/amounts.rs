//! Columns of numbers that are written with a currency, a unit or grouped thousands.

use super::census::Census;
use super::codes::is_nines;
use super::limits::FEW_VALUES;
use super::style::Style;
use crate::data::amount::{Amount, Unit};
use crate::data::choices::Decimal;
use crate::data::names::cited;
use crate::data::number::spell;
use crate::run::{Message, Setting, message};
use itertools::Itertools;

/// A question whose answers are written as `2,5` has at most this many options.
const MOST_OPTIONS: u32 = 20;

/// The distinct cells that are amounts, in the order of their text.
fn written(column: &Census) -> Vec<Amount<'_>> {
    let texts = column.present().map(|value| &value.text).chain(&column.unlisted);
    texts.filter_map(|text| Amount::of(text)).sorted_by_key(|amount| amount.text).collect()
}

/// The unit of a column of amounts, which is empty if they have none, and one of them as written.
/// `None` for text, and for plain numbers. `is_wanted` says that nothing but numbers will do.
pub fn find(column: &Census, is_wanted: bool) -> Result<Option<(String, String)>, Message> {
    let is_stated = matches!(column.style, Style::Stated(_));
    if !is_stated && column.is_numeric() {
        return Ok(None);
    }
    let amounts = written(column);
    let others = || column.texts().filter(|value| Amount::of(&value.text).is_none());
    let is_many = is_wanted || column.has_many_values();
    if others().next().is_some() && !(amounts.len() > FEW_VALUES && column.are_stray(others())) {
        return Ok(None);
    }
    let with_units = amounts.iter().filter_map(|amount| Some((amount.unit()?, amount)));
    let units = with_units.unique_by(|(unit, _)| unit.key()).collect_vec();
    let has_fraction = amounts.iter().any(|amount| amount.digits.contains(['.', ',']));
    let is_known = units.iter().all(|(unit, _)| unit.is_known());
    // Zero is zero in any unit, and a code for missing has none.
    let needs_unit = |number: f64| number != 0.0 && !is_nines(number);
    let is_bare = |amount: &&Amount| {
        amount.unit().is_none() && amount.value(Decimal::Point).is_none_or(needs_unit)
    };
    // Numbers that came too late to be listed had no unit, unless a stated mark passed over it.
    let late = column.numbers.iter().copied().find(|&number| !is_stated && needs_unit(number));
    let bare = amounts.iter().find(is_bare).map(|amount| amount.text.into()).or(late.map(spell));
    let found = |unit: &str, example: &Amount| Ok(Some((unit.into(), example.text.into())));
    match (&units[..], bare) {
        ([], _) => {
            let is_unread = |amount: &&Amount| column.style.parse(amount.text).is_none();
            let has_both_marks =
                |amount: &Amount| ['.', ','].iter().all(|&m| amount.text.contains(m));
            let is_numbers =
                is_many && !are_answers(&amounts) || amounts.iter().any(has_both_marks);
            match amounts.iter().find(is_unread) {
                Some(example) if is_stated || is_numbers => found("", example),
                _ => Ok(None),
            }
        }
        ([(unit, example)], Some(bare)) if !(unit.is_money() || is_stated && unit.key() == "%") => {
            if is_known && is_many {
                Err(mixed(example, &bare))
            } else {
                Ok(None)
            }
        }
        ([(unit, example)], _) if is_known || is_many || has_fraction && unit.is_likely() => {
            found(&unit.to_string(), example)
        }
        ([(_, first), (_, second), ..], _) => {
            let are_options = !is_many && units.iter().all(|(unit, _)| unit.names_options());
            let are_units = is_known || is_many && has_fraction && units.len() <= 3;
            if are_units && !are_options { Err(mixed(first, second.text)) } else { Ok(None) }
        }
        _ => Ok(None),
    }
}

/// Whether each comma parts two rising options, as where a question takes up to two answers.
fn are_answers(amounts: &[Amount]) -> bool {
    let is_pair = |(a, b): (&str, &str)| matches!((a.parse::<u32>(), b.parse()), (Ok(a), Ok(b)) if a < b && b <= MOST_OPTIONS);
    amounts.iter().filter_map(|amount| amount.digits.split_once(',')).all(is_pair)
}

fn mixed(amount: &Amount, other: &str) -> Message {
    message!(
        "mixes units, as in {} and {}; convert them to one, keep them as text with {}, or {} it",
        cited(amount.text),
        cited(other),
        Setting::Discrete,
        Setting::Exclude
    )
}

/// Makes numbers of the amounts, which must be in `unit` or in none. Gives their decimal mark, if
/// it matters. A mark that is stated for the whole table overrides the `known` one.
pub fn read(
    column: &mut Census,
    unit: &str,
    known: Option<Decimal>,
) -> Result<Option<Decimal>, Message> {
    if matches!(column.style, Style::Point) && column.is_numeric() {
        return Ok(known);
    }
    let amounts = written(column);
    let key = Unit::named(unit).key();
    if let Some(other) = amounts.iter().find(|a| a.unit().is_some_and(|unit| unit.key() != key)) {
        let unit = if unit.is_empty() { "plain numbers".into() } else { cited(unit) };
        return Err(message!("holds {} where it should hold {}", cited(other.text), unit));
    }
    let stated = if let Style::Stated(mark) = column.style { Some(mark) } else { None };
    let mark = match stated.or(known) {
        Some(mark) => Some(check_mark(&amounts, mark)?),
        None => infer_mark(column, &amounts)?,
    };
    column.reread(Style::Amounts(mark.unwrap_or(Decimal::Point)));
    Ok(mark)
}

/// Counts are whole, so a comma in them groups thousands.
pub fn read_counts(column: &mut Census) {
    let is_grouped = |text: &str| {
        Amount::of(text).is_some_and(|a| a.unit().is_none() && a.value(Decimal::Point).is_some())
    };
    let is_open = matches!(column.style, Style::Point) && !column.is_numeric();
    if is_open && column.texts().all(|value| is_grouped(&value.text)) {
        column.reread(Style::Amounts(Decimal::Point));
    }
}

fn check_mark(amounts: &[Amount], mark: Decimal) -> Result<Decimal, Message> {
    let Some(unread) = amounts.iter().find(|amount| amount.value(mark).is_none()) else {
        return Ok(mark);
    };
    let (this, other) = match mark {
        Decimal::Point => ("point", "comma"),
        Decimal::Comma => ("comma", "point"),
    };
    Err(message!(
        "holds {}, which is no number under {}; give {}, or keep it as text with {}",
        cited(unread.text),
        Setting::Decimal.to(this),
        Setting::Decimal.to(other),
        Setting::Discrete
    ))
}

/// `None` if no cell has a point or a comma.
fn infer_mark(column: &Census, amounts: &[Amount]) -> Result<Option<Decimal>, Message> {
    let has = |mark: char| amounts.iter().find(|amount| amount.digits.contains(mark));
    let Some(example) = has(',').or(has('.')) else { return Ok(None) };
    let fits = |mark: Decimal| {
        !column.spilled_marks.contains(mark.grouping())
            && amounts.iter().all(|amount| amount.value(mark).is_some())
    };
    let money = amounts.iter().find_map(Amount::unit).filter(Unit::is_money);
    // Beside 950, a cell 12,500 would have lost its zeros if they were decimals.
    let has_short = amounts.iter().any(|a| a.digits != "0" && !a.digits.contains(['.', ',']));
    let mark = match (fits(Decimal::Point), fits(Decimal::Comma), has(',').is_some()) {
        (true, false, _) => Some(Decimal::Point),
        (false, true, _) => Some(Decimal::Comma),
        (false, false, _) => None,
        _ if money.as_ref().is_some_and(Unit::takes_a_point) => Some(Decimal::Point),
        (.., false) => money.is_none().then_some(Decimal::Point),
        _ if money.is_none() && matches!(column.style, Style::PointOrComma) => Some(Decimal::Comma),
        _ => has_short.then_some(Decimal::Point),
    };
    mark.map(Some).ok_or_else(|| {
        message!(
            "holds numbers written like {}; give {} or {} to read them, {} to keep them as text, \
             or {}",
            cited(example.text),
            Setting::Decimal.to("point"),
            Setting::Decimal.to("comma"),
            Setting::Discrete,
            Setting::Exclude
        )
    })
}
