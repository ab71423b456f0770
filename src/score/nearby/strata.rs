//! A child's rows, grouped by the configuration of its parents and then by its own state.

use super::query::Query;
use crate::score::discrete::Discrete;
use crate::score::discrete::terms::Tally;
use crate::stats::Cells;
use itertools::Itertools;
use smallvec::SmallVec;
use std::ops::Range;

pub struct Strata {
    pub rows: Vec<u32>,
    /// For each configuration that occurs, where its cells lie in `rows`. The largest cell is last.
    pub cells: Vec<SmallVec<[Range<usize>; 4]>>,
    /// Where the rows lie that say nothing of the child.
    pub left_out: Range<usize>,
}

pub fn weight(discrete: &Discrete, row: u32) -> Tally {
    discrete.tallies.as_ref().map_or(1, |tallies| tallies[row as usize])
}

impl Strata {
    pub fn new(discrete: &Discrete, query: Query) -> Self {
        let mut family =
            Cells::of(discrete.table, query.parents.iter().copied().chain([query.child]));
        let (apart, mut any_left_out) = (family.range as u32, false);
        family.range += 1;
        for row in discrete.tallies.iter().flatten().positions(|&tally| tally == 0) {
            (family.of_row[row], any_left_out) = (apart, true);
        }
        let (rows, mut filled) = family.group();
        let left_out = filled.pop_if(|_| any_left_out).unwrap_or_default();
        let configuration = |cell: &Range<usize>| {
            let row = rows[cell.start] as usize;
            query.parents.iter().map(move |&parent| discrete.table.columns[parent].cells[row])
        };
        filled.sort_by(|a, b| configuration(a).cmp(configuration(b)));
        let alike = filled.chunk_by(|a, b| configuration(a).eq(configuration(b)));
        let mut cells =
            alike.map(|stratum| stratum.iter().cloned().collect::<SmallVec<_>>()).collect_vec();
        let largest = |stratum: &SmallVec<[Range<usize>; 4]>| stratum.iter().map(Range::len).max();
        if let Some(place) = cells.iter().position_max_by_key(largest) {
            let mut stratum = cells.swap_remove(place);
            stratum.sort_by_key(Range::len);
            cells.push(stratum);
        }
        Self { rows, cells, left_out }
    }

    /// The local score, given how many cells the family and the parents have, empty ones included.
    pub fn score(&self, discrete: &Discrete, family: f64, parents: f64) -> f64 {
        let weigh = |cell: &Range<usize>| match discrete.tallies {
            Some(_) => self.rows[cell.clone()].iter().map(|&row| weight(discrete, row)).sum(),
            None => cell.len() as Tally,
        };
        let value = |cells: f64, tallies: &mut dyn Iterator<Item = Tally>| {
            let terms = discrete.terms.for_cells(cells);
            terms.finish(tallies.map(|tally| terms.get(tally)).sum())
        };
        value(family, &mut self.cells.iter().flatten().map(weigh))
            - value(parents, &mut self.cells.iter().map(|stratum| stratum.iter().map(weigh).sum()))
    }
}
