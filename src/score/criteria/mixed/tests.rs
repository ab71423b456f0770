use crate::data::{Column, Interventions, State, Table, WeightKind, Weights};
use crate::graph::VarSet;
use crate::knowledge::Restrictions;
use crate::run::{Control, Random, Stop, seeded};
use crate::score::{Request, Score, ScoreFunction, Scorer, score_families};
use crate::stats::{Form, Forms, Intercepts, Predictor, Sample};
use crate::testing::{names, random_knowledge};
use itertools::Itertools;
use rand::prelude::*;
use rand_distr::StandardNormal;
use rustc_hash::FxHashMap;

const MIXED: ScoreFunction =
    ScoreFunction { score: Score::Mixed, ess: 1.0, penalty: 1.0, edge_penalty: 0.0 };

/// Each column rests on a few before it: by sums, by cells, or with slopes and spreads that differ by
/// cell. Some are separated, nested, rare, constant or nearly collinear.
fn mixed_table(random: &mut Random, variables: usize, rows: usize) -> Table {
    let mut columns: Vec<Column> = Vec::new();
    let share_measured = *[0.2, 0.5, 0.8].choose(random).unwrap();
    for name in names(variables) {
        let size = random.random_range(0..=4);
        let parents = columns.choose_multiple(random, size).collect_vec();
        let (kind, noise) = (
            random.random_range(0..3),
            *[0.0, 1e-7, 1e-4, 0.1, 1.0, 1.0, 1.0, 3.0, 3.0].choose(random).unwrap(),
        );
        let signal = |random: &mut Random| {
            let effects: Vec<f64> = (0..997).map(|_| random.sample(StandardNormal)).collect();
            let value = |row: usize| {
                let states = parents.iter().filter_map(|parent| parent.cells.get(row));
                let cell = states.fold(0, |cell, &state| 13 * cell + state as usize);
                let effect = |at: usize| effects[at % effects.len()];
                let term = |(at, parent): (usize, &&Column)| match &parent.values {
                    Some(values) => values[row] * effect(at + if kind == 2 { 7 * cell } else { 0 }),
                    None if kind == 0 => effect(20 * at + parent.cells[row] as usize),
                    None => effect(cell),
                };
                let spread = if kind == 2 { effect(cell + 1).exp() } else { 1.0 };
                let error: f64 = random.sample(StandardNormal);
                parents.iter().enumerate().map(term).sum::<f64>() + noise * spread * error
            };
            (0..rows).map(value).collect_vec()
        };
        let column = if random.random_bool(share_measured) {
            let (values, is_whole) = (signal(random), random.random_bool(0.2));
            Column::measured(
                name,
                values.into_iter().map(|x| if is_whole { x.round() } else { x }).collect(),
            )
        } else {
            let arity = *[1, 2, 2, 2, 2, 3, 3, 4, 9].choose(random).unwrap();
            let logits = (0..arity).map(|_| signal(random)).collect_vec();
            let state =
                |row: usize| logits.iter().position_max_by(|a, b| a[row].total_cmp(&b[row]));
            Column::discrete(
                name,
                names(arity),
                (0..rows).map(|row| state(row).unwrap() as State).collect(),
            )
        };
        columns.push(column);
    }
    for values in columns.iter_mut().filter_map(|column| column.values.as_mut()) {
        let (unit, origin) = *[(1.0, 0.0), (1e-9, 0.0), (1e5, 1e7)].choose(random).unwrap();
        values.iter_mut().for_each(|value| *value = *value * unit + origin);
    }
    columns.shuffle(random);
    Table::new(columns)
}

/// The same, at times with weights of any kind, or experiments.
fn mixed_study(random: &mut Random, variables: usize, rows: usize) -> Table {
    let mut table = mixed_table(random, variables, rows);
    let amounts = (0..rows).map(|_| random.random_range(0.4..1.8f64).powi(3)).collect_vec();
    table.design.weights = match random.random_range(0..6) {
        0 => Some(Weights::survey(amounts)),
        1 => Some(Weights {
            kind: WeightKind::Counts,
            of_row: amounts.iter().map(|a| a.round()).collect(),
        }),
        2 => Some(Weights {
            kind: WeightKind::Expected,
            of_row: amounts.iter().map(|a| a.min(1.0)).collect(),
        }),
        _ => None,
    };
    if random.random_bool(0.25) {
        let regimes =
            vec![VarSet::new(), (0..variables).filter(|_| random.random_bool(0.4)).collect()];
        let of_row = (0..rows as u32).map(|row| row % 3 / 2).collect();
        table.design.interventions = Some(Interventions { regimes, of_row });
    }
    table
}

fn request(function: ScoreFunction, knowledge: &Restrictions) -> Request<'_> {
    Request { function, max_parents: None, knowledge, margin: 0.0, children: None, most_work: None }
}

fn agree(a: f64, b: f64) -> bool {
    a == b || (a - b).abs() <= 2e-7 + 1e-9 * a.abs()
}

/// The listing has true scores, and every family that no subset clearly beats, or one that ties it.
fn hold_to_the_plain_scorer(seed: u64) {
    let random = &mut seeded(seed, 0);
    let (variables, rows) =
        (random.random_range(2..=8), *[14, 40, 150, 150, 600].choose(random).unwrap());
    let table = mixed_study(random, variables, rows);
    let knowledge = random_knowledge(random, variables, (seed as usize % 8).saturating_sub(4));
    let function = ScoreFunction {
        ess: *[0.1, 1.0, 1.0, 30.0].choose(random).unwrap(),
        penalty: *[0.1, 1.0, 1.0, 2.0].choose(random).unwrap(),
        edge_penalty: *[0.0, 2.0].choose(random).unwrap(),
        ..MIXED
    };
    let request = Request {
        max_parents: *[None, None, None, Some(1), Some(2), Some(3)].choose(random).unwrap(),
        margin: *[0.0, 0.0, 0.0, 4.0, 20.0, f64::INFINITY].choose(random).unwrap(),
        ..request(function, &knowledge)
    };
    let scorer = Scorer::new(&table, function);
    let Ok(found) = score_families(&table, &request, &Control::default()) else {
        let is_ruled_out =
            |child| scorer.local(child, knowledge.required_parents(child)).is_infinite();
        return assert!((0..variables).any(is_ruled_out), "seed {seed}");
    };
    for (child, listed) in found.families.iter().enumerate() {
        let is_idle = |v| scorer.group(child).engine.function().is_idle(v);
        let choices: VarSet =
            (0..variables).filter(|&v| request.may_be_parent(&table, is_idle, v, child)).collect();
        let is_legal = |parents: &VarSet| {
            knowledge.allows_family(child, parents)
                && parents.len() <= request.max_parents.unwrap_or(variables)
        };
        let scored = choices
            .subsets()
            .filter(is_legal)
            .map(|parents| (parents.clone(), scorer.local(child, &parents)));
        let scores: FxHashMap<VarSet, f64> =
            scored.filter(|(_, score)| score.is_finite()).collect();
        for family in listed {
            let score = scores.get(&family.parents).copied().unwrap_or(f64::NAN);
            assert!(agree(family.score, score), "seed {seed}: {child} has {family:?} for {score}");
        }
        for (parents, &score) in &scores {
            let protected = parents.intersection(knowledge.required_neighbours(child));
            let mut within = listed
                .iter()
                .filter(|f| f.parents.is_subset(parents) && protected.is_subset(&f.parents));
            let needed = score + request.margin;
            let is_covered =
                within.any(|f| f.parents == *parents || f.score > needed || agree(f.score, needed));
            assert!(is_covered, "seed {seed}: {child} lacks {parents:?} at {score}");
        }
    }
}

#[test]
fn the_listing_prunes_no_family_that_may_be_needed() {
    (0..150).for_each(hold_to_the_plain_scorer);
}

#[test]
#[ignore = "takes minutes"]
fn nor_does_it_on_thousands_of_tables() {
    (150..5000).for_each(hold_to_the_plain_scorer);
}

#[test]
fn a_listing_keeps_to_its_work() {
    let (table, knowledge) = (mixed_table(&mut seeded(1, 0), 9, 500), Restrictions::none(9));
    let list = |most_work| {
        let request = Request { most_work, ..request(MIXED, &knowledge) };
        score_families(&table, &request, &Control::default()).unwrap()
    };
    let whole = list(None);
    assert_eq!(list(Some(whole.work)), whole);
    assert_eq!(list(Some(whole.work / 2)).cut_short, Some(Stop::WorkLimit));
}

/// Every family with at most three parents.
fn families(variables: usize) -> impl Iterator<Item = (usize, VarSet)> {
    let sets = (0..variables).powerset().filter(|set| set.len() <= 3).map(VarSet::from_iter);
    sets.cartesian_product(0..variables)
        .filter(|(set, child)| !set.contains(*child))
        .map(|(set, child)| (child, set))
}

#[test]
fn counts_and_the_order_of_rows_columns_and_states_change_nothing() {
    for seed in 0..25 {
        let random = &mut seeded(seed, 1);
        let mut counted = mixed_table(random, 5, 90);
        let counts = (0..90).map(|_| random.random_range(0..4)).collect_vec();
        let mut rows = (0..90).flat_map(|row| vec![row; counts[row]]).collect_vec();
        rows.shuffle(random);
        let mut expanded = counted.select_rows(&rows);
        expanded.columns.reverse();
        for column in &mut expanded.columns {
            let last = column.arity().saturating_sub(1) as State;
            column.cells.iter_mut().for_each(|state| *state = last - *state);
        }
        let of_row = counts.iter().map(|&count| count as f64).collect();
        counted.design.weights = Some(Weights { kind: WeightKind::Counts, of_row });
        let (one, other) = (Scorer::new(&counted, MIXED), Scorer::new(&expanded, MIXED));
        for (child, parents) in families(5) {
            let mirrored = other.local(4 - child, &parents.iter().map(|v| 4 - v).collect());
            let score = one.local(child, &parents);
            // Of two measurements that are all but equal, the first is kept.
            let adds_nothing = |parent: usize| {
                counted.columns[parent].is_measured()
                    && agree(score, one.local(child, &parents.without(parent)))
            };
            assert!(
                agree(score, mirrored) || parents.iter().any(adds_nothing),
                "seed {seed}: {child} on {parents:?}: {score}, {mirrored}"
            );
        }
    }
}

/// A family's fitted parameters, read with no help from the code that fitted them.
struct Reading<'a> {
    sample: &'a Sample,
    discrete: Vec<&'a Column>,
    /// With their means and standard deviations.
    measured: Vec<(&'a [f64], f64, f64)>,
}

impl<'a> Reading<'a> {
    fn new(table: &'a Table, sample: &'a Sample, parents: &VarSet) -> Self {
        let columns = parents.iter().map(|parent| &table.columns[parent]);
        let mean = |of: &dyn Fn(usize) -> f64| {
            sample.iter().map(|(row, w)| w * of(row)).sum::<f64>() / sample.size
        };
        let describe = |values: &'a [f64]| {
            let first = values[sample.row(0).0];
            let centre = first + mean(&|row| values[row] - first);
            (values, centre, mean(&|row| (values[row] - centre).powi(2)).sqrt())
        };
        let measured =
            columns.clone().filter_map(|column| column.values.as_deref()).map(describe).collect();
        Self {
            sample,
            discrete: columns.filter(|column| !column.is_measured()).collect(),
            measured,
        }
    }

    /// The weights as the ridge is defined on them, and a row's design to go with them.
    fn terms(&self, predictor: &Predictor, row: usize) -> Vec<(f64, f64)> {
        let slopes = || predictor.slopes.iter().zip(&self.measured);
        let level =
            predictor.intercept + slopes().map(|(slope, (_, mean, _))| slope * mean).sum::<f64>();
        let is_alike = |other: usize| {
            self.discrete.iter().all(|column| column.cells[other] == column.cells[row])
        };
        let mut terms = predictor
            .cells
            .iter()
            .map(|&(other, add)| (level + add, is_alike(other).into()))
            .collect_vec();
        terms.extend(predictor.cells.is_empty().then_some((level, 1.0)));
        for (shifts, column) in predictor.shifts.iter().zip(&self.discrete) {
            terms.extend(
                (0..)
                    .zip(shifts)
                    .map(|(state, &shift)| (shift, f64::from(column.cells[row] == state))),
            );
        }
        let varying = slopes().filter(|(_, (.., spread))| *spread > 0.0);
        terms.extend(varying.map(|(slope, (values, mean, spread))| {
            (slope * spread, (values[row] - mean) / spread)
        }));
        terms
    }

    fn value(&self, predictor: &Predictor, row: usize) -> f64 {
        self.terms(predictor, row).iter().map(|(weight, x)| weight * x).sum()
    }

    /// The likelihood with its ridge, and the squared length of its gradient.
    fn softmax(&self, child: &Column, logits: &[Predictor]) -> (f64, f64) {
        let mut weights = logits
            .iter()
            .map(|logit| self.terms(logit, 0).iter().map(|term| term.0).collect_vec())
            .collect_vec();
        for at in 0..weights[0].len() {
            let level = weights.iter().map(|own| own[at]).sum::<f64>() / logits.len() as f64;
            weights.iter_mut().for_each(|own| own[at] -= level);
        }
        let mut value = -0.005 * weights.iter().flatten().map(|w| w * w).sum::<f64>();
        let mut gradient =
            weights.iter().map(|own| own.iter().map(|w| -0.01 * w).collect_vec()).collect_vec();
        for (row, weight) in self.sample.iter() {
            let all = logits.iter().map(|logit| self.value(logit, row)).collect_vec();
            let top = all.iter().copied().fold(f64::MIN, f64::max);
            let total = top + all.iter().map(|logit| (logit - top).exp()).sum::<f64>().ln();
            value += weight * (all[child.cells[row] as usize] - total);
            for (state, (own, logit)) in (0..).zip(gradient.iter_mut().zip(&all)) {
                let residual =
                    weight * (f64::from(child.cells[row] == state) - (logit - total).exp());
                own.iter_mut()
                    .zip(self.terms(&logits[0], row))
                    .for_each(|(sum, (_, x))| *sum += residual * x);
            }
        }
        (value, gradient.iter().flatten().map(|g| g * g).sum())
    }
}

#[test]
fn fitted_parameters_are_the_best_and_have_the_likelihood_that_was_scored() {
    let mut seen = Vec::new();
    for seed in 0..30 {
        let (table, control) = (mixed_study(&mut seeded(seed, 2), 5, 120), Control::default());
        let sample = Sample::informing(&table, 0);
        let forms =
            Forms::new(&table, sample.clone(), &(0..5).collect(), 1.0, 2.0, 1 << 20, &control);
        for (child, parents) in families(5) {
            let (reading, column) =
                (Reading::new(&table, &sample, &parents), &table.columns[child]);
            let Some((form, score)) = forms.best(child, &parents) else { continue };
            seen.push(form);
            if let Form::Softmax(intercepts) = form {
                let logits = forms.softmax(child, &parents, intercepts, &control).unwrap();
                let (value, squares) = reading.softmax(column, &logits);
                // The ridge makes it so concave that the maximum is within squares / 0.02.
                assert!(squares / 0.02 < 1e-7, "seed {seed}: {squares}");
                let rank = (value - score) / 2.0 / (column.arity() - 1) as f64;
                assert!((rank - rank.round()).abs() < 1e-7 && rank > 0.5, "seed {seed}: {rank}");
            } else if let (Form::Regression(Intercepts::ByCell), Some(values)) =
                (form, &column.values)
            {
                let (predictor, spread) = forms.regression_by_cell(child, &parents);
                let density = |(row, weight): (usize, f64)| {
                    let residual = (values[row] - reading.value(&predictor, row)) / spread;
                    -weight * (residual * residual + (std::f64::consts::TAU * spread * spread).ln())
                        / 2.0
                };
                let parameters = (sample.iter().map(density).sum::<f64>() - score) / 2.0;
                assert!(
                    (parameters - parameters.round()).abs() < 1e-4,
                    "seed {seed}: {parameters}"
                );
            }
        }
    }
    let designs = [Intercepts::Additive, Intercepts::ByCell];
    let all = designs.iter().flat_map(|&design| [Form::Softmax(design), Form::Regression(design)]);
    assert!(all.chain([Form::Table, Form::Separate]).all(|form| seen.contains(&form)));
}
