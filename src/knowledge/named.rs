//! Knowledge as the user states it, before there are variables to check it against.

use super::{Statement, Tier};
use itertools::Itertools;

/// What only Tetrad's format can state of a tier, as a result spells it.
pub const NO_EDGES_WITHIN: &str = " # no edges within it";
pub const CAUSES_ONLY_NEXT: &str = " # causes only the next tier";

/// Arcs and edges that a network must or must not have, and an order of its variables in tiers.
///
/// It is checked when it meets the data: an unknown name is an error, as are statements that no DAG
/// can keep together. A name that no variable has is a pattern if it holds `*` for any text, or `?` for
/// one character.
///
/// ```
/// let knowledge = imset::Knowledge::default()
///     .require_arc("smoking", "cancer")
///     .tier(1, ["age", "sex"])
///     .tier(2, ["smoking"]);
/// assert_eq!(knowledge.statements()[1], "tier 1: age, sex");
/// ```
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Knowledge {
    /// The file that it was read from, if any.
    pub(crate) file: Option<String>,
    pub(crate) dialect: Dialect,
    pub(crate) entries: Vec<Entry>,
}

#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Dialect {
    #[default]
    Native,
    /// `_` or `.` may stand for a blank, and tiers and prohibitions may name absent variables.
    Tetrad,
}

#[derive(Debug, Clone, PartialEq)]
pub struct Entry {
    pub claim: Claim,
    /// Its line in the file, and that line's text. `None` for one that a program added.
    pub written: Option<(usize, String)>,
}

/// The words between two commas: one name whose quotes were left off or, failing that, a name each.
pub type Mention = Vec<String>;

#[derive(Debug, Clone, PartialEq)]
pub enum Claim {
    /// About every pair of one from `from` and one from `to`.
    Edges { required: bool, link: Link, from: Vec<Mention>, to: Vec<Mention> },
    /// A tier, whose members are yet to be numbered.
    Tier(Tier, Vec<Mention>),
}

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Link {
    Arc,
    Adjacency,
}

impl Link {
    pub fn requirement(self, a: usize, b: usize) -> Statement {
        match self {
            Self::Arc => Statement::RequireArc(a, b),
            Self::Adjacency => Statement::RequireAdjacency(a, b),
        }
    }
}

impl Knowledge {
    /// The DAG has the arc `from → to`.
    #[must_use]
    pub fn require_arc(self, from: impl AsRef<str>, to: impl AsRef<str>) -> Self {
        self.with(Claim::pair(true, Link::Arc, from.as_ref(), to.as_ref()))
    }

    /// The DAG lacks the arc `from → to`. Its reverse stays possible.
    #[must_use]
    pub fn forbid_arc(self, from: impl AsRef<str>, to: impl AsRef<str>) -> Self {
        self.with(Claim::pair(false, Link::Arc, from.as_ref(), to.as_ref()))
    }

    /// The two are adjacent, either way round.
    #[must_use]
    pub fn require_edge(self, a: impl AsRef<str>, b: impl AsRef<str>) -> Self {
        self.with(Claim::pair(true, Link::Adjacency, a.as_ref(), b.as_ref()))
    }

    /// The two are not adjacent.
    #[must_use]
    pub fn forbid_edge(self, a: impl AsRef<str>, b: impl AsRef<str>) -> Self {
        self.with(Claim::pair(false, Link::Adjacency, a.as_ref(), b.as_ref()))
    }

    /// No arc goes from a tier of higher rank to one of lower. Variables in no tier are free.
    #[must_use]
    pub fn tier(self, rank: i64, members: impl IntoIterator<Item = impl AsRef<str>>) -> Self {
        let members = members.into_iter().map(|name| vec![name.as_ref().into()]).collect();
        self.with(Claim::Tier(Tier { rank, ..Tier::default() }, members))
    }

    /// Whether it states nothing.
    pub fn is_empty(&self) -> bool {
        self.entries.is_empty()
    }

    /// Each statement, tiers included, as a knowledge file spells it.
    pub fn statements(&self) -> Vec<String> {
        self.entries.iter().map(|entry| entry.claim.spelled()).collect()
    }

    fn with(mut self, claim: Claim) -> Self {
        self.entries.push(Entry { claim, written: None });
        self
    }
}

impl Claim {
    pub fn pair(required: bool, link: Link, from: &str, to: &str) -> Self {
        Self::Edges { required, link, from: vec![vec![from.into()]], to: vec![vec![to.into()]] }
    }

    pub fn spelled(&self) -> String {
        let list = |mentions: &[Mention]| {
            mentions.iter().map(|words| words.iter().map(|word| quoted(word)).join(" ")).join(", ")
        };
        match self {
            Self::Edges { required, link, from, to } => {
                let verb = if *required { "require" } else { "forbid" };
                let mark = if *link == Link::Arc { "->" } else { "--" };
                format!("{verb} {} {mark} {}", list(from), list(to))
            }
            Self::Tier(tier, members) => {
                let within = if tier.no_edges_within { NO_EDGES_WITHIN } else { "" };
                let next = if tier.causes_only_next { CAUSES_ONLY_NEXT } else { "" };
                format!("tier {}: {}{within}{next}", tier.rank, list(members))
            }
        }
    }
}

fn quoted(name: &str) -> String {
    if !name.is_empty() && name.chars().all(|c| c.is_alphanumeric() || "_.*?".contains(c)) {
        return name.into();
    }
    format!("\"{}\"", name.replace('\\', "\\\\").replace('"', "\\\""))
}
