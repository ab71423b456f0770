//! The options of one call, as the table declares them.

use super::field::Field;
use super::row::{Caller, Row, column, layout, operand, row, rule, switch};
use super::task::*;
use super::value::{Bytes, Figures, GraphSource, Kind, Side, TableSource};
use crate::data::rules::{Decimal, Discretize, Missing};
use crate::exact::model::Formulation;
use crate::format::table::ReadOptions;
use crate::heuristic::{Algorithm, Test};
use crate::knowledge::Knowledge;
use crate::run::{Control, Error, ErrorKind, Result, Setting, message, quoted};
use crate::score::Score;
use crate::task::compare::{CompareOptions, GraphOptions};
use crate::task::effect::EffectOptions;
use crate::task::{EdgePenalty, ParentLimit};
use crate::task::{Settings, Solver, bootstrap::BootstrapOptions, validate::ValidationOptions};
use crate::task::{export::Cuts, sample::RandomNetwork, shards::Shard, write::Format};
use std::any::Any;
use std::ffi::OsStr;
use std::path::PathBuf;
use std::sync::LazyLock;
use std::time::Duration;

macro_rules! options {
    ($($heading:literal {$(
        #[doc = $help:literal]
        $setting:ident($field:ident $(as $name:literal)?: $type:ty) $(in $range:expr)?
            => $row:expr $(, $method:expr)?;
    )*})*) => {
        /// The options that were given to one task. A field is empty unless its option was given.
        #[non_exhaustive]
        pub struct Options {
            /// What was asked.
            pub task: Task,
            /// Who asked.
            pub caller: Caller,
            /// Adds statements to those of the file that `knowledge` names.
            pub more_knowledge: Option<Box<dyn FnOnce(Knowledge) -> Knowledge + Send>>,
            $($(#[doc = $help] pub $field: $type,)*)*
        }

        static ROWS: LazyLock<Vec<Row>> = LazyLock::new(|| vec![$($(
            $row.completed(Setting::$setting, [$heading, $help], <$type>::shape()),
        )*)*]);

        impl Options {
            /// With nothing given.
            pub fn new(task: Task, caller: Caller) -> Self {
                Self { task, caller, more_knowledge: None, $($($field: Default::default(),)*)* }
            }

            pub(super) fn field(&self, setting: Setting) -> &dyn Field {
                match setting {
                    $($(Setting::$setting => &self.$field,)*)*
                }
            }

            fn field_mut(&mut self, setting: Setting) -> &mut dyn Field {
                match setting {
                    $($(Setting::$setting => &mut self.$field,)*)*
                }
            }

            /// Calls each given option's method, if that is one of this builder's.
            fn pass_to(&self, builder: &mut dyn Any) -> Result<()> {
                $($($(pass(builder, self.$field.values(), $method)?;)?)*)*
                Ok(())
            }
        }
    };
}

include!("table.rs");

impl Row {
    /// The whole table.
    pub fn all() -> &'static [Self] {
        &ROWS
    }

    /// The row of a setting.
    pub fn of_setting(setting: Setting) -> &'static Self {
        &ROWS[setting as usize]
    }

    /// The options that the caller can give to a task.
    pub fn of_task(task: Task, caller: Caller) -> impl Iterator<Item = &'static Self> + Clone {
        ROWS.iter().filter(move |row| row.is_taken(task, caller))
    }
}

impl Options {
    /// Gives an option a value, or a list one more. A switch takes `true` or `false`.
    pub fn set(&mut self, setting: Setting, text: impl AsRef<OsStr>) -> Result<()> {
        let (kind, shown) = (&Row::of_setting(setting).kind, text.as_ref().to_string_lossy());
        let number = shown.parse::<f64>();
        if self.field_mut(setting).add(text.as_ref()).is_some() {
            return number.map_or(Ok(()), |number| setting.check(number));
        }
        let has_right_type = number.is_ok() || matches!(kind, Kind::Choice(_));
        Err(Error::with_message(
            if has_right_type { ErrorKind::Usage } else { ErrorKind::Mistyped },
            message!("{} must be {}, not {}", setting, kind.expected(), quoted(shown)),
        ))
    }

    /// Gives an option a [`TableSource`] or a [`GraphSource`], whichever it takes.
    pub fn set_source<T: Any>(&mut self, setting: Setting, source: T) -> Result<()> {
        let field: &mut dyn Any = self.field_mut(setting);
        field.downcast_mut().map(|field| *field = Some(source)).ok_or_else(|| {
            let expected = Row::of_setting(setting).kind.expected();
            Error::with_message(ErrorKind::Mistyped, message!("{} must be {}", setting, expected))
        })
    }

    /// Whether the option was given. A switch that is off was not.
    pub fn is_given(&self, setting: Setting) -> bool {
        self.field(setting).is_given()
    }

    /// Sets in a builder, such as [`Settings`] or [`ReadOptions`], all that was given for it.
    pub fn apply<B: Any>(&self, builder: B) -> Result<B> {
        let mut slot = Some(builder);
        self.pass_to(&mut slot)?;
        Ok(slot.expect("a builder is put back unless its method fails"))
    }

    /// A given option that rules this one out.
    pub(super) fn conflict(&self, row: &Row) -> Option<Setting> {
        row.conflicts.iter().copied().find(|&other| self.is_given(other))
    }
}

/// `slot` holds an `Option` of some builder, which need not be the one that `method` is for.
fn pass<B: Any, T, R: Built<B>>(
    slot: &mut dyn Any,
    values: impl IntoIterator<Item = T>,
    method: impl Fn(B, T) -> R,
) -> Result<()> {
    let Some(slot) = slot.downcast_mut::<Option<B>>() else { return Ok(()) };
    let set = |builder| values.into_iter().try_fold(builder, |b, value| method(b, value).built());
    *slot = slot.take().map(set).transpose()?;
    Ok(())
}

/// What a builder's method returns.
trait Built<B> {
    fn built(self) -> Result<B>;
}

impl<B> Built<B> for B {
    fn built(self) -> Result<B> {
        Ok(self)
    }
}

impl<B> Built<B> for Result<B> {
    fn built(self) -> Result<B> {
        self
    }
}
