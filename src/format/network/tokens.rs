//! Words, quoted strings and symbols: the common ground of BIF, Hugin and dagitty.

use crate::run::{Error, Message, Result};
use std::borrow::Cow;
use std::fmt::Display;

/// What sets one language's tokens apart.
pub struct Syntax {
    /// A symbol comes before any that it begins with.
    pub symbols: &'static [&'static str],
    /// What opens and what closes each kind of comment.
    pub comments: &'static [(&'static str, &'static str)],
}

#[derive(Debug, Clone)]
pub struct Token<'a> {
    pub text: Cow<'a, str>,
    pub line: usize,
    pub is_symbol: bool,
}

impl Token<'_> {
    pub fn is(&self, symbol: &str) -> bool {
        self.is_symbol && self.text == symbol
    }
}

/// A cursor that reads one token ahead.
pub struct Tokens<'a> {
    pub file: &'a str,
    syntax: &'static Syntax,
    rest: &'a str,
    line: usize,
    /// Where the token last taken stands.
    taken_line: usize,
    ahead: Option<Token<'a>>,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a str, file: &'a str, syntax: &'static Syntax) -> Result<Self> {
        let mut tokens = Self { file, syntax, rest: text, line: 1, taken_line: 1, ahead: None };
        tokens.ahead = tokens.scan()?;
        Ok(tokens)
    }

    pub fn peek(&self) -> Option<&Token<'a>> {
        self.ahead.as_ref()
    }

    pub fn error(&self, line: usize, cause: impl Into<Message>) -> Error {
        Error::at_line(self.file, line, cause)
    }

    /// The error for a next token that is not the `expected` one.
    pub fn unexpected(&self, expected: impl Display) -> Error {
        match self.peek() {
            Some(Token { text, line, .. }) => {
                self.error(*line, format!("expected {expected}, found `{text:.40}`"))
            }
            None => self.error(self.taken_line, format!("expected {expected}, but the file ends")),
        }
    }

    /// Takes the next token if it passes the test.
    pub fn take_if(&mut self, test: impl FnOnce(&Token) -> bool) -> Result<Option<Token<'a>>> {
        let Some(token) = self.ahead.take_if(|token| test(token)) else { return Ok(None) };
        self.taken_line = token.line;
        self.ahead = self.scan()?;
        Ok(Some(token))
    }

    pub fn accept(&mut self, symbol: &str) -> Result<bool> {
        Ok(self.take_if(|token| token.is(symbol))?.is_some())
    }

    pub fn expect(&mut self, symbol: &str) -> Result<()> {
        if self.accept(symbol)? { Ok(()) } else { Err(self.unexpected(format!("`{symbol}`"))) }
    }

    /// A word or a quoted string; `what` describes it in the error.
    pub fn word(&mut self, what: &str) -> Result<Token<'a>> {
        self.take_if(|token| !token.is_symbol)?.ok_or_else(|| self.unexpected(what))
    }

    /// Every word up to the next symbol.
    pub fn words(&mut self) -> Result<Vec<Token<'a>>> {
        std::iter::from_fn(|| self.take_if(|token| !token.is_symbol).transpose()).collect()
    }

    /// Passes over everything up to and including `symbol`.
    pub fn skip_past(&mut self, symbol: &str) -> Result<()> {
        while self.take_if(|token| !token.is(symbol))?.is_some() {}
        self.expect(symbol)
    }

    fn advance(&mut self, bytes: usize) -> &'a str {
        let (passed, rest) = self.rest.split_at(bytes);
        self.line += passed.matches('\n').count();
        self.rest = rest;
        passed
    }

    fn scan(&mut self) -> Result<Option<Token<'a>>> {
        self.skip_blanks_and_comments()?;
        let (rest, line) = (self.rest, self.line);
        if rest.is_empty() {
            return Ok(None);
        }
        if rest.starts_with('"') {
            return Ok(Some(Token { text: self.quoted()?.into(), line, is_symbol: false }));
        }
        let Syntax { symbols, comments } = self.syntax;
        let symbol = symbols.iter().find(|symbol| rest.starts_with(**symbol));
        let ends_word = |&(at, c): &(usize, char)| {
            let mut marks = symbols.iter().chain(comments.iter().map(|(open, _)| open));
            c.is_whitespace() || !c.is_alphanumeric() && marks.any(|m| rest[at..].starts_with(m))
        };
        let length = match symbol {
            Some(symbol) => symbol.len(),
            None => rest.char_indices().find(ends_word).map_or(rest.len(), |(at, _)| at),
        };
        Ok(Some(Token { text: self.advance(length).into(), line, is_symbol: symbol.is_some() }))
    }

    fn skip_blanks_and_comments(&mut self) -> Result<()> {
        loop {
            self.advance(self.rest.len() - self.rest.trim_start().len());
            let comment = self.syntax.comments.iter().find(|(open, _)| self.rest.starts_with(open));
            let Some(&(open, close)) = comment else { return Ok(()) };
            let length = match self.rest[open.len()..].find(close) {
                Some(at) => open.len() + at + close.len(),
                None if close == "\n" => self.rest.len(),
                None => return Err(self.error(self.line, "this comment is never closed")),
            };
            self.advance(length);
        }
    }

    /// A backslash escapes a quote or a backslash, and otherwise stands for itself.
    fn quoted(&mut self) -> Result<String> {
        let mut text = String::new();
        let mut characters = self.rest.char_indices().skip(1).peekable();
        while let Some((at, character)) = characters.next() {
            if character == '"' {
                self.advance(at + 1);
                return Ok(text);
            }
            let escaped =
                characters.next_if(|&(_, c)| character == '\\' && matches!(c, '"' | '\\'));
            text.push(escaped.map_or(character, |(_, c)| c));
        }
        Err(self.error(self.line, "this quote is never closed"))
    }
}
