//! Greedy equivalence search (Chickering, 2002): insert the edge that gains most until none gains,
//! then delete likewise. A class is entered only if one of its DAGs keeps the knowledge.

use super::pc::with_known_arrows;
use super::search::Search;
use crate::graph::{Dag, Pdag, VarSet};
use crate::run::Event;
use itertools::Itertools;
use rayon::prelude::*;

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Insert,
    Delete,
}

/// Inserts or deletes `x → y` in a member of the class in which `clique`, out of the variables
/// joined to `y` by a line, are parents of `y`.
struct Operator {
    x: usize,
    y: usize,
    clique: VarSet,
    gain: f64,
}

/// The gaining operators into one variable, and the part of the graph that they were found from.
#[derive(Default)]
struct Offers {
    surroundings: Vec<VarSet>,
    operators: Vec<Operator>,
}

pub fn search_classes(search: &Search) -> Dag {
    let mut dag = search.sparsest.clone();
    let mut done = 0;
    for phase in [Phase::Insert, Phase::Delete] {
        let mut offers = (0..dag.variables()).map(|_| Offers::default()).collect_vec();
        while let Some(next) = step(search, phase, &dag, &mut offers) {
            dag = next;
            done += 1;
            search.control.report(Event::Progress { stage: "GES steps", done, total: 0 });
        }
    }
    dag
}

fn step(search: &Search, phase: Phase, dag: &Dag, offers: &mut [Offers]) -> Option<Dag> {
    let class = Pdag::essential(dag);
    let mut adjacent = vec![VarSet::new(); dag.variables()];
    for (parent, child) in dag.arcs() {
        adjacent[parent].insert(child);
        adjacent[child].insert(parent);
    }
    offers.par_iter_mut().enumerate().for_each(|(y, offers)| {
        let lines = class.neighbours(y);
        let around = [class.parents(y), lines, &adjacent[y]];
        let surroundings = around.into_iter().chain(lines.iter().map(|v| &adjacent[v])).cloned();
        let surroundings = surroundings.collect_vec();
        if offers.surroundings != surroundings {
            let sources = (0..dag.variables()).filter(|&x| x != y);
            let operators = sources.flat_map(|x| operators(search, phase, &class, x, y)).collect();
            *offers = Offers { surroundings, operators };
        }
    });
    (offers.iter().flat_map(|offers| &offers.operators))
        .sorted_by(|a, b| b.gain.total_cmp(&a.gain))
        .take_while(|_| !search.must_stop())
        .filter(|operator| phase == Phase::Delete || !closes_cycle(&class, &adjacent, operator))
        .find_map(|operator| legal_member(search, &apply(phase, &class, operator)))
}

fn operators(search: &Search, phase: Phase, class: &Pdag, x: usize, y: usize) -> Vec<Operator> {
    let possible = match phase {
        Phase::Insert => !class.adjacent(x, y) && search.allows_edge(x, y),
        Phase::Delete => {
            (class.has_arrow(x, y) || class.has_line(x, y)) && !search.knowledge.requires_edge(x, y)
        }
    };
    let lines = class.neighbours(y).without(x);
    let shared: VarSet = lines.iter().filter(|&v| class.adjacent(v, x)).collect();
    let joins = |v: usize, set: &VarSet| set.iter().all(|w| w == v || class.adjacent(v, w));
    // An insertion must take every shared neighbour and may take others; a deletion takes any of them.
    let (least, optional) = match phase {
        Phase::Insert => (shared.clone(), lines.difference(&shared)),
        Phase::Delete => (VarSet::new(), shared),
    };
    let mut found = Vec::new();
    if !possible || !least.iter().all(|v| joins(v, &least)) {
        return found;
    }
    let mut pending = vec![(least, 0)];
    while let Some((clique, first)) = pending.pop() {
        let others = class.parents(y).union(&clique).without(x);
        if others.len() >= search.max_parents || search.must_stop() {
            continue;
        }
        let larger = optional.iter().filter(|&v| v >= first && joins(v, &clique));
        pending.extend(larger.map(|v| (clique.with(v), v + 1)));
        let worth = search.scorer.local(y, &others.with(x)) - search.scorer.local(y, &others);
        let gain = if phase == Phase::Insert { worth } else { -worth };
        if gain > search.least_gain {
            found.push(Operator { x, y, clique, gain });
        }
    }
    found
}

/// Whether lines and forward arrows lead from `y` to `x` round the clique.
fn closes_cycle(class: &Pdag, adjacent: &[VarSet], operator: &Operator) -> bool {
    let (mut seen, mut pending) = (operator.clique.with(operator.y), vec![operator.y]);
    while let Some(from) = pending.pop() {
        let onward = adjacent[from].iter().filter(|&to| !class.has_arrow(to, from));
        pending.extend(onward.filter(|&to| seen.insert(to)));
    }
    seen.contains(operator.x)
}

fn apply(phase: Phase, class: &Pdag, &Operator { x, y, ref clique, .. }: &Operator) -> Pdag {
    let mut graph = class.clone();
    if phase == Phase::Insert {
        graph.set_arrow(x, y);
        clique.iter().filter(|&v| !class.adjacent(v, x)).for_each(|v| graph.set_arrow(v, y));
    } else {
        graph.remove_edge(x, y);
        for child in class.neighbours(y).difference(clique).iter().filter(|&v| class.adjacent(v, x))
        {
            graph.set_arrow(y, child);
            if class.has_line(x, child) {
                graph.set_arrow(x, child);
            }
        }
    }
    graph
}

/// Equivalent DAGs have the same largest family, so the parent limit needs no search.
fn legal_member(search: &Search, graph: &Pdag) -> Option<Dag> {
    let any = graph.extension()?;
    if search.knowledge.admits(&any) {
        return Some(any);
    }
    let class = Pdag::essential(&any);
    let member = with_known_arrows(&class, &search.knowledge).extension()?;
    (search.knowledge.admits(&member) && Pdag::essential(&member) == class).then_some(member)
}
