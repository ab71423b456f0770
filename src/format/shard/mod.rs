//! Parts of a long job, as JSON lines: a header that says which job and which part, then one
//! record for each variable scored or replicate learned. A bootstrap's journal has the same form.

mod job;
mod join;
mod journal;
mod part;
mod scores;
mod share;

pub(super) use job::are_sound;
pub use job::{Job, Task};
pub use join::{Joined, join};
pub use journal::Journal;
pub use part::{Header, to_lines};
pub use scores::ScoredChild;
pub use share::Shard;
