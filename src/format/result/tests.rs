use super::*;
use crate::data::{Decision, Reading};
use crate::graph::{Dag, Pdag, VarSet};
use crate::outcome::*;
use crate::score::ScoreFunction;
use serde_json::{Value, json};

/// Never regenerate this file: it stands for the results that users have stored.
const VERSION_1: &str = include_str!("../../../tests/stored/result-v1.json");

/// No run gives all of these parts at once.
fn with_every_part() -> Outcome {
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
        kind: "missing".into(),
        columns: vec!["<script>".into()],
        message: "<script> has 3 missing cells".into(),
    };
    let arc = |from, to, direction| ArcStrength { from, to, strength: 0.9, direction };
    Outcome {
        status: Status::TimeLimit,
        score: Some(best.score),
        bound: Some(-99.0 - 1.0 / 3.0),
        variables: names.map(String::from).to_vec(),
        dag: Some(best.dag.clone()),
        essential: best.essential.clone(),
        knowledge_arrows: vec![(3, 0)],
        missingness_edges: vec![(1, 4)],
        provenance: Provenance {
            function: Some(ScoreFunction { ess: 2.5, ..ScoreFunction::default() }),
            max_parents: Some(2),
            method: "highs".into(),
            seed: u64::MAX,
            with_knowledge: true,
            extra: [("formulation".into(), "lifted".into())].into_iter().collect(),
        },
        stats: Stats {
            rows: Some(50),
            candidates: Some(17),
            nodes: 3,
            scoring_seconds: 0.25,
            solving_seconds: 1.5,
        },
        reading: Some(Reading {
            file: "<script>.csv".into(),
            sha256: "ab".repeat(32),
            decisions: vec![decision],
        }),
        notes: vec!["<script> is at the parent limit".into()],
        trace: vec![
            TracePoint { seconds: 0.3, incumbent: Some(-104.0), bound: None },
            TracePoint { seconds: 1.7, incumbent: Some(-100.1), bound: Some(-99.4) },
        ],
        warm_start: Some(WarmStartReport {
            given_score: None,
            score: -104.0,
            repaired: true,
            score_gap: 3.9,
            edge_distance: 2,
        }),
        solver_status: Some("Stopped on <script>".into()),
        relaxed: Some(vec![Relaxation {
            pair: (0, 3),
            added: true,
            sepset: VarSet::single(1),
            gain: 0.7,
        }]),
        conflicts: vec![(1, 4)],
        top: Some(Ranking {
            classes: vec![
                best,
                class(-102.1, &[(0, 2), (1, 2), (3, 0)]),
                class(-2000.0, &[(0, 1)]),
            ],
            proved: 2,
        }),
        edge_support: Some(vec![
            support(0, 2, Loss::Exact(12.5), Some(between(1.0, Some(4.0)))),
            support(1, 2, between(3.0, None), Some(Loss::Exact(0.5))),
            support(0, 3, Loss::Required, None),
            support(1, 4, Loss::Exact(2.0), None),
        ]),
        bootstrap: Some(Bootstrap {
            replicates: 10,
            proved: 9,
            threshold: 0.5,
            strengths: vec![arc(1, 2, 0.75), arc(2, 1, 0.25)],
        }),
    }
}

fn assert_reads_as(text: &str, outcome: &Outcome) {
    assert_eq!(format!("{:#?}", from_json(text, "r.json").unwrap()), format!("{outcome:#?}"));
}

#[test]
fn json_loses_nothing() {
    let bare =
        Outcome { variables: vec!["a".into()], essential: Pdag::empty(1), ..Outcome::default() };
    for outcome in [with_every_part(), bare] {
        assert_reads_as(&to_json(&outcome), &outcome);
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
    assert_reads_as(VERSION_1, &with_every_part());
    let written: Value = to_json(&with_every_part()).parse().unwrap();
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
fn text_shows_every_finding() {
    let text = to_text(&with_every_part())
        .split(' ')
        .filter(|w| !w.is_empty())
        .collect::<Vec<_>>()
        .join(" ");
    for expected in [
        "status: time_limit",
        "score: -100.100000\nbound: -99.333333 (gap 0.766667)",
        "knowledge:\n \"How often do you eat out?\" -> <script>\n",
        "(rests on missing cells)",
        "Isolated:\n alone\n",
        "2 -102.100000 7.39 yes =1+1 -- ",
        "3 -2000.000000 1.3e825 no <script> -- =1+1",
        "12.500000 1.000000 to 4.000000",
        "at least 3.000000 0.500000",
        "required\n",
        "0.900 0.750 yes",
    ] {
        assert!(text.contains(expected), "{expected} in {text}");
    }
}

#[test]
fn a_huge_bayes_factor_keeps_one_digit_before_the_point() {
    let shown = [0.0, 5.0, 99_990f64.ln(), 98_000f64.ln()].map(tables::exponential);
    assert_eq!(shown, ["1.00", "148.41", "1.0e5", "9.8e4"]);
}

#[test]
fn names_stay_text() {
    let outcome = with_every_part();
    assert!(!to_svg(&outcome).contains("<script"));
    let page = to_html(&outcome, None, "imset solve '<script>.csv'");
    assert_eq!(page.matches("<script").count(), 1);
    let csv = to_strength_csv(outcome.bootstrap.as_ref().unwrap(), &outcome.variables);
    assert!(csv.starts_with("from,to,strength,direction\n'=1+1,\"a\"\"b\\c\",0.9,0.75\n"), "{csv}");
}

#[test]
fn better_supported_edges_are_wider() {
    let outcome = Outcome { bootstrap: None, ..with_every_part() };
    let edges = edges::edges(&outcome);
    let width = |(a, b)| edges.iter().find(|edge| edge.joins(a, b)).unwrap().width();
    assert!([(1, 4), (1, 2), (0, 2), (0, 3)].map(width).is_sorted_by(|a, b| a < b));
}

#[test]
fn a_cyclic_pattern_is_drawn() {
    let mut outcome = Outcome { dag: None, essential: Pdag::empty(6), ..with_every_part() };
    (0..3).for_each(|v| outcome.essential.set_arrow(v, (v + 1) % 3));
    let svg = to_svg(&outcome);
    assert_eq!((svg.matches("class=\"edge\"").count(), svg.contains("NaN")), (3, false));
}

#[test]
fn a_long_question_keeps_its_start_and_its_end() {
    let name =
        format!("Which of these {}do you own?: a bicycle", "rather useful things ".repeat(9));
    let shown = label::Label::new(&name).lines.join(" ");
    assert!(shown.starts_with("Which of") && shown.contains('…') && shown.ends_with("a bicycle"));
}
