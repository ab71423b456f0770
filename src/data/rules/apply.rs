//! From a sheet of cells to a table, and the schema that records how.

use super::census::Census;
use super::chains::Chains;
use super::column_settings::ColumnSettings;
use super::fate::{self, Fate};
use super::limits::FEWEST_MEASURED;
use super::notices::Notices;
use super::options::Rules;
use super::sheet::Sheet;
use super::tidy::tidy_all;
use super::{
    fixed, footer, gaps, join, judge, naming, ranks, repeats, roles, settings, states, timeline,
    weights,
};
use crate::data::bins::{self, Unbinned};
use crate::data::choices::{Columns, Discretize, Missing, Roles};
use crate::data::names::cited;
use crate::data::schema::{Recipe, Timing, Variable};
use crate::data::{Column, DecisionKind, Design, Form, Schema, Table, Watch};
use crate::graph::NameIndex;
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

/// What lies behind bins.
struct Cut {
    /// Before they were tidied; `None` if the cuts were given.
    edges: Option<Vec<f64>>,
    numbers: Option<Vec<f64>>,
}

pub fn apply(
    mut sheet: Sheet,
    rules: &Rules,
    watch: &Watch,
    notices: &mut Notices,
) -> Result<Table> {
    rules.bins.iter().try_for_each(|&bins| Setting::Bins.check(bins as f64))?;
    rules.lags.iter().try_for_each(|&lags| Setting::Lags.check(lags as f64))?;
    let failed = |cause: Message| watch.error(cause);
    naming::make_distinct(&mut sheet.columns, notices);
    let mut settings = settings::by_column(&sheet, rules).map_err(failed)?;
    let is_kept = |column: &&Census| settings[column.position].exclude != Some(true);
    sheet.columns.iter().filter(is_kept).try_for_each(|column| column.check_readable(watch))?;
    let is_state = |column: &Census, text: &str| settings[column.position].names_state(text);
    // An earlier columns file that covers every column reads the table as its release did.
    let tidied =
        !rules.raw && !sheet.columns.iter().all(|c| settings[c.position].is_from_earlier_file);
    if !(rules.keep_footer || tidied && footer::leave_out(&mut sheet, is_state, notices)) {
        footer::warn_of_odd_row(&sheet, notices);
    }
    let time = timeline::find_time(&sheet, &mut settings, rules).map_err(failed)?;
    let (roles, judged) =
        (find_roles(&mut sheet, &settings, rules), rules.measure == Columns::Judged);
    let timing = time.map(|place| {
        sheet.columns[place].check_readable(watch)?;
        let own = &settings[sheet.columns[place].position];
        timeline::place_rows(&mut sheet, place, own, &roles, rules, notices).map_err(failed)
    });
    let mut timing = timing.transpose()?;
    let roles = roles::set_aside(&mut sheet, &roles, notices).map_err(failed)?;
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
    gaps::handle(&mut sheet, &measured, rules.missing, 2, notices).map_err(failed)?;
    let design = roles::design(&sheet, rules.missing, notices).map_err(failed)?;
    let chained = timing.as_ref().map(|Timing { time, step, .. }| {
        let chains = Chains::new(&sheet.described.moments, *step);
        (
            fixed::fixed_columns(&sheet.columns, time, &sheet.described.moments, &chains.order),
            chains,
        )
    });
    let (mut table, mut variables) = build(sheet.columns, &plans, design, rules, watch, notices)?;
    let is_time =
        |variable: &Variable| timing.as_ref().is_some_and(|own| own.time == variable.name);
    let time = variables.iter().position(|own| is_time(own) && own.kind == Form::Continuous);
    if judged {
        // Lags account for a subject's likeness, and the time says nothing of how the others are coded.
        let subjects = table.design.subjects.take_if(|_| timing.is_some());
        let hidden = time.map(|place| {
            let cells = vec![0; table.rows()];
            let constant = Column::discrete(&variables[place].name, vec![String::new()], cells);
            (place, std::mem::replace(&mut table.columns[place], constant))
        });
        let open = plans.iter().positions(|plan| plan.is_open).collect_vec();
        judge::judge(&mut table, &mut variables, &open, rules, watch, notices)?;
        hidden.into_iter().for_each(|(place, column)| table.columns[place] = column);
        table.design.subjects = table.design.subjects.take().or(subjects);
    }
    if !rules.raw {
        notices.review(&table.columns);
    }
    if let Some((timing, (fixed, chains))) = timing.as_mut().zip(chained) {
        if let Some(place) = time.filter(|_| rules.measure != Columns::Measurements) {
            join::bin_lone_time(&mut table, &mut variables[place], place, rules.binning());
        }
        variables.iter_mut().zip(fixed).for_each(|(own, is_fixed)| own.is_fixed = is_fixed);
        join::add_lags(&mut variables, timing, &sheet.left_out, notices).map_err(failed)?;
        join::mark_gappy(&table, &mut variables, &chains, timing.depth).map_err(failed)?;
        table = join::join(table, &variables, &chains, timing.depth, None, watch, notices)?;
        join::settle_gaps(&mut table, &mut variables).map_err(failed)?;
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
        lags: timing,
    };
    table.schema = Some(Schema { variables, recipe });
    Ok(table)
}

/// The columns that describe the rows, named or not. `settings` go by position.
fn find_roles(sheet: &mut Sheet, settings: &[ColumnSettings], rules: &Rules) -> Roles {
    let (mut roles, names) = (rules.roles.clone(), sheet.names());
    if let Some(earlier) = rules.earlier_cluster.as_ref().filter(|_| roles.cluster.is_none()) {
        let column = NameIndex::new(&names).find(earlier).map(|place| &sheet.columns[place]);
        let column = column.filter(|column| !settings[column.position].describes_states());
        roles.cluster = column.map(|column| column.name.clone());
        sheet.described.subjects_are_inherited = roles.cluster.is_some();
    }
    if !rules.raw && roles == Roles::default() && rules.lags.is_none() {
        roles.counts = weights::find_counts(sheet, settings);
        sheet.described.counts_were_found = roles.counts.is_some();
    }
    let needs_subjects = rules.measure == Columns::Judged || rules.lags.is_some();
    if needs_subjects && !rules.raw && roles.cluster.is_none() {
        roles.cluster = repeats::find_subjects(sheet, settings, &roles);
        sheet.described.subjects_were_found = roles.cluster.is_some();
    }
    roles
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
    let binned = plans.iter().filter(|plan| plan.fate == Fate::Binned);
    let cut = binned.clone().filter(|plan| plan.settings.cuts.is_none()).count();
    let cells = binned.count() * censuses[0].codes.len();
    let (mut unbinned, mut behind_cuts) =
        (Unbinned::new(rules.binning(), cells, watch), Vec::new());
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
        match cut {
            Some(Cut { edges: Some(edges), numbers }) => {
                unbinned.add(columns.len(), edges, numbers)
            }
            Some(Cut { numbers: Some(numbers), .. }) => behind_cuts.push((columns.len(), numbers)),
            _ => {}
        }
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
        behind_cuts,
        read_for: Some(rules.measure),
        aside,
        ..Table::new(columns)
    };
    Ok((table, variables))
}

/// The column, its recipe, and what lies behind its bins.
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
            cut = Some(Cut { edges, numbers: Some(numbers) });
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
