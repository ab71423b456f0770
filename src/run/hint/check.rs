//! The refusals that are the same for every setting.

use crate::run::{Error, Result, Setting, message};

impl Setting {
    /// Refuses a number outside its range. This is the one check of it, whoever calls.
    pub(crate) fn check(self, value: f64) -> Result<()> {
        let broken = self.range().filter(|range| !range.contains(value));
        broken.map_or(Ok(()), |range| Err(Error::usage(message!("{} must be {range}", self))))
    }

    /// The value of a setting that a task cannot do without.
    pub fn needed<T>(self, value: Option<T>) -> Result<T> {
        value.ok_or_else(|| Error::usage(message!("{} is needed", self)))
    }
}
