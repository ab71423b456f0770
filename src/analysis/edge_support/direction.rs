//! The best class without an arrow, where equivalent DAGs score differently.
//!
//! A class scores as its best member, and that member may hold the arc although others turn it
//! round. So besides the best DAG without the arc, we need the best one in which it is *free* to turn.
//!
//! A few variables force an arc by their edges among themselves, and do so in every DAG that has
//! just those edges among them. So a DAG in which the arc is forced splits the search: one of those
//! pairs must be joined in another way. That may take an edge which gains nothing, and which pruning
//! has therefore dropped, so the data is scored again with a margin that grows as far as needed.

use crate::analysis::study::Study;
use crate::exact::Problem;
use crate::graph::{Dag, Pdag, VarSet};
use crate::knowledge::{Restrictions, Statement};
use crate::outcome::{Gap, optimality_tolerance};
use crate::run::{Control, Event, Result};
use itertools::Itertools;

/// One more edge often frees an arc, and the first margin is about what one costs.
const FIRST_MARGIN: f64 = 12.0;
const WIDENING: f64 = 2.5;
/// Finding the variables that force an arc, for each pair of variables.
const WORK_PER_PAIR: u64 = 200;

pub type Arrow = (usize, usize);

/// What is known of the best network under one more constraint.
#[derive(Debug, Clone)]
pub struct Rival {
    pub best: Option<(Dag, f64)>,
    /// On all graphs, whether or not the candidates hold their families.
    pub bound: f64,
}

impl Rival {
    pub fn score(&self) -> Option<f64> {
        self.best.as_ref().map(|best| best.1)
    }
}

/// Whether every DAG of this one's class that keeps the knowledge has the arc.
pub fn is_forced(dag: &Dag, arrow: Arrow, regimes: &[VarSet], knowledge: &Restrictions) -> bool {
    dag.has_arc(arrow.0, arrow.1) && {
        let class = Pdag::interventional(dag, regimes);
        class.has_arrow(arrow.0, arrow.1)
            || !knowledge.is_empty() && knowledge.implied_arrows(&class).contains(&arrow)
    }
}

/// Turns each arrow's best DAG without the arc into its best class without the arrow.
pub fn widen_to_classes(
    study: &Study,
    arrows: &[Arrow],
    rivals: &mut [Rival],
    control: &Control,
) -> Result<()> {
    let optimum = study.problem.full_bound(study.first.bound);
    // With no DAG that lacks the arc, no class lacks the arrow.
    let is_possible = |rival: &Rival| rival.bound > f64::NEG_INFINITY;
    let mut bounds = vec![optimum; arrows.len()];
    let is_open = |rival: &Rival, bound: f64| {
        rival.best.is_some() && !Gap::new(rival.score(), bound).is_closed()
    };
    let mut open = (0..arrows.len()).filter(|&i| is_open(&rivals[i], optimum)).collect_vec();
    let mut margin = FIRST_MARGIN / WIDENING;
    while !open.is_empty() && study.problem.gap(study.first).is_closed() {
        let lowest = open.iter().filter_map(|&i| rivals[i].score()).fold(optimum, f64::min);
        margin = (optimum - lowest).min(WIDENING * margin);
        let slack = optimality_tolerance(optimum);
        let Some(wider) = study.widened(margin + slack, control)? else { break };
        let near = &study.above(optimum - margin - slack, wider, control);
        let mut unsettled = Vec::new();
        for (done, &i) in open.iter().enumerate() {
            let (done, total) = (done as u64, open.len() as u64);
            control.report(Event::Progress { stage: "support of directions", done, total });
            let is_last = rivals[i].score() >= Some(near.floor);
            let (bound, is_whole) = best_free(study, near, arrows[i], &mut rivals[i], control)?;
            bounds[i] = bounds[i].min(near.full_bound(bound));
            unsettled.extend((is_whole && !is_last && is_open(&rivals[i], bounds[i])).then_some(i));
        }
        open = unsettled;
    }
    for (rival, bound) in rivals.iter_mut().zip(bounds).filter(|pair| is_possible(pair.0)) {
        rival.bound = rival.bound.max(bound);
    }
    Ok(())
}

/// Improves the rival by the DAGs above the problem's floor in which the arc is free to turn.
/// Gives a bound on all such DAGs, and whether the search ran to its end.
fn best_free(
    study: &Study,
    near: &Problem,
    arrow: Arrow,
    rival: &mut Rival,
    control: &Control,
) -> Result<(f64, bool)> {
    let is_forced = |dag: &Dag| is_forced(dag, arrow, study.regimes, &near.knowledge);
    let mut open = vec![(vec![Statement::RequireArc(arrow.0, arrow.1)], f64::INFINITY)];
    let (mut closed, quiet) = (near.floor, &control.silent());
    // No one arrow may use up the work of all.
    let (began, allowed) = (study.budget.spent(), study.portion().map(|portion| 2 * portion));
    while let Some(place) = open.iter().position_max_by(|a, b| a.1.total_cmp(&b.1)) {
        let (statements, bound) = open.swap_remove(place);
        let floor = rival.score().map_or(near.floor, |score| score.max(near.floor));
        if bound <= floor {
            return Ok((closed.max(bound), true));
        }
        let mut knowledge = near.knowledge.clone();
        statements.iter().for_each(|&statement| knowledge.add(statement));
        let narrower = Problem::new(&near.candidates, &knowledge);
        let problem = Problem { floor, cuts: near.cuts.clone(), seed: near.seed, ..narrower };
        let most_work = allowed.map(|most| most.saturating_sub(study.budget.spent() - began));
        let solution = study.solve(problem, most_work, quiet)?;
        if solution.stop.or(control.stopped()).is_some() {
            return Ok((closed.max(bound), false));
        }
        match solution.best.filter(|best| best.1 > floor) {
            Some((dag, _)) if is_forced(&dag) => {
                study.budget.spend(WORK_PER_PAIR * dag.variables().pow(2) as u64);
                let mut kept = statements;
                for (same, other) in forcing_pairs(&dag, arrow, is_forced) {
                    if !kept.contains(&same) {
                        open.push(([&kept[..], &[other]].concat(), solution.bound.min(bound)));
                        kept.push(same);
                    }
                }
            }
            best => {
                closed = closed.max(solution.bound);
                rival.best = best.or(rival.best.take());
            }
        }
    }
    Ok((closed, true))
}

/// For each pair among a few variables that force the arc: how it is joined, and the opposite.
fn forcing_pairs(
    dag: &Dag,
    (from, to): Arrow,
    is_forced: impl Fn(&Dag) -> bool,
) -> Vec<(Statement, Statement)> {
    let (mut part, mut members) = (dag.clone(), VarSet::single(from).with(to));
    let others = (0..dag.variables()).filter(|&v| v != from && v != to);
    for variable in others.sorted_by_key(|&v| (dag.adjacent(v, to), dag.adjacent(v, from))) {
        let apart = part.arcs().filter(|&(a, b)| a != variable && b != variable);
        let smaller = Dag::from_arcs(dag.variables(), apart);
        if is_forced(&smaller) {
            part = smaller;
        } else {
            members.insert(variable);
        }
    }
    let arc = |a, b| (Statement::RequireArc(a, b), Statement::ForbidArc(a, b));
    let joined = |[a, b]: [usize; 2]| match (dag.has_arc(a, b), dag.has_arc(b, a)) {
        (true, _) => arc(a, b),
        (_, true) => arc(b, a),
        _ => (Statement::ForbidAdjacency(a, b), Statement::RequireAdjacency(a, b)),
    };
    members.iter().collect_vec().into_iter().array_combinations().map(joined).collect()
}
