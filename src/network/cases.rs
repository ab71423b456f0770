//! How the parents choose a *case*: a row of a table, or one of a variable's regressions.
//!
//! Each parent that chooses has a level, which is its state or its bin. Every configuration of the
//! levels is a case, the last parent varying fastest. Where those would be too many, only the ones
//! that occurred are listed, and one more case stands for all the rest.

use crate::data::State;
use std::collections::BTreeMap;

#[derive(Debug, Clone, Default, PartialEq)]
pub struct Cases {
    /// For each measured parent of a table. Its bins are closed on the right.
    pub cuts: BTreeMap<usize, Vec<f64>>,
    /// The levels of each case but the last, in order. `None` if every configuration is a case.
    pub listed: Option<Vec<Vec<State>>>,
}

impl Cases {
    #[inline]
    pub fn level(&self, parent: usize, cell: f64) -> usize {
        match self.cuts.get(&parent) {
            Some(cuts) => cuts.partition_point(|&cut| cut < cell),
            None => cell as usize,
        }
    }

    /// The number of levels of a parent that has so many `states`.
    #[inline]
    pub fn width(&self, parent: usize, states: usize) -> usize {
        self.cuts.get(&parent).map_or(states, |cuts| cuts.len() + 1)
    }

    /// The number of cases, given each parent's width.
    pub fn count(&self, widths: impl Iterator<Item = usize>) -> usize {
        self.listed.as_ref().map_or_else(|| widths.fold(1, usize::saturating_mul), |l| l.len() + 1)
    }

    /// The case for each parent's level and width.
    #[inline]
    pub fn find(&self, parents: impl Iterator<Item = (usize, usize)> + Clone) -> usize {
        let Some(listed) = &self.listed else {
            return parents.fold(0, |case, (level, width)| case * width + level);
        };
        let levels = parents.map(|(level, _)| level as State);
        listed
            .binary_search_by(|own| own.iter().copied().cmp(levels.clone()))
            .unwrap_or(listed.len())
    }

    /// The reverse; `None` for the case that stands for all that are not listed.
    pub fn levels(&self, mut case: usize, widths: &[usize]) -> Option<Vec<usize>> {
        if let Some(listed) = &self.listed {
            return Some(listed.get(case)?.iter().map(|&level| level.into()).collect());
        }
        let mut levels = vec![0; widths.len()];
        for (level, width) in levels.iter_mut().zip(widths).rev() {
            (*level, case) = (case % width, case / width);
        }
        Some(levels)
    }
}
