//! What one variable does to another.

mod replicates;
#[cfg(test)]
mod tests;

pub use crate::analysis::effect::{Effect, Estimate, Relearned};

use super::Settings;
use crate::analysis::effect::{Diagram, Question};
use crate::data::Table;
use crate::graph::{Graph, NameIndex, suggestion};
use crate::knowledge::Restrictions;
use crate::run::{Control, Error, Message, Result, Setting, message, quoted};
use crate::score::Derived;

/// Which effect to estimate.
#[derive(Debug, Clone)]
pub struct EffectOptions {
    cause: String,
    outcome: String,
    from: Option<String>,
    to: Option<String>,
    replicates: Option<usize>,
    seed: Option<u64>,
}

impl EffectOptions {
    /// The effect of one unit more of a measurement, or of each state against the first.
    pub fn new(cause: impl Into<String>, outcome: impl Into<String>) -> Self {
        let (cause, outcome) = (cause.into(), outcome.into());
        Self { cause, outcome, from: None, to: None, replicates: None, seed: None }
    }

    /// The cause's state, level or number before the change. A number needs [`to`](Self::to) as well.
    pub fn from(self, value: impl Into<String>) -> Self {
        Self { from: Some(value.into()), ..self }
    }

    /// The same after the change.
    pub fn to(self, value: impl Into<String>) -> Self {
        Self { to: Some(value.into()), ..self }
    }

    /// Also learns the graph again from this many resampled tables, for an interval that does not
    /// take it as given.
    pub fn replicates(self, count: usize) -> Self {
        Self { replicates: Some(count), ..self }
    }

    /// Of the imputations and the resamples, in place of the settings' seed.
    pub fn seed(self, seed: u64) -> Self {
        Self { seed: Some(seed), ..self }
    }

    /// Refuses values that are out of range, before any input is read.
    pub fn check(&self) -> Result<()> {
        self.replicates.iter().try_for_each(|&count| Setting::Replicates.check(count as f64))
    }
}

/// The mean change in the outcome if the cause were changed: the graph says what to adjust for, and
/// the table's rows give the estimate. Where the graph's lines leave it open, each possibility has one.
///
/// A result is taken as it is printed, and any other graph as it is drawn, so every arc of a DAG
/// counts. The settings' knowledge directs lines, and its tiers take the place of a result's. The
/// other settings serve the replicates, and a result brings its own for those that are not set.
///
/// ```
/// use imset::{Control, EffectOptions, Graph, ReadOptions, Settings, Table};
///
/// let control = Control::default();
/// let table = Table::read("data/garden.csv", &ReadOptions::default(), &control)?;
/// let (graph, asked) = (Graph::read("models/garden.bif")?, EffectOptions::new("Soil", "Harvest"));
/// let found = imset::effect(&graph, &table, &asked, &Settings::default(), &control)?;
/// assert!(found.is_identified());
/// assert_eq!(found.estimates()[0].adjust_for, ["Rain", "Warmth", "Watering"]);
/// # Ok::<(), imset::Error>(())
/// ```
pub fn effect(
    graph: &Graph,
    table: &Table,
    asked: &EffectOptions,
    settings: &Settings,
    control: &Control,
) -> Result<Effect> {
    asked.check()?;
    let table = match graph.result().filter(|_| !settings.is_given(Setting::Score)) {
        Some(result) => table.as_learned(result, control)?,
        None => table.for_score(settings.function.score, control)?,
    };
    let settings = graph.result().into_iter().fold(settings.clone(), Settings::scored_like);
    let settings = &asked.seed.into_iter().fold(settings, Settings::seed);
    let (names, derived) = (table.names(), graph.derived(table)?);
    let ends = ends(asked, &names, &derived)?;
    let values = [asked.from.as_deref(), asked.to.as_deref()];
    let question = Question::new(table, ends, values, settings.seed)?;
    let known = settings.knowledge.as_ref().map(|knowledge| knowledge.resolve(&names, None));
    let (known, warnings) = known.transpose()?.unzip();
    let diagram = diagram(graph, &names, &derived, known.as_ref())?;
    let mut effect = question.effect(&diagram, control)?;
    effect.notes.extend(warnings.into_iter().flatten());
    if let Some(count) = asked.replicates {
        let diagrams = replicates::diagrams(graph, table, &diagram, settings, count, control)?;
        question.add_replicates(&mut effect, &diagrams, count, control)?;
    }
    Ok(effect)
}

/// The numbers of the cause and the outcome.
fn ends(asked: &EffectOptions, names: &[String], derived: &[Derived]) -> Result<[usize; 2]> {
    let index = NameIndex::new(names);
    let find = |name: &str, setting: Setting| {
        index.find(name).ok_or_else(|| {
            let nearest = suggestion(name, names.iter());
            Error::usage(message!("{}: there is no variable {}{nearest}", setting, quoted(name)))
        })
    };
    let (cause, outcome) =
        (find(&asked.cause, Setting::Cause)?, find(&asked.outcome, Setting::Outcome)?);
    if cause == outcome {
        let fact = message!("{} and {} are the same variable", Setting::Cause, Setting::Outcome);
        return Err(Error::usage(fact));
    }
    if let Some(Derived { from, .. }) = derived.iter().find(|found| found.variable == cause) {
        return Err(Error::usage(message!(
            "{} is derived from {}, so it cannot change alone. Take a source as the cause, or learn \
             the graph again with a source in a later tier, or left out by {}",
            quoted(&names[cause]),
            Message::join(from.iter().map(|source| quoted(&names[source])), ", "),
            Setting::Exclude
        )));
    }
    Ok([cause, outcome])
}

/// The graph over the table's variables, with what the knowledge adds to it.
fn diagram(
    graph: &Graph,
    names: &[String],
    derived: &[Derived],
    known: Option<&Restrictions>,
) -> Result<Diagram> {
    let mut diagram = Diagram::new(graph.printed_over(names)?);
    diagram.derived = Derived::variables(derived);
    if let Some(result) = graph.result() {
        let index = NameIndex::new(names);
        for (tier, members) in result.marks.tiers.iter().enumerate() {
            let members =
                members.iter().filter_map(|&member| index.find(&result.variables[member]));
            members.for_each(|member| diagram.tiers[member] = Some(tier));
        }
    }
    diagram.graph.apply_meek_rules();
    if let Some(known) = known {
        for (from, to) in known.implied_arrows(&diagram.graph) {
            diagram.graph.set_arrow(from, to);
        }
        let is_forbidden = |&(from, to): &(usize, usize)| {
            !known.allows_arc(from, to) && !diagram.derived.contains(to)
        };
        if let Some((from, to)) = diagram.graph.arrows().find(is_forbidden) {
            let (from, to) = (quoted(&names[from]), quoted(&names[to]));
            let cause =
                message!("the graph needs {} -> {}, which the knowledge rules out", from, to);
            return Err(Error::in_file(&graph.file, cause));
        }
        if !known.tiers().is_empty() {
            diagram.tiers.fill(None);
            for (tier, found) in known.tiers().iter().enumerate() {
                found.members.iter().for_each(|&member| diagram.tiers[member] = Some(tier));
            }
        }
    }
    match diagram.graph.extension() {
        Some(_) => Ok(diagram),
        None => {
            Err(Error::in_file(&graph.file, "no DAG keeps this graph's arrows and the knowledge"))
        }
    }
}
