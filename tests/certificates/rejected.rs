//! Each kind of false step is refused, by name.

use crate::support::{Problem, Scratch, UNITS_IN_ONE};

/// Three variables that each want another as a parent, with amounts in whole points.
const HEAD: &str = "imset-certificate 1
score listed
max-parents none
variable 0 a
variable 0 b
variable 0 c
knowledge ; ;
knowledge ; ;
knowledge ; ;
given-up 0
parents 1
parents 2
parents
claim optimal
problem $5 0 1 2
family 0 $3 1
family 0 0
family 1 $2 2
family 1 0
family 2 $1 0
family 2 0
";
const BY_CLUSTER: &str = "cut 0 cluster 2 0 1 2 ; 1\nprice 0 0 $1\n";
const BY_WEIGHTS: &str = "cut 0 weights 2 0 1 2 ; 0 2 1 1 4 1 2 1 1\nprice 0 0 $1\n";
const BY_BRANCHES: &str = "branch 0 1 0 1 2\nbranch 2 2 1 3 4\n";
const BY_SUBSETS: &str = "subsets 2 0 1 ; 2 ;\n";
const BY_PART: &str = "split 0 1
problem $5 0 1 2
family 0 $3 1
family 0 0
family 1 $2 2
family 1 0
family 2 $1 0
family 2 0
subsets
end
";
const PROOFS: [&str; 5] = [BY_CLUSTER, BY_WEIGHTS, BY_BRANCHES, BY_SUBSETS, BY_PART];

/// The verdict on a proof, after each edit has replaced the last place that it matches.
fn verdict(steps: &str, edits: &[(&str, &str)]) -> Result<String, String> {
    let mut text = format!("{HEAD}{steps}end\n");
    for (old, new) in edits {
        let start = text.rfind(old).unwrap();
        text.replace_range(start..start + old.len(), new);
    }
    for points in 1..10 {
        text = text.replace(&format!("${points}"), &(f64::from(points) * UNITS_IN_ONE).to_string());
    }
    Scratch::new().check(text)
}

#[track_caller]
fn assert_rejected(steps: &str, edits: &[(&str, &str)], cause: &str) {
    let error = verdict(steps, edits).unwrap_err();
    assert!(error.contains(cause), "{error}");
}

#[test]
fn the_true_proofs_are_accepted() {
    for steps in PROOFS {
        assert!(verdict(steps, &[]).unwrap().contains("the graph is optimal"));
    }
}

#[test]
fn a_worse_graph_is_not_optimal() {
    let worse = ("parents 1\nparents 2\nparents\n", "parents 1\nparents\nparents 0\n");
    let lower = ("optimal\nproblem $5", "optimal\nproblem $4");
    let causes =
        ["closes node 0", "closes node 0", "closes node 4", "the subsets leave", "the parts prove"];
    for (steps, cause) in PROOFS.into_iter().zip(causes) {
        assert_rejected(steps, &[worse], "is called optimal");
        assert_rejected(steps, &[worse, lower], cause);
    }
    assert_rejected(BY_CLUSTER, &[("given-up 0", "given-up $1")], "is called optimal");
    assert_rejected(BY_CLUSTER, &[worse, ("given-up 0", "given-up -$1")], "negative");
    assert_rejected(BY_CLUSTER, &[("problem $5", "problem none")], "closes node 0");
}

#[test]
fn the_graph_must_be_a_solution() {
    assert_rejected(BY_CLUSTER, &[("parents\n", "parents 0\n")], "has a cycle");
    assert_rejected(BY_CLUSTER, &[("parents 1\n", "parents 1 2\n")], "have no score");
    assert_rejected(BY_CLUSTER, &[("max-parents none", "max-parents 0")], "breaks");
    let adjacent = "knowledge ; ; 2\nknowledge ; ;\nknowledge ; ; 0\n";
    let forbidden = "knowledge ; 1 ;\nknowledge ; ;\nknowledge ; ;\n";
    let required = "knowledge ; ;\nknowledge ; ;\nknowledge 0 ; ;\n";
    for knowledge in [adjacent, forbidden, required] {
        assert_rejected(BY_CLUSTER, &[(&"knowledge ; ;\n".repeat(3), knowledge)], "breaks");
    }
}

#[test]
fn an_invalid_cut_is_named_by_its_line() {
    assert_rejected(BY_CLUSTER, &[("cluster 2", "cluster 1")], "line 22: the cut is not valid");
    assert_rejected(BY_CLUSTER, &[("; 1\n", "; 0\n")], "not valid");
    assert_rejected(BY_CLUSTER, &[("0 1 2 ;", "0 1 1 ;")], "rising order");
    assert_rejected(BY_WEIGHTS, &[("2 1 1\n", "2 1 2\n")], "not valid");
    assert_rejected(BY_WEIGHTS, &[("2 1 1\n", "2 0 1\n")], "not valid");
    assert_rejected("cut 0 adjacency -1 0 2\n", &[], "no such adjacency");
    assert_rejected("price 0 7 1\n", &[], "there is no cut 7");
}

#[test]
fn no_branch_may_be_dropped() {
    assert_rejected(BY_BRANCHES, &[("branch 2 2 1 3 4\n", "")], "no step closes node 2");
    assert_rejected(BY_BRANCHES, &[("branch 0 1 0 1 2\n", "")], "no step closes node 0");
    assert_rejected(BY_BRANCHES, &[("0 1 0 1 2", "0 1 0 2 2")], "node 2 is open already");
    assert_rejected(BY_BRANCHES, &[("2 2 1 3 4", "2 2 1 1 4")], "node 1 is open already");
}

#[test]
fn no_family_may_be_dropped_from_a_part() {
    assert_rejected(BY_PART, &[("family 2 $1 0\n", "")], "nothing stands in");
    assert_rejected(BY_PART, &[("family 2 0\n", "")], "nothing stands in");
    assert_rejected(BY_PART, &[("family 0 $3 1\n", "family 0 $2 1\n")], "nothing stands in");
    let twice = format!("split 0 2\n{}", "problem $1 2\nfamily 0 $1\nend\n".repeat(2));
    assert_rejected(&twice, &[], "in two parts");
    assert_rejected(BY_SUBSETS, &[("; 2 ;", "; 1 2 ;")], "in two groups");
}

#[test]
fn a_stand_in_keeps_a_required_neighbour() {
    let no_graph = ("parents 1\nparents 2\nparents\nclaim optimal", "claim bound");
    let (looser, without_parent) = (("problem $5", "problem $6"), ("family 2 $1 0", "family 2 $1"));
    let edits = [no_graph, looser, looser, without_parent];
    assert!(verdict(BY_PART, &edits).is_ok());
    let adjacent =
        (&"knowledge ; ;\n".repeat(3)[..], "knowledge ; ; 2\nknowledge ; ;\nknowledge ; ; 0\n");
    assert_rejected(BY_PART, &[&edits[..], &[adjacent]].concat(), "nothing stands in");
}

#[test]
fn a_dual_of_the_wrong_sign_is_refused() {
    assert_rejected(BY_CLUSTER, &[("0 0 $1", "0 0 -$1")], "is negative");
}

#[test]
fn nothing_overflows() {
    let [large, largest] = [1 << 122, i128::MAX].map(|number: i128| number.to_string());
    for dual in [&large, &largest] {
        assert_rejected(BY_CLUSTER, &[("0 0 $1", &format!("0 0 {dual}"))], "overflow");
        assert_rejected(BY_CLUSTER, &[("$3", dual)], "overflow");
    }
    assert_rejected(BY_CLUSTER, &[("$5", &largest)], "overflow");
    assert_rejected(
        BY_CLUSTER,
        &[("0 0 $1", &format!("0 0 {largest}0"))],
        "not a number in the range",
    );
    let parts = format!("split 0 40\n{}", format!("problem {large}\nend\n").repeat(40));
    assert_rejected(&parts, &[], "overflows");
    assert_rejected(&"split 0 1\nproblem 0\n".repeat(100_000), &[], "nested");
}

#[test]
fn only_a_whole_file_of_this_version_is_read() {
    assert_rejected(BY_CLUSTER, &[("certificate 1", "certificate 3")], "reads versions 1 and 2");
    assert_rejected(BY_CLUSTER, &[("end\n", "end\nend\n")], "text follows");
    let scratch = Scratch::new();
    let text = scratch.certify(&Problem::random(0, 6, 3, 4), "--solver branch-and-cut");
    for whole in [text.into_bytes(), std::fs::read(scratch.path("proof.gz")).unwrap()] {
        assert!(scratch.check(&whole).is_ok());
        for length in 0..whole.len() {
            assert!(
                scratch.check(&whole[..length]).is_err(),
                "{length} of {} bytes pass",
                whole.len()
            );
        }
    }
}
