//! A step of a solve.
