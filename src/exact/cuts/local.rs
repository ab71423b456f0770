//! Local cuts: Σ_{i∈S} w(i, B∩S)·x(i|B) ≤ the weight of the heaviest DAG on S.
//!
//! Any weights give a valid cut, because a DAG restricted to S is a DAG, and the limit is computed
//! last and in integers. The weights come from an LP that asks whether the point, projected onto S,
//! is a mixture of DAGs.

use super::covering::{Covering, PRICE_TOLERANCE};
use super::cut::{Cut, LEAST_VIOLATION, Shape, Weighted};
use super::weighted_orders::WeightedOrders;
use crate::exact::tuning::cuts::{HEAVY_ENOUGH, SETS_NEAR_TIGHT, STRONGEST_TIE, TIE_NOISE};
use crate::graph::{VarSet, bits, strong_components};
use crate::run::Random;
use itertools::Itertools;
use rand::prelude::*;

/// Fixed-point units in a weight of 1, while the LP is being solved.
const UNIT: f64 = (1 << 22) as f64;
/// The largest whole coefficient. Lifting may raise one to the limit, which must fit in a byte.
const FINEST_LIMIT: i32 = 240;
const MOST_PIVOTS: usize = 600;

/// A family of the point, projected: parents and child by their place in S.
#[derive(Clone, Copy)]
struct Entry {
    child: usize,
    parents: usize,
    value: f64,
}

/// Up to `count` distinct sets of at most `size` variables that the point's fractional families tie
/// together. Some grow from most of the members of a `tight` cut.
pub fn tied_sets(
    families: &[Vec<Weighted>],
    tight: &[&Cut],
    size: usize,
    count: usize,
    random: &mut Random,
) -> Vec<VarSet> {
    let variables = families.len();
    let mut parents = vec![VarSet::new(); variables];
    families.iter().flatten().for_each(|family| parents[family.child].add_all(family.parents));
    let mut component = vec![0; variables];
    for (number, members) in strong_components(&parents).iter().enumerate() {
        members.iter().for_each(|&v| component[v] = number);
    }
    let mut ties: Vec<Vec<(usize, f64)>> = vec![Vec::new(); variables];
    for (child, parent) in (0..variables).flat_map(|v| parents[v].iter().map(move |p| (v, p))) {
        if component[parent] == component[child] {
            let holding = families[child].iter().filter(|family| family.parents.contains(parent));
            let arc: f64 = holding.map(|family| family.value).sum();
            let strength = arc.min(STRONGEST_TIE);
            ties[child].push((parent, strength));
            ties[parent].push((child, strength));
        }
    }
    let mut starts =
        (0..variables).filter(|&v| families[v].len() > 1 && !ties[v].is_empty()).collect_vec();
    starts.shuffle(random);
    let small = tight.iter().filter(|cut| (4..=size).contains(&cut.members.len())).collect_vec();
    let grow = |&start: &usize| {
        let mut newest = vec![start];
        if random.random_bool(SETS_NEAR_TIGHT)
            && let Some(cut) = small.choose(random)
        {
            let kept = cut.members.len().min(size - 1);
            newest = cut.members.choose_multiple(random, kept).copied().collect();
        }
        let mut set: VarSet = newest.iter().copied().collect();
        let mut pull: Vec<(usize, f64)> = Vec::new();
        while set.len() < size {
            for &(other, strength) in
                newest.drain(..).flat_map(|v| &ties[v]).filter(|tie| !set.contains(tie.0))
            {
                let strength = strength * (1.0 + TIE_NOISE * random.random::<f64>());
                match pull.iter_mut().find(|entry| entry.0 == other) {
                    Some(entry) => entry.1 += strength,
                    None => pull.push((other, strength)),
                }
            }
            let Some(strongest) = pull.iter().position_max_by(|a, b| a.1.total_cmp(&b.1)) else {
                break;
            };
            let (next, _) = pull.swap_remove(strongest);
            newest.push(next);
            set.insert(next);
        }
        set
    };
    starts
        .iter()
        .cycle()
        .take(3 * count)
        .map(grow)
        .filter(|set| set.len() >= 3)
        .unique()
        .take(count)
        .collect()
}

/// The cut on `set` that the point violates most, if there is one, and the work that it took.
pub fn local_cut(families: &[Vec<Weighted>], set: &VarSet) -> (Option<Cut>, u64) {
    let members = set.iter().collect_vec();
    let entries = project(families, &members);
    let mut orders = WeightedOrders::new(members.len());
    let mut work = 0;
    let Some(weights) = best_weights(&entries, &mut orders, members.len(), &mut work) else {
        return (None, work);
    };
    let whole = whole_weights(&weights);
    let used = entries.iter().zip(&whole).filter(|(_, weight)| **weight > 0);
    let involved = used.fold(0, |mask, (entry, _)| mask | entry.parents | 1 << entry.child);
    orders.assign(entries.iter().zip(whole).map(|(e, weight)| (e.child, e.parents, weight)));
    bits(involved as u64).for_each(|member| orders.lift(member));
    work += (6 * members.len() * members.len()) as u64 * (1 << members.len()) / 4;

    let cut = restrict(&members, involved, &mut orders);
    let activity = |cut: &Cut| -> f64 {
        let point = cut.members.iter().flat_map(|&member| &families[member]);
        point.map(|family| family.value * cut.coefficient(family.child, family.parents)).sum()
    };
    (cut.filter(|cut| activity(cut) > cut.limit() * (1.0 + LEAST_VIOLATION) + 1e-9), work)
}

/// The heaviest 64 families of the point on the members; leaving one out only loses violation.
fn project(families: &[Vec<Weighted>], members: &[usize]) -> Vec<Entry> {
    let mut entries: Vec<Entry> = Vec::new();
    for (child, &member) in members.iter().enumerate() {
        let own = entries.len();
        for family in &families[member] {
            let slots = members.iter().positions(|&other| family.parents.contains(other));
            let parents = slots.fold(0, |mask, slot| mask | 1 << slot);
            match entries[own..].iter_mut().find(|entry| entry.parents == parents) {
                Some(entry) => entry.value += family.value,
                None if parents != 0 => entries.push(Entry { child, parents, value: family.value }),
                None => {}
            }
        }
    }
    entries.sort_by(|a, b| b.value.total_cmp(&a.value));
    entries.truncate(64);
    entries
}

/// Weights under which no DAG exceeds 1 and the point does.
fn best_weights(
    entries: &[Entry],
    orders: &mut WeightedOrders,
    size: usize,
    work: &mut u64,
) -> Option<Vec<f64>> {
    let mut covering = Covering::new(&entries.iter().map(|entry| entry.value).collect_vec());
    let mut known: Vec<u64> = Vec::new();
    let (mut predecessors, mut chosen) = (vec![0; size], vec![None; size]);
    for _ in 0..MOST_PIVOTS {
        if covering.objective < 1.0 + 2.0 * LEAST_VIOLATION {
            return None;
        }
        *work += (entries.len() * entries.len() / 3 + 6 * known.len()) as u64;
        let weighed = known.iter().map(|&column| (covering.weight_of(column), column));
        let heaviest = weighed.max_by(|a, b| a.0.total_cmp(&b.0));
        if let Some((_, column)) = heaviest.filter(|(weight, _)| *weight > 1.0 + HEAVY_ENOUGH) {
            covering.enter(column);
            continue;
        }
        *work += (size as u64) << size >> 1;
        let weights = &covering.weights;
        orders.assign(
            entries
                .iter()
                .zip(weights)
                .map(|(e, w)| (e.child, e.parents, (w.min(16.0) * UNIT) as i32)),
        );
        if f64::from(orders.heaviest()) <= UNIT * (1.0 + PRICE_TOLERANCE) {
            break;
        }
        orders.predecessors(&mut predecessors);
        chosen.fill(None);
        for (e, entry) in entries.iter().enumerate() {
            let fits = entry.parents & !predecessors[entry.child] == 0;
            if fits
                && chosen[entry.child].is_none_or(|other: usize| weights[e] > weights[other] + 1e-9)
            {
                chosen[entry.child] = Some(e);
            }
        }
        let column = chosen.iter().flatten().fold(0, |mask, e| mask | 1 << e);
        known.push(column);
        covering.enter(column);
    }
    Some(covering.weights)
}

/// The weights as whole numbers: exactly if they have a small common denominator.
fn whole_weights(weights: &[f64]) -> Vec<i32> {
    let scaled = |limit: i32| weights.iter().map(move |w| w.clamp(0.0, 1.0) * f64::from(limit));
    let is_exact = |&limit: &i32| scaled(limit).all(|w| (w - (w + 0.5).floor()).abs() < 1e-3);
    let limit = (1..FINEST_LIMIT).find(is_exact).unwrap_or(FINEST_LIMIT);
    scaled(limit).map(|w| (w + 0.5) as i32).collect()
}

/// The cut on the `involved` members alone, whose weights depend on no other.
fn restrict(members: &[usize], involved: usize, orders: &mut WeightedOrders) -> Option<Cut> {
    let slots = bits(involved as u64).collect_vec();
    let mut masks = vec![0];
    for &slot in &slots {
        masks.extend_from_within(..);
        let half = masks.len() / 2;
        masks[half..].iter_mut().for_each(|mask| *mask |= 1 << slot);
    }
    let limit = orders.heaviest();
    let weights = |&slot: &usize| {
        let own = &orders.weights()[slot << members.len()..];
        masks.iter().map(move |&mask| u8::try_from(own[mask]).ok())
    };
    let table = slots.iter().flat_map(weights).collect::<Option<_>>()?;
    Some(Cut {
        members: slots.iter().map(|&slot| members[slot]).collect(),
        shape: Shape::Table(table),
        limit,
    })
}
