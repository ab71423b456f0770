//! What a running command works with, and what it has said so far.

use crate::language::Language;
use imset::{Control, Event, Note};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

#[derive(Clone)]
pub struct Call {
    pub control: Control,
    pub language: Language,
    heard: Arc<Mutex<Heard>>,
}

#[derive(Default)]
pub struct Heard {
    pub progress: (String, Option<f64>),
    /// Each once, with whether it is a warning.
    pub notes: Vec<(Note, bool)>,
}

impl Call {
    pub fn new(language: Language) -> Self {
        let deaf = Self { control: Control::default(), language, heard: Arc::default() };
        let listener = deaf.clone();
        Self { control: deaf.control.with_listener(move |event| listener.hear(event)), ..deaf }
    }

    pub fn heard(&self) -> MutexGuard<'_, Heard> {
        self.heard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn note(&self, notes: &[Note]) {
        notes.iter().for_each(|note| self.remark(note, false));
    }

    pub fn warn(&self, notes: &[Note]) {
        notes.iter().for_each(|note| self.remark(note, true));
    }

    fn hear(&self, event: Event) {
        let share = match event {
            Event::Note { message, .. } => return self.remark(message, false),
            Event::Warning { message, .. } => return self.remark(message, true),
            Event::Progress { done, total, .. } if total > 0 => Some(done as f64 / total as f64),
            _ => None,
        };
        self.heard().progress = (event.to_string(), share);
    }

    fn remark(&self, note: &Note, is_warning: bool) {
        let notes = &mut self.heard().notes;
        if notes.iter().all(|(said, _)| **said != **note) {
            notes.push((note.clone(), is_warning));
        }
    }
}
