//! `imset inspect`.

use super::flags::wording;
use super::{advice, output};
use imset::options::Options;
use imset::{Control, Error, ErrorKind, Input, Inspection, Result, Setting};
use itertools::Itertools;
use std::path::Path;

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
        inspection = with_command(inspection, draft.as_deref());
    } else if draft.is_some() {
        return refuse("a local-score file has no columns to draft a file for");
    }
    output::print_figures(options, inspection.to_text(wording), inspection.to_json(wording))
}

/// A solve with the user's own arguments, and the recommended ones and the draft in place of any
/// that they replace.
fn with_command(inspection: Inspection, draft: Option<&Path>) -> Inspection {
    let recommended = inspection.recommendations().iter();
    let recommended = recommended.map(|found| (found.setting(), found.value().to_string()));
    let columns = draft.map(|path| (Setting::Columns, path.to_string_lossy().into()));
    let added = recommended.chain(columns).collect_vec();
    let dropped = added.iter().map(|found| found.0).chain(NOT_PASSED_ON).collect_vec();
    inspection.with_command(advice::command(&["solve"], &dropped, &added))
}
