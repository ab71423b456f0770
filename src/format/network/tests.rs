use super::*;
use crate::data::{Column, Table};
use crate::graph::Dag;
use crate::network::{Estimator, RandomShape, random_network};
use crate::run::seeded;
use nalgebra::DMatrix;

const BIF: &str = "network n {
}
variable a {
  type discrete [ 2 ] { x, y };
}
variable b {
  type discrete [ 3 ] { <5, 5-12, 12+ };
}
variable c {
  type discrete [ 2 ] { no, yes };
}
probability ( a ) {
  table 0.25, 0.75;
}
probability ( b ) {
  table 0.5, 0.25, 0.25;
}
probability ( c | b, a ) {
  (<5, x) 1, 0;
  (5-12, x) 0.5, 0.5;
  (12+, x) 0.5, 0.5;
  (<5, y) 0.25, 0.75;
  (5-12, y) 0.5, 0.5;
  (12+, y) 0, 1;
}
";

const HUGIN: &str = r#"net { label = "a; {b} % c"; node_size = (80 40); }
% a comment
node a { states = ("x" "y"); position = (0 0); }
discrete node b { states = ("<5" "5-12" "12+"); }
node c { states = ("no" "yes"); }
potential (a) { data = (0.25 0.75); }
potential (b |) { data = (0.5 0.25 0.25); }
potential (c | b a) {
  data = (((1 0) (0.25 0.75)) % b=<5
          ((0.5 0.5) (0.5 0.5)) ((0.5 0.5) (0 1)));
}"#;

fn parse(text: &str) -> Result<Network> {
    parse_if_network(text, "f").unwrap().map(|(network, _)| network)
}

#[test]
fn rows_land_under_their_parent_states() {
    let node = &parse(BIF).unwrap().nodes[2];
    assert_eq!(node.parents, [1, 0]);
    assert_eq!(
        node.table(),
        &DMatrix::from_row_slice(
            6,
            2,
            &[1.0, 0.0, 0.25, 0.75, 0.5, 0.5, 0.5, 0.5, 0.5, 0.5, 0.0, 1.0]
        )
    );
}

#[test]
fn every_dialect_gives_the_same_network() {
    let old_style = r#"/* tables first,
        and no commas */ network "n" { property "a } b"; }
        probability ("c" "b" "a") { table 1 0.25 0.5 0.5 0.5 0  0 0.75 0.5 0.5 0.5 1; }
        variable "a" { type discrete[2] {"x" "y"}; property "position = (1, 2)"; } // note
        variable b{type discrete[3]{<5 5-12 12+};}
        variable c { property weight = None ; type discrete [2] {no,yes}; }
        probability(a){table 2.5e-1 .75;} probability(b){table 0.5 0.25 0.25;}"#;
    let with_default = BIF
        .replace("(5-12, x) 0.5, 0.5;", "default 0.5, 0.5;")
        .replace("(12+, x) 0.5, 0.5;", "")
        .replace("(5-12, y) 0.5, 0.5;", "");
    for text in [old_style, &with_default, HUGIN] {
        assert_eq!(parse(text).unwrap(), parse(BIF).unwrap(), "{text}");
    }
}

#[test]
fn bare_names_may_hold_blanks() {
    let text = BIF.replace(" b ", " M. Work ").replace(" b,", " M. Work,").replace("12+", "a lot");
    let network = parse(&text).unwrap();
    assert_eq!(network.nodes[1].name, "M. Work");
    assert_eq!(network.configuration(2, 5), ["a lot", "y"]);
}

#[test]
fn rounded_rows_and_hugin_weights_are_rescaled() {
    let network = parse(&BIF.replace("0.5, 0.25, 0.25", "0.33, 0.33, 0.33")).unwrap();
    assert!((network.nodes[1].table()[(0, 0)] - 1.0 / 3.0).abs() < 1e-15);

    assert_eq!(hugin::parse(HUGIN, "f").unwrap().1, None);
    let (network, note) = hugin::parse(&HUGIN.replace("(0.5 0.5)", "(1.0 1.0)"), "f").unwrap();
    assert_eq!(network, parse(BIF).unwrap());
    assert!(note.unwrap().contains("`c`"));
}

#[test]
fn errors_name_the_line_and_the_cause() {
    let cases = [
        (BIF, "[ 3 ]", "[ 4 ]", "line 7: variable `b` declares 4 states but lists 3"),
        (BIF, "no, yes", "no, no", "line 9: variable `c` has the state `no` twice"),
        (BIF, "variable b", "variable a", "line 6: variable `a` is declared twice"),
        (BIF, "| b, a", "| b, z", "line 18: variable `z` is not declared"),
        (BIF, "| b, a", "| b, c", "line 18: this table names `c` twice"),
        (BIF, "( b )", "( a )", "line 15: variable `a` has a second table"),
        (BIF, "(12+, y)", "(13, y)", "line 24: `b` has no state `13`"),
        (BIF, "(12+, y)", "(12+)", "line 24: a row of `c` needs 2 parent states, not 1"),
        (BIF, "(12+, y)", "(<5, y)", "line 24: the probabilities of `c` given (<5, y) are listed"),
        (BIF, "(12+, y) 0, 1;", "", "line 18: the probabilities of `c` given (12+, y) are missing"),
        (BIF, "0, 1;", "1, 1;", "line 24: the probabilities of `c` given (12+, y) sum to 2"),
        (BIF, "0, 1;", "1;", "line 24: `c` needs 2 probabilities here, not 1"),
        (BIF, "0, 1;", "-1, 2;", "line 24: `-1` in the table of `c` is not a probability"),
        (BIF, "0, 1;", "nan, 1;", "line 24: `nan` in the table"),
        (BIF, "( a ) {\n  table", "( a | c ) {\n default", "cycle: c -> a -> c"),
        (BIF, "x, y", "\"x, y", "line 4: this quote is never closed"),
        (HUGIN, "(0 1)", "(0 0)", "line 8: the table of `c` has a row that sums to 0"),
        (HUGIN, "(0 1)", "", "line 8: `c` needs 12 probabilities here, not 10"),
        (HUGIN, "potential (a) { data = (0.25 0.75); }", "", "line 3: variable `a` has no table"),
        (
            HUGIN,
            "data = (0.25 0.75)",
            "model_data = (Poisson(2))",
            "line 6: the table of `a` is an",
        ),
        (HUGIN, "discrete", "continuous", "line 4: `continuous`: only discrete"),
        (HUGIN, "net {", "class x {", "line 1: `class`: object-oriented"),
    ];
    for (text, old, new, expected) in cases {
        let error = parse(&text.replace(old, new)).unwrap_err().to_string();
        assert!(error.contains(expected), "{new}: {error}");
    }
}

#[test]
fn a_file_cut_short_is_refused() {
    for text in [BIF.trim_end(), HUGIN] {
        for length in 0..text.len() {
            assert!(!matches!(parse_if_network(&text[..length], "f"), Some(Ok(_))), "{length}");
        }
    }
}

#[test]
fn a_default_row_cannot_ask_for_a_huge_table() {
    let variables = (0..70).map(|v| format!("variable v{v} {{ type discrete [2] {{a, b}}; }}\n"));
    let parents: String = (1..70).map(|v| format!(" v{v}")).collect();
    let family = format!("probability (v0 |{parents}) {{ default 0.5, 0.5; }}");
    let error = parse(&(variables.collect::<String>() + &family)).unwrap_err().to_string();
    assert!(error.contains("line 71: with the table of `v0`"), "{error}");
}

#[test]
fn written_networks_read_back() {
    let shape = RandomShape { variables: 8, max_parents: 3, max_children: 3, max_states: 4 };
    let network = random_network(&shape, &mut seeded(0, 0)).unwrap();
    let (text, notes) = network.to_bif().unwrap();
    let read = parse(&text).unwrap();
    assert_eq!((read.dag(), read.names(), notes.len()), (network.dag(), network.names(), 0));
    for (a, b) in network.nodes.iter().zip(&read.nodes) {
        assert!((a.table() - b.table()).iter().all(|error| error.abs() < 1e-15));
    }
}

#[test]
fn a_constant_is_padded_even_as_a_parent() {
    let column = |name: &str, states: &[&str], cells: [u16; 2]| Column {
        values: None,
        name: name.into(),
        states: states.iter().map(|state| state.to_string()).collect(),
        missing: None,
        cells: cells.to_vec(),
    };
    let columns =
        [("k", &["k"][..], [0, 0]), ("a", &["x", "y"], [0, 1]), ("b", &["x", "y"], [0, 1])];
    let table = Table::new(columns.map(|(name, states, cells)| column(name, states, cells)).into());
    let network =
        Network::fit(&table, &Dag::from_arcs(3, [(0, 2), (1, 2)]), Estimator::with_ess(4.0))
            .unwrap();
    let (text, notes) = network.to_bif().unwrap();
    let read = parse(&text).unwrap();
    assert_eq!(read.nodes[0].table(), &DMatrix::from_row_slice(1, 2, &[1.0, 0.0]));
    assert_eq!(read.nodes[2].table().column(0).as_slice(), [2.0, 1.0, 2.0, 1.0].map(|n| n / 3.0));
    assert!(notes[0].contains("probability 0 is added to `k`"));
}
