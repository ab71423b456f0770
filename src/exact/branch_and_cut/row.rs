//! An inequality written out over every family, so that pricing is a run of vector additions.

use super::matrix;
use crate::exact::cuts::Cut;
use crate::exact::entropy::EntropyCut;
use crate::exact::families::Families;
use crate::exact::log_det::LogDetCut;
use std::ops::Range;
use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

/// Counts the bytes of the rows that exist.
pub type Ledger = Arc<AtomicUsize>;

/// Σ coefficient·x ≤ limit, scaled so that the largest coefficient is at most 1.
pub struct Row {
    /// `None` for one of the problem's own constraints, and for a cut with real coefficients.
    pub cut: Option<Cut>,
    /// Whether it stays in the LP while it is slack.
    pub is_lasting: bool,
    pub limit: f64,
    /// The variables whose families have coefficients, in increasing order.
    pub members: Vec<usize>,
    /// By variable: what to add to a family's number to find its coefficient.
    offsets: Vec<Option<i32>>,
    coefficients: Coefficients,
    /// A power of two or its negative, which leaves each coefficient exact in single precision.
    scale: f64,
    length: usize,
    ledger: Ledger,
}

enum Coefficients {
    /// Of 0 or 1, eight to a byte. Each member starts a new byte.
    Bits(Vec<u8>),
    Whole(Vec<u8>),
    Real(Vec<f32>),
}

fn scale_for(largest: f64) -> f64 {
    0.5f64.powi(largest.log2().ceil() as i32)
}

pub fn scale_of(cut: &Cut) -> f64 {
    scale_for(cut.largest().into())
}

pub fn length_of(families: &Families, members: &[usize]) -> usize {
    members.iter().map(|&member| families.of(member).len()).sum()
}

impl Row {
    pub fn from_cut(families: &Families, cut: Cut, ledger: &Ledger) -> Self {
        let coefficients =
            Coefficients::new(families, cut.members(), cut.largest(), families.coefficients(&cut));
        let (members, scale) = (cut.members().to_vec(), scale_of(&cut));
        let mut row = Self::new(families, members, coefficients, cut.limit(), scale, ledger);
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
        let scale = scale_for(all.iter().map(|c| c.abs()).fold(1e-6, f32::max).into());
        let members = (0..families.variables()).collect();
        Self::new(families, members, Coefficients::Real(all), limit, scale, ledger)
    }

    pub fn is_real(&self) -> bool {
        matches!(self.coefficients, Coefficients::Real(_))
    }

    pub fn is_entropy(&self) -> bool {
        self.is_real() && self.is_lasting
    }

    pub fn is_log_det(&self) -> bool {
        self.is_real() && !self.is_lasting
    }

    /// The required adjacencies.
    pub fn constraints(families: &Families, ledger: &Ledger) -> Vec<Self> {
        let adjacency = |(a, b): (usize, usize)| {
            let ends = [a.min(b), a.max(b)];
            let holds = |slot: usize, f: usize| u8::from(families.has_parent(f, ends[1 - slot]));
            let coefficients = Coefficients::new(families, &ends, 1, holds);
            Self::new(families, ends.to_vec(), coefficients, 1.0, -1.0, ledger)
        };
        families.problem.knowledge.required_adjacencies().map(adjacency).collect()
    }

    fn new(
        families: &Families,
        members: Vec<usize>,
        coefficients: Coefficients,
        limit: f64,
        scale: f64,
        ledger: &Ledger,
    ) -> Self {
        let (mut offsets, mut before) = (vec![None; families.variables()], 0);
        let together = if matches!(coefficients, Coefficients::Bits(_)) { 8 } else { 1 };
        for &member in &members {
            offsets[member] = Some(before as i32 - families.of(member).start as i32);
            before += families.of(member).len().next_multiple_of(together);
        }
        let row = Self {
            cut: None,
            is_lasting: true,
            limit: limit * scale,
            length: length_of(families, &members),
            members,
            offsets,
            coefficients,
            scale,
            ledger: ledger.clone(),
        };
        ledger.fetch_add(row.bytes(), Relaxed);
        row
    }

    pub fn bytes(&self) -> usize {
        let coefficients = match &self.coefficients {
            Coefficients::Bits(bytes) | Coefficients::Whole(bytes) => bytes.len(),
            Coefficients::Real(real) => size_of_val(&real[..]),
        };
        let cut = self.cut.as_ref().map_or(0, Cut::bytes);
        size_of::<Self>() + size_of_val(&self.offsets[..]) + coefficients + cut
    }

    /// What the inequality was multiplied by.
    pub fn scale(&self) -> f64 {
        self.scale.abs()
    }

    pub fn length(&self) -> usize {
        self.length
    }

    #[inline]
    pub fn at(&self, child: usize, family: usize) -> f64 {
        let Some(offset) = self.offsets[child] else { return 0.0 };
        let place = (offset + family as i32) as usize;
        let coefficient = match &self.coefficients {
            Coefficients::Bits(bytes) => f64::from(bytes[place / 8] >> (place % 8) & 1),
            Coefficients::Whole(whole) => f64::from(whole[place]),
            Coefficients::Real(real) => f64::from(real[place]),
        };
        coefficient * self.scale
    }

    /// Adds `dual` times the row to the costs of these variables' families, which are all of `costs`.
    pub fn charge(
        &self,
        families: &Families,
        children: &Range<usize>,
        dual: f64,
        costs: &mut [f64],
    ) {
        let (factor, first) = (dual * self.scale, families.of(children.start).start);
        let from = self.members.partition_point(|&member| member < children.start);
        for &member in self.members[from..].iter().take_while(|&&member| member < children.end) {
            let own = families.of(member);
            let place = (self.offsets[member].unwrap_or(0) + own.start as i32) as usize;
            let costs = &mut costs[own.start - first..own.end - first];
            match &self.coefficients {
                Coefficients::Bits(bytes) => add_where_set(costs, factor, &bytes[place / 8..]),
                Coefficients::Whole(whole) => add_multiple(costs, factor, &whole[place..]),
                Coefficients::Real(real) => matrix::add_multiple(costs, factor, &real[place..]),
            }
        }
    }
}

impl Drop for Row {
    fn drop(&mut self) {
        self.ledger.fetch_sub(self.bytes(), Relaxed);
    }
}

impl Coefficients {
    /// `of` takes a place in `members` and a family of that variable.
    fn new(
        families: &Families,
        members: &[usize],
        largest: u8,
        of: impl Fn(usize, usize) -> u8,
    ) -> Self {
        let (mut all, mut own) = (Vec::new(), Vec::new());
        for (slot, &member) in members.iter().enumerate() {
            own.clear();
            own.extend(families.of(member).map(|family| of(slot, family)));
            match largest {
                0 | 1 => all
                    .extend(own.chunks(8).map(|bits| bits.iter().rfold(0, |b, bit| b << 1 | bit))),
                _ => all.extend_from_slice(&own),
            }
        }
        all.shrink_to_fit();
        if largest <= 1 { Self::Bits(all) } else { Self::Whole(all) }
    }
}

crate::run::vectorised! {
    fn add_multiple(costs: &mut [f64], factor: f64, coefficients: &[u8]) {
        costs.iter_mut().zip(coefficients).for_each(|(cost, &c)| *cost += factor * f64::from(c));
    }
}

/// By four bits: each as a number.
const BITS: [[f64; 4]; 16] = {
    let (mut table, mut at) = ([[0.0; 4]; 16], 0);
    while at < 64 {
        table[at / 4][at % 4] = (at >> 2 >> (at % 4) & 1) as f64;
        at += 1;
    }
    table
};

crate::run::vectorised! {
    fn add_where_set(costs: &mut [f64], factor: f64, bytes: &[u8]) {
        let (eights, rest) = costs.as_chunks_mut::<8>();
        for (eight, &byte) in eights.iter_mut().zip(bytes) {
            let (low, high) = (&BITS[usize::from(byte & 15)], &BITS[usize::from(byte >> 4)]);
            *eight = std::array::from_fn(|at| eight[at] + factor * if at < 4 { low[at] } else { high[at - 4] });
        }
        for (at, cost) in rest.iter_mut().enumerate() {
            *cost += factor * f64::from(bytes[eights.len()] >> at & 1);
        }
    }
}
