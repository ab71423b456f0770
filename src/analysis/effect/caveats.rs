//! What the reader of an estimate should know of its rows.

use super::contrast::Contrast;
use super::estimate::Figure;
use super::frame::Frame;
use super::terms::{Planner, Term};
use crate::run::{Message, Note, NoteKind, message, quoted};
use itertools::Itertools;

/// An adjustment that leaves less than this share of the cause's variation gets a note.
const LITTLE_LEFT: f64 = 0.05;
/// So do groups that lack a compared state, from this share of the rows. Only a group of this many
/// rows counts, since a smaller one may lack it by chance.
const MUCH_UNMATCHED: f64 = 0.1;
const FEWEST_UNMATCHED: f64 = 20.0;
/// So does an interval with fewer degrees of freedom.
const FEW_DEGREES: f64 = 10.0;
/// So does an outcome's state that is expected in fewer rows than this, on a side of the contrast.
const FEW_EVENTS: f64 = 5.0;

/// On one contrast, with its figures and the terms of its regression. No adjuster has a gap.
pub fn caveats(
    frame: &Frame,
    contrast: &Contrast,
    figures: &[Figure],
    terms: &[Term],
) -> Vec<Note> {
    let cause = &frame.variables[frame.cause];
    let (name, compared) = (|| quoted(&cause.name), || quoted(&contrast.name));
    let overlap = |words: Message| Note::new(NoteKind::Overlap, words).about([&cause.name]);
    let Figure { estimate, share_left, .. } = figures[0];
    if estimate.is_nan() {
        return vec![overlap(undetermined(frame, contrast))];
    }
    let mut notes = Vec::new();
    if share_left < LITTLE_LEFT {
        let percent = 100.0 * share_left;
        notes.push(overlap(message!(
            "the adjustment leaves {percent:.1}% of the variation in {}, so the estimate of {} rests on little",
            name(),
            compared()
        )));
    }
    if let share @ MUCH_UNMATCHED.. = unmatched(frame, contrast) {
        let percent = 100.0 * share;
        notes.push(overlap(message!(
            "{percent:.0}% of the rows lie in groups that lack one side of {}, and borrow their effect \
             from other groups",
            compared()
        )));
    }
    if let degrees @ ..FEW_DEGREES = figures.iter().map(|f| f.degrees).fold(f64::INFINITY, f64::min)
    {
        let units = if frame.subjects.is_some() { "subjects" } else { "rows" };
        notes.push(overlap(message!(
            "a few {units} carry most of {}: its interval has only {degrees:.1} degrees of freedom",
            compared()
        )));
    }
    if let rare @ [_, ..] = &rare_states(frame, contrast)[..] {
        notes.push(overlap(message!(
            "{} is so seldom {} that an interval for {} may be too narrow",
            quoted(&frame.variables[frame.outcome()].name),
            Message::join(rare.iter().map(quoted), " or "),
            compared()
        )));
    }
    if let Some(ends) = contrast.ends.filter(|_| cause.is_measured()) {
        let is_passed = |end: &f64| {
            let end = (end - cause.centre) / cause.scale;
            cause.known().all(|value| value < end) || cause.known().all(|value| value > end)
        };
        if ends.iter().any(is_passed) {
            notes.push(overlap(message!(
                "{} goes beyond the values of {} in the rows",
                compared(),
                name()
            )));
        }
    }
    let is_curved = |term: &Term| term.shape_of(frame.cause).is_some_and(|shape| shape.is_curved());
    if contrast.ends.is_none() && terms.iter().any(is_curved) {
        let words = message!(
            "the effect of {} is curved, and the estimate is its mean slope: a contrast of two values \
             may differ, even in sign",
            name()
        );
        notes.push(Note::new(NoteKind::Adjustment, words).about([&cause.name]));
    }
    notes
}

/// Why a contrast has no estimate.
fn undetermined(frame: &Frame, contrast: &Contrast) -> Message {
    let (name, compared) = (quoted(&frame.variables[frame.cause].name), quoted(&contrast.name));
    let adjusters = frame.variables[..frame.cause].iter().map(|variable| quoted(&variable.name));
    match frame.cause {
        0 => message!("no rows compare {} in {}", compared, name),
        _ => message!(
            "given {}, {} has no variation left to estimate {} from",
            Message::join(adjusters, ", "),
            name,
            compared
        ),
    }
}

/// The share of the rows in cells of the discrete adjusters where a compared state never occurs.
fn unmatched(frame: &Frame, contrast: &Contrast) -> f64 {
    let Some(ends) = contrast.ends.filter(|_| !frame.variables[frame.cause].is_measured()) else {
        return 0.0;
    };
    let adjusters = frame.variables[..frame.cause].iter();
    let discrete = adjusters.positions(|v| !v.is_measured() && !v.is_minor).collect_vec();
    let planner = Planner { frame, weights: &frame.weights, cause: Some(frame.cause) };
    let lacking = planner.groups(&discrete).into_iter().filter(|group| {
        group.weight >= FEWEST_UNMATCHED
            && ends.iter().any(|&end| group.by_cause[end as usize] == 0.0)
    });
    lacking.map(|group| group.weight).sum::<f64>() / frame.weights.iter().sum::<f64>()
}

/// The outcome's states that occur, but too seldom for the smaller side of the contrast.
fn rare_states<'a>(frame: &'a Frame, contrast: &Contrast) -> Vec<&'a String> {
    let (cause, outcome) = (&frame.variables[frame.cause], &frame.variables[frame.outcome()]);
    if outcome.is_measured() {
        return Vec::new();
    }
    let weights = &outcome.where_known(&frame.weights);
    let share = contrast.ends.filter(|_| !cause.is_measured()).map_or(1.0, |ends| {
        let [from, to] = ends.map(|end| cause.tally(weights)[end as usize]);
        from.min(to) / weights.iter().sum::<f64>()
    });
    let states = outcome.states.iter().zip(outcome.tally(weights));
    let rare = states.filter(|&(_, total)| total > 0.0 && total * share < FEW_EVENTS);
    rare.map(|(state, _)| state).collect()
}
