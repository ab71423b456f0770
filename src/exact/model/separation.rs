//! Rows that every DAG keeps and a given point breaks.

use super::flow::{Flow, ZERO};
use super::{Formulation, Model, Row};
use crate::exact::cuts::{Cut, Weighted, violated_clusters, violated_imset_cuts};
use crate::graph::VarSet;
use crate::imset::{Coordinate, Inequality, score_weight};
use crate::run::Control;
use itertools::Itertools;

/// More rows than this at once mostly repeat each other, and slow the next solve.
const ROWS_PER_ROUND: usize = 100;

impl Model {
    /// Violated rows of the kinds that belong to the formulation; fewer if the run is stopped.
    pub fn separate(&self, point: &[f64], control: &Control) -> Vec<Row> {
        if self.formulation == Formulation::Pure {
            return self.separate_pure(point, control);
        }
        let support = self.families.iter().zip(point).filter(|(_, value)| **value > ZERO);
        let support = support
            .map(|((child, family), &value)| Weighted { child, parents: &family.parents, value })
            .collect_vec();
        let clusters = violated_clusters(self.variables(), &support);
        let mut rows = violated(clusters.iter().map(|set| self.cluster_row(set)), point, control);
        if self.formulation == Formulation::Lifted {
            let cuts = violated_imset_cuts(self.variables(), &support);
            rows.extend(violated(cuts.iter().map(|cut| self.cut_row(cut)), point, control));
        }
        rows
    }

    /// The cluster inequality of a set: one of its members has no parent in it.
    pub fn cluster_row(&self, set: &VarSet) -> Row {
        if self.formulation == Formulation::Pure {
            self.inequality_row(&Inequality::cluster(set, self.set_columns().map(|(set, _)| set)))
        } else {
            Row { group: "A", ..self.cut_row(&Cut::cluster(set, 1)) }
        }
    }

    /// Writes c as a mixture of families, on which the cluster search works. Where there is no such
    /// mixture, the obstacles are cuts themselves.
    fn separate_pure(&self, point: &[f64], control: &Control) -> Vec<Row> {
        let c = self.set_columns().map(|(set, column)| (set, point[column]));
        let mut flow = Flow::new(self.variables(), c);
        let obstacles = flow.route(control);
        if !obstacles.is_empty() {
            return violated(obstacles.iter().map(|sets| self.monotone_row(sets)), point, control);
        }
        let mixture = flow.families();
        let support = mixture
            .iter()
            .map(|((child, parents), &value)| Weighted { child: *child, parents, value })
            .collect_vec();
        let clusters = violated_clusters(self.variables(), &support);
        violated(clusters.iter().map(|set| self.cluster_row(set)), point, control)
    }

    /// Let g(S) = 1 if S contains one of the given sets. Taken as a score, g gives no family less
    /// than 0, so no DAG either; and like any score it is linear in c.
    fn monotone_row(&self, least: &[VarSet]) -> Row {
        let g = |set: &VarSet| f64::from(least.iter().any(|inner| inner.is_subset(set)));
        let sets = self.set_columns().filter(|(set, _)| g(set) > 0.0);
        let terms = sets.map(|(set, _)| (Coordinate::Set(set.clone()), -score_weight(set, g)));
        let singles = least.iter().filter(|set| set.len() == 1).count();
        self.imset_row("monotone", terms, singles as f64)
    }
}

fn violated(rows: impl Iterator<Item = Row>, point: &[f64], control: &Control) -> Vec<Row> {
    let rows = rows.take_while(|_| control.stopped().is_none());
    rows.filter(|row| row.is_violated(point)).take(ROWS_PER_ROUND).collect()
}
