//! An inequality written out over every family, so that pricing is a run of vector additions.

use super::matrix;
use crate::exact::cuts::Cut;
use crate::exact::entropy::EntropyCut;
use crate::exact::families::Families;
use crate::exact::log_det::LogDetCut;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Counts the bytes of the rows that exist.
pub type Ledger = Arc<AtomicUsize>;

/// Σ coefficient·x ≤ limit, scaled so that the largest coefficient is over ½ and at most 1.
pub struct Row {
    /// `None` for one of the problem's own constraints, and for a cut with real coefficients.
    pub cut: Option<Cut>,
    /// Whether it stays in the LP while it is slack.
    pub is_lasting: bool,
    pub limit: f64,
    /// The variables whose families have coefficients.
    pub members: Vec<usize>,
    /// By variable: what to add to a family's number to find its coefficient.
    offsets: Vec<Option<i32>>,
    coefficients: Coefficients,
    scale: f64,
    ledger: Ledger,
}

enum Coefficients {
    Whole(Vec<i16>),
    Real(Vec<f32>),
}

impl Row {
    pub fn from_cut(families: &Families, cut: Cut, ledger: &Ledger) -> Self {
        let mut shares = vec![0; families.variables()];
        cut.members().iter().enumerate().for_each(|(slot, &v)| shares[v] = cut.share(slot));
        let coefficient = |slot: usize, family: usize| {
            i16::from(cut.coefficient_at(slot, families.parents(family).map(|p| shares[p]).sum()))
        };
        let mut row = Self::new(families, cut.members().to_vec(), cut.limit(), coefficient, ledger);
        ledger.fetch_add(cut.bytes(), Relaxed);
        (row.cut, row.is_lasting) = (Some(cut), false);
        row
    }

    /// It is dense and dear to make, so it never leaves the LP.
    pub fn from_entropy(families: &Families, cut: EntropyCut, ledger: &Ledger) -> Self {
        let rounded_down = |exact: f64| match exact as f32 {
            near if f64::from(near) > exact => near.next_down(),
            near => near,
        };
        let coefficients = cut.weights.into_iter().map(|weight| rounded_down(-weight)).collect();
        Self::from_real(families, coefficients, -cut.least, ledger)
    }

    pub fn from_log_det(families: &Families, cut: LogDetCut, ledger: &Ledger) -> Self {
        let mut row = Self::from_real(families, cut.coefficients, cut.limit, ledger);
        row.is_lasting = false;
        row
    }

    /// With a coefficient for every family.
    fn from_real(families: &Families, all: Vec<f32>, limit: f64, ledger: &Ledger) -> Self {
        let largest = all.iter().map(|c| c.abs()).fold(1e-6, f32::max).into();
        let members = (0..families.variables()).collect();
        Self::with(families, members, Coefficients::Real(all), limit, largest, ledger)
    }

    pub fn is_real(&self) -> bool {
        matches!(self.coefficients, Coefficients::Real(_))
    }

    /// The required adjacencies.
    pub fn constraints(families: &Families, ledger: &Ledger) -> Vec<Self> {
        let adjacency = |(a, b): (usize, usize)| {
            let holds =
                |slot: usize, family: usize| -i16::from(families.has_parent(family, [b, a][slot]));
            Self::new(families, vec![a, b], -1.0, holds, ledger)
        };
        families.problem.knowledge.required_adjacencies().map(adjacency).collect()
    }

    /// `coefficient` takes a place in `members` and a family of that variable.
    fn new(
        families: &Families,
        members: Vec<usize>,
        limit: f64,
        coefficient: impl Fn(usize, usize) -> i16,
        ledger: &Ledger,
    ) -> Self {
        let mut coefficients =
            Vec::with_capacity(members.iter().map(|&v| families.of(v).len()).sum());
        for (slot, &member) in members.iter().enumerate() {
            coefficients.extend(families.of(member).map(|family| coefficient(slot, family)));
        }
        let largest = coefficients.iter().map(|c| c.abs()).fold(1, i16::max).into();
        Self::with(families, members, Coefficients::Whole(coefficients), limit, largest, ledger)
    }

    fn with(
        families: &Families,
        members: Vec<usize>,
        coefficients: Coefficients,
        limit: f64,
        largest: f64,
        ledger: &Ledger,
    ) -> Self {
        let (mut offsets, mut before) = (vec![None; families.variables()], 0);
        for &member in &members {
            offsets[member] = Some(before as i32 - families.of(member).start as i32);
            before += families.of(member).len();
        }
        // A power of two, which leaves each coefficient exact in single precision.
        let scale = 0.5f64.powi(largest.log2().ceil() as i32);
        let row = Self {
            cut: None,
            is_lasting: true,
            limit: limit * scale,
            members,
            offsets,
            coefficients,
            scale,
            ledger: ledger.clone(),
        };
        ledger.fetch_add(row.bytes(), Relaxed);
        row
    }

    fn bytes(&self) -> usize {
        let cut = self.cut.as_ref().map_or(0, Cut::bytes);
        size_of::<Self>()
            + size_of_val(&self.offsets[..])
            + self.length() * if self.is_real() { size_of::<f32>() } else { size_of::<i16>() }
            + cut
    }

    /// What the inequality was multiplied by.
    pub fn scale(&self) -> f64 {
        self.scale
    }

    pub fn length(&self) -> usize {
        match &self.coefficients {
            Coefficients::Whole(whole) => whole.len(),
            Coefficients::Real(real) => real.len(),
        }
    }

    #[inline]
    pub fn at(&self, child: usize, family: usize) -> f64 {
        let Some(offset) = self.offsets[child] else { return 0.0 };
        let place = (offset + family as i32) as usize;
        match &self.coefficients {
            Coefficients::Whole(whole) => f64::from(whole[place]) * self.scale,
            Coefficients::Real(real) => f64::from(real[place]) * self.scale,
        }
    }

    /// Adds `dual` times the row to the families' costs.
    pub fn charge(&self, families: &Families, dual: f64, costs: &mut [f64]) {
        let (factor, mut before) = (dual * self.scale, 0);
        for &member in &self.members {
            let costs = &mut costs[families.of(member)];
            match &self.coefficients {
                Coefficients::Whole(whole) => add_multiple(costs, factor, &whole[before..]),
                Coefficients::Real(real) => matrix::add_multiple(costs, factor, &real[before..]),
            }
            before += costs.len();
        }
    }
}

impl Drop for Row {
    fn drop(&mut self) {
        self.ledger.fetch_sub(self.bytes(), Relaxed);
    }
}

crate::run::vectorised! {
    fn add_multiple(costs: &mut [f64], factor: f64, coefficients: &[i16]) {
        costs.iter_mut().zip(coefficients).for_each(|(cost, &c)| *cost += factor * f64::from(c));
    }
}
