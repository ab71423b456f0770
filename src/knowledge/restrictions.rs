//! What the user requires and forbids, by variable number.

use super::tiers::{Tier, Tiers};
use crate::graph::{Dag, Pdag, VarSet};
use itertools::{Either, Itertools};

/// One constraint. Arcs are `(parent, child)`.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Statement {
    RequireArc(usize, usize),
    ForbidArc(usize, usize),
    RequireAdjacency(usize, usize),
    ForbidAdjacency(usize, usize),
}

/// Required and forbidden arcs and adjacencies, and tiers.
#[derive(Debug, Clone)]
pub struct Restrictions {
    required_parents: Vec<VarSet>,
    forbidden_parents: Vec<VarSet>,
    /// Symmetric.
    required_neighbours: Vec<VarSet>,
    tiers: Tiers,
}

/// By meaning: tiers equal the arcs that they forbid.
impl PartialEq for Restrictions {
    fn eq(&self, other: &Self) -> bool {
        let stated_alike =
            self.tiers == other.tiers && self.forbidden_parents == other.forbidden_parents;
        self.required_parents == other.required_parents
            && self.required_neighbours == other.required_neighbours
            && (stated_alike || self.forbidden_arcs().eq(other.forbidden_arcs()))
    }
}

impl Eq for Restrictions {}

impl Restrictions {
    pub fn none(variables: usize) -> Self {
        let sets = vec![VarSet::new(); variables];
        Self {
            required_parents: sets.clone(),
            forbidden_parents: sets.clone(),
            required_neighbours: sets,
            tiers: Tiers::default(),
        }
    }

    pub fn add(&mut self, statement: Statement) {
        match statement {
            Statement::RequireArc(parent, child) => {
                self.required_parents[child].insert(parent);
            }
            Statement::ForbidArc(parent, child) => {
                self.forbidden_parents[child].insert(parent);
            }
            Statement::RequireAdjacency(a, b) => {
                self.required_neighbours[a].insert(b);
                self.required_neighbours[b].insert(a);
            }
            Statement::ForbidAdjacency(a, b) => {
                self.forbidden_parents[a].insert(b);
                self.forbidden_parents[b].insert(a);
            }
        }
    }

    /// Forbids the arc from each of these, but for the child itself.
    pub fn forbid_parents(&mut self, child: usize, parents: &VarSet) {
        self.forbidden_parents[child].add_all(parents);
        self.forbidden_parents[child].remove(child);
    }

    /// Drops every requirement that names one of these.
    pub fn require_nothing_of(&mut self, variables: &VarSet) {
        for sets in [&mut self.required_parents, &mut self.required_neighbours] {
            sets.iter_mut().for_each(|set| *set = set.difference(variables));
            variables.iter().for_each(|variable| sets[variable] = VarSet::new());
        }
    }

    /// Replaces the tiers. No variable may be in two ranks.
    pub fn set_tiers(&mut self, tiers: Vec<Tier>) {
        self.tiers = Tiers::new(self.required_parents.len(), tiers);
    }

    /// Earliest first.
    pub fn tiers(&self) -> &[Tier] {
        self.tiers.list()
    }

    pub fn tier_members(&self) -> Vec<Vec<usize>> {
        self.tiers().iter().map(|tier| tier.members.clone()).collect()
    }

    pub fn is_empty(&self) -> bool {
        !self.has_requirements()
            && self.tiers.forbid_nothing()
            && self.forbidden_parents.iter().all(VarSet::is_empty)
    }

    /// Whether removing an arc from a legal DAG can make it illegal.
    pub fn has_requirements(&self) -> bool {
        self.required_parents.iter().chain(&self.required_neighbours).any(|set| !set.is_empty())
    }

    pub fn required_parents(&self, child: usize) -> &VarSet {
        &self.required_parents[child]
    }

    /// Whether a statement or the tiers forbid the arc.
    #[inline]
    pub fn forbids(&self, parent: usize, child: usize) -> bool {
        self.forbidden_parents[child].contains(parent) || self.tiers.forbid(parent, child)
    }

    /// Every `(parent, child)` that a statement forbids, by child and then by parent.
    pub fn stated_forbidden_arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let children = self.forbidden_parents.iter().enumerate();
        children.flat_map(|(child, parents)| parents.iter().map(move |parent| (parent, child)))
    }

    /// The same with those that the tiers forbid, of which there can be n².
    pub fn forbidden_arcs(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        if self.tiers.forbid_nothing() {
            return Either::Left(self.stated_forbidden_arcs());
        }
        let all = 0..self.required_parents.len();
        let arcs = all.clone().cartesian_product(all).map(|(child, parent)| (parent, child));
        Either::Right(arcs.filter(|&(parent, child)| self.forbids(parent, child)))
    }

    /// The variables that must be adjacent to `variable`, either way round.
    pub fn required_neighbours(&self, variable: usize) -> &VarSet {
        &self.required_neighbours[variable]
    }

    /// Each required adjacency once, as `(a, b)` with `a < b`.
    pub fn required_adjacencies(&self) -> impl Iterator<Item = (usize, usize)> + '_ {
        let ends = self.required_neighbours.iter().enumerate();
        ends.flat_map(|(a, others)| others.iter().filter(move |&b| a < b).map(move |b| (a, b)))
    }

    /// Whether a statement requires an edge, of either kind, between the two.
    pub fn requires_edge(&self, a: usize, b: usize) -> bool {
        self.required_neighbours[a].contains(b)
            || self.required_parents[a].contains(b)
            || self.required_parents[b].contains(a)
    }

    /// False if the arc is forbidden or its reverse is required.
    #[inline]
    pub fn allows_arc(&self, parent: usize, child: usize) -> bool {
        !self.forbids(parent, child) && !self.required_parents[parent].contains(child)
    }

    /// Whether the family keeps every statement that concerns it alone.
    pub fn allows_family(&self, child: usize, parents: &VarSet) -> bool {
        self.required_parents[child].is_subset(parents)
            && parents.iter().all(|parent| self.allows_arc(parent, child))
    }

    /// Whether the graph keeps every statement.
    pub fn admits(&self, dag: &Dag) -> bool {
        dag.families().all(|(child, parents)| self.allows_family(child, parents))
            && self.required_adjacencies().all(|(a, b)| dag.adjacent(a, b))
    }

    /// The lines of an essential graph that the knowledge directs, itself or by Meek's rules.
    pub fn implied_arrows(&self, essential: &Pdag) -> Vec<(usize, usize)> {
        let mut graph = essential.clone();
        for (a, b) in essential.lines() {
            match (self.allows_arc(a, b), self.allows_arc(b, a)) {
                (true, false) => graph.set_arrow(a, b),
                (false, true) => graph.set_arrow(b, a),
                _ => {}
            }
        }
        graph.apply_meek_rules();
        graph.arrows().filter(|&(from, to)| essential.has_line(from, to)).collect()
    }
}
