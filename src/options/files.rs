//! Refusing, before any work is done, to write where something would be lost.

use crate::run::{Error, ErrorKind, Result};
use itertools::Itertools;
use std::path::{Path, PathBuf};
use std::{fs, io};

/// Refuses an output that cannot be written, is one of the inputs, or is another output too.
pub fn check_files<'a>(
    inputs: impl IntoIterator<Item = &'a Path>,
    outputs: impl IntoIterator<Item = &'a Path>,
) -> Result<()> {
    let (inputs, outputs) = (inputs.into_iter().collect_vec(), outputs.into_iter().collect_vec());
    for (place, &output) in outputs.iter().enumerate() {
        let refuse = |kind, cause: &str| {
            Err(Error::new(kind, format!("{}: cannot write: {cause}", output.display())))
        };
        if inputs.iter().any(|input| is_same_file(output, input)) {
            return refuse(ErrorKind::Input, "it would overwrite an input of this run");
        }
        if let Some(cause) = obstacle(output) {
            return refuse(ErrorKind::Input, &cause);
        }
        let is_twin = |other: &&Path| is_same_file(output, other) || is_same_name(output, other);
        if outputs[..place].iter().any(is_twin) {
            return refuse(ErrorKind::Usage, "two outputs name the same file");
        }
    }
    Ok(())
}

/// Why a file cannot be written at `path`.
fn obstacle(path: &Path) -> Option<String> {
    match fs::metadata(path) {
        Ok(found) if found.is_dir() => Some("it is a folder".into()),
        Ok(found) if !found.is_file() => Some("it is not a regular file".into()),
        Ok(found) if found.permissions().readonly() => Some("it is read-only".into()),
        #[cfg(windows)]
        Ok(_) if is_held(path) => Some("another program has it open".into()),
        Err(error) if error.kind() != io::ErrorKind::NotFound => Some(error.to_string()),
        _ if path.to_string_lossy().ends_with(std::path::is_separator) => {
            Some("it names a folder".into())
        }
        _ if !folder(path).is_dir() => {
            Some(format!("there is no folder {}", folder(path).display()))
        }
        _ => tempfile::tempfile_in(folder(&resolved(path)))
            .err()
            .map(|error| error.kind().to_string()),
    }
}

/// Windows cannot replace a file that a program such as Excel has open.
#[cfg(windows)]
fn is_held(path: &Path) -> bool {
    use std::os::windows::fs::OpenOptionsExt;
    use windows_sys::Win32::{Foundation::ERROR_SHARING_VIOLATION, Storage::FileSystem::DELETE};
    let opened = fs::File::options().access_mode(DELETE).open(path);
    opened.is_err_and(|error| error.raw_os_error() == Some(ERROR_SHARING_VIOLATION as i32))
}

/// The usual disks of Windows and macOS ignore the case of letters.
fn is_same_name(one: &Path, other: &Path) -> bool {
    let [one, other] = [one, other].map(resolved);
    let folded = |path: &Path| path.to_string_lossy().to_lowercase();
    one == other || cfg!(any(windows, target_os = "macos")) && folded(&one) == folded(&other)
}

fn folder(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(".".as_ref())
}

/// One spelling for a file that may not exist yet.
fn resolved(path: &Path) -> PathBuf {
    let in_folder = || Some(folder(path).canonicalize().ok()?.join(path.file_name()?));
    path.canonicalize().ok().or_else(in_folder).unwrap_or_else(|| path.into())
}

/// Sees through symbolic and hard links, and through standard input that is redirected from a file.
#[cfg(unix)]
fn is_same_file(output: &Path, input: &Path) -> bool {
    use std::os::{fd::AsFd, unix::fs::MetadataExt};
    // Not by /dev/stdin, which on macOS is on a device of its own.
    let of_stdin = || fs::File::from(io::stdin().as_fd().try_clone_to_owned()?).metadata();
    let input = if input.as_os_str() == "-" { of_stdin() } else { fs::metadata(input) };
    let identity = |found: io::Result<fs::Metadata>| found.ok().map(|it| (it.dev(), it.ino()));
    identity(fs::metadata(output)).is_some_and(|file| Some(file) == identity(input))
}

#[cfg(not(unix))]
fn is_same_file(output: &Path, input: &Path) -> bool {
    output.canonicalize().is_ok_and(|file| input.canonicalize().is_ok_and(|other| file == other))
}
