//! Lists in messages, which stay readable however long they are.

use crate::run::{Message, message};

/// The most statements, names or warnings that are spelled out.
pub const SHOWN: usize = 12;

pub fn first_few<T: Copy>(items: &[T], describe: impl Fn(T) -> Message) -> Message {
    let shown = Message::join(items.iter().take(SHOWN).copied().map(describe), ", ");
    match items.len().saturating_sub(SHOWN) {
        0 => shown,
        more => message!("{} and {more} more", shown),
    }
}
