//! The Lagrangian of the rows, with each variable's least reduced cost replaced by a soft minimum at a
//! temperature τ:
//!
//! ```text
//! F(y) = Σ_i −τ·ln Σ_B exp(−(cost + y·A)(i|B) / τ) − y·b.
//! ```
//!
//! F is smooth, so one dual at a time can climb it, each by a Newton step. The terms of each sum, as
//! shares, make a point to cut. The sums run over shortlists, so a spring holds each dual near where
//! it began. Nothing here has to be right for a proof to be: bounds are recomputed from the duals.

use super::new_row::NewRow;
use super::row::{Ledger, Row};
use super::shares;
use super::shortlist::{self, Cells, Shortlist, WIDTH};
use crate::exact::cuts::Cut;
use crate::exact::families::Families;
use crate::exact::tuning::annealing::{LONGEST_STRIDE, MOMENTUM, MOST_MISSED, PATIENCE};
use rayon::prelude::*;
use std::sync::Arc;

/// Of a sweep, for each member of a row.
pub const WORK_PER_MEMBER: u64 = 60;

pub struct Smoothed<'a> {
    families: &'a Families<'a>,
    rows: Vec<HeldRow>,
    /// By variable: its shortlist, their reduced costs at the anchors, and their shares.
    lists: Vec<Shortlist>,
    costs: Vec<Cells>,
    shares: Vec<Cells>,
    temperature: f64,
    /// The temperatures by which a violation of 1 moves a dual against its spring.
    stride: f64,
    pub work: u64,
}

struct HeldRow {
    row: NewRow,
    dual: f64,
    /// The dual when the climb began, and after the sweep before.
    anchor: f64,
    earlier: f64,
    /// By member: the coefficients less their least. The limit is lowered to match.
    cells: Vec<Cells>,
    limit: f64,
    largest_cell: f64,
    /// After how many climbs in a row its dual has been 0.
    idle: u32,
}

impl<'a> Smoothed<'a> {
    /// It needs its first [`Self::relist`].
    pub fn new(families: &'a Families, duals: impl Iterator<Item = (Arc<Row>, f64)>) -> Self {
        Self {
            families,
            rows: duals.map(|(row, dual)| HeldRow::new(NewRow::Written(row), dual)).collect(),
            lists: vec![Shortlist::default(); families.variables()],
            costs: Vec::new(),
            shares: Vec::new(),
            temperature: 0.0,
            stride: 2.0,
            work: 0,
        }
    }

    pub fn cuts(&self) -> Vec<&Cut> {
        self.rows.iter().filter_map(|held| held.row.cut()).collect()
    }

    pub fn holds_log_det_row(&self) -> bool {
        let is_one = |held: &HeldRow| matches!(&held.row, NewRow::Written(row) if row.is_log_det());
        self.rows.iter().any(is_one)
    }

    /// Drops the rows that have long had no dual, and adds these.
    pub fn exchange_rows(&mut self, new: Vec<NewRow>) {
        self.rows.retain_mut(|held| {
            held.idle = if held.dual > 0.0 { 0 } else { held.idle + 1 };
            held.idle <= PATIENCE || held.row.is_lasting()
        });
        let first = self.rows.len();
        self.rows.extend(new.into_iter().map(|row| HeldRow::new(row, 0.0)));
        self.read_rows_from(first);
    }

    /// The rows with a positive dual, written out. Past `bytes`, those are dropped whose duals are
    /// least for their size.
    pub fn duals(&mut self, bytes: usize, ledger: &Ledger) -> Vec<(Arc<Row>, f64)> {
        let families = self.families;
        let is_priced = |held: &&mut HeldRow| held.dual > 0.0 && held.dual.is_finite();
        let sized = |held: &HeldRow| (held.dual, held.row.bytes(families));
        let mut sizes: Vec<_> = self.rows.iter().map(sized).collect();
        let worth = |&(dual, bytes): &(f64, usize)| dual / bytes as f64;
        sizes.sort_by(|a, b| worth(b).total_cmp(&worth(a)));
        let mut room = Some(bytes);
        let first_out = sizes.iter().find(|(_, bytes)| {
            room = room.and_then(|room| room.checked_sub(*bytes));
            room.is_none()
        });
        if let Some(least) = first_out.map(worth) {
            self.rows.retain(|held| worth(&sized(held)) > least || held.row.is_lasting());
        }
        let priced = self.rows.iter_mut().filter(is_priced);
        self.work += priced.map(|held| held.row.work_to_write(families)).sum::<u64>();
        let priced = self.rows.par_iter_mut().filter(is_priced);
        priced.map(|held| (held.row.write(families, ledger), held.dual)).collect()
    }

    /// Renews the shortlists from each family's excess under the present duals, and stiffens the
    /// springs if the old lists have missed much.
    pub fn relist(&mut self, excess: &[f64]) {
        let missed = shortlist::renew_all(&mut self.lists, self.families, excess, self.temperature);
        let allowed = MOST_MISSED * self.temperature * self.lists.len() as f64;
        if missed > allowed {
            self.stride /= 2.0;
        } else if missed < allowed / 3.0 {
            self.stride = (1.4 * self.stride).min(LONGEST_STRIDE);
        }
        let costs = |list: &Shortlist| list.cells(f32::INFINITY, |family| excess[family] as f32);
        self.costs = self.lists.iter().map(costs).collect();
        self.work += 2 * excess.len() as u64 + 40 * (WIDTH * self.lists.len()) as u64;
        self.read_rows_from(0);
        self.drop_anchors();
    }

    fn read_rows_from(&mut self, first: usize) {
        let (families, lists, rows) = (self.families, &self.lists, &mut self.rows[first..]);
        rows.par_iter_mut().with_min_len(32).for_each(|held| held.read(families, lists));
        self.work += rows.iter().map(|held| 4 * (WIDTH * held.cells.len()) as u64).sum::<u64>();
    }

    /// Sweeps over the duals, and after each goes on in the direction that it took, while that gains.
    pub fn climb(&mut self, temperature: f64, sweeps: usize) {
        self.temperature = temperature;
        let (mut height, mut run) = (self.drop_anchors(), 0.0);
        for sweep in 1..=sweeps {
            let momentum = if sweep < sweeps { MOMENTUM.min(run / (run + 3.0)) } else { 0.0 };
            for held in &mut self.rows {
                held.step(&mut self.shares, temperature, self.stride);
                let change = held.dual - std::mem::replace(&mut held.earlier, held.dual);
                held.dual = (held.dual + momentum * change).max(0.0);
                self.work += WORK_PER_MEMBER * (1 + held.cells.len() as u64);
            }
            let (costs, new) = self.share_out();
            run = if new < std::mem::replace(&mut height, new) { 0.0 } else { run + 1.0 };
            if sweep == sweeps {
                self.costs = costs;
            }
        }
    }

    /// At the present duals, which the costs must match. Returns the height there.
    fn drop_anchors(&mut self) -> f64 {
        self.rows.iter_mut().for_each(|held| (held.anchor, held.earlier) = (held.dual, held.dual));
        self.share_out().1
    }

    /// Sets the shares from the duals. Returns the reduced costs, and F less the springs and a constant.
    fn share_out(&mut self) -> (Vec<Cells>, f64) {
        let (mut costs, mut height) = (self.costs.clone(), 0.0);
        for held in self.rows.iter().filter(|held| held.dual != held.anchor) {
            let change = held.dual - held.anchor;
            shares::charge(&mut costs, held.row.members(), &held.cells, change as f32);
            let spring = held.stiffness(self.stride) * change / (2.0 * self.temperature);
            height -= change * (held.limit + spring);
        }
        self.shares.clone_from(&costs);
        for cells in &mut self.shares {
            height += shares::from_costs(cells, self.temperature as f32);
        }
        self.work += 250 * costs.len() as u64;
        (costs, height)
    }

    /// The families with at least this share, scaled up so that each variable has 1 in all.
    pub fn support(&self, least: f64) -> Vec<(usize, f64)> {
        let mut support = Vec::new();
        for (list, shares) in self.lists.iter().zip(&self.shares) {
            let all = list.families.iter().zip(shares).map(|(&f, &share)| (f, f64::from(share)));
            let kept = all.filter(|&(_, share)| share >= least);
            let sum: f64 = kept.clone().map(|(_, share)| share).sum();
            support.extend(kept.map(|(family, share)| (family, share / sum)));
        }
        support
    }
}

impl HeldRow {
    fn new(row: NewRow, dual: f64) -> Self {
        let (anchor, earlier, cells) = (dual, dual, Vec::new());
        Self { row, dual, anchor, earlier, cells, limit: 0.0, largest_cell: 0.0, idle: 0 }
    }

    fn read(&mut self, families: &Families, lists: &[Shortlist]) {
        self.cells.clear();
        self.limit = self.row.read(families, lists, &mut self.cells);
        self.largest_cell = 0.0;
        for (&member, cells) in self.row.members().iter().zip(&mut self.cells) {
            let cells = &mut cells[..lists[member].families.len()];
            let (mut least, mut most) = (f32::MAX, f32::MIN);
            for &cell in &*cells {
                (least, most) = (
                    if cell < least { cell } else { least },
                    if cell > most { cell } else { most },
                );
            }
            cells.iter_mut().for_each(|cell| *cell -= least);
            self.limit -= f64::from(least);
            self.largest_cell = self.largest_cell.max(f64::from(most - least));
        }
    }

    fn stiffness(&self, stride: f64) -> f64 {
        self.largest_cell.powi(2) / stride
    }

    fn step(&mut self, shares: &mut [Cells], temperature: f64, stride: f64) {
        let (mean, variance) = shares::moments(shares, self.row.members(), &self.cells);
        let stiffness = self.stiffness(stride);
        let slope = mean - self.limit - stiffness * (self.dual - self.anchor) / temperature;
        if self.largest_cell == 0.0 || self.dual == 0.0 && slope <= 0.0 {
            return;
        }
        // No share changes by more than a factor of e, within which Newton's step is sound.
        let longest = self.largest_cell.recip();
        let step = (slope / (variance.max(0.0) + stiffness)).min(longest).max(-longest);
        let dual = (self.dual + temperature * step).max(0.0);
        let step = (dual - std::mem::replace(&mut self.dual, dual)) / temperature;
        shares::tilt(shares, self.row.members(), &self.cells, step as f32);
    }
}
