//! The Rust library, as a program outside the crate uses it.

use crate::support::{Scratch, project_file};
use imset::{BootstrapOptions, Control, Format, Graph, Hint, NoteKind, Outcome, ReadOptions};
use imset::{NewRows, Score, Series, Setting, Settings, Table, ValidationOptions};

fn table(name: &str) -> Table {
    Table::read(project_file(name), &ReadOptions::default(), &Control::default()).unwrap()
}

#[test]
fn local_scores_claim_no_higher_limit_than_they_were_made_with() -> imset::Result<()> {
    let table = table("data/factory.csv");
    let (control, with_limit) =
        (Control::default(), |limit| Settings::default().max_parents(Some(limit)));
    let scores = imset::score(&table, &with_limit(1), &control)?;
    let outcome = imset::solve_scores(&scores, &with_limit(4), &control)?;
    let json: serde_json::Value = outcome.to_json().parse().unwrap();
    assert_eq!(json["settings"]["max_parents"], 1);
    assert_eq!(outcome.score(), imset::solve(&table, &with_limit(1), &control)?.score());
    Ok(())
}

/// Without what depends on the clock.
fn stable(outcome: &Outcome) -> serde_json::Value {
    let mut json: serde_json::Value = outcome.to_json().parse().unwrap();
    (json["stats"], json["trace"]) = Default::default();
    json
}

fn trial() -> Vec<Series> {
    let noise = |row: i32, step: i32| f64::from(row * row * step % 101) / 100.0;
    let dose = |row| noise(row, 7) * 3.0;
    vec![
        Series::numbers("dose", (0..200).map(dose)),
        Series::numbers("response", (0..200).map(|row| 2.0 * dose(row) + noise(row + 3, 31))),
        Series::numbers("grade", (0..200).map(|row| (noise(row + 1, 13) * 3.0).floor())),
    ]
}

#[test]
fn the_score_need_be_given_only_once() -> imset::Result<()> {
    let (control, plain) = (&Control::default(), &ReadOptions::default());
    let scratch = Scratch::new();
    let exact = Table::from_series(trial(), &plain.clone().score(Score::BicG), control)?;
    exact.save(scratch.path("trial.csv"))?;
    for from_file in [false, true] {
        let read = |options: &ReadOptions| match from_file {
            true => Table::read(scratch.path("trial.csv"), options, control),
            false => Table::from_series(trial(), options, control),
        };
        let once = read(plain)?;
        for score in [Score::Bic, Score::BicG, Score::Auto, Score::BicCg] {
            let settings = &Settings::default().score(score);
            let twice = read(&plain.clone().score(score))?;
            let all_tasks = |table| -> imset::Result<_> {
                let outcome = imset::solve(table, settings, control)?;
                let graph = &Graph::from(&outcome);
                let resampling = &BootstrapOptions::new(2);
                let folds = &ValidationOptions::default().folds(2);
                Ok((
                    stable(&outcome),
                    outcome.writer().table(table).render(Format::Dot)?,
                    imset::score(table, settings, control)?,
                    imset::evaluate(graph, table, None, settings, control)?.score(),
                    imset::fit(graph, table, settings, control)?.schema().states("dose").is_some(),
                    stable(&imset::bootstrap(table, settings, resampling, control)?),
                    imset::cross_validate(table, settings, folds, control)?.to_json(),
                ))
            };
            assert_eq!(all_tasks(&once)?, all_tasks(&twice)?, "{score}");
        }
    }
    Ok(())
}

#[test]
fn bins_never_stand_in_for_measurements() -> imset::Result<()> {
    let control = &Control::default();
    let binned = Table::from_series(trial(), &ReadOptions::default().score(Score::Bic), control)?;
    let error =
        imset::solve(&binned, &Settings::default().score(Score::Auto), control).unwrap_err();
    assert_eq!(error.hints().iter().map(Hint::setting).collect::<Vec<_>>(), [Setting::Score]);
    Ok(())
}

#[test]
fn notes_keep_their_kinds_in_a_stored_result() -> imset::Result<()> {
    let settings = Settings::default().score(imset::Score::Bdeu).max_parents(Some(1));
    let outcome = imset::solve(&table("data/garden.csv"), &settings, &Control::default())?;
    let flag = |hint: Hint| format!("--{}", hint.setting().name());
    let (text, _) = outcome.writer().wording(flag).render(Format::Json)?;
    let json: serde_json::Value = text.parse().unwrap();
    assert!(
        json["notes"][0].as_str().unwrap().ends_with("a higher --max_parents may score better")
    );
    assert_eq!(json["note_details"][0]["kind"], "parent_limit");

    let stored = Outcome::from_json(&text)?;
    assert_eq!(stored.notes(), outcome.notes());
    let note = &stored.notes()[0];
    assert_eq!((note.kind(), note.variables().is_empty()), (NoteKind::ParentLimit, false));
    Ok(())
}

#[test]
fn an_earlier_result_knows_its_single_precision_states() -> imset::Result<()> {
    let control = &Control::default();
    let columns = |doses: [f64; 2]| {
        let rows = || (0..40).map(|row| row % 2);
        let dose = Series::numbers("dose", rows().map(|row| doses[row]));
        vec![dose, Series::booleans("cured", rows().map(|row| Some(row == 1)))]
    };
    let widened = columns([0.1f32, 0.7].map(f64::from));
    let table = Table::from_series(widened, &ReadOptions::default(), control)?;
    let mut json: serde_json::Value =
        imset::solve(&table, &Settings::default(), control)?.to_json().parse().unwrap();
    assert!(json["schema"].as_object_mut().unwrap().remove("tidied").is_some());
    let network = Outcome::from_json(&json.to_string())?.fitted_network()?;
    let rows = network.schema().apply(columns([0.1, 0.7]), NewRows::HeldOut, control)?;
    assert!(rows.codes(0).eq(table.codes(0)));
    Ok(())
}
