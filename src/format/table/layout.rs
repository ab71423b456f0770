//! Where the table begins, how wide it is, and what its columns are called.

use super::dialect::{BLANKS, SAMPLE_LINES, most_common};
use super::options::ReadOptions;
use super::records::{Records, Row};
use super::titles::{EVIDENCE_ROWS, count_titles, split_at_other_blanks};
use crate::data::DecisionKind;
use crate::data::names::{cited, tidy_name};
use crate::data::rules::{MAX_COLUMNS, MAX_STATES, Notices};
use crate::format::text::too_long;
use crate::run::{Result, Setting, message};
use itertools::Itertools;

/// What SurveyMonkey puts below a question that has no options.
const PLACEHOLDERS: [&str; 2] = ["Response", "Open-Ended Response"];

pub struct Layout {
    /// One for each cell of a row. They may be empty or repeated.
    pub names: Vec<String>,
    /// Qualtrics' questions, if their codes are the names.
    pub labels: Vec<String>,
    pub arities: Option<Vec<usize>>,
    /// The first header row; `None` if there is no header.
    pub header: Option<Row>,
    /// Whether the header is one cell short, as R writes it above row names.
    pub short_header: bool,
    /// Whether a row may have one more cell, which is empty.
    pub trailing_delimiter: bool,
    pub first_row: Row,
}

impl Layout {
    /// Leaves `records` at the first row of data.
    pub fn find(
        records: &mut Records,
        options: &ReadOptions,
        notices: &mut Notices,
    ) -> Result<Self> {
        let header_rows = options.header_rows.unwrap_or(1);
        let mut rows = sample(records, header_rows)?;
        let Some((_, usual)) = most_common(rows.iter().map(Row::len)) else {
            return Err(records.watch.error("the file is empty"));
        };
        if records.delimiter == BLANKS {
            split_at_other_blanks(&mut rows, usual);
        }
        let titles = rows.drain(..count_titles(&rows, usual, header_rows > 0)).collect_vec();
        for title in &titles {
            let text = title.texts().filter(|text| !text.is_empty()).join(" ");
            let message = message!("line {} ({}) is a title: skipped", title.line(), cited(&text));
            notices.about_file(DecisionKind::Title, message);
        }
        let labels = take_qualtrics_rows(&mut rows, options, notices);
        let headers: Vec<Row> = rows.drain(..header_rows.min(rows.len())).collect();
        if let Some((title, header)) = titles.last().zip(headers.first())
            && records.dialect.gobnilp
            && !options.header
            && header.texts().all(|text| text.parse::<usize>().is_ok())
        {
            let cause = message!(
                "not {usual} names, but numbers follow; mend it, or {} it if it is a title",
                Setting::Skip
            );
            return Err(records.error(title, cause));
        }
        let arities = take_arities(&mut rows, records, options, notices)?;
        let Some(first_row) = rows.first().cloned() else {
            return Err(records.watch.error("no rows of data; at least two are needed"));
        };
        let mut names = match &headers[..] {
            [] => vec![String::new(); usual],
            [header] => header.texts().map(tidy_name).collect(),
            [questions, answers, ..] => join_headers(questions, answers),
        };
        if names.len() == usual + 1 && names[usual].is_empty() {
            names.pop();
        }
        if names.len() > MAX_COLUMNS {
            let cause =
                format!("{} columns, over the limit of {MAX_COLUMNS}; keep fewer", names.len());
            return Err(records.watch.too_large(cause));
        }
        let longer = rows.iter().filter(|row| row.len() == names.len() + 1).collect_vec();
        let mostly_longer = longer.len() * 2 > rows.len();
        let trailing_delimiter =
            mostly_longer && longer.iter().all(|row| row.text(names.len()).is_empty());
        let short_header = mostly_longer && !trailing_delimiter;
        if short_header {
            names.insert(0, String::new());
        }
        let arities = match arities {
            Some((row, arities)) if arities.len() != names.len() => {
                let cause = format!("{} arities for {} columns", arities.len(), names.len());
                return Err(records.error(&row, cause));
            }
            other => other.map(|(_, arities)| arities),
        };
        records.put_back(rows);
        let header = headers.into_iter().next();
        Ok(Self { names, labels, arities, header, short_header, trailing_delimiter, first_row })
    }
}

/// The first rows, from the first that has a filled cell. Fewer if they are very long.
fn sample(records: &mut Records, header_rows: usize) -> Result<Vec<Row>> {
    let (mut rows, mut row, mut bytes) = (Vec::new(), Row::default(), 0);
    while rows.len() < SAMPLE_LINES.saturating_add(header_rows)
        && (rows.len() < EVIDENCE_ROWS || too_long(bytes, &records.watch).is_none())
        && records.next(&mut row)?
    {
        if !rows.is_empty() || row.filled() > 0 {
            bytes += row.bytes();
            rows.push(row.clone());
        }
    }
    Ok(rows)
}

/// Qualtrics writes codes, questions, and a row of `{"ImportId":…}`, which is never data. Gives the
/// questions, unless the user has said how many rows are names.
fn take_qualtrics_rows(
    rows: &mut Vec<Row>,
    options: &ReadOptions,
    notices: &mut Notices,
) -> Vec<String> {
    let is_ids = |row: &Row| {
        2 * row.texts().filter(|text| text.starts_with('{') && text.contains("ImportId")).count()
            > row.len()
    };
    let Some(ids) = rows.iter().take(3).position(is_ids) else { return Vec::new() };
    let first = options.header_rows.unwrap_or(1);
    if first == 0 || first > ids {
        return Vec::new();
    }
    let message = format!("line {} ends the header of a Qualtrics export", rows[ids].line());
    notices.about_file(DecisionKind::Qualtrics, message);
    let skipped = rows.drain(first..=ids).collect_vec();
    match &skipped[..] {
        [questions, _ids] => questions.texts().map(tidy_name).collect(),
        _ => Vec::new(),
    }
}

fn take_arities(
    rows: &mut Vec<Row>,
    records: &Records,
    options: &ReadOptions,
    notices: &mut Notices,
) -> Result<Option<(Row, Vec<usize>)>> {
    let expected = options.arities || (records.dialect.gobnilp && options.header_rows.is_none());
    let Some(row) = rows.first().filter(|_| expected) else { return Ok(None) };
    let arity = |text: &str| text.parse().ok().filter(|arity| (1..=MAX_STATES).contains(arity));
    match row.texts().filter(|text| !text.is_empty()).map(arity).collect::<Option<Vec<_>>>() {
        Some(mut arities) => {
            if arities.len() + 1 == row.len() && row.text(arities.len()).is_empty() {
                arities.push(1);
            }
            let mut message = message!("line {} gives each column's number of states", row.line());
            if !options.arities {
                message =
                    message.advise(message!("{} reads it as data", Setting::HeaderRows.to(1)));
            }
            notices.about_file(DecisionKind::Arities, message);
            Ok(Some((rows.remove(0), arities)))
        }
        None if options.arities => Err(records.error(
            row,
            message!("{} needs whole numbers from 1 to {MAX_STATES}", Setting::Arities),
        )),
        None => Ok(None),
    }
}

/// A question carries rightwards over its options.
fn join_headers(questions: &Row, answers: &Row) -> Vec<String> {
    let mut carried = String::new();
    let join = |index| {
        let (question, answer) = (tidy_name(questions.text(index)), tidy_name(answers.text(index)));
        if !question.is_empty() || answer.is_empty() {
            carried = question;
        }
        if carried.is_empty() {
            answer
        } else if answer.is_empty() || answer == carried || PLACEHOLDERS.contains(&answer.as_str())
        {
            carried.clone()
        } else {
            format!("{carried}: {answer}")
        }
    };
    (0..questions.len().max(answers.len())).map(join).collect()
}
