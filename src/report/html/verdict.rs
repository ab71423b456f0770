//! What is proved and what is not, worded no stronger than the result.

use super::markup::{list, number};
use super::page::Page;
use crate::outcome::{Bootstrap, LastRound, Outcome, Status};
use crate::report::notation::{grouped, percent, points};
use crate::report::remarks::CLOSE_CALL;
use crate::report::shortfall::{Step, next_steps, reason};
use crate::report::summary::is_given;
use maud::{Markup, html};

const SCORE: &str = "The score rewards a network for fitting the data and, in most of its forms, \
    charges it for each link.";

impl Page<'_> {
    /// The verdict's class for the style sheet, and its title.
    pub(super) fn standing(&self) -> (&'static str, &'static str) {
        let outcome = self.view.outcome;
        let is_proved_filled =
            outcome.em().and_then(|em| em.last_round).is_some_and(|r| r.proves_the_graph());
        match (outcome.bootstrap(), outcome.status) {
            _ if is_given(outcome) => ("average", "A network that was given"),
            (Some(_), _) => ("average", "An average of many networks"),
            (None, Status::Optimal) if outcome.provenance.function.is_none() => {
                ("proved", "Best among the parent sets listed")
            }
            (None, Status::Optimal) => ("proved", "Proved to score best"),
            (None, _) if is_proved_filled => ("unproved", "Proved only on the filled-in table"),
            (None, _) => ("unproved", "Not proved to be the best"),
        }
    }

    pub(super) fn verdict(&self) -> Markup {
        let (outcome, (class, title)) = (self.view.outcome, self.standing());
        let steps = next_steps(outcome);
        html! { section #verdict class=(class) {
            h2 { (title) }
            @match (outcome.bootstrap(), outcome.status) {
                _ if is_given(outcome) => p {
                    "Its links and arrows were not learned from this table, and nothing was proved \
                     about them. The table only gave the numbers."
                },
                (Some(bootstrap), _) => (average(outcome, bootstrap)),
                (None, Status::Optimal) => (proved(outcome)),
                (None, _) => (unproved(outcome)),
            }
            @if let Some(reason) = reason(outcome) { p { strong { "Why:" } " " (reason) "." } }
            @if !steps.is_empty() {
                p { strong { "What to try next:" } " run it again with one of these." }
                (list(steps.iter().map(|step| self.step(step))))
            }
        } }
    }

    /// A setting as the caller would write it, and what it does.
    pub(super) fn step(&self, step: &Step) -> Markup {
        let setting = self.view.worded(&step.setting);
        html! { code { (setting.trim_matches('`')) } " " (step.effect) "." }
    }
}

/// The networks that a proof or a bound covers.
fn scope(outcome: &Outcome, limit: Option<usize>) -> String {
    let provenance = &outcome.provenance;
    let conditions = [
        provenance.function.is_none().then(|| "can be built from the parent sets listed".into()),
        limit.map(|k| format!("have at most {} into each variable", number(k, "arrow"))),
        provenance.with_knowledge.then(|| "agree with the prior knowledge".into()),
    ];
    match conditions.into_iter().flatten().collect::<Vec<String>>().join(" and ") {
        none if none.is_empty() => "all the networks that this score allows".into(),
        conditions => format!("the networks that {conditions}"),
    }
}

fn proved(outcome: &Outcome) -> Markup {
    let scores = match outcome.provenance.function {
        Some(_) => SCORE,
        None => {
            "The scores came from a file, which lists for each variable some sets of parents: \
             variables whose arrows may point into it. Nothing is known of the sets that it omits."
        }
    };
    html! {
        p { "Of " (scope(outcome, outcome.provenance.max_parents)) ", none scores higher than this one. " (scores) }
        p { "Best does not mean true: another network may tie or come close, and other data or \
             settings may favour it." }
    }
}

fn unproved(outcome: &Outcome) -> Markup {
    let last_round = outcome.em().and_then(|em| em.last_round);
    let ending = match outcome.status {
        Status::TimeLimit => "Time ran out, so this is the best network found until then.",
        Status::WorkLimit => {
            "The budget of work ended, so this is the best network found until then."
        }
        Status::MemoryLimit => "Memory ran short, so this is the best network found until then.",
        Status::Interrupted => {
            "The search was stopped, so this is the best network found until then."
        }
        Status::Heuristic if outcome.em().is_some() => {
            "The missing cells and the network were estimated from each other in turn, which \
             proves nothing about the table as it stands."
        }
        Status::Heuristic => "A quick search found this network, without ruling out the others.",
        Status::Feasible | Status::Optimal => "This network is valid, but comes with no proof.",
    };
    html! {
        p { (ending) " " (outcome.provenance.function.and(outcome.score).map_or("", |_| SCORE)) }
        @if let Some((bound, score)) = outcome.bound.zip(outcome.score) {
            @let gap = (bound - score).max(0.0);
            p {
                strong { "The gap is " (points(gap)) " points." }
                " This network scores " (grouped(score, 1)) ", and of " (scope(outcome, outcome.provenance.max_parents))
                ", none scores above " (grouped(bound, 1)) ". "
                @if gap < CLOSE_CALL {
                    "That is a small gap: a better network, if there is one, is only slightly better."
                } @else {
                    "A few points can decide a link, so a better network may exist and differ in \
                    several links."
                }
            }
        } @else if let Some(proved) = outcome.proved_to() {
            p {
                strong { "What is proved:" } " of " (scope(outcome, Some(proved.max_parents)))
                ", none scores above " (grouped(proved.bound, 1)) ". This one has more arrows than \
                that into some variable"
                @if let Some(score) = outcome.score {
                    ", and scores " (grouped(score, 1))
                    @if score > proved.bound { ", so it beats them all" }
                }
                ". There is no bound for networks like it."
            }
        } @else if let Some(round) = last_round.filter(LastRound::proves_the_graph) {
            p {
                "With the missing cells as they were last filled in, it is proved that of "
                (scope(outcome, round.max_parents)) ", none scores higher."
            }
        } @else if let Some(LastRound { score: Some(score), bound: Some(bound), max_parents, .. }) = last_round {
            p {
                "With the missing cells as they were last filled in, this network scores "
                (grouped(score, 1)) ", and of " (scope(outcome, max_parents)) ", none scores above "
                (grouped(bound, 1)) "."
            }
        } @else {
            p { "Nothing is known about how much higher another network may score." }
        }
    }
}

fn average(outcome: &Outcome, bootstrap: &Bootstrap) -> Markup {
    html! {
        p {
            "To see which links survive a change of sample, rows were drawn at random from the \
            table to make " (number(bootstrap.replicates, "resample"))
            ", and a network was learned from each."
            @if outcome.status != Status::Heuristic {
                " The run stopped early, with fewer resamples than were asked for."
            }
        }
        p {
            "The picture keeps the links that were found in "
            @if bootstrap.threshold < 1.0 { "more than " (percent(bootstrap.threshold)) } @else { "all" }
            " of them. It is a summary, and is not proved to be the best network."
        }
    }
}
