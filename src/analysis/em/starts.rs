//! Tables to climb from. A graph's own draws hide the edges that it lacks and confirm those that it
//! has, so the later starts are completed under the best graph with more edges, or with fewer.

use super::judge::{Judged, steps};
use crate::data::Table;
use crate::graph::Dag;
use crate::network::Gaps;
use crate::run::{Control, Result, seeded};
use crate::score::{self, ScoreFunction, Scorer};
use itertools::Itertools;
use rand::prelude::*;

/// Fewer complete rows than this say too little to be worth a climb.
const FEWEST_ROWS: usize = 30;
/// The most parents that loosening adds to one variable.
const ADDED_PARENTS: usize = 2;
/// Thinning drops the weakest arc in this many.
const THINNED: usize = 4;

#[derive(Debug, Clone, Copy)]
pub enum Change {
    Loosen,
    Thin,
}

pub fn are_enough(complete: &Table, function: ScoreFunction, control: &Control) -> bool {
    complete.rows().max(complete.size() as usize) >= FEWEST_ROWS
        && score::validate(complete, function).is_ok()
}

/// The table as a changed graph completes it, with the random numbers of this `start`.
pub fn near(
    gaps: &Gaps,
    best: &Judged,
    function: ScoreFunction,
    change: Change,
    start: usize,
    control: &Control,
) -> Result<Table> {
    let (completed, random) = (&best.fitted.completed, &mut seeded(gaps.seed, start as u64));
    let dag = match change {
        Change::Loosen => {
            let mut children = (0..completed.variables()).collect_vec();
            children.shuffle(random);
            loosened(
                &best.dag,
                &children,
                &Scorer::within(completed, function.lenient(), control),
                control,
            )?
        }
        Change::Thin => thinned(&best.dag, &Scorer::within(completed, function, control)),
    };
    let mut gaps = gaps.clone();
    gaps.seed = random.random();
    Ok(gaps.fit(&dag, function.into(), completed, Some(steps(&gaps)), control)?.completed)
}

/// Gives each child in turn the parents that gain most and close no cycle.
fn loosened(dag: &Dag, children: &[usize], scorer: &Scorer, control: &Control) -> Result<Dag> {
    let mut dag = dag.clone();
    for child in children.iter().flat_map(|&child| [child; ADDED_PARENTS]) {
        control.check("EM")?;
        let parents = dag.parents(child).clone();
        let others = (0..dag.variables()).filter(|&v| v != child && !dag.adjacent(v, child));
        let now = scorer.local(child, &parents);
        let better = others
            .map(|v| (scorer.local(child, &parents.with(v)), v))
            .filter(|trial| trial.0 > now);
        for (_, parent) in better.sorted_by(|a, b| b.0.total_cmp(&a.0)) {
            if add_if_acyclic(&mut dag, parent, child) {
                break;
            }
        }
    }
    Ok(dag)
}

fn thinned(dag: &Dag, scorer: &Scorer) -> Dag {
    let worth = |(parent, child): (usize, usize)| {
        let parents = dag.parents(child);
        (
            scorer.local(child, parents) - scorer.local(child, &parents.without(parent)),
            (parent, child),
        )
    };
    let arcs = dag.arcs().map(worth).sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, arc)| arc);
    let weakest = arcs.len().div_ceil(THINNED);
    Dag::from_arcs(dag.variables(), arcs.skip(weakest))
}

pub fn add_if_acyclic(dag: &mut Dag, parent: usize, child: usize) -> bool {
    dag.add_arc(parent, child);
    let is_acyclic = dag.find_cycle().is_none();
    if !is_acyclic {
        dag.remove_arc(parent, child);
    }
    is_acyclic
}
