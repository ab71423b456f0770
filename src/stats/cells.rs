//! Contingency tables of one set of variables at a time.

use crate::data::{State, Table};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::ops::Range;

/// Cell numbers stay below this many per row, so that an array can count them.
const CELLS_PER_ROW: usize = 8;
/// Consecutive rows often share a cell; separate tallies keep their increments from waiting on
/// each other.
const TALLIES: usize = 4;

/// Each row's cell, as a number below `range`. Some numbers may be unused.
#[derive(Clone)]
pub struct Cells {
    pub of_row: Vec<u32>,
    pub range: usize,
}

impl Cells {
    /// Each row's cell of a set.
    pub fn of(table: &Table, variables: impl IntoIterator<Item = usize>) -> Self {
        let mut cells = Self::whole(table.rows());
        let columns = variables.into_iter().map(|variable| &table.columns[variable]);
        columns.for_each(|column| cells.refine(&column.cells, column.arity()));
        cells
    }

    /// The same with a number for every declared cell, which must be few enough to list. The last
    /// variable varies fastest.
    pub fn declared(table: &Table, variables: impl IntoIterator<Item = usize>) -> Self {
        let mut cells = Self::whole(table.rows());
        let columns = variables.into_iter().map(|variable| &table.columns[variable]);
        columns.for_each(|column| cells.split_all(&column.cells, column.arity()));
        cells
    }

    /// The one cell of the empty set.
    pub fn whole(rows: usize) -> Self {
        Self { of_row: vec![0; rows], range: 1 }
    }

    /// Whether each cell can be split into this many, with numbers that an array can count.
    pub fn has_room_for(&self, parts: usize) -> bool {
        self.range * parts <= (CELLS_PER_ROW * self.of_row.len()).min(u32::MAX as usize)
    }

    fn split_all(&mut self, states: &[State], arity: usize) {
        append_digits(&mut self.of_row, states, arity as u32);
        self.range *= arity;
    }

    /// Splits the cells by one more variable, given each row's state of it.
    pub fn refine(&mut self, states: &[State], arity: usize) {
        if !self.has_room_for(arity) {
            self.renumber();
        }
        if self.has_room_for(arity) {
            self.split_all(states, arity);
        } else {
            let mut numbers = FxHashMap::default();
            numbers.reserve(states.len().min(4 * self.range));
            for (cell, &state) in self.of_row.iter_mut().zip(states) {
                let next = numbers.len() as u32;
                *cell = *numbers.entry((*cell, state)).or_insert(next);
            }
            self.range = numbers.len();
        }
    }

    /// Leaves no number unused, and returns the cells' sizes.
    pub fn renumber(&mut self) -> Vec<u32> {
        let mut sizes = self.tally();
        if sizes.contains(&0) {
            let mut used = 0;
            let number = |&size: &u32| {
                used += u32::from(size > 0);
                used - u32::from(size > 0)
            };
            let numbers = sizes.iter().map(number).collect_vec();
            self.of_row.iter_mut().for_each(|cell| *cell = numbers[*cell as usize]);
            sizes.retain(|&size| size > 0);
            self.range = sizes.len();
        }
        sizes
    }

    /// The rows, cell by cell and otherwise in order, and where those of each filled cell lie.
    pub fn group(&self) -> (Vec<u32>, Vec<Range<usize>>) {
        let (mut next, mut filled, mut start) = (self.tally(), Vec::new(), 0);
        for next in &mut next {
            let end = start + std::mem::replace(next, start);
            filled.extend((end > start).then_some(start as usize..end as usize));
            start = end;
        }
        let mut rows = vec![0; self.of_row.len()];
        for (row, &cell) in (0..).zip(&self.of_row) {
            rows[next[cell as usize] as usize] = row;
            next[cell as usize] += 1;
        }
        (rows, filled)
    }

    /// What the rows of each cell weigh, given a weight for each row.
    pub fn weigh<W: Copy + Default + std::ops::AddAssign>(&self, weights: &[W]) -> Vec<W> {
        let mut sums = vec![W::default(); self.range];
        self.of_row.iter().zip(weights).for_each(|(&cell, &weight)| sums[cell as usize] += weight);
        sums
    }

    /// The number of rows in each cell.
    pub fn tally(&self) -> Vec<u32> {
        if self.range * TALLIES > self.of_row.len() {
            let mut counts = vec![0; self.range];
            self.of_row.iter().for_each(|&cell| counts[cell as usize] += 1);
            return counts;
        }
        let mut tallies = vec![[0u32; TALLIES]; self.range];
        let (groups, rest) = self.of_row.as_chunks::<TALLIES>();
        for group in groups {
            (0..TALLIES).for_each(|tally| tallies[group[tally] as usize][tally] += 1);
        }
        rest.iter().for_each(|&cell| tallies[cell as usize][0] += 1);
        tallies.iter().map(|tally| tally.iter().sum()).collect()
    }
}

crate::run::vectorised! {
    fn append_digits(cells: &mut [u32], states: &[State], arity: u32) {
        cells.iter_mut().zip(states).for_each(|(cell, &state)| *cell = *cell * arity + u32::from(state));
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use crate::testing::random_table;

    #[test]
    fn rows_share_a_cell_just_where_they_are_equal() {
        for rows in [6, 400] {
            let table = random_table(&mut seeded(3, 0), 8, rows);
            let states =
                |&row: &u32| table.columns.iter().map(|c| c.cells[row as usize]).collect_vec();
            let expected = (0..rows as u32).into_group_map_by(states).into_values().sorted();
            let (grouped, cells) = Cells::of(&table, 0..8).group();
            assert!(cells.into_iter().map(|cell| grouped[cell].to_vec()).sorted().eq(expected));
        }
    }
}
