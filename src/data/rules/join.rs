//! The table of lags: each row beside the same subject's rows at the times before.
//!
//! The rules have read every row by now, so a lag has its present column's kind, states and cuts.

use super::chains::Chains;
use super::limits::MAX_COLUMNS;
use super::notices::Notices;
use crate::data::bins::{Binning, Unbinned};
use crate::data::names::cited;
use crate::data::schema::{Lag, Timing, Variable};
use crate::data::{Column, DecisionKind, Form, Lags, NewRows, Table, Watch, lagged_name};
use crate::graph::NameIndex;
use crate::run::{Message, Result, Setting, message};
use itertools::Itertools;
use std::cmp::Reverse;
use std::sync::Arc;

/// With fewer subjects than the usual number of folds, runs of times are resampled in their place.
const FEWEST_SUBJECTS: usize = 5;
/// EM draws a blank lag without regard to the other lags, so one of those can gain by standing in for
/// it. That gain grows as the rows times the square of the blank share. Up to here it stays below the
/// price of an edge.
const MOST_HARMLESS_GAPS: f64 = 10.0;
/// The share of the rows with a past that is kept, whatever gaps they have.
const FEWEST_KEPT: f64 = 0.25;

/// Adds the lags of the variables that are not fixed. `left_out` are the sheet's other columns.
pub fn add_lags(
    variables: &mut Vec<Variable>,
    timing: &mut Timing,
    left_out: &[String],
    notices: &mut Notices,
) -> std::result::Result<(), Message> {
    let (fixed, moving): (Vec<_>, Vec<_>) = variables.iter().partition(|own| own.is_fixed);
    if moving.is_empty() {
        let cause =
            "no column can be lagged: each is left out, or fixed by the time or the subject";
        return Err(cause.into());
    } else if variables.len() + timing.depth * moving.len() > MAX_COLUMNS {
        let lags = Setting::Lags;
        return Err(message!("the lags pass the limit of {MAX_COLUMNS} columns; lower {}", lags));
    }
    let message = "the time or the subject fixes these, so they may be parents, but have no parents, \
                   lags or score";
    notices.about_all(DecisionKind::Fixed, &fixed.iter().map(|v| &v.name).collect_vec(), message);
    let names = variables.iter().map(|variable| variable.name.clone()).collect_vec();
    let (taken, left_out) = (NameIndex::new(&names), NameIndex::new(left_out));
    let mut lagged = Vec::new();
    for (by, present) in (1..=timing.depth).cartesian_product(moving) {
        let name = lagged_name(&present.name, by);
        if taken.find(&name).is_some() {
            return Err(message!(
                "{} is a column already, and would name a lag of {} too; rename it, or leave it \
                 out with {}",
                cited(&name),
                cited(&present.name),
                Setting::Exclude
            ));
        }
        timing.is_shadowed |= left_out.find(&name).is_some();
        let label = present.label.as_ref().map(|label| format!("{label} (lag {by})"));
        let lag = Some(Lag { of: present.name.clone(), by });
        lagged.push(Variable { name, label, lag, ..present.clone() });
    }
    variables.extend(lagged);
    Ok(())
}

/// The time should not make a mixed table of one that has only states.
pub fn bin_lone_time(table: &mut Table, variable: &mut Variable, place: usize, binning: Binning) {
    let mut measured = table.columns.iter().positions(Column::is_measured);
    if measured.next() == Some(place) && measured.next().is_none() {
        let cuts = table.bin_for_good(place, binning);
        variable.describe(&table.columns[place]);
        (variable.kind, variable.cuts) = (Form::Binned, cuts);
    }
}

/// `present` has the columns of those `variables` that are no lags. Only evidence keeps the rows that
/// lack a past.
pub fn join(
    present: Table,
    variables: &[Variable],
    chains: &Chains,
    depth: usize,
    purpose: Option<NewRows>,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Table> {
    let sources = sources(&present, variables).map_err(|cause| watch.error(cause))?;
    let mut rows = rows_with_past(&present, chains, depth);
    tell_of_rows(rows.len(), present.rows(), depth, chains, purpose, notices)
        .map_err(|cause| watch.error(cause))?;
    if purpose == Some(NewRows::Evidence) {
        rows = (0..present.rows()).collect();
    } else {
        let (count, needed) = (rows.len(), variables.iter().zip(&sources));
        let needed = needed.filter(|(variable, _)| variable.must_be_seen).collect_vec();
        rows.retain(|&row| !needed.iter().any(|own| is_gap(&present, chains, *own.1, row)));
        let message = format!(
            "{} of those are left out for a gap in one of these, which have too many for EM to fill",
            count - rows.len()
        );
        let names =
            needed.iter().map(|own| &own.0.name).filter(|_| rows.len() < count).collect_vec();
        notices.about_all(DecisionKind::DroppedRows, &names, message);
        if rows.is_empty() {
            return Err(watch.error("every row has a gap in its past, so none can be scored"));
        }
    }
    if !watch.has_room_for(2 * size_of::<f64>() * rows.len() * variables.len()) {
        let (lags, limit) = (Setting::Lags, Setting::MemoryLimit);
        return Err(watch.too_large(message!(
            "no room for the lags; lower {}, or raise {}",
            lags,
            limit
        )));
    }
    let before = |by: usize| rows.iter().map(move |&row| chains.before(row, by));
    let mut columns = Vec::new();
    for (variable, &(source, by)) in variables.iter().zip(&sources) {
        watch.check()?;
        let column = present.columns[source].select_or_gaps(&before(by).collect_vec());
        columns.push(Column { name: variable.name.clone(), ..column });
    }
    // For what is kept beside some of the columns: each variable that has it, and its lag.
    let joined = |kept: &[(usize, Vec<f64>)], shift: &dyn Fn(&[f64], usize) -> Vec<f64>| {
        let own = |(variable, &(source, by)): (usize, &(usize, usize))| {
            Some((variable, shift(&kept.iter().find(|own| own.0 == source)?.1, by)))
        };
        sources.iter().enumerate().filter_map(own).collect_vec()
    };
    let shifted =
        |all: &[f64], by| before(by).map(|row| row.map_or(f64::NAN, |r| all[r])).collect();
    let unbinned = present.unbinned.as_deref().map(|unbinned| Unbinned {
        binning: unbinned.binning,
        variables: joined(&unbinned.variables, &|edges, _| edges.to_vec()),
        columns: unbinned.columns.as_deref().map(|numbers| joined(numbers, &shifted)),
    });

    let mut design = present.design.select_rows(&rows);
    design.unscored = variables.iter().positions(Variable::is_unscored).collect();
    for regime in design.interventions.iter_mut().flat_map(|found| &mut found.regimes) {
        *regime = regime.difference(&design.unscored);
    }
    design.subjects = present.design.subjects.as_ref().map(|all| renumbered(all, &rows));
    let place = |row: usize| rows.binary_search(&row).ok();
    let in_order = chains.order.iter().filter_map(|&row| place(row)).collect_vec();
    let of = variables.iter().zip(&sources).map(|(own, &source)| (!own.is_fixed).then_some(source));
    design.lags = Some(Arc::new(Lags {
        depth,
        of: of.collect(),
        previous: before(1).map(|row| Some(place(row?)? as u32)).collect(),
        blocks: blocks(in_order, design.subjects.as_deref()),
    }));
    let behind_cuts = joined(&present.behind_cuts, &shifted);
    Ok(Table { columns, design, unbinned: unbinned.map(Arc::new), behind_cuts, ..present })
}

/// For each variable, its column in `present` and its lag.
fn sources(
    present: &Table,
    variables: &[Variable],
) -> std::result::Result<Vec<(usize, usize)>, Message> {
    let names = present.names();
    let index = NameIndex::new(&names);
    let source = |variable: &Variable| {
        let (name, by) = variable.lag.as_ref().map_or((&variable.name, 0), |lag| (&lag.of, lag.by));
        let unknown = || message!("the schema lags {}, which is no variable", cited(name));
        Ok((index.find(name).ok_or_else(unknown)?, by))
    };
    variables.iter().map(source).collect()
}

fn rows_with_past(present: &Table, chains: &Chains, depth: usize) -> Vec<usize> {
    (0..present.rows()).filter(|&row| chains.before(row, depth).is_some()).collect()
}

fn is_gap(present: &Table, chains: &Chains, (source, by): (usize, usize), row: usize) -> bool {
    chains.before(row, by).is_none_or(|row| present.columns[source].is_missing(row))
}

/// Marks the unscored variables with too many gaps for EM, the worst first. Leaving their rows out
/// biases nothing, since the score is of the present given them.
pub fn mark_gappy(
    present: &Table,
    variables: &mut [Variable],
    chains: &Chains,
    depth: usize,
) -> std::result::Result<(), Message> {
    if !present.design.fills_gaps {
        return Ok(());
    }
    let (sources, mut rows) =
        (sources(present, variables)?, rows_with_past(present, chains, depth));
    let fewest = (FEWEST_KEPT * rows.len() as f64).max(2.0);
    let gaps = |variable: usize, rows: &[usize]| {
        rows.iter().filter(|&&row| is_gap(present, chains, sources[variable], row)).count()
    };
    let unscored = variables.iter().positions(Variable::is_unscored);
    let by_gaps = |&v: &usize| (Reverse(gaps(v, &rows)), variables[v].name.clone());
    for variable in unscored.sorted_by_cached_key(by_gaps) {
        let (blank, count) = (gaps(variable, &rows) as f64, rows.len() as f64);
        let size: f64 = rows.iter().map(|&row| present.design.weight(row)).sum();
        if size * (blank / count).powi(2) > MOST_HARMLESS_GAPS && count - blank >= fewest {
            variables[variable].must_be_seen = true;
            rows.retain(|&row| !is_gap(present, chains, sources[variable], row));
        }
    }
    Ok(())
}

fn tell_of_rows(
    whole: usize,
    rows: usize,
    depth: usize,
    chains: &Chains,
    purpose: Option<NewRows>,
    notices: &mut Notices,
) -> std::result::Result<(), Message> {
    let past =
        if depth == 1 { "the time before".into() } else { format!("the {depth} times before") };
    let fact = format!("{whole} of {rows} rows have rows at {past}");
    let message = match purpose {
        Some(NewRows::Evidence) => format!("{fact}; a lag with no row is unknown"),
        Some(NewRows::HeldOut) if whole == 0 => {
            return Err(format!("{fact}, so none can be scored").into());
        }
        None if whole < 2 => {
            let longest = chains.longest_past() + 1;
            return Err(message!(
                "{fact}, too few for {}: the longest run of consecutive times is {longest}",
                Setting::Lags.to(depth)
            ));
        }
        _ => format!("{fact}, and only those are scored"),
    };
    notices.about_file(DecisionKind::Lags, message);
    Ok(())
}

/// Settles the gaps of a training table that has lost its first rows.
pub fn settle_gaps(
    table: &mut Table,
    variables: &mut [Variable],
) -> std::result::Result<(), Message> {
    if !table.design.fills_gaps {
        return Ok(());
    }
    let gaps = |column: &Column| (0..column.rows()).filter(|&row| column.is_missing(row)).count();
    let gaps = table.columns.iter().map(gaps).collect_vec();
    if let Some(place) = gaps.iter().position(|&gaps| gaps == table.rows()) {
        let Variable { name, lag, .. } = &variables[place];
        return Err(message!(
            "{} is blank in every row that has a past; fill {} in at each time, or leave it out \
             with {}",
            cited(name),
            cited(lag.as_ref().map_or(name, |lag| &lag.of)),
            Setting::Exclude
        ));
    } else if gaps.iter().all(|&gaps| gaps == 0) {
        table.columns = table.complete_cases(&(0..table.variables()).collect_vec()).columns;
        table.design.fills_gaps = false;
        for (variable, column) in variables.iter_mut().zip(&table.columns) {
            if variable.missing_state.take().is_some() {
                variable.states.clone_from(&column.states);
            }
        }
    }
    Ok(())
}

/// The subjects of these rows, with no number left out.
fn renumbered(subjects: &[u32], rows: &[usize]) -> Vec<u32> {
    let left = rows.iter().map(|&row| subjects[row]).sorted_unstable().dedup().collect_vec();
    rows.iter().map(|&row| left.partition_point(|&other| other < subjects[row]) as u32).collect()
}

/// Runs of about the cube root of the rows, the usual length in a block bootstrap.
fn blocks(mut in_order: Vec<usize>, subjects: Option<&[u32]>) -> Option<Vec<u32>> {
    let subject = |row: usize| subjects.map_or(0, |subjects| subjects[row] as usize);
    if in_order.iter().any(|&row| subject(row) + 1 >= FEWEST_SUBJECTS) {
        return None;
    }
    in_order.sort_by_key(|&row| subject(row));
    let length = ((in_order.len() as f64).cbrt().round() as usize).max(1);
    let runs =
        in_order.chunk_by(|&a, &b| subject(a) == subject(b)).flat_map(|own| own.chunks(length));
    let mut blocks = vec![0; in_order.len()];
    runs.zip(0..).for_each(|(run, block)| run.iter().for_each(|&row| blocks[row] = block));
    Some(blocks)
}
