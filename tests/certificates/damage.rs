//! Under random damage the checker never panics, and never accepts a bound that brute force refutes.

use crate::support::{Problem, Scratch, UNITS_IN_ONE, proved_bound, seeded};
use itertools::Itertools;
use rand::prelude::*;

pub type Text = Vec<Vec<String>>;

/// Changes one line from `first` on, or one word of it.
pub fn damage(text: &mut Text, first: usize, random: &mut impl Rng) {
    // Families and pricings are most of the lines, so each keyword gets an equal chance.
    let kinds = (first..text.len()).into_group_map_by(|&line| text[line].first());
    let kinds = kinds.into_iter().sorted().map(|(_, lines)| lines).collect_vec();
    let Some(&line) = kinds.choose(random).and_then(|lines| lines.choose(random)) else { return };
    let (other, word) =
        (random.random_range(first..text.len()), random.random_range(0..text[line].len()));
    let number: i128 = text[line][word].parse().unwrap_or(0);
    let changed = match random.random_range(0..12) {
        0 => return drop(text.remove(line)),
        1 => return text.insert(other, text[line].clone()),
        2 => return text.swap(line, other),
        3 if word > 0 => return drop(text[line].remove(word)),
        4 => text[other].choose(random).unwrap().clone(),
        5 => ["none", ";", "-0", "1e9", "%", "é"].choose(random).unwrap().to_string(),
        6 => (i128::MAX >> random.random_range(0..127)).to_string(),
        7 => number.saturating_neg().to_string(),
        8 => number.saturating_mul(2).to_string(),
        9 => random.random_range(0..12).to_string(),
        _ => number.saturating_add(*[-1, 1].choose(random).unwrap()).to_string(),
    };
    text[line][word] = changed;
}

/// Lowers the whole bound, and maybe inner ones, so that only a false step could prove it.
fn overclaim(text: &mut Text, random: &mut impl Rng) {
    let by = (10f64.powf(random.random_range(-5.0..0.0)) * UNITS_IN_ONE) as i128;
    for (place, line) in text.iter_mut().filter(|line| line[0] == "problem").enumerate() {
        if let Some(bound) =
            line[1].parse::<i128>().ok().filter(|_| place == 0 || random.random_bool(0.7))
        {
            line[1] = (bound - by).to_string();
        }
    }
}

/// The problem that an accepted text speaks of.
fn stated_problem(text: &Text) -> Problem {
    let with = |keyword: &'static str| move |line: &&Vec<String>| line[0] == keyword;
    let numbers =
        |words: &[String]| words.iter().filter_map(|word| word.parse().ok()).collect_vec();
    let mut problem = Problem { families: Vec::new(), adjacent: Vec::new() };
    for (a, line) in text.iter().filter(with("knowledge")).enumerate() {
        let neighbours = line.split(|word| word == ";").nth(2).unwrap_or_default();
        problem.adjacent.extend(numbers(neighbours).into_iter().map(|b| (a, b)));
        problem.families.push(Vec::new());
    }
    let lines = text.iter().skip_while(|line| line[0] != "problem").skip(1);
    for line in lines.take_while(with("family")) {
        let family = (numbers(&line[3..]), line[2].parse::<f64>().unwrap() / UNITS_IN_ONE);
        problem.families[line[1].parse::<usize>().unwrap()].push(family);
    }
    problem
}

#[test]
fn damage_never_gives_a_false_bound() {
    let (scratch, mut accepted, mut rejected, mut branched) = (Scratch::new(), 0, 0, 0);
    let rounds = 150;
    for seed in 0..24 {
        let (variables, block) = [(8, 8), (8, 4), (12, 12)][seed as usize % 3];
        let problem = Problem::random(seed, variables, block, 7);
        let solver =
            if seed % 8 < 6 { "--solver branch-and-cut --threads 1" } else { "--solver dp" };
        let whole = scratch.certify(&problem, solver).replace("claim optimal", "claim bound");
        branched += usize::from(whole.contains("\nbranch"));
        let whole: Text =
            whole.lines().map(|line| line.split(' ').map(String::from).collect()).collect();
        let (optimum, random) = (problem.optimum(), &mut seeded(seed));
        let start = whole.iter().position(|line| line[0] == "problem").unwrap();
        let first_step = start + 1 + problem.families.iter().map(Vec::len).sum::<usize>();
        for _ in 0..rounds {
            let (mut text, in_head_too) = (whole.clone(), random.random_bool(0.25));
            if random.random_bool(0.6) {
                overclaim(&mut text, random);
            }
            for _ in 0..random.random_range(1..=3) {
                damage(&mut text, if in_head_too { 0 } else { first_step }, random);
            }
            let joined = text.iter().map(|line| line.join(" ") + "\n").join("");
            let Ok(report) = scratch.check(&joined) else {
                rejected += 1;
                continue;
            };
            let truth = if in_head_too { stated_problem(&text).optimum() } else { optimum };
            let rounding = 1e-8f64.max(1e-14 * truth.abs()).min(f64::MAX);
            assert!(
                proved_bound(&report) >= truth - rounding,
                "{truth} refutes {report}of\n{joined}"
            );
            accepted += 1;
        }
    }
    assert!(branched > 0);
    assert!(
        accepted > rounds / 3 && rejected > 12 * rounds,
        "{accepted} accepted, {rejected} rejected"
    );
}

#[test]
fn a_damaged_byte_of_the_compressed_file_changes_no_verdict_but_to_reject() {
    let (scratch, random) = (Scratch::new(), &mut seeded(0));
    let report = scratch
        .check(scratch.certify(&Problem::random(0, 8, 4, 6), "--solver branch-and-cut"))
        .unwrap();
    let whole = std::fs::read(scratch.path("proof.gz")).unwrap();
    for _ in 0..500 {
        let mut bytes = whole.clone();
        *bytes.choose_mut(random).unwrap() ^= random.random_range(1..=u8::MAX);
        assert!(scratch.check(bytes).ok().is_none_or(|other| other == report));
    }
}
