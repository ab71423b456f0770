//! Whether a JSON result says what the certificate proves.

use super::claim::Claim;
use super::knowledge::statements;
use super::lines::{self, Result};
use super::problem::real;
use super::score::Score;
use super::verdict::Verdict;
use serde_json::{Value, json};
use std::collections::BTreeSet;
use std::path::Path;

/// Returns the report's line.
pub fn compare(path: &Path, claim: &Claim, verdict: &Verdict) -> Result<String> {
    let result: Value = serde_json::from_reader(lines::open(path)?)
        .map_err(|error| format!("not a JSON result: {error}"))?;
    let expect = |holds: bool, cause: &str| if holds { Ok(()) } else { Err(cause.to_string()) };
    let names = Vec::from_iter(claim.variables.iter().map(|variable| &variable.name));
    expect(result["variables"] == json!(names), "it has other variables than the certificate")?;

    let settings = &result["settings"];
    let parameter = |name: &str| settings[name].as_f64().unwrap_or(1.0);
    let named = |name| Score::new(name, parameter("ess"), parameter("penalty"));
    let score = settings["score"].as_str().map(named).transpose()?;
    expect(score == claim.score, "it names another score than the certificate")?;
    claim.expect_limit(settings["max_parents"].as_u64().map(|limit| limit as usize))?;
    let is_free = statements(&claim.variables).is_empty();
    let has_knowledge = settings["with_knowledge"] == true;
    expect(is_free || has_knowledge, "it has no knowledge, and the certificate has some")?;
    let described = result["schema"]["variables"].as_array().into_iter().flatten();
    for (described, variable) in described.zip(&claim.variables) {
        let states = described["states"].as_array().map_or(0, Vec::len);
        let is_same = claim.score.is_none() || states == variable.states;
        expect(is_same, "its variables have other states than the certificate's")?;
    }

    let pairs = |list: &Value| -> Result<BTreeSet<(usize, usize)>> {
        let end = |name: &Value| claim.find(name.as_str().unwrap_or_default());
        let list = list.as_array().ok_or("it has no graph")?;
        list.iter().map(|pair| Ok((end(&pair[0])?, end(&pair[1])?))).collect()
    };
    let graph = claim.graph.as_ref().ok_or("the certificate has no graph")?;
    let arcs = (0..graph.len()).flat_map(|child| graph[child].iter().map(move |&p| (p, child)));
    let arcs = BTreeSet::from_iter(arcs);
    expect(pairs(&result["dag"])? == arcs, "it has another graph than the certificate")?;
    let mut drawn = pairs(&result["essential_graph"]["directed"])?;
    let oriented = |(a, b)| if arcs.contains(&(a, b)) { (a, b) } else { (b, a) };
    drawn.extend(pairs(&result["essential_graph"]["undirected"])?.into_iter().map(oriented));
    expect(drawn == arcs, "its essential graph does not hold the certificate's graph")?;

    let above = |field: &str, proved: Option<i128>| Some(result[field].as_f64()? - real(proved?));
    let tolerance = real(verdict.tolerance());
    let is_near =
        above("score", verdict.listed_score).is_some_and(|error| error.abs() <= tolerance);
    expect(is_near, "its score is not the graph's")?;
    let is_safe = above("bound", verdict.bound).is_none_or(|margin| margin >= -tolerance);
    expect(is_safe, "its bound is below the one proved")?;
    let is_modest = verdict.is_optimal || result["status"] != "optimal";
    expect(is_modest, "it says optimal, which is not proved")?;
    Ok("compared: the result has this graph, score and limit, and claims no more".into())
}
