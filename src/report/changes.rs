//! How another network differs from the result, each pair of variables counted once.

use crate::graph::{Difference, Pdag, differences};
use crate::outcome::{BeyondLimit, Outcome};
use itertools::Itertools;

#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Change {
    Added,
    Removed,
    Reversed,
    /// A line became an arrow.
    Directed,
    /// An arrow became a line.
    Opened,
}

impl Change {
    pub fn words(self) -> &'static str {
        match self {
            Self::Added => "added",
            Self::Removed => "removed",
            Self::Reversed => "reversed",
            Self::Directed => "given a direction",
            Self::Opened => "left without direction",
        }
    }
}

/// An edge as the other network has it; as the result has it if it is removed.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct ChangedEdge {
    pub change: Change,
    pub from: usize,
    pub to: usize,
    pub directed: bool,
}

/// What turns `result` into `other`, by kind.
pub fn changes(result: &Pdag, other: &Pdag) -> Vec<ChangedEdge> {
    let changed = differences(other, result).into_iter().map(|(a, b, difference)| {
        let change = match difference {
            Difference::Extra => Change::Added,
            Difference::Missing => Change::Removed,
            Difference::Orientation if result.has_line(a, b) => Change::Directed,
            Difference::Orientation if other.has_line(a, b) => Change::Opened,
            Difference::Orientation => Change::Reversed,
        };
        let holder = if change == Change::Removed { result } else { other };
        let (from, to) = if holder.has_arrow(b, a) { (b, a) } else { (a, b) };
        ChangedEdge { change, from, to, directed: !holder.has_line(a, b) }
    });
    changed.sorted().collect()
}

/// Such as `1 link added, 2 removed`, where `noun` is `link`.
pub fn tally(changes: &[ChangedEdge], noun: &str) -> String {
    let counts = changes.iter().map(|edge| edge.change).dedup_with_count().enumerate();
    let mut parts = counts.map(|(place, (count, change))| match place {
        0 => format!("{} {}", super::notation::counted(count, noun), change.words()),
        _ => format!("{count} {}", change.words()),
    });
    parts.join(", ")
}

/// What the parent limit costs.
pub struct LimitCost {
    pub gain: f64,
    /// The least parent limit that admits the better graph.
    pub parents_needed: usize,
    /// The essential graphs of the result and of the better graph.
    pub graphs: [Pdag; 2],
    pub changes: Vec<ChangedEdge>,
}

impl LimitCost {
    pub fn of(outcome: &Outcome) -> Option<Self> {
        let BeyondLimit { score, dag } = outcome.beyond_limit()?;
        // A direction that only an experiment gave to the result is no difference between them.
        let result = outcome.dag.as_ref().map(Pdag::essential)?;
        let better = Pdag::essential(dag);
        Some(Self {
            gain: score - outcome.score?,
            parents_needed: dag.families().map(|(_, parents)| parents.len()).max()?,
            changes: changes(&result, &better),
            graphs: [result, better],
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_pair_counts_once() {
        let (mut result, mut other) = (Pdag::empty(5), Pdag::empty(5));
        [(0, 1), (2, 1), (3, 2), (4, 0)].into_iter().for_each(|(a, b)| result.set_arrow(a, b));
        [(1, 0), (1, 2), (4, 3)].into_iter().for_each(|(a, b)| other.set_arrow(a, b));
        other.set_line(0, 4);
        let found = changes(&result, &other);
        assert_eq!(
            tally(&found, "edge"),
            "1 edge added, 1 removed, 2 reversed, 1 left without direction"
        );
        let ends = found.iter().map(|edge| (edge.from, edge.to, edge.directed)).collect_vec();
        assert_eq!(ends, [(4, 3, true), (3, 2, true), (1, 0, true), (1, 2, true), (0, 4, false)]);
    }
}
