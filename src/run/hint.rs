//! The names and ranges of the options, and the hints by which a message points to one.

use serde::de::{IntoDeserializer, value};
use serde::{Deserialize, Serialize};
use std::fmt;

macro_rules! options {
    ($($heading:literal {$(
        #[doc = $help:literal]
        $setting:ident($field:ident $(as $name:literal)?: $type:ty) $(in $range:expr)?
            => $row:expr $(, $method:expr)?;
    )*})*) => {
        /// Something that a caller can set: one row of the table of [`options`](crate::options).
        #[derive(Debug, Clone, Copy, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        #[non_exhaustive]
        pub enum Setting {
            $($(#[doc = $help] $setting,)*)*
        }

        impl Setting {
            /// The name, in snake case. Rows for different tasks may share one.
            pub fn name(self) -> &'static str {
                [$($([$($name,)? stringify!($field)][0],)*)*][self as usize]
            }

            /// The numbers that it may be, if not all.
            pub(crate) fn range(self) -> Option<Range> {
                use Range::*;
                match self {
                    $($($(Self::$setting => Some($range),)?)*)*
                    _ => None,
                }
            }
        }
    };
}

// Only the words and numbers of each row are used here, so this imports nothing from above.
include!("../options/table.rs");

impl Setting {
    /// By the name under which it is stored.
    pub(crate) fn named(name: &str) -> Option<Self> {
        Self::deserialize(IntoDeserializer::<value::Error>::into_deserializer(name)).ok()
    }
}

/// The numbers that a setting may be.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Range {
    /// With both ends.
    From(f64, f64),
    /// With only the upper end.
    Above(f64, f64),
    /// With neither end.
    Between(f64, f64),
    /// With no upper end.
    AtLeast(f64),
}

impl Range {
    pub(super) fn contains(self, value: f64) -> bool {
        match self {
            Self::From(low, high) => low <= value && value <= high,
            Self::Above(low, high) => low < value && value <= high,
            Self::Between(low, high) => low < value && value < high,
            Self::AtLeast(low) => low <= value,
        }
    }
}

impl fmt::Display for Range {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        let shown = |end: f64| format!("{end:?}").trim_end_matches(".0").to_string();
        match *self {
            Self::From(low, high) => write!(out, "from {} to {}", shown(low), shown(high)),
            Self::Above(low, high) => write!(out, "above {low} and at most {high}"),
            Self::Between(low, high) => write!(out, "between {low} and {high}"),
            Self::AtLeast(low) => write!(out, "at least {low}"),
        }
    }
}

/// A setting that a message points to, and the value that it suggests if there is one.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Hint<'a> {
    pub(super) setting: Setting,
    pub(super) value: Option<&'a str>,
}

impl<'a> Hint<'a> {
    /// The setting to look at.
    pub fn setting(&self) -> Setting {
        self.setting
    }

    /// The value to give it.
    pub fn value(&self) -> Option<&'a str> {
        self.value
    }
}
