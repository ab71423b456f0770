//! Checks a certificate that `imset solve --certificate` wrote; docs/certificates.md has the format.
//!
//! This program shares no code with the solver, and believes nothing that the solver says. The
//! proof is checked in whole numbers, whose sizes are limited on reading so that no sum overflows.
//!
//! Read it in this order: `claim` (what is said), `question` (whether the user asked that), `problem`
//! and `proof` (why no DAG scores higher), `cuts` and `subsets` (the two sources of bounds), and
//! `rescore` (whether the scores are the table's).

mod claim;
mod cuts;
mod knowledge;
mod lines;
mod local;
mod problem;
mod proof;
mod question;
mod regression;
mod rescore;
mod result;
mod score;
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
use table::Table;
use verdict::Verdict;

const HELP: &str = "Check a certificate that `imset solve --certificate` wrote

Usage: imset-check CERTIFICATE [OPTIONS]

State your question as you did to `imset solve`. What you leave out is taken from the
certificate, and printed as assumed.

Options:
      --table FILE            Compute every score from this table, as `--save-table` writes it
      --score NAME            The score
      --ess X                 With --score: BDeu's equivalent sample size [default: 1]
      --penalty X             With --score: what multiplies its penalty [default: 1]
      --max-parents K         The parent limit, or `none`
      --knowledge FILE        The required and forbidden edges, and the tiers
      --continuous NAMES      Columns that are measurements, with commas between
      --discrete NAMES        Columns that hold states
      --counts COLUMN         The table's column of counts
      --weights COLUMN        The table's column of survey weights
      --interventions COLUMN  The table's column that lists the variables set in each row
      --cluster COLUMN        The table's column of subjects, which bears on no score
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
    let mut assumed = about(file, question.compare(&claim))?;
    match &question.knowledge {
        Some(path) => about(path, knowledge::compare(path, &claim))?,
        None => assumed.extend(knowledge::statements(&claim.variables)),
    }
    let read = |path| about(path, Table::read(path, &claim, &question.roles));
    let table = question.table.as_deref().map(read).transpose()?;

    let problem = about(file, claim.read_problem(&mut lines))?;
    let mut verdict = about(file, Verdict::new(&claim, &problem))?;
    about(file, proof::verify(&problem, &mut lines, 0).and_then(|()| lines.expect_no_more()))?;

    let mut checked = Vec::new();
    if let Some((table, path)) = table.zip(question.table.as_ref()) {
        let rescored = about(path, rescore::compare(&table, &claim, &problem))?;
        verdict = about(path, verdict.corrected(&problem, rescored.errors))?;
        checked = rescored.report;
        assumed.extend(question.open_kinds(&claim, &table.is_numeric));
        assumed.extend(table.assumed);
    } else {
        assumed.extend(claim.trust(&problem));
    }
    if let Some(path) = &question.result {
        checked.push(about(path, result::compare(path, &claim, &verdict))?);
    }
    if question.is_strict && !assumed.is_empty() {
        return Err(format!("--strict, but this is assumed: {}", assumed.join("; ")));
    }
    let assumed = assumed.iter().map(|line| format!("assumed: {line}")).collect();
    Ok([verdict.report(), vec![claim.scope()], checked, assumed, claim.drawing()].concat())
}
