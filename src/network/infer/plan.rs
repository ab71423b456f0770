//! What inference has to do for a row, which depends only on which of its cells are hidden.
//!
//! Hidden variables that lead to no evidence sum to 1 and drop out. The others fall into parts that
//! share no family, and so are independent. Within a part the measurements are integrated out
//! first and the states summed after (Lauritzen, 1992). What that cannot reach is sampled.

use super::block::Block;
use super::elimination::Elimination;
use super::factor::Scope;
use crate::graph::VarSet;
use crate::network::{Network, Node};
use itertools::Itertools;

/// Variables and families are listed parents first; a family goes by its child.
pub struct Plan {
    /// The families with nothing hidden.
    pub seen: Vec<usize>,
    pub parts: Vec<Part>,
    /// Hidden, and no ancestor of the target or of any evidence.
    pub barren: Vec<usize>,
}

pub struct Part {
    pub hidden: Vec<usize>,
    /// `None` if the tables would be too large: the hidden variables are then drawn from the prior.
    pub exact: Option<Exact>,
    /// The families that `exact` leaves out, by which draws are weighted.
    pub weighed: Vec<usize>,
}

pub struct Exact {
    /// The families in which only states are hidden, with those variables.
    pub tables: Vec<(usize, Scope)>,
    pub blocks: Vec<Block>,
    pub elimination: Elimination,
}

/// Which cells of a row are hidden, and which were set and so say nothing of their parents.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Pattern {
    pub hidden: VarSet,
    pub set: VarSet,
}

impl Plan {
    pub fn new(
        network: &Network,
        order: &[usize],
        pattern: &Pattern,
        target: Option<usize>,
        max_cells: usize,
    ) -> Self {
        let Pattern { hidden, set } = pattern;
        let is_evidence = |&v: &usize| !hidden.contains(v) && !set.contains(v);
        let mut needed: VarSet = order.iter().copied().filter(is_evidence).chain(target).collect();
        for &child in order.iter().rev() {
            for &parent in &network.nodes[child].parents {
                if needed.contains(child) && hidden.contains(parent) {
                    needed.insert(parent);
                }
            }
        }
        let families = order.iter().copied().filter(|&v| needed.contains(v));
        let (seen, groups) = connect(network, families, hidden);
        let part = |families: Vec<usize>| Part::new(network, &families, hidden, target, max_cells);
        let barren = order.iter().copied().filter(|&v| hidden.contains(v) && !needed.contains(v));
        Self { seen, parts: groups.into_iter().map(part).collect(), barren: barren.collect() }
    }
}

impl Part {
    fn new(
        network: &Network,
        families: &[usize],
        all_hidden: &VarSet,
        target: Option<usize>,
        max_cells: usize,
    ) -> Self {
        let node = |variable: usize| -> &Node { &network.nodes[variable] };
        let hidden = families.iter().copied().filter(|&v| all_hidden.contains(v)).collect_vec();
        let measured: VarSet = hidden.iter().copied().filter(|&v| node(v).is_measured()).collect();
        let states = all_hidden.difference(&measured);
        // A state that depends on a hidden measurement has no integral in closed form.
        let (weighed, solvable): (Vec<_>, Vec<_>) = families.iter().partition(|&&child| {
            !node(child).is_measured() && members(network, child, &measured).next().is_some()
        });
        let (tables, groups) = connect(network, solvable.into_iter(), &measured);
        let tables =
            tables.into_iter().map(|child| (child, members(network, child, &states).collect()));
        let tables: Vec<(usize, Scope)> = tables.collect();
        let block = |families: Vec<usize>| Block {
            hidden: families.iter().copied().filter(|&v| measured.contains(v)).collect(),
            scope: families
                .iter()
                .flat_map(|&child| members(network, child, &states))
                .unique()
                .collect(),
            families,
            only_root: Default::default(),
        };
        let blocks = groups.into_iter().map(block).collect_vec();

        let last =
            match blocks.iter().find(|block| target.is_some_and(|t| block.hidden.contains(&t))) {
                Some(block) => &block.scope[..],
                None => target.as_slice(),
            };
        let scopes =
            tables.iter().map(|table| &table.1[..]).chain(blocks.iter().map(|b| &b.scope[..]));
        let discrete = hidden.iter().copied().filter(|&v| states.contains(v)).collect_vec();
        let elimination =
            Elimination::new(network, &discrete, &scopes.collect_vec(), last, max_cells);
        match elimination.filter(|_| blocks.iter().all(|block| block.fits(network, max_cells))) {
            Some(elimination) => {
                Self { hidden, exact: Some(Exact { tables, blocks, elimination }), weighed }
            }
            None => {
                let weighed =
                    families.iter().copied().filter(|&v| !all_hidden.contains(v)).collect();
                Self { hidden, exact: None, weighed }
            }
        }
    }

    pub fn log_weight(&self, network: &Network, row: &[f64]) -> f64 {
        self.weighed.iter().map(|&child| network.log_density(child, row)).sum()
    }

    pub fn is_sampled(&self) -> bool {
        self.exact.is_none() || !self.weighed.is_empty()
    }
}

/// The members of a family that are among `variables`.
fn members<'a>(
    network: &'a Network,
    child: usize,
    variables: &'a VarSet,
) -> impl Iterator<Item = usize> + 'a {
    network.nodes[child].parents.iter().copied().chain([child]).filter(|&v| variables.contains(v))
}

/// The families with none of `variables`, and the rest in the groups that those tie together.
fn connect(
    network: &Network,
    families: impl Iterator<Item = usize> + Clone,
    variables: &VarSet,
) -> (Vec<usize>, Vec<Vec<usize>>) {
    let mut ties: Vec<VarSet> = Vec::new();
    for child in families.clone() {
        let own: VarSet = members(network, child, variables).collect();
        if !own.is_empty() {
            let met = ties.extract_if(.., |tie| tie.intersects(&own));
            let joined = met.fold(own.clone(), |all, tie| all.union(&tie));
            ties.push(joined);
        }
    }
    let (mut free, mut groups) = (Vec::new(), vec![Vec::new(); ties.len()]);
    for child in families {
        let member = members(network, child, variables).next();
        let group = member.and_then(|member| ties.iter().position(|tie| tie.contains(member)));
        group.map_or(&mut free, |group| &mut groups[group]).push(child);
    }
    (free, groups)
}
