//! The rules for columns, which are the same for a file and for columns in memory.
//!
//! Cells are stored (`cells`) and counted (`census`). Then `apply` leaves out a `footer` and sets
//! aside the columns that describe the rows (`roles`). Each other one has its cells read (`tidy`),
//! and is left out, binned, measured or given states (`fate`). Under `auto` and `mixed`, the finished
//! table then has its say (`judge`). With counts, every rule sees what it would see in the expanded
//! table. Under lags, the rows are placed on a `timeline` first, and `join` their past last. New rows
//! go through `conform`, which repeats those decisions.

mod amounts;
mod apply;
mod cells;
mod census;
mod chains;
mod codes;
mod column_settings;
mod conform;
mod dates;
mod fate;
mod fixed;
mod footer;
mod gaps;
mod identifier;
mod join;
mod judge;
mod limits;
mod markers;
mod naming;
mod notices;
mod options;
mod ranks;
mod recode;
mod repeats;
mod roles;
mod settings;
mod sheet;
mod spellings;
mod states;
mod style;
mod tidy;
mod timeline;
mod times;
mod weights;

pub use super::choices::{Decimal, Discretize, Missing};
pub use super::column::{BLANK_LABEL, MISSING_LABEL};
pub use apply::apply;
pub use cells::{Cells, trimmed};
pub use census::Census;
pub use column_settings::{ColumnSettings, Kind};
pub use limits::{FEW_VALUES, FEWEST_MEASURED, MAX_COLUMNS, MAX_STATES};
pub use naming::make_distinct;
pub use notices::Notices;
pub use options::Rules;
pub use sheet::{Places, Sheet};
pub use style::Style;
