//! Telling the user of parent sets that a model cannot be fitted to.

use super::names::named;
use super::relations::{collinear, is_real};
use super::scorer::{Group, Scorer};
use super::{Columns, Family, Score, ScoreFunction};
use crate::data::Table;
use crate::graph::VarSet;
use crate::run::{Control, Note, NoteKind, Result, message};
use crate::stats::Flaw;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// A relation that the table itself holds is an error. One that shows only on a few rows rules its
/// families out, and the first of each kind gets a note.
pub(super) fn explain_flaws<'a>(
    scorer: &Scorer,
    suspects: impl IntoIterator<Item = (&'a Group<'a>, VarSet)>,
) -> Result<Vec<Note>> {
    let (table, mut told, mut notes) = (scorer.table, FxHashSet::default(), Vec::new());
    for (group, set) in suspects {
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
    Ok(notes)
}

/// A prior on spreads gives a linear relation a score, so no flaw tells of one that a wide table holds
/// beyond the columns that were searched for them. It shows in a variable's best family.
pub(super) fn refuse_hidden_relations(
    table: &Table,
    function: ScoreFunction,
    families: &[Vec<Family>],
    control: &Control,
) -> Result<()> {
    if function.score.definition().needs_spread || control.stopped().is_some() {
        return Ok(());
    }
    // With no memory, only the correlations within these families are worked out.
    let sparing = &control.clone().with_memory_limit(0);
    let plain = Scorer::within(table, ScoreFunction { score: Score::LoglikG, ..function }, sparing);
    let best = families.iter().enumerate().take_while(|_| control.stopped().is_none());
    let best = best.filter_map(|(v, list)| Some((plain.group(v), list.first()?.parents.with(v))));
    explain_flaws(&plain, best).map(drop)
}

impl Scorer<'_> {
    /// Notes the edges from discrete variables that no graph can have, which a search that lists no
    /// families would pass over in silence.
    pub fn explain_flawed_edges(&self, notes: &mut Vec<Note>, control: &Control) -> Result<()> {
        if self.function.score.columns() != Columns::Both {
            return Ok(());
        }
        let discrete = || self.table.columns.iter().positions(|column| !column.is_measured());
        let parents = self.groups.iter().flat_map(|group| discrete().map(move |v| (group, v)));
        let edges = parents.flat_map(|(group, parent)| {
            let children = group.children.iter().filter(move |&child| child != parent);
            children.map(move |child| (group, VarSet::single(parent).with(child)))
        });
        notes.extend(explain_flaws(self, edges.take_while(|_| control.stopped().is_none()))?);
        Ok(())
    }
}
