//! Dates and timestamps as people save them, in days since 1970. A month, a quarter or a week stands
//! for its first day.

use crate::data::schema::DateOrder;
use chrono::NaiveDate;
use itertools::Itertools;
use std::ops::RangeInclusive;

const MONTHS: [&str; 12] = [
    "january",
    "february",
    "march",
    "april",
    "may",
    "june",
    "july",
    "august",
    "september",
    "october",
    "november",
    "december",
];
const WEEKDAYS: [&str; 7] =
    ["monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday"];
/// Outside these, a cell such as `300101` or `1.2500` is more likely a number.
const YEARS: RangeInclusive<i64> = 1600..=2200;
/// A year of two digits is in the last century from here on, as in POSIX.
const PIVOT: i64 = 69;
const SECONDS_IN_A_DAY: f64 = 86_400.0;

#[derive(Clone, Copy)]
enum Part {
    /// With its count of digits.
    Number(i64, usize),
    Month(i64),
    /// As the `q` of a quarter.
    Letter(u8),
}

/// `order` decides only where the cell does not, as in `01/02/2024`.
pub fn days(cell: &str, order: DateOrder) -> Option<f64> {
    let cell = cell.to_ascii_lowercase();
    let Some(colon) = cell.find(':') else { return date(&cell, order).map(|day| day as f64) };
    let (day, time) = cell.split_at(cell[..colon].trim_end_matches(is_digit).len());
    let day = match day.strip_suffix('t').unwrap_or(day) {
        "" => 0,
        day => date(day, order)?,
    };
    Some(day as f64 + seconds(time)? / SECONDS_IN_A_DAY)
}

fn is_digit(letter: char) -> bool {
    letter.is_ascii_digit()
}

fn date(text: &str, order: DateOrder) -> Option<i64> {
    use Part::{Letter, Month, Number};
    let (year, month, day) = match parts(text)?[..] {
        [Number(all, 8)] if text.len() == 8 => (all / 10_000, all / 100 % 100, all % 100),
        [Number(all, 6)] if text.len() == 6 => (all / 100, all % 100, 1),
        [Number(year, 4), Number(month, 1 | 2) | Month(month), Number(day, 1 | 2)] => {
            (year, month, day)
        }
        [Number(year, 4), Number(month, 1 | 2) | Month(month)]
        | [Number(year, 4), Letter(b'm'), Number(month, _)]
        | [Number(month, 1 | 2) | Month(month), Number(year, 4)] => (year, month, 1),
        [Month(month), year @ Number(_, 2)] if text.contains(['-', '\'']) => {
            (in_full(year)?, month, 1)
        }
        [Month(month)] => (1970, month, 1),
        [Number(year, 4), Letter(b'q'), Number(quarter, 1)]
        | [Letter(b'q'), Number(quarter, 1), Number(year, 4)]
        | [Number(quarter, 1), Letter(b'q'), Number(year, 4)] => (year, 3 * quarter - 2, 1),
        [Number(year, 4), Letter(b'w'), Number(week @ 1..=53, _)] => {
            // ISO's first week holds 4 January, and day 0 was a Thursday.
            let fourth = civil(year, 1, 4)?;
            return Some(fourth - (fourth + 3).rem_euclid(7) + 7 * (week - 1));
        }
        [Number(day, 1 | 2), Month(month), year] | [Month(month), Number(day, 1 | 2), year] => {
            (in_full(year)?, month, day)
        }
        [first @ Number(a, 1 | 2), Number(b, 1 | 2), last @ Number(c, digits)] => match order {
            DateOrder::Day => (in_full(last)?, b, a),
            DateOrder::Month => (in_full(last)?, a, b),
            DateOrder::Year if digits == 2 && text.contains('-') => (in_full(first)?, b, c),
            DateOrder::Year => return None,
        },
        _ => return None,
    };
    civil(year, month, day)
}

fn in_full(year: Part) -> Option<i64> {
    match year {
        Part::Number(year, 4) => Some(year),
        Part::Number(year, 2) => Some(year + if year < PIVOT { 2000 } else { 1900 }),
        _ => None,
    }
}

/// Without weekdays, and the ending of `1st`.
fn parts(text: &str) -> Option<Vec<Part>> {
    let class = |byte: u8| (byte.is_ascii_digit(), byte.is_ascii_alphabetic());
    let runs = text.as_bytes().chunk_by(|&a, &b| class(a) == class(b));
    let mut parts = Vec::new();
    for run in runs.filter(|run| run[0].is_ascii_alphanumeric()) {
        let word = str::from_utf8(run).ok()?;
        let begins = |name: &&str| word.len() >= 3 && name.starts_with(word);
        if run[0].is_ascii_digit() {
            parts.push(Part::Number(word.parse().ok()?, run.len()));
        } else if let Some(month) = MONTHS.iter().position(begins) {
            parts.push(Part::Month(month as i64 + 1));
        } else if let [letter] = *run {
            parts.push(Part::Letter(letter));
        } else if !WEEKDAYS.iter().any(begins) && !["st", "nd", "rd", "th"].contains(&word) {
            return None;
        }
    }
    Some(parts)
}

/// `None` if the calendar has no such day.
fn civil(year: i64, month: i64, day: i64) -> Option<i64> {
    let date = NaiveDate::from_ymd_opt(
        year.try_into().ok()?,
        month.try_into().ok()?,
        day.try_into().ok()?,
    );
    date.filter(|_| YEARS.contains(&year)).map(|date| date.to_epoch_days().into())
}

/// Since midnight in UTC, if the time names a zone.
fn seconds(time: &str) -> Option<f64> {
    let end = time.find(|letter| !is_digit(letter) && !":.,".contains(letter));
    let (clock, rest) = time.split_at(end.unwrap_or(time.len()));
    let fields = clock.split(':').map(|field| field.replace(',', ".").parse::<f64>().ok());
    let (hours, minutes, seconds) = match fields.collect::<Option<Vec<_>>>()?[..] {
        [hours, minutes] => (hours, minutes, 0.0),
        [hours, minutes, seconds] => (hours, minutes, seconds),
        _ => return None,
    };
    let rest = rest.split(|letter: char| letter.is_whitespace() || ".:".contains(letter)).join("");
    let (hours, zone) = match rest.split_at_checked(2) {
        Some(("am", zone)) => (hours % 12.0, zone),
        Some(("pm", zone)) => (hours % 12.0 + 12.0, zone),
        _ => (hours, &rest[..]),
    };
    let zone = ["z", "utc", "gmt"].iter().find_map(|name| zone.strip_prefix(name)).unwrap_or(zone);
    let ahead = match zone.parse::<i16>() {
        _ if zone.is_empty() => 0,
        Ok(hours) if zone.len() <= 3 => 60 * hours,
        Ok(both) => both / 100 * 60 + both % 100,
        Err(_) => return None,
    };
    Some(3600.0 * hours + 60.0 * (minutes - f64::from(ahead)) + seconds)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn spellings_of_one_day_agree() {
        // `date -ud 2024-04-01 +%s`, over 86,400. It was a Monday.
        for cell in [
            "2024-04-01",
            "2024/4/1",
            "20240401",
            "202404",
            "2024-04",
            "2024M04",
            "04/2024",
            "01.04.2024",
            "1/4/24",
            "1-Apr-24",
            "April 1st, 2024",
            "Mon, 1 April 2024",
            "Apr-24",
            "2024 Apr",
            "2024Q2",
            "Q2 2024",
            "2024-W14",
            "2024-04-01T00:00:00.000Z",
            "2024-04-01 02:00:00+02:00",
            "2024-03-31 20:30 -0330",
            "1/4/2024 12:00 AM",
        ] {
            assert_eq!(days(cell, DateOrder::Day), Some(19_814.0), "{cell}");
        }
        assert_eq!(days("4/1/2024 6:00:00 p.m.", DateOrder::Month), Some(19_814.75));
        assert_eq!(days("24-04-01", DateOrder::Year), Some(19_814.0));
        assert_eq!(days("06:00", DateOrder::Day), Some(0.25));
    }

    #[test]
    fn every_day_follows_the_one_before() {
        let all = itertools::iproduct!(1896..=2104, 0..=13, 0..=32);
        let all = all.filter_map(|(year, month, day)| civil(year, month, day)).collect_vec();
        assert!(all.iter().tuple_windows().all(|(a, b)| a + 1 == *b));
        assert_eq!((all.len(), civil(1970, 1, 1)), (209 * 365 + 51, Some(0)));
    }

    #[test]
    fn numbers_and_impossible_days_are_no_dates() {
        for cell in
            ["2024", "2024.5e3", "0.25", "123456", "2023-02-29", "2024Q5", "May 5", "é:", ":"]
        {
            assert_eq!(days(cell, DateOrder::Day), None, "{cell}");
        }
    }
}
