//! Column names: making them distinct.

use super::census::Census;
use super::notices::Notices;
use crate::data::DecisionKind;
use crate::data::names::cited;
use crate::run::message;
use rustc_hash::{FxHashMap, FxHashSet};

pub fn make_distinct(columns: &mut [Census], notices: &mut Notices) {
    let any_named = columns.iter().any(|column| !column.unnamed);
    let mut taken: FxHashSet<String> = columns.iter().map(|column| column.name.clone()).collect();
    let (mut seen, mut suffixes) = (FxHashSet::default(), FxHashMap::default());
    for column in columns {
        if !column.unnamed && seen.insert(column.name.clone()) {
            continue;
        }
        let place = column.position + 1;
        let (stem, fault) = match column.unnamed {
            true => (format!("V{place}"), "has no name"),
            false => (column.name.clone(), "repeats a name"),
        };
        let unused = suffixes.entry(stem.clone()).or_insert(2..);
        let mut names = std::iter::once(stem.clone()).chain(unused.map(|n| format!("{stem}_{n}")));
        column.name = names.find(|name| taken.insert(name.clone())).expect("the names never end");
        if any_named && !(column.unnamed && column.position == 0 && column.is_unique()) {
            let message = message!("column {place} {fault}: called {}", cited(&column.name));
            notices.add(DecisionKind::Renamed, &[&column.name], message);
        }
    }
}
