//! What the user may say about one column.

use crate::data::choices::Decimal;
use crate::data::number::spell;
use serde::{Deserialize, Deserializer};
use std::collections::BTreeMap;

#[derive(Debug, Clone, Copy, PartialEq, Eq, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Kind {
    Continuous,
    Discrete,
    Ordinal,
}

#[derive(Debug, Clone, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct ColumnSettings {
    pub exclude: Option<bool>,
    pub kind: Option<Kind>,
    pub label: Option<String>,
    /// Cells that mean missing in this column alone.
    #[serde(deserialize_with = "cells")]
    pub missing: Vec<String>,
    pub cuts: Option<Vec<f64>>,
    /// Each new state with those that it replaces.
    #[serde(deserialize_with = "merges")]
    pub merge: BTreeMap<String, Vec<String>>,
    #[serde(deserialize_with = "cells")]
    pub states: Vec<String>,
    /// Turns off the rules for spellings, missing codes and units.
    pub as_written: Option<bool>,
    /// What the column's numbers are written with.
    pub unit: Option<String>,
    pub decimal: Option<Decimal>,
    /// Whether `as_written` only follows from the file's version.
    #[serde(skip)]
    pub is_from_earlier_file: bool,
    /// Whether a file from before `auto` judged columns names it, and so has settled its kind.
    #[serde(skip)]
    pub predates_judging: bool,
    /// Whether `merge` came from a pattern, whose columns need not have every state.
    #[serde(skip)]
    pub merge_is_shared: bool,
}

impl ColumnSettings {
    pub(super) fn names_state(&self, text: &str) -> bool {
        self.states.iter().chain(self.merge.values().flatten()).any(|state| state == text)
    }

    /// Whether the user wants the column's cells kept as they are, for states.
    pub(super) fn describes_states(&self) -> bool {
        matches!(self.kind, Some(Kind::Discrete | Kind::Ordinal))
            || self.exclude == Some(false)
            || !self.states.is_empty()
            || !self.merge.is_empty()
    }

    /// Whether the user has said anything of the column that shows it to be one, or none.
    pub(super) fn describes_a_variable(&self) -> bool {
        self.describes_states()
            || self.exclude.is_some()
            || self.kind.is_some()
            || self.cuts.is_some()
            || self.as_written == Some(true)
    }

    /// Takes each field that `other` gives.
    pub(super) fn overlay(&mut self, other: &Self, is_pattern: bool) {
        // Cuts and a kind of `discrete` answer the same question, and the later answer stands.
        if matches!(other.kind, Some(Kind::Discrete | Kind::Ordinal)) {
            self.cuts = None;
        }
        if other.as_written.is_some() {
            self.unit.take_if(|_| other.as_written == Some(true));
            (self.as_written, self.is_from_earlier_file) =
                (other.as_written, other.is_from_earlier_file);
        }
        self.predates_judging |= other.predates_judging;
        self.unit = other.unit.clone().or(self.unit.take());
        self.decimal = other.decimal.or(self.decimal);
        self.exclude = other.exclude.or(self.exclude);
        self.kind = other.kind.or(self.kind);
        self.label = other.label.clone().or(self.label.take());
        self.cuts = other.cuts.clone().or(self.cuts.take());
        self.missing.extend_from_slice(&other.missing);
        if !other.merge.is_empty() {
            (self.merge, self.merge_is_shared) = (other.merge.clone(), is_pattern);
        }
        if !other.states.is_empty() {
            self.states = other.states.clone();
        }
    }
}

/// People write the state `1` without quotes.
#[derive(Deserialize)]
#[serde(untagged, expecting = "expected text or a number")]
enum Cell {
    Text(String),
    Whole(i64),
    Number(f64),
    Truth(bool),
}

impl Cell {
    fn spelled(self) -> String {
        match self {
            Self::Text(text) => text,
            Self::Whole(number) => number.to_string(),
            Self::Number(number) => spell(number),
            Self::Truth(truth) => truth.to_string(),
        }
    }
}

fn cells<'de, D: Deserializer<'de>>(input: D) -> Result<Vec<String>, D::Error> {
    Ok(Vec::deserialize(input)?.into_iter().map(Cell::spelled).collect())
}

fn merges<'de, D: Deserializer<'de>>(input: D) -> Result<BTreeMap<String, Vec<String>>, D::Error> {
    let groups = BTreeMap::<String, Vec<Cell>>::deserialize(input)?.into_iter();
    Ok(groups.map(|(name, parts)| (name, parts.into_iter().map(Cell::spelled).collect())).collect())
}
