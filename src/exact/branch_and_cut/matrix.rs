//! The coefficients of an LP, by row and by column. Single precision holds each of them exactly.

/// A row or a column, and the coefficient there.
pub type Entry = (u32, f32);

/// Smaller multiples of a row are rounding.
const NOISE: f64 = 1e-13;

pub enum Line {
    Sparse(Vec<Entry>),
    /// With a coefficient for every column.
    Dense(Vec<f32>),
}

#[derive(Default)]
pub struct Matrix {
    pub rows: Vec<Line>,
    /// Without the dense rows.
    pub columns: Vec<Vec<Entry>>,
    /// The numbers of those.
    pub dense: Vec<usize>,
}

/// The new number of each thing that is kept.
pub fn renumbering(kept: &[bool]) -> Vec<u32> {
    let number =
        |next: &mut u32, &keep: &bool| Some(std::mem::replace(next, *next + u32::from(keep)));
    kept.iter().scan(0, number).collect()
}

pub fn retain<T>(all: &mut Vec<T>, kept: &[bool]) {
    let mut kept = kept.iter();
    all.retain(|_| kept.next() == Some(&true));
}

fn renumber(entries: &mut Vec<Entry>, kept: &[bool], numbers: &[u32]) {
    let mut length = 0;
    for at in 0..entries.len() {
        let (old, cell) = entries[at];
        entries[length] = (numbers[old as usize], cell);
        length += usize::from(kept[old as usize]);
    }
    entries.truncate(length);
}

impl Matrix {
    /// How many coefficients it holds.
    pub fn size(&self) -> usize {
        self.columns.iter().map(Vec::len).sum::<usize>() + self.dense.len() * self.columns.len()
    }

    pub fn dense_rows(&self) -> impl Iterator<Item = (usize, &[f32])> {
        self.dense.iter().filter_map(|&row| match &self.rows[row] {
            Line::Dense(cells) => Some((row, &cells[..])),
            Line::Sparse(_) => None,
        })
    }

    pub fn add_row(&mut self, line: Line) {
        let row = self.rows.len();
        match &line {
            Line::Sparse(entries) => entries
                .iter()
                .for_each(|&(j, cell)| self.columns[j as usize].push((row as u32, cell))),
            Line::Dense(_) => self.dense.push(row),
        }
        self.rows.push(line);
    }

    /// Gives a row a coefficient in a new column. A dense row takes those in order.
    #[inline]
    pub fn fill(&mut self, row: usize, column: usize, cell: f32) {
        match &mut self.rows[row] {
            Line::Sparse(_) if cell == 0.0 => {}
            Line::Sparse(entries) => {
                entries.push((column as u32, cell));
                self.columns[column].push((row as u32, cell));
            }
            Line::Dense(cells) => cells.push(cell),
        }
    }

    pub fn retain_rows(&mut self, kept: &[bool]) {
        let numbers = renumbering(kept);
        retain(&mut self.rows, kept);
        self.columns.iter_mut().for_each(|column| renumber(column, kept, &numbers));
        self.dense.retain(|&row| kept[row]);
        self.dense.iter_mut().for_each(|row| *row = numbers[*row] as usize);
    }

    pub fn retain_columns(&mut self, kept: &[bool]) {
        let numbers = renumbering(kept);
        retain(&mut self.columns, kept);
        for line in &mut self.rows {
            match line {
                Line::Sparse(entries) => renumber(entries, kept, &numbers),
                Line::Dense(cells) => retain(cells, kept),
            }
        }
    }

    /// Writes out a column. The slacks' columns follow the others.
    pub fn column(&self, column: usize, cells: &mut Vec<f64>) {
        cells.clear();
        cells.resize(self.rows.len(), 0.0);
        let Some(entries) = self.columns.get(column) else {
            return cells[column - self.columns.len()] = 1.0;
        };
        entries.iter().for_each(|&(row, cell)| cells[row as usize] = cell.into());
        self.dense_rows().for_each(|(row, line)| cells[row] = line[column].into());
    }

    /// Writes out the sum of these multiples of the rows, slacks included. Returns the work.
    pub fn combine(&self, multiples: &[f64], sums: &mut Vec<f64>) -> u64 {
        sums.clear();
        sums.resize(self.columns.len(), 0.0);
        let mut work = 2 * multiples.len();
        for (line, &multiple) in self.rows.iter().zip(multiples).filter(|row| row.1.abs() > NOISE) {
            match line {
                Line::Sparse(entries) => {
                    entries.iter().for_each(|&(j, c)| sums[j as usize] += multiple * f64::from(c));
                    work += 8 + entries.len() * 2 / 3;
                }
                Line::Dense(cells) => {
                    add_multiple(sums, multiple, cells);
                    work += cells.len() / 6;
                }
            }
        }
        sums.extend_from_slice(multiples);
        work as u64
    }
}

crate::run::vectorised! {
    pub fn add_multiple(sums: &mut [f64], factor: f64, cells: &[f32]) {
        sums.iter_mut().zip(cells).for_each(|(sum, &cell)| *sum += factor * f64::from(cell));
    }
}

crate::run::vectorised! {
    pub fn subtract(cells: &mut [f64], factor: f64, other: &[f64]) {
        cells.iter_mut().zip(other).for_each(|(cell, other)| *cell -= factor * other);
    }
}

crate::run::vectorised! {
    pub fn dot(left: &[f64], right: &[f64]) -> f64 {
        const LANES: usize = 16;
        let ((blocks, rest), (others, other_rest)) = (left.as_chunks::<LANES>(), right.as_chunks::<LANES>());
        let mut sums = [0.0; LANES];
        for (a, b) in blocks.iter().zip(others) {
            for lane in 0..LANES {
                sums[lane] += a[lane] * b[lane];
            }
        }
        let mut quarter = [0.0; 4];
        for part in sums.as_chunks::<4>().0 {
            for lane in 0..4 {
                quarter[lane] += part[lane];
            }
        }
        quarter.iter().sum::<f64>() + rest.iter().zip(other_rest).map(|(a, b)| a * b).sum::<f64>()
    }
}
