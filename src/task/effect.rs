//! What one variable does to another.
