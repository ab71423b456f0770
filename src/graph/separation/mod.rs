//! d-separation. Z d-separates x and y when it cuts them apart in the moral graph of the ancestors
//! of all three. It is minimal when it lies among the ancestors of x and y, and each of its members
//! is reached from both sides (Tian, Paz and Pearl, 1998).

mod mask;

pub use mask::Mask;

use super::Dag;

#[derive(Clone, Copy)]
struct Node<const W: usize> {
    parents: Mask<W>,
    children: Mask<W>,
    /// These three include the variable itself.
    ancestors: Mask<W>,
    descendants: Mask<W>,
    relatives: Mask<W>,
}

/// A DAG on up to `64 * W` variables, indexed for separation queries.
#[derive(Clone)]
pub struct Ancestry<const W: usize> {
    nodes: Vec<Node<W>>,
    order: Vec<usize>,
}

impl<const W: usize> Ancestry<W> {
    pub fn new(dag: &Dag) -> Self {
        let none = Mask::EMPTY;
        let node = Node {
            parents: none,
            children: none,
            ancestors: none,
            descendants: none,
            relatives: none,
        };
        let mut graph = Self { nodes: vec![node; dag.variables()], order: Vec::new() };
        dag.arcs().for_each(|(parent, child)| graph.flip_arc(parent, child));
        assert!(graph.refresh(), "a DAG has no cycle");
        graph
    }

    pub fn to_dag(&self) -> Dag {
        Dag::from_parents(self.nodes.iter().map(|node| node.parents.to_set()).collect())
    }

    pub fn parents(&self, variable: usize) -> Mask<W> {
        self.nodes[variable].parents
    }

    pub fn adjacent(&self, variable: usize) -> Mask<W> {
        self.nodes[variable].parents | self.nodes[variable].children
    }

    /// The variable and all that it leads to.
    pub fn descendants(&self, variable: usize) -> Mask<W> {
        self.nodes[variable].descendants
    }

    /// The variables that the empty set does not separate from this one.
    pub fn relatives(&self, variable: usize) -> Mask<W> {
        self.nodes[variable].relatives
    }

    /// Adds or removes an arc. Call [`Self::refresh`] before the next query.
    pub fn flip_arc(&mut self, parent: usize, child: usize) {
        self.nodes[child].parents.flip(parent);
        self.nodes[parent].children.flip(child);
    }

    /// Brings the index up to date. False if there is a cycle, and queries then mean nothing.
    pub fn refresh(&mut self) -> bool {
        let Self { nodes, order } = self;
        order.clear();
        order.extend((0..nodes.len()).filter(|&v| nodes[v].parents.is_empty()));
        let (mut placed, mut next) = (Mask::EMPTY, 0);
        while let Some(&v) = order.get(next) {
            next += 1;
            placed.flip(v);
            order.extend(nodes[v].children.iter().filter(|&c| nodes[c].parents.is_subset(placed)));
        }
        if order.len() < nodes.len() {
            return false;
        }
        for &v in order.iter().rev() {
            let below = nodes[v].children.iter().map(|child| nodes[child].descendants);
            nodes[v].descendants = below.fold(Mask::single(v), |all, more| all | more);
        }
        for &v in order.iter() {
            let (mut ancestors, mut relatives) = (Mask::single(v), nodes[v].descendants);
            for parent in nodes[v].parents.iter() {
                ancestors |= nodes[parent].ancestors;
                relatives |= nodes[parent].relatives;
            }
            (nodes[v].ancestors, nodes[v].relatives) = (ancestors, relatives);
        }
        true
    }

    /// Whether `given` d-separates the two, and no proper subset of it does.
    #[inline]
    pub fn separates_minimally(&self, x: usize, y: usize, given: Mask<W>) -> bool {
        let within = self.nodes[x].ancestors | self.nodes[y].ancestors;
        let meets_all = |from, to| {
            self.reach(from, to, given, within).is_some_and(|reached| given.is_subset(reached))
        };
        given.is_subset(within) && meets_all(x, y) && meets_all(y, x)
    }

    /// What `from` reaches in the moral graph of `within` without passing through `given`, or
    /// `None` if that includes `to`. Each family is a clique of that graph, and is visited once.
    #[inline]
    fn reach(&self, from: usize, to: usize, given: Mask<W>, within: Mask<W>) -> Option<Mask<W>> {
        let mut reached = Mask::single(from);
        let (mut frontier, mut unvisited) = (reached, within);
        while !frontier.is_empty() {
            let children = frontier.iter().map(|v| self.nodes[v].children);
            let families = children.fold(frontier, |all, more| all | more) & unvisited;
            unvisited = unvisited - families;
            let members = families.iter().fold(families, |all, v| all | self.nodes[v].parents);
            if members.contains(to) {
                return None;
            }
            frontier = members - reached - given;
            reached |= members;
        }
        Some(reached)
    }

    /// Whether `given` d-separates the two.
    #[cfg(test)]
    pub fn separates(&self, x: usize, y: usize, given: Mask<W>) -> bool {
        let within = given.iter().chain([x, y]).map(|v| self.nodes[v].ancestors);
        self.reach(x, y, given, within.fold(Mask::EMPTY, |all, more| all | more)).is_some()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::graph::VarSet;
    use crate::run::seeded;
    use crate::testing::{all_dags, random_dag};

    /// The definition: some extension of `path` to `y` has no blocked inner variable.
    fn has_open_path(dag: &Dag, path: &[usize], y: usize, given: &VarSet) -> bool {
        fn leads_to(dag: &Dag, v: usize, given: &VarSet) -> bool {
            given.contains(v) || dag.arcs().any(|(p, c)| p == v && leads_to(dag, c, given))
        }
        let passes = |next: usize| match *path {
            [.., a, b] if dag.has_arc(a, b) && dag.has_arc(next, b) => leads_to(dag, b, given),
            [.., _, b] => !given.contains(b),
            _ => true,
        };
        let last = path[path.len() - 1];
        last == y
            || (0..dag.variables())
                .filter(|&next| dag.adjacent(last, next) && !path.contains(&next) && passes(next))
                .any(|next| has_open_path(dag, &[path, &[next]].concat(), y, given))
    }

    #[test]
    fn separation_matches_the_definition_by_paths() {
        let larger = (0..40).map(|seed| random_dag(&mut seeded(seed, 0), 7, 3));
        for dag in all_dags(4).iter().cloned().chain(larger) {
            let n = dag.variables();
            let graph = Ancestry::<1>::new(&dag);
            // The same graph, spread across the boundary between two words.
            let wide = Ancestry::<2>::new(&Dag::from_arcs(
                n + 61,
                dag.arcs().map(|(parent, child)| (parent + 61, child + 61)),
            ));
            for (x, y) in (0..n).flat_map(|y| (0..y).map(move |x| (x, y))) {
                let separates = |given: &VarSet| !has_open_path(&dag, &[x], y, given);
                assert_eq!(!graph.relatives(x).contains(y), separates(&VarSet::new()));
                for given in (0..n).filter(|&v| v != x && v != y).collect::<VarSet>().subsets() {
                    let minimal =
                        separates(&given) && !given.iter().any(|z| separates(&given.without(z)));
                    assert_eq!(graph.separates(x, y, (&given).into()), separates(&given));
                    assert_eq!(graph.separates_minimally(x, y, (&given).into()), minimal);
                    let moved: VarSet = given.iter().map(|z| z + 61).collect();
                    assert_eq!(wide.separates_minimally(x + 61, y + 61, (&moved).into()), minimal);
                }
            }
        }
    }
}
