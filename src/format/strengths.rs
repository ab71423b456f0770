//! A bootstrap's frequencies in the shape of bnlearn's `boot.strength`.

use crate::format::network::rows::RowWriter;
use crate::outcome::Bootstrap;
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::io;

/// CSV with a row for every ordered pair of variables, also those that `bootstrap` does not list.
/// It is streamed, since a thousand variables have a million pairs.
pub fn write_strength_csv(
    bootstrap: &Bootstrap,
    names: &[String],
    out: &mut dyn io::Write,
) -> io::Result<()> {
    let listed: FxHashMap<_, _> =
        bootstrap.strengths.iter().map(|arc| ((arc.from, arc.to), arc)).collect();
    let header = ["from", "to", "strength", "direction"].map(String::from);
    let mut writer = RowWriter::new(out, b',', &header)?;
    for (from, to) in (0..names.len()).cartesian_product(0..names.len()).filter(|(a, b)| a != b) {
        let shares = listed.get(&(from, to)).map_or([0.0; 2], |arc| [arc.strength, arc.direction]);
        // With a decimal point, since bnlearn misreads a column that R took for whole numbers.
        let [strength, direction] = shares.map(|share| format!("{share:?}"));
        [&names[from], &names[to], &strength, &direction]
            .iter()
            .try_for_each(|c| writer.text(c))?;
        writer.end_row()?;
    }
    writer.finish()
}
