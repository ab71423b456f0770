//! The sets P ∪ {v}, for one prefix P and every later position v at once.
//!
//! Each quantity is a run of numbers, one for each v, so that the common case, in which no family
//! is kept, is a few vector instructions. A *slot* is a child: a member of P, or after those, v.

use super::level::{AS_PARENTS, BEST, FILLED, Place, Prefix, RULED_OUT, Records, VALUE};
use super::rules::Requirements;
use super::state::{Harvest, MOST_FLAWED, Stage, Sweep};
use crate::score::family::priced;
use crate::score::set_function::{Ceiling, Extensions, Stem};
use smallvec::SmallVec;

/// The members of a set, or something for each of them.
type Members<T> = SmallVec<[T; 8]>;

/// A stem asks for no more bounds after this many in a row that each left half of the sets.
const MOST_FRUITLESS: usize = 2;

/// The work of a prefix, and of each pair of members in each of its sets, before any is scored.
const WORK_PER_PREFIX: f64 = 375.0;
const WORK_PER_PAIR: f64 = 1.25;
/// The work of a bound, for each row.
const WORK_PER_BOUNDED_ROW: f64 = 12.0;

/// Takes one stem through its prefixes.
pub(super) struct Step<'a> {
    sweep: &'a Sweep<'a>,
    stage: &'a Stage<'a>,
    place: usize,
    /// Made when a set first needs counting.
    stem: Option<Box<dyn Stem + 'a>>,
    /// The records that are being made.
    records: Vec<f64>,
    wanted: Vec<bool>,
    /// Room for one run.
    spare: Vec<f64>,
    fruitless: usize,
    /// What it has done that the budget has yet to be told.
    pub work: f64,
}

/// A prefix, and the records of the subsets of P ∪ {v} that lack one member.
struct Subsets<'a> {
    members: Members<usize>,
    /// The first v, and the number of them.
    next: usize,
    count: usize,
    /// The number of cells of P.
    cells: f64,
    edge_penalty: f64,
    /// For each member of P, the place of P without it, and its records from `next`.
    places: Members<Place>,
    without: Members<Option<Records<'a>>>,
    /// The records of which the first is that of P itself.
    own: Records<'a>,
}

impl Subsets<'_> {
    fn child(&self, slot: usize, at: usize) -> usize {
        self.members.get(slot).copied().unwrap_or(self.next + at)
    }

    fn parents(&self, slot: usize, at: usize) -> impl Iterator<Item = usize> + Clone {
        let others = (0..=self.members.len()).filter(move |&other| other != slot);
        others.map(move |other| self.child(other, at))
    }

    /// The best score of a slot's child without the parent in the slot `other`.
    fn best_without(&self, slot: usize, other: usize, at: usize) -> f64 {
        let field = BEST + slot - usize::from(other < slot);
        match self.without.get(other) {
            Some(records) => records.map_or(RULED_OUT, |records| records.field(field)[at]),
            None => self.own.field(field)[0],
        }
    }

    /// Writes each family's score: NaN where a set was not counted.
    #[inline(always)]
    fn scores(&self, slot: usize, values: &[f64], out: &mut [f64]) {
        let (out, parents) = (out.iter_mut().zip(values), self.members.len());
        let local = |family: f64, given: f64| priced(family - given, self.edge_penalty, parents);
        match self.without.get(slot) {
            Some(Some(given)) => {
                out.zip(given.field(VALUE)).for_each(|((s, &v), &given)| *s = local(v, given));
            }
            Some(None) => out.for_each(|(score, _)| *score = f64::NAN),
            None => {
                let of_parents = self.own.field(VALUE)[0];
                out.for_each(|(score, &value)| *score = local(value, of_parents));
            }
        }
    }
}

impl<'a> Step<'a> {
    pub fn new(sweep: &'a Sweep, stage: &'a Stage, place: usize) -> Self {
        let most = sweep.rules.variables.len() - stage.level.prefixes[place].next;
        let records = vec![0.0; most * (BEST + stage.parents + 1)];
        Self {
            sweep,
            stage,
            place,
            stem: None,
            records,
            wanted: vec![false; most],
            spare: vec![0.0; most],
            fruitless: 0,
            work: 0.0,
        }
    }

    /// Scores the stem with `last` and each later position. Returns the records, if a larger set
    /// may need them.
    pub fn take(&mut self, last: usize, harvest: &mut Harvest) -> Option<Prefix> {
        crate::run::vectorised! {
            fn take(step: &mut Step, last: usize, harvest: &mut Harvest) -> Option<Prefix> {
                step.take_inlined(last, harvest)
            }
        }
        take(self, last, harvest)
    }

    #[inline(always)]
    fn take_inlined(&mut self, last: usize, harvest: &mut Harvest) -> Option<Prefix> {
        let (sweep, stage, subsets) = (self.sweep, self.stage, self.subsets(last));
        let count = subsets.count;
        self.work += WORK_PER_PREFIX + WORK_PER_PAIR * (count * (stage.parents + 2).pow(2)) as f64;
        let records = &mut self.records[..count * (BEST + stage.parents + 1)];
        let (head, best) = records.split_at_mut(BEST * count);
        let (values, head) = head.split_at_mut(count);
        let (filled, as_parents) = head.split_at_mut(count);
        let (wanted, spare) = (&mut self.wanted[..count], &mut self.spare[..count]);

        filled.fill(subsets.own.field(FILLED)[0]);
        subsets.without.iter().flatten().for_each(|records| raise(filled, records.field(FILLED)));
        wanted.fill(stage.keeps_all);
        for (slot, best) in best.chunks_exact_mut(count).enumerate() {
            sweep.best_of_subsets(&subsets, slot, best);
            sweep.ceilings(&subsets, slot, &stage.ceilings, filled, 1.0, spare);
            sweep.rule_out_beaten(&subsets, slot, spare, best);
            want_open(wanted, best);
        }
        if !wanted.contains(&true) {
            return None;
        }
        harvest.sets += wanted.iter().filter(|&&wanted| wanted).count() as u64;

        let needs_filled = stage.next_ceilings.is_some();
        let stem = &subsets.members[..stage.parents - 1];
        let stem = self.stem.get_or_insert_with(|| sweep.batch.stem(stem));
        // A bound on these sets says nothing of their supersets, so it serves the last size only.
        if !needs_filled && self.fruitless < MOST_FRUITLESS && stem.bound(last, wanted, values) {
            self.work += WORK_PER_BOUNDED_ROW * sweep.scorer.table.rows() as f64;
            let before = wanted.iter().filter(|&&wanted| wanted).count();
            let of_prefix = subsets.own.field(VALUE)[0];
            values.iter_mut().for_each(|gain| *gain += of_prefix);
            wanted.fill(false);
            for (slot, best) in best.chunks_exact_mut(count).enumerate() {
                subsets.scores(slot, values, spare);
                sweep.rule_out_beaten(&subsets, slot, spare, best);
                want_open(wanted, best);
            }
            let left = wanted.iter().filter(|&&wanted| wanted).count();
            self.fruitless = if 2 * left > before { self.fruitless + 1 } else { 0 };
            if left == 0 {
                return None;
            }
        }

        values.fill(f64::NAN);
        filled.fill(0.0);
        let sets = Extensions { wanted, values, filled: needs_filled.then_some(filled) };
        self.work += stem.extend(last, sets);
        sweep.rule_out_flawed(&subsets, values, best, harvest);

        as_parents.fill(f64::NEG_INFINITY);
        for (slot, best) in best.chunks_exact_mut(count).enumerate() {
            subsets.scores(slot, values, spare);
            sweep.keep_families(&subsets, slot, values, spare, best, harvest);
            let Some(ceilings) = &stage.next_ceilings else { continue };
            if stage.bounds_entropy {
                sweep.rule_out_as_parents(&subsets, slot, &stage.ceilings, spare, as_parents);
            }
            sweep.ceilings(&subsets, slot, ceilings, filled, sweep.rules.fewest_states, spare);
            sweep.rule_out_beaten(&subsets, slot, spare, best);
        }
        let is_open = needs_filled && (stage.keeps_all || best.iter().any(|&b| b < RULED_OUT));
        is_open.then(|| Prefix {
            members: subsets.members.iter().map(|&member| member as u32).collect(),
            next: subsets.next,
            without: SmallVec::from_slice(&subsets.places),
            records: records.to_vec(),
        })
    }

    fn subsets(&self, last: usize) -> Subsets<'a> {
        let (level, rules) = (self.stage.level, &self.sweep.rules);
        let (stem, end) = (&level.prefixes[self.place], rules.variables.len());
        let (mut members, mut places, mut without) =
            (Members::new(), Members::new(), Members::new());
        let mut add = |member: usize, place: Place| {
            members.push(member);
            places.push(place);
            without.push(place.map(|place| level.prefixes[place as usize].records(last + 1, end)));
        };
        for (&member, &other) in stem.members.iter().zip(&stem.without) {
            add(member as usize, level.extension(other, last));
        }
        add(last, Some(self.place as u32));
        Subsets {
            next: last + 1,
            count: end - last - 1,
            cells: members.iter().map(|&member| rules.arities[member]).product(),
            edge_penalty: rules.edge_penalty,
            without,
            own: stem.records(last, end),
            members,
            places,
        }
    }
}

impl Sweep<'_> {
    /// Writes the best score among the allowed proper subsets of each of a slot's families.
    #[inline(always)]
    fn best_of_subsets(&self, subsets: &Subsets, slot: usize, best: &mut [f64]) {
        let (rules, size) = (&self.rules, subsets.members.len());
        let of_prefix = subsets.own.field(if slot < size { BEST + slot } else { AS_PARENTS })[0];
        best.fill(of_prefix);
        for (other, records) in subsets.without.iter().enumerate() {
            match records {
                Some(records) if other == slot => raise(best, records.field(AS_PARENTS)),
                Some(records) => {
                    raise(best, records.field(BEST + slot - usize::from(other < slot)))
                }
                None if other == slot => {}
                None => best.fill(RULED_OUT),
            }
        }
        // A parent that is ruled out alone is then ruled out in every superset.
        if size == 1 {
            for (at, best) in best.iter_mut().enumerate() {
                if !rules.may_be_parent(subsets.child(1 - slot, at), subsets.child(slot, at)) {
                    *best = RULED_OUT;
                }
            }
        }
        let mut redo = |at: usize| {
            if let Some(required) = &rules.requirements[subsets.child(slot, at)] {
                best[at] = self.best_under(required, subsets, slot, at);
            }
        };
        match subsets.members.get(slot) {
            Some(&child) if rules.requirements[child].is_some() => {
                (0..subsets.count).for_each(redo)
            }
            Some(_) => {}
            None => {
                let later = rules.with_requirements.iter().rev();
                later.map_while(|child| child.checked_sub(subsets.next)).for_each(&mut redo);
            }
        }
    }

    /// The same for one family, of whose child something is required.
    fn best_under(
        &self,
        required: &Requirements,
        subsets: &Subsets,
        slot: usize,
        at: usize,
    ) -> f64 {
        let (rules, child) = (&self.rules, subsets.child(slot, at));
        let mut parents = subsets.parents(slot, at);
        let extra = parents.clone().filter(|&parent| !required.parents.contains(parent)).count();
        if !rules.wants(child)
            || extra + required.parents.len() > rules.max_parents
            || !parents.all(|parent| rules.may_be_parent(parent, child))
        {
            return RULED_OUT;
        }
        let removable = (0..=subsets.members.len()).filter(|&other| {
            other != slot && !required.protected.contains(subsets.child(other, at))
        });
        removable
            .map(|other| subsets.best_without(slot, other, at))
            .fold(f64::NEG_INFINITY, f64::max)
    }

    /// Writes the ceiling of each of a slot's families, were its configurations `growth` times as many.
    #[inline(always)]
    fn ceilings(
        &self,
        subsets: &Subsets,
        slot: usize,
        ceilings: &[Ceiling],
        filled: &[f64],
        growth: f64,
        out: &mut [f64],
    ) {
        let (arities, cells) = (&self.rules.arities, subsets.cells * growth);
        let out = out.iter_mut().zip(filled);
        match subsets.members.get(slot) {
            Some(&child) => {
                let (ceiling, others) = (ceilings[child], cells / arities[child]);
                let out = out.zip(&arities[subsets.next..]);
                out.for_each(|((out, &filled), arity)| *out = ceiling.at(filled, others * arity));
            }
            None => {
                let out = out.zip(&ceilings[subsets.next..]);
                out.for_each(|((out, &filled), ceiling)| *out = ceiling.at(filled, cells));
            }
        }
    }

    /// Rules out each family, with its supersets, whose ceiling a subset reaches. Ceilings allow half
    /// the tie that scores do, so that a bound never drops what counting would have kept.
    #[inline(always)]
    fn rule_out_beaten(&self, subsets: &Subsets, slot: usize, ceilings: &[f64], best: &mut [f64]) {
        let slack = self.rules.tie / 2.0 - self.rules.margin;
        let is_beaten = |ceiling: f64, best: f64| (ceiling <= best + slack) & (best < RULED_OUT);
        if !ceilings.iter().zip(&*best).fold(false, |any, (&c, &best)| any | is_beaten(c, best)) {
            return;
        }
        for (at, (&ceiling, best)) in ceilings.iter().zip(best).enumerate() {
            if is_beaten(ceiling, *best) {
                if ceiling > *best {
                    self.rules.charge_tie(subsets.child(slot, at));
                }
                *best = RULED_OUT;
            }
        }
    }

    /// The entropy bound of de Campos, Scanagatta, Corani and Zaffalon (2018), for BIC and AIC.
    ///
    /// Beside the other members of a set, one member can add no more to any child's likelihood than
    /// its own entropy given them, and costs at least its own family's penalty and an edge. If
    /// those are more, every parent set that holds the set does better without the member.
    fn rule_out_as_parents(
        &self,
        subsets: &Subsets,
        slot: usize,
        ceilings: &[Ceiling],
        scores: &[f64],
        as_parents: &mut [f64],
    ) {
        let rules = &self.rules;
        let edges = rules.edge_penalty * subsets.members.len() as f64;
        for (at, (score, as_parents)) in scores.iter().zip(as_parents).enumerate() {
            let member = subsets.child(slot, at);
            let others = subsets.cells * rules.arities[subsets.next + at] / rules.arities[member];
            let penalty = others * ceilings[member].per_configuration;
            let entropy = -score - edges - penalty;
            if entropy + rules.margin + rules.tie < penalty + rules.edge_penalty {
                *as_parents = RULED_OUT;
            }
        }
    }

    fn rule_out_flawed(
        &self,
        subsets: &Subsets,
        values: &[f64],
        best: &mut [f64],
        harvest: &mut Harvest,
    ) {
        if !values.contains(&f64::NEG_INFINITY) {
            return;
        }
        for at in (0..subsets.count).filter(|&at| values[at] == f64::NEG_INFINITY) {
            let slots = best[at..].iter_mut().step_by(subsets.count);
            let open =
                slots.map(|best| std::mem::replace(best, RULED_OUT)).filter(|&b| b < RULED_OUT);
            if open.count() > 0 && harvest.flawed.len() < MOST_FLAWED {
                let members = subsets.members.iter().copied().chain([subsets.next + at]);
                harvest.flawed.push(self.rules.set(members));
            }
        }
    }

    /// Keeps each of a slot's families that no subset makes needless, and raises `best` to its score.
    #[inline(always)]
    fn keep_families(
        &self,
        subsets: &Subsets,
        slot: usize,
        values: &[f64],
        scores: &[f64],
        best: &mut [f64],
        harvest: &mut Harvest,
    ) {
        let (rules, margin) = (&self.rules, self.rules.margin);
        let may_matter = |score: f64, best: f64| (best < RULED_OUT) & !(score + margin).le(&best);
        if !scores.iter().zip(&*best).fold(false, |any, (&s, &best)| any | may_matter(s, best)) {
            return;
        }
        for (at, (&score, best)) in scores.iter().zip(best).enumerate() {
            if !may_matter(score, *best) {
                continue;
            }
            let (child, parents) = (subsets.child(slot, at), subsets.parents(slot, at));
            let lacks = |parent: usize| parents.clone().all(|other| other != parent);
            if rules.requirements[child].as_ref().is_some_and(|r| r.parents.iter().any(lacks)) {
                continue;
            }
            // The set has no value, or the parents were not counted since no family of theirs was open.
            let score = match score.is_nan() {
                true => self.scorer.local_from(
                    self.group,
                    values[at],
                    rules.variables[child],
                    &rules.set(parents.clone()),
                ),
                false => score,
            };
            if score.is_finite() && score + margin > *best + rules.tie {
                let parents = parents.map(|parent| rules.variables[parent]);
                harvest.own().push(rules.variables[child], parents, score);
                *best = best.max(score);
            } else if score > *best {
                rules.charge_tie(child);
            }
        }
    }
}

#[inline(always)]
fn raise(run: &mut [f64], floors: &[f64]) {
    // A conditional would compile to masked stores, which are slow on some processors.
    run.iter_mut().zip(floors).for_each(|(value, &floor)| *value = value.max(floor));
}

#[inline(always)]
fn want_open(wanted: &mut [bool], best: &[f64]) {
    wanted.iter_mut().zip(best).for_each(|(wanted, &best)| *wanted |= best < RULED_OUT);
}
