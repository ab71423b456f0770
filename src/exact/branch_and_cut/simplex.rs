//! The revised simplex method, dual and primal, for the least c·x with A·x + s = b and x, s ≥ 0.
//!
//! The *variables* are A's columns and then the rows' slacks. A banned one is held at 0, which also
//! makes a row an equation. Nothing here has to be right for a proof to be: bounds are recomputed
//! from the duals.

use super::inverse::Inverse;
use super::matrix::{Line, Matrix, dot, renumbering, retain, subtract};
use itertools::{Itertools, izip};

/// A value this far below 0 is infeasible.
const FEASIBILITY: f64 = 1e-9;
const SMALLEST_PIVOT: f64 = 1e-7;
/// A pivot's row and its column must agree on it to this share.
const AGREEMENT: f64 = 1e-6;
/// An edge whose squared length is this many times its estimate competes again.
const MISJUDGED: f64 = 1.5;
const SHORTEST_EDGE: f64 = 1e-4;
/// The reduced cost of a variable that is basic or banned, which no ratio test then takes.
const BARRED: f64 = f64::INFINITY;

/// What one step of the simplex method did.
#[derive(Clone, Copy, PartialEq)]
enum Step {
    Moved,
    /// No pivot is called for.
    Finished,
    /// One is called for, and no cell is large enough.
    Stuck,
}

/// All that a pivot changes, but for the inverse.
#[derive(Clone, Default)]
struct Vertex {
    /// By place: the basic variable, its value, and an estimate of its row's squared length in B⁻¹.
    basis: Vec<usize>,
    values: Vec<f64>,
    weights: Vec<f64>,
    /// By variable.
    reduced: Vec<f64>,
    is_banned: Vec<bool>,
    /// False if no basic variable is banned.
    may_hold_banned: bool,
    objective: f64,
}

#[derive(Default)]
pub struct Simplex {
    pub matrix: Matrix,
    costs: Vec<f64>,
    limits: Vec<f64>,
    /// A reduced cost this far below 0 is still taken for 0 in the dual method.
    tolerance: f64,
    at: Vertex,
    inverse: Inverse,
    is_factorised: bool,
    is_priced: bool,
    /// By variable, in the primal method: an estimate of its edge's squared length.
    lengths: Vec<f64>,
    /// Of the pivot under way: its row of B⁻¹, and its row and column of the tableau.
    multiples: Vec<f64>,
    row: Vec<f64>,
    column: Vec<f64>,
    spare: Vec<f64>,
    work: u64,
}

impl Simplex {
    pub fn new(tolerance: f64) -> Self {
        Self { tolerance, ..Self::default() }
    }

    pub fn objective(&self) -> f64 {
        self.at.objective
    }

    /// The variable that is a row's slack.
    pub fn slack(&self, row: usize) -> usize {
        self.costs.len() + row
    }

    /// The basic variables, with their values.
    pub fn basics(&self) -> impl Iterator<Item = (usize, f64)> + '_ {
        self.at.basis.iter().copied().zip(self.at.values.iter().copied())
    }

    /// By variable.
    pub fn are_basic(&self) -> Vec<bool> {
        let mut flags = vec![false; self.at.reduced.len()];
        self.at.basis.iter().for_each(|&variable| flags[variable] = true);
        flags
    }

    /// By variable, as of the last solve. It is infinite for one that is basic or banned.
    pub fn reduced_costs(&self) -> &[f64] {
        &self.at.reduced
    }

    pub fn bytes(&self) -> usize {
        self.inverse.bytes() + 32 * self.matrix.size() + 200 * self.at.reduced.len()
    }

    pub fn work(&self) -> u64 {
        // Most steps go through an index, and so take longer than a unit.
        (self.work + self.inverse.work) * 7 / 4
    }

    pub fn charge(&mut self, work: u64) {
        self.work += work;
    }

    /// Counts the work of the LP that this one replaces.
    pub fn follow(&mut self, before: &Self) {
        self.work += before.work + before.inverse.work;
    }

    /// The new row's slack is basic.
    pub fn add_row(&mut self, line: Line, limit: f64) {
        self.at.basis.push(self.at.reduced.len());
        self.at.values.push(0.0);
        self.at.weights.push(SHORTEST_EDGE);
        self.at.reduced.push(BARRED);
        self.at.is_banned.push(false);
        self.limits.push(limit);
        self.matrix.add_row(line);
        self.is_factorised = false;
    }

    /// The new columns are nonbasic, and are then to be filled in the matrix.
    pub fn add_columns(&mut self, costs: impl ExactSizeIterator<Item = f64>) {
        let (first, count) = (self.costs.len(), costs.len());
        self.costs.extend(costs);
        self.matrix.columns.resize(first + count, Vec::new());
        self.at.reduced.splice(first..first, vec![0.0; count]);
        self.at.is_banned.splice(first..first, vec![false; count]);
        self.at.basis.iter_mut().filter(|v| **v >= first).for_each(|slack| *slack += count);
        self.is_priced &= count == 0;
    }

    /// Keeps these variables. A column that goes must be nonbasic; a slack, which takes its row with
    /// it, basic.
    pub fn retain(&mut self, kept: &[bool]) {
        let (columns, rows) = kept.split_at(self.costs.len());
        if columns.contains(&false) {
            self.matrix.retain_columns(columns);
            retain(&mut self.costs, columns);
            self.work += self.matrix.size() as u64;
        }
        if rows.contains(&false) {
            self.matrix.retain_rows(rows);
            retain(&mut self.limits, rows);
            self.is_factorised = false;
            self.work += self.matrix.size() as u64;
        }
        let Vertex { basis, values, weights, reduced, is_banned, .. } = &mut self.at;
        let (numbers, places) = (renumbering(kept), basis.iter().map(|&v| kept[v]).collect_vec());
        retain(basis, &places);
        retain(values, &places);
        retain(weights, &places);
        retain(reduced, kept);
        retain(is_banned, kept);
        basis.iter_mut().for_each(|variable| *variable = numbers[*variable] as usize);
        self.work += 20 * kept.len() as u64;
    }

    /// Slacks make up for whatever this lacks of a basis.
    pub fn start_from(&mut self, basis: Vec<usize>) {
        (self.at.values, self.at.weights) =
            (vec![0.0; basis.len()], vec![SHORTEST_EDGE; basis.len()]);
        (self.at.basis, self.at.may_hold_banned) = (basis, true);
        (self.is_factorised, self.is_priced) = (false, false);
    }

    /// Holds these variables at 0 from now on.
    pub fn ban(&mut self, variables: impl Iterator<Item = usize>) {
        for variable in variables {
            (self.at.is_banned[variable], self.at.reduced[variable]) = (true, BARRED);
            self.at.may_hold_banned = true;
        }
    }

    /// Brings the inverse, the values and the reduced costs up to date.
    fn prepare(&mut self) {
        if !self.is_factorised || self.inverse.is_worn() {
            let at = &mut self.at;
            let mut weights = vec![None; at.reduced.len()];
            at.basis.iter().zip(&at.weights).for_each(|(&v, &weight)| weights[v] = Some(weight));
            let basis = self.inverse.factorise(&self.matrix, &at.basis);
            if basis.len() != at.basis.len() || basis.iter().any(|&v| weights[v].is_none()) {
                (self.is_priced, at.may_hold_banned) = (false, true);
            }
            at.weights = basis.iter().map(|&v| weights[v].unwrap_or(SHORTEST_EDGE)).collect();
            at.basis = basis;
            at.values.clone_from(&self.limits);
            self.inverse.solve(&mut at.values);
            self.is_factorised = true;
        }
        if !self.is_priced {
            let at = &mut self.at;
            let mut duals =
                at.basis.iter().map(|&v| *self.costs.get(v).unwrap_or(&0.0)).collect_vec();
            at.objective = dot(&duals, &at.values);
            self.inverse.solve_transposed(&mut duals);
            duals.iter_mut().for_each(|dual| *dual = -*dual);
            self.work += self.matrix.combine(&duals, &mut at.reduced) + 3 * at.reduced.len() as u64;
            at.reduced.iter_mut().zip(&self.costs).for_each(|(reduced, cost)| *reduced += cost);
            let banned = at.is_banned.iter().positions(|&is_banned| is_banned);
            banned.chain(at.basis.iter().copied()).for_each(|v| at.reduced[v] = BARRED);
            self.is_priced = true;
        }
    }

    /// Until no reduced cost is below −`tolerance`. False if it went astray or was stopped;
    /// `must_stop` is given the work so far.
    pub fn solve(&mut self, tolerance: f64, must_stop: impl Fn(u64) -> bool) -> bool {
        let mut pivots = 0..200 + 20 * self.limits.len();
        let mut finishes = |this: &mut Self, step: &dyn Fn(&mut Self) -> Step| {
            let step = |pivot: usize| {
                this.prepare();
                if pivot % 16 == 15 && must_stop(this.work()) { Step::Stuck } else { step(this) }
            };
            let last = pivots.by_ref().map(step).find(|&step| step != Step::Moved);
            this.is_priced = false;
            this.prepare();
            last == Some(Step::Finished)
        };
        self.prepare();
        if self.steepest_row().is_some() {
            self.perturb(tolerance);
            if !finishes(self, &Self::dual_step) {
                return false;
            }
        }
        self.lengths.clear();
        self.lengths.resize(self.at.reduced.len(), 1.0);
        self.steepest_column(tolerance).is_none()
            || finishes(self, &|this| this.primal_step(tolerance))
    }

    /// Raises each reduced cost by about `size`, unevenly. Equivalent DAGs tie, and ties stall the
    /// dual method.
    fn perturb(&mut self, size: f64) {
        const GOLDEN: f64 = 0.618_033_988_749_895;
        let mut share = 0.0;
        for reduced in &mut self.at.reduced {
            share += if share < 1.0 - GOLDEN { GOLDEN } else { GOLDEN - 1.0 };
            *reduced = reduced.max(0.0) + size * (0.5 + share);
        }
    }

    /// What up to `pivots` dual pivots add to the objective without these variables, up to `enough`.
    /// All is put back as it was.
    pub fn probe(
        &mut self,
        banned: impl Iterator<Item = usize>,
        pivots: usize,
        enough: f64,
    ) -> f64 {
        self.prepare();
        let (before, updates) = (self.at.clone(), self.inverse.updates());
        self.ban(banned);
        for _ in 0..pivots {
            if self.at.objective >= before.objective + enough || self.dual_step() != Step::Moved {
                break;
            }
        }
        let gain = (self.at.objective - before.objective).min(enough);
        self.inverse.take_back(updates);
        self.at = before;
        self.work += 3 * self.at.reduced.len() as u64;
        gain
    }

    /// The place of the infeasible variable whose edge looks steepest.
    fn steepest_row(&mut self) -> Option<usize> {
        let at = &mut self.at;
        let mut best = (0.0, None);
        let mut offer = |place: usize, square: f64, weight: f64| {
            if square > best.0 * weight {
                best = (square / weight, Some(place));
            }
        };
        for (place, (&value, &weight)) in at.values.iter().zip(&at.weights).enumerate() {
            let short = (value + FEASIBILITY).min(0.0);
            offer(place, short * short, weight);
        }
        if std::mem::take(&mut at.may_hold_banned) {
            for place in at.basis.iter().positions(|&variable| at.is_banned[variable]) {
                offer(place, (at.values[place].abs() + FEASIBILITY).powi(2), at.weights[place]);
                at.may_hold_banned = true;
            }
        }
        self.work += at.values.len() as u64;
        best.1
    }

    /// Computes a row of B⁻¹, and says whether it is much longer than it was thought to be.
    fn measure_row(&mut self, place: usize) -> bool {
        self.inverse.row(place, &mut self.multiples);
        let weight = dot(&self.multiples, &self.multiples).max(SHORTEST_EDGE);
        weight > MISJUDGED * std::mem::replace(&mut self.at.weights[place], weight)
    }

    /// One pivot of the dual method. It is finished once the point is feasible.
    fn dual_step(&mut self) -> Step {
        let mut measured = None;
        let place = loop {
            let Some(place) = self.steepest_row() else { return Step::Finished };
            if measured.replace(place) == Some(place) || !self.measure_row(place) {
                break place;
            }
        };
        self.work += self.matrix.combine(&self.multiples, &mut self.row);
        let value = self.at.values[place];
        let towards = |sign: f64| ratio_test(&self.row, sign, &self.at.reduced, self.tolerance);
        let backwards = || towards(-value.signum()).filter(|_| value.abs() <= FEASIBILITY);
        let Some(entering) = towards(value.signum()).or_else(backwards) else { return Step::Stuck };
        self.matrix.column(entering, &mut self.column);
        self.inverse.solve_both(&mut self.column, &mut self.multiples);
        if !self.agrees_on(place, entering) {
            return self.doubt();
        }
        update_weights(&mut self.at.weights, place, &self.column, &self.multiples);
        self.exchange(place, entering);
        Step::Moved
    }

    fn agrees_on(&self, place: usize, entering: usize) -> bool {
        let (in_row, in_column) = (self.row[entering], self.column[place]);
        let share = if self.inverse.updates() == 0 { 0.1 } else { AGREEMENT };
        (in_row - in_column).abs() <= share * in_row.abs()
    }

    /// Fresh factors may settle what worn ones disagree on.
    fn doubt(&mut self) -> Step {
        self.is_factorised = false;
        if self.inverse.updates() == 0 { Step::Stuck } else { Step::Moved }
    }

    fn exchange(&mut self, place: usize, entering: usize) {
        let at = &mut self.at;
        let (step, reduced) = (at.values[place] / self.column[place], at.reduced[entering]);
        subtract(&mut at.values, step, &self.column);
        at.values[place] = step;
        let price = reduced / self.row[entering];
        subtract(&mut at.reduced, price, &self.row);
        let leaving = std::mem::replace(&mut at.basis[place], entering);
        at.reduced[leaving] = if at.is_banned[leaving] { BARRED } else { -price };
        at.reduced[entering] = BARRED;
        at.objective += reduced * step;
        self.inverse.update(place, &self.column);
        self.work += (300 + at.reduced.len() + at.values.len()) as u64;
    }

    /// Among the variables with a reduced cost below −`tolerance`, the one that looks steepest.
    fn steepest_column(&mut self, tolerance: f64) -> Option<usize> {
        let mut best = (0.0, None);
        for (variable, (reduced, length)) in self.at.reduced.iter().zip(&self.lengths).enumerate() {
            let short = (reduced + tolerance).min(0.0);
            if short * short > best.0 * length {
                best = (short * short / length, Some(variable));
            }
        }
        self.work += self.lengths.len() as u64;
        best.1
    }

    /// Computes a column of the tableau, and says whether it is much longer than it was thought to be.
    fn measure_column(&mut self, variable: usize) -> bool {
        self.matrix.column(variable, &mut self.column);
        self.inverse.solve(&mut self.column);
        let length = 1.0 + dot(&self.column, &self.column);
        length > MISJUDGED * std::mem::replace(&mut self.lengths[variable], length)
    }

    /// One pivot of the primal method.
    fn primal_step(&mut self, tolerance: f64) -> Step {
        let mut measured = None;
        let entering = loop {
            let Some(variable) = self.steepest_column(tolerance) else { return Step::Finished };
            if measured.replace(variable) == Some(variable) || !self.measure_column(variable) {
                break variable;
            }
        };
        let Some(place) = ratio_test(&self.column, 1.0, &self.at.values, FEASIBILITY / 2.0) else {
            return Step::Stuck;
        };
        self.measure_row(place);
        self.work += self.matrix.combine(&self.multiples, &mut self.row);
        if !self.agrees_on(place, entering) {
            return self.doubt();
        }
        self.inverse.solve(&mut self.multiples);
        update_weights(&mut self.at.weights, place, &self.column, &self.multiples);
        // The same recurrence, for the columns.
        let (scale, own) = (self.column[place].recip(), self.lengths[entering]);
        self.multiples.clone_from(&self.column);
        self.inverse.solve_transposed(&mut self.multiples);
        self.work += self.matrix.combine(&self.multiples, &mut self.spare);
        for (length, cell, product) in izip!(&mut self.lengths, &self.row, &self.spare) {
            let ratio = cell * scale;
            *length = (*length + ratio * (ratio * own - 2.0 * product)).max(1.0 + ratio * ratio);
        }
        self.lengths[self.at.basis[place]] = own * scale * scale;
        self.exchange(place, entering);
        Step::Moved
    }
}

crate::run::vectorised! {
    /// The recurrence of Forrest and Goldfarb (1992). `products` are those of each row of B⁻¹ with
    /// the pivot's.
    fn update_weights(weights: &mut [f64], place: usize, column: &[f64], products: &[f64]) {
        let (scale, own) = (column[place].recip(), weights[place]);
        for ((weight, cell), product) in weights.iter_mut().zip(column).zip(products) {
            let ratio = cell * scale;
            let new = *weight + ratio * (ratio * own - 2.0 * product);
            *weight = if new > SHORTEST_EDGE { new } else { SHORTEST_EDGE };
        }
        weights[place] = (own * scale * scale).max(SHORTEST_EDGE);
    }
}

/// The first of `rooms` to run out as `sign`·`rates` are taken from them. By Harris's (1973) rule, it
/// is the one with the largest rate among those that are first within the tolerance.
fn ratio_test(rates: &[f64], sign: f64, rooms: &[f64], tolerance: f64) -> Option<usize> {
    let limit = longest_step(rates, sign, rooms, tolerance) * (1.0 + 1e-14);
    let mut largest = (SMALLEST_PIVOT, None);
    for (at, (&rate, &room)) in rates.iter().zip(rooms).enumerate() {
        if room <= limit * sign * rate && sign * rate > largest.0 {
            largest = (sign * rate, Some(at));
        }
    }
    largest.1.filter(|_| limit.is_finite())
}

crate::run::vectorised! {
    fn longest_step(rates: &[f64], sign: f64, rooms: &[f64], tolerance: f64) -> f64 {
        const LANES: usize = 8;
        let shorter = |step: f64, rate: f64, room: f64| {
            let own = (if room > 0.0 { room } else { 0.0 } + tolerance) / (sign * rate);
            if (sign * rate > SMALLEST_PIVOT) & (own < step) { own } else { step }
        };
        let (rates, rooms) = (rates.as_chunks::<LANES>(), rooms.as_chunks::<LANES>());
        let mut steps = [f64::INFINITY; LANES];
        for (rates, rooms) in rates.0.iter().zip(rooms.0) {
            for lane in 0..LANES {
                steps[lane] = shorter(steps[lane], rates[lane], rooms[lane]);
            }
        }
        let step = steps.into_iter().fold(f64::INFINITY, f64::min);
        rates.1.iter().zip(rooms.1).fold(step, |step, (&rate, &room)| shorter(step, rate, room))
    }
}
