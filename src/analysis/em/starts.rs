//! Tables to climb from. A graph's own draws hide the edges that it lacks and confirm those that it
//! has, so the later starts are completed under the best graph with more edges, or with fewer.

use super::judge::{Judge, Judged, steps};
use crate::data::Table;
use crate::graph::{Dag, VarSet};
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
/// Drawn cells add to an edge's gain about their share of it. Below this share in every family, that
/// can tip only an edge that gains next to nothing, and further starts are not worth their solves.
const FEW_GAPS: f64 = 0.05;
/// The share of the work left that changing a graph may take, and so may filling the table under it.
const START_SHARE: f64 = 0.15;
/// A table is long from this many times the rows of its sample.
const LONG: usize = 4;
const SAMPLE_ROWS: usize = 4000;

#[derive(Debug, Clone, Copy)]
pub enum Change {
    Loosen,
    Thin,
}

/// Whether some family of the graph has gaps in so many rows that one climb is not to be trusted.
pub fn may_mislead(gaps: &Gaps, dag: &Dag) -> bool {
    let table = gaps.table();
    dag.families().any(|(child, parents)| {
        let members = parents.with(child).iter().map(|v| &table.columns[v]).collect_vec();
        let gapped = (0..table.rows()).filter(|&row| members.iter().any(|c| c.is_missing(row)));
        gapped.map(|row| table.design.weight(row)).sum::<f64>() > FEW_GAPS * table.size()
    })
}

/// Some rows of a long table, among them a few in which each column is filled.
pub fn sample_of_long(gaps: &Gaps) -> Option<Table> {
    let table = Some(gaps.table()).filter(|table| table.rows() >= LONG * SAMPLE_ROWS)?;
    let drawn = rand::seq::index::sample(&mut seeded(gaps.seed, 0), table.rows(), SAMPLE_ROWS);
    let filled = table.columns.iter().flat_map(|column| {
        (0..table.rows()).filter(|&row| !column.is_missing(row)).take(FEWEST_ROWS)
    });
    let rows = drawn.into_iter().chain(filled).sorted_unstable().dedup().collect_vec();
    Some(table.select_rows(&rows)).filter(|sample| sample.rows() < LONG * SAMPLE_ROWS)
}

pub fn are_enough(complete: &Table, function: ScoreFunction) -> bool {
    complete.rows().max(complete.size() as usize) >= FEWEST_ROWS
        && score::validate(complete, function).is_ok()
}

/// The table as a changed graph completes it, with the random numbers of this `start`. `None` if
/// the change would cost too much.
pub fn near(
    Judge { gaps, function, budget }: Judge,
    best: &Judged,
    change: Change,
    start: usize,
    control: &Control,
) -> Result<Option<Table>> {
    let (completed, random) = (&best.fitted.completed, &mut seeded(gaps.seed, start as u64));
    let trials = |parents: &VarSet| match change {
        Change::Loosen => ADDED_PARENTS * completed.variables(),
        Change::Thin => parents.len(),
    };
    let family =
        |(child, parents)| trials(parents) as u64 * Gaps::family_work(completed, child, parents);
    let work: u64 = best.dag.families().map(family).sum();
    if budget.share(START_SHARE).is_some_and(|most| work > most) {
        return Ok(None);
    }
    let dag = match change {
        Change::Loosen => {
            let mut children = (0..completed.variables()).collect_vec();
            children.shuffle(random);
            let lenient = ScoreFunction { edge_penalty: 0.0, ..function.lenient() };
            let scorer = &Scorer::within(completed, lenient, control);
            loosened(&best.dag, &children, scorer, control)?
        }
        Change::Thin => thinned(&best.dag, &Scorer::within(completed, function, control)),
    };
    let mut gaps = gaps.within(budget.share(START_SHARE));
    gaps.seed = random.random();
    let fitted = gaps.fit(&dag, function.into(), completed, Some(steps(&gaps)), control)?;
    budget.spend(work + fitted.steps as u64 * fitted.step_work);
    Ok(Some(fitted.completed))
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
