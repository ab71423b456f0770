//! Which families are to be scored.

use super::ScoreFunction;
use crate::data::Table;
use crate::graph::VarSet;
use crate::knowledge::Restrictions;

#[derive(Debug, Clone, Copy)]
pub struct Request<'a> {
    pub function: ScoreFunction,
    pub max_parents: Option<usize>,
    pub knowledge: &'a Restrictions,
    /// Keeps every family that a DAG less than this far below the optimum may use. 0 keeps one
    /// optimum, and infinity prunes nothing.
    pub margin: f64,
    /// The children to score; the others get no families. `None` scores them all.
    pub children: Option<&'a VarSet>,
    /// A listing that needs more work than this is given up. A unit is about a nanosecond.
    pub most_work: Option<u64>,
}

impl Request<'_> {
    pub(super) fn wants(&self, child: usize) -> bool {
        self.children.is_none_or(|children| children.contains(child))
    }

    /// An edge to an idle variable changes no score, so it is there only if it is required.
    pub(super) fn may_be_parent(
        &self,
        table: &Table,
        is_idle: impl Fn(usize) -> bool,
        parent: usize,
        child: usize,
    ) -> bool {
        parent != child
            && self.knowledge.allows_arc(parent, child)
            && self.function.allows_arc(table, parent, child)
            && (!is_idle(parent) && !is_idle(child) || self.knowledge.requires_edge(parent, child))
    }
}
