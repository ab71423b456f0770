//! The rows that tell of an effect, and the adjusters that those rows allow.

use super::auxiliary::add_auxiliaries;
use super::frame::{Frame, Variable};
use super::identify::{Adjustment, Diagram};
use super::study::{Drawn, Study};
use super::terms::ROWS_PER_TERM;
use crate::data::WeightKind;
use crate::graph::VarSet;
use crate::run::{Error, Result, message, quoted};
use itertools::Itertools;

/// The most straight terms up to which an adjuster that is not needed enters, and the most at all.
const MOST_OPTIONAL: usize = 300;
const MOST_TERMS: usize = 2000;
/// Further lags that are not needed are joined only if this share of the rows has them.
const FEWEST_WITH_LAGS: f64 = 1.0 / 3.0;

pub struct Selection {
    pub frame: Frame,
    /// With any that do not vary in these rows, and so are not in the frame.
    pub adjusters: VarSet,
    /// Those that the rows are too few for.
    pub left_out: VarSet,
}

/// One effect, and the rows to estimate it from.
pub struct Selector<'a> {
    pub study: &'a Study<'a>,
    pub diagram: &'a Diagram,
    pub drawn: &'a Drawn<'a>,
    pub cause: usize,
    pub outcome: usize,
}

impl Selector<'_> {
    pub fn select(&self, adjustment: &Adjustment) -> Result<Selection> {
        let (places, depth) = self.places(adjustment);
        let rows = places.iter().map(|&place| self.drawn.rows[place]).collect_vec();
        let mut frame = self.empty_frame(&places);
        let (weights, subjects) = (frame.weights.clone(), frame.subjects.clone());
        let read = |variable: usize| {
            let found = self.study.variable(variable, &rows, &weights);
            let is_trait = subjects.as_ref().is_some_and(|all| is_trait(&found.values, all));
            Variable { is_trait, is_minor: adjustment.earlier.contains(variable), ..found }
        };
        let ends = [self.cause, self.outcome].map(read);
        if let Some(constant) = ends.iter().find(|variable| !variable.varies()) {
            return Err(Error::input(message!(
                "{} does not vary in the {} rows that tell of this effect",
                quoted(&constant.name),
                rows.len().to_string()
            )));
        }
        let known = ends[1].where_known(&weights);
        let (size, units) = (known.iter().sum::<f64>(), frame.subjects_in(&known));
        // The terms so far, and those of them that are constant in each subject.
        let count = |of: &[(usize, Variable)]| {
            let all = of.iter().map(|(_, variable)| variable).chain([&ends[0]]);
            let widths = all.map(|variable| (variable.width(), variable.is_trait));
            widths.fold((1, 1), |(all, traits), (n, is)| (all + n, traits + n * usize::from(is)))
        };
        let mut taken = adjustment.needed.iter().map(|v| (v, read(v))).collect_vec();
        self.check_room(count(&taken), size.min(frame.individuals(&known)), units)?;
        for set in [&adjustment.helpful, &adjustment.earlier] {
            let before = taken.len();
            let is_joined = |&variable: &usize| self.study.unrolled.nodes[variable].steps <= depth;
            taken.extend(set.iter().filter(is_joined).take(MOST_OPTIONAL).map(|v| (v, read(v))));
            if units.is_some_and(|units| count(&taken).1 as f64 * ROWS_PER_TERM > units as f64) {
                let offered = taken.split_off(before);
                taken.extend(offered.into_iter().filter(|(_, variable)| !variable.is_trait));
            }
            let terms = count(&taken).0;
            if terms > MOST_OPTIONAL || terms as f64 * ROWS_PER_TERM > size {
                taken.truncate(before);
            }
        }
        taken.sort_by_key(|&(variable, _)| variable);
        let adjusters: VarSet = taken.iter().map(|&(variable, _)| variable).collect();
        frame.variables =
            taken.into_iter().map(|(_, found)| found).filter(Variable::varies).collect();
        frame.cause = frame.variables.len();
        frame.variables.extend(ends);
        add_auxiliaries(&mut frame, self.others(&adjusters).into_iter().map(read));
        let is_in_table = |&variable: &usize| variable < self.study.table.variables();
        let wanted = adjustment.helpful.iter().chain(adjustment.earlier.iter().filter(is_in_table));
        let left_out = wanted.filter(|&variable| !adjusters.contains(variable)).collect();
        Ok(Selection { frame, adjusters, left_out })
    }

    /// The places among the drawn rows of those that count, and how many further lags they all have.
    fn places(&self, adjustment: &Adjustment) -> (Vec<usize>, usize) {
        let (study, rows) = (self.study, &self.drawn.rows);
        let depth =
            |set: &VarSet| set.iter().map(|v| study.unrolled.nodes[v].steps).max().unwrap_or(0);
        let places = |depth: usize| {
            let is_disturbed =
                |row: usize| adjustment.pathway.iter().any(|v| study.was_set(v, row));
            let counts = |&row: &usize| study.before(row, depth).is_some() && !is_disturbed(row);
            (rows.iter().positions(counts).collect_vec(), depth)
        };
        let needed = places(depth(&adjustment.needed));
        let deeper = (needed.1 + 1..=depth(&adjustment.helpful)).rev().map(places);
        let has_rows = |deeper: &(Vec<usize>, usize)| {
            deeper.0.len() as f64 >= FEWEST_WITH_LAGS * needed.0.len() as f64
        };
        deeper.into_iter().find(has_rows).unwrap_or(needed)
    }

    /// Errors by subject take the place of the discount that the scores put on a subject's rows.
    fn empty_frame(&self, places: &[usize]) -> Frame {
        let design = &self.drawn.design;
        let design_effect = design.effect.unwrap_or(1.0);
        let subjects = design.units().map(|all| places.iter().map(|&at| all[at]).collect_vec());
        Frame {
            variables: Vec::new(),
            cause: 0,
            weights: places.iter().map(|&at| design.weight(at) * design_effect).collect(),
            is_counted: design.weights.as_ref().is_none_or(|w| w.kind != WeightKind::Survey),
            subjects: subjects.filter(|subjects| !subjects.iter().all_equal()),
            design_effect,
        }
    }

    fn check_room(
        &self,
        (terms, traits): (usize, usize),
        size: f64,
        units: Option<usize>,
    ) -> Result<()> {
        let name = quoted(self.study.name(self.cause));
        if terms > MOST_TERMS {
            let cause = message!(
                "{} and its parents need {terms} terms, and the limit is {MOST_TERMS}",
                name
            );
            return Err(Error::too_large(cause));
        }
        let (needed, found) = match units {
            Some(units) if units <= traits => (traits, format!("{units} subjects")),
            _ if size < terms as f64 + 1.0 => (terms, format!("{size:.0} rows")),
            _ => return Ok(()),
        };
        Err(Error::input(message!(
            "{found} are too few for the {needed} terms of {} and its parents",
            name
        )))
    }

    /// The table's variables outside the regression, its neighbours in the graph first.
    fn others(&self, adjusters: &VarSet) -> Vec<usize> {
        let inside = adjusters.with(self.cause).with(self.outcome);
        let is_other = |&v: &usize| !inside.contains(v) && !self.diagram.derived.contains(v);
        let mut others = (0..self.study.table.variables()).filter(is_other).collect_vec();
        others.sort_by_cached_key(|&other| !self.diagram.graph.around(other).intersects(&inside));
        others
    }
}

fn is_trait(values: &[f64], subjects: &[u32]) -> bool {
    let mut firsts = vec![None; subjects.iter().max().map_or(0, |&last| last as usize + 1)];
    let mut known = values.iter().zip(subjects).filter(|(value, _)| !value.is_nan());
    known.all(|(&value, &subject)| *firsts[subject as usize].get_or_insert(value) == value)
}
