use super::*;
use crate::graph::{Dag, Pdag};
use crate::knowledge::Restrictions;
use crate::outcome::{Finding, Found, Question, finish};
use crate::testing::{all_dags, names, random_knowledge, random_table};
use itertools::Itertools;
use rand::seq::IndexedRandom;

fn ending(status: Status, score: Option<f64>) -> Outcome {
    let mut outcome = Outcome::of(&names(1), &Dag::empty(1));
    (outcome.status, outcome.score) = (status, score);
    outcome
}

fn replicate(arrows: &[(usize, usize)], lines: &[(usize, usize)]) -> Replicate {
    let empty = Replicate::new(0, ending(Status::Optimal, None), 0.0);
    Replicate { arrows: arrows.to_vec(), lines: lines.to_vec(), ..empty }
}

#[test]
fn frequencies_count_a_line_as_half_of_each_direction() {
    let replicates = [
        replicate(&[(0, 1), (2, 1)], &[]),
        replicate(&[(0, 1), (2, 1)], &[]),
        replicate(&[], &[(0, 1)]),
        replicate(&[], &[(0, 1), (0, 2)]),
    ];
    let outcome = average(&names(3), &replicates, 0.4, &Restrictions::none(3), &[]);
    let [Finding::Bootstrap(found)] = &outcome.findings[..] else { panic!() };
    let table = found.strengths.iter().map(|arc| (arc.strength, arc.direction)).collect_vec();
    assert_eq!(table, [(1.0, 0.75), (0.25, 0.5), (1.0, 0.25), (0.5, 0.0), (0.25, 0.5), (0.5, 1.0)]);
    assert_eq!((found.replicates, found.proved), (4, 4));
    // Only half of the replicates direct 0 → 1, which is no majority for a collider.
    assert_eq!(outcome.essential.lines().collect_vec(), [(0, 1), (1, 2)]);
    for threshold in [0.5, 1.0] {
        let outcome = average(&names(3), &replicates, threshold, &Restrictions::none(3), &[]);
        assert_eq!(outcome.essential.lines().collect_vec(), [(0, 1)]);
    }
}

#[test]
fn the_weakest_arrow_of_a_cycle_gives_way() {
    let mut replicates = vec![replicate(&[(0, 1), (1, 2)], &[]); 2];
    replicates.extend([replicate(&[(0, 1), (2, 0)], &[]), replicate(&[(1, 2), (2, 0)], &[])]);
    let outcome = average(&names(3), &replicates, 0.4, &Restrictions::none(3), &[]);
    assert_eq!(outcome.dag, Some(Dag::from_arcs(3, [(0, 1), (1, 2), (0, 2)])));
    assert!(outcome.notes[0].contains("reversed"));
}

#[test]
fn the_average_is_a_dag_that_keeps_the_knowledge_and_a_unanimous_class() {
    for seed in 0..400 {
        let mut random = seeded(seed, 0);
        let knowledge = random_knowledge(&mut random, 4, seed as usize % 4);
        let legal = all_dags(4).iter().filter(|dag| knowledge.admits(dag)).collect_vec();
        let classes = legal.choose_multiple(&mut random, 1 + seed as usize % 5);
        let classes = classes.map(|dag| Pdag::essential(dag)).collect_vec();
        let replicates = classes.iter().map(|essential| {
            let question = Question::bare(names(4), &knowledge);
            let found = Found::new(None, essential.clone());
            Replicate::new(0, finish(found, question, &Control::default()).unwrap(), 0.0)
        });
        if classes.is_empty() {
            continue;
        }
        let outcome = average(&names(4), &replicates.collect_vec(), 0.3, &knowledge, &[]);
        let dag = outcome.dag.unwrap();
        assert!(dag.find_cycle().is_none() && knowledge.admits(&dag), "seed {seed}");
        assert!(classes.len() > 1 || outcome.essential == classes[0], "seed {seed}");
    }
}

/// Runs replicates with a learner that ends with `status` and scores a table by its first column.
fn harvest(indices: &[usize], status: Status, limit: Option<Duration>) -> Harvest {
    let table = random_table(&mut seeded(1, 0), 3, 200);
    let learner = |drawn: &Table, _: u64, _: &Control| {
        assert_eq!((drawn.rows(), &drawn.columns[0].states), (200, &table.columns[0].states));
        let cells = drawn.columns[0].cells.iter().zip(1..);
        let score = cells.map(|(&cell, row)| f64::from(cell) * f64::from(row * row)).sum();
        Ok(ending(status, Some(score)))
    };
    let resampling =
        Resampling { table: &table, seed: 7, learner: &learner, replicate_time_limit: limit };
    let mut kept = Vec::new();
    let mut keep = |replicate: &Replicate| {
        kept.push(replicate.clone());
        Ok(())
    };
    let harvest = resampling.run(indices, &Control::default(), &mut keep).unwrap();
    assert_eq!(kept, harvest.finished);
    harvest
}

#[test]
fn a_replicate_depends_on_its_number_alone() {
    let scores = |indices: &[usize]| {
        let finished = harvest(indices, Status::Optimal, None).finished.into_iter();
        finished.sorted_by_key(|r| r.index).map(|r| r.score.unwrap() as u64).collect_vec()
    };
    let all = scores(&[0, 1, 2, 3]);
    assert!(all.iter().all_unique());
    assert_eq!(scores(&[3, 1]), [all[1], all[3]]);
}

#[test]
fn only_its_own_time_limit_finishes_a_replicate() {
    let limit = Some(Duration::from_secs(60));
    assert_eq!(harvest(&[0, 1], Status::TimeLimit, limit).finished.len(), 2);
    for (status, limit) in [(Status::TimeLimit, None), (Status::Interrupted, limit)] {
        let harvest = harvest(&[0, 1], status, limit);
        assert!(harvest.finished.is_empty() && !harvest.cut_short.is_empty());
    }
}
