//! The best equivalence classes, in three steps:
//!
//! 1. Local search finds as many classes as are wanted. The last one's score is a *floor*: only
//!    graphs above it can change the list. Pruning keeps the families of graphs within a margin of
//!    the optimum, so the data is scored again until the margin reaches the floor.
//! 2. Exact solves find every family that a graph above the floor uses. Those are few.
//! 3. The graphs of those families are listed best first, about one for each class.
//!
//! Pruned scores cannot be made again. A set that they omit may score as well as its best subset, so
//! a class that they omit may tie with the optimum, and no lower rank is proved.

mod listing;
mod reach;
mod reversals;
mod rivals;
#[cfg(test)]
mod tests;

use crate::exact::{Engine, Families, Omitted, Problem, Solution};
use crate::graph::{Dag, Pdag, VarSet};
use crate::outcome::{Gap, RankedClass, Ranking, optimality_tolerance};
use crate::run::{Control, Error, Note, NoteKind, Result, Setting, message, quoted};
use crate::score::{Candidates, Recovered};
use itertools::{Itertools, chain};
use listing::{Listed, Listing};
use rivals::Rivals;
use std::iter::repeat;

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

/// The classes, and a note if not all are proved.
pub fn rank(request: &Request, control: &Control) -> Result<(Ranking, Option<Note>)> {
    let Request { problem, first, count, regimes, .. } = *request;
    let Some(best) = first.best.clone() else { return Ok((Ranking::default(), None)) };
    let room = (control.memory_limit() / BYTES_PER_VARIABLE / problem.variables()).max(1);
    let is_pruned = !matches!(problem.omitted, Omitted::Nothing);
    let optimum = problem.full_bound(first.bound);
    let is_solved = problem.gap(first).is_closed() || is_pruned && first.stop.is_none();
    let (mut graphs, rest) = match is_solved && count > 1 {
        true => runners_up(&Request { count: count.min(room), ..*request }, &best.0, control)?,
        false => (Vec::new(), optimum),
    };
    graphs.insert(0, best);

    let class = |(dag, score): (Dag, f64)| RankedClass {
        essential: Pdag::interventional(&dag, regimes),
        score,
        dag,
    };
    let classes = graphs.into_iter().map(class).unique_by(|class| class.essential.clone());
    let mut classes = classes.collect_vec();
    classes[1..].sort_by(|a, b| b.score.total_cmp(&a.score));
    classes.truncate(count.min(room));
    let bounds = chain([optimum], repeat(if is_pruned { optimum } else { rest }));
    let is_proved =
        |(class, bound): &(&RankedClass, f64)| Gap::new(Some(class.score), *bound).is_closed();
    let proved = classes.iter().zip(bounds).take_while(is_proved).count();
    let is_cut_short = control.stopped().is_some() || classes.len() == room;
    let is_short = proved < classes.len() || (is_cut_short || is_pruned) && proved < count;
    let tally = format!("{proved} of the {count} best classes are proved");
    let note = is_short.then(|| match (is_pruned, is_cut_short) {
        (true, _) => Omitted::note(format!("better classes may be missing, and {tally}")),
        (false, true) => Note::new(NoteKind::Unfinished, format!("a limit came first: {tally}")),
        _ => Note::new(NoteKind::Unfinished, format!("not every gap could be closed: {tally}")),
    });
    Ok((Ranking { classes, proved }, note))
}

/// Graphs of the best classes. A class may come more than once, and then its first graph counts.
fn runners_up(request: &Request, best: &Dag, control: &Control) -> Result<Listed> {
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
                None => return Ok((rivals.graphs().collect(), optimum)),
            }
        }
        let start = Problem { cuts: first.cuts.clone(), start: None, ..problem.clone() };
        let Some(near) = reach::near_problem(start, &mut rivals, engine, control)? else {
            return Ok((rivals.graphs().collect(), optimum));
        };
        let (mut listed, rest) = Listing::run(&near, best, regimes, count, engine, control)?;
        listed.extend(rivals.graphs());
        return Ok((listed, problem.full_bound(rest)));
    }
}

/// Classes have scores only if equivalent DAGs score alike. That is certain when the local scores
/// are differences f(B ∪ {i}) − f(B) of one set function.
pub fn require_score_equivalence(candidates: &Candidates) -> Result<()> {
    if candidates.origin.is_some() {
        return Ok(());
    }
    Recovered::new(candidates, &Control::default())?.mismatch.map_or(Ok(()), |mismatch| {
        let name = quoted(&candidates.names[mismatch.child]);
        Err(Error::input(message!(
            "{} needs scores that are equal for equivalent DAGs, and those of {} are not: give the \
             data instead",
            Setting::Top,
            name
        )))
    })
}
