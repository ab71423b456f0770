//! `imset scores` and `imset merge`.

use super::{console, output};
use imset::options::Options;
use imset::{Candidates, Control, Error, ErrorKind, Format, Merged, Result, ScoreFile};
use std::path::Path;

pub fn write(options: &mut Options, control: &Control) -> Result<()> {
    options
        .output
        .as_deref()
        .filter(|_| options.shard.is_none())
        .map_or(Ok(()), check_extension)?;
    let ((table, settings), path) = (options.table(control)?, options.output.as_deref());
    if let Some(shard) = options.shard {
        let text = imset::score_shard(&table, &settings, !options.no_prune, shard, control)?;
        return output::save_or_print(path, &text);
    }
    let score = if options.no_prune { imset::score_all } else { imset::score };
    write_scores(&score(&table, &settings, control)?, options.numbered, path)
}

pub fn merge(options: &Options, control: &Control) -> Result<()> {
    let Options { outputs, numbered, .. } = options;
    match imset::merge(&options.shards, control)? {
        Merged::Bootstrap(outcome) => {
            output::check_without_table(options)?;
            output::write(options, &outcome, None, control)
        }
        Merged::Scores(_) if output::format(options) != Format::Text => Err(Error::new(
            ErrorKind::Usage,
            "these shards hold local scores, so --format does not apply",
        )),
        Merged::Scores(scores) if outputs.is_empty() => write_scores(&scores, *numbered, None),
        Merged::Scores(scores) => {
            outputs.iter().try_for_each(|path| check_extension(path))?;
            outputs.iter().try_for_each(|path| write_scores(&scores, *numbered, Some(path)))
        }
    }
}

/// Refuses a name that promises another format.
fn check_extension(path: &Path) -> Result<()> {
    let extension = path.extension().map(|extension| extension.to_string_lossy().to_lowercase());
    if matches!(extension.as_deref(), None | Some("jkl" | "scores" | "txt")) {
        return Ok(());
    }
    Err(Error::new(
        ErrorKind::Usage,
        format!("{}: local scores go in a .jkl, .scores or .txt file", path.display()),
    ))
}

/// Writes to the file, or to standard output if there is none.
fn write_scores(scores: &Candidates, numbered: bool, path: Option<&Path>) -> Result<()> {
    let file = if numbered { ScoreFile::numbered(scores) } else { ScoreFile::new(scores) }?;
    file.notes().iter().for_each(console::note);
    path.map_or_else(|| console::stream(|out| file.write(out)), |path| file.save(path))
}
