//! From a path to lines of text, with a checksum, within the run's limits.

use super::options::ReadOptions;
use super::{foreign, workbook};
use crate::data::Watch;
use crate::data::rules::Notices;
use crate::format::checksum::Checksum;
use crate::format::text::{self, Advice, Lines};
use crate::run::{Control, Message, Result, Setting, message};
use encoding_rs::UTF_8;
use std::io::{self, Read};
use std::path::Path;

fn advice() -> Advice {
    let (western, wide) = (Setting::Encoding.to("windows-1252"), Setting::Encoding.to("utf-16le"));
    Advice {
        encoding: message!("name its encoding, such as {} (or macintosh, shift_jis)", western),
        zeros: message!(
            "it holds zero bytes, so export it as CSV, or give {} if it is UTF-16",
            wide
        ),
    }
}

pub struct Source {
    pub lines: Lines,
    /// Whether the text was made from a workbook, with tabs.
    pub from_workbook: bool,
    /// Names the other sheets, if this one was a guess.
    pub other_sheets: Option<Message>,
    pub watch: Watch,
    pub digest: Checksum,
    pub notices: Notices,
}

impl Source {
    pub fn open(path: &Path, options: &ReadOptions, control: &Control) -> Result<Self> {
        let (watch, digest) = (Watch::new(&text::file_name(path), control), Checksum::new());
        let bytes =
            text::open_watched(path, &watch).and_then(|b| text::unzip(Hashed(b, digest.clone())));
        let (magic, bytes) =
            bytes.and_then(text::peek).map_err(|error| text::failure(error, &watch))?;
        let from_workbook = workbook::is_workbook(&magic);
        let (lines, other_sheets, notices) = if from_workbook {
            let sheet = workbook::read(bytes, options.sheet.clone(), &watch)?;
            (
                Lines::new(Box::new(sheet.text), &watch, UTF_8, Advice::always("mend that row")),
                sheet.others,
                sheet.notices,
            )
        } else if let Some(advice) = foreign::advice(&magic) {
            return Err(watch.error(advice));
        } else if options.sheet.is_some() {
            return Err(
                watch.error(message!("not a workbook, so {} does not apply", Setting::Sheet))
            );
        } else {
            (
                Lines::new(bytes, &watch, options.encoding.unwrap_or(UTF_8), advice()),
                None,
                Notices::default(),
            )
        };
        Ok(Self { lines, from_workbook, other_sheets, watch, digest, notices })
    }
}

struct Hashed(Box<dyn Read>, Checksum);

impl Read for Hashed {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let length = self.0.read(buffer)?;
        self.1.update(&buffer[..length]);
        Ok(length)
    }
}
