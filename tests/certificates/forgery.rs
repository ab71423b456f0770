//! Certificates and tables are forged together. Whatever is accepted must be optimal for the table and
//! the question that the user states, by brute force over the library's unpruned scores.

use crate::damage::{Text, damage};
use crate::support::{Problem, Scratch, chain, csv, proved_bound, seeded};
use itertools::Itertools;
use rand::prelude::*;

const NAMES: [&str; 5] = ["a", "b", "c", "d", "w"];
const HEAD: [&str; 4] = ["score", "max-parents", "variable", "knowledge"];

/// Every allowed family of a table, with its score.
fn scores(scratch: &Scratch, table: &str, question: &str) -> Problem {
    let text = scratch.ok(&format!("imset scores {table} {question} --no-prune --numbered"));
    let mut lines = text.lines().map(|line| line.split(' ').collect_vec());
    let mut families = vec![Vec::new(); lines.next().unwrap()[0].parse().unwrap()];
    for list in &mut families {
        for _ in 0..lines.next().unwrap()[1].parse().unwrap() {
            let words = lines.next().unwrap();
            let parents = words[2..].iter().map(|word| word.parse().unwrap()).sorted();
            list.push((parents.collect(), words[0].parse().unwrap()));
        }
    }
    Problem { families, adjacent: Vec::new() }
}

/// The true score of the graph that a report prints, which must have every variable.
fn score_of(report: &str, truth: &Problem) -> f64 {
    let graph = report.lines().filter_map(|line| line.strip_prefix("graph: "));
    let local = |(line, list): (&str, &Vec<(Vec<usize>, f64)>)| {
        let parents = line.split([' ', ',']).skip(1);
        let parents =
            parents.filter_map(|word| NAMES.iter().position(|name| *name == word)).collect_vec();
        list.iter().find(|family| family.0 == parents).expect(report).1
    };
    graph.zip_eq(&truth.families).map(local).sum()
}

/// The table itself, and then others that might pass for it.
fn tables(whole: &[Vec<String>], design: &[usize], random: &mut impl Rng) -> Vec<String> {
    let columns = [&[0, 1, 2, 3], design].concat();
    let (row, column) = (random.random_range(1..whole.len()), *columns.choose(random).unwrap());
    let [mut shorter, mut longer, mut edited, mut shuffled] = [(); 4].map(|()| whole.to_vec());
    shorter.remove(row);
    longer.push(whole[row].clone());
    edited[row][column] = whole[1..].choose(random).unwrap()[column].clone();
    shuffled[1..].shuffle(random);
    let wider = csv(whole, &columns.iter().copied().chain([4]).unique().collect_vec());
    let edits = [whole, &shorter, &longer, &edited, &shuffled].map(|table| csv(table, &columns));
    edits.into_iter().chain([wider]).collect()
}

#[test]
fn whatever_is_accepted_is_optimal_for_the_stated_question() {
    let (scratch, mut forged, mut rejected) = (Scratch::new(), 0, 0);
    let mixed = ([false, true, true, false], "--discrete a,d --continuous b,c");
    let cases = [
        ("bdeu", ([false; 4], ""), "bdeu --ess 30"),
        ("bic", ([false; 4], ""), "bic --penalty 4"),
        ("bic-g", ([true; 4], ""), "loglik-g"),
        ("bge", ([true; 4], ""), "aic-g"),
        ("bic-cg", mixed, "dg"),
        ("dg", mixed, "dg --penalty 0.1"),
        ("auto", mixed, "mixed"),
    ];
    let designs = [("", &[][..]), ("--weights w", &[4]), ("--interventions set", &[5])];
    scratch.write("known.txt", "forbid b -- c\n");
    for (seed, (case, (roles, design))) in (0..).zip(cases.into_iter().cartesian_product(designs)) {
        let ((score, (is_measured, kinds), other_score), random) = (case, &mut seeded(seed));
        let question = format!("--score {score} --max-parents 2 {kinds} {roles}");
        let whole = chain(seed, 40, is_measured);
        let mut truths = Vec::new();
        for (place, table) in tables(&whole, design, random).into_iter().enumerate() {
            scratch.write(&format!("{place}.csv"), table);
            truths.push(None);
        }

        // True proofs: of the question, and of others.
        scratch.write("unweighted.csv", csv(&whole, &[0, 1, 2, 3]));
        scratch.write("counted.csv", csv(&whole, &[0, 1, 2, 3, 4]));
        let solves = [
            format!("0.csv {question}"),
            format!("1.csv {question}"),
            format!("0.csv {question} --knowledge known.txt"),
            format!("0.csv {}", question.replace("parents 2", "parents 1")),
            format!("0.csv --score {other_score} --max-parents 2 {kinds} {roles}"),
            format!("unweighted.csv --score {score} --max-parents 2 {kinds}"),
            format!("counted.csv --score {score} --max-parents 2 {kinds} --counts w"),
        ];
        let words = |line: &str| line.split(' ').map(String::from).collect();
        let proofs: [Text; 7] =
            solves.map(|solve| scratch.solve(&solve).lines().map(words).collect());

        for round in 0..100 {
            let mut text = proofs[if round == 0 { 0 } else { random.random_range(0..7) }].clone();
            let place =
                if round == 0 || random.random_bool(0.5) { 0 } else { random.random_range(0..6) };
            // The heads are alike in length, so a forger may take any lines from the honest one.
            for keyword in HEAD.into_iter().filter(|_| random.random_bool(0.8)) {
                let lines = text.iter_mut().zip(&proofs[0]).filter(|(line, _)| line[0] == keyword);
                lines.for_each(|(line, honest)| line.clone_from(honest));
            }
            if round > 0 && random.random_bool(0.2) {
                let line = text.iter_mut().find(|line| line[0] == "given-up").unwrap();
                line[1] = (1i128 << random.random_range(20..60)).to_string();
                text.iter_mut().find(|line| line[0] == "claim").unwrap()[1] = "bound".into();
            }
            for _ in 0..round % 3 {
                damage(&mut text, 0, random);
            }
            let joined = text.iter().map(|line| line.join(" ") + "\n").join("");
            let table = format!("{place}.csv");
            let options = format!("--table {table} --strict {question}");
            let Ok(report) = scratch.check_with(&joined, &options) else {
                assert!(round > 0, "{question}: the true proof is rejected");
                rejected += 1;
                continue;
            };
            let truth = truths[place].get_or_insert_with(|| scores(&scratch, &table, &question));
            let (optimum, case) = (truth.optimum(), format!("{options}\n{report}{joined}"));
            assert!(proved_bound(&report) >= optimum - 1e-8, "{optimum} refutes {case}");
            if report.starts_with("proved: the graph is optimal") {
                let gap = optimum - score_of(&report, truth);
                assert!(gap <= 1e-6 + 1e-9 * optimum.abs(), "{gap} short: {case}");
            }
            forged += usize::from(text != proofs[0] || place > 0);
        }
    }
    assert!(forged > 0 && rejected > 0, "{forged} forgeries accepted, and {rejected} rejected");
}
