//! Patterns in knowledge.
