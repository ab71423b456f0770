//! `imset bootstrap`.

use super::output;
use imset::options::Options;
use imset::{Control, Error, ErrorKind, Format, Result, Status};

pub fn run(options: &mut Options, control: &Control) -> Result<()> {
    if options.shard.is_none() {
        output::check_formats(options)?;
    } else if options.outputs.len() > 1 || output::format(options) != Format::Text {
        let cause = "a shard is one file; give the formats to `imset merge`";
        return Err(Error::new(ErrorKind::Usage, cause));
    }
    let mut passing_journal =
        options.outputs.first().filter(|_| options.journal.is_none()).cloned();
    if let Some(path) = &mut passing_journal {
        path.as_mut_os_string().push(".journal");
        options.journal = Some(path.clone());
        options.check()?;
    }
    let plan = options.resampling()?.temporary_journal(passing_journal.is_some());
    let (table, settings) = options.table(control)?;
    output::check_focus(options, &table.names())?;

    if let Some(shard) = options.shard {
        let text = imset::bootstrap_shard(&table, &settings, &plan, shard, control)?;
        output::save_or_print(options.outputs.first(), &text)?;
    } else {
        let outcome = imset::bootstrap(&table, &settings, &plan, control)?;
        output::write(options, &outcome, Some(&table), control)?;
        if outcome.status() != Status::Heuristic {
            return Ok(());
        }
    }
    let Some(path) = passing_journal else { return Ok(()) };
    std::fs::remove_file(&path)
        .map_err(|error| Error::new(ErrorKind::Input, error).about(path.display()))
}
