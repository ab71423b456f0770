//! f(P ∪ {v}) for one prefix P and every later position v, from corners, by lanes or by passes,
//! whichever is quickest.
//!
//! These stand beside [`Cells`] for the suite of `bench/targets.md`, where a pass for each set
//! would be most of a solve. Corners serve the densest tables, and passes the sparsest.

use super::Discrete;
use super::corners::{self, Corners};
use super::lanes::{Count, Lanes, Totals};
use super::passes::Passes;
use super::rows::Rows;
use super::spread::{self, Spread};
use super::terms::{CellTerms, Tally};
use crate::score::set_function::{Batch, Extensions, Stem};
use crate::stats::Cells;
use std::ops::Range;
use std::sync::Arc;

/// The most bytes of counts that a split may take.
const MOST_SPLIT_BYTES: usize = 16 << 20;
/// In processor cycles: a row of a pass, a term, and a byte of a row's lanes.
const PER_ROW: f64 = 4.0;
const PER_TERM: f64 = 1.5;
const PER_BYTE: f64 = 0.04;
/// Fewer than a processor does in a nanosecond: from four parents on, most of the time is waiting for memory.
const CYCLES_PER_WORK: f64 = 1.2;
/// Fractional weights make counts wide and terms slow: by this much from corners, and otherwise.
const WEIGHED_SLOWDOWN: [f64; 2] = [2.0, 4.8];
/// A prefix with at least this many rows for each cell is dense, and one with fewer than twice as
/// many for each filled cell is sparse.
const ROWS_PER_CELL: usize = 8;
/// A bound costs about this many passes.
const PASSES_PER_BOUND: usize = 2;

pub struct Counting<'a, T> {
    discrete: &'a Discrete<'a>,
    rows: Rows<'a>,
    lanes: Lanes<T>,
    corners: Corners<T>,
    /// Only for BDeu.
    spread: Option<Spread>,
    /// The positions of each arity.
    runs: Vec<Range<usize>>,
}

impl<'a, T: Count> Counting<'a, T> {
    pub fn new(discrete: &'a Discrete<'a>, variables: Vec<usize>, bytes: usize) -> Self {
        let rows = Rows::new(discrete, variables);
        let mut end = 0;
        let run = |alike: &[usize]| {
            end += alike.len();
            end - alike.len()..end
        };
        let runs = rows.arities.chunk_by(|a, b| a == b).map(run).collect();
        let lanes = Lanes::new(&rows, bytes);
        let left = bytes.saturating_sub(lanes.bytes());
        let corners = Corners::new(&rows, &lanes, left);
        let spread = discrete.terms.ess.and_then(|_| Spread::new(&rows, left - corners.bytes));
        Self { discrete, lanes, corners, spread, rows, runs }
    }
}

impl<T: Count> Batch for Counting<'_, T> {
    fn variables(&self) -> &[usize] {
        &self.rows.variables
    }

    fn stem(&self, members: &[usize]) -> Box<dyn Stem + '_> {
        Box::new(CountedStem {
            batch: self,
            prefix: [members, &[0]].concat(),
            q: members.iter().map(|&position| self.rows.arities[position] as f64).product(),
            split: None,
            totals: None,
            last_arity: 0,
            tables: Vec::new(),
            corners: corners::Scratch::default(),
            prepared: None,
            seen: Vec::new(),
            parts: Vec::new(),
            passes: Passes::default(),
            sums: Vec::new(),
        })
    }

    fn bytes(&self) -> usize {
        let spread = self.spread.as_ref().map_or(0, |spread| spread.bytes);
        self.rows.bytes() + self.lanes.bytes() + self.corners.bytes + spread
    }

    fn rounding(&self) -> f64 {
        let size = self.discrete.terms.size;
        2.0 * f64::EPSILON * size * size.ln().max(1.0)
    }
}

struct CountedStem<'a, T> {
    batch: &'a Counting<'a, T>,
    /// The stem's members, and the last position met.
    prefix: Vec<usize>,
    /// The number of the stem's cells, empty ones included.
    q: f64,
    /// Made when it is first needed, which with corners may be never.
    split: Option<Split>,
    totals: Option<Totals<T>>,
    last_arity: usize,
    /// For each run of positions from the last one's.
    tables: Vec<(Range<usize>, Arc<CellTerms>)>,
    corners: corners::Scratch<T>,
    parts: Vec<T>,
    passes: Passes<T>,
    /// The last position that `passes` is prepared for.
    prepared: Option<usize>,
    seen: Vec<spread::Marks>,
    /// The terms and the filled cells, by position.
    sums: Vec<(i64, u32)>,
}

/// The rows in the cells of a stem.
struct Split {
    cells: Cells,
    /// The number of rows in each cell.
    sizes: Vec<u32>,
    /// The next two are about how many cells a last position of this arity makes.
    arity: usize,
    filled_cells: usize,
    /// Those that hold several rows.
    shared_cells: usize,
}

impl<T: Count> Stem for CountedStem<'_, T> {
    fn extend(&mut self, last: usize, mut sets: Extensions) -> f64 {
        self.meet(last);
        let is_dense = self.corners_pay(last, sets.wanted);
        let from = if is_dense { last + 1 } else { self.first_by_lanes(last, sets.wanted) };
        self.by_passes(last, from, &mut sets);
        if from < self.batch.rows.arities.len() {
            match sets.filled.is_some() {
                true => self.by_lanes::<true>(last, from, is_dense, &mut sets),
                false => self.by_lanes::<false>(last, from, is_dense, &mut sets),
            }
        }
        let is_whole = self.batch.discrete.terms.is_whole();
        let slowdown = if is_whole { 1.0 } else { WEIGHED_SLOWDOWN[usize::from(!is_dense)] };
        slowdown * self.cycles(last, from, is_dense, sets.wanted) / CYCLES_PER_WORK
    }

    fn bound(&mut self, last: usize, wanted: &[bool], gains: &mut [f64]) -> bool {
        let Counting { discrete, rows, spread: Some(spread), .. } = self.batch else {
            return false;
        };
        self.meet(last);
        if self.is_dense()
            || count(wanted) <= PASSES_PER_BOUND
            || 2 * ROWS_PER_CELL * self.split().filled_cells < rows.count()
        {
            return false;
        }
        self.prepare(last);
        let (visits, shared) = self.passes.shared_rows();
        let visits: Vec<_> = visits.collect();
        let seen = spread.states_seen(rows, (&visits, shared), last + 1, &mut self.seen);
        let filled = (shared + rows.count() - visits.len()) as f64;
        let of_prefix = discrete.terms.for_cells(self.q * self.last_arity as f64);
        for (run, terms) in &self.tables {
            let (per_cell, per_split) = spread.most_gains(&of_prefix, terms);
            for at in (run.start.max(last + 1)..run.end).map(|v| v - last - 1) {
                gains[at] = filled * per_cell + f64::from(seen[at] - shared as u32) * per_split;
            }
        }
        true
    }
}

fn count(wanted: &[bool]) -> usize {
    wanted.iter().filter(|&&wanted| wanted).count()
}

impl<T: Count> CountedStem<'_, T> {
    fn meet(&mut self, last: usize) {
        let Counting { discrete, rows, runs, .. } = self.batch;
        let (arity, members) = (rows.arities[last], self.prefix.len() - 1);
        self.prefix[members] = last;
        if std::mem::replace(&mut self.last_arity, arity) == arity {
            return;
        }
        let terms = |run: &Range<usize>| {
            let cells = self.q * arity as f64 * rows.arities[run.start] as f64;
            (run.clone(), discrete.terms.for_cells(cells))
        };
        self.tables = runs.iter().filter(|run| run.end > last).map(terms).collect();
    }

    fn split(&mut self) -> &Split {
        let (Counting { discrete, rows, .. }, arity) = (self.batch, self.last_arity);
        let split = self.split.get_or_insert_with(|| {
            let mut cells = Cells::whole(rows.count());
            let members = &self.prefix[..self.prefix.len() - 1];
            members.iter().for_each(|&position| rows.refine(&mut cells, position));
            Split { sizes: cells.renumber(), cells, arity: 0, filled_cells: 0, shared_cells: 0 }
        });
        if std::mem::replace(&mut split.arity, arity) != arity {
            let parts = |least: usize| -> usize {
                split.sizes.iter().map(|&n| (n as usize / least).min(arity)).sum()
            };
            let least = if discrete.terms.is_whole() { 2 } else { 1 };
            (split.filled_cells, split.shared_cells) = (parts(1), parts(least));
        }
        split
    }

    fn prepare(&mut self, last: usize) {
        if self.prepared.replace(last) != Some(last) {
            let (rows, mut cells) = (&self.batch.rows, self.split().cells.clone());
            rows.refine(&mut cells, last);
            self.passes.prepare(&cells, &rows.tallies);
        }
    }

    fn is_dense(&self) -> bool {
        let most = corners::MOST_CELLS.min(self.batch.rows.count() / ROWS_PER_CELL);
        self.q * self.last_arity as f64 <= most as f64
    }

    fn corners_pay(&self, last: usize, wanted: &[bool]) -> bool {
        let Counting { rows, lanes, corners, .. } = self.batch;
        let (cells, width) = (self.q * self.last_arity as f64, lanes.lanes_from(last + 1));
        self.is_dense()
            && corners.takes(lanes, &self.prefix)
            && cells as usize * width * size_of::<T>() <= MOST_SPLIT_BYTES
            && PER_TERM * cells * (width + wanted.len()) as f64
                <= PER_ROW * (rows.count() * (count(wanted) + 2)) as f64
    }

    /// Arities fall, so lanes pay from some position on, if at all.
    fn first_by_lanes(&mut self, last: usize, wanted: &[bool]) -> usize {
        let Counting { rows, lanes, .. } = self.batch;
        let (stem_cells, shared_cells) = (self.split().cells.range, self.split().shared_cells);
        let (end, parts) = (rows.arities.len(), stem_cells * self.last_arity);
        let Some(visits) = lanes.visits(last) else { return end };
        let bytes = (visits + 2 * parts) * size_of::<T>();
        let per_lane = PER_TERM * shared_cells as f64 + PER_BYTE * bytes as f64;
        let per_pass = PER_ROW * rows.count() as f64;
        let starts = self.tables.iter().map(|(run, _)| run.start.max(last + 1).max(lanes.first));
        let pays = |&from: &usize| {
            per_lane * rows.arities[from] as f64 <= per_pass
                && parts * lanes.lanes_from(from) * size_of::<T>() <= MOST_SPLIT_BYTES
        };
        let Some(from) = starts.filter(|&from| from < end).find(pays) else { return end };
        // Lanes count every set, and passes only those wanted, after a pass or two to prepare.
        let passes = count(&wanted[from - last - 1..]) + 2;
        let all_lanes = per_lane * (lanes.lanes_from(from) + end - from) as f64;
        if all_lanes <= per_pass * passes as f64 { from } else { end }
    }

    /// About what counting took: by passes before `from`, and from there by corners or lanes.
    fn cycles(&self, last: usize, from: usize, is_dense: bool, wanted: &[bool]) -> f64 {
        let Counting { rows, lanes, .. } = self.batch;
        let (end, per_pass) = (rows.arities.len(), PER_ROW * rows.count() as f64);
        let passes = count(&wanted[..from - last - 1]);
        let by_passes = per_pass * if passes > 0 { passes + 2 } else { 0 } as f64;
        if from == end {
            return by_passes;
        }
        let (cells, visits) = match &self.split {
            Some(split) if !is_dense => {
                (split.shared_cells as f64, lanes.visits(last).unwrap_or(0))
            }
            _ => (self.q * self.last_arity as f64, rows.count() >> self.prefix.len().min(4)),
        };
        let (width, bytes) = (lanes.lanes_from(from), (visits * size_of::<T>()) as f64);
        let per_lane = PER_TERM * cells + PER_BYTE * bytes;
        by_passes + PER_ROW * visits as f64 + per_lane * (width + end - from) as f64
    }

    fn by_passes(&mut self, last: usize, end: usize, sets: &mut Extensions) {
        let (Counting { discrete, rows, .. }, next) = (self.batch, last + 1);
        if !sets.wanted[..end - next].contains(&true) {
            return;
        }
        self.prepare(last);
        for (run, terms) in &self.tables {
            let mut alone = None;
            for v in (run.start.max(next)..run.end.min(end)).filter(|v| sets.wanted[v - next]) {
                let alone = *alone.get_or_insert_with(|| self.passes.alone(terms));
                let (sum, filled) =
                    match self.passes.shared(&rows.columns[v], rows.arities[v], terms) {
                        Some(shared) => (alone.0 + shared.0, alone.1 + shared.1),
                        None => {
                            let members = self.prefix.iter().chain([&v]);
                            discrete.sum(&members.map(|&p| rows.variables[p]).collect(), terms)
                        }
                    };
                sets.values[v - next] = terms.finish(sum);
                sets.filled.iter_mut().for_each(|all| all[v - next] = filled.into());
            }
        }
    }

    fn by_lanes<const FILLED: bool>(
        &mut self,
        last: usize,
        from: usize,
        from_corners: bool,
        sets: &mut Extensions,
    ) {
        let (Counting { rows, lanes, corners, .. }, next) = (self.batch, last + 1);
        let tables = &self.tables[self.tables.partition_point(|(run, _)| run.end <= from)..];
        let (sums, mut ones) = (&mut self.sums, 0);
        sums.clear();
        sums.resize(rows.arities.len(), (0, 0));

        let visit = |counts: &[T]| {
            let size = counts[counts.len() - 1].into();
            if size == 1 {
                ones += 1;
                return;
            }
            for (run, terms) in tables {
                let start = run.start.max(from);
                let counts = &counts[lanes.offsets[start] - lanes.offsets[from]..];
                let (sums, each) = (&mut sums[start..run.end], rows.arities[start] - 1);
                add_cell::<T, FILLED>(terms, size, counts, each, sums);
            }
        };
        match &self.split {
            Some(Split { cells, .. }) if !from_corners => {
                self.totals.take_if(|totals| !totals.has_lane(lanes.offsets[from]));
                let totals = self.totals.get_or_insert_with(|| lanes.totals(cells, from));
                lanes.split((cells, totals), (last, self.last_arity), from, &mut self.parts, visit);
            }
            _ => corners.split((rows, lanes), &self.prefix, &mut self.corners, visit),
        }

        for (run, terms) in tables {
            let of_ones = (terms.get(1) * i64::from(ones), terms.fills(1) * ones);
            for v in run.start.max(from)..run.end {
                sets.values[v - next] = terms.finish(sums[v].0 + of_ones.0);
                sets.filled
                    .iter_mut()
                    .for_each(|all| all[v - next] = (sums[v].1 + of_ones.1).into());
            }
        }
    }
}

/// Adds one cell of the prefix, which weighs `size`, to the sums of some variables with `each` lanes.
#[inline(always)]
fn add_cell<T: Count, const FILLED: bool>(
    terms: &CellTerms,
    size: Tally,
    counts: &[T],
    each: usize,
    sums: &mut [(i64, u32)],
) {
    let Some(listed) = terms.listed_up_to(size) else {
        return add_terms::<T, FILLED>(terms, |tally| terms.get(tally), size, counts, each, sums);
    };
    // The commonest arities get loops of their own, unrolled.
    match each {
        1 => add_terms::<T, FILLED>(terms, listed, size, counts, 1, sums),
        2 => add_terms::<T, FILLED>(terms, listed, size, counts, 2, sums),
        3 => add_terms::<T, FILLED>(terms, listed, size, counts, 3, sums),
        _ => add_terms::<T, FILLED>(terms, listed, size, counts, each, sums),
    }
}

#[inline(always)]
fn add_terms<T: Count, const FILLED: bool>(
    terms: &CellTerms,
    term: impl Fn(Tally) -> i64,
    size: Tally,
    counts: &[T],
    each: usize,
    sums: &mut [(i64, u32)],
) {
    let add = |sums: &mut (i64, u32), tally: Tally| {
        sums.0 += term(tally);
        if FILLED {
            sums.1 += terms.fills(tally);
        }
    };
    if each == 0 {
        return sums.iter_mut().for_each(|sums| add(sums, size));
    }
    for (sums, counts) in sums.iter_mut().zip(counts.chunks_exact(each)) {
        let (mut own, mut rest) = (*sums, size);
        for &count in counts {
            add(&mut own, count.into());
            rest -= count.into();
        }
        add(&mut own, rest);
        *sums = own;
    }
}
