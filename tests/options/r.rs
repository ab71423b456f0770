//! What the R package knows of the options, and their page of help.

use crate::described::{ORIGIN, keywords, literal, names_of, sentences, tasks, wrapped};
use imset::options::{Caller, Kind, Row, Task};
use itertools::Itertools;

const OPENING: &str = r#"\name{imset-options}
\alias{imset-options}
\title{Options of the Functions}
\description{
Options are named after the flags of the \command{imset} program, with underscores.
\code{max_parents = Inf} is no limit, and \code{\link{set.seed}} has no effect. The default of
\code{progress} is \code{getOption("imset.progress", interactive())}. The package has neither HiGHS
nor CBC.
}
\section{Knowledge from R}{\describe{
\item{\code{whitelist}, \code{blacklist}}{Arcs that the graph must and must not hold. An arc
  that is listed both ways is an edge, and the whitelist wins over the blacklist.}
\item{\code{tiers}}{A list of groups of names. No arc runs from a later one to an earlier one.}
}
They are added to the file that \code{knowledge} names.}
"#;

const CLOSING: &str = r#"\examples{
imset(mtcars[1:6], discrete = "cyl", score = "bic-cg", max_parents = Inf, threads = 2)
}
"#;

pub fn source() -> String {
    let paths = wrapped(&names_of(&[Kind::Input, Kind::Output]).join(", "), "  ");
    format!("# {ORIGIN}\n\npath_arguments <- c(\n{paths})\n")
}

pub fn page() -> String {
    let mut text = format!("% {ORIGIN}\n{OPENING}");
    for (heading, rows) in &keywords().chunk_by(|row| row.heading) {
        text += &format!("\\section{{{heading}}}{{\\describe{{\n{}}}}}\n", rows.map(item).join(""));
    }
    text + CLOSING
}

fn item(row: &Row) -> String {
    let code = |text: &str| format!("\\code{{{text}}}");
    let function = |task: Task| match task {
        Task::Solve => code("imset"),
        _ => code(&format!("imset_{}", task.name())),
    };
    let help = sentences(row, Caller::Package, |value| code(&literal(value))).replace('%', "\\%");
    let help =
        help.split('`').enumerate().map(|(i, s)| if i % 2 == 1 { code(s) } else { s.into() });
    let functions = tasks(row, Caller::Package).into_iter().map(function).join(", ");
    let words = wrapped(&format!("{} For {functions}.", help.collect::<String>()), "  ");
    format!("\\item{{{}}}{{\n{words}}}\n", code(row.setting.name()))
}
