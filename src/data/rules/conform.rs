//! New rows as a table with the schema's variables, in its order.

use super::cells::Cells;
use super::census::Census;
use super::chains::Chains;
use super::notices::Notices;
use super::options::Rules;
use super::settings::Finder;
use super::sheet::Sheet;
use super::style::Style;
use super::{footer, gaps, join, naming, recode, roles};
use crate::data::choices::Roles;
use crate::data::names::cited;
use crate::data::schema::Variable;
use crate::data::{DecisionKind, Design, Form, Labels, NewRows, Schema, Table, Watch};
use crate::graph::{NameIndex, suggestion};
use crate::run::{Message, Result, Setting, message};
use itertools::Itertools;

impl Schema {
    /// The rules that the new rows' cells are stored under.
    pub(crate) fn rules(&self) -> Rules {
        let recipe = &self.recipe;
        Rules {
            raw: recipe.raw,
            ignore_case: recipe.ignore_case,
            keep_footer: recipe.keep_footer,
            na: recipe.na.clone(),
            not_na: recipe.not_na.clone(),
            copied: recipe.copied.clone(),
            roles: Roles { cluster: None, ..recipe.roles.clone() },
            earlier_cluster: recipe.roles.cluster.clone(),
            lags: recipe.lags.as_ref().map(|timing| timing.depth),
            time: recipe.lags.as_ref().map(|timing| timing.time.clone()),
            ..Rules::default()
        }
    }

    pub(crate) fn conform(
        &self,
        mut sheet: Sheet,
        purpose: NewRows,
        watch: &Watch,
        notices: &mut Notices,
    ) -> Result<Table> {
        let failed = |cause: Message| watch.error(cause);
        naming::make_distinct(&mut sheet.columns, notices);
        self.handle_footer(&mut sheet, purpose, notices);
        let copied = copies(&mut sheet, &self.recipe.copied).map_err(failed)?;
        let joins = |timing| self.place_rows(&mut sheet, timing, purpose, notices);
        let joins = self.recipe.lags.as_ref().map_or(Ok(false), joins).map_err(failed)?;
        let mut table = match self.recipe.lags.as_ref().filter(|_| joins) {
            Some(timing) => {
                let mut own = self.clone();
                own.variables.retain(|variable| variable.lag.is_none());
                let present = own.recode(&mut sheet, purpose, watch, notices)?;
                let (chains, depth) =
                    (Chains::new(&sheet.described.moments, timing.step), timing.depth);
                join::join(present, &self.variables, &chains, depth, Some(purpose), watch, notices)?
            }
            None => self.recode(&mut sheet, purpose, watch, notices)?,
        };
        table.design.unscored = self.unscored();
        Ok(Table { copied, ..table })
    }

    /// Takes each variable from a column of its own.
    fn recode(
        &self,
        sheet: &mut Sheet,
        purpose: NewRows,
        watch: &Watch,
        notices: &mut Notices,
    ) -> Result<Table> {
        let (rules, is_held_out) = (self.rules(), purpose == NewRows::HeldOut);
        let failed = |cause: Message| watch.error(cause);
        if is_held_out {
            let roles = present_roles(&self.recipe.roles, sheet, notices);
            sheet.described.subjects_are_inherited = true;
            let named = [&roles.counts, &roles.weights, &roles.interventions];
            let is_role = |column: &&Census| named.iter().any(|n| n.as_ref() == Some(&column.name));
            sheet.columns.iter().filter(is_role).try_for_each(|c| c.check_readable(watch))?;
            roles::set_aside(sheet, &roles, notices).map_err(failed)?;
        }
        self.arrange(sheet, purpose, &rules, notices).map_err(failed)?;
        for (column, variable) in sheet.columns.iter_mut().zip(&self.variables) {
            column.check_readable(watch)?;
            recode::prepare(column, variable, &self.recipe, &rules, purpose).map_err(failed)?;
        }
        let mut design = Design::default();
        if is_held_out {
            let measured = self.variables.iter().map(|v| v.kind.is_measured()).collect_vec();
            gaps::handle(sheet, &measured, self.recipe.missing, 1, notices).map_err(failed)?;
            design = roles::design(sheet, self.recipe.missing, notices).map_err(failed)?;
        }
        let (mut columns, mut behind_cuts) = (Vec::new(), Vec::new());
        for (census, variable) in sheet.columns.drain(..).zip(&self.variables) {
            watch.check()?;
            if is_held_out && variable.kind == Form::Binned && census.is_numeric() {
                behind_cuts.push((columns.len(), census.clone().take_numbers()));
            }
            let column =
                recode::column(census, variable, &self.recipe, &sheet.places, purpose, notices);
            columns.push(column.map_err(failed)?);
        }
        Ok(Table { design, behind_cuts, ..Table::new(columns) })
    }

    /// A result that kept its table's footer is fitted to that table again as held-out rows.
    fn handle_footer(&self, sheet: &mut Sheet, purpose: NewRows, notices: &mut Notices) {
        let (recipe, is_held_out) = (&self.recipe, purpose == NewRows::HeldOut);
        let names = self.names().into_iter().map(String::from).collect_vec();
        let index = NameIndex::new(&names);
        let is_state = |column: &Census, text: &str| {
            let place = index.find(&column.name);
            place.is_some_and(|place| self.variables[place].cells().any(|(cell, _)| cell == text))
        };
        if recipe.keep_footer {
            return;
        }
        let looks = !recipe.raw && (recipe.tidied || !is_held_out);
        let was_found = looks && footer::leave_out(sheet, is_state, notices);
        if is_held_out && !was_found {
            footer::warn_of_odd_row(sheet, notices);
        } else if !is_held_out && was_found && !sheet.places.are_lines() {
            // Callers set a frame's predictions beside its rows, and see no notes.
            let message =
                message!("only the first {} rows are data, and get a prediction", sheet.rows());
            let remedy = message!("{} keeps the totals or notes below them", Setting::KeepFooter);
            notices.about_file(DecisionKind::Unpredicted, message.advise(remedy));
        }
    }

    /// Leaves the sheet with one column for each variable.
    fn arrange(
        &self,
        sheet: &mut Sheet,
        purpose: NewRows,
        rules: &Rules,
        notices: &mut Notices,
    ) -> std::result::Result<(), Message> {
        let names = sheet.names();
        let (index, rows) = (NameIndex::new(&names), sheet.rows());
        let mut found = std::mem::take(&mut sheet.columns).into_iter().map(Some).collect_vec();
        let mut absent = Vec::new();
        for Variable { name, .. } in &self.variables {
            let column =
                index.find(name).and_then(|place| found[place].take()).unwrap_or_else(|| {
                    absent.push(name);
                    let mut cells = Cells::new(name, Style::Point, rules);
                    (0..rows).for_each(|_| cells.push(b""));
                    let mut blank = Census::new(name, 0, cells, rules);
                    blank.is_absent = true;
                    blank
                });
            sheet.columns.push(column);
        }
        sheet.left_out = found.into_iter().flatten().map(|column| column.name).collect();
        if let Some(name) = absent.first()
            && (purpose == NewRows::HeldOut || absent.len() == self.variables.len())
        {
            let nearest = suggestion(name, sheet.left_out.iter());
            return Err(message!(
                "the training table has {}, which is not a column here{}",
                cited(name),
                nearest
            ));
        }
        let targets = rules.roles.interventions.as_ref();
        if let Some(name) = targets.filter(|name| sheet.left_out.contains(name)) {
            let message = "is ignored: the new rows' cells count as observed, and none as set";
            notices.about(DecisionKind::Ignored, name, message);
        }
        notices.about_all(
            DecisionKind::Absent,
            &absent,
            "not in the new rows, so taken as unknown",
        );
        if !absent.is_empty() {
            // Together the two notes show a misspelt name.
            let message = "not variables of the training table, so ignored";
            notices.about_all(DecisionKind::Ignored, &sheet.left_out.iter().collect_vec(), message);
        }
        Ok(())
    }
}

fn copies(sheet: &mut Sheet, wanted: &[String]) -> std::result::Result<Vec<Labels>, Message> {
    let places = Finder::new(&sheet.names()).find_all(wanted, Setting::Keep)?;
    let copies = places.iter().map(|&place| Labels::of(&sheet.columns[place], true)).collect();
    // Their numbers were kept as text, which a variable cannot take past the listed values.
    for place in places {
        let column = &mut sheet.columns[place];
        if column.overflowed && column.is_numeric() {
            column.reread(column.style);
        }
    }
    Ok(copies)
}

/// Held-out rows need not have weights, interventions or subjects because the training rows did.
fn present_roles(roles: &Roles, sheet: &Sheet, notices: &mut Notices) -> Roles {
    let names = sheet.names();
    let index = NameIndex::new(&names);
    let mut present = roles.clone();
    for role in [&mut present.counts, &mut present.weights, &mut present.interventions] {
        if let Some(name) = role.take_if(|name| index.find(name).is_none()) {
            notices.about(
                DecisionKind::Absent,
                &name,
                "is not in the new rows, so each is one plain observation",
            );
        }
    }
    present.cluster.take_if(|name| index.find(name).is_none());
    present
}
