//! Greedy equivalence search (Chickering, 2002): insert the edge that gains most until none gains,
//! then delete likewise. A class is entered only if one of its DAGs keeps the knowledge.
//!
//! With interventions the classes are the interventional ones, and the two phases alternate with a
//! third that turns arcs, as in GIES (Hauser and Bühlmann, 2012). They do so under `mixed` too, whose
//! equivalent DAGs score differently.

use super::climb::{Steps, hill_climb};
use super::search::{Search, class};
use crate::graph::{Dag, Pdag, VarSet};
use crate::run::Event;
use crate::score::Nearby;
use itertools::Itertools;
use rayon::prelude::*;
use std::sync::atomic::{AtomicUsize, Ordering};

#[derive(Clone, Copy, PartialEq)]
enum Phase {
    Insert,
    Delete,
}

/// Inserts or deletes `x → y` in a member of the class in which `clique`, out of the variables
/// joined to `y` by a line, are parents of `y`.
#[derive(Clone, Copy)]
struct Operator<'a> {
    x: usize,
    y: usize,
    clique: &'a VarSet,
    gain: f64,
}

/// The gaining operators into one variable, and the part of the graph that they were found from.
#[derive(Default)]
struct Offers {
    surroundings: Vec<VarSet>,
    /// For each clique, every `x` with its gain, best first.
    by_clique: Vec<(VarSet, Vec<(usize, f64)>)>,
    bytes: usize,
}

pub fn search_classes(search: &Search) -> Dag {
    let (mut dag, nearby) = (search.sparsest.clone(), search.nearby());
    let mut done = 0;
    loop {
        for phase in [Phase::Insert, Phase::Delete] {
            let mut offers = (0..dag.variables()).map(|_| Offers::default()).collect_vec();
            while let Some(next) = step(search, &nearby, phase, &dag, &mut offers) {
                dag = next;
                done += 1;
                search.control.report(Event::Progress { stage: "GES steps", done, total: 0 });
            }
        }
        if !search.tells_members_apart() {
            return dag;
        }
        let turned = hill_climb(search, dag.clone(), Steps::Reversals);
        if turned == dag {
            return dag;
        }
        dag = turned;
    }
}

fn step(
    search: &Search,
    nearby: &Nearby,
    phase: Phase,
    dag: &Dag,
    offers: &mut [Offers],
) -> Option<Dag> {
    let class = class(search.table, dag);
    let mut adjacent = vec![VarSet::new(); dag.variables()];
    for (parent, child) in dag.arcs() {
        adjacent[parent].insert(child);
        adjacent[child].insert(parent);
    }
    let bytes = AtomicUsize::new(0);
    offers.par_iter_mut().enumerate().for_each(|(y, offers)| {
        let lines = class.neighbours(y);
        let around = [class.parents(y), lines, &adjacent[y]];
        let surroundings = around.into_iter().chain(lines.iter().map(|v| &adjacent[v]));
        if !offers.surroundings.iter().eq(surroundings.clone()) {
            *offers = Offers { surroundings: surroundings.cloned().collect(), ..Offers::default() };
            offers.fill(search, nearby, phase, &class, y);
        }
        search.outgrows_memory(bytes.fetch_add(offers.bytes, Ordering::Relaxed) + offers.bytes);
    });
    if search.cut_short().is_some() {
        return None;
    }
    let lists = offers.iter().enumerate().flat_map(|(y, offers)| {
        offers.by_clique.iter().map(move |(clique, gains)| {
            gains.iter().map(move |&(x, gain)| Operator { x, y, clique, gain })
        })
    });
    (lists.kmerge_by(|a, b| (a.gain, b.y) > (b.gain, a.y)))
        .take_while(|_| !search.must_stop())
        .filter(|&operator| phase == Phase::Delete || !closes_cycle(&class, &adjacent, operator))
        .filter_map(|operator| legal_member(search, &apply(phase, &class, operator)))
        .find(|next| scores_higher(search, next, dag))
}

impl Offers {
    fn fill(&mut self, search: &Search, nearby: &Nearby, phase: Phase, class: &Pdag, y: usize) {
        let lines = class.neighbours(y);
        let mut pending = vec![(VarSet::new(), 0)];
        while let Some((clique, first)) = pending.pop() {
            let others = class.parents(y).union(&clique);
            let is_full = phase == Phase::Insert && others.len() >= search.max_parents;
            if is_full || search.outgrows_memory(self.bytes) || search.must_stop() {
                continue;
            }
            let joins = |v: usize| clique.iter().all(|w| class.adjacent(v, w));
            let larger = lines.iter().filter(|&v| v >= first && joins(v));
            pending.extend(larger.map(|v| (clique.with(v), v + 1)));
            let mut gains = if phase == Phase::Insert {
                // An insertion must take every neighbour that the two share.
                let left_out = lines.difference(&clique).iter().collect_vec();
                let possible = |x: usize| {
                    !class.adjacent(x, y)
                        && search.knowledge.allows_edge(x, y)
                        && left_out.iter().all(|&v| !class.adjacent(v, x))
                };
                let others = others.iter().collect_vec();
                nearby.additions(y, &others, search.least_gain, &possible).gains
            } else {
                let local = |parents: VarSet| search.scorer.local(y, &parents);
                (class.parents(y).union(lines).iter())
                    .filter(|&x| joins(x) && !search.knowledge.requires_edge(x, y))
                    .map(|x| (x, local(others.without(x)) - local(others.with(x))))
                    .filter(|&(_, gain)| gain > search.least_gain && gain.is_finite())
                    .collect()
            };
            if !gains.is_empty() {
                gains.sort_by(|a, b| b.1.total_cmp(&a.1));
                gains.shrink_to_fit();
                self.bytes += size_of_val(&gains[..]) + search.variables() / 8;
                self.by_clique.push((clique, gains));
            }
        }
    }
}

/// An operator's gain holds for every member of a class only if the score has a model for each.
fn scores_higher(search: &Search, next: &Dag, dag: &Dag) -> bool {
    let changed = next.families().filter(|&(child, parents)| parents != dag.parents(child));
    let local = |child, parents| search.scorer.local(child, parents);
    let gains = changed.map(|(v, parents)| local(v, parents) - local(v, dag.parents(v)));
    gains.sum::<f64>() > search.least_gain / 2.0
}

/// Whether lines and forward arrows lead from `y` to `x` round the clique.
fn closes_cycle(class: &Pdag, adjacent: &[VarSet], operator: Operator) -> bool {
    let (mut seen, mut pending) = (operator.clique.with(operator.y), vec![operator.y]);
    while let Some(from) = pending.pop() {
        let onward = adjacent[from].iter().filter(|&to| !class.has_arrow(to, from));
        pending.extend(onward.filter(|&to| seen.insert(to)));
    }
    seen.contains(operator.x)
}

fn apply(phase: Phase, class: &Pdag, Operator { x, y, clique, .. }: Operator) -> Pdag {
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
    let whole = class(search.table, &any);
    let member = search.knowledge.direct(&whole).extension()?;
    (search.knowledge.admits(&member) && class(search.table, &member) == whole).then_some(member)
}
