//! The settings that suit a table, each with its reason.

use crate::data::rules::{BLANK_LABEL, MISSING_LABEL, Missing};
use crate::data::{Column, DecisionKind, Table};
use crate::graph::NameIndex;
use crate::run::{Message, Setting, message};
use itertools::Itertools;

/// One setting that suits a table.
#[derive(Debug, Clone, PartialEq)]
pub struct Recommendation {
    setting: Setting,
    value: String,
    reason: String,
}

impl Recommendation {
    fn new(setting: Setting, value: impl ToString, reason: impl Into<String>) -> Self {
        Self { setting, value: value.to_string(), reason: reason.into() }
    }

    /// What to set.
    pub fn setting(&self) -> Setting {
        self.setting
    }

    /// The value to give it.
    pub fn value(&self) -> &str {
        &self.value
    }

    /// Why, in a line.
    pub fn reason(&self) -> &str {
        &self.reason
    }

    pub(super) fn line(&self) -> Message {
        message!("{}: {}", self.setting.to(&self.value), &self.reason)
    }
}

pub fn for_table(table: &Table, quick_limit: Option<usize>) -> Vec<Recommendation> {
    let roles = roles(table);
    let reason = "a higher limit has too many parent sets for a quick run";
    let limit = quick_limit.map(|limit| Recommendation::new(Setting::MaxParents, limit, reason));
    score(table, &roles).into_iter().chain(roles).chain(limit).collect()
}

fn columns_of(table: &Table, kind: DecisionKind) -> impl Iterator<Item = &String> {
    let decisions = table.reading.iter().flat_map(|reading| &reading.decisions);
    decisions.filter(move |decision| decision.kind == kind).flat_map(|decision| &decision.columns)
}

/// A score that the user chose stands, unless it bins measurements that `auto` could take.
fn score(table: &Table, roles: &[Recommendation]) -> Option<Recommendation> {
    let binned = table.unbinned.iter().flat_map(|unbinned| &unbinned.variables);
    let binned = binned.map(|&(variable, _)| &table.columns[variable]);
    let binned = binned.filter(|c| roles.iter().all(|role| role.value != c.name)).collect_vec();
    let recipe = &table.schema.as_ref()?.recipe;
    let has_gaps = table.columns.iter().any(|column| column.missing.is_some());
    let needs_states = recipe.missing == Missing::State && has_gaps;
    let reason = format!(
        "{} of {} variables are measurements, which bins would blur",
        binned.len(),
        table.variables()
    );
    let suits = recipe.judged || binned.is_empty() || needs_states;
    (!suits).then(|| Recommendation::new(Setting::Score, "auto", reason))
}

/// The columns that seem to describe the rows.
fn roles(table: &Table) -> Vec<Recommendation> {
    // Every row needs its weight.
    let is_complete = |name: &&String| {
        let mut named = table.columns.iter().filter(|column| column.name == **name);
        named.all(|column| !(0..table.rows()).any(|row| column.is_missing(row)))
    };
    let first = |kind, setting, reason| {
        Some(Recommendation::new(setting, columns_of(table, kind).find(is_complete)?, reason))
    };
    let weights = first(
        DecisionKind::LikeCounts,
        Setting::Counts,
        "it looks like the count of each combination of the other columns",
    )
    .or_else(|| {
        first(
            DecisionKind::LikeWeights,
            Setting::Weights,
            "it looks like survey weights; check the codebook",
        )
    });
    let reason = "its cells name other variables, as if those were set in each row";
    let targets =
        targets(table).map(|name| Recommendation::new(Setting::Interventions, name, reason));
    weights.into_iter().chain(targets).collect()
}

fn targets(table: &Table) -> Option<&String> {
    let names = table.names();
    let index = NameIndex::new(&names);
    let names_variables = |column: &&Column| {
        let mut cells =
            column.states.iter().filter(|s| ![MISSING_LABEL, BLANK_LABEL].contains(&s.as_str()));
        // States such as `a` and `b` may be the names of columns by chance.
        let name = column.name.to_lowercase();
        let is_named =
            ["target", "intervention", "perturb", "knock"].iter().any(|word| name.contains(word));
        is_named
            && cells.clone().next().is_some()
            && cells.all(|cell| cell.split(';').all(|name| index.find(name.trim()).is_some()))
    };
    let found = table.columns.iter().find(names_variables);
    found.filter(|_| table.design.interventions.is_none()).map(|column| &column.name)
}
