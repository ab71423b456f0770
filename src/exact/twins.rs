//! Twins: variables that can trade places without changing any score, such as copies of a column.
//!
//! Any DAG can be relabelled so that twins come in the order of their numbers. A variable with k of
//! them as parents then scores the same with the first k, which come no later. So some optimum uses
//! only such families, and the search need not try the copies of each graph.

use super::problem::Problem;
use crate::graph::{Dag, VarSet};
use crate::run::Control;
use itertools::Itertools;
use rustc_hash::{FxBuildHasher, FxHashMap};
use std::hash::BuildHasher;

/// Thousands of variables can look alike and be no twins, as in a chain. Missing a twin is harmless.
const GROUPS_TRIED: usize = 8;

/// The problem without the families that symmetry makes needless; `None` if it has no twins.
pub fn without_copies(problem: &Problem, control: &Control) -> Option<Problem> {
    let groups = twin_groups(problem, control);
    if groups.is_empty() {
        return None;
    }
    let mut elder = vec![None; problem.variables()];
    for (&a, &b) in groups.iter().flat_map(|group| group.iter().tuple_windows()) {
        elder[b] = Some(a);
    }
    // A child is never its own parent, so this keeps it from having a younger twin as one.
    let takes_first =
        |parents: &VarSet| parents.iter().filter_map(|p| elder[p]).all(|p| parents.contains(p));
    let smaller = problem.narrowed(|_, family| takes_first(&family.parents));
    let start = problem.start.as_ref().and_then(|dag| in_order(dag, &groups));
    Some(Problem { start, ..smaller })
}

/// The copy of a graph that keeps the rule.
fn in_order(dag: &Dag, groups: &[Vec<usize>]) -> Option<Dag> {
    let mut places = vec![0; dag.variables()];
    dag.topological_order()?.into_iter().enumerate().for_each(|(place, v)| places[v] = place);
    let mut parents = dag.families().map(|(_, parents)| parents.clone()).collect_vec();
    for group in groups {
        let earliest_first = group.iter().sorted_by_key(|&&twin| places[twin]);
        let relabelled = earliest_first.map(|&twin| parents[twin].clone()).collect_vec();
        group.iter().zip(relabelled).for_each(|(&twin, own)| parents[twin] = own);
        let all: VarSet = group.iter().copied().collect();
        for own in parents.iter_mut().filter(|own| own.intersects(&all)) {
            let first = group.iter().copied().take(own.intersection(&all).len());
            *own = own.difference(&all).iter().chain(first).collect();
        }
    }
    Some(Dag::from_parents(parents))
}

/// Each group in increasing order. Swaps of its first member with each other generate every permutation.
fn twin_groups(problem: &Problem, control: &Control) -> Vec<Vec<usize>> {
    let candidates = &problem.candidates;
    // Twins have the same scores as children, and give the same as parents.
    let mut as_child = vec![0u64; problem.variables()];
    let mut as_parent = vec![0u64; problem.variables()];
    for (child, family) in candidates.iter() {
        let hash = FxBuildHasher.hash_one(family.score.to_bits());
        as_child[child] = as_child[child].wrapping_add(hash);
        family.parents.iter().for_each(|p| as_parent[p] = as_parent[p].wrapping_add(hash | 1));
    }
    // Taking another twin as a parent could break a required adjacency.
    let matters =
        |&v: &usize| as_parent[v] != 0 && problem.knowledge.required_neighbours(v).is_empty();
    let alike = (0..problem.variables())
        .filter(matters)
        .into_group_map_by(|&v| (as_child[v], as_parent[v]));
    let suspects = alike.into_values().filter(|group| group.len() > 1).sorted().collect_vec();
    if suspects.is_empty() {
        return suspects;
    }

    let is_suspect: VarSet = suspects.iter().flatten().copied().collect();
    let mut scores = FxHashMap::default();
    let mut involving = vec![Vec::new(); problem.variables()];
    for (child, family) in candidates.iter().take_while(|_| control.stopped().is_none()) {
        for member in family.parents.iter().chain([child]).filter(|&v| is_suspect.contains(v)) {
            scores.insert((child, &family.parents), family.score);
            involving[member].push((child, family));
        }
    }
    let can_swap = |a: usize, b: usize| {
        let swap = |v: usize| {
            if v == a {
                b
            } else if v == b {
                a
            } else {
                v
            }
        };
        control.stopped().is_none()
            && involving[a].iter().chain(&involving[b]).all(|&(child, family)| {
                let parents: VarSet = family.parents.iter().map(swap).collect();
                scores.get(&(swap(child), &parents)) == Some(&family.score)
            })
    };
    let mut groups: Vec<Vec<usize>> = Vec::new();
    for suspects in suspects {
        let first = groups.len();
        for variable in suspects {
            let mut latest = groups[first..].iter_mut().rev().take(GROUPS_TRIED);
            match latest.find(|group| can_swap(group[0], variable)) {
                Some(group) => group.push(variable),
                None => groups.push(vec![variable]),
            }
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::exact::tests::plain_dp;
    use crate::run::seeded;
    use crate::score::{Request, score_families};
    use crate::testing::{random_dag, random_function, random_knowledge, random_table};
    use rand::prelude::*;

    #[test]
    fn the_rule_removes_families_and_no_optimum() {
        let (control, mut fired) = (&Control::default(), 0);
        for seed in 0..80 {
            let random = &mut seeded(seed, 0);
            let mut table = random_table(random, 8, 60);
            for _ in 0..random.random_range(1..=5) {
                let (copy, original) = (random.random_range(2..8), random.random_range(0..2));
                let name = table.columns[copy].name.clone();
                table.columns[copy] = table.columns[original].clone();
                table.columns[copy].name = name;
            }
            let knowledge = &random_knowledge(random, 8, seed as usize % 3);
            let (function, margin) =
                (random_function(random), [0.0, f64::INFINITY][seed as usize % 2]);
            let request = Request {
                function,
                max_parents: Some(2),
                knowledge,
                margin,
                children: None,
                most_work: None,
            };
            let mut problem =
                Problem::new(&score_families(&table, &request, control).unwrap(), knowledge);
            problem.start = Some(random_dag(random, 8, 2));
            let Some(smaller) = without_copies(&problem, control) else { continue };
            fired += usize::from(smaller.candidates.count() < problem.candidates.count());
            let start = |problem: &Problem| problem.feasible_score(problem.start.as_ref()?);
            let is_same = |a: Option<f64>, b: Option<f64>| {
                a.zip(b).map_or(a == b, |(a, b)| (a - b).abs() < 1e-9)
            };
            assert!(is_same(plain_dp(&smaller), plain_dp(&problem)), "seed {seed}");
            assert!(
                start(&problem).is_none() || is_same(start(&smaller), start(&problem)),
                "seed {seed}"
            );
        }
        assert!(fired > 40, "{fired}");
    }
}
