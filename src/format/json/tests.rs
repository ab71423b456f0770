use super::*;
use crate::data::{Decision, DecisionKind, Reading};
use crate::graph::{Dag, Pdag, VarSet};
use crate::outcome::*;
use crate::run::{Note, NoteKind};
use crate::score::Score;
use serde_json::{Value, json};

/// Never regenerate this file: it stands for the results that users have stored.
const VERSION_1: &str = include_str!("../../../tests/stored/result-v1.json");

/// No run gives all of these parts at once.
pub fn with_every_part() -> Outcome {
    let class = |score, arcs: &[(usize, usize)]| {
        let dag = Dag::from_arcs(6, arcs.iter().copied());
        RankedClass { score, essential: Pdag::essential(&dag), dag }
    };
    let best = class(-100.1, &[(0, 2), (1, 2), (3, 0), (1, 4)]);
    let support =
        |from, to, if_absent, if_not_directed| EdgeSupport { from, to, if_absent, if_not_directed };
    let between = |at_least, at_most| Loss::Between { at_least, at_most };
    let names = ["<script>", "=1+1", "a\"b\\c", "How often do you eat out?", "x &lt; y\\", "alone"];
    let decision = Decision {
        kind: DecisionKind::Missing,
        columns: vec!["<script>".into()],
        message: "<script> has 3 missing cells".into(),
    };
    let arc = |from, to, direction| ArcStrength { from, to, strength: 0.9, direction };
    Outcome::stored(Record {
        lacks_certificate: false,
        status: Status::TimeLimit,
        score: Some(best.score),
        bound: Some(-99.0 - 1.0 / 3.0),
        variables: names.map(String::from).to_vec(),
        dag: Some(best.dag.clone()),
        essential: best.essential.clone(),
        marks: Marks {
            knowledge_arrows: vec![(3, 0)],
            missingness_edges: vec![(1, 4)],
            ..Marks::default()
        },
        schema: None,
        provenance: Provenance {
            derived: Vec::new(),
            function: Some(stored_function(Score::Bdeu, Some(2.5), None, Some(1.5))),
            max_parents: Some(2),
            method: "highs".into(),
            seed: u64::MAX,
            with_knowledge: true,
            extra: [("formulation".into(), "lifted".into())].into_iter().collect(),
        },
        stats: Stats {
            work: 0,
            rows: Some(50),
            candidates: Some(17),
            nodes: 3,
            scoring_seconds: 0.25,
            solving_seconds: 1.5,
            profile: None,
        },
        reading: Some(Reading {
            file: "<script>.csv".into(),
            sha256: "ab".repeat(32),
            decisions: vec![decision],
        }),
        notes: vec![Note::new(NoteKind::Other, "<script> is at the parent limit")],
        findings: vec![
            Finding::Trace(vec![
                TracePoint { seconds: 0.3, incumbent: Some(-104.0), bound: None },
                TracePoint { seconds: 1.7, incumbent: Some(-100.1), bound: Some(-99.4) },
            ]),
            Finding::WarmStart(WarmStartReport {
                given_score: None,
                score: -104.0,
                repaired: true,
                score_gap: 3.9,
                edge_distance: 2,
            }),
            Finding::SolverStatus("Stopped on <script>".into()),
            Finding::Relaxed(vec![Relaxation {
                pair: (0, 3),
                added: true,
                sepset: VarSet::single(1),
                gain: 0.7,
            }]),
            Finding::Conflicts(vec![(1, 4)]),
            Finding::Ranking(Ranking {
                classes: vec![
                    best,
                    class(-102.1, &[(0, 2), (1, 2), (3, 0)]),
                    class(-2000.0, &[(0, 1)]),
                ],
                proved: 2,
            }),
            Finding::EdgeSupport(vec![
                support(0, 2, Loss::Exact(12.5), Some(between(1.0, Some(4.0)))),
                support(1, 2, between(3.0, None), Some(Loss::Exact(0.5))),
                support(0, 3, Loss::Required, None),
                support(1, 4, Loss::Exact(2.0), None),
            ]),
            Finding::Bootstrap(Bootstrap {
                replicates: 10,
                proved: 9,
                threshold: 0.5,
                strengths: vec![arc(1, 2, 0.75), arc(2, 1, 0.25)],
            }),
        ],
    })
}

fn assert_reads_as(text: &str, outcome: &Outcome) {
    assert_eq!(format!("{:#?}", from_json(text, "r.json").unwrap()), format!("{outcome:#?}"));
}

#[test]
fn json_loses_nothing() {
    let bare = Outcome::of(&["a".into()], &Dag::empty(1));
    let mut assuming = with_every_part();
    assuming.marks.assumed =
        Some(Assumed { time: vec![(0, 2)], knowledge: vec![(3, 0)], model: vec![(1, 2)] });
    for outcome in [with_every_part(), assuming, bare] {
        assert_reads_as(&outcome.to_json(), &outcome);
    }
}

#[test]
fn a_version_1_result_still_opens_and_its_fields_are_still_written() {
    fn assert_within(old: &Value, new: &Value) {
        match old {
            Value::Object(fields) => (fields.iter().filter(|(key, _)| *key != "imset_version"))
                .for_each(|(key, value)| assert_within(value, new.get(key).expect(key))),
            Value::Array(items) => (0..).zip(items).for_each(|(i, v)| assert_within(v, &new[i])),
            _ => assert_eq!(old, new),
        }
    }
    // It was stored before edges had a price.
    let mut outcome = with_every_part();
    outcome.provenance.function.as_mut().unwrap().edge_penalty = 0.0;
    assert_reads_as(VERSION_1, &outcome);
    let written: Value = outcome.to_json().parse().unwrap();
    assert_within(&VERSION_1.parse().unwrap(), &written);
}

#[test]
fn faulty_json_is_refused_with_its_cause() {
    let over_ab = |field: &str, value| json!({"variables": ["a", "b"], field: value}).to_string();
    for (text, cause) in [
        (json!({"format_version": 2, "variables": 7}).to_string(), "format_version 2 is newer"),
        ("{\n\"variables\": [".into(), "line 2"),
        ("{}".into(), "no `variables`"),
        (json!({"variables": ["a", "a"], "dag": []}).to_string(), "\"a\" twice"),
        (over_ab("score", json!(1)), "no `dag`"),
        (over_ab("dag", json!([["a", "c"]])), "\"c\" is not among"),
        (over_ab("dag", json!([["a", "a"]])), "to itself"),
        (over_ab("dag", json!([["a", "b"], ["b", "a"]])), "cycle"),
        (over_ab("essential_graph", json!({"directed": [["a", "b"], ["b", "a"]]})), "two edges"),
    ] {
        let message = from_json(&text, "r.json").unwrap_err().to_string();
        assert!(message.starts_with("r.json: ") && message.contains(cause), "{message}");
    }
}

#[test]
fn arrows_are_those_that_the_text_prints() {
    let text = json!({
        "variables": ["a", "b", "c", "d", "e"],
        "dag": [["b", "a"], ["b", "c"], ["c", "d"], ["b", "e"]],
        "knowledge_arrows": [["b", "a"]], "model_arrows": [["b", "c"]],
        "score_arrows": [["c", "d"]],
    });
    let outcome = from_json(&text.to_string(), "r.json").unwrap();
    assert_eq!(outcome.arrows(), [("b", "a"), ("b", "c"), ("c", "d")]);
    assert_eq!(outcome.lines(), [("b", "e")]);
    assert_eq!((outcome.essential_arrows().len(), outcome.essential_lines().len()), (0, 4));
}
