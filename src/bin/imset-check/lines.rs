//! Reading a certificate: one record a line, each a keyword and then words between spaces.

use flate2::bufread::MultiGzDecoder;
use std::fmt::Display;
use std::fs::File;
use std::io::{BufRead, BufReader};
use std::path::Path;
use std::str::{FromStr, SplitAsciiWhitespace};

/// A failure is a sentence for the user.
pub type Result<T> = std::result::Result<T, String>;

/// Opens a file, through gzip if it is compressed.
pub fn open(path: &Path) -> Result<Box<dyn BufRead>> {
    let cannot = |error| format!("cannot read: {error}");
    let mut file = BufReader::new(File::open(path).map_err(cannot)?);
    Ok(match file.fill_buf().map_err(cannot)?.starts_with(&[0x1f, 0x8b]) {
        true => Box::new(BufReader::new(MultiGzDecoder::new(file))),
        false => Box::new(file),
    })
}

pub struct Lines {
    input: Box<dyn BufRead>,
    /// The line that has been read and not yet taken; empty at the end of the file.
    text: String,
    pub number: usize,
}

impl Lines {
    pub fn open(path: &Path) -> Result<Self> {
        let mut lines = Self { input: open(path)?, text: String::new(), number: 0 };
        lines.advance().map(|()| lines)
    }

    fn advance(&mut self) -> Result<()> {
        self.text.clear();
        self.number += 1;
        let read = self.input.read_line(&mut self.text);
        read.map(drop).map_err(|error| self.fault(format!("cannot read: {error}")))
    }

    pub fn fault(&self, cause: impl Display) -> String {
        format!("line {}: {cause}", self.number)
    }

    /// The next line's first word.
    pub fn keyword(&self) -> &str {
        self.text.split_ascii_whitespace().next().unwrap_or_default()
    }

    /// Takes the next line, which must have this keyword. `read` must use up its other words.
    pub fn take<T>(
        &mut self,
        keyword: &str,
        read: impl FnOnce(&mut Words) -> Result<T>,
    ) -> Result<T> {
        if !self.text.ends_with('\n') {
            return Err(self.fault("the file ends before the proof does"));
        }
        let mut words = Words(self.text.split_ascii_whitespace());
        if words.0.next() != Some(keyword) {
            return Err(self.fault(format!("expected `{keyword}`")));
        }
        let value = read(&mut words).map_err(|cause| self.fault(cause))?;
        if !words.is_empty() {
            return Err(self.fault("there are too many words"));
        }
        self.advance().map(|()| value)
    }

    /// Takes lines for as long as they have this keyword.
    pub fn take_all<T>(
        &mut self,
        keyword: &str,
        mut read: impl FnMut(&mut Words) -> Result<T>,
    ) -> Result<Vec<T>> {
        let mut values = Vec::new();
        while self.keyword() == keyword {
            values.push(self.take(keyword, &mut read)?);
        }
        Ok(values)
    }

    pub fn expect_no_more(&self) -> Result<()> {
        if self.text.is_empty() { Ok(()) } else { Err(self.fault("text follows the proof")) }
    }
}

pub struct Words<'a>(SplitAsciiWhitespace<'a>);

impl Words<'_> {
    pub fn is_empty(&self) -> bool {
        self.0.clone().next().is_none()
    }

    /// Takes the next word if it is this one.
    pub fn skip(&mut self, word: &str) -> bool {
        self.0.clone().next() == Some(word) && self.0.next().is_some()
    }

    pub fn parse<T: FromStr>(&mut self) -> Result<T> {
        let word = self.0.next().ok_or("a word is missing")?;
        word.parse().map_err(|_| format!("`{word:.60}` is not a number in the range allowed here"))
    }

    /// A whole number of at most 2^`bits` in size.
    pub fn integer(&mut self, bits: u32) -> Result<i128> {
        let number: i128 = self.parse()?;
        (number.unsigned_abs() <= 1 << bits)
            .then_some(number)
            .ok_or_else(|| format!("{number} could overflow: the limit is 2^{bits}"))
    }

    /// A number from 0 up to, and not including, `count`.
    pub fn below(&mut self, count: usize) -> Result<usize> {
        let number = self.parse()?;
        (number < count).then_some(number).ok_or_else(|| format!("{number} is not below {count}"))
    }

    /// Two different variables.
    pub fn pair(&mut self, variables: usize) -> Result<(usize, usize)> {
        let (a, b) = (self.below(variables)?, self.below(variables)?);
        (a != b).then_some((a, b)).ok_or_else(|| format!("variable {a} is named twice"))
    }

    /// Variables in rising order, up to the end of the line or a `;`.
    pub fn set(&mut self, variables: usize) -> Result<Vec<usize>> {
        let mut set = Vec::new();
        while !self.is_empty() && !self.skip(";") {
            set.push(self.below(variables)?);
        }
        set.is_sorted_by(|a, b| a < b)
            .then_some(set)
            .ok_or_else(|| "a set must be in rising order".into())
    }

    /// A name, in which `%` and two hexadecimal digits stand for a byte.
    pub fn name(&mut self) -> Result<String> {
        let word: String = self.parse()?;
        let mut pieces = word.split('%');
        let mut bytes = Vec::from(pieces.next().unwrap_or_default());
        for piece in pieces {
            let (digits, rest) = piece.split_at_checked(2).ok_or("a name ends in `%`")?;
            bytes.push(u8::from_str_radix(digits, 16).map_err(|_| "a name has a bad `%`")?);
            bytes.extend(rest.bytes());
        }
        String::from_utf8(bytes).map_err(|_| "a name is not UTF-8".into())
    }
}
