//! From the rows to the listed scores: every allowed parent set is scored, or lies under a ceiling.
//! This alone uses floating point.

use super::ceilings::Doubtful;
use super::claim::{Claim, listed};
use super::effort::Effort;
use super::lines::Result;
use super::local::{COLLINEAR, Sample};
use super::mixed;
use super::problem::{Problem, real};
use super::score::{Criterion, Model, Score};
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
    /// The parent sets that were too many to score.
    pub assumed: Option<String>,
}

/// It means nothing, and may be NaN, unless [`can_fit`].
fn local(sample: &Sample, parents: &[usize]) -> f64 {
    let fit = match sample.score.criterion {
        Criterion::Either { ess, .. } => mixed::local(sample, parents, ess),
        _ => sample.local(parents),
    };
    fit - sample.score.edge_penalty * parents.len() as f64
}

fn can_fit(sample: &Sample, parents: &[usize], share: f64) -> bool {
    match sample.score.criterion {
        Criterion::Either { .. } => local(sample, parents) != f64::NEG_INFINITY,
        _ => sample.can_fit(parents, share),
    }
}

/// Any graph's score by the table; NaN if a family of it is ruled out.
pub fn total(table: &Table, claim: &Claim, score: &Score, graph: &[Vec<usize>]) -> f64 {
    let of_family = |(child, parents): (usize, &Vec<usize>)| {
        let sample = &Sample::new(table, child, &claim.variables, score);
        if can_fit(sample, parents, SURELY_COLLINEAR) { local(sample, parents) } else { f64::NAN }
    };
    graph.iter().enumerate().filter(|(child, _)| !claim.is_unscored(*child)).map(of_family).sum()
}

/// Confirms that each listed score is right, and that each other parent set has a stand-in that
/// scores as well, but for rounding and for what the certificate gives up.
pub fn compare(
    table: &Table,
    claim: &Claim,
    problem: &Problem,
    is_patient: bool,
) -> Result<Rescored> {
    let score = claim.score.as_ref().ok_or("the certificate was not made from a table")?;
    let mut effort = Effort::new(claim, score, table.weights.len(), is_patient);
    let (mut count, mut unfit, mut errors) = (0u64, 0u64, Errors::default());
    let (mut beyond, mut has_ceilings) = (0.0, false);
    for (child, families) in problem.families.iter().enumerate() {
        let name = listed(&claim.variables, &[child]);
        if claim.is_unscored(child) {
            match &families[..] {
                [only] if only.parents.is_empty() && only.score == 0 => continue,
                _ => return Err(format!("{name} is not scored, but is listed with a score")),
            }
        }
        let mut sample = Sample::new(table, child, &claim.variables, score);
        if effort.shortens {
            sample.shorten();
        }
        if !(0.0 < sample.size && sample.size <= LARGEST_SIZE) {
            return Err(format!("the rows for {name} amount to {:e}", sample.size.abs()));
        }
        let fault = |parents: &[usize], cause: String| {
            format!("{name} with parents [{}] {cause}", listed(&claim.variables, parents))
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
                || is_chosen && !can_fit(&sample, parents, SURELY_COLLINEAR)
            {
                return Err(fault(parents, "is listed, but is ruled out".into()));
            }
            let found = local(&sample, parents);
            if !is_small((found - given).abs(), given) {
                let cause = format!("scores {found:.9}, but is listed with {given:.9}");
                return Err(fault(parents, cause));
            }
            of_graph = of_graph.or(is_chosen.then_some(found - given));
        }
        let mut excess = 0.0f64;
        let mut judge = |(parents, stand_in): (Vec<usize>, Option<f64>)| {
            count += 1;
            let found = local(&sample, &parents);
            let above =
                stand_in.filter(|&given| found.is_finite() && is_small(found - given, given));
            match above.map(|given| found - given) {
                Some(above) if above <= excess => {}
                _ if !can_fit(&sample, &parents, SURELY_FREE) => unfit += 1,
                Some(above) => excess = above,
                None => {
                    let cause = format!("scores {found:.9}, but no listed subset scores as well");
                    return Err(fault(&parents, cause));
                }
            }
            Ok(())
        };
        let work = Some(&mut effort.on_ceilings).filter(|work| **work > 0.0);
        let mut doubtful = work.and_then(|work| Doubtful::new(&sample, claim, problem, work));
        doubtful.iter_mut().flatten().try_for_each(&mut judge)?;
        if doubtful.is_some_and(|doubtful| doubtful.is_finished()) {
            has_ceilings = true;
        } else {
            // With a constant child, more parents than the knowledge calls for gain nothing.
            let own = &claim.variables[child];
            let is_constant = score.model == Model::Gaussian && sample.coded[child].is_empty();
            let is_spared = is_constant && own.neighbours.is_empty() && effort.beyond[child] > 0.0;
            let most = if is_spared { own.required.len() } else { effort.most_parents };
            for parents in claim.parent_sets(child, most) {
                let stand_in = problem.stand_in(child, &parents).map(|family| real(family.score));
                judge((parents, stand_in))?;
            }
            beyond += if is_spared { 0.0 } else { effort.beyond[child] };
        }
        errors.of_graph += of_graph.unwrap_or(0.0);
        errors.excess += excess;
        errors.rounding += ROUNDING_SHARE * sample.size;
    }
    let (rows, error) = (table.weights.len(), errors.excess.max(errors.of_graph.abs()));
    let most_parents = effort.most_parents;
    let (sets, assumed) = if beyond == 0.0 && has_ceilings {
        (format!("{count} parent sets, and ceilings on all the others,"), None)
    } else if beyond == 0.0 {
        (format!("all {count} parent sets"), None)
    } else {
        // The certificate's own allowance stands for the sets that were not scored.
        errors.excess = errors.excess.max(real(claim.given_up));
        let all = claim.max_parents.unwrap_or(claim.variables.len() - 1);
        let trust = format!(
            "the list of candidates is taken on trust for {beyond:.1e} sets of more than \
             {most_parents} parents, which are too many to score; --max-parents {all} goes \
             through them, however long that takes"
        );
        (format!("the listed sets and all of at most {most_parents} parents"), Some(trust))
    };
    let mut report = vec![
        format!("computed: {score} of {sets} on {rows} rows, in floating point"),
        format!(
            "computed: the listed scores are right and {} no better, to within {error:.1e} for any DAG",
            if assumed.is_none() { "the others" } else { "those others" }
        ),
    ];
    if unfit > 0 {
        report.push(format!(
            "computed: {unfit} parent sets are ruled out, for too few rows or an exact fit"
        ));
    }
    Ok(Rescored { errors, report, assumed })
}
