//! A problem: choose one listed family for each variable, with no cycle and with every required
//! adjacency. Such a choice is a *solution*, and its score is the sum of its families' scores.

use super::lines::{Lines, Result};
use std::cmp::Reverse;

/// Scores, bounds and duals are whole numbers of these units.
pub const UNITS_IN_ONE: i128 = 1 << 44;
pub const SCORE_BITS: u32 = 104;
pub const BOUND_BITS: u32 = 123;

/// For display alone.
pub fn real(units: i128) -> f64 {
    units as f64 / UNITS_IN_ONE as f64
}

pub fn is_subset(small: &[usize], large: &[usize]) -> bool {
    small.iter().all(|member| large.contains(member))
}

pub struct Family {
    /// Its place among all the problem's families.
    number: usize,
    pub parents: Vec<usize>,
    pub score: i128,
}

pub struct Problem {
    pub line: usize,
    /// Its variables' numbers in the problem that it is part of. Its own are their places here.
    pub members: Vec<usize>,
    /// By variable, best first.
    pub families: Vec<Vec<Family>>,
    /// By variable: those that must be adjacent to it. It is symmetric.
    pub neighbours: Vec<Vec<usize>>,
    /// To be proved: no solution scores more than this, or with `None`, there is no solution.
    pub bound: Option<i128>,
}

/// A node of the search tree: the solutions that use only its *live* families, one bit for each.
#[derive(Clone)]
pub struct Node(Vec<u64>);

impl Node {
    fn has(&self, family: &Family) -> bool {
        self.0[family.number / 64] >> (family.number % 64) & 1 == 1
    }

    pub fn remove(&mut self, family: &Family) {
        self.0[family.number / 64] &= !(1 << (family.number % 64));
    }
}

impl Problem {
    /// `outer` holds the required neighbours of the variables that it is drawn from.
    pub fn read(lines: &mut Lines, outer: &[Vec<usize>]) -> Result<Self> {
        let line = lines.number;
        let (bound, members) = lines.take("problem", |words| {
            let bound = if words.skip("none") { None } else { Some(words.integer(BOUND_BITS)?) };
            Ok((bound, words.set(outer.len())?))
        })?;
        let mut families = Vec::from_iter(members.iter().map(|_| Vec::new()));
        let mut number = 0;
        lines.take_all("family", |words| {
            let (child, score) = (words.below(members.len())?, words.integer(SCORE_BITS)?);
            let parents = words.set(members.len())?;
            if parents.contains(&child) {
                return Err("a variable is its own parent".into());
            }
            families[child].push(Family { number, parents, score });
            number += 1;
            Ok(())
        })?;
        families.iter_mut().for_each(|list| list.sort_by_key(|family| Reverse(family.score)));
        let mut problem = Self { line, members, families, neighbours: Vec::new(), bound };
        problem.neighbours = problem.members.iter().map(|&v| problem.inside(&outer[v])).collect();
        Ok(problem)
    }

    /// Those of some outer variables that are members, by their numbers here.
    pub fn inside(&self, outer: &[usize]) -> Vec<usize> {
        outer.iter().filter_map(|variable| self.members.binary_search(variable).ok()).collect()
    }

    pub fn variables(&self) -> usize {
        self.members.len()
    }

    pub fn count(&self) -> usize {
        self.families.iter().map(Vec::len).sum()
    }

    /// The score that no solution may exceed. If none exceeds a score below the worst, there is none.
    pub fn target(&self) -> i128 {
        let worst = self.families.iter().filter_map(|list| list.last());
        self.bound.unwrap_or_else(|| worst.map(|family| family.score).sum::<i128>() - 1)
    }

    /// The best family that can replace one with these parents in any solution: it has no other
    /// parent, so it makes no cycle, and it has each that a required adjacency may rest on.
    pub fn stand_in(&self, child: usize, parents: &[usize]) -> Option<&Family> {
        let needed = || self.neighbours[child].iter().filter(|other| parents.contains(other));
        self.families[child].iter().find(|family| {
            is_subset(&family.parents, parents) && needed().all(|v| family.parents.contains(v))
        })
    }

    /// The node of all solutions.
    pub fn root(&self) -> Node {
        Node(vec![u64::MAX; self.count().div_ceil(64)])
    }

    /// Best first.
    pub fn live<'a>(&'a self, node: &Node, child: usize) -> impl Iterator<Item = &'a Family> {
        self.families[child].iter().filter(|family| node.has(family))
    }

    fn keep(&self, node: &mut Node, child: usize, wanted: impl Fn(&[usize]) -> bool) {
        for family in &self.families[child] {
            if node.has(family) && !wanted(&family.parents) {
                node.remove(family);
            }
        }
    }

    /// The node's solutions that lack an arc, and those that have it.
    pub fn branch(&self, node: Node, parent: usize, child: usize) -> [Node; 2] {
        let (mut without, mut with) = (node.clone(), node);
        self.keep(&mut without, child, |parents| !parents.contains(&parent));
        self.keep(&mut with, child, |parents| parents.contains(&parent));
        self.keep(&mut with, parent, |parents| !parents.contains(&child));
        [without, with].map(|node| self.propagate(node))
    }

    /// Removes families that are in none of the node's solutions.
    pub fn propagate(&self, mut node: Node) -> Node {
        // An arc is certain if every live family of its child has it.
        let mut children = vec![Vec::new(); self.variables()];
        for child in 0..self.variables() {
            for &parent in self.live(&node, child).next().map_or(&[][..], |first| &first.parents) {
                if self.live(&node, child).all(|family| family.parents.contains(&parent)) {
                    children[parent].push(child);
                }
            }
        }
        // A variable's descendant by certain arcs cannot be its parent.
        for variable in (0..self.variables()).filter(|&v| !children[v].is_empty()) {
            let (mut is_below, mut waiting) = (vec![false; self.variables()], vec![variable]);
            while let Some(next) = waiting.pop() {
                let is_new = |child: &&usize| !std::mem::replace(&mut is_below[**child], true);
                waiting.extend(children[next].iter().filter(is_new));
            }
            self.keep(&mut node, variable, |parents| parents.iter().all(|&p| !is_below[p]));
        }
        // An adjacency that cannot be an arc one way is an arc the other way.
        for (a, neighbours) in self.neighbours.iter().enumerate() {
            for &b in neighbours {
                if !self.live(&node, a).any(|family| family.parents.contains(&b)) {
                    self.keep(&mut node, b, |parents| parents.contains(&a));
                }
            }
        }
        node
    }
}
