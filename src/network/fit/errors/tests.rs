//! Standard errors, against the textbook formulas on whole design matrices.

use crate::network::node::normal;
use crate::run::seeded;
use crate::{Coefficient, Control, Graph, ReadOptions, Score, Series, Settings, Table};
use itertools::Itertools;
use nalgebra::{DMatrix, DVector};

const ROWS: usize = 240;

/// Groups `g` and `h`, a measurement `x`, and a last variable `y`.
struct Study {
    x: Vec<f64>,
    y: Vec<f64>,
    states: usize,
}

fn g(row: usize) -> usize {
    row % 2
}

fn h(row: usize) -> usize {
    row / 2 % 2
}

fn weight(row: usize) -> f64 {
    (1 + row % 7 % 3) as f64
}

fn subject(row: usize) -> usize {
    row % 41
}

impl Study {
    fn new(states: usize, mean: impl Fn(f64, f64, f64) -> f64) -> Self {
        let random = &mut seeded(1, 0);
        let mut next = || rand::Rng::random::<f64>(random);
        let x = (0..ROWS).map(|_| 10.0 + normal(next())).collect_vec();
        let y = |row: usize| {
            let y = mean(g(row) as f64, h(row) as f64, x[row] - 10.0) + 4.0 * (next() - 0.5);
            if states == 0 { y } else { (y + 1.0).floor().clamp(0.0, states as f64 - 1.0) }
        };
        Self { y: (0..ROWS).map(y).collect(), x, states }
    }

    /// Those of `y`, with the columns `w` and `id` in the roles that `options` gives them.
    fn fit(&self, options: ReadOptions, roles: &[&str], score: Score) -> Vec<Coefficient> {
        let factor = |name, states: usize, of: &dyn Fn(usize) -> usize| {
            Series::categories(
                name,
                ["a", "b", "c"].into_iter().take(states),
                (0..ROWS).map(of).map(Some),
            )
        };
        let mut columns =
            vec![factor("g", 2, &g), factor("h", 2, &h), Series::numbers("x", self.x.clone())];
        columns.push(match self.states {
            0 => Series::numbers("y", self.y.clone()),
            states => factor("y", states, &|row| self.y[row] as usize),
        });
        columns.extend(roles.iter().map(|&name| match name {
            "w" => Series::numbers(name, (0..ROWS).map(weight)),
            _ => Series::numbers(name, (0..ROWS).map(|row| subject(row) as f64)),
        }));
        let (control, graph) = (&Control::default(), Graph::read("[g][h][x][y|g:h:x]").unwrap());
        let table = Table::from_series(columns, &options, control).unwrap();
        let network =
            crate::task::predict::fit(&graph, &table, &Settings::default().score(score), control);
        network.unwrap().coefficients().into_iter().filter(|found| found.variable == "y").collect()
    }
}

#[track_caller]
fn assert_near(found: &[f64], expected: &[f64], tolerance: f64) {
    let mut pairs = found.iter().zip_eq(expected);
    assert!(pairs.all(|(a, b)| (a - b).abs() <= tolerance), "{found:?} is not {expected:?}");
}

fn errors(found: &[Coefficient]) -> Vec<f64> {
    found.iter().map(|found| found.standard_error.unwrap()).collect()
}

/// Least squares on rows that may repeat: the classical errors, or with `unit` Stata's robust ones.
fn textbook(
    rows: &[(usize, f64)],
    design: impl Fn(usize) -> Vec<f64>,
    y: &[f64],
    unit: Option<fn(usize) -> usize>,
) -> Vec<f64> {
    let (count, width) = (rows.len(), design(0).len());
    let x = DMatrix::from_fn(count, width, |i, j| rows[i].1.sqrt() * design(rows[i].0)[j]);
    let y = DVector::from_fn(count, |i, _| rows[i].1.sqrt() * y[rows[i].0]);
    let bread = x.tr_mul(&x).try_inverse().unwrap();
    let residuals = &y - &x * &bread * x.tr_mul(&y);
    let covariance = match unit {
        None => &bread * residuals.norm_squared() / (count - width) as f64,
        Some(unit) => {
            let mut scores = DMatrix::zeros(ROWS, width);
            for (i, j) in (0..count).cartesian_product(0..width) {
                scores[(unit(rows[i].0), j)] += residuals[i] * x[(i, j)];
            }
            let units = rows.iter().map(|row| unit(row.0)).unique().count() as f64;
            let factor = units / (units - 1.0) * (count - 1) as f64 / (count - width) as f64;
            &bread * scores.tr_mul(&scores) * &bread * factor
        }
    };
    covariance.diagonal().iter().map(|variance| variance.sqrt()).collect()
}

#[test]
fn a_regressions_errors_suit_its_counts_weights_and_subjects() {
    let study = Study::new(0, |g, h, x| g - h + x);
    let design = |row: usize| vec![1.0, g(row) as f64, h(row) as f64, study.x[row]];
    let plain = (0..ROWS).map(|row| (row, 1.0)).collect_vec();
    let weighted = (0..ROWS).map(|row| (row, weight(row))).collect_vec();
    let repeated = (0..ROWS).flat_map(|row| vec![(row, 1.0); weight(row) as usize]).collect_vec();
    let options = ReadOptions::default;
    let (by_row, by_subject): (fn(_) -> _, fn(_) -> _) = (|row: usize| row, subject);
    let cases = [
        (options(), &[][..], &plain, None, 236.0),
        (options().counts("w"), &["w"], &repeated, None, repeated.len() as f64 - 4.0),
        (options().weights("w"), &["w"], &weighted, Some(by_row), 236.0),
        (options().cluster("id"), &["id"], &plain, Some(by_subject), 40.0),
        (options().cluster("id").counts("w"), &["id", "w"], &repeated, Some(by_subject), 40.0),
        (options().cluster("id").weights("w"), &["id", "w"], &weighted, Some(by_subject), 40.0),
    ];
    for ((options, roles, rows, unit, degrees), score) in
        cases.into_iter().cartesian_product([Score::Dg, Score::Auto])
    {
        let found = study.fit(options, roles, score);
        assert_eq!(
            found.iter().map(|found| &found.term).collect_vec(),
            ["(Intercept)", "g=b", "h=b", "x"]
        );
        assert_near(&errors(&found), &textbook(rows, design, &study.y, unit), 1e-9);
        assert_eq!(found[0].degrees_of_freedom, Some(degrees));
    }
    let slope = &study.fit(options().cluster("id"), &["id"], Score::Dg)[3];
    let half = slope.interval(0.95).unwrap()[1] - slope.estimate;
    assert_near(&[half / slope.standard_error.unwrap()], &[2.021075390], 1e-8);
}

#[test]
fn cells_with_shared_slopes_or_their_own_have_the_errors_of_that_form() {
    let (cell, all) = (|row| 2 * g(row) + h(row), (0..ROWS).map(|row| (row, 1.0)).collect_vec());
    let study = Study::new(0, |g, h, x| 4.0 * f64::from(g == h) + x);
    let found = study.fit(ReadOptions::default(), &[], Score::Mixed);
    let design = |row| (0..4).map(|c| f64::from(cell(row) == c)).chain([study.x[row]]).collect();
    let expected = textbook(&all, design, &study.y, None);
    assert_near(
        &errors(&found),
        &(0..4).flat_map(|c| [expected[c], expected[4]]).collect_vec(),
        1e-9,
    );
    assert_eq!(found[2].given, "g=a, h=b");

    let own = |c| {
        let rows = all.iter().copied().filter(|row| cell(row.0) == c).collect_vec();
        textbook(&rows, |row| vec![1.0, study.x[row]], &study.y, None)
    };
    let found = study.fit(ReadOptions::default(), &[], Score::BicCg);
    assert_near(&errors(&found), &(0..4).flat_map(own).collect_vec(), 1e-9);
}

#[test]
fn drawn_cells_do_not_narrow_an_error() {
    let mut study = Study::new(0, |g, h, x| g - h + x);
    study.y.iter_mut().step_by(3).for_each(|y| *y = f64::NAN);
    let filled = (0..ROWS).filter(|row| row % 3 > 0).map(|row| (row, 1.0)).collect_vec();
    let design = |row: usize| vec![1.0, g(row) as f64, h(row) as f64, study.x[row]];
    let (found, expected) = (
        study.fit(ReadOptions::default(), &[], Score::Dg),
        textbook(&filled, design, &study.y, None),
    );
    let ratios = errors(&found).iter().zip(expected).map(|(a, b)| a / b).collect_vec();
    assert_near(&ratios, &[1.0; 4], 0.02);
}

#[test]
fn a_softmaxs_errors_are_those_of_its_likelihoods_curvature() {
    let study = Study::new(3, |g, h, x| 0.5 * (g - h + x));
    let found = study.fit(ReadOptions::default().counts("w"), &["w"], Score::Dg);
    assert_eq!(
        found.iter().map(|found| found.state.as_ref().unwrap()).dedup().collect_vec(),
        ["b", "c"]
    );
    let log_likelihood = |b: &[f64]| {
        let of_row = |row: usize| {
            let values = [1.0, study.x[row], g(row) as f64, h(row) as f64];
            let logit = |b: &[f64]| b.iter().zip(values).map(|(b, x)| b * x).sum::<f64>();
            let logits = [0.0, logit(&b[..4]), logit(&b[4..])];
            weight(row)
                * (logits[study.y[row] as usize] - logits.map(f64::exp).iter().sum::<f64>().ln())
        };
        (0..ROWS).map(of_row).sum::<f64>()
    };
    let step = 2e-4;
    let curvature = DMatrix::from_fn(8, 8, |i, j| {
        let corner = |(a, b): (f64, f64)| {
            let mut moved = found.iter().map(|found| found.estimate).collect_vec();
            moved[i] += a * step;
            moved[j] += b * step;
            -a * b * log_likelihood(&moved) / (4.0 * step * step)
        };
        [-1.0, 1.0].into_iter().cartesian_product([-1.0, 1.0]).map(corner).sum::<f64>()
    });
    let expected = curvature.try_inverse().unwrap().diagonal().map(f64::sqrt);
    assert_near(&errors(&found), expected.as_slice(), 2e-3);
    // The model nearly holds, so the sandwich is near the plain errors.
    let robust = errors(&study.fit(ReadOptions::default().cluster("id"), &["id"], Score::Dg));
    let plain = errors(&study.fit(ReadOptions::default(), &[], Score::Dg));
    assert_near(&robust.iter().zip(plain).map(|(a, b)| a / b).collect_vec(), &[1.0; 8], 0.35);
}
