//! From names to numbers: the one validation of knowledge, from a file or from memory.

use super::conflicts::{self, Conflict, Pairs, Stated};
use super::finder::{Finder, is_pattern};
use super::listing::{SHOWN, first_few};
use super::{Claim, Dialect, Knowledge, Link, Mention, Restrictions, Tier};
use crate::graph::{VarSet, composed, fixed_letters, suggestion};
use crate::run::{Error, Message, Note, NoteKind, Result, Setting, message, quoted};
use itertools::Itertools;

/// Shorter names that differ by one letter are as likely two names as a slip.
const LETTERS_OF_A_SLIP: usize = 5;
/// Checking this many takes about a second, and no search could keep them.
const MAX_REQUIRED: usize = 1_000_000;
/// How closely a variable's own name names it: more than any pattern does.
const EXACTLY: usize = usize::MAX;

/// A variable, and how closely a statement names it.
type Member = (usize, usize);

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
                Claim::Tier(tier, members) => {
                    tiers.push((entry, tier, resolver.members(entry, members, false)?));
                }
            }
        }
        let tiers = resolver.tiers(&tiers)?;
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
    finder: Finder<'a>,
    restrictions: Restrictions,
    stated: Stated,
    required_pairs: usize,
    is_mentioned: Vec<bool>,
    /// Names that were passed over, with their entries.
    skipped: Vec<(usize, &'a str)>,
}

impl<'a> Resolver<'a> {
    fn new(knowledge: &'a Knowledge, names: &'a [String]) -> Self {
        Self {
            knowledge,
            names,
            finder: Finder::new(names, knowledge.dialect),
            restrictions: Restrictions::none(names.len()),
            stated: Stated::new(names.len()),
            required_pairs: 0,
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
        let (from, to) = (self.members(entry, from, required)?, self.members(entry, to, required)?);
        let named = |members: &[Member]| -> VarSet {
            members.iter().filter(|member| required && member.1 == EXACTLY).map(|m| m.0).collect()
        };
        if let Some(both) = named(&from).intersection(&named(&to)).iter().next() {
            let cause = message!("{} cannot be joined to itself", quoted(&self.names[both]));
            return Err(self.knowledge.error(entry, cause));
        }
        let [from, to] = [from, to].map(|side| side.iter().map(|member| member.0).collect_vec());
        let pairs = Pairs { entry, link, from, to };
        if required {
            return self.require(pairs);
        }
        // A set at a time, since `* -> *` has n² pairs.
        for (parents, children) in pairs.ways() {
            let parents = parents.iter().copied().collect();
            children.iter().for_each(|&child| self.restrictions.forbid_parents(child, &parents));
        }
        self.stated.forbidden.push(pairs);
        Ok(())
    }

    fn require(&mut self, pairs: Pairs) -> Result<()> {
        self.required_pairs += pairs.from.len() * pairs.to.len();
        if self.required_pairs > MAX_REQUIRED {
            let cause = message!("over the limit of {MAX_REQUIRED} required edges; name fewer");
            return Err(self.knowledge.error(pairs.entry, cause));
        }
        pairs.each().for_each(|(a, b)| self.restrictions.add(pairs.link.requirement(a, b)));
        self.stated.required.push(pairs);
        Ok(())
    }

    /// A variable is in the tier that names it most closely, so that `*` can stand for the rest.
    fn tiers(&mut self, stated: &[(usize, &Tier, Vec<Member>)]) -> Result<Vec<Tier>> {
        let mut closest = vec![0; self.names.len()];
        for &(variable, closeness) in stated.iter().flat_map(|(_, _, members)| members) {
            closest[variable] = closest[variable].max(closeness);
        }
        let mut tiers = Vec::new();
        for &(entry, tier, ref members) in stated {
            let members = members.iter().filter(|&&(variable, own)| own == closest[variable]);
            let members = members.map(|member| member.0).collect_vec();
            for &member in &members {
                let (first, rank) = *self.stated.tiers[member].get_or_insert((entry, tier.rank));
                if rank != tier.rank {
                    let (name, other) = (&self.names[member], self.knowledge.place(first));
                    let cause = message!("{} is in another tier on {other}", quoted(name));
                    return Err(self.knowledge.error(entry, cause));
                }
            }
            tiers.push(Tier { members, ..tier.clone() });
        }
        Ok(tiers)
    }

    /// A variable's name is never a pattern.
    fn find(&mut self, word: &str) -> Option<Vec<Member>> {
        if let Some(variable) = self.finder.named(word) {
            return Some(vec![(variable, EXACTLY)]);
        }
        let closeness = fixed_letters(word);
        Some(self.finder.matching(word)?.iter().map(|&variable| (variable, closeness)).collect())
    }

    fn members(
        &mut self,
        entry: usize,
        mentions: &'a [Mention],
        required: bool,
    ) -> Result<Vec<Member>> {
        let is_from_tetrad = self.knowledge.dialect == Dialect::Tetrad
            && self.knowledge.entries[entry].written.is_some();
        // To Tetrad itself `?` is a letter, so a name with it may be another data set's.
        let may_skip = |word: &str| is_from_tetrad && !required && !word.contains('*');
        let mut found = Vec::new();
        for words in mentions {
            let (whole, each) = (words.join(" "), words.iter().map(|w| self.find(w)).collect_vec());
            let is_list = self.finder.named(&whole).is_none() && each.iter().all(Option::is_some);
            if let Some(members) = (!is_list).then(|| self.find(&whole)).flatten() {
                found.extend(members);
                continue;
            }
            let has_known = each.iter().any(Option::is_some);
            for (word, members) in words.iter().zip(each) {
                match members {
                    Some(members) => found.extend(members),
                    None if may_skip(word) => self.skipped.push((entry, word)),
                    None => return Err(self.unknown(entry, if has_known { word } else { &whole })),
                }
            }
        }
        found.iter().for_each(|&(variable, _)| self.is_mentioned[variable] = true);
        Ok(found)
    }

    fn unknown(&self, entry: usize, name: &str) -> Error {
        let nearest = suggestion(name, self.names.iter());
        let left_out = message!("a column that was left out needs {}", Setting::Include);
        let verb = if is_pattern(name) { " matches" } else { "" };
        let cause = message!("no variable{verb} {}{} ({})", quoted(name), nearest, left_out);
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
