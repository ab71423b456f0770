//! A directed graph, held as each variable's parents.

use super::VarSet;

/// Edits do not check for cycles: ask [`Dag::topological_order`] or [`Dag::find_cycle`].
#[derive(Debug, Clone, Default, PartialEq, Eq, Hash)]
pub struct Dag {
    parents: Vec<VarSet>,
}

impl Dag {
    pub fn empty(variables: usize) -> Self {
        Self { parents: vec![VarSet::new(); variables] }
    }

    pub fn from_parents(parents: Vec<VarSet>) -> Self {
        Self { parents }
    }

    /// Each arc is `(parent, child)`.
    pub fn from_arcs(variables: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> Self {
        let mut dag = Self::empty(variables);
        arcs.into_iter().for_each(|(parent, child)| dag.add_arc(parent, child));
        dag
    }

    pub fn variables(&self) -> usize {
        self.parents.len()
    }

    #[inline]
    pub fn parents(&self, child: usize) -> &VarSet {
        &self.parents[child]
    }

    /// Each variable with its parents.
    pub fn families(&self) -> impl Iterator<Item = (usize, &VarSet)> {
        self.parents.iter().enumerate()
    }

    pub fn set_parents(&mut self, child: usize, parents: VarSet) {
        self.parents[child] = parents;
    }

    pub fn add_arc(&mut self, parent: usize, child: usize) {
        self.parents[child].insert(parent);
    }

    pub fn remove_arc(&mut self, parent: usize, child: usize) {
        self.parents[child].remove(parent);
    }

    #[inline]
    /// Without the arcs that touch these variables.
    pub fn isolating(&self, variables: &VarSet) -> Self {
        let stays =
            |&(from, to): &(usize, usize)| !variables.contains(from) && !variables.contains(to);
        Self::from_arcs(self.variables(), self.arcs().filter(stays))
    }

    pub fn has_arc(&self, parent: usize, child: usize) -> bool {
        self.parents[child].contains(parent)
    }

    #[inline]
    pub fn adjacent(&self, a: usize, b: usize) -> bool {
        self.has_arc(a, b) || self.has_arc(b, a)
    }

    /// Every `(parent, child)`, by child and then by parent.
    pub fn arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        self.families().flat_map(|(child, parents)| parents.iter().map(move |p| (p, child)))
    }

    /// Parents before children, or `None` if there is a cycle.
    pub fn topological_order(&self) -> Option<Vec<usize>> {
        self.order_or_cycle().ok()
    }

    /// The variables of some cycle, each a parent of the next and the last of the first.
    pub fn find_cycle(&self) -> Option<Vec<usize>> {
        self.order_or_cycle().err()
    }

    fn order_or_cycle(&self) -> Result<Vec<usize>, Vec<usize>> {
        let mut order = Vec::with_capacity(self.variables());
        let mut placed = vec![false; self.variables()];
        let mut entered = vec![false; self.variables()];
        // Each variable on the way up, with the first of its parents that is still to visit.
        let mut path: Vec<(usize, usize)> = Vec::new();
        for root in 0..self.variables() {
            if !std::mem::replace(&mut entered[root], true) {
                path.push((root, 0));
            }
            while let Some((child, next)) = path.last_mut() {
                let Some(parent) = self.parents[*child].first_from(*next) else {
                    placed[*child] = true;
                    order.push(*child);
                    path.pop();
                    continue;
                };
                *next = parent + 1;
                if !std::mem::replace(&mut entered[parent], true) {
                    path.push((parent, 0));
                } else if !placed[parent] {
                    let descendants = path.iter().rev().map(|&(variable, _)| variable);
                    return Err(descendants.take_while(|&v| v != parent).chain([parent]).collect());
                }
            }
        }
        Ok(order)
    }
}
