//! `imset scores`.

use super::args::{ConstraintArgs, DEFAULT_MAX_PARENTS, RunArgs, ScoreArgs};
use super::console;
use super::output::check_destination;
use super::table_args::TableArgs;
use crate::format::jkl;
use crate::run::{Error, ErrorKind, Result, Stop, write_atomically};
use crate::score::{Request, score_families};
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  imset scores survey.csv -o survey.jkl               score once, then `imset solve survey.jkl`
  imset scores survey.csv --no-prune -o all.jkl       every parent set, for later constraints";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// The table
    data: PathBuf,
    /// The file to write [default: standard output]
    #[arg(short, long, value_name = "F.jkl")]
    output: Option<PathBuf>,
    /// Keep the parent sets that no optimum needs, too
    #[arg(long)]
    no_prune: bool,
    #[command(flatten)]
    score: ScoreArgs,
    #[command(flatten)]
    constraints: ConstraintArgs,
    #[command(flatten)]
    run: RunArgs,
    #[command(flatten)]
    table: TableArgs,
}

pub fn run(args: Args) -> Result<()> {
    let control = args.run.start()?;
    if let Some(path) = &args.output {
        let inputs = args.table.files().chain([args.data.as_path()]);
        check_destination(path, inputs.chain(args.constraints.knowledge.as_deref()))?;
    }
    let table = args.table.read_table(&args.data, &control)?;
    let max_parents = args.constraints.max_parents_or(Some(DEFAULT_MAX_PARENTS));
    let knowledge = args.constraints.read_knowledge(&table.names(), max_parents)?;
    let request = Request {
        function: args.score.function(),
        max_parents,
        knowledge: &knowledge,
        margin: if args.no_prune { f64::INFINITY } else { 0.0 },
        children: None,
    };
    let candidates = score_families(&table, &request, &control)?;
    if let Some(stop) = candidates.cut_short {
        return Err(unfinished(stop));
    }
    match &args.output {
        Some(path) => write_atomically(path, |out| jkl::write(&candidates, out)),
        None => {
            let mut text = Vec::new();
            jkl::write(&candidates, &mut text).map_err(Error::internal)?;
            console::print(&String::from_utf8_lossy(&text))
        }
    }
}

/// A score file cannot say that it is partial, and a solver would call its best graph optimal.
fn unfinished(stop: Stop) -> Error {
    let (cause, remedy) = match stop {
        Stop::TimeLimit => ("reached the time limit", "; raise it or lower --max-parents"),
        Stop::MemoryLimit => ("reached the memory limit", "; raise it or lower --max-parents"),
        Stop::Interrupted => ("was interrupted", ""),
    };
    let message = format!("scoring {cause}, and a partial score file is not written{remedy}");
    Error::new(ErrorKind::Stopped, message)
}
