//! What one variable does to another: the graph says what to adjust for, and the rows say how much.
//!
//! No coefficient of a fitted network is used, so an edge that the score dropped still has an effect.

mod answer;
mod auxiliary;
mod caveats;
mod contrast;
mod estimate;
mod frame;
mod gaps;
mod identify;
mod least_squares;
mod model;
mod question;
mod relearned;
mod selection;
mod study;
mod terms;
#[cfg(test)]
mod tests;
mod unroll;

pub use answer::{Effect, Estimate, Method, Relearned, Scale};
pub use identify::Diagram;
pub use question::Question;
#[cfg(test)]
pub use study::Drawn;
