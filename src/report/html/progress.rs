//! The bound and the incumbent over time, as a chart.

use crate::outcome::{Outcome, TracePoint};
use crate::report::notation::tenths;
use crate::report::style::{BLUE, INK};
use itertools::Itertools;
use maud::{Markup, html};

/// The plot's edges within a canvas of 760 by 290, leaving room for the axes' figures.
const LEFT: f64 = 90.0;
const RIGHT: f64 = 730.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 240.0;
/// At most this many steps along each axis.
const TICKS: f64 = 8.0;

/// `None` if the run recorded no score over time.
pub fn chart(outcome: &Outcome) -> Option<Markup> {
    let trace = outcome.trace()?;
    let scores = trace.iter().flat_map(|point| [point.incumbent, point.bound]).flatten();
    let (low, high) = scores.filter(|score| score.is_finite()).minmax().into_option()?;
    let room = ((high - low) * 0.05).max(0.5);
    let (low, high) = (low - room, high + room);
    let end = (trace.last()?.seconds * 1.05).max(1e-3);
    let x = |seconds: f64| LEFT + (RIGHT - LEFT) * seconds / end;
    let y = |score: f64| BOTTOM - (BOTTOM - TOP) * (score - low) / (high - low);

    let series = |value: fn(&TracePoint) -> Option<f64>, colour: &str, dashes: &str| {
        let known = trace.iter().filter_map(|point| Some((point.seconds, value(point)?)));
        let mut steps = known.filter(|(_, score)| score.is_finite()).map(|(t, s)| (x(t), y(s)));
        let path = steps.next().map_or(String::new(), |(x, y)| {
            let rest = steps.map(|(x, y)| format!("H{x:.1}V{y:.1}")).dedup().join("");
            format!("M{x:.1},{y:.1}{rest}H{RIGHT}")
        });
        curve(&path, colour, dashes)
    };
    let legend = [
        (LEFT, INK, "none", "the best network so far"),
        (LEFT + 220.0, BLUE, "6 4", "the bound: the most that the search could find"),
    ];
    Some(html! {
        svg #progress viewBox="0 0 760 290" font-size="12" fill="#57606a" role="img"
            aria-label="The best score and the bound over time" {
            @for (score, label) in ticks(low, high) {
                path d={ "M" (LEFT) "," (tenths(y(score))) "H" (RIGHT) } stroke="#e1e6eb" {}
                (text(LEFT - 8.0, y(score) + 4.0, "end", &label))
            }
            @for (seconds, label) in ticks(0.0, end) {
                (text(x(seconds), BOTTOM + 18.0, "middle", &label))
            }
            (text(LEFT.midpoint(RIGHT), BOTTOM + 40.0, "middle", "seconds"))
            (series(|point| point.incumbent, INK, "none"))
            (series(|point| point.bound, BLUE, "6 4"))
            @for (x, colour, dashes, meaning) in legend {
                (curve(&format!("M{x},12h28"), colour, dashes))
                (text(x + 36.0, 16.0, "start", meaning))
            }
        }
    })
}

fn curve(path: &str, colour: &str, dashes: &str) -> Markup {
    html! { path d=(path) fill="none" stroke=(colour) stroke-width="2" stroke-dasharray=(dashes) {} }
}

fn text(x: f64, y: f64, anchor: &str, label: &str) -> Markup {
    html! { text x=(tenths(x)) y=(tenths(y)) text-anchor=(anchor) { (label) } }
}

/// Round values in a range, with their labels.
fn ticks(low: f64, high: f64) -> impl Iterator<Item = (f64, String)> {
    let rough = (high - low) / TICKS;
    let unit = 10f64.powf(rough.log10().floor());
    let step = unit * [1.0, 2.0, 5.0].into_iter().find(|m| m * unit >= rough).unwrap_or(10.0);
    let decimals = (-step.log10()).ceil().max(0.0) as usize;
    let values =
        ((low / step).ceil() as i64..=(high / step).floor() as i64).map(move |i| i as f64 * step);
    values.map(move |value| (value, format!("{value:.decimals$}")))
}
