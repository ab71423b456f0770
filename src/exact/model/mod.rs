//! One solver-neutral model of the problem.

/// Which integer program stands for the problem.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum Formulation {
    /// The imset as a mixture of candidate families
    #[default]
    Lifted,
    /// The published model, in a and c alone
    Pure,
    /// Family variables with cluster inequalities
    Family,
}
