use super::*;
use crate::analysis::budget::Budget;
use crate::analysis::top::best_classes;
use crate::exact::{Engine, Method};
use crate::graph::VarSet;
use crate::knowledge::Restrictions;
use crate::run::seeded;
use crate::score::{Candidates, Family};
use crate::testing::{all_dags, names, random_knowledge};
use rand::prelude::*;
use rustc_hash::FxHashMap;

/// Local scores that are a set function's, and then differ by family as those of `mixed` do.
struct Case {
    all: Candidates,
    knowledge: Restrictions,
    regimes: Vec<VarSet>,
}

impl Case {
    fn random(seed: u64, variables: usize) -> Self {
        let (random, all) = (&mut seeded(seed, 0), (0..variables).collect::<VarSet>());
        let (size, by_form) = (*[6.0, 40.0].choose(random).unwrap(), random.random_range(0.0..1.0));
        let value = |set: VarSet| {
            let price = 0.15 * size * set.len().pow(2) as f64;
            (set, size * random.random::<f64>() * 1.5 - price)
        };
        let values: FxHashMap<VarSet, f64> = all.subsets().map(value).collect();
        let lists = (0..variables).map(|child| {
            let family = |parents: VarSet| {
                let score = values[&parents.with(child)] - values[&parents];
                Family { score: score + by_form * size * random.random::<f64>(), parents }
            };
            all.without(child).subsets().map(family).collect()
        });
        let all = Candidates::new(names(variables), lists.collect());
        let set = VarSet::single(random.random_range(0..variables));
        let regimes = if seed % 4 == 3 { vec![VarSet::new(), set] } else { Vec::new() };
        Self { all, knowledge: random_knowledge(random, variables, seed as usize % 3), regimes }
    }

    /// Without the families that a legal subset beats by more than the margin.
    fn pruned(&self, margin: f64) -> Problem {
        let keeps = |child: usize, family: &Family| {
            let beats = |other: &Family| {
                let dropped = family.parents.difference(&other.parents);
                other.parents.is_subset(&family.parents)
                    && other.score > family.score + margin
                    && !dropped.iter().any(|parent| self.knowledge.requires_edge(parent, child))
            };
            !self.all.families[child].iter().any(beats)
        };
        Problem::new(&self.all.filtered(keeps), &self.knowledge)
    }

    fn study<T>(&self, work: Option<u64>, task: impl FnOnce(&Study, &Pdag) -> T) -> Option<T> {
        let (problem, engine) = (&self.pruned(0.0), Engine { method: Method::Both, table: None });
        let (first, budget) =
            (&engine.solve(problem, &Control::default()).unwrap(), &Budget::new(work));
        let (regimes, rescore) = (&self.regimes, |margin, _, _: &Control| Ok(self.pruned(margin)));
        let study = Study { problem, first, regimes, rescore: Some(&rescore), engine, budget };
        first.best.as_ref().map(|best| task(&study, &Pdag::interventional(&best.0, regimes)))
    }

    /// Each class's legal members and the score of the best, best first.
    fn classes(&self) -> Vec<(Vec<&'static Dag>, f64)> {
        let legal = all_dags(self.all.variables()).iter().filter(|dag| self.knowledge.admits(dag));
        let classes = legal.into_group_map_by(|dag| Pdag::interventional(dag, &self.regimes));
        let scored = classes.into_values().map(|members| {
            let best =
                members.iter().filter_map(|dag| self.all.total(dag)).fold(f64::MIN, f64::max);
            (members, best)
        });
        scored.sorted_by(|a, b| b.1.total_cmp(&a.1)).collect()
    }
}

/// Each loss with the true one, which is `None` if no class lacks the edge or the arrow.
fn beside_truth(case: &Case, edges: &[EdgeSupport]) -> Vec<(Loss, Option<f64>)> {
    let classes = case.classes();
    let truth = |lacks: &dyn Fn(&Dag) -> bool| {
        let rival = classes.iter().find(|class| class.0.iter().any(|dag| lacks(dag)));
        rival.map(|rival| classes[0].1 - rival.1)
    };
    let both = |&EdgeSupport { from, to, if_absent, if_not_directed }| {
        let arrow = if_not_directed.map(|loss| (loss, truth(&|dag| !dag.has_arc(from, to))));
        arrow.into_iter().chain([(if_absent, truth(&|dag| !dag.adjacent(from, to)))])
    };
    edges.iter().flat_map(both).collect()
}

#[test]
fn a_class_scores_as_its_best_member() {
    let (control, mut told_apart) = (&Control::default(), 0);
    for seed in 0..100 {
        let case = Case::random(seed, if seed % 50 == 0 { 5 } else { 4 });
        case.study(None, |study, class| {
            let found = of_edges(study, class, true, control).unwrap();
            assert_eq!(found.note, None, "seed {seed}");
            for pair in beside_truth(&case, &found.edges) {
                match pair {
                    (Loss::Exact(loss), Some(truth)) => {
                        assert!((loss - truth).abs() < 1e-5, "{seed}")
                    }
                    _ => assert_eq!(pair, (Loss::Required, None), "seed {seed}"),
                }
            }
            let by_dags = of_edges(study, class, false, control).unwrap();
            told_apart += usize::from(by_dags.edges != found.edges);

            let (count, expected) = ([2, 6, 25][seed as usize / 4 % 3], case.classes());
            let (ranking, note) = best_classes(study, count, control).unwrap();
            assert_eq!((ranking.proved, note), (count.min(expected.len()), None), "seed {seed}");
            for (class, (members, score)) in ranking.classes.iter().zip(&expected) {
                assert!(
                    (class.score - score).abs() < 1e-5 && members.contains(&&class.dag),
                    "{seed}"
                );
            }
        });
    }
    assert!(told_apart > 10, "{told_apart}");
}

#[test]
fn whatever_the_budget_nothing_false_is_claimed_and_a_note_says_what_is_left() {
    let (control, mut cut_short) = (&Control::default(), [0, 0]);
    for seed in 0..60 {
        let (case, work) = (Case::random(seed, 4), Some(20_000 << (seed % 10)));
        let names_budget = |note: Option<Note>| note.is_some_and(|note| note.contains("budget"));
        case.study(work, |study, class| {
            let found = of_edges(study, class, true, control).unwrap();
            let pairs = beside_truth(&case, &found.edges);
            for &(loss, truth) in &pairs {
                let truth = truth.unwrap_or(f64::INFINITY);
                let (least, most) = match loss {
                    Loss::Exact(loss) => (loss, loss),
                    Loss::Between { at_least, at_most } => {
                        (at_least, at_most.unwrap_or(f64::INFINITY))
                    }
                    Loss::Required => (f64::INFINITY, f64::INFINITY),
                };
                assert!(least - 1e-5 <= truth && truth <= most + 1e-5, "seed {seed}");
            }
            let is_short = pairs.iter().any(|pair| matches!(pair.0, Loss::Between { .. }));
            assert_eq!(is_short, names_budget(found.note), "seed {seed}");
            cut_short[0] += usize::from(is_short);
        });
        case.study(work, |study, _| {
            let ((ranking, note), expected) =
                (best_classes(study, 8, control).unwrap(), case.classes());
            for (class, truth) in ranking.classes.iter().zip(&expected).take(ranking.proved) {
                assert!((class.score - truth.1).abs() < 1e-5, "seed {seed}");
            }
            assert_eq!(ranking.proved < 8, names_budget(note), "seed {seed}");
            cut_short[1] += usize::from(ranking.proved < 8);
        });
    }
    assert!(cut_short.iter().all(|count| (10..58).contains(count)), "{cut_short:?}");
}
