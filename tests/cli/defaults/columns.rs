//! The default.
