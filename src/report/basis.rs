//! The rows on which the edges' strengths, and the figures that describe them, are measured.

use super::edges::Edges;
use super::fitted::Fitted;
use crate::data::rules::MISSING_LABEL;
use crate::data::{State, Table};
use crate::network::Network;
use crate::run::{Control, seeded};
use itertools::Itertools;
use std::borrow::Cow;

/// Rows times the squares of the families' sizes: about a second of one core.
const MOST_WORK: usize = 30_000_000;
/// A correlation's standard error is about 0.02 on the first, and 0.01 on the second.
const LEAST_ROWS: usize = 2_500;
const MOST_DRAWN: usize = 10_000;

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Origin {
    Table,
    /// Some of a long table's rows, taken at random.
    Part,
    /// There is no table, so they were drawn from the stored network.
    Drawn,
}

pub struct Basis<'a> {
    pub rows: Cow<'a, Table>,
    pub origin: Origin,
}

impl<'a> Basis<'a> {
    /// `None` if the run stops first.
    pub fn of(fitted: &Fitted<'a>, control: &Control) -> Option<Self> {
        let sizes = fitted.network.nodes.iter().map(|node| (node.parents.len() + 1).pow(2));
        let most = (MOST_WORK / sizes.sum::<usize>().max(1)).max(LEAST_ROWS);
        let random = &mut seeded(0, 0);
        let (rows, origin) = match fitted.table {
            Some(table) if table.rows() <= most => (Cow::Borrowed(table), Origin::Table),
            Some(table) => {
                let rows = rand::seq::index::sample(random, table.rows(), most);
                let rows = rows.into_iter().sorted().collect_vec();
                (Cow::Owned(table.select_rows(&rows)), Origin::Part)
            }
            None => {
                // Without its schema it leaves numbers as they are drawn.
                let network = Network { schema: None, ..fitted.network.clone() };
                let mut rows = network.draw_table(most.min(MOST_DRAWN), random, control).ok()?;
                for column in &mut rows.columns {
                    let blank = column.states.iter().position(|state| state == MISSING_LABEL);
                    column.missing = blank.map(|state| state as State);
                }
                (Cow::Owned(rows), Origin::Drawn)
            }
        };
        Some(Self { rows, origin })
    }

    /// Gives their strengths to as many edges as there is time for.
    pub fn add_strengths(&self, edges: &mut Edges, fitted: &Fitted, control: &Control) {
        let nodes = fitted.network.nodes.iter().enumerate();
        for (child, node) in nodes.filter(|(_, node)| !node.is_derived && !node.parents.is_empty())
        {
            if !fitted.has_time(control) {
                return;
            }
            let strengths =
                fitted.network.strengths(child, &self.rows, control).unwrap_or_default();
            for (&parent, strength) in node.parents.iter().zip(strengths) {
                if let Some(edge) = edges.between_mut(parent, child) {
                    edge.strength = Some(strength).filter(|strength| !strength.is_nan());
                }
            }
        }
    }
}
