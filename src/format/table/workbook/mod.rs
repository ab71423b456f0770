//! One sheet of a workbook, as tab-separated text.

mod cell;
mod grid;
mod outline;

pub use grid::Text;

use crate::data::rules::Notices;
use crate::data::{DecisionKind, Watch};
use crate::run::{Error, Message, Result, Setting, message, quoted};
use calamine::{Data, Dimensions, Reader, SheetType, SheetVisible, Sheets};
use grid::Grid;
use itertools::Itertools;
use outline::Outline;
use std::io::{Cursor, Read};

/// A sheet whose name has one of these words is about the data.
const COVER_WORDS: [&str; 13] = [
    "cover",
    "codebook",
    "readme",
    "notes",
    "info",
    "about",
    "contents",
    "dictionary",
    "legend",
    "instructions",
    "metadata",
    "variables",
    "key",
];

type Workbook<'a> = Sheets<Cursor<&'a [u8]>>;

pub struct Chosen {
    pub text: Text,
    /// The end of any error, if the sheet was a guess among several.
    pub others: Option<Message>,
    pub notices: Notices,
}

pub fn is_workbook(start: &[u8]) -> bool {
    start.starts_with(b"PK\x03\x04") || start.starts_with(b"\xd0\xcf\x11\xe0")
}

/// Parses on another thread, since some steps of that cannot be stopped.
pub fn read(bytes: impl Read, wanted: Option<String>, watch: &Watch) -> Result<Chosen> {
    let (mut file, room) = (Vec::new(), watch.control.memory_limit());
    bytes
        .take(room as u64)
        .read_to_end(&mut file)
        .map_err(|e| crate::format::text::failure(e, watch))?;
    watch.aside(move |watch| choose(&file, wanted, watch), "damaged workbook")
}

fn choose(file: &[u8], wanted: Option<String>, watch: &Watch) -> Result<Chosen> {
    let outline = &Outline::of(file);
    if !watch.has_room_for(outline.bytes.saturating_add(2 * file.len())) {
        return Err(grid::no_room(watch));
    }
    let mut workbook = calamine::open_workbook_auto_from_rs(Cursor::new(file))
        .map_err(|e| unreadable(e, watch))?;
    let names = workbook.sheet_names();
    let mut tables = workbook.sheets_metadata().to_vec();
    tables.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let listed = Message::join(tables.iter().map(|sheet| quoted(&sheet.name)), ", ");
    let remedy = message!("{} takes one of {}", Setting::Sheet, listed);
    let refuse = |cause: Message| watch.error(cause.advise(&remedy));
    let mut notices = Notices::default();
    if let Some(choice) = &wanted {
        let by_number = || names.get(choice.parse::<usize>().ok()?.checked_sub(1)?);
        let name = crate::graph::NameIndex::new(&names)
            .find(choice)
            .map(|at| &names[at])
            .or_else(by_number);
        let name = name.ok_or_else(|| refuse(message!("no sheet {}", quoted(choice))))?;
        let text = load(&mut workbook, name, outline, watch)?
            .ok_or_else(|| refuse(message!("sheet {} is empty", quoted(name))))?;
        return Ok(Chosen { text, others: None, notices });
    }
    let is_cover = |name: &str| {
        name.to_lowercase()
            .split(|c: char| !c.is_alphabetic())
            .any(|word| COVER_WORDS.contains(&word))
    };
    let visible = tables.iter().filter(|sheet| sheet.visible == SheetVisible::Visible);
    for name in visible.map(|sheet| &sheet.name).sorted_by_key(|name| is_cover(name)) {
        let Some(text) = load(&mut workbook, name, outline, watch)? else { continue };
        let is_guess = tables.len() > 1;
        if is_guess {
            let (kind, doubt) = match is_cover(name) {
                true => (DecisionKind::CoverSheet, ", which may only describe the data"),
                false => (DecisionKind::Sheet, ""),
            };
            let message = message!("read the first visible table, {}{doubt}", quoted(name));
            notices.about_file(kind, message.advise(&remedy));
        }
        let others = is_guess.then(|| message!("this is sheet {}, and {}", quoted(name), &remedy));
        return Ok(Chosen { text, others, notices });
    }
    Err(refuse("no visible sheet has any cells".into()))
}

/// `None` for a sheet with no filled cell.
fn load(
    workbook: &mut Workbook,
    name: &str,
    outline: &Outline,
    watch: &Watch,
) -> Result<Option<Text>> {
    let mut grid = Grid::new(watch);
    // The two cell readers have the same methods, and no common trait.
    macro_rules! stream {
        ($book:expr) => {{
            let mut cells = $book.worksheet_cells_reader(name).map_err(|e| unreadable(e, watch))?;
            while let Some(found) = cells.next_cell().map_err(|e| unreadable(e, watch))? {
                grid.add(
                    found.get_position(),
                    &cell::shown(&Data::from(found.get_value().clone())),
                )?;
            }
            drop(cells);
            $book.merge_cells_by_sheet_name(name).map_err(|e| unreadable(e, watch))?
        }};
    }
    let merged: Vec<Dimensions> = match workbook {
        Sheets::Xlsx(book) => stream!(book),
        Sheets::Xlsb(book) => stream!(book),
        other => {
            let range = other.worksheet_range(name).map_err(|e| unreadable(e, watch))?;
            let (top, left) = range.start().unwrap_or_default();
            for (row, column, value) in range.used_cells() {
                grid.add((top + row as u32, left + column as u32), &cell::shown(value))?;
            }
            match other {
                Sheets::Xls(book) => book.merge_cells_by_sheet_name(name).unwrap_or_default(),
                _ => outline.merged.get(name).cloned().unwrap_or_default(),
            }
        }
    };
    Ok(grid.into_text(&merged))
}

fn unreadable(error: impl std::fmt::Display, watch: &Watch) -> Error {
    watch.error(format!("cannot be read as a workbook (if it is an archive, unpack it): {error}"))
}
