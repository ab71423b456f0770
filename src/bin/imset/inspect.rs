//! `imset inspect`.

use super::flags::wording;
use super::{advice, output};
use imset::options::Options;
use imset::{Control, Error, ErrorKind, Input, Inspection, Result, Setting};
use itertools::Itertools;

/// Flags that only `inspect` has, or that would write again.
const NOT_PASSED_ON: [Setting; 3] = [Setting::Figures, Setting::Output, Setting::SaveTable];

pub fn run(options: &mut Options, control: &Control) -> Result<()> {
    let refuse = |cause| Err(Error::new(ErrorKind::Usage, cause));
    let draft = options.output.clone();
    if draft.iter().any(|path| !path.to_string_lossy().to_lowercase().ends_with(".toml")) {
        return refuse("the draft of the columns file must end in .toml");
    }
    let (input, settings) = options.input(control)?;
    let mut inspection = input.inspect(&settings, control)?;
    if let Input::Table(table) = &input {
        draft
            .iter()
            .try_for_each(|path| output::save_or_print(Some(path), &table.draft_columns()))?;
        inspection = with_commands(inspection);
    } else if draft.is_some() {
        return refuse("a local-score file has no columns to draft a file for");
    }
    output::print_figures(options, inspection.to_text(wording), inspection.to_json(wording))
}

/// A solve, and a bootstrap too if there are subjects to keep together.
fn with_commands(inspection: Inspection) -> Inspection {
    let all = inspection.recommendations().iter();
    let all = all.map(|found| (found.setting(), found.value().to_string())).collect_vec();
    // The subjects' column is no variable in a solve either.
    let in_solve = |setting| if setting == Setting::Cluster { Setting::Exclude } else { setting };
    let for_solve =
        all.iter().map(|(setting, value)| (in_solve(*setting), value.clone())).collect_vec();
    let inspection = inspection.with_command(command(&["solve"], &for_solve));
    match for_solve != all {
        true => inspection.with_command(command(&["bootstrap", "--replicates", "100"], &all)),
        false => inspection,
    }
}

/// The user's own arguments, with the recommended ones in place of any that they replace.
fn command(start: &[&str], recommended: &[(Setting, String)]) -> String {
    let replaced = recommended.iter().map(|found| found.0).filter(|&s| s != Setting::Exclude);
    advice::command(start, &replaced.chain(NOT_PASSED_ON).collect_vec(), recommended)
}
