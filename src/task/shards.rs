//! Parts of a long job, and joining them.

use super::bootstrap::averaged;
use super::plan::Plan;
use super::settings::Settings;
use super::settle::ForFile;
use crate::data::Table;
use crate::format::shard::{self, Header, Job, Joined, ScoredChild, Task, to_lines};
use crate::graph::VarSet;
use crate::outcome::{Outcome, Provenance};
use crate::run::{Control, Error, Result};
use crate::score::{Candidates, Request, score_families};
use std::path::Path;

pub use crate::format::shard::Shard;

/// What a job gives when it is not sharded.
#[derive(Debug, Clone)]
pub enum Merged {
    /// From [`score_shard`].
    Scores(Candidates),
    /// From [`bootstrap_shard`](crate::bootstrap_shard).
    Bootstrap(Box<Outcome>),
}

/// The local scores of a share of the variables, as the text of a file for [`merge`]. Without
/// `prune`, every parent set is kept.
pub fn score_shard(
    table: &Table,
    settings: &Settings,
    prune: bool,
    shard: Shard,
    control: &Control,
) -> Result<String> {
    let (table, plan) = Plan::for_table(table, settings, control)?;
    let file = ForFile::new(table, plan, prune, control)?;
    let (table, Plan { function, max_parents, stated, .. }) = (&*file.table, &file.plan);
    let children: VarSet = shard.items(table.variables()).collect();
    let request = Request { children: Some(&children), ..file.request() };
    let candidates = score_families(table, &request, control)?;
    if let Some(stop) = candidates.cut_short {
        return Err(super::scores::unfinished(stop));
    }
    let provenance = Provenance {
        function: Some(*function),
        max_parents: *max_parents,
        ..Provenance::default()
    };
    let job = Job::new(Task::Scores { pruned: prune }, table, stated, provenance);
    let records = children.iter().map(|child| ScoredChild::new(&candidates, child)).collect();
    Ok(to_lines(&Header { notes: file.notes(), ..Header::new(shard, job, table) }, records))
}

/// Joins shards, in any order, if they are exactly the parts of one job.
pub fn merge(paths: &[impl AsRef<Path>], control: &Control) -> Result<Merged> {
    if paths.is_empty() {
        return Err(Error::usage("there are no shards to merge"));
    }
    Ok(match shard::join(paths, control)? {
        Joined::Scores(scores) => Merged::Scores(scores),
        Joined::Replicates(header, replicates) => {
            Merged::Bootstrap(Box::new(averaged(*header, replicates)?))
        }
    })
}
