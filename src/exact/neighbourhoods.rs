//! Better graphs from exact solves of neighbourhoods: a few variables choose their families anew by
//! the subset DP, while all others keep theirs. A parent from outside then stands for the members
//! that it descends from.
//!
//! Local search over orders is judged by the whole graph, so in a large one its lucky and unlucky
//! regions cancel. This keeps every gain, wherever it is.

use super::dp::{Options, SubsetCosts};
use super::families::Families;
use super::tuning::orders::NEIGHBOURHOOD;
use crate::run::{Control, Phase, Random};
use itertools::Itertools;
use rand::prelude::*;

/// Re-solves neighbourhoods of `choice`, a solution, for about `budget` work.
pub fn improve(
    families: &Families,
    choice: &mut [usize],
    budget: u64,
    random: &mut Random,
    control: &Control,
) {
    let meter = control.meter(Phase::LocalSearch);
    let mut work = 0;
    while work < budget && control.stopped().is_none() {
        let members = neighbourhood(families, choice, NEIGHBOURHOOD.min(choice.len()), random);
        work += 200 * choice.len() as u64 + ((3 * members.len() as u64) << members.len());
        work += members.iter().map(|&v| 8 * families.of(v).len() as u64).sum::<u64>();
        if let Some(best) = best_families(families, choice, &members, control) {
            members.iter().zip(best).for_each(|(&member, family)| choice[member] = family);
        }
    }
    meter.charge(work);
}

/// Variables that are joined in the graph, or would be by a better family, in random order.
fn neighbourhood(
    families: &Families,
    choice: &[usize],
    size: usize,
    random: &mut Random,
) -> Vec<usize> {
    let mut children = vec![Vec::new(); choice.len()];
    for (child, &family) in choice.iter().enumerate() {
        families.parents(family).for_each(|parent| children[parent].push(child));
    }
    let (mut members, mut near) = (Vec::new(), Vec::new());
    while members.len() < size {
        let next = match near.len() {
            0 => random.random_range(0..choice.len()),
            count => near.swap_remove(random.random_range(0..count)),
        };
        if !members.contains(&next) {
            members.push(next);
            let wish = random.random_range(families.of(next).start..=choice[next]);
            near.extend(families.parents(choice[next]).chain(families.parents(wish)));
            near.extend(&children[next]);
        }
    }
    members.shuffle(random);
    members
}

fn best_families(
    families: &Families,
    choice: &[usize],
    members: &[usize],
    control: &Control,
) -> Option<Vec<usize>> {
    let mut masks = vec![0u64; choice.len()];
    members.iter().enumerate().for_each(|(bit, &member)| masks[member] = 1 << bit);
    let mask =
        |masks: &[u64], family: usize| families.parents(family).fold(0, |mask, p| mask | masks[p]);
    let dag = families.graph(choice);
    for variable in dag.topological_order()? {
        if masks[variable] == 0 {
            masks[variable] = mask(&masks, choice[variable]);
        }
    }
    // No member of a better graph pays more than all of them do now.
    let room: f64 = members.iter().map(|&member| families.costs[choice[member]]).sum();
    let options = |&member: &usize| {
        let needed = families
            .problem
            .knowledge
            .required_neighbours(member)
            .intersection(dag.parents(member));
        let options = families.of(member).take_while(|&family| families.costs[family] <= room);
        let options = options
            .filter(|&family| needed.is_empty() || needed.is_subset(families.parent_set(family)));
        let options = options.map(|family| (family, mask(&masks, family), families.costs[family]));
        Options::of(options.filter(|option| option.1 & masks[member] == 0), 0)
    };
    SubsetCosts::of(members.iter().map(options).collect_vec(), control)?.cheapest()
}
