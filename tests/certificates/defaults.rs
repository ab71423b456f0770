//! A solve with no options, checked against the user's own table.

use crate::support::{Scratch, lines_of, project_file, seeded};
use itertools::Itertools;
use rand::prelude::*;
use rand_chacha::ChaCha8Rng;
use serde_json::{Value, json};

const OWN: &str = "--table t.csv --result result.json";
const STRICT: &str = "--table t.csv --result result.json --score auto --max-parents auto --strict";

fn noise(random: &mut ChaCha8Rng) -> f64 {
    (0..4).map(|_| random.random_range(-1.0..1.0)).sum()
}

/// Writes `t.csv` and solves it. Gives the certificate, and the report on it with nothing stated.
fn solved(
    heading: &str,
    rows: usize,
    options: &str,
    mut row: impl FnMut(usize, &mut ChaCha8Rng) -> String,
) -> (Scratch, String, String) {
    let (scratch, random) = (Scratch::new(), &mut seeded(3));
    scratch
        .write("t.csv", format!("{heading}\n{}\n", (0..rows).map(|at| row(at, random)).join("\n")));
    let certificate = scratch.solve(&format!("t.csv {options}"));
    let report = scratch.check_with(&certificate, OWN).unwrap();
    assert!(report.starts_with("proved: the graph is optimal"), "{report}");
    scratch.check_with(&certificate, "--table saved.csv --result result.json").unwrap();
    (scratch, certificate, report)
}

#[track_caller]
fn assert_has(report: &str, kind: &str, text: &str) {
    assert!(lines_of(report, kind).iter().any(|line| line.contains(text)), "{text}: {report}");
}

/// A slope that differs by group, an interaction, and a discrete child of a measurement.
fn study(_: usize, random: &mut ChaCha8Rng) -> String {
    let (group, drug, age) = (random.random_range(0..3), random.random_bool(0.5), noise(random));
    let dose = f64::from(group - 1) * age + noise(random) / 2.0;
    let response = f64::from(u8::from(drug == (group == 0))) * 3.0 + noise(random);
    let is_ill = 2.0 * age + noise(random) > 0.0;
    format!("g{group},{drug},{age:.3},{dose:.3},{response:.3},{is_ill}")
}
const STUDY: &str = "group,drug,age,dose,response,ill";

#[test]
fn a_mixed_table_leaves_nothing_to_assume() {
    let (scratch, certificate, report) = solved(STUDY, 200, "", study);
    assert_has(&report, "assumed: ", "the score is mixed (ess 1, penalty 1) less 1.609");
    assert_has(&report, "computed: ", "an edge costs ln(n - 1), for the 6 variables");
    scratch.check_with(&certificate, STRICT).unwrap();
    scratch.check_with(&certificate, "--score mixed --edge-penalty auto").unwrap();
    for stated in
        ["--score mixed", "--score auto --edge-penalty 1.6", "--score dg --edge-penalty auto"]
    {
        scratch.assert_rejected(&certificate, stated, "its score is mixed");
    }
    let cheaper = certificate.replacen(&format!("{:?}", 5f64.ln()), "1.5", 1);
    scratch.assert_rejected(&cheaper, "--table t.csv", "but is listed with");
    scratch.assert_rejected(&cheaper, "--result result.json", "another score");
}

#[test]
fn three_rows_a_parameter_are_a_limit() {
    let row =
        |_, random: &mut ChaCha8Rng| (0..7).map(|_| format!("{:.3}", noise(random))).join(",");
    let (scratch, certificate, report) = solved("a,b,c,d,e,f,g", 14, "", row);
    assert_has(&report, "among: ", "at most 2 parents");
    scratch.check_with(&certificate, STRICT).unwrap();
    let named = "--table t.csv --score bic-g --edge-penalty auto --max-parents none";
    scratch.assert_rejected(&certificate, named, "is for at most 2 parents");
    let lower = scratch.solve("t.csv --max-parents 1");
    scratch.assert_rejected(&lower, STRICT, "the DAGs have at most 1 parents");
}

#[test]
fn ranks_bins_and_unused_columns_are_printed() {
    let (scratch, certificate, report) = solved(
        "id,heat,energy,comfort,stars",
        300,
        "--exclude id --ordinal stars",
        |at, random| {
            let heat = noise(random);
            let energy = heat * heat + noise(random) / 10.0;
            let comfort = noise(random);
            let stars = [1, 2, 10][(comfort + noise(random) / 2.0 + 1.5).clamp(0.0, 2.0) as usize];
            format!("p{at},{heat:.3},{energy:.3},{comfort:.3},{stars}")
        },
    );
    assert_has(&report, "assumed: ", "column id is no variable, but is left out");
    assert_has(&report, "assumed: ", "heat is cut into bins at");
    assert_has(&report, "assumed: ", "stars counts by its ranks, with 1 < 2 < 10");
    scratch.assert_rejected(&certificate, STRICT, "is cut into bins");
    let stated = scratch.check_with(&certificate, "--table t.csv --exclude id").unwrap();
    assert!(!stated.contains("left out"), "{stated}");
    scratch.assert_rejected(&certificate, "--exclude heat", "takes heat for a variable");
    let swapped = certificate.replace("levels 3 1 2 10", "levels 3 2 1 10");
    scratch.assert_rejected(&swapped, "--table t.csv", "but is listed with");
}

#[test]
fn a_relation_is_confirmed_from_the_table() {
    let (scratch, certificate, report) =
        solved("a,b,total,town,height,d", 200, "", |at, random| {
            let (a, b, height) = (noise(random), noise(random), (at % 4 * (at % 4)) as f64 + 0.5);
            format!(
                "{a:.2},{b:.2},{:.2},t{},{height},{:.2}",
                a + 2.0 * b,
                at % 4,
                a + noise(random)
            )
        });
    assert_has(&report, "computed: ", "total = 1");
    assert_has(&report, "computed: ", "height = a function of town");
    assert_has(&report, "graph: ", "total <- a, b");
    assert_has(&report, "computed: ", "for the 4 variables that vary");
    scratch.check_with(&certificate, STRICT).unwrap();
    assert_has(&scratch.check(&certificate).unwrap(), "assumed: ", "total is derived from a, b");
    for (forged, options, cause) in [
        ("derived 2 0 5", "--table t.csv", "total is not derived from a, d"),
        ("derived 2 0 1 5", "--result result.json", "derives other columns"),
        ("derived 2 0 1 2", "", "derived from itself"),
        ("derived 5 0 1", "", "of another kind"),
    ] {
        scratch.assert_rejected(&certificate.replace("derived 2 0 1", forged), options, cause);
    }
}

#[test]
fn the_discount_for_subjects_is_on_trust() {
    let (scratch, certificate, report) = solved("who,x,y", 120, "--cluster who", |at, random| {
        let own = &mut seeded(at as u64 / 10);
        let [x, y] = [(); 2].map(|()| noise(own) + noise(random) / 4.0);
        format!("s{},{x:.3},{y:.3}", at / 10)
    });
    assert_has(&report, "assumed: ", "the 120.0 rows count as");
    scratch.assert_rejected(&certificate, &format!("{STRICT} --cluster who"), "design effect");
    let size = certificate.lines().find(|line| line.starts_with("size ")).unwrap();
    scratch.assert_rejected(&certificate.replace(size, "size 121"), OWN, "the rows amount to 120");
    scratch.assert_rejected(&certificate.replace(size, "size 100"), OWN, "but is listed with");
}

#[test]
fn completed_rows_keep_what_was_observed() {
    let (scratch, certificate, report) = solved("a,b,x", 90, "", |at, random| {
        let (a, x) = (random.random_bool(0.5), noise(random));
        let mut cells =
            [a.to_string(), (a != random.random_bool(0.1)).to_string(), format!("{x:.3}")];
        cells.iter_mut().skip(at % 30).take(1).for_each(|cell| *cell = ["", "NA"][at % 2].into());
        cells.join(",")
    });
    assert_has(&report, "computed: ", "keep the observed cells and the weights of the table's 90");
    assert_has(&report, "assumed: ", "the 9 gaps are filled as the certificate says");
    scratch.assert_rejected(&certificate, STRICT, "gaps are filled");
    let last = certificate.lines().rfind(|line| line.starts_with("row ")).unwrap();
    let words = last.split(' ').collect_vec();
    let other = if words[2] == "0" { "1" } else { "0" };
    for (forged, cause) in [
        (format!("row 1 {other} {} {}", words[3], words[4]), "do not match row 90"),
        (format!("row 1 {} {} 0.5", words[2], words[3]), "do not match row 90"),
        (last.replace("row 1.0", "row 0.5"), "do not match row 90"),
        (format!("{last}\n{last}"), "more rows than the table has"),
    ] {
        scratch.assert_rejected(&certificate.replace(last, &forged), "--table t.csv", cause);
    }
    let boastful = scratch.read("result.json").replacen("\"heuristic\"", "\"optimal\"", 1);
    scratch.write("edited.json", boastful);
    scratch.assert_rejected(&certificate, "--result edited.json", "not proved");
}

#[test]
fn a_result_may_show_a_graph_beyond_the_proof() {
    let (scratch, ..) = solved(STUDY, 200, "", study);
    let mut result: Value = serde_json::from_str(&scratch.read("result.json")).unwrap();
    let certificate = scratch.solve("t.csv --max-parents 1");
    let within: Value = serde_json::from_str(&scratch.read("result.json")).unwrap();
    (result["status"], result["bound"]) = (json!("work_limit"), Value::Null);
    result["proved_to"] = json!({"max_parents": 1, "bound": within["bound"]});
    scratch.write("result.json", result.to_string());
    let report = scratch.check_with(&certificate, OWN).unwrap();
    assert_has(&report, "compared: ", "another graph, beyond this limit");
    assert!(!report.contains("as it says"), "{report}");
    let report = scratch.check_with(&certificate, "--result result.json").unwrap();
    assert_has(&report, "assumed: ", "the score of the result's own graph");
    for (field, value, cause) in [
        ("/status", json!("optimal"), "not proved"),
        ("/bound", result["score"].clone(), "a bound that the proof does not bear"),
        ("/score", within["score"].clone(), "its score is not"),
        ("/proved_to/max_parents", json!(2), "is for at most 1 parents"),
        ("/proved_to/bound", json!(-1e6), "its bound is below"),
    ] {
        let mut edited = result.clone();
        *edited.pointer_mut(field).unwrap() = value;
        scratch.write("edited.json", edited.to_string());
        scratch.assert_rejected(&certificate, "--table t.csv --result edited.json", cause);
    }
}

/// Each measurement depends on up to three of those before it.
fn linear(variables: usize, rows: usize, options: &str) -> (Scratch, String, String) {
    let heading = (0..variables).map(|v| format!("v{v}")).join(",");
    solved(&heading, rows, options, |_, random| {
        let mut row = Vec::new();
        for v in 0..variables {
            let sources = [1, 3, 7].into_iter().filter(|back| *back <= v && (v + back) % 4 != 1);
            row.push(sources.map(|back| 0.5 * row[v - back]).sum::<f64>() + noise(random));
        }
        row.iter().map(|cell| format!("{cell:.3}")).join(",")
    })
}

#[test]
fn sets_too_many_to_score_are_on_trust() {
    let (scratch, certificate, _) = linear(60, 40, "--max-parents 1 --edge-penalty 20");
    let unlimited = certificate.replace("max-parents 1", "max-parents none");
    let report = scratch.check_with(&unlimited, "--table t.csv").unwrap();
    assert_has(&report, "assumed: ", "the list of candidates is taken on trust");
    assert_has(&scratch.check(&unlimited).unwrap(), "assumed: ", "the list of candidates");
    let strict = "--table t.csv --score bic-g --edge-penalty 20 --max-parents none --strict";
    scratch.assert_rejected(&unlimited, strict, "too many to score");
}

#[test]
fn ceilings_confirm_a_list_for_no_limit() {
    let (scratch, certificate, report) = linear(18, 150, "");
    assert_has(&report, "among: ", "no parent limit");
    assert_has(&report, "computed: ", "and ceilings on all the others");
    scratch.check_with(&certificate, STRICT).unwrap();
    let lower = scratch.solve("t.csv --max-parents 2").replace("max-parents 2", "max-parents none");
    scratch.assert_rejected(&lower, "--table t.csv", "no listed subset scores as well");
}

/// Each listed set beats its subsets, so the ceilings must lead to it when it is struck out.
#[test]
fn ceilings_hide_no_candidate() {
    let (scratch, ..) = linear(18, 150, "--max-parents 1");
    let known = "require v3 -- v9\nrequire v3 -- v4\nrequire v12 -> v3\nforbid v2 -> v3\n";
    scratch.write("known.txt", known);
    for options in ["", "--knowledge known.txt", "--score aic-g --edge-penalty 2 --max-parents 9"] {
        let certificate = scratch.solve(&format!("t.csv {options}"));
        scratch.check_with(&certificate, "--table t.csv").unwrap();
        // With no graph and the loosest bound, the list is all that is left to check.
        let kept = |line: &&str| !line.starts_with("parents");
        let (head, problem) = certificate.split_once("claim optimal\nproblem ").unwrap();
        let (head, members) = (head.lines().filter(kept).join("\n"), (0..18).join(" "));
        let families = problem.lines().skip(1).take_while(|line| line.starts_with("family "));
        let families = families.collect_vec();
        let struck = families.iter().filter(|line| line.starts_with("family 3 ")).collect_vec();
        assert!(struck.len() >= 8, "{struck:?}");
        for gone in struck.iter().step_by(struck.len() / 8) {
            let rest = families.iter().filter(|line| line != gone).join("\n");
            let forged = format!("{head}\nclaim bound\nproblem 0 {members}\n{rest}\nend\n");
            scratch.assert_rejected(&forged, "--table t.csv", "no listed subset scores as well");
        }
    }
}

#[test]
fn lags_are_not_scored_and_patterns_are_read() {
    let (scratch, random, mut state) = (Scratch::new(), &mut seeded(4), [0.0; 2]);
    let row = |at: usize| {
        let x = 0.6 * state[0] + noise(random);
        state = [x, 0.5 * state[1] + x + noise(random)];
        let [x, y] = state.map(|value| (value * 100.0).round() / 100.0);
        format!("p{},{},{x},{y},{:.2},{:.2}", at / 20, at % 20, x + y, noise(random))
    };
    scratch.write("t.csv", format!("who,day,x,y,total,z\n{}\n", (0..200).map(row).join("\n")));
    scratch.write("known.txt", "forbid z* -> y\ntier 1: *\ntier 2: z*\ntier 1: z_lag1\n");
    for known in ["", "--knowledge known.txt"] {
        let certificate =
            scratch.solve(&format!("t.csv --lags 1 --time day --cluster who {known}"));
        let options = format!("--table saved.csv --result result.json {known}");
        let report = scratch.check_with(&certificate, &options).unwrap();
        assert!(report.starts_with("proved: the graph is optimal"), "{report}");
        assert_has(&report, "assumed: these have no parents, and are not scored", "x_lag1");
        assert_has(&report, "graph: y <- ", "y_lag1");
        scratch.assert_rejected(&certificate, "--table t.csv", "as --save-table writes it");
        let line = certificate.lines().find(|line| line.starts_with("unscored ")).unwrap();
        let forged = certificate.replace(&format!("{line}\n"), "");
        scratch.assert_rejected(&forged, "--table saved.csv", "but is listed with");
    }
    scratch.write("other.txt", "forbid z* -> y\ntier 1: *\ntier 2: z*\n");
    scratch.assert_rejected(&scratch.certificate(), "--knowledge other.txt", "`forbid ");
}

/// Never regenerate these files: they stand for those that users keep.
#[test]
fn a_certificate_of_version_2_is_still_accepted() {
    let [certificate, table] =
        ["gz", "csv"].map(|end| project_file(&format!("tests/stored/certificate-v2.{end}")));
    let report = Scratch::new().ok(&format!("imset-check {certificate} --table {table}"));
    for text in
        ["graph is optimal", "mixed", "total = ", "by its ranks", "into bins", "gaps are filled"]
    {
        assert!(report.contains(text), "{text}: {report}");
    }
}
