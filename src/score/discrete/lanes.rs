//! Counting many sets in one pass.
//!
//! Each row is a vector with one *lane* for every state of every variable but its commonest. Adding
//! the rows of one cell of a set P, many lanes to an instruction, counts that cell of P ∪ {v} for
//! every v at once. Rows in which P's last variable has its commonest state are never visited: their
//! counts, like those of v's commonest state, are what is left of the smaller table.

use super::rows::Rows;
use super::terms::Tally;
use crate::stats::{Cells, Masked};
use std::ops::{AddAssign, Sub};

/// Lanes are added in blocks of this many.
pub const BLOCK: usize = 16;
/// Past this many states a variable's lanes are nearly all zeros, and a plain pass is quicker.
const MOST_STATES: usize = 48;

/// The narrowest integer that holds what all the rows weigh: the narrower, the quicker.
pub trait Count:
    Copy + Default + PartialEq + Send + Sync + AddAssign + Sub<Output = Self> + Into<Tally> + 'static
{
    fn from_tally(tally: Tally) -> Self;

    /// Adds each visit's row of `masks`, which are `stride` apart, to its cell's `width` sums.
    fn add_rows(sums: &mut [Self], width: usize, masks: &[i8], stride: usize, visits: Visits<Self>);

    /// Takes `part` from `whole`, lane by lane.
    fn subtract(whole: &mut [Self], part: &[Self]);
}

/// A row, and the place of its state among a variable's lanes.
#[derive(Clone, Copy, Default)]
pub struct Visit<T> {
    pub row: u32,
    pub lane: u16,
    weight: T,
}

impl<T: Count> Visit<T> {
    #[inline(always)]
    pub fn new(row: usize, lane: u16, tally: Tally) -> Self {
        Self { row: row as u32, lane, weight: T::from_tally(tally) }
    }
}

/// Some rows, which go to the cell `cell_of[row] * lanes + lane`, or to `lane` if there is no
/// `cell_of`.
pub struct Visits<'a, T> {
    rows: &'a [Visit<T>],
    cell_of: &'a [u32],
    lanes: usize,
}

macro_rules! count {
    ($($kind:ty),*) => {$(
        impl Count for $kind {
            #[inline(always)]
            fn from_tally(tally: Tally) -> Self {
                tally as Self
            }

            fn add_rows(sums: &mut [Self], width: usize, masks: &[i8], stride: usize, visits: Visits<Self>) {
                crate::run::vectorised! {
                    fn add(sums: &mut [$kind], width: usize, masks: &[i8], stride: usize, visits: Visits<$kind>) {
                        let (sums, blocks) = (sums.as_chunks_mut::<BLOCK>().0, width / BLOCK);
                        for &Visit { row, lane, weight } in visits.rows {
                            let cell = visits.cell_of.get(row as usize).map_or(0, |&cell| cell as usize * visits.lanes) + lane as usize;
                            let masks = masks[row as usize * stride..][..blocks * BLOCK].as_chunks::<BLOCK>().0;
                            for (sums, masks) in sums[cell * blocks..][..blocks].iter_mut().zip(masks) {
                                Masked::add_masked(sums, masks, weight);
                                // Or the compiler vectorises across blocks, with shuffles.
                                std::hint::black_box(());
                            }
                        }
                    }
                }
                add(sums, width, masks, stride, visits)
            }

            #[inline(always)]
            fn subtract(whole: &mut [Self], part: &[Self]) {
                whole.iter_mut().zip(part).for_each(|(whole, part)| *whole = whole.wrapping_sub(*part));
            }
        }
    )*};
}

count!(u16, u32, u64);

pub struct Lanes<T> {
    /// Positions before this have no lanes.
    pub first: usize,
    /// Each position's first lane, and then one more lane, which every row is in.
    pub offsets: Vec<usize>,
    /// Row by row, −1 in each lane that the row is in. A block past a row's end reads into the next,
    /// and its sums are ignored.
    masks: Vec<i8>,
    all_rows: Vec<Visit<T>>,
    /// By position: the rows that are not in the commonest state; `None` if memory is short.
    uncommon: Vec<Option<Vec<Visit<T>>>>,
}

/// The counts of a stem's cells, in the lanes from some position on.
pub struct Totals<T> {
    first_lane: usize,
    width: usize,
    sums: Vec<T>,
}

impl<T: Count> Lanes<T> {
    /// The first positions get no lanes if `bytes` would not hold them.
    pub fn new(rows: &Rows, bytes: usize) -> Self {
        let end = rows.arities.len();
        let mut room = bytes / 2 / rows.count().max(1);
        let fits = |&position: &usize| {
            room = room.saturating_sub(rows.arities[position]);
            rows.arities[position] <= MOST_STATES && room > 0
        };
        let first = (0..end).rev().take_while(fits).last().unwrap_or(end);
        let mut offsets = vec![0; first + 1];
        (first..end).for_each(|p| offsets.push(offsets[p] + rows.arities[p] - 1));

        let visit = |row: usize, lane| Visit::new(row, lane, rows.tallies[row]);
        let stride = offsets[end] + 1;
        let mut masks = vec![0; rows.count() * stride + BLOCK];
        masks.iter_mut().skip(stride - 1).step_by(stride).for_each(|mask| *mask = -1);
        let (mut room, mut uncommon) = (bytes / 2, vec![None; end]);
        for position in (0..end).rev() {
            let commonest = rows.commonest[position];
            let states =
                rows.columns[position].iter().enumerate().filter(|(_, s)| **s != commonest);
            let mut visits: Vec<_> = states
                .map(|(row, &state)| visit(row, state - u16::from(state > commonest)))
                .collect();
            for visit in visits.iter().filter(|_| position >= first) {
                masks[visit.row as usize * stride + offsets[position] + visit.lane as usize] = -1;
            }
            visits.shrink_to_fit();
            room = room.saturating_sub(size_of_val(&visits[..]));
            uncommon[position] = (room > 0).then_some(visits);
        }
        let all_rows = (0..rows.count()).map(|row| visit(row, 0)).collect();
        Self { first, offsets, masks, all_rows, uncommon }
    }

    pub fn bytes(&self) -> usize {
        let lists = self.uncommon.iter().flatten().chain([&self.all_rows]);
        self.masks.len() + lists.map(|visits| size_of_val(&visits[..])).sum::<usize>()
    }

    /// How many rows a split by this position visits; `None` if it cannot be split by.
    pub fn visits(&self, position: usize) -> Option<usize> {
        self.uncommon[position].as_ref().map(Vec::len)
    }

    /// The number of lanes from a position's first, with the one that every row is in.
    pub fn lanes_from(&self, position: usize) -> usize {
        self.offsets[self.offsets.len() - 1] + 1 - self.offsets[position]
    }

    /// Adds rows to `sums`, and returns how many lanes each cell has there.
    fn add(&self, sums: &mut Vec<T>, cells: usize, from: usize, visits: Visits<T>) -> usize {
        let width = self.lanes_from(from).next_multiple_of(BLOCK);
        sums.clear();
        sums.resize(cells * visits.lanes * width, T::default());
        T::add_rows(sums, width, &self.masks[self.offsets[from]..], self.lanes_from(0), visits);
        width
    }

    /// Counts rows whose `lane` is their cell. A cell's lanes are padded to whole blocks.
    pub fn add_to_cells(&self, sums: &mut Vec<T>, cells: usize, from: usize, rows: &[Visit<T>]) {
        self.add(sums, cells, from, Visits { rows, cell_of: &[], lanes: 1 });
    }

    pub fn totals(&self, cells: &Cells, from: usize) -> Totals<T> {
        let (mut sums, visits) =
            (Vec::new(), Visits { rows: &self.all_rows, cell_of: &cells.of_row, lanes: 1 });
        let width = self.add(&mut sums, cells.range, from, visits);
        Totals { first_lane: self.offsets[from], width, sums }
    }

    /// Splits a stem's cells by the position `by`, which has `arity` states. Calls `visit` with the
    /// lanes from the position `from` of each cell that is not empty; the last is the cell's weight.
    #[inline]
    pub fn split(
        &self,
        (cells, totals): (&Cells, &Totals<T>),
        (by, arity): (usize, usize),
        from: usize,
        sums: &mut Vec<T>,
        mut visit: impl FnMut(&[T]),
    ) {
        let rows = self.uncommon[by].as_deref().unwrap_or_default();
        let visits = Visits { rows, cell_of: &cells.of_row, lanes: arity - 1 };
        let (width, lanes) = (self.add(sums, cells.range, from, visits), self.lanes_from(from));
        let parts_end = sums.len();
        sums.resize(parts_end + lanes, T::default());
        let (parts, rest) = sums.split_at_mut(parts_end);
        let mut parts = parts.chunks_exact(width);
        for total in totals.sums.chunks_exact(totals.width) {
            rest.copy_from_slice(&total[self.offsets[from] - totals.first_lane..][..lanes]);
            for part in
                parts.by_ref().take(arity - 1).filter(|part| part[lanes - 1] != T::default())
            {
                T::subtract(rest, part);
                visit(&part[..lanes]);
            }
            if rest[lanes - 1] != T::default() {
                visit(rest);
            }
        }
    }
}

impl<T> Totals<T> {
    pub fn has_lane(&self, lane: usize) -> bool {
        self.first_lane <= lane
    }
}
