//! What every section is made from, and how they all name variables and links.

use super::markup;
use crate::network::RowReader;
use crate::report::basis::Basis;
use crate::report::edges::Edges;
use crate::report::fitted::Fit;
use crate::report::notation::display_name;
use crate::report::relation::{Profile, Relation};
use crate::report::view::View;
use itertools::Itertools;
use maud::{Markup, html};
use rustc_hash::FxHashMap;

const LONGEST_NAME: usize = 120;

pub struct Page<'a> {
    pub view: View<'a>,
    pub edges: Edges,
    pub fitted: Fit<'a>,
    pub basis: Option<Basis<'a>>,
    /// By parent and child in the fitted network, for the edges that the page lists.
    pub relations: FxHashMap<(usize, usize), Relation>,
    pub focus: Option<usize>,
}

impl<'a> Page<'a> {
    pub fn new(
        view: View<'a>,
        edges: Edges,
        fitted: Fit<'a>,
        basis: Option<Basis<'a>>,
        focus: Option<usize>,
    ) -> Self {
        let mut relations = FxHashMap::default();
        if let (Ok(fitted), Some(Basis { rows, .. })) = (&fitted, &basis) {
            let reader = RowReader::new(&fitted.network, rows, true);
            let listed = edges.strongest_first().take(markup::MOST_ROWS);
            for edge in
                listed.filter(|e| e.is_relation()).take_while(|_| fitted.has_time(view.control))
            {
                let is_arc =
                    |&(from, to): &(usize, usize)| fitted.network.nodes[to].parents.contains(&from);
                let arc = [(edge.from, edge.to), (edge.to, edge.from)].into_iter().find(is_arc);
                let relation = arc.and_then(|arc| {
                    Profile::of(fitted, rows, &reader, arc).relation(edge.sign.is_some())
                });
                relations.extend(arc.zip(relation));
            }
        }
        Self { view, edges, fitted, basis, relations, focus }
    }

    /// A variable's name or label. A very long one loses its middle, as in the picture.
    pub(super) fn name(&self, variable: usize) -> Markup {
        let letters = display_name(self.view.outcome, variable).chars().collect_vec();
        if letters.len() <= LONGEST_NAME {
            return markup::isolated(&String::from_iter(letters));
        }
        let (head, tail) =
            (&letters[..LONGEST_NAME / 3], &letters[letters.len() - LONGEST_NAME / 2..]);
        markup::isolated(&head.iter().chain(&['…']).chain(tail).collect::<String>())
    }

    /// The same, as a link that picks the variable.
    pub(super) fn mention(&self, variable: usize) -> Markup {
        html! { a href={ "#variable-" (variable) } { (self.name(variable)) } }
    }

    pub(super) fn link(&self, from: usize, to: usize, directed: bool) -> Markup {
        html! { (self.mention(from)) (if directed { " → " } else { " — " }) (self.mention(to)) }
    }
}
