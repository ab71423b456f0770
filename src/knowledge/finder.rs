//! The variables that a name or a pattern stands for.

use super::Dialect;
use crate::graph::{NameIndex, composed};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::rc::Rc;
use wildmatch::WildMatch;

pub struct Finder<'a> {
    index: NameIndex<'a>,
    /// Names with `_` or `.` for their blanks; `None` where that fits two variables.
    without_blanks: FxHashMap<String, Option<usize>>,
    /// Every spelling that a pattern may match, in the order of the variables.
    spellings: Vec<(usize, String)>,
    /// A long file may give the same pattern on every line.
    matched: FxHashMap<String, Rc<[usize]>>,
}

pub fn is_pattern(word: &str) -> bool {
    word.contains(['*', '?'])
}

impl<'a> Finder<'a> {
    pub fn new(names: &'a [String], dialect: Dialect) -> Self {
        let (mut without_blanks, mut spellings) = (FxHashMap::default(), Vec::new());
        for (variable, name) in names.iter().enumerate() {
            spellings.push((variable, composed(name)));
            for mark in
                ["_", "."].into_iter().filter(|_| dialect == Dialect::Tetrad && name.contains(' '))
            {
                let spelled = composed(&name.replace(' ', mark));
                spellings.push((variable, spelled.clone()));
                let taken = without_blanks.entry(spelled);
                taken.and_modify(|taken| *taken = None).or_insert(Some(variable));
            }
        }
        Self {
            index: NameIndex::new(names),
            without_blanks,
            spellings,
            matched: FxHashMap::default(),
        }
    }

    /// A score file has `_` where the table's names had blanks.
    pub fn named(&self, name: &str) -> Option<usize> {
        let found = self.index.find(name);
        let found = found.or_else(|| self.index.find(&name.replace(char::is_whitespace, "_")));
        found.or_else(|| *self.without_blanks.get(&composed(name))?)
    }

    /// `*` is any text, and `?` one character. `None` if it matches nothing, or is no pattern.
    pub fn matching(&mut self, pattern: &str) -> Option<Rc<[usize]>> {
        if !is_pattern(pattern) {
            return None;
        }
        let by = |pattern: &str| {
            let matcher = WildMatch::new(&composed(pattern));
            let found = self.spellings.iter().filter(|(_, name)| matcher.matches(name));
            Some(found.map(|found| found.0).dedup().collect_vec()).filter(|all| !all.is_empty())
        };
        let found = self.matched.entry(pattern.into()).or_insert_with(|| {
            let found = by(pattern).or_else(|| by(&pattern.replace(char::is_whitespace, "_")));
            found.unwrap_or_default().into()
        });
        (!found.is_empty()).then(|| found.clone())
    }
}
