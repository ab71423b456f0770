//! An effect that was asked for: its estimates on a common scale, and how they were made.

use super::markup::{Cell, Section, figures, hint, isolated, list, table};
use super::notes::sentence;
use crate::analysis::effect::{Effect, Estimate, Scale};
use crate::report::plain::one_line;
use itertools::Itertools;
use maud::{Markup, html};

/// One line of a table of intervals. The estimate is NaN where there is only an interval.
struct Row<'a> {
    contrast: &'a str,
    state: Option<&'a str>,
    numbers: [f64; 3],
    error: f64,
}

pub fn section(effect: &Effect) -> Section {
    let (cause, outcome) = (isolated(&effect.cause), isolated(&effect.outcome));
    let relearned = effect.relearned.iter().map(|found| Row {
        contrast: &found.contrast,
        state: found.state.as_deref(),
        numbers: [f64::NAN, found.interval[0], found.interval[1]],
        error: found.standard_error,
    });
    let ends =
        effect.estimates.iter().map(row).chain(relearned.clone()).flat_map(|row| row.numbers);
    let range = ends
        .filter(|end| end.is_finite())
        .fold([0.0; 2], |[low, high], x| [x.min(low), x.max(high)]);
    let body = html! {
        p {
            "How " (effect.measure()) " of " (outcome) " would change if " (cause) " were changed \
             from outside, on average over the rows. If an interval includes 0, there may be no effect."
        }
        @if let Some(words) = effect.unsettled() { p { strong { (typeset(&words)) } } }
        @for (estimates, method) in effect.possibilities() {
            @if !effect.identified { h3 { "If " (typeset(&estimates[0].directions)) } }
            @if let Some(method) = method {
                (intervals(effect, estimates.iter().map(row).collect(), range))
                (hint(one_line(&effect.adjustment(&estimates[0], method))))
            } @else {
                p { (outcome) " comes before " (cause) ", so the effect is 0." }
            }
        }
        @if let Some(words) = effect.relearning() { p { (words) } (intervals(effect, relearned.collect(), range)) }
        p { (one_line(&effect.assumptions())) }
        (list(effect.notes.iter().map(sentence)))
        @if effect.methods.iter().any(Option::is_some) { (hint(effect.method())) }
    };
    Section { id: "effect", title: "The effect", body }
}

fn row(found: &Estimate) -> Row<'_> {
    let numbers = [found.estimate, found.interval[0], found.interval[1]];
    Row {
        contrast: &found.contrast,
        state: found.state.as_deref(),
        numbers,
        error: found.standard_error,
    }
}

fn typeset(words: &str) -> String {
    one_line(words).replace(" -> ", " → ").replace(" -- ", " — ")
}

/// Each interval is also drawn, on a scale that spans `range`.
fn intervals(effect: &Effect, rows: Vec<Row>, [least, most]: [f64; 2]) -> Markup {
    let place =
        |x: f64| format!("{:.1}%", 100.0 * (x - least) / (most - least).max(f64::MIN_POSITIVE));
    let cells = |row: Row| {
        let ([estimate, low, high], [at, from, to]) =
            (figures(row.numbers, row.error), row.numbers);
        let whisker = html! {
            span.whisker style={ "--zero:" (place(0.0)) ";--low:" (place(from)) ";--high:" (place(to)) } {
                @if at.is_finite() { i style={ "left:" (place(at)) } {} }
            }
        };
        let mut cells = vec![Cell::words(isolated(row.contrast))];
        cells.extend(row.state.map(|state| Cell::words(isolated(state))));
        cells.push(if at.is_finite() {
            Cell::number(at, html! { b { (estimate) } })
        } else {
            Cell::default()
        });
        cells.extend(match from.is_finite() && to.is_finite() {
            true => [Cell::number(from, format!("{low} to {high}")), Cell::words(whisker)],
            false => [Cell::words("the rows do not tell"), Cell::default()],
        });
        cells
    };
    let state = (effect.scale == Scale::Probability).then_some(effect.outcome.as_str());
    let header = [effect.cause.as_str()].into_iter().chain(state);
    let header = header.chain(["Effect", "95% interval", "Against 0"]).map(isolated).collect_vec();
    table(&[], &header, rows.into_iter().map(cells))
}
