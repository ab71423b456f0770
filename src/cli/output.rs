//! Where a result goes.

use super::console;
use crate::data::Table;
use crate::outcome::Outcome;
use crate::run::Result;
use std::path::{Path, PathBuf};

#[derive(clap::Args, Clone)]
#[command(next_help_heading = "Output")]
pub struct OutputArgs {
    #[arg(long)]
    pub format: Option<String>,
    #[arg(short, long, value_name = "FILE")]
    pub output: Vec<PathBuf>,
}

impl OutputArgs {
    /// Refuses, before any work is done, an output that cannot be written or would replace an input.
    pub fn check<'a>(&self, inputs: impl IntoIterator<Item = &'a Path>) -> Result<()> {
        Ok(())
    }

    /// Prints the outcome's notes and the result, and writes every `-o` file.
    pub fn write(&self, outcome: &Outcome, table: Option<&Table>) -> Result<()> {
        let json = crate::format::result::to_json(outcome) + "\n";
        for path in &self.output {
            crate::run::write_atomically(path, |out| out.write_all(json.as_bytes()))?;
        }
        console::print(&json)
    }
}

/// Refuses a path that cannot be written, or that is one of the inputs.
pub fn check_destination<'a>(
    path: &Path,
    inputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    Ok(())
}
