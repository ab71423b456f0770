//! Graphs and knowledge as other tools write them.

use crate::support::{Scratch, project_file};
use serde_json::json;

/// Asserts that `text` draws exactly the arcs of `model`, and returns the notes.
fn reads_as(text: &str, model: &str, flags: &[&str]) -> String {
    let scratch = Scratch::new();
    scratch.write("g", text);
    let (status, out, notes) =
        scratch.run(&[&["compare", "g", model, "--as-printed"], flags].concat());
    assert!(status == 0 && out.starts_with("structural Hamming distance  0\n"), "{out}{notes}");
    notes
}

fn refusal(text: &str) -> String {
    let scratch = Scratch::new();
    scratch.write("g", text);
    scratch.error(&["compare", "g", "g"])
}

/// Three variables that always agree.
fn with_table(header: &str) -> Scratch {
    let scratch = Scratch::new();
    scratch.write("t.csv", format!("{header}\n{}", "x,x,x\ny,y,y\n".repeat(20)));
    scratch
}

#[test]
fn a_table_of_strengths_is_its_averaged_graph() {
    let scratch = Scratch::new();
    scratch.write("s", "from,to,strength,direction\na,b,1,0.5\nb,a,1,0.5\na,c,0,0\nc,a,0,0\n");
    let (_, out, notes) = scratch.run(&["compare", "s", "[a][b|a][c]"]);
    assert!(out.contains("1 (edges: 1 learned, 1 true)") && notes.contains("averaged graph"));

    let from_r = "\"from\" \"to\" \"strength\" \"direction\"\n\"1\" \"c\" \"a\" 0.9 0.1\n\
                  \"2\" \"b\" \"c\" 0.51 0.8\n\"3\" \"a\" \"b\" 0.5 1\n";
    reads_as(from_r, "[a][b][c|a:b]", &[]);
    assert!(refusal("from,to,strength,direction\na,b,90,1\n").contains("line 2: expected a str"));
}

#[test]
fn our_own_strengths_give_our_own_average() {
    let scratch = Scratch::new();
    let garden = project_file("data/garden.csv");
    scratch.ok(&["bootstrap", &garden, "--replicates", "5", "-o", "b.csv", "-o", "b.json"]);
    let found = scratch.json(&["compare", "b.csv", "b.json"]);
    assert!(found["shd"] == 0 && found["true_edges"] != 0, "{found}");
}

#[test]
fn a_weight_that_denies_an_arc_is_refused_but_a_row_number_is_not() {
    assert!(refusal("from,to,w\na,b,1\na,c,0.0\n").contains("line 3: `w` is `0.0`"));
    assert!(refusal("kept;source;target\nFalse;a;b\n").contains("line 2: `kept` is `False`"));
    reads_as(",source,target,weight\n0,a,b,0.5\n1,b,c,2\n", "[a][b|a][c|b]", &[]);
}

#[test]
fn a_matrix_names_its_convention_and_can_be_transposed() {
    let matrix = "a,b,c\n0,0,0\n0,0,0\n1,1,0\n";
    let notes = reads_as(matrix, "[c][a|c][b|c]", &[]);
    assert!(notes.contains("row i, column j is i -> j") && notes.contains("--transpose"));
    for flag in ["--transpose", "--transpose=graph"] {
        assert!(reads_as(matrix, "[a][b][c|a:b]", &[flag]).contains("is j -> i"));
    }
    reads_as(matrix, "[c][a|c][b|c]", &["--transpose=truth"]);
}

#[test]
fn causal_learn_marks_each_end_of_an_edge() {
    let notes = reads_as("a,b,c\n0,-1,0\n1,0,0\n0,0,0\n", "[a][b|a][c]", &[]);
    assert!(notes.contains("causal-learn"));
    let scratch = Scratch::new();
    scratch.write("m", ",a,b,c\na,0,-1.0,0\nb,-1.0,0,-1.0\nc,0,1.0,0\n");
    scratch.write("drawn", "a -- b -> c");
    assert_eq!(scratch.json(&["compare", "m", "drawn", "--as-printed"])["shd"], 0);
    assert!(refusal("a,b,c\n0,-1,1\n1,0,0\n1,0,0\n").contains("`a` and `c` are neither"));
}

#[test]
fn tetrad_may_list_absent_edges_but_no_latent_variable() {
    let edges = "1. A --> B [A --> B]:1.0\n2. A ... C [no edge]:0.75;[A --> C]:0.25\n";
    reads_as(&format!("Graph Nodes:\nA;B;C\n\nGraph Edges:\n{edges}"), "[A][B|A][C]", &[]);
    let error = refusal("Graph Nodes:\n(L);A\n\nGraph Edges:\n1. L --> A\n");
    assert!(error.contains("line 5") && error.contains("latent variables are not read"));
}

#[test]
fn names_that_tetrad_or_dagitty_take_for_syntax_are_respelled() {
    for (header, format, expected) in [
        ("(Rain),[Leaves],f(x)", "tetrad", "\n_Rain_;_Leaves_;f(x)\n"),
        ("node,graph,edges", "dagitty", "\"node_\"\n  \"graph_\"\n  \"edges\"\n"),
    ] {
        let scratch = with_table(header);
        let text = scratch.ok(&["solve", "t.csv", "-o", "r.json", "--format", format]);
        assert!(text.contains(expected), "{text}");
        scratch.write("g", text);
        assert_eq!(scratch.json(&["compare", "g", "r.json"])["shd"], 0);
    }
    // Earlier releases wrote such names as they were.
    reads_as("Graph Nodes:\n(R);A\n\nGraph Edges:\n1. (R) --> A\n", "[(R)][A|(R)]", &[]);
    reads_as("dag {\n\"graph\"\n\"graph\" -> \"node\"\n}", "[graph][node|graph]", &[]);
}

#[test]
fn dagitty_groups_may_hold_edges() {
    reads_as("dag { A -> {B -> C} }", "[A][B|A][C|A:B]", &[]);
    reads_as("dag { graph [bb=\"0,1\"] {A {B [pos=\"1,2\"]}} -> C }", "[A][B][C|A:B]", &[]);
    assert!(refusal(&format!("dag {}", "{".repeat(5000))).contains("nested"));
}

#[test]
fn a_tetrad_tier_that_causes_only_the_next_skips_no_number() {
    let scratch = with_table("A,B,C");
    for (rank, allowed) in [(1, true), (2, false)] {
        let text = format!("/knowledge\naddtemporal\n0- A\n{rank} B\nrequiredirect\nA B\n");
        scratch.write("k", text);
        let (status, _, error) = scratch.run(&["solve", "t.csv", "--knowledge", "k"]);
        assert_eq!((status == 0, error.contains("ruled out")), (allowed, !allowed), "{error}");
    }
}

#[test]
fn accents_match_however_they_are_composed() {
    let scratch = with_table("\u{e9},b,c");
    scratch.write("k", "require b -> e\u{301}\n");
    let result = scratch.json(&["solve", "t.csv", "--knowledge", "k"]);
    assert!(result["dag"].as_array().unwrap().contains(&json!(["b", "\u{e9}"])));
    reads_as("e\u{301} -> b", "[\u{e9}][b|\u{e9}]", &[]);
}

#[test]
fn knowledge_that_states_nothing_gets_a_warning() {
    let scratch = with_table("a,b,c");
    for text in ["", "# later\n", "/knowledge\naddtemporal\n\nforbiddirect\n"] {
        scratch.write("k", text);
        let (status, _, notes) = scratch.run(&["solve", "t.csv", "--knowledge", "k"]);
        assert!(status == 0 && notes.contains("k: the file states nothing"), "{notes}");
    }
}

#[test]
fn results_are_compared_as_they_are_printed() {
    let scratch = Scratch::new();
    let result = |arcs, known| {
        json!({"variables": ["a", "b", "c"], "dag": arcs, "knowledge_arrows": known}).to_string()
    };
    scratch.write("one", result(json!([["a", "c"]]), json!([["a", "c"]])));
    scratch.write("two", result(json!([["a", "c"], ["b", "c"]]), json!([])));
    let found = scratch.json(&["compare", "one", "two"]);
    assert_eq!(json!([found["shd"], found["orientation_errors"]]), json!([1, 0]));
    let reversed = scratch.ok(&["compare", "one", "[b][c][a|c]"]);
    assert!(reversed.ends_with("orientation  a -> c  (true: c -> a)\n"), "{reversed}");
}
