//! Discrete scores near one family: its contingency table, split by every other variable at once.
//!
//! A row is a vector of bytes, with a lane for each state but the first of each variable, so adding
//! the rows of a cell counts that cell for all the variables. The largest cell is never visited:
//! it is what the others leave of the whole. Weighted rows take one pass for each variable.

use super::query::{Additions, Query};
use super::strata::{Strata, weight};
use crate::data::Table;
use crate::graph::VarSet;
use crate::score::discrete::Discrete;
use crate::score::discrete::terms::{CellTerms, Tally};
use itertools::Itertools;
use std::ops::Range;
use std::sync::Arc;

const WIDTH: usize = 64;
/// A variable with more states than this is left to the scorer.
const MOST_STATES: usize = 48;

pub struct Indicators {
    /// By arity. Those with too many states are left out.
    variables: Vec<usize>,
    runs: Vec<Run>,
    lanes: usize,
    /// By block of lanes and then by row. Empty if rows are weighted or memory is short.
    blocks: Vec<Vec<[u8; WIDTH]>>,
    totals: Vec<u32>,
}

/// The variables of one arity. Their lanes go state by state.
struct Run {
    arity: usize,
    places: Range<usize>,
    first_lane: usize,
}

/// For one set S and each variable v, the parts of f(S ∪ {v}).
struct Sums {
    cells: f64,
    terms: Vec<Arc<CellTerms>>,
    sums: Vec<i64>,
    filled: Vec<u32>,
    /// Cells of one row, which no variable splits.
    singles: u32,
    rest: Vec<u32>,
}

impl Indicators {
    pub fn new(table: &Table, bytes: usize) -> Self {
        let arity = |&v: &usize| table.columns[v].arity();
        let narrow = (0..table.variables()).filter(|v| (1..=MOST_STATES).contains(&arity(v)));
        let variables = narrow.sorted_by_key(arity).collect_vec();
        let (mut runs, mut place, mut lanes) = (Vec::new(), 0, 0);
        for (count, arity) in variables.iter().map(arity).dedup_with_count() {
            runs.push(Run { arity, places: place..place + count, first_lane: lanes });
            place += count;
            lanes += count * (arity - 1);
        }
        let lanes = lanes.max(1).next_multiple_of(WIDTH);
        let mut indicators =
            Self { variables, runs, lanes, blocks: Vec::new(), totals: Vec::new() };
        if table.design.weights.is_none() && lanes * table.rows() <= bytes {
            indicators.fill(table);
        }
        indicators
    }

    fn fill(&mut self, table: &Table) {
        self.blocks = vec![vec![[0; WIDTH]; table.rows()]; self.lanes / WIDTH];
        for Run { arity, places, first_lane } in &self.runs {
            for (offset, &variable) in self.variables[places.clone()].iter().enumerate() {
                for state in 1..*arity {
                    let lane = first_lane + (state - 1) * places.len() + offset;
                    let rows =
                        self.blocks[lane / WIDTH].iter_mut().zip(&table.columns[variable].cells);
                    rows.for_each(|(row, &cell)| {
                        row[lane % WIDTH] = u8::from(cell as usize == state)
                    });
                }
            }
        }
        self.totals = vec![0; self.lanes];
        add_rows(&self.blocks, &(0..table.rows() as u32).collect_vec(), &mut self.totals);
    }

    pub fn cost(&self, rows: usize, parents: usize) -> usize {
        let by_row =
            if self.blocks.is_empty() { 4 * self.variables.len() } else { self.lanes / 32 };
        let cells = rows.min(4 << parents.min(20));
        rows * (by_row + 16 + parents) + 8 * cells * (self.lanes + self.variables.len())
    }

    /// Variables that it cannot score go to `left_over`.
    pub fn additions(
        &self,
        discrete: &Discrete,
        query: Query,
        must_stop: &dyn Fn() -> bool,
        left_over: &mut Vec<usize>,
    ) -> Additions {
        let table = discrete.table;
        let parents: VarSet = query.parents.iter().copied().collect();
        let strata = Strata::new(discrete, query);
        let mut sums =
            [parents.with(query.child), parents].map(|set| Sums::new(self, discrete, &set));
        if self.blocks.is_empty() {
            self.count_by_variable(discrete, &strata, &mut sums, |v| {
                query.admits(v) && !must_stop()
            });
        } else {
            self.count_by_lanes(&strata, &mut sums);
        }
        let score = strata.score(discrete, sums[0].cells, sums[1].cells);
        let mut gains = Vec::new();
        for (index, run) in self.runs.iter().enumerate() {
            for place in run.places.clone() {
                let [family, parents] = sums.each_ref().map(|own| {
                    let terms = &own.terms[index];
                    terms.finish(own.sums[place] + i64::from(own.singles) * terms.get(1))
                });
                let (variable, gain) = (self.variables[place], family - parents - score);
                let was_counted = sums[0].filled[place] + sums[0].singles > 0;
                if gain > query.floor && was_counted && query.admits(variable) {
                    gains.push((variable, gain));
                }
            }
        }
        if self.variables.len() < table.variables() {
            left_over.extend(table.columns.iter().positions(|column| column.arity() > MOST_STATES));
        }
        Additions { score, gains }
    }

    fn count_by_lanes(&self, strata: &Strata, [family, parents]: &mut [Sums; 2]) {
        let (mut left, mut counts) = (self.totals.clone(), vec![0; self.lanes]);
        let mut take = |rows: &[u32], is_last: bool, counts: &mut [u32]| {
            if is_last {
                return counts.copy_from_slice(&left);
            }
            add_rows(&self.blocks, rows, counts);
            left.iter_mut().zip(&*counts).for_each(|(left, count)| *left -= count);
        };
        take(&strata.rows[strata.left_out.clone()], false, &mut counts);
        let mut together = counts.clone();
        for (index, stratum) in strata.cells.iter().enumerate() {
            together.fill(0);
            for (place, cell) in stratum.iter().enumerate() {
                let is_last = index + 1 == strata.cells.len() && place + 1 == stratum.len();
                take(&strata.rows[cell.clone()], is_last, &mut counts);
                family.add(&self.runs, cell.len() as u32, &counts);
                together.iter_mut().zip(&counts).for_each(|(sum, count)| *sum += count);
            }
            parents.add(&self.runs, stratum.iter().map(|cell| cell.len() as u32).sum(), &together);
        }
    }

    fn count_by_variable(
        &self,
        discrete: &Discrete,
        strata: &Strata,
        [family, parents]: &mut [Sums; 2],
        wanted: impl Fn(usize) -> bool,
    ) {
        let weights = strata.rows.iter().map(|&row| weight(discrete, row)).collect_vec();
        for (index, run) in self.runs.iter().enumerate() {
            for place in run.places.clone().filter(|&place| wanted(self.variables[place])) {
                let states = &discrete.table.columns[self.variables[place]].cells;
                let record = |own: &mut Sums, tallies: &mut [Tally]| {
                    for tally in tallies.iter_mut().map(std::mem::take) {
                        own.sums[place] += own.terms[index].get(tally);
                        own.filled[place] += u32::from(tally > 0);
                    }
                };
                let (mut tallies, mut together) = ([0; MOST_STATES], [0; MOST_STATES]);
                let (tallies, together) = (&mut tallies[..run.arity], &mut together[..run.arity]);
                for stratum in &strata.cells {
                    for cell in stratum {
                        for (&row, weight) in
                            strata.rows[cell.clone()].iter().zip(&weights[cell.clone()])
                        {
                            tallies[states[row as usize] as usize] += weight;
                        }
                        together.iter_mut().zip(&*tallies).for_each(|(sum, tally)| *sum += tally);
                        record(family, tallies);
                    }
                    record(parents, together);
                }
            }
        }
    }
}

impl Sums {
    fn new(indicators: &Indicators, discrete: &Discrete, set: &VarSet) -> Self {
        let (cells, n) = (discrete.cells(set), indicators.variables.len());
        let terms = |run: &Run| discrete.terms.for_cells(cells * run.arity as f64);
        let terms = indicators.runs.iter().map(terms).collect();
        Self { cells, terms, sums: vec![0; n], filled: vec![0; n], singles: 0, rest: vec![0; n] }
    }

    /// Adds a cell of S with so many rows, and these counts in the lanes.
    fn add(&mut self, runs: &[Run], size: u32, counts: &[u32]) {
        if size == 1 {
            self.singles += 1;
            return;
        }
        for (Run { arity, places, first_lane }, terms) in runs.iter().zip(&self.terms) {
            let (sums, filled) = (&mut self.sums[places.clone()], &mut self.filled[places.clone()]);
            let rest = &mut self.rest[places.clone()];
            rest.fill(size);
            for counts in counts[*first_lane..].chunks(places.len()).take(arity - 1) {
                rest.iter_mut().zip(counts).for_each(|(rest, count)| *rest -= count);
                add_terms(terms, size, counts, sums, filled);
            }
            add_terms(terms, size, rest, sums, filled);
        }
    }
}

crate::run::vectorised! {
    fn add_terms(terms: &CellTerms, size: u32, counts: &[u32], sums: &mut [i64], filled: &mut [u32]) {
        filled.iter_mut().zip(counts).for_each(|(filled, &count)| *filled += u32::from(count > 0));
        let lanes = sums.iter_mut().zip(counts);
        match terms.listed_up_to(size.into()) {
            Some(listed) => lanes.for_each(|(sum, &count)| *sum += listed(count.into())),
            None => lanes.for_each(|(sum, &count)| *sum += terms.get(count.into())),
        }
    }
}

crate::run::vectorised! {
    /// Sets `counts` to the sum of the rows.
    fn add_rows(blocks: &[Vec<[u8; WIDTH]>], rows: &[u32], counts: &mut [u32]) {
        counts.fill(0);
        for (block, counts) in blocks.iter().zip(counts.as_chunks_mut::<WIDTH>().0) {
            // A byte holds the sum of this many rows, so bytes can be added eight to a word.
            for rows in rows.chunks(u8::MAX as usize) {
                let mut sum = [0u64; WIDTH / 8];
                for &row in rows {
                    let words: [u64; WIDTH / 8] = bytemuck::cast(block[row as usize]);
                    sum = std::array::from_fn(|word| sum[word] + words[word]);
                }
                let bytes: [u8; WIDTH] = bytemuck::cast(std::hint::black_box(sum));
                counts.iter_mut().zip(bytes).for_each(|(count, byte)| *count += u32::from(byte));
            }
        }
    }
}
