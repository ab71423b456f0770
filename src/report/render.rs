//! The entry points: a view in each format.

use super::basis::Basis;
use super::edges::Edges;
use super::fitted::{Fit, Fitted};
use super::picture::Painter;
use super::scene::Scene;
use super::view::View;
use super::{dot, html, signs, text};
use crate::graph::{NameIndex, suggestion};
use crate::run::{Control, Error, Result, Setting, message};
use std::time::Duration;

/// A run that has met its limit still gets its pictures, and this long for their finer work.
const GRACE: Duration = Duration::from_millis(700);

impl View<'_> {
    /// The status and score, the essential graph, and a table for each further finding.
    pub fn to_text(self) -> Result<String> {
        let measured = match self.outcome.network() {
            Some(network) => network.nodes.iter().any(|node| node.is_measured()),
            None => self.table.is_some_and(|table| table.columns.iter().any(|c| c.is_measured())),
        };
        let fitted = measured.then(|| Fitted::of(self, &self.control.with_grace(GRACE)));
        Ok(text::text(self, fitted))
    }

    /// The essential graph for Graphviz.
    pub fn to_dot(self) -> Result<String> {
        Ok(dot::digraph(self.outcome, &self.scene(&self.control.with_grace(GRACE))?))
    }

    /// A picture with its key; of a graph that is too dense to draw, a sentence that says so.
    pub fn to_svg(self) -> Result<String> {
        let scene = self.scene(&self.control.with_grace(GRACE))?;
        let control = self.control.with_grace(GRACE);
        let mut painter = Painter::new(self.outcome, &control);
        let picture = painter.svg(&scene).unwrap_or_else(|why| painter.apology(why));
        Ok(picture.into_string() + "\n")
    }

    /// The report.
    pub fn to_html(self) -> Result<String> {
        let (focus, control) = (self.focused()?, self.control.with_grace(GRACE));
        let fitted = Fitted::of(self, &control);
        let (edges, basis) = self.measured_edges(&fitted, &control);
        // Measuring may have used up the time, and the picture needs its own.
        let view = View { control: &control.with_grace(GRACE), ..self };
        Ok(html::Page::new(view, edges, fitted, basis, focus).render())
    }

    fn scene(self, control: &Control) -> Result<Scene> {
        let focus = self.focused()?;
        let edges = match self.outcome.bootstrap() {
            // An average looks the same whether or not it was merged from shards, which hold no rows.
            Some(_) => Edges::of(self.outcome),
            None => self.measured_edges(&Fitted::of(self, control), control).0,
        };
        Ok(focus.map_or_else(|| Scene::whole(self.outcome, &edges), |v| Scene::around(v, &edges)))
    }

    fn focused(self) -> Result<Option<usize>> {
        self.focus.map(|name| find_focus(&self.outcome.variables, name)).transpose()
    }

    fn measured_edges<'a>(self, fitted: &Fit<'a>, control: &Control) -> (Edges, Option<Basis<'a>>) {
        let mut edges = Edges::of(self.outcome);
        let Ok(fitted) = fitted else { return (edges, None) };
        signs::add(&mut edges, fitted, control);
        let basis = Basis::of(fitted, control);
        basis.iter().for_each(|basis| basis.add_strengths(&mut edges, fitted, control));
        (edges, basis)
    }
}

pub fn find_focus(names: &[String], name: &str) -> Result<usize> {
    NameIndex::new(names).find(name).ok_or_else(|| {
        let nearest = suggestion(name, names.iter());
        Error::usage(message!("{} names no variable `{name}`{nearest}", Setting::Focus))
    })
}
