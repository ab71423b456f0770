//! The families that the search has met, each with the changes of one parent that raise its score.
//!
//! These do not depend on the order, so a parent set is grown and shrunk by following the first
//! change that the order allows, and each family is counted once. A family is a function of its
//! variables alone, so forgetting it costs time and changes no result.

use crate::heuristic::search::Search;
use crate::run::seeded;
use crate::score::Nearby;
use itertools::Itertools;
use rand::Rng;
use rustc_hash::{FxHashMap, FxHashSet};
use smallvec::SmallVec;
use std::cell::OnceCell;
use std::rc::Rc;

/// Past this the families are forgotten: a larger table is no quicker.
const MOST_BYTES: usize = 200 << 20;
/// What a family takes besides its additions, with its place in the map.
const BYTES_PER_FAMILY: usize = 300;
/// Only this many of a family's additions are kept, the best.
const MOST_ADDITIONS: usize = 512;
/// Trying to swap each parent costs a pass for each, which pays only in a small or a full family.
const MOST_FOR_SWAPS: usize = 4;
/// Asking for a family, remembered or not, costs the number of variables plus this.
const WORK_PER_VISIT: u64 = 300;

pub struct Family {
    pub child: usize,
    /// In increasing order.
    pub parents: SmallVec<[usize; 6]>,
    pub score: f64,
    /// The exclusive or of its variables' random codes.
    key: u128,
    /// Best first, each with its gain.
    pub additions: Box<[(u32, f32)]>,
    /// Worked out only if no addition is possible.
    replacements: OnceCell<Box<[Replacement]>>,
}

/// A parent goes, and another may take its place.
struct Replacement {
    old: usize,
    new: Option<usize>,
    gain: f32,
}

impl Family {
    /// The variables that would raise the score if they came earlier, with the gains.
    pub fn wants(&self) -> impl Iterator<Item = (usize, f32)> {
        let replacements = self.replacements.get().into_iter().flatten();
        let swapped = replacements.filter_map(|change| Some((change.new?, change.gain)));
        self.additions.iter().map(|&(new, gain)| (new as usize, gain)).chain(swapped)
    }
}

pub struct Families<'a> {
    search: &'a Search<'a>,
    nearby: Nearby<'a>,
    /// Each variable's code as a child, and as a parent.
    codes: Vec<(u128, u128)>,
    known: FxHashMap<u128, Rc<Family>>,
    bytes: usize,
    /// The families that `spent` holds. Each counts once, so that the work, and with it the result,
    /// does not depend on how many the memory lets the search remember.
    charged: FxHashSet<u64>,
    /// The work that scoring has taken.
    pub spent: u64,
    /// The search is stopped once it has taken this much. With `None`, it is not counted.
    most_work: Option<u64>,
    /// How many families were asked for, remembered or not.
    pub visits: u64,
}

impl<'a> Families<'a> {
    pub fn new(search: &'a Search<'a>, most_work: Option<u64>) -> Self {
        let random = &mut seeded(0, 0);
        let codes = (0..search.variables()).map(|_| random.random()).collect();
        let (nearby, known) = (search.nearby(), FxHashMap::default());
        let charged = FxHashSet::default();
        Self { search, nearby, codes, known, bytes: 0, charged, spent: 0, most_work, visits: 0 }
    }

    /// The work of the moves themselves, scoring aside.
    pub fn walked(&self) -> u64 {
        self.visits * (self.codes.len() as u64 + WORK_PER_VISIT)
    }

    pub fn work(&self) -> u64 {
        self.spent + self.walked()
    }

    /// `parents` must be in increasing order.
    pub fn get(&mut self, child: usize, parents: &[usize]) -> Rc<Family> {
        let key = parents.iter().fold(self.codes[child].0, |key, &p| key ^ self.codes[p].1);
        self.find(key, child, || parents.into())
    }

    /// The family with each of the given variables added if it is absent, and removed if present.
    pub fn toggled(&mut self, family: &Family, variables: &[usize]) -> Rc<Family> {
        let key = variables.iter().fold(family.key, |key, &v| key ^ self.codes[v].1);
        self.find(key, family.child, || {
            let mut parents = family.parents.clone();
            for &variable in variables {
                match parents.binary_search(&variable) {
                    Ok(place) => drop(parents.remove(place)),
                    Err(place) => parents.insert(place, variable),
                }
            }
            parents
        })
    }

    /// Grows and shrinks a family until no change among the variables that precede it gains.
    pub fn fit(&mut self, mut family: Rc<Family>, precedes: impl Fn(usize) -> bool) -> Rc<Family> {
        while let Some(next) = self.improved(&family, &precedes) {
            family = next;
        }
        family
    }

    /// The family with a parent that the knowledge requires, less another if that is the only way.
    pub fn with_required(&mut self, family: &Family, parent: usize) -> Option<Rc<Family>> {
        let (search, child) = (self.search, family.child);
        if !search.knowledge.allows_arc(parent, child) {
            return None;
        }
        let changed = if family.parents.len() < search.max_parents {
            Some(self.toggled(family, &[parent]))
        } else {
            (family.parents.iter().filter(|&&old| !search.knowledge.requires_edge(old, child)))
                .map(|&old| self.toggled(family, &[old, parent]))
                .max_by(|a, b| a.score.total_cmp(&b.score))
        };
        changed.filter(|changed| changed.score.is_finite())
    }

    /// Scores are compared afresh, so that rounding in a gain cannot lead round a circle.
    fn improved(
        &mut self,
        family: &Family,
        precedes: impl Fn(usize) -> bool,
    ) -> Option<Rc<Family>> {
        let to_beat = family.score + self.search.least_gain;
        let grown = (family.additions.iter().filter(|&&(new, _)| precedes(new as usize)))
            .map(|&(new, _)| self.toggled(family, &[new as usize]))
            .find(|next| next.score > to_beat);
        grown.or_else(|| {
            (family.replacements.get_or_init(|| self.replacements(family)).iter())
                .filter(|change| change.new.is_none_or(&precedes))
                .map(|change| match change.new {
                    Some(new) => self.toggled(family, &[change.old, new]),
                    None => self.toggled(family, &[change.old]),
                })
                .find(|next| next.score > to_beat)
        })
    }

    fn replacements(&mut self, family: &Family) -> Box<[Replacement]> {
        let (search, visits) = (self.search, self.visits);
        let size = family.parents.len();
        let is_free = |&old: &usize| !search.knowledge.requires_edge(old, family.child);
        let mut found = Vec::new();
        if size <= MOST_FOR_SWAPS || size >= search.max_parents {
            for old in family.parents.iter().copied().filter(is_free) {
                let smaller = self.toggled(family, &[old]);
                let loss = family.score - smaller.score;
                found.push(Replacement { old, new: None, gain: -loss as f32 });
                let others = smaller.additions.iter().filter(|&&(new, _)| new as usize != old);
                found.extend(others.take_while(|&&(_, gain)| gain > loss as f32).map(
                    |&(new, gain)| Replacement {
                        old,
                        new: Some(new as usize),
                        gain: gain - loss as f32,
                    },
                ));
            }
        } else {
            let gains = self.nearby.removals(family.child, &family.parents);
            let free = family.parents.iter().zip(gains).filter(|(old, _)| is_free(old));
            found.extend(free.map(|(&old, gain)| Replacement {
                old,
                new: None,
                gain: gain as f32,
            }));
        }
        found.retain(|change| f64::from(change.gain) > search.least_gain);
        found.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        found.truncate(MOST_ADDITIONS);
        self.bytes += size_of_val(&found[..]);
        // Whether this ran depends on what was remembered, which the count of work must not.
        self.visits = visits;
        found.into()
    }

    fn find(
        &mut self,
        key: u128,
        child: usize,
        parents: impl FnOnce() -> SmallVec<[usize; 6]>,
    ) -> Rc<Family> {
        self.visits += 1;
        if let Some(family) = self.known.get(&key) {
            return family.clone();
        }
        let family = Rc::new(self.count(key, child, parents()));
        if self.bytes > MOST_BYTES.min(self.search.room / 2) {
            self.known.clear();
            self.bytes = 0;
        }
        self.bytes += BYTES_PER_FAMILY + size_of_val(&*family.additions);
        self.known.insert(key, family.clone());
        family
    }

    fn count(&mut self, key: u128, child: usize, parents: SmallVec<[usize; 6]>) -> Family {
        let search = self.search;
        let is_full = parents.len() >= search.max_parents;
        // With few rows a family can grow by hundreds of parents, each dearer than the last.
        let (score, mut gains, work) = if is_full || search.must_stop() {
            let (score, work) = self.nearby.counted_score(child, &parents);
            (score, Vec::new(), work)
        } else {
            let allowed = |parent: usize| search.knowledge.allows_arc(parent, child);
            let (found, work) = self.nearby.prospects(child, &parents, search.least_gain, &allowed);
            let gains = found.gains.iter().map(|&(v, gain)| (v as u32, gain as f32));
            (found.score, gains.collect_vec(), work)
        };
        if let Some(most) = self.most_work.filter(|_| self.charged.insert(key as u64)) {
            self.spent += work;
            if self.work() > most {
                search.exhaust();
            }
        }
        gains.sort_by(|a, b| b.1.total_cmp(&a.1));
        gains.truncate(MOST_ADDITIONS);
        Family {
            child,
            parents,
            score,
            key,
            additions: gains.into(),
            replacements: OnceCell::new(),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::heuristic::{Options, by_name::Numbering};
    use crate::knowledge::Restrictions;
    use crate::run::Control;
    use crate::testing::random_table;

    #[test]
    fn no_family_grows_after_an_interrupt() {
        let (table, control) = (random_table(&mut seeded(0, 0), 8, 2000), Control::default());
        let parents = || {
            let (numbering, none) = (Numbering::by_name(&table), Restrictions::none(8));
            Search::with(&table, &numbering, &none, &Options::default(), &control, |search| {
                let mut families = Families::new(search, None);
                let grown = (0..8).map(|child| {
                    let empty = families.get(child, &[]);
                    families.fit(empty, |_| true).parents.len()
                });
                Ok(grown.sum::<usize>())
            })
        };
        assert!(parents().unwrap() > 0);
        control.interrupt();
        assert_eq!(parents().unwrap(), 0);
    }
}
