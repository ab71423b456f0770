//! Rows drawn from a network.

mod files;
mod random;

pub use crate::network::Network;
pub use random::RandomNetwork;

use crate::data::Table;
use crate::format::network::rows::{RowWriter, unless_closed};
use crate::format::table::Destination;
use crate::network::{Plans, Sampler};
use crate::run::{Control, Error, Result, Setting, message, quoted, seeded};
use random::ROW_STREAM;
use std::io::{self, Write};
use std::path::Path;

/// The most cells that a sample may have: several gigabytes of text.
const MAX_CELLS: usize = 1_000_000_000;

/// Independent rows of a network. They are drawn as they are used, so writing them takes no memory.
#[derive(Debug, Clone)]
pub struct Sample<'a> {
    network: &'a Network,
    rows: usize,
    seed: u64,
}

/// The same seed gives the same rows, and a longer sample begins with a shorter one. They follow
/// what the network has been [set](Network::set) to and [given](Network::given).
///
/// ```
/// let control = imset::Control::default();
/// let network = imset::Network::read("models/garden.bif", &control)?;
/// let table = imset::sample(&network, 500, 1)?.to_table(&control)?;
/// assert_eq!((table.rows(), table.names()), (500, network.names()));
/// # Ok::<(), imset::Error>(())
/// ```
pub fn sample(network: &Network, rows: usize, seed: u64) -> Result<Sample<'_>> {
    // Only where the past is fixed is a row one step of the series.
    let (schema, dag) = (network.schema(), network.dag());
    let is_open = |&v: &usize| network.conditions.iter().all(|held| held.variable != v);
    if let Some(past) = dag.arcs().map(|arc| arc.0).filter(is_open).find(|&v| schema.is_lagged(v)) {
        return Err(Error::usage(message!(
            "this network says how the present follows from {}, but not how that arises: fix the \
             past with {}",
            quoted(&network.nodes[past].name),
            Setting::Given
        )));
    }
    match MAX_CELLS / network.nodes.len().max(1) {
        _ if rows == 0 => Err(Error::usage(message!("{} must be 1 or more", Setting::Rows))),
        most if rows > most => Err(Error::too_large(message!(
            "a sample of this network holds at most {most} rows: lower {}",
            Setting::Rows
        ))),
        _ => Ok(Sample { network, rows, seed }),
    }
}

impl Sample<'_> {
    /// The rows in memory, with the network's kinds and states. An ordinal has its levels as states.
    pub fn to_table(&self, control: &Control) -> Result<Table> {
        let cell_bytes =
            self.network.nodes.iter().map(|node| if node.is_measured() { 8 } else { 2 });
        if self.rows.saturating_mul(cell_bytes.sum()) > control.memory_limit() {
            return Err(Error::too_large(message!(
                "the sample does not fit: lower {}, or raise {}",
                Setting::Rows,
                Setting::MemoryLimit
            )));
        }
        self.network.draw_table(self.rows, &mut seeded(self.seed, ROW_STREAM), control)
    }

    /// Writes the rows as CSV. It ends without an error when the reader of a pipe has gone.
    pub fn write_csv(&self, out: &mut dyn Write, control: &Control) -> Result<()> {
        let (plans, random) = (Plans::new(self.network)?, &mut seeded(self.seed, ROW_STREAM));
        let sampler = Sampler::new(&plans, self.rows, random, control)?;
        unless_closed(self.write(sampler, out, b',', control))
    }

    /// Writes the rows in the format that the path names, as [`Table::save`] does.
    pub fn save(&self, path: impl AsRef<Path>, control: &Control) -> Result<()> {
        let destination = Destination::named(path.as_ref())?;
        let (plans, random) = (Plans::new(self.network)?, &mut seeded(self.seed, ROW_STREAM));
        let sampler = Sampler::new(&plans, self.rows, random, control)?;
        let written =
            destination.write(|out| self.write(sampler, out, destination.delimiter, control));
        written.or_else(|error| control.check("sampling").and(Err(error)))
    }

    fn write(
        &self,
        mut sampler: Sampler,
        out: &mut dyn Write,
        delimiter: u8,
        control: &Control,
    ) -> io::Result<()> {
        let mut writer = RowWriter::new(out, delimiter, &self.network.names())?;
        for _ in 0..self.rows {
            control.check("sampling").map_err(io::Error::other)?;
            let row = sampler.draw();
            for (variable, (node, &cell)) in self.network.nodes.iter().zip(row).enumerate() {
                match self.network.levels(variable) {
                    Some(levels) => writer.text(&levels[cell as usize - 1])?,
                    None if self.network.is_whole(variable) && cell.fract() == 0.0 => {
                        writer.whole_number(cell)?
                    }
                    None if node.is_measured() => writer.number(cell)?,
                    None => writer.text(&node.states[cell as usize])?,
                }
            }
            writer.end_row()?;
        }
        writer.finish()
    }
}
