//! The question as the user states it, which the certificate must answer.

use super::cells::Kind;
use super::claim::{Claim, Variable, listed, shown};
use super::lines::Result;
use super::prepare::usual_price;
use super::regression::sum;
use super::score::{Model, Score};
use super::table::{Roles, Table};
use std::collections::BTreeMap;
use std::ffi::OsString;
use std::path::PathBuf;

pub enum Request {
    Help,
    Version,
    Check(Box<Question>),
}

/// What is `None` or empty was not stated.
pub struct Question {
    pub certificate: PathBuf,
    pub table: Option<PathBuf>,
    pub result: Option<PathBuf>,
    pub knowledge: Option<PathBuf>,
    pub roles: Roles,
    pub is_strict: bool,
    /// The name, which may be `auto`, with the equivalent sample size and the penalty.
    score: Option<(String, f64, f64)>,
    edge_penalty: Option<Choice<f64>>,
    max_parents: Option<Choice<Option<usize>>>,
    /// Names, each with whether it is a measurement.
    kinds: Vec<(String, bool)>,
}

#[derive(Clone, Copy)]
enum Choice<T> {
    Auto,
    Given(T),
}

/// The flags that state no part of the question.
const FILES: [&str; 2] = ["--table", "--result"];
const ROLES: [&str; 4] = ["--counts", "--weights", "--interventions", "--cluster"];
const SETTINGS: [&str; 9] = [
    "--score",
    "--ess",
    "--penalty",
    "--edge-penalty",
    "--max-parents",
    "--knowledge",
    "--continuous",
    "--discrete",
    "--exclude",
];

impl Request {
    pub fn parse(words: Vec<OsString>) -> Result<Self> {
        let (mut words, mut flags) = (words.into_iter().skip(1), BTreeMap::new());
        let (mut certificate, mut is_strict) = (None, false);
        while let Some(word) = words.next() {
            let text = word.to_string_lossy().into_owned();
            let (name, value) = text.split_once('=').map_or((&*text, None), |(a, b)| (a, Some(b)));
            match &*text {
                "-h" | "--help" => return Ok(Self::Help),
                "-V" | "--version" => return Ok(Self::Version),
                "--strict" => is_strict = true,
                _ if [&FILES[..], &ROLES, &SETTINGS].concat().contains(&name) => {
                    let value = value.map(OsString::from).or_else(|| words.next());
                    let value = value.ok_or(format!("{name} needs a value"))?;
                    if flags.insert(name.to_string(), value).is_some() {
                        return Err(format!("{name} is given twice"));
                    }
                }
                _ if text.starts_with('-') || certificate.is_some() => {
                    return Err(format!("unexpected argument `{text}`"));
                }
                _ => certificate = Some(word.into()),
            }
        }
        let question = Question::new(certificate.ok_or("name a certificate")?, &flags, is_strict)?;
        Ok(Self::Check(Box::new(question)))
    }
}

impl Question {
    fn new(
        certificate: PathBuf,
        flags: &BTreeMap<String, OsString>,
        is_strict: bool,
    ) -> Result<Self> {
        let has = |flag: &str| flags.contains_key(flag);
        let needs = ROLES.map(|role| (role, "--table")).into_iter();
        let mut needs =
            needs.chain(["--ess", "--penalty", "--edge-penalty"].map(|flag| (flag, "--score")));
        if let Some((flag, other)) = needs.find(|(flag, other)| has(flag) && !has(other)) {
            return Err(format!("{flag} needs {other}"));
        }
        if has("--counts") && has("--weights") {
            return Err("give --counts or --weights, and not both".into());
        }
        let file = |flag: &str| flags.get(flag).map(PathBuf::from);
        let text = |flag: &str| flags.get(flag).map(|value| value.to_string_lossy().into_owned());
        let number = |flag: &str| {
            text(flag).map_or(Ok(1.0), |x| x.parse().map_err(|_| format!("{flag} needs a number")))
        };
        let (ess, penalty) = (number("--ess")?, number("--penalty")?);
        let (edge_penalty, price) = match text("--edge-penalty").as_deref() {
            None => (None, 0.0),
            Some("auto") => (Some(Choice::Auto), 0.0),
            Some(_) => number("--edge-penalty").map(|price| (Some(Choice::Given(price)), price))?,
        };
        if let Some(name) = text("--score") {
            Score::new(if name == "auto" { "bdeu" } else { &name }, ess, penalty, price)?;
        }
        let limit = |word: String| match (word.as_str(), word.parse()) {
            ("auto", _) => Ok(Choice::Auto),
            ("none", _) => Ok(Choice::Given(None)),
            (_, Ok(most)) => Ok(Choice::Given(Some(most))),
            (_, Err(_)) => Err("--max-parents needs `auto`, a whole number or `none`"),
        };
        let names = |flag: &str| {
            Vec::from_iter(text(flag).unwrap_or_default().split_terminator(',').map(String::from))
        };
        let mut kinds = Vec::new();
        for (flag, is_measured) in [("--continuous", true), ("--discrete", false)] {
            kinds.extend(names(flag).into_iter().map(|name| (name, is_measured)));
        }
        let [counts, weights, interventions, cluster] = ROLES.map(text);
        let are_stated = ROLES.into_iter().chain(SETTINGS).any(has);
        Ok(Self {
            certificate,
            table: file("--table"),
            result: file("--result"),
            knowledge: file("--knowledge"),
            roles: Roles {
                counts,
                weights,
                interventions,
                cluster,
                excluded: names("--exclude"),
                are_stated,
            },
            is_strict,
            score: text("--score").map(|name| (name, ess, penalty)),
            edge_penalty,
            max_parents: text("--max-parents").map(limit).transpose()?,
            kinds,
        })
    }

    /// Whoever states a number of parents gets every set scored, however long that takes.
    pub fn is_patient(&self) -> bool {
        matches!(self.max_parents, Some(Choice::Given(Some(_))))
    }

    /// Whether `auto` is stated, and has the rules that it lacked in version 1.
    fn is_default(&self, claim: &Claim) -> bool {
        claim.version > 1 && self.score.as_ref().is_some_and(|(name, ..)| name == "auto")
    }

    /// Refuses another score, limit or kind of column than those stated. Returns what is assumed.
    pub fn compare(&self, claim: &Claim, table: Option<&Table>) -> Result<Vec<String>> {
        let mut assumed = Vec::new();
        match (&self.score, &claim.score) {
            (Some((name, ess, penalty)), Some(given)) => {
                let name = if name == "auto" { chosen(claim) } else { name };
                let price = match self.edge_penalty {
                    Some(Choice::Given(price)) => price,
                    None if !self.is_default(claim) => 0.0,
                    Some(Choice::Auto) | None => usual_price(claim, table).0,
                };
                let stated = Score::new(name, *ess, *penalty, price)?;
                if stated != *given {
                    return Err(format!("its score is {given}, and not {stated}"));
                }
            }
            (Some(_), None) => return Err("its scores are a list, and have no name".into()),
            (None, given) => assumed.extend(given.iter().map(|it| format!("the score is {it}"))),
        }
        // Under `auto`, a regression needs three rows for each parameter.
        let is_capped = self.is_default(claim) && chosen(claim) == "bic-g";
        let cap = |table: &Table| ((sum(&table.weights) / 3.0 + 1e-9) as usize).saturating_sub(2);
        let cap = table.filter(|_| is_capped).map(cap);
        match self.max_parents {
            Some(Choice::Given(limit)) => claim.expect_limit(limit.into_iter().chain(cap).min())?,
            Some(Choice::Auto) if claim.expect_limit(cap).is_ok() => {}
            Some(Choice::Auto) | None => assumed.push(format!("the DAGs have {}", claim.limit())),
        }
        if let Some(name) = self.roles.excluded.iter().find(|name| claim.find(name).is_ok()) {
            return Err(format!("it takes {} for a variable", shown(name)));
        }
        let is_mixed = claim.score.as_ref().is_some_and(|score| score.model == Model::Mixed);
        let has_subjects = self.roles.cluster.is_some() || claim.recipe.subjects.is_some();
        if has_subjects && claim.recipe.unscored.is_empty() && (is_mixed || self.is_default(claim))
        {
            assumed.push("the design effect of the subjects is the certificate's".into());
        }
        for (name, is_measured) in &self.kinds {
            if claim.holds_numbers(claim.find(name)?) != *is_measured {
                let kind = if *is_measured { "states" } else { "a measurement" };
                return Err(format!("it takes {} for {kind}", shown(name)));
            }
        }
        Ok(assumed)
    }

    /// Numbers may be states or measurements, unless the score or the user says which.
    pub fn open_kinds(&self, claim: &Claim, kinds: &[Kind]) -> Vec<String> {
        let is_auto = self.score.as_ref().is_some_and(|(name, ..)| name == "auto");
        let open: &[Kind] = match claim.score.as_ref().map(|score| score.model) {
            Some(Model::Mixed) => &[Kind::Open],
            Some(Model::Conditional | Model::Degenerate) => &[Kind::Open, Kind::Usual],
            _ if self.is_default(claim) => &[Kind::Open],
            _ if is_auto => &[Kind::Open, Kind::Usual],
            _ => &[],
        };
        let line = |(is_measured, kind)| {
            let is_open = |&v: &usize| {
                let Variable { name, states, .. } = &claim.variables[v];
                let is_stated = self.kinds.iter().any(|(stated, _)| stated == name);
                open.contains(&kinds[v]) && !is_stated && (*states == 0) == is_measured
            };
            let open = Vec::from_iter((0..kinds.len()).filter(is_open));
            let names = listed(&claim.variables, &open);
            (!open.is_empty()).then(|| format!("the numbers in {names} are {kind}"))
        };
        [(true, "measurements"), (false, "states")].into_iter().filter_map(line).collect()
    }
}

/// The score that `auto` comes to.
fn chosen(claim: &Claim) -> &'static str {
    let variables = &claim.variables;
    let has_measurements = variables.iter().any(|variable| variable.states == 0);
    match (has_measurements, variables.iter().any(|variable| variable.states > 1)) {
        (false, _) => "bdeu",
        (true, false) => "bic-g",
        (true, true) if claim.version == 1 => "dg",
        (true, true) => "mixed",
    }
}
