//! Gaussian elimination of a sparse matrix, with pivots chosen to make little fill (Markowitz, 1957).
//!
//! The factors are flat lists of steps. A row has ten entries or so, and a loop for each would spend
//! more on its mispredicted end than on its arithmetic.

use super::matrix::Entry;

/// A pivot is at least this share of the largest entry in its row.
const THRESHOLD: f64 = 0.1;
/// A smaller entry has cancelled.
const CANCELLED: f64 = 1e-11;
/// A key holds a line's number in this many bits, below its length.
const NUMBER_BITS: u32 = 22;
const FINISHED: u32 = u32::MAX;

/// What the elimination does with a row.
#[derive(Clone, Copy, PartialEq)]
pub enum Role {
    /// Its slack is its pivot.
    Slack,
    /// It takes a pivot in one of the columns.
    Tight,
    /// It has no entries, and stands for a unit row in a column that is left over.
    Spare,
}

/// x[to] −= factor·x[from].
#[derive(Clone, Copy, Default)]
struct Step {
    to: u32,
    from: u32,
    factor: f64,
}

/// The inverse of a matrix whose columns are numbered as the rows of their pivots.
#[derive(Default)]
pub struct Triangles {
    /// The steps before the division by the pivots, and those after.
    plain: [Vec<Step>; 2],
    transposed: [Vec<Step>; 2],
    inverse_pivots: Vec<f64>,
}

impl Triangles {
    /// Solves for several right sides at once, one in each lane.
    #[inline(always)]
    pub fn solve<const LANES: usize>(&self, is_transposed: bool, x: &mut [[f64; LANES]]) {
        let [before, after] = if is_transposed { &self.transposed } else { &self.plain };
        take(before, x);
        for (cell, scale) in x.iter_mut().zip(&self.inverse_pivots) {
            cell.iter_mut().for_each(|lane| *lane *= scale);
        }
        take(after, x);
    }

    /// Of one solve.
    pub fn work(&self) -> u64 {
        let steps = self.plain[0].len() + self.plain[1].len();
        (steps * 3 / 4 + self.inverse_pivots.len()) as u64
    }
}

#[inline(always)]
fn take<const LANES: usize>(steps: &[Step], x: &mut [[f64; LANES]]) {
    for step in steps {
        let (from, to) = (x[step.from as usize], &mut x[step.to as usize]);
        for lane in 0..LANES {
            to[lane] -= step.factor * from[lane];
        }
    }
}

/// The part of the matrix that has no pivots yet. It is kept for its allocations.
#[derive(Default)]
pub struct Elimination {
    rows: Vec<Vec<(u32, f64)>>,
    /// The rows that have, or once had, an entry in each column.
    columns: Vec<Vec<u32>>,
    lengths: Vec<u32>,
    row_keys: Vec<u32>,
    column_keys: Vec<u32>,
    /// By column: where its entry is in the row last spread out, if that has one.
    places: Vec<u32>,
    lower: Vec<Step>,
    /// Until the end, these come from columns.
    upper: Vec<Step>,
    pub work: u64,
}

fn key(length: usize, number: usize) -> u32 {
    let longest = (FINISHED >> NUMBER_BITS) as usize - 1;
    if length == 0 { FINISHED } else { (length.min(longest) << NUMBER_BITS | number) as u32 }
}

fn shortest(keys: &[u32]) -> Option<usize> {
    let key = least(keys);
    (key != FINISHED).then_some(key as usize % (1 << NUMBER_BITS))
}

crate::run::vectorised! {
    fn least(keys: &[u32]) -> u32 {
        keys.iter().fold(FINISHED, |least, &key| least.min(key))
    }
}

impl Elimination {
    /// Returns each column's row. A column that depends on others has none, and a row that gets no
    /// column takes its slack.
    pub fn factorise(
        &mut self,
        columns: &[&[Entry]],
        roles: &[Role],
        triangles: &mut Triangles,
    ) -> Vec<Option<usize>> {
        self.load(columns, roles);
        let mut rows = vec![None; columns.len()];
        let with = |role: Role| (0..roles.len()).filter(move |&row| roles[row] == role);
        let mut order: Vec<usize> = with(Role::Slack).collect();
        triangles.inverse_pivots.clear();
        triangles.inverse_pivots.resize(roles.len(), 1.0);
        while let Some((row, column)) = self.next_pivot() {
            triangles.inverse_pivots[row] = self.eliminate(row, column);
            rows[column] = Some(row);
            order.push(row);
        }
        let left_over = rows.iter_mut().filter(|row| row.is_none());
        left_over.zip(with(Role::Spare)).for_each(|(own, row)| *own = Some(row));
        self.upper.retain_mut(|step| {
            rows[step.from as usize].inspect(|&row| step.from = row as u32).is_some()
        });

        // Steps that follow each other share their source, as a shared target would make each wait.
        let mut ranks = vec![0; roles.len()];
        order.iter().rev().enumerate().for_each(|(rank, &row)| ranks[row] = rank + 1);
        let turned = |step: &Step| Step { to: step.from, from: step.to, ..*step };
        let Triangles { plain, transposed, .. } = triangles;
        sort_by_source(self.upper.iter().copied(), &ranks, &mut plain[1]);
        sort_by_source(self.lower.iter().map(turned), &ranks, &mut transposed[1]);
        transposed[0].clear();
        transposed[0].extend(self.upper.iter().map(turned));
        std::mem::swap(&mut plain[0], &mut self.lower);
        self.work += 12 * triangles.work();
        rows
    }

    fn load(&mut self, columns: &[&[Entry]], roles: &[Role]) {
        self.rows.resize_with(roles.len(), Vec::new);
        self.columns.resize_with(columns.len(), Vec::new);
        self.places.resize(columns.len(), 0);
        self.rows.iter_mut().for_each(Vec::clear);
        self.lower.clear();
        self.upper.clear();
        for (column, (entries, rows)) in columns.iter().zip(&mut self.columns).enumerate() {
            rows.clear();
            for &(row, cell) in *entries {
                self.rows[row as usize].push((column as u32, cell.into()));
            }
            rows.extend(entries.iter().map(|e| e.0).filter(|&r| roles[r as usize] == Role::Tight));
        }
        for (row, entries) in self.rows.iter_mut().enumerate().filter(|r| roles[r.0] == Role::Slack)
        {
            let step = |(from, factor)| Step { to: row as u32, from, factor };
            self.upper.extend(entries.drain(..).map(step));
        }
        self.lengths = self.columns.iter().map(|rows| rows.len() as u32).collect();
        self.row_keys = self.rows.iter().enumerate().map(|(i, row)| key(row.len(), i)).collect();
        self.column_keys = self.columns.iter().enumerate().map(|(j, c)| key(c.len(), j)).collect();
    }

    /// The entries of a row that are large enough to be its pivot.
    fn eligible(&self, row: usize) -> impl Iterator<Item = usize> {
        let sizes = self.rows[row].iter().map(|entry| entry.1.abs());
        let least = THRESHOLD * sizes.fold(0.0, |a, b| if b > a { b } else { a });
        self.rows[row].iter().filter(move |entry| entry.1.abs() >= least).map(|e| e.0 as usize)
    }

    /// The better of the best in the shortest column and the best in the shortest row.
    fn next_pivot(&mut self) -> Option<(usize, usize)> {
        self.work += 100 + (self.row_keys.len() + self.column_keys.len()) as u64 / 24;
        let column = shortest(&self.column_keys)?;
        let mut in_column: Option<usize> = None;
        for row in self.columns[column].iter().map(|&row| row as usize) {
            if in_column.is_none_or(|best| self.rows[row].len() < self.rows[best].len())
                && self.eligible(row).any(|other| other == column)
            {
                in_column = Some(row);
            }
        }
        let fill = |&(row, column): &(usize, usize)| {
            (self.rows[row].len() - 1) * (self.lengths[column] as usize - 1)
        };
        let in_column = in_column.map(|row| (row, column));
        if in_column.is_some_and(|pivot| fill(&pivot) == 0) {
            return in_column;
        }
        let row = shortest(&self.row_keys)?;
        let in_row = self.eligible(row).min_by_key(|&column| self.lengths[column]);
        let best = in_column.into_iter().chain(in_row.map(|column| (row, column))).min_by_key(fill);
        if in_column.is_none() {
            // It lets other columns go first, until it changes.
            self.column_keys[column] = key(usize::MAX, column);
        }
        best
    }

    /// Returns the pivot's inverse.
    fn eliminate(&mut self, row: usize, column: usize) -> f64 {
        let Self { rows, columns, lengths, places, .. } = self;
        let (mut own, others) =
            (std::mem::take(&mut rows[row]), std::mem::take(&mut columns[column]));
        let at = own.iter().position(|entry| entry.0 as usize == column).unwrap_or(0);
        let scale = own.swap_remove(at).1.recip();
        for &other in &others {
            let entries = &mut rows[other as usize];
            entries.iter().enumerate().for_each(|(at, e)| places[e.0 as usize] = at as u32);
            let place = |entries: &[(u32, f64)], column: u32| {
                let at = places[column as usize] as usize;
                entries.get(at).is_some_and(|entry| entry.0 == column).then_some(at)
            };
            let Some(at) = place(entries, column as u32) else { continue };
            let factor = entries[at].1 * scale;
            let mut has_cancelled = false;
            for &(j, cell) in &own {
                let at = place(entries, j).unwrap_or_else(|| {
                    columns[j as usize].push(other);
                    lengths[j as usize] += 1;
                    entries.push((j, 0.0));
                    entries.len() - 1
                });
                entries[at].1 -= factor * cell;
                has_cancelled |= entries[at].1.abs() < CANCELLED;
            }
            entries.swap_remove(at);
            if has_cancelled {
                let cancelled = entries.extract_if(.., |entry| entry.1.abs() < CANCELLED);
                cancelled.for_each(|entry| lengths[entry.0 as usize] -= 1);
            }
            self.row_keys[other as usize] = key(entries.len(), other as usize);
            self.lower.push(Step { to: other, from: row as u32, factor });
            self.work += (20 + entries.len() + 5 * own.len()) as u64;
        }
        for (j, cell) in own.drain(..) {
            self.upper.push(Step { to: row as u32, from: j, factor: cell * scale });
            lengths[j as usize] -= 1;
            self.column_keys[j as usize] = key(lengths[j as usize] as usize, j as usize);
        }
        (self.row_keys[row], self.column_keys[column]) = (FINISHED, FINISHED);
        (rows[row], columns[column]) = (own, others);
        scale
    }
}

fn sort_by_source(steps: impl Iterator<Item = Step> + Clone, ranks: &[usize], out: &mut Vec<Step>) {
    let mut starts = vec![0; ranks.len() + 2];
    steps.clone().for_each(|step| starts[ranks[step.from as usize] + 1] += 1);
    (1..starts.len()).for_each(|rank| starts[rank] += starts[rank - 1]);
    out.resize(starts[ranks.len() + 1], Step::default());
    for step in steps {
        let start = &mut starts[ranks[step.from as usize]];
        out[*start] = step;
        *start += 1;
    }
}
