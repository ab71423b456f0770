//! One edge as SVG shapes. Heads and signs are shapes, not markers or text, so that they keep their
//! size and colour in every drawing program.

use crate::layout::Point;
use crate::report::edges::{Edge, Sign};
use crate::report::notation::tenths;
use crate::report::style::{Head, PALE, Pattern};
use itertools::Itertools;
use maud::{Markup, html};

const SIGN_RADIUS: f64 = 6.5;
/// How far along its last bend an edge has its sign: towards the end where it has more room, and
/// not halfway, where edges cross.
pub const NEAR_TAIL: f64 = 0.3;
pub const NEAR_HEAD: f64 = 0.72;
/// Steps shorter than this are the straight ends at a box, with no room for a sign.
const SHORTEST_BEND: f64 = 24.0;
/// The width of a twin line, whose middle third is white.
const TWIN_WIDTH: f64 = 4.2;

/// The curve through `route`, with its head and its sign.
pub fn stroke(edge: &Edge, mut route: Vec<Point>, sign_place: f64) -> Markup {
    let head = edge.head().map(|head| arrowhead(edge, head, &mut route)).unwrap_or_default();
    let mut path = format!("M{}", coordinates(route[0]));
    for (from, to) in route.iter().tuple_windows() {
        let y = from.y.midpoint(to.y);
        path += &if (from.x - to.x).abs() < 0.05 {
            format!("V{:.1}", to.y)
        } else {
            format!(
                "C{}",
                [Point { y, ..*from }, Point { y, ..*to }, *to].map(coordinates).join(" ")
            )
        };
    }
    let curve = |colour: &str, width: f64, dashes: Option<&str>| {
        html! {
            path d=(path) fill="none" stroke=(colour) stroke-width=(format!("{width:.2}"))
                stroke-dasharray=[dashes] {}
        }
    };
    let (colour, width) = (edge.colour(), edge.width());
    html! {
        @match edge.pattern() {
            Pattern::Solid => (curve(colour, width, None)),
            Pattern::Dashed => (curve(colour, width, Some("7 4"))),
            Pattern::Dotted => (curve(colour, 2.0, Some("2 3"))),
            Pattern::DashDotted => (curve(colour, 2.0, Some("7 3 2 3"))),
            Pattern::Twin => {
                (curve(colour, TWIN_WIDTH, None)) (curve("#fff", TWIN_WIDTH / 3.0, None))
            }
        }
        (head)
        @if let Some(sign) = edge.sign { (badge(sign, colour, &route, sign_place)) }
    }
}

/// The head at the end of `route`, which is cut short to meet it.
fn arrowhead(edge: &Edge, head: Head, route: &mut Vec<Point>) -> Markup {
    let (before, tip) = (route[route.len() - 2], route[route.len() - 1]);
    let (along_x, along_y) =
        if before.y == tip.y { (1.0, 0.0) } else { (0.0, (tip.y - before.y).signum()) };
    let at = |(back, aside): (f64, f64)| Point {
        x: tip.x - along_x * back + along_y * aside,
        y: tip.y - along_y * back + along_x * aside,
    };
    let width = match head {
        Head::Faint => 0.0,
        _ if edge.required => TWIN_WIDTH,
        _ => edge.width(),
    };
    let (length, half) = (8.5 + width, 3.4 + width * 0.6);
    let triangle = |back: f64| vec![(back, 0.0), (back + length, half), (back + length, -half)];
    let (shapes, reach) = match head {
        Head::Solid | Head::Hollow | Head::Faint => (vec![triangle(0.0)], length),
        Head::Double => (vec![triangle(0.0), triangle(0.75 * length)], 1.75 * length),
        Head::Notched => {
            let (back, aside) = (1.3 * length, 1.4 * half);
            (
                vec![vec![(0.0, 0.0), (back, aside), (0.7 * length, 0.0), (back, -aside)]],
                0.7 * length,
            )
        }
    };
    // The curve must end at the head's base, so bends that lie within the head are dropped.
    let base = at((reach, 0.0));
    route.retain(|p| (base.x - p.x) * along_x + (base.y - p.y) * along_y > 0.0);
    route.push(base);
    let colour = edge.colour();
    let outline = if head == Head::Faint { PALE } else { colour };
    let fill = if head == Head::Hollow { "#fff" } else { outline };
    let mark = if along_y == 0.0 { at((-5.0, 0.0)) } else { at((length, half + 5.0)) };
    html! {
        @for corners in shapes {
            @let points = corners.into_iter().map(at).map(coordinates).join(" ");
            polygon points=(points) fill=(fill) stroke=(outline) {}
        }
        @if edge.is_queried() {
            text x=(tenths(mark.x)) y=(tenths(mark.y + 4.5)) text-anchor="middle" font-size="13"
                font-weight="bold" fill=(colour) { "?" }
        }
    }
}

fn badge(sign: Sign, colour: &str, route: &[Point], t: f64) -> Markup {
    let mut steps = route.windows(2).rev();
    let bend = steps.find(|step| (step[0].y - step[1].y).abs() >= SHORTEST_BEND);
    let (from, to) = bend.map_or((route[0], route[route.len() - 1]), |step| (step[0], step[1]));
    // The point at `t` of the cubic that `stroke` draws.
    let x = from.x + (to.x - from.x) * t * t * (3.0 - 2.0 * t);
    let y = from.y + (to.y - from.y) * (1.5 * t * (1.0 - t) + t * t * t);
    let upright = if sign == Sign::Positive { "m-3.5,-3.5v7" } else { "" };
    html! {
        g.sign stroke=(colour) {
            circle cx=(tenths(x)) cy=(tenths(y)) r=(SIGN_RADIUS) fill="#fff" stroke-width=".8" {}
            path d={ "M" (coordinates(Point { x: x - 3.5, y })) "h7" (upright) } stroke-width="1.6" {}
        }
    }
}

fn coordinates(point: Point) -> String {
    format!("{:.1},{:.1}", point.x, point.y)
}
