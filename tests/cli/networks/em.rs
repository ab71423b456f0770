use super::*;

/// Draws `rows.csv`, and writes `gaps.csv` without some of the cells after the first column.
fn sample_with_gaps(shell: &Shell, network: &str, rows: usize) {
    shell.ok(&format!("sample {network} --rows {rows} -o rows.csv"));
    let blanked = |(row, line): (usize, &str)| {
        let cell = |(column, cell)| {
            if row > 0 && column > 0 && (row + 2 * column) % 7 == 0 { "" } else { cell }
        };
        line.split(',').enumerate().map(cell).collect::<Vec<&str>>().join(",") + "\n"
    };
    shell.0.write(
        "gaps.csv",
        shell.0.read("rows.csv").lines().enumerate().map(blanked).collect::<String>(),
    );
}

#[test]
fn fitting_undoes_the_bias_of_the_complete_rows() {
    let shell = Shell::new();
    // `b` is mostly blank where `a` is x, so P(b = u) is 0.5·0.8 + 0.5·0.2 and not 28 of 110.
    shell.0.write("t.csv", "a,b,n\nx,u,8\nx,v,2\nx,,90\ny,u,20\ny,v,80\n");
    shell.0.write("new.csv", "a,b\n,\nNA,NA\n");
    let options = "[b][a|b] t.csv --counts n --missing em --ess 0.001";
    assert_near(
        &shell.numbers(&format!("predict {options} --new new.csv --target b"))[0],
        &[0.5, 0.5],
        0.03,
    );
    let best = 200.0 * 0.5f64.ln() + 88.0 * 0.8f64.ln() + 22.0 * 0.2f64.ln();
    let report = shell.json(&format!("evaluate {options} --score bic"));
    let found = [&report["em"]["log_likelihood"], &report["score"]].map(number);
    assert_near(&found, &[best, best - 1.5 * 200f64.ln()], 0.1);
}

#[test]
fn em_finds_the_graph_of_each_kind_of_table_and_claims_no_proof() {
    let shell = Shell::new();
    let options =
        "--variables 4 --max-parents 1 --max-states 2 --seed 1 --save-network discrete.bif";
    shell.ok(&format!("sample random --rows 1 {options}"));
    for (network, score) in
        [("discrete.bif", "bdeu"), ("gaussian.json", "bic-g"), ("mixed.json", "bic-cg")]
    {
        sample_with_gaps(&shell, network, 300);
        let whole =
            shell.json(&format!("solve rows.csv --score {score} --missing em -o whole.json"));
        assert!(whole["status"] == "optimal" && whole["em"].is_null());

        let options = format!("gaps.csv --score {score} --missing em");
        let result = shell.json(&format!("solve {options} -o r.json --save-table full.csv"));
        assert!(
            result["status"] == "heuristic"
                && result["bound"].is_null()
                && result["em"]["converged"] == true
        );
        assert_eq!(shell.json("compare r.json whole.json")["shd"], 0, "{network}");
        let evaluated = shell.json(&format!("evaluate r.json {options}"));
        assert_near(&[number(&evaluated["score"])], &[number(&result["score"])], 0.5);

        let (gaps, full) = (shell.0.read("gaps.csv"), shell.0.read("full.csv"));
        let cells = |text: &str| {
            text.lines().flat_map(|line| line.split(',')).map(String::from).collect::<Vec<_>>()
        };
        let is_kept =
            |(old, new): (&String, &String)| !new.is_empty() && (old.is_empty() || old == new);
        assert!(
            cells(&gaps).len() == cells(&full).len()
                && cells(&gaps).iter().zip(&cells(&full)).all(is_kept)
        );
    }
}

/// Counts of a hundred million, exactly in proportion to `chance`, with every pattern of blanks.
fn write_counts(shell: &Shell, values: [&[&str]; 3], chance: impl Fn([usize; 3]) -> f64) {
    let mut counts = std::collections::BTreeMap::new();
    let [a, b, c] = values.map(<[_]>::len);
    for (cell, blanks) in (0..a * b * c).flat_map(|cell| (0..7).map(move |blanks| (cell, blanks))) {
        let states = [cell % a, cell / a % b, cell / a / b];
        let row = [0, 1, 2].map(|v| if blanks >> v & 1 == 1 { "" } else { values[v][states[v]] });
        *counts.entry(row.join(",")).or_insert(0.0) += 1e8 / 7.0 * chance(states);
    }
    let rows = counts.iter().map(|(row, count)| format!("{row},{count:.0}\n"));
    shell.0.write("t.csv", format!("a,b,c,n\n{}", rows.collect::<String>()));
}

#[test]
fn rows_that_count_for_millions_give_the_true_edges_and_no_others() {
    let shell = Shell::new();
    let (states, numbers) = (&["x", "y"][..], &["0.5", "1.5", "4.5"][..]);
    let edges = |options: &str| {
        let result = shell.json(&format!("solve t.csv --counts n --missing em {options}"));
        let graph = &result["essential_graph"];
        assert_eq!(graph["directed"], serde_json::json!([]), "{options}");
        graph["undirected"].clone()
    };
    for (values, score) in [
        ([states; 3], "bdeu"),
        ([numbers; 3], "bic-g --continuous a,b,c"),
        ([states, numbers, states], "bic-cg --continuous b"),
        ([numbers, states, states], "dg --continuous a"),
    ] {
        let share = |v: usize, state: usize| (state + 1) as f64 / [3.0, 6.0][values[v].len() - 2];
        write_counts(&shell, values, |cell| (0..3).map(|v| share(v, cell[v])).product());
        assert_eq!(edges(&format!("--score {score}")), serde_json::json!([]), "{score}");
    }
    let follows = |a, b| if a == b { 0.8 } else { 0.2 };
    write_counts(&shell, [states; 3], |[a, b, c]| 0.5 * follows(a, b) * follows(b, c));
    let chain = serde_json::json!([["a", "b"], ["b", "c"]]);
    assert_eq!(edges("--score bdeu --save-table full.csv"), chain);
    let again = shell.json("solve full.csv --counts counts --score bdeu");
    assert_eq!(again["essential_graph"]["undirected"], chain);
}
