//! The one way to count cells and the one way to regress, which scores, tests and fitted networks share.
