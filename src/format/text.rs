//! Bytes and text from a path.

mod pipe;

pub use pipe::BLOCK;

use crate::data::Watch;
use crate::run::{Control, Error, Message, Result, Setting, message};
use encoding_rs::{Decoder, DecoderResult, Encoding, UTF_8};
use std::io::{self, Cursor, Read};
use std::path::Path;

/// Stops a file that is not text from filling the memory.
const MAX_LINE_BYTES: usize = 256 << 20;
/// What a line may cost once it is copied and split into cells, if it is all delimiters.
const BYTES_PER_PARSED_BYTE: usize = 32;

/// What a graph or knowledge costs once it is parsed, for each byte and each line of its file.
const BYTES_PER_BYTE: usize = 8;
const BYTES_PER_LINE: usize = 700;

/// What to tell the user about bytes that cannot be decoded, and about zero bytes.
pub struct Advice {
    pub encoding: Message,
    pub zeros: Message,
}

impl Advice {
    pub fn always(advice: &str) -> Self {
        Self { encoding: advice.into(), zeros: advice.into() }
    }
}

/// The text of a file (`-` is standard input), unzipped, with every line ending as `\n`.
pub fn read_text(path: &Path) -> Result<String> {
    stream(path, &Control::default())?.finish(String::new())
}

/// Parses that text whole, within the run's limits. `parse` also gets the file's name.
pub fn parse_within<T: Send + 'static>(
    path: &Path,
    control: &Control,
    parse: impl FnOnce(&str, &str) -> Result<T> + Send + 'static,
) -> Result<T> {
    let (mut lines, mut text) = (stream(path, control)?, String::new());
    while !lines.ended {
        text += &lines.next_batch()?;
        let count = lines.lines_given;
        if !lines.watch.has_room_for(text.len() * BYTES_PER_BYTE + count * BYTES_PER_LINE) {
            let cause =
                message!("the first {count} lines fill the memory; raise {}", Setting::MemoryLimit);
            return Err(lines.watch.too_large(cause));
        }
    }
    if text.len() <= BLOCK {
        return parse(&text, lines.file());
    }
    lines.watch.aside(move |watch| parse(&text, &watch.file), "cannot be parsed")
}

/// The same text a few lines at a time, within the run's limits.
pub fn stream(path: &Path, control: &Control) -> Result<Lines> {
    let watch = Watch::new(&file_name(path), control);
    let bytes = open_watched(path, &watch).and_then(unzip).map_err(|e| failure(e, &watch))?;
    Ok(Lines::new(bytes, &watch, UTF_8, Advice::always("save the file as UTF-8")))
}

/// Opens a path so that a stalled pipe cannot outlast the limits.
pub fn open_watched(path: &Path, watch: &Watch) -> io::Result<Box<dyn Read>> {
    if path.is_file() { pipe::open(path) } else { Ok(Box::new(pipe::Pipe::new(path, watch))) }
}

/// The cause of a failed read, which may be one of ours that came through a decoder.
pub fn failure(error: io::Error, watch: &Watch) -> Error {
    match error.kind() {
        io::ErrorKind::UnexpectedEof => watch.error("the file is cut short"),
        _ => error.downcast().unwrap_or_else(|error| watch.error(error)),
    }
}

/// Why a line or a row of this many bytes is too long, if it is.
pub fn too_long(bytes: usize, watch: &Watch) -> Option<Message> {
    if bytes > MAX_LINE_BYTES {
        return Some(message!("longer than the limit of {} MB", MAX_LINE_BYTES >> 20));
    }
    let fits = watch.has_room_for(bytes.saturating_mul(BYTES_PER_PARSED_BYTE));
    (!fits).then(|| {
        message!("over {} kB long, which is too much for {}", bytes >> 10, Setting::MemoryLimit)
    })
}

/// What messages call a path.
pub fn file_name(path: &Path) -> String {
    if path.as_os_str() == "-" { "standard input".into() } else { path.display().to_string() }
}

/// The first few bytes, and a reader that still begins with them.
pub fn peek(mut bytes: impl Read + 'static) -> io::Result<(Vec<u8>, Box<dyn Read>)> {
    let mut magic = Vec::new();
    bytes.by_ref().take(64).read_to_end(&mut magic)?;
    Ok((magic.clone(), Box::new(Cursor::new(magic).chain(bytes))))
}

/// Undoes gzip, and passes anything else through.
pub fn unzip(bytes: impl Read + 'static) -> io::Result<Box<dyn Read>> {
    let (magic, bytes) = peek(bytes)?;
    let zipped = magic.starts_with(&[0x1f, 0x8b]);
    Ok(if zipped { Box::new(flate2::read::MultiGzDecoder::new(bytes)) } else { bytes })
}

/// Text in batches of whole lines, so that a large file need not be held at once.
pub struct Lines {
    bytes: Box<dyn Read>,
    decoder: Decoder,
    watch: Watch,
    /// A batch that was looked at and put back.
    ahead: String,
    advice: Advice,
    /// Decoded, but not yet a whole line.
    pending: String,
    lines_given: usize,
    ended: bool,
}

impl Lines {
    /// A byte-order mark overrides `encoding`.
    pub fn new(
        bytes: Box<dyn Read>,
        watch: &Watch,
        encoding: &'static Encoding,
        advice: Advice,
    ) -> Self {
        let (decoder, watch) = (encoding.new_decoder(), watch.clone());
        let (ahead, pending) = Default::default();
        Self { bytes, decoder, watch, ahead, advice, pending, lines_given: 0, ended: false }
    }

    /// What messages call the file.
    pub fn file(&self) -> &str {
        &self.watch.file
    }

    /// The next batch, which stays the next.
    pub fn peek(&mut self) -> Result<&str> {
        self.ahead = self.next_batch()?;
        Ok(&self.ahead)
    }

    /// Visits each line, without its ending, and with its number counted from 1.
    pub fn for_each_line(
        &mut self,
        mut visit: impl FnMut(usize, &str) -> Result<()>,
    ) -> Result<()> {
        let mut numbers = self.lines_given - count_lines(&self.ahead) + 1..;
        loop {
            let batch = self.next_batch()?;
            if batch.is_empty() {
                return Ok(());
            }
            batch.lines().zip(&mut numbers).try_for_each(|(line, number)| visit(number, line))?;
        }
    }

    /// The next lines, each ending as `\n` but perhaps the file's last. Empty at the end.
    pub fn next_batch(&mut self) -> Result<String> {
        if !self.ahead.is_empty() {
            return Ok(std::mem::take(&mut self.ahead));
        }
        let mut end = None;
        while end.is_none() && !self.ended {
            self.watch.check()?;
            let searched = self.pending.len();
            self.decode_block()?;
            // A final CR may be the first half of a CRLF.
            let fresh = &self.pending[searched..];
            let fresh = fresh.strip_suffix('\r').unwrap_or(fresh);
            end = fresh.rfind(['\n', '\r']).map(|at| searched + at + 1);
            if let Some(cause) = too_long(self.pending.len(), &self.watch) {
                return Err(self.watch.too_large(message!(
                    "line {}: {}",
                    self.lines_given + 1,
                    cause
                )));
            }
        }
        let rest =
            self.pending.split_off(end.filter(|_| !self.ended).unwrap_or(self.pending.len()));
        let batch = with_plain_endings(std::mem::replace(&mut self.pending, rest));
        self.lines_given += count_lines(&batch);
        Ok(batch)
    }

    /// `start` followed by all the text that is left.
    pub fn finish(mut self, mut start: String) -> Result<String> {
        while !self.ended || !self.ahead.is_empty() {
            start += &self.next_batch()?;
        }
        Ok(start)
    }

    fn decode_block(&mut self) -> Result<()> {
        let mut block = Vec::with_capacity(BLOCK);
        let read = self.bytes.by_ref().take(BLOCK as u64).read_to_end(&mut block);
        read.map_err(|error| failure(error, &self.watch))?;
        self.ended = block.len() < BLOCK;
        let start = self.pending.len();
        let room = self.decoder.max_utf8_buffer_length_without_replacement(block.len());
        self.pending.reserve(room.expect("a block is small"));
        let (result, _) = self.decoder.decode_to_string_without_replacement(
            &block,
            &mut self.pending,
            self.ended,
        );
        let fault = match self.pending[start..].find('\0') {
            Some(at) => start + at,
            None if result == DecoderResult::InputEmpty => return Ok(()),
            None => self.pending.len(),
        };
        let line =
            self.lines_given + count_lines(&with_plain_endings(self.pending[..fault].into()));
        // No other encoding of one byte would read these, so naming one would lead nowhere.
        let advice = if block.contains(&0) { &self.advice.zeros } else { &self.advice.encoding };
        let cause = message!("not {} text; {}", self.decoder.encoding().name(), advice);
        Err(Error::at_line(self.file(), line + 1, cause))
    }
}

fn with_plain_endings(text: String) -> String {
    if text.contains('\r') { text.replace("\r\n", "\n").replace('\r', "\n") } else { text }
}

fn count_lines(text: &str) -> usize {
    // Sums that fit in a byte let the compiler use vector instructions.
    let count = |run: &[u8]| run.iter().map(|&byte| u8::from(byte == b'\n')).sum::<u8>();
    text.as_bytes().chunks(128).map(|run| usize::from(count(run))).sum()
}

#[cfg(test)]
mod tests {
    use super::*;
    use std::io::Write;

    fn read(bytes: &[u8]) -> Result<String> {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(bytes).unwrap();
        read_text(file.path())
    }

    #[test]
    fn endings_marks_and_gzip_give_the_same_text() {
        // The lengths put each byte of the ending and of the `é` on a block's edge.
        for length in BLOCK - 6..BLOCK + 2 {
            let text = format!("{}\né\n\nlast", "x".repeat(length));
            for ending in ["\n", "\r\n", "\r"] {
                let saved = text.replace('\n', ending);
                let marked = format!("\u{feff}{saved}");
                let wide: Vec<u8> = marked.encode_utf16().flat_map(u16::to_le_bytes).collect();
                let mut zipped = flate2::write::GzEncoder::new(Vec::new(), Default::default());
                zipped.write_all(saved.as_bytes()).unwrap();
                for bytes in [saved.into(), marked.into(), wide, zipped.finish().unwrap()] {
                    assert!(read(&bytes).unwrap() == text);
                }
            }
        }
    }

    #[test]
    fn bad_bytes_are_reported_with_their_line() {
        for bad in [b"\xe9\n", b"\0\0"] {
            let error = read(&["ab\r\n".repeat(40_000).as_bytes(), bad].concat()).unwrap_err();
            assert!(error.to_string().contains("line 40001: not UTF-8"), "{error}");
        }
    }
}
