//! Patterns in knowledge.

use crate::support::{Scratch, project_file};
use imset::{Control, Knowledge, ReadOptions, Settings, Table};

#[test]
fn patterns_restrict_the_search_as_their_lists_do() {
    let (scratch, garden) = (Scratch::new(), project_file("data/garden.csv"));
    let control = &Control::default();
    let table = Table::read(&garden, &ReadOptions::default(), control).unwrap();
    let others: Vec<String> = table.names().into_iter().filter(|name| name != "Rain").collect();
    let solved = |knowledge: &str| {
        scratch.write("k.txt", knowledge);
        let result = scratch.json(&["solve", &garden, "--knowledge", "k.txt"]);
        (result["score"].as_f64().unwrap(), result["dag"].clone())
    };
    let listed = solved(&format!("forbid Rain -> {}", others.join(", ")));
    assert!(listed.0 < solved("").0 - 1.0);
    for patterns in
        ["forbid Rain -> *", "tier 1: *\ntier 2: R??n", "/knowledge\nforbiddirect\nRai* *"]
    {
        assert_eq!(solved(patterns).0, listed.0, "{patterns}");
    }
    let settings = Settings::default().knowledge(Knowledge::default().forbid_arc("Rain", "*"));
    assert_eq!(imset::solve(&table, &settings, control).unwrap().score(), Some(listed.0));

    scratch.write("k.txt", "\nforbid Rain -> snow*");
    let error = scratch.error(&["solve", &garden, "--knowledge", "k.txt"]);
    assert!(error.contains("k.txt: line 2: no variable matches `snow*`"), "{error}");
}
