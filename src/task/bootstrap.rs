//! How often each edge appears over resampled tables.

use super::learn::learn;
use super::plan::Plan;
use super::settings::Settings;
use super::{limit, settle};
use crate::analysis::bootstrap::{Harvest, Replicate, Resampling, average};
use crate::data::{Form, Table};
use crate::format::shard::{Header, Job, Journal, Shard, Task, to_lines};
use crate::heuristic::Algorithm;
use crate::outcome::{Found, Outcome, Question, Stats, Status, finish, option_name};
use crate::run::{
    Control, Error, ErrorKind, Event, Message, Note, NoteKind, Result, Setting, Stop, message,
};
use crate::score::Score;
use itertools::Itertools;
use rustc_hash::FxHashSet;
use std::path::{Path, PathBuf};
use std::time::Duration;

/// Of a time limit, for finding the parent limit.
const LIMIT_SHARE: f64 = 0.3;

/// How many tables to draw, and what to make of their graphs.
#[derive(Debug, Clone)]
pub struct BootstrapOptions {
    replicates: usize,
    threshold: f64,
    replicate_time_limit: Option<Duration>,
    journal: Option<PathBuf>,
    is_journal_temporary: bool,
}

impl BootstrapOptions {
    /// From 1 to 1,000,000 replicates, over all shards.
    pub fn new(replicates: usize) -> Self {
        Self {
            replicates,
            threshold: 0.5,
            replicate_time_limit: None,
            journal: None,
            is_journal_temporary: false,
        }
    }

    /// The averaged graph has the edges whose strength is above this, or is 1. It must be above 0
    /// and at most 1, and the default is 0.5.
    pub fn threshold(self, threshold: f64) -> Self {
        Self { threshold, ..self }
    }

    /// Stops each replicate after this long, and counts its best graph.
    pub fn replicate_time_limit(self, limit: Duration) -> Self {
        Self { replicate_time_limit: Some(limit), ..self }
    }

    /// Saves replicates in this file as they end, and goes on from those that it holds.
    pub fn journal(self, path: impl Into<PathBuf>) -> Self {
        Self { journal: Some(path.into()), ..self }
    }

    /// The journal serves only to resume this run, so one that another run left is started afresh.
    pub fn temporary_journal(self, is_temporary: bool) -> Self {
        Self { is_journal_temporary: is_temporary, ..self }
    }

    /// Refuses values that are out of range, before any input is read.
    pub fn check(&self) -> Result<()> {
        Setting::Replicates.check(self.replicates as f64)?;
        Setting::Threshold.check(self.threshold)
    }
}

/// Learns a network from each of many resampled tables, and averages them. Whole subjects are drawn
/// if the table names them. At a limit it averages the replicates so far, and its status says so.
///
/// With no stated parent limit, the whole table is solved once for it.
pub fn bootstrap(
    table: &Table,
    settings: &Settings,
    options: &BootstrapOptions,
    control: &Control,
) -> Result<Outcome> {
    let run = Run::new(table, settings, options, Shard::WHOLE, control)?;
    let Some(account) = run.shortfall(options) else {
        let (replicates, status) = (run.harvest.finished, Status::Heuristic);
        return averaged_so_far(run.header, replicates, status, Vec::new(), control);
    };
    // Replicates that were cut short count only if there is nothing better.
    let stand_ins = run.harvest.finished.is_empty();
    let replicates = if stand_ins { run.harvest.cut_short } else { run.harvest.finished };
    if replicates.is_empty() {
        return Err(nothing_written(account));
    }
    let mut notes = vec![Note::new(NoteKind::Unfinished, account)];
    if stand_ins {
        let advice = message!("only unfinished replicates are counted")
            .advise(message!("try {}", Setting::ReplicateTimeLimit));
        notes.push(Note::new(NoteKind::Unfinished, advice));
    }
    let status = control.stopped().unwrap_or(Stop::TimeLimit).into();
    averaged_so_far(run.header, replicates, status, notes, control)
}

/// One part of a [`bootstrap`], as the text of a file for [`merge`](crate::merge).
pub fn bootstrap_shard(
    table: &Table,
    settings: &Settings,
    options: &BootstrapOptions,
    shard: Shard,
    control: &Control,
) -> Result<String> {
    let run = Run::new(table, settings, options, shard, control)?;
    match run.shortfall(options) {
        Some(account) => Err(nothing_written(account)),
        None => Ok(to_lines(&run.header, run.harvest.finished)),
    }
}

/// The graphs of that many resampled tables, in order. At a limit, those that were finished.
pub(super) fn replicates(
    table: &Table,
    settings: &Settings,
    count: usize,
    control: &Control,
) -> Result<Vec<Replicate>> {
    let options = &BootstrapOptions::new(count);
    let mut finished = Run::new(table, settings, options, Shard::WHOLE, control)?.harvest.finished;
    finished.sort_by_key(|replicate| replicate.index);
    Ok(finished)
}

fn nothing_written(account: Message) -> Error {
    Error::with_message(ErrorKind::Stopped, message!("nothing is written: {}", account))
}

struct Run {
    header: Header,
    harvest: Harvest,
}

impl Run {
    /// Runs the replicates that the journal does not hold yet, and adds those that it does.
    fn new(
        table: &Table,
        settings: &Settings,
        options: &BootstrapOptions,
        shard: Shard,
        control: &Control,
    ) -> Result<Self> {
        options.check()?;
        let (ref table, plan) = Plan::for_table(table, settings, control)?;
        plan.refuse_analyses("a bootstrap")?;
        let (plan, work) = settle(table, plan, options, shard, control)?;
        let work = work.filter(|_| options.replicate_time_limit.is_none());
        let header = header(table, &plan, options, shard);
        let open = |path: &PathBuf| match options.is_journal_temporary {
            true => Journal::open_temporary(path, &header, control),
            false => Journal::open(path, &header),
        };
        let (mut journal, stored) = options.journal.as_ref().map(open).transpose()?.unzip();
        let stored = stored.unwrap_or_default();
        if let Some(path) = options.journal.as_ref().filter(|_| !stored.is_empty()) {
            let message = &Note::new(
                NoteKind::Resumed,
                format!("resuming with {} replicates from {}", stored.len(), path.display()),
            );
            control.report(Event::Note { message });
        }
        let done: FxHashSet<usize> = stored.iter().map(|replicate| replicate.index).collect();
        let left = shard.items(options.replicates).filter(|i| !done.contains(i)).collect_vec();
        let resampling = Resampling {
            table,
            seed: plan.seed,
            learner: &|drawn, seed, control| learn(drawn, &plan.for_replicate(seed), work, control),
            replicate_time_limit: options.replicate_time_limit,
        };
        let mut keep =
            |replicate: &Replicate| journal.as_mut().map_or(Ok(()), |j| j.append(replicate));
        let mut harvest = resampling.run(&left, control, &mut keep)?;
        harvest.finished.extend(stored);
        Ok(Self { header, harvest })
    }

    /// How far the run got, if it did not finish.
    fn shortfall(&self, options: &BootstrapOptions) -> Option<Message> {
        let done = self.harvest.finished.len();
        let due = self.header.shard.items(options.replicates).count();
        let sequel = match &options.journal {
            Some(path) => message!("the same command goes on from {}", path.display().to_string()),
            None => message!("with {}, a run can be resumed", Setting::Journal),
        };
        (done < due).then(|| message!("stopped after {done} of {due} replicates").advise(sequel))
    }
}

/// The replicates' plan, and the budget of each. A limit is found once: a journal keeps it.
fn settle(
    table: &Table,
    plan: Plan,
    options: &BootstrapOptions,
    shard: Shard,
    control: &Control,
) -> Result<(Plan, Option<u64>)> {
    let work = settle::work_of_each(table, &plan);
    if work.is_none() {
        return Ok((plan, None));
    }
    let stored = options.journal.as_deref().and_then(Journal::peek).and_then(|stored| {
        let note = stored.notes.iter().find(|note| note.kind() == NoteKind::LimitReached)?;
        let is_exact = stored.job.method != option_name(Algorithm::Orders);
        let mut resumed = limit::settled(&plan, stored.job.max_parents, is_exact);
        resumed.notes.push(note.clone());
        is_of(&stored, table, &resumed, options).then_some(resumed)
    });
    if let Some(resumed) = stored {
        return Ok((resumed, work));
    }
    // Shards must agree, so no clock may choose for them.
    let share = if shard == Shard::WHOLE { LIMIT_SHARE } else { 1.0 };
    Ok((settle::for_many(table, plan, &control.share_of_time(share).unhurried())?, work))
}

fn is_of(stored: &Header, table: &Table, plan: &Plan, options: &BootstrapOptions) -> bool {
    stored.job.difference_in_replicates(&header(table, plan, options, stored.shard).job).is_none()
}

/// A journal of a release whose defaults were other than today's.
pub(crate) struct EarlierJournal(Header);

impl EarlierJournal {
    pub fn at(path: &Path) -> Option<Self> {
        Journal::peek(path).filter(|header| header.job.has_earlier_defaults()).map(Self)
    }

    pub fn score(&self) -> Score {
        self.0.job.score
    }

    /// Whether its score is one that `auto` then chose, which cut no column into bins unasked.
    pub fn may_be_of_auto(&self) -> bool {
        let mut variables = self.0.schema.iter().flat_map(|schema| &schema.variables);
        [Score::BicG, Score::Dg].contains(&self.score())
            || self.score() == Score::Bdeu && variables.all(|it| it.kind != Form::Binned)
    }

    pub fn max_parents(&self) -> Option<usize> {
        self.0.job.max_parents
    }

    /// Whether this run would go on from it.
    pub fn is_of(
        &self,
        table: &Table,
        settings: &Settings,
        options: &BootstrapOptions,
        control: &Control,
    ) -> bool {
        let planned = Plan::for_table(table, settings, control);
        planned.is_ok_and(|(table, plan)| is_of(&self.0, &table, &plan, options))
    }
}

fn header(table: &Table, plan: &Plan, options: &BootstrapOptions, shard: Shard) -> Header {
    let mut provenance = plan.provenance();
    if let Some(limit) = options.replicate_time_limit {
        provenance.extra.insert("replicate_time_limit".into(), limit.as_secs_f64().into());
    }
    let task = Task::Bootstrap { replicates: options.replicates, threshold: options.threshold };
    let job = Job::new(task, table, &plan.stated, provenance);
    Header {
        notes: plan.notes.clone(),
        statements: plan.statements.clone(),
        ..Header::new(shard, job, table)
    }
}

/// The result of all the shards of a bootstrap.
pub(super) fn averaged(header: Header, replicates: Vec<Replicate>) -> Result<Outcome> {
    averaged_so_far(header, replicates, Status::Heuristic, Vec::new(), &Control::default())
}

/// Sharded or not, a bootstrap's result is made here, from what a shard stores.
fn averaged_so_far(
    header: Header,
    mut replicates: Vec<Replicate>,
    status: Status,
    last_notes: Vec<Note>,
    control: &Control,
) -> Result<Outcome> {
    let Header { job, input, schema, mut notes, statements, .. } = header;
    let Task::Bootstrap { threshold, .. } = job.task else {
        return Err(Error::internal("scores were taken for replicates"));
    };
    replicates.sort_by_key(|replicate| replicate.index);
    let (stated, provenance) = (job.knowledge(), job.provenance());
    let knowledge =
        super::plan::with_model(stated.clone(), &job.variables, &job.measured, job.score)?;
    let regimes = &job.regimes();
    let mut found = average(&job.variables, &replicates, threshold, &knowledge, regimes);
    notes.extend(found.notes.drain(..).chain(last_notes));
    let solving_seconds = replicates.iter().map(|replicate| replicate.seconds).sum();
    let stats = Stats { rows: Some(job.rows), solving_seconds, ..Stats::default() };
    let question = Question {
        variables: job.variables,
        provenance,
        reading: input,
        schema,
        truth: None,
        regimes,
        stated: &stated,
        knowledge: &knowledge,
        statements,
        tiers: stated.tier_members(),
    };
    finish(Found { status, notes, stats, ..found }, question, control)
}
