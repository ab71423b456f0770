//! How a table will be read, and what a solve will cost.

mod cost;
mod describe;
mod recommend;

pub use recommend::Recommendation;

use super::{Plan, Settings};
use crate::data::{Decision, DecisionKind, Reading, Table};
use crate::run::{Control, Hint, Message, Result, message, reword};
use crate::score::Candidates;
use cost::Cost;
use itertools::Itertools;
use serde_json::{Value, json};

/// What an input holds, what a solve would cost, and the settings that suit it.
#[derive(Debug, Clone)]
pub struct Inspection {
    /// Users' own names and states, which are never reworded.
    contents: String,
    /// Lines that may name settings.
    findings: Vec<Message>,
    facts: Value,
    reading: Option<Reading>,
    advice: Option<Message>,
    recommendations: Vec<Recommendation>,
    commands: Vec<String>,
}

/// Describes a table, and checks the settings against it, without solving.
pub fn inspect(table: &Table, settings: &Settings, control: &Control) -> Result<Inspection> {
    let table = table.for_score(settings.function.score, control)?;
    let (searched, plan) = Plan::for_table(table, settings, control)?;
    let cost = Cost::of(&searched, &plan);
    let decisions = table.reading.iter().flat_map(|reading| &reading.decisions);
    let decided = decisions.filter(|d| is_repeated(d)).map(|decision| decision.message.clone());
    let planned = plan.notes.iter().map(Message::from);
    let model = [Message::default()].into_iter().chain(decided).chain(planned);
    let (contents, mut facts) = describe::table(table);
    facts["score"] = json!(plan.function.score);
    facts["edge_penalty"] = json!(plan.function.edge_penalty);
    facts["finds_limit"] = json!(plan.finds_limit);
    facts["max_parents"] = json!(plan.max_parents);
    facts["parent_sets"] = json!(cost.parent_sets.round());
    Ok(Inspection {
        contents,
        findings: model.chain([cost.summary]).collect(),
        facts,
        reading: table.reading.clone(),
        recommendations: recommend::for_table(table, cost.quick_limit),
        advice: cost.advice,
        commands: Vec::new(),
    })
}

/// Whether it concerns the model, and shows in no column's own description.
fn is_repeated(decision: &Decision) -> bool {
    use DecisionKind::{Cluster, Counts, DesignEffect, DroppedRows, Missing, Subjects};
    decision.leaves_out()
        || [Cluster, Counts, DesignEffect, DroppedRows, Missing, Subjects].contains(&decision.kind)
}

/// The same for local scores.
pub fn inspect_scores(
    scores: &Candidates,
    settings: &Settings,
    control: &Control,
) -> Result<Inspection> {
    Plan::for_scores(scores, settings, control)?;
    let (contents, facts) = describe::scores(scores);
    let (findings, recommendations, commands) = Default::default();
    Ok(Inspection {
        contents,
        findings,
        facts,
        reading: None,
        advice: None,
        recommendations,
        commands,
    })
}

impl Inspection {
    /// The settings to add or change, such as for a column that looks like weights.
    pub fn recommendations(&self) -> &[Recommendation] {
        &self.recommendations
    }

    /// Adds a command that follows them, as the caller's users would type it. The text ends with it.
    pub fn with_command(mut self, command: impl Into<String>) -> Self {
        self.commands.push(command.into());
        self
    }

    /// For people. `wording` names a setting; see [`reword`].
    pub fn to_text(&self, wording: impl Fn(Hint) -> String) -> String {
        let mut lines = self.findings.iter().chain(&self.advice).cloned().collect_vec();
        if !self.recommendations.is_empty() {
            lines.extend([Message::default(), "Recommended:".into()]);
            lines.extend(self.recommendations.iter().map(|found| message!("  {}", found.line())));
        }
        let lines = lines.iter().map(|line| reword(line, &wording) + "\n");
        let commands = self.commands.iter().map(|command| format!("\n{command}\n"));
        let text: String =
            std::iter::once(self.contents.clone()).chain(lines).chain(commands).collect();
        text.replace(|letter: char| letter.is_control() && letter != '\n', " ")
    }

    /// The same facts for programs.
    pub fn to_json(&self, wording: impl Fn(Hint) -> String) -> String {
        let mut json = self.facts.clone();
        if json.get("columns").is_some() {
            let mut reading = self.reading.clone();
            for decision in reading.iter_mut().flat_map(|reading| &mut reading.decisions) {
                decision.message.reword(&wording);
            }
            let recommended = self.recommendations.iter().map(|found| {
                json!({"setting": found.setting().name(), "value": found.value(), "reason": found.reason()})
            });
            json["input"] = json!(reading);
            json["advice"] = json!(self.advice.as_ref().map(|advice| reword(advice, &wording)));
            json["recommended"] = recommended.collect();
            json["commands"] = json!(self.commands);
        }
        format!("{json:#}\n")
    }
}

impl Table {
    /// A first draft of the file for [`ReadOptions::columns`](crate::ReadOptions::columns), which
    /// fixes this table's kinds, bins and columns left out.
    pub fn draft_columns(&self) -> String {
        crate::format::table::draft_columns_file(self)
    }
}
