//! What local search asks about one family, and the answer.

pub type Allowed<'a> = &'a (dyn Fn(usize) -> bool + Sync);

/// A family's score, and what it gains by each further parent.
#[derive(Debug, Default)]
pub struct Additions {
    pub score: f64,
    /// By variable.
    pub gains: Vec<(usize, f64)>,
}

/// Which additions are asked for.
#[derive(Clone, Copy)]
pub struct Query<'a> {
    pub child: usize,
    pub parents: &'a [usize],
    pub floor: f64,
    pub allowed: Allowed<'a>,
}

impl Query<'_> {
    pub fn admits(&self, variable: usize) -> bool {
        variable != self.child && !self.parents.contains(&variable) && (self.allowed)(variable)
    }
}
