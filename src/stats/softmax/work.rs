//! What the steps of a fit cost, in about nanoseconds.

use super::passes::Rows;

pub struct Shape {
    pub states: f64,
    pub slopes: f64,
    /// The coefficients of one state.
    pub width: f64,
    pub cells: f64,
    pub bunches: f64,
    /// The mean number of terms that are 1 in a cell.
    pub active: f64,
}

impl Rows {
    pub(super) fn shape(&self) -> Shape {
        Shape {
            states: self.states as f64,
            slopes: self.slopes as f64,
            width: self.width() as f64,
            cells: self.cells.len() as f64,
            bunches: self.weights.len() as f64,
            active: self.active.len() as f64 / self.cells.len().max(1) as f64,
        }
    }
}

impl Shape {
    /// For the value and the gradient.
    pub fn pass(&self) -> f64 {
        let per_state = self.bunches * (9.0 + 1.2 * self.slopes)
            + self.cells * (8.0 + 2.0 * self.active)
            + self.width * self.width;
        600.0 + 10.0 * self.bunches + (self.states - 1.0) * per_state
    }

    pub fn overshoot(&self) -> f64 {
        200.0
            + self.states
                * (self.bunches * (2.5 + 0.4 * self.slopes) + self.cells * (3.0 + self.active))
    }

    /// For the Hessian and its factor.
    pub fn curvature(&self) -> f64 {
        let pairs = self.states * (self.states - 1.0) / 2.0;
        let per_bunch = 2.5 + 0.25 * (self.slopes + 1.0) * (self.slopes + 2.0);
        let entries = (self.active / 2.0 + self.slopes + 1.0) * (self.active + 1.0);
        let per_cell = entries * (2.0 + 0.4 * pairs) + 4.0 * pairs * (self.slopes + 1.0);
        let count = self.width * (self.states - 1.0);
        let factoring = 400.0 + count * count * (4.0 + count / 16.0);
        pairs * per_bunch * self.bunches + per_cell * self.cells + factoring
    }
}
