//! Our format: `require a -> b`, `forbid a -- b`, `tier 1: a, b`.

use super::{Claims, Tier};
use crate::knowledge::Statement;
use crate::run::Result;
use itertools::Itertools;

#[derive(Debug, Clone, Copy, PartialEq)]
enum Link {
    Forward,
    Backward,
    Either,
}

/// Longest first. The last three are what a word processor makes of the others.
const LINKS: [(&str, Link); 9] = [
    ("-->", Link::Forward),
    ("<--", Link::Backward),
    ("---", Link::Either),
    ("->", Link::Forward),
    ("<-", Link::Backward),
    ("--", Link::Either),
    ("→", Link::Forward),
    ("—", Link::Either),
    ("– ", Link::Either),
];

#[derive(Debug, PartialEq)]
enum Token {
    Word(String),
    Comma,
    Link(Link),
}

const FORMS: &str = "expected `require A -> B`, `forbid A -> B`, either with `--`, or \
                     `tier 1: A, B`; names with spaces go in double quotes";

pub fn read(lines: &[(usize, &str)], claims: &mut Claims) -> Result<()> {
    for &(line, text) in lines.iter().filter(|(_, text)| !text.starts_with('#')) {
        let (keyword, rest) = text.split_at(text.find(|c: char| !c.is_alphabetic()).unwrap_or(0));
        match keyword.to_lowercase().as_str() {
            "require" => read_edges(line, rest, true, claims)?,
            "forbid" => read_edges(line, rest, false, claims)?,
            "tier" => read_tier(line, rest, claims)?,
            _ => return Err(claims.error(line, FORMS)),
        }
    }
    Ok(())
}

fn read_edges(line: usize, text: &str, required: bool, claims: &mut Claims) -> Result<()> {
    let tokens = tokenize(text).map_err(|cause| claims.error(line, cause))?;
    let links = tokens.iter().enumerate().filter_map(|(at, token)| match token {
        Token::Link(link) => Some((at, *link)),
        _ => None,
    });
    let (at, link) = links.exactly_one().map_err(|_| claims.error(line, FORMS))?;
    let left = variables(line, &tokens[..at], claims)?;
    let right = variables(line, &tokens[at + 1..], claims)?;
    if left.is_empty() || right.is_empty() {
        return Err(claims.error(line, FORMS));
    }
    let kind = match (required, link) {
        (true, Link::Either) => Statement::RequireAdjacency,
        (false, Link::Either) => Statement::ForbidAdjacency,
        (true, _) => Statement::RequireArc,
        (false, _) => Statement::ForbidArc,
    };
    let (from, to) = if link == Link::Backward { (right, left) } else { (left, right) };
    from.into_iter().cartesian_product(to).try_for_each(|(a, b)| claims.add(line, kind, a, b))
}

fn read_tier(line: usize, text: &str, claims: &mut Claims) -> Result<()> {
    let parts =
        text.split_once(':').and_then(|(rank, rest)| Some((rank.trim().parse().ok()?, rest)));
    let (rank, rest) = parts.ok_or_else(|| claims.error(line, FORMS))?;
    let tokens = tokenize(rest).map_err(|cause| claims.error(line, cause))?;
    let members = variables(line, &tokens, claims)?;
    claims.tiers.push(Tier {
        rank,
        line,
        members,
        no_edges_within: false,
        causes_only_next: false,
    });
    Ok(())
}

/// Words between commas are one name whose quotes were left off or, failing that, a name each.
fn variables(line: usize, tokens: &[Token], claims: &Claims) -> Result<Vec<usize>> {
    let mut found = Vec::new();
    for group in tokens.split(|token| *token == Token::Comma) {
        let words = group.iter().map(|token| match token {
            Token::Word(word) => Ok(word.as_str()),
            _ => Err(claims.error(line, FORMS)),
        });
        let words: Vec<&str> = words.try_collect()?;
        let whole = words.join(" ");
        if let Some(variable) = claims.find(&whole) {
            found.push(variable);
            continue;
        }
        let is_list = words.iter().any(|word| claims.find(word).is_some());
        for word in words {
            let unknown = || claims.unknown(line, if is_list { word } else { &whole });
            found.push(claims.find(word).ok_or_else(unknown)?);
        }
    }
    Ok(found)
}

fn tokenize(mut text: &str) -> std::result::Result<Vec<Token>, &'static str> {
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
fn quoted<'a>(
    text: &'a str,
    closers: &[char],
) -> std::result::Result<(Token, &'a str), &'static str> {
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
