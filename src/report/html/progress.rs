//! The bound and the incumbent over time, as a chart.

use crate::outcome::{Outcome, TracePoint};
use crate::report::style::{BLUE, INK};
use itertools::Itertools;

/// The plot's edges within a canvas of 760 by 290, leaving room for the axes' figures.
const LEFT: f64 = 90.0;
const RIGHT: f64 = 730.0;
const TOP: f64 = 34.0;
const BOTTOM: f64 = 240.0;
/// At most this many steps along each axis.
const TICKS: f64 = 8.0;

/// `None` if the run recorded no score over time.
pub fn chart(outcome: &Outcome) -> Option<String> {
    let trace = outcome.trace()?;
    let scores = trace.iter().flat_map(|point| [point.incumbent, point.bound]).flatten();
    let (low, high) = scores.filter(|score| score.is_finite()).minmax().into_option()?;
    let room = ((high - low) * 0.05).max(0.5);
    let (low, high) = (low - room, high + room);
    let end = (trace.last()?.seconds * 1.05).max(1e-3);
    let x = |seconds: f64| LEFT + (RIGHT - LEFT) * seconds / end;
    let y = |score: f64| BOTTOM - (BOTTOM - TOP) * (score - low) / (high - low);

    let mut body = String::new();
    for (score, label) in ticks(low, high) {
        let y = y(score);
        body += &format!("<path d=\"M{LEFT},{y:.1}H{RIGHT}\" stroke=\"#e1e6eb\"/>");
        body += &text(LEFT - 8.0, y + 4.0, "end", &label);
    }
    for (seconds, label) in ticks(0.0, end) {
        body += &text(x(seconds), BOTTOM + 18.0, "middle", &label);
    }
    body += &text(LEFT.midpoint(RIGHT), BOTTOM + 40.0, "middle", "seconds");
    let series = |value: fn(&TracePoint) -> Option<f64>, colour: &str, dashes: &str| {
        let known = trace.iter().filter_map(|point| Some((point.seconds, value(point)?)));
        let mut steps = known.filter(|(_, score)| score.is_finite()).map(|(t, s)| (x(t), y(s)));
        let path = steps.next().map_or(String::new(), |(x, y)| {
            let rest = steps.map(|(x, y)| format!("H{x:.1}V{y:.1}")).dedup().join("");
            format!("M{x:.1},{y:.1}{rest}H{RIGHT}")
        });
        curve(&path, colour, dashes)
    };
    body += &series(|point| point.incumbent, INK, "none");
    body += &series(|point| point.bound, BLUE, "6 4");
    let legend = [
        (LEFT, INK, "none", "the best network so far"),
        (LEFT + 220.0, BLUE, "6 4", "the bound: the most that the search could find"),
    ];
    for (x, colour, dashes, meaning) in legend {
        body += &curve(&format!("M{x},12h28"), colour, dashes);
        body += &text(x + 36.0, 16.0, "start", meaning);
    }
    Some(format!(
        "<svg id=\"progress\" viewBox=\"0 0 760 290\" font-size=\"12\" fill=\"#57606a\" \
         role=\"img\" aria-label=\"The best score and the bound over time\">{body}</svg>\n"
    ))
}

fn curve(path: &str, colour: &str, dashes: &str) -> String {
    format!(
        "<path d=\"{path}\" fill=\"none\" stroke=\"{colour}\" stroke-width=\"2\" \
         stroke-dasharray=\"{dashes}\"/>\n"
    )
}

fn text(x: f64, y: f64, anchor: &str, label: &str) -> String {
    format!("<text x=\"{x:.1}\" y=\"{y:.1}\" text-anchor=\"{anchor}\">{label}</text>\n")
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
