//! What a program is given on Unix, and must do for itself on Windows.

use std::path::PathBuf;
use std::{panic, thread};

/// The main thread has 1 MB here, and 8 MB on Unix.
pub fn with_large_stack(work: impl FnOnce() -> u8 + Send + 'static) -> u8 {
    let started = thread::Builder::new().stack_size(8 << 20).spawn(work);
    started.expect("a first thread can start").join().unwrap_or_else(|it| panic::resume_unwind(it))
}

/// The shells pass `boot-*.shard` on as it is. So does this, if no file matches it.
pub fn expand_wildcards(paths: &mut Vec<PathBuf>) {
    let expanded = |path: PathBuf| {
        let pattern = path.to_str().filter(|text| text.contains(['*', '?']));
        // A bracket is part of many a folder's name.
        let matches = pattern.and_then(|text| glob::glob(&text.replace('[', "[[]")).ok());
        let found: Vec<_> = matches.into_iter().flatten().flatten().collect();
        if found.is_empty() { vec![path] } else { found }
    };
    *paths = paths.drain(..).flat_map(expanded).collect();
}
