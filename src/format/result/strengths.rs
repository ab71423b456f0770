//! A bootstrap's frequencies in the shape of bnlearn's `boot.strength`.

use crate::format::table::escape_cell;
use crate::outcome::Bootstrap;

/// CSV with a row for every ordered pair of variables.
pub fn to_strength_csv(bootstrap: &Bootstrap, names: &[String]) -> String {
    let mut writer = csv::Writer::from_writer(Vec::new());
    let rows = bootstrap.strengths.iter().map(|arc| {
        let [from, to] = [arc.from, arc.to].map(|end| escape_cell(&names[end]).into_owned());
        [from, to, arc.strength.to_string(), arc.direction.to_string()]
    });
    for row in
        std::iter::once(["from", "to", "strength", "direction"].map(String::from)).chain(rows)
    {
        writer.write_record(row).expect("writing to memory cannot fail");
    }
    let bytes = writer.into_inner().expect("writing to memory cannot fail");
    String::from_utf8(bytes).expect("the cells are text")
}
