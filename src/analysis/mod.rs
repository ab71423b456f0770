//! How sure a result is: its rivals, the worth of each edge, and resampling.

pub mod bootstrap;
pub mod budget;
pub mod edge_support;
pub mod effect;
pub mod em;
pub mod study;
pub mod top;
pub mod validation;
