//! Joining shards, only if they are exactly the parts of one job.

use super::part::{Header, Record};
use super::{ScoredChild, Task};
use crate::analysis::bootstrap::Replicate;
use crate::format::text::read_text;
use crate::run::{Control, Error, Result, Stop};
use crate::score::Candidates;
use itertools::{EitherOrBoth, Itertools};
use std::path::Path;

/// An error lists at most this many missing shards.
const MOST_LISTED: usize = 10;
/// What a shard's text, its records and the families made of them come to.
const BYTES_PER_CHARACTER: usize = 5;

pub enum Joined {
    Scores(Candidates),
    Replicates(Box<Header>, Vec<Replicate>),
}

struct Part {
    file: String,
    text: String,
    header: Header,
}

/// Every record of a job. There must be at least one path; any order will do.
pub fn join(paths: &[impl AsRef<Path>], control: &Control) -> Result<Joined> {
    let mut held = 0;
    let mut read = |path: &Path| {
        control.check("reading shards")?;
        let (file, text) = (path.display().to_string(), read_text(path)?);
        held += BYTES_PER_CHARACTER * text.len();
        if held > control.memory_limit() {
            return Err(Stop::MemoryLimit.error("reading shards"));
        }
        Ok(Part { header: Header::parse(&text, &file)?, file, text })
    };
    let mut parts = paths.iter().map(|path| read(path.as_ref())).collect::<Result<Vec<_>>>()?;
    parts.sort_by_key(|part| part.header.shard.number);
    check_set(&parts)?;
    let header = &parts[0].header;
    Ok(match header.job.task {
        Task::Scores { pruned } => {
            let families = records(&parts, control)?.into_iter().map(ScoredChild::into_families);
            let scores = Candidates::new(header.job.variables.clone(), families.collect());
            let (origin, notes) = (Some(header.job.origin(pruned).into()), header.notes.clone());
            Joined::Scores(Candidates { origin, notes, ..scores })
        }
        Task::Bootstrap { .. } => {
            Joined::Replicates(Box::new(header.clone()), records(&parts, control)?)
        }
    })
}

/// `parts` are in order of their numbers.
fn check_set(parts: &[Part]) -> Result<()> {
    let first = &parts[0];
    let count = first.header.shard.count;
    for (before, part) in parts.iter().zip(&parts[1..]) {
        let shard = part.header.shard;
        let cause = if let Some(difference) = part.header.job.difference(&first.header.job) {
            format!("it does not belong with {}: it has {difference}", first.file)
        } else if shard.count != count {
            format!("it is shard {shard}, but {} is one of {count}", first.file)
        } else if shard == before.header.shard {
            format!("shard {shard} is repeated: {} holds it too", before.file)
        } else {
            continue;
        };
        return Err(Error::in_file(&part.file, cause));
    }
    let absent = count - parts.len();
    if absent == 0 {
        return Ok(());
    }
    let given = |number| parts.binary_search_by_key(&number, |p| p.header.shard.number).is_ok();
    let numbers = (1..=count).filter(|&number| !given(number)).take(MOST_LISTED);
    let listed = numbers.map(|number| format!("{number}/{count}")).join(", ");
    let more = if absent > MOST_LISTED { ", ..." } else { "" };
    Err(Error::input(format!("missing {absent} of {count} shards: {listed}{more}")))
}

/// Every record of the job, in order.
fn records<R: Record>(parts: &[Part], control: &Control) -> Result<Vec<R>> {
    let mut all = Vec::new();
    for Part { file, text, header } in parts {
        control.check("reading shards")?;
        let mut records: Vec<R> = header.records(text, file)?;
        records.sort_by_key(R::index);
        for pair in header.shard.items(header.job.size()).zip_longest(records.iter().map(R::index))
        {
            let (index, fault) = match pair {
                EitherOrBoth::Both(due, found) if due == found => continue,
                EitherOrBoth::Both(due, found) if due < found => (due, "is missing"),
                EitherOrBoth::Left(due) => (due, "is missing"),
                EitherOrBoth::Both(_, found) | EitherOrBoth::Right(found) => {
                    (found, "is repeated or out of place")
                }
            };
            let cause = format!("{} {index} {fault}; run shard {} again", R::NOUN, header.shard);
            return Err(Error::in_file(file, cause));
        }
        all.extend(records);
    }
    all.sort_by_key(R::index);
    Ok(all)
}
