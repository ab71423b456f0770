//! Measurements that other columns determine: a total, a copy in other units, a town's altitude.
//!
//! A likelihood has no maximum on such a column, or one that only its rounding sets. So it is drawn
//! as the child of its sources, and the search sees a constant in its place.

mod aside;
mod by_cell;
mod column;
mod relation;
mod rounding;
mod suspects;
#[cfg(test)]
mod tests;

pub use aside::without_derived;
pub use column::Derived;

use super::names::named;
use crate::data::{Column, Table};
use crate::knowledge::Restrictions;
use crate::run::{Control, Note, NoteKind, message, quoted};
use itertools::Itertools;
use relation::Relation;

/// Terms this close in size are tied, so that the names choose and the arithmetic does not.
const TIED: f64 = 1e-6;

impl Derived {
    /// All of a table's, in the order of its columns. If the run stops, the search is given up.
    pub fn find(table: &Table, knowledge: &Restrictions, control: &Control) -> Vec<Self> {
        if !table.columns.iter().any(Column::is_measured) {
            return Vec::new();
        }
        let mut found = by_cell::find(table, control);
        found.retain(|derived| derived.is_allowed(table, knowledge));
        for suspect in suspects::find(table, &found, control) {
            if control.stopped().is_some() {
                break;
            }
            if found.iter().all(|derived| derived.variable != suspect.variable) {
                found.extend(
                    suspect.confirmed(table, &found).and_then(|all| choose(&all, table, knowledge)),
                );
            }
        }
        // A source may since have been derived itself.
        let rested = |derived: &Self| match found.iter().any(|d| derived.from.contains(d.variable))
        {
            true => Some(derived.confirmed(table, &found)?.derived)
                .filter(|derived| derived.is_allowed(table, knowledge)),
            false => Some(derived.clone()),
        };
        found.iter().filter_map(rested).sorted_by_key(|derived| derived.variable).collect()
    }

    /// Whether the sources determine the variable.
    pub fn holds(&self, table: &Table) -> bool {
        table.columns[self.variable].is_measured()
            && (by_cell::cells_of(self, table).is_some()
                || Relation::minimal(self, table).is_some())
    }

    /// The relation, if it holds, with every source that is among `derived` replaced by its own.
    fn confirmed(&self, table: &Table, derived: &[Self]) -> Option<Relation> {
        let mut from = self.from.clone();
        // Each rests only on those after it, since it was found with the earlier ones replaced.
        for source in derived.iter().filter(|source| source.variable != self.variable) {
            if from.contains(source.variable) {
                from = from.without(source.variable).union(&source.from);
            }
        }
        Relation::minimal(
            &Self { variable: self.variable, from: from.without(self.variable) },
            table,
        )
    }

    /// Whether the knowledge and the experiments let it be a child of its sources, and nothing else.
    fn is_allowed(&self, table: &Table, knowledge: &Restrictions) -> bool {
        let variable = self.variable;
        let suits = |other: usize| match self.from.contains(other) {
            true => knowledge.allows_arc(other, variable),
            false => !knowledge.requires_edge(other, variable),
        };
        (0..table.variables()).all(suits)
            && !table.design.unscored.contains(variable)
            && table.regimes().iter().all(|set| !set.contains(variable))
    }

    pub fn note(&self, table: &Table) -> Note {
        let name = &table.columns[self.variable].name;
        let message = message!(
            "{} is derived from {}: it is drawn as their child, and takes no part in the search",
            quoted(name),
            named(table, &self.from)
        );
        let sources = self.from.iter().map(|source| &table.columns[source].name);
        Note::new(NoteKind::Derived, message).about([name].into_iter().chain(sources))
    }
}

/// Of a relation's measurements, the one that the knowledge puts last; then the largest term; then
/// the later name.
fn choose(relation: &Relation, table: &Table, knowledge: &Restrictions) -> Option<Derived> {
    let members = relation.derived.from.with(relation.derived.variable);
    let turned = |variable: usize| Derived { variable, from: members.without(variable) };
    let earlier =
        |v: usize| members.iter().filter(|&other| !knowledge.allows_arc(v, other)).count();
    let allowed = relation.terms.iter().filter(|term| turned(term.0).is_allowed(table, knowledge));
    let last = allowed.max_set_by_key(|term| earlier(term.0));
    let largest = last.iter().map(|term| term.1).fold(0.0, f64::max);
    // The two sides of a copy are of one size, but for their rounding.
    let tied = last.iter().filter(|term| members.len() == 2 || term.1 >= (1.0 - TIED) * largest);
    let variable = tied.map(|term| term.0).max_by_key(|&v| &table.columns[v].name)?;
    match variable == relation.derived.variable {
        true => Some(relation.derived.clone()),
        false => Relation::minimal(&turned(variable), table).map(|found| found.derived),
    }
}
