//! Edge frequencies over resampled tables.
