//! The parent limit that the program finds, in every task that needs one.

use crate::support::{Scratch, project_file, uniform, with_rows, words};
use itertools::Itertools;
use serde_json::{Value, json};

/// Too many bits for no limit. The last says whether two of the first four are set.
fn votes() -> Scratch {
    let mut random = uniform();
    with_rows(&(0..27).map(|place| format!("v{place}")).join(","), 400, |_| {
        let mut bits = (0..27).map(|_| random() < 0.5).collect_vec();
        bits[26] = (bits[..4].iter().filter(|&&bit| bit).count() >= 2) != (random() < 0.02);
        bits.iter().map(|&bit| if bit { "yes" } else { "no" }).join(",")
    })
}

/// Two groups, a measurement that differs by group, and two that follow from it.
fn mixed() -> Scratch {
    let mut random = uniform();
    with_rows("group,x,y,ill", 200, |row| {
        let x = (row % 2) as f64 + random() + random();
        let (y, is_ill) = (x + random(), x + random() > 2.0);
        format!("{},{x:.3},{y:.3},{}", ["a", "b"][row % 2], if is_ill { "yes" } else { "no" })
    })
}

fn is_close(a: &Value, b: &Value) -> bool {
    (a.as_f64().unwrap() - b.as_f64().unwrap()).abs() < 1e-6
}

#[test]
fn a_solve_finds_its_limit_and_a_stated_one_stands() {
    let scratch = votes();
    let found = scratch.json(&words("solve t.csv"));
    assert_eq!(
        (&found["status"], &found["settings"]["max_parents"]),
        (&json!("optimal"), &json!(4))
    );
    assert!(found["beyond_limit"].is_null() && !found["notes"].to_string().contains("is reached"));

    let stated = scratch.json(&words("solve t.csv --max-parents 3"));
    assert_eq!(stated["settings"]["max_parents"], 3);
    assert!(stated["score"].as_f64() < found["score"].as_f64());
    assert!(stated["beyond_limit"].is_object());
}

#[test]
fn score_files_and_their_shards_have_the_limit_of_a_solve() {
    let scratch = votes();
    let (_, whole, said) = scratch.run(&words("scores t.csv"));
    assert!(said.contains("the parent limit is 4"), "{said}");
    scratch.ok(&words("scores t.csv --shard 1/2 -o 1.shard --threads 1"));
    scratch.ok(&words("scores t.csv --shard 2/2 -o 2.shard --time-limit 1e6"));
    let (_, merged, said) = scratch.run(&words("merge 1.shard 2.shard"));
    assert!(merged == whole && said.contains("the parent limit is 4"));
    scratch.write("t.jkl", whole);
    let [listed, direct] = ["solve t.jkl", "solve t.csv"].map(|line| scratch.json(&words(line)));
    assert!(is_close(&listed["score"], &direct["score"]));
}

#[test]
fn shards_and_maps_keep_the_price() {
    let scratch = mixed();
    scratch.ok(&words("scores t.csv --shard 1/2 -o 1.shard"));
    scratch.ok(&words("scores t.csv --shard 2/2 -o 2.shard --edge-penalty 2"));
    assert!(scratch.error(&words("merge 1.shard 2.shard")).contains("edge_penalty 2, not 1.09"));
    scratch.ok(&words("export t.csv -o m.lp"));
    let map: Value = scratch.read("m.lp.json").parse().unwrap();
    assert!(is_close(&map["edge_penalty"], &json!(3f64.ln())));
}

#[test]
fn a_derived_column_and_the_price_come_through_shards_and_an_import() {
    let mut random = uniform();
    let scratch = with_rows("a,b,c,total", 200, |_| {
        let [a, b] = [random(), random()].map(|x| (1000.0 * x).round() / 100.0);
        format!("{a},{b},{:.2},{:.2}", a + 3.0 * random(), a + b)
    });
    let direct = scratch.json(&words("solve t.csv -o r.json"));
    assert_eq!(direct["derived"], json!([{"variable": "total", "from": ["a", "b"]}]));
    scratch.ok(&words("export t.csv --warm-start r.json -o m.lp"));
    let imported = scratch.json(&words("import m.lp.json m.lp.start.sol"));
    assert!(is_close(&imported["score"], &direct["score"]));
    for part in ["1", "2"] {
        scratch.ok(&words(&format!("bootstrap t.csv --replicates 4 --shard {part}/2 -o {part}")));
    }
    for found in [imported, scratch.json(&words("merge 1 2"))] {
        for field in ["/derived", "/essential_graph", "/settings/edge_penalty"] {
            assert_eq!(found.pointer(field).unwrap(), direct.pointer(field).unwrap(), "{field}");
        }
    }
    scratch.ok(&words("scores t.csv --shard 1/1 -o 1"));
    assert!(scratch.run(&words("merge 1")).2.contains("`total` is derived"));
}

#[test]
fn a_bootstrap_finds_its_limit_once_and_its_journal_keeps_it() {
    let scratch = votes();
    let first = scratch.json(&words("bootstrap t.csv --replicates 1 --journal j"));
    assert_eq!(first["settings"]["max_parents"], 4);
    assert!(is_close(&first["settings"]["edge_penalty"], &json!(26f64.ln())));
    scratch.write("j", scratch.read("j").replace(r#""max_parents":4"#, r#""max_parents":2"#));
    let resumed = scratch.json(&words("bootstrap t.csv --replicates 2 --journal j"));
    assert_eq!(resumed["settings"]["max_parents"], 2);
}

#[test]
fn cv_tries_prices_and_limits() {
    let line =
        "cv t.csv --folds 2 --score auto,mixed --edge-penalty auto,1000 --max-parents auto,1";
    let scratch = mixed();
    let found = scratch.json(&words(line));
    let trials = found["trials"].as_array().unwrap();
    let limits = trials.iter().map(|trial| trial["max_parents"].as_u64()).collect_vec();
    assert_eq!(limits, [None, Some(1), None, Some(1)]);
    assert!(trials[0]["edges"].as_f64() >= Some(2.0) && trials[2]["edges"] == 0.0);
    let command = found["command"].as_str().unwrap();
    assert!(command.contains("--score auto --edge-penalty auto"), "{command}");
    assert_eq!(scratch.json(&words(command)[1..])["status"], "optimal");
}

#[test]
fn an_earlier_journal_resumes_under_its_own_defaults_and_lends_them_to_no_other_run() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    let knowledge = project_file("tests/stored/tiers.txt");
    let settings_after = |more: &str| {
        let journal = project_file("tests/stored/bootstrap-v1.journal");
        std::fs::copy(journal, scratch.path("b.json.journal")).unwrap();
        let command = ["bootstrap", &data, "--knowledge", &knowledge, "-o", "b.json"];
        let said = scratch.run(&[&command, &words(more)[..]].concat()).2;
        let settings = &scratch.read("b.json").parse::<Value>().unwrap()["settings"];
        let is_priced = settings["edge_penalty"].as_f64() > Some(0.0);
        (said.contains("resuming with 3"), settings["max_parents"].as_u64(), is_priced)
    };
    assert_eq!(settings_after("--replicates 4"), (true, Some(3), false));
    assert_eq!(settings_after("--replicates 4 --score auto"), (true, Some(3), false));
    assert_eq!(settings_after("--replicates 4 --seed 1"), (false, None, true));
}

#[test]
fn every_heuristic_takes_the_default_and_pays_its_price() {
    let scratch = mixed();
    let best = scratch.json(&words("solve t.csv"))["score"].as_f64().unwrap();
    for algorithm in ["orders", "hill-climb", "ges", "hybrid", "relax", "edge-opt", "pc"] {
        let learn =
            |more| scratch.json(&words(&format!("learn t.csv --algorithm {algorithm}{more}")));
        let [usual, free] =
            ["", " --edge-penalty 0"].map(|more| learn(more)["score"].as_f64().unwrap());
        assert!(
            usual <= best + 1e-6 && usual > best - 10.0 && usual < free,
            "{algorithm}: {usual}"
        );
    }
}
