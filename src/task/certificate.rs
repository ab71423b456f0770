//! A solve's certificate: the head that states question and answer, and the file. The proof itself is
//! recorded in [`proof`].

use super::plan::{Plan, Source};
use crate::data::Table;
use crate::exact::proof::{self, Recorder, spaced, units};
use crate::exact::{Problem, Solution};
use crate::outcome::{Gap, option_name};
use crate::run::{Error, Result, write_atomically};
use itertools::Itertools;
use std::path::Path;

const VERSION: u32 = 1;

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
    let score = source.table().map_or("listed".into(), |table| {
        let (function, [weights, interventions]) =
            (plan.function, design_columns(table).map(or_none));
        let name = option_name(function.score);
        format!("{name} {:?} {:?} {weights} {interventions}", function.ess, function.penalty)
    });
    let mut lines = vec![
        format!("imset-certificate {VERSION}"),
        format!("score {score}"),
        format!("max-parents {}", or_none(plan.max_parents)),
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

/// Where a saved table has the weights and the interventions. It has them even if they change nothing.
fn design_columns(table: &Table) -> [Option<usize>; 2] {
    let (design, first) = (&table.design, table.variables());
    let roles = table.schema.as_ref().map(|schema| schema.recipe.roles.clone()).unwrap_or_default();
    let has_weights = design.weights.is_some() || roles.counts.or(roles.weights).is_some();
    let has_interventions = design.interventions.is_some() || roles.interventions.is_some();
    [has_weights.then_some(first), has_interventions.then_some(first + usize::from(has_weights))]
}

fn or_none(number: Option<usize>) -> String {
    number.map_or("none".into(), |number| number.to_string())
}

/// A name with no space in it.
fn as_word(name: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_graphic() && byte != b'%' {
        true => char::from(byte).to_string(),
        false => format!("%{byte:02X}"),
    };
    name.bytes().map(spell).join("")
}
