//! The order within each layer: barycentre sweeps and swaps of neighbours, from several starts.

use super::layers::{Layers, Slot};
use crate::run::{Control, seeded};
use itertools::Itertools;
use rand::seq::SliceRandom;

/// Sweeps from one start, alternately down and up; more rarely help.
const SWEEPS: usize = 12;
/// Starts times slots, so that a huge graph gets one start and a small one the most.
const START_BUDGET: usize = 8000;
const MOST_STARTS: usize = 40;

/// Comparisons that are made even after the run has stopped, and the most that are ever made:
/// some hundredths and some tenths of a second.
const ASSURED_WORK: usize = 10_000_000;
const MOST_WORK: usize = 100_000_000;

/// The work spent on untangling, which several drawings may share. Any order gives a true drawing,
/// so running out costs only crossings.
pub struct Effort<'a> {
    spent: usize,
    control: &'a Control,
}

impl<'a> Effort<'a> {
    pub fn new(control: &'a Control) -> Self {
        Self { spent: 0, control }
    }

    fn is_spent(&self) -> bool {
        self.spent > MOST_WORK || self.spent > ASSURED_WORK && self.control.stopped().is_some()
    }
}

/// Reorders the rows so that few edges cross.
pub fn untangle(layers: &mut Layers, effort: &mut Effort) {
    let slots = &layers.slots;
    let mut rows = layers.rows.clone();
    let mut position = vec![0; slots.len()];
    let mut fewest = usize::MAX;
    let mut random = seeded(0, 0);
    for _ in 0..(START_BUDGET / slots.len()).clamp(1, MOST_STARTS) {
        rows.iter().for_each(|row| number(row, &mut position));
        for sweep in 0..SWEEPS {
            let downwards = sweep % 2 == 0;
            for step in 0..rows.len() {
                let layer = if downwards { step } else { rows.len() - 1 - step };
                sort_by_barycentre(&mut rows[layer], slots, downwards, &mut position);
            }
            for row in &mut rows {
                swap_neighbours(row, slots, &mut position, effort);
                // Sorting the row and counting its crossings.
                effort.spent += row.len() * (8 + row.len() / 64);
            }
            let crossings = rows.iter().map(|row| crossings_below(row, slots, &position)).sum();
            if crossings < fewest {
                fewest = crossings;
                layers.rows.clone_from(&rows);
            }
            if fewest == 0 || effort.is_spent() {
                return;
            }
        }
        rows.iter_mut().for_each(|row| row.shuffle(&mut random));
    }
}

fn number(row: &[usize], position: &mut [usize]) {
    row.iter().enumerate().for_each(|(index, &slot)| position[slot] = index);
}

/// Slots with no link on the fixed side keep their places.
fn sort_by_barycentre(row: &mut [usize], slots: &[Slot], downwards: bool, position: &mut [usize]) {
    let links = |slot: usize| if downwards { &slots[slot].above } else { &slots[slot].below };
    let barycentre = |slot: usize| {
        links(slot).iter().map(|&other| position[other] as f64).sum::<f64>()
            / links(slot).len() as f64
    };
    let linked = row.iter().copied().filter(|&slot| !links(slot).is_empty());
    let sorted = linked.sorted_by(|&a, &b| barycentre(a).total_cmp(&barycentre(b)));
    for (place, slot) in row.iter_mut().filter(|slot| !links(**slot).is_empty()).zip(sorted) {
        *place = slot;
    }
    number(row, position);
}

fn swap_neighbours(row: &mut [usize], slots: &[Slot], position: &mut [usize], effort: &mut Effort) {
    let links = |slot: usize| slots[slot].above.len() + slots[slot].below.len();
    let crossings = |left: usize, right: usize| {
        let (left, right) = (&slots[left], &slots[right]);
        crossed(&left.above, &right.above, position) + crossed(&left.below, &right.below, position)
    };
    for start in 1..row.len() {
        if effort.spent > MOST_WORK {
            break;
        }
        let mut at = start;
        while at > 0 {
            effort.spent += links(row[at]) * links(row[at - 1]);
            if crossings(row[at], row[at - 1]) >= crossings(row[at - 1], row[at]) {
                break;
            }
            row.swap(at - 1, at);
            at -= 1;
        }
    }
    number(row, position);
}

/// Crossings between the links of a slot and those of one to its right.
fn crossed(left: &[usize], right: &[usize], position: &[usize]) -> usize {
    left.iter().map(|&a| right.iter().filter(|&&b| position[a] > position[b]).count()).sum()
}

fn crossings_below(row: &[usize], slots: &[Slot], position: &[usize]) -> usize {
    let mut ends: Vec<usize> = Vec::new();
    let mut crossings = 0;
    for &slot in row {
        for end in slots[slot].below.iter().map(|&other| position[other]).sorted() {
            let at = ends.partition_point(|&earlier| earlier <= end);
            crossings += ends.len() - at;
            ends.insert(at, end);
        }
    }
    crossings
}

#[cfg(test)]
mod tests {
    use super::super::geometry::Size;
    use super::super::layers::assign;
    use super::*;

    fn crossings_left(boxes: usize, edges: &[(usize, usize)]) -> usize {
        let boxes = vec![Size { width: 9.0, height: 9.0 }; boxes];
        let mut layers = Layers::new(&boxes, edges, &assign(&boxes, edges, &[], 1e9));
        untangle(&mut layers, &mut Effort::new(&Control::default()));
        let mut position = vec![0; layers.slots.len()];
        layers.rows.iter().for_each(|row| number(row, &mut position));
        layers.rows.iter().map(|row| crossings_below(row, &layers.slots, &position)).sum()
    }

    #[test]
    fn leaves_only_the_crossings_that_must_be() {
        assert_eq!(crossings_left(7, &[(0, 1), (0, 2), (2, 3), (1, 4), (2, 5), (1, 6)]), 0);
        assert_eq!(crossings_left(4, &[(0, 2), (0, 3), (1, 2), (1, 3)]), 1);
    }
}
