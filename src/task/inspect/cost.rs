//! The work of an exact solve, before any of it is done.

use crate::data::Table;
use crate::run::{Message, Setting, message};
use crate::score::{self, Request};
use crate::task::Plan;
use crate::task::limit::is_small;
use itertools::Itertools;

/// Past either figure a solve is likely to take minutes: parent sets, and those times the rows.
const SLOW_FAMILIES: f64 = 2e7;
const SLOW_ROW_VISITS: f64 = 2e11;
/// A run that finds its own parent limit seldom stops below this one.
const FIRST_LIMIT: usize = 3;

pub struct Cost {
    pub parent_sets: f64,
    pub summary: Message,
    /// If the solve would be slow or refused: what to do, and a parent limit at which it is quick.
    pub advice: Option<Message>,
    pub quick_limit: Option<usize>,
}

impl Cost {
    pub fn of(table: &Table, plan: &Plan) -> Self {
        let Plan { function, max_parents, ref knowledge, .. } = *plan;
        let count = |limit| score::family_count(table.variables(), limit);
        let parent_sets = count(max_parents);
        if plan.finds_limit && is_small(table, plan) {
            let summary = message!(
                "The table is small, so a solve weighs every parent set that its rows allow: {} \
                 before pruning.",
                figure(parent_sets)
            );
            return Self { parent_sets, summary, advice: None, quick_limit: None };
        } else if plan.finds_limit {
            let first = max_parents.unwrap_or(FIRST_LIMIT).min(FIRST_LIMIT);
            let summary = message!(
                "A solve finds its own parent limit, and ends by itself on a budget of about half a \
                 minute of one core, which {} replaces. Before pruning there are {} parent sets of \
                 up to {first} parents, and {} in all.",
                Setting::TimeLimit,
                figure(count(Some(first))),
                figure(parent_sets)
            );
            return Self { parent_sets, summary, advice: None, quick_limit: None };
        }
        let request = Request {
            function,
            max_parents,
            knowledge,
            margin: 0.0,
            children: None,
            most_work: None,
        };
        let rows = if function.score.definition().visits_rows { table.rows() as f64 } else { 1.0 };
        let is_quick = |limit| count(limit) <= SLOW_FAMILIES.min(SLOW_ROW_VISITS / rows);
        let trouble = match score::check_size(table, &request) {
            Err(refusal) => Some(message!("A solve may be refused: {}", refusal)),
            Ok(()) => (!is_quick(max_parents)).then(|| "A solve may be slow".into()),
        };
        let lower =
            || (1..table.variables()).take_while(|&k| is_quick(Some(k))).last().unwrap_or(1);
        let quick_limit = trouble.is_some().then(lower);
        let advice = trouble.zip(quick_limit).map(|(trouble, lower)| {
            message!(
                "{}. For a quick run try: {} ({} parent sets); {} for the best graph found; {} for \
                 fewer columns; or a heuristic, such as `learn` with {}.",
                trouble,
                Setting::MaxParents.to(lower),
                figure(count(Some(lower))),
                Setting::TimeLimit.to(60),
                Setting::Exclude,
                Setting::Algorithm.to("orders")
            )
        });
        let limit = max_parents.map_or("none".into(), |k| k.to_string());
        let summary = message!(
            "{} parent sets before pruning, with {}",
            figure(parent_sets),
            Setting::MaxParents.to(limit)
        );
        Self { parent_sets, summary, advice, quick_limit }
    }
}

fn figure(count: f64) -> String {
    if count.is_infinite() {
        return "over 1e308".into();
    } else if count >= 1e12 {
        return format!("{count:.1e}");
    }
    format!("{count:.0}").as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",")
}
