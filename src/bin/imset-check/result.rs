//! Whether a JSON result says what the certificate proves.

use super::claim::Claim;
use super::knowledge::statements;
use super::lines::{self, Result};
use super::problem::real;
use super::rescore;
use super::score::Score;
use super::table::Table;
use super::verdict::Verdict;
use serde_json::{Value, json};
use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

fn expect(holds: bool, cause: &str) -> Result<()> {
    if holds { Ok(()) } else { Err(cause.into()) }
}

fn items(list: &Value) -> impl Iterator<Item = &Value> {
    list.as_array().into_iter().flatten()
}

/// Returns the report's line, and what is assumed.
pub fn compare(
    path: &Path,
    claim: &Claim,
    verdict: &Verdict,
    table: Option<&Table>,
) -> Result<(String, Option<String>)> {
    let result: Value = serde_json::from_reader(lines::open(path)?)
        .map_err(|error| format!("not a JSON result: {error}"))?;
    compare_question(&result, claim)?;
    let graph = graph(&result, claim)?;

    let (is_beyond, is_em) = (result["proved_to"].is_object(), !claim.recipe.completed.is_empty());
    let (last_round, tolerance) = (&result["em"]["last_round"], real(verdict.tolerance()));
    let above = |value: &Value, proved: Option<i128>| Some(value.as_f64()? - real(proved?));
    let is_near = |error: Option<f64>| error.is_some_and(|error| error.abs() <= tolerance);
    let is_whole = !is_beyond && !is_em;
    if is_whole {
        let own = claim.graph.as_ref().ok_or("the certificate has no graph")?;
        expect(graph == *own, "it has another graph than the certificate")?;
    }
    expect(is_drawn(&result, claim)?, "its essential graph does not hold its graph")?;
    for bound in [&result["bound"], &result["proved_to"]["bound"], &last_round["bound"]] {
        let is_safe = above(bound, verdict.bound).is_none_or(|margin| margin >= -tolerance);
        expect(is_safe, "its bound is below the one proved")?;
    }
    expect(is_whole || result["bound"].is_null(), "it has a bound that the proof does not bear")?;
    let is_modest = (verdict.is_optimal && is_whole || result["status"] != "optimal")
        && (verdict.is_optimal || last_round["status"] != "optimal");
    expect(is_modest, "it says optimal, which is not proved")?;
    if is_whole {
        expect(
            is_near(above(&result["score"], verdict.listed_score)),
            "its score is not the graph's",
        )?;
        return Ok((
            "compared: the result has this graph, score and limit, and claims no more".into(),
            None,
        ));
    }

    claim.expect_legal(
        &graph,
        result["settings"]["max_parents"].as_u64().map(|most| most as usize),
    )?;
    let mut assumed = Some("the score of the result's own graph is as it says".into());
    if let Some((table, score)) = table.zip(claim.score.as_ref()).filter(|_| !is_em) {
        let total = rescore::total(table, claim, score, &graph);
        expect(
            is_near(result["score"].as_f64().map(|given| given - total)),
            "its score is not its graph's",
        )?;
        assumed = None;
    }
    let which = match (claim.graph.as_ref() == Some(&graph), is_beyond) {
        (true, _) => "this graph",
        (false, true) => "another graph, beyond this limit",
        (false, false) => "another graph",
    };
    Ok((format!("compared: the result has {which}, and claims no more than this proof"), assumed))
}

fn compare_question(result: &Value, claim: &Claim) -> Result<()> {
    let names = Vec::from_iter(claim.variables.iter().map(|variable| &variable.name));
    expect(result["variables"] == json!(names), "it has other variables than the certificate")?;
    let settings = &result["settings"];
    let given = |name: &str, usual: f64| settings[name].as_f64().unwrap_or(usual);
    let named = |name| {
        Score::new(name, given("ess", 1.0), given("penalty", 1.0), given("edge_penalty", 0.0))
    };
    let score = settings["score"].as_str().map(named).transpose()?;
    expect(score == claim.score, "it names another score than the certificate")?;
    let parts = [&result["em"]["last_round"], &result["proved_to"]];
    let proved = parts.into_iter().find(|part| part.is_object()).unwrap_or(settings);
    claim.expect_limit(proved["max_parents"].as_u64().map(|limit| limit as usize))?;
    let is_free = statements(&claim.variables).is_empty();
    let has_knowledge = settings["with_knowledge"] == true;
    expect(is_free || has_knowledge, "it has no knowledge, and the certificate has some")?;

    for (v, described) in items(&result["schema"]["variables"]).take(names.len()).enumerate() {
        let is_filled = !claim.recipe.completed.is_empty() && !described["missing_state"].is_null();
        let listed = items(&described["states"]).count().saturating_sub(usize::from(is_filled));
        let states = if described["kind"] == "ordinal" { 0 } else { listed };
        let is_same =
            claim.score.is_none() || claim.is_derived(v) || states == claim.variables[v].states;
        expect(is_same, "its variables have other states than the certificate's")?;
    }
    let relation = |relation: &Value| {
        let sources: BTreeSet<_> =
            items(&relation["from"]).map(|name| find(claim, name)).collect::<Result<_>>()?;
        Ok((find(claim, &relation["variable"])?, Vec::from_iter(sources)))
    };
    let derived: BTreeMap<_, _> = items(&result["derived"]).map(relation).collect::<Result<_>>()?;
    expect(derived == claim.recipe.derived, "it derives other columns than the certificate")
}

fn find(claim: &Claim, name: &Value) -> Result<usize> {
    claim.find(name.as_str().unwrap_or_default())
}

fn pairs(list: &Value, claim: &Claim) -> Result<BTreeSet<(usize, usize)>> {
    let list = list.as_array().ok_or("it has no graph")?;
    list.iter().map(|pair| Ok((find(claim, &pair[0])?, find(claim, &pair[1])?))).collect()
}

/// Each variable's parents, without the arcs of the derived columns.
fn graph(result: &Value, claim: &Claim) -> Result<Vec<Vec<usize>>> {
    let mut graph = vec![Vec::new(); claim.variables.len()];
    pairs(&result["dag"], claim)?.into_iter().for_each(|(parent, child)| graph[child].push(parent));
    for (&variable, sources) in &claim.recipe.derived {
        let parents = std::mem::take(&mut graph[variable]);
        expect(parents == *sources, "a derived column's parents are not its sources")?;
    }
    Ok(graph)
}

fn is_drawn(result: &Value, claim: &Claim) -> Result<bool> {
    let (arcs, essential) = (pairs(&result["dag"], claim)?, &result["essential_graph"]);
    let mut drawn = pairs(&essential["directed"], claim)?;
    let oriented = |(a, b)| if arcs.contains(&(a, b)) { (a, b) } else { (b, a) };
    drawn.extend(pairs(&essential["undirected"], claim)?.into_iter().map(oriented));
    Ok(drawn == arcs)
}
