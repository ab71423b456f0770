//! Telling the user of parent sets that a model cannot be fitted to.

use super::Columns;
use super::names::named;
use super::relations::{collinear, is_real};
use super::scorer::{Group, Scorer};
use super::set_function::Flaw;
use crate::graph::VarSet;
use crate::run::{Control, Note, NoteKind, Result, message};

/// The first of a result's notes that tells of such parent sets.
pub fn ruled_out_note(notes: &[Note]) -> Option<&Note> {
    notes.iter().find(|note| note.kind() == NoteKind::RuledOut)
}

/// A relation that the table itself holds is an error. One that shows only on a few rows rules its
/// families out, and the first of each kind gets a note.
pub(super) fn explain_flaws(
    scorer: &Scorer,
    group: &Group,
    suspects: impl IntoIterator<Item = VarSet>,
    notes: &mut Vec<Note>,
) -> Result<()> {
    let table = scorer.table;
    for set in suspects {
        let cause = match group.engine.function().flaw(&set) {
            Some(Flaw::Unbounded(relation))
                if scorer.function.score.columns() == Columns::Measurements
                    && is_real(set.len(), table.rows()) =>
            {
                return Err(collinear(table, &relation));
            }
            Some(Flaw::Unbounded(_)) => {
                "a variable is constant, or a linear function of others, on the rows that it is fitted to"
            }
            Some(Flaw::TooFewRows) => "a regression would have too few rows",
            None => continue,
        };
        let opening = format!("parent sets are ruled out where {cause}");
        if !notes.iter().any(|note| note.starts_with(&opening)) {
            notes.push(Note::new(
                NoteKind::RuledOut,
                message!("{opening}, as with {} in one family", named(table, &set)),
            ));
        }
    }
    Ok(())
}

impl Scorer<'_> {
    /// Notes the edges from discrete variables that no graph can have, which a search that lists no
    /// families would pass over in silence.
    pub fn explain_flawed_edges(&self, notes: &mut Vec<Note>, control: &Control) -> Result<()> {
        if self.function.score.columns() != Columns::Both {
            return Ok(());
        }
        for group in &self.groups {
            let discrete =
                (0..self.table.variables()).filter(|&v| !self.table.columns[v].is_measured());
            let edges = discrete.take_while(|_| control.stopped().is_none()).flat_map(|parent| {
                let children = group.children.iter().filter(move |&child| child != parent);
                children.map(move |child| VarSet::single(parent).with(child))
            });
            explain_flaws(self, group, edges, notes)?;
        }
        Ok(())
    }
}
