//! Counting P ∪ {v} by one pass for each v, which is quicker than lanes when cells are mostly empty.
//!
//! A row that is alone in its cell of P is alone in its cell of every superset, and is not visited.

use super::lanes::Count;
use super::terms::{CellTerms, Tally};
use crate::data::State;
use crate::stats::Cells;

/// The most cells of P ∪ {v} that are counted in an array.
const MOST_CELLS: usize = 1 << 22;

/// The rows of one prefix P.
#[derive(Default)]
pub struct Passes<T> {
    shared: Vec<Shared<T>>,
    /// The number of cells that hold several rows.
    shared_cells: usize,
    /// How many rows are alone and weigh exactly 1, and what the others that are alone weigh.
    ones: u32,
    alone: Vec<Tally>,
    /// All 0 between passes.
    counts: Vec<T>,
    touched: Vec<u32>,
}

#[derive(Clone, Copy, Default)]
struct Shared<T> {
    row: u32,
    cell: u32,
    weight: T,
}

impl<T: Count> Passes<T> {
    pub fn prepare(&mut self, cells: &Cells, tallies: &[Tally]) {
        // 0 stands for a cell with one row.
        let (mut numbers, mut count) = (cells.tally(), 0);
        for number in &mut numbers {
            count += u32::from(*number > 1);
            *number = if *number > 1 { count } else { 0 };
        }
        self.shared.resize(tallies.len(), Shared::default());
        self.alone.resize(tallies.len(), 0);
        let (mut shared, mut alone) = (0, 0);
        for (row, (&cell, &tally)) in cells.of_row.iter().zip(tallies).enumerate() {
            // Written to both lists and kept in one, since a branch would be mispredicted.
            let number = numbers[cell as usize];
            let (cell, weight) = (number.wrapping_sub(1), T::from_tally(tally));
            self.shared[shared] = Shared { row: row as u32, cell, weight };
            self.alone[alone] = tally;
            shared += usize::from(number > 0);
            alone += usize::from((number == 0) & (tally != 1));
        }
        self.shared.truncate(shared);
        self.alone.truncate(alone);
        self.touched.resize(shared, 0);
        (self.shared_cells, self.ones) = (count as usize, (tallies.len() - shared - alone) as u32);
    }

    /// The rows that share a cell, each with that cell, and the number of such cells.
    pub fn shared_rows(&self) -> (impl Iterator<Item = (u32, u32)>, usize) {
        (self.shared.iter().map(|shared| (shared.row, shared.cell)), self.shared_cells)
    }

    /// The terms and the filled cells of the rows that are alone.
    pub fn alone(&self, terms: &CellTerms) -> (i64, u32) {
        let ones = (terms.get(1) * i64::from(self.ones), terms.fills(1) * self.ones);
        self.alone.iter().fold(ones, |sums, &tally| terms.add(sums, tally))
    }

    /// The terms and the filled cells of the other rows; `None` if there are too many cells.
    pub fn shared(
        &mut self,
        states: &[State],
        arity: usize,
        terms: &CellTerms,
    ) -> Option<(i64, u32)> {
        let cells = Some(self.shared_cells * arity).filter(|&cells| cells <= MOST_CELLS)?;
        if self.counts.len() < cells {
            self.counts.resize(cells, T::default());
        }
        let (counts, touched, mut filled) = (&mut self.counts[..], &mut self.touched[..], 0);
        for &Shared { row, cell, weight } in &self.shared {
            let cell = cell * arity as u32 + u32::from(states[row as usize]);
            let count = &mut counts[cell as usize];
            touched[filled] = cell;
            filled += usize::from(*count == T::default());
            *count += weight;
        }
        let tallies =
            touched[..filled].iter().map(|&cell| std::mem::take(&mut counts[cell as usize]));
        Some(tallies.fold((0, 0), |sums, tally| terms.add(sums, tally.into())))
    }
}
