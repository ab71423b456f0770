//! The question as the user states it, which the certificate must answer.

use super::claim::{Claim, Variable, listed, shown};
use super::lines::Result;
use super::score::{Model, Score};
use super::table::Roles;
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
    max_parents: Option<Option<usize>>,
    /// Names, each with whether it is a measurement.
    kinds: Vec<(String, bool)>,
}

/// The flags that state no part of the question.
const FILES: [&str; 2] = ["--table", "--result"];
const ROLES: [&str; 4] = ["--counts", "--weights", "--interventions", "--cluster"];
const SETTINGS: [&str; 7] =
    ["--score", "--ess", "--penalty", "--max-parents", "--knowledge", "--continuous", "--discrete"];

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
        let mut needs = needs.chain([("--ess", "--score"), ("--penalty", "--score")]);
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
        if let Some(name) = text("--score") {
            Score::new(if name == "auto" { "bdeu" } else { &name }, ess, penalty)?;
        }
        let limit = |word: String| match word.as_str() {
            "none" => Ok(None),
            _ => word.parse().map(Some).map_err(|_| "--max-parents needs a whole number or `none`"),
        };
        let mut kinds = Vec::new();
        for (flag, is_measured) in [("--continuous", true), ("--discrete", false)] {
            let names = text(flag).unwrap_or_default();
            kinds.extend(names.split_terminator(',').map(|name| (name.into(), is_measured)));
        }
        let [counts, weights, interventions, cluster] = ROLES.map(text);
        let are_stated = ROLES.into_iter().chain(SETTINGS).any(has);
        Ok(Self {
            certificate,
            table: file("--table"),
            result: file("--result"),
            knowledge: file("--knowledge"),
            roles: Roles { counts, weights, interventions, cluster, are_stated },
            is_strict,
            score: text("--score").map(|name| (name, ess, penalty)),
            max_parents: text("--max-parents").map(limit).transpose()?,
            kinds,
        })
    }

    /// Refuses another score, limit or kind of column than those stated. Returns what is assumed.
    pub fn compare(&self, claim: &Claim) -> Result<Vec<String>> {
        let mut assumed = Vec::new();
        match (&self.score, &claim.score) {
            (Some((name, ess, penalty)), Some(given)) => {
                let name = if name == "auto" { chosen(&claim.variables) } else { name };
                let stated = Score::new(name, *ess, *penalty)?;
                if stated != *given {
                    return Err(format!("its score is {given}, and not {stated}"));
                }
            }
            (Some(_), None) => return Err("its scores are a list, and have no name".into()),
            (None, given) => assumed.extend(given.iter().map(|it| format!("the score is {it}"))),
        }
        match self.max_parents {
            Some(limit) => claim.expect_limit(limit)?,
            None => assumed.push(format!("the DAGs have {}", claim.limit())),
        }
        for (name, is_measured) in &self.kinds {
            if (claim.variables[claim.find(name)?].states == 0) != *is_measured {
                let kind = if *is_measured { "states" } else { "a measurement" };
                return Err(format!("it takes {} for {kind}", shown(name)));
            }
        }
        Ok(assumed)
    }

    /// Numbers may be states or measurements, unless the score or the user says which.
    pub fn open_kinds(&self, claim: &Claim, is_numeric: &[bool]) -> Vec<String> {
        let is_mixed =
            |score: &Score| matches!(score.model, Model::Conditional | Model::Degenerate);
        let is_auto = self.score.as_ref().is_some_and(|(name, ..)| name == "auto");
        let has_choice = is_auto || claim.score.as_ref().is_some_and(is_mixed);
        let line = |(is_measured, kind)| {
            let is_open = |&v: &usize| {
                let Variable { name, states, .. } = &claim.variables[v];
                let is_stated = self.kinds.iter().any(|(stated, _)| stated == name);
                has_choice && is_numeric[v] && !is_stated && (*states == 0) == is_measured
            };
            let open = Vec::from_iter((0..is_numeric.len()).filter(is_open));
            let names = listed(&claim.variables, &open);
            (!open.is_empty()).then(|| format!("the numbers in {names} are {kind}"))
        };
        [(true, "measurements"), (false, "states")].into_iter().filter_map(line).collect()
    }
}

/// The score that `auto` comes to.
fn chosen(variables: &[Variable]) -> &'static str {
    let has_measurements = variables.iter().any(|variable| variable.states == 0);
    match (has_measurements, variables.iter().any(|variable| variable.states > 1)) {
        (false, _) => "bdeu",
        (true, false) => "bic-g",
        (true, true) => "dg",
    }
}
