//! What the reader tells the user.

use crate::data::names::cited;
use crate::data::{Column, Decision, DecisionKind};
use crate::run::{Message, Setting, advice, message};
use itertools::Itertools;
use rustc_hash::FxHasher;
use std::hash::{Hash, Hasher};

/// Text with more states than this is more likely dates or places than a scale.
const MANY_STATES: usize = 100;
/// Names in one line. The decision itself lists them all.
const NAMES_SHOWN: usize = 40;

#[derive(Clone, Default)]
pub struct Notices(Vec<Decision>);

impl Notices {
    pub fn add(&mut self, kind: DecisionKind, columns: &[&String], message: impl Into<Message>) {
        let columns = columns.iter().map(|&name| name.clone()).collect();
        self.0.push(Decision { kind, columns, message: message.into() });
    }

    pub fn append(&mut self, later: Self) {
        self.0.extend(later.0);
    }

    pub fn about_file(&mut self, kind: DecisionKind, message: impl Into<Message>) {
        self.add(kind, &[], message);
    }

    /// The message follows the column's name.
    pub fn about(&mut self, kind: DecisionKind, name: &String, message: impl Into<Message>) {
        self.add(kind, &[name], message!("{} {}", cited(name), message));
    }

    /// The message is followed by the columns' names; nothing is said if there are none.
    pub fn about_all(
        &mut self,
        kind: DecisionKind,
        names: &[&String],
        message: impl Into<Message>,
    ) {
        if !names.is_empty() {
            let listed =
                Message::join(names.iter().take(NAMES_SHOWN).map(|name| cited(name)), ", ");
            let more = match names.len().saturating_sub(NAMES_SHOWN) {
                0 => String::new(),
                more => format!(" and {more} more"),
            };
            self.add(kind, names, message!("{}: {}{more}", message, listed));
        }
    }

    /// Points out finished columns that add nothing or may mislead.
    pub fn review(&mut self, columns: &[Column]) {
        let (constant, mut varying): (Vec<_>, Vec<_>) =
            columns.iter().partition(|c| c.is_constant());
        varying.retain(|column| !column.is_measured());
        let names = constant.iter().map(|column| &column.name).collect_vec();
        self.about_all(DecisionKind::Constant, &names, "one state only, so isolated in the graph");
        for column in varying.iter().filter(|column| column.arity() > MANY_STATES) {
            let remedy = message!(
                "{} leaves it out, and {} can merge them",
                Setting::Exclude,
                Setting::Columns
            );
            let message = message!("has {} states", column.arity()).advise(remedy);
            self.about(DecisionKind::ManyStates, &column.name, message);
        }
        for column in &varying {
            let alike = column.states.iter().into_group_map_by(|state| plain_spelling(state));
            let pairs = alike.values().flat_map(|group| group.iter().tuple_windows());
            // A difference of case alone has its own warning.
            if let Some((a, b)) = pairs.filter(|(a, b)| a.to_lowercase() != b.to_lowercase()).min()
            {
                let message = message!("has both {} and {}, as two states", cited(a), cited(b));
                let remedy = message!("{} can merge them", Setting::Columns);
                self.about(DecisionKind::Spelling, &column.name, message.advise(remedy));
            }
        }
        let groups =
            varying.iter().map(|&column| (Partition(column), &column.name)).into_group_map();
        for names in groups.into_values().filter(|names| names.len() > 1).sorted() {
            let message = message!(
                "these columns split the rows in the same way, so the graph cannot tell them apart{}",
                advice(message!(" ({} leaves one out)", Setting::Exclude))
            );
            self.about_all(DecisionKind::Duplicate, &names, message);
        }
    }

    pub fn finish(self) -> Vec<Decision> {
        self.0
    }
}

/// Without accents, case, doubled blanks or a final full stop.
fn plain_spelling(state: &str) -> String {
    // Distinct East Asian words often share one spelling in Latin letters.
    let east_asian = state.contains(|letter| ('\u{2e80}'..'\u{ff00}').contains(&letter));
    let latin = if east_asian { state.into() } else { deunicode::deunicode(state) };
    latin.to_lowercase().trim_end_matches('.').split_whitespace().join(" ")
}

/// Equal for columns that differ only in the names of their states. It copies no cells.
struct Partition<'a>(&'a Column);

impl Partition<'_> {
    /// The cells, with states numbered by first appearance.
    fn cells(&self) -> impl Iterator<Item = u16> {
        let (mut numbers, mut next) = (vec![None; self.0.arity()], 0..);
        self.0.cells.iter().map(move |&cell| {
            *numbers[usize::from(cell)].get_or_insert_with(|| next.next().unwrap_or(0))
        })
    }
}

impl Hash for Partition<'_> {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        let mut quick = FxHasher::default();
        self.cells().for_each(|cell| quick.write_u16(cell));
        hasher.write_u64(quick.finish());
    }
}

impl PartialEq for Partition<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.cells().eq(other.cells())
    }
}

impl Eq for Partition<'_> {}
