//! The arcs that lags rule out, whatever the user knows.

use super::Table;
use crate::graph::VarSet;
use crate::knowledge::{Restrictions, Statement};
use crate::run::{Error, Result, Setting, message, quoted};

impl Table {
    /// Forbids every parent of an unscored variable. `derived` are the derived variables with their
    /// sources: the lags of one are nobody's parents, where its sources' lags say as much.
    pub(crate) fn keep_time_order<'a>(
        &self,
        stated: &mut Restrictions,
        derived: impl IntoIterator<Item = (usize, &'a VarSet)>,
    ) -> Result<()> {
        let (unscored, all) = (&self.design.unscored, (0..self.variables()).collect());
        for child in unscored.iter() {
            let either_way = stated.required_neighbours(child).intersection(unscored);
            if let Some(parent) = stated.required_parents(child).union(&either_way).iter().next() {
                let [parent, child] = [parent, child].map(|v| quoted(&self.columns[v].name));
                return Err(Error::infeasible(message!(
                    "the knowledge requires an edge from {} to {}, but under {} a lag, or a column \
                     that the time or the subject fixes, has no parents",
                    parent,
                    child,
                    Setting::Lags
                )));
            }
            stated.forbid_parents(child, &all);
        }
        let Some(lags) = &self.design.lags else { return Ok(()) };
        let is_past = |variable: usize| lags.of[variable].is_some_and(|(_, by)| by > 0);
        for (variable, _) in derived.into_iter().filter(|(_, from)| !from.iter().any(is_past)) {
            let is_its_lag =
                |&v: &usize| is_past(v) && lags.of[v].is_some_and(|of| of.0 == variable);
            for lag in unscored.iter().filter(is_its_lag) {
                for child in all.iter().filter(|&child| child != lag) {
                    if !stated.requires_edge(lag, child) {
                        stated.add(Statement::ForbidArc(lag, child));
                    }
                }
            }
        }
        Ok(())
    }
}
