//! From a sheet of cells to a table, and the schema that records how.

use super::census::Census;
use super::column_settings::ColumnSettings;
use super::fate::{self, Fate};
use super::limits::FEWEST_MEASURED;
use super::notices::Notices;
use super::options::Rules;
use super::sheet::Sheet;
use super::tidy::tidy_all;
use super::{footer, gaps, judge, naming, ranks, repeats, roles, settings, states, weights};
use crate::data::bins::{self, Unbinned};
use crate::data::choices::{Columns, Discretize, Missing, Roles};
use crate::data::names::cited;
use crate::data::schema::{Recipe, Variable};
use crate::data::{Column, DecisionKind, Design, Form, Schema, Table, Watch};
use crate::run::{Message, Result, Setting, advice, message};
use itertools::Itertools;
use rayon::prelude::*;

/// What is to become of a column that stays.
struct Plan {
    fate: Fate,
    /// With the unit and the missing codes that were found.
    settings: ColumnSettings,
    nulls_are_blank: bool,
    /// Whether the finished table may still change its kind.
    is_open: bool,
}

/// What lies behind automatic bins.
struct Cut {
    /// Before they were tidied.
    edges: Vec<f64>,
    numbers: Option<Vec<f64>>,
}

pub fn apply(
    mut sheet: Sheet,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Table> {
    rules.bins.iter().try_for_each(|&bins| Setting::Bins.check(bins as f64))?;
    naming::make_distinct(&mut sheet.columns, notices);
    let mut settings = settings::by_column(&sheet, rules).map_err(|e| watch.error(e))?;
    let is_kept = |column: &&Census| settings[column.position].exclude != Some(true);
    sheet.columns.iter().filter(is_kept).try_for_each(|column| column.check_readable(watch))?;
    let is_state = |column: &Census, text: &str| settings[column.position].names_state(text);
    // An earlier columns file that covers every column reads the table as its release did.
    let tidied =
        !rules.raw && !sheet.columns.iter().all(|c| settings[c.position].is_from_earlier_file);
    if !(rules.keep_footer || tidied && footer::leave_out(&mut sheet, is_state, notices)) {
        footer::warn_of_odd_row(&sheet, notices);
    }
    let mut roles = rules.roles.clone();
    if !rules.raw && roles == Roles::default() {
        roles.counts = weights::find_counts(&mut sheet, &settings);
        sheet.described.counts_were_found = roles.counts.is_some();
    }
    let judged = rules.measure == Columns::Judged;
    if judged && !rules.raw && roles.cluster.is_none() {
        roles.cluster = repeats::find_subjects(&sheet, &settings, &roles);
        sheet.described.subjects_were_found = roles.cluster.is_some();
    }
    let roles = roles::set_aside(&mut sheet, &roles, notices).map_err(|e| watch.error(e))?;
    let own = |column: &Census| std::mem::take(&mut settings[column.position]);
    let mut settings = sheet.columns.iter().map(own).collect_vec();
    let said = tidy_all(&mut sheet.columns, &mut settings, rules, watch)?;
    let missing = if rules.raw && !rules.missing_is_given { Missing::State } else { rules.missing };
    let rules = &Rules { missing, ..rules.clone() };
    let plans = decide(&mut sheet, settings, said, rules, watch, notices)?;
    if !rules.raw {
        let settings = plans.iter().map(|plan| &plan.settings).collect_vec();
        weights::warn_of_doubtful(&sheet, &settings, notices);
    }
    let measured = plans.iter().map(|plan| matches!(plan.fate, Fate::Measured | Fate::Ranked));
    let measured = measured.collect_vec();
    gaps::handle(&mut sheet, &measured, rules.missing, 2, notices).map_err(|e| watch.error(e))?;
    let design = roles::design(&sheet, rules.missing, notices).map_err(|e| watch.error(e))?;
    let (mut table, mut variables) = build(sheet.columns, &plans, design, rules, watch, notices)?;
    if judged {
        let open = plans.iter().positions(|plan| plan.is_open).collect_vec();
        judge::judge(&mut table, &mut variables, &open, rules, watch, notices)?;
    }
    let Rules { raw, ignore_case, keep_footer, na, not_na, .. } = rules.clone();
    let design_effect = table.design.effect;
    let recipe = Recipe {
        raw,
        ignore_case,
        na,
        not_na,
        tidied,
        keep_footer,
        judged,
        design_effect,
        copied: Vec::new(),
        missing,
        roles,
    };
    table.schema = Some(Schema { variables, recipe });
    if !rules.raw {
        notices.review(&table.columns);
    }
    Ok(table)
}

/// Drops the columns that are left out, and gives a plan for each of the others. What was `said` of
/// a column's cells is passed on only if it stays.
fn decide(
    sheet: &mut Sheet,
    settings: Vec<ColumnSettings>,
    said: Vec<Notices>,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Vec<Plan>> {
    let Sheet { columns, places, has_header, left_out, .. } = sheet;
    let judge = |((column, settings), said): ((&Census, &ColumnSettings), Notices)| {
        watch.check()?;
        let mut verdict = Notices::default();
        let fate = fate::of(column, settings, rules, places, *has_header, &mut verdict);
        let fate = fate.map_err(|cause| watch.error(column.about(cause)))?;
        let mut said = if fate == Fate::LeftOut { Notices::default() } else { said };
        said.append(verdict);
        Ok((fate, said))
    };
    let verdicts: Vec<Result<_>> = columns.par_iter().zip(&settings).zip(said).map(judge).collect();
    let mut plans = Vec::new();
    for ((column, settings), verdict) in
        std::mem::take(columns).into_iter().zip(settings).zip(verdicts)
    {
        let (fate, said) = verdict?;
        notices.append(said);
        if fate == Fate::LeftOut {
            left_out.push(column.name);
        } else {
            let nulls_are_blank =
                column.tick_box && column.missing_cells() == 0 && settings.as_written != Some(true);
            let is_open = fate::is_open(&column, &settings, rules, fate);
            columns.push(column);
            plans.push(Plan { fate, settings, nulls_are_blank, is_open });
        }
    }
    if columns.is_empty() {
        return Err(watch.error(message!(
            "every column is left out; see {} and {}",
            Setting::Include,
            Setting::Delimiter
        )));
    }
    fate::check_decimal_marks(columns).map_err(|cause| watch.error(cause))?;
    let tick_boxes = columns.iter().filter(|column| column.tick_box).map(|c| &c.name).collect_vec();
    let remedy = advice(message!(" ({} makes it missing)", Setting::Na.to("''")));
    let message = message!("one value and blanks, so blank means not ticked{}", remedy);
    notices.about_all(DecisionKind::TickBox, &tick_boxes, message);
    Ok(plans)
}

fn build(
    censuses: Vec<Census>,
    plans: &[Plan],
    design: Design,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<(Table, Vec<Variable>)> {
    let is_cut = |plan: &&Plan| plan.fate == Fate::Binned && plan.settings.cuts.is_none();
    let cut = plans.iter().filter(is_cut).count();
    let mut unbinned = Unbinned::new(rules.binning(), cut * censuses[0].codes.len(), watch);
    let keeps_numbers = unbinned.is_kept();
    let finish = |(census, plan): (Census, &Plan)| {
        watch.check()?;
        let mut said = Notices::default();
        let (column, variable, mut cut) = finish(census, plan, &design, rules, watch, &mut said)?;
        cut.iter_mut().filter(|_| !keeps_numbers).for_each(|cut| cut.numbers = None);
        Ok((column, variable, cut, said))
    };
    let finished: Vec<Result<_>> = censuses.into_par_iter().zip(plans).map(finish).collect();
    let (mut columns, mut variables) = (Vec::new(), Vec::new());
    for result in finished {
        let (column, variable, cut, said) = result?;
        cut.into_iter().for_each(|cut| unbinned.add(columns.len(), cut.edges, cut.numbers));
        columns.push(column);
        variables.push(variable);
        notices.append(said);
    }
    let remedy = message!("{} keeps measurements as numbers", Setting::Score.to("auto"));
    let is_judged = rules.measure == Columns::Judged;
    let aside = match rules.bins.is_some() || rules.discretize == Discretize::Interval {
        true if is_judged => Some(
            Message::from(
                "measurements stay numbers, and only one with a curved relation is binned",
            )
            .advise(message!("{} bins them all", Setting::Score.to("bdeu"))),
        ),
        _ => (cut > 0).then(|| Message::from("bins lose detail").advise(remedy)),
    };
    let table = Table {
        design,
        unbinned: (cut > 0).then(|| unbinned.into()),
        read_for: Some(rules.measure),
        aside,
        ..Table::new(columns)
    };
    Ok((table, variables))
}

/// The column, its recipe, and what lies behind its bins if they are automatic.
fn finish(
    mut census: Census,
    Plan { fate, settings, nulls_are_blank, .. }: &Plan,
    design: &Design,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<(Column, Variable, Option<Cut>)> {
    let (mut cuts, mut cut, mut levels) = (None, None, None);
    let column = match fate {
        Fate::Measured => Column::measured(census.name.clone(), census.take_numbers()),
        Fate::Binned => {
            let numbers = census.take_numbers();
            let weights = design.weights.as_ref().map(|weights| &weights.of_row[..]);
            let edges =
                settings.cuts.is_none().then(|| bins::edges(&numbers, weights, rules.binning()));
            cuts =
                edges.as_ref().map(|edges| bins::tidied(edges, &numbers)).or(settings.cuts.clone());
            let points = cuts.as_deref().unwrap_or_default();
            let labels = states::cut(&mut census, &numbers, points, settings, notices);
            cut = edges.map(|edges| Cut { edges, numbers: Some(numbers) });
            states::build(census, labels, true, settings, watch, notices)?
        }
        Fate::Ranked => {
            let is_factor = census.levels.is_some();
            let labels = states::label_values(&mut census, rules, watch, notices)?;
            let column = states::build(census, labels, false, settings, watch, notices)?;
            let found = ranks::levels(&column);
            if found.len() < FEWEST_MEASURED && rules.measure != Columns::Measurements {
                column
            } else {
                levels = Some(found.to_vec());
                let fault = |cause| watch.error(message!("{} {}", cited(&column.name), cause));
                ranks::ranked(&column, settings, is_factor, notices).map_err(fault)?
            }
        }
        Fate::States | Fate::LeftOut => {
            let labels = states::label_values(&mut census, rules, watch, notices)?;
            states::build(census, labels, false, settings, watch, notices)?
        }
    };
    let mut plain = Variable::of(&column);
    if let Some(levels) = levels {
        (plain.kind, plain.states) = (Form::Ordinal, levels);
    }
    let variable = Variable {
        kind: if cuts.is_some() { Form::Binned } else { plain.kind },
        cuts: cuts.unwrap_or_default(),
        label: settings.label.clone().filter(|label| !label.trim().is_empty()),
        merge: settings.merge.clone(),
        missing_codes: settings.missing.clone(),
        unit: settings.unit.clone(),
        decimal: settings.decimal,
        nulls_are_blank: *nulls_are_blank,
        as_written: settings.as_written == Some(true),
        is_declared: settings.exclude.is_some() || settings.kind.is_some(),
        has_declared_states: !settings.states.is_empty(),
        ..plain
    };
    Ok((column, variable, cut))
}
