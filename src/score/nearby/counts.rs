//! Discrete scores near one family: its contingency table, split by every other variable at once.
//!
//! A row is a vector of bytes, with a lane for each state but the first of each variable, so adding
//! the rows of a cell counts that cell for all the variables. The largest cell is never visited:
//! it is what the others leave of the whole. Weighted rows are added in stretches of one weight,
//! which in a table that EM has completed are long.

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
/// A byte holds the sum of this many rows, so bytes can be added eight to a word.
const MOST_SUMMED: usize = u8::MAX as usize;
/// A variable with more states than this is left to the scorer.
const MOST_STATES: usize = 48;

pub struct Indicators {
    /// By arity. Those with too many states are left out.
    variables: Vec<usize>,
    runs: Vec<Run>,
    lanes: usize,
    /// By block of lanes and then by row. Empty if memory is short.
    blocks: Vec<Vec<[u8; WIDTH]>>,
    totals: Vec<u32>,
    /// How many stretches of one weight the rows make, if they are weighted.
    stretches: Option<usize>,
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
        let stretches = table.design.weights.as_ref().map(|own| own.of_row.iter().dedup().count());
        let mut indicators =
            Self { variables, runs, lanes, blocks: Vec::new(), totals: Vec::new(), stretches };
        if lanes * table.rows() <= bytes {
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
        let weighing = self.stretches.map_or(0, |count| rows.min(count + cells) * self.lanes / 4);
        rows * (by_row + 16 + parents) + weighing + 8 * cells * (self.lanes + self.variables.len())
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
        } else if let Some(weights) = self.stretches.and(discrete.tallies.as_ref()) {
            self.weigh_by_lanes(&strata, weights, &mut sums);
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

    fn weigh_by_lanes(
        &self,
        strata: &Strata,
        weights: &[Tally],
        [family, parents]: &mut [Sums; 2],
    ) {
        let (mut tallies, mut together) = (vec![0; self.lanes], vec![0; self.lanes]);
        for stratum in &strata.cells {
            together.fill(0);
            let mut whole = 0;
            for rows in stratum.iter().map(|cell| &strata.rows[cell.clone()]) {
                let size = weigh_rows(&self.blocks, rows, weights, &mut tallies);
                family.add_weighed(&self.runs, size, &tallies);
                together.iter_mut().zip(&tallies).for_each(|(sum, tally)| *sum += tally);
                whole += size;
            }
            parents.add_weighed(&self.runs, whole, &together);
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

    /// The same for weighted rows. Their terms are dear, and most variables do not split a small cell.
    fn add_weighed(&mut self, runs: &[Run], size: Tally, tallies: &[Tally]) {
        for (Run { arity, places, first_lane }, terms) in runs.iter().zip(&self.terms) {
            let unsplit = terms.get(size);
            let term = |tally: Tally| if tally == size { unsplit } else { terms.get(tally) };
            for (offset, place) in places.clone().enumerate() {
                let lanes = (0..arity - 1).map(|state| first_lane + state * places.len() + offset);
                let add = |(sum, rest), tally: Tally| (sum + term(tally), rest - tally);
                let (sum, rest) = lanes.map(|lane| tallies[lane]).fold((0, size), add);
                self.sums[place] += sum + term(rest);
                self.filled[place] += 1;
            }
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
            for rows in rows.chunks(MOST_SUMMED) {
                let bytes = sum_of(block, rows);
                counts.iter_mut().zip(bytes).for_each(|(count, byte)| *count += u32::from(byte));
            }
        }
    }
}

crate::run::vectorised! {
    /// Sets `tallies` to the weighted sum of the rows, and returns what they weigh.
    fn weigh_rows(blocks: &[Vec<[u8; WIDTH]>], rows: &[u32], weights: &[Tally], tallies: &mut [Tally]) -> Tally {
        tallies.fill(0);
        let mut size = 0;
        for stretch in rows.chunk_by(|&a, &b| weights[a as usize] == weights[b as usize]) {
            let weight = weights[stretch[0] as usize];
            size += weight * stretch.len() as Tally;
            for (block, tallies) in blocks.iter().zip(tallies.as_chunks_mut::<WIDTH>().0) {
                for rows in stretch.chunks(MOST_SUMMED) {
                    let bytes = sum_of(block, rows);
                    tallies.iter_mut().zip(bytes).for_each(|(tally, byte)| *tally += weight * Tally::from(byte));
                }
            }
        }
        size
    }
}

#[inline(always)]
fn sum_of(block: &[[u8; WIDTH]], rows: &[u32]) -> [u8; WIDTH] {
    let mut sum = [0u64; WIDTH / 8];
    for &row in rows {
        let words: [u64; WIDTH / 8] = bytemuck::cast(block[row as usize]);
        sum = std::array::from_fn(|word| sum[word] + words[word]);
    }
    bytemuck::cast(std::hint::black_box(sum))
}
