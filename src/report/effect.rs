//! An effect in words.

use super::notation::{counted, significant};
use super::plain::{one_line, wrap};
use crate::analysis::effect::{Effect, Estimate, Method, Scale};
use itertools::Itertools;
use std::fmt::{self, Display, Formatter};
use unicode_width::UnicodeWidthStr;

const WIDTH: usize = 100;
/// A standard error shows this many digits, and the numbers beside it as many decimals.
const DIGITS: i32 = 2;

impl Display for Effect {
    fn fmt(&self, out: &mut Formatter) -> fmt::Result {
        let mut blocks = vec![prose(&format!(
            "Effect of {} on {} of {}",
            self.cause,
            self.measure(),
            self.outcome
        ))];
        blocks.extend(self.unsettled().as_deref().map(prose));
        for (estimates, method) in self.possibilities() {
            blocks.push(self.possibility(estimates, method));
        }
        blocks.extend(self.over_replicates());
        if self.methods.iter().any(Option::is_some) {
            blocks.push(prose(&self.method()));
        }
        blocks.push(prose(&self.assumptions()));
        let notes = self.notes.iter().map(|note| prose(&format!("Note: {note}."))).join("\n");
        blocks.extend((!notes.is_empty()).then_some(notes));
        writeln!(out, "{}", blocks.join("\n\n"))
    }
}

impl Effect {
    pub(super) fn measure(&self) -> &'static str {
        match self.scale {
            Scale::Mean => "the mean",
            Scale::MeanRank => "the mean level",
            Scale::Probability => "the probability of each state",
        }
    }

    pub(super) fn unsettled(&self) -> Option<String> {
        let edges = self.open_edges.iter().map(|(a, b)| format!("{a} -- {b}")).collect_vec();
        let (count, plural) = (self.methods.len(), if edges.len() > 1 { "s" } else { "" });
        (!self.identified).then(|| {
            format!(
                "The graph leaves {count} possibilities. The direction{plural} of {} would settle it.",
                listed(&edges)
            )
        })
    }

    pub(super) fn possibilities(&self) -> impl Iterator<Item = (&[Estimate], Option<&Method>)> {
        let estimates = self.estimates.chunk_by(|a, b| a.possibility == b.possibility);
        estimates.zip(self.methods.iter().map(Option::as_ref))
    }

    fn possibility(&self, estimates: &[Estimate], method: Option<&Method>) -> String {
        let (cause, outcome, first) = (&self.cause, &self.outcome, &estimates[0]);
        let opening =
            if self.identified { String::new() } else { format!("If {}: ", first.directions) };
        let Some(method) = method else {
            return prose(&format!("{opening}{outcome} comes before {cause}, so the effect is 0."));
        };
        let row = |e: &Estimate| {
            let numbers = [e.estimate, e.standard_error, e.interval[0], e.interval[1]];
            let [estimate, error, low, high] = shown(numbers, e.standard_error);
            [e.contrast.clone(), e.state.clone().unwrap_or_default(), estimate, error, low, high]
        };
        let (table, words) =
            (self.table("estimate", estimates.iter().map(row)), self.adjustment(first, method));
        match self.identified {
            true => format!("{table}\n\n{}", prose(&words)),
            false => format!("{}\n{table}\n{}", prose(&opening), prose(&words)),
        }
    }

    /// How one possibility was estimated.
    pub(super) fn adjustment(&self, first: &Estimate, method: &Method) -> String {
        let (cause, outcome) = (&self.cause, &self.outcome);
        let mut words = match &first.adjust_for[..] {
            [] => "The graph calls for no adjustment.".to_string(),
            names => format!("Adjusted for {}.", listed(names)),
        };
        if let names @ [_, ..] = &method.not_adjusted_for[..] {
            words += &format!(" Not adjusted for {}, which {cause} may cause.", listed(names));
        }
        let weighted = if method.is_weighted { " with survey weights" } else { "" };
        let unit = if method.is_series { "stretches of time" } else { "subjects" };
        let clusters = method.clusters.map_or(String::new(), |count| format!(" of {count} {unit}"));
        words += &format!(" Least squares on {} rows{clusters}{weighted}", method.rows);
        let curves =
            (!method.curved.is_empty()).then(|| format!("splines of {}", listed(&method.curved)));
        let modifiers = (!method.modifiers.is_empty())
            .then(|| format!("an effect that differs by {}", listed(&method.modifiers)));
        let parts = curves.into_iter().chain(modifiers).join(", and ");
        words += &if parts.is_empty() { ".".into() } else { format!(", with {parts}.") };
        if method.imputations > 0 {
            let helped = match &method.auxiliaries[..] {
                [] => String::new(),
                names => format!(", with the help of {},", listed(names)),
            };
            let count = method.imputations;
            words +=
                &format!(" Gaps were imputed {count} times{helped} and pooled by Rubin's rules.");
        }
        if !method.has_path {
            words += &format!(
                " The graph has no path from {cause} to {outcome}, but that is no proof of no effect, \
                 so this is what the rows say."
            );
        }
        words
    }

    /// What leads to the intervals over replicates, if there are any.
    pub(super) fn relearning(&self) -> Option<String> {
        let most = self.relearned.iter().max_by_key(|found| found.replicates)?;
        Some(format!(
            "With the graph learned again from each of {}, of which {} identified the effect:",
            counted(most.replicates, "resampled table"),
            most.identified
        ))
    }

    fn over_replicates(&self) -> Option<String> {
        let words = self.relearning()?;
        let rows = self.relearned.iter().map(|found| {
            let numbers = [found.standard_error, found.interval[0], found.interval[1]];
            let [error, low, high] = shown(numbers, found.standard_error);
            [
                found.contrast.clone(),
                found.state.clone().unwrap_or_default(),
                String::new(),
                error,
                low,
                high,
            ]
        });
        Some(format!("{}\n{}", prose(&words), self.table("", rows)))
    }

    /// Each row has a contrast, a state, an estimate, its error and the ends of its interval. A
    /// column with no title is left out.
    fn table(&self, estimate: &str, rows: impl Iterator<Item = [String; 6]>) -> String {
        let state = if self.scale == Scale::Probability { &self.outcome } else { "" };
        let titles = [&self.cause, state, estimate, "standard error", "95% interval"].map(one_line);
        let joined = |[contrast, state, estimate, error, low, high]: [String; 6]| {
            let interval = if low == UNKNOWN { low } else { format!("{low} to {high}") };
            [one_line(&contrast), one_line(&state), estimate, error, interval]
        };
        let rows = [titles.clone()].into_iter().chain(rows.map(joined)).collect_vec();
        let widths: [usize; 5] = std::array::from_fn(|column| {
            rows.iter().map(|row| row[column].width()).max().unwrap_or(0)
        });
        let line = |row: &[String; 5]| {
            let cell = |column: usize| {
                let (text, room) = (&row[column], " ".repeat(widths[column] - row[column].width()));
                if column < 2 { format!("  {text}{room}") } else { format!("  {room}{text}") }
            };
            (0..5).filter(|&column| !titles[column].is_empty()).map(cell).join("")
        };
        rows.iter().map(line).join("\n")
    }

    pub(super) fn method(&self) -> String {
        let clustered = self.methods.iter().flatten().find(|method| method.clusters.is_some());
        let errors = match clustered.map(|method| method.is_series) {
            Some(true) => "clustered by stretch of time",
            Some(false) => "clustered by subject",
            None => "robust to unequal variances (HC2)",
        };
        let model = match self.scale {
            Scale::Probability => "a linear probability model's",
            Scale::Mean | Scale::MeanRank => "the regression's",
        };
        format!(
            "Each estimate is {model} contrast, averaged over the rows. Standard errors are {errors}."
        )
    }

    pub(super) fn assumptions(&self) -> String {
        let (cause, outcome) = (&self.cause, &self.outcome);
        let gaps = match self.methods.iter().flatten().any(|method| method.has_gaps) {
            true => ", that cells are missing at random",
            false => "",
        };
        let graph = match self.relearned.is_empty() {
            true => "the graph is right: the interval does not allow for its having been learned",
            false => "the graph is right, except where it was learned again",
        };
        format!(
            "This assumes that {cause} and {outcome} have no hidden common cause{gaps}, and that {graph}."
        )
    }
}

/// What stands for a number that could not be estimated.
const UNKNOWN: &str = "-";

/// To the precision that a standard error warrants.
pub(super) fn shown<const N: usize>(numbers: [f64; N], error: f64) -> [String; N] {
    numbers.map(|number| match DIGITS - 1 - error.log10().floor().max(-400.0) as i32 {
        _ if number.is_nan() => UNKNOWN.into(),
        decimals @ -9..=8 if error > 0.0 => {
            let text = format!("{number:.*}", decimals.max(0) as usize);
            let is_zero = !text.contains(|digit| matches!(digit, '1'..='9'));
            if is_zero { text.replace('-', "") } else { text }
        }
        _ => significant(number, DIGITS + 2),
    })
}

fn listed(names: &[String]) -> String {
    match names {
        [first @ .., last] if !first.is_empty() => format!("{} and {last}", first.join(", ")),
        _ => names.concat(),
    }
}

fn prose(text: &str) -> String {
    wrap(&one_line(text), WIDTH).join("\n")
}
