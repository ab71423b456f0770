//! Effects: what to adjust for, and the estimate.
