//! What may be claimed from local scores that were made earlier, and perhaps pruned.
//!
//! Pruning omits a parent set only if a listed subset scores as well. Swapping that subset in keeps
//! whatever is forbidden, but can break a requirement. So each listed set, joined with required
//! parents, *stands in* at its own score for the omitted sets above it, and the optimum with those
//! stand-ins is a bound on the table's.

use super::problem::{Omitted, Problem};
use super::scope::Method;
use super::search::Engine;
use crate::graph::{Dag, VarSet};
use crate::knowledge::{Restrictions, Statement};
use crate::outcome::Gap;
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message};
use crate::score::{Candidates, Family, family_count};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::fmt::Display;
use std::sync::Arc;

/// Each required adjacency doubles a variable's stand-ins. The relaxation drops those past this many.
const MOST_ADJACENCIES: usize = 4;

impl Omitted {
    /// Says what follows from the pruning, and how to avoid it.
    pub fn note(consequence: impl Display) -> Note {
        let remedy = message!(
            "give the table, or scores written with {} and their {}",
            Setting::NoPrune,
            Setting::MaxParents
        );
        let fact = message!("the scores were pruned, so {consequence}");
        Note::new(NoteKind::ListedSetsOnly, fact.advise(remedy))
    }
}

impl Problem {
    /// The problem over listed scores, with what they omit.
    pub fn of_listed(scores: &Candidates, knowledge: &Restrictions, limit: Option<usize>) -> Self {
        let limit = limit.unwrap_or(usize::MAX);
        let allowed = scores.filtered(|child, Family { parents, .. }| {
            parents.len() <= limit && knowledge.allows_family(child, parents)
        });
        let is_whole = match &scores.origin {
            Some(origin) => origin.margin == f64::INFINITY,
            None => lists_all(scores, &allowed, knowledge, limit),
        };
        let omitted = if is_whole {
            Omitted::Nothing
        } else {
            let relax = || relaxation(scores, &allowed, knowledge, limit);
            let relaxed = knowledge.has_requirements().then(relax).flatten();
            relaxed.map_or(Omitted::Beaten, |relaxed| Omitted::Needed(Arc::new(relaxed)))
        };
        Self { omitted, ..Self::of_allowed(allowed, knowledge.clone()) }
    }

    /// Adds to every bound what the omitted sets may gain. If that took a search, it returns the best
    /// listed graph, with its gap to them.
    pub fn charge_omitted(&mut self, control: &Control) -> Result<Option<(Dag, Gap)>> {
        let Omitted::Needed(relaxed) = &self.omitted else { return Ok(None) };
        let (engine, control) = (Engine { method: Method::Both, table: None }, &control.silent());
        let listed = engine.solve(self, &control.share_of_time(0.5))?;
        let start = listed.best.as_ref().map(|best| best.0.clone());
        let bound = engine.solve(&Self { start, ..Self::clone(relaxed) }, control)?.bound;
        match listed.score() {
            Some(score) => self.candidates.given_up += (bound - score).max(0.0),
            None if listed.stop.is_some() => self.candidates.cut_short = listed.stop,
            None if bound == f64::NEG_INFINITY => {}
            None => {
                return Err(Error::input(Omitted::note("no graph of them keeps the knowledge")));
            }
        }
        Ok(listed.best.map(|(dag, score)| (dag, Gap::new(Some(score), bound))))
    }
}

/// Whether a file has every legal set up to the limit that it was written with.
fn lists_all(file: &Candidates, allowed: &Candidates, known: &Restrictions, limit: usize) -> bool {
    let variables = file.variables();
    let largest = file.iter().map(|(_, family)| family.parents.len()).max().unwrap_or(0);
    // An edge to a constant changes no score, and is listed only if it is required.
    let is_constant =
        |v: usize| file.families[v] == [Family { parents: VarSet::new(), score: 0.0 }];
    let varying = (0..variables).filter(|&v| !is_constant(v)).collect_vec();
    let is_full = |limit: usize| {
        (0..variables).all(|child| {
            let (required, adjacent) =
                (known.required_parents(child), known.required_neighbours(child));
            let others = varying.iter().copied().filter(|&v| v != child && !is_constant(child));
            let free = others.collect::<VarSet>().union(adjacent).difference(required);
            let free = free.iter().filter(|&parent| known.allows_arc(parent, child)).count();
            let sets = |most| family_count(free + 1, Some(most)) / (free + 1) as f64;
            allowed.families[child].len() as f64
                >= limit.checked_sub(required.len()).map_or(0.0, sets)
        })
    };
    is_full(limit) || is_full(largest.min(limit)) && has_beaten_set(file, known)
}

/// Without such a set, pruning and not a limit may be why the file has no larger ones.
fn has_beaten_set(file: &Candidates, knowledge: &Restrictions) -> bool {
    file.families.iter().enumerate().any(|(child, list)| {
        let scores: FxHashMap<_, _> = list.iter().map(|f| (&f.parents, f.score)).collect();
        list.iter().any(|Family { parents, score }| {
            let optional = parents.difference(knowledge.required_neighbours(child));
            optional.iter().any(|v| scores.get(&parents.without(v)) > Some(score))
        })
    })
}

/// The problem with stand-ins; `None` if it needs none.
fn relaxation(
    scores: &Candidates,
    allowed: &Candidates,
    knowledge: &Restrictions,
    limit: usize,
) -> Option<Problem> {
    let variables = scores.variables();
    let (mut kept, mut lists) = (Restrictions::none(variables), allowed.families.clone());
    let mut unprotected = vec![VarSet::new(); variables];
    let mut is_looser = false;
    for (a, b) in knowledge.required_adjacencies() {
        let was_protected =
            scores.origin.iter().any(|made| made.knowledge.required_neighbours(a).contains(b));
        if !was_protected && unprotected[a].len().max(unprotected[b].len()) == MOST_ADJACENCIES {
            is_looser = true;
            continue;
        }
        kept.add(Statement::RequireAdjacency(a, b));
        if !was_protected {
            unprotected[a].insert(b);
            unprotected[b].insert(a);
        }
    }
    for (child, list) in lists.iter_mut().enumerate() {
        let mut seen: FxHashSet<_> = list.iter().map(|family| family.parents.clone()).collect();
        // The best subset comes first.
        for family in &scores.families[child] {
            let least = family.parents.union(knowledge.required_parents(child));
            for parents in unprotected[child].subsets().map(|some| least.union(&some)) {
                if parents.len() <= limit
                    && knowledge.allows_family(child, &parents)
                    && seen.insert(parents.clone())
                {
                    list.push(Family { parents, score: family.score });
                    is_looser = true;
                }
            }
        }
    }
    is_looser.then(|| {
        let families = Candidates::new(Vec::new(), lists).families;
        Problem::of_allowed(Candidates { families, ..allowed.filtered(|_, _| false) }, kept)
    })
}
