//! The column of times: whether it holds numbers, labels such as `wave 2` or dates, and which.

use super::cells::Cells;
use super::census::Census;
use super::chains::{self, Moment};
use super::dates;
use super::options::Rules;
use super::sheet::Places;
use super::style::Style;
use crate::data::Labels;
use crate::data::names::cited;
use crate::data::schema::{Calendar, DateOrder};
use crate::run::{Message, message};
use itertools::Itertools;

/// Of two ways to read dates, one stands if only it fills this share of its span.
const FILLED_SHARE: f64 = 0.9;
const ORDERS: [DateOrder; 3] = [DateOrder::Day, DateOrder::Month, DateOrder::Year];

pub struct Times {
    pub cells: Labels,
    /// For each of the distinct cells; NaN for a blank. Dates count days from the calendar's origin.
    values: Vec<f64>,
    pub calendar: Option<Calendar>,
    /// Whether the dates' fields could have come in another order.
    pub was_ambiguous: bool,
}

impl Times {
    /// New rows are read by the training table's calendar where that fits them.
    pub fn read(
        column: &Census,
        known: Option<Calendar>,
        places: &Places,
    ) -> Result<Self, Message> {
        let cells = Labels::of(column, false);
        let mut occurs = vec![false; cells.texts.len()];
        cells.of_row.iter().for_each(|&label| occurs[label as usize] = true);
        let by = |read: &dyn Fn(&str) -> Option<f64>| {
            let value = |(text, &occurs): (&String, &bool)| {
                if occurs && !text.is_empty() { read(text) } else { Some(f64::NAN) }
            };
            cells.texts.iter().zip(&occurs).map(value).collect::<Option<Vec<f64>>>()
        };
        let dated = |order| Some((order, by(&|text| dates::days(text, order))?));
        let readings = match known.and_then(|known| dated(known.order)) {
            Some(reading) => vec![reading],
            None => ORDERS.into_iter().filter_map(dated).collect(),
        };
        let bits = |values: &[f64]| values.iter().map(|value| value.to_bits()).collect_vec();
        let readings = readings.into_iter().unique_by(|(_, values)| bits(values)).collect_vec();
        let was_ambiguous = readings.len() > 1;
        if !readings.is_empty() {
            let (order, mut values) = choose(readings, &cells, places)?;
            let first = values.iter().copied().fold(f64::INFINITY, f64::min);
            let origin = known.map_or(first, |known| known.origin);
            values.iter_mut().for_each(|value| *value -= origin);
            return Ok(Self {
                cells,
                values,
                calendar: Some(Calendar { order, origin }),
                was_ambiguous,
            });
        }
        let plain = |text: &str| {
            column.style.parse(text).or_else(|| text.parse().ok().filter(|x: &f64| x.is_finite()))
        };
        let first = cells.of_row.iter().map(|&label| &cells.texts[label as usize]);
        let words = first.filter_map(|text| labelled(text)).next().map(|found| found.0);
        let numbered = |text: &str| labelled(text).filter(|own| Some(&own.0) == words.as_ref());
        let numbered = |text: &str| numbered(text).map(|own| own.1);
        if let Some(values) = by(&plain).or_else(|| by(&numbered)) {
            return Ok(Self { cells, values, calendar: None, was_ambiguous });
        }
        // The reading that gets furthest is the one that was meant.
        let fails = |read: &dyn Fn(&str) -> Option<f64>| {
            let texts = cells.of_row.iter().map(|&label| &cells.texts[label as usize]);
            texts.take_while(|text| text.is_empty() || read(text).is_some()).count()
        };
        let by_dates = ORDERS.map(|order| fails(&|text| dates::days(text, order)));
        let row = by_dates.into_iter().fold(fails(&plain).max(fails(&numbered)), usize::max);
        let fault = message!(
            "is {}, but the times must be all numbers, all labels such as `wave 2`, or all dates \
             such as 2024-01-31",
            cited(&cells.texts[cells.of_row[row] as usize])
        );
        Err(message!("{}: {}", places.of(row), column.about(fault)))
    }

    pub fn of_row(&self, row: usize) -> f64 {
        self.values[self.cells.of_row[row] as usize]
    }

    /// A row's cell and where it is, for errors.
    pub fn cite(&self, row: usize, places: &Places) -> Message {
        let text = &self.cells.texts[self.cells.of_row[row] as usize];
        message!("{} in {}", cited(text), places.of(row))
    }

    /// Puts the numbers in place of the cells, since the time is a variable too.
    pub fn replace(&self, column: &mut Census) {
        let rules = &Rules::default();
        let mut cells = Cells::new(&column.name, Style::Point, rules);
        cells.push_numbers(&(0..column.codes.len()).map(|row| self.of_row(row)).collect_vec());
        *column = Census::new(&column.name, column.position, cells, rules);
    }
}

/// The words around a cell's one whole number, and that number.
fn labelled(text: &str) -> Option<((String, String), f64)> {
    let start = text.find(|letter: char| letter.is_ascii_digit())?;
    let after = text[start..].trim_start_matches(|letter: char| letter.is_ascii_digit());
    let number: u32 = text[start..text.len() - after.len()].parse().ok()?;
    let words = (text[..start].to_lowercase(), after.to_lowercase());
    let has_one = !after.contains(|letter: char| letter.is_ascii_digit());
    has_one.then_some((words, number.into()))
}

/// `01/01/2024`, `01/02/2024` … `01/01/2025` are months, since as days they would leave most of the
/// year empty. Readings that put the cells in one order join the same rows.
fn choose(
    mut readings: Vec<(DateOrder, Vec<f64>)>,
    cells: &Labels,
    places: &Places,
) -> Result<(DateOrder, Vec<f64>), Message> {
    let [(_, one), (_, other), ..] = &readings[..] else { return Ok(readings.swap_remove(0)) };
    let differs = |&label: &u32| one[label as usize].total_cmp(&other[label as usize]).is_ne();
    let row = cells.of_row.iter().position(differs).unwrap_or(0);
    let in_order = |values: &[f64]| {
        let known = (0..values.len()).filter(|&label| !values[label].is_nan());
        known.sorted_by(|&a, &b| values[a].total_cmp(&values[b])).collect_vec()
    };
    readings.retain(|(_, values)| {
        let times = in_order(values).into_iter().map(|label| values[label]).dedup().collect_vec();
        let moments = times.iter().map(|&time| Moment { subject: 0, time }).collect_vec();
        let span = times[times.len() - 1] - times[0];
        let step = chains::step(&moments).unwrap_or(0.0);
        times.len() as f64 >= FILLED_SHARE * (span / step + 1.0)
    });
    if !readings.is_empty() && readings.iter().map(|(_, values)| in_order(values)).all_equal() {
        return Ok(readings.swap_remove(0));
    }
    Err(message!(
        "{}: {} is {}, and no date there shows which field is the day and which the month; write \
         them as 2024-01-31",
        places.of(row),
        cited(&cells.column),
        cited(&cells.texts[cells.of_row[row] as usize])
    ))
}
