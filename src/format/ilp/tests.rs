use super::*;
use crate::exact::Problem;
use crate::exact::mip::complete_model;
use crate::exact::model::{Formulation, Model, point_of};
use crate::graph::Dag;
use crate::knowledge::{Restrictions, Statement};
use crate::run::{Control, Result, seeded};
use crate::score::{Request, ScoreFunction, Scorer, score_families};
use crate::testing::{brute_force, random_knowledge, random_table};
use itertools::{Itertools, iproduct};
use std::path::Path;
use std::process::Command;

const FORMULATIONS: [Formulation; 3] =
    [Formulation::Lifted, Formulation::Pure, Formulation::Family];
const AWKWARD: [&str; 5] = ["e1 \"x\": <= 3\\", "体重", "End", "e1 'x' 3", "?\n!"];

struct Export {
    model: Model,
    names: Vec<String>,
    map: ColumnMap,
    optimum: Option<f64>,
}

/// `None` if the export is refused as infeasible.
fn export(
    seed: u64,
    variables: &[&str],
    knowledge: &Restrictions,
    formulation: Formulation,
    margin: f64,
) -> Option<Export> {
    let mut table = random_table(&mut seeded(seed, 0), variables.len(), 80);
    table
        .columns
        .iter_mut()
        .zip(variables)
        .for_each(|(column, name)| column.name = name.to_string());
    let (function, control) = (ScoreFunction::default(), Control::default());
    let request = Request {
        function,
        max_parents: Some(2),
        knowledge,
        margin,
        children: None,
        most_work: None,
    };
    let problem = Problem::new(&score_families(&table, &request, &control).unwrap(), knowledge);
    let scorer = Scorer::new(&table, function);
    let optimum = brute_force(variables.len(), |dag| {
        let legal = knowledge.admits(dag) && dag.families().all(|(_, parents)| parents.len() <= 2);
        legal.then(|| scorer.total(dag))
    });
    let can_cut =
        formulation == Formulation::Lifted || cfg!(any(feature = "highs", feature = "cbc"));
    let with_cuts = can_cut && seed.is_multiple_of(2);
    let Ok(model) = complete_model(&problem, Some(&scorer), formulation, with_cuts, &control)
    else {
        assert_eq!(optimum, None);
        return None;
    };
    let names = column_names(&model.columns, &table.names());
    let stored =
        serde_json::to_string(&ColumnMap::new(&model, &names, knowledge, Context::default()));
    Some(Export { model, names, map: ColumnMap::parse(&stored.unwrap(), "map").unwrap(), optimum })
}

impl Export {
    fn import(&self, text: &str) -> Result<(Dag, f64, Option<String>)> {
        let solution = SolutionFile::parse(text, "answer")?;
        let (dag, score) = self.map.verify(&solution)?;
        Ok((dag, score, solution.status.map(String::from)))
    }

    /// The `name value` lines of a graph, zeros left out.
    fn lines(&self, arcs: &[(usize, usize)]) -> String {
        let point = point_of(&self.model.columns, &Dag::from_arcs(3, arcs.iter().copied()));
        let listed = self.names.iter().zip(point).filter(|(_, value)| *value != 0.0);
        listed.map(|(name, value)| format!("{name} {value}\n")).join("")
    }
}

/// HiGHS' own reader and writer, as its command line would call them.
#[cfg(feature = "highs")]
fn run_highs(model: &Path, answer: &Path) {
    let [model, answer] =
        [model, answer].map(|path| std::ffi::CString::new(path.to_str().unwrap()).unwrap());
    let mut highs = highs::RowProblem::default().optimise(highs::Sense::Minimise);
    highs.set_option("threads", 1);
    highs.set_option("mip_rel_gap", 0.0);
    // SAFETY: the instance and both strings are live.
    unsafe {
        assert_ne!(
            highs_sys::Highs_readModel(highs.as_mut_ptr(), model.as_ptr()),
            highs_sys::STATUS_ERROR
        );
        highs_sys::Highs_run(highs.as_mut_ptr());
        highs_sys::Highs_writeSolution(highs.as_mut_ptr(), answer.as_ptr());
    }
}

/// Each real solver's solution files for a model file in the folder.
fn answers(folder: &Path, file: &str) -> Vec<String> {
    let run = |program: &str, args: &str| {
        let output = Command::new(program).args(args.split(' ')).current_dir(folder).output();
        let output = output.unwrap_or_else(|error| panic!("{program} is needed: {error}"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stdout));
    };
    let format = if file.ends_with("lp") { "--lp" } else { "--freemps" };
    run("cbc", &format!("{file} solve solution cbc printingOptions all solution cbc-all"));
    run("glpsol", &format!("{format} {file} -w glpk-plain -o glpk-report"));
    #[cfg(feature = "highs")]
    run_highs(&folder.join(file), &folder.join("highs"));
    let read = |name| std::fs::read_to_string(folder.join(name)).unwrap();
    let highs = cfg!(feature = "highs").then_some("highs");
    ["cbc", "cbc-all", "glpk-plain", "glpk-report"].into_iter().chain(highs).map(read).collect()
}

#[test]
fn real_solvers_finish_every_export_at_the_optimum() {
    let mut infeasible = 0;
    for (seed, formulation) in iproduct!(0..24, FORMULATIONS) {
        let n = [5, 4, 4, 3, 4, 2, 4, 1][seed as usize % 8];
        let mut knowledge =
            random_knowledge(&mut seeded(seed, 1), n, if n > 1 { seed as usize % 5 } else { 0 });
        if seed == 1 {
            knowledge = Restrictions::none(n);
            (0..3).for_each(|v| knowledge.add(Statement::RequireArc(v, (v + 1) % 3)));
        }
        let Some(export) = export(seed, &AWKWARD[..n], &knowledge, formulation, 0.0) else {
            continue;
        };
        for (file, write) in [
            ("model.lp", write_lp as fn(&Model, &[String], &mut dyn std::io::Write) -> _),
            ("model.mps", write_mps),
        ] {
            let folder = tempfile::tempdir().unwrap();
            let mut text: Vec<u8> = Vec::new();
            write(&export.model, &export.names, &mut text).unwrap();
            std::fs::write(folder.path().join(file), text).unwrap();
            for answer in answers(folder.path(), file) {
                let case = format!("seed {seed}, {formulation:?}, {file}:\n{answer}");
                let Some(optimum) = export.optimum else {
                    export.import(&answer).expect_err(&case);
                    infeasible += 1;
                    continue;
                };
                let (_, score, status) = export.import(&answer).expect(&case);
                assert!((score - optimum).abs() < 1e-5, "{case}");
                assert_eq!(export.map.variables, AWKWARD[..n]);
                assert!(status.unwrap().to_lowercase().contains("optimal"), "{case}");
            }
        }
    }
    assert!(infeasible > 0);
}

fn three_variables(formulation: Formulation, knowledge: &Restrictions) -> Export {
    let varies = |seed: &u64| {
        !random_table(&mut seeded(*seed, 0), 3, 80).columns.iter().any(|c| c.is_constant())
    };
    export((0..).find(varies).unwrap(), &["A", "B", "C"], knowledge, formulation, f64::INFINITY)
        .unwrap()
}

#[test]
fn reads_the_styles_of_scip_and_gurobi() {
    let export = three_variables(Formulation::Lifted, &Restrictions::none(3));
    let (arcs, dag) = ([(0, 2), (1, 2)], Dag::from_arcs(3, [(0, 2), (1, 2)]));
    let cost = export.model.offset - export.model.families.total(&dag).unwrap();
    let lines = export.lines(&arcs);
    let noted = lines.replace('\n', " \t(obj:0)\n");
    for (text, status) in [
        (
            format!("solution status: optimal solution found\nobjective value:   {cost}\n{noted}"),
            Some("optimal solution found"),
        ),
        (format!("# Solution for model loss\n# Objective value = {cost:e}\n{lines}x.C -0\n"), None),
        (lines.replace(" 1\n", " 9.9999999e-01\n"), None),
    ] {
        let (found, _, said) = export.import(&text).unwrap();
        assert_eq!((&found, said.as_deref()), (&dag, status));
    }
}

#[test]
fn a_bad_solution_is_named_for_what_it_is() {
    let mut knowledge = Restrictions::none(3);
    knowledge.add(Statement::RequireAdjacency(0, 1));
    for formulation in FORMULATIONS {
        let export = three_variables(formulation, &knowledge);
        let good = export.lines(&[(0, 1), (1, 2)]);
        export.import(&good).unwrap();
        for (text, cause) in [
            (good.replacen(" 1\n", " 0.5\n", 1), "line 1: the solution is fractional"),
            (good.replacen(" 1\n", " 2\n", 1), "line 1: the solution is infeasible"),
            (good.replacen(" 1\n", " 0\n", 1), "the solution is infeasible"),
            (good.replacen(" 1\n", " nan\n", 1), "line 1: expected a column and its value"),
            (export.lines(&[(0, 1), (1, 2), (2, 0)]), "the solution is cyclic: "),
            (export.lines(&[(1, 2)]), "it breaks the knowledge"),
            (format!("x.D 1\n{good}"), "line 1: the solution does not match the map"),
            (format!("=obj= 12345\n{good}"), "its objective is 12345"),
            (format!("{good}o.B 7\n"), "two different values"),
            ("Infeasible - objective value 0\n".into(), "the model infeasible"),
            ("solution status: time limit reached\nno solution available\n".into(), "no solution"),
            ("\n".into(), "empty"),
        ] {
            let message = export.import(&text).unwrap_err().to_string();
            assert!(message.contains(cause), "{formulation:?}: {message} for {text}");
        }
    }
}

#[test]
fn a_damaged_or_newer_map_is_refused() {
    let map = three_variables(Formulation::Lifted, &Restrictions::none(3)).map;
    let text = serde_json::to_string(&map).unwrap();
    for (text, cause) in [
        (text.replace("\"format_version\":1", "\"format_version\":3"), "newer imset"),
        (text.replace("\"child\":2", "\"child\":3"), "no variable 3"),
        (text[..text.len() / 2].into(), "not the .json map"),
    ] {
        assert!(ColumnMap::parse(&text, "map").err().unwrap().to_string().contains(cause));
    }
}

#[test]
fn names_are_distinct_short_and_plain() {
    use crate::exact::model::{Column, Meaning};
    let long = "a very long question that begins as the others do";
    let variables = ["Größe", "a b", "a_b", "a b 2", "", "v", "from"].map(String::from);
    let variables =
        variables.into_iter().chain((0..6).map(|i| format!("{long} {i}"))).collect_vec();
    let all: crate::graph::VarSet = (1..variables.len()).collect();
    let columns = all.subsets().map(|set| Column { meaning: Meaning::Family(0, set), cost: 0.0 });
    let names = column_names(&columns.collect_vec(), &variables);
    assert_eq!(names[..3], ["x.Grosse", "x.Grosse.from.a_b", "x.Grosse.from.a_b_2"]);
    assert!(names.iter().all_unique());
    let is_plain = |c: char| c.is_ascii_alphanumeric() || "._".contains(c);
    assert!(names.iter().all(|name| name.len() < 100 && name.chars().all(is_plain)));
}
