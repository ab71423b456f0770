//! Leaps and bounds, held to the plain scorer.

use super::*;
use crate::data::Interventions;
use crate::graph::bits;
use crate::run::Random;
use crate::score::budget::Budget;
use crate::score::by_child::list_by_child;
use crate::score::definition::Engine;
use rand_distr::StandardNormal;

/// How many small tables are tried. `IMSET_SEEDS` asks for more.
fn seeds() -> u64 {
    std::env::var("IMSET_SEEDS").map_or(1500, |seeds| seeds.parse().unwrap())
}

/// A linear network, sparse or dense. Its columns may be all but sums of others, copies, constants,
/// or whole numbers that tie, in any unit; its rows may have weights, or come from experiments.
fn measurements(random: &mut Random, variables: usize, rows: usize) -> Table {
    let density = *[0.1, 0.3, 0.9].choose(random).unwrap();
    let (is_wild, is_rounded) = (random.random_bool(0.4), random.random_bool(0.15));
    let mut columns: Vec<Vec<f64>> = Vec::new();
    for _ in 0..variables {
        let noises = [1.0, 1.0, 1.0, 1.0, 0.3, 0.3, 1e-2, 1e-3, 1e-4, 3e-5, 1e-5, 0.0];
        let noise = *noises[..if is_wild { 12 } else { 6 }].choose(random).unwrap();
        let mut values = (0..rows).map(|_| noise * random.sample::<f64, _>(StandardNormal));
        let mut values = values.by_ref().collect_vec();
        for parent in &columns {
            if random.random_bool(density) {
                let slope = *[-1.0, -0.4, 0.1, 0.2, 0.6, 1.0].choose(random).unwrap();
                values.iter_mut().zip(parent).for_each(|(value, x)| *value += slope * x);
            }
        }
        columns.push(values.iter().map(|&x| if is_rounded { x.round() } else { x }).collect());
    }
    columns.shuffle(random);
    let column = |(name, values): (String, Vec<f64>)| {
        let unit = *[1.0, 1.0, 1e-9, 1e40].choose(random).unwrap();
        Column::measured(name, values.iter().map(|value| unit * value).collect())
    };
    let mut table = Table::new(names(variables).into_iter().zip(columns).map(column).collect());
    let amounts = (0..rows).map(|_| random.random_range(0.2..3.0f64)).collect_vec();
    let counts = amounts.iter().map(|amount| amount.ceil()).collect();
    match random.random_range(0..6) {
        0 => table.design.weights = Some(Weights::survey(amounts)),
        1 => table.design.weights = Some(Weights { kind: WeightKind::Counts, of_row: counts }),
        _ => {}
    }
    if random.random_bool(0.2) {
        let regimes = vec![VarSet::new(), (0..variables).step_by(3).collect()];
        let of_row = (0..rows as u32).map(|row| row % 4 / 3).collect();
        table.design.interventions = Some(Interventions { regimes, of_row });
    }
    table
}

fn likelihood(random: &mut Random) -> ScoreFunction {
    use Score::{AicG, BicG, Dg, LoglikG};
    ScoreFunction {
        score: *[BicG, BicG, BicG, AicG, LoglikG, Dg].choose(random).unwrap(),
        penalty: *[1.0, 1.0, 1.0, 0.3, 4.0, 1e5].choose(random).unwrap(),
        edge_penalty: *[0.0, 2.2].choose(random).unwrap(),
        ess: 1.0,
    }
}

/// One child's families by leaps, however few its sets; `None` if they are left to the sweep.
fn by_leaps(scorer: &Scorer, request: &Request, child: usize) -> Option<Vec<Family>> {
    let (table, control) = (scorer.table, Control::default());
    let Engine::Gaussian(gaussian) = &scorer.group(child).engine else { unreachable!() };
    let wanted = families::wanted(scorer, request, &(0..table.variables()).collect_vec(), child)?;
    let least = families::least_families(scorer, request, child).ok()?;
    gaussian.can_leap(std::slice::from_ref(&wanted)).then(|| {
        let budget = &Budget::new(&control, None, table.variables());
        let mut lists = list_by_child(&**gaussian, &[wanted], sweep::tie(table), budget);
        let mut list = lists.remove(0).listed.families;
        kept::complete(&mut list, &least);
        list
    })
}

#[test]
fn leaps_keep_what_the_definition_keeps_bit_for_bit() {
    let (seeds, mut leapt, mut left) = (seeds(), 0, 0);
    for seed in 0..seeds {
        let random = &mut seeded(seed, 0);
        let variables = if seed % 100 == 0 { 11 } else { random.random_range(2..=8) };
        let rows = *[6, variables + 2, 25, 25, 300].choose(random).unwrap();
        let table = measurements(random, variables, rows);
        let knowledge = random_knowledge(random, variables, seed as usize % 3 * 2);
        let request = Request {
            max_parents: *[None, None, None, Some(1), Some(2), Some(4)].choose(random).unwrap(),
            margin: *[0.0, 0.0, 0.0, 0.5, 6.0].choose(random).unwrap(),
            ..request(likelihood(random), &knowledge)
        };
        let (scorer, expected) =
            (Scorer::new(&table, request.function), by_definition(&table, &request));
        for (child, expected) in expected.families.iter().enumerate() {
            match by_leaps(&scorer, &request, child) {
                Some(found) => {
                    assert!(found == *expected, "seed {seed}, child {child}");
                    leapt += 1;
                }
                None => left += 1,
            }
        }
    }
    assert!(leapt > 2 * left && left > seeds / 2, "{leapt}, {left}");
}

/// Deep trees, in which most parents are excluded as useless, beside a table of every set's score.
#[test]
fn leaps_keep_the_sets_that_beat_their_subsets_among_twelve_parents() {
    let (knowledge, mut leapt) = (Restrictions::none(13), 0);
    for seed in 0..seeds() / 30 {
        let random = &mut seeded(seed, 3);
        let rows = *[16, 40, 200, 1000].choose(random).unwrap();
        let table = measurements(random, 13, rows);
        let margin = *[0.0, 0.0, 1.0].choose(random).unwrap();
        let request = Request { margin, ..request(likelihood(random), &knowledge) };
        let scorer = Scorer::new(&table, request.function);
        let Some(found) = by_leaps(&scorer, &request, 12) else { continue };
        let is_idle = |v| scorer.group(12).engine.function().is_idle(v);
        let (mut best, mut expected) = (Vec::<f64>::new(), Vec::new());
        for mask in 0..1 << 12 {
            let parents: VarSet = bits(mask).collect();
            let rivals = parents.iter().map(|v| best[mask as usize ^ 1 << v]);
            let rival = rivals.fold(f64::NEG_INFINITY, f64::max);
            let is_allowed = parents.iter().all(|v| request.may_be_parent(&table, is_idle, v, 12));
            let score = if is_allowed { scorer.local(12, &parents) } else { f64::NEG_INFINITY };
            if score + margin > rival + sweep::tie(&table) {
                expected.push(Family { parents, score });
            }
            best.push(score.max(rival));
        }
        kept::complete(&mut expected, &[]);
        assert!(found == expected, "seed {seed}");
        leapt += 1;
    }
    assert!(leapt > seeds() / 60, "{leapt}");
}

/// Too wide for the definition, and wide enough for every pair to be tried and for masks of two words.
#[test]
fn leaps_keep_what_the_sweep_keeps_on_wide_tables() {
    let mut leapt = 0;
    for seed in 0..12 {
        let random = &mut seeded(seed, 1);
        let variables = if seed == 0 { 70 } else { 26 };
        let table = measurements(random, variables, 400);
        let knowledge = random_knowledge(random, variables, seed as usize % 2 * 10);
        let function = ScoreFunction { score: Score::BicG, ..likelihood(random) };
        let (max_parents, margin) = (Some(if seed == 0 { 2 } else { 3 }), (seed % 3) as f64);
        let request = Request { max_parents, margin, ..request(function, &knowledge) };
        let Ok(swept) = score_families(&table, &request, &Control::default()) else { continue };
        let scorer = Scorer::new(&table, function);
        for (child, expected) in swept.families.iter().enumerate() {
            if let Some(found) = by_leaps(&scorer, &request, child) {
                assert!(found == *expected, "seed {seed}, child {child}");
                leapt += 1;
            }
        }
    }
    assert!(leapt > 150, "{leapt}");
}

/// A chain, in which each variable has few sets that no subset beats.
fn chain(variables: usize, rows: usize) -> Table {
    let (random, mut values) = (&mut seeded(7, 0), vec![0.0; rows]);
    let column = |name| {
        values.iter_mut().for_each(|x| *x = 0.5 * *x + random.sample::<f64, _>(StandardNormal));
        Column::measured(name, values.clone())
    };
    Table::new(names(variables).into_iter().map(column).collect())
}

#[test]
fn forty_measurements_need_no_limit_and_the_same_work_on_any_threads() {
    let (table, knowledge) = (chain(40, 500), Restrictions::none(40));
    let function =
        ScoreFunction { score: Score::BicG, edge_penalty: 39f64.ln(), ..Default::default() };
    let list = |threads: usize, most_work: Option<u64>| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        let request = Request { most_work, ..request(function, &knowledge) };
        pool.install(|| score_families(&table, &request, &Control::default())).unwrap()
    };
    let whole = list(1, None);
    assert!(whole.cut_short.is_none() && whole.work < 1 << 24, "{}", whole.work);
    assert_eq!(whole.families[20][0].parents, VarSet::single(19).with(21));
    assert!(list(3, None) == whole);

    let most = whole.work / 4;
    let short = list(1, Some(most));
    assert!(short.cut_short.is_some() && short.work < most / 2, "{} of {most}", short.work);
    assert!(list(3, Some(most)) == short);
}

#[test]
fn no_network_beats_the_complete_fit_mixed_with_its_score_at_a_dearer_price() {
    let mut bounded = 0;
    for seed in 0..200 {
        let random = &mut seeded(seed, 2);
        let rows = *[8, 40, 300].choose(random).unwrap();
        let (mut table, function) = (measurements(random, 4, rows), likelihood(random));
        table.design.unscored = (0..[0, 0, 1, 2][seed as usize % 4]).collect();
        let Some(saturated) = Saturated::of(&table, function) else { continue };
        let (knowledge, share) = (random_knowledge(random, 4, seed as usize % 3), random.random());
        let best = |function| {
            let scorer = Scorer::new(&table, function);
            brute_force(4, |dag| knowledge.admits(dag).then(|| scorer.total(dag)))
        };
        let Some((best, dear)) = best(function).zip(best(saturated.dearer(share))) else {
            continue;
        };
        let bound = (1.0 - share) * saturated.fit(&knowledge) + share * dear;
        assert!(best <= bound, "seed {seed}: {best} is above {bound}");
        bounded += 1;
    }
    assert!(bounded > 100, "{bounded}");
}

#[test]
fn more_variables_than_rows_are_left_to_the_sweep() {
    let (table, knowledge) = (chain(12, 9), Restrictions::none(12));
    let function = ScoreFunction { score: Score::BicG, ..ScoreFunction::default() };
    let request = Request { max_parents: Some(4), ..request(function, &knowledge) };
    let found = score_families(&table, &request, &Control::default()).unwrap();
    assert!(found.families == by_definition(&table, &request).families);
}
