//! A bound for a problem whose parent sets are too many to list. It solves the same problem with
//! dearer edges, at a price that falls for as long as the work lasts: see [`Saturated`].

use super::plan::Plan;
use super::prepare;
use crate::data::Table;
use crate::exact::{Engine, Method, Problem};
use crate::run::Control;
use crate::score::{Request, Saturated, score_families};

/// The true price of an edge, as a share of each dearer one.
const SHARES: [f64; 12] = [0.01, 0.03, 0.06, 0.1, 0.15, 0.2, 0.27, 0.35, 0.45, 0.6, 0.8, 1.0];
/// A step's listing, and then its search, may take one part in this many of the work that is left.
const PART: u64 = 2;
/// The search gets no more than this for each family, about enough for a root: the work is better
/// spent on the next step than on a proof of this one.
const WORK_PER_FAMILY: u64 = 100_000;
/// The solver makes little of a list that needs more memory.
const MOST_LISTED_BYTES: usize = 300 << 20;

pub struct Bound {
    /// No DAG that the plan allows scores more.
    pub score: f64,
    pub work: u64,
}

/// `None` where there is no [`Saturated`] graph. More work gives a tighter bound.
pub fn bound(table: &Table, plan: &Plan, work: u64, control: &Control) -> Option<Bound> {
    let saturated = Saturated::of(table, plan.function)?;
    let (fit, control) = (saturated.fit(&plan.knowledge), &control.silent());
    let listing = &control.clone().with_memory_limit(control.memory_limit().min(MOST_LISTED_BYTES));
    let mut bound = Bound { score: fit, work: 0 };
    for share in SHARES {
        let most_work = Some(work.saturating_sub(bound.work) / PART);
        let function = saturated.dearer(share);
        let request = Request { function, most_work, ..prepare::request(plan) };
        let Ok(candidates) = score_families(table, &request, listing) else { break };
        bound.work += candidates.work;
        if candidates.cut_short.is_some() {
            break;
        }
        let enough = WORK_PER_FAMILY * candidates.count() as u64;
        let most_work = Some(enough.min(work.saturating_sub(bound.work) / PART));
        let problem = Problem { most_work, ..Problem::new(&candidates, &plan.knowledge) };
        let engine = Engine { method: Method::Both, table: Some(table) };
        let Ok(solution) = engine.solve(&problem, control) else { break };
        bound.work += solution.work;
        let score = (1.0 - share) * fit + share * problem.full_bound(solution.bound);
        if score.is_finite() {
            bound.score = bound.score.min(score);
        }
    }
    Some(bound)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::Column;
    use crate::graph::Dag;
    use crate::run::{Random, seeded};
    use crate::score::{Score, ScoreFunction, Scorer};
    use crate::task::Settings;
    use crate::testing::{brute_force, names, random_knowledge};
    use rand::prelude::*;

    /// A chain of four measurements, in which the third may be constant.
    fn chain(random: &mut Random, rows: usize, has_constant: bool) -> Table {
        let mut values = vec![0.0; rows];
        let column = |(place, name)| {
            let slope = random.random_range(-1.5..1.5);
            values.iter_mut().for_each(|x| *x = slope * *x + random.random::<f64>());
            let is_constant = has_constant && place == 2;
            Column::measured(name, if is_constant { vec![1.0; rows] } else { values.clone() })
        };
        Table::new(names(4).into_iter().enumerate().map(column).collect())
    }

    #[test]
    fn no_network_beats_the_bound_and_enough_work_closes_it() {
        let (control, mut between) = (&Control::default(), 0);
        let usual = chain(&mut seeded(0, 1), 40, false);
        let usual = Plan::for_table(&usual, &Settings::default(), control).unwrap().1;
        for seed in 0..120 {
            let random = &mut seeded(seed, 0);
            let table = chain(random, [8, 40, 300][seed as usize % 3], seed % 5 == 0);
            let function = ScoreFunction {
                score: *[Score::BicG, Score::AicG, Score::LoglikG, Score::Dg]
                    .choose(random)
                    .unwrap(),
                edge_penalty: *[0.0, 2.2].choose(random).unwrap(),
                ..ScoreFunction::default()
            };
            let knowledge = random_knowledge(random, 4, seed as usize % 4);
            let plan = Plan { function, knowledge, max_parents: None, ..usual.clone() };
            let scorer = Scorer::new(&table, function);
            let score = |dag: &Dag| plan.knowledge.admits(dag).then(|| scorer.total(dag));
            let Some(best) = brute_force(4, score) else { continue };
            let gap = |work| bound(&table, &plan, work, control).unwrap().score - best;
            let [none, some, all] = [0, 30_000, u64::MAX].map(gap);
            assert!(none >= some && some >= 0.0 && (-1e-9..1e-5).contains(&all), "seed {seed}");
            between += usize::from(all + 1e-3 < some && some < none);
        }
        assert!(between > 30, "{between}");
    }
}
