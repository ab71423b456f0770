//! What each cell means: a number, an answer in one of its spellings, or a gap.

use super::census::Census;
use super::column_settings::ColumnSettings;
use super::notices::Notices;
use super::options::Rules;
use super::{amounts, codes, fate, identifier, spellings};
use crate::data::names::cited;
use crate::data::number::spell;
use crate::data::{DecisionKind, Watch};
use crate::run::{Message, Result, Setting, message};
use itertools::Itertools;
use rayon::prelude::*;

/// Adds the units and codes that it finds to `settings`, and gives each column's notices.
pub fn tidy_all(
    columns: &mut [Census],
    settings: &mut [ColumnSettings],
    rules: &Rules,
    watch: &Watch,
) -> Result<Vec<Notices>> {
    let tidy = |(column, settings): (&mut Census, &mut ColumnSettings)| {
        watch.check()?;
        let mut said = Notices::default();
        let codes = tidy(column, settings, rules, &mut said);
        Ok((codes.map_err(|cause| watch.error(column.about(cause)))?, said))
    };
    let tidied: Vec<Result<_>> = columns.par_iter_mut().zip(&mut *settings).map(tidy).collect();
    let (codes, mut said): (Vec<_>, Vec<_>) = tidied.into_iter().collect::<Result<_>>()?;
    // A code that one column repeats needs to occur only once in another.
    let repeated = codes.iter().flatten().filter(|&&(_, count)| count > 1);
    let repeated = repeated.map(|&(code, _)| spell(code)).unique().collect_vec();
    for (column, settings, codes, said) in itertools::izip!(columns, settings, &codes, &mut said) {
        let codes = codes.iter().map(|&(code, _)| spell(code));
        column.missing_codes = codes.filter(|code| repeated.contains(code)).collect();
        if !column.missing_codes.is_empty() {
            watch.check()?;
            settings.missing.extend_from_slice(&column.missing_codes);
            let may_be_tick_box = !fate::is_declared_measurement(settings, rules);
            column.settle_missing(&rules.markers(&settings.missing), may_be_tick_box);
            codes::tell_of_missing(column, said);
        }
    }
    Ok(said)
}

/// Reads a column's amounts, spellings and gaps. Gives the codes that stand apart in it.
fn tidy(
    column: &mut Census,
    settings: &mut ColumnSettings,
    rules: &Rules,
    notices: &mut Notices,
) -> std::result::Result<Vec<(f64, usize)>, Message> {
    let (own, is_measurement) =
        (settings.missing.clone(), fate::is_declared_measurement(settings, rules));
    let markers = rules.markers(&own);
    let is_declared = column.levels.is_some() || column.arity.is_some();
    let applies = !rules.raw && settings.exclude != Some(true);
    let tidies = applies && !is_declared && settings.as_written != Some(true);
    column.mark_missing(&markers, false);
    if applies && !is_declared {
        read_amounts(column, settings, is_measurement, notices)?;
        column.mark_missing(&markers, false);
    }
    if applies {
        spellings::join(column, settings, tidies, rules.ignore_case, notices);
    }
    if tidies && !is_measurement {
        column.blank_nulls_in_tick_box(&markers);
    }
    column.settle_missing(&markers, !is_measurement);
    let mut codes = if tidies { codes::standing_apart(column, &rules.not_na) } else { Vec::new() };
    codes.retain(|&(code, _)| {
        !settings.names_state(&spell(code)) && !identifier::is_identifier(column)
    });
    Ok(codes)
}

fn read_amounts(
    column: &mut Census,
    settings: &mut ColumnSettings,
    is_measurement: bool,
    notices: &mut Notices,
) -> std::result::Result<(), Message> {
    let is_wanted = is_measurement || settings.cuts.is_some();
    if settings.unit.is_none() {
        // What the earlier columns files could not read, they had no say in.
        let was_refused = settings.is_from_earlier_file && (is_wanted || column.has_many_values());
        let is_text = settings.as_written == Some(true) && !was_refused
            || !is_wanted && settings.describes_states();
        if is_text || !is_wanted && !column.is_numeric() && identifier::is_identifier(column) {
            return Ok(());
        }
        let Some((unit, example)) = amounts::find(column, is_wanted)? else { return Ok(()) };
        let remedy = message!("{} keeps them as text", Setting::AsWritten);
        let message = message!("holds amounts such as {}: read as numbers", cited(&example));
        notices.about(DecisionKind::Units, &column.name, message.advise(remedy));
        settings.unit = Some(unit);
    }
    let unit = settings.unit.as_deref().unwrap_or_default();
    settings.decimal = amounts::read(column, unit, settings.decimal)?;
    Ok(())
}
