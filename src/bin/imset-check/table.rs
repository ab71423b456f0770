//! Reading the table. Each of its columns must be a variable or have a role, and only one.

use super::claim::{Claim, shown};
use super::lines::{self, Result};
use std::collections::HashMap;
use std::path::Path;

/// The columns that describe the rows, as the user names them.
pub struct Roles {
    pub counts: Option<String>,
    pub weights: Option<String>,
    pub interventions: Option<String>,
    pub cluster: Option<String>,
    /// Whether the user states any of the question. If not, the certificate's roles hold.
    pub are_stated: bool,
}

pub struct Table {
    /// By variable, and then by row: a measurement, or the number of a state.
    pub columns: Vec<Vec<f64>>,
    pub weights: Vec<f64>,
    /// By row: the variables that were set from outside. The row says nothing of their parents.
    pub set: Vec<Vec<usize>>,
    /// By variable: whether all its cells are numbers.
    pub is_numeric: Vec<bool>,
    /// What only the certificate says of it.
    pub assumed: Vec<String>,
}

/// Where each thing is in a row.
struct Layout {
    names: Vec<String>,
    variables: Vec<usize>,
    weights: Option<usize>,
    interventions: Option<usize>,
}

impl Layout {
    fn new(heading: &csv::StringRecord, claim: &Claim, roles: &Roles) -> Result<Self> {
        let names = Vec::from_iter(heading.iter().map(|name| unescaped(name).to_string()));
        let places = HashMap::<&String, usize>::from_iter(names.iter().zip(0..));
        if let Some(column) = (0..names.len()).find(|&column| places[&names[column]] != column) {
            return Err(format!("two columns are called {}", shown(&names[column])));
        }
        let find = |name: &String| {
            places.get(name).copied().ok_or_else(|| format!("there is no column {}", shown(name)))
        };
        let advice = |cause| format!("{cause}: give the table as --save-table writes it");
        let variables = claim.variables.iter().map(|variable| find(&variable.name).map_err(advice));
        let variables: Vec<usize> = variables.collect::<Result<_>>()?;
        let place = |stated: Option<&String>, given: Option<usize>| match given {
            _ if roles.are_stated => stated.map(find).transpose(),
            Some(column) if column >= names.len() => {
                Err("the certificate has weights or interventions that the table lacks".into())
            }
            _ => Ok(given),
        };
        let weights = place(roles.counts.as_ref().or(roles.weights.as_ref()), claim.weights)?;
        let interventions = place(roles.interventions.as_ref(), claim.interventions)?;
        let cluster = place(roles.cluster.as_ref(), None)?;

        let mut uses = vec![0; names.len()];
        let described = [weights, interventions, cluster].into_iter().flatten();
        described.chain(variables.iter().copied()).for_each(|column| uses[column] += 1);
        match uses.iter().zip(&names).find(|(uses, _)| **uses != 1) {
            None => Ok(Self { names, variables, weights, interventions }),
            Some((0, name)) => Err(format!(
                "column {} is not accounted for: it is no variable of the certificate, and no \
                 --counts, --weights, --interventions or --cluster names it",
                shown(name)
            )),
            Some((_, name)) => Err(format!("column {} has two roles", shown(name))),
        }
    }
}

/// A saved table has an apostrophe before text that a spreadsheet would run as a formula.
fn unescaped(cell: &str) -> &str {
    let bare = cell.trim_start_matches('\'').trim_start();
    let is_harmless = matches!(bare, "+" | "-") || as_number(bare).is_some();
    let is_formula = bare.starts_with(['=', '+', '-', '@']) && !is_harmless;
    cell.strip_prefix('\'').filter(|_| is_formula).unwrap_or(cell)
}

fn as_number(cell: &str) -> Option<f64> {
    cell.parse().ok().filter(|number: &f64| number.is_finite())
}

impl Table {
    pub fn read(path: &Path, claim: &Claim, roles: &Roles) -> Result<Self> {
        claim.score.as_ref().ok_or("the certificate was not made from a table")?;
        let file = path.to_string_lossy().to_lowercase();
        let has_tabs =
            [".tsv", ".tab"].iter().any(|end| file.trim_end_matches(".gz").ends_with(end));
        let mut reader = csv::ReaderBuilder::new()
            .delimiter(if has_tabs { b'\t' } else { b',' })
            .from_reader(lines::open(path)?);
        let layout =
            Layout::new(reader.headers().map_err(|error| error.to_string())?, claim, roles)?;
        let count = claim.variables.len();
        let (mut columns, mut is_numeric) = (vec![Vec::new(); count], vec![true; count]);
        let (mut weights, mut set) = (Vec::new(), Vec::new());
        let mut states = vec![HashMap::new(); count];
        for record in reader.records() {
            let record = record.map_err(|error| error.to_string())?;
            let line = record.position().map_or(0, csv::Position::line);
            let fault = |column: usize, cause: &str| {
                format!("line {line}: column {} {cause}", shown(&layout.names[column]))
            };
            let number =
                |column| as_number(&record[column]).ok_or_else(|| fault(column, "is not a number"));
            let weight = layout.weights.map_or(Ok(1.0), |column| match number(column)? {
                ..0.0 => Err(fault(column, "has a negative weight")),
                count if roles.counts.is_some() && count.fract() != 0.0 => {
                    Err(fault(column, "is not a whole number"))
                }
                weight => Ok(weight),
            })?;
            if weight == 0.0 {
                continue;
            }
            weights.push(weight);
            for (v, &column) in layout.variables.iter().enumerate() {
                let (cell, seen) = (&record[column], &mut states[v]);
                if claim.variables[v].states == 0 {
                    columns[v].push(number(column)?);
                    continue;
                }
                if !seen.contains_key(cell) {
                    is_numeric[v] &= as_number(cell).is_some();
                    seen.insert(cell.to_string(), seen.len() as f64);
                }
                if seen.len() > claim.variables[v].states {
                    let cause = "has more states than the certificate declares: give the table as \
                                 --save-table writes it";
                    return Err(fault(column, cause));
                }
                columns[v].push(seen[cell]);
            }
            set.push(layout.interventions.map_or(Ok(Vec::new()), |column| {
                let names = unescaped(&record[column]).split_terminator(';');
                let found: Result<_> = names.map(|name| claim.find(name)).collect();
                found.map_err(|_| fault(column, "names no variable"))
            })?);
        }
        if roles.weights.is_some() {
            scale_to_effective_size(&mut weights);
        }

        let mut assumed = Vec::new();
        let taken = [(layout.weights, "weights"), (layout.interventions, "interventions")];
        for (column, role) in taken.into_iter().filter(|_| !roles.are_stated) {
            let name = column.map(|column| shown(&layout.names[column]));
            assumed
                .extend(name.map(|name| format!("column {name} is no variable, but the {role}")));
        }
        for (variable, seen) in claim.variables.iter().zip(states) {
            let (name, declared, seen) = (shown(&variable.name), variable.states, seen.len());
            if seen < declared {
                assumed
                    .push(format!("{name} has {declared} states, of which the rows show {seen}"));
            }
        }
        Ok(Self { columns, weights, set, is_numeric, assumed })
    }
}

/// Survey weights sum to (Σw)²/Σw², after Kish. Those of a saved table do so already, and keep their bits.
fn scale_to_effective_size(weights: &mut [f64]) {
    let largest = weights.iter().copied().fold(0.0, f64::max);
    let sum = |power| weights.iter().map(|weight| (weight / largest).powi(power)).sum::<f64>();
    let top = sum(1) / sum(2);
    if (top / largest - 1.0).abs() > 4.0 * f64::EPSILON * weights.len() as f64 {
        weights.iter_mut().for_each(|weight| *weight = *weight / largest * top);
    }
}
