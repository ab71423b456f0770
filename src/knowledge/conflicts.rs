//! Whether some DAG keeps every statement and, if none does, which statements are at fault.
//!
//! The check is linear in the required edges. Statements are searched only to explain a fault.

use super::listing::first_few;
use super::{Link, Restrictions};
use crate::graph::Dag;
use crate::run::{Message, Setting, message, quoted};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::collections::BTreeMap;

pub struct Conflict {
    pub cause: Message,
    pub entries: Vec<usize>,
}

/// One entry's pairs: each of `from` with each of `to`.
pub struct Pairs {
    pub entry: usize,
    pub link: Link,
    pub from: Vec<usize>,
    pub to: Vec<usize>,
}

impl Pairs {
    /// A pattern may put a variable on both sides, and it is no pair with itself.
    pub fn each(&self) -> impl Iterator<Item = (usize, usize)> {
        let all = self.from.iter().copied().cartesian_product(self.to.iter().copied());
        all.filter(|(a, b)| a != b)
    }

    /// The tails and the heads of its arcs, both ways round for an adjacency.
    pub fn ways(&self) -> impl Iterator<Item = (&[usize], &[usize])> {
        let (from, to) = (&self.from[..], &self.to[..]);
        [(from, to), (to, from)].into_iter().take(if self.link == Link::Arc { 1 } else { 2 })
    }
}

/// Which entry says what.
pub struct Stated {
    pub required: Vec<Pairs>,
    pub forbidden: Vec<Pairs>,
    /// For each variable, the first entry that puts it in a tier, and the rank.
    pub tiers: Vec<Option<(usize, i64)>>,
}

/// An edge that every DAG must have, by its ends. A directed one goes from the first to the second.
type Edges = BTreeMap<(usize, usize), Need>;

#[derive(Clone, Copy, PartialEq)]
struct Need {
    entry: usize,
    direction: Direction,
}

#[derive(Clone, Copy, PartialEq)]
enum Direction {
    Stated,
    /// An adjacency whose reverse is forbidden.
    OnlyOneLeft,
    Free,
}

impl Stated {
    pub fn new(variables: usize) -> Self {
        Self { required: Vec::new(), forbidden: Vec::new(), tiers: vec![None; variables] }
    }

    /// The entries that forbid these arcs: for each the first statement, or else the two tiers.
    fn forbidding(&self, arcs: &[(usize, usize)]) -> Vec<usize> {
        let mut unexplained: FxHashMap<usize, Vec<usize>> = FxHashMap::default();
        arcs.iter().for_each(|&(from, to)| unexplained.entry(from).or_default().push(to));
        let mut entries = Vec::new();
        for pairs @ Pairs { entry, .. } in &self.forbidden {
            for (tails, heads) in pairs.ways() {
                for tail in tails {
                    let Some(open) = unexplained.get_mut(tail) else { continue };
                    let before = open.len();
                    open.retain(|head| !heads.contains(head));
                    entries.extend((open.len() < before).then_some(*entry));
                }
            }
        }
        let ends = unexplained.iter().flat_map(|(&a, open)| open.iter().flat_map(move |&b| [a, b]));
        entries.extend(ends.filter_map(|end| Some(self.tiers[end]?.0)));
        entries
    }

    fn blame(
        &self,
        cause: Message,
        edges: impl Iterator<Item = ((usize, usize), Need)>,
    ) -> Conflict {
        let (mut entries, mut reverses) = (Vec::new(), Vec::new());
        for ((from, to), need) in edges {
            entries.push(need.entry);
            reverses.extend((need.direction == Direction::OnlyOneLeft).then_some((to, from)));
        }
        entries.extend(self.forbidding(&reverses));
        Conflict { cause, entries }
    }
}

pub fn check(
    stated: &Stated,
    restrictions: &Restrictions,
    names: &[String],
    limit: Option<usize>,
) -> Result<(), Conflict> {
    let (arcs, free) = required_edges(stated, restrictions, names)?;
    let dag = Dag::from_arcs(names.len(), arcs.keys().copied());
    let with_need = |arc| (arc, arcs[&arc]);
    if let Some(cycle) = dag.find_cycle() {
        let members = first_few(&cycle, |variable| quoted(&names[variable]));
        let cause = message!("these statements force a cycle through {}", members);
        let steps = cycle.iter().copied().circular_tuple_windows();
        return Err(stated.blame(cause, steps.map(with_need)));
    }
    let Some(limit) = limit else { return Ok(()) };
    let allowed = Setting::MaxParents.to(limit);
    if let Some((child, parents)) = dag.families().find(|(_, parents)| parents.len() > limit) {
        let (name, count) = (quoted(&names[child]), parents.len());
        let cause = message!("{} needs {count} parents, more than {} allows", name, allowed);
        return Err(stated.blame(cause, parents.iter().map(|parent| with_need((parent, child)))));
    }
    let stuck = cannot_be_ordered(&arcs, &free, names.len(), limit);
    if !stuck.contains(&true) {
        return Ok(());
    }
    let cause =
        message!("these statements give some variable more parents than {} allows", allowed);
    let edges = arcs.into_iter().chain(free).filter(|&((a, b), _)| stuck[a] && stuck[b]);
    Err(stated.blame(cause, edges))
}

/// The arcs that every DAG must have, and the required adjacencies that may go either way.
fn required_edges(
    stated: &Stated,
    restrictions: &Restrictions,
    names: &[String],
) -> Result<(Edges, Edges), Conflict> {
    let (mut arcs, mut free) = (Edges::new(), Edges::new());
    for pairs @ &Pairs { entry, link, .. } in &stated.required {
        for (a, b) in pairs.each() {
            let (edges, pair, direction) =
                match (link, restrictions.forbids(a, b), restrictions.forbids(b, a)) {
                    (Link::Arc, false, _) => (&mut arcs, (a, b), Direction::Stated),
                    (Link::Adjacency, false, true) => (&mut arcs, (a, b), Direction::OnlyOneLeft),
                    (Link::Adjacency, true, false) => (&mut arcs, (b, a), Direction::OnlyOneLeft),
                    (Link::Adjacency, false, false) => {
                        (&mut free, (a.min(b), a.max(b)), Direction::Free)
                    }
                    (_, true, _) => {
                        let (mark, ways) = if link == Link::Arc { ("->", 1) } else { ("--", 2) };
                        let mut entries = stated.forbidding(&[(a, b), (b, a)][..ways]);
                        entries.push(entry);
                        let (a, b) = (quoted(&names[a]), quoted(&names[b]));
                        let cause = message!("{} {mark} {} is both required and ruled out", a, b);
                        return Err(Conflict { cause, entries });
                    }
                };
            edges.entry(pair).or_insert(Need { entry, direction });
        }
    }
    free.retain(|&(a, b), _| !arcs.contains_key(&(a, b)) && !arcs.contains_key(&(b, a)));
    Ok((arcs, free))
}

/// The last variable of an order has no required child, and all its neighbours as parents. Taking
/// one away never hinders the rest, so a DAG exists exactly if that leaves no variable behind.
fn cannot_be_ordered(arcs: &Edges, free: &Edges, variables: usize, limit: usize) -> Vec<bool> {
    let mut around = vec![Vec::new(); variables];
    for &(a, b) in arcs.keys().chain(free.keys()) {
        around[a].push(b);
        around[b].push(a);
    }
    let mut degrees = around.iter().map(Vec::len).collect_vec();
    let mut children = vec![0; variables];
    arcs.keys().for_each(|&(parent, _)| children[parent] += 1);
    let mut left = vec![true; variables];
    let mut pending = (0..variables).collect_vec();
    while let Some(last) = pending.pop() {
        if degrees[last] > limit || children[last] > 0 || !std::mem::take(&mut left[last]) {
            continue;
        }
        for &other in around[last].iter().filter(|&&other| left[other]) {
            degrees[other] -= 1;
            children[other] -= usize::from(arcs.contains_key(&(other, last)));
            pending.push(other);
        }
    }
    left
}
