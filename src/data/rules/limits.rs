//! How large a table may be, and what counts as few.

pub const MAX_COLUMNS: usize = 20_000;
pub const MAX_STATES: usize = 10_000;
/// A column with more values than this is taken for a measurement or an identifier.
pub const FEW_VALUES: usize = 20;
/// Two numbers are a pair of states, whatever they are.
pub const FEWEST_MEASURED: usize = 3;
/// Text among numbers is stray if it has this few values, or fills at most this share of the cells.
pub const STRAY_VALUES: usize = 5;
pub const STRAY_SHARE: f64 = 0.05;
