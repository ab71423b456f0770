//! What becomes of each column: left out, cut into bins, measured, or a state for each value.

use super::census::Census;
use super::column_settings::{ColumnSettings, Kind};
use super::limits::{FEWEST_MEASURED, STRAY_VALUES};
use super::notices::Notices;
use super::options::Rules;
use super::sheet::Places;
use super::style::{Style, is_formatted};
use super::{codes, identifier};
use crate::data::Columns;
use crate::data::DecisionKind;
use crate::data::choices::{Discretize, Missing};
use crate::data::names::cited;
use crate::data::number::{is_infinite, spell};
use crate::run::{Message, Setting, message};
use itertools::Itertools;

/// Sums of squares of larger numbers overflow. Stata stores a missing value as about 9e307.
const LARGEST_MEASUREMENT: f64 = 1e140;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Fate {
    LeftOut,
    Binned,
    Measured,
    Ranked,
    States,
}

/// What a column's cells suggest, before the score has its say.
enum Nature {
    /// With the kind of decision and the reason.
    NoVariable(DecisionKind, Message),
    Numbers,
    States,
}

impl Nature {
    fn left_out(kind: DecisionKind, reason: &str) -> Self {
        let remedy = message!("{} keeps it", Setting::Include);
        Self::NoVariable(kind, message!("{reason}: left out").advise(remedy))
    }
}

fn mixed_scores() -> Message {
    message!("{} takes mixed data", Setting::Score.to("auto"))
}

pub fn is_declared_measurement(settings: &ColumnSettings, rules: &Rules) -> bool {
    settings.kind == Some(Kind::Continuous)
        || rules.measure == Columns::Measurements && settings.kind != Some(Kind::Ordinal)
}

/// Whether the table may still decide how to read a column that has this fate.
pub fn is_open(column: &Census, settings: &ColumnSettings, rules: &Rules, fate: Fate) -> bool {
    let may_be_numbers = || {
        !(declares_states(column, settings) || column.arity.is_some() || column.tick_box)
            && column.is_numeric()
            && !column.has_many_values()
            && column.is_whole()
            && check_magnitude(column).is_ok()
    };
    is_left_to_auto(column, settings, rules)
        && rules.discretize != Discretize::None
        && (fate == Fate::Measured || fate == Fate::States && may_be_numbers())
}

fn is_left_to_auto(column: &Census, settings: &ColumnSettings, rules: &Rules) -> bool {
    // A number has no state for a gap.
    let needs_states = rules.missing == Missing::State && column.missing_cells() > 0;
    rules.measure == Columns::Judged
        && !(rules.raw || settings.kind.is_some() || settings.predates_judging || needs_states)
}

fn is_ranked(column: &Census, settings: &ColumnSettings, rules: &Rules) -> bool {
    let takes_factors =
        rules.measure == Columns::Measurements || is_left_to_auto(column, settings, rules);
    rules.measure != Columns::States
        && settings.cuts.is_none()
        && settings.kind.map_or(column.is_ordered && takes_factors, |kind| kind == Kind::Ordinal)
}

/// An error is the rest of a sentence about the column.
pub fn of(
    column: &Census,
    settings: &ColumnSettings,
    rules: &Rules,
    places: &Places,
    has_header: bool,
    notices: &mut Notices,
) -> Result<Fate, Message> {
    let nature = nature(column, settings, rules, has_header, notices);
    if let Nature::NoVariable(kind, reason) = nature {
        notices.about(kind, &column.name, reason);
        return Ok(Fate::LeftOut);
    } else if is_ranked(column, settings, rules) {
        return Ok(Fate::Ranked);
    }
    let is_declared_discrete = settings.cuts.is_some() || declares_states(column, settings);
    let fate = match (nature, rules.measure) {
        (_, Columns::Measurements) if is_declared_discrete => {
            return Err(message!(
                "is declared discrete, but a Gaussian score takes only measurements; {}",
                mixed_scores()
            ));
        }
        (_, Columns::Measurements) => Fate::Measured,
        _ if settings.cuts.is_some() => Fate::Binned,
        (Nature::Numbers, Columns::Both | Columns::Judged) => Fate::Measured,
        (Nature::Numbers, Columns::States) if rules.discretize != Discretize::None => Fate::Binned,
        _ => Fate::States,
    };
    if fate != Fate::States {
        check_numbers(column, settings, rules, places)?;
    }
    if fate == Fate::Measured {
        check_magnitude(column)?;
    }
    if !rules.raw
        && (fate != Fate::States
            || !is_declared_discrete && column.arity.is_none() && column.is_numeric())
    {
        codes::warn_of_doubtful(column, &rules.not_na, notices);
    }
    Ok(fate)
}

fn declares_states(column: &Census, settings: &ColumnSettings) -> bool {
    let has_states =
        column.levels.is_some() || !settings.states.is_empty() || !settings.merge.is_empty();
    settings.kind.map_or(has_states, |kind| kind != Kind::Continuous)
}

fn nature(
    column: &Census,
    settings: &ColumnSettings,
    rules: &Rules,
    has_header: bool,
    notices: &mut Notices,
) -> Nature {
    let has_unit = settings.unit.as_ref().is_some_and(|unit| !unit.is_empty());
    let wanted = settings.exclude == Some(false) || settings.kind.is_some() || has_unit;
    if settings.exclude == Some(true) {
        return Nature::NoVariable(DecisionKind::Excluded, "is left out, as asked".into());
    } else if rules.missing == Missing::Em && column.is_all_gaps() {
        return Nature::NoVariable(
            DecisionKind::Empty,
            "has only gaps, which EM cannot fill: left out".into(),
        );
    } else if settings.cuts.is_some() || settings.kind == Some(Kind::Continuous) {
        return Nature::Numbers;
    }
    let is_index = || match rules.raw {
        true => column.unnamed && column.position == 0 && column.is_unique(),
        false => identifier::is_row_names(column),
    };
    if !wanted && has_header && is_index() {
        return Nature::left_out(DecisionKind::RowNames, "holds row names");
    } else if rules.raw || column.arity.is_some() || declares_states(column, settings) {
        return Nature::States;
    }
    let numbers =
        if rules.discretize == Discretize::None { Nature::States } else { Nature::Numbers };
    if !column.has_many_values() {
        if !wanted && is_left_to_auto(column, settings, rules) && identifier::names_each_row(column)
        {
            return Nature::left_out(DecisionKind::Identifier, "looks like an identifier");
        } else if !wanted {
            identifier::notice_few_subjects(column, notices);
        }
        // The earlier columns files say nothing of a column of few states.
        let is_measured = matches!(rules.measure, Columns::Both | Columns::Judged)
            && !settings.is_from_earlier_file
            && has_fractions(column);
        return if is_measured { numbers } else { Nature::States };
    }
    let is_numbers =
        column.has_many_numbers() && !column.has_codes() && column.are_stray(column.texts());
    let is_labels = !wanted && identifier::is_identifier(column);
    if is_labels {
        identifier::warn_of_repeats(column, notices);
    }
    if is_labels || !wanted && is_numbers && identifier::is_serial(column) {
        Nature::left_out(DecisionKind::Identifier, "looks like an identifier")
    } else if is_numbers {
        if !wanted {
            identifier::notice_distinct(column, notices);
        }
        numbers
    } else if wanted || column.is_numeric() || !is_free_text(column) {
        Nature::States
    } else {
        Nature::left_out(DecisionKind::Identifier, "looks like an identifier or free text")
    }
}

/// Whether a column of few values is a measurement all the same, as doses of 0.5, 1 and 2 are.
fn has_fractions(column: &Census) -> bool {
    let distinct = column.counted_numbers().unique_by(|(number, _)| number.to_bits()).count();
    // An infinite cell is refused with the measurement, and must not make states of it.
    column.texts().all(|value| is_infinite(&value.text))
        && !column.is_whole()
        && distinct + column.texts().count() >= FEWEST_MEASURED
}

/// For a column of many values.
fn is_free_text(column: &Census) -> bool {
    let numbers = column.counted_numbers().map(|(number, count)| (number.to_bits(), count));
    let numbers = numbers.into_grouping_map().sum().into_values();
    let counts = numbers.chain(column.texts().map(|value| value.count)).collect_vec();
    let once = counts.iter().filter(|&&count| count == 1).count();
    column.overflowed || 2 * once > counts.len()
}

/// For a column that is to be binned or measured.
fn check_numbers(
    column: &Census,
    settings: &ColumnSettings,
    rules: &Rules,
    places: &Places,
) -> Result<(), Message> {
    if let Some((row, value)) = column.find_row(|value| !value.missing && is_infinite(&value.text))
    {
        let (cell, place) = (cited(&value.text), places.of(row));
        Err(message!(
            "is infinite ({}) in {place}; correct it, or list it in {} to make it missing",
            cell,
            Setting::Na
        ))
    } else if column.is_numeric() {
        let is_empty = column.counted_numbers().next().is_none() && settings.cuts.is_none();
        if is_empty { Err(message!("has no numbers; {} it", Setting::Exclude)) } else { Ok(()) }
    } else if column.has_many_numbers() || settings.cuts.is_some() {
        Err(strays(column))
    } else {
        let text = cited(column.texts().map(|value| value.text.as_str()).min().unwrap_or_default());
        Err(match rules.measure {
            Columns::Measurements => message!(
                "holds text such as {}, but a Gaussian score takes only measurements; {}, and {} \
                 leaves a column out",
                text,
                mixed_scores(),
                Setting::Exclude
            ),
            _ => message!(
                "is declared continuous, but holds text such as {}; see {} and {}",
                text,
                Setting::Na,
                Setting::Decimal
            ),
        })
    }
}

fn check_magnitude(column: &Census) -> Result<(), Message> {
    let (low, high) = column.range();
    let farthest = if low.abs() > high.abs() { low } else { high };
    if farthest.abs() <= LARGEST_MEASUREMENT {
        return Ok(());
    }
    Err(message!(
        "holds {}, too large for a measurement; rescale the column, or list that in {} if it means \
         missing",
        spell(farthest),
        Setting::Na
    ))
}

fn strays(column: &Census) -> Message {
    let texts = column.texts().map(|value| &value.text).sorted();
    let more = if texts.len() > STRAY_VALUES { " and more" } else { "" };
    let decimal = match column.texts().any(|value| is_formatted(&value.text)) {
        true => message!("give {} or comma, ", Setting::Decimal.to("point")),
        false => Message::default(),
    };
    message!(
        "holds numbers but also {}{more}; {}list them in {} to make them missing, or correct them \
         (a row of units takes {})",
        Message::join(texts.take(STRAY_VALUES).map(|text| cited(text)), ", "),
        decimal,
        Setting::Na,
        Setting::HeaderRows.to(2)
    )
}

/// Beside `1,5`, a cell `1.234` may well be over a thousand.
pub fn check_decimal_marks(columns: &[Census]) -> Result<(), Message> {
    let guessed =
        columns.iter().filter(|c| matches!(c.style, Style::PointOrComma) && c.is_numeric());
    let example = |mark: char, digits: Option<usize>| {
        let fits = |text: &&String| {
            text.split_once(mark).is_some_and(|(_, end)| digits.is_none_or(|n| end.len() == n))
        };
        let measured = guessed.clone().filter(|column| column.has_many_values());
        measured.flat_map(Census::present).map(|value| &value.text).filter(fits).min()
    };
    match example(',', None).zip(example('.', Some(3))) {
        Some((comma, point)) => Err(message!(
            "has numbers like both {} and {}; give {} or {}",
            cited(comma),
            cited(point),
            Setting::Decimal.to("comma"),
            Setting::Decimal.to("point")
        )),
        None => Ok(()),
    }
}
