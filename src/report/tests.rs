use super::*;
use crate::data::{Column, Table};
use crate::format::json::tests::with_every_part;
use crate::format::strengths::write_strength_csv;
use crate::graph::Dag;
use crate::outcome::*;
use crate::run::{Control, ErrorKind, seeded};
use crate::score::{Score, ScoreFunction};
use edges::{Edges, Sign};
use itertools::Itertools;
use rand::Rng;
use std::sync::LazyLock;

static UNLIMITED: LazyLock<Control> = LazyLock::new(Control::default);

fn view(outcome: &Outcome) -> View<'_> {
    View::of(outcome, &UNLIMITED)
}

/// A proved result over `v0`, `v1` and so on.
fn proved(variables: usize, arcs: impl IntoIterator<Item = (usize, usize)>) -> Outcome {
    let names = (0..variables).map(|v| format!("v{v}")).collect_vec();
    let mut outcome = Outcome::of(&names, &Dag::from_arcs(variables, arcs));
    outcome.status = Status::Optimal;
    outcome.score = Some(-10.0);
    outcome.bound = Some(-10.0);
    outcome.provenance.function = Some(ScoreFunction::default());
    outcome
}

/// The text with single spaces, the DOT, the SVG, and the page without its script and style.
fn views(view: View) -> [String; 4] {
    let text = view.to_text().unwrap().split(' ').filter(|word| !word.is_empty()).join(" ");
    let page = view.to_html().unwrap();
    let body = &page[page.find("<body>").unwrap()..page.rfind("<script").unwrap()];
    [text, view.to_dot().unwrap(), view.to_svg().unwrap(), body.into()]
}

#[track_caller]
fn assert_holds(shown: &str, expected: &[&str]) {
    for words in expected {
        assert!(shown.contains(words), "{words} in {shown}");
    }
}

#[test]
fn text_shows_every_finding() {
    let mut outcome = with_every_part();
    assert_holds(
        &views(view(&outcome))[0],
        &[
            "status: time_limit",
            "score: -100.100000\nbound: -99.333333 (gap 0.766667)",
            "knowledge):\n \"How often do you eat out?\" -> <script>\n",
            "(rests on missing cells)",
            "Isolated:\n alone\n",
            "2 -102.100000 7.39 yes =1+1 -- ",
            "3 -2000.000000 1.3e825 no <script> -- =1+1",
            "0.900 0.750 yes",
        ],
    );
    outcome.findings.retain(|found| !matches!(found, Finding::Bootstrap(_)));
    let support = [
        "12.500000 1.000000 to 4.000000",
        "-> <script> required assumed\n",
        "at least 3.000000 0.500000\n",
    ];
    let text = &views(view(&outcome))[0];
    assert!(support.map(|row| text.find(row).expect(row)).is_sorted(), "{text}");
}

#[test]
fn names_stay_text() {
    let outcome = with_every_part();
    let [_, _, svg, page] = views(View { command: "imset solve '<script>.csv'", ..view(&outcome) });
    assert!(!svg.contains("<script") && !page.contains("<script"));
    let mut csv = Vec::new();
    write_strength_csv(outcome.bootstrap().unwrap(), &outcome.variables, &mut csv).unwrap();
    let csv = String::from_utf8(csv).unwrap();
    assert_holds(&csv, &["\n'=1+1,\"a\"\"b\\c\",0.9,0.75\n", "\nalone,'=1+1,0.0,0.0\n"]);
    assert_eq!(csv.lines().count(), 1 + 6 * 5);
}

#[test]
fn better_supported_edges_are_wider_and_unmeasured_ones_are_not_thin() {
    let mut outcome = with_every_part();
    outcome.findings.retain(|found| !matches!(found, Finding::Bootstrap(_)));
    let edges = Edges::of(&outcome);
    let [weak, strong, unmeasured] =
        [(1, 4), (0, 2), (1, 2)].map(|(a, b)| edges.between(a, b).unwrap());
    assert!(weak.width() < strong.width());
    assert!(unmeasured.pattern() == style::Pattern::Dotted);
    assert_eq!(unmeasured.width(), edges::Edge::default().width());
}

#[test]
fn a_cyclic_pattern_is_drawn() {
    let mut outcome = proved(6, []);
    outcome.dag = None;
    (0..3).for_each(|v| outcome.essential.set_arrow(v, (v + 1) % 3));
    let svg = view(&outcome).to_svg().unwrap();
    assert_eq!((svg.matches("class=\"edge\"").count(), svg.contains("NaN")), (3, false));
}

#[test]
fn a_score_file_claims_only_its_parent_sets() {
    let mut outcome = proved(2, [(1, 0)]);
    outcome.provenance.function = None;
    outcome.marks.score_arrows = vec![(1, 0)];
    let [text, dot, svg, page] = views(view(&outcome));
    for shown in [&text, &svg, &page] {
        assert_holds(shown, &["est among the parent sets listed"]);
        assert!(!shown.contains("no parent limit") && !shown.contains("no DAG"), "{shown}");
    }
    assert_holds(&text, &["the reverse scores lower):\n v1 -> v0\n"]);
    assert_holds(&dot, &["\"v1\" -> \"v0\" [arrowhead=vee];"]);
}

#[test]
fn each_reason_for_a_direction_is_in_every_view() {
    let mut outcome = proved(7, [(0, 1), (2, 3), (4, 6), (5, 6)]);
    outcome.essential.set_arrow(2, 3);
    outcome.marks = Marks {
        model_arrows: vec![(1, 0)],
        experiment_arrows: vec![(2, 3)],
        missingness_directions: vec![(4, 6)],
        required_edges: vec![(5, 6)],
        ..Marks::default()
    };
    let [text, dot, svg, page] = views(view(&outcome));
    let lists = [
        "discrete variable):\n v1 -> v0\n",
        "experiment decides:\n v2 -> v3\n",
        "v4 -> v6 (its direction",
    ];
    assert_holds(&text, &lists);
    assert_holds(
        &dot,
        &["\"v0\" [arrowhead=empty", "\"v3\" [arrowhead=normalnormal", "headlabel", ":invis:"],
    );
    for shown in [svg, page] {
        assert_holds(
            &shown,
            &[
                "v1 → v0\ndirection assumed by the model",
                "v2 → v3\ndirection decided by an experiment",
                "v4 → v6\ndirection rests on missing cells",
                "v5 → v6\nforced by the prior knowledge",
            ],
        );
    }
}

#[test]
fn an_assumed_arrow_of_the_class_is_no_finding_and_has_no_evidence() {
    let mut outcome = proved(3, [(0, 2), (1, 2)]);
    let (if_absent, if_not_directed) = (Loss::Exact(9.0), Some(Loss::Exact(77.0)));
    let support = EdgeSupport { from: 0, to: 2, if_absent, if_not_directed };
    outcome.findings = vec![Finding::EdgeSupport(vec![support])];
    outcome.provenance.with_knowledge = true;
    let recorded = Assumed { knowledge: vec![(0, 2)], ..Assumed::default() };
    for (assumed, tiers) in [(Some(recorded), vec![]), (None, vec![vec![0], vec![2]])] {
        let is_old = assumed.is_none();
        outcome.marks = Marks { assumed, tiers, ..Marks::default() };
        let [text, dot, svg, page] = views(view(&outcome));
        assert_holds(
            &text,
            &["Arrows:\n v1 -> v2\n\nArrows that are assumed", "9.000000 assumed\n"],
        );
        assert_holds(&dot, &["\"v0\" -> \"v2\" [arrowhead=empty", "\"v1\" -> \"v2\";"]);
        assert_holds(&svg, &["v0 → v2\nevidence: 9.0 points\ndirection assumed"]);
        assert_holds(&page, &["1 assumed.", "1 found in the data."]);
        for shown in [text, page] {
            assert!(!shown.contains("77.0 points") && !shown.contains("77.000000"), "{shown}");
            assert_eq!(shown.contains("without a full record"), is_old);
        }
    }
}

#[test]
fn an_arrow_on_which_the_resamples_are_split_is_in_doubt() {
    let mut outcome = proved(3, [(0, 2), (1, 2)]);
    let arc = |from, direction| ArcStrength { from, to: 2, strength: 0.9, direction };
    let strengths = vec![arc(0, 0.55), arc(1, 0.95)];
    outcome.findings = vec![Finding::Bootstrap(Bootstrap {
        replicates: 20,
        proved: 20,
        threshold: 0.5,
        strengths,
    })];
    let [text, dot, svg, page] = views(view(&outcome));
    assert_holds(&text, &["v0 -> v2 (direction in doubt)\n v1 -> v2\n"]);
    assert_holds(&dot, &["\"v0\" -> \"v2\" [arrowsize=0.5, headlabel=", "\"v1\" -> \"v2\";"]);
    assert_eq!(svg.matches(">?</text>").count(), 2, "one on the edge, and one in the key");
    assert_holds(&page, &["1 in doubt.", "1 found in the data."]);
}

#[test]
fn a_run_without_a_bound_says_why_and_what_to_try() {
    let mut outcome = proved(200, (0..4).map(|parent| (parent, 4)));
    (outcome.status, outcome.bound) = (Status::TimeLimit, None);
    outcome.provenance.max_parents = Some(4);
    let [text, _, _, page] = views(view(&outcome));
    // 200 times the 64,684,950 + 1,293,699 + 19,701 + 199 + 1 subsets of the other 199.
    assert_holds(&text, &["13 billion such sets\nnext: `time_limit=600` ", "`max_parents=2` "]);
    assert_holds(
        &page,
        &["13 billion", "<code>time_limit=600</code>", "<code>max_parents=2</code>"],
    );
    outcome.marks.required_edges = vec![(0, 4), (1, 4), (2, 4)];
    assert!(!view(&outcome).to_text().unwrap().contains("max_parents="));
}

#[test]
fn a_result_without_numbers_says_what_it_lacks() {
    let stored = Outcome::from_json(include_str!("../../tests/stored/result-v1.json")).unwrap();
    let lacks =
        ["no strengths or signs here: this report was made without", "without a full record"];
    assert_holds(&views(view(&stored))[3], &lacks);
}

#[test]
fn other_settings_and_em_are_in_the_text_and_the_page() {
    let mut outcome = proved(3, [(0, 2)]);
    let trial = |ess, log_likelihood| Trial {
        edge_penalty: 0.0,
        score: Score::Bdeu,
        ess,
        penalty: 1.0,
        max_parents: Some(1),
        log_likelihood,
        standard_error: 0.25,
        edges: 1.5,
        status: Status::Optimal,
    };
    let trials = vec![trial(1.0, -3.5), trial(10.0, -3.25)];
    outcome.findings = vec![
        Finding::BeyondLimit(BeyondLimit { score: -2.5, dag: Dag::from_arcs(3, [(0, 2), (1, 2)]) }),
        Finding::CrossValidation(CrossValidation { folds: 5, trials, best: 1 }),
        Finding::Em(EmReport {
            log_likelihood: -7.0,
            converged: false,
            rounds: 4,
            starts: 2,
            missing_cells: 9,
            last_round: None,
        }),
    ];
    let [text, _, _, page] = views(view(&outcome));
    let cost = ["7.500000 higher: 1 edge added, 1 given a", "max_parents=auto", "added v1 -> v2\n"];
    assert_holds(&text, &cost);
    assert_holds(
        &text,
        &["ess 10 1 -3.250000 0.250000 1.5 optimal best\n", "not converged after 4 rounds"],
    );
    assert_holds(
        &page,
        &[
            "7.5 points more",
            "<code>max_parents=auto</code>",
            "−3.2500",
            "9 missing cells",
            "not yet settled",
        ],
    );
}

#[test]
fn a_dense_graph_gets_its_tables_and_a_sentence() {
    let mut outcome = proved(120, []);
    outcome.dag = None;
    (0..120).array_combinations().for_each(|[a, b]| outcome.essential.set_line(a, b));
    let [_, dot, svg, page] = views(view(&outcome));
    assert_eq!(dot.matches(" -> ").count(), 7140);
    assert_holds(&page, &["too dense to draw: it has 7,140 links", "first 5,000 of 7,140"]);
    assert!(svg.contains("too dense to draw") && !(svg + &page).contains("class=\"edge\""));
}

#[test]
fn a_run_that_was_stopped_still_gets_its_picture() {
    let (outcome, control) = (proved(40, (1..40).map(|v| (v / 2, v))), Control::default());
    control.interrupt();
    let svg = View { control: &control, ..view(&outcome) }.to_svg().unwrap();
    assert_eq!(svg.matches("class=\"edge\"").count(), 39);
}

#[test]
fn a_focus_shows_its_neighbours_and_the_edges_among_them() {
    let outcome = proved(6, [(0, 1), (0, 2), (1, 2), (2, 3), (2, 4), (2, 5)]);
    let [_, dot, svg, _] = views(View { focus: Some("v1"), ..view(&outcome) });
    assert_eq!((dot.matches(" -> ").count(), svg.matches("class=\"edge\"").count()), (3, 3));
    assert!(!dot.contains("v3") && !svg.contains("v3"));
    let error = View { focus: Some("V4"), ..view(&outcome) }.to_svg().unwrap_err();
    assert!(error.kind() == ErrorKind::Usage && error.to_string().contains("`v4`"), "{error}");
}

/// The sign of each arc of the DAG, by child and then by parent.
fn signs_of(columns: Vec<Column>, arcs: &[(usize, usize)], score: Score) -> Vec<Option<Sign>> {
    let (mut outcome, table) = (proved(columns.len(), arcs.to_vec()), Table::new(columns));
    outcome.provenance.function = Some(ScoreFunction { score, ..ScoreFunction::default() });
    let fitted = fitted::Fitted::of(View { table: Some(&table), ..view(&outcome) }, &UNLIMITED);
    let mut edges = Edges::of(&outcome);
    signs::add(&mut edges, &fitted.unwrap(), &UNLIMITED);
    arcs.iter().map(|&(a, b)| edges.between(a, b).unwrap().sign).collect()
}

#[test]
fn an_effect_has_a_sign_only_if_it_goes_one_way_between_ordered_values() {
    let mut random = seeded(1, 0);
    let rows = (0..400).map(|_| [(); 4].map(|()| random.random::<f64>())).collect_vec();
    let flag = |states: [&str; 2], holds: &dyn Fn(&[f64; 4]) -> bool| {
        let cells = rows.iter().map(|row| u16::from(holds(row))).collect();
        Column::discrete(format!("{states:?}"), states.map(String::from).to_vec(), cells)
    };
    let (up, down) = (Some(Sign::Positive), Some(Sign::Negative));
    let causes =
        || vec![flag(["no", "yes"], &|r| r[0] > 0.5), flag(["high", "low"], &|r| r[1] > 0.5)];
    for (effect, expected) in [
        (flag(["0", "1"], &|r| r[0] + r[1] > 1.0), [up, down]),
        (flag(["0", "1"], &|r| (r[0] > 0.5) != (r[1] > 0.5)), [None, None]),
        (flag(["bus", "car"], &|r| r[0] + r[1] > 1.0), [None, None]),
    ] {
        let columns = [causes(), vec![effect]].concat();
        assert_eq!(signs_of(columns, &[(0, 2), (1, 2)], Score::Bdeu), expected);
    }
    let measured =
        |value: &dyn Fn(&[f64; 4]) -> f64| Column::measured("", rows.iter().map(value).collect());
    let mixed = vec![
        measured(&|r| r[0]),
        measured(&|r| r[1] - 2.0 * r[0]),
        flag(["yes", "no"], &|r| r[0] + r[2] < 1.0),
        measured(&|r| r[3] + f64::from(r[0] + r[2] < 1.0)),
    ];
    assert_eq!(signs_of(mixed, &[(0, 1), (0, 2), (2, 3)], Score::Dg), [down, up, down]);
}
