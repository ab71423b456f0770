//! From a cause, an outcome and a graph to the estimates.

use super::answer::{Effect, Estimate, Method, Scale};
use super::caveats::caveats;
use super::contrast::{Contrast, contrasts};
use super::estimate::{Figure, figures};
use super::frame::Frame;
use super::gaps::{impute, needs_filling};
use super::identify::{Adjustment, Diagram, MOST_POSSIBILITIES, Possibility};
use super::model::Model;
use super::selection::{Selection, Selector};
use super::study::{Drawn, Study, levels};
use super::terms::{Planner, Term, Terms};
use crate::data::Table;
use crate::graph::VarSet;
use crate::run::{
    Control, Error, Message, Note, NoteKind, Result, Setting, message, quoted, seeded,
};
use itertools::Itertools;

/// The imputations' stream of random numbers, which no replicate has.
const IMPUTING: u64 = u64::MAX;

pub struct Question<'a> {
    pub(super) study: Study<'a>,
    cause: usize,
    outcome: usize,
    contrasts: Vec<Contrast>,
    /// The outcome's states that occur. A measurement has one, with no name.
    states: Vec<(usize, Option<String>)>,
    pub(super) seed: u64,
}

/// The estimates under one possibility, by contrast and then by state.
pub(super) struct Answer {
    pub estimates: Vec<Estimate>,
    method: Option<Method>,
    notes: Vec<Note>,
}

/// What one frame gives, by contrast and then by response.
struct Analysis {
    figures: Vec<Figure>,
    terms: Vec<Term>,
    rows: f64,
    imputations: usize,
    notes: Vec<Note>,
}

impl<'a> Question<'a> {
    /// `values` are the cause's before and after, as the user wrote them.
    pub fn new(
        table: &'a Table,
        [cause, outcome]: [usize; 2],
        values: [Option<&str>; 2],
        seed: u64,
    ) -> Result<Self> {
        let study = Study::new(table, cause, outcome, values);
        let seen = |variable: usize| {
            let study = &study;
            (0..table.rows()).map(move |row| study.value(variable, row)).filter(|v| !v.is_nan())
        };
        for (variable, lacks) in [(cause, "its effect"), (outcome, "an effect on it")] {
            if seen(variable).all_equal() {
                let name = quoted(study.name(variable));
                let cause = message!("{} does not vary, so the rows say nothing of {lacks}", name);
                return Err(Error::input(cause));
            }
        }
        let contrasts =
            contrasts(&study.columns[cause], levels(table, cause), seen(cause), values)?;
        let states = match &study.columns[outcome].states[..] {
            [] => vec![(0, None)],
            names => {
                let seen = seen(outcome).map(|state| state as usize).unique().sorted();
                seen.map(|state| (state, Some(names[state].clone()))).collect()
            }
        };
        Ok(Self { study, cause, outcome, contrasts, states, seed })
    }

    /// From all the rows, with the graph as given.
    pub fn effect(&self, diagram: &Diagram, control: &Control) -> Result<Effect> {
        let (possibilities, answers) =
            self.answers(diagram, &Drawn::whole(self.study.table), control)?;
        let estimated = || answers.iter().filter(|answer| answer.method.is_some());
        let is_unknown = |answer: &Answer| answer.estimates.iter().all(|e| e.estimate.is_nan());
        if let Some(why) = estimated().find_map(|answer| answer.notes.last())
            && estimated().all(is_unknown)
        {
            return Err(Error::input(why));
        }
        let name = |variable: usize| self.study.name(variable).to_string();
        let directed = possibilities.iter().flat_map(|found| &found.directions);
        let others = directed.map(|&(from, to)| if from == self.cause { to } else { from });
        let scale = match (&self.states[0].1, levels(self.study.table, self.outcome)) {
            (Some(_), _) => Scale::Probability,
            (None, []) => Scale::Mean,
            (None, _) => Scale::MeanRank,
        };
        Ok(Effect {
            format_version: 1,
            cause: name(self.cause),
            outcome: name(self.outcome),
            scale,
            identified: possibilities.len() == 1,
            open_edges: others.unique().map(|other| (name(self.cause), name(other))).collect(),
            estimates: answers.iter().flat_map(|answer| answer.estimates.clone()).collect(),
            notes: answers.iter().flat_map(|answer| answer.notes.clone()).unique().collect(),
            methods: answers.into_iter().map(|answer| answer.method).collect(),
            relearned: Vec::new(),
        })
    }

    pub(super) fn answers(
        &self,
        diagram: &Diagram,
        drawn: &Drawn,
        control: &Control,
    ) -> Result<(Vec<Possibility>, Vec<Answer>)> {
        let (study, cause, outcome) = (&self.study, self.cause, self.outcome);
        let diagram = &study.unrolled.diagram(diagram);
        let possibilities = diagram.possibilities(cause, outcome).ok_or_else(|| {
            Error::too_large(message!(
                "the lines from {} to {} leave over {MOST_POSSIBILITIES} possible effects; direct some with {}",
                quoted(study.name(cause)),
                self.names(diagram.graph.neighbours(cause)),
                Setting::Knowledge
            ))
        })?;
        let selector = Selector { study, diagram, drawn, cause, outcome };
        let answer = |(possibility, number): (&Possibility, usize)| {
            control.check("estimating the effect")?;
            let mut answer = match &possibility.adjustment {
                Some(adjustment) => self.adjusted(&selector, adjustment, control)?,
                None => self.no_effect(),
            };
            let arrow = |&(from, to): &(usize, usize)| {
                format!("{} -> {}", study.name(from), study.name(to))
            };
            let directions = possibility.directions.iter().map(arrow).join(", ");
            for estimate in &mut answer.estimates {
                (estimate.possibility, estimate.directions) = (number, directions.clone());
            }
            Ok(answer)
        };
        let answers = possibilities.iter().zip(1..).map(answer).collect::<Result<_>>()?;
        Ok((possibilities, answers))
    }

    fn no_effect(&self) -> Answer {
        let zero = Figure { estimate: 0.0, variance: 0.0, degrees: f64::INFINITY, share_left: 1.0 };
        Answer {
            estimates: self.estimates(&VarSet::new(), |_, _| (zero, 1.0)),
            method: None,
            notes: Vec::new(),
        }
    }

    /// With the whole adjustment or, if that determines the cause, with the sparing one.
    fn adjusted(
        &self,
        selector: &Selector,
        adjustment: &Adjustment,
        control: &Control,
    ) -> Result<Answer> {
        let unknowns =
            |answer: &Answer| answer.estimates.iter().filter(|e| e.estimate.is_nan()).count();
        let whole = self.estimated(selector, adjustment, control)?;
        let Some(needed) = adjustment.sparing.clone().filter(|_| unknowns(&whole) > 0) else {
            return Ok(whole);
        };
        let (helpful, earlier) = Default::default();
        let sparing = Adjustment { needed, helpful, earlier, ..adjustment.clone() };
        let mut sparing = self.estimated(selector, &sparing, control)?;
        let name = self.study.name(self.cause);
        let words = message!(
            "what comes before {} determines it, so only the outcome's other causes are adjusted for",
            quoted(name)
        );
        sparing.notes.insert(0, Note::new(NoteKind::Adjustment, words).about([name]));
        Ok(if unknowns(&sparing) < unknowns(&whole) { sparing } else { whole })
    }

    fn estimated(
        &self,
        selector: &Selector,
        adjustment: &Adjustment,
        control: &Control,
    ) -> Result<Answer> {
        let Selection { frame, adjusters, left_out } = &selector.select(adjustment)?;
        let mut analysis = self.analyse(frame, control)?;
        let (cause, outcome) = (&frame.variables[frame.cause], &frame.variables[frame.outcome()]);
        let responses = outcome.states.len().max(1);
        let estimates = self.estimates(adjusters, |contrast, state| {
            let per = if self.contrasts[contrast].ends.is_some() { 1.0 } else { cause.scale };
            (analysis.figures[contrast * responses + state], outcome.scale / per)
        });
        if !left_out.is_empty() {
            let words = message!(
                "the rows are too few to adjust for {} as well, which the graph does not require",
                self.names(left_out)
            );
            let names = left_out.iter().map(|variable| self.study.name(variable));
            analysis.notes.insert(0, Note::new(NoteKind::Adjustment, words).about(names));
        }
        let method = Some(self.method(frame, &analysis, adjustment));
        Ok(Answer { estimates, method, notes: analysis.notes })
    }

    /// The terms are chosen once, on the first completed frame.
    fn analyse(&self, frame: &Frame, control: &Control) -> Result<Analysis> {
        let (mut settled, mut described) = (None::<Terms>, (Vec::new(), 0.0));
        let mut last = None;
        let mut analyse = |frame: &Frame| {
            let weights = &frame.variables[frame.outcome()].where_known(&frame.weights);
            let planner = Planner { frame, weights, cause: Some(frame.cause) };
            let terms =
                settled.take().unwrap_or_else(|| planner.terms(&(0..frame.cause).collect_vec()));
            let model = Model::fit(frame, &terms, frame.outcome(), weights);
            settled = Some(model.settled(&terms));
            let found = figures(frame, &model, weights, &self.contrasts);
            described = (model.terms, frame.individuals(weights));
            found
        };
        let draws = match needs_filling(frame) {
            true => impute(frame, &mut seeded(self.seed, IMPUTING), control, |completed| {
                last.get_or_insert_with(|| completed.clone());
                analyse(completed)
            })?,
            false => vec![analyse(frame)],
        };
        let pooled = |place: usize| Figure::pooled(&draws.iter().map(|d| d[place]).collect_vec());
        let figures = (0..draws[0].len()).map(pooled).collect_vec();
        let (completed, (terms, rows)) = (last.as_ref().unwrap_or(frame), described);
        let each = self.contrasts.iter().zip(figures.chunks(figures.len() / self.contrasts.len()));
        let notes =
            each.flat_map(|(asked, found)| caveats(completed, asked, found, &terms)).collect();
        let imputations = if last.is_some() { draws.len() } else { 0 };
        Ok(Analysis { figures, terms, rows, imputations, notes })
    }

    /// `figure` gives that of a contrast and a state, and the size of its unit.
    fn estimates(
        &self,
        adjusters: &VarSet,
        figure: impl Fn(usize, usize) -> (Figure, f64),
    ) -> Vec<Estimate> {
        let estimate =
            |((place, contrast), (state, name)): ((usize, &Contrast), &(usize, Option<String>))| {
                let (figure, unit) = figure(place, *state);
                let (estimate, standard_error) =
                    (unit * figure.estimate, unit * figure.variance.sqrt());
                Estimate {
                    possibility: 1,
                    directions: String::new(),
                    adjust_for: adjusters.iter().map(|v| self.study.name(v).into()).collect(),
                    contrast: contrast.name.clone(),
                    state: name.clone(),
                    estimate,
                    standard_error,
                    interval: [-1.0, 1.0]
                        .map(|side| estimate + side * figure.quantile() * standard_error),
                    degrees_of_freedom: figure.degrees,
                }
            };
        self.contrasts.iter().enumerate().cartesian_product(&self.states).map(estimate).collect()
    }

    fn method(&self, frame: &Frame, analysis: &Analysis, adjustment: &Adjustment) -> Method {
        let (terms, design) = (&analysis.terms, &self.study.table.design);
        let adjusters = |is_such: &dyn Fn(&Term, usize) -> bool| {
            let such = (0..frame.cause).filter(|&v| terms.iter().any(|term| is_such(term, v)));
            such.map(|variable| frame.variables[variable].name.clone()).collect()
        };
        Method {
            has_path: adjustment.has_path,
            not_adjusted_for: adjustment
                .children
                .iter()
                .map(|v| self.study.name(v).into())
                .collect(),
            rows: analysis.rows.round() as u64,
            is_weighted: !frame.is_counted,
            clusters: frame.subjects_in(&frame.weights),
            is_series: design.units() != design.subjects.as_deref(),
            has_gaps: frame.variables.iter().any(|variable| variable.has_gaps()),
            imputations: analysis.imputations,
            auxiliaries: frame.variables[frame.outcome() + 1..]
                .iter()
                .map(|v| v.name.clone())
                .collect(),
            curved: adjusters(&|term, v| term.shape_of(v).is_some_and(|shape| shape.is_curved())),
            modifiers: adjusters(&|term, v| {
                term.shape_of(v).and(term.shape_of(frame.cause)).is_some()
            }),
            terms: terms.iter().skip(1).map(|term| term.spelled(frame)).collect(),
        }
    }

    fn names(&self, variables: &VarSet) -> Message {
        Message::join(variables.iter().map(|variable| quoted(self.study.name(variable))), ", ")
    }
}
