//! The LP over a working set of families and rows.
//!
//! Each variable also has a costly artificial family that satisfies every row, so the LP is always
//! feasible. Artificial families are numbered after the real ones, and are never part of an answer.

use super::matrix::{Line, retain};
use super::row::Row;
use super::simplex::Simplex;
use crate::exact::families::Families;
use crate::exact::proof::Recorder;
use itertools::Itertools;
use std::sync::Arc;

/// Smaller values are 0.
pub const ZERO: f64 = 1e-7;
/// Fetching a coefficient from a row over all families, and placing it.
const WORK_TO_READ: u64 = 10;

/// Rows, each with a positive dual.
pub type Duals = [(Arc<Row>, f64)];

/// Enough to make the LP again.
#[derive(Default)]
pub struct Basis {
    /// Each row, and whether its slack is nonbasic.
    pub rows: Vec<(Arc<Row>, bool)>,
    pub basic: Vec<u32>,
    pub nonbasic: Vec<u32>,
}

/// The columns of the LP, real and artificial.
#[derive(Clone, Copy)]
pub struct Columns<'a> {
    pub families: &'a Families<'a>,
    pub artificial_cost: f64,
    /// A reduced cost this far below 0 counts as negative.
    pub tolerance: f64,
    /// Whether reduced costs may rule families out.
    pub fixing: bool,
    pub recorder: Option<&'a Recorder>,
}

impl Columns<'_> {
    #[inline]
    pub fn child(&self, column: usize) -> usize {
        column.checked_sub(self.families.count()).unwrap_or_else(|| self.families.child(column))
    }

    #[inline]
    pub fn cost(&self, column: usize) -> f64 {
        self.families.costs.get(column).copied().unwrap_or(self.artificial_cost)
    }

    /// `child` is the column's, and one of the row's members.
    #[inline]
    pub fn coefficient(&self, row: &Row, child: usize, column: usize) -> f32 {
        let is_real = column < self.families.count();
        (if is_real { row.at(child, column) } else { row.limit.min(0.0) }) as f32
    }
}

/// The simplex method's first rows give each variable one family in all. The held rows follow.
pub struct WorkingLp<'a> {
    pub columns: Columns<'a>,
    pub simplex: Simplex,
    /// The family in each of the simplex method's columns.
    held: Vec<usize>,
    /// By variable: those of its families.
    of_child: Vec<Vec<usize>>,
    rows: Vec<HeldRow>,
}

struct HeldRow {
    row: Arc<Row>,
    /// By member of a sparse row: what is taken from its families' coefficients, and from the limit.
    /// That changes nothing, as they sum to 1, and turns the commonest coefficient into 0.
    offsets: Vec<f32>,
    /// For how many solves it has been slack.
    idle: u32,
}

/// The value that most of them have, if one does (Boyer and Moore).
fn majority(values: &[f32]) -> f32 {
    let vote = |(leader, lead): (f32, i32), &value: &f32| {
        let leader = if lead == 0 { value } else { leader };
        (leader, lead + if value == leader { 1 } else { -1 })
    };
    values.iter().fold((0.0, 0), vote).0
}

impl<'a> WorkingLp<'a> {
    pub fn new(columns: Columns<'a>, basis: &Basis) -> Self {
        let (count, variables) = (columns.families.count(), columns.families.variables());
        let mut lp = Self {
            columns,
            simplex: Simplex::new(columns.tolerance),
            held: Vec::new(),
            of_child: vec![Vec::new(); variables],
            rows: Vec::new(),
        };
        (0..variables).for_each(|_| lp.simplex.add_row(Line::Sparse(Vec::new()), 1.0));
        lp.simplex.ban(0..variables);
        let listed = basis.basic.iter().chain(&basis.nonbasic).map(|&family| family as usize);
        lp.add_families(&listed.chain(count..count + variables).unique().collect_vec());
        basis.rows.iter().for_each(|(row, _)| lp.add_row(row.clone()));
        let slacks = basis.rows.iter().positions(|row| !row.1).map(|row| lp.slack(row));
        let basic = (0..basis.basic.len()).chain(slacks).collect();
        lp.simplex.start_from(basic);
        lp
    }

    /// The simplex method's variable for the slack of a held row.
    fn slack(&self, row: usize) -> usize {
        self.simplex.slack(self.of_child.len() + row)
    }

    pub fn basis(&self) -> Basis {
        let is_basic = self.simplex.are_basic();
        let row = |(at, held): (usize, &HeldRow)| (held.row.clone(), !is_basic[self.slack(at)]);
        Basis {
            rows: self.rows.iter().enumerate().map(row).collect(),
            basic: self.basic_columns().map(|(family, _)| family as u32).collect(),
            nonbasic: self.idle_columns(&is_basic).map(|at| self.held[at] as u32).collect(),
        }
    }

    /// The simplex method's nonbasic columns of real families.
    fn idle_columns(&self, is_basic: &[bool]) -> impl Iterator<Item = usize> {
        (0..self.held.len())
            .filter(|&at| !is_basic[at] && self.held[at] < self.columns.families.count())
    }

    /// Each row with its dual, which is 0 or more.
    pub fn rows(&self) -> impl Iterator<Item = (&Arc<Row>, f64)> {
        let duals = self.simplex.reduced_costs()[self.slack(0)..].iter();
        let duals = duals.map(|&dual| if dual > 0.0 && dual.is_finite() { dual } else { 0.0 });
        self.rows.iter().map(|held| &held.row).zip(duals)
    }

    pub fn duals(&self) -> Vec<(Arc<Row>, f64)> {
        self.rows().filter(|row| row.1 > 0.0).map(|(row, dual)| (row.clone(), dual)).collect()
    }

    /// Begins again with the same families and lasting rows, these cuts, and none of them tight.
    pub fn replace_cuts(&mut self, cuts: impl IntoIterator<Item = Arc<Row>>) {
        let lasting = self.rows.iter().map(|held| held.row.clone()).filter(|row| row.is_lasting);
        let rows = lasting.chain(cuts.into_iter().filter(|row| !row.is_lasting));
        // A variable's families are numbered by rising cost.
        let cheapest =
            self.of_child.iter().filter_map(|own| own.iter().map(|&at| self.held[at]).min());
        let basis = Basis {
            rows: rows.map(|row| (row, false)).collect(),
            basic: cheapest.map(|family| family as u32).collect(),
            nonbasic: self.held.iter().map(|&family| family as u32).collect(),
        };
        let before = std::mem::replace(self, Self::new(self.columns, &basis));
        self.simplex.follow(&before.simplex);
    }

    /// The basic columns, with their values.
    pub fn basic_columns(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.simplex.basics().filter_map(|(at, value)| Some((*self.held.get(at)?, value)))
    }

    /// Every column that is a family, real or artificial.
    pub fn families(&self) -> &[usize] {
        &self.held
    }

    pub fn holds_log_det_row(&self) -> bool {
        self.rows.iter().any(|held| held.row.is_log_det())
    }

    pub fn add_row(&mut self, row: Arc<Row>) {
        let (columns, mut offsets, mut read) = (self.columns, Vec::new(), 0);
        let line = if row.is_real() {
            read = self.held.len();
            let cell = |&family: &usize| columns.coefficient(&row, columns.child(family), family);
            Line::Dense(self.held.iter().map(cell).collect())
        } else {
            let (mut entries, mut cells) = (Vec::new(), Vec::new());
            for &child in &row.members {
                let own = &self.of_child[child];
                cells.clear();
                cells.extend(own.iter().map(|&at| columns.coefficient(&row, child, self.held[at])));
                let offset = majority(&cells);
                let all = own.iter().zip(&cells).map(|(&at, cell)| (at as u32, cell - offset));
                entries.extend(all.filter(|entry| entry.1 != 0.0));
                offsets.push(offset);
                read += own.len();
            }
            Line::Sparse(entries)
        };
        self.simplex.add_row(line, row.limit - offsets.iter().copied().map(f64::from).sum::<f64>());
        self.simplex.charge(500 + WORK_TO_READ * read as u64);
        self.rows.push(HeldRow { row, offsets, idle: 0 });
    }

    pub fn add_families(&mut self, families: &[usize]) {
        let (columns, variables, first) = (self.columns, self.of_child.len(), self.held.len());
        self.simplex.add_columns(families.iter().map(|&family| columns.cost(family)));
        let matrix = &mut self.simplex.matrix;
        let known = self.of_child.iter().map(Vec::len).collect_vec();
        for (at, &family) in (first..).zip(families) {
            self.held.push(family);
            self.of_child[columns.child(family)].push(at);
            matrix.fill(columns.child(family), at, 1.0);
        }
        let mut read = 0;
        for (number, HeldRow { row, offsets, .. }) in (variables..).zip(&self.rows) {
            let mut fill = |child: usize, at: usize, offset: f32| {
                matrix.fill(number, at, columns.coefficient(row, child, self.held[at]) - offset);
                read += 1;
            };
            if row.is_real() {
                (first..).zip(families).for_each(|(at, &f)| fill(columns.child(f), at, 0.0));
            }
            for (&child, &offset) in row.members.iter().zip(offsets) {
                self.of_child[child][known[child]..].iter().for_each(|&at| fill(child, at, offset));
            }
        }
        self.simplex
            .charge(WORK_TO_READ * (read + 5 * self.rows.len() + 10 * families.len()) as u64);
    }

    /// Drops the cuts that have been slack for more than `patience` calls, the dead families that are
    /// nonbasic, and all but those of least reduced cost among the others. `wanted` says how many for
    /// the rows that are left. Returns that number, and how many there were.
    pub fn retire(
        &mut self,
        patience: u32,
        wanted: impl Fn(usize) -> usize,
        is_dead: impl Fn(usize) -> bool,
    ) -> (usize, usize) {
        let (is_basic, first_row) = (self.simplex.are_basic(), self.slack(0));
        let mut kept = vec![true; is_basic.len()];
        for (slack, held) in (first_row..).zip(&mut self.rows) {
            held.idle = if is_basic[slack] { held.idle + 1 } else { 0 };
            kept[slack] = held.idle <= patience || held.row.is_lasting;
        }
        retain(&mut self.rows, &kept[first_row..]);
        let wanted = wanted(self.of_child.len() + self.rows.len());
        let (dead, mut idle): (Vec<_>, Vec<_>) =
            self.idle_columns(&is_basic).partition(|&at| is_dead(self.held[at]));
        let reduced = self.simplex.reduced_costs();
        if idle.len() > wanted {
            idle.select_nth_unstable_by(wanted, |&a, &b| reduced[a].total_cmp(&reduced[b]));
        }
        dead.iter().chain(idle.iter().skip(wanted)).for_each(|&at| kept[at] = false);
        self.simplex.retain(&kept);
        retain(&mut self.held, &kept);
        self.of_child.iter_mut().for_each(Vec::clear);
        for (at, &family) in self.held.iter().enumerate() {
            self.of_child[self.columns.child(family)].push(at);
        }
        (wanted, idle.len())
    }

    /// What up to `pivots` dual pivots gain, up to `enough`, without some families of these variables.
    pub fn probe(
        &mut self,
        variables: [usize; 2],
        is_banned: impl Fn(usize) -> bool,
        pivots: usize,
        enough: f64,
    ) -> f64 {
        let own = variables.iter().flat_map(|&child| &self.of_child[child]).copied();
        self.simplex.probe(own.filter(|&at| is_banned(self.held[at])), pivots, enough)
    }

    /// Solves the working LP without the dead families, to `tolerance` in the reduced costs. False if
    /// it went astray or was stopped; `must_stop` is given the work so far.
    pub fn optimise(
        &mut self,
        is_dead: impl Fn(usize) -> bool,
        tolerance: f64,
        must_stop: impl Fn(u64) -> bool + Copy,
    ) -> bool {
        self.simplex.ban(self.held.iter().positions(|&family| is_dead(family)));
        if self.simplex.solve(tolerance, must_stop) {
            return true;
        }
        if must_stop(self.simplex.work()) {
            return false;
        }
        // Each variable's cheapest family, and no tight row, is where the dual method can always start.
        let cheapest = |own: &Vec<usize>| {
            let cost = |at: &&usize| self.columns.cost(self.held[**at]);
            let live = own.iter().filter(|&&at| !is_dead(self.held[at]));
            live.min_by(|a, b| cost(a).total_cmp(&cost(b))).copied()
        };
        let slacks = (0..self.rows.len()).map(|row| self.slack(row));
        let basic = self.of_child.iter().filter_map(cheapest).chain(slacks).collect();
        self.simplex.start_from(basic);
        self.simplex.solve(tolerance, must_stop)
    }
}
