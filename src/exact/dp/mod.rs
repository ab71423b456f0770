//! Dynamic programming over subsets of the variables: all of them for a small problem, and for a
//! larger one those that pattern databases cannot rule out. It tries small patterns and narrow
//! layers first, and grows both until a pass drops no state.

mod layers;
mod lookup;
mod patterns;
mod subsets;

use super::families::Families;
use super::incumbent::Incumbent;
use super::proof::Groups;
use super::tuning::dp::{PATTERNS, WIDTH_PER_SUBSET, WORK_PER_MOVE, WORK_PER_SUBSET};
use crate::run::{Control, Phase, Random, Stop, seeded};
use itertools::Itertools;
use layers::{Aim, Layers, bytes_per_state};
pub use lookup::Lookup;
use patterns::Pattern;
pub use subsets::SubsetCosts;

/// A subset is a machine word.
pub const MOST_VARIABLES: usize = 64;
/// Up to here, all subsets take a millisecond or two.
pub const FEW_VARIABLES: usize = 16;
const FIRST_GROUP: usize = 12;
/// Each attempt's groups have this many more variables, so it costs about four times the last.
const GROUP_STEP: usize = 2;
const BYTES_PER_FAMILY: usize = 300;

pub struct Dp<'a> {
    families: &'a Families<'a>,
    memory: usize,
    random: Random,
    /// The size of the next attempt: its groups, as far as memory allows, and its layers.
    level: usize,
    patterns: Vec<Pattern>,
    group_size: usize,
    is_spent: bool,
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
            is_spent: false,
            bound: 0.0,
            earlier_bound: 0.0,
            proof: Vec::new(),
            work: 0,
        })
    }

    /// About what the next attempt will take; `None` if memory allows no larger one.
    pub fn next_work(&self) -> Option<u64> {
        (!self.is_spent).then_some(WORK_PER_SUBSET << self.level)
    }

    fn takes_all_subsets(&self) -> bool {
        let variables = self.families.variables();
        variables <= FEW_VARIABLES.max(self.level + 3)
            && SubsetCosts::bytes_needed(variables) <= self.memory
    }

    pub fn attempt(&mut self, incumbent: &mut Incumbent, control: &Control) -> Option<Stop> {
        let meter = control.meter(Phase::Dp);
        if self.is_spent {
            return Some(Stop::MemoryLimit);
        }
        self.earlier_bound = self.bound;
        let work_before = self.work;
        let finished = if self.takes_all_subsets() {
            self.solve_whole(incumbent, control)
        } else {
            self.search_layers(incumbent, control)
        };
        // The whole table ends the search, so the turns never count its work.
        let whole = self.takes_all_subsets().then(|| WORK_PER_SUBSET << self.families.variables());
        meter.charge(whole.unwrap_or(self.work - work_before));
        self.level += GROUP_STEP;
        if finished.is_some() { None } else { control.stopped() }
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
        let lookups = all.iter().map(|&child| Lookup::new(families, child, &all)).collect_vec();
        let bytes = |size: usize| {
            (PATTERNS + 1)
                * (variables / size + 1).min(variables.div_ceil(size))
                * SubsetCosts::bytes_needed(size)
        };
        let size = (1..=self.level.min(variables))
            .rev()
            .find(|&size| bytes(size) <= self.memory / 2)
            .unwrap_or(1);
        if size > self.group_size {
            // A lucky split into smaller groups can beat every new one.
            self.patterns.truncate(1);
            let mut rivalry = patterns::rivalry(&lookups, &mut self.random);
            for _ in 0..PATTERNS {
                let groups = patterns::split(&mut rivalry, size, &mut self.random);
                self.patterns.push(Pattern::new(families, &groups, control)?);
                self.work +=
                    groups.iter().map(|group| (2 * group.len() as u64) << group.len()).sum::<u64>();
            }
            let whole = |pattern: &Pattern| pattern.bound(u64::MAX >> (64 - variables));
            self.patterns.sort_by(|a, b| whole(b).total_cmp(&whole(a)));
            debug_assert!(incumbent.admits_bound(families, whole(&self.patterns[0])));
            self.group_size = size;
        }
        let widest = (self.memory.saturating_sub(bytes(size)) / bytes_per_state(variables)).max(1);
        let width = widest.min((WIDTH_PER_SUBSET * (1u64 << self.level) as f64) as usize);
        let layers = Layers { families, lookups: &lookups, patterns: &self.patterns, control };
        for (aim, width) in [(Aim::Graph, width.div_ceil(16)), (Aim::Bound, width)] {
            let pass = layers.search(incumbent.cutoff(), width, aim)?;
            if let Some(choice) = pass.choice {
                incumbent.offer(families, &choice);
            }
            if pass.bound > self.bound {
                self.bound = pass.bound;
                self.proof = self.patterns.iter().map(|pattern| pattern.members.clone()).collect();
            }
            self.work += WORK_PER_MOVE * variables as u64 * pass.states;
            if self.bound >= incumbent.cutoff() {
                self.bound = f64::INFINITY;
                break;
            }
        }
        let whole_fits = SubsetCosts::bytes_needed(variables) <= self.memory;
        self.is_spent = width == widest && size < self.level && !whole_fits;
        Some(())
    }
}
