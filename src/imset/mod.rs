//! The extended characteristic imset.
