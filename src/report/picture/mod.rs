//! The essential graph as a picture, which needs no style sheet, script or font file.
//!
//! An .svg file is XML, so every element is closed: `rect {}`, and never `rect;`.

mod key;
mod label;
mod rows;
mod stroke;

pub use key::{KeyRow, SAMPLE_LENGTH, key_notes, key_rows};

use super::edges::Edge;
use super::notation::{Notation, counted, display_name, grouped, tenths};
use super::plain::one_line;
use super::scene::{Comparison, Scene};
use super::style::{INK, PALE, SOFT_INK};
use super::summary::caption;
use crate::layout::{Effort, Layout, MOST_PASSINGS, Point, Size, lay_out};
use crate::outcome::Outcome;
use crate::run::Control;
use itertools::Itertools;
use label::{FONT_SIZE, LINE_HEIGHT, Label};
use maud::{Markup, html};
use rows::Rows;
use stroke::{NEAR_HEAD, NEAR_TAIL, stroke};

/// No reader could follow more, and a browser would crawl.
pub const MOST_EDGES: usize = 5_000;
const MARGIN: f64 = 16.0;
/// The key needs this much, however narrow the graph.
const LEAST_WIDTH: f64 = 340.0;
/// Room at the left for a tier's name, and around its boxes.
const TIER_INDENT: f64 = 26.0;
const TIER_PADDING: f64 = 11.0;
/// Around each of two networks, above it for its title, and the widest that stand side by side.
const PANE_PADDING: f64 = 12.0;
const PANE_TITLE: f64 = 38.0;
const PANE_WIDTHS: (f64, f64) = (200.0, 520.0);

/// Draws the pictures of one result, within one budget of work.
pub struct Painter<'a> {
    outcome: &'a Outcome,
    rows: Rows,
    effort: Effort<'a>,
}

impl<'a> Painter<'a> {
    pub fn new(outcome: &'a Outcome, control: &'a Control) -> Self {
        Self { outcome, rows: Rows::of(outcome), effort: Effort::new(control) }
    }

    /// The scene with its key, or a sentence that says why it is too dense to draw.
    pub fn svg(&mut self, scene: &Scene) -> Result<Markup, String> {
        let edges = grouped(scene.edges.len() as f64, 0);
        let too_dense = |cause: String| format!("This network is too dense to draw: {cause}.");
        if scene.edges.len() > MOST_EDGES {
            let most = grouped(MOST_EDGES as f64, 0);
            return Err(too_dense(format!("it has {edges} links, and a picture holds {most}")));
        }
        let all = scene.edges.iter().copied().map(Some).collect_vec();
        let ([body], size) = self.drawings(scene, [&all]).ok_or_else(|| {
            let most = grouped(MOST_PASSINGS as f64, 0);
            too_dense(format!("its {edges} links would pass a row of boxes over {most} times"))
        })?;
        let focus = scene.focus.map(|focus| {
            let name = Notation::typeset(self.outcome).name(focus);
            format!("Only {name} and the variables linked to it are shown.")
        });
        let has_tiers = scene.variables.iter().any(|&variable| self.rows.tier[variable].is_some());
        let notes = key_notes(&scene.edges, has_tiers).into_iter();
        let captions = notes.chain(focus).chain([caption(self.outcome)]).collect_vec();
        let name = format!(
            "A network of {} and {}",
            counted(scene.variables.len(), "variable"),
            counted(scene.edges.len(), "link")
        );
        Ok(document(&name, body, size, &scene.edges, &captions))
    }

    /// Two networks with their boxes in the same places; `None` if they are too dense to draw.
    pub fn comparison(&mut self, both: &Comparison, other: &str, summary: &str) -> Option<Markup> {
        (both.scene.edges.len() <= MOST_EDGES).then_some(())?;
        let (bodies, inner) = self.drawings(&both.scene, [&both.sides[0], &both.sides[1]])?;
        let width = (inner.width + 2.0 * PANE_PADDING).max(PANE_WIDTHS.0).ceil();
        let height = (inner.height + PANE_TITLE + PANE_PADDING).ceil();
        let (across, down) = match width <= PANE_WIDTHS.1 {
            true => (width + MARGIN, 0.0),
            false => (0.0, height + MARGIN),
        };
        let panes = ["This network", other].into_iter().zip(bodies).zip([0.0, 1.0]);
        let body = html! { @for ((title, body), place) in panes {
            g.pane transform={ "translate(" (place * across) " " (place * down) ")" } {
                rect width=(width) height=(height) rx="7" fill="none" stroke=(PALE) {}
                text x=(PANE_PADDING) y="23" font-weight="bold" fill=(INK) { (title) }
                g transform={ "translate(" (tenths((width - inner.width) / 2.0)) " " (PANE_TITLE) ")" } {
                    (body)
                }
            }
        } };
        let is_part = both.scene.variables.len() < self.outcome.variables.len();
        let part =
            is_part.then(|| "The variables that are not shown have the same links in both.".into());
        let captions = [format!("{other}: {summary}.")].into_iter().chain(part).collect_vec();
        let edges = both.sides.iter().flatten().flatten().copied().collect_vec();
        let size = Size { width: width + across, height: height + down };
        Some(document(&captions[0], body, size, &edges, &captions))
    }

    /// What stands for a picture that cannot be drawn.
    pub fn apology(&self, sentence: String) -> Markup {
        let advice = "Draw one variable's neighbourhood, or read the links in the other outputs.";
        let captions = [sentence.clone(), advice.into(), caption(self.outcome)];
        document(&sentence, Markup::default(), Size::default(), &[], &captions)
    }

    /// One layout, drawn for each of `versions`, which has each edge of the scene or lacks it.
    fn drawings<const N: usize>(
        &mut self,
        scene: &Scene,
        versions: [&[Option<Edge>]; N],
    ) -> Option<([Markup; N], Size)> {
        let order = self.rows.top_down(scene);
        let mut ranks = vec![0; order.len()];
        for (rank, &variable) in order.iter().enumerate() {
            ranks[scene.place(variable)?] = rank;
        }
        let rank = |variable| scene.place(variable).map_or(0, |place| ranks[place]);
        let labels = order.iter().map(|&v| Label::new(display_name(self.outcome, v))).collect_vec();
        let boxes = labels.iter().map(|label| label.size).collect_vec();
        let links = scene.edges.iter().map(|edge| (rank(edge.from), rank(edge.to)));
        let links = links.map(|(a, b)| (a.min(b), a.max(b))).collect_vec();
        let tiered = order.iter().any(|&variable| self.rows.tier[variable].is_some());
        let bands = order.iter().filter(|_| tiered).map(|&v| self.rows.band(v)).collect_vec();
        let Layout { size, centres, routes } = lay_out(&boxes, &links, &bands, &mut self.effort)?;

        let leaving = scene.edges.iter().counts_by(|edge| edge.from);
        let arriving = scene.edges.iter().counts_by(|edge| edge.to);
        let edge = |(edge, route): (&Option<Edge>, &Vec<Point>)| {
            let (edge, mut route) = (edge.as_ref()?, route.clone());
            if rank(edge.from) > rank(edge.to) {
                route.reverse();
            }
            let fans_out = leaving.get(&edge.from) > arriving.get(&edge.to);
            Some(self.edge(edge, route, if fans_out { NEAR_HEAD } else { NEAR_TAIL }))
        };
        let node = |&variable: &usize| {
            let (label, centre) = (&labels[rank(variable)], centres[rank(variable)]);
            self.node(variable, label, centre, scene.focus == Some(variable))
        };
        let bodies = versions.map(|version| {
            let edges = version.iter().zip(&routes).filter_map(edge);
            html! { @for group in edges.chain(scene.variables.iter().map(node)) { (group) "\n" } }
        });
        if !tiered {
            return Some((bodies, size));
        }
        let size = Size {
            width: size.width + TIER_INDENT + TIER_PADDING,
            height: size.height + 2.0 * TIER_PADDING,
        };
        let strips = (0..order.len()).chunk_by(|&rank| self.rows.tier[order[rank]]);
        let strips = strips.into_iter().filter_map(|(tier, members)| {
            let sides =
                members.flat_map(|m| [-0.5, 0.5].map(|s| centres[m].y + s * boxes[m].height));
            Some(strip(tier?, sides.minmax().into_option()?, size.width))
        });
        let shift = format!("translate({TIER_INDENT} {TIER_PADDING})");
        let strips = html! { @for strip in strips { (strip) } };
        Some((bodies.map(|body| html! { (strips) g transform=(shift) { (body) } }), size))
    }

    fn edge(&self, edge: &Edge, route: Vec<Point>, sign_place: f64) -> Markup {
        let ends = Notation::typeset(self.outcome).edge(edge);
        html! {
            g.edge data-from=(edge.from) data-to=(edge.to) data-differs=[edge.differs().then_some("")] {
                title { (ends) @for remark in edge.remarks() { "\n" (remark) } }
                (stroke(edge, route, sign_place))
            }
        }
    }

    fn node(&self, variable: usize, label: &Label, centre: Point, in_focus: bool) -> Markup {
        let (width, height) = (label.size.width, label.size.height);
        let baseline =
            centre.y + FONT_SIZE * 0.35 - LINE_HEIGHT * (label.lines.len() as f64 - 1.0) / 2.0;
        html! {
            g.node data-variable=(variable) text-anchor="middle" fill="#16202b" {
                title { (one_line(display_name(self.outcome, variable))) }
                rect x=(tenths(centre.x - width / 2.0)) y=(tenths(centre.y - height / 2.0))
                    width=(width) height=(height) rx="7"
                    fill=(if in_focus { "#fdecb8" } else { "#f4f7fa" })
                    stroke-width=[in_focus.then_some(2.5)] stroke=(INK) {}
                @for (index, line) in label.lines.iter().enumerate() {
                    @let y = baseline + LINE_HEIGHT * index as f64;
                    text x=(tenths(centre.x)) y=(tenths(y)) { (line) }
                }
            }
        }
    }
}

/// The shaded row of a tier whose boxes reach from `top` to `bottom`.
fn strip(tier: usize, (top, bottom): (f64, f64), width: f64) -> Markup {
    let height = bottom - top + 2.0 * TIER_PADDING;
    html! {
        g.tier {
            rect y=(tenths(top)) width=(tenths(width)) height=(tenths(height)) rx="7" fill="#e6ebf0" {}
            text transform={ "translate(16 " (tenths(top + height / 2.0)) ") rotate(-90)" }
                text-anchor="middle" font-size="12" fill=(SOFT_INK) { "Tier " (tier + 1) }
        }
    }
}

/// A drawing above its key. The report shows the key apart, and crops the picture to
/// `data-drawing-height`.
fn document(name: &str, body: Markup, size: Size, edges: &[Edge], captions: &[String]) -> Markup {
    let inner = size.width.max(LEAST_WIDTH);
    let (key, key_height) = key::key(&key_rows(edges), captions, inner);
    let [width, key_top] = [inner, size.height].map(|extent| (extent + 2.0 * MARGIN).ceil());
    let height = key_top + key_height + MARGIN;
    let left = tenths(MARGIN + (inner - size.width) / 2.0);
    html! {
        svg xmlns="http://www.w3.org/2000/svg" width=(width) height=(height)
            viewBox={ "0 0 " (width) " " (height) } data-drawing-height=(key_top) role="img"
            aria-label=(name) font-family="Helvetica, Arial, sans-serif" font-size=(FONT_SIZE) {
            rect width=(width) height=(height) fill="#fff" {}
            g.drawing transform={ "translate(" (left) " " (MARGIN) ")" } { "\n" (body) }
            g.key transform={ "translate(" (MARGIN) " " (key_top) ")" } { "\n" (key) }
        }
    }
}
