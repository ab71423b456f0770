//! Our format: `require a -> b`, `forbid a -- b`, `tier 1: a, b`.

use crate::knowledge::{Claim, Link, Mention, Tier};
use itertools::Itertools;

/// What a line states, if anything, or why it cannot be read.
pub type Parsed = Result<Option<Claim>, &'static str>;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Mark {
    Forward,
    Backward,
    Either,
}

/// Longest first. The last three are what a word processor makes of the others.
const LINKS: [(&str, Mark); 9] = [
    ("-->", Mark::Forward),
    ("<--", Mark::Backward),
    ("---", Mark::Either),
    ("->", Mark::Forward),
    ("<-", Mark::Backward),
    ("--", Mark::Either),
    ("→", Mark::Forward),
    ("—", Mark::Either),
    ("– ", Mark::Either),
];

#[derive(Debug, PartialEq)]
enum Token {
    Word(String),
    Comma,
    Link(Mark),
}

const FORMS: &str = "expected `require A -> B`, `forbid A -> B`, either with `--`, or \
                     `tier 1: A, B`; names with spaces go in double quotes";

pub fn parse_line(text: &str) -> Parsed {
    let (keyword, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
    match keyword.to_lowercase().as_str() {
        _ if text.starts_with('#') => Ok(None),
        "require" => edges(rest, true).map(Some),
        "forbid" => edges(rest, false).map(Some),
        "tier" => tier(rest).map(Some),
        _ => Err(FORMS),
    }
}

fn edges(text: &str, required: bool) -> Result<Claim, &'static str> {
    let tokens = tokenize(text)?;
    let marks = tokens.iter().enumerate().filter_map(|(at, token)| match token {
        Token::Link(mark) => Some((at, *mark)),
        _ => None,
    });
    let (at, mark) = marks.exactly_one().map_err(|_| FORMS)?;
    let (left, right) = (mentions(&tokens[..at])?, mentions(&tokens[at + 1..])?);
    if left.is_empty() || right.is_empty() {
        return Err(FORMS);
    }
    let link = if mark == Mark::Either { Link::Adjacency } else { Link::Arc };
    let (from, to) = if mark == Mark::Backward { (right, left) } else { (left, right) };
    Ok(Claim::Edges { required, link, from, to })
}

fn tier(text: &str) -> Result<Claim, &'static str> {
    let (rank, rest) = text.split_once(':').ok_or(FORMS)?;
    let rank = rank.trim().parse().map_err(|_| FORMS)?;
    Ok(Claim::Tier(Tier { rank, ..Tier::default() }, mentions(&tokenize(rest)?)?))
}

fn mentions(tokens: &[Token]) -> Result<Vec<Mention>, &'static str> {
    let word = |token: &Token| match token {
        Token::Word(word) => Ok(word.clone()),
        _ => Err(FORMS),
    };
    let groups = tokens.split(|token| *token == Token::Comma).filter(|group| !group.is_empty());
    groups.map(|group| group.iter().map(word).collect()).collect()
}

fn tokenize(mut text: &str) -> Result<Vec<Token>, &'static str> {
    let link_at = |text: &str| LINKS.into_iter().find(|(spelling, _)| text.starts_with(spelling));
    let mut tokens = Vec::new();
    loop {
        text = text.trim_start();
        if text.is_empty() || text.starts_with('#') {
            return Ok(tokens);
        }
        let (token, rest) = if let Some((spelling, link)) = link_at(text) {
            (Token::Link(link), &text[spelling.len()..])
        } else if let Some(rest) = text.strip_prefix([',', ';']) {
            (Token::Comma, rest)
        } else if let Some(rest) = text.strip_prefix('"') {
            quoted(rest, &['"'])?
        } else if let Some(rest) = text.strip_prefix(['“', '„']) {
            quoted(rest, &['”', '“'])?
        } else {
            let ends = |&(at, letter): &(usize, char)| {
                letter.is_whitespace() || ",;#".contains(letter) || link_at(&text[at..]).is_some()
            };
            let (word, rest) =
                text.split_at(text.char_indices().find(ends).map_or(text.len(), |e| e.0));
            (Token::Word(word.into()), rest)
        };
        tokens.push(token);
        text = rest;
    }
}

/// The name up to the closing quote, and the text after it. `\"` and `\\` are escapes.
fn quoted<'a>(text: &'a str, closers: &[char]) -> Result<(Token, &'a str), &'static str> {
    let (mut name, mut letters) = (String::new(), text.chars());
    while let Some(letter) = letters.next() {
        if closers.contains(&letter) {
            return Ok((Token::Word(name), letters.as_str()));
        } else if letter == '\\' && letters.as_str().starts_with(['"', '\\']) {
            name.extend(letters.next());
        } else {
            name.push(letter);
        }
    }
    Err("a quote (\") is never closed")
}
