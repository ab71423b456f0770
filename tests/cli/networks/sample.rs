use super::*;
use std::io::{BufRead, BufReader, Read};
use std::process::Stdio;

#[test]
fn bnlearns_bins_are_states() {
    let shell = Shell::new();
    let bif = "network unknown {\n}\nvariable A {\n  type discrete [ 2 ] { [0_1], _1_2] };\n}\n\
               variable B {\n  type discrete[2] { [-3.1_-1], _-1_1e+03] };\n}\n\
               probability ( A ) {\n  table 0, 1;\n}\n\
               probability ( B | A ) {\n  ([0_1]) 0, 1;\n  (_1_2]) 1, 0;\n}\n";
    shell.0.write("bins.bif", bif);
    assert_eq!(shell.ok("sample bins.bif --rows 1"), "A,B\n_1_2],[-3.1_-1]\n");
}

#[test]
fn a_closed_pipe_is_a_quiet_end() {
    let shell = Shell::new();
    let mut command = shell.0.command(&words("sample gaussian.json --rows 300000000"));
    let mut child = command.stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    let header = BufReader::new(child.stdout.take().unwrap()).lines().next();
    let ending = child.wait_with_output().unwrap();
    assert_eq!(
        (header.unwrap().unwrap(), ending.status.code(), ending.stderr),
        ("x,y,z".into(), Some(0), vec![])
    );
}

#[test]
fn a_file_has_the_format_of_its_name_or_is_refused() {
    let shell = Shell::new();
    let plain = shell.ok("sample mixed.json --rows 9");
    shell.ok("sample mixed.json --rows 9 -o x.csv.gz --save-network n.json.gz");
    let mut unzipped = String::new();
    let file = std::fs::File::open(shell.0.path("x.csv.gz")).unwrap();
    flate2::read::GzDecoder::new(file).read_to_string(&mut unzipped).unwrap();
    shell.ok("sample n.json.gz --rows 9 -o x.tsv");
    assert_eq!((unzipped, shell.0.read("x.tsv").replace('\t', ",")), (plain.clone(), plain));
    assert!(
        shell
            .error("sample mixed.json --rows 9 -o x.xlsx")
            .contains("cannot write a table as .xlsx")
    );
    assert!(
        shell
            .error("sample mixed.json --rows 9 --save-network m.bif")
            .contains("`age` has a regression")
    );
    assert!(!shell.0.path("x.xlsx").exists() && !shell.0.path("m.bif").exists());
}

#[test]
fn limits_end_a_sample_and_leave_no_file() {
    let shell = Shell::new();
    assert!(
        shell
            .error("sample gaussian.json --rows 300000000 --time-limit 0.2 -o x.csv")
            .contains("--time-limit")
    );
    assert_eq!(std::fs::read_dir(shell.0.path("")).unwrap().count(), 3);
    shell.0.write("huge.bif", format!("network n {{ }}\n{}", "// comment\n".repeat(100_000)));
    assert!(shell.error("sample huge.bif --rows 1 --memory-limit 30M").contains("--memory-limit"));
}

#[test]
fn a_gaussian_network_gives_its_moments_and_is_learned_back() {
    let shell = Shell::new();
    let rows = shell.numbers("sample gaussian.json --rows 5000");
    let mean = |of: &dyn Fn(&[f64]) -> f64| rows.iter().map(|row| of(row)).sum::<f64>() / 5000.0;
    let moments =
        [mean(&|r| r[2]), mean(&|r| (r[2] + 2.5).powi(2)), mean(&|r| (r[0] - 1.0) * (r[2] + 2.5))];
    assert_near(&moments, &[-2.5, 2.25, -2.0], 0.15);

    shell.ok("sample gaussian.json --rows 2000 -o rows.csv");
    shell.ok("solve rows.csv --score bic-g -o result.json");
    assert_eq!(shell.json("compare result.json gaussian.json")["shd"], 0);
    let again = shell.numbers("sample result.json --rows 5000");
    assert_near(
        &[again.iter().map(|row| (row[2] + 2.5).powi(2)).sum::<f64>() / 5000.0],
        &[2.25],
        0.25,
    );
    assert!(shell.error("solve rows.csv --score bic-g -o result.bif").contains("BIF"));
}

#[test]
fn a_damaged_json_network_gets_its_cause() {
    let shell = Shell::new();
    for (text, old, new, expected) in [
        (GAUSSIAN, "[4]", "[-4]", "`x` has a negative variance"),
        (GAUSSIAN, "[4]", "[4, 1]", "expected one number at line 2"),
        (GAUSSIAN, "\"x\": [0.5]", "\"w\": [0.5]", "`y` has no coefficient for `x`"),
        (GAUSSIAN, "[\"y\", \"z\"]]", "[\"x\", \"z\"]]", "`arcs` has `x` -> `z`"),
        (MIXED, "[0.1]", "[]", "`ill` needs 2 equations of 1 coefficients"),
        (MIXED, "\"sd\": 10", "\"sd\": -1", "`age` needs an `sd`"),
        (MIXED, "\"given\": [\"ill\"]", "\"given\": [\"age\"]", "`fever` names `age`"),
        (MIXED, "\"parents\": []", "\"parents\": [\"fever\"]", "cycle"),
    ] {
        shell.0.write("bad.json", text.replace(old, new));
        let error = shell.error("sample bad.json --rows 1");
        assert!(error.contains("bad.json") && error.contains(expected), "{error}");
    }
}

#[test]
fn rows_under_conditions_have_the_posteriors_shares_and_moments() {
    let shell = Shell::new();
    let share = |line: &str, row: &str| {
        let rows = shell.ok(&format!("sample n.bif --rows 4000 {line}"));
        rows.lines().filter(|line| line.starts_with(row)).count() as f64 / 4000.0
    };
    let shares = [
        share("--given shoes=muddy", "yes,soaked,muddy"),
        share("--given shoes=muddy", "no,wet,muddy"),
        share("--set grass=soaked", "no,soaked,muddy"),
    ];
    assert_near(&shares, &[0.5, 0.25, 0.8], 0.025);

    let moments = |line: &str| {
        let rows = shell.ok(&format!("sample {line} --rows 3000"));
        let first = |line: &str| line.split(',').next().unwrap().parse().unwrap();
        let cells: Vec<f64> = rows.lines().skip(1).map(first).collect();
        assert!(itertools::Itertools::all_unique(&mut cells.iter().map(|x| x.to_bits())));
        let mean = cells.iter().sum::<f64>() / 3000.0;
        [mean, (cells.iter().map(|x| (x - mean).powi(2)).sum::<f64>() / 3000.0).sqrt()]
    };
    assert_near(&moments("gaussian.json --given y=402.5"), &[401.0, 2f64.sqrt()], 0.08);
    assert_near(&moments("gaussian.json --set y=402.5"), &[1.0, 2.0], 0.1);
    // With odds of e^(0.1·age − 35), being ill has a chance of 10⁻¹³, and tilts age by 0.1·10².
    shell.0.write("rare.json", MIXED.replace("-5", "-35"));
    assert_near(&moments("rare.json --given ill=yes"), &[60.0, 10.0], 0.6);
    let longer = shell.ok("sample mixed.json --given fever=40 --rows 9");
    assert!(longer.starts_with(&shell.ok("sample mixed.json --given fever=40 --rows 4")));
}

#[test]
fn evidence_that_cannot_be_drawn_is_refused_before_any_row() {
    let shell = Shell::new();
    shell.0.write("far.json", MIXED.replace("-5", "-200").replace("[0.1]", "[1]"));
    for (line, expected) in [
        ("n.bif --given grass=dry --given shoes=muddy", "has probability 0"),
        ("far.json --given ill=yes", "too rare"),
    ] {
        let (status, out, error) = shell.0.run(&words(&format!("sample {line} --rows 5")));
        assert!(status == 1 && out.is_empty() && error.contains(expected), "{error}");
    }
}

#[test]
fn hugins_and_genies_formats_hold_tables_and_keep_names_as_text() {
    let shell = Shell::new();
    let rows = shell.ok("sample random --rows 50 --save-network r.net");
    assert_eq!(shell.ok("sample r.net --rows 50"), rows);
    let awkward = GRASS.replace("rain", "\"<b> & \\\"c\\\"\"").replace("shoes", "data");
    shell.0.write("a.bif", awkward);
    shell.ok("sample a.bif --rows 1 --save-network a.net");
    assert!(shell.ok("sample a.net --rows 1").starts_with("b_c,grass,data_\n"));
    shell.ok("sample a.bif --rows 1 --save-network a.xdsl");
    let text = shell.0.read("a.xdsl");
    let document = roxmltree::Document::parse(&text).unwrap();
    let texts = |tag| {
        document
            .descendants()
            .filter(|n| n.has_tag_name(tag))
            .map(|n| n.text().unwrap())
            .collect::<Vec<_>>()
    };
    assert_eq!(texts("name"), ["<b> & \"c\"", "grass", "data"]);
    assert_eq!(texts("probabilities")[1], "0.9 0.1 0.0 0.2 0.4 0.4");
    for ending in ["net", "xdsl"] {
        let error = shell.error(&format!("sample mixed.json --rows 1 --save-network m.{ending}"));
        assert!(error.contains("`age` has a regression"), "{error}");
    }
}
