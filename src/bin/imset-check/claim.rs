//! The head of a certificate: the question that was asked, and the answer that is claimed.
//!
//! # The format, version 2
//!
//! A certificate is text, plain or in gzip members: one record a line, with words between spaces.
//! Variables count from 0. A *set* lists variables in rising order, up to a `;` or the line's end.
//! Scores, bounds and duals are exact integers in units of 2⁻⁴⁴. Scores are rounded up, and at most
//! 2¹⁰⁴ in size.
//!
//! The lines come in this order, and those from `column` to `row` only where they apply:
//!
//! - `imset-certificate 2`
//! - `score NAME ESS PENALTY EDGE-PENALTY`, or `score listed`
//! - `max-parents K`, or `max-parents none`
//! - `variable STATES NAME`, for each: its declared states, or 0 for a measurement. Names differ,
//!   and `%20` is a byte in hexadecimal.
//! - `knowledge SET ; SET ; SET`, for each: required parents, forbidden parents and required
//!   neighbours.
//! - `column ROLE NAME`: a column that is no variable, but `counts`, `weights`, `interventions`,
//!   `subjects` or `unused`.
//! - `gap CELL`: a cell that marks a gap, beside the usual ones.
//! - `cuts V X…`: the cut points of V's bins, each closed on the right.
//! - `levels V NAME…`: V's levels, which count as 1, 2 and so on.
//! - `derived V SET`: V's sources. V has one state and no arc in the proof.
//! - `unscored SET`: variables with no parents, which score 0.
//! - `size M`: what the weights are scaled to sum to, where subjects repeat.
//! - `row WEIGHT CELL…`: a completed row, with each variable's number or state. Those of one row of
//!   the table follow one another.
//! - `given-up G`: the most that rounding and unlisted parent sets add to a DAG's score.
//! - `parents SET`, for each or for none: the graph, which must be acyclic, listed and allowed.
//! - `claim optimal` or `claim bound`. Optimal means that BOUND + G is within 1e-6 + 1e-9·|score|
//!   of the graph's score.
//! - A problem on all the variables, which has that BOUND: see `proof.rs`.
//!
//! Version 1 lacks the lines from `column` to `row`. It has `score NAME ESS PENALTY W I`, where W
//! and I are the places of the table's columns of weights and interventions, from 0, or `none`. For
//! it, `--score auto` means `bdeu`, `bic-g` or `dg`, with no price on edges.

use super::lines::{Lines, Result, Words};
use super::problem::{Problem, SCORE_BITS, is_subset, real};
use super::recipe::{Place, Recipe};
use super::score::{Model, Score};
use std::collections::HashMap;

/// With scores of at most 2^104, a sum over the variables stays within 2^122.
const MOST_VARIABLES: usize = 1 << 18;

pub struct Variable {
    pub name: String,
    /// The number of declared states, or 0 for a measurement.
    pub states: usize,
    pub required: Vec<usize>,
    /// Apart from those that the score's model lacks anyway.
    pub forbidden: Vec<usize>,
    /// The variables that must be adjacent to it, either way round.
    pub neighbours: Vec<usize>,
}

pub struct Claim {
    pub version: u32,
    /// `None` if the scores were given as a list.
    pub score: Option<Score>,
    pub recipe: Recipe,
    pub max_parents: Option<usize>,
    pub variables: Vec<Variable>,
    numbers: HashMap<String, usize>,
    /// The unscored variables that are parents only where they are required to be.
    barred: Vec<usize>,
    /// The most that rounding, and the parent sets which are not listed, could add to a DAG's score.
    pub given_up: i128,
    /// Each variable's parents.
    pub graph: Option<Vec<Vec<usize>>>,
    pub is_optimal: bool,
}

/// A name that cannot pass for two, nor for a line of the report.
pub fn shown(name: &str) -> String {
    let is_plain = name.chars().all(|letter| letter.is_alphanumeric() || "_.".contains(letter));
    if is_plain && !name.is_empty() { name.into() } else { format!("{name:?}") }
}

pub fn listed(variables: &[Variable], set: &[usize]) -> String {
    Vec::from_iter(set.iter().map(|&v| shown(&variables[v].name))).join(", ")
}

fn spelled(limit: Option<usize>) -> String {
    limit.map_or("no parent limit".into(), |most| format!("at most {most} parents"))
}

fn is_acyclic(graph: &[Vec<usize>]) -> bool {
    let mut is_placed = vec![false; graph.len()];
    loop {
        let is_ready = |&v: &usize| !is_placed[v] && graph[v].iter().all(|&p| is_placed[p]);
        let ready = Vec::from_iter((0..graph.len()).filter(is_ready));
        if ready.is_empty() {
            return !is_placed.contains(&false);
        }
        ready.into_iter().for_each(|variable| is_placed[variable] = true);
    }
}

fn optional(words: &mut Words) -> Result<Option<usize>> {
    if words.skip("none") { Ok(None) } else { words.parse().map(Some) }
}

impl Claim {
    pub fn read(lines: &mut Lines) -> Result<Self> {
        let version = lines.take("imset-certificate", |words| match words.parse() {
            Ok(version @ (1 | 2)) => Ok(version),
            _ => Err("this checker reads versions 1 and 2 of the format".into()),
        })?;
        let mut recipe = Recipe::default();
        let score = lines.take("score", |words| {
            if words.skip("listed") {
                return Ok(None);
            }
            let (name, ess, penalty) = (words.parse::<String>()?, words.parse()?, words.parse()?);
            if version > 1 {
                return Score::new(&name, ess, penalty, words.parse()?).map(Some);
            }
            recipe.weights = optional(words)?.map(Place::At);
            recipe.interventions = optional(words)?.map(Place::At);
            Score::new(&name, ess, penalty, 0.0).map(Some)
        })?;
        let max_parents = lines.take("max-parents", optional)?;
        let named =
            lines.take_all("variable", |words| Ok((words.parse::<u32>()?, words.name()?)))?;
        let count = named.len();
        if !(1..=MOST_VARIABLES).contains(&count) {
            return Err(lines.fault(format!("there must be 1 to {MOST_VARIABLES} variables")));
        }
        let mut variables = Vec::new();
        for (states, name) in named {
            variables.push(lines.take("knowledge", |words| {
                let (required, forbidden) = (words.set(count)?, words.set(count)?);
                let neighbours = words.set(count)?;
                Ok(Variable { name, states: states as usize, required, forbidden, neighbours })
            })?);
        }
        if version > 1 && score.is_some() {
            recipe = Recipe::read(lines, &Vec::from_iter(variables.iter().map(|v| v.states)))?;
        }
        let given_up = lines.take("given-up", |words| match words.integer(SCORE_BITS)? {
            ..0 => Err("what is given up cannot be negative".into()),
            amount => Ok(amount),
        })?;
        let graph = lines.take_all("parents", |words| words.set(count))?;
        if ![0, count].contains(&graph.len()) {
            return Err(lines.fault("the graph must give every variable its parents"));
        }
        let is_optimal = lines.take("claim", |words| match words.parse::<String>()?.as_str() {
            "optimal" if !graph.is_empty() => Ok(true),
            "bound" => Ok(false),
            _ => Err("the claim must be `bound`, or `optimal` with a graph".into()),
        })?;
        let graph = (!graph.is_empty()).then_some(graph);
        let numbers = variables.iter().map(|variable| variable.name.clone()).zip(0..).collect();
        let mut claim = Self {
            version,
            score,
            recipe,
            max_parents,
            variables,
            numbers,
            barred: Vec::new(),
            given_up,
            graph,
            is_optimal,
        };
        claim.validate()?;
        let is_parent = |v: &usize| (0..count).any(|child| claim.is_optional(*v, child));
        claim.barred = claim.recipe.unscored.iter().copied().filter(|v| !is_parent(v)).collect();
        for child in 0..count {
            let mut forbidden = std::mem::take(&mut claim.variables[child].forbidden);
            forbidden.retain(|&parent| claim.has_arc(parent, child));
            claim.variables[child].forbidden = forbidden;
        }
        Ok(claim)
    }

    /// Refuses a question that nobody could have asked.
    fn validate(&self) -> Result<()> {
        for (a, Variable { name, states, neighbours, .. }) in self.variables.iter().enumerate() {
            let is_one_way = |&b: &usize| a == b || !self.variables[b].neighbours.contains(&a);
            let is_own = |place: &Place| [Place::At(a), Place::Named(name.clone())].contains(place);
            let fault = if self.numbers[name] != a {
                "has the name of another"
            } else if neighbours.iter().any(is_one_way) {
                "has an adjacency that lacks its other end"
            } else if self.score.as_ref().is_some_and(|score| !score.suits(*states)) {
                "is of a kind that the score does not take"
            } else if self.recipe.weights.iter().chain(&self.recipe.interventions).any(is_own) {
                "cannot also be the weights or the interventions"
            } else {
                continue;
            };
            return Err(format!("variable {} {fault}", shown(name)));
        }
        let no_arcs = vec![Vec::new(); self.variables.len()];
        match is_acyclic(&self.with_derived(&no_arcs)) {
            true => Ok(()),
            false => Err("a column is derived from itself".into()),
        }
    }

    pub fn is_derived(&self, variable: usize) -> bool {
        self.recipe.derived.contains_key(&variable)
    }

    pub fn is_unscored(&self, variable: usize) -> bool {
        self.recipe.unscored.binary_search(&variable).is_ok()
    }

    /// Whether its column has measurements. The search sees a derived one as a single state.
    pub fn holds_numbers(&self, variable: usize) -> bool {
        self.variables[variable].states == 0 || self.is_derived(variable)
    }

    /// A graph of the search as it is shown.
    pub fn with_derived(&self, graph: &[Vec<usize>]) -> Vec<Vec<usize>> {
        let parents = |v: usize| self.recipe.derived.get(&v).unwrap_or(&graph[v]).clone();
        (0..graph.len()).map(parents).collect()
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        let found = self.numbers.get(name).copied();
        found.ok_or_else(|| format!("the certificate has no variable {}", shown(name)))
    }

    pub fn limit(&self) -> String {
        spelled(self.max_parents)
    }

    /// A limit that no variable could exceed is as good as none. One with a single state is a parent
    /// only where the knowledge says so.
    pub fn expect_limit(&self, limit: Option<usize>) -> Result<()> {
        let mut counts = Vec::from_iter(self.variables.iter().map(|v| v.states != 1));
        let required = self.variables.iter().flat_map(|v| v.required.iter().chain(&v.neighbours));
        required.for_each(|&parent| counts[parent] = true);
        let count = counts.into_iter().filter(|&counts| counts).count();
        let is_exact = self.variables.iter().all(|v| v.states != 1 || v.required.is_empty());
        let others = count.saturating_sub(usize::from(is_exact));
        let most = |limit: Option<usize>| limit.unwrap_or(usize::MAX).min(others);
        match most(limit) == most(self.max_parents) {
            true => Ok(()),
            false => Err(format!("the proof is for {}, and not {}", self.limit(), spelled(limit))),
        }
    }

    fn has_model(&self, model: Model) -> bool {
        self.score.as_ref().is_some_and(|score| score.model == model)
    }

    /// Whatever the knowledge, no arc enters an unscored variable, and a conditional Gaussian has
    /// none from a measurement into a discrete variable.
    pub fn has_arc(&self, parent: usize, child: usize) -> bool {
        let (from, to) = (&self.variables[parent], &self.variables[child]);
        let is_lacking = self.is_unscored(child)
            || self.barred.contains(&parent) && !to.required.contains(&parent)
            || self.has_model(Model::Conditional) && from.states == 0 && to.states > 0;
        !is_lacking
    }

    pub fn read_problem(&self, lines: &mut Lines) -> Result<Problem> {
        let neighbours = Vec::from_iter(self.variables.iter().map(|v| v.neighbours.clone()));
        let problem = Problem::read(lines, &neighbours)?;
        match problem.members.len() == neighbours.len() {
            true => Ok(problem),
            false => Err(format!("line {}: the problem must have every variable", problem.line)),
        }
    }

    fn allows_arc(&self, parent: usize, child: usize) -> bool {
        parent != child
            && self.has_arc(parent, child)
            && self.variables[child].forbidden.binary_search(&parent).is_err()
            && !self.variables[parent].required.contains(&child)
    }

    /// Whether a family keeps the parent limit and the knowledge, as far as one family can.
    pub fn allows(&self, child: usize, parents: &[usize]) -> bool {
        self.max_parents.is_none_or(|most| parents.len() <= most) && self.admits(child, parents)
    }

    fn admits(&self, child: usize, parents: &[usize]) -> bool {
        is_subset(&self.variables[child].required, parents)
            && parents.iter().all(|&parent| self.allows_arc(parent, child))
    }

    /// A derived column has no parent, and is none. Nor is a single state one under `mixed`, unless
    /// the knowledge joins the two: its indicator would only share an intercept's ridge.
    fn is_optional(&self, parent: usize, child: usize) -> bool {
        let own = &self.variables[child];
        let is_idle = self.has_model(Model::Mixed) && self.variables[parent].states == 1;
        self.allows_arc(parent, child)
            && !own.required.contains(&parent)
            && !self.is_derived(parent)
            && !self.is_derived(child)
            && (!is_idle || own.neighbours.contains(&parent))
    }

    /// The parents that it may have, and need not.
    pub fn optional_parents(&self, child: usize) -> Vec<usize> {
        (0..self.variables.len()).filter(|&parent| self.is_optional(parent, child)).collect()
    }

    /// The required parents with each choice of the others, up to `most` in all.
    pub fn parent_sets(&self, child: usize, most: usize) -> impl Iterator<Item = Vec<usize>> {
        let (required, others) = (&self.variables[child].required, self.optional_parents(child));
        let mut waiting =
            Vec::from_iter(self.allows(child, required).then(|| (required.clone(), 0)));
        std::iter::from_fn(move || {
            let (parents, next) = waiting.pop()?;
            if parents.len() < most {
                let with = |place: usize| ([&parents[..], &[others[place]]].concat(), place + 1);
                waiting.extend((next..others.len()).map(with));
            }
            Some(parents)
        })
    }

    /// Refuses a graph that is no DAG, or breaks this limit or the knowledge.
    pub fn expect_legal(&self, graph: &[Vec<usize>], limit: Option<usize>) -> Result<()> {
        for (child, parents) in graph.iter().enumerate() {
            let name = || listed(&self.variables, &[child]);
            let is_adjacent = |b: &usize| parents.contains(b) || graph[*b].contains(&child);
            if limit.is_some_and(|most| parents.len() > most)
                || !self.admits(child, parents)
                || !self.variables[child].neighbours.iter().all(is_adjacent)
            {
                return Err(format!(
                    "the graph breaks the parent limit or the knowledge at {}",
                    name()
                ));
            } else if parents
                .iter()
                .any(|&parent| self.is_derived(parent) || self.is_derived(child))
            {
                return Err(format!("the graph joins {} to a derived column", name()));
            }
        }
        if is_acyclic(graph) { Ok(()) } else { Err("the graph has a cycle".into()) }
    }

    /// The sum of a graph's listed scores, if it is a DAG that answers the question.
    pub fn score_of(&self, graph: &[Vec<usize>], problem: &Problem) -> Result<i128> {
        self.expect_legal(graph, self.max_parents)?;
        let local = |(child, parents): (usize, &Vec<usize>)| {
            let family = problem.families[child].iter().find(|family| family.parents == *parents);
            let name = || listed(&self.variables, &[child]);
            Ok(family
                .ok_or_else(|| format!("the graph's parents of {} have no score", name()))?
                .score)
        };
        graph.iter().enumerate().map(local).sum()
    }

    /// Which DAGs the conclusion speaks of.
    pub fn scope(&self) -> String {
        let count = |of: fn(&Variable) -> usize| self.variables.iter().map(of).sum::<usize>();
        format!(
            "among: DAGs of {} variables with {}, {} required arcs, {} forbidden arcs and {} required adjacencies",
            self.variables.len(),
            self.limit(),
            count(|variable| variable.required.len()),
            count(|variable| variable.forbidden.len()),
            count(|variable| variable.neighbours.len()) / 2,
        )
    }

    /// The graph, with a line for each variable.
    pub fn drawing(&self) -> Vec<String> {
        let line = |(child, parents): (usize, &Vec<usize>)| {
            let [child, names] = [&[child], &parents[..]].map(|set| listed(&self.variables, set));
            format!("graph: {child}{}{names}", if parents.is_empty() { "" } else { " <- " })
        };
        let shown = self.graph.as_ref().map(|graph| self.with_derived(graph));
        shown.iter().flatten().enumerate().map(line).collect()
    }

    /// What no table can confirm of the variables that are not scored.
    pub fn unscored(&self) -> Vec<String> {
        let facts = [
            (&self.recipe.unscored, "these have no parents, and are not scored"),
            (&self.barred, "these are parents only where they are required to be"),
        ];
        let facts = facts.into_iter().filter(|(set, _)| !set.is_empty());
        facts.map(|(set, fact)| format!("{fact}: {}", listed(&self.variables, set))).collect()
    }

    /// What is assumed when there is no table.
    pub fn trust(&self, problem: &Problem) -> Vec<String> {
        let described = |Variable { name, states, .. }: &Variable| match (&self.score, states) {
            (None, _) => shown(name),
            (Some(_), 0) => format!("{} (a measurement)", shown(name)),
            (Some(_), _) => format!("{} ({states} states)", shown(name)),
        };
        let variables = Vec::from_iter(self.variables.iter().map(described)).join(", ");
        let mut lines = vec![format!("the variables are {variables}")];
        let Recipe { weights, interventions, subjects, completed, derived, .. } = &self.recipe;
        let features = [
            (weights.is_some(), "weights"),
            (interventions.is_some(), "interventions"),
            (subjects.is_some(), "repeated subjects"),
            (!completed.is_empty(), "gaps, which are filled as the certificate says"),
        ];
        let features = features.into_iter().filter(|(is_there, _)| *is_there);
        lines.extend(features.map(|(_, feature)| format!("the table has {feature}")));
        for (&variable, sources) in derived {
            let [name, sources] =
                [&[variable], &sources[..]].map(|set| listed(&self.variables, set));
            lines.push(format!("{name} is derived from {sources}"));
        }
        let (count, given_up) = (problem.count(), real(self.given_up));
        let rest = match self.score {
            None => "no other parent set is allowed".into(),
            Some(_) => format!(
                "so is the list of candidates: other parent sets add at most {given_up:.1e}; --table checks both"
            ),
        };
        lines.push(format!("the {count} listed scores are taken on trust, and {rest}"));
        lines
    }
}
