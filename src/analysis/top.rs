//! The best equivalence classes, in three steps:
//!
//! 1. Local search finds as many classes as are wanted. The last one's score is a *floor*: only
//!    graphs above it can change the list. Pruning keeps the families of graphs within a margin of
//!    the optimum, so the data is scored again until the margin reaches the floor.
//! 2. Exact solves find every family that a graph above the floor uses. Those are few.
//! 3. The graphs of those families are listed best first, about one for each class.

mod listing;
mod reach;
mod reversals;
mod rivals;
#[cfg(test)]
mod tests;

use crate::exact::{Engine, Families, Problem, Solution};
use crate::graph::{Dag, Pdag, VarSet};
use crate::outcome::{Gap, RankedClass, Ranking, optimality_tolerance};
use crate::run::{Control, Error, Note, NoteKind, Result};
use crate::score::{Candidates, Recovered};
use itertools::Itertools;
use listing::Listing;
use rivals::Rivals;

/// The margin's greatest growth: local search among few families makes the floor seem far lower
/// than it is.
const WIDENING: f64 = 8.0;
/// What a class comes to for each variable, over the steps and the result.
const BYTES_PER_VARIABLE: usize = 1000;

pub struct Request<'a> {
    pub problem: &'a Problem,
    /// The problem's solution.
    pub first: &'a Solution,
    pub count: usize,
    /// The sets of variables that experiments set, which tell more graphs apart.
    pub regimes: &'a [VarSet],
    /// Gives the problem with a wider margin; a score file has none.
    pub rescore: Option<&'a dyn Fn(f64) -> Result<Problem>>,
    pub engine: Engine<'a>,
}

/// A graph, its score, and a score that no class after it exceeds.
struct Entry {
    dag: Dag,
    score: f64,
    bound: f64,
}

/// The classes, and a note if not all are proved.
pub fn rank(request: &Request, control: &Control) -> Result<(Ranking, Option<Note>)> {
    let Request { problem, first, count, regimes, .. } = *request;
    let Some((dag, score)) = first.best.clone() else { return Ok((Ranking::default(), None)) };
    let room = (control.memory_limit() / BYTES_PER_VARIABLE / problem.variables()).max(1);
    let mut entries = Vec::new();
    if problem.gap(first).is_closed() && count > 1 {
        entries = runners_up(&Request { count: count.min(room), ..*request }, &dag, control)?;
    }
    entries.insert(0, Entry { dag, score, bound: problem.full_bound(first.bound) });

    let classes =
        entries.into_iter().map(|entry| (Pdag::interventional(&entry.dag, regimes), entry));
    let mut classes = classes.unique_by(|(class, _)| class.clone()).collect_vec();
    classes[1..].sort_by(|a, b| b.1.score.total_cmp(&a.1.score));
    classes.truncate(count.min(room));
    let is_proved = |entry: &Entry| Gap::new(Some(entry.score), entry.bound).is_closed();
    let proved = classes.iter().take_while(|(_, entry)| is_proved(entry)).count();
    let is_cut_short = control.stopped().is_some() || classes.len() == room;
    let note = (proved < classes.len() || (is_cut_short && proved < count)).then(|| {
        let cause =
            if is_cut_short { "a limit came first" } else { "not every gap could be closed" };
        Note::new(
            NoteKind::Unfinished,
            format!("{cause}: {proved} of the {count} best classes are proved"),
        )
    });
    let ranked = |(essential, Entry { dag, score, .. })| RankedClass { score, dag, essential };
    Ok((Ranking { classes: classes.into_iter().map(ranked).collect(), proved }, note))
}

/// Graphs of the best classes, those that are proved first. A class may come more than once.
fn runners_up(request: &Request, best: &Dag, control: &Control) -> Result<Vec<Entry>> {
    let Request { first, count, regimes, engine, .. } = *request;
    let optimum = request.problem.full_bound(first.bound);
    let mut problem = request.problem.clone();
    let mut margin = if request.rescore.is_some() { 0.0 } else { f64::INFINITY };
    let mut known = vec![best.clone()];
    loop {
        let families = &Families::new(&problem);
        let mut rivals = Rivals::new(families, regimes, count);
        rivals.explore(&known, control);
        let needed = optimum - rivals.floor();
        if let Some(rescore) = request.rescore.filter(|_| needed > margin) {
            let widest =
                if margin < optimum.abs() { WIDENING * (margin + 1.0) } else { f64::INFINITY };
            margin = needed.min(widest) + optimality_tolerance(optimum);
            let wider = control.stopped().is_none().then(|| rescore(margin)).transpose()?;
            match wider.filter(|wider| wider.candidates.cut_short.is_none()) {
                Some(wider) => {
                    known = rivals.graphs().map(|(dag, _)| dag).collect();
                    problem = wider;
                    continue;
                }
                None => return Ok(entries(&rivals, optimum)),
            }
        }
        let start = Problem { cuts: first.cuts.clone(), start: None, ..problem.clone() };
        let Some(near) = reach::near_problem(start, &mut rivals, engine, control)? else {
            return Ok(entries(&rivals, optimum));
        };
        let (mut listed, rest) = Listing::run(&near, best, regimes, count, engine, control)?;
        listed.extend(entries(&rivals, problem.full_bound(rest)));
        return Ok(listed);
    }
}

fn entries(rivals: &Rivals, bound: f64) -> Vec<Entry> {
    rivals.graphs().map(|(dag, score)| Entry { dag, score, bound }).collect()
}

/// Classes have scores only if equivalent DAGs score alike. That is certain when the local scores
/// are differences f(B ∪ {i}) − f(B) of one set function.
pub fn require_score_equivalence(candidates: &Candidates) -> Result<()> {
    if candidates.origin.is_some() {
        return Ok(());
    }
    Recovered::new(candidates, &Control::default())?.mismatch.map_or(Ok(()), |mismatch| {
        Err(Error::input(format!(
            "‹top› needs scores that are equal for equivalent DAGs, and those of `{}` are not: give the data instead",
            candidates.names[mismatch.child]
        )))
    })
}
