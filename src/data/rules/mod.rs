//! The rules for columns, which are the same for a file and for columns in memory.
//!
//! Cells are stored (`cells`) and counted (`census`). The columns that describe the rows are set
//! aside (`roles`), and each other one is left out, binned, measured or given states (`fate`,
//! `states`). With counts, every rule sees what it would see in the expanded table.

pub(super) mod bins;
mod cells;
mod census;
mod fate;
pub(super) mod gaps;
mod identifier;
mod markers;
pub(super) mod naming;
mod notices;
pub mod number;
mod options;
pub(super) mod roles;
mod settings;
mod sheet;
pub(super) mod states;
mod suspects;

pub use cells::{Cells, trimmed};
pub use census::Census;
pub use markers::{BLANK_LABEL, MISSING_LABEL, Markers};
pub use notices::Notices;
pub use options::*;
pub use settings::{ColumnSettings, Kind};
pub use sheet::{Places, Sheet};

use super::schema::Variable;
use super::unbinned::Unbinned;
use super::{Column, Design, Schema, Table, Watch};
use crate::run::Result;
use fate::Fate;
use itertools::Itertools;
use rayon::prelude::*;

pub const MAX_COLUMNS: usize = 20_000;
pub const MAX_STATES: usize = 10_000;
/// A column with more values than this is taken for a measurement or an identifier.
pub const FEW_VALUES: usize = 20;

/// What is to become of a column that stays.
struct Plan {
    fate: Fate,
    settings: ColumnSettings,
}

pub fn apply(
    mut sheet: Sheet,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Table> {
    naming::make_distinct(&mut sheet.columns, notices);
    let mut settings = settings::by_column(&sheet, rules).map_err(|e| watch.error(e))?;
    let roles = roles::set_aside(&mut sheet, &rules.roles, notices).map_err(|e| watch.error(e))?;
    let own = |column: &Census| std::mem::take(&mut settings[column.position]);
    let settings = sheet.columns.iter().map(own).collect_vec();
    let plans = decide(&mut sheet, settings, rules, watch, notices)?;
    if !rules.raw {
        suspects::find_weights(&sheet, notices);
    }
    let measured = plans.iter().map(|plan| plan.fate == Fate::Measured).collect_vec();
    gaps::handle(&mut sheet, &measured, rules.missing, 2, notices).map_err(|e| watch.error(e))?;
    let design = roles::design(&sheet, rules.missing, notices).map_err(|e| watch.error(e))?;
    let mut table = build(sheet.columns, &plans, design, rules, watch, notices)?;
    table.schema.iter_mut().for_each(|schema| schema.recipe.roles = roles.clone());
    if !rules.raw {
        notices.review(&table.columns);
    }
    Ok(table)
}

/// Drops the columns that are left out, and gives a plan for each of the others.
fn decide(
    sheet: &mut Sheet,
    settings: Vec<ColumnSettings>,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Vec<Plan>> {
    let Sheet { columns, places, has_header, left_out, .. } = sheet;
    let judge = |(column, settings): (&mut Census, &ColumnSettings)| {
        watch.check()?;
        let may_be_tick_box = !fate::is_declared_measurement(settings, rules);
        column.settle_missing(&rules.markers(&settings.missing), may_be_tick_box);
        let mut said = Notices::default();
        let fate = fate::of(column, settings, rules, places, *has_header, &mut said);
        Ok((fate.map_err(|cause| watch.error(column.about(cause)))?, said))
    };
    let verdicts: Vec<Result<_>> = columns.par_iter_mut().zip(&settings).map(judge).collect();
    let mut plans = Vec::new();
    for ((column, settings), verdict) in
        std::mem::take(columns).into_iter().zip(settings).zip(verdicts)
    {
        let (fate, said) = verdict?;
        notices.append(said);
        if fate == Fate::LeftOut {
            left_out.push(column.name);
        } else {
            columns.push(column);
            plans.push(Plan { fate, settings });
        }
    }
    if columns.is_empty() {
        return Err(watch.error("every column is left out; see ‹include› and ‹delimiter›"));
    }
    fate::check_decimal_marks(columns).map_err(|cause| watch.error(cause))?;
    let tick_boxes = columns.iter().filter(|column| column.tick_box).map(|c| &c.name).collect_vec();
    let message = "one value and blanks, so blank means not ticked (‹na=''› makes it missing)";
    notices.about_all("tick_box", &tick_boxes, message);
    Ok(plans)
}

fn build(
    censuses: Vec<Census>,
    plans: &[Plan],
    design: Design,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Table> {
    let is_cut = |plan: &&Plan| plan.fate == Fate::Binned && plan.settings.cuts.is_none();
    let cut = plans.iter().filter(is_cut).count();
    let mut unbinned = Unbinned::new(rules, cut * censuses[0].codes.len(), watch);
    let keeps_numbers = unbinned.is_kept();
    let finish = |(census, plan): (Census, &Plan)| {
        watch.check()?;
        let mut said = Notices::default();
        let (column, variable, numbers) = finish(census, plan, &design, rules, watch, &mut said)?;
        Ok((column, variable, is_cut(&plan).then(|| numbers.filter(|_| keeps_numbers)), said))
    };
    let finished: Vec<Result<_>> = censuses.into_par_iter().zip(plans).map(finish).collect();
    let (mut columns, mut variables) = (Vec::new(), Vec::new());
    for result in finished {
        let (column, variable, numbers, said) = result?;
        numbers.into_iter().for_each(|numbers| unbinned.add(columns.len(), numbers));
        columns.push(column);
        variables.push(variable);
        notices.append(said);
    }
    let score = if cut == columns.len() { "bic-g" } else { "dg" };
    let aside = format!("bins lose detail; ‹score={score}› keeps measurements as numbers");
    Ok(Table {
        design,
        schema: Some(Schema::new(variables, rules)),
        unbinned: (cut > 0).then(|| unbinned.into()),
        aside: (cut > 0).then(|| aside.into()),
        ..Table::new(columns)
    })
}

/// The column, its recipe, and its numbers if they were binned.
fn finish(
    mut census: Census,
    Plan { fate, settings }: &Plan,
    design: &Design,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<(Column, Variable, Option<Vec<f64>>)> {
    let (mut cuts, mut numbers) = (None, None);
    let column = match fate {
        Fate::Measured => Column::measured(census.name.clone(), census.take_numbers()),
        Fate::Binned => {
            let numbers = numbers.insert(census.take_numbers());
            let weights = design.weights.as_ref().map(|weights| &weights.of_row[..]);
            let automatic = || bins::edges(numbers, weights, rules.binning());
            let edges = cuts.insert(settings.cuts.clone().unwrap_or_else(automatic));
            let labels = states::cut(&mut census, numbers, edges, settings, notices);
            states::build(census, labels, true, settings, watch, notices)?
        }
        Fate::States | Fate::LeftOut => {
            let labels = states::label_values(&mut census, rules, watch, notices)?;
            states::build(census, labels, false, settings, watch, notices)?
        }
    };
    let variable = Variable::of(&column).made_with(cuts, settings);
    Ok((column, variable, numbers))
}
