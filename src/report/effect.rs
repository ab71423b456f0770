//! An effect in words.
