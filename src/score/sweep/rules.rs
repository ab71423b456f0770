//! Which families may be kept, and when one makes another needless (de Campos and Ji, 2011).
//!
//! A family is dropped when a kept, allowed proper subset of its parents scores as well, with the
//! margin to spare: swapping it in loses nothing and makes no cycle. A parent that a required
//! adjacency may depend on is *protected*, and no subset without it counts.

use crate::data::Table;
use crate::graph::VarSet;
use crate::score::Request;
use crate::score::family::priced;
use crate::score::set_function::{Ceiling, SetFunction};
use std::sync::atomic::{AtomicBool, Ordering::Relaxed};

/// The most that ties may cost a whole DAG: a fifth of the least tolerance of a proof.
const MOST_GIVEN_UP: f64 = 2e-7;

/// The rules of one sweep, in positions.
pub struct Rules<'a> {
    table: &'a Table,
    function: &'a dyn SetFunction,
    request: &'a Request<'a>,
    pub variables: &'a [usize],
    /// By how much a position multiplies the configurations: 1 for a measurement.
    pub arities: Vec<f64>,
    /// The least by which one more parent multiplies a discrete child's configurations.
    pub fewest_states: f64,
    /// `None` for a child of which no edge is required.
    pub requirements: Vec<Option<Requirements>>,
    /// The positions that have requirements, in order.
    pub with_requirements: Vec<usize>,
    pub margin: f64,
    pub edge_penalty: f64,
    pub max_parents: usize,
    /// Scores this close are tied: more than the rounding in f(S).
    pub tie: f64,
    /// By child: whether a tie dropped a family that may score above the one kept.
    tied: Vec<AtomicBool>,
}

pub struct Requirements {
    pub parents: VarSet,
    pub protected: VarSet,
}

impl<'a> Rules<'a> {
    pub fn new(
        table: &'a Table,
        function: &'a dyn SetFunction,
        request: &'a Request,
        variables: &'a [usize],
    ) -> Self {
        let mut position_of = vec![0; table.variables()];
        variables.iter().enumerate().for_each(|(position, &v)| position_of[v] = position);
        let positions = |set: &VarSet| set.iter().map(|v| position_of[v]).collect();
        let requirements = |&child: &usize| {
            let found = Requirements {
                parents: positions(request.knowledge.required_parents(child)),
                protected: positions(request.knowledge.required_neighbours(child)),
            };
            (!found.parents.is_empty() || !found.protected.is_empty()).then_some(found)
        };
        let requirements: Vec<_> = variables.iter().map(requirements).collect();
        let arities = variables.iter().map(|&v| table.columns[v].arity());
        Self {
            table,
            function,
            request,
            variables,
            fewest_states: arities.clone().filter(|&arity| arity > 0).min().unwrap_or(1) as f64,
            arities: arities.map(|arity| arity.max(1) as f64).collect(),
            with_requirements: (0..variables.len())
                .filter(|&p| requirements[p].is_some())
                .collect(),
            requirements,
            margin: request.margin,
            edge_penalty: request.function.edge_penalty,
            max_parents: request.max_parents.unwrap_or(usize::MAX),
            tie: tie(table),
            tied: variables.iter().map(|_| AtomicBool::new(false)).collect(),
        }
    }

    pub fn wants(&self, child: usize) -> bool {
        self.request.wants(self.variables[child])
    }

    pub fn may_be_parent(&self, parent: usize, child: usize) -> bool {
        let is_idle = |variable| self.function.is_idle(variable);
        self.request.may_be_parent(
            self.table,
            is_idle,
            self.variables[parent],
            self.variables[child],
        )
    }

    /// For each child, the bound on its families of at least this many parents. A superset may
    /// bring in a protected parent, so a child that has one gets no bound.
    pub fn ceilings(&self, parents: usize) -> Vec<Ceiling> {
        let idle = self.variables.iter().filter(|&&v| self.function.is_idle(v)).count();
        let ceiling = |(&child, required): (&usize, &Option<Requirements>)| match required {
            Some(required) if !required.protected.is_empty() => Ceiling::NONE,
            _ => {
                let ceiling = self.function.ceiling(child, parents.saturating_sub(idle));
                Ceiling { top: priced(ceiling.top, self.edge_penalty, parents), ..ceiling }
            }
        };
        self.variables.iter().zip(&self.requirements).map(ceiling).collect()
    }

    pub fn set(&self, positions: impl IntoIterator<Item = usize>) -> VarSet {
        positions.into_iter().map(|position| self.variables[position]).collect()
    }

    pub fn charge_tie(&self, child: usize) {
        if !self.tied[child].load(Relaxed) {
            self.tied[child].store(true, Relaxed);
        }
    }

    /// A dropped family never raises the score to beat, so each child loses one tie at most.
    pub fn given_up(&self) -> f64 {
        self.tied.iter().filter(|tied| tied.load(Relaxed)).count() as f64 * self.tie
    }
}

pub fn tie(table: &Table) -> f64 {
    (1e-13 * (table.size() + 100.0)).min(MOST_GIVEN_UP / table.variables() as f64)
}
