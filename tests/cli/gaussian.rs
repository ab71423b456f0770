//! The scores of measurements: their values, their traps, and every command under them.

use crate::support::{Scratch, solvers, uniform, with_rows, words};
use serde_json::{Value, json};
use std::f64::consts::TAU;

/// a → c ← b and c → d, with `change` made to c.
fn collider(change: fn(f64) -> f64) -> Scratch {
    let mut draw = uniform();
    with_rows("a,b,c,d", 200, |_| {
        let (a, b) = (draw(), draw());
        let c = a + b + draw();
        format!("{a},{b},{},{}", change(c), c + draw())
    })
}

/// arm → x → y → state, with a weight, and x set in every third row.
fn trial() -> Scratch {
    let mut draw = uniform();
    with_rows("arm,x,y,state,w,set", 150, |row| {
        let (is_treated, is_set) = (draw() < 0.5, row % 3 == 0);
        let x = if is_set { 2.0 * draw() } else { f64::from(u8::from(is_treated)) + draw() };
        let y = x + draw();
        let arm = if is_treated { "drug" } else { "none" };
        let state = if y + draw() > 2.0 { "ill" } else { "well" };
        format!("{arm},{x},{y},{state},{},{}", 0.5 + draw(), if is_set { "x" } else { "" })
    })
}

/// The table and options of each model, plain and with weights and experiments.
const STUDIES: [&str; 5] = [
    "t.csv --score bic-g --exclude arm,state,w,set",
    "t.csv --score bge --exclude arm,state --weights w --interventions set",
    "t.csv --score bic-cg --exclude set --weights w",
    "t.csv --score dg --exclude w,set --penalty 2",
    "t.csv --score dg --weights w --interventions set",
];

fn json(scratch: &Scratch, line: &str) -> Value {
    scratch.json(&words(line))
}

fn score(result: &Value) -> f64 {
    result["score"].as_f64().unwrap()
}

#[track_caller]
fn assert_scores(result: &Value, expected: f64, case: &str) {
    assert!((score(result) - expected).abs() < 1e-6, "{case}: {}, not {expected}", score(result));
}

#[test]
fn a_regression_by_hand_gives_each_likelihood_score() {
    // x has a sum of squares of 10, and y = 0.8·x leaves 3.6 of its own 10.
    let scratch = with_rows("x,y", 5, |row| format!("{}.5,{}.5", row + 1, [2, 1, 4, 3, 5][row]));
    let fit = |squares: f64, degrees: f64| -2.5 * (TAU * squares / degrees).ln() - degrees / 2.0;
    let (unbiased, price) = (fit(10.0, 4.0) + fit(3.6, 3.0), 5f64.ln() / 2.0);
    let most_likely = fit(10.0, 5.0) + fit(3.6, 5.0);
    for (options, expected) in [
        ("loglik-g", unbiased),
        ("aic-g", unbiased - 5.0),
        ("bic-g", unbiased - 5.0 * price),
        ("bic-g --penalty 3", unbiased - 15.0 * price),
        ("bic-cg --continuous x,y", unbiased - 5.0 * price),
        ("dg --continuous x,y", most_likely - 5.0 * price),
    ] {
        let found = json(&scratch, &format!("evaluate [x][y|x] t.csv --score {options}"));
        assert_scores(&found, expected, options);
    }
}

#[test]
fn an_offset_or_a_unit_leaves_the_graph() {
    let changes: [fn(f64) -> f64; 4] = [|c| c, |c| c + 1e9, |c| c * 1e-150, |c| c * -1e6];
    for change in changes {
        let found = json(&collider(change), "solve t.csv --score bic-g");
        let arrows = json!([["a", "c"], ["b", "c"], ["c", "d"]]);
        assert_eq!(found["essential_graph"], json!({"directed": arrows, "undirected": []}));
        assert_eq!(found["status"], "optimal");
    }
}

#[test]
fn a_column_that_others_determine_is_derived_under_every_score() {
    let mut draw = uniform();
    let scratch = with_rows("a,b,total,copy,other", 60, |_| {
        let (a, b) = (draw(), 1e-3 * draw());
        format!("{a},{b},{},{},{}", a + b, 1e9 + 3e6 * a, draw())
    });
    for (left_out, derived) in [
        ("copy", json!([{"variable": "total", "from": ["a", "b"]}])),
        ("total", json!([{"variable": "copy", "from": ["a"]}])),
    ] {
        for command in
            ["solve --score bic-g", "solve --score dg", "relax --score bic-cg", "solve --score bge"]
        {
            let found = json(&scratch, &format!("{command} t.csv --exclude {left_out}"));
            assert_eq!(found["derived"], derived, "{command}");
        }
    }
}

#[test]
fn a_total_with_too_few_rows_to_derive_is_ruled_out() {
    let mut draw = uniform();
    let others: String = (0..24).map(|column| format!("n{column},")).collect();
    let scratch = with_rows(&format!("{others}a,b,total"), 22, |_| {
        let [a, b] = [(); 2].map(|_| 100.0 * draw());
        format!("{},{a},{b},{}", [(); 24].map(|_| draw().to_string()).join(","), a + b)
    });
    let found = json(&scratch, "solve t.csv --max-parents 2 --score bic-g");
    assert!(found["notes"].to_string().contains("`a`, `b` and `total` in one family"));
    let is_within =
        |arc: &&Value| arc.as_array().unwrap().iter().all(|end| !end.to_string().contains('n'));
    let children = found["dag"].as_array().unwrap().iter().filter(is_within).map(|arc| &arc[1]);
    assert!(
        children.clone().all(|child| children.clone().filter(|&own| own == child).count() == 1)
    );
}

#[test]
fn cells_that_are_no_measurement_are_refused_with_the_way_out() {
    for (cell, cause) in [("inf", "infinite"), ("1e999", "infinite"), ("NA", "--missing em")] {
        let scratch = with_rows("a,b", 40, |row| match row {
            7 => format!("0.25,{cell}"),
            _ => format!("{row}.5,{}.5", row * row % 41),
        });
        let error = scratch.error(&words("solve t.csv --score bic-g --missing state"));
        assert!(error.contains("`b`") && error.contains(cause), "{error}");
    }
    let error = trial().error(&words("solve t.csv --score bic-g --exclude state,set"));
    assert!(error.contains("`arm`") && error.contains("--score auto"), "{error}");
}

#[test]
fn a_regression_has_more_rows_than_coefficients() {
    let mut draw = uniform();
    let scratch = with_rows("a,b,c,d,e,f,g", 5, |_| [(); 7].map(|_| draw().to_string()).join(","));
    let found = json(&scratch, "solve t.csv --score bic-g --max-parents none");
    let nodes = found["network"]["nodes"].as_array().unwrap();
    let most_parents = nodes.iter().map(|node| node["parents"].as_array().unwrap().len()).max();
    assert_eq!((&found["status"], most_parents), (&json!("optimal"), Some(3)));
    assert!(found["notes"].to_string().contains("too few rows"), "{}", found["notes"]);
}

#[test]
fn a_rare_state_keeps_its_edge_and_a_half_that_cannot_be_fitted_does_not() {
    let mut draw = uniform();
    let scratch = with_rows("site,arm,dose", 80, |row| {
        let site = if row == 40 { "rare" } else { ["north", "south"][row / 40] };
        let dose = if row % 2 == 0 { 0.0 } else { (row / 40) as f64 + draw() };
        format!("{site},{},{dose}", ["none", "drug"][row % 2])
    });
    let found = json(&scratch, "solve t.csv --score bic-cg");
    assert_eq!(found["dag"], json!([["site", "dose"]]));
    assert!(found["notes"].to_string().contains("`arm` and `dose`"), "{}", found["notes"]);
    scratch.write("k.txt", "require arm -> dose\n");
    let error = scratch.error(&words("solve t.csv --score bic-cg --knowledge k.txt"));
    assert!(error.contains("`arm` and `dose`"), "{error}");
}

#[test]
fn auto_follows_the_columns_and_says_so() {
    let scratch = trial();
    for (left_out, chosen) in [("x,y", "bdeu"), ("arm,state", "bic-g"), ("state", "mixed")] {
        let table = format!("solve t.csv --exclude w,set,{left_out}");
        let found = json(&scratch, &table);
        assert_eq!(found["settings"]["score"], chosen);
        let advice = scratch.run(&words(&table)).2.matches(&format!("--score {chosen}")).count();
        assert_eq!(advice, 1, "{left_out}");
    }
}

#[test]
fn solvers_score_files_shards_and_searches_agree() {
    let scratch = trial();
    for study in STUDIES {
        let optimum = score(&json(&scratch, &format!("solve {study} -o best.json")));
        scratch.ok(&words(&format!("scores {study} -o whole.jkl")));
        for part in 1..=2 {
            scratch.ok(&words(&format!("scores {study} --shard {part}/2 -o {part}.shard")));
        }
        scratch.ok(&words("merge 1.shard 2.shard -o joined.jkl"));
        assert_eq!(scratch.read("joined.jkl"), scratch.read("whole.jkl"), "{study}");

        let mut commands = vec![
            "solve whole.jkl".to_string(),
            format!("evaluate best.json {study}"),
            format!("learn {study} --algorithm orders"),
            format!("solve {study} --warm-start relax"),
        ];
        commands.extend(solvers().iter().map(|solver| format!("solve {study} --solver {solver}")));
        if cfg!(feature = "highs") {
            commands.push(format!("solve {study} --formulation family"));
            let pure = format!("solve {study} --formulation pure");
            match study.contains("--interventions") {
                true => assert!(scratch.run(&words(&pure)).2.contains("--formulation lifted")),
                false => commands.push(pure),
            }
        }
        for command in commands {
            assert_scores(&json(&scratch, &command), optimum, &command);
        }
    }
}

#[test]
fn the_best_classes_and_edge_support_match_solves_under_knowledge() {
    let scratch = trial();
    for study in STUDIES {
        let found = json(&scratch, &format!("solve {study} --top 3 --edge-support"));
        let top = found["top"].as_array().unwrap();
        assert_scores(&top[0], score(&found), study);
        for (class, better) in top[1..].iter().zip(top) {
            assert!(class["proved"] == true && score(class) <= score(better), "{study}");
            assert_ne!(class["essential_graph"], better["essential_graph"], "{study}");
        }
        let edge = &found["edge_support"][0];
        scratch.write("k.txt", format!("forbid {} -- {}\n", edge["from"], edge["to"]));
        let without = json(&scratch, &format!("solve {study} --knowledge k.txt"));
        assert_scores(&without, score(&found) - edge["loss_if_absent"].as_f64().unwrap(), study);
    }
}

#[test]
fn what_a_model_cannot_give_is_refused() {
    let scratch = trial();
    let error = scratch.error(&words(&format!("solve {} -o fitted.bif", STUDIES[0])));
    assert!(error.contains("only for probability tables"), "{error}");
}
