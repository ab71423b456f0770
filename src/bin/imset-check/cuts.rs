//! Cuts: inequalities Σ coefficient(family) ≤ limit over the families of a solution. Each is built
//! from its definition, and its limit is derived here.
//!
//! In `cut ID KIND LIMIT SET ; …`, the coefficient is 0 outside SET. These are the kinds:
//!
//! - `cluster` is followed by k. A family counts 1 if it has k or more parents in SET, and LIMIT is
//!   at least |SET| − k.
//! - `weights` is followed by triples: a place in SET, a bit mask of places, and a weight up to
//!   255. A family counts its child's largest weight whose mask holds only parents, or 0. LIMIT is
//!   at least the weight of the heaviest DAG on SET, which has at most 12 variables.
//! - `adjacency` is for a required pair. A family counts −1 if it has the other as a parent, and
//!   LIMIT is at least −1.

use super::lines::{Result, Words};
use super::problem::{Family, Problem};

/// A table has an entry for each member and subset of the members.
const MOST_IN_TABLE: usize = 12;

pub struct Cut {
    /// Only these variables' families count, and only their parents among these.
    members: Vec<usize>,
    shape: Shape,
    pub limit: i32,
}

enum Shape {
    /// 1 for a family with at least this many parents among the members.
    AtLeast(usize),
    /// By member, and then by the mask of its parents among the members.
    Table(Vec<i16>),
}

impl Cut {
    pub fn read(words: &mut Words, problem: &Problem) -> Result<Self> {
        let (kind, limit): (String, i32) = (words.parse()?, words.parse()?);
        let members = words.set(problem.variables())?;
        let (shape, most) = match (kind.as_str(), &members[..]) {
            // The first k members in a topological order have fewer than k parents among the members.
            ("cluster", _) => {
                let k = words.below(members.len() + 1)?;
                (Shape::AtLeast(k), (members.len() - k) as i32)
            }
            // −1 for having the other as a parent, which one of the two must.
            ("adjacency", [a, b]) if problem.neighbours[*a].contains(b) => {
                (Shape::Table(vec![0, 0, -1, -1, 0, -1, 0, -1]), -1)
            }
            ("adjacency", _) => return Err("no such adjacency is required".into()),
            ("weights", _) if members.len() <= MOST_IN_TABLE => {
                let table = read_weights(words, members.len())?;
                let most = heaviest_dag(&table, members.len());
                (Shape::Table(table), most)
            }
            _ => {
                return Err(format!("there is no `{kind:.20}` cut on {} variables", members.len()));
            }
        };
        match limit >= most {
            true => Ok(Self { members, shape, limit }),
            false => Err(format!(
                "the cut is not valid: its limit is {limit}, and a DAG may reach {most}"
            )),
        }
    }

    /// No less than the size of the limit, plus that of any solution's left side.
    pub fn size(&self) -> i128 {
        let largest = if let Shape::Table(_) = self.shape { u8::MAX.into() } else { 1 };
        i128::from(self.limit).abs() + largest * self.members.len() as i128
    }

    /// Takes `dual` times each family's coefficient from the number beside it. `scores` is by variable.
    pub fn subtract(&self, dual: i128, scores: &mut [Vec<(&Family, i128)>]) {
        // Summed over a family's parents, these give their number or their mask.
        let mut shares = vec![0; scores.len()];
        for (place, &member) in self.members.iter().enumerate() {
            shares[member] = if let Shape::Table(_) = self.shape { 1 << place } else { 1 };
        }
        for (place, &member) in self.members.iter().enumerate() {
            for (family, score) in &mut scores[member] {
                let key: usize = family.parents.iter().map(|&parent| shares[parent]).sum();
                let coefficient = match &self.shape {
                    Shape::AtLeast(k) => i16::from(key >= *k),
                    Shape::Table(table) => table[(place << self.members.len()) + key],
                };
                *score -= dual * i128::from(coefficient);
            }
        }
    }
}

/// Reads triples of a member's place, a mask and a weight. A family weighs the most that is given
/// to a subset of its parents, so a weight never falls as parents are added.
fn read_weights(words: &mut Words, size: usize) -> Result<Vec<i16>> {
    let mut table = vec![0; size << size];
    while !words.is_empty() {
        let entry = (words.below(size)? << size) + words.below(1 << size)?;
        table[entry] = table[entry].max(words.parse::<u8>()?.into());
    }
    for bit in (0..size).map(|place| 1 << place) {
        for entry in (0..table.len()).filter(|entry| entry & bit != 0) {
            table[entry] = table[entry].max(table[entry ^ bit]);
        }
    }
    Ok(table)
}

/// In a DAG on a set some member comes last, and it weighs the most with all the others as parents.
fn heaviest_dag(table: &[i16], size: usize) -> i32 {
    let mut heaviest = vec![0; 1 << size];
    for set in 1..1 << size {
        for last in (0..size).filter(|last| set >> last & 1 == 1) {
            let others = set ^ 1 << last;
            let weight = heaviest[others] + i32::from(table[(last << size) + others]);
            heaviest[set] = heaviest[set].max(weight);
        }
    }
    heaviest[(1 << size) - 1]
}
