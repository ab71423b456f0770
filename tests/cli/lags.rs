//! Series and panels.

use crate::support::{Scratch, solvers, uniform, with_rows, words};
use imset::{Control, ReadOptions, Series, Table};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};
use serde_json::{Value, json};
use std::collections::{BTreeSet, HashMap};

const PANEL: &str = "t.csv --lags 1 --time year --cluster firm";
const SERIES: &str = "t.csv --lags 1 --time when";
const TRUTH: [&str; 5] = ["size>z", "x>y", "x_lag1>x", "y_lag1>y", "y_lag1>z"];

/// A firm, a year, and its `size`, `x`, `y` and `z`.
type Row = (usize, usize, [f64; 4]);

/// Every other year, in no order, with about one row in twelve missing.
fn panel(firms: usize, times: usize) -> Vec<Row> {
    let mut uniform = uniform();
    let mut noise = || (0..12).map(|_| uniform()).sum::<f64>() - 6.0;
    let mut rows = Vec::new();
    for firm in 0..firms {
        let (size, mut x, mut y) = (noise(), 0.0, 0.0);
        for time in 0..times + 10 {
            let z = 0.7 * y + 0.8 * size + noise();
            x = 0.6 * x + noise();
            y = 0.5 * y + x + noise();
            let cells = [size, x, y, z].map(|cell| (1e3 * cell).round() / 1e3);
            if time >= 10 && noise() < 1.4 {
                rows.push((noise(), (firm, 1980 + 2 * time, cells)));
            }
        }
    }
    rows.into_iter().sorted_by(|a, b| a.0.total_cmp(&b.0)).map(|row| row.1).collect()
}

/// `cell` spells a value, given its row and its column.
fn saved(rows: &[Row], cell: impl Fn(usize, usize, f64) -> String) -> Scratch {
    with_rows("firm,year,size,x,y,z", rows.len(), |row| {
        let (firm, year, cells) = rows[row];
        let cells = cells.iter().enumerate().map(|(column, &value)| cell(row, column, value));
        format!("f{firm},{year},{}", cells.format(","))
    })
}

fn measured(rows: &[Row]) -> Scratch {
    saved(rows, |_, _, value| value.to_string())
}

fn signed(rows: &[Row]) -> Scratch {
    saved(rows, |_, _, value| if value > 0.0 { "up" } else { "down" }.into())
}

/// `x`, `y` and `z`, their lags, `size` and `year`.
fn joined(rows: &[Row]) -> Vec<[f64; 8]> {
    let by_time: HashMap<_, _> = rows.iter().map(|row| ((row.0, row.1), row.2)).collect();
    let join = |&(firm, year, [size, x, y, z]): &Row| {
        let past = by_time.get(&(firm, year - 2))?;
        Some([x, y, z, past[1], past[2], past[3], size, year as f64])
    };
    rows.iter().filter_map(join).collect()
}

/// The best total over the orders of the three present variables.
fn brute_force(variables: usize, local: impl Fn(usize, &[usize]) -> f64) -> f64 {
    let best = |order: &[usize], place: usize| {
        let sets = order[..place].iter().copied().chain(3..variables).powerset();
        sets.map(|parents| local(order[place], &parents)).fold(f64::MIN, f64::max)
    };
    let totals = (0..3).permutations(3).map(|order| (0..3).map(|place| best(&order, place)).sum());
    totals.fold(f64::MIN, f64::max)
}

/// The Gaussian log-likelihood, with the unbiased variance.
fn regression(rows: &[[f64; 8]], child: usize, parents: &[usize]) -> f64 {
    let cell = |row: usize, at: usize| parents.get(at).map_or(1.0, |&p| rows[row][p] - rows[0][p]);
    let design = DMatrix::from_fn(rows.len(), parents.len() + 1, cell);
    let target = DVector::from_fn(rows.len(), |row, _| rows[row][child]);
    let slopes = design.tr_mul(&design).cholesky().unwrap().solve(&design.tr_mul(&target));
    let (size, free) = (rows.len() as f64, (rows.len() - parents.len() - 1) as f64);
    let variance = (target - design * slopes).norm_squared() / free;
    -size / 2.0 * (std::f64::consts::TAU * variance).ln() - free / 2.0
}

fn run(scratch: &Scratch, line: String) -> Value {
    scratch.json(&words(&line))
}

fn arrows(result: &Value) -> BTreeSet<String> {
    let graph = &result["essential_graph"];
    assert_eq!(graph["undirected"], json!([]), "{graph}");
    let arrow = |ends: &Value| format!("{}>{}", ends[0], ends[1]).replace('"', "");
    graph["directed"].as_array().unwrap().iter().map(arrow).collect()
}

fn truth() -> BTreeSet<String> {
    TRUTH.map(String::from).into()
}

fn assert_near(found: &Value, expected: f64, what: &str) {
    assert!((found.as_f64().unwrap() - expected).abs() < 1e-6, "{what}: {found}, not {expected}");
}

/// The table that `options` make of this text.
fn table_of(text: &str, options: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("t.csv", text);
    scratch.ok(&words(&format!("solve {options} --save-table s.csv")));
    scratch.read("s.csv")
}

fn series(times: &[impl AsRef<str>]) -> String {
    let row =
        |(row, time): (usize, &_)| format!("\"{}\",{}.5\n", AsRef::as_ref(time), row * row % 11);
    format!("when,x\n{}", times.iter().enumerate().map(row).join(""))
}

#[test]
fn an_autoregression_is_recovered_from_a_panel() {
    let rows = panel(120, 8);
    let scratch = measured(&rows);
    let result = run(&scratch, format!("solve {PANEL}"));
    assert_eq!((arrows(&result), &result["status"]), (truth(), &json!("optimal")));
    assert_eq!(result["stats"]["rows"], joined(&rows).len());
    assert_eq!(result["settings"]["with_knowledge"], false);
    assert!(result["schema"].get("design_effect").is_none());
    for options in ["t.csv --lags 1 --time year", "t.csv --lags 2 --time year --cluster firm"] {
        assert_eq!(arrows(&run(&scratch, format!("solve {options}"))), truth(), "{options}");
    }
}

#[test]
fn a_frame_is_joined_as_a_file_is() {
    let days = ["2024-03-01", "2024-02-28", "2024-02-29", "2024-03-03", "2024-03-04"];
    let columns =
        vec![Series::text("day", days.map(Some)), Series::numbers("x", [2.5, 0.5, 7.5, 1.5, 4.5])];
    let options = ReadOptions::default().lags(1).time("day");
    let table = Table::from_series(columns, &options, &Control::default()).unwrap();
    assert_eq!(table.names(), ["day", "x", "x_lag1"]);
    let expected = [[2.0, 1.0, 5.0], [2.5, 7.5, 4.5], [7.5, 0.5, 1.5]];
    assert_eq!([0, 1, 2].map(|variable| table.values(variable).unwrap()), expected);
}

#[test]
fn the_optimum_is_that_of_the_present_given_the_past() {
    let rows = panel(25, 5);
    let (table, numbers, states) = (joined(&rows), measured(&rows), signed(&rows));
    let price = (table.len() as f64).ln() / 2.0;
    let gaussian = brute_force(8, |child, parents| {
        regression(&table, child, parents) - price * (parents.len() + 2) as f64
    });
    let entropy = |set: &[usize]| {
        let cells = table.iter().counts_by(|row| set.iter().map(|&v| row[v] > 0.0).collect_vec());
        cells.values().map(|&count| count as f64 * (count as f64).ln()).sum::<f64>()
    };
    let discrete = brute_force(7, |child, parents| {
        entropy(&[parents, &[child]].concat())
            - entropy(parents)
            - price * f64::from(1 << parents.len())
    });
    for (scratch, score, best) in
        [(numbers, "bic-g", gaussian), (states, "bic --exclude year", discrete)]
    {
        let solvers = solvers().into_iter().map(|solver| format!("--solver {solver}"));
        let others = ["--formulation pure --max-parents 3", "--formulation family", "--top 3"];
        for how in solvers.chain(others.map(String::from)) {
            let result = run(&scratch, format!("solve {PANEL} --score {score} {how} -o r.json"));
            assert_eq!(result["status"], "optimal", "{score} {how}");
            assert_near(&result["score"], best, &how);
        }
        assert_near(&run(&scratch, "evaluate r.json t.csv".into())["score"], best, "evaluate");
        scratch.ok(&words(&format!("scores {PANEL} --score {score} -o s.jkl")));
        assert_near(&run(&scratch, "solve s.jkl".into())["score"], best, "score file");
    }
}

#[test]
fn every_score_and_heuristic_leaves_the_past_alone() {
    let rows = panel(60, 6);
    let (numbers, mixed) = (
        measured(&rows),
        saved(&rows, |_, column, value| match column {
            3 => (value > 0.0).to_string(),
            _ => value.to_string(),
        }),
    );
    for algorithm in ["orders", "hill-climb", "ges", "pc", "hybrid", "relax", "edge-opt"] {
        let found = arrows(&run(&numbers, format!("learn {PANEL} --algorithm {algorithm}")));
        // A heuristic may misdirect the present's one edge, but none of time's.
        let is_found =
            |arrow: &&str| found.contains(*arrow) || *arrow == "x>y" && found.contains("y>x");
        assert!(TRUTH.iter().all(is_found) && found.len() <= 6, "{algorithm}: {found:?}");
    }
    let scores = ["auto", "bdeu", "dg", "bic-cg"].map(|score| (&mixed, score));
    for (scratch, score) in scores.into_iter().chain([(&numbers, "bge")]) {
        for task in ["solve", "learn --algorithm orders"] {
            let result = run(scratch, format!("{task} {PANEL} --score {score} --max-parents 2"));
            let arcs = result["dag"]["directed"].as_array().or(result["dag"].as_array()).unwrap();
            assert!(arcs.contains(&json!(["y_lag1", "y"])), "{score}");
            assert!(arcs.iter().all(|arc| ["x", "y", "z"].contains(&arc[1].as_str().unwrap())));
        }
    }
}

#[test]
fn gaps_go_to_em() {
    let scratch = saved(&panel(100, 6), |row, column, value| match (row * 7 + column * 13) % 31 {
        0 => String::new(),
        _ => value.to_string(),
    });
    let result = run(&scratch, format!("solve {PANEL}"));
    assert_eq!((arrows(&result), &result["status"]), (truth(), &json!("heuristic")));
    let dropped = run(&scratch, format!("solve {PANEL} --missing drop-rows"));
    assert_eq!((arrows(&dropped), &dropped["status"]), (truth(), &json!("optimal")));
}

#[test]
fn a_lag_with_many_gaps_is_not_filled_in() {
    let rows = panel(100, 6);
    let scratch = saved(&rows, |row, column, value| match (row % 3, column) {
        (0, 1) => String::new(),
        _ => value.to_string(),
    });
    let seen: BTreeSet<_> = rows
        .iter()
        .enumerate()
        .filter(|(row, _)| row % 3 > 0)
        .map(|(_, row)| (row.0, row.1))
        .collect();
    let expected = rows.iter().filter(|row| seen.contains(&(row.0, row.1 - 2))).count();
    let result = run(&scratch, format!("solve {PANEL} --max-parents 0 -o r.json"));
    assert_eq!(result["stats"]["rows"], expected);
    assert_eq!(run(&scratch, "evaluate r.json t.csv".into())["stats"]["rows"], expected);
}

#[test]
fn resampling_goes_by_subject_or_by_block() {
    for rows in [panel(80, 6), panel(1, 400)] {
        let scratch = measured(&rows);
        let found = arrows(&run(&scratch, format!("bootstrap {PANEL} --replicates 8")));
        assert!(TRUTH[1..].iter().all(|&arrow| found.contains(arrow)), "{found:?}");
        let trials = run(&scratch, format!("cv {PANEL} --max-parents 0,2"));
        // Three variables with unit noise, and none of the past.
        let each = trials["trials"][1]["log_likelihood"].as_f64().unwrap() / 3.0;
        assert!((each + 1.419).abs() < 0.06 && trials["best"] == 1, "{trials}");
    }
}

#[test]
fn new_rows_are_joined_as_the_training_rows_were() {
    let scratch = measured(&panel(120, 8));
    scratch.ok(&words(&format!("solve {PANEL} -o r.json")));
    let forecasts = |rows: &str| {
        scratch.write("n.csv", rows);
        let table = scratch.ok(&words("predict r.json --new n.csv --target x"));
        let mean = table.lines().next().unwrap().split(',').position(|name| name.contains("mean"));
        let cells = table.lines().skip(1).map(|line| line.split(',').nth(mean.unwrap()).unwrap());
        cells.map(|cell| cell.parse::<f64>().unwrap()).collect_vec()
    };
    let joined = forecasts("firm,year,x\na,2052,\nb,2052,\na,2050,5\na,2056,\nb,,1\n");
    assert!((joined[0] - 3.0).abs() < 0.4, "{joined:?}");
    assert!(joined.len() == 5 && joined[1..].iter().all(|mean| mean.abs() < 0.3), "{joined:?}");
    assert_eq!(forecasts("x,x_lag1\n,5\n"), joined[..1]);
    scratch.write("n.csv", "year,x\n2050,1\n2051,2\n");
    let error = scratch.error(&words("predict r.json --new n.csv --target x"));
    assert!(error.contains("times are 2 apart") && error.contains("`2051` in line 3"), "{error}");

    let scratch = measured(&panel(120, 8));
    scratch.ok(&words(&format!("solve {PANEL} -o r.json --save-table s.csv")));
    let [own, saved] = ["t.csv", "s.csv"]
        .map(|test| run(&scratch, format!("evaluate r.json t.csv --test {test}"))["test"].clone());
    assert_eq!(own, saved);
    assert!((own["per_row"].as_f64().unwrap() / 3.0 + 1.419).abs() < 0.06, "{own}");
}

#[test]
fn a_missing_time_breaks_the_chain() {
    let text = "id,when,x\nb,3,3.5\na,2,1.5\na,1,0.5\nb,2,2.5\na,4,9.5\na,,7.5\na,5,4.5\nb,4,1.5\n";
    let expected = "when,x,x_lag1,id\n3,3.5,2.5,2\n2,1.5,0.5,1\n5,4.5,9.5,1\n4,1.5,3.5,2\n";
    assert_eq!(table_of(text, &format!("{SERIES} --cluster id")), expected);
}

#[test]
fn times_are_read_as_people_save_them() {
    let lags = |times: Vec<String>| {
        let table = table_of(&series(&times), &format!("{SERIES} --exclude when"));
        assert_eq!(table.lines().count(), 16, "{times:?}");
        table
    };
    let spelled = |spell: &dyn Fn(usize) -> String| lags((0..16).map(spell).collect());
    let expected = spelled(&|at| at.to_string());
    let month = |at: usize| (2019 + (at + 10) / 12, (at + 10) % 12 + 1);
    let names = words("Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec");
    let ends = [31, 28, 31, 30, 31, 30, 31, 31, 30, 31, 30, 31];
    let spellings: [&dyn Fn(usize) -> String; 12] = [
        &|at| (1900 + 5 * at).to_string(),
        &|at| format!("{:.3}", 2019.0 + at as f64 / 12.0),
        &|at| format!("wave {at}"),
        &|at| format!("{}{:02}", month(at).0, month(at).1),
        &|at| format!("{}-{:02}-{}", month(at).0, month(at).1, ends[month(at).1 - 1]),
        &|at| format!("01/{:02}/{}", month(at).1, month(at).0),
        &|at| format!("{}/1/{}", month(at).1, month(at).0),
        &|at| format!("{}-{}", names[month(at).1 - 1], month(at).0 % 100),
        &|at| format!("{} Q{}", 2019 + at / 4, at % 4 + 1),
        &|at| format!("{}-W{:02}", 2020 + (at + 45) / 53, (at + 45) % 53 + 1),
        &|at| format!("{}.{}.2024", (at + 20) % 29 + 1, 2 + (at + 20) / 29),
        &|at| format!("2024-01-0{}T{:02}:00:00Z", 1 + at / 4, at % 4 * 6),
    ];
    spellings.iter().for_each(|spell| assert_eq!(spelled(spell), expected));
}

#[test]
fn what_the_time_or_the_subject_fixes_is_not_lagged() {
    let mut uniform = uniform();
    let scratch = with_rows("id,month,sex,age,squared,rate,ill,x", 600, |row| {
        let (id, month) = (row / 30, row % 30);
        let (age, ill) = (20 + (7 * id + month) / 12, month > 2 * id);
        let (sex, rate) = (["f", "m"][id % 2], month * month % 7);
        format!("{id},{month},{sex},{age},{},{rate},{ill},{:.3}", age * age, uniform())
    });
    for score in ["auto", "bdeu"] {
        let options = format!("--lags 1 --time month --cluster id --max-parents 1 --score {score}");
        let names = "month sex age squared rate ill x ill_lag1 x_lag1";
        let result = run(&scratch, format!("solve t.csv {options}"));
        assert_eq!(result["variables"], json!(words(names)));
        let [x, lag] = [6, 8].map(|place| &result["schema"]["variables"][place]);
        assert!(["kind", "states", "cuts"].iter().all(|key| x[key] == lag[key]));
    }
}

#[test]
fn knowledge_and_derived_columns_keep_to_time() {
    let rows = panel(60, 6);
    let scratch = with_rows("firm,year,size,x,y,z,zz", rows.len(), |row| {
        let (firm, year, cells) = rows[row];
        format!("f{firm},{year},{},{}", cells.iter().format(","), 2.0 * cells[2])
    });
    scratch.write("k.txt", "forbid *_lag1 -> x");
    let found = arrows(&run(&scratch, format!("solve {PANEL} --knowledge k.txt")));
    assert!(found.contains("y>zz") && found.contains("y_lag1>z"), "{found:?}");
    assert!(!found.iter().any(|arrow| arrow.ends_with("_lag1>x") || arrow.contains("zz_lag1")));
    scratch.write("k.txt", "require x -> y_lag1");
    let error = scratch.error(&words(&format!("solve {PANEL} --knowledge k.txt")));
    assert!(error.contains("from `x` to `y_lag1`"), "{error}");
}

#[test]
fn faults_name_their_cause() {
    let clash = "when,x,x_lag1\n1,1.5,2.5\n2,3.5,1.5\n3,0.5,3.5\n4,2.5,0.5\n";
    let twice = "id,when,x\na,1,1.5\nb,1,2.5\na,2,0.5\na,1,3.5\n";
    for (text, options, cause) in [
        (
            twice.into(),
            "--cluster id",
            "`a` of `id` has the same `when` twice: `1` in line 2 and `1` in line 5",
        ),
        (
            twice.into(),
            "",
            "in line 3; if the table has several subjects, name their column in --cluster",
        ),
        (series(&["0", "2", "5", "7", "10"]), "", "not evenly spaced"),
        (series(&["2024-01-01", "2024-01-02", "soon"]), "", "line 4: `when` is `soon`"),
        (series(&["1/1/24", "2/1/24", "1/2/24", "2/2/24"]), "", "which field is the day"),
        (series(&["1", "2", "9"]), "", "the longest run of consecutive times is 2"),
        (clash.into(), "", "`x_lag1` is a column already"),
        (clash.into(), "--cluster when", "two roles"),
    ] {
        let scratch = Scratch::new();
        scratch.write("t.csv", text);
        let error = scratch.error(&words(&format!("solve {SERIES} {options}")));
        assert!(error.contains(cause), "{error}");
    }
    assert!(table_of(clash, &format!("{SERIES} --exclude x_lag1")).ends_with("4,2.5,0.5\n"));
}
