//! Series and panels.
