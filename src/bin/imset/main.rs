//! The command line: flags from the library's table of options, printing and signals.
//! The Python package compiles it as a module, so its files reach each other by `super`.

mod advice;
mod bootstrap;
mod console;
mod cv;
mod examples;
mod flags;
mod graphs;
mod inspect;
mod output;
mod scores;
mod signals;
mod solve;
#[cfg(windows)]
mod windows;

use imset::options::{Options, Task};
use imset::{Algorithm, Control, Error, ErrorKind, Result};
use std::ffi::OsString;
use std::process::ExitCode;

fn main() -> ExitCode {
    run(std::env::args_os().collect()).into()
}

/// Runs the program, once in a process, and returns its exit status. `words` begin with its name.
pub fn run(words: Vec<OsString>) -> u8 {
    #[cfg(windows)]
    return windows::with_large_stack(|| run_here(words));
    #[cfg(not(windows))]
    run_here(words)
}

fn run_here(words: Vec<OsString>) -> u8 {
    advice::remember(&words);
    let matches = flags::program().get_matches_from(words);
    let result = match flags::task(&matches) {
        Some((task, given)) => flags::options(task, given).and_then(run_task),
        None => console::print(&flags::completions(&matches)),
    };
    console::clear_progress();
    if let Err(error) = &result {
        console::say("error", error);
    }
    match result {
        _ if signals::was_interrupted() => signals::INTERRUPTED_STATUS,
        Ok(()) => 0,
        Err(error) if matches!(error.kind(), ErrorKind::Usage | ErrorKind::Mistyped) => 2,
        Err(_) => 1,
    }
}

fn run_task(mut options: Options) -> Result<()> {
    #[cfg(windows)]
    windows::expand_wildcards(&mut options.shards);
    if options.task == Task::Relax {
        options.algorithm = Some(Algorithm::Relax);
    }
    let control = &console::attach(options.limit(Control::default())?)?;
    let pool = rayon::ThreadPoolBuilder::new().num_threads(options.threads.unwrap_or(0));
    let built = pool.use_current_thread().build_global();
    built.map_err(|error| Error::new(ErrorKind::Internal, error))?;
    options.check()?;
    let options = &mut options;
    let ending = match options.task {
        Task::Solve | Task::Relax | Task::Learn => solve::solve(options, control),
        Task::Inspect => inspect::run(options, control),
        Task::Scores => scores::write(options, control),
        Task::Merge => scores::merge(options, control),
        Task::Export => console::print(&options.export(control)?),
        Task::Import => solve::import(options, control),
        Task::Evaluate => graphs::evaluate(options, control),
        Task::Predict => graphs::predict(options, control),
        Task::Effect => graphs::effect(options, control),
        Task::Impute => graphs::impute(options, control),
        Task::Compare => graphs::compare(options, control),
        Task::Sample => graphs::sample(options, control),
        Task::Bootstrap => bootstrap::run(options, control),
        Task::Cv => cv::run(options, control),
        Task::Write => unreachable!("only Python and R hold a result in memory"),
    };
    control.profile().iter().for_each(console::print_aside);
    ending
}
