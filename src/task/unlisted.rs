//! A bound for a problem whose parent sets are too many to list.
