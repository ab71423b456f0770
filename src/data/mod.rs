//! The table, and the rules and the recipe that make it.

mod amount;
pub mod bins;
mod choices;
mod column;
mod design;
pub mod escape;
pub mod names;
pub mod number;
mod reading;
mod recast;
pub mod rules;
mod schema;
mod series;
mod subjects;
mod table;
mod time_order;
mod unbinned;
mod watch;

pub use bins::{Binning, edges, place};
pub use choices::{Columns, Discretize};
pub use column::{Column, Labels, State};
pub use design::{Design, Interventions, Lags, WeightKind, Weights};
pub use names::lagged_name;
pub use reading::{Decision, DecisionKind, Reading};
pub(crate) use schema::Form;
pub use schema::{NewRows, Schema};
pub use series::{Series, sheet_of};
pub use table::Table;
pub use watch::Watch;
