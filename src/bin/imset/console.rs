//! The terminal: results on standard output; notes and progress on the side.

use super::{flags, signals};
use imset::{Control, Error, ErrorKind, Event, Message, Result};
use indicatif::{ProgressBar, ProgressStyle};
use std::collections::BTreeSet;
use std::fmt::Display;
use std::io::{self, IsTerminal, Write};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

static PROGRESS: Mutex<Option<ProgressBar>> = Mutex::new(None);
/// A result repeats the notes that were heard while it was made.
static SAID: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());

/// Writes a result to standard output. A reader that has gone away, such as `head`, is no error.
pub fn print(text: &str) -> Result<()> {
    stream(|out| out.write_all(text.as_bytes()))
}

/// The same for a result that is never held whole.
pub fn stream(write: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    clear_progress();
    let mut out = io::BufWriter::new(io::stdout().lock());
    match write(&mut out).and_then(|()| out.flush()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::new(ErrorKind::Input, error).about("standard output"))
        }
        _ => Ok(()),
    }
}

/// One line on standard error.
pub fn note(message: impl Into<Message>) {
    say("note", message);
}

pub fn say(label: &str, message: impl Into<Message>) {
    let line = imset::reword(message, flags::wording).replace(char::is_control, " ");
    if label != "error" && !SAID.lock().unwrap_or_else(PoisonError::into_inner).insert(line.clone())
    {
        return;
    }
    print_aside(format!("{label}: {line}\n"));
}

pub fn print_aside(text: impl Display) {
    clear_progress();
    // With standard error closed there is nobody left to tell.
    let _ = write!(io::stderr(), "{text}");
}

pub fn clear_progress() {
    if let Some(bar) = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner).take() {
        bar.finish_and_clear();
    }
}

/// Lets a signal end the run gently, prints its notes as they come, and shows its progress on a
/// terminal.
pub fn attach(control: Control) -> Result<Control> {
    signals::attach(&control)?;
    let is_terminal = io::stderr().is_terminal();
    Ok(control.with_listener(move |event| match event {
        Event::Note { message, .. } => note(message),
        Event::Warning { message, .. } => say("warning", message),
        _ if is_terminal => show(event),
        _ => {}
    }))
}

fn show(event: Event) {
    let mut progress = PROGRESS.lock().unwrap_or_else(PoisonError::into_inner);
    let bar = progress.get_or_insert_with(|| {
        let style = ProgressStyle::with_template("{spinner} {elapsed:>4} {wide_msg}");
        let bar = ProgressBar::new_spinner().with_style(style.expect("the template is valid"));
        bar.enable_steady_tick(Duration::from_millis(100));
        bar
    });
    bar.set_message(event.to_string());
}
