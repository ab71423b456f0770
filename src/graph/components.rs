//! Strongly connected components (Kosaraju's two passes).

use super::VarSet;

/// The components of the graph with these parents: ancestors first, each in increasing order.
pub fn strong_components(parents: &[VarSet]) -> Vec<Vec<usize>> {
    let mut children = vec![Vec::new(); parents.len()];
    for (child, set) in parents.iter().enumerate() {
        set.iter().for_each(|parent| children[parent].push(child));
    }
    let mut seen = vec![false; parents.len()];
    let mut finished = Vec::with_capacity(parents.len());
    let mut stack = Vec::new();
    for root in 0..parents.len() {
        if !std::mem::replace(&mut seen[root], true) {
            stack.push(root);
        }
        while let Some(&variable) = stack.last() {
            match children[variable].pop() {
                Some(child) if !std::mem::replace(&mut seen[child], true) => stack.push(child),
                Some(_) => {}
                None => finished.extend(stack.pop()),
            }
        }
    }
    let mut unplaced = seen;
    let mut components = Vec::new();
    for &root in finished.iter().rev() {
        if !std::mem::take(&mut unplaced[root]) {
            continue;
        }
        let mut members = vec![root];
        let mut next = 0;
        while let Some(&member) = members.get(next) {
            members.extend(parents[member].iter().filter(|&p| std::mem::take(&mut unplaced[p])));
            next += 1;
        }
        members.sort_unstable();
        components.push(members);
    }
    components
}
