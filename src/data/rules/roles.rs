//! The columns that describe the rows: counts or weights, interventions and subjects.

use super::amounts::read_counts;
use super::cells::{NUMBER, UNLISTED, retain};
use super::census::{Census, Value};
use super::notices::Notices;
use super::settings::Finder;
use super::sheet::{Described, Places, Sheet};
use super::style::is_formatted;
use crate::data::choices::{Missing, Roles};
use crate::data::names::cited;
use crate::data::number::{by_value, spell};
use crate::data::{DecisionKind, Design, Interventions, Labels, WeightKind, Weights};
use crate::graph::{NameIndex, VarSet, suggestion};
use crate::run::{Message, Setting, message};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Sums of counts stay exact in an `f64`, with room to spare.
const MAX_TOTAL_COUNT: f64 = 1e15;

/// Takes them out of the sheet, with the rows that weigh nothing. Gives their names as it has them.
pub fn set_aside(
    sheet: &mut Sheet,
    roles: &Roles,
    notices: &mut Notices,
) -> Result<Roles, Message> {
    if *roles == Roles::default() {
        return Ok(Roles::default());
    } else if roles.counts.is_some() && roles.weights.is_some() {
        return Err(message!(
            "{} and {} do not go together; give one",
            Setting::Counts,
            Setting::Weights
        ));
    }
    let names = sheet.names();
    let finder = Finder::new(&names);
    let find = |role: &Option<String>, origin: Setting| {
        role.as_ref().map(|name| finder.find(name, origin)).transpose()
    };
    let places = [
        find(&roles.counts, Setting::Counts)?,
        find(&roles.weights, Setting::Weights)?,
        find(&roles.interventions, Setting::Interventions)?,
        find(&roles.cluster, Setting::Cluster)?,
    ];
    if let Some(&twice) = places.iter().flatten().duplicates().next() {
        return Err(sheet.columns[twice].about("is given two roles; a column can have one"));
    }
    places[0].into_iter().for_each(|counts| read_counts(&mut sheet.columns[counts]));
    let found = places.map(|place| Some(&sheet.columns[place?]));
    let [counts, weights, targets, subjects] = found;
    let weighed =
        counts.map(|c| (c, WeightKind::Counts)).or(weights.map(|c| (c, WeightKind::Survey)));
    let weighed = weighed.map(|(column, kind)| read_weights(column, kind, &sheet.places));
    sheet.described = Described {
        weights: weighed.transpose()?,
        targets: targets.map(|column| Labels::of(column, false)),
        subjects: subjects.map(|column| Labels::of(column, false)),
        ..std::mem::take(&mut sheet.described)
    };
    let [counts, weights, interventions, cluster] = found.map(|column| Some(column?.name.clone()));
    let stays = (0..sheet.columns.len()).map(|place| !places.contains(&Some(place))).collect_vec();
    retain(&mut sheet.columns, &stays);
    if sheet.columns.is_empty() {
        return Err("no column is left to be a variable".into());
    }
    if let Some((name, weights)) = &sheet.described.weights {
        let keep = weights.of_row.iter().map(|&weight| weight > 0.0).collect_vec();
        let left = keep.iter().filter(|&&keep| keep).count();
        if left == 0 {
            return Err(message!("{} is 0 in every row", cited(name)));
        } else if left < keep.len() {
            let message =
                format!("is 0 in {} of {} rows, which are left out", keep.len() - left, keep.len());
            notices.about(DecisionKind::DroppedRows, name, message);
        }
        if left < keep.len() || weights.kind == WeightKind::Counts {
            sheet.keep_rows(&keep);
        }
    }
    Ok(Roles { counts, weights, interventions, cluster })
}

fn read_weights(
    column: &Census,
    kind: WeightKind,
    places: &Places,
) -> Result<(String, Weights), Message> {
    let is_counts = kind == WeightKind::Counts;
    let fault = |row: usize, number: Option<f64>| {
        let cell = column.value_at(row).map(|value| value.text.clone()).or(number.map(spell));
        let needed = match cell.as_deref() {
            Some(text) if number.is_none() && is_formatted(text) => {
                message!(
                    "that is a number only with {} or {}",
                    Setting::Decimal.to("comma"),
                    Setting::Decimal.to("point")
                )
            }
            _ if is_counts => message!(
                "a count is a whole number, 0 or more ({} takes fractions)",
                Setting::Weights
            ),
            _ => "a weight is a number, 0 or more".into(),
        };
        let cell = cell.filter(|text| !text.is_empty());
        let cell = cell.map_or("blank".into(), |text| cited(&text));
        message!("{}: {}", places.of(row), column.about(message!("is {}, but {}", cell, needed)))
    };
    let is_valid = |number: &f64| *number >= 0.0 && (!is_counts || number.fract() == 0.0);
    let checked = |(row, number): (usize, Option<f64>)| {
        number.filter(is_valid).ok_or_else(|| fault(row, number))
    };
    let of_row: Vec<f64> = column.numbers_by_row().enumerate().map(checked).try_collect()?;
    if is_counts && of_row.iter().sum::<f64>() > MAX_TOTAL_COUNT {
        return Err(column.about(format!("sums to more than the limit of {MAX_TOTAL_COUNT:e}")));
    }
    Ok((column.name.clone(), Weights { kind, of_row }))
}

impl Labels {
    /// A missing cell is empty, unless `keeps_markers`.
    pub(super) fn of(column: &Census, keeps_markers: bool) -> Self {
        let (mut texts, mut known) = (Vec::new(), FxHashMap::default());
        let mut place = |text: String| {
            *known.entry(text).or_insert_with_key(|text| {
                texts.push(text.clone());
                texts.len() as u32 - 1
            })
        };
        let text = |value: &Value| {
            if value.missing && !keeps_markers { String::new() } else { value.text.clone() }
        };
        let listed = column.values.iter().map(|value| place(text(value))).collect_vec();
        let (mut numbers, mut unlisted) = (column.numbers.iter(), column.unlisted.iter());
        let of_row = column.codes.iter().map(|&code| match code {
            NUMBER => place(numbers.next().map_or_else(String::new, |&number| spell(number))),
            UNLISTED => place(unlisted.next().cloned().unwrap_or_default()),
            _ => listed[usize::from(code)],
        });
        let of_row = of_row.collect();
        Self { column: column.name.clone(), texts, of_row }
    }
}

/// Once the sheet has its final rows and columns.
pub fn design(sheet: &Sheet, missing: Missing, notices: &mut Notices) -> Result<Design, Message> {
    let Described { weights, counts_were_found, targets, subjects, .. } = &sheet.described;
    let has_gaps = || sheet.columns.iter().any(|column| column.missing_cells() > 0);
    Ok(Design {
        weights: weights
            .as_ref()
            .and_then(|(name, given)| rescaled(name, given, *counts_were_found, notices)),
        interventions: targets.as_ref().map_or(Ok(None), |found| regimes(found, sheet, notices))?,
        subjects: subjects.as_ref().map(|found| numbered(found, sheet, notices)).transpose()?,
        fills_gaps: missing == Missing::Em && has_gaps(),
        ..Design::default()
    })
}

/// `None` if they would change nothing, so that scoring takes its fast path.
fn rescaled(
    name: &String,
    given: &Weights,
    were_found: bool,
    notices: &mut Notices,
) -> Option<Weights> {
    let (rows, total) =
        (given.of_row.len(), |weights: &Weights| weights.of_row.iter().sum::<f64>());
    if given.kind == WeightKind::Counts {
        let mut message = message!("holds counts: {rows} rows stand for {}", spell(total(given)));
        if were_found {
            message = message.advise(message!("{} keeps it as a variable", Setting::Include));
        }
        notices.about(DecisionKind::Counts, name, message);
        return given.of_row.iter().any(|&count| count != 1.0).then(|| given.clone());
    } else if given.of_row.iter().all_equal() {
        notices.about(DecisionKind::Weights, name, "holds equal weights, which change nothing");
        return None;
    }
    let weights = Weights::survey(given.of_row.clone());
    let message = format!(
        "holds survey weights: {rows} rows have an effective size of {:.1}",
        total(&weights)
    );
    notices.about(DecisionKind::Weights, name, message);
    Some(weights)
}

fn regimes(
    targets: &Labels,
    sheet: &Sheet,
    notices: &mut Notices,
) -> Result<Option<Interventions>, Message> {
    let (names, variables) =
        ([sheet.names(), sheet.left_out.clone()].concat(), sheet.columns.len());
    let index = NameIndex::new(&names);
    let (mut sets, mut ignored) = (vec![None; targets.texts.len()], Vec::new());
    for (row, &label) in targets.of_row.iter().enumerate() {
        let (text, slot @ None) = (&targets.texts[label as usize], &mut sets[label as usize])
        else {
            continue;
        };
        let (set, whole) = (slot.insert(VarSet::new()), index.find(text).is_some());
        for name in
            text.split(|c| c == ';' && !whole).map(str::trim).filter(|name| !name.is_empty())
        {
            match index.find(name) {
                Some(variable) if variable < variables => drop(set.insert(variable)),
                Some(other) => ignored.push(&names[other]),
                None => {
                    return Err(message!(
                        "{}: {} names {}, which is not a variable{} (put `;` between names, and \
                         leave the cell blank if nothing was set)",
                        sheet.places.of(row),
                        cited(&targets.column),
                        cited(name),
                        suggestion(name, names[..variables].iter())
                    ));
                }
            }
        }
    }
    let message =
        "these were set in some rows but are left out, so their effects are a hidden cause";
    notices.about_all(
        DecisionKind::HiddenTargets,
        &ignored.into_iter().unique().collect_vec(),
        message,
    );
    let members = |set: &VarSet| set.iter().collect_vec();
    let regimes = sets.iter().flatten().cloned().sorted_by_key(members).dedup().collect_vec();
    let place =
        |set: &VarSet| regimes.partition_point(|other| members(other) < members(set)) as u32;
    let places = sets.iter().map(|set| set.as_ref().map_or(0, place)).collect_vec();
    let of_row = targets.of_row.iter().map(|&label| places[label as usize]).collect_vec();
    let set_in = of_row.iter().filter(|&&regime| !regimes[regime as usize].is_empty()).count();
    let message =
        format!("holds interventions: something was set in {set_in} of {} rows", of_row.len());
    notices.about(DecisionKind::Interventions, &targets.column, message);
    Ok((set_in > 0).then_some(Interventions { regimes, of_row }))
}

/// In the order of their names, which does not depend on the rows'. Unless the user named the column,
/// a row without a subject is one of its own.
fn numbered(subjects: &Labels, sheet: &Sheet, notices: &mut Notices) -> Result<Vec<u32>, Message> {
    let (were_found, places) = (sheet.described.subjects_were_found, &sheet.places);
    let text = |label: u32| subjects.texts[label as usize].as_str();
    if let Some(row) = subjects.of_row.iter().position(|&label| text(label).is_empty())
        && !(were_found || sheet.described.subjects_are_inherited)
    {
        let (place, name) = (places.of(row), cited(&subjects.column));
        return Err(message!("{place}: {} is missing, but every row needs its subject", name));
    }
    let named = subjects.of_row.iter().copied().unique().filter(|&label| !text(label).is_empty());
    let named = named.sorted_by(|&a, &b| by_value(text(a), text(b)));
    let (count, mut numbers) = (named.len(), vec![None; subjects.texts.len()]);
    named.zip(0..).for_each(|(label, number)| numbers[label as usize] = Some(number));
    let message = match were_found {
        true => {
            message!("is an identifier that repeats: it names {count} subjects, and is no variable")
                .advise(message!("{} keeps it as one", Setting::Include))
        }
        false => message!("names {count} subjects, whose rows stay together"),
    };
    notices.about(DecisionKind::Cluster, &subjects.column, message);
    let mut unnamed = count as u32..;
    let number = |&label: &u32| numbers[label as usize].or_else(|| unnamed.next());
    Ok(subjects.of_row.iter().filter_map(number).collect())
}
