//! What every long computation shares: errors, notes, limits, progress, seeds and safe writes.

mod atomic;
mod control;
mod error;
mod hint;
pub mod memory;
mod message;
mod note;
mod profile;
mod shell;
mod vector;

pub use self::message::{Draft, Message, reword};
pub(crate) use self::message::{Part, advice, quoted};
pub(crate) use crate::message;
pub use atomic::write_atomically;
pub use control::{Control, Event, Stop};
pub use error::{Error, ErrorKind, Result};
pub use hint::{Hint, Setting};
pub use note::{Note, NoteKind};
pub(crate) use profile::Phase;
pub use profile::Profile;
use rand::SeedableRng;
pub use shell::shell_word;
pub(crate) use vector::vectorised;

/// The one generator, chosen because its output is the same on every platform.
pub type Random = rand_chacha::ChaCha8Rng;

/// A generator for one task. Tasks with distinct `stream`s are independent, so parallel work can
/// be seeded by its index and not by the thread that runs it.
pub fn seeded(seed: u64, stream: u64) -> Random {
    let mut random = Random::seed_from_u64(seed);
    random.set_stream(stream);
    random
}
