//! The steps that prove a problem's bound.
//!
//! Invariant: every solution that scores above the target lies in an open node. At first one node
//! holds all solutions, and each step keeps the invariant. So once no node is open, the bound holds.
//! A step on a node that is not open has nothing left to do.
//!
//! # The format
//!
//! ```text
//! problem BOUND MEMBERS
//! family CHILD SCORE PARENTS
//! …
//! steps
//! …
//! end
//! ```
//!
//! Within a problem, variables are numbered by their place in MEMBERS. The steps prove that no
//! solution scores above BOUND, the target. A BOUND of `none` says that there is no solution, and
//! stands for one unit below the sum of the worst families. A *node* is a set of *live* families,
//! and node 0 starts with all of them. These are the steps:
//!
//! - `cut ID KIND LIMIT SET ; …` defines or redefines Σ a(family) ≤ LIMIT, within this problem: see
//!   `cuts.rs`.
//! - `price NODE ID Y ID Y …` gives cuts their duals Y ≥ 0. Let r = score − Σ Y·a, and let U be Σ
//!   Y·LIMIT plus each variable's best live r. It closes the node if U ≤ BOUND, and otherwise
//!   removes each family with U − (best − r) ≤ BOUND.
//! - `branch NODE P C A B` replaces the node by A, where C lacks the parent P, and B, where C has
//!   it and P lacks C. It propagates both.
//! - `split NODE K`, followed by K problems, propagates the node and closes it by parts.
//! - `subsets PATTERN…` closes all nodes, by dynamic programming: see `subsets.rs`.
//! - At `end`, each open node must close by propagation and a `price` with no duals.
//!
//! To *propagate*, call an arc certain if all its child's live families have it. Remove the
//! families with a parent that descends from their child by certain arcs. Then, for each required
//! adjacency where no live family of a has b, remove those of b without a. A node in which a
//! variable has no live family is closed.
//!
//! Parts share no variable. Each live family of a member needs a *stand-in* in the part: a family
//! that scores no less, has only parents that it has, and keeps those that are required neighbours
//! within the part. The parts' bounds, plus the best live score of each other variable, must sum to
//! at most BOUND. A restart is a split with one part.

use super::cuts::Cut;
use super::lines::{Lines, Result, Words};
use super::problem::{Family, Node, Problem, real};
use super::subsets;
use std::collections::{BTreeMap, HashMap, HashSet};

/// Keeps the recursion within any stack.
const DEEPEST: usize = 300;
/// Duals may move a bound by at most 2 to this power, which keeps every sum within 2^127.
const DUAL_BITS: u32 = 124;

struct Proof<'a> {
    problem: &'a Problem,
    target: i128,
    open: BTreeMap<u64, Node>,
    cuts: HashMap<u64, Cut>,
}

/// Reads a problem's steps, up to its `end`. `depth` counts the problems around it.
pub fn verify(problem: &Problem, lines: &mut Lines, depth: usize) -> Result<()> {
    let open = BTreeMap::from([(0, problem.root())]);
    let mut proof = Proof { problem, target: problem.target(), open, cuts: HashMap::new() };
    loop {
        match lines.keyword() {
            "cut" => lines.take("cut", |words| proof.cut(words))?,
            "price" => lines.take("price", |words| proof.price(words))?,
            "branch" => lines.take("branch", |words| proof.branch(words))?,
            "subsets" => lines.take("subsets", |words| proof.subsets(words))?,
            "split" => proof.split(lines, depth)?,
            _ => return lines.take("end", |_| proof.end()),
        }
    }
}

impl Proof<'_> {
    fn cut(&mut self, words: &mut Words) -> Result<()> {
        self.cuts.insert(words.parse()?, Cut::read(words, self.problem)?);
        Ok(())
    }

    fn price(&mut self, words: &mut Words) -> Result<()> {
        let (name, mut duals, mut room) = (words.parse()?, Vec::new(), 1i128 << DUAL_BITS);
        while !words.is_empty() {
            let (cut, dual): (u64, i128) = (words.parse()?, words.parse()?);
            let cut = self.cuts.get(&cut).ok_or_else(|| format!("there is no cut {cut}"))?;
            if dual < 0 {
                return Err(format!("the dual {dual} is negative"));
            }
            let size = dual.checked_mul(cut.size()).filter(|&size| size <= room);
            room -= size.ok_or("the duals are so large that a sum could overflow")?;
            duals.push((cut, dual));
        }
        let node = self.open.remove(&name).and_then(|node| self.narrow(node, &duals));
        self.open.extend(node.map(|node| (name, node)));
        Ok(())
    }

    /// Every solution x keeps the cuts Ax ≤ b. So for duals y ≥ 0 its score is at most y·b plus the
    /// sum of its families' *reduced scores*, score − y·A, and so at most the *bound*: y·b plus each
    /// variable's best reduced score. With a family that is short of that best, it is that much less.
    ///
    /// Returns the node without the families that cannot beat the target; `None` if none can.
    fn narrow(&self, mut node: Node, duals: &[(&Cut, i128)]) -> Option<Node> {
        let variables = self.problem.variables();
        let live = |v| self.problem.live(&node, v).map(|family| (family, family.score)).collect();
        let mut reduced: Vec<Vec<(&Family, i128)>> = (0..variables).map(live).collect();
        let mut bound = 0;
        for &(cut, dual) in duals {
            bound += dual * i128::from(cut.limit);
            cut.subtract(dual, &mut reduced);
        }
        let best = reduced.iter().map(|list| list.iter().map(|&(_, score)| score).max());
        let best: Vec<i128> = best.collect::<Option<_>>()?;
        bound += best.iter().sum::<i128>();
        for (list, best) in reduced.iter().zip(best) {
            let hopeless = list.iter().filter(|(_, score)| bound - (best - score) <= self.target);
            hopeless.for_each(|(family, _)| node.remove(family));
        }
        (bound > self.target).then_some(node)
    }

    fn branch(&mut self, words: &mut Words) -> Result<()> {
        let (name, (parent, child)) = (words.parse()?, words.pair(self.problem.variables())?);
        let names: [u64; 2] = [words.parse()?, words.parse()?];
        let Some(node) = self.open.remove(&name) else { return Ok(()) };
        for (name, node) in names.into_iter().zip(self.problem.branch(node, parent, child)) {
            if self.open.insert(name, node).is_some() {
                return Err(format!("node {name} is open already"));
            }
        }
        Ok(())
    }

    fn subsets(&mut self, words: &mut Words) -> Result<()> {
        subsets::verify(self.problem, self.target, words)?;
        self.open.clear();
        Ok(())
    }

    /// Within a part, a solution of the whole is still acyclic, and stand-ins for its families make it
    /// a solution of the part that scores no less. So the parts' bounds add up to one on the whole,
    /// with its best family for each variable that is in no part.
    fn split(&mut self, lines: &mut Lines, depth: usize) -> Result<()> {
        let (whole, line) = (self.problem, lines.number);
        if depth >= DEEPEST {
            return Err(lines.fault(format!("problems are nested more than {DEEPEST} deep")));
        }
        let (name, count): (u64, usize) =
            lines.take("split", |words| Ok((words.parse()?, words.parse()?)))?;
        let node = self.open.remove(&name).map(|node| whole.propagate(node));
        let live = |variable: usize| node.iter().flat_map(move |node| whole.live(node, variable));
        let (mut bounds, mut is_taken) = (Vec::new(), vec![false; whole.variables()]);
        for _ in 0..count {
            let part = Problem::read(lines, &whole.neighbours)?;
            let fault = |cause: String| Err(format!("line {}: {cause}", part.line));
            for (child, &member) in part.members.iter().enumerate() {
                if std::mem::replace(&mut is_taken[member], true) {
                    return fault(format!("variable {member} is in two parts"));
                }
                // Most families stand in for themselves, which spares a search.
                let listed: HashSet<_> =
                    part.families[child].iter().map(|f| (&f.parents, f.score)).collect();
                for Family { parents, score, .. } in live(member) {
                    let inside = part.inside(parents);
                    if !listed.contains(&(&inside, *score))
                        && part.stand_in(child, &inside).is_none_or(|f| f.score < *score)
                    {
                        return fault(format!(
                            "nothing stands in for the family of {member} with parents {parents:?}"
                        ));
                    }
                }
            }
            verify(&part, lines, depth + 1)?;
            bounds.push(part.bound);
        }
        let others = (0..whole.variables()).filter(|&variable| !is_taken[variable]);
        bounds.extend(others.map(|variable| live(variable).next().map(|best| best.score)));
        // If some variables have no solution, neither has the node.
        let bounds: Option<Vec<i128>> = bounds.into_iter().collect();
        let Some(bounds) = bounds.filter(|_| node.is_some()) else { return Ok(()) };
        match bounds.into_iter().try_fold(0, i128::checked_add) {
            Some(sum) if sum <= self.target => Ok(()),
            Some(sum) => Err(format!(
                "line {line}: the parts prove a bound of {:.9}, and not {:.9}",
                real(sum),
                real(self.target)
            )),
            None => Err(format!("line {line}: the sum of the parts' bounds overflows")),
        }
    }

    /// A node that is still open must need no duals.
    fn end(&mut self) -> Result<()> {
        while let Some((name, node)) = self.open.pop_first() {
            if self.narrow(self.problem.propagate(node), &[]).is_some() {
                return Err(format!("no step closes node {name}"));
            }
        }
        Ok(())
    }
}
