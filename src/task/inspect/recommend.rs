//! The settings that suit a table, each with its reason.

use crate::data::rules::{BLANK_LABEL, MISSING_LABEL, Missing};
use crate::data::{Column, DecisionKind, Table};
use crate::graph::NameIndex;
use crate::outcome::option_name;
use crate::run::{Control, Message, Setting, message};
use crate::score::{Columns, Score};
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

    /// What to set. [`Setting::Cluster`] is for a bootstrap or cross-validation, and not for a solve.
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

pub fn for_table(
    table: &Table,
    score: Score,
    quick_limit: Option<usize>,
    control: &Control,
) -> Vec<Recommendation> {
    let roles = roles(table);
    let stays = |column: &&Column| {
        roles.iter().all(|r| r.setting == Setting::Cluster || r.value != column.name)
    };
    let variables = table.columns.iter().filter(stays).collect_vec();
    let limit = quick_limit.map(|limit| {
        Recommendation::new(
            Setting::MaxParents,
            limit,
            "a higher limit has too many parent sets for a quick run",
        )
    });
    let (score, reason) = best_score(table, &variables, score);
    let scoring = [Recommendation::new(Setting::Score, option_name(score), reason)];
    scoring.into_iter().chain(gaps(table, &variables)).chain(roles).chain(limit).collect()
}

fn columns_of(table: &Table, kind: DecisionKind) -> impl Iterator<Item = &String> {
    let decisions = table.reading.iter().flat_map(|reading| &reading.decisions);
    decisions.filter(move |decision| decision.kind == kind).flat_map(|decision| &decision.columns)
}

fn best_score(table: &Table, variables: &[&Column], present: Score) -> (Score, String) {
    let binned = table.unbinned.iter().flat_map(|unbinned| &unbinned.variables);
    let binned = binned.map(|&(variable, _)| &table.columns[variable].name).counts();
    let measured =
        variables.iter().filter(|c| c.is_measured() || binned.contains_key(&c.name)).count();
    let all = variables.len();
    let (usual, _) = Score::suited(measured > 0, measured < all);
    let reason = match measured {
        0 => "every variable is discrete".into(),
        _ if measured == all => "every variable is a measurement, which bins would blur".into(),
        _ => format!("{measured} of {all} variables are measurements, which bins would blur"),
    };
    // A score that the user chose stands, if it is of the right family.
    let suits = (present.columns() == Columns::States) == (measured == 0);
    (if suits { present } else { usual }, reason)
}

fn gaps(table: &Table, variables: &[&Column]) -> Option<Recommendation> {
    // A column of nothing but gaps makes no edges.
    let gappy = variables.iter().filter(|c| c.missing.is_some() && c.arity() > 1).collect_vec();
    let rows =
        (0..table.rows()).filter(|&row| gappy.iter().any(|column| column.is_missing(row))).count();
    let are_states =
        table.schema.as_ref().is_none_or(|schema| schema.recipe.missing == Missing::State);
    let reason = format!(
        "{rows} of {} rows have gaps, which as a state can make edges of their own",
        table.rows()
    );
    (rows > 0 && are_states).then(|| Recommendation::new(Setting::Missing, "em", reason))
}

/// The columns that seem to describe the rows.
fn roles(table: &Table) -> Vec<Recommendation> {
    let first = |kind, setting, reason| {
        Some(Recommendation::new(setting, columns_of(table, kind).next()?, reason))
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
    let reason =
        "subjects repeat, so a bootstrap or cross-validation should keep their rows together";
    [weights, targets, first(DecisionKind::Subjects, Setting::Cluster, reason)]
        .into_iter()
        .flatten()
        .collect()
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
