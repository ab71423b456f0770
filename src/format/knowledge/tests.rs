use super::*;
use crate::graph::Dag;
use crate::knowledge::Restrictions;
use crate::knowledge::Statement::{self, *};
use crate::run::{ErrorKind, Note, seeded};
use itertools::Itertools;
use rand::Rng;

fn read(text: &str, limit: Option<usize>) -> Result<(Restrictions, Vec<Note>)> {
    parse(text, "k")?.resolve(&["a", "b", "c", "long name"].map(String::from), limit)
}

fn knowing(statements: &[Statement]) -> Restrictions {
    let mut knowledge = Restrictions::none(4);
    statements.iter().for_each(|&statement| knowledge.add(statement));
    knowledge
}

#[test]
fn spellings_of_the_same_knowledge_agree() {
    let expected = knowing(&[RequireArc(0, 3), ForbidArc(1, 2), ForbidArc(2, 0), ForbidArc(1, 0)]);
    for text in [
        "# why\nrequire a -> \"long name\" # so\nforbid b -> c\ntier 1: a\ntier 2: b, c",
        "Require a→“long name”\n\n\tFORBID c<-b\ntier 10: b c,\nTier 9 : a",
        "require a --> long name\nforbid b -> c\nforbid b, c -> a",
        "/knowledge\naddtemporal\n1 a\n2 b c\nforbiddirect\nb c\nrequiredirect\na long_name",
    ] {
        assert_eq!(read(text, None).unwrap(), (expected.clone(), vec![]), "{text}");
    }
}

#[test]
fn tetrad_tiers_have_marks_and_may_name_absent_variables() {
    let (knowledge, warnings) = read("/knowledge\naddtemporal\n1- a\n2 zz\n3* b c", None).unwrap();
    let expected = knowing(&[ForbidAdjacency(0, 1), ForbidAdjacency(0, 2), ForbidAdjacency(1, 2)]);
    assert_eq!(knowledge, expected);
    assert!(warnings[0].contains("line 4") && warnings[0].contains("`zz`"));
}

#[test]
fn a_slip_in_tetrads_names_does_not_drop_its_statement() {
    let names = ["age", "smoking", "wave1", "Blood pressure"].map(String::from);
    let resolve = |tiers: &str| {
        parse(&format!("/knowledge\naddtemporal\n{tiers}"), "k").unwrap().resolve(&names, None)
    };
    for slip in ["Age", "smokng", "smokign", "smoling", "smokings", "blood_pressure"] {
        let message = resolve(&format!("1 wave1\n2 {slip}")).unwrap_err().to_string();
        assert!(message.contains(&format!("line 4: no variable `{slip}`")), "{message}");
    }
    assert!(resolve("1 height\n2 weight").is_err());
    for tiers in ["1 smoking\n2 wave2", "1 smoking\n2 ape", "1 smoking\n2 smoling", "1 age\n2 x"] {
        assert_eq!(resolve(tiers).unwrap().1.len(), 1, "{tiers}");
    }
}

#[test]
fn statements_read_back_as_they_are_spelled() {
    let names = ["a -> b", "#1", "say \"\\\"", "x,y"].map(String::from);
    let knowledge = Knowledge::default()
        .require_arc(&names[0], &names[1])
        .forbid_edge(&names[2], &names[3])
        .tier(-1, &names[..2])
        .tier(3, &names[2..]);
    let read = parse(&knowledge.statements().join("\n"), "k").unwrap();
    assert_eq!(read.resolve(&names, None).unwrap(), knowledge.resolve(&names, None).unwrap());
}

#[test]
fn a_results_statements_keep_what_tetrads_format_said() {
    let names = ["a", "b", "c", "long name"].map(String::from);
    let knowledge = parse("/knowledge\naddtemporal\n1*- a long_name\n2 zz\n3* b c", "k").unwrap();
    let stored = Knowledge::of_statements(&knowledge.statements()).unwrap();
    assert_eq!(stored.resolve(&names, None).unwrap().0, knowledge.resolve(&names, None).unwrap().0);
}

fn over(names: &[&str], text: &str) -> Result<Restrictions> {
    let names = names.iter().map(|&name| name.into()).collect_vec();
    Ok(parse(text, "k")?.resolve(&names, None)?.0)
}

#[test]
fn a_pattern_says_what_its_list_would() {
    let names = ["q1", "q2", "q10", "y", "y z", "é", "q?"];
    for (patterns, lists) in [
        ("forbid y -> *", "forbid y -> q1 q2 q10 \"y z\" é \"q?\""),
        ("require q1* -> y", "require q1 q10 -> y"),
        ("require q1 -- ?", "require q1 -- y é"),
        ("require q1 -> q1*", "require q1 -> q10"),
        ("forbid *1 *2 -- \"y *\"", "forbid q1 q2 -- y z"),
        ("forbid q1 -> y* z", "forbid q1 -> y z"),
        ("tier 1: y\ntier 2: *\ntier 3: q1*", "tier 1: y\ntier 2: q2, y z, é, q?\ntier 3: q1 q10"),
        ("/knowledge\naddtemporal\n1 *1,*2\n2 y_*", "tier 1: q1 q2\ntier 2: y z"),
        ("/knowledge\nrequiredirect\nq1* y\nforbiddirect\nwhy? y", "require q1 q10 -> y"),
    ] {
        assert_eq!(over(&names, patterns).unwrap(), over(&names, lists).unwrap(), "{patterns}");
    }
    assert!(over(&names, "forbid q? -> y").unwrap().forbidden_arcs().eq([(6, 3)]));
    for (text, cause) in [
        ("forbid y -> z*", "line 1: no variable matches `z*`"),
        ("/knowledge\nforbiddirect\ny q1\ny z*", "line 4: no variable matches `z*`"),
        ("tier 1: q*\ntier 2: *1", "`q1` is in another tier"),
        ("require * -> *", "cycle"),
        ("require q1 -> y\nforbid * -> y", "ruled out"),
    ] {
        let message = over(&names, text).unwrap_err().to_string();
        assert!(message.contains(cause), "{message}");
    }
}

#[test]
fn patterns_over_the_widest_table_do_not_visit_every_pair() {
    let names = crate::testing::names(20_000);
    let resolve = |knowledge: Knowledge| knowledge.resolve(&names, None);
    let (all, _) = resolve(Knowledge::default().forbid_edge("*", "*")).unwrap();
    assert!(all.forbids(19_999, 0) && all.forbids(0, 19_999) && !all.forbids(7, 7));
    let error = resolve(Knowledge::default().require_arc("*", "*")).unwrap_err();
    assert!(error.to_string().contains("limit of 1000000 required edges"), "{error}");
}

#[test]
fn faults_name_their_lines() {
    for (text, cause, lines) in [
        ("require a -> \"long nmae\"", "the nearest is `long name`", vec![1]),
        ("\nrequire a b", "expected", vec![2]),
        ("require a -> a", "itself", vec![1]),
        ("tier 1: a\ntier 2: a", "another tier", vec![1, 2]),
        ("require a -> b\nforbid a -> c\nforbid b -- a", "ruled out", vec![1, 3]),
        ("tier 1: a\ntier 2: c\ntier 3: b\nrequire b -> a", "ruled out", vec![1, 3, 4]),
        ("require a -- b\nforbid a -> b\nforbid b -> a", "ruled out", vec![1, 2, 3]),
        (
            "require a -> b\nrequire b -> c\nrequire a -- c\nforbid a -> c",
            "cycle",
            vec![1, 2, 3, 4],
        ),
        ("require a -> c\nforbid a -- b\nrequire b -> c", "needs 2 parents", vec![1, 3]),
        ("require a -- b\nrequire b -- c\nrequire a -- c", "more parents", vec![1, 2, 3]),
    ] {
        let message = read(text, Some(1)).unwrap_err().to_string();
        let named = (1..=4).filter(|line| message.contains(&format!("line {line}")));
        assert!(message.contains(cause), "{message}");
        assert_eq!(named.collect_vec(), lines, "{message}");
    }
}

#[test]
fn knowledge_is_refused_exactly_when_no_dag_keeps_it() {
    let pairs = (0..4).cartesian_product(0..4).filter(|(a, b)| a != b).collect_vec();
    let graphs = pairs.iter().copied().powerset().map(|arcs| Dag::from_arcs(4, arcs));
    let dags = graphs.filter(|graph| graph.topological_order().is_some()).collect_vec();
    let (mut random, names) = (seeded(1, 0), ["a", "b", "c", "long name"]);
    for _ in 0..1000 {
        let (mut text, mut statements) = (String::new(), Vec::new());
        for _ in 0..random.random_range(1..7) {
            let (a, b) = pairs[random.random_range(0..pairs.len())];
            let (statement, verb, link) = [
                (RequireArc(a, b), "require", "->"),
                (RequireAdjacency(a, b), "require", "--"),
                (ForbidArc(a, b), "forbid", "->"),
                (ForbidAdjacency(a, b), "forbid", "--"),
            ][random.random_range(0..4)];
            text += &format!("{verb} {} {link} {}\n", names[a], names[b]);
            statements.push(statement);
        }
        let (knowledge, limit) = (knowing(&statements), random.random_range(1..4));
        let within = |dag: &Dag| dag.families().all(|(_, parents)| parents.len() <= limit);
        let feasible = dags.iter().any(|dag| within(dag) && knowledge.admits(dag));
        let read = read(&text, Some(limit)).map(|(read, _)| read).map_err(|error| error.kind());
        assert_eq!(
            read,
            if feasible { Ok(knowledge) } else { Err(ErrorKind::Infeasible) },
            "{text}"
        );
    }
}

#[test]
fn too_many_lines_are_refused_before_any_is_parsed() {
    let error = parse(&"?\n".repeat(MAX_LINES + 1), "k").unwrap_err();
    assert!(error.to_string().contains("over the limit of 500000 lines"), "{error}");
}
