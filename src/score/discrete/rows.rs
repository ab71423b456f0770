//! The rows that a batch counts: those of the sample, with equal ones merged.

use super::Discrete;
use super::terms::Tally;
use crate::data::State;
use crate::stats::Cells;
use itertools::Itertools;
use std::borrow::Cow;
use std::cmp::Reverse;

/// Merging that leaves more than this share of the rows is not worth a copy.
const MOST_LEFT: f64 = 0.9;

/// Columns are known by their position.
pub struct Rows<'a> {
    pub variables: Vec<usize>,
    /// Falling.
    pub arities: Vec<usize>,
    pub columns: Vec<Cow<'a, [State]>>,
    /// None is 0.
    pub tallies: Vec<Tally>,
    /// By position: the state that the most rows have.
    pub commonest: Vec<State>,
}

impl<'a> Rows<'a> {
    /// Later variables take more lanes of work and are split on more often, so the narrow and the
    /// lopsided go last.
    pub fn new(discrete: &Discrete<'a>, variables: Vec<usize>) -> Self {
        let table = discrete.table;
        let mut tallies = discrete.tallies.clone().unwrap_or_else(|| vec![1; table.rows()]);
        merge_equal_rows(discrete, &variables, &mut tallies);
        let kept = tallies.iter().positions(|&tally| tally > 0).collect_vec();
        tallies.retain(|&tally| tally > 0);
        let describe = |variable: usize| {
            let column = &table.columns[variable];
            let states: Cow<[State]> = match kept.len() == table.rows() {
                true => Cow::Borrowed(&column.cells),
                false => kept.iter().map(|&row| column.cells[row]).collect(),
            };
            let mut cells = Cells::whole(states.len());
            cells.refine(&states, column.arity());
            let counts = cells.tally();
            let most = counts.iter().position_max().unwrap_or(0);
            let commonest = cells.of_row.iter().position(|&cell| cell as usize == most);
            let commonest = commonest.map_or(0, |row| states[row]);
            ((Reverse(column.arity()), counts.get(most).copied()), variable, states, commonest)
        };
        let sorted = variables.into_iter().map(describe).sorted_by_key(|described| described.0);
        let (arities, variables, columns, commonest) = sorted
            .map(|((Reverse(arity), _), variable, states, common)| {
                (arity, variable, states, common)
            })
            .multiunzip();
        Self { variables, arities, columns, tallies, commonest }
    }

    pub fn count(&self) -> usize {
        self.tallies.len()
    }

    pub fn bytes(&self) -> usize {
        self.count() * (size_of::<Tally>() + self.columns.len() * size_of::<State>())
    }

    pub fn refine(&self, cells: &mut Cells, position: usize) {
        cells.refine(&self.columns[position], self.arities[position]);
    }
}

/// Moves the tallies of equal rows to the first of them.
fn merge_equal_rows(discrete: &Discrete, variables: &[usize], tallies: &mut [Tally]) {
    let mut cells = Cells::whole(tallies.len());
    for some in variables.chunks(8) {
        for column in some.iter().map(|&variable| &discrete.table.columns[variable]) {
            cells.refine(&column.cells, column.arity());
        }
        if cells.renumber().len() as f64 > MOST_LEFT * tallies.len() as f64 {
            return;
        }
    }
    let mut first = vec![None; cells.range];
    for (row, &cell) in cells.of_row.iter().enumerate() {
        let tally = std::mem::take(&mut tallies[row]);
        tallies[*first[cell as usize].get_or_insert(row)] += tally;
    }
}
