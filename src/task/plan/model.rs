//! The score, the parent limit and the arcs that a model allows, for one input.

use crate::data::Table;
use crate::knowledge::{Restrictions, Statement};
use crate::outcome::option_name;
use crate::run::{Error, Note, NoteKind, Result, Setting, message};
use crate::score::{Candidates, Columns, Derived, Penalty, Score, ScoreFunction};
use crate::task::settings::{EdgePenalty, ParentLimit, Settings};
use itertools::Itertools;

/// Under `auto`, a regression needs this many rows for each parameter.
const ROWS_PER_PARAMETER: f64 = 3.0;

/// The score that was asked for as it applies to this table.
pub fn function_for(
    table: &Table,
    derived: &[Derived],
    settings: &Settings,
    notes: &mut Vec<Note>,
) -> ScoreFunction {
    let mut function = settings.function;
    function.edge_penalty = match settings.edge_penalty {
        Some(EdgePenalty::Given(price)) => price,
        None if function.score != Score::Auto => 0.0,
        None | Some(EdgePenalty::Auto) => {
            (varying(table).saturating_sub(derived.len() + 1).max(1) as f64).ln()
        }
    };
    if function.score == Score::Auto {
        let (score, reason) = Score::suited_to(table);
        let name = Setting::Score.to(option_name(score));
        let message = message!("{reason}, so the score is {} ({score})", name);
        notes.push(Note::new(NoteKind::ScoreChosen, message));
        function.score = score;
    }
    let score = function.score;
    let mut ignore = |value: &mut f64, setting: Setting, what: &str| {
        if std::mem::replace(value, 1.0) != 1.0 {
            let message = message!("{score} has no {what}: {} is ignored", setting);
            notes.push(Note::new(NoteKind::SettingIgnored, message));
        }
    };
    if score.definition().penalty == Penalty::None {
        ignore(&mut function.penalty, Setting::Penalty, "penalty");
    }
    if score.columns() == Columns::Measurements {
        ignore(&mut function.ess, Setting::Ess, "prior on states");
    }
    function
}

fn varying(table: &Table) -> usize {
    table.columns.iter().filter(|column| !column.is_constant()).count()
}

/// With nearly as many parameters as rows, a regression would win on noise.
pub fn cap_for(table: &Table, function: ScoreFunction, settings: &Settings) -> Option<usize> {
    // Rescaled weights may sum to a hair below a whole number.
    let most = ((table.size() / ROWS_PER_PARAMETER + 1e-9) as usize).saturating_sub(2);
    let applies = settings.function.score == Score::Auto && function.score == Score::BicG;
    (applies && most + 1 < varying(table)).then_some(most)
}

/// The lower of the stated limit and the one that the rows set.
pub fn limit_under(cap: Option<usize>, asked: ParentLimit, notes: &mut Vec<Note>) -> Option<usize> {
    let stated = match asked {
        ParentLimit::Given(limit) => limit,
        ParentLimit::Auto => None,
    };
    let Some(most) = cap.filter(|&cap| stated.is_none_or(|stated| cap < stated)) else {
        return stated;
    };
    let message =
        message!("a regression needs three rows for each parameter, so the parent limit is {most}");
    notes.push(Note::new(NoteKind::ParentLimit, message));
    Some(most)
}

/// Local scores bring their own limit, and hold no optimum for a higher one.
pub fn limit_within(
    scores: &Candidates,
    asked: ParentLimit,
    notes: &mut Vec<Note>,
) -> Option<usize> {
    let made = scores.origin.as_ref().and_then(|origin| origin.max_parents);
    let ParentLimit::Given(asked) = asked else { return made };
    let Some(made) = made.filter(|&made| asked.is_none_or(|asked| asked > made)) else {
        return asked;
    };
    let limit = Setting::MaxParents.to(made);
    let message = message!("the local scores were made with {}, so that limit holds", limit);
    notes.push(Note::new(NoteKind::ParentLimit, message));
    Some(made)
}

/// A conditional Gaussian model has no arc from a measurement into a discrete variable.
pub fn with_model(
    mut knowledge: Restrictions,
    names: &[String],
    measured: &[usize],
    score: Score,
) -> Result<Restrictions> {
    if score.definition().distributions.allows_every_arc {
        return Ok(knowledge);
    }
    let discrete = (0..names.len()).filter(|v| measured.binary_search(v).is_err()).collect_vec();
    for (&parent, &child) in measured.iter().cartesian_product(&discrete) {
        if knowledge.requires_edge(parent, child) && !knowledge.allows_arc(child, parent) {
            let [parent, child] = [parent, child].map(|v| &names[v]);
            return Err(Error::infeasible(message!(
                "the knowledge requires `{parent}` -> `{child}`, but under this score a measurement \
                 is no parent of a discrete variable; {} allows it",
                Setting::Score.to("mixed")
            )));
        }
        knowledge.add(Statement::ForbidArc(parent, child));
    }
    Ok(knowledge)
}
