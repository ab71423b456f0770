//! Constraint relaxation (Fast and Jensen, "Constraint Relaxation for Learning the Structure of
//! Bayesian Networks"). A pass toggles each pair's constraint in turn, directs the skeleton again,
//! and keeps the one toggle that raises the score most. It ends when a whole pass raises nothing.
//!
//! The published procedure directs every toggled skeleton from three random orders. The default
//! departs from it in three ways: it starts from EDGE-OPT's 25 restarts; it directs a toggled
//! skeleton from the present DAG, outwards from the pair; and between whole passes it retries only
//! the toggles that helped in the pass before.

mod model;
mod orient;
#[cfg(test)]
mod tests;

use super::fas::Constraints;
use super::search::{Search, pairs};
use crate::graph::{Ancestry, Dag, Mask, VarSet};
use crate::outcome::Relaxation;
use crate::run::{Error, Event, Random, Result, Setting, message, seeded};
use itertools::Itertools;
use model::Model;
use orient::Oriented;
use rayon::prelude::*;
use std::sync::atomic::{AtomicU64, Ordering};

/// The paper's numbers of restarts for EDGE-OPT alone and inside RELAX.
const RESTARTS_ALONE: u64 = 25;
const RESTARTS_INSIDE: u64 = 3;
/// The widest mask. A single pass over that many variables would take days.
const MOST_WORDS: usize = 32;
/// Toggles are tried in batches, since each that helps holds a DAG until they are compared.
const LARGEST_BATCH: usize = 4096;

/// Calls a function with the narrowest masks that hold the search's variables.
macro_rules! with_masks {
    ($function:ident($search:ident $(, $argument:expr)*)) => {
        match $search.variables().div_ceil(64) {
            ..=1 => $function::<1>($search $(, $argument)*),
            2 => $function::<2>($search $(, $argument)*),
            3..=8 => $function::<8>($search $(, $argument)*),
            _ => $function::<MOST_WORDS>($search $(, $argument)*),
        }
    };
}

pub fn check_size(variables: usize) -> Result<()> {
    let most = 64 * MOST_WORDS;
    if variables <= most {
        return Ok(());
    }
    Err(Error::too_large(message!(
        "RELAX and EDGE-OPT take at most {most} variables, not {variables}: try {}",
        Setting::Algorithm.to("orders")
    )))
}

/// About what orienting takes: the pairs, and on each thread the constraints, graphs and moves.
pub fn bytes_needed(constraints: &Constraints) -> usize {
    let n = constraints.skeleton.variables();
    let mask = 8 * if n <= 512 { n.div_ceil(64).next_power_of_two() } else { MOST_WORDS };
    let triples: usize = (0..n).map(|v| constraints.skeleton.neighbours(v).len().pow(2) / 2).sum();
    let each = (constraints.sepsets.len() + 20 * n) * (mask + 32) + triples * 200;
    8 * n * n + each * (rayon::current_num_threads() + 1)
}

pub fn edge_opt(search: &Search, constraints: &Constraints) -> Dag {
    with_masks!(first_orientation(search, &Model::new(constraints), RESTARTS_ALONE)).dag
}

/// The final DAG, and the constraints that were relaxed on the way, in order.
pub fn relax(
    search: &Search,
    constraints: &Constraints,
    published: bool,
) -> (Dag, Vec<Relaxation>) {
    with_masks!(relax_model(search, Model::new(constraints), published))
}

fn first_orientation<const W: usize>(search: &Search, model: &Model<W>, restarts: u64) -> Oriented {
    let done = AtomicU64::new(0);
    let restart = |index| {
        let done = done.fetch_add(1, Ordering::Relaxed);
        search.control.report(Event::Progress { stage: "directing edges", done, total: restarts });
        orient::from_random_order(search, model, &mut seeded(search.seed, index))
    };
    let wanted = (0..restarts).into_par_iter().filter(|&index| index == 0 || !search.must_stop());
    orient::best(search, wanted.map(restart).collect::<Vec<_>>()).expect("the first always runs")
}

fn relax_model<const W: usize>(
    search: &Search,
    mut model: Model<W>,
    published: bool,
) -> (Dag, Vec<Relaxation>) {
    let restarts = if published { RESTARTS_INSIDE } else { RESTARTS_ALONE };
    let mut current = first_orientation(search, &model, restarts);
    let free =
        |&(a, b): &_| search.knowledge.allows_edge(a, b) && !search.knowledge.requires_edge(a, b);
    let all = pairs(search.variables()).filter(free).collect_vec();
    let mut shortlist = Vec::new();
    let mut relaxed = Vec::new();
    for number in 1.. {
        if !published {
            // An edge that the parent limit dropped can come back only by a toggle.
            let dropped = model.skeleton.lines().filter(|&(a, b)| !current.dag.adjacent(a, b));
            dropped.collect_vec().into_iter().for_each(|(a, b)| model.skeleton.remove_edge(a, b));
        }
        let is_whole = published || shortlist.is_empty();
        let toggles = if is_whole { &all } else { &shortlist };
        let Pass { improving, best } = pass(search, &model, &current, toggles, number, published);
        shortlist = improving;
        match best {
            Some((pair, next)) => {
                shortlist.retain(|&other| other != pair);
                let added = !model.skeleton.has_line(pair.0, pair.1);
                let (sepset, gain) = (model.toggle(pair), next.score - current.score);
                relaxed.push(Relaxation { pair, added, sepset, gain });
                current = next;
            }
            None if is_whole => break,
            None => {}
        }
    }
    (current.dag, relaxed)
}

/// The toggles that raise the score, and the best of them with its DAG.
#[derive(Default)]
struct Pass {
    improving: Vec<(usize, usize)>,
    best: Option<((usize, usize), Oriented)>,
}

/// Each toggle has a random stream of its own.
fn pass<const W: usize>(
    search: &Search,
    model: &Model<W>,
    current: &Oriented,
    toggles: &[(usize, usize)],
    number: u64,
    published: bool,
) -> Pass {
    let stage = format!("relaxing, pass {number}, score {:.3}", current.score);
    let (done, total) = (AtomicU64::new(0), toggles.len() as u64);
    let graph = Ancestry::new(&current.dag);
    let try_toggle = |index: usize| {
        let pair = toggles[index];
        if search.must_stop() {
            return None;
        }
        let done = done.fetch_add(1, Ordering::Relaxed);
        search.control.report(Event::Progress { stage: &stage, done, total });
        let random = &mut seeded(search.seed, number << 32 | index as u64);
        let mut model = model.clone();
        model.toggle(pair);
        let next = if published {
            let restart = |_| orient::from_random_order(search, &model, random);
            orient::best(search, (0..RESTARTS_INSIDE).map(restart))
        } else {
            reorient(search, &model, &current.dag, &graph, pair, random)
        };
        next.filter(|next| next.score > current.score + search.least_gain).map(|next| (pair, next))
    };
    let mut found = Pass::default();
    let batch =
        (search.room / 4 / (size_of::<Mask<W>>() + size_of::<VarSet>()) / search.variables())
            .clamp(1, LARGEST_BATCH);
    for first in (0..toggles.len()).step_by(batch).take_while(|_| !search.must_stop()) {
        let indices = (first..toggles.len().min(first + batch)).into_par_iter();
        for (pair, next) in indices.filter_map(try_toggle).collect::<Vec<_>>() {
            found.improving.push(pair);
            if found.best.as_ref().is_none_or(|best| next.score > best.1.score + search.least_gain)
            {
                found.best = Some((pair, next));
            }
        }
    }
    found
}

/// Directs a toggled skeleton from `dag` without the pair's edge, or with it in each legal direction.
fn reorient<const W: usize>(
    search: &Search,
    model: &Model<W>,
    dag: &Dag,
    graph: &Ancestry<W>,
    (a, b): (usize, usize),
    random: &mut Random,
) -> Option<Oriented> {
    let toggled = |(parent, child): (usize, usize)| {
        let parents = if dag.has_arc(parent, child) {
            dag.parents(child).without(parent)
        } else if search.knowledge.allows_arc(parent, child)
            && !graph.descendants(child).contains(parent)
        {
            search.trim(child, dag.parents(child).with(parent))
        } else {
            return None;
        };
        let mut start = dag.clone();
        start.set_parents(child, parents);
        (start != *dag && search.can_score(child, start.parents(child))).then_some(start)
    };
    // The triples that the toggle makes, ends, shields or bares.
    let centres = Mask::single(a) | Mask::single(b) | (graph.adjacent(a) & graph.adjacent(b));
    let starts = [(a, b), (b, a)].into_iter().filter_map(toggled);
    orient::best(search, starts.map(|start| orient::climb(search, model, &start, centres, random)))
}
