//! Counting many sets in one pass.
//!
//! Each row is a vector of bytes with one *lane* for every state of every variable. Adding the rows
//! of one cell of a set P, 32 lanes to an instruction, counts that cell of P ∪ {v} for every v at
//! once. Rows in which P's last variable has its commonest state are never visited: their counts
//! are what is left of the smaller table.

use super::{Counter, State, Table};
use itertools::Itertools;
use std::ops::Range;

const WIDTH: usize = 32;
/// Past this many states a variable's lanes are nearly all zeros, and a plain pass is quicker.
const MOST_STATES: usize = 48;
/// The most counts that one [`Strata`] may hold.
const MOST_TOTALS: usize = 1 << 22;

/// Lanes are bytes, added eight to a word: no sum is let grow to a carry.
type Block = [u64; WIDTH / 8];

/// The lanes of some variables, which are known here by their position in a list.
pub struct Lanes<'a> {
    table: &'a Table,
    columns: &'a [usize],
    /// Positions before this have no lanes.
    first: usize,
    /// Each position's first lane, and then the number of lanes.
    offsets: Vec<usize>,
    /// By block and then by row.
    blocks: Vec<Vec<Block>>,
    /// By position: the rows that are not in the commonest state, grouped by state.
    uncommon: Vec<Vec<u32>>,
}

/// The cells of a set, each with its count in every lane.
pub struct Strata {
    of_row: Vec<u32>,
    sizes: Vec<u32>,
    first_block: usize,
    totals: Vec<u32>,
}

impl<'a> Lanes<'a> {
    /// `columns` must be in order of falling arity. The first get no lanes if `budget` bytes
    /// would not hold them.
    pub fn new(table: &'a Table, columns: &'a [usize], budget: usize) -> Self {
        let arity = |position: usize| table.columns[columns[position]].arity();
        let mut room = budget / table.rows().max(1);
        let fits = |&position: &usize| {
            room = room.saturating_sub(arity(position));
            arity(position) <= MOST_STATES && room >= WIDTH
        };
        let first = (0..columns.len()).rev().take_while(fits).last().unwrap_or(columns.len());
        let mut offsets = vec![0; first + 1];
        (first..columns.len()).for_each(|p| offsets.push(offsets[p] + arity(p)));

        let mut blocks =
            vec![vec![Block::default(); table.rows()]; offsets[columns.len()].div_ceil(WIDTH)];
        for position in first..columns.len() {
            for (row, &state) in table.columns[columns[position]].cells.iter().enumerate() {
                let lane = offsets[position] + state as usize;
                blocks[lane / WIDTH][row][lane % WIDTH / 8] |= 1 << (lane % 8 * 8);
            }
        }
        let uncommon = columns.iter().map(|&column| uncommon_rows(table, column)).collect();
        Self { table, columns, first, offsets, blocks, uncommon }
    }

    /// The first position that has lanes.
    pub fn first(&self) -> usize {
        self.first
    }

    /// The first lane of a position, or the number of lanes for the position past the last.
    pub fn offset(&self, position: usize) -> usize {
        self.offsets[position]
    }

    pub fn bytes(&self) -> usize {
        self.blocks.len() * WIDTH * self.table.rows()
            + self.uncommon.iter().map(|rows| 4 * rows.len()).sum::<usize>()
    }

    /// Counts the cells of `set` in the lanes of the positions from `from`, unless there are too
    /// many cells for that to pay.
    pub fn strata(&self, set: impl Iterator<Item = usize>, from: usize) -> Option<Strata> {
        let mut cells = Counter::new(self.table).cells(set.map(|position| self.columns[position]));
        let sizes = cells.renumber();
        let first_block = self.offsets[from] / WIDTH;
        let width = (self.blocks.len() - first_block) * WIDTH;
        if width == 0 || cells.range * width > MOST_TOTALS {
            return None;
        }
        let all_rows = 0..self.table.rows() as u32;
        let (rows, runs) = group_by_cell(all_rows, &cells.of_row, &sizes);
        let mut totals = vec![0; cells.range * width];
        for (total, run) in totals.chunks_mut(width).zip(runs).filter(|(_, run)| run.len() > 1) {
            add_rows(&self.blocks[first_block..], &rows[run], total);
        }
        Some(Strata { of_row: cells.of_row, sizes, first_block, totals })
    }

    /// Splits the strata by the variable at `split`. For each cell with several rows, calls `visit`
    /// with their number and their counts in the lanes of the positions from `from`. Returns how
    /// many cells hold a single row.
    pub fn split(
        &self,
        strata: &Strata,
        split: usize,
        from: usize,
        mut visit: impl FnMut(u32, &[u32]),
    ) -> u32 {
        let first_block = self.offsets[from] / WIDTH;
        let blocks = &self.blocks[first_block..];
        let lanes =
            self.offsets[from] % WIDTH..self.offsets[self.columns.len()] - first_block * WIDTH;
        let states: &[State] = &self.table.columns[self.columns[split]].cells;
        let uncommon = self.uncommon[split].iter().copied();
        let (rows, runs) = group_by_cell(uncommon, &strata.of_row, &strata.sizes);

        let mut singles = 0;
        let mut emit = |size: u32, counts: &[u32]| match size {
            0 => {}
            1 => singles += 1,
            _ => visit(size, &counts[lanes.clone()]),
        };
        let mut counts = vec![0; blocks.len() * WIDTH];
        let mut rest = counts.clone();
        let totals = strata.totals.chunks(strata.totals.len() / strata.sizes.len());
        for ((total, &size), run) in totals.zip(&strata.sizes).zip(runs) {
            let mut rows = &rows[run];
            let total = &total[(first_block - strata.first_block) * WIDTH..];
            if size == 1 || rows.is_empty() {
                emit(size, total);
                continue;
            }
            let common = size - rows.len() as u32;
            rest.copy_from_slice(total);
            while let (Some(&head), Some(&last)) = (rows.first(), rows.last()) {
                let same = |row: &u32| states[*row as usize] == states[head as usize];
                let run;
                (run, rows) = rows.split_at(if same(&last) {
                    rows.len()
                } else {
                    rows.partition_point(same)
                });
                add_rows(blocks, run, &mut counts);
                rest.iter_mut().zip(&counts).for_each(|(left, count)| *left -= count);
                emit(run.len() as u32, &counts);
            }
            emit(common, &rest);
        }
        singles
    }
}

fn uncommon_rows(table: &Table, column: usize) -> Vec<u32> {
    let cells = Counter::new(table).cells([column]);
    let (mut rows, runs) = group_by_cell(0..table.rows() as u32, &cells.of_row, &cells.tally());
    rows.drain(runs.into_iter().max_by_key(|run| run.len()).unwrap_or_default());
    rows.shrink_to_fit();
    rows
}

/// Some of the rows, grouped by cell in their given order, and where each cell's group lies.
fn group_by_cell(
    rows: impl Iterator<Item = u32>,
    cell_of: &[u32],
    sizes: &[u32],
) -> (Vec<u32>, Vec<Range<usize>>) {
    let mut end = 0;
    let starts = sizes.iter().map(|&size| {
        end += size as usize;
        end - size as usize
    });
    let mut runs = starts.map(|start| start..start).collect_vec();
    let mut grouped = vec![0; cell_of.len()];
    for row in rows {
        let run = &mut runs[cell_of[row as usize] as usize];
        grouped[run.end] = row;
        run.end += 1;
    }
    (grouped, runs)
}

crate::run::vectorised! {
    /// Sets `counts` to the sum of the rows.
    fn add_rows(blocks: &[Vec<Block>], rows: &[u32], counts: &mut [u32]) {
        counts.fill(0);
        // A byte holds the sum of this many rows.
        for rows in rows.chunks(u8::MAX as usize) {
            for (block, counts) in blocks.iter().zip(counts.as_chunks_mut::<WIDTH>().0) {
                let mut sum = Block::default();
                for &row in rows {
                    let lanes = block[row as usize];
                    sum = std::array::from_fn(|word| sum[word] + lanes[word]);
                }
                // Through memory, or the compiler splits the sum above into narrow registers.
                let bytes = std::hint::black_box(sum.map(u64::to_le_bytes));
                counts.iter_mut().zip(bytes.as_flattened()).for_each(|(count, &byte)| *count += u32::from(byte));
            }
        }
    }
}
