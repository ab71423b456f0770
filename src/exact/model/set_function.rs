//! The f(S) behind the pure formulation's objective: counted from data, or recovered from a score
//! file by local(i|B) = f(B ∪ {i}) − f(B).

use super::keep_going;
use crate::exact::problem::Problem;
use crate::graph::VarSet;
use crate::run::{Control, Error, Message, Result, Setting, message};
use crate::score::{Candidates, Family, Recovered, Scorer};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::collections::BTreeSet;

fn way_out() -> Message {
    message!("give the data, or use {}", Setting::Formulation.to("lifted"))
}

pub struct SetFunction {
    /// For the kept sets and the empty one.
    pub values: FxHashMap<VarSet, f64>,
    /// Every family within the kept sets that the knowledge allows.
    pub families: Candidates,
    /// The most by which a graph's score by `values` differs from its score by `families`.
    pub rounding: f64,
}

impl SetFunction {
    pub fn new(
        problem: &Problem,
        kept: &BTreeSet<VarSet>,
        scorer: Option<&Scorer>,
        control: &Control,
    ) -> Result<Self> {
        let allowed = kept
            .iter()
            .flat_map(|set| set.iter().map(|child| (child, set.without(child))))
            .filter(|(child, parents)| problem.knowledge.allows_family(*child, parents));
        let Some(scorer) = scorer else {
            return Self::from_file(&problem.candidates, kept, allowed, control);
        };
        if !scorer.is_one_set_function() {
            return Err(Error::usage(message!(
                "the pure formulation needs one set function for all variables, and under {} \
                     each has its own: use {}",
                Setting::Interventions,
                Setting::Formulation.to("lifted")
            )));
        }
        let mut values = FxHashMap::default();
        for set in kept.iter().chain([&VarSet::new()]) {
            keep_going(0, control)?;
            let value = scorer.set_score(set);
            if value.is_nan() {
                return Err(Error::usage(message!(
                    "the pure formulation needs a score that is the same for equivalent graphs, \
                     and on this table the score is not: use {}",
                    Setting::Formulation.to("lifted")
                )));
            }
            if !value.is_finite() {
                let names =
                    set.iter().map(|v| format!("`{}`", problem.candidates.names[v])).join(", ");
                return Err(Error::input(message!(
                    "the pure formulation needs a score for {names} together, and the rows give \
                     none: use {}",
                    Setting::Formulation.to("lifted")
                )));
            }
            values.insert(set.clone(), value);
        }
        let mut families = vec![Vec::new(); problem.variables()];
        for (child, parents) in allowed {
            let score = scorer.local(child, &parents);
            families[child].extend(score.is_finite().then_some(Family { score, parents }));
        }
        let families = Candidates::new(problem.candidates.names.clone(), families);
        Ok(Self { values, families, rounding: 0.0 })
    }

    fn from_file(
        candidates: &Candidates,
        kept: &BTreeSet<VarSet>,
        mut allowed: impl Iterator<Item = (usize, VarSet)>,
        control: &Control,
    ) -> Result<Self> {
        let describe = |child: usize, parents: &VarSet| {
            let parents = parents.iter().map(|parent| &candidates.names[parent]).join(", ");
            format!("{} with parents {{{parents}}}", candidates.names[child])
        };
        let listed: FxHashSet<_> =
            candidates.iter().map(|(child, f)| (child, &f.parents)).collect();
        if let Some((child, parents)) =
            allowed.find(|(child, parents)| !listed.contains(&(*child, parents)))
        {
            return Err(Error::input(message!(
                "the pure formulation needs unpruned scores, and the file lacks {}: {}",
                describe(child, &parents),
                way_out()
            )));
        }
        let Recovered { mut values, rounding, mismatch } = Recovered::new(candidates, control)?;
        if let Some(mismatch) = mismatch {
            return Err(Error::input(message!(
                "the pure formulation needs score equivalent scores, and {} is {} from what \
                 the others imply: {}",
                describe(mismatch.child, &mismatch.parents),
                format!("{:.4}", mismatch.error),
                way_out()
            )));
        }
        // Knowledge can leave a set out of every family, and then any value serves.
        kept.iter().for_each(|set| _ = values.entry(set.clone()).or_default());
        Ok(Self { values, families: candidates.clone(), rounding })
    }
}
