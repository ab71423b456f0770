//! `imset merge`.

use super::output::{Format, OutputArgs, check_destination};
use super::scores::{check_extension, write_scores};
use crate::format::shard::{Merged, merge};
use crate::run::{Error, Result};
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  imset merge scores-*.shard -o survey.jkl             the shards of `imset scores`
  imset merge boot-*.shard -o boot.json -o boot.csv    the shards of `imset bootstrap`";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// Every shard of one job, in any order
    #[arg(required = true)]
    shards: Vec<PathBuf>,
    #[command(flatten)]
    output: OutputArgs,
}

pub fn run(Args { shards, output }: Args) -> Result<()> {
    let inputs = || shards.iter().map(PathBuf::as_path);
    match merge(&shards)? {
        Merged::Bootstrap(outcome) => {
            output.check(inputs())?;
            output.check_without_table()?;
            output.write(&outcome, None)
        }
        Merged::Scores(_) if output.format != Format::Text => {
            Err(Error::usage("these shards hold local scores, so --format does not apply"))
        }
        Merged::Scores(scores) if output.output.is_empty() => write_scores(&scores, None),
        Merged::Scores(scores) => output.output.iter().try_for_each(|path| {
            check_destination(path, inputs())?;
            check_extension(path)?;
            write_scores(&scores, Some(path))
        }),
    }
}
