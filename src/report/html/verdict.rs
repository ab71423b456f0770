//! What is proved and what is not, worded no stronger than the result.

use super::markup::{number, paragraph};
use super::page::Page;
use crate::outcome::{Bootstrap, Outcome, Status};
use crate::report::notation::{grouped, percent, points};
use crate::report::remarks::CLOSE_CALL;

const SCORE: &str = "The score rewards a network for fitting the data and, in most of its forms, \
    charges it for each link.";

impl Page<'_> {
    pub(super) fn verdict(&self) -> String {
        let outcome = self.view.outcome;
        let (class, title, body) = match (outcome.bootstrap(), outcome.status) {
            (Some(bootstrap), _) => {
                ("average", "An average of many networks", average(outcome, bootstrap))
            }
            (None, Status::Optimal) if outcome.provenance.function.is_none() => {
                ("proved", "Best among the parent sets listed", proved(outcome))
            }
            (None, Status::Optimal) => ("proved", "Proved to score best", proved(outcome)),
            (None, _) => ("unproved", "Not proved to be the best", unproved(outcome)),
        };
        format!("<section id=\"verdict\" class=\"{class}\"><h2>{title}</h2>\n{body}</section>\n")
    }
}

/// The networks that a proof or a bound covers.
fn scope(outcome: &Outcome) -> String {
    let provenance = &outcome.provenance;
    let conditions = [
        provenance.function.is_none().then(|| "can be built from the parent sets listed".into()),
        provenance
            .max_parents
            .map(|k| format!("have at most {} into each variable", number(k, "arrow"))),
        provenance.with_knowledge.then(|| "agree with the prior knowledge".into()),
    ];
    match conditions.into_iter().flatten().collect::<Vec<String>>().join(" and ") {
        none if none.is_empty() => "all the networks that this score allows".into(),
        conditions => format!("the networks that {conditions}"),
    }
}

fn proved(outcome: &Outcome) -> String {
    let scores = match outcome.provenance.function {
        Some(_) => SCORE,
        None => {
            "The scores came from a file, which lists for each variable some sets of parents: \
             variables whose arrows may point into it. Nothing is known of the sets that it omits."
        }
    };
    paragraph(&format!("Of {}, none scores higher than this one. {scores}", scope(outcome)))
        + &paragraph(
            "Best does not mean true: another network may tie or come close, and other data or \
             settings may favour it.",
        )
}

fn unproved(outcome: &Outcome) -> String {
    let ending = match outcome.status {
        Status::TimeLimit => "Time ran out, so this is the best network found until then.",
        Status::MemoryLimit => "Memory ran short, so this is the best network found until then.",
        Status::Interrupted => {
            "The search was stopped, so this is the best network found until then."
        }
        Status::Heuristic if outcome.em().is_some() => {
            "The missing cells and the network were estimated from each other in turn, which \
             finds a good network but proves nothing."
        }
        Status::Heuristic => "A quick search found this network, without ruling out the others.",
        Status::Feasible | Status::Optimal => "This network is valid, but comes with no proof.",
    };
    let gap = match outcome.bound.zip(outcome.score) {
        Some((bound, score)) => {
            let gap = (bound - score).max(0.0);
            let meaning = if gap < CLOSE_CALL {
                "That is a small gap: a better network, if there is one, is only slightly better."
            } else {
                "A few points can decide a link, so a better network may exist and differ in \
                 several links. More time may narrow the gap."
            };
            format!(
                "<strong>The gap is {} points.</strong> This network scores {}, and of {}, none \
                 scores above {}. {meaning}",
                points(gap),
                grouped(score, 1),
                scope(outcome),
                grouped(bound, 1)
            )
        }
        None => "Nothing is known about how much higher another network may score.".into(),
    };
    let score = outcome.provenance.function.and(outcome.score).map_or("", |_| SCORE);
    paragraph(&format!("{ending} {score}")) + &paragraph(&gap)
}

fn average(outcome: &Outcome, bootstrap: &Bootstrap) -> String {
    let early = match outcome.status {
        Status::Heuristic => "",
        _ => " The run stopped early, with fewer resamples than were asked for.",
    };
    paragraph(&format!(
        "To see which links survive a change of sample, rows were drawn at random from the table \
         to make {}, and a network was learned from each.{early}",
        number(bootstrap.replicates, "resample")
    )) + &paragraph(&format!(
        "The picture keeps the links that were found in at least {} of them. It is a summary, and \
         is not proved to be the best network.",
        percent(bootstrap.threshold)
    ))
}
