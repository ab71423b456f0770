//! Lists a measured child's regressions by leaps and bounds (Furnival and Wilson, 1974).
//!
//! No set fits better than all the variables that its branch holds, and none costs less than the
//! branch's first set. The additive design is one such walk over all the parents. The designs with
//! cells have no such ceiling in their discrete parents, so each set of those has a walk of its own
//! over the measured ones.

use super::shelf::Shelf;
use crate::graph::VarSet;
use crate::stats::{Flaw, Form, Forms, Grouped, Intercepts, Part, Remainder, Split, Standing};
use itertools::Itertools;
use std::ops::Range;

/// A variable, and its columns in a node's remainders.
type Choice = (usize, Range<usize>);

/// One form's sets.
struct Walk<'a> {
    form: Form,
    /// `None` for the additive design.
    grouped: Option<&'a Grouped<'a>>,
}

pub fn list(shelf: &mut Shelf, base: &VarSet, free: &[usize]) {
    let forms = shelf.forms;
    if forms.coding.columns(shelf.child()).is_empty() {
        return list_constant(shelf, base, free);
    }
    Walk { form: Form::Regression(Intercepts::Additive), grouped: None }.run(shelf, base, free);

    let (measured, discrete): (Vec<usize>, Vec<usize>) =
        free.iter().partition(|&&v| forms.is_measured(v));
    let (fixed, slopes) = forms.by_kind(base);
    let split = forms.split(&fixed, shelf.effort);
    shelf.walk_splits(base, &split, &discrete, &mut |shelf, parents, split: &Split| {
        let by_cell = forms.has_rows_for_rank(split.sizes.len());
        let separate = split.sizes.iter().all(|&size| Forms::has_rows_in_cell(size, slopes.len()));
        // The additive design already has one parent's cells.
        let is_new = parents.len() > slopes.len() + 1;
        if split.sizes.len() > 1 && (by_cell && is_new || separate) {
            let grouped = Some(&Grouped::new(forms, split, shelf.effort));
            if by_cell && is_new {
                Walk { form: Form::Regression(Intercepts::ByCell), grouped }
                    .run(shelf, parents, &measured);
            }
            if separate {
                Walk { form: Form::Separate, grouped }.run(shelf, parents, &measured);
            }
        }
        by_cell
    });
}

/// Every family of a child that never varies scores 0.
fn list_constant(shelf: &mut Shelf, parents: &VarSet, choices: &[usize]) {
    if shelf.floor(parents) < 0.0 {
        shelf.put(parents, 0.0);
        for (at, &choice) in choices.iter().enumerate() {
            if shelf.room(parents) > 0 {
                list_constant(shelf, &parents.with(choice), &choices[..at]);
            }
        }
    }
}

impl Walk<'_> {
    fn parts(&self) -> Vec<Part> {
        match (self.form, self.grouped) {
            (Form::Separate, Some(grouped)) => (0..grouped.sizes.len()).map(Part::Cell).collect(),
            _ => vec![Part::All],
        }
    }

    /// How many more parents the limit allows, and the rows of the smallest cell.
    fn room(&self, shelf: &Shelf, parents: &VarSet) -> usize {
        let (Form::Separate, Some(grouped)) = (self.form, self.grouped) else {
            return shelf.room(parents);
        };
        let least = grouped.sizes.iter().copied().fold(f64::INFINITY, f64::min);
        let (taken, most) = (shelf.forms.by_kind(parents).1.len(), shelf.room(parents));
        (1..=most.min(shelf.forms.table.variables()))
            .take_while(|more| Forms::has_rows_in_cell(least, taken + more))
            .count()
    }

    /// `base`, and then with any of `free` added.
    fn run(&self, shelf: &mut Shelf, base: &VarSet, free: &[usize]) {
        /// With room for one parent, products between the choices are of no use: so few go together.
        const TOGETHER: usize = 8;
        let room = self.room(shelf, base);
        let free = if room == 0 { &[] } else { free };
        let length = if room == 1 { TOGETHER } else { free.len() }.max(1);
        let lots = free.chunks(length).pad_using(1, |_| &[]);
        for (number, lot) in lots.enumerate() {
            let columns = |v: usize| shelf.forms.coding.columns(v);
            let mut codes = columns(shelf.child()).collect_vec();
            let mut choose = |&variable: &usize| {
                let start = codes.len();
                codes.extend(columns(variable));
                (variable, start..codes.len())
            };
            let choices = lot.iter().map(&mut choose).collect_vec();
            let open = codes.len();
            let fixed =
                if self.grouped.is_some() { shelf.forms.by_kind(base).1 } else { base.clone() };
            codes.extend(shelf.forms.columns(&fixed).into_iter().rev());
            let rows = self.grouped.map_or(0, |_| shelf.forms.sample().count);
            let depth = 2 + room.min(lot.len());
            let bytes =
                size_of::<f64>() * codes.len() * (rows + depth * self.parts().len() * codes.len());
            let mut is_offered = false;
            shelf.holding(bytes, |shelf| {
                let parts = self.remainders(shelf, &codes);
                let parts = parts.iter().map(|part| part.taking(open..codes.len())).collect_vec();
                let standings = parts.iter().map(Remainder::standing).collect_vec();
                let floor = shelf.floor(base);
                is_offered = number > 0 || self.consider(shelf, base, &parts, &standings, floor);
                if is_offered {
                    self.branch(shelf, base, parts, choices, room);
                }
            });
            if !is_offered || shelf.effort.has_ended() {
                return;
            }
        }
    }

    fn remainders(&self, shelf: &mut Shelf, codes: &[usize]) -> Vec<Remainder> {
        let Some(grouped) = self.grouped else {
            return vec![shelf.forms.remainder(codes, shelf.effort)];
        };
        let centred = grouped.centred(codes, shelf.effort);
        self.parts().into_iter().map(|part| centred.remainder(part, shelf.effort)).collect()
    }

    /// Keeps the family if it beats the floor. False if neither it nor any superset is offered.
    fn consider(
        &self,
        shelf: &mut Shelf,
        parents: &VarSet,
        parts: &[Remainder],
        standings: &[Standing],
        floor: f64,
    ) -> bool {
        let forms = shelf.forms;
        if !parents.is_empty()
            && standings.iter().any(|standing| !forms.has_rows_for_rank(standing.rank))
        {
            return false;
        }
        if at_most(forms, parts, standings, |part| standings[part].least_left()) <= floor {
            return true;
        }
        let from_sums = |(part, standing): (&Remainder, &Standing)| {
            Some(part.scope.score(standing.left(&part.scope)?, standing.rank, forms.price))
        };
        let score = parts.iter().zip(standings).map(from_sums).sum::<Option<f64>>();
        match score.map_or_else(|| self.score_on_rows(shelf, parents), Ok) {
            Ok(score) if score > floor => shelf.put(parents, score),
            Ok(_) => {}
            Err(flaw) => {
                if self.grouped.is_none() && flaw != Flaw::TooFewRows {
                    shelf.rule_out(parents);
                }
                return false;
            }
        }
        true
    }

    fn score_on_rows(&self, shelf: &mut Shelf, parents: &VarSet) -> Result<f64, Flaw> {
        let (forms, child) = (shelf.forms, shelf.child());
        let Some(grouped) = self.grouped else {
            return forms.additive(child, parents, shelf.effort);
        };
        let centred = forms.within(grouped, child, &forms.by_kind(parents).1, shelf.effort);
        forms.regressions(&centred, self.parts().into_iter(), &parents.with(child), shelf.effort)
    }

    /// The proper supersets of `parents`, which `parts` have taken, by up to `room` of the choices.
    fn branch(
        &self,
        shelf: &mut Shelf,
        parents: &VarSet,
        mut parts: Vec<Remainder>,
        mut choices: Vec<Choice>,
        room: usize,
    ) {
        let (forms, count, width) = (shelf.forms, parts.len(), parts[0].width() as f64);
        let with = |columns: &Range<usize>, parts: &[Remainder], standings: &mut Vec<Standing>| {
            standings.clear();
            standings.extend(parts.iter().map(|part| part.standing_with(columns.clone())));
            at_most(forms, parts, standings, |part| standings[part].least_left())
        };
        let glance = |(_, columns): &Choice| match columns.len() as f64 {
            1.0 => 25.0,
            wide => 150.0 + wide * wide * (2.0 + wide / 16.0),
        };
        let glances = count as f64 * choices.iter().map(glance).sum::<f64>();
        shelf.effort.spend(150.0 + glances + count as f64 * (60.0 + 0.4 * width * width));
        let (mut standings, mut prefixes) = (Vec::new(), Vec::new());
        if room > 1 && choices.len() > 1 {
            // The strongest go last, so that the other branches lack them and have low ceilings.
            let scored =
                choices.drain(..).map(|choice| (with(&choice.1, &parts, &mut standings), choice));
            let (sorted, mut order) = (scored.sorted_by(|a, b| a.0.total_cmp(&b.0)), vec![0]);
            for (_, (variable, columns)) in sorted {
                choices.push((variable, order.len()..order.len() + columns.len()));
                order.extend(columns);
            }
            parts = parts.iter().map(|part| part.select(&order)).collect();
            prefixes = parts.iter().map(Remainder::least_left_by_prefixes).collect();
            shelf
                .effort
                .spend(glances + count as f64 * (200.0 + width * width * (4.0 + width / 24.0)));
        }
        let least_floor = shelf.floor(parents) + shelf.edge_penalty();
        for (at, (variable, columns)) in choices.iter().enumerate() {
            let own = with(columns, &parts, &mut standings);
            let goes_deeper = at > 0 && !prefixes.is_empty();
            // A larger set has a higher rank, or else fits no better.
            let deeper = match goes_deeper {
                true => own.max(
                    at_most(forms, &parts, &standings, |part| prefixes[part][columns.end - 1])
                        - forms.price,
                ),
                false => f64::NEG_INFINITY,
            } - shelf.edge_penalty();
            if own.max(deeper) <= least_floor || shelf.effort.has_ended() {
                continue;
            }
            let grown = parents.with(*variable);
            let floor = shelf.floor(&grown);
            if self.consider(shelf, &grown, &parts, &standings, floor) && deeper > floor {
                let parts = parts.iter().map(|part| part.taking(columns.clone())).collect();
                self.branch(shelf, &grown, parts, choices[..at].to_vec(), room - 1);
            }
        }
    }
}

/// The score of regressions that have the standings' ranks, and leave these shares of the child.
#[inline]
fn at_most(
    forms: &Forms,
    parts: &[Remainder],
    standings: &[Standing],
    left: impl Fn(usize) -> f64,
) -> f64 {
    let score = |(at, part): (usize, &Remainder)| match standings[at].rank as f64 >= part.scope.size
    {
        true => f64::NEG_INFINITY,
        false => part.scope.score(left(at), standings[at].rank, forms.price),
    };
    parts.iter().enumerate().map(score).sum()
}
