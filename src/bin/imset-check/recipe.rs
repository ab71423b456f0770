//! What a certificate says of how the user's table became the one that was scored.

use super::lines::{Lines, Result, Words};
use std::collections::BTreeMap;

/// Version 1 gives a column's place, and version 2 its name.
#[derive(Clone, PartialEq)]
pub enum Place {
    At(usize),
    Named(String),
}

/// The maps are by variable.
#[derive(Default)]
pub struct Recipe {
    /// The table's column that has each row's weight…
    pub weights: Option<Place>,
    /// …and whether those are scaled to their effective size.
    pub is_survey: bool,
    /// The column that lists the variables set in each row.
    pub interventions: Option<Place>,
    pub subjects: Option<String>,
    pub unused: Vec<String>,
    /// Cells that mark a gap, beside the usual ones.
    pub gaps: Vec<String>,
    /// Where numbers were cut into bins, each closed on the right.
    pub cuts: BTreeMap<usize, Vec<f64>>,
    /// An ordinal's levels, which count as 1, 2 and so on.
    pub levels: BTreeMap<usize, Vec<String>>,
    /// The sources of a column that took no part in the search.
    pub derived: BTreeMap<usize, Vec<usize>>,
    /// Variables that have no parent and no score, such as lags.
    pub unscored: Vec<usize>,
    /// What the rows count as, where subjects repeat.
    pub size: Option<f64>,
    /// The rows as EM completed them: a weight, and each variable's number or state.
    pub completed: Vec<(f64, Vec<f64>)>,
}

fn rest<T>(words: &mut Words, mut read: impl FnMut(&mut Words) -> Result<T>) -> Result<Vec<T>> {
    std::iter::from_fn(|| (!words.is_empty()).then(|| read(words))).collect()
}

fn finite(words: &mut Words) -> Result<f64> {
    Some(words.parse::<f64>()?).filter(|x| x.is_finite()).ok_or("a number must be finite".into())
}

fn positive(words: &mut Words) -> Result<f64> {
    Some(finite(words)?).filter(|x| *x > 0.0).ok_or("a weight must be above 0".into())
}

impl Recipe {
    /// `states` has each variable's number of states, or 0 for a measurement.
    pub fn read(lines: &mut Lines, states: &[usize]) -> Result<Self> {
        let mut recipe = Self::default();
        lines.take_all("column", |words| {
            let (role, name) = (words.parse::<String>()?, words.name()?);
            match role.as_str() {
                "counts" | "weights" => {
                    (recipe.weights, recipe.is_survey) =
                        (Some(Place::Named(name)), role == "weights")
                }
                "interventions" => recipe.interventions = Some(Place::Named(name)),
                "subjects" => recipe.subjects = Some(name),
                "unused" => recipe.unused.push(name),
                _ => return Err(format!("there is no role `{role:.60}`")),
            }
            Ok(())
        })?;
        recipe.gaps = lines.take_all("gap", |words| words.name())?;
        let variable = |words: &mut Words, suits: fn(usize) -> bool| {
            let found = Some(words.below(states.len())?).filter(|&v| suits(states[v]));
            found.ok_or("the variable is of another kind".to_string())
        };
        recipe.cuts = BTreeMap::from_iter(lines.take_all("cuts", |words| {
            Ok((variable(words, |states| states > 0)?, rest(words, finite)?))
        })?);
        recipe.levels = BTreeMap::from_iter(lines.take_all("levels", |words| {
            Ok((variable(words, |states| states <= 1)?, rest(words, |words| words.name())?))
        })?);
        recipe.derived = BTreeMap::from_iter(lines.take_all("derived", |words| {
            Ok((variable(words, |states| states == 1)?, words.set(states.len())?))
        })?);
        recipe.unscored =
            lines.take_all("unscored", |words| words.set(states.len()))?.pop().unwrap_or_default();
        recipe.size = lines.take_all("size", positive)?.pop();
        recipe.completed = lines.take_all("row", |words| {
            let cell = |words: &mut Words, states| match states {
                0 => finite(words),
                _ => words.below(states).map(|state| state as f64),
            };
            Ok((
                positive(words)?,
                states.iter().map(|&own| cell(words, own)).collect::<Result<_>>()?,
            ))
        })?;
        Ok(recipe)
    }
}
