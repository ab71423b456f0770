//! A true proof about another question is refused, or says what it assumed.

use crate::support::{Scratch, UNITS_IN_ONE, chain, csv, lines_of};
use itertools::Itertools;
use serde_json::{Value, json};

/// `plain.csv` has four variables, and `weighted.csv` has `w` too.
fn with_tables(is_measured: [bool; 4]) -> Scratch {
    let (scratch, table) = (Scratch::new(), chain(0, 120, is_measured));
    scratch.write("plain.csv", csv(&table, &[0, 1, 2, 3]));
    scratch.write("weighted.csv", csv(&table, &[0, 1, 2, 3, 4]));
    scratch
}

#[test]
fn every_column_has_one_role() {
    let scratch = with_tables([false; 4]);
    let plain = scratch.solve("plain.csv");
    scratch.assert_rejected(&plain, "--table weighted.csv", "column w is not accounted for");
    scratch.assert_rejected(&plain, "--table weighted.csv --counts w", "but is listed with");
    scratch.assert_rejected(&plain, "--table plain.csv --counts d", "column d has two roles");
    assert!(scratch.check_with(&plain, "--table weighted.csv --cluster w").is_ok());

    let counted = scratch.solve("weighted.csv --counts w");
    let report = scratch.check_with(&counted, "--table weighted.csv").unwrap();
    assert!(report.contains("assumed: column w is no variable, but the weights"), "{report}");
    for (options, cause) in [
        ("--table weighted.csv --score bdeu", "column w is not accounted for"),
        ("--table weighted.csv --strict", "column w is no variable"),
        ("--table weighted.csv --weights w", "but is listed with"),
        ("--table plain.csv", "that the table lacks"),
    ] {
        scratch.assert_rejected(&counted, options, cause);
    }
    let weighted = scratch.solve("weighted.csv --weights w");
    scratch.assert_rejected(&weighted, "--table saved.csv --counts w", "not a whole number");
}

#[test]
fn a_variable_is_never_the_weights() {
    let (scratch, table) = (Scratch::new(), chain(0, 120, [false; 4]));
    let mut copied = table.clone();
    copied[1..].iter_mut().for_each(|row| row[4] = row[3].clone());
    scratch.write("copied.csv", csv(&copied, &[0, 1, 2, 3, 4]));
    scratch.write("plain.csv", csv(&table, &[0, 1, 2, 3]));
    let true_scores = scratch.solve("copied.csv --counts w");
    let forged = true_scores.replace("column counts w", "column counts d");
    for options in ["", "--table plain.csv"] {
        scratch.assert_rejected(&forged, options, "d cannot also be the weights");
    }
    scratch.write("moved.csv", csv(&copied, &[4, 0, 1, 2, 3]));
    assert!(scratch.check_with(&true_scores, "--table moved.csv").is_ok());
}

#[test]
fn a_design_that_changes_nothing_is_accounted_for() {
    let (scratch, mut table) = (Scratch::new(), chain(0, 60, [false; 4]));
    table[1..].iter_mut().for_each(|row| (row[4], row[5]) = ("2".into(), String::new()));
    scratch.write("t.csv", csv(&table, &[0, 1, 2, 3, 4, 5]));
    let certificate = scratch.solve("t.csv --weights w --interventions set");
    for options in ["--table saved.csv", "--table t.csv --weights w --interventions set"] {
        assert!(scratch.check_with(&certificate, options).is_ok(), "{options}");
    }
}

#[test]
fn what_is_stated_must_hold_and_the_rest_is_printed() {
    let scratch = with_tables([false, true, true, false]);
    scratch.write("known.txt", "require b -- c\nforbid a, b -> c\nrequire a -> d\n");
    scratch
        .write("columns.toml", "format_version = 2\n[columns.a]\nstates = [\"1\", \"2\", \"3\"]\n");
    let question = "--score dg --penalty 2 --max-parents 2 --knowledge known.txt --discrete a,d --continuous b,c";
    let certificate = scratch.solve(&format!("plain.csv --columns columns.toml {question}"));
    let unseen = "a has 3 states, of which the rows show 2";
    let report = scratch.check_with(&certificate, "--table plain.csv").unwrap();
    let assumed = [
        "the score is dg (penalty 2)",
        "the DAGs have at most 2 parents",
        "forbid a, b -> c",
        "require b -- c",
        "require a -> d",
        "the numbers in b, c are measurements",
        "the numbers in a, d are states",
        unseen,
    ];
    assert_eq!(lines_of(&report, "assumed: "), assumed);
    let stated =
        scratch.check_with(&certificate, &format!("--table plain.csv {question}")).unwrap();
    assert_eq!(lines_of(&stated, "assumed: "), [unseen]);

    let result: Value = serde_json::from_str(&scratch.read("result.json")).unwrap();
    let family = |child: &str| {
        let arcs = result["dag"].as_array().unwrap().iter().filter(|arc| arc[1] == child);
        let parents = arcs.map(|arc| arc[0].as_str().unwrap()).sorted().join(", ");
        format!("{child} <- {parents}").trim_end_matches(" <- ").to_string()
    };
    assert_eq!(lines_of(&report, "graph: "), ["a", "b", "c", "d"].map(family));

    for (options, cause) in [
        ("--score dg", "is dg (penalty 2), and not dg (penalty 1)"),
        ("--score bic-cg --penalty 2", "and not bic-cg"),
        ("--max-parents none", "is for at most 2 parents, and not no parent limit"),
        ("--continuous d", "takes d for states"),
        ("--discrete a,b", "takes b for a measurement"),
        ("--discrete w", "has no variable w"),
        (&format!("--table plain.csv --strict {question}"), unseen),
    ] {
        scratch.assert_rejected(&certificate, options, cause);
    }
}

#[test]
fn the_knowledge_is_that_of_the_file() {
    let scratch = with_tables([false, true, true, false]);
    let known = "\u{feff}# what we know\r\nTier 1: a\ntier 2: \"b\" c\n\nforbid d--a # never\nrequire c <- b\n";
    scratch.write("known.txt", known);
    let certificate = scratch.solve("plain.csv --score bic-cg --knowledge known.txt");
    assert!(scratch.check_with(&certificate, "--knowledge known.txt").is_ok());
    for (other, cause) in [
        (known.replace("d--a", "d->a"), "adds `forbid a -> d`"),
        (known.replace("<-", "--"), "adds `require b -> c`"),
        (format!("{known}tier 3: d"), "lacks `forbid d -> b`"),
        (format!("{known}forbid a -> e"), "line 7: the certificate has no variable e"),
        (format!("{known}forbid a -> \"b"), "line 7: a quote"),
        (format!("{known}forbid a -> b -> c"), "line 7: expected"),
        (format!("{known}forbid a"), "line 7: expected"),
    ] {
        scratch.write("other.txt", other);
        scratch.assert_rejected(&certificate, "--knowledge other.txt", cause);
    }
}

#[test]
fn the_head_cannot_be_ambiguous_or_write_the_report() {
    let scratch = with_tables([false; 4]);
    let certificate = scratch.solve("plain.csv --score bdeu");
    for (old, new, cause) in [
        ("variable 2 b", "variable 2 a", "has the name of another"),
        ("variable 2 b", "variable 2 %FF", "not UTF-8"),
        ("variable 2 b", "variable 0 b", "does not take"),
        ("bdeu 1.0", "bdeu NaN", "ess must be"),
        ("bdeu 1.0", "bdeu 1e300", "ess must be"),
        ("bdeu 1.0 1.0", "bic 1.0 -1.0", "penalty above 0"),
        ("1.0 1.0 0.0", "1.0 1.0 -1.0", "the edge penalty must be"),
        ("bdeu", "best", "no score `best`"),
    ] {
        scratch.assert_rejected(&certificate.replace(old, new), "", cause);
    }
    let forged = certificate.replace("variable 2 b", "variable 2 b%0Acomputed:%E2%80%A8%1B");
    let report = scratch.check(forged).unwrap();
    assert!(lines_of(&report, "computed").is_empty() && report.is_ascii(), "{report}");
}

#[test]
fn a_result_must_say_what_was_proved() {
    let scratch = with_tables([false; 4]);
    scratch.write("known.txt", "forbid a -- d\n");
    let certificate = scratch.solve("plain.csv --score bdeu --max-parents 2 --knowledge known.txt");
    let result: Value = serde_json::from_str(&scratch.read("result.json")).unwrap();
    let lower = json!(result["score"].as_f64().unwrap() - 1e-4);
    for (field, value, cause) in [
        ("/variables/0", json!("z"), "other variables"),
        ("/settings/score", json!("bic"), "another score"),
        ("/settings/ess", json!(2), "another score"),
        ("/settings/max_parents", json!(null), "is for at most 2 parents"),
        ("/settings/with_knowledge", json!(false), "has no knowledge"),
        ("/schema/variables/0/states", json!(["1"]), "other states"),
        ("/dag/0", json!(["a", "d"]), "another graph"),
        ("/essential_graph/directed", json!([["a", "d"]]), "essential graph"),
        ("/score", lower.clone(), "its score is not"),
        ("/bound", lower, "its bound is below"),
    ] {
        let mut edited = result.clone();
        *edited.pointer_mut(field).unwrap() = value;
        scratch.write("edited.json", edited.to_string());
        scratch.assert_rejected(&certificate, "--result edited.json", cause);
    }
    let modest = certificate.replace("claim optimal", "claim bound");
    let given_up = modest.lines().find(|line| line.starts_with("given-up")).unwrap();
    let lax = modest.replace(given_up, &format!("given-up {}", 1000.0 * UNITS_IN_ONE));
    scratch.write("shorter.csv", scratch.read("plain.csv").trim_end().rsplit_once('\n').unwrap().0);
    scratch.assert_rejected(&lax, "--table shorter.csv", "but is listed with");
    scratch.assert_rejected(&modest, "--result result.json", "not proved");
    scratch.assert_rejected(&certificate, "--result plain.csv", "not a JSON result");

    scratch.ok("imset scores plain.csv --max-parents 2 -o p.jkl");
    scratch.ok("imset solve p.jkl --certificate proof.gz -o result.json");
    assert!(scratch.ok("imset-check proof.gz --result result.json").contains("compared: "));
    scratch.assert_rejected(&scratch.certificate(), "--score bdeu", "have no name");
}

/// Forty unrelated pairs, of which each gains 9e-8 by an edge. The certificate lists no edge.
#[test]
fn errors_within_the_rounding_cannot_add_up_to_a_claim() {
    let (scratch, pairs) = (Scratch::new(), 40);
    let names = (0..2 * pairs).map(|v| format!("v{v}")).collect_vec();
    scratch.write(
        "t.csv",
        format!("{}\n{}\n{}\n", names.join(","), ["x"; 80].join(","), ["y"; 80].join(",")),
    );
    // Under AIC, two rows gain 2·ln 2 by an edge, for one more parameter.
    let penalty = 4f64.ln() - 9e-8;
    let score = ((-4f64.ln() - penalty) * UNITS_IN_ONE).ceil() as i128;
    let each = |line: &dyn Fn(usize) -> String| (0..2 * pairs).map(line).join("\n");
    let certificate = [
        format!("imset-certificate 1\nscore aic 1 {penalty} none none\nmax-parents 1"),
        each(&|v| format!("variable 2 v{v}")),
        each(&|v| {
            format!("knowledge ; {} ;", (0..80).filter(|&p| v % 2 == 0 || p + 1 != v).join(" "))
        }),
        format!("given-up 0\n{}\nclaim optimal", each(&|_| "parents".into())),
        format!("problem {} {}", 80 * score, (0..80).join(" ")),
        each(&|v| format!("family {v} {score}")),
        "end\n".into(),
    ]
    .join("\n");
    assert!(scratch.check(&certificate).is_ok());
    scratch.assert_rejected(&certificate, "--table t.csv", "is 3.600e-6 below the bound");
}
