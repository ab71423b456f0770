//! Column names that a person can read and every solver accepts, whatever the variables are called.

use crate::exact::model::{Column, Meaning};
use crate::graph::VarSet;
use crate::imset::Coordinate;
use itertools::Itertools;
use rustc_hash::FxHashSet;

/// With three parents, a whole name then stays under the limit below.
const LONGEST_STEM: usize = 16;
/// CBC takes names of up to 100 characters; this leaves room for a column's number.
const LONGEST_NAME: usize = 85;

/// `x.Child.from.Parent.Other`, `a.From.to.To`, `c.One.Two` and `o.Variable`.
pub fn column_names(columns: &[Column], variables: &[String]) -> Vec<String> {
    let stems = stems(variables);
    let list = |set: &VarSet| set.iter().map(|variable| &stems[variable]).join(".");
    let name = |(index, column): (usize, &Column)| {
        let name = match &column.meaning {
            Meaning::Family(child, parents) if parents.is_empty() => format!("x.{}", stems[*child]),
            Meaning::Family(child, parents) => {
                format!("x.{}.from.{}", stems[*child], list(parents))
            }
            Meaning::Imset(Coordinate::Arrow(from, to)) => {
                format!("a.{}.to.{}", stems[*from], stems[*to])
            }
            Meaning::Imset(Coordinate::Set(set)) => format!("c.{}", list(set)),
            Meaning::Position(variable) => format!("o.{}", stems[*variable]),
        };
        if name.len() > LONGEST_NAME { format!("{}..{index}", &name[..LONGEST_NAME]) } else { name }
    };
    columns.iter().enumerate().map(name).collect()
}

/// A distinct word of ASCII letters, digits and underscores for each variable.
fn stems(variables: &[String]) -> Vec<String> {
    let mut taken = FxHashSet::default();
    let stem = |variable: &String| {
        let ascii = deunicode::deunicode(variable);
        let words = ascii.split(|c: char| !c.is_ascii_alphanumeric());
        let mut plain = words.filter(|word| !word.is_empty()).join("_");
        plain.truncate(LONGEST_STEM);
        let mut stem = if plain.is_empty() { "v".into() } else { plain.clone() };
        let mut count = 1;
        while !taken.insert(stem.clone()) {
            count += 1;
            stem = format!("{plain}_{count}");
        }
        stem
    };
    variables.iter().map(stem).collect()
}
