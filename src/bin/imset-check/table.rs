//! Reading the table. Each of its columns must be a variable or have a role, and only one.

use super::cells::{Cells, Kind, as_number, distinct, unescaped};
use super::claim::{Claim, listed, shown};
use super::lines::{self, Result};
use super::recipe::Place;
use std::collections::HashMap;
use std::io::{BufRead, Cursor, Read};
use std::path::Path;

/// The columns that are no variables, as the user names them.
pub struct Roles {
    pub counts: Option<String>,
    pub weights: Option<String>,
    pub interventions: Option<String>,
    pub cluster: Option<String>,
    pub excluded: Vec<String>,
    /// Whether the user states any of the question. If not, the certificate's roles hold.
    pub are_stated: bool,
}

pub struct Table {
    /// By variable, and then by row: a measurement, or the number of a state.
    pub columns: Vec<Vec<f64>>,
    /// The same for the bins of each measurement, if the score needs them.
    pub bins: Vec<Option<Vec<f64>>>,
    pub weights: Vec<f64>,
    /// By row: the variables that were set from outside. The row says nothing of their parents.
    pub set: Vec<Vec<usize>>,
    pub kinds: Vec<Kind>,
    /// What was confirmed of it, and what only the certificate says.
    pub computed: Vec<String>,
    pub assumed: Vec<String>,
}

/// Where each thing is in a row.
struct Layout {
    names: Vec<String>,
    variables: Vec<usize>,
    weights: Option<usize>,
    interventions: Option<usize>,
    /// The roles that only the certificate gives.
    assumed: Vec<String>,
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
        let (recipe, mut assumed) = (&claim.recipe, Vec::new());
        let mut assume = |column: usize, role: &str| {
            assumed.push(format!("column {} is no variable, but {role}", shown(&names[column])));
        };
        let mut place = |stated: Option<&String>, given: &Option<Place>, role| {
            let found = match given.as_ref().filter(|_| !roles.are_stated) {
                None => return stated.map(find).transpose(),
                Some(Place::At(column)) => Some(*column).filter(|&column| column < names.len()),
                Some(Place::Named(name)) => find(name).ok(),
            };
            let column =
                found.ok_or("the certificate has weights or interventions that the table lacks")?;
            assume(column, role);
            Ok(found)
        };
        let weights = roles.counts.as_ref().or(roles.weights.as_ref());
        let weights = place(weights, &recipe.weights, "the weights")?;
        let interventions =
            place(roles.interventions.as_ref(), &recipe.interventions, "the interventions")?;
        let cluster = roles.cluster.as_ref().map(find).transpose()?;

        let mut uses = vec![0; names.len()];
        let described = [weights, interventions, cluster].into_iter().flatten();
        // A saved table lacks the columns that were left out.
        let excluded = roles.excluded.iter().flat_map(find);
        described
            .chain(excluded)
            .chain(variables.iter().copied())
            .for_each(|column| uses[column] += 1);
        for (column, name) in names.iter().enumerate() {
            match uses[column] {
                1 => {}
                0 if recipe.subjects.as_ref() == Some(name) => assume(column, "the subjects"),
                0 if name.is_empty() || recipe.unused.contains(name) => {
                    assume(column, "is left out")
                }
                0 => {
                    return Err(format!(
                        "column {} is not accounted for: it is no variable of the certificate, and \
                         no --counts, --weights, --interventions, --cluster or --exclude names it",
                        shown(name)
                    ));
                }
                _ => return Err(format!("column {} has two roles", shown(name))),
            }
        }
        Ok(Self { names, variables, weights, interventions, assumed })
    }
}

/// With the delimiter under which the first line names the most variables.
fn open(path: &Path, claim: &Claim) -> Result<csv::Reader<impl Read + use<>>> {
    let (mut input, mut first) = (lines::open(path)?, Vec::new());
    input.read_until(b'\n', &mut first).map_err(|error| format!("cannot read: {error}"))?;
    let split_at = |delimiter: u8| {
        let mut builder = csv::ReaderBuilder::new();
        builder.delimiter(delimiter);
        builder
    };
    let known = |delimiter: &u8| {
        let mut reader = split_at(*delimiter).from_reader(&first[..]);
        reader
            .headers()
            .into_iter()
            .flatten()
            .filter(|name| claim.find(unescaped(name)).is_ok())
            .count()
    };
    let delimiter = b";\t,".iter().copied().max_by_key(known).unwrap_or(b',');
    Ok(split_at(delimiter).from_reader(Cursor::new(first).chain(input)))
}

impl Table {
    /// The rows as they are written, with NaN for the gaps that the certificate accounts for.
    pub fn read(path: &Path, claim: &Claim, roles: &Roles) -> Result<Self> {
        let mut reader = open(path, claim)?;
        let layout =
            Layout::new(reader.headers().map_err(|error| error.to_string())?, claim, roles)?;
        let count = claim.variables.len();
        let mut cells = Vec::from_iter((0..count).map(|variable| Cells::new(claim, variable)));
        let (mut weights, mut set) = (Vec::new(), Vec::new());
        for record in reader.records() {
            let record = record.map_err(|error| error.to_string())?;
            let line = record.position().map_or(0, csv::Position::line);
            let fault = |column: usize, cause: &str| {
                format!("line {line}: column {} {cause}", shown(&layout.names[column]))
            };
            let weight =
                layout.weights.map_or(Ok(1.0), |column| match as_number(&record[column]) {
                    None => Err(fault(column, "is not a number")),
                    Some(..0.0) => Err(fault(column, "has a negative weight")),
                    Some(count) if roles.counts.is_some() && count.fract() != 0.0 => {
                        Err(fault(column, "is not a whole number"))
                    }
                    Some(weight) => Ok(weight),
                })?;
            if weight == 0.0 {
                continue;
            }
            weights.push(weight);
            for (own, &column) in cells.iter_mut().zip(&layout.variables) {
                own.push(&record[column]).map_err(|cause| fault(column, &cause))?;
            }
            set.push(layout.interventions.map_or(Ok(Vec::new()), |column| {
                let names = unescaped(&record[column]).split_terminator(';');
                let found: Result<_> = names.map(|name| claim.find(name)).collect();
                found.map_err(|_| fault(column, "names no variable"))
            })?);
        }
        if roles.weights.is_some() || !roles.are_stated && claim.recipe.is_survey {
            scale_to_effective_size(&mut weights);
        }

        let (mut columns, mut kinds, mut assumed) = (Vec::new(), Vec::new(), layout.assumed);
        for (variable, own) in cells.into_iter().enumerate() {
            let name = listed(&claim.variables, &[variable]);
            let column = own.finish().map_err(|cause| format!("column {name} {cause}"))?;
            let declared = claim.variables[variable].states;
            let seen = distinct(&column.values, declared);
            assumed.extend(column.assumed);
            if seen < declared {
                assumed
                    .push(format!("{name} has {declared} states, of which the rows show {seen}"));
            }
            columns.push(column.values);
            kinds.push(column.kind);
        }
        let bins = vec![None; count];
        Ok(Self { columns, bins, weights, set, kinds, computed: Vec::new(), assumed })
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
