//! What every section is made from, and how they all name variables and links.

use super::markup;
use crate::report::edges::Edges;
use crate::report::fitted::Fit;
use crate::report::notation::display_name;
use crate::report::view::View;
use maud::{Markup, html};

pub struct Page<'a> {
    pub view: View<'a>,
    pub edges: Edges,
    pub fitted: Fit<'a>,
    pub focus: Option<usize>,
}

impl Page<'_> {
    /// A variable's name or label.
    pub(super) fn name(&self, variable: usize) -> Markup {
        markup::isolated(display_name(self.view.outcome, variable))
    }

    /// The same, as a link that picks the variable.
    pub(super) fn mention(&self, variable: usize) -> Markup {
        html! { a href={ "#variable-" (variable) } { (self.name(variable)) } }
    }

    pub(super) fn link(&self, from: usize, to: usize, directed: bool) -> Markup {
        html! { (self.mention(from)) (if directed { " → " } else { " — " }) (self.mention(to)) }
    }
}
