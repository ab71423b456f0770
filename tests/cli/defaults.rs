//! What a run with no options does.

mod checker;
mod columns;
mod derived;
mod gaps;
mod leaps;
mod limit;
mod lp;
mod mixed;
mod network;
