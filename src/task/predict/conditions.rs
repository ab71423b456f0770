//! What is set or given in every row that a network predicts or samples.

use crate::data::number::plain;
use crate::data::{Column, Interventions, NewRows, Schema, Series, State, Table};
use crate::graph::{NameIndex, VarSet, suggestion};
use crate::network::{Condition, Network, RowReader};
use crate::run::{Control, Error, Message, Note, NoteKind, Result, Setting, message, quoted};
use itertools::Itertools;

/// The states or variables that a message lists.
const SHOWN: usize = 8;

impl Network {
    /// The network in which a variable is set from outside, so that it says nothing of its causes.
    /// `value` is read as a cell of its column. It holds in predictions and samples, and is not saved.
    ///
    /// ```
    /// let control = imset::Control::default();
    /// let network = imset::Network::read("models/garden.bif", &control)?;
    /// let state = network.schema().states("Rain").unwrap()[1].clone();
    /// let rows = imset::sample(&network.set("Rain", &state)?, 100, 0)?.to_table(&control)?;
    /// let rain = rows.names().iter().position(|name| name == "Rain").unwrap();
    /// assert!(rows.codes(rain).all(|code| code == Some(1)));
    /// # Ok::<(), imset::Error>(())
    /// ```
    pub fn set(self, name: &str, value: &str) -> Result<Self> {
        let mut network = self.holding(name, value, Setting::Set)?;
        let note = network.conditions.last().and_then(|held| network.open_lines(held.variable));
        network.notes.extend(note);
        Ok(network)
    }

    /// The same for a variable that is observed, and so is evidence of its causes.
    pub fn given(self, name: &str, value: &str) -> Result<Self> {
        self.holding(name, value, Setting::Given)
    }

    /// One row with every cell unknown, to [`predict`](Self::predict) from the conditions alone.
    pub fn unknown_row(&self) -> Table {
        let mut columns = self.empty_columns(1);
        for column in &mut columns {
            match &mut column.values {
                Some(values) => values.push(0.0),
                None => column.cells.push(0),
            }
            blank(column, 0..1);
        }
        Table::new(columns)
    }

    /// The variable that a setting names.
    pub(super) fn find(&self, name: &str, setting: Setting) -> Result<usize> {
        let names = self.names();
        NameIndex::new(&names).find(name).ok_or_else(|| {
            let nearest = suggestion(name, names.iter());
            Error::input(message!("{}: no variable {}{}", setting, quoted(name), nearest))
        })
    }

    fn holding(mut self, name: &str, value: &str, setting: Setting) -> Result<Self> {
        let variable = self.find(name, setting)?;
        let node = &self.nodes[variable];
        let about = |fault: Message| message!("{}: {} {}", setting, quoted(&node.name), fault);
        if self.conditions.iter().any(|held| held.variable == variable) {
            return Err(Error::usage(about("already has a value".into())));
        } else if node.is_derived {
            let sources = self.listed(node.parents.iter().copied());
            return Err(Error::usage(about(message!("is derived: name {} instead", sources))));
        }
        let cell = self.cell(variable, value).ok_or_else(|| {
            let states = self.levels(variable).unwrap_or(&node.states);
            Error::input(about(match states {
                [] => message!("takes a number, and {} is none", quoted(value)),
                _ => message!("has no state {}; it has {}", quoted(value), some_of(states.iter())),
            }))
        })?;
        self.conditions.push(Condition { variable, cell, is_set: setting == Setting::Set });
        Ok(self)
    }

    /// The text as a cell of the variable, unless that would be unknown.
    fn cell(&self, variable: usize, text: &str) -> Option<f64> {
        let (whole, node) = (self.schema(), &self.nodes[variable]);
        let mut own = Schema::default().keep_footer(true);
        own.variables.push(whole.variables[variable].clone());
        (own.recipe.raw, own.recipe.tidied) = (whole.recipe.raw, whole.recipe.tidied);
        own.recipe.ignore_case = whole.recipe.ignore_case;
        let cells = vec![Series::text(&node.name, [Some(text)])];
        let row = own.apply(cells, NewRows::Evidence, &Control::default()).ok()?;
        let cell = RowReader::new(&Self::new(vec![node.clone()]), &row, true).cell(0, 0);
        // A new row may have a number that is no level, and takes a rank near it.
        let is_level = |levels: &[String]| {
            plain(text.trim()).is_none_or(|x| levels.iter().any(|level| plain(level) == Some(x)))
        };
        (!cell.is_nan() && self.levels(variable).is_none_or(is_level)).then_some(cell)
    }

    fn listed(&self, variables: impl Iterator<Item = usize>) -> Message {
        some_of(variables.map(|variable| &self.nodes[variable].name))
    }

    fn open_lines(&self, variable: usize) -> Option<Note> {
        let at = self.lines.iter().filter(|&&(a, b)| a == variable || b == variable);
        let arrow = |&(a, b): &(usize, usize)| {
            let [from, to] = if self.nodes[b].parents.contains(&a) { [a, b] } else { [b, a] };
            message!("{} -> {}", quoted(&self.nodes[from].name), quoted(&self.nodes[to].name))
        };
        let (arrows, name) = (at.map(arrow).collect_vec(), &self.nodes[variable].name);
        (!arrows.is_empty()).then(|| {
            let fact = message!(
                "what setting {} does depends on directions that the graph leaves open, and this \
                 answer takes {}",
                quoted(name),
                Message::join(arrows, ", ")
            );
            let advice = "`effect` gives each possibility, and knowledge or arrows choose one";
            Note::new(NoteKind::Directions, fact.advise(advice)).about([name])
        })
    }

    /// The rows with the conditions in place of their own cells, and notes on those that follow from
    /// a set variable.
    ///
    /// A row that has its own cell for a set variable records what happened without the setting, so
    /// its cells downstream are no evidence. In any other row they count as observed after it.
    pub(super) fn conditioned(&self, rows: &Table, target: usize) -> (Table, Vec<Note>) {
        let held: VarSet = self.conditions.iter().map(|held| held.variable).collect();
        let (mut table, set) = (rows.clone(), self.set_variables());
        let is_filled = |table: &Table, v: usize, row: usize| !table.columns[v].is_missing(row);
        let (mut dropped, mut downstream) = (VarSet::new(), VarSet::new());
        for cause in set.iter() {
            let own = (0..rows.rows()).filter(|&row| is_filled(rows, cause, row));
            for effect in self.effects_of(cause, &set).difference(&held).without(target).iter() {
                downstream.insert(effect);
                if own.clone().any(|row| is_filled(rows, effect, row)) {
                    dropped.insert(effect);
                    blank(&mut table.columns[effect], own.clone());
                }
            }
        }
        for (node, column) in self.nodes.iter().zip(&mut table.columns) {
            if node.is_derived && node.parents.iter().any(|&source| held.contains(source)) {
                blank(column, 0..rows.rows());
            }
        }
        for &Condition { variable, cell, .. } in &self.conditions {
            let (node, count) = (&self.nodes[variable], rows.rows());
            table.columns[variable] = match node.is_measured() {
                true => Column::measured(&node.name, vec![cell; count]),
                false => {
                    Column::discrete(&node.name, node.states.clone(), vec![cell as State; count])
                }
            };
        }
        table.design.interventions =
            Some(Interventions { regimes: vec![set], of_row: vec![0; rows.rows()] });

        let is_used = |&v: &usize| (0..rows.rows()).any(|row| is_filled(&table, v, row));
        let used = downstream.iter().filter(is_used).collect();
        let fates = [
            (dropped, "are not used in rows that have their own value for it"),
            (used, "count as observed after the setting: leave them out for its whole effect"),
        ];
        let note = |(variables, fate): (VarSet, &str)| {
            let names = self.listed(variables.iter());
            let words = message!("the cells of {}, downstream of what is set, {fate}", names);
            (!variables.is_empty()).then(|| Note::new(NoteKind::Reading, words))
        };
        let notes = fates.into_iter().filter_map(note).collect();
        (table, notes)
    }

    /// Its descendants, by paths through nothing else that is `set`.
    fn effects_of(&self, cause: usize, set: &VarSet) -> VarSet {
        let mut reached = VarSet::single(cause);
        for variable in self.order().into_iter().filter(|&variable| !set.contains(variable)) {
            if self.nodes[variable].parents.iter().any(|&parent| reached.contains(parent)) {
                reached.insert(variable);
            }
        }
        reached.without(cause)
    }
}

fn some_of<'a>(names: impl Iterator<Item = &'a String>) -> Message {
    let names = names.collect_vec();
    let more = if names.len() > SHOWN { ", …" } else { "" };
    message!("{}{more}", Message::join(names.iter().take(SHOWN).map(quoted), ", "))
}

fn blank(column: &mut Column, rows: impl Iterator<Item = usize>) {
    if let Some(values) = &mut column.values {
        return rows.for_each(|row| values[row] = f64::NAN);
    }
    let gap = *column.missing.get_or_insert_with(|| {
        column.states.push(String::new());
        column.states.len() as State - 1
    });
    rows.for_each(|row| column.cells[row] = gap);
}
