//! The entropy cut. Take any distribution P. By the chain rule, and since conditioning on less never
//! lowers entropy, every DAG keeps
//!
//! ```text
//! Σ_i H_P(i | parents of i) ≥ H_P(all variables).
//! ```
//!
//! If P is the incumbent's fitted network, the incumbent is tight and the row is nearly parallel to
//! the likelihood. So a fractional point can no longer gain likelihood in proportion to the rows.
//! No score enters the inequality, so it holds under every one.

use super::data::Data;
use super::families::Families;
use super::tuning::entropy::{
    FIRST_WORK, FIRST_WORK_PER_FAMILY, LEAST_COST_PER_PARAMETER, WORK_PER_FAMILY,
};
use crate::data::Column;
use crate::graph::{Dag, VarSet};
use crate::network::{Entropies, Estimator, Network};
use crate::run::Control;
use itertools::Itertools;

/// The largest table that inference may make.
const MOST_CELLS: usize = 1 << 18;
/// Generously more than the rounding in two entropies, in nats.
const ROUNDING: f64 = 1e-10;

/// Σ weight(family)·x(family) ≥ least.
pub struct EntropyCut {
    pub weights: Vec<f64>,
    pub least: f64,
}

/// Whether a graph of this cost has rows enough, for its parameters, that the cut pays. A mixed
/// network has no entropies in closed form.
pub fn pays(data: &Data, dag: &Dag, cost: f64) -> bool {
    let states = |column: &Column| (!column.is_measured()).then_some(column.arity() as f64);
    let states = data.columns().map(states).collect_vec();
    let parameters = |(child, parents): (usize, &VarSet)| match states[child] {
        Some(own) => (own - 1.0) * parents.iter().filter_map(|v| states[v]).product::<f64>(),
        None => parents.len() as f64 + 2.0,
    };
    states.iter().map(Option::is_some).all_equal()
        && cost > LEAST_COST_PER_PARAMETER * dag.families().map(parameters).sum::<f64>()
}

/// The cut at which the graph is tight, unless inference is too dear, and the work that it took.
pub fn cut(
    data: &Data,
    families: &Families,
    dag: &Dag,
    most_work: u64,
    control: &Control,
) -> (Option<EntropyCut>, u64) {
    let network = Network::fit_within(&data.to_table(), dag, Estimator::default(), 0, control).ok();
    let Some(mut entropies) = network.as_ref().and_then(|found| Entropies::new(found, MOST_CELLS))
    else {
        return (None, 0);
    };
    let weights = weights(&mut entropies, families, dag, most_work, control);
    let least = -ROUNDING * dag.variables() as f64;
    (weights.map(|weights| EntropyCut { weights, least }), entropies.work())
}

/// Each family's conditional entropy, less that of its child's family in the graph.
fn weights(
    entropies: &mut Entropies,
    families: &Families,
    dag: &Dag,
    most_work: u64,
    control: &Control,
) -> Option<Vec<f64>> {
    let mut weights = vec![0.0; families.count()];
    let first_work = FIRST_WORK.min(FIRST_WORK_PER_FAMILY * families.count() as u64);
    for (child, own_parents) in dag.families() {
        let mut given = |parents: &VarSet| {
            let both = entropies.of(&parents.with(child))?;
            Some((both - entropies.of(parents)?, entropies.work()))
        };
        let (own, alone) = (given(own_parents)?.0, given(&VarSet::new())?);
        for family in families.of(child) {
            // No conditional entropy is above the plain one, which so stands in for any.
            let (entropy, work) = given(families.parent_set(family)).unwrap_or(alone);
            weights[family] = entropy - own;
            let allowed = most_work.min(first_work + WORK_PER_FAMILY * family as u64);
            if work > allowed || control.stopped().is_some() {
                return None;
            }
        }
    }
    Some(weights)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::tests::{plain_dp, unpruned};
    use crate::exact::{Engine, Method};
    use crate::outcome::optimality_tolerance;
    use crate::run::seeded;
    use crate::score::ScoreFunction;
    use crate::testing::{all_dags, random_dag, random_study, random_table};

    #[test]
    fn every_dag_keeps_the_cut_and_its_own_graph_is_tight() {
        let mut made = [0, 0];
        for seed in 0..80 {
            let random = &mut seeded(seed, 0);
            let (table, function) = random_study(random, 4);
            let problem = unpruned(&table, function, 0, seed);
            let (families, own) = (&Families::new(&problem), &random_dag(random, 4, 2));
            let (Some(cut), _) =
                cut(&Data::new(&table), families, own, u64::MAX, &Control::default())
            else {
                continue;
            };
            made[usize::from(table.columns[0].is_measured())] += 1;
            let left_side = |dag| Some(families.choice(dag)?.iter().map(|&f| cut.weights[f]).sum());
            assert!(
                all_dags(4).iter().filter_map(left_side).all(|sum: f64| sum >= cut.least),
                "seed {seed}"
            );
            assert!(left_side(own).is_none_or(|sum: f64| sum == 0.0), "seed {seed}");
        }
        assert!(made[0] > 20 && made[1] > 10, "{made:?}");
    }

    #[test]
    fn no_optimum_is_lost_under_knowledge_or_a_floor() {
        let mut fired = 0;
        for seed in 0..24 {
            let table = &random_table(&mut seeded(seed, 0), 7, 6000);
            let mut problem = unpruned(table, ScoreFunction::default(), seed as usize % 3, seed);
            let Some(optimum) = plain_dp(&problem) else { continue };
            problem.floor = [f64::NEG_INFINITY, optimum - 5.0][seed as usize % 2];
            let engine = Engine { method: Method::BranchAndCut, table: Some(table) };
            let solution = engine.solve(&problem, &Control::default()).unwrap();
            let (dag, score) = solution.best.unwrap();
            assert!(
                solution.bound >= optimum && score >= optimum - optimality_tolerance(optimum),
                "seed {seed}"
            );
            let cost = Families::new(&problem).ideal - score;
            fired += usize::from(pays(&Data::new(table), &dag, cost));
        }
        assert!(fired > 12, "{fired}");
    }
}
