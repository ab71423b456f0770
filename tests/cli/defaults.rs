//! What a run with no options does.

mod answers;
mod columns;
mod derived;
mod gaps;
mod limit;
mod network;
