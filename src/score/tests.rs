mod leaps;
mod limits;
mod pooling;
mod price;

use super::*;
use crate::data::{Column, Table, WeightKind, Weights};
use crate::graph::{Dag, VarSet};
use crate::knowledge::Restrictions;
use crate::run::{Control, seeded};
use crate::testing::{brute_force, names, random_function, random_knowledge};
use crate::testing::{random_study, random_table};
use itertools::Itertools;
use rand::prelude::*;
use statrs::function::gamma::ln_gamma;

fn request(function: ScoreFunction, knowledge: &Restrictions) -> Request<'_> {
    Request { function, max_parents: None, knowledge, margin: 0.0, children: None, most_work: None }
}

/// Every allowed family, scored one at a time and pruned by the definition.
fn by_definition(table: &Table, request: &Request) -> Candidates {
    let scorer = Scorer::new(table, request.function);
    let lists = (0..table.variables()).map(|child| {
        let choices: VarSet = (0..table.variables())
            .filter(|&p| {
                request.may_be_parent(
                    table,
                    |v| scorer.group(child).engine.function().is_idle(v),
                    p,
                    child,
                )
            })
            .collect();
        let allowed = choices
            .subsets()
            .filter(|parents| request.knowledge.allows_family(child, parents))
            .filter(|parents| parents.len() <= request.max_parents.unwrap_or(99))
            .map(|parents| Family { score: scorer.local(child, &parents), parents })
            .filter(|family| family.score.is_finite())
            .collect_vec();
        let beats = |small: &Family, large: &Family| {
            let dropped = large.parents.difference(&small.parents);
            small.parents.is_subset(&large.parents)
                && !dropped.is_empty()
                && !dropped.intersects(request.knowledge.required_neighbours(child))
                && small.score + sweep::tie(table) >= large.score + request.margin
        };
        allowed.iter().filter(|f| !allowed.iter().any(|g| beats(g, f))).cloned().collect()
    });
    Candidates::new(table.names(), lists.collect())
}

#[test]
fn the_sweep_keeps_what_the_definition_keeps_bit_for_bit() {
    for seed in 0..400 {
        let random = &mut seeded(seed, 0);
        let (variables, rows) =
            (random.random_range(2..=7), *[2, 9, 60, 1500].choose(random).unwrap());
        let table = random_table(random, variables, rows);
        let knowledge = random_knowledge(random, variables, seed as usize % 4);
        let edge_penalty = [0.0, 0.3, 2.0][seed as usize % 3];
        let request = Request {
            max_parents: *[None, Some(0), Some(1), Some(2), Some(3)].choose(random).unwrap(),
            margin: *[0.0, 0.0, 3.0, f64::INFINITY].choose(random).unwrap(),
            ..request(ScoreFunction { edge_penalty, ..random_function(random) }, &knowledge)
        };
        let found = score_families(&table, &request, &Control::default()).unwrap();
        assert_eq!(found.families, by_definition(&table, &request).families, "seed {seed}");
    }
}

#[test]
fn wide_columns_row_order_and_shards_change_no_bit() {
    let random = &mut seeded(1, 0);
    let mut table = random_table(random, 6, 700);
    for (name, arity) in [("wide", 300), ("wider", 650), ("medium", 40)] {
        let cells = (0..700).map(|_| random.random_range(0..arity)).collect();
        let states = (0..arity).map(|state| state.to_string()).collect();
        table.columns.push(Column {
            name: name.into(),
            states,
            missing: None,
            cells,
            values: None,
        });
    }
    let knowledge = Restrictions::none(9);
    let request = Request { max_parents: Some(4), ..request(ScoreFunction::default(), &knowledge) };
    let expected = by_definition(&table, &request);
    let mut rows = (0..700).collect_vec();
    rows.shuffle(random);
    let shuffled = table.select_rows(&rows);
    assert_eq!(
        score_families(&shuffled, &request, &Control::default()).unwrap().families,
        expected.families
    );

    let children: VarSet = [1, 4, 7].into_iter().collect();
    let shard = Request { children: Some(&children), ..request };
    let part = score_families(&table, &shard, &Control::default()).unwrap();
    assert_eq!(part.families, expected.filtered(|child, _| children.contains(child)).families);
}

/// Columns of up to `most_states` states, some nearly a function of the one before, and at times
/// with counts or survey weights.
fn many_states(seed: u64, most_states: u16) -> (Table, ScoreFunction) {
    let random = &mut seeded(seed, 0);
    let (rows, mut before) = (300, vec![0; 300]);
    let column = |name| {
        let arity = random.random_range(2..=most_states);
        let noise = *[0.02, 0.3, 1.0].choose(random).unwrap();
        for cell in &mut before {
            let is_noise = random.random_bool(noise);
            *cell = if is_noise { random.random_range(0..arity) } else { *cell % arity };
        }
        Column::discrete(name, names(arity.into()), before.clone())
    };
    let mut table = Table::new(names(8).into_iter().map(column).collect());
    let amounts = (0..rows).map(|_| random.random_range(0.05..3.0f64)).collect_vec();
    let counts = amounts.iter().map(|amount| amount.ceil() + 1.0).collect();
    table.design.weights = match seed % 3 {
        0 => None,
        1 => Some(Weights::survey(amounts)),
        _ => Some(Weights { kind: WeightKind::Counts, of_row: counts }),
    };
    let ess = *[0.01, 1.0, 100.0, 1e5].choose(random).unwrap();
    (table, ScoreFunction { ess, ..ScoreFunction::default() })
}

#[test]
fn no_set_gains_more_than_its_bound() {
    let mut bounded = 0;
    for seed in 0..60 {
        let (table, function) = many_states(seed, 50);
        let scorer = Scorer::new(&table, function);
        let batch = scorer.groups[0].engine.function().batch((0..8).collect(), 1 << 30).unwrap();
        let (variables, mut gains) = (batch.variables(), [0.0; 5]);
        if batch.stem(&[seed as usize % 2]).bound(2, &[true; 5], &mut gains) {
            bounded += 1;
            let prefix = VarSet::single(variables[seed as usize % 2]).with(variables[2]);
            for (&v, most) in variables[3..].iter().zip(gains) {
                let gain = scorer.set_score(&prefix.with(v)) - scorer.set_score(&prefix);
                assert!(gain <= most && most < 1e-3, "seed {seed}: {gain} is above {most}");
            }
        }
    }
    assert!(bounded > 50, "{bounded}");
}

#[test]
fn sparse_and_dense_tables_keep_what_the_definition_keeps() {
    for seed in 0..72 {
        let (table, function) = many_states(seed, [3, 12, 40][seed as usize / 24]);
        let knowledge = random_knowledge(&mut seeded(seed, 1), 8, seed as usize % 4);
        let function = ScoreFunction { edge_penalty: (seed % 7 / 3) as f64, ..function };
        let request = Request {
            max_parents: Some(2 + seed as usize % 2),
            margin: if seed % 5 == 0 { 200.0 } else { 0.0 },
            ..request(function, &knowledge)
        };
        let found = score_families(&table, &request, &Control::default()).unwrap();
        assert_eq!(found.families, by_definition(&table, &request).families, "seed {seed}");
    }
}

#[test]
fn set_scores_follow_their_formulas() {
    let table = random_table(&mut seeded(5, 0), 5, 20_000);
    let set: VarSet = [0, 2, 3].into_iter().collect();
    let q: f64 = set.iter().map(|v| table.columns[v].arity() as f64).product();
    let row = |row: usize| set.iter().map(|v| table.columns[v].cells[row]).collect_vec();
    let counts = (0..table.rows()).map(row).counts().into_values().map(|n| n as f64).collect_vec();
    let likelihood: f64 = counts.iter().map(|n| n * n.ln()).sum();
    let bdeu = |ess: f64| counts.iter().map(|n| ln_gamma(ess / q + n) - ln_gamma(ess / q)).sum();
    for (score, ess, expected) in [
        (Score::Bdeu, 1.0, bdeu(1.0)),
        (Score::Bdeu, 1e-6, bdeu(1e-6)),
        (Score::Bdeu, 5000.0, bdeu(5000.0)),
        (Score::Loglik, 1.0, likelihood),
        (Score::Aic, 1.0, likelihood - q),
        (Score::Bic, 1.0, likelihood - q * 20_000f64.ln() / 2.0),
    ] {
        let found =
            Scorer::new(&table, ScoreFunction { score, ess, penalty: 1.0, edge_penalty: 0.0 })
                .set_score(&set);
        assert!((found - expected).abs() < 1e-8, "{score}, {ess}: {found} against {expected}");
    }
}

#[test]
fn sets_with_more_than_2_to_the_64_cells_are_scored() {
    let table = random_table(&mut seeded(2, 0), 90, 40);
    let scorer = Scorer::new(&table, ScoreFunction::default());
    let forward = Dag::from_arcs(90, (0..90).flat_map(|b| (0..b).map(move |a| (a, b))));
    let backward = Dag::from_arcs(90, forward.arcs().map(|(a, b)| (b, a)));
    assert!(scorer.total(&forward).is_finite());
    assert!((scorer.total(&forward) - scorer.total(&backward)).abs() < 1e-8);
}

#[test]
fn pruned_equals_unpruned_equals_brute_force_for_every_score_and_design() {
    let (mut solved, mut positive) = (0, 0);
    for seed in 0..900 {
        let random = &mut seeded(seed, 0);
        let (table, function) = random_study(random, 4);
        let function =
            ScoreFunction { edge_penalty: [0.0, 1.1, 6.0][seed as usize % 3], ..function };
        let knowledge = random_knowledge(random, 4, seed as usize % 2);
        let scored = |margin| {
            score_families(
                &table,
                &Request { margin, ..request(function, &knowledge) },
                &Control::default(),
            )
        };
        let Ok(pruned) = validate(&table, function).and_then(|()| scored(0.0)) else {
            continue;
        };
        let (whole, scorer) = (scored(f64::INFINITY).unwrap(), Scorer::new(&table, function));
        let best = |total: &dyn Fn(&Dag) -> Option<f64>| {
            brute_force(4, |dag| {
                total(dag).filter(|score| score.is_finite() && knowledge.admits(dag))
            })
        };
        let truth = best(&|dag| Some(scorer.total(dag)));
        for found in [best(&|dag| pruned.total(dag)), best(&|dag| whole.total(dag))] {
            let error = found
                .zip(truth)
                .map_or(f64::from(u8::from(found != truth)), |(a, b)| (a - b).abs());
            assert!(error < 1e-7, "seed {seed}: {found:?}, not {truth:?}");
        }
        solved += 1;
        positive += usize::from(truth > Some(0.0));
    }
    assert!(solved > 700 && positive > 50, "{solved}, {positive}");
}

#[test]
fn counts_score_as_the_expanded_table_and_scaled_weights_as_before() {
    for seed in 0..200 {
        let random = &mut seeded(seed, 0);
        let (mut table, function) = random_study(random, 4);
        let counts = (0..table.rows()).map(|_| random.random_range(1..5usize)).collect_vec();
        let amounts = |scale: f64| counts.iter().map(|&count| scale * count as f64).collect_vec();
        table.design.weights = None;
        let expanded = table
            .select_rows(&(0..table.rows()).flat_map(|row| vec![row; counts[row]]).collect_vec());
        let weighted = |weights| {
            let mut table = table.clone();
            table.design.weights = Some(weights);
            table
        };
        let counted = weighted(Weights { kind: WeightKind::Counts, of_row: amounts(1.0) });
        let [small, large] = [0.003, 7e5].map(|scale| weighted(Weights::survey(amounts(scale))));
        for (a, b) in [(&counted, &expanded), (&small, &large)] {
            let [a, b] = [a, b]
                .map(|table| Scorer::new(table, function).local(0, &VarSet::single(1).with(2)));
            assert!(a == b || (a - b).abs() < 1e-8, "seed {seed}: {a} against {b}");
        }
    }
}

#[test]
fn an_offset_or_a_unit_changes_no_gain_under_the_gaussian_bic() {
    let random = &mut seeded(6, 0);
    let mut draw = || f64::from(random.random_range(0..1024)) / 1024.0;
    let x = (0..500).map(|_| draw()).collect_vec();
    let y = x.iter().map(|x| x + draw()).collect_vec();
    let gain = |change: fn(f64) -> f64| {
        let columns = vec![
            Column::measured("x", x.clone()),
            Column::measured("y", y.iter().copied().map(change).collect()),
        ];
        let table = Table::new(columns);
        let scorer =
            Scorer::new(&table, ScoreFunction { score: Score::BicG, ..ScoreFunction::default() });
        scorer.local(1, &VarSet::single(0)) - scorer.local(1, &VarSet::new())
    };
    let gains = [gain(|y| y), gain(|y| y + 1e9), gain(|y| y * 1e-9), gain(|y| y * 1e12)];
    assert!(
        gains[0] > 100.0 && gains.iter().all(|gain| (gain - gains[0]).abs() < 1e-8),
        "{gains:?}"
    );
}
