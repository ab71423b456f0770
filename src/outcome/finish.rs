//! The one way from what a learner found to a result. Only this file can make or alter an
//! [`Outcome`].

use super::check::{Truth, check};
use super::{ArcStrength, Assumed, Finding, Found, Marks, Provenance, Record, resting_on};
use crate::data::{Reading, Schema};
use crate::graph::{Dag, Pdag, VarSet};
use crate::knowledge::Restrictions;
use crate::run::{Control, Phase, Result};
use crate::score::directed_by_scores;
use rustc_hash::FxHashSet;

/// A learned network, with what is known about its quality.
#[derive(Debug, Clone)]
pub struct Outcome(Record);

#[doc(hidden)]
impl std::ops::Deref for Outcome {
    type Target = Record;

    fn deref(&self) -> &Record {
        &self.0
    }
}

/// What a learner was asked.
pub struct Question<'a> {
    pub variables: Vec<String>,
    pub provenance: Provenance,
    pub reading: Option<Reading>,
    pub schema: Option<Schema>,
    /// `None` where nothing is left to score a graph by, as for the shards of a bootstrap.
    pub truth: Option<Truth<'a>>,
    /// The sets of variables that experiments set.
    pub regimes: &'a [VarSet],
    /// What the user stated.
    pub stated: &'a Restrictions,
    /// The same, and the arcs that the score's model rules out.
    pub knowledge: &'a Restrictions,
    /// For the [`Marks`] of these names.
    pub statements: Vec<String>,
    pub tiers: Vec<Vec<usize>>,
}

/// Checks an answer against its question, and says why its edges point as they do.
pub fn finish(found: Found, question: Question, control: &Control) -> Result<Outcome> {
    let meter = control.meter(Phase::Checking);
    let Question { mut provenance, truth, regimes, stated, knowledge, .. } = question;
    provenance.extra.extend(found.settings);
    provenance.max_parents = found.max_parents.unwrap_or(provenance.max_parents);
    let mut record = Record {
        status: found.status,
        score: found.score,
        bound: found.bound,
        variables: question.variables,
        dag: found.dag,
        essential: found.essential,
        marks: Marks {
            missingness_edges: found.missingness_edges,
            missingness_directions: found.missingness_directions,
            statements: question.statements,
            tiers: question.tiers,
            ..Marks::default()
        },
        provenance,
        stats: found.stats,
        reading: question.reading,
        schema: question.schema,
        notes: found.notes,
        findings: found.findings,
        lacks_certificate: found.lacks_certificate,
    };
    check(&record, truth, found.completed.as_ref(), knowledge, regimes)?;
    let unscored = &record.schema.as_ref().map(Schema::unscored).unwrap_or_default();
    direct_by_time(&mut record, unscored);

    let Record { marks, essential, dag, provenance, .. } = &mut record;
    let implied = |known: &Restrictions| {
        if known.is_empty() { Vec::new() } else { known.implied_arrows(essential) }
    };
    marks.knowledge_arrows = implied(stated);
    let is_unexplained = |arrow: &(usize, usize)| !marks.knowledge_arrows.contains(arrow);
    marks.model_arrows = implied(knowledge).into_iter().filter(is_unexplained).collect();
    if !knowledge.is_empty() {
        let mut shown = essential.clone();
        marks.directed_lines().for_each(|(from, to)| shown.set_arrow(from, to));
        marks.assumed = Some(assumed(&shown, regimes, unscored, stated, knowledge));
    }
    if let Some(dag) = dag {
        marks.required_edges = dag.arcs().filter(|&(a, b)| stated.requires_edge(a, b)).collect();
        marks.experiment_arrows = experiment_arrows(dag, essential, regimes, unscored);
        if let (Some(Truth::Scores(scores)), None) = (truth, provenance.function) {
            let arrows = directed_by_scores(scores, dag, essential);
            marks.score_arrows = arrows.into_iter().filter(is_unexplained).collect();
        }
    }
    draw_derived(&mut record);
    drop(meter);
    record.stats.profile = control.profile();
    Ok(Outcome(record))
}

/// Time directs the edges of lags, so those are arrows of the class itself, and nobody's knowledge.
fn direct_by_time(record: &mut Record, unscored: &VarSet) {
    if unscored.is_empty() {
        return;
    }
    record.provenance.with_knowledge &= !record.marks.statements.is_empty();
    record.essential.direct_away_from(unscored);
    for finding in &mut record.findings {
        if let Finding::Ranking(ranking) = finding {
            ranking.classes.iter_mut().for_each(|class| class.essential.direct_away_from(unscored));
        }
    }
}

/// Each of time, the stated knowledge and the model's holds those before it.
fn assumed(
    shown: &Pdag,
    regimes: &[VarSet],
    unscored: &VarSet,
    stated: &Restrictions,
    with_model: &Restrictions,
) -> Assumed {
    let mut seen = FxHashSet::default();
    let mut further = |allows: &dyn Fn(usize, usize) -> bool| {
        resting_on(shown, regimes, allows).into_iter().filter(|&arrow| seen.insert(arrow)).collect()
    };
    Assumed {
        time: further(&|_, to| !unscored.contains(to)),
        knowledge: further(&|from, to| stated.allows_arc(from, to)),
        model: further(&|from, to| with_model.allows_arc(from, to)),
    }
}

/// Their arcs add nothing to a score, and no parent limit or class speaks of them.
fn draw_derived(record: &mut Record) {
    let derived = record.provenance.derived.iter();
    for (from, to) in derived.flat_map(|to| to.from.iter().map(|from| (from, to.variable))) {
        record.essential.set_arrow(from, to);
        record.dag.iter_mut().for_each(|dag| dag.add_arc(from, to));
        for finding in &mut record.findings {
            match finding {
                Finding::Ranking(ranking) => ranking.classes.iter_mut().for_each(|class| {
                    class.dag.add_arc(from, to);
                    class.essential.set_arrow(from, to);
                }),
                Finding::BeyondLimit(beyond) => beyond.dag.add_arc(from, to),
                Finding::Bootstrap(bootstrap) => {
                    let pair = |arc: &&mut ArcStrength| {
                        [(from, to), (to, from)].contains(&(arc.from, arc.to))
                    };
                    for arc in bootstrap.strengths.iter_mut().filter(pair) {
                        (arc.strength, arc.direction) = (1.0, f64::from(arc.to == to));
                    }
                }
                _ => {}
            }
        }
    }
}

/// The arrows that would be lines without the experiments.
fn experiment_arrows(
    dag: &Dag,
    essential: &Pdag,
    regimes: &[VarSet],
    unscored: &VarSet,
) -> Vec<(usize, usize)> {
    if regimes.is_empty() {
        return Vec::new();
    }
    let mut unaided = Pdag::essential(dag);
    unaided.direct_away_from(unscored);
    essential.arrows().filter(|&(from, to)| unaided.has_line(from, to)).collect()
}

impl Outcome {
    /// A result as a file holds it. The table that it was checked against is gone.
    pub(crate) fn stored(record: Record) -> Self {
        Self(record)
    }

    /// A graph with no claim, whose fields a test may then set.
    #[cfg(test)]
    pub(crate) fn of(variables: &[String], dag: &Dag) -> Self {
        let none = &Restrictions::none(variables.len());
        let found = Found::new(Some(dag.clone()), Pdag::essential(dag));
        finish(found, Question::bare(variables.into(), none), &Control::default()).unwrap()
    }
}

#[cfg(test)]
impl std::ops::DerefMut for Outcome {
    fn deref_mut(&mut self) -> &mut Record {
        &mut self.0
    }
}

#[cfg(test)]
impl<'a> Question<'a> {
    /// With no input and no settings.
    pub fn bare(variables: Vec<String>, knowledge: &'a Restrictions) -> Self {
        Self {
            variables,
            provenance: Provenance::default(),
            reading: None,
            schema: None,
            truth: None,
            regimes: &[],
            stated: knowledge,
            knowledge,
            statements: Vec::new(),
            tiers: Vec::new(),
        }
    }
}
