//! A solve's certificate: the head that states question and answer, and the file. The proof itself is
//! recorded in [`proof`].

use super::plan::{Plan, Source};
use crate::data::{Column, Form, Table, WeightKind, Weights};
use crate::exact::proof::{self, Recorder, spaced, units};
use crate::exact::{Problem, Solution};
use crate::outcome::{Gap, option_name};
use crate::run::{Error, Result, write_atomically};
use crate::score::ScoreFunction;
use itertools::Itertools;
use std::path::Path;

const VERSION: u32 = 2;

/// A certificate that is being recorded.
pub struct Certificate<'a> {
    path: &'a Path,
    recorder: Recorder,
}

impl<'a> Certificate<'a> {
    /// Refuses, before any work is done, a place that cannot be written.
    pub fn begin(path: &'a Path) -> Result<Self> {
        let refusal =
            |cause: String| Error::in_file(path.display(), format!("cannot write: {cause}"));
        if path.metadata().is_ok_and(|found| !found.is_file()) {
            return Err(refusal("it is not a regular file".into()));
        }
        let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
        let recorder = Recorder::new(folder.unwrap_or(".".as_ref()));
        Ok(Self { path, recorder: recorder.map_err(|error| refusal(error.kind().to_string()))? })
    }

    /// `None` if no search of the problem can be certified.
    pub fn recorder(&self, problem: &Problem) -> Option<&Recorder> {
        obstacle(problem).is_none().then_some(&self.recorder)
    }

    /// The solution must be the recorded search's, or a better one among the same candidates.
    pub fn write(
        self,
        source: Source,
        plan: &Plan,
        problem: &Problem,
        solution: &Solution,
    ) -> Result<()> {
        if let Some(cause) = obstacle(problem) {
            return Err(Error::in_file(self.path.display(), cause));
        }
        let mut head = question(source, plan, problem);
        head.extend(source.table().into_iter().flat_map(|table| recipe(table, plan)));
        head.push(format!("given-up {}", units(problem.candidates.given_up)));
        let graph = solution.best.iter().flat_map(|(dag, _)| dag.families());
        head.extend(graph.map(|(_, parents)| format!("parents{}", spaced(parents.iter()))));
        let gap = Gap::new(solution.score(), problem.full_bound(self.recorder.bound()));
        let is_optimal = solution.best.is_some() && gap.is_closed();
        head.push(format!("claim {}\n", if is_optimal { "optimal" } else { "bound" }));
        write_atomically(self.path, |out| self.recorder.write(head.join("\n"), out))
    }
}

fn obstacle(problem: &Problem) -> Option<&'static str> {
    if problem.candidates.cut_short.is_some() {
        Some("not every parent set was scored, so there is no bound to certify")
    } else if problem.candidates.iter().any(|(_, family)| family.score.abs() > proof::LARGEST_SCORE)
    {
        Some("a local score is beyond ±1e18, which a certificate cannot hold")
    } else {
        None
    }
}

/// The lines that give the score, the variables and the constraints.
fn question(source: Source, plan: &Plan, problem: &Problem) -> Vec<String> {
    let ScoreFunction { score, ess, penalty, edge_penalty } = plan.function;
    let named = |_| option_name(score) + &numbers([ess, penalty, edge_penalty].into_iter());
    let score = source.table().map_or("listed".into(), named);
    let mut lines = vec![
        format!("imset-certificate {VERSION}"),
        format!("score {score}"),
        format!("max-parents {}", plan.max_parents.map_or("none".into(), |most| most.to_string())),
    ];
    for (variable, name) in problem.candidates.names.iter().enumerate() {
        let states = source.table().map_or(0, |table| table.columns[variable].arity());
        lines.push(format!("variable {states} {}", as_word(name)));
    }
    let knowledge = &problem.knowledge;
    let mut forbidden_arcs = knowledge.forbidden_arcs().peekable();
    for child in 0..problem.variables() {
        let forbidden = forbidden_arcs.peeking_take_while(|arc| arc.1 == child).map(|arc| arc.0);
        let required = spaced(knowledge.required_parents(child).iter());
        let neighbours = spaced(knowledge.required_neighbours(child).iter());
        lines.push(format!("knowledge{required} ;{} ;{neighbours}", spaced(forbidden)));
    }
    lines
}

/// The columns that are no variables, under the names that a saved table gives them too.
fn roles(table: &Table) -> Vec<String> {
    let design = &table.design;
    let roles = table.schema.as_ref().map(|schema| schema.recipe.roles.clone()).unwrap_or_default();
    let unnamed = |usual: &str, is_there: bool| {
        let mut names = (0..).map(|marks| usual.to_string() + &"_".repeat(marks));
        names.find(|name| !table.names().contains(name)).filter(|_| is_there)
    };
    // The weights that stand for subjects or for completions are in no column.
    let is_own = roles.counts.is_none() && roles.weights.is_none() && roles.cluster.is_none();
    let kind = design.weights.as_ref().filter(|_| is_own).map(|weights| weights.kind);
    let named = [
        ("counts", roles.counts.or(unnamed("counts", kind == Some(WeightKind::Counts)))),
        ("weights", roles.weights.or(unnamed("weights", kind == Some(WeightKind::Survey)))),
        (
            "interventions",
            roles.interventions.or(unnamed("interventions", design.interventions.is_some())),
        ),
        ("subjects", roles.cluster.or(unnamed("subject", design.subjects.is_some()))),
    ];
    let decisions = table.reading.iter().flat_map(|reading| &reading.decisions);
    let unused =
        decisions.filter(|decision| decision.leaves_out()).flat_map(|it| it.columns.clone());
    let named = named.into_iter().chain(unused.map(|name| ("unused", Some(name))));
    let line = |(role, name): (_, Option<String>)| {
        name.filter(|name| !name.is_empty()).map(|name| format!("column {role} {}", as_word(&name)))
    };
    named.filter_map(line).collect()
}

/// The lines that say how the user's table became this one.
fn recipe(table: &Table, plan: &Plan) -> Vec<String> {
    let (schema, mut lines) = (table.schema(), roles(table));
    let own_codes = schema.variables.iter().flat_map(|variable| &variable.missing_codes);
    let gaps = schema
        .recipe
        .na
        .iter()
        .chain(own_codes)
        .map(|gap| gap.trim())
        .filter(|gap| !gap.is_empty());
    lines.extend(gaps.unique().map(|gap| format!("gap {}", as_word(gap))));
    let of_kind =
        |kind| schema.variables.iter().enumerate().filter(move |(_, own)| own.kind == kind);
    for (variable, binned) in of_kind(Form::Binned) {
        lines.push(format!("cuts {variable}{}", numbers(binned.cuts.iter().copied())));
    }
    for (variable, ordinal) in of_kind(Form::Ordinal) {
        let levels = ordinal.states.iter().map(|level| as_word(level)).join(" ");
        lines.push(format!("levels {variable} {levels}"));
    }
    for derived in &plan.derived {
        lines.push(format!("derived {}{}", derived.variable, spaced(derived.from.iter())));
    }
    let unscored = &table.design.unscored;
    lines.extend((!unscored.is_empty()).then(|| format!("unscored{}", spaced(unscored.iter()))));
    lines.extend(schema.recipe.roles.cluster.map(|_| format!("size {:?}", table.size())));
    // Counts over a design effect are fractions too, but a completed table has lost its subjects.
    let is_completed =
        |own: &&Weights| own.kind == WeightKind::Expected && table.design.subjects.is_none();
    let completed = table.design.weights.iter().filter(is_completed);
    for (row, &weight) in completed.flat_map(|weights| weights.of_row.iter().enumerate()) {
        let cell = |column: &Column| match &column.values {
            Some(values) => format!("{:?}", values[row]),
            None => column.cells[row].to_string(),
        };
        let cells = table.columns.iter().map(cell).join(" ");
        lines.extend((weight > 0.0).then(|| format!("row {weight:?} {cells}")));
    }
    lines
}

fn numbers(all: impl Iterator<Item = f64>) -> String {
    all.map(|number| format!(" {number:?}")).join("")
}

/// A name with no space in it.
fn as_word(name: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_graphic() && byte != b'%' {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(spell).join("")
}
