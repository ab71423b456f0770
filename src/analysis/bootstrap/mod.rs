//! The nonparametric bootstrap of a structure (Friedman, Goldszmidt and Wyner, 1999).
//!
//! A replicate depends only on the table, the seed and its own number, so any split of the
//! numbers over threads, runs and machines gives the same replicates.

mod average;
pub mod draw;
mod replicate;
#[cfg(test)]
mod tests;

pub use average::average;
pub use replicate::Replicate;

use crate::data::Table;
use crate::outcome::{Outcome, Status};
use crate::run::{Control, Error, ErrorKind, Event, Result, seeded};
use rand::Rng;
use std::sync::Mutex;
use std::time::Duration;

/// Learns a network from a table, with a seed.
pub type Learner<'a> = dyn Fn(&Table, u64, &Control) -> Result<Outcome> + Sync + 'a;

pub struct Resampling<'a> {
    pub table: &'a Table,
    pub seed: u64,
    pub learner: &'a Learner<'a>,
    /// A replicate that meets this limit counts, with its best graph.
    pub replicate_time_limit: Option<Duration>,
}

/// What one run got done.
#[derive(Default)]
pub struct Harvest {
    pub finished: Vec<Replicate>,
    /// Replicates that the end of the whole run cut short; a resumed run does them again.
    pub cut_short: Vec<Replicate>,
}

struct Shared<'a> {
    waiting: std::slice::Iter<'a, usize>,
    harvest: Harvest,
    failure: Option<Error>,
    keep: &'a mut (dyn FnMut(&Replicate) -> Result<()> + Send),
}

impl Resampling<'_> {
    /// Runs the given replicates in parallel, and hands each to `keep` as it ends.
    pub fn run(
        &self,
        indices: &[usize],
        control: &Control,
        keep: &mut (dyn FnMut(&Replicate) -> Result<()> + Send),
    ) -> Result<Harvest> {
        let threads = rayon::current_num_threads();
        // Each worker holds a table of its own, and needs as much again at least to learn from it.
        let table_bytes = self.table.bytes().max(1);
        let memory = control.memory_limit().saturating_sub(table_bytes);
        let workers = threads.min(indices.len()).min(memory / table_bytes / 2).max(1);
        let inner =
            control.silent().with_memory_limit((memory / workers).saturating_sub(table_bytes));
        let harvest = Harvest::default();
        let shared = Mutex::new(Shared { waiting: indices.iter(), harvest, failure: None, keep });
        let lock = || shared.lock().expect("no worker panics while it holds the lock");
        let report = |done: usize| {
            let (done, total) = (done as u64, indices.len() as u64);
            control.report(Event::Progress { stage: "replicates", done, total });
        };
        let next = || {
            let mut shared = lock();
            let going = shared.failure.is_none() && control.stopped().is_none();
            shared.waiting.next().copied().filter(|_| going)
        };
        let work = || -> Result<()> {
            // In one shared pool, a thread that waits inside a replicate could take up another,
            // and the first would run out of time unattended.
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads / workers).build();
            let pool = pool.map_err(Error::internal)?;
            while let Some(index) = next() {
                let (replicate, finished) = match pool.install(|| self.replicate(index, &inner)) {
                    Err(_) if control.stopped().is_some() => break,
                    other => other?,
                };
                let mut shared = lock();
                if !finished {
                    shared.harvest.cut_short.push(replicate);
                    break;
                }
                (shared.keep)(&replicate)?;
                shared.harvest.finished.push(replicate);
                report(shared.harvest.finished.len());
            }
            Ok(())
        };
        report(0);
        std::thread::scope(|scope| {
            for _ in 0..workers {
                scope.spawn(|| work().map_err(|error| lock().failure = Some(error)));
            }
        });
        let mut shared = lock();
        shared.failure.take().map_or_else(|| Ok(std::mem::take(&mut shared.harvest)), Err)
    }

    /// One replicate, and whether it ran as it would have with no end to the whole run.
    fn replicate(&self, index: usize, control: &Control) -> Result<(Replicate, bool)> {
        let started = control.elapsed();
        let mut random = seeded(self.seed, index as u64);
        let drawn = draw::resample(self.table, &mut random);
        let own_limit = self
            .replicate_time_limit
            .filter(|&limit| control.remaining().is_none_or(|left| limit < left));
        let limited = own_limit.map_or(control.clone(), |l| control.clone().with_time_limit(l));
        let outcome = (self.learner)(&drawn, random.random(), &limited).map_err(|error| {
            match error.kind() {
                // The whole table was accepted, so the cause is in these rows.
                ErrorKind::Input => error.about(format!("on the rows of replicate {}", index + 1)),
                _ => error,
            }
        })?;
        let finished = match outcome.status {
            Status::TimeLimit => own_limit.is_some(),
            status => status != Status::Interrupted,
        };
        Ok((Replicate::new(index, outcome, control.elapsed() - started), finished))
    }
}
