//! The proof by dynamic programming over subsets.
//!
//! A family's *cost* is what it scores below its variable's best, and a solution beats the target
//! only if it costs less than the *room*. Variables are placed in a topological order, one at a time.
//! A state is the set that remains, with the least cost of placing the others. It is dropped if that
//! cost, plus a lower bound on the rest, fills the room. The bound holds if no state gets to the end.
//!
//! The certificate chooses only the groups that the lower bounds come from, and any groups are valid.
//!
//! In `subsets PATTERN…`, a pattern is a count and then that many disjoint groups, each ended by
//! `;`. A group's bound on a subset is its best score with the parents outside that subset free.

use super::lines::{Result, Words};
use super::problem::Problem;
use std::collections::HashSet;

/// A set of variables is a machine word.
const MOST_VARIABLES: usize = 64;
/// Costs are rounded down to this many bits, so that a sum of 128 fits in a word.
const COST_BITS: u32 = 56;
const TOO_LARGE: &str = "there is not enough memory for this step";

fn members(mut set: u64) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lowest = (set != 0).then(|| set.trailing_zeros() as usize)?;
        set &= set - 1;
        Some(lowest)
    })
}

/// One variable's least cost, given which members of a group remain to be placed.
struct Choices {
    /// Rising. None is above the room, which also stands for having no family.
    costs: Vec<u64>,
    /// For 64 families at a time, each byte of the remaining set and each value of it: those that fit.
    fitting: Vec<Vec<[u64; 256]>>,
    room: u64,
}

impl Choices {
    /// It may give the room for a cost that is `enough` or more.
    fn least(&self, remaining: u64, enough: u64) -> u64 {
        let blocks = self.fitting.iter().enumerate();
        for (block, tables) in blocks.take_while(|(block, _)| self.costs[64 * block] < enough) {
            let bytes = tables.iter().zip(remaining.to_le_bytes());
            let fitting = bytes.fold(u64::MAX, |all, (table, byte)| all & table[usize::from(byte)]);
            if fitting != 0 {
                return self.costs[64 * block + fitting.trailing_zeros() as usize];
            }
        }
        self.room
    }
}

struct Costs<'a> {
    problem: &'a Problem,
    /// Costs are in units of 2 to this power.
    shift: u32,
    room: u64,
}

impl Costs<'_> {
    /// Bit b of a set stands for `group[b]`. Variables outside the group constrain nothing.
    fn choices(&self, child: usize, group: &[usize]) -> Choices {
        let mask = |set: &[usize]| -> u64 {
            set.iter().filter_map(|v| group.binary_search(v).ok()).map(|bit| 1 << bit).sum()
        };
        let (list, neighbours) =
            (&self.problem.families[child], mask(&self.problem.neighbours[child]));
        let (mut costs, mut masks, mut seen) = (Vec::new(), Vec::new(), HashSet::new());
        for family in list {
            let (cost, parents) =
                ((list[0].score - family.score) >> self.shift, mask(&family.parents));
            // A family adds nothing if a cheaper one has the same parents in the group.
            if cost < self.room.into() && seen.insert(parents) {
                costs.push(cost as u64);
                masks.push(parents);
            }
        }
        let table = |block: &[u64], byte: usize| {
            let mut table = [0; 256];
            for (place, parents) in block.iter().enumerate() {
                // No parent remains, and every required neighbour that is not a parent does.
                let [absent, present] =
                    [*parents, neighbours & !parents].map(|set| set.to_le_bytes()[byte]);
                for (remaining, fitting) in (0..=u8::MAX).zip(&mut table) {
                    *fitting |=
                        u64::from(remaining & absent == 0 && remaining & present == present)
                            << place;
                }
            }
            table
        };
        let tables = |block| (0..group.len().div_ceil(8)).map(|byte| table(block, byte)).collect();
        Choices { costs, fitting: masks.chunks(64).map(tables).collect(), room: self.room }
    }

    /// For each subset of a group: the least that it costs when it remains, up to the room.
    fn of_subsets(&self, group: &[usize]) -> Result<Vec<u64>> {
        let choices = Vec::from_iter(group.iter().map(|&child| self.choices(child, group)));
        let (mut costs, count) =
            (vec![0], 1usize.checked_shl(group.len() as u32).ok_or(TOO_LARGE)?);
        costs.try_reserve_exact(count).map_err(|_| TOO_LARGE)?;
        for set in 1..count {
            let mut least = self.room;
            for next in members(set as u64) {
                let rest = costs[set ^ 1 << next];
                if rest < least {
                    least = least.min(rest + choices[next].least(set as u64, least - rest));
                }
            }
            costs.push(least);
        }
        Ok(costs)
    }
}

/// Groups that share no variable, so that their least costs add up to a lower bound.
struct Pattern {
    /// By variable: its bit in a *key*, where each group's bits lie together. 0 if it is in no group.
    bits: Vec<u64>,
    groups: Vec<Vec<u64>>,
}

impl Pattern {
    fn read(words: &mut Words, costs: &Costs) -> Result<Self> {
        let variables = costs.problem.variables();
        let (mut pattern, mut used) = (Self { bits: vec![0; variables], groups: Vec::new() }, 0);
        for _ in 0..words.below(variables + 1)? {
            let group = words.set(variables)?;
            for &variable in &group {
                if pattern.bits[variable] != 0 {
                    return Err(format!("variable {variable} is in two groups"));
                }
                (pattern.bits[variable], used) = (1 << used, used + 1);
            }
            pattern.groups.push(costs.of_subsets(&group)?);
        }
        Ok(pattern)
    }

    fn bound(&self, mut key: u64) -> u64 {
        let mut total = 0;
        for costs in &self.groups {
            total += costs[key as usize & (costs.len() - 1)];
            key >>= costs.len().trailing_zeros();
        }
        total
    }
}

/// Shows that no solution scores above the target, with the patterns that `words` gives.
pub fn verify(problem: &Problem, target: i128, words: &mut Words) -> Result<()> {
    let variables = problem.variables();
    if !(1..=MOST_VARIABLES).contains(&variables) {
        return Err(format!("this step takes 1 to {MOST_VARIABLES} variables"));
    }
    let ideal: i128 =
        problem.families.iter().filter_map(|list| list.first()).map(|best| best.score).sum();
    let room = (ideal - target).max(0) as u128;
    // Costs are rounded down and the room up, so a solution within the room stays within it.
    let shift = (u128::BITS - room.leading_zeros()).saturating_sub(COST_BITS);
    let costs = Costs { problem, shift, room: room.div_ceil(1 << shift) as u64 };
    let mut patterns = Vec::new();
    while !words.is_empty() {
        patterns.push(Pattern::read(words, &costs)?);
    }

    let all = Vec::from_iter(0..variables);
    let choices = Vec::from_iter(all.iter().map(|&child| costs.choices(child, &all)));
    let (mut layer, mut keys) = (vec![(u64::MAX >> (64 - variables), 0)], Vec::new());
    for _ in 0..variables {
        let mut next = Vec::new();
        for (remaining, cost) in layer {
            next.try_reserve(variables).map_err(|_| TOO_LARGE)?;
            keys.clear();
            keys.extend(
                patterns.iter().map(|p| members(remaining).map(|v| p.bits[v]).sum::<u64>()),
            );
            // A variable that costs nothing now may as well come next: that takes no family from
            // another, unless an adjacency is required.
            let is_free = |&v: &usize| {
                problem.neighbours[v].is_empty() && choices[v].least(remaining, 1) == 0
            };
            for v in members(members(remaining).find(is_free).map_or(remaining, |v| 1 << v)) {
                let cost = cost + choices[v].least(remaining, costs.room - cost);
                let has_room =
                    |(p, key): (&Pattern, &u64)| cost + p.bound(key ^ p.bits[v]) < costs.room;
                if cost < costs.room && patterns.iter().zip(&keys).all(has_room) {
                    next.push((remaining ^ 1 << v, cost));
                }
            }
        }
        next.sort_unstable();
        next.dedup_by_key(|(remaining, _)| *remaining);
        layer = next;
    }
    if layer.is_empty() {
        Ok(())
    } else {
        Err("the subsets leave a DAG that may score above the bound".into())
    }
}
