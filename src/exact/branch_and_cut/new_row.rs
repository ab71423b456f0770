//! A row that a round of cuts has chosen. Writing a cut out over millions of families is dear, and
//! waits until it has a dual to be priced with.

use super::row::{Ledger, Row, length_of, scale_of};
use super::shortlist::{Cells, Shortlist};
use crate::exact::cuts::Cut;
use crate::exact::families::Families;
use std::sync::Arc;

const WORK_PER_FAMILY: u64 = 5;

pub enum NewRow {
    Unwritten(Cut),
    Written(Arc<Row>),
}

impl NewRow {
    pub fn cut(&self) -> Option<&Cut> {
        match self {
            Self::Unwritten(cut) => Some(cut),
            Self::Written(row) => row.cut.as_ref(),
        }
    }

    pub fn members(&self) -> &[usize] {
        match self {
            Self::Unwritten(cut) => cut.members(),
            Self::Written(row) => &row.members,
        }
    }

    pub fn is_lasting(&self) -> bool {
        matches!(self, Self::Written(row) if row.is_lasting)
    }

    /// About what it takes once written.
    pub fn bytes(&self, families: &Families) -> usize {
        match self {
            Self::Unwritten(cut) => {
                length_of(families, cut.members()).div_ceil(if cut.largest() > 1 { 1 } else { 8 })
            }
            Self::Written(row) => row.bytes(),
        }
    }

    pub fn work_to_write(&self, families: &Families) -> u64 {
        match self {
            Self::Unwritten(cut) => WORK_PER_FAMILY * length_of(families, cut.members()) as u64,
            Self::Written(_) => 0,
        }
    }

    pub fn write(&mut self, families: &Families, ledger: &Ledger) -> Arc<Row> {
        let row = match self {
            Self::Unwritten(cut) => Arc::new(Row::from_cut(families, cut.clone(), ledger)),
            Self::Written(row) => row.clone(),
        };
        *self = Self::Written(row.clone());
        row
    }

    /// Appends each member's coefficients on its shortlist, scaled as when written. Returns the limit.
    pub fn read(&self, families: &Families, lists: &[Shortlist], cells: &mut Vec<Cells>) -> f64 {
        match self {
            Self::Unwritten(cut) => {
                let (coefficient, scale) = (families.coefficients(cut), scale_of(cut));
                cells.extend(cut.members().iter().enumerate().map(|(slot, &member)| {
                    lists[member].cells(0.0, |f| f32::from(coefficient(slot, f)) * scale as f32)
                }));
                cut.limit() * scale
            }
            Self::Written(row) => {
                let own = |&member: &usize| lists[member].cells(0.0, |f| row.at(member, f) as f32);
                cells.extend(row.members.iter().map(own));
                row.limit
            }
        }
    }
}
