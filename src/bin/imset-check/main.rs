//! Checks a certificate that `imset solve --certificate` wrote; `claim` and `proof` have the format.
//!
//! This program shares no code with the solver, and believes nothing that the solver says. The
//! proof is checked in whole numbers, whose sizes are limited on reading so that no sum overflows.
//!
//! Read it in this order: `claim` (what is said), `question` (whether the user asked that), `problem`
//! and `proof` (why no DAG scores higher), `cuts` and `subsets` (the two sources of bounds), and
//! `prepare` and `rescore` (whether the scores are the table's).

mod ceilings;
mod cells;
mod claim;
mod completed;
mod cuts;
mod derived;
mod effort;
mod knowledge;
mod lines;
mod local;
mod mixed;
mod prepare;
mod problem;
mod proof;
mod question;
mod recipe;
mod regression;
mod rescore;
mod result;
mod score;
mod softmax;
mod subsets;
mod table;
mod verdict;

use claim::Claim;
use lines::{Lines, Result};
use question::{Question, Request};
use std::ffi::OsString;
use std::io::{self, Write};
use std::path::Path;
use std::process::ExitCode;
use verdict::Verdict;

const HELP: &str = "Check a certificate that `imset solve --certificate` wrote

Usage: imset-check CERTIFICATE [OPTIONS]

State your question as you did to `imset solve`. What you leave out is taken from the
certificate, and printed as assumed.

Options:
      --table FILE            Compute every score from this table, or from what `--save-table` wrote
      --score NAME            The score
      --ess X                 With --score: BDeu's equivalent sample size [default: 1]
      --penalty X             With --score: what multiplies its penalty [default: 1]
      --edge-penalty X        With --score: the price of an edge, or `auto` [default: as in the solve]
      --max-parents K         The parent limit, `none` or `auto`. With a number, --table accounts for
                              every parent set, however long that takes
      --knowledge FILE        The required and forbidden edges, and the tiers
      --continuous NAMES      Columns that are measurements, with commas between
      --discrete NAMES        Columns that hold states
      --exclude NAMES         Columns that are left out
      --counts COLUMN         The table's column of counts
      --weights COLUMN        The table's column of survey weights
      --interventions COLUMN  The table's column that lists the variables set in each row
      --cluster COLUMN        The table's column of subjects
      --result FILE           A JSON result, which must say what was proved and no more
      --strict                Reject the certificate if anything has to be assumed
  -h, --help                  Print help
  -V, --version               Print version

The exit status is 0 if the certificate holds, 1 if it does not, and 2 for wrong usage.
";

#[allow(dead_code, reason = "a program that embeds this one calls `run`")]
fn main() -> ExitCode {
    run(std::env::args_os().collect()).into()
}

/// Runs the command line `words`, whose first is the program's name, and returns the exit status.
pub fn run(words: Vec<OsString>) -> u8 {
    let (status, text) = answer(words);
    // The status is the verdict, even if nobody reads on.
    let _ = match status {
        0 => io::stdout().write_all(text.as_bytes()),
        _ => io::stderr().write_all(text.as_bytes()),
    };
    status
}

/// The exit status, and what to print.
pub fn answer(words: Vec<OsString>) -> (u8, String) {
    // Messages quote the files, which may hold line breaks and terminal escapes.
    let plain = |line: &str| line.replace(char::is_control, " ") + "\n";
    match Request::parse(words) {
        Ok(Request::Help) => (0, HELP.into()),
        Ok(Request::Version) => (0, format!("imset-check {}\n", env!("CARGO_PKG_VERSION"))),
        Ok(Request::Check(question)) => match check(&question) {
            Ok(report) => (0, report.iter().map(|line| plain(line)).collect()),
            Err(cause) => (1, plain(&format!("rejected: {cause}"))),
        },
        Err(cause) => (2, format!("error: {}\n{HELP}", plain(&cause))),
    }
}

fn about<T>(path: &Path, result: Result<T>) -> Result<T> {
    result.map_err(|cause| format!("{}: {cause}", path.display()))
}

/// What was proved and what was assumed, or the first step that fails.
fn check(question: &Question) -> Result<Vec<String>> {
    let file = &question.certificate;
    let mut lines = about(file, Lines::open(file))?;
    let claim = about(file, Claim::read(&mut lines))?;
    let read = |path| about(path, prepare::table(path, &claim, &question.roles));
    let table = question.table.as_deref().map(read).transpose()?;
    let mut assumed = about(file, question.compare(&claim, table.as_ref()))?;
    assumed.extend(claim.unscored());
    match &question.knowledge {
        Some(path) => about(path, knowledge::compare(path, &claim))?,
        None => assumed.extend(knowledge::statements(&claim.variables)),
    }

    let problem = about(file, claim.read_problem(&mut lines))?;
    let mut verdict = about(file, Verdict::new(&claim, &problem))?;
    about(file, proof::verify(&problem, &mut lines, 0).and_then(|()| lines.expect_no_more()))?;

    let mut checked = Vec::new();
    if let Some((table, path)) = table.as_ref().zip(question.table.as_ref()) {
        let rescored =
            about(path, rescore::compare(table, &claim, &problem, question.is_patient()))?;
        verdict = about(path, verdict.corrected(&problem, rescored.errors))?;
        checked.extend(table.computed.iter().map(|line| format!("computed: {line}")));
        let (price, count) = prepare::usual_price(&claim, Some(table));
        if price > 0.0
            && claim.score.iter().any(|own| score::is_same_price(own.edge_penalty, price))
        {
            checked.push(format!(
                "computed: an edge costs ln(n - 1), for the {count} variables that vary"
            ));
        }
        checked.extend(rescored.report);
        assumed.extend(question.open_kinds(&claim, &table.kinds));
        assumed.extend(table.assumed.iter().cloned().chain(rescored.assumed));
    } else {
        assumed.extend(claim.trust(&problem));
    }
    if let Some(path) = &question.result {
        let (line, open) = about(path, result::compare(path, &claim, &verdict, table.as_ref()))?;
        checked.push(line);
        assumed.extend(open);
    }
    if question.is_strict && !assumed.is_empty() {
        return Err(format!("--strict, but this is assumed: {}", assumed.join("; ")));
    }
    let assumed = assumed.iter().map(|line| format!("assumed: {line}")).collect();
    Ok([verdict.report(), vec![claim.scope()], checked, assumed, claim.drawing()].concat())
}
