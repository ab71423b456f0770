//! Telling the user of parent sets that a model cannot be fitted to.

use super::Columns;
use super::names::named;
use super::scorer::{Group, Scorer};
use crate::graph::VarSet;
use crate::run::{Control, Note, NoteKind, message};
use crate::stats::Flaw;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// The first flaw of each kind gets a note.
pub(super) fn explain_flaws<'a>(
    scorer: &Scorer,
    suspects: impl IntoIterator<Item = (&'a Group<'a>, VarSet)>,
) -> Vec<Note> {
    let (table, mut told, mut notes) = (scorer.table, FxHashSet::default(), Vec::new());
    for (group, set) in suspects {
        let cause = match group.engine.function().flaw(&set) {
            Some(Flaw::Unbounded(_)) => {
                "a variable is constant, or a linear function of others, on the rows that it is fitted to"
            }
            Some(Flaw::TooFewRows) => "a regression would have too few rows",
            None => continue,
        };
        if told.insert(cause) {
            let names = named(table, &set);
            let message = message!(
                "parent sets are ruled out where {cause}, as with {} in one family",
                names
            );
            let members = set.iter().map(|v| &table.columns[v].name);
            notes.push(Note::new(NoteKind::RuledOut, message).about(members));
        }
    }
    notes
}

impl Scorer<'_> {
    /// Notes the edges from discrete variables that no graph can have, which a search that lists no
    /// families would pass over in silence.
    pub fn explain_flawed_edges(&self, notes: &mut Vec<Note>, control: &Control) {
        if self.function.score.columns() != Columns::Both {
            return;
        }
        let discrete = || self.table.columns.iter().positions(|column| !column.is_measured());
        let parents = self.groups.iter().flat_map(|group| discrete().map(move |v| (group, v)));
        let edges = parents.flat_map(|(group, parent)| {
            let children = group.children.iter().filter(move |&child| child != parent);
            children.map(move |child| (group, VarSet::single(parent).with(child)))
        });
        notes.extend(explain_flaws(self, edges.take_while(|_| control.stopped().is_none())));
    }
}
