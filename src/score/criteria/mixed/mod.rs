//! The score for tables of states and measurements: a family scores as the best of its
//! [forms](Forms). It is no set function.
//!
//! A family is worth keeping only if its best form beats every subset in any form. So each form is
//! listed alone, under its own ceilings, against the best that any form has put on the shelf so far.

mod regressions;
mod shelf;
mod softmaxes;
#[cfg(test)]
mod tests;

use super::degenerate::DG;
use crate::data::Columns;
use crate::graph::VarSet;
use crate::score::budget::Budget;
use crate::score::definition::{Definition, Distributions, Engine, Odds, Setup};
use crate::score::listing::{Listed, Lister, Wanted};
use crate::score::set_function::SetFunction;
use crate::stats::{Effort, Flaw, Forms, SCORE_ROUNDING, Split, Tabled};
use itertools::Itertools;
use shelf::Shelf;

pub const MIXED: Definition = Definition {
    title: "mixed BIC",
    glossary: (
        "Mixed BIC",
        "The score used here. Each variable gets the best of a few regressions or tables on its \
         parents: the fit to the data, less a penalty for each number that it needs.",
    ),
    assumption: Some(
        "Measurements follow straight-line relations, which may differ between categories. The \
         chance of a category follows a table or a logistic curve.",
    ),
    odds: Odds::Approximate,
    takes_ess: true,
    distributions: Distributions { columns: Columns::Judged, ..DG.distributions },
    visits_rows: true,
    engine: |Setup { table, sample, ess, price, bytes, control }| {
        let all = (0..table.variables()).collect();
        Engine::Mixed(Box::new(Forms::new(table, sample, &all, ess, price, bytes, &control)))
    },
    ..DG
};

impl SetFunction for Forms<'_> {
    fn value(&self, _set: &VarSet) -> f64 {
        f64::NAN
    }

    fn local(&self, child: usize, parents: &VarSet) -> f64 {
        self.best(child, parents).map_or(f64::NEG_INFINITY, |(_, score)| score)
    }

    fn flaw(&self, set: &VarSet) -> Option<Flaw> {
        let children = set.iter().filter(|&child| self.is_measured(child));
        let mut ruled_out =
            children.filter(|&child| self.best(child, &set.without(child)).is_none());
        ruled_out.find_map(|child| {
            self.additive(child, &set.without(child), &mut Effort::unlimited()).err()
        })
    }

    /// A measurement that is constant only in this sample still has bins, which change BDeu's prior.
    fn is_idle(&self, variable: usize) -> bool {
        self.coding.columns(variable).is_empty() && self.arity(variable) <= 1
    }

    fn lister(&self) -> Option<&dyn Lister> {
        Some(self)
    }
}

impl Lister for Forms<'_> {
    /// No subset counts that lacks a protected parent, so each choice of those is listed apart.
    fn list(&self, wanted: &Wanted, budget: &Budget) -> Listed {
        let spend = |work| budget.spend(work);
        let effort = &mut Effort::new(&spend);
        let (protected, free): (Vec<usize>, Vec<usize>) =
            wanted.choices.iter().partition(|&&choice| wanted.protected.contains(choice));
        let bases = protected
            .into_iter()
            .powerset()
            .map(|some| wanted.required.union(&some.into_iter().collect()));
        let mut listed = Listed { rounding: SCORE_ROUNDING, ..Listed::default() };
        for base in bases.take_while(|base| base.len() <= wanted.max_parents) {
            let mut shelf = Shelf::new(self, wanted, budget, effort);
            if self.is_measured(wanted.child) {
                regressions::list(&mut shelf, &base, &free);
            } else {
                list_tables(&mut shelf, &base, &free);
                softmaxes::list(&mut shelf, &base, &free);
            }
            shelf.clear_into(&mut listed);
            if effort.has_ended() {
                break;
            }
        }
        effort.settle();
        listed
    }
}

fn list_tables(shelf: &mut Shelf, base: &VarSet, free: &[usize]) {
    let (forms, child) = (shelf.forms, shelf.child());
    let ranked = forms.by_promise(child, base, free, shelf.effort);
    let choices = ranked.into_iter().map(|(choice, _)| choice).collect_vec();
    let split = forms.split(base, shelf.effort);
    let tabled = forms.tabled(child, base, &split, shelf.effort);
    if consider_table(shelf, base, tabled) {
        branch_tables(shelf, base, &split, &choices);
    }
}

/// Keeps the table if it beats the floor, and says whether a superset may.
fn consider_table(shelf: &mut Shelf, parents: &VarSet, tabled: Tabled) -> bool {
    let floor = shelf.floor(parents);
    if tabled.score > floor {
        shelf.put(parents, tabled.score);
    }
    tabled.ceiling - shelf.edge_penalty() > floor
}

/// The proper supersets of `parents` by some of the choices.
fn branch_tables(shelf: &mut Shelf, parents: &VarSet, split: &Split, choices: &[usize]) {
    let (forms, child) = (shelf.forms, shelf.child());
    for (at, &choice) in choices.iter().enumerate() {
        if shelf.room(parents) == 0 {
            return;
        }
        let grown = parents.with(choice);
        if at == 0 || shelf.room(&grown) == 0 {
            let tabled = forms.tabled_with(child, parents, split, choice, shelf.effort);
            consider_table(shelf, &grown, tabled);
            continue;
        }
        let refined = forms.refined(split, choice, shelf.effort);
        let tabled = forms.tabled(child, &grown, &refined, shelf.effort);
        if consider_table(shelf, &grown, tabled) {
            branch_tables(shelf, &grown, &refined, &choices[..at]);
        }
    }
}
