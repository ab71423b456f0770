//! From columns in memory to a proven network and a prediction.

use imset::{Control, Graph, Knowledge, NewRows, ReadOptions, Score, Series, Settings, Table};
use std::time::Duration;

/// A trial in which the response rises by 2 with each unit of dose, and by 3 with age.
fn trial() -> Vec<Series> {
    let patients = 0..600;
    let is_old = |patient: i32| patient % 2 == 0;
    let dose = |patient: i32| f64::from(patient % 25) / 10.0;
    let noise = |patient: i32| f64::from(patient * patient % 101) / 100.0 - 0.5;
    let response = |p: i32| 2.0 * dose(p) + 3.0 * f64::from(is_old(p)) + noise(p);
    vec![
        Series::booleans("old", patients.clone().map(|patient| Some(is_old(patient)))),
        Series::numbers("dose", patients.clone().map(dose)),
        Series::numbers("response", patients.map(response)),
    ]
}

fn expected_response(dose: f64) -> imset::Result<f64> {
    let control = Control::default().with_time_limit(Duration::from_secs(60));
    let table = Table::from_series(trial(), &ReadOptions::default(), &control)?;

    let known = Knowledge::default().tier(1, ["old", "dose"]).tier(2, ["response"]);
    let settings = Settings::default().score(Score::BicCg).knowledge(known);
    let outcome = imset::solve(&table, &settings, &control)?;
    println!("{:?}: {:?}", outcome.status(), outcome.arrows());

    let network = imset::fit(&Graph::from(&outcome), &table, &settings, &control)?;
    let patient = vec![Series::booleans("old", [Some(true)]), Series::numbers("dose", [dose])];
    let rows = network.schema().apply(patient, NewRows::Evidence, &control)?;
    let prediction = network.predict(&rows, "response", 0, &control)?;
    Ok(prediction.rows().map(|mean_and_spread| mean_and_spread[0]).sum())
}

fn main() -> imset::Result<()> {
    println!("An old patient's response to a dose of 1.5: {:.2}", expected_response(1.5)?);
    Ok(())
}

#[test]
fn the_prediction_follows_the_trials_rule() {
    assert!((expected_response(1.5).unwrap() - 6.0).abs() < 0.1);
}
