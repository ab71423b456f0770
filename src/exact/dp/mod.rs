//! Dynamic programming over subsets of the variables: all of them for a small problem, and for a
//! larger one those that pattern databases cannot rule out. It tries small patterns and narrow
//! layers first, and grows both until a pass drops no state.

mod blocks;
mod layers;
mod lookup;
mod options;
mod patterns;
mod subsets;

use super::families::Families;
use super::incumbent::Incumbent;
use super::proof::Groups;
use super::tuning::dp::{
    CLOSING_WIDTH, PATTERNS, WIDTH_PER_SUBSET, WORK_PER_MOVE, WORK_PER_SUBSET,
};
use crate::run::{Control, Phase, Random, Stop, seeded};
use itertools::Itertools;
use layers::{Aim, Layers, bytes_per_state};
use lookup::Lookup;
pub use options::Options;
use patterns::Pattern;
pub use subsets::SubsetCosts;

/// A subset is a machine word.
pub const MOST_VARIABLES: usize = 64;
/// Up to here, all subsets take a millisecond or two.
pub const FEW_VARIABLES: usize = 16;
const FIRST_GROUP: usize = 12;
/// Each attempt's groups have this many more variables, so it costs about four times the last.
const GROUP_STEP: usize = 2;
/// Attempts that are not about to end the search may take one part in this many of what all the
/// subsets would.
const TRIAL_PART: u64 = 4;
/// With more families than this for each variable, a lookup slows by one unit of work for every few.
const MANY_FAMILIES: usize = 1024;
const FAMILIES_PER_WORK: usize = 16;
/// What a family takes in the tables of all the subsets, and what more in a lookup.
const BYTES_PER_FAMILY: usize = 64;
const BYTES_TO_LOOK_UP: usize = 256;

pub struct Dp<'a> {
    families: &'a Families<'a>,
    memory: usize,
    random: Random,
    /// The size of the next attempt: its groups, as far as memory allows, and its layers.
    level: usize,
    patterns: Vec<Pattern>,
    group_size: usize,
    is_spent: bool,
    /// Whether the bound will reach the cutoff if it rises again as it last rose.
    is_closing: bool,
    /// No solution below the cutoff costs less; infinite once the incumbent is proved.
    pub bound: f64,
    /// The bound before the last attempt.
    pub earlier_bound: f64,
    /// The patterns that the bound rests on.
    pub proof: Vec<Groups>,
    pub work: u64,
}

impl<'a> Dp<'a> {
    /// `None` if the DP cannot take the problem, or cannot start in `memory` bytes.
    pub fn new(families: &'a Families, memory: usize) -> Option<Self> {
        let memory = memory.checked_sub(BYTES_PER_FAMILY * families.count())?;
        (families.variables() <= MOST_VARIABLES).then(|| Self {
            families,
            memory,
            random: seeded(families.problem.seed, u64::MAX),
            level: FIRST_GROUP,
            patterns: Vec::new(),
            group_size: 0,
            is_spent: memory < BYTES_TO_LOOK_UP * families.count(),
            is_closing: false,
            bound: 0.0,
            earlier_bound: 0.0,
            proof: Vec::new(),
            work: 0,
        })
    }

    /// About what the next attempt will take; `None` if memory allows no larger one.
    pub fn next_work(&self) -> Option<u64> {
        let whole = self.work_to_finish().filter(|_| self.takes_all_subsets());
        whole.or((!self.is_spent).then(|| self.work_of_layers()))
    }

    /// What a lookup takes beyond the usual.
    fn delay(&self) -> u64 {
        let each = self.families.count() / self.families.variables();
        (each.saturating_sub(MANY_FAMILIES) / FAMILIES_PER_WORK) as u64
    }

    fn work_of_rivalry(&self) -> u64 {
        (2 * patterns::SAMPLES * self.families.variables().pow(2)) as u64 * self.delay()
    }

    fn work_of_layers(&self) -> u64 {
        // About half of the work is in the layers, and wide ones are seldom full.
        let usual = WORK_PER_SUBSET << (self.level + usize::from(self.is_closing));
        (usual + self.work_of_rivalry())
            .saturating_add((usual / WORK_PER_MOVE).saturating_mul(self.delay()))
    }

    /// What [`Self::finish`] takes; `None` if all the subsets do not fit in memory.
    fn work_to_finish(&self) -> Option<u64> {
        let (variables, families) = (self.families.variables(), self.families.count());
        let fits = SubsetCosts::bytes_needed(variables) <= self.memory;
        fits.then(|| SubsetCosts::work_needed(variables, families))
    }

    fn takes_all_subsets(&self) -> bool {
        let is_only_way = self.is_spent || self.families.variables() <= FEW_VARIABLES;
        let are_layers_dear = |whole: u64| match self.is_closing {
            true => self.work_of_layers() > whole,
            false => self.work.saturating_add(self.work_of_layers()) > whole / TRIAL_PART,
        };
        self.work_to_finish().is_some_and(|whole| is_only_way || are_layers_dear(whole))
    }

    pub fn attempt(&mut self, incumbent: &mut Incumbent, control: &Control) -> Option<Stop> {
        if self.takes_all_subsets() {
            return self.finish(incumbent, control);
        }
        if self.is_spent {
            return Some(Stop::MemoryLimit);
        }
        let (meter, work_before) = (control.meter(Phase::Dp), self.work);
        self.earlier_bound = self.bound;
        let finished = self.search_layers(incumbent, control);
        meter.charge(self.work - work_before);
        self.level += GROUP_STEP;
        self.is_closing =
            self.earlier_bound > 0.0 && 2.0 * self.bound - self.earlier_bound >= incumbent.cutoff();
        if finished.is_some() { None } else { control.stopped() }
    }

    /// Ends the search by working out every subset. There must be a [`Self::work_to_finish`].
    fn finish(&mut self, incumbent: &mut Incumbent, control: &Control) -> Option<Stop> {
        let (meter, work) = (control.meter(Phase::Dp), self.work_to_finish().unwrap_or(0));
        meter.charge(work);
        self.work += work;
        if self.solve_whole(incumbent, control).is_some() { None } else { control.stopped() }
    }

    fn solve_whole(&mut self, incumbent: &mut Incumbent, control: &Control) -> Option<()> {
        self.patterns.clear();
        let all = (0..self.families.variables()).collect_vec();
        let subsets = SubsetCosts::new(self.families, &all, control)?;
        if let Some(choice) = subsets.cheapest() {
            incumbent.offer(self.families, &choice);
        }
        let least = subsets.least();
        debug_assert!(
            least >= incumbent.cost - self.families.rounding(incumbent.cost),
            "a graph was lost"
        );
        debug_assert!(incumbent.admits_bound(self.families, least), "the DP missed the incumbent");
        (self.bound, self.proof) = (f64::INFINITY, vec![vec![all]]);
        Some(())
    }

    fn search_layers(&mut self, incumbent: &mut Incumbent, control: &Control) -> Option<()> {
        let (families, variables) = (self.families, self.families.variables());
        let all = (0..variables).collect_vec();
        let lookup = |&child: &usize| Lookup::new(Options::new(families, child, &all), variables);
        let lookups = all.iter().map(lookup).collect_vec();
        let memory = self.memory - BYTES_TO_LOOK_UP * families.count();
        let bytes = |size: usize| {
            (PATTERNS + 1)
                * (variables / size + 1).min(variables.div_ceil(size))
                * SubsetCosts::bytes_needed(size)
        };
        let size = (1..=self.level.min(variables))
            .rev()
            .find(|&size| bytes(size) <= memory / 2)
            .unwrap_or(1);
        if size > self.group_size {
            // A lucky split into smaller groups can beat every new one.
            self.patterns.truncate(1);
            let mut rivalry = patterns::rivalry(&lookups, &mut self.random);
            self.work += self.work_of_rivalry();
            for _ in 0..PATTERNS {
                let groups = patterns::split(&mut rivalry, size, &mut self.random);
                self.patterns.push(Pattern::new(families, &groups, control)?);
                let count = |group: &[usize]| group.iter().map(|&v| families.of(v).len()).sum();
                let work = |group: &Vec<usize>| SubsetCosts::work_needed(group.len(), count(group));
                self.work += groups.iter().map(work).sum::<u64>();
            }
            let whole = |pattern: &Pattern| pattern.bound(u64::MAX >> (64 - variables));
            self.patterns.sort_by(|a, b| whole(b).total_cmp(&whole(a)));
            debug_assert!(incumbent.admits_bound(families, whole(&self.patterns[0])));
            self.group_size = size;
        }
        let widest = (memory.saturating_sub(bytes(size)) / bytes_per_state(variables)).max(1);
        let usual = (WIDTH_PER_SUBSET * (1u64 << self.level) as f64) as usize;
        let width = widest.min(if self.is_closing { CLOSING_WIDTH * usual } else { usual });
        let layers = Layers { families, lookups: &lookups, patterns: &self.patterns, control };
        for (aim, width) in [(Aim::Graph, width.min(usual).div_ceil(16)), (Aim::Bound, width)] {
            let pass = layers.search(incumbent.cutoff(), width, aim)?;
            if let Some(choice) = pass.choice {
                incumbent.offer(families, &choice);
            }
            if pass.bound > self.bound {
                self.bound = pass.bound;
                self.proof = self.patterns.iter().map(|pattern| pattern.members.clone()).collect();
            }
            self.work += (WORK_PER_MOVE + self.delay()) * variables as u64 * pass.states;
            if self.bound >= incumbent.cutoff() {
                self.bound = f64::INFINITY;
                break;
            }
        }
        self.is_spent = width == widest && size < self.level;
        Some(())
    }
}
