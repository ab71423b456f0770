//! What the checker's score formulas take and give.

use crate::data::Table;
use crate::graph::VarSet;
use crate::score::{Score, ScoreFunction};

/// A sum, and how far rounding may have moved it.
#[derive(Debug, Clone, Copy, Default)]
pub struct Sum {
    pub value: f64,
    pub rounding: f64,
}

impl Sum {
    /// A term as logarithms and lnΓ give it, to about 14 digits.
    pub fn term(value: f64) -> Self {
        Self { value, rounding: 2e-14 * value.abs() }
    }
}

impl std::iter::Sum for Sum {
    fn sum<I: Iterator<Item = Self>>(terms: I) -> Self {
        let add =
            |a: Self, b: Self| Self { value: a.value + b.value, rounding: a.rounding + b.rounding };
        terms.fold(Self::default(), add)
    }
}

/// A variable with its parents, on the rows in which it was not set.
pub struct Family<'a> {
    pub table: &'a Table,
    pub function: ScoreFunction,
    pub child: usize,
    pub parents: &'a VarSet,
    pub rows: Vec<u32>,
}

impl<'a> Family<'a> {
    pub fn new(
        table: &'a Table,
        function: ScoreFunction,
        child: usize,
        parents: &'a VarSet,
    ) -> Self {
        let informs =
            |&row: &usize| table.design.weight(row) > 0.0 && !table.design.was_set(child, row);
        let rows = (0..table.rows()).filter(informs).map(|row| row as u32).collect();
        Self { table, function, child, parents, rows }
    }

    pub fn weight(&self, row: u32) -> f64 {
        self.table.design.weight(row as usize)
    }

    pub fn size(&self, rows: &[u32]) -> f64 {
        rows.iter().map(|&row| self.weight(row)).sum()
    }

    /// What one parameter costs.
    pub fn price(&self) -> f64 {
        self.function.penalty
            * match self.function.score {
                Score::Bic | Score::BicG | Score::BicCg | Score::Dg | Score::Mixed => {
                    self.size(&self.rows).max(1.0).ln() / 2.0
                }
                Score::Aic | Score::AicG | Score::AicCg => 1.0,
                Score::Loglik | Score::LoglikG | Score::LoglikCg => 0.0,
                Score::Bdeu | Score::Bge | Score::Auto => 0.0,
            }
    }
}
