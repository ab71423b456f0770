//! Knowledge files: ours and Tetrad's.

use crate::knowledge::Knowledge;
use crate::run::Result;
use std::path::Path;

/// Reads the statements about `names`, and refuses any that no DAG within the limit can keep.
pub fn read_knowledge(
    path: &Path,
    names: &[String],
    max_parents: Option<usize>,
) -> Result<Knowledge> {
    todo!()
}
