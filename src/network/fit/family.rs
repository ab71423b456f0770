//! The part of a table from which one variable is fitted.

use super::estimator::{Estimator, Model};
use crate::data::{Column, State, Table};
use crate::network::{Cases, Local, Node, TableBudget, Term};
use crate::run::{Control, Result};
use crate::stats::{Cells, Code, Forms, Sample, Source};
use itertools::Itertools;
use std::borrow::Cow;
use std::collections::BTreeMap;

/// A variable whose cases would take more numbers lists those that occur, if most do not.
const MOST_IN_FULL: usize = 100_000;

pub struct Family<'a> {
    pub data: &'a Table,
    pub child: usize,
    pub parents: Vec<usize>,
    pub sample: Sample,
}

/// A variable's cases, and that of each of the table's rows.
pub struct Partition {
    pub cases: Cases,
    pub cells: Cells,
    /// How many configurations the parents have, seen or not.
    pub configurations: f64,
}

impl<'a> Family<'a> {
    pub fn new(data: &'a Table, child: usize, parents: Vec<usize>) -> Self {
        Self { data, child, parents, sample: Sample::informing(data, child) }
    }

    pub fn column(&self) -> &Column {
        &self.data.columns[self.child]
    }

    pub fn node(&self, local: Local, cases: Cases) -> Node {
        let Column { name, states, .. } = self.column();
        Node { cases, ..Node::new(name.clone(), states.clone(), self.parents.clone(), local) }
    }

    /// The forms of `mixed`, as its score sees them.
    pub fn forms(&self, estimator: Estimator, control: &Control) -> Forms<'a> {
        let penalty = if let Model::Scored { penalty } = estimator.model { penalty } else { 1.0 };
        let price = penalty * self.sample.size.max(1.0).ln() / 2.0;
        let members = self.parents.iter().copied().chain([self.child]).collect();
        let sample = self.sample.clone();
        Forms::new(self.data, sample, &members, estimator.ess, price, usize::MAX, control)
    }

    /// The discrete parents, and the measured ones.
    pub fn parents_by_kind(&self) -> (Vec<usize>, Vec<usize>) {
        self.parents.iter().partition(|&&parent| !self.data.columns[parent].is_measured())
    }

    /// The cases that the parents in `given` choose, if each takes `size` numbers to hold.
    pub fn partition(
        &self,
        given: &[usize],
        cuts: BTreeMap<usize, Vec<f64>>,
        size: usize,
        budget: &mut TableBudget,
    ) -> Result<Partition> {
        let mut cases = Cases { cuts, listed: None };
        let levels = |&parent: &usize| {
            let column = &self.data.columns[parent];
            let bins = |values: &Vec<f64>| {
                values.iter().map(|&x| cases.level(parent, x) as State).collect()
            };
            let levels = column.values.as_ref().map_or(Cow::Borrowed(&column.cells[..]), bins);
            (levels, cases.width(parent, column.arity()))
        };
        let (levels, widths): (Vec<_>, Vec<_>) = given.iter().map(levels).unzip();
        let (count, mut cells) =
            (cases.count(widths.iter().copied()), Cells::whole(self.data.rows()));
        if count.saturating_mul(size) > MOST_IN_FULL {
            let of_row = |(row, _): (usize, f64)| levels.iter().map(|own| own[row]).collect_vec();
            let seen = self.sample.iter().map(of_row).unique().sorted().collect_vec();
            cases.listed = (2 * seen.len() < count).then_some(seen);
        }
        let count = cases.count(widths.iter().copied());
        let labels = if cases.listed.is_some() { given.len() } else { 0 };
        cells.range = budget.spend(&self.column().name, size + labels, [count])?;
        for (row, cell) in cells.of_row.iter_mut().enumerate() {
            let own = levels.iter().zip(&widths).map(|(own, &width)| (own[row].into(), width));
            *cell = cases.find(own) as u32;
        }
        let configurations = widths.iter().map(|&width| width as f64).product();
        Ok(Partition { cases, cells, configurations })
    }

    /// The measurements among `variables`, and indicators for all but the first seen state of the rest.
    pub fn terms(&self, variables: &[usize]) -> Vec<Term> {
        let of_variable = |&variable: &usize| {
            if self.data.columns[variable].is_measured() {
                return vec![Term { variable, state: None }];
            }
            let counts = self.sample.within(Cells::declared(self.data, [variable])).tally();
            let states = counts.iter().positions(|&count| count > 0).skip(1);
            states.map(|state| Term { variable, state: Some(state) }).collect()
        };
        variables.iter().flat_map(of_variable).collect()
    }

    /// A column for each term.
    pub fn source<'t>(&self, terms: impl IntoIterator<Item = &'t Term>) -> Source<'a> {
        let code =
            |term: &Term| Code { variable: term.variable, state: term.state.map(|s| s as State) };
        let codes = terms.into_iter().map(code).collect();
        Source { table: self.data, codes, ridge: 0.0, control: Control::default() }
    }
}
