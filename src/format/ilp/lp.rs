//! CPLEX's LP format, in the part of it that CBC, GLPK and HiGHS all read alike: the long section
//! names, short lines, and no constant in the objective.

use super::wording::{heading, named_rows, number};
use crate::exact::model::Model;
use std::io::{self, Write};

/// Some readers take no line over 255 characters.
const LINE_WIDTH: usize = 100;

pub fn write_lp(model: &Model, names: &[String], out: &mut dyn Write) -> io::Result<()> {
    heading(model).iter().try_for_each(|line| writeln!(out, "\\ {line}"))?;
    // Every column appears here, cost or none, so that solvers number them as the map does.
    let costs = model.columns.iter().map(|column| column.cost).enumerate();
    writeln!(out, "Minimize")?;
    write_sum(out, "loss", costs, names)?;
    writeln!(out, "\nSubject To")?;
    for (name, row) in named_rows(model) {
        write_sum(out, &name, row.terms.iter().copied(), names)?;
        writeln!(out, " {} {}", if row.is_equation { "=" } else { "<=" }, number(row.limit))?;
    }
    writeln!(out, "Bounds")?;
    let columns = model.columns.iter().zip(names);
    for (column, name) in columns.clone().filter(|(column, _)| !column.is_binary()) {
        writeln!(out, " 0 <= {name} <= {}", model.upper_bound(column))?;
    }
    writeln!(out, "Binary")?;
    for (_, name) in columns.filter(|(column, _)| column.is_binary()) {
        writeln!(out, " {name}")?;
    }
    writeln!(out, "End")
}

fn write_sum(
    out: &mut dyn Write,
    label: &str,
    terms: impl Iterator<Item = (usize, f64)>,
    names: &[String],
) -> io::Result<()> {
    let mut line = format!(" {label}:");
    for (position, (column, weight)) in terms.enumerate() {
        let sign = if weight < 0.0 { '-' } else { '+' };
        let factor = if weight.abs() == 1.0 { String::new() } else { number(weight.abs()) + " " };
        let term = format!(" {sign} {factor}{}", names[column]);
        if position > 0 && line.len() + term.len() > LINE_WIDTH {
            writeln!(out, "{}", std::mem::replace(&mut line, "  ".into()))?;
        }
        line += &term;
    }
    write!(out, "{line}")
}
