//! From the rows to the listed scores: every allowed parent set is scored, with no pruning. This
//! alone uses floating point.

use super::claim::{Claim, listed};
use super::lines::Result;
use super::local::{COLLINEAR, Sample};
use super::problem::{Problem, real};
use super::table::Table;
use super::verdict::Errors;

/// The solver knows so small a share to about five digits, so between these it may decide either way.
const SURELY_COLLINEAR: f64 = 0.999 * COLLINEAR;
const SURELY_FREE: f64 = 1.001 * COLLINEAR;

/// Two computations of a local score may differ by this much…
const ROUNDING: f64 = 1e-7;
/// …and by this share of the score and of the rows' weight.
const ROUNDING_SHARE: f64 = 1e-11;
/// Close to a linear relation the solver is off by more, which the certificate gives up. That is a
/// few roundings over [`COLLINEAR`], and so at most this for each row.
const WORST_ROUNDING_SHARE: f64 = 1e-5;
/// A limit on the rows' weight, which keeps the errors within the range of the whole numbers.
const LARGEST_SIZE: f64 = 1e18;

pub struct Rescored {
    pub errors: Errors,
    pub report: Vec<String>,
}

/// Confirms that each listed score is right, and that each other parent set has a stand-in that
/// scores as well, but for rounding and for what the certificate gives up.
pub fn compare(table: &Table, claim: &Claim, problem: &Problem) -> Result<Rescored> {
    let score = claim.score.as_ref().ok_or("the certificate was not made from a table")?;
    let (mut count, mut unfit, mut errors) = (0u64, 0u64, Errors::default());
    for (child, families) in problem.families.iter().enumerate() {
        let sample = Sample::new(table, child, &claim.variables, score);
        let name = listed(&claim.variables, &[child]);
        if !(0.0 < sample.size && sample.size <= LARGEST_SIZE) {
            return Err(format!("the rows for {name} amount to {:e}", sample.size.abs()));
        }
        let fault = |parents: &[usize], cause: String| {
            Err(format!("{name} with parents [{}] {cause}", listed(&claim.variables, parents)))
        };
        let given_up = real(claim.given_up).min(WORST_ROUNDING_SHARE * sample.size);
        let is_small = |error: f64, given: f64| {
            error <= given_up + ROUNDING + ROUNDING_SHARE * (given.abs() + sample.size)
        };
        let chosen = claim.graph.as_ref().map(|graph| &graph[child]);
        let mut of_graph = None;
        for family in families {
            let (parents, given) = (&family.parents, real(family.score));
            let is_chosen = chosen == Some(parents);
            if !claim.allows(child, parents)
                || is_chosen && !sample.can_fit(parents, SURELY_COLLINEAR)
            {
                return fault(parents, "is listed, but is ruled out".into());
            }
            let found = sample.local(parents);
            if !is_small((found - given).abs(), given) {
                return fault(parents, format!("scores {found:.9}, but is listed with {given:.9}"));
            }
            of_graph = of_graph.or(is_chosen.then_some(found - given));
        }
        let mut excess = 0.0f64;
        for parents in claim.parent_sets(child) {
            count += 1;
            let found = sample.local(&parents);
            let stand_in = problem.stand_in(child, &parents).map(|family| real(family.score));
            let above =
                stand_in.filter(|&given| found.is_finite() && is_small(found - given, given));
            let above = above.map(|given| found - given);
            if above.is_some_and(|above| above <= excess) {
                continue;
            } else if !sample.can_fit(&parents, SURELY_FREE) {
                unfit += 1;
            } else if let Some(above) = above {
                excess = above;
            } else {
                return fault(
                    &parents,
                    format!("scores {found:.9}, but no listed subset scores as well"),
                );
            }
        }
        errors.of_graph += of_graph.unwrap_or(0.0);
        errors.excess += excess;
        errors.rounding += ROUNDING_SHARE * sample.size;
    }
    let (rows, error) = (table.weights.len(), errors.excess.max(errors.of_graph.abs()));
    let mut report = vec![
        format!("computed: {score} of all {count} parent sets on {rows} rows, in floating point"),
        format!(
            "computed: the listed scores are right and the others no better, to within {error:.1e} for any DAG"
        ),
    ];
    if unfit > 0 {
        report.push(format!(
            "computed: {unfit} parent sets are ruled out, for too few rows or an exact fit"
        ));
    }
    Ok(Rescored { errors, report })
}
