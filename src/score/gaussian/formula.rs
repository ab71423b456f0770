//! f(S) from the number of columns that code S and ln det W[S].

#[derive(Debug, Clone, Copy)]
pub struct Formula {
    /// From the price, the sample's size and the number of columns.
    pub line: fn(f64, f64, usize) -> Line,
    /// What a parameter costs.
    pub price: f64,
    /// What a prior adds to the diagonal of W.
    pub ridge: f64,
    /// Whether all of a local score but the residual falls with the number of parents, and every
    /// width has the same slope.
    pub has_ceiling: bool,
}

/// f(S) = constant − slope · ln det W[S], for the sets of one width.
#[derive(Debug, Clone, Copy)]
pub struct Line {
    pub constant: f64,
    pub slope: f64,
}

impl Line {
    #[inline]
    pub fn at(self, ln_det: f64) -> f64 {
        self.constant - self.slope * ln_det
    }
}

impl Formula {
    #[inline]
    pub fn line(self, size: f64, width: usize) -> Line {
        (self.line)(self.price, size, width)
    }
}
