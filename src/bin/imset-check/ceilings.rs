//! Which of a measurement's parent sets may score above their stand-ins. A branch and bound sets
//! the others aside, since a regression on fewer columns fits no better.

use super::claim::Claim;
use super::local::Sample;
use super::problem::{Problem, real};
use super::regression::correlations;

/// A set of variables is one number.
pub const MOST_VARIABLES: usize = u128::BITS as usize;
/// The largest relative error in a sum of squares at which the ceilings are still of use.
const MOST_ERROR: f64 = 1e-3;

/// A symmetric matrix on some variables, and last on the child.
struct Matrix {
    width: usize,
    cells: Vec<f64>,
}

impl Matrix {
    fn at(&self, row: usize, column: usize) -> f64 {
        self.cells[row * self.width + column]
    }

    fn of_child(&self) -> f64 {
        self.cells[self.cells.len() - 1]
    }

    /// What [`Self::of_child`] would be, were each variable eliminated.
    fn after_each(&self) -> impl Iterator<Item = f64> {
        let child = self.width - 1;
        (0..child).map(move |v| self.of_child() - self.at(child, v).powi(2) / self.at(v, v))
    }

    /// Without one variable, which is either eliminated, as by Gauss, or just struck out.
    fn less(&self, place: usize, eliminates: bool) -> Self {
        let (width, pivot) = (self.width - 1, &self.cells[place * self.width..][..self.width]);
        let mut cells = Vec::with_capacity(width * width);
        for (_, row) in self.cells.chunks(self.width).enumerate().filter(|(at, _)| *at != place) {
            let slope = if eliminates { row[place] / pivot[place] } else { 0.0 };
            for part in [0..place, place + 1..self.width] {
                let pairs = row[part.clone()].iter().zip(&pivot[part]);
                cells.extend(pairs.map(|(cell, other)| cell - slope * other));
            }
        }
        Self { width, cells }
    }
}

/// The sets that have all of `parents`, and any of `open`.
struct Node {
    parents: u128,
    open: Vec<usize>,
    /// What the parents leave of the correlations of the open variables and the child.
    partial: Matrix,
    /// Its inverse.
    precision: Matrix,
    /// The best score of a listed stand-in for the parents, and so for every set here.
    floor: f64,
    /// The listed sets here that score more, best first.
    listed: Vec<(u128, f64)>,
    /// Whether `parents` is yet to be judged as a set of its own.
    is_new: bool,
}

impl Node {
    fn decided(&self, place: usize, is_parent: bool) -> Self {
        let (mut open, mut listed) = (self.open.clone(), self.listed.clone());
        let bit = 1u128 << open.remove(place);
        listed.retain(|(set, _)| is_parent || set & bit == 0);
        Self {
            parents: if is_parent { self.parents | bit } else { self.parents },
            open,
            partial: self.partial.less(place, is_parent),
            precision: self.precision.less(place, !is_parent),
            floor: self.floor,
            listed,
            is_new: self.is_new || is_parent,
        }
    }
}

/// Yields each doubtful set with the score of its stand-in, until all are found or the work is spent.
pub struct Doubtful<'a> {
    claim: &'a Claim,
    child: usize,
    /// By the number of parents: the score if they explain nothing, and a margin for rounding.
    unexplained: Vec<f64>,
    size: f64,
    waiting: Vec<Node>,
    /// What may still be spent, in about nanoseconds.
    work: &'a mut f64,
}

impl<'a> Doubtful<'a> {
    /// `None` if the columns are too nearly dependent, as they are when they outnumber the rows.
    pub fn new(
        sample: &Sample,
        claim: &'a Claim,
        problem: &Problem,
        work: &'a mut f64,
    ) -> Option<Self> {
        let (child, own) = (sample.child, &claim.variables[sample.child]);
        // A constant adds nothing to a fit, so only the knowledge can call for it.
        let varies = |v: &usize| !sample.coded[*v].is_empty();
        let mut open = claim.optional_parents(child);
        open.retain(|v| varies(v) || own.neighbours.contains(v));
        open.extend(&own.required);
        let columns = open.iter().chain([&child]).map(|&v| sample.coded[v].first());
        let columns: Vec<_> = columns.collect::<Option<_>>()?;
        let width = columns.len();
        let [partial, precision] = correlations(&columns).map(|cells| Matrix { width, cells });
        // The trace of the inverse bounds how much any regression magnifies an error in a correlation.
        let trace: f64 = (0..width).map(|v| precision.at(v, v)).sum();
        let error = 8.0 * f64::EPSILON * (width * width) as f64 * trace;
        let (size, ln_squares) = (sample.size, columns[width - 1].ln_squares());
        let unexplained = (0..=claim.max_parents.unwrap_or(width).min(width - 1))
            .take_while(|&count| size > count as f64 + 1.0)
            .map(|count| {
                let score = sample.regression(count, ln_squares);
                score - sample.score.edge_penalty * count as f64 + error * (size + score.abs())
            });
        let bits = |set: &[usize]| set.iter().map(|v| 1u128 << v).sum::<u128>();
        let listed =
            problem.families[child].iter().map(|own| (bits(&own.parents), real(own.score)));
        let (listed, floor) = (listed.collect(), f64::NEG_INFINITY);
        let root = Node { parents: 0, open, partial, precision, floor, listed, is_new: true };
        let (unexplained, waiting) = (unexplained.collect(), vec![root]);
        (error <= MOST_ERROR).then_some(Self { claim, child, unexplained, size, waiting, work })
    }

    pub fn is_finished(&self) -> bool {
        self.waiting.is_empty()
    }

    /// Whether a set with `more` parents than the node's, which leave at least the share `left` of
    /// the child's variance, may score above the floor.
    fn may_gain(&self, node: &Node, more: usize, left: f64) -> bool {
        let unexplained = self.unexplained.get(node.parents.count_ones() as usize + more);
        unexplained.is_some_and(|score| score - self.size / 2.0 * left.ln() > node.floor)
    }

    /// The open variable to decide next, unless no larger set here can gain.
    fn choose(&self, node: &Node) -> Option<usize> {
        let rising = |a: &(f64, usize), b: &(f64, usize)| a.0.total_cmp(&b.0);
        let (least, best) = node.partial.after_each().zip(0..).min_by(rising)?;
        // A set that lacks j open variables fits no better than all less the j-th least useful.
        let without_each = node.precision.after_each().map(f64::recip);
        let mut lefts = Vec::from_iter(without_each.zip(0..));
        lefts.sort_unstable_by(rising);
        let lacking = [node.precision.of_child().recip()].into_iter();
        let lacking = lacking.chain(lefts.iter().map(|(left, _)| *left));
        let mut larger = (2..=node.open.len()).rev().zip(lacking);
        if larger.any(|(more, left)| self.may_gain(node, more, left)) {
            return lefts.last().map(|(_, place)| *place);
        }
        self.may_gain(node, 1, least).then_some(best)
    }
}

impl Iterator for Doubtful<'_> {
    type Item = (Vec<usize>, Option<f64>);

    fn next(&mut self) -> Option<Self::Item> {
        let own = &self.claim.variables[self.child];
        while *self.work > 0.0 {
            let mut node = self.waiting.pop()?;
            *self.work -= (200 + node.partial.cells.len() + node.listed.len()) as f64;
            let is_known = |v: &usize| own.required.contains(v) || own.neighbours.contains(v);
            if let Some(place) = node.open.iter().position(is_known) {
                // A stand-in keeps the required neighbours, so these are decided before any floor.
                let (variable, mut with) = (node.open[place], node.decided(place, true));
                with.listed.retain(|(set, _)| set >> variable & 1 == 1);
                self.waiting.push(with);
                let is_optional = !own.required.contains(&variable);
                self.waiting.extend(is_optional.then(|| node.decided(place, false)));
            } else if node.is_new {
                let parents = node.parents;
                if let Some(place) = node.listed.iter().position(|(set, _)| set & !parents == 0) {
                    node.floor = node.listed[place].1;
                    node.listed.truncate(place);
                }
                let is_doubtful = self.may_gain(&node, 0, node.partial.of_child());
                let stand_in = Some(node.floor).filter(|floor| floor.is_finite());
                self.waiting.push(Node { is_new: false, ..node });
                if is_doubtful {
                    let members = (0..MOST_VARIABLES).filter(|v| parents >> v & 1 == 1);
                    return Some((members.collect(), stand_in));
                }
            } else if let Some(place) = self.choose(&node) {
                self.waiting.extend([false, true].map(|is_parent| node.decided(place, is_parent)));
            }
        }
        None
    }
}
