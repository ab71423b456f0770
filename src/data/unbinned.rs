//! A binned table made again from its numbers, as when a fold cuts bins from its training rows.

use super::bins::{self, Binning, Unbinned};
use super::column::MISSING_LABEL;
use super::{Column, State, Table};
use crate::run::{Error, Result, Setting, message};
use itertools::Itertools;

impl Table {
    /// Cuts a measurement into bins, and gives the cut points.
    pub(super) fn bin(&mut self, variable: usize, unbinned: &mut Unbinned) -> Vec<f64> {
        let (edges, cuts, numbers) = self.cut(variable, unbinned.binning);
        unbinned.add(variable, edges, Some(numbers));
        cuts
    }

    /// The same with cuts that no fold makes anew.
    pub(super) fn bin_for_good(&mut self, variable: usize, binning: Binning) -> Vec<f64> {
        let (_, cuts, numbers) = self.cut(variable, binning);
        self.behind_cuts.push((variable, numbers));
        cuts
    }

    /// The edges, the cuts that tidy them, and the numbers.
    fn cut(&mut self, variable: usize, binning: Binning) -> (Vec<f64>, Vec<f64>, Vec<f64>) {
        let column = &mut self.columns[variable];
        let numbers = column.values.take().unwrap_or_default();
        let weights = self.design.weights.as_ref().map(|weights| &weights.of_row[..]);
        let edges = bins::edges(&numbers, weights, binning);
        let cuts = bins::tidied(&edges, &numbers);
        *column = binned(&column.name, &numbers, &cuts);
        (edges, cuts, numbers)
    }

    /// The numbers of a binned variable, with NaN for a gap. `None` for any other, and if there was
    /// no room to keep them, or the cells were the bins' names.
    pub(crate) fn numbers_behind(&self, variable: usize) -> Option<&[f64]> {
        let automatic = self.unbinned.iter().flat_map(|unbinned| &unbinned.columns).flatten();
        automatic.chain(&self.behind_cuts).find(|own| own.0 == variable).map(|own| &own.1[..])
    }

    /// A variable's states, with automatic bins named by their edges before those were tidied. The
    /// checksums in shards and journals are of these.
    pub(crate) fn untidied_states(&self, variable: usize) -> Vec<String> {
        let mut states = self.columns[variable].states.clone();
        let mut binned = self.unbinned.iter().flat_map(|unbinned| &unbinned.variables);
        if let Some(((_, edges), schema)) =
            binned.find(|b| b.0 == variable).zip(self.schema.as_ref())
        {
            let (tidy, untidy) =
                (bins::labels(&schema.variables[variable].cuts), bins::labels(edges));
            for state in &mut states {
                let renamed = tidy.iter().zip(&untidy).find(|(tidy, _)| *tidy == state);
                renamed.into_iter().for_each(|(_, untidy)| state.clone_from(untidy));
            }
        }
        states
    }

    /// The same rows, with the automatic bins cut anew. `shares` are the rows' weights in making
    /// the cuts, and 0 for those held out.
    pub(crate) fn rebinned(&self, shares: &[f64]) -> Result<Self> {
        let mut table = self.clone();
        let Some(Unbinned { binning, columns, .. }) = self.unbinned.as_deref() else {
            return Ok(table);
        };
        let cause =
            message!("there is no room to cut bins for each fold; raise {}", Setting::MemoryLimit);
        for (variable, numbers) in columns.as_ref().ok_or_else(|| Error::too_large(cause))? {
            let present = self.design.lags.as_ref().and_then(|lags| lags.of[*variable]);
            let present = present.and_then(|(present, _)| self.numbers_behind(present));
            let edges = bins::edges(present.unwrap_or(numbers), Some(shares), *binning);
            let column = binned(&self.columns[*variable].name, numbers, &edges);
            table.schema.iter_mut().for_each(|schema| schema.recut(*variable, &column, &edges));
            table.columns[*variable] = column;
        }
        Ok(table)
    }
}

/// A bin with no rows is not a state.
fn binned(name: &str, numbers: &[f64], edges: &[f64]) -> Column {
    let mut labels = bins::labels(edges);
    labels.push(MISSING_LABEL.into());
    let places = numbers.iter().map(|&number| bins::place(number, edges)).collect_vec();
    let occupied = places.iter().copied().unique().sorted().collect_vec();
    let state = |bin: &State| occupied.binary_search(bin).ok().map(|state| state as State);
    let states = occupied.iter().map(|&bin| labels[usize::from(bin)].clone()).collect();
    let mut column = Column::discrete(name, states, places.iter().filter_map(state).collect());
    column.missing = state(&bins::place(f64::NAN, edges));
    column
}
