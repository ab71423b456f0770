//! Matching a graph's variables with those of the data or of another graph.

use crate::format::graph::respellings;
use crate::format::jkl::written_names;
use crate::graph::{Dag, Graph, Pdag, composed, describe_cycle};
use crate::run::{Error, Result};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};

/// The least similarity, from 0 to 1, at which a name is worth suggesting.
const SIMILAR: f64 = 0.6;

/// One list of variables, and where those of two graphs stand in it.
pub struct Alignment {
    pub names: Vec<String>,
    places: [Vec<usize>; 2],
}

impl Alignment {
    /// A graph over the first's variables and one over the second's, both over `names`.
    pub fn renumbered(&self, graphs: [&Pdag; 2]) -> [Pdag; 2] {
        [0, 1].map(|side| renumbered(graphs[side], &self.places[side], self.names.len()))
    }
}

fn renumbered(graph: &Pdag, places: &[usize], variables: usize) -> Pdag {
    let mut moved = Pdag::empty(variables);
    graph.arrows().for_each(|(from, to)| moved.set_arrow(places[from], places[to]));
    graph.lines().for_each(|(a, b)| moved.set_line(places[a], places[b]));
    moved
}

impl Graph {
    /// The graph's DAG over `names`, which are the data's.
    pub(crate) fn dag_over(&self, names: &[String]) -> Result<Dag> {
        let places = self.places(names, "the data")?;
        let Some(dag) = &self.dag else {
            let cause = match Dag::from_arcs(self.names.len(), self.class.arrows()).find_cycle() {
                Some(cycle) => describe_cycle(&cycle, &self.names),
                None => {
                    "no DAG fits this graph: however its lines are directed, they make a cycle \
                         or a new collider"
                        .into()
                }
            };
            return Err(Error::in_file(&self.file, cause));
        };
        Ok(Dag::from_arcs(names.len(), dag.arcs().map(|(from, to)| (places[from], places[to]))))
    }

    /// The edges as they are drawn, over the same variables.
    pub(crate) fn printed_over(&self, names: &[String]) -> Result<Pdag> {
        Ok(renumbered(&self.printed, &self.places(names, "the data")?, names.len()))
    }

    pub(super) fn align(&self, other: &Self) -> Result<Alignment> {
        let (base, guest) = if other.omits_isolated { (self, other) } else { (other, self) };
        let mut names = base.names.clone();
        if base.omits_isolated {
            let unmatched = guest.names.iter().zip(match_names(&guest.names, &base.names));
            names.extend(
                unmatched.filter(|(_, place)| place.is_none()).map(|(name, _)| name.clone()),
            );
        }
        let places = [self.places(&names, &base.file)?, other.places(&names, &base.file)?];
        Ok(Alignment { names, places })
    }

    /// Where each of the graph's variables stands in `names`, which are those of `owner`.
    fn places(&self, names: &[String], owner: &str) -> Result<Vec<usize>> {
        let places = match_names(&self.names, names);
        let taken: FxHashSet<usize> = places.iter().flatten().copied().collect();
        let mut spare = (0..names.len()).filter(|i| !taken.contains(i)).map(|i| &names[i]);
        let cause = if let Some(stranger) = places.iter().position(Option::is_none) {
            let name = &self.names[stranger];
            let similarity = |other: &str| {
                strsim::normalized_damerau_levenshtein(&name.to_lowercase(), &other.to_lowercase())
            };
            let nearest = spare.max_by(|a, b| similarity(a).total_cmp(&similarity(b)));
            let hint = nearest.filter(|other| similarity(other) >= SIMILAR);
            let hint = hint.map_or(String::new(), |other| format!("; did you mean `{other}`?"));
            format!("variable `{name}` is not in {owner}{hint}")
        } else if let Some(name) = spare.next().filter(|_| !self.omits_isolated) {
            format!("variable `{name}` is in {owner} but not in this graph")
        } else {
            return Ok(places.into_iter().flatten().collect());
        };
        Err(Error::in_file(&self.file, cause))
    }
}

/// Where each of `names` stands in `known`: by its own spelling, or else by that of the one format
/// whose renaming explains most of the rest.
fn match_names(names: &[String], known: &[String]) -> Vec<Option<usize>> {
    let locate = |names: &[String], known: &[String]| {
        let index: FxHashMap<&String, usize> = known.iter().zip(0..).collect();
        names.iter().map(|name| index.get(name).copied()).collect_vec()
    };
    let exact = locate(names, known);
    if !exact.contains(&None) {
        return exact;
    }
    let spellings = |names: &[String]| {
        let names = names.iter().map(|name| composed(name)).collect_vec();
        let (by_graph_format, by_score_file) = (respellings(&names), written_names(&names));
        [names].into_iter().chain(by_graph_format).chain([by_score_file])
    };
    let attempts = spellings(names).zip(spellings(known)).map(|(names, known)| {
        let mut taken: FxHashSet<usize> = exact.iter().flatten().copied().collect();
        let either = |(&own, other): (&Option<usize>, Option<usize>)| {
            own.or_else(|| other.filter(|&place| taken.insert(place)))
        };
        exact.iter().zip(locate(&names, &known)).map(either).collect_vec()
    });
    let unmatched = |places: &Vec<Option<usize>>| places.iter().filter(|p| p.is_none()).count();
    attempts.min_by_key(unmatched).unwrap_or_default()
}
