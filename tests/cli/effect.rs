//! `imset effect`.

use crate::support::{Scratch, project_file, uniform, with_rows, words};

/// z acts on x and y, and x on y by 2.
fn confounded() -> Scratch {
    let mut draw = uniform();
    with_rows("z,x,y", 400, |_| {
        let z = draw();
        let x = z + draw();
        format!("{z:.4},{x:.4},{:.4}", 2.0 * x + 3.0 * z + draw())
    })
}

#[test]
fn a_result_gives_each_possibility_and_the_edges_that_would_settle_it() {
    let scratch = confounded();
    scratch.ok(&words("solve t.csv -o r.json"));
    let asked = words("effect r.json t.csv --cause x --outcome y");
    let text = scratch.ok(&asked);
    for part in [
        "The graph leaves 3 possibilities. The directions of x -- y and x -- z would settle it.",
        "If x -> y, z -> x:",
        "Not adjusted for z, which x may cause.",
        "If y -> x: y comes before x, so the effect is 0.",
        "no hidden common cause",
    ] {
        assert!(text.contains(part), "{text}");
    }

    scratch.write("k.txt", "tier 1: z\ntier 2: x\ntier 3: y\n");
    let found = scratch.json(&[asked, words("--knowledge k.txt --from 0.5 --to 1.5")].concat());
    let only = &found["estimates"][0];
    assert!(found["identified"] == true && found["estimates"][1].is_null(), "{found}");
    assert!(only["adjust_for"][0] == "z" && only["contrast"] == "1.5 against 0.5", "{found}");
    let [low, high] = [0, 1].map(|end| only["interval"][end].as_f64().unwrap());
    assert!(low < 2.0 && 2.0 < high && high - low < 0.3, "{found}");
}

#[test]
fn each_state_of_an_outcome_has_an_estimate_and_they_sum_to_nothing() {
    let (graph, table) = (project_file("models/garden.bif"), project_file("data/garden.csv"));
    let asked = words("--cause Soil --outcome Harvest --from dry --to moist");
    let found = Scratch::new().json(&[vec!["effect", &graph, &table], asked].concat());
    let estimates = found["estimates"].as_array().unwrap();
    let changes = || estimates.iter().map(|each| each["estimate"].as_f64().unwrap());
    assert!(changes().sum::<f64>().abs() < 1e-9 && changes().any(|change| change > 0.1), "{found}");
    assert!(estimates.iter().all(|each| each["state"].is_string()), "{found}");
}

#[test]
fn replicates_are_the_same_on_any_number_of_threads() {
    let scratch = confounded();
    let asked = "effect [z][x|z][y|x:z] t.csv --cause x --outcome y --replicates 40 --threads";
    let [one, three] = [1, 3].map(|threads| scratch.json(&words(&format!("{asked} {threads}"))));
    assert!(one == three && one["relearned"][0]["replicates"] == 40, "{one}");
}
