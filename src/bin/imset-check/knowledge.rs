//! A certificate's knowledge as the lines of a knowledge file, and such a file as knowledge.

use super::claim::{Claim, Variable, listed};
use super::lines::{self, Result};
use std::collections::BTreeSet;
use std::io::read_to_string;
use std::path::Path;

const FORMS: &str =
    "expected `require A -> B`, `forbid A -> B`, either with `--`, or `tier 1: A, B`";
const MARKS: [&str; 5] = ["->", "<-", "--", ",", ":"];

/// One line for each variable and kind of constraint.
pub fn statements(variables: &[Variable]) -> Vec<String> {
    let mut lines = Vec::new();
    for (v, Variable { required, forbidden, neighbours, .. }) in variables.iter().enumerate() {
        let earlier = &neighbours[..neighbours.partition_point(|&other| other < v)];
        let kinds = [("require", &required[..], "->"), ("forbid", forbidden, "->")];
        for (verb, others, mark) in kinds.into_iter().chain([("require", earlier, "--")]) {
            if !others.is_empty() {
                let [others, own] = [others, &[v]].map(|set| listed(variables, set));
                lines.push(format!("{verb} {others} {mark} {own}"));
            }
        }
    }
    lines
}

/// Refuses a certificate whose knowledge is not the file's.
pub fn compare(path: &Path, claim: &Claim) -> Result<()> {
    let text =
        read_to_string(lines::open(path)?).map_err(|error| format!("cannot read: {error}"))?;
    let mut stated = Stated::default();
    for (number, line) in (1..).zip(text.trim_start_matches('\u{feff}').lines()) {
        stated.add(line, claim).map_err(|cause| format!("line {number}: {cause}"))?;
    }
    // Of the tiers that name a variable, the one that does so most exactly has it.
    let is_outdone = |own: &Named| stated.ranks.iter().any(|(_, it)| it.0 == own.0 && it.1 > own.1);
    let ranks = Vec::from_iter(stated.ranks.iter().filter(|(_, own)| !is_outdone(own)));
    for (rank, (parent, _)) in &ranks {
        let earlier = ranks.iter().filter(|(other, _)| other < rank);
        stated.forbidden.extend(earlier.map(|(_, (child, _))| (*parent, *child)));
    }
    stated.forbidden.retain(|&(parent, child)| parent != child && claim.has_arc(parent, child));

    let given = |of: fn(&Variable) -> &[usize]| {
        let into = |(child, own)| of(own).iter().map(move |&parent| (parent, child));
        BTreeSet::from_iter(claim.variables.iter().enumerate().flat_map(into))
    };
    for (verb, mark, stated, given) in [
        ("require", "->", stated.required, given(|variable| &variable.required)),
        ("forbid", "->", stated.forbidden, given(|variable| &variable.forbidden)),
        ("require", "--", stated.adjacent, given(|variable| &variable.neighbours)),
    ] {
        // A derived column's arcs are its relation's, and the proof says nothing of them.
        let bears = |&&(a, b): &&(usize, usize)| !claim.is_derived(a) && !claim.is_derived(b);
        if let Some(&(a, b)) = stated.symmetric_difference(&given).find(bears) {
            let does = if given.contains(&(a, b)) { "adds" } else { "lacks" };
            let [a, b] = [a, b].map(|v| listed(&claim.variables, &[v]));
            return Err(format!("the certificate {does} `{verb} {a} {mark} {b}`"));
        }
    }
    Ok(())
}

/// Arcs are `(parent, child)`, and an adjacency is there both ways round.
#[derive(Default)]
struct Stated {
    required: BTreeSet<(usize, usize)>,
    forbidden: BTreeSet<(usize, usize)>,
    adjacent: BTreeSet<(usize, usize)>,
    /// Tiers, each with a member.
    ranks: Vec<(i64, Named)>,
}

/// A variable, and how many letters of a pattern spelled it out. Its own name counts most.
type Named = (usize, usize);

enum Token {
    Word(String),
    Mark(&'static str),
}

impl Stated {
    fn add(&mut self, line: &str, claim: &Claim) -> Result<()> {
        let tokens = tokens(line)?;
        let is_link = |token: &Token| matches!(token, Token::Mark(mark) if *mark != ",");
        let Some(link) = tokens.iter().position(is_link) else {
            return if tokens.is_empty() { Ok(()) } else { Err(FORMS.into()) };
        };
        let ([Token::Word(verb), left @ ..], [Token::Mark(mark), right @ ..]) =
            tokens.split_at(link)
        else {
            return Err(FORMS.into());
        };
        let right = variables(right, claim)?;
        let set = match (verb.to_lowercase().as_str(), left, *mark) {
            ("tier", [Token::Word(rank)], ":") => {
                let rank: i64 = rank.parse().map_err(|_| FORMS)?;
                self.ranks.extend(right.iter().map(|&member| (rank, member)));
                return Ok(());
            }
            ("require", _, "--") => &mut self.adjacent,
            ("require", _, "->" | "<-") => &mut self.required,
            ("forbid", _, "->" | "<-" | "--") => &mut self.forbidden,
            _ => return Err(FORMS.into()),
        };
        for (a, _) in variables(left, claim)? {
            let others = || right.iter().map(|(b, _)| *b).filter(|&b| b != a);
            set.extend(others().filter(|_| *mark != "<-").map(|b| (a, b)));
            set.extend(others().filter(|_| *mark != "->").map(|b| (b, a)));
        }
        Ok(())
    }
}

/// `*` stands for any letters, and `?` for one.
fn matches(pattern: &str, name: &str) -> bool {
    let letters = Vec::from_iter(name.chars());
    // The lengths of the name's beginnings that the pattern so far matches, rising.
    let mut ends = vec![0];
    for wanted in pattern.chars() {
        let fits = |end: &usize| letters.get(*end).is_some_and(|&own| [own, '?'].contains(&wanted));
        ends = match (wanted, ends.first()) {
            ('*', Some(&first)) => (first..=letters.len()).collect(),
            _ => ends.into_iter().filter(fits).map(|end| end + 1).collect(),
        };
    }
    ends.last() == Some(&letters.len())
}

/// The variable of this name or, failing that, those that it matches as a pattern.
fn named(word: &str, claim: &Claim) -> Result<Vec<Named>> {
    claim.find(word).map(|variable| vec![(variable, usize::MAX)]).or_else(|cause| {
        let spelled = word.chars().filter(|letter| !"*?".contains(*letter)).count();
        let all = (0..claim.variables.len()).filter(|&v| matches(word, &claim.variables[v].name));
        Some(Vec::from_iter(all.map(|v| (v, spelled)))).filter(|all| !all.is_empty()).ok_or(cause)
    })
}

/// The words between two commas are one name; failing that, a name or pattern each; or one pattern.
fn variables(tokens: &[Token], claim: &Claim) -> Result<Vec<Named>> {
    let mut found = Vec::new();
    for group in tokens.split(|token| matches!(token, Token::Mark(","))) {
        let words = group.iter().map(|token| match token {
            Token::Word(word) => Ok(word.as_str()),
            Token::Mark(_) => Err(FORMS.to_string()),
        });
        let words = words.collect::<Result<Vec<_>>>()?;
        let whole = words.join(" ");
        found.extend(
            match words.iter().map(|word| named(word, claim)).collect::<Result<Vec<_>>>() {
                Ok(each) if claim.find(&whole).is_err() => each.concat(),
                Ok(_) => named(&whole, claim)?,
                Err(cause) => named(&whole, claim).map_err(|_| cause)?,
            },
        );
    }
    if found.is_empty() { Err(FORMS.into()) } else { Ok(found) }
}

fn tokens(line: &str) -> Result<Vec<Token>> {
    let mark_at = |text: &str| MARKS.into_iter().find(|mark| text.starts_with(mark));
    let (mut tokens, mut text) = (Vec::new(), line.trim_start());
    while !text.is_empty() && !text.starts_with('#') {
        let (token, rest) = if let Some(mark) = mark_at(text) {
            (Token::Mark(mark), &text[mark.len()..])
        } else if let Some(quoted) = text.strip_prefix('"') {
            let (mut name, mut letters) = (String::new(), quoted.chars());
            loop {
                match letters.next().ok_or("a quote is never closed")? {
                    '"' => break (Token::Word(name), letters.as_str()),
                    '\\' if letters.as_str().starts_with(['"', '\\']) => {
                        name.extend(letters.next())
                    }
                    letter => name.push(letter),
                }
            }
        } else {
            let ends = |&(at, letter): &(usize, char)| {
                letter.is_whitespace() || letter == '#' || mark_at(&text[at..]).is_some()
            };
            let end = text.char_indices().find(ends).map_or(text.len(), |(at, _)| at);
            (Token::Word(text[..end].into()), &text[end..])
        };
        tokens.push(token);
        text = rest.trim_start();
    }
    Ok(tokens)
}
