//! The tree that includes or excludes each parent in turn.
//!
//! A node has included a set B and has yet to decide on R. No set that adds t members of R fits
//! better than B ∪ R does without the member whose drop is the (t+1)-th largest, so the node is cut
//! if for every t that is no better than the best subset of B. Excluding goes first, so a set's
//! subsets are all known before it.
//!
//! Before a node branches, it excludes each member of R that cannot gain its price beside any of the
//! others: see [`super::pair`]. On a sparse table that is nearly all of them.
//!
//! In place of scores it compares *losses*: the share of the child's variance that a set leaves,
//! times a weight for the set's size. So it takes no logarithms.

use super::pair::{Pair, stays_under};
use super::precision::Precision;
use crate::score::budget::Budget;
use nalgebra::DMatrix;

/// Some of a child's possible parents, by their places in the correlations.
pub type Mask = u128;

/// With this many undecided, trying every pair is quicker than bounding them.
const FEWEST_PAIRED: usize = 16;
/// Nearer to 1, a squared correlation would be lost in rounding.
const MOST_SHARE: f64 = 0.5;
/// The budget hears of work in amounts of about this.
const WORK_PER_REPORT: usize = 50_000;

/// What a set of each size must achieve.
pub struct Terms {
    /// By the number of parents added, from none to the most allowed. They never fall.
    pub weights: Vec<f64>,
    /// A set is wanted if its loss is under this many times that of its best subset.
    pub slack: f64,
    /// Under this many times, it is wanted whatever the rounding.
    pub sure: f64,
    /// Every step is exact for a matrix within this share of the true one, in every direction.
    pub doubt: f64,
}

/// The sets that may be wanted.
pub struct Found {
    pub sets: Vec<Mask>,
    /// Whether all of them are.
    pub is_sure: bool,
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
    /// A wanted set's members each explain this share of what the rest leave of the child.
    least_share: f64,
    /// By place in a node: what B leaves of it, and whether no wanted set of the node has it.
    lefts: Vec<Left>,
    useless: Vec<bool>,
    found: Vec<Rival>,
    is_sure: bool,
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
    ) -> Found {
        let (count, most) = (root.members.len(), terms.weights.len() - 1);
        let residual = correlations[(count, count)];
        let left = |v: usize| Left {
            variance: correlations[(v, v)],
            with_child: correlations[(v, count)],
            best: residual,
        };
        let left = (0..count).map(left).collect();
        let mildest = terms.weights.windows(2).map(|pair| pair[0] / pair[1]);
        let mut tree = Self {
            correlations,
            terms,
            budget,
            levels: vec![Level { residual, best: residual, left, ..Level::default() }; most + 1],
            factor: vec![0.0; count * most],
            spare: Vec::new(),
            least_share: (1.0 - terms.slack * mildest.fold(0.0, f64::max)).min(MOST_SHARE),
            lefts: Vec::new(),
            useless: Vec::new(),
            found: vec![Rival { set: 0, loss: residual }],
            is_sure: true,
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
        Found { sets: tree.found.iter().map(|found| found.set).collect(), is_sure: tree.is_sure }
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

    /// Marks the members that no wanted set of the node has: those that never gain their price, and
    /// those with which a subset of B beats them all. Returns how many they are.
    #[inline(always)]
    fn mark_useless(&mut self, size: usize, node: &Precision, reach: Reach) -> usize {
        let (level, &Terms { slack, doubt, .. }) = (&self.levels[size], self.terms);
        let (share, child) = (self.least_share, level.residual);
        self.lefts.clear();
        self.lefts.extend(node.members.iter().map(|&parent| level.left[usize::from(parent)]));
        self.useless.clear();
        self.useless.extend(self.lefts.iter().zip(node.pairs()).map(|(left, least)| {
            let most = Pair { parent: left.variance, both: left.with_child, child };
            (left.best * slack <= reach.floor)
                | stays_under(share, most.times(1.0 + doubt), least.times(1.0 - doubt))
        }));
        self.work += 20 + 6 * node.members.len();
        self.useless.iter().filter(|&&useless| useless).count()
    }

    /// Excludes useless members until there are none, since each that goes tightens the bounds. If
    /// all pairs are to be tried, they are only marked.
    #[inline(always)]
    fn narrow(&mut self, size: usize, node: &mut Precision, mut reach: Reach) -> Option<Reach> {
        loop {
            let (count, useless) = (node.members.len(), self.mark_useless(size, node, reach));
            if useless + 2 > count {
                return None;
            }
            if useless == 0 || pairs_all(count - useless, reach) {
                return Some(reach);
            }
            let mut spare = self.spare.pop().unwrap_or_default();
            for place in (0..count).rev().filter(|&place| self.useless[place]) {
                node.remove(place, &mut spare);
                self.work += work_to_exclude(node.members.len());
            }
            self.spare.push(spare);
            reach = self.reach(size, node, reach.most)?;
        }
    }

    /// The place of the member that explains most at the node's two ends, which tells most when it is
    /// decided. The node must have just been marked.
    #[inline(always)]
    fn strongest(&self, node: &Precision) -> usize {
        let strength = |(left, drop): (&Left, &f64)| {
            left.with_child.powi(2) / left.variance + 2.0 * drop / (node.fit * (node.fit - drop))
        };
        let larger = |best: (usize, f64), (at, x)| if x > best.1 { (at, x) } else { best };
        self.lefts.iter().zip(&node.drops).map(strength).enumerate().fold((0, 0.0), larger).0
    }

    #[inline(always)]
    fn branch_inlined(&mut self, size: usize, node: &mut Precision, reach: Reach) {
        if self.work > WORK_PER_REPORT {
            self.report();
        }
        if !self.goes_on {
            return;
        }
        let Some(reach) = self.narrow(size, node, reach) else { return };
        if pairs_all(node.members.len(), reach) {
            let mut marks = self.useless.iter();
            node.members.retain(|_| marks.next() == Some(&false));
            for (place, &parent) in node.members.iter().enumerate().skip(1) {
                self.include(size, parent.into(), &node.members[..place], 1);
            }
            return;
        }
        let parent = node.decide(self.strongest(node));
        let count = node.members.len();
        self.work += 40 + 4 * count;

        if count >= 2 {
            let mut without = self.spare.pop().unwrap_or_default();
            without.exclude(node);
            if let Some(reach) = self.reach(size, &without, reach.most) {
                without.exclude_from_matrix(node);
                self.work += work_to_exclude(count);
                branch(self, size, &mut without, reach);
            }
            self.spare.push(without);
        }
        self.include(size, parent, &node.members, reach.most - 1);
        if let Some(reach) = self.reach(size + 1, node, reach.most - 1) {
            branch(self, size + 1, node, reach);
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
        self.work += 30 + undecided.len() * (6 + size) + 2 * level.rivals.len();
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
                self.is_sure &= loss < left.best * self.terms.sure;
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
fn pairs_all(members: usize, reach: Reach) -> bool {
    reach.most == 2 && members >= FEWEST_PAIRED
}

#[inline(always)]
fn work_to_exclude(members: usize) -> usize {
    40 + members * (4 + members / 6)
}
