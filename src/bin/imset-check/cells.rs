//! One variable's cells, from their text to numbers.

use super::claim::{Claim, listed, shown};
use std::collections::{HashMap, HashSet};

const GAPS: [&str; 12] =
    ["", "NA", "N/A", "n/a", "<NA>", "NaN", "nan", "NaT", "?", ".", "#N/A", "(missing)"];
/// Whole numbers with up to this many values may be codes.
const MOST_CODES: usize = 20;
const SAVE_IT: &str = "give the table as --save-table writes it";

/// A saved table has an apostrophe before text that a spreadsheet would run as a formula.
pub fn unescaped(cell: &str) -> &str {
    let bare = cell.trim_start_matches('\'').trim_start();
    let is_harmless = matches!(bare, "+" | "-") || as_number(bare).is_some();
    let is_formula = bare.starts_with(['=', '+', '-', '@']) && !is_harmless;
    cell.strip_prefix('\'').filter(|_| is_formula).unwrap_or(cell)
}

pub fn as_number(cell: &str) -> Option<f64> {
    cell.trim().parse().ok().filter(|number: &f64| number.is_finite())
}

/// How far a column's own cells settle its kind.
#[derive(Clone, Copy, PartialEq)]
pub enum Kind {
    /// They are text, or the certificate's cuts or levels say what they are.
    Settled,
    /// They are numbers, of the kind that `auto` and `mixed` take such numbers for.
    Usual,
    Open,
}

pub struct Cells<'a> {
    claim: &'a Claim,
    variable: usize,
    /// Whether the cells must be numbers. If not, `values` has their texts' places in `texts`.
    is_measured: bool,
    has_gaps: bool,
    texts: HashMap<String, usize>,
    values: Vec<f64>,
}

/// A variable's numbers or states, by row, with NaN for a gap.
pub struct Column {
    pub values: Vec<f64>,
    pub kind: Kind,
    /// How the certificate had the cells read.
    pub assumed: Option<String>,
}

impl<'a> Cells<'a> {
    pub fn new(claim: &'a Claim, variable: usize) -> Self {
        let recipe = &claim.recipe;
        Self {
            claim,
            variable,
            is_measured: claim.holds_numbers(variable) && !recipe.levels.contains_key(&variable),
            has_gaps: recipe.derived.contains_key(&variable) || !recipe.completed.is_empty(),
            texts: HashMap::new(),
            values: Vec::new(),
        }
    }

    fn is_gap(&self, cell: &str) -> bool {
        GAPS.contains(&cell.trim()) || self.claim.recipe.gaps.iter().any(|gap| gap == cell.trim())
    }

    /// A failure is the end of a sentence about the column.
    pub fn push(&mut self, cell: &str) -> Result<(), String> {
        let value = if self.has_gaps && self.is_gap(cell) {
            f64::NAN
        } else if self.is_measured {
            as_number(cell).ok_or("is not a number")?
        } else if let Some(&place) = self.texts.get(cell) {
            place as f64
        } else {
            self.texts.insert(cell.into(), self.texts.len());
            let recipe = &self.claim.recipe;
            if !recipe.cuts.contains_key(&self.variable) && !self.claim.holds_numbers(self.variable)
            {
                self.expect_states(self.texts.len())?;
            }
            (self.texts.len() - 1) as f64
        };
        self.values.push(value);
        Ok(())
    }

    fn expect_states(&self, seen: usize) -> Result<(), String> {
        match seen <= self.claim.variables[self.variable].states {
            true => Ok(()),
            false => Err(format!("has more states than the certificate declares: {SAVE_IT}")),
        }
    }

    /// A saved table has its bins, and may have its ranks, in place of the user's cells.
    pub fn finish(mut self) -> Result<Column, String> {
        let (recipe, variable) = (&self.claim.recipe, self.variable);
        let name = listed(&self.claim.variables, &[variable]);
        let mut assumed = None;
        if let Some(levels) = recipe.levels.get(&variable) {
            let rank = |text: &str| levels.iter().position(|level| level == unescaped(text).trim());
            if self.recode(|text| rank(text).map(|place| place as f64 + 1.0)) {
                let order = Vec::from_iter(levels.iter().map(|level| shown(level))).join(" < ");
                assumed = Some(format!("{name} counts by its ranks, with {order}"));
            } else if !self.recode(as_number) {
                return Err(format!("has a cell that is none of its levels: {SAVE_IT}"));
            }
        } else if let Some(cuts) = recipe.cuts.get(&variable) {
            let gaps = Vec::from_iter(self.texts.keys().filter(|text| self.is_gap(text)).cloned());
            let bin = |text: &str| match gaps.iter().any(|gap| gap == text) {
                true => Some(cuts.len() + 1),
                false => as_number(text).map(|x| cuts.iter().filter(|&&cut| cut < x).count()),
            };
            if self.recode(|text| bin(text).map(|bin| bin as f64)) {
                let cuts = Vec::from_iter(cuts.iter().map(f64::to_string)).join(", ");
                assumed = Some(format!("{name} is cut into bins at {cuts}"));
            }
            self.expect_states(distinct(&self.values, usize::MAX))?;
        }
        let is_settled = assumed.is_some() || recipe.derived.contains_key(&variable);
        let kind = if is_settled { Kind::Settled } else { self.kind() };
        Ok(Column { values: self.values, kind, assumed })
    }

    /// Gives each cell its text's number, if all the texts have one.
    fn recode(&mut self, number: impl Fn(&str) -> Option<f64>) -> bool {
        let mut numbers = vec![0.0; self.texts.len()];
        for (text, &place) in &self.texts {
            let Some(found) = number(text) else { return false };
            numbers[place] = found;
        }
        let known = self.values.iter_mut().filter(|value| !value.is_nan());
        known.for_each(|value| *value = numbers[*value as usize]);
        true
    }

    fn kind(&self) -> Kind {
        let count = distinct(&self.values, MOST_CODES + 1);
        let is_usual = if self.claim.holds_numbers(self.variable) {
            count > MOST_CODES || count > 2 && self.values.iter().any(|x| x.fract().abs() > 0.0)
        } else if self.texts.keys().all(|text| as_number(text).is_some()) {
            count <= 2
        } else {
            return Kind::Settled;
        };
        if is_usual { Kind::Usual } else { Kind::Open }
    }
}

/// How many different numbers there are, up to `most`. Gaps are none.
pub fn distinct(values: &[f64], most: usize) -> usize {
    let mut seen = HashSet::new();
    let is_new = |value: &&f64| !value.is_nan() && seen.insert((**value + 0.0).to_bits());
    values.iter().filter(is_new).take(most).count()
}
