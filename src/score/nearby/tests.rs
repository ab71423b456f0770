use super::*;
use crate::data::{Column, Interventions, Table, Weights};
use crate::run::{Random, seeded};
use crate::score::{Score, ScoreFunction};
use crate::testing::{names, random_table};
use itertools::Itertools;
use rand::prelude::*;

/// Among the discrete columns is one of many states, and among the measurements a constant and a
/// near copy.
fn table(random: &mut Random, measured: usize, rows: usize) -> Table {
    let mut table = random_table(random, 20, rows);
    table.columns[19] =
        Column::discrete("wide", names(60), (0..rows).map(|row| row as u16 % 60).collect());
    let mut previous = vec![0.0; rows];
    for (v, column) in table.columns.iter_mut().enumerate().take(measured) {
        let noise = match v {
            0 => 0.0,
            5 => 1e-4,
            _ => 1.0,
        };
        previous = previous.iter().map(|x| 0.8 * x + noise * random.random::<f64>()).collect();
        *column = Column::measured(column.name.clone(), previous.clone());
    }
    table
}

#[test]
fn every_neighbour_scores_as_it_does_alone() {
    let kinds = [
        (Score::Bdeu, 0),
        (Score::Bic, 0),
        (Score::BicG, 20),
        (Score::Bge, 20),
        (Score::Dg, 8),
        (Score::BicCg, 8),
    ];
    for ((score, measured), seed) in kinds.into_iter().cartesian_product(0..12) {
        let random = &mut seeded(seed, 0);
        let rows = [8, 150, 1200][seed as usize % 3];
        let mut table = table(random, measured, rows);
        if seed % 4 == 1 {
            table.design.weights =
                Some(Weights::survey((0..rows).map(|_| random.random()).collect()));
        } else if seed % 4 == 2 {
            let regimes = vec![VarSet::new(), (0..10).collect()];
            let of_row = (0..rows as u32).map(|row| row % 3 / 2).collect();
            table.design.interventions = Some(Interventions { regimes, of_row });
        } else if measured == 20 {
            table.columns.remove(0);
        }
        let scorer = Scorer::new(
            &table,
            ScoreFunction {
                score,
                edge_penalty: (seed % 2) as f64 * 2.5,
                ..ScoreFunction::default()
            },
        );
        let nearby = Nearby::new(&scorer, if seed == 3 { 0 } else { usize::MAX }, || false);
        for size in 0..5 {
            let mut parents = (0..table.variables()).choose_multiple(random, size + 1);
            let child = parents.pop().unwrap();
            compare(&scorer, &nearby, child, &parents);
        }
    }
}

#[test]
fn prospects_under_mixed_have_the_true_score_and_miss_no_clear_gain() {
    let (mut clear, mut missed, mut idle, mut false_hopes) = (0, 0, 0, 0);
    for seed in 0..12 {
        let random = &mut seeded(seed, 1);
        let mut table = table(random, 8, 300);
        let [a, b] = [8, 9].map(|v| table.columns[v].cells.clone());
        let mut noise = || random.random::<f64>();
        let x = table.columns[3].values.clone().unwrap();
        let sign = |state: u16| f64::from(state % 2) * 2.0 - 1.0;
        let columns = [
            (0..300).map(|row| sign(a[row]) * sign(b[row]) + noise()).collect_vec(),
            (0..300).map(|row| (1.5 + sign(a[row])) * (x[row] - 1.0) + noise()).collect(),
        ];
        for (v, values) in [(6, &columns[0]), (7, &columns[1])] {
            table.columns[v] = Column::measured(format!("m{v}"), values.clone());
        }
        let cells = (0..300).map(|row| u16::from(x[row] + noise() > 1.7)).collect();
        table.columns[10] = Column::discrete("cut", names(2), cells);
        if seed % 2 == 1 {
            table.design.weights = Some(Weights::survey((0..300).map(|_| 0.5 + noise()).collect()));
        }
        let function =
            ScoreFunction { score: Score::Mixed, edge_penalty: 3.0, ..Default::default() };
        let scorer = Scorer::new(&table, function);
        let nearby = Nearby::new(&scorer, usize::MAX, || false);
        let families: [(usize, &[usize]); 7] =
            [(0, &[]), (6, &[8]), (7, &[3]), (3, &[2, 10]), (10, &[]), (10, &[2]), (12, &[11])];
        for (child, parents) in families {
            let set: VarSet = parents.iter().copied().collect();
            let (found, work) = nearby.prospects(child, parents, 0.0, &|_| true);
            let (score, alone) = nearby.counted_score(child, parents);
            assert_eq!([found.score, score], [scorer.local(child, &set); 2]);
            assert!(work >= alone && alone > 0);
            for v in (0..20).filter(|&v| v != child && !set.contains(v)) {
                let gain = scorer.local(child, &set.with(v)) - score;
                let is_hoped = found.gains.iter().any(|own| own.0 == v);
                clear += usize::from(gain > 5.0);
                missed += usize::from(gain > 5.0 && !is_hoped);
                idle += usize::from(gain < -3.0);
                false_hopes += usize::from(gain < -3.0 && is_hoped);
            }
        }
    }
    assert!(clear > 100 && missed == 0, "{missed} of {clear}");
    assert!(20 * false_hopes < idle, "{false_hopes} of {idle}");
}

fn compare(scorer: &Scorer, nearby: &Nearby, child: usize, parents: &[usize]) {
    let set: VarSet = parents.iter().copied().collect();
    let (score, function) = (scorer.local(child, &set), scorer.function);
    let agree = |a: f64, b: f64| a == b || (a - b).abs() < 1e-4;
    for floor in [f64::NEG_INFINITY, 0.5] {
        let found = nearby.additions(child, parents, floor, &|v| v != 7);
        assert!(agree(found.score, score), "{function:?}: {} for {score}", found.score);
        assert_eq!(found.score, nearby.score(child, parents));
        if score.is_infinite() {
            return;
        }
        let others =
            (0..scorer.table.variables()).filter(|&v| v != child && v != 7 && !set.contains(v));
        let gains = others.map(|v| (v, scorer.local(child, &set.with(v)) - score));
        let expected = gains.filter(|&(_, gain)| gain > floor).collect_vec();
        let same = |(a, b): (&(usize, f64), &(usize, f64))| a.0 == b.0 && agree(a.1, b.1);
        assert!(
            found.gains.len() == expected.len() && found.gains.iter().zip(&expected).all(same),
            "{function:?}: {found:?} for {expected:?}"
        );
    }
    for (&parent, gain) in parents.iter().zip(nearby.removals(child, parents)) {
        assert!(agree(gain, scorer.local(child, &set.without(parent)) - score), "{function:?}");
    }
}
