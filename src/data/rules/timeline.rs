//! Each row's subject and time, found while the sheet still has all its rows and columns.

use super::census::Census;
use super::chains::{self, Fault, Moment, Neighbours};
use super::column_settings::{ColumnSettings, Kind};
use super::notices::Notices;
use super::options::Rules;
use super::settings::Finder;
use super::sheet::{Places, Sheet};
use super::times::Times;
use crate::data::choices::{Discretize, Roles};
use crate::data::names::cited;
use crate::data::number::spell;
use crate::data::schema::{DateOrder, Timing};
use crate::data::{DecisionKind, Labels, NewRows, Schema};
use crate::graph::NameIndex;
use crate::run::{Message, Setting, message};
use itertools::Itertools;

/// Lengths in days, longest first.
const UNITS: [(&str, f64); 7] = [
    ("year", 365.25),
    ("month", 30.44),
    ("week", 7.0),
    ("day", 1.0),
    ("hour", 1.0 / 24.0),
    ("minute", 1.0 / 1440.0),
    ("second", 1.0 / 86_400.0),
];

/// The time's column, if lags are asked for. As a variable it is a measurement, unless the user has
/// said otherwise. `settings` go by position.
pub fn find_time(
    sheet: &Sheet,
    settings: &mut [ColumnSettings],
    rules: &Rules,
) -> Result<Option<usize>, Message> {
    let name = match (rules.lags, &rules.time) {
        (None, None) => return Ok(None),
        (Some(_), Some(name)) => name,
        (Some(_), None) => {
            return Err(message!("{} needs {}, the column of times", Setting::Lags, Setting::Time));
        }
        (None, Some(_)) => {
            let one = Setting::Lags.to(1);
            return Err(message!("{} needs a number of lags, such as {}", Setting::Time, one));
        }
    };
    let place = Finder::new(&sheet.names()).find(name, Setting::Time)?;
    let own = &mut settings[sheet.columns[place].position];
    if own.kind.is_none() && own.cuts.is_none() && rules.discretize == Discretize::None {
        own.kind = Some(Kind::Discrete);
        own.exclude.get_or_insert(true);
    } else if own.cuts.is_some() || own.states.is_empty() && own.merge.is_empty() {
        own.kind.get_or_insert(Kind::Continuous);
    }
    own.as_written = Some(true);
    Ok(Some(place))
}

/// Gives the sheet its moments. `own` are the time's settings.
pub fn place_rows(
    sheet: &mut Sheet,
    place: usize,
    own: &ColumnSettings,
    roles: &Roles,
    rules: &Rules,
    notices: &mut Notices,
) -> Result<Timing, Message> {
    let names = sheet.names();
    let (finder, column) = (Finder::new(&names), &sheet.columns[place]);
    let all = [&roles.counts, &roles.weights, &roles.interventions, &roles.cluster];
    if all.into_iter().flatten().any(|role| finder.find(role, "").ok() == Some(place)) {
        return Err(column.about("is given two roles; a column can have one"));
    }
    let subjects = roles.cluster.as_ref().map(|name| finder.find(name, Setting::Cluster));
    let subjects = subjects.transpose()?.map(|place| &sheet.columns[place]);
    let times = Times::read(column, None, &sheet.places)?;
    let moments = moments(&times, subjects);
    let explained = |fault| explain(fault, &times, subjects, &sheet.places);
    let step = chains::step(&moments).map_err(explained)?;
    let (depth, calendar) = (rules.lags.unwrap_or(1), times.calendar);
    let timing = Timing { depth, time: column.name.clone(), step, calendar, is_shadowed: false };
    let order = match calendar.filter(|_| times.was_ambiguous).map(|calendar| calendar.order) {
        Some(DateOrder::Day) => "; its dates are read with the day first",
        Some(DateOrder::Month) => "; its dates are read with the month first",
        Some(DateOrder::Year) => "; its dates are read with the year first",
        None => "",
    };
    let message = format!("is the time, in steps of {}{order}", spelled_step(&timing));
    notices.about(DecisionKind::Time, &timing.time, message);
    if own.kind == Some(Kind::Continuous) {
        times.replace(&mut sheet.columns[place]);
    }
    sheet.described.moments = moments;
    leave_out_unplaced(sheet, &timing, notices)?;
    Ok(timing)
}

impl Schema {
    /// The same for new rows. False if they are not to be joined, since they have no times, or bring
    /// their own lags.
    pub(super) fn place_rows(
        &self,
        sheet: &mut Sheet,
        timing: &Timing,
        purpose: NewRows,
        notices: &mut Notices,
    ) -> Result<bool, Message> {
        let names = sheet.names();
        let index = NameIndex::new(&names);
        let Some(place) = index.find(&timing.time) else { return Ok(false) };
        let lagged = self.variables.iter().filter(|variable| variable.lag.is_some());
        let are_here = lagged.map(|own| index.find(&own.name).is_some()).collect_vec();
        let brings_lags = match purpose {
            NewRows::Evidence => are_here.contains(&true),
            NewRows::HeldOut => !are_here.contains(&false),
        };
        let joins = timing.is_shadowed || !brings_lags;
        let column = &sheet.columns[place];
        let times = Times::read(column, timing.calendar, &sheet.places).and_then(|times| {
            let is_blank = (0..sheet.rows()).all(|row| times.of_row(row).is_nan());
            let kind = if timing.calendar.is_some() { "dates" } else { "no dates" };
            match is_blank || times.calendar.is_some() == timing.calendar.is_some() {
                true => Ok(times),
                false => {
                    Err(column.about(format!("holds {kind} in the training table, unlike here")))
                }
            }
        });
        if joins {
            let times = times.as_ref().map_err(Message::clone)?;
            let subjects = self.recipe.roles.cluster.as_ref().and_then(|name| index.find(name));
            let subjects = subjects.map(|place| &sheet.columns[place]);
            sheet.described.moments = moments(times, subjects);
            chains::check_step(&sheet.described.moments, timing.step).map_err(
                |fault| match fault {
                    Fault::Uneven((a, b), _) => message!(
                        "the training table's times are {} apart, but here {} has {} and {}",
                        spelled_step(timing),
                        cited(&timing.time),
                        times.cite(a, &sheet.places),
                        times.cite(b, &sheet.places)
                    ),
                    fault => explain(fault, times, subjects, &sheet.places),
                },
            )?;
        }
        let is_number =
            self.variables.iter().any(|v| v.name == timing.time && !v.kind.has_levels());
        times.iter().filter(|_| is_number).for_each(|own| own.replace(&mut sheet.columns[place]));
        if joins && purpose == NewRows::HeldOut {
            leave_out_unplaced(sheet, timing, notices)?;
        }
        Ok(joins)
    }
}

fn moments(times: &Times, subjects: Option<&Census>) -> Vec<Moment> {
    let subjects = subjects.map(|column| Labels::of(column, false));
    let moment = |row: usize| {
        let subject = subjects.as_ref().map_or(0, |subjects| subjects.of_row[row]);
        let is_blank = subjects.as_ref().is_some_and(|all| all.texts[subject as usize].is_empty());
        Moment { subject, time: if is_blank { f64::NAN } else { times.of_row(row) } }
    };
    (0..times.cells.of_row.len()).map(moment).collect()
}

fn leave_out_unplaced(
    sheet: &mut Sheet,
    timing: &Timing,
    notices: &mut Notices,
) -> Result<(), Message> {
    let keep = sheet.described.moments.iter().map(|moment| !moment.time.is_nan()).collect_vec();
    let Some(first) = keep.iter().position(|keep| !keep) else { return Ok(()) };
    let (count, rows) = (keep.iter().filter(|keep| !**keep).count(), keep.len());
    if count == rows {
        return Err("no row has both a time and a subject".into());
    }
    let message = format!(
        "{count} of {rows} rows lack a time or a subject, and are left out; the first is {}",
        sheet.places.of(first)
    );
    notices.add(DecisionKind::DroppedRows, &[&timing.time], message);
    sheet.keep_rows(&keep);
    Ok(())
}

fn explain(fault: Fault, times: &Times, subjects: Option<&Census>, places: &Places) -> Message {
    let name = cited(&times.cells.column);
    let pair =
        |(a, b): Neighbours| message!("{} and {}", times.cite(a, places), times.cite(b, places));
    match (fault, subjects) {
        (Fault::Twice(rows), Some(subjects)) => {
            let labels = Labels::of(subjects, true);
            let subject = cited(&labels.texts[labels.of_row[rows.0] as usize]);
            let column = cited(&subjects.name);
            message!(
                "subject {} of {} has the same {} twice: {}",
                subject,
                column,
                name,
                pair(rows)
            )
        }
        (Fault::Twice(rows), None) => message!(
            "{} has the same time twice: {}; if the table has several subjects, name their column \
             in {}",
            name,
            pair(rows),
            Setting::Cluster
        ),
        (Fault::Uneven(nearest, other), _) => message!(
            "the times in {} are not evenly spaced: the nearest are {}, but {} are neighbours too; \
             correct them, or give {} a column that numbers the occasions",
            name,
            pair(nearest),
            pair(other),
            Setting::Time
        ),
        (Fault::Lone, _) => {
            message!("no subject has two times in {}, so nothing can be lagged", name)
        }
    }
}

fn spelled_step(timing: &Timing) -> String {
    let tidy = |number: f64| spell(format!("{number:.5e}").parse().unwrap_or(number));
    if timing.calendar.is_none() {
        return tidy(timing.step);
    }
    let whole = |&(unit, days): &(&'static str, f64)| {
        let (count, slack) = (timing.step / days, if days > 7.0 { 0.05 } else { 0.001 });
        (count > 0.5 && (count - count.round()).abs() < slack).then(|| (count.round(), unit))
    };
    let (count, unit) = UNITS.iter().find_map(whole).unwrap_or((timing.step * 86_400.0, "second"));
    format!("{} {unit}{}", tidy(count), if count == 1.0 { "" } else { "s" })
}
