//! The price on edges.

use super::*;
use crate::testing::random_dag;

#[test]
fn every_edge_costs_the_price_and_the_score_stays_a_set_function() {
    for seed in 0..200 {
        let random = &mut seeded(seed, 0);
        let (table, function) = random_study(random, 5);
        let [free, priced] = [0.0, 1.75]
            .map(|edge_penalty| Scorer::new(&table, ScoreFunction { edge_penalty, ..function }));
        for (child, parents) in random_dag(random, 5, 3).families() {
            let local = priced.local(child, parents);
            assert_eq!(local, free.local(child, parents) - 1.75 * parents.len() as f64);
            if priced.is_one_set_function() && local.is_finite() {
                let step = priced.set_score(&parents.with(child)) - priced.set_score(parents);
                assert!(step.is_nan() || (step - local).abs() < 1e-8, "seed {seed}");
            }
        }
    }
}

#[test]
fn priced_scores_give_their_set_function_back() {
    let (table, knowledge) = (random_table(&mut seeded(3, 0), 5, 100), Restrictions::none(5));
    let function = ScoreFunction { edge_penalty: 4f64.ln(), ..ScoreFunction::default() };
    let request = Request { margin: f64::INFINITY, ..request(function, &knowledge) };
    let found = score_families(&table, &request, &Control::default()).unwrap();
    let recovered = Recovered::new(&found, &Control::default()).unwrap();
    assert!(recovered.mismatch.is_none() && recovered.rounding < 1e-9);
    assert_eq!(function.to_string(), "BDeu with ess 1 and edge penalty 1.386");
}
