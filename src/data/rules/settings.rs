//! What the user said about one column: by pattern, by name, and in lists.

use super::column_settings::{ColumnSettings, Kind};
use super::options::Rules;
use super::sheet::Sheet;
use crate::graph::{NameIndex, composed, fixed_letters, suggestion};
use crate::run::{Message, Setting, message, quoted};
use itertools::Itertools;
use wildmatch::WildMatch;

/// Finds the columns that a setting names.
pub struct Finder<'a> {
    names: &'a [String],
    index: NameIndex<'a>,
}

impl<'a> Finder<'a> {
    pub fn new(names: &'a [String]) -> Self {
        Self { names, index: NameIndex::new(names) }
    }

    pub fn find(&self, name: &str, origin: impl Into<Message>) -> Result<usize, Message> {
        self.index.find(name.trim()).ok_or_else(|| {
            let nearest = suggestion(name, self.names.iter());
            message!("{} names {}, which is not a column{}", origin, quoted(name), nearest)
        })
    }

    /// Each list has commas between its names, unless it is one name that holds commas itself.
    pub fn find_all(&self, lists: &[String], origin: Setting) -> Result<Vec<usize>, Message> {
        let names = lists.iter().flat_map(|list| {
            let whole = self.index.find(list.trim()).is_some();
            list.split(move |letter| letter == ',' && !whole)
        });
        names.map(|name| self.find(name, origin)).collect()
    }
}

/// By each column's position. A longer pattern overrides a shorter, a name both, and a list all.
pub fn by_column(sheet: &Sheet, rules: &Rules) -> Result<Vec<ColumnSettings>, Message> {
    let columns = &sheet.columns;
    let width = columns.last().map_or(0, |last| last.position + 1);
    let mut settings = vec![ColumnSettings::default(); width];
    for column in columns {
        settings[column.position].label = column.label.clone();
    }
    let mut give = |place: usize, given: &ColumnSettings, is_pattern| {
        settings[columns[place].position].overlay(given, is_pattern);
    };
    for (pattern, given) in rules.patterns.iter().sorted_by_key(|(text, _)| fixed_letters(text)) {
        let matcher = WildMatch::new(&composed(pattern));
        let places =
            columns.iter().positions(|c| matcher.matches(&composed(&c.name))).collect_vec();
        if places.is_empty() {
            return Err(message!(
                "the pattern {} of the {} file matches no column",
                quoted(pattern),
                Setting::Columns
            ));
        }
        places.into_iter().for_each(|place| give(place, given, true));
    }
    let names = sheet.names();
    let finder = Finder::new(&names);
    for (name, given) in &rules.columns {
        give(finder.find(name, message!("the {} file", Setting::Columns))?, given, false);
    }
    let continuous = finder.find_all(&rules.continuous, Setting::Continuous)?;
    let discrete = finder.find_all(&rules.discrete, Setting::Discrete)?;
    let ordinal = finder.find_all(&rules.ordinal, Setting::Ordinal)?;
    let lists = [
        (Setting::Continuous, &continuous),
        (Setting::Discrete, &discrete),
        (Setting::Ordinal, &ordinal),
    ];
    for [(one, these), (other, those)] in lists.into_iter().array_combinations() {
        if let Some(&both) = these.iter().find(|place| those.contains(place)) {
            return Err(columns[both].about(message!("is in both {} and {}", one, other)));
        }
    }
    for (places, kind, exclude) in [
        (continuous, Some(Kind::Continuous), None),
        (discrete, Some(Kind::Discrete), None),
        (ordinal, Some(Kind::Ordinal), None),
        (finder.find_all(&rules.include, Setting::Include)?, None, Some(false)),
        (finder.find_all(&rules.exclude, Setting::Exclude)?, None, Some(true)),
    ] {
        let given = ColumnSettings { kind, exclude, ..Default::default() };
        places.into_iter().for_each(|place| give(place, &given, false));
    }
    let as_written = ColumnSettings { as_written: Some(true), ..Default::default() };
    for place in finder.find_all(&rules.as_written, Setting::AsWritten)? {
        give(place, &as_written, false);
    }
    Ok(settings)
}
