//! The bulk of a pivot: taking multiples of the pivot row from the other rows.
//!
//! Threads take strips of columns, not of rows, so every sum has the same order on any number of them.

use super::cells::LANES;
use crate::exact::tuning::lp::CELLS_TO_SHARE;

/// A row, or a strip of it, and the multiple of the pivot row that it loses.
pub struct Target<'a> {
    pub factor: f64,
    pub cells: &'a mut [f64],
}

/// `products`, unless empty, gains each row as it was, times its factor.
pub fn eliminate(targets: &mut [Target], pivot_row: &[f64], products: &mut [f64]) {
    in_strips(targets, pivot_row, products, rayon::current_num_threads());
}

fn in_strips(targets: &mut [Target], pivot_row: &[f64], products: &mut [f64], threads: usize) {
    if threads == 1 || targets.len() * pivot_row.len() < CELLS_TO_SHARE {
        return subtract_multiples(targets, pivot_row, products);
    }
    let others = threads / 2;
    let middle = (pivot_row.len() * (threads - others) / threads).next_multiple_of(LANES);
    let mut rest = Vec::with_capacity(targets.len());
    for target in targets.iter_mut() {
        let (left, right) = std::mem::take(&mut target.cells).split_at_mut(middle);
        target.cells = left;
        rest.push(Target { factor: target.factor, cells: right });
    }
    let (left, right) = products.split_at_mut(middle.min(products.len()));
    rayon::join(
        || in_strips(targets, &pivot_row[..middle], left, threads - others),
        || in_strips(&mut rest, &pivot_row[middle..], right, others),
    );
}

crate::run::vectorised! {
    fn subtract_multiples(targets: &mut [Target], pivot_row: &[f64], products: &mut [f64]) {
        for target in targets {
            let factor = target.factor;
            let blocks = target.cells.as_chunks_mut::<LANES>().0.iter_mut().zip(pivot_row.as_chunks::<LANES>().0);
            if products.is_empty() {
                blocks.for_each(|(cells, pivot)| *cells = std::array::from_fn(|j| cells[j] - factor * pivot[j]));
            } else {
                for ((cells, &pivot), sums) in blocks.zip(products.as_chunks_mut::<LANES>().0) {
                    let (old, so_far) = (*cells, *sums);
                    *sums = std::array::from_fn(|j| so_far[j] + factor * old[j]);
                    *cells = std::array::from_fn(|j| old[j] - factor * pivot[j]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use rand::Rng;

    #[test]
    fn strips_give_the_same_bits_as_a_plain_loop() {
        let mut random = seeded(1, 0);
        let width = 37 * LANES;
        let rows = 8 * CELLS_TO_SHARE / width;
        let mut draw = |count| (0..count).map(|_| random.random()).collect::<Vec<f64>>();
        let (cells, factors, pivot_row) = (draw(rows * width), draw(rows), draw(width));
        let (mut expected, mut expected_products) = (cells.clone(), vec![0.0; width]);
        for (index, cell) in expected.iter_mut().enumerate() {
            expected_products[index % width] += factors[index / width] * *cell;
            *cell -= factors[index / width] * pivot_row[index % width];
        }
        for (threads, measured) in [(1, width), (2, width), (3, 0), (5, width), (64, width)] {
            let (mut cells, mut products) = (cells.clone(), vec![0.0; measured]);
            let pairs = cells.chunks_mut(width).zip(&factors);
            let mut targets: Vec<_> =
                pairs.map(|(cells, &factor)| Target { factor, cells }).collect();
            in_strips(&mut targets, &pivot_row, &mut products, threads);
            assert!(cells == expected && products == expected_products[..measured]);
        }
    }
}
