//! The user's table with its blanks filled.
