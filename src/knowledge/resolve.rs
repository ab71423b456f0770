//! From names to numbers: the one validation of knowledge, from a file or from memory.

use super::conflicts::{self, Conflict, Stated};
use super::listing::{SHOWN, first_few};
use super::{Claim, Dialect, Knowledge, Link, Mention, Restrictions, Tier};
use crate::graph::{NameIndex, composed, suggestion};
use crate::run::{Error, Message, Note, NoteKind, Result, Setting, message, quoted};
use itertools::Itertools;
use rustc_hash::FxHashMap;

/// Shorter names that differ by one letter are as likely two names as a slip.
const LETTERS_OF_A_SLIP: usize = 5;

impl Knowledge {
    /// The statements about `names`, with warnings. Refuses any that no DAG within the limit keeps.
    pub(crate) fn resolve(
        &self,
        names: &[String],
        max_parents: Option<usize>,
    ) -> Result<(Restrictions, Vec<Note>)> {
        let mut resolver = Resolver::new(self, names);
        let mut tiers = Vec::new();
        for (entry, claim) in self.entries.iter().map(|entry| &entry.claim).enumerate() {
            match claim {
                Claim::Edges { required, link, from, to } => {
                    resolver.add_edges(entry, *required, *link, [from, to])?;
                }
                Claim::Tier(tier, members) => tiers.push(resolver.tier(entry, tier, members)?),
            }
        }
        resolver.check_skipped()?;
        let warnings = resolver.warnings();
        let Resolver { mut restrictions, stated, .. } = resolver;
        restrictions.set_tiers(tiers);
        conflicts::check(&stated, &restrictions, names, max_parents)
            .map_err(|conflict| self.infeasible(conflict))?;
        Ok((restrictions, warnings))
    }

    fn title(&self) -> &str {
        self.file.as_deref().unwrap_or("the knowledge")
    }

    fn place(&self, entry: usize) -> String {
        match &self.entries[entry].written {
            Some((line, _)) => format!("line {line}"),
            None => format!("statement {}", entry + 1),
        }
    }

    fn error(&self, entry: usize, cause: Message) -> Error {
        Error::in_file(self.title(), message!("{}: {}", self.place(entry), cause))
    }

    fn infeasible(&self, Conflict { cause, entries }: Conflict) -> Error {
        let quote = |number: usize| {
            let entry = &self.entries[number];
            let text =
                entry.written.as_ref().map_or_else(|| entry.claim.spelled(), |w| w.1.clone());
            let rest = if text.chars().count() > 120 { "…" } else { "" };
            message!("{} ({})", self.place(number), quoted(format!("{text:.120}{rest}")))
        };
        let entries = entries.into_iter().sorted().dedup().collect_vec();
        Error::infeasible(message!("{}: {}", cause, first_few(&entries, quote))).about(self.title())
    }
}

struct Resolver<'a> {
    knowledge: &'a Knowledge,
    names: &'a [String],
    index: NameIndex<'a>,
    /// Names with `_` or `.` for their blanks; `None` where that fits two variables.
    without_blanks: FxHashMap<String, Option<usize>>,
    restrictions: Restrictions,
    stated: Stated,
    is_mentioned: Vec<bool>,
    /// Names that were passed over, with their entries.
    skipped: Vec<(usize, &'a str)>,
}

impl<'a> Resolver<'a> {
    fn new(knowledge: &'a Knowledge, names: &'a [String]) -> Self {
        let mut without_blanks = FxHashMap::default();
        if knowledge.dialect == Dialect::Tetrad {
            let blank = names.iter().enumerate().filter(|(_, name)| name.contains(' '));
            for ((variable, name), mark) in blank.cartesian_product(["_", "."]) {
                let spelled = without_blanks.entry(composed(&name.replace(' ', mark)));
                spelled.and_modify(|taken| *taken = None).or_insert(Some(variable));
            }
        }
        Self {
            knowledge,
            names,
            index: NameIndex::new(names),
            without_blanks,
            restrictions: Restrictions::none(names.len()),
            stated: Stated::new(names.len()),
            is_mentioned: vec![false; names.len()],
            skipped: Vec::new(),
        }
    }

    fn add_edges(
        &mut self,
        entry: usize,
        required: bool,
        link: Link,
        [from, to]: [&'a [Mention]; 2],
    ) -> Result<()> {
        let from = self.variables(entry, from, required)?;
        let to = self.variables(entry, to, required)?;
        for (&a, &b) in from.iter().cartesian_product(&to) {
            if a != b {
                self.restrictions.add(link.statement(required, a, b));
            } else if required {
                let cause = message!("{} cannot be joined to itself", quoted(&self.names[a]));
                return Err(self.knowledge.error(entry, cause));
            }
        }
        let list = if required { &mut self.stated.required } else { &mut self.stated.forbidden };
        list.push(conflicts::Pairs { entry, link, from, to });
        Ok(())
    }

    fn tier(&mut self, entry: usize, tier: &Tier, members: &'a [Mention]) -> Result<Tier> {
        let members = self.variables(entry, members, false)?;
        for &member in &members {
            let (first, rank) = *self.stated.tiers[member].get_or_insert((entry, tier.rank));
            if rank != tier.rank {
                let (name, other) = (&self.names[member], self.knowledge.place(first));
                let cause = message!("{} is in another tier on {other}", quoted(name));
                return Err(self.knowledge.error(entry, cause));
            }
        }
        Ok(Tier { members, ..tier.clone() })
    }

    /// A score file has `_` where the table's names had blanks.
    fn find(&self, name: &str) -> Option<usize> {
        let found = self.index.find(name);
        let found = found.or_else(|| self.index.find(&name.replace(char::is_whitespace, "_")));
        found.or_else(|| *self.without_blanks.get(&composed(name))?)
    }

    fn variables(
        &mut self,
        entry: usize,
        mentions: &'a [Mention],
        required: bool,
    ) -> Result<Vec<usize>> {
        let is_from_tetrad = self.knowledge.dialect == Dialect::Tetrad
            && self.knowledge.entries[entry].written.is_some();
        let mut found = Vec::new();
        for words in mentions {
            let whole = words.join(" ");
            if let Some(variable) = self.find(&whole) {
                found.push(variable);
                continue;
            }
            let is_list = words.iter().any(|word| self.find(word).is_some());
            for word in words {
                match self.find(word) {
                    Some(variable) => found.push(variable),
                    None if is_from_tetrad && !required => self.skipped.push((entry, word)),
                    None => return Err(self.unknown(entry, if is_list { word } else { &whole })),
                }
            }
        }
        found.iter().for_each(|&variable| self.is_mentioned[variable] = true);
        Ok(found)
    }

    fn unknown(&self, entry: usize, name: &str) -> Error {
        let nearest = suggestion(name, self.names.iter());
        let left_out = message!("a column that was left out needs {}", Setting::Include);
        let cause = message!("no variable {}{} ({})", quoted(name), nearest, left_out);
        self.knowledge.error(entry, cause)
    }

    /// A skipped name must belong to another data set, or its statement would be lost. It does not
    /// if it is a slip for a variable that the file leaves out, or if the file has no variable.
    fn check_skipped(&self) -> Result<()> {
        let Some(&(entry, word)) = self.skipped.first() else { return Ok(()) };
        if !self.is_mentioned.contains(&true) {
            return Err(self.unknown(entry, word));
        }
        let digits = |name: &str| name.replace(|letter: char| !letter.is_numeric(), "");
        let left_out = self.names.iter().zip(&self.is_mentioned).filter(|(_, is)| !**is);
        let by_digits = left_out.map(|(name, _)| (digits(name), folded(name))).into_group_map();
        for &(entry, word) in self.skipped.iter().unique_by(|(_, word)| *word) {
            let (written, alike) = (folded(word), by_digits.get(&digits(word)));
            if alike.is_some_and(|names| names.iter().any(|name| is_slip(&written, name))) {
                return Err(self.unknown(entry, word));
            }
        }
        Ok(())
    }

    fn warnings(&self) -> Vec<Note> {
        let title = self.knowledge.title();
        if self.knowledge.file.is_some() && self.knowledge.is_empty() {
            let message = format!("{title}: the file states nothing, so the search is free");
            return vec![Note::new(NoteKind::SettingIgnored, message)];
        }
        let describe = |(_, word): (usize, &str)| {
            let nearest = suggestion(word, self.names.iter());
            message!("{} ({})", quoted(word), nearest.trim_start_matches("; "))
        };
        let mut lines = self.skipped.chunk_by(|a, b| a.0 == b.0);
        let warn = |words: &[(usize, &str)]| {
            let cause = message!("names that are not variables: {}", first_few(words, describe));
            Note::new(NoteKind::UnknownName, self.knowledge.error(words[0].0, cause))
        };
        let mut warnings = lines.by_ref().take(SHOWN).map(warn).collect_vec();
        if let more @ 1.. = lines.count() {
            let message = format!("{title}: {more} more lines have names that are not variables");
            warnings.push(Note::new(NoteKind::UnknownName, message));
        }
        warnings
    }
}

/// A name's letters without their case, and with one mark for a blank.
fn folded(name: &str) -> Vec<char> {
    composed(name).to_lowercase().replace([' ', '.'], "_").chars().collect()
}

/// Whether they are equal, or long and apart by one letter that is added, changed or swapped.
fn is_slip(written: &[char], name: &[char]) -> bool {
    let start = written.iter().zip(name).take_while(|(a, b)| a == b).count();
    let (a, b) = (&written[start..], &name[start..]);
    let end = a.iter().rev().zip(b.iter().rev()).take_while(|(a, b)| a == b).count();
    let is_long = written.len().max(name.len()) >= LETTERS_OF_A_SLIP;
    match (&a[..a.len() - end], &b[..b.len() - end]) {
        ([], []) => true,
        ([] | [_], [] | [_]) => is_long,
        ([a, b], [c, d]) => is_long && (a, b) == (d, c),
        _ => false,
    }
}
