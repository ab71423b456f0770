//! The LP over a working set of families and rows.
//!
//! Each variable also has a costly artificial family that satisfies every row, so the LP is always
//! feasible. Artificial families are numbered after the real ones, and are never part of an answer.

use super::matrix::NewColumn;
use super::row::Row;
use super::simplex::{Label, Step, Tableau};
use crate::exact::families::Families;
use crate::exact::proof::Recorder;
use itertools::Itertools;
use std::sync::Arc;

/// Rounding builds up in a tableau, so it is made afresh after this many pivots for each row.
const PIVOTS_PER_ROW: u64 = 12;
/// Smaller values are 0.
pub const ZERO: f64 = 1e-7;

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

    #[inline]
    pub fn coefficient(&self, row: &Row, column: usize) -> f64 {
        if column < self.families.count() {
            row.at(self.families.child(column), column)
        } else {
            row.limit.min(0.0)
        }
    }
}

pub struct WorkingLp<'a> {
    pub columns: Columns<'a>,
    pub tableau: Tableau,
    rows: Vec<HeldRow>,
}

struct HeldRow {
    row: Arc<Row>,
    /// For how many solves it has been slack.
    idle: u32,
}

impl<'a> WorkingLp<'a> {
    pub fn new(columns: Columns<'a>, basis: &Basis) -> Self {
        let (count, variables) = (columns.families.count(), columns.families.variables());
        let mut all = basis.basic.iter().chain(&basis.nonbasic).map(|&c| c as usize).collect_vec();
        all.extend((count..count + variables).filter(|&c| !basis.basic.contains(&(c as u32))));
        // Each variable's first column is basic in its row; the other basic ones are pivoted in.
        let mut keys = vec![None; variables];
        all.retain(|&column| *keys[columns.child(column)].get_or_insert(column) != column);
        let keys = keys.into_iter().flatten().collect_vec();
        let reduced =
            all.iter().map(|&c| columns.cost(c) - columns.cost(keys[columns.child(c)])).collect();
        let objective = keys.iter().map(|&key| columns.cost(key)).sum();
        let labels = all.iter().map(|&column| Label::Family(column)).collect();
        let mut tableau = Tableau::new(labels, reduced, objective, columns.tolerance);
        for (child, &key) in keys.iter().enumerate() {
            let own =
                |label| f64::from(matches!(label, Label::Family(c) if columns.child(c) == child));
            tableau.add_row(Label::Family(key), 1.0, own);
        }
        let mut lp = Self { columns, tableau, rows: Vec::new() };
        basis.rows.iter().for_each(|(row, _)| lp.add_row(row.clone()));

        let mut tight =
            basis.rows.iter().positions(|row| row.1).map(|row| variables + row).collect_vec();
        for column in 0..basis.basic.len().saturating_sub(variables).min(all.len()) {
            let cells = lp.tableau.column(column);
            let sizes = tight.iter().map(|&row| cells[row].abs());
            if let Some((largest, _)) =
                sizes.enumerate().max_by(|a, b| a.1.total_cmp(&b.1)).filter(|p| p.1 > ZERO)
            {
                lp.tableau.pivot(tight.swap_remove(largest), column);
            }
        }
        lp.tableau.pivots = 0;
        lp
    }

    pub fn basis(&self) -> Basis {
        let family = |label: &Label| label.family().map(|family| family as u32);
        let mut rows = self.rows.iter().map(|held| (held.row.clone(), false)).collect_vec();
        self.tight_rows().for_each(|(_, row)| rows[row].1 = true);
        let real = |&column: &u32| (column as usize) < self.columns.families.count();
        Basis {
            rows,
            basic: self.tableau.basics.iter().filter_map(|basic| family(&basic.label)).collect(),
            nonbasic: self.tableau.nonbasics.iter().filter_map(family).filter(real).collect(),
        }
    }

    /// The column and the number of each row whose slack is nonbasic.
    fn tight_rows(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let slack = |(column, label): (usize, &Label)| {
            if let Label::Slack(row) = *label { Some((column, row)) } else { None }
        };
        self.tableau.nonbasics.iter().enumerate().filter_map(slack)
    }

    /// The rows with a positive dual.
    pub fn duals(&self) -> impl Iterator<Item = (&Arc<Row>, f64)> {
        let duals = self
            .tight_rows()
            .map(|(column, row)| (&self.rows[row].row, self.tableau.reduced[column]));
        duals.filter(|(_, dual)| *dual > 0.0 && dual.is_finite())
    }

    /// The basic columns, with their values.
    pub fn basic_columns(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.tableau.basics.iter().filter_map(|basic| Some((basic.label.family()?, basic.value)))
    }

    /// Every column that is a family, real or artificial.
    pub fn families(&self) -> impl Iterator<Item = usize> + '_ {
        let basics = self.tableau.basics.iter().map(|basic| basic.label);
        basics.chain(self.tableau.nonbasics.iter().copied()).filter_map(Label::family)
    }

    pub fn add_row(&mut self, row: Arc<Row>) {
        let columns = self.columns;
        self.tableau.add_row(Label::Slack(self.rows.len()), row.limit, |label| match label {
            Label::Family(column) => columns.coefficient(&row, column),
            Label::Slack(_) => 0.0,
        });
        self.rows.push(HeldRow { row, idle: 0 });
    }

    /// A new family is a basic one of the same variable, plus the slacks that make up the difference.
    pub fn add_families(&mut self, families: &[usize]) {
        let columns = self.columns;
        let mut keys = vec![None; columns.families.variables()];
        let mut slack_rows = Vec::new();
        for (place, basic) in self.tableau.basics.iter().enumerate() {
            match basic.label {
                Label::Family(column) => keys[columns.child(column)] = Some((place, column)),
                Label::Slack(row) => slack_rows.push((place, row)),
            }
        }
        let tight_rows = self.tight_rows().collect_vec();
        let column = |&family: &usize| {
            let child = columns.child(family);
            let (key_place, key) = keys[child]?;
            let difference = |&(place, row): &(usize, usize)| {
                let row = &self.rows[row].row;
                let cell = row.at(child, family) - columns.coefficient(row, key);
                (cell != 0.0).then_some((place, cell))
            };
            let cells =
                slack_rows.iter().filter_map(difference).chain([(key_place, 1.0)]).collect();
            let multiples = tight_rows.iter().filter_map(difference).collect();
            let cost = columns.cost(family) - columns.cost(key);
            Some((Label::Family(family), cost, NewColumn { cells, multiples }))
        };
        let new = families.iter().filter_map(column).collect();
        self.tableau.add_columns(new);
    }

    /// Drops the cuts that have been slack for more than `patience` calls.
    pub fn retire_rows(&mut self, patience: u32) {
        self.tight_rows().collect_vec().into_iter().for_each(|(_, row)| self.rows[row].idle = 0);
        let mut kept = vec![true; self.rows.len()];
        for place in (0..self.tableau.basics.len()).rev() {
            if let Label::Slack(row) = self.tableau.basics[place].label {
                self.rows[row].idle += 1;
                if self.rows[row].idle > patience && self.rows[row].row.cut.is_some() {
                    kept[row] = false;
                    self.tableau.remove_row(place);
                }
            }
        }
        let numbers = kept
            .iter()
            .scan(0, |next, &keep| Some(std::mem::replace(next, *next + usize::from(keep))))
            .collect_vec();
        let basics = self.tableau.basics.iter_mut().map(|basic| &mut basic.label);
        for label in basics.chain(&mut self.tableau.nonbasics) {
            if let Label::Slack(row) = label {
                *row = numbers[*row];
            }
        }
        let mut kept = kept.into_iter();
        self.rows.retain(|_| kept.next() == Some(true));
    }

    /// Drops all but the `keep` nonbasic families of least reduced cost, and says how many there were.
    pub fn retire_families(&mut self, keep: usize) -> usize {
        let tableau = &mut self.tableau;
        let is_real =
            |label: &Label| matches!(*label, Label::Family(f) if f < self.columns.families.count());
        let mut idle = tableau.nonbasics.iter().positions(is_real).collect_vec();
        if idle.len() > keep {
            idle.select_nth_unstable_by(keep, |&a, &b| {
                tableau.reduced[a].total_cmp(&tableau.reduced[b])
            });
            idle[keep..].sort_unstable();
            idle[keep..].iter().rev().for_each(|&column| tableau.remove_column(column));
        }
        idle.len()
    }

    /// Makes the tableau afresh, in the same basis or from the start.
    pub fn refresh(&mut self, keep_basis: bool, is_banned: impl Fn(Label) -> bool) {
        let mut basis = self.basis();
        if !keep_basis {
            basis.nonbasic.extend(
                basis.basic.drain(..).filter(|&c| (c as usize) < self.columns.families.count()),
            );
            basis.nonbasic.retain(|&column| !is_banned(Label::Family(column as usize)));
            basis.nonbasic.sort_unstable();
        }
        let work = self.tableau.work();
        *self = Self::new(self.columns, &basis);
        self.tableau.charge(work);
        self.tableau.ban(is_banned);
    }

    /// Solves the working LP without the banned families, to `tolerance` in the reduced costs. False if it
    /// went astray or was stopped; `must_stop` is given the work so far.
    pub fn optimise(
        &mut self,
        is_banned: impl Fn(Label) -> bool + Copy,
        tolerance: f64,
        must_stop: impl Fn(u64) -> bool + Copy,
    ) -> bool {
        self.tableau.ban(is_banned);
        if self.tableau.pivots > PIVOTS_PER_ROW * self.tableau.basics.len() as u64 {
            self.refresh(true, is_banned);
        }
        if self.run_simplex(tolerance, must_stop) {
            return true;
        }
        !must_stop(self.tableau.work()) && {
            self.refresh(false, is_banned);
            self.run_simplex(tolerance, must_stop)
        }
    }

    fn run_simplex(&mut self, tolerance: f64, must_stop: impl Fn(u64) -> bool) -> bool {
        let (columns, tableau) = (self.columns, &mut self.tableau);
        let mut pivots = 0..200 + 20 * tableau.basics.len();
        let mut finishes = |tableau: &mut Tableau, step: &dyn Fn(&mut Tableau) -> Step| {
            let step = |pivot: usize| match pivot % 16 == 15 && must_stop(tableau.work()) {
                true => Step::Stuck,
                false => step(tableau),
            };
            pivots.by_ref().map(step).find(|&step| step != Step::Pivoted) == Some(Step::Finished)
        };
        let is_perturbed = tableau.basics.iter().any(|basic| basic.banned || basic.value < -ZERO);
        if is_perturbed {
            tableau.perturb(tolerance);
        }
        let is_feasible = finishes(tableau, &Tableau::dual_step);
        if is_perturbed {
            tableau.set_costs(|label| label.family().map_or(0.0, |column| columns.cost(column)));
        }
        is_feasible && finishes(tableau, &|tableau| tableau.primal_step(tolerance))
    }
}
