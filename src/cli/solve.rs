//! `imset solve`.

use crate::run::Result;

#[derive(clap::Args)]
pub struct Args {}

pub fn run(args: Args) -> Result<()> {
    todo!()
}
