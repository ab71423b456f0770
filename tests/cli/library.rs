//! The Rust library, as a program outside the crate uses it.

use crate::support::project_file;
use imset::{Control, ReadOptions, Settings, Table};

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
