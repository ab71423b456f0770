//! The routines that `../src/init.c` registers. R waits for a job itself, and so handles Ctrl-C.

mod columns;
mod picture;
mod values;

use imset_bridge::{Arguments, Job, Language, Reply};
use savvy::{IntoExtPtrSexp, ListSexp, NullSexp, Sexp, savvy, savvy_err};
use serde_json::{Value, json};
use std::sync::Arc;
use std::time::Duration;
use values::{from_r, named_list, to_r};

const SPELL: Duration = Duration::from_millis(50);

struct Running(Job);
struct Kept(Arc<imset::Table>);

impl IntoExtPtrSexp for Running {}
impl IntoExtPtrSexp for Kept {}

/// `None` for NULL, and for a pointer that has been saved and restored.
///
/// # Safety
/// Any pointer must be one that was made from a `T`.
unsafe fn pointee<T>(pointer: &Sexp) -> Option<&T> {
    pointer.assert_external_pointer().ok()?;
    unsafe { savvy::get_external_pointer_addr(pointer.0).ok()?.cast::<T>().as_ref() }
}

fn job(pointer: &Sexp) -> savvy::Result<&Job> {
    // SAFETY: only `run_job` in R has these pointers, from `start`.
    let running = unsafe { pointee::<Running>(pointer) };
    running.map(|running| &running.0).ok_or_else(|| savvy_err!("not a job"))
}

#[savvy]
fn start(command: &str, values: Sexp, frames: ListSexp, table: Sexp) -> savvy::Result<Sexp> {
    let values = from_r(values)?.as_object().cloned().unwrap_or_default();
    // SAFETY: a result holds only the pointer that `finish` gave it.
    let table = unsafe { pointee::<Kept>(&table) }.map(|kept| kept.0.clone());
    let mut arguments = Arguments::new(values, table);
    for (name, frame) in frames.iter() {
        arguments.add_frame(name.into(), columns::from_r(frame.try_into()?)?);
    }
    Ok(Running(Job::start(Language::R, command.into(), arguments)).into_external_pointer())
}

/// Waits a moment. It gives NULL if the job has ended, and otherwise its progress.
#[savvy]
fn wait(pointer: Sexp) -> savvy::Result<Sexp> {
    let job = job(&pointer)?;
    if job.wait(SPELL) {
        return Ok(NullSexp.into());
    }
    let (words, share) = job.progress();
    to_r(&json!({"words": words, "share": share}))
}

#[savvy]
fn interrupt(pointer: Sexp) -> savvy::Result<()> {
    job(&pointer)?.interrupt();
    Ok(())
}

#[savvy]
fn finish(pointer: Sexp) -> savvy::Result<Sexp> {
    let job = job(&pointer)?;
    let (reply, failure) = match job.finish() {
        Ok(reply) => (reply, Value::Null),
        Err(error) => {
            (Reply::default(), json!({"kind": error.kind, "message": error.message.as_str()}))
        }
    };
    let Reply { json, text, table, columns } = reply;
    let plain = json!({
        "failure": failure, "notes": job.notes(), "note_kinds": job.note_kinds(),
        "warnings": job.warnings(), "json": json, "text": text,
    });
    // Each part is protected by the list as soon as it is made.
    named_list(["plain", "columns", "table"].into_iter(), |place| match place {
        0 => to_r(&plain),
        1 => columns::to_r(&columns),
        _ => Ok(table.clone().map_or(NullSexp.into(), |table| Kept(table).into_external_pointer())),
    })
}

#[savvy]
fn parse(json: &str) -> savvy::Result<Sexp> {
    to_r(&json.parse().map_err(|error| savvy_err!("{error}"))?)
}

#[savvy]
fn shapes(svg: &str) -> savvy::Result<Sexp> {
    to_r(&picture::elements(svg).map_err(|error| savvy_err!("{error}"))?)
}
