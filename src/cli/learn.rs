//! `imset learn`.

use crate::run::Result;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(args: Args) -> Result<()> {
    todo!()
}

#[derive(clap::Args)]
pub struct RelaxArgs {}

pub fn run_relax(args: RelaxArgs) -> Result<()> {
    todo!()
}
