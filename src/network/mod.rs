//! Networks with parameters.
