//! A bootstrap's frequencies in the shape of bnlearn's `boot.strength`.

use crate::format::table::escape_cell;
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
    let names = names.iter().map(|name| escape_cell(name)).collect_vec();
    // Keeping the kind of error lets a closed pipe end the run quietly.
    let as_io = |error: csv::Error| match error.kind() {
        csv::ErrorKind::Io(cause) => io::Error::new(cause.kind(), error),
        _ => error.into(),
    };
    let mut writer = csv::Writer::from_writer(out);
    writer.write_record(["from", "to", "strength", "direction"]).map_err(as_io)?;
    for (from, to) in (0..names.len()).cartesian_product(0..names.len()).filter(|(a, b)| a != b) {
        let shares = listed.get(&(from, to)).map_or([0.0; 2], |arc| [arc.strength, arc.direction]);
        let [strength, direction] = shares.map(|share| share.to_string());
        writer.write_record([&*names[from], &*names[to], &strength, &direction]).map_err(as_io)?;
    }
    writer.flush()
}
