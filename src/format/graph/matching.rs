//! Matching a graph's variables with those of the data or of another graph.

use super::NamedGraph;
use crate::format::jkl::written_names;
use crate::format::network::describe_cycle;
use crate::format::network::names::Spelling;
use crate::graph::{Dag, Pdag};
use crate::run::{Error, Result};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// The least similarity, from 0 to 1, at which a name is worth suggesting.
const SIMILAR: f64 = 0.6;

impl NamedGraph {
    /// The graph's DAG over `names`, which are the data's.
    pub fn dag_over(&self, names: &[String]) -> Result<Dag> {
        let places = self.places(names, "the data")?;
        let Some(dag) = &self.dag else {
            let cause = match Dag::from_arcs(self.names.len(), self.graph.arrows()).find_cycle() {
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

    /// One list of variables, and this graph and the other over it.
    pub fn align(&self, other: &Self) -> Result<(Vec<String>, [Pdag; 2])> {
        let (base, guest) = if other.omits_isolated { (self, other) } else { (other, self) };
        let mut names = base.names.clone();
        if base.omits_isolated {
            let unmatched = guest.names.iter().zip(match_names(&guest.names, &base.names));
            names.extend(
                unmatched.filter(|(_, place)| place.is_none()).map(|(name, _)| name.clone()),
            );
        }
        let [first, second] = [self, other].map(|named| -> Result<Pdag> {
            let places = named.places(&names, &base.file)?;
            let mut graph = Pdag::empty(names.len());
            named.graph.arrows().for_each(|(from, to)| graph.set_arrow(places[from], places[to]));
            named.graph.lines().for_each(|(a, b)| graph.set_line(places[a], places[b]));
            Ok(graph)
        });
        Ok((names, [first?, second?]))
    }

    /// Where each of the graph's variables stands in `names`, which are those of `owner`.
    fn places(&self, names: &[String], owner: &str) -> Result<Vec<usize>> {
        let places = match_names(&self.names, names);
        let mut spare = (0..names.len()).filter(|&i| !places.contains(&Some(i))).map(|i| &names[i]);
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
    let by_graph_format =
        Spelling::OF_VARIABLES.map(|s| locate(&s.rename(names), &s.rename(known)));
    let by_score_file = locate(&written_names(names), &written_names(known));
    let attempts = by_graph_format.into_iter().chain([by_score_file]).map(|respelled| {
        let either = |(&own, other): (&Option<usize>, Option<usize>)| {
            own.or_else(|| other.filter(|_| !exact.contains(&other)))
        };
        exact.iter().zip(respelled).map(either).collect_vec()
    });
    let unmatched = |places: &Vec<Option<usize>>| places.iter().filter(|p| p.is_none()).count();
    attempts.min_by_key(unmatched).unwrap_or_default()
}
