//! How much inference may spend.

/// What one row may cost.
#[derive(Debug, Clone, Copy)]
pub struct Effort {
    /// The most numbers in the tables of an exact answer.
    pub max_cells: usize,
    /// The weighted draws that stand in for one.
    pub particles: usize,
}

impl Effort {
    /// For what the user will read.
    pub const ANSWER: Self = Self { max_cells: 1 << 22, particles: 4096 };
    /// For one step of many, whose errors average out over the rows.
    pub const STEP: Self = Self { max_cells: 1 << 15, particles: 128 };
}
