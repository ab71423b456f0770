//! Free MPS. It minimises and has no OBJSENSE section, which CBC ignores and GLPK rejects.

use super::wording::{heading, named_rows, number};
use crate::exact::model::Model;
use itertools::Itertools;
use std::io::{self, Write};

pub fn write_mps(model: &Model, names: &[String], out: &mut dyn Write) -> io::Result<()> {
    heading(model).iter().try_for_each(|line| writeln!(out, "* {line}"))?;
    // Without the word FREE, CBC reads short names by their position in the line.
    writeln!(out, "NAME imset FREE\nROWS\n N loss")?;
    let rows = named_rows(model).collect_vec();
    let mut entries = vec![Vec::new(); model.columns.len()];
    for (name, row) in &rows {
        writeln!(out, " {} {name}", if row.is_equation { 'E' } else { 'L' })?;
        row.terms.iter().for_each(|&(column, weight)| entries[column].push((name, weight)));
    }
    writeln!(out, "COLUMNS")?;
    let columns = model.columns.iter().zip(names);
    for (is_binary, run) in
        &columns.clone().zip(&entries).chunk_by(|((column, _), _)| column.is_binary())
    {
        if is_binary {
            writeln!(out, " MARKER 'MARKER' 'INTORG'")?;
        }
        for ((column, name), entries) in run {
            writeln!(out, " {name} loss {}", number(column.cost))?;
            for (row, weight) in entries {
                writeln!(out, " {name} {row} {}", number(*weight))?;
            }
        }
        if is_binary {
            writeln!(out, " MARKER 'MARKER' 'INTEND'")?;
        }
    }
    writeln!(out, "RHS")?;
    for (name, row) in rows.iter().filter(|(_, row)| row.limit != 0.0) {
        writeln!(out, " limit {name} {}", number(row.limit))?;
    }
    writeln!(out, "BOUNDS")?;
    for (column, name) in columns {
        writeln!(out, " UP bound {name} {}", model.upper_bound(column))?;
    }
    writeln!(out, "ENDATA")
}
