//! The best equivalence classes, in three steps:
//!
//! 1. Local search finds as many classes as are wanted. The last one's score is a *floor*: only
//!    graphs above it can change the list. Pruning keeps the families of graphs within a margin of
//!    the optimum, so the data is scored again until the margin reaches the floor.
//! 2. Exact solves find every family that a graph above the floor uses. Those are few.
//! 3. The graphs of those families are listed best first, about one for each class.
//!
//! Where equivalent DAGs score differently, a class scores as the best of them.
//!
//! Pruned scores cannot be made again. A set that they omit may score as well as its best subset, so
//! a class that they omit may tie with the optimum, and no lower rank is proved.

mod listing;
mod reach;
mod reversals;
mod rivals;
#[cfg(test)]
mod tests;

use super::study::{Study, set_up};
use crate::exact::{Families, Omitted};
use crate::graph::{Dag, Pdag};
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

/// The classes, and a note if not all are proved.
pub fn best_classes(
    study: &Study,
    count: usize,
    control: &Control,
) -> Result<(Ranking, Option<Note>)> {
    let Study { problem, first, regimes, budget, .. } = *study;
    let Some(best) = first.best.clone() else { return Ok((Ranking::default(), None)) };
    let room = (control.memory_limit() / BYTES_PER_VARIABLE / problem.variables()).max(1);
    let is_pruned = !matches!(problem.omitted, Omitted::Nothing);
    let optimum = problem.full_bound(first.bound);
    let is_solved = problem.gap(first).is_closed() || is_pruned && first.stop.is_none();
    let (mut graphs, rest) = match is_solved && count > 1 {
        true => runners_up(study, count.min(room), &best.0, control)?,
        false => (Vec::new(), optimum),
    };
    graphs.sort_by(|a, b| b.1.total_cmp(&a.1));
    graphs.insert(0, best);

    let class = |(dag, score): (Dag, f64)| RankedClass {
        essential: Pdag::interventional(&dag, regimes),
        score,
        dag,
    };
    let classes = graphs.into_iter().map(class).unique_by(|class| class.essential.clone());
    let classes = classes.take(count.min(room)).collect_vec();
    let bounds = chain([optimum], repeat(if is_pruned { optimum } else { rest }));
    let is_proved =
        |(class, bound): &(&RankedClass, f64)| Gap::new(Some(class.score), *bound).is_closed();
    let proved = classes.iter().zip(bounds).take_while(is_proved).count();
    let stop = control.stopped().or(first.stop).or(problem.candidates.cut_short);
    let is_cut_short = stop.is_some() || budget.fell_short() || classes.len() == room;
    let is_short = proved < classes.len() || (is_cut_short || is_pruned) && proved < count;
    let tally = format!("{proved} of the {count} best classes are proved");
    let note = is_short.then(|| match (is_pruned, is_cut_short) {
        (true, _) => Omitted::note(format!("better classes may be missing, and {tally}")),
        (false, true) => study.unfinished(tally, control),
        _ => Note::new(NoteKind::Unfinished, format!("not every gap could be closed: {tally}")),
    });
    Ok((Ranking { classes, proved }, note))
}

/// Graphs of the best classes. A class may come more than once.
fn runners_up(study: &Study, count: usize, best: &Dag, control: &Control) -> Result<Listed> {
    let optimum = study.problem.full_bound(study.first.bound);
    let mut problem = study.problem.clone();
    let mut margin = if study.rescore.is_some() { 0.0 } else { f64::INFINITY };
    let mut known = vec![best.clone()];
    loop {
        let families = &Families::new(&problem);
        let mut rivals = Rivals::new(families, study, count);
        study.budget.spend(2 * set_up(&problem));
        rivals.explore(&known, control);
        let needed = optimum - rivals.floor();
        if needed > margin {
            let widest =
                if margin < optimum.abs() { WIDENING * (margin + 1.0) } else { f64::INFINITY };
            margin = needed.min(widest) + optimality_tolerance(optimum);
            let Some(wider) = study.widened(margin, control)? else {
                return Ok((rivals.graphs().collect(), optimum));
            };
            known = rivals.graphs().map(|(dag, _)| dag).collect();
            problem = wider;
            continue;
        }
        let Some(near) = reach::near_problem(study, problem.clone(), &mut rivals, control)? else {
            return Ok((rivals.graphs().collect(), optimum));
        };
        let (mut listed, rest) = Listing::run(study, &near, best, count, control)?;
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
