use super::*;
use crate::support::{uniform, with_rows};
use std::f64::consts::TAU;

#[test]
fn every_score_gives_the_solvers_figure() {
    let shell = Shell::new();
    shell.ok("sample gaussian.json --rows 200 -o g.csv");
    shell.ok("sample mixed.json --rows 200 -o m.csv");
    let gaussian = ["bic-g --penalty 2", "aic-g", "loglik-g", "bge"]
        .map(|score| format!("g.csv --score {score}"));
    let mixed = ["bic-cg", "aic-cg", "loglik-cg", "dg", "auto"]
        .map(|score| format!("m.csv --score {score}"));
    for options in gaussian.iter().chain(&mixed) {
        let solved = shell.json(&format!("solve {options} -o r.json"));
        let evaluated = shell.json(&format!("evaluate r.json {}", &options[..5]));
        assert_near(&[number(&evaluated["score"])], &[number(&solved["score"])], 1e-8);
    }
    assert!(shell.error("evaluate mixed.json m.csv --score bic-cg").contains("--score dg"));
    assert!(shell.error("evaluate r.json m.csv --time-limit 0").contains("--time-limit"));
}

/// Measurements and states with gaps, codes, units and spellings; counts, experiments and a spare column.
fn study() -> Shell {
    let mut noise = uniform();
    Shell(with_rows("x,y,g,n,set,spare,fee,word", 120, |row| {
        let x = 10.0 * noise();
        let g =
            if row % 9 == 0 { ["", "refused"][row % 2] } else { ["u", "v"][usize::from(x > 4.0)] };
        let set = if row % 5 == 0 { "y" } else { "" };
        let y = if row % 17 == 1 { -999.0 } else { x + 6.0 * noise() };
        let (fee, word) = (50.0 * noise(), ["yes", "Yes", "no", "NO", "no"][row % 5]);
        format!("{x:.3},{y:.3},{g},{},{set},s{},${fee:.2},{word}", 1 + row % 3, row % 2)
    }))
}

#[test]
fn a_flag_replaces_one_setting_of_a_result_and_keeps_the_rest() {
    let shell = study();
    shell.0.write("c.toml", "[columns.x]\ncuts = [2, 7]\n");
    let design = "--counts n --interventions set --exclude spare --na refused";
    for (own, flag, both) in [
        ("--score auto --missing em", "", "--score auto --missing em"),
        ("--bins 4 --ess 5", "", "--bins 4 --ess 5"),
        ("--bins 4 --ess 5", "--ess 1", "--bins 4"),
        ("--bins 4 --ess 5", "--bins 2", "--bins 2 --ess 5"),
        ("--bins 4 --ess 5", "--exclude spare", "--bins 4 --ess 5"),
        ("--bins 4", "--score bic", "--bins 4 --score bic"),
        ("--columns c.toml", "--na u", "--columns c.toml --na u"),
        ("--score dg --missing drop-rows", "--score bdeu", "--missing drop-rows"),
        ("--missing drop-rows", "--score dg", "--score dg --missing drop-rows"),
        (
            "--score dg --penalty 2 --missing em --seed 3",
            "",
            "--score dg --penalty 2 --missing em --seed 3",
        ),
        ("--missing em", "--missing state", "--missing state"),
        ("--missing state", "--bins 2", "--missing state --bins 2"),
        ("--discretize interval", "--discretize quantile", ""),
    ] {
        let [own, both] = [own, both].map(|flags| {
            let unstated = ["--score bdeu", "--missing state"].into_iter();
            let unstated = unstated.filter(|usual| !flags.contains(&usual[..7]));
            unstated.fold(flags.to_string(), |all, usual| format!("{all} {usual}"))
        });
        shell.ok(&format!("solve t.csv {design} {own} -o r.json -o r.modelstring"));
        let score = |line: String| number(&shell.json(&line)["score"]);
        let found = score(format!("evaluate r.json t.csv {flag}"));
        let by_hand = score(format!("evaluate r.modelstring t.csv {design} {both}"));
        assert!((found - by_hand).abs() < 1e-8, "{own}, then {flag}: {found}, not {by_hand}");
    }
}

#[test]
fn a_result_brings_its_settings_through_a_pipe() {
    let shell = Shell::new();
    shell.ok("sample gaussian.json --rows 200 -o g.csv");
    let solved = shell.json("solve g.csv --score bic-g -o r.json");
    let mut command = shell.0.command(&words("evaluate - g.csv --format json"));
    let output = command.stdin(std::fs::File::open(shell.0.path("r.json")).unwrap()).output();
    let evaluated: Value = serde_json::from_slice(&output.unwrap().stdout).unwrap();
    assert_near(&[number(&evaluated["score"])], &[number(&solved["score"])], 1e-8);
}

#[test]
fn held_out_rows_count_by_weight_without_their_gaps_or_set_cells() {
    let shell = Shell::new();
    // x has mean 1.5 and variance 5/3, and y = 0.9 + 1.4·x with variance 2.1.
    shell.0.write("train.csv", "x,y,n,set\n0,1,1,\n1,3,1,\n2,2,1,\n3,6,1,\n");
    shell.0.write("test.csv", "x,y,n,set\n1,2,3,\n,4,1,\n9,13,1,x\n");
    let normal =
        |error: f64, variance: f64| -0.5 * ((TAU * variance).ln() + error * error / variance);
    let expected = 3.0 * (normal(0.5, 5.0 / 3.0) + normal(0.3, 2.1))
        + normal(1.0, 2.1 + 1.96 * 5.0 / 3.0)
        + normal(0.5, 2.1);
    let options = "--score bic-g --counts n --interventions set --missing em";
    let test =
        &shell.json(&format!("evaluate [x][y|x] train.csv --test test.csv {options}"))["test"];
    assert_near(
        &[number(&test["log_likelihood"]), number(&test["per_row"])],
        &[expected, expected / 5.0],
        1e-9,
    );
}

#[test]
fn a_gap_is_summed_out_even_if_the_training_table_had_none() {
    let shell = Shell::new();
    shell.0.write("train.csv", "a,b\nx,u\nx,u\nx,v\ny,v\n");
    shell.0.write("test.csv", "a,b\nNA,u\nx,NA\n");
    let report = shell.json("evaluate [a][b|a] train.csv --test test.csv --missing em --ess 4");
    assert_near(&[number(&report["test"]["log_likelihood"])], &[(0.5f64 * 5.0 / 8.0).ln()], 1e-12);
}
