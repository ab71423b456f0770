//! What one search works under, and how its reports count in the search that it is part of.

use super::data::Data;
use super::problem::{Problem, Solution};
use super::proof::Recorder;
use crate::run::{Control, Event, Result};

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Method {
    Both,
    BranchAndCut,
    Dp,
}

pub struct Scope<'a> {
    pub method: Method,
    /// By how much a node may be pruned early, to close ties.
    pub allowance: f64,
    /// What this search may spend.
    pub most_work: u64,
    pub data: Option<Data<'a>>,
    pub control: Control,
    /// With one, only techniques that a certificate can hold are used.
    pub recorder: Option<&'a Recorder>,
}

/// What lies outside an inner search.
#[derive(Clone, Copy)]
pub struct Surroundings {
    /// The other variables' score, if they have a graph.
    pub score: Option<f64>,
    /// The other variables' bound.
    pub bound: f64,
    /// A bound on the graphs that the inner search no longer sees.
    pub ruled_out: f64,
    pub nodes: u64,
    /// The work that the inner search must leave alone: spent already, or kept for later.
    pub work: u64,
}

impl Scope<'_> {
    /// Runs `search` on a problem that stands for these members of the one under way.
    pub fn run(
        &self,
        search: fn(&Self, &Problem) -> Result<Solution>,
        problem: &Problem,
        members: impl Iterator<Item = usize>,
    ) -> Result<Solution> {
        match self.recorder {
            Some(recorder) => recorder.nest(members, problem, || search(self, problem)),
            None => search(self, problem),
        }
    }

    /// The scope of an inner search, which has a share of the allowance.
    pub fn nested(&self, share: f64, around: Surroundings) -> Self {
        let outer = self.control.clone();
        let control = self.control.silent().with_listener(move |event| {
            if let Event::Search { incumbent, bound, nodes } = event {
                outer.report(Event::Search {
                    incumbent: incumbent.zip(around.score).map(|(own, others)| own + others),
                    bound: bound.map(|own| (own + around.bound).max(around.ruled_out)),
                    nodes: nodes + around.nodes,
                });
            }
        });
        let (allowance, data) = (share * self.allowance, self.data.clone());
        let most_work = self.most_work.saturating_sub(around.work);
        Self { allowance, most_work, data, control, ..*self }
    }

    /// The same for a search of some of the variables.
    pub fn of_part(&self, members: &[usize], share: f64, around: Surroundings) -> Self {
        Self { data: self.data.as_ref().map(|data| data.of(members)), ..self.nested(share, around) }
    }
}
