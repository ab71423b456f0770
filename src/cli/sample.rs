//! `imset sample`.

use super::console;
use super::output::check_destination;
use crate::format::network::{read_network, to_bif};
use crate::format::table::write_table;
use crate::network::{Network, RandomShape, random_network};
use crate::run::{Error, Result, seeded, write_atomically};
use clap::builder::RangedU64ValueParser;
use rand::Rng;
use std::ops::RangeInclusive;
use std::path::{Path, PathBuf};

/// The size of the random networks in the RELAX paper's study.
const DEFAULT_VARIABLES: RangeInclusive<usize> = 15..=25;

/// Apart, so that a saved random network gives the same rows again under the same seed.
const ROW_STREAM: u64 = 0;
const NETWORK_STREAM: u64 = 1;

const EXAMPLES: &str = "Examples:
  imset sample alarm.bif --rows 5000 -o alarm.csv
  imset sample random --rows 1000 --seed 7 -o rows.csv --save-network truth.bif";

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A BIF or Hugin file, gzipped or not, or the word `random`
    network: PathBuf,
    /// How many rows to draw
    #[arg(long, value_name = "N", value_parser = within(1..=u32::MAX as u64))]
    rows: usize,
    /// Seed of the rows, and of a random network
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    /// The CSV file to write [default: standard output]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Also write the network, as BIF
    #[arg(long, value_name = "FILE")]
    save_network: Option<PathBuf>,
    #[command(flatten)]
    shape: ShapeArgs,
}

#[derive(clap::Args, Default, PartialEq)]
#[command(next_help_heading = "Random networks")]
struct ShapeArgs {
    /// How many variables [default: drawn from 15 to 25]
    #[arg(long, value_name = "N", value_parser = within(2..=200))]
    variables: Option<usize>,
    /// Most parents of any variable [default: 4]
    #[arg(long, value_name = "K", value_parser = within(1..=200))]
    max_parents: Option<usize>,
    /// Most children of any variable [default: 5]
    #[arg(long, value_name = "K", value_parser = within(1..=200))]
    max_children: Option<usize>,
    /// Most states of any variable [default: 5]
    #[arg(long, value_name = "K", value_parser = within(2..=1000))]
    max_states: Option<usize>,
}

fn within(range: RangeInclusive<u64>) -> RangedU64ValueParser<usize> {
    RangedU64ValueParser::new().range(range)
}

impl ShapeArgs {
    fn network(&self, seed: u64) -> Result<Network> {
        let random = &mut seeded(seed, NETWORK_STREAM);
        let shape = RandomShape {
            variables: self.variables.unwrap_or(random.random_range(DEFAULT_VARIABLES)),
            max_parents: self.max_parents.unwrap_or(4),
            max_children: self.max_children.unwrap_or(5),
            max_states: self.max_states.unwrap_or(5),
        };
        random_network(&shape, random)
    }
}

pub fn run(args: Args) -> Result<()> {
    let source = Some(args.network.as_path()).filter(|path| *path != Path::new("random"));
    if source.is_some() && args.shape != ShapeArgs::default() {
        return Err(Error::usage(
            "--variables, --max-parents, --max-children and --max-states are only for `random`",
        ));
    }
    let absolute = |path: &Option<PathBuf>| std::path::absolute(path.as_ref()?).ok();
    if args.output.is_some() && absolute(&args.output) == absolute(&args.save_network) {
        return Err(Error::usage("-o and --save-network name the same file"));
    }
    args.output
        .iter()
        .chain(&args.save_network)
        .try_for_each(|path| check_destination(path, source))?;

    let (network, note) = match source {
        Some(path) => read_network(path)?,
        None => (args.shape.network(args.seed)?, None),
    };
    note.into_iter().for_each(console::note);
    let table = network.sample(args.rows, &mut seeded(args.seed, ROW_STREAM))?;
    if let Some(path) = &args.save_network {
        let (text, notes) = to_bif(&network);
        notes.iter().for_each(console::note);
        write_atomically(path, |out| out.write_all(text.as_bytes()))?;
    }
    match &args.output {
        Some(path) => write_atomically(path, |out| write_table(&table, out)),
        None => match write_table(&table, &mut std::io::BufWriter::new(std::io::stdout().lock())) {
            Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => {
                Err(Error::in_file("standard output", error))
            }
            _ => Ok(()),
        },
    }
}
