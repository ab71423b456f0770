//! `imset-check --table`: the scores, the counting and the pruning.

use crate::support::{Scratch, chain, csv, seeded};
use itertools::Itertools;
use rand::prelude::*;

/// A chain of five columns with awkward names, a constant, and the columns of a design.
fn write_table(scratch: &Scratch, score: &str) {
    let is_mixed = score.contains("cg") || score.contains("dg") || score.contains("mixed");
    let is_gaussian = score.contains("-g") || score == "bge";
    let random = &mut seeded(1);
    let mut text = String::from("=a,b c,100%,é,e,fixed,w,n,set\n");
    for row in 0..200 {
        let mut value = 0.0;
        for column in 0..5 {
            value = 0.8 * value + random.random_range(-1.0..1.0f64);
            text += &if is_gaussian || is_mixed && column % 2 == 1 {
                format!("{},", value + 1e3)
            } else {
                format!("s{},", value.round())
            };
        }
        let set = ["", "", "", "=a;é", "b c"][row % 5];
        text += &format!("7,{},{},{set}\n", random.random_range(0.2..3.0), row % 4);
    }
    scratch.write("t.csv", text);
}

#[test]
fn every_score_and_design_is_recomputed() {
    let scratch = Scratch::new();
    scratch.write("known.txt", "require e -- é\nforbid e -> fixed\nrequire fixed -> é\n");
    let designs = [
        ("w,n,set", "--max-parents 3 --knowledge known.txt"),
        ("n,set", "--max-parents none --weights w"),
        ("w", "--max-parents 3 --counts n --interventions set"),
        ("w,n", "--max-parents 2 --interventions set"),
    ];
    let scores = "bdeu,bdeu --ess 20,bic --penalty 0.5,aic,loglik,bic-g,aic-g,loglik-g,bge,bic-cg,\
                  aic-cg --penalty 2,loglik-cg,dg,dg --penalty 3,auto,\
                  bic-g --edge-penalty auto,mixed,mixed --ess 3 --penalty 0.5 --edge-penalty 1";
    for (score, (unused, design)) in scores.split(',').cartesian_product(designs) {
        write_table(&scratch, score);
        let question = format!("--score {score} {design}");
        let certificate = scratch.solve(&format!("t.csv --exclude {unused} {question}"));
        for stated in ["", &question] {
            let options = format!("--table saved.csv --result result.json {stated}");
            let report = scratch.check_with(&certificate, &options).expect(&question);
            assert!(report.contains("the graph is optimal") && !report.contains("on trust"));
        }
    }
    assert!(scratch.ok("imset-check proof.gz").contains("taken on trust"));
}

#[test]
fn no_offset_unit_or_near_relation_costs_a_true_proof() {
    let scratch = Scratch::new();
    let changes: [fn(f64, f64) -> f64; 6] = [
        |x, _| 1.7e9 + x / 100.0,
        |x, _| 1e15 + (x * 50.0).round(),
        |x, _| x * 1e-200,
        |x, _| x * 1e90,
        |x, a| a + x * 1e-3,
        |x, a| a + x * 3e-5,
    ];
    for (case, change) in changes.into_iter().enumerate() {
        let mut table = chain(case as u64, 300, [true, true, true, false]);
        for row in &mut table[1..] {
            let [a, b] = [0, 1].map(|column| row[column].parse().unwrap());
            row[1] = format!("{:?}", change(b, a));
        }
        for (score, columns) in [("bic-g", 3), ("bge", 3), ("bic-cg", 4), ("dg", 4), ("mixed", 4)] {
            scratch.write("t.csv", csv(&table, &[0, 1, 2, 3][..columns]));
            let certificate = scratch.solve(&format!("t.csv --score {score} --continuous a,b,c"));
            let verdict = scratch.check_with(&certificate, "--table t.csv --result result.json");
            assert!(verdict.is_ok(), "case {case}, {score}: {verdict:?}");
        }
    }
}

#[test]
fn rare_states_and_few_rows_cost_no_true_proof() {
    let (scratch, mut ruled_out) = (Scratch::new(), 0);
    for (seed, score) in (0..12).cartesian_product(["bic-cg", "loglik-cg", "dg", "mixed"]) {
        let mut table = chain(seed, [7, 16, 60][seed as usize % 3], [false, true, true, false]);
        table[1..=1 + seed as usize % 2].iter_mut().for_each(|row| row[0] = "3".into());
        scratch.write("t.csv", csv(&table, &[0, 1, 2, 3, 4]));
        let weights = if seed < 6 { "--weights w" } else { "--counts w" };
        let question = format!("--score {score} --discrete a,d --continuous b,c {weights}");
        let certificate = scratch.solve(&format!("t.csv {question}"));
        let verdict = scratch.check_with(&certificate, &format!("--table t.csv {question}"));
        let report = verdict.unwrap_or_else(|cause| panic!("seed {seed}, {score}: {cause}"));
        ruled_out += usize::from(report.contains("ruled out"));
    }
    assert!(ruled_out > 0);
}

#[test]
fn a_table_may_have_tabs_and_be_compressed() {
    let scratch = Scratch::new();
    write_table(&scratch, "bdeu");
    scratch
        .ok("imset solve t.csv --exclude w,n,set --certificate proof.gz --save-table saved.tsv.gz");
    assert!(scratch.ok("imset-check proof.gz --table saved.tsv.gz").contains("on 200 rows"));
}

#[test]
fn wrong_scores_and_other_tables_are_rejected() {
    let scratch = Scratch::new();
    for score in ["bdeu", "bic-g", "bge", "bic-cg", "dg", "mixed"] {
        write_table(&scratch, score);
        let certificate =
            scratch.solve(&format!("t.csv --score {score} --exclude w,n,set --solver dp"));
        let table = scratch.read("saved.csv");
        let assert_rejected = |certificate: &str, table: &str, cause: &str| {
            scratch.write("edited.csv", table);
            assert!(scratch.check(certificate).is_ok());
            scratch.assert_rejected(certificate, "--table edited.csv", cause);
        };
        let without_a_row = table.trim_end().rsplit_once('\n').unwrap().0;
        assert_rejected(&certificate, without_a_row, "but is listed with");
        assert_rejected(&certificate, &table.replacen("b c", "b", 1), "there is no column \"b c\"");
        assert_rejected(&certificate, &table.replacen("fixed", "e", 1), "two columns are called e");
        assert_rejected(&certificate, table.lines().next().unwrap(), "amount to 0");
        assert_rejected(&certificate, &format!("{table}x,x,x,x,x,x\n"), "line 202: column \"=a\"");
        assert_rejected(&certificate, &format!("{table}x\n"), "line: 202");

        // A family that pruning lost: the proof holds for the others, and only the table shows it.
        let is_unused = |line: &&str| {
            let words = line.split(' ').collect_vec();
            words[0] == "family"
                && words.len() > 3
                && !certificate.contains(&format!("parents {}\n", words[3..].join(" ")))
        };
        let lost = certificate.lines().find(is_unused).unwrap();
        assert_rejected(
            &certificate.replacen(&format!("{lost}\n"), "", 1),
            &table,
            "no listed subset scores as well",
        );
    }
}
