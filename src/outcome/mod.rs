//! The result of a run, and the checker that stands between it and the user.

mod assumed;
mod check;
mod findings;
mod finish;
mod found;
mod gap;
mod marks;
mod provenance;
mod record;
mod status;
mod view;

pub use assumed::{Assumed, resting_on};
pub use check::Truth;
pub use findings::*;
pub use finish::{Outcome, Question, finish};
pub use found::{Completed, Found, Stats};
pub use gap::{Gap, optimality_tolerance};
pub use marks::Marks;
pub use provenance::{Provenance, option_name, stored_function};
pub use record::Record;
pub use status::Status;
