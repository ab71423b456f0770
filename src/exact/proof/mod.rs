//! Records a search as the proof in a certificate; the checker's `claim` and `proof` modules have the format.
//!
//! Each problem that the search takes up, be it the whole, a part or what a restart leaves, is
//! listed in full and gets a bound of its own. That bound heads its steps but is known only after
//! them, so steps wait in a spool. Those that the bound turns out not to rest on stay there.

mod spool;
mod steps;

use super::problem::{Problem, Solution};
use crate::run::Result;
use itertools::Itertools;
use spool::{Piece, Spool};
use std::io::{self, Write};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
pub use steps::{Inequality, spaced};
use steps::{Steps, UNITS_IN_ONE};

/// The format has no room for a larger score.
pub const LARGEST_SCORE: f64 = (1u64 << 60) as f64;
/// What a bound gives away for each variable, in units: scores are rounded up, and costs subtracted.
const SLACK_PER_VARIABLE: i128 = 16;

/// One split of the variables into groups, for the DP.
pub type Groups = Vec<Vec<usize>>;

/// A score in units, rounded up.
pub fn units(score: f64) -> i128 {
    (score * UNITS_IN_ONE).ceil() as i128
}

/// Shared by the threads of one search.
pub struct Recorder(Mutex<State>);

struct State {
    spool: Spool,
    /// The problems under way, outermost first, after a frame that collects the whole one.
    frames: Vec<Frame>,
}

/// A problem under way.
#[derive(Default)]
struct Frame {
    steps: Steps,
    /// What branch-and-cut or the DP proved, without the inner problems.
    own: Option<Own>,
    /// The parts, or the one that a restart left.
    inner: Vec<Proved>,
}

struct Own {
    bound: f64,
    proof: Piece,
    /// The steps at the root, if the tree went no further.
    root: Option<Piece>,
}

struct Proved {
    pieces: Vec<Piece>,
    /// The search's bound…
    bound: f64,
    /// …and the units by which the written one is weaker, to allow for whole numbers.
    slack: i128,
}

impl Recorder {
    /// The steps wait in a nameless file in `folder`.
    pub fn new(folder: &Path) -> io::Result<Self> {
        Ok(Self(Mutex::new(State { spool: Spool::new(folder)?, frames: vec![Frame::default()] })))
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_frame<T>(&self, work: impl FnOnce(&mut Frame, &mut Spool) -> T) -> T {
        let State { spool, frames } = &mut *self.state();
        work(frames.last_mut().expect("the first frame stays"), spool)
    }

    /// Records what `search` proves of `problem`, which stands for these members of the one under way.
    pub(super) fn nest(
        &self,
        members: impl Iterator<Item = usize>,
        problem: &Problem,
        search: impl FnOnce() -> Result<Solution>,
    ) -> Result<Solution> {
        let families = self.with_frame(|_, spool| {
            for (child, family) in problem.candidates.iter() {
                let (score, parents) = (units(family.score), family.parents.iter());
                spool.line(format_args!("family {child} {score}{}", spaced(parents)));
            }
            spool.seal()
        });
        self.state().frames.push(Frame::default());
        let solution = search()?;
        let frame = self.state().frames.pop().unwrap_or_default();

        let mut proved = frame.prove(solution.bound);
        proved.slack += SLACK_PER_VARIABLE * problem.variables() as i128;
        let bound = match solution.bound {
            f64::NEG_INFINITY => "none".into(),
            bound => (units(bound) + proved.slack).to_string(),
        };
        let head = Piece::Text(format!("problem {bound}{}\n", spaced(members)));
        proved.pieces.splice(..0, [head, families]);
        proved.pieces.push(Piece::Text("end\n".into()));
        self.with_frame(|outer, _| outer.inner.push(proved));
        Ok(solution)
    }

    /// The duals of one pricing at a node.
    pub(super) fn price<'a>(&self, node: u64, duals: impl Iterator<Item = (Inequality<'a>, f64)>) {
        self.with_frame(|frame, spool| frame.steps.price(node, duals, spool));
    }

    /// Returns the names of the node without the arc and with it. The root's name is 0.
    pub(super) fn branch(&self, node: u64, parent: usize, child: usize) -> [u64; 2] {
        self.with_frame(|frame, spool| frame.steps.branch(node, parent, child, spool))
    }

    /// Branch-and-cut and the DP are done with the problem, and no solution scores above `bound`.
    /// That rests on the tree, unless the DP's `patterns` are given.
    pub(super) fn conclude(&self, bound: f64, patterns: Option<&[Groups]>) {
        self.with_frame(|frame, spool| {
            let (tree, is_unbranched) = (spool.seal(), !frame.steps.has_branched());
            frame.steps.forget_cuts();
            let subsets = patterns.map(|patterns| {
                let pattern = |groups: &Groups| {
                    let group = |group: &Vec<usize>| format!("{} ;", spaced(group.iter().copied()));
                    format!(" {}{}", groups.len(), groups.iter().map(group).join(""))
                };
                Piece::Text(format!("subsets{}\n", patterns.iter().map(pattern).join("")))
            });
            frame.own = Some(Own {
                bound,
                root: is_unbranched.then(|| tree.clone()),
                proof: subsets.unwrap_or(tree),
            });
        });
    }

    /// The bound that the proof states, once the search has ended.
    pub fn bound(&self) -> f64 {
        let written = |whole: &Proved| whole.bound + whole.slack as f64 / UNITS_IN_ONE;
        self.with_frame(|frame, _| frame.inner.first().map_or(f64::INFINITY, written))
    }

    /// Writes `head` and then the proof, compressed.
    pub fn write(self, head: String, out: &mut dyn Write) -> io::Result<()> {
        let State { spool, frames } = self.0.into_inner().unwrap_or_else(PoisonError::into_inner);
        let proof = frames.into_iter().flat_map(|frame| frame.inner).flat_map(|whole| whole.pieces);
        spool.assemble([Piece::Text(head)].into_iter().chain(proof), out)
    }
}

impl Frame {
    /// The steps that `bound` rests on.
    fn prove(self, bound: f64) -> Proved {
        let mut proved = Proved { pieces: Vec::new(), bound, slack: self.steps.slack };
        match self.own {
            Some(own) if own.bound <= bound => proved.pieces.push(own.proof),
            own => {
                // A restart leaves out the families that the root's duals, or no duals, rule out.
                proved.pieces.extend(own.and_then(|own| own.root));
                proved.pieces.push(Piece::Text(format!("price 0\nsplit 0 {}\n", self.inner.len())));
                for part in self.inner {
                    proved.pieces.extend(part.pieces);
                    proved.slack += part.slack;
                }
            }
        }
        proved
    }
}
