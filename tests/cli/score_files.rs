//! What pruning and score files may claim.

use crate::support::{Scratch, project_file, words};
use serde_json::json;

#[test]
fn a_score_file_proves_nothing_about_the_sets_that_it_omits() {
    let scratch = Scratch::new();
    scratch.ok(&["scores", &project_file("data/garden.csv"), "--max-parents", "1", "-o", "p.jkl"]);
    let text = scratch.ok(&words("solve p.jkl -o p.html"));
    for claim in [text, scratch.read("p.html")] {
        assert!(claim.contains("among the parent sets listed"));
        assert!(!claim.contains("no parent limit") && !claim.contains("no network on these"));
    }
}

#[test]
fn scores_that_differ_within_a_class_decide_an_arrow() {
    let scratch = Scratch::new();
    scratch.write("uneven.jkl", "2\nA 2\n-10 0\n-9 1 B\nB 2\n-100 0\n-10 1 A\n");
    assert_eq!(scratch.json(&words("solve uneven.jkl"))["score_arrows"], json!([["A", "B"]]));
    let text = scratch.ok(&words("solve uneven.jkl"));
    assert!(text.contains("the scores decide") && text.contains("A -> B"), "{text}");

    scratch.write("even.jkl", "2\nA 2\n-10 0\n-9 1 B\nB 2\n-100 0\n-99 1 A\n");
    assert!(scratch.ok(&words("solve even.jkl")).contains("A -- B"));
}

#[test]
fn tiny_gains_among_millions_of_rows_are_not_pruned_as_ties() {
    let scratch = Scratch::new();
    let rows = "1,0,0,0,1\n0,1,0,0,1\n0,0,1,0,1\n0,0,0,1,1\n0,0,0,0,3200000\n";
    scratch.write("t.csv", format!("a,b,c,d,n\n{rows}"));
    // The complete graph reaches the likelihood of the rows' own frequencies.
    let optimum = -4.0 * 3_200_004f64.ln() - 3.2e6 * (4.0 / 3.2e6f64).ln_1p();
    let found = scratch.json(&words("solve t.csv --counts n --score loglik"));
    let [score, bound] = ["score", "bound"].map(|field| found[field].as_f64().unwrap());
    assert_eq!(found["status"], "optimal");
    assert!((score - optimum).abs() < 1e-7 && bound >= score, "{score}, {bound}, {optimum}");
}

#[test]
fn variables_can_be_numbered_for_other_solvers() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    scratch.ok(&["scores", &data, "--max-parents", "1", "--numbered", "-o", "p.jkl"]);
    let numbered = scratch.json(&words("solve p.jkl"));
    assert_eq!(numbered["variables"], json!(["0", "1", "2", "3", "4", "5", "6", "7"]));
    assert_eq!(numbered["score"], scratch.json(&["solve", &data, "--max-parents", "1"])["score"]);
}

#[test]
fn only_an_unpruned_file_proves_the_runners_up() {
    let (scratch, data) = (Scratch::new(), project_file("data/garden.csv"));
    let ranks = |input: &[&str]| {
        let found = scratch.json(&[&["solve", "--top", "5"], input].concat());
        let classes = found["top"].as_array().unwrap().iter();
        let proved = classes.filter(|class| class["proved"] == true);
        proved.map(|class| format!("{:.4}", class["score"].as_f64().unwrap())).collect::<Vec<_>>()
    };
    let truth = ranks(&[&data, "--score", "bdeu"]);
    assert_eq!((truth.len(), &*truth[1]), (5, "-10074.0332"));
    scratch.ok(&["scores", &data, "--score", "bdeu", "--no-prune", "-o", "all.jkl"]);
    assert_eq!(ranks(&["all.jkl"]), truth);
    scratch.ok(&["scores", &data, "--score", "bdeu", "--shard", "1/1", "-o", "p.shard"]);
    scratch.ok(&words("merge p.shard -o pruned.jkl"));
    assert_eq!(ranks(&["pruned.jkl"]), truth[..1]);
}

#[test]
fn a_requirement_that_pruning_did_not_foresee_is_not_proved() {
    let scratch = Scratch::new();
    // `b` with the parent `a` alone was pruned. At its best, -10, it would give a graph of -25.
    scratch.write("p.jkl", "3\na 1\n-10 0\nb 2\n-9 2 a c\n-10 0\nc 2\n-5 1 b\n-10 0\n");
    scratch.write("known.txt", "require a -> b\n");
    let found = scratch.json(&words("solve p.jkl --knowledge known.txt"));
    assert_eq!(json!([found["status"], found["score"]]), json!(["feasible", -29.0]));
    assert!((found["bound"].as_f64().unwrap() + 25.0).abs() < 1e-6);
    let (_, _, notes) = scratch.run(&words("export p.jkl --knowledge known.txt -o p.lp"));
    assert!(notes.contains("pruned"), "{notes}");

    scratch.write("known.txt", "require b -> a\n");
    assert!(scratch.error(&words("solve p.jkl --knowledge known.txt")).contains("--no-prune"));
}
