//! The head of a certificate: the question that was asked, and the answer that is claimed.

use super::lines::{Lines, Result, Words};
use super::problem::{Problem, SCORE_BITS, is_subset, real};
use super::score::{Model, Score};
use std::collections::HashMap;

const VERSION: &str = "1";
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
    /// `None` if the scores were given as a list.
    pub score: Option<Score>,
    /// The table's column that has each row's weight…
    pub weights: Option<usize>,
    /// …and that which lists the variables set in it.
    pub interventions: Option<usize>,
    max_parents: Option<usize>,
    pub variables: Vec<Variable>,
    numbers: HashMap<String, usize>,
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

fn optional(words: &mut Words) -> Result<Option<usize>> {
    if words.skip("none") { Ok(None) } else { words.parse().map(Some) }
}

impl Claim {
    pub fn read(lines: &mut Lines) -> Result<Self> {
        lines.take("imset-certificate", |words| match words.skip(VERSION) {
            true => Ok(()),
            false => Err(format!("this checker reads version {VERSION} of the format")),
        })?;
        let (score, weights, interventions) = lines.take("score", |words| {
            if words.skip("listed") {
                return Ok((None, None, None));
            }
            let score = Score::new(&words.parse::<String>()?, words.parse()?, words.parse()?)?;
            Ok((Some(score), optional(words)?, optional(words)?))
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
            score,
            weights,
            interventions,
            max_parents,
            variables,
            numbers,
            given_up,
            graph,
            is_optimal,
        };
        claim.validate()?;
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
            let fault = if self.numbers[name] != a {
                "has the name of another"
            } else if neighbours.iter().any(is_one_way) {
                "has an adjacency that lacks its other end"
            } else if self.score.as_ref().is_some_and(|score| !score.suits(*states)) {
                "is of a kind that the score does not take"
            } else if [self.weights, self.interventions].contains(&Some(a)) {
                "cannot also be the weights or the interventions"
            } else {
                continue;
            };
            return Err(format!("variable {} {fault}", shown(name)));
        }
        Ok(())
    }

    pub fn find(&self, name: &str) -> Result<usize> {
        let found = self.numbers.get(name).copied();
        found.ok_or_else(|| format!("the certificate has no variable {}", shown(name)))
    }

    pub fn limit(&self) -> String {
        spelled(self.max_parents)
    }

    /// A limit that no variable could exceed is as good as none.
    pub fn expect_limit(&self, limit: Option<usize>) -> Result<()> {
        let most = |limit: Option<usize>| limit.unwrap_or(usize::MAX).min(self.variables.len() - 1);
        match most(limit) == most(self.max_parents) {
            true => Ok(()),
            false => Err(format!("the proof is for {}, and not {}", self.limit(), spelled(limit))),
        }
    }

    /// A conditional Gaussian has no arc from a measurement into a discrete variable.
    pub fn has_arc(&self, parent: usize, child: usize) -> bool {
        self.score.as_ref().is_none_or(|score| score.model != Model::Conditional)
            || self.variables[parent].states > 0
            || self.variables[child].states == 0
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
        self.max_parents.is_none_or(|most| parents.len() <= most)
            && is_subset(&self.variables[child].required, parents)
            && parents.iter().all(|&parent| self.allows_arc(parent, child))
    }

    /// All that it allows: the required parents with each choice of the others.
    pub fn parent_sets(&self, child: usize) -> impl Iterator<Item = Vec<usize>> {
        let required = &self.variables[child].required;
        let is_optional = |v: &usize| self.allows_arc(*v, child) && !required.contains(v);
        let others = Vec::from_iter((0..self.variables.len()).filter(is_optional));
        let mut waiting =
            Vec::from_iter(self.allows(child, required).then(|| (required.clone(), 0)));
        std::iter::from_fn(move || {
            let (parents, next) = waiting.pop()?;
            if self.max_parents.is_none_or(|most| parents.len() < most) {
                let with = |place: usize| ([&parents[..], &[others[place]]].concat(), place + 1);
                waiting.extend((next..others.len()).map(with));
            }
            Some(parents)
        })
    }

    /// The sum of a graph's listed scores, if it is a DAG that answers the question.
    pub fn score_of(&self, graph: &[Vec<usize>], problem: &Problem) -> Result<i128> {
        let mut total = 0;
        for (child, parents) in graph.iter().enumerate() {
            let (name, neighbours) =
                (listed(&self.variables, &[child]), &self.variables[child].neighbours);
            let is_adjacent = |b: &usize| parents.contains(b) || graph[*b].contains(&child);
            if !self.allows(child, parents) || !neighbours.iter().all(is_adjacent) {
                return Err(format!(
                    "the graph breaks the parent limit or the knowledge at {name}"
                ));
            }
            let family = problem.families[child].iter().find(|family| family.parents == *parents);
            total += family.ok_or(format!("the graph's parents of {name} have no score"))?.score;
        }
        let mut is_placed = vec![false; graph.len()];
        for _ in graph {
            let is_ready = |&v: &usize| !is_placed[v] && graph[v].iter().all(|&p| is_placed[p]);
            let next = (0..graph.len()).find(is_ready).ok_or("the graph has a cycle")?;
            is_placed[next] = true;
        }
        Ok(total)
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
        self.graph.iter().flatten().enumerate().map(line).collect()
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
        for (column, role) in [(self.weights, "weights"), (self.interventions, "interventions")] {
            lines.extend(column.map(|_| format!("the table has {role}")));
        }
        let (count, given_up) = (problem.count(), real(self.given_up));
        let rest = match self.score {
            None => "no other parent set is allowed".into(),
            Some(_) => format!("other parent sets add at most {given_up:.1e}; --table checks both"),
        };
        lines.push(format!("the {count} listed scores are taken on trust, and {rest}"));
        lines
    }
}
