use super::*;
use crate::Format::{self, *};
use crate::graph::{Dag, Pdag};
use crate::run::seeded;
use crate::testing::{random_dag, random_table};
use itertools::Itertools;
use rand::prelude::*;

const FORMATS: [Format; 7] = [Bif, ModelString, Arcs, Adjacency, Tetrad, Dagitty, Graphml];

#[rustfmt::skip]
const AWKWARD: [&str; 36] = [
    "<script>", "=1+1", "a\"b\\c", "a b", "a_b", "a-b", "A_B", "a;b", "a,b", "a|b:c", "[x]", "{y}",
    "network", "dag", "from", "to", "0", "1", "1.", "#id", "Größe", "年齢", "a -> b", "--", "&amp;",
    "two\nlines", "tab\tbed", "'=2", "ends:", "Graph Edges:", "// c", "% d", "cause", "effect",
    "<graphml>", "back\\",
];

fn parse(text: &str, file: &str) -> Result<Graph> {
    super::parse(text, file, &GraphOptions::default())
}

fn strings<const N: usize>(names: [&str; N]) -> Vec<String> {
    names.map(String::from).into()
}

#[test]
fn every_format_reads_back_against_its_data_whatever_the_names() {
    for seed in 0..1500 {
        let random = &mut seeded(seed, 0);
        let size = random.random_range(1..=7);
        let (mut table, dag) = (random_table(random, size, 3), random_dag(random, size, 2));
        for (column, name) in table.columns.iter_mut().zip(AWKWARD.choose_multiple(random, size)) {
            column.name = name.to_string();
        }
        let names = table.names();
        for format in FORMATS {
            let (text, _) =
                Outcome::of(&names, &dag).writer().table(&table).render(format).unwrap();
            let read = parse(&text, "f").and_then(|graph| graph.dag_over(&names));
            let read = read.unwrap_or_else(|error| panic!("{format:?}: {error}\n{text}"));
            assert_eq!(Pdag::essential(&read), Pdag::essential(&dag), "{text}");
            assert!(read == dag || !matches!(format, Bif | ModelString | Arcs), "{text}");
        }
    }
}

#[test]
fn writes_each_format_as_its_tool_does() {
    let names = strings(["a", "b c", "=d", "<e>", "f"]);
    let outcome = Outcome::of(&names, &Dag::from_arcs(5, [(0, 2), (1, 2), (0, 3)]));
    let text = |format| outcome.writer().render(format).unwrap().0;
    assert_eq!(text(ModelString), "[a][b c][=d|a:b c][<e>|a][f]\n");
    assert_eq!(text(Arcs), "from,to\na,'=d\na,<e>\nb c,'=d\n");
    let matrix = "a,b c,'=d,<e>,f\n0,0,1,1,0\n0,0,1,0,0\n0,0,0,0,0\n1,0,0,0,0\n0,0,0,0,0\n";
    assert_eq!(text(Adjacency), matrix);
    let edges = "Graph Edges:\n1. a --> =d\n2. b_c --> =d\n3. a --- <e>\n";
    assert_eq!(text(Tetrad), format!("Graph Nodes:\na;b_c;=d;<e>;f\n\n{edges}"));
    assert!(text(Dagitty).starts_with("pdag {") && text(Dagitty).contains("\"a\" -- \"<e>\""));
    assert!(text(Graphml).contains("<edge source=\"&lt;e&gt;\" target=\"a\">"));
    let notes = outcome.writer().render(Tetrad).unwrap().1;
    assert_eq!(
        notes.iter().map(|note| note.to_string()).collect::<Vec<_>>(),
        ["variables renamed to fit Tetrad: `b c` is `b_c`"]
    );
}

#[test]
fn reads_graphs_as_people_and_other_tools_write_them() {
    let texts = [
        "[a] [b]\n[c|a:b] [d|c]",
        "[1] \"[a][b][c|a:b][d|c]\"\n",
        "a,c\nb,c\n\nc,d\n",
        "```csv\nfrom,to\na,c\nb,c\nc,d\n```\n",
        "# arcs, by hand\na c\nb   c\nc d",
        "My graph\n\nTo;From;\nc;a;\nc;b;\nd;c;\n",
        "\"\",\"from\",\"to\"\n\"1\",\"a\",\"c\"\n\"2\",\"b\",\"c\"\n\"3\",\"c\",\"d\"\n",
        "\"from\" \"to\"\n\"1\" \"a\" \"c\"\n\"2\" \"b\" \"c\"\n\"3\" \"c\" \"d\"\n",
        "source\ttarget\tweight\na\tc\t1\nb\tc\t1\nc\td\t0.5\n",
        "a -> c <- b # a collider\n\"c\"-->d\n",
        "a->c, b->c; c → d",
        "a,b,c,d\n0,0,1,0\n0,0,1,0\n0,0,0,1\n0,0,0,0",
        "Title\na;b;c;d\n0,0;0,0;1,0;0,0\n0;0;1;0\n0;0;0;1\n0;0;0;0",
        ",a,b,c,d\nd,0,0,0,0\nc,0,0,0,1\nb,0,0,1,0\na,0,0,1.0,0\n",
        "a b c d\n1 0 0 1 0\n2 0 0 TRUE 0\n3 0 0 0 1\n4 0 0 0 0\n",
        "Graph Nodes:\na,b,c,d\n\nGraph Edges:\n1. a --> c dd nl\n2. c <-- b\n3. c --> d\n\n\
         Graph Attributes:\nScore: 1\n",
        "dag {\nbb=\"0,0,1,1\"\na [exposure,pos=\"1,2\"]\n{a b} -> c -> d\n}",
        "<?xml version='1.0'?><!-- <node id='x'/> --><graphml><key id='k' for='node' attr.name='name'/>
         <graph><node id='a'/><node id='b'/><node id='n2'><data key='k'>&#99;</data></node><node id='d'/>
         <edge source='a' target='n2'/><edge source='b' target='n2'/><edge source='n2' target='d'/>
         </graph></graphml>",
    ];
    for text in texts {
        let dag = parse(text, "f").and_then(|graph| graph.dag_over(&strings(["d", "c", "b", "a"])));
        let dag = dag.unwrap_or_else(|error| panic!("{error}\n{text}"));
        assert_eq!(dag, Dag::from_arcs(4, [(3, 1), (2, 1), (1, 0)]), "{text}");
    }
}

#[test]
fn errors_name_the_line_or_the_variable() {
    let cases = [
        (" \n", "the file is empty"),
        ("[a][b|a]\n[c|x]", "line 2: `x` is not among"),
        ("[a][a]", "line 1: variable `a` is listed twice"),
        ("[a][b|a[c]", "line 1: expected `[name]`"),
        ("[a|b][b|a][c]", "cycle: a -> b -> a"),
        ("a,b\nb,c\nc,a", "cycle: b -> c -> a -> b"),
        ("[a][b|a]", "variable `c` is in the data but not in this graph"),
        ("a,b\nb,C", "variable `C` is not in the data; did you mean `c`?"),
        ("from,to\na,b\n\n\nc\n", "line 5: expected an arc"),
        ("a,b,c\nno,yes,no\n", "line 1: not a graph: 3 columns"),
        ("a -> b\nb ->\n", "line 2: a variable has no name"),
        ("a -> b\nb <-> c", "line 2: `<->` is neither"),
        ("a -> b\na -- b", "line 2: `a` and `b` are joined by both"),
        ("a,b,c\n0,1,0\n0,1,0\n0,0,0", "line 3: `b` is joined to itself"),
        ("a,b,c\n0,1,0\n0,0,2\n0,0,0", "line 3: expected 0 or 1 under `c`, found `2`"),
        ("a,b,c\n0,1,0\n0,0\n0,0,0", "line 3: expected 3 entries, found 2"),
        ("a,b,c\n0,1,0\n0,0,0", "line 1: an adjacency matrix has a row for each name"),
        ("0,1,0\n0,0,1\n0,0,0", "line 1: an adjacency matrix needs a header"),
        ("Graph Nodes:\na;b;c\n\nGraph Edges:\n1. a o-> b", "line 5: `o->` is neither"),
        ("dag { a -> b\nc", "line 2: expected a name or `}`, but the file ends"),
        ("digraph g { a -> b }", "DOT cannot be read"),
        ("<graphml><graph>\n<edge source='a' target='b'/></graph></graphml>", "line 2: no node"),
    ];
    for (text, expected) in cases {
        let result = parse(text, "f").and_then(|graph| graph.dag_over(&strings(["a", "b", "c"])));
        let error = result.unwrap_err().to_string();
        assert!(error.contains(expected), "{text}: {error}");
    }
}

#[test]
fn a_square_of_lines_has_no_dag() {
    let graph = parse("a -- b -- c -- d -- a", "f").unwrap();
    assert_eq!(graph.class.lines().count(), 4);
    assert!(graph.dag_over(&graph.names).unwrap_err().to_string().contains("no DAG fits"));
}

#[test]
fn names_from_a_score_file_or_from_r_match_the_data() {
    let names = strings(["M. Work", "a  b"]);
    for text in ["[M._Work][a__b|M._Work]", "[M..Work][a..b|M..Work]"] {
        assert_eq!(
            parse(text, "f").unwrap().dag_over(&names).unwrap(),
            Dag::from_arcs(2, [(0, 1)])
        );
    }
}

#[test]
fn arc_lists_are_aligned_over_all_the_variables() {
    let [one, other, whole] =
        ["x -> a b", "a b -> y", "[y][a_b][x][z]"].map(|t| parse(t, "f").unwrap());
    let compare = |a, b| crate::compare(a, b, &Default::default()).unwrap();
    assert_eq!([compare(&one, &other).shd(), compare(&one, &whole).shd()], [2, 1]);
    assert!(compare(&whole, &other).to_text().ends_with("missing      y -- a_b\n"));
}

#[test]
fn damaged_files_never_panic() {
    let random = &mut seeded(0, 0);
    let (table, dag) = (random_table(random, 3, 5), Dag::from_arcs(3, [(0, 1), (2, 1)]));
    let mut refused = 0;
    for format in FORMATS {
        let (text, _) =
            Outcome::of(&table.names(), &dag).writer().table(&table).render(format).unwrap();
        for _ in 0..1000 {
            let mut characters = text.chars().collect_vec();
            for _ in 0..random.random_range(1..4) {
                let at = random.random_range(0..characters.len());
                let end = characters.len().min(at + random.random_range(0..4));
                characters.splice(at..end, "\"\n,;|[]{}<>=é01 ".chars().choose(random));
            }
            refused += usize::from(parse(&String::from_iter(characters), "f").is_err());
        }
    }
    assert!(refused > 3500, "{refused}");
}
