//! The tree that includes or excludes each parent in turn.
//!
//! A node has included a set B and has yet to decide on R. No set that adds t members of R fits
//! better than B ∪ R does without the member whose drop is the (t+1)-th largest, so the node is cut
//! if for every t that is no better than the best subset of B. Excluding goes first, so a set's
//! subsets are all known before it.
//!
//! In place of scores it compares *losses*: the share of the child's variance that a set leaves,
//! times a weight for the set's size. So it takes no logarithms.

use super::precision::Precision;
use crate::score::budget::Budget;
use nalgebra::DMatrix;

/// Some of a child's possible parents, by their places in the correlations.
pub type Mask = u128;

/// With this many undecided, trying every pair is quicker than bounding them.
const FEWEST_PAIRED: usize = 20;
/// The budget hears of work in amounts of about this.
const WORK_PER_REPORT: usize = 50_000;

/// What a set of each size must achieve.
pub struct Terms {
    /// By the number of parents added, from none to the most allowed. They never fall.
    pub weights: Vec<f64>,
    /// A set is wanted if its loss is under this many times that of its best subset.
    pub slack: f64,
}

/// A set that was found, or what it has beyond some B.
#[derive(Clone, Copy)]
struct Rival {
    set: Mask,
    loss: f64,
}

/// What B leaves of another parent.
#[derive(Clone, Copy, Default)]
struct Left {
    variance: f64,
    with_child: f64,
    /// The least loss among the subsets of B with this parent.
    best: f64,
}

/// What the nodes with one B share.
#[derive(Clone, Default)]
struct Level {
    set: Mask,
    residual: f64,
    /// The least loss among its subsets.
    best: f64,
    /// By parent; stale for those that are decided.
    left: Vec<Left>,
    /// What the sets with a loss under `best` add to B, where that is two or more of the undecided.
    rivals: Vec<Rival>,
    /// How many of the sets found have been considered for that.
    seen: usize,
}

/// How many members a node's sets may add, and a loss that none of them is under.
#[derive(Clone, Copy)]
struct Reach {
    most: usize,
    floor: f64,
}

pub struct Tree<'a> {
    correlations: &'a DMatrix<f64>,
    terms: &'a Terms,
    budget: &'a Budget<'a>,
    /// By the number of parents added.
    levels: Vec<Level>,
    /// By parent: its row of the Cholesky factor of B, with room for the largest B.
    factor: Vec<f64>,
    spare: Vec<Precision>,
    found: Vec<Rival>,
    /// What the budget has yet to hear of, and how many sets it holds memory for.
    work: usize,
    held: usize,
    goes_on: bool,
}

impl<'a> Tree<'a> {
    /// Each set of the undecided that no subset beats, the empty one first. `correlations` are what
    /// the fixed parents leave of the undecided and, last, of the child.
    pub fn search(
        correlations: &'a DMatrix<f64>,
        mut root: Precision,
        terms: &'a Terms,
        budget: &'a Budget,
    ) -> Vec<Mask> {
        let (count, most) = (root.members.len(), terms.weights.len() - 1);
        let residual = correlations[(count, count)];
        let left = |v: usize| Left {
            variance: correlations[(v, v)],
            with_child: correlations[(v, count)],
            best: residual,
        };
        let left = (0..count).map(left).collect();
        let mut tree = Self {
            correlations,
            terms,
            budget,
            levels: vec![Level { residual, best: residual, left, ..Level::default() }; most + 1],
            factor: vec![0.0; count * most],
            spare: Vec::new(),
            found: vec![Rival { set: 0, loss: residual }],
            work: 0,
            held: 0,
            goes_on: true,
        };
        if most > 0 {
            tree.try_each(0, &root.members);
        }
        tree.levels[0].seen = tree.found.len();
        if let Some(reach) = tree.reach(0, &root, most) {
            branch(&mut tree, 0, &mut root, reach);
        }
        tree.report();
        budget.release(tree.held * budget.family_bytes);
        tree.found.iter().map(|found| found.set).collect()
    }

    fn report(&mut self) {
        let new = self.found.len() - std::mem::replace(&mut self.held, self.found.len());
        self.budget.hold(new * self.budget.family_bytes);
        self.goes_on = self.budget.spend(std::mem::take(&mut self.work) as u64);
    }

    /// `None` if no set that adds from two to `most` members can be wanted.
    #[inline(always)]
    fn reach(&self, size: usize, node: &Precision, most: usize) -> Option<Reach> {
        let scale = (self.levels[size].best * self.terms.slack).recip();
        let weights = &self.terms.weights[size..];
        let room = |added: usize| node.fit - weights[added] * scale;
        let is_open = |&added: &usize| {
            let room = room(added);
            node.drops.iter().filter(|&&drop| drop >= room).count() <= added
        };
        let affordable = (2..=most.min(node.members.len())).take_while(|&added| room(added) > 0.0);
        let mut sizes = 2..2 + affordable.count();
        let fewest = sizes.find(is_open)?;
        Some(Reach {
            most: sizes.rfind(is_open).unwrap_or(fewest),
            floor: weights[fewest] / node.fit,
        })
    }

    /// Whether a subset of B with this parent beats every set of the node that has it.
    #[inline(always)]
    fn is_hopeless(&self, size: usize, parent: u8, reach: Reach) -> bool {
        self.levels[size].left[usize::from(parent)].best * self.terms.slack <= reach.floor
    }

    #[inline(always)]
    fn branch_inlined(&mut self, size: usize, node: &mut Precision, reach: Reach) {
        if self.work > WORK_PER_REPORT {
            self.report();
        }
        if !self.goes_on {
            return;
        }
        if pairs_all(node, reach) {
            for (place, &parent) in node.members.iter().enumerate().skip(1) {
                if !self.is_hopeless(size, parent, reach) {
                    self.include(size, parent.into(), &node.members[..place], 1);
                }
            }
            return;
        }
        // Without a hopeless parent the bound is tighter at no cost; otherwise the strongest tells most.
        let hopeless = node.members.iter().position(|&v| self.is_hopeless(size, v, reach));
        let parent = node.decide(hopeless.unwrap_or_else(|| largest(&node.drops)));
        let count = node.members.len();
        self.work += 40 + 4 * count;

        if count >= 2 {
            let mut without = self.spare.pop().unwrap_or_default();
            without.exclude(node);
            if let Some(reach) = self.reach(size, &without, reach.most) {
                if !pairs_all(&without, reach) {
                    without.exclude_from_matrix(node);
                    self.work += count * (2 + count / 6);
                }
                branch(self, size, &mut without, reach);
            }
            self.spare.push(without);
        }
        if hopeless.is_none() {
            self.include(size, parent, &node.members, reach.most - 1);
            if let Some(reach) = self.reach(size + 1, node, reach.most - 1) {
                branch(self, size + 1, node, reach);
            }
        }
    }

    /// Makes the next level, of B with `parent`, whose sets may add up to `most` of the undecided.
    #[inline(always)]
    fn include(&mut self, size: usize, parent: usize, undecided: &[u8], most: usize) {
        let [level, next] = &mut self.levels[size..size + 2] else { return };
        let (own, depth) = (level.left[parent], self.terms.weights.len() - 1);
        let scale = own.variance.sqrt().recip();
        let of_child = own.with_child * scale;
        next.set = level.set | 1 << parent;
        (next.residual, next.best) = (level.residual - of_child * of_child, own.best);

        let correlations = &self.correlations.as_slice()[parent * self.correlations.nrows()..];
        let mut allowed: Mask = 1 << parent;
        for other in undecided.iter().map(|&other| usize::from(other)) {
            let row = |v: usize| &self.factor[v * depth..][..size];
            let known: f64 = row(other).iter().zip(row(parent)).map(|(a, b)| a * b).sum();
            let (entry, left) = ((correlations[other] - known) * scale, level.left[other]);
            self.factor[other * depth + size] = entry;
            next.left[other] = Left {
                variance: left.variance - entry * entry,
                with_child: left.with_child - entry * of_child,
                best: if left.best < own.best { left.best } else { own.best },
            };
            allowed |= 1 << other;
        }

        let new = self.found[level.seen..].iter().filter(|found| found.loss < level.best);
        level.rivals.extend(new.map(|found| Rival { set: found.set & !level.set, ..*found }));
        level.seen = self.found.len();
        next.rivals.clear();
        for &Rival { set, loss } in &level.rivals {
            if (set & !allowed == 0) & (loss < own.best) {
                let set = set & !(1 << parent);
                if set & (set - 1) == 0 {
                    let best = &mut next.left[set.trailing_zeros() as usize].best;
                    *best = best.min(loss);
                } else if set.count_ones() as usize <= most {
                    next.rivals.push(Rival { set, loss });
                }
            }
        }
        self.work += 30 + undecided.len() * (5 + size) + 2 * level.rivals.len();
        self.try_each(size + 1, undecided);
        self.levels[size + 1].seen = self.found.len();
    }

    /// Finds the sets that add one parent to B.
    #[inline(always)]
    fn try_each(&mut self, size: usize, undecided: &[u8]) {
        let (level, weight) = (&mut self.levels[size], self.terms.weights[size + 1]);
        for &parent in undecided {
            let left = &mut level.left[usize::from(parent)];
            let scaled = weight * (level.residual * left.variance - left.with_child.powi(2));
            if scaled < left.best * self.terms.slack * left.variance {
                let loss = scaled / left.variance;
                self.found.push(Rival { set: level.set | 1 << parent, loss });
                left.best = left.best.min(loss);
            }
        }
    }
}

crate::run::vectorised! {
    /// Finds the sets that add two or more of the undecided to B, which has `size` members.
    fn branch(tree: &mut Tree, size: usize, node: &mut Precision, reach: Reach) {
        tree.branch_inlined(size, node, reach)
    }
}

#[inline(always)]
fn pairs_all(node: &Precision, reach: Reach) -> bool {
    reach.most == 2 && node.members.len() >= FEWEST_PAIRED
}

#[inline(always)]
fn largest(values: &[f64]) -> usize {
    let larger =
        |best: (usize, f64), (at, &x): (usize, &f64)| if x > best.1 { (at, x) } else { best };
    values.iter().enumerate().fold((0, f64::NEG_INFINITY), larger).0
}
