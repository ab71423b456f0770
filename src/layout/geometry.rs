//! Points and sizes in pixels, with y downwards.

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Default)]
pub struct Layout {
    pub size: Size,
    pub centres: Vec<Point>,
    /// For each edge, points from the bottom of its upper box to the top of its lower one.
    pub routes: Vec<Vec<Point>>,
}
