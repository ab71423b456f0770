//! Provably optimal Bayesian networks from a table of categories, measurements or both.
//!
//! Given a table, [`solve`] finds the directed acyclic graph G that maximises a decomposable score
//! Σ local(i | parents of i in G), proves that no other scores higher, and returns it with its
//! essential graph: an arrow where all equivalent DAGs agree, and a line where they do not.
//!
//! ```
//! use imset::{Control, ReadOptions, Score, Settings, Status, Table};
//! use std::time::Duration;
//!
//! let control = Control::default().with_time_limit(Duration::from_secs(60));
//! let table = Table::read("data/garden.csv", &ReadOptions::default(), &control)?;
//! let settings = Settings::default().score(Score::Bic).max_parents(Some(4));
//! let outcome = imset::solve(&table, &settings, &control)?;
//!
//! assert_eq!(outcome.status(), Status::Optimal);
//! for (from, to) in outcome.arrows() {
//!     println!("{from} -> {to}");
//! }
//!
//! // Scoring and solving can also be two steps.
//! let scores = imset::score(&table, &settings, &control)?;
//! assert_eq!(imset::solve_scores(&scores, &settings, &control)?.score(), outcome.score());
//! # Ok::<(), imset::Error>(())
//! ```
//!
//! Work runs on the current [rayon](https://docs.rs/rayon) thread pool. A run that finishes gives
//! the same graph on any number of threads.

mod analysis;
mod data;
mod exact;
mod format;
mod graph;
mod heuristic;
mod imset;
mod knowledge;
mod layout;
mod network;
pub mod options;
mod outcome;
mod report;
mod run;
mod score;
mod stats;
mod task;
#[cfg(test)]
mod testing;

pub use data::Table;
pub use exact::model::Formulation;
pub use format::table::ReadOptions;
pub use heuristic::{Algorithm, Test};
pub use outcome::{Outcome, Status};
pub use run::{Control, Error, ErrorKind, Event, Result, shell_word, write_atomically};
pub use run::{Draft, Hint, Message, Note, NoteKind, Profile, Setting, reword};
pub use score::{Candidates, Score};
pub use task::bootstrap::{BootstrapOptions, bootstrap, bootstrap_shard};
pub use task::compare::{CompareOptions, Comparison, Graph, GraphOptions, Knowledge, compare};
pub use task::effect::{Effect, EffectOptions, Estimate, Relearned, effect};
pub use task::evaluate::{Evaluation, evaluate};
pub use task::export::{Cuts, Export, export, export_scores, import, import_within};
pub use task::impute::{Coefficient, Fill, Filled, Imputation, Original, impute};
pub use task::inspect::{Inspection, Recommendation, inspect};
pub use task::learn::{solve, solve_scores};
pub use task::predict::{Prediction, fit};
pub use task::read::{Decimal, Discretize, Input, Missing, NewRows, Schema, Series, read_input};
pub use task::sample::{Network, RandomNetwork, Sample, sample};
pub use task::scores::{ScoreFile, read_scores, score, score_all};
pub use task::shards::{Merged, Shard, merge, score_shard};
pub use task::validate::{Trial, Validation, ValidationOptions, cross_validate};
pub use task::write::{Format, Writer};
pub use task::{EdgePenalty, ParentLimit, Settings, Solver};

/// The manual's example, as a test.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
