//! `imset solve`, `learn`, `relax` and `import`: one graph, and its outputs.

use super::output;
use imset::options::{Options, TableSource, Task};
use imset::{Control, Error, ErrorKind, Input, Result, Setting};

pub fn solve(options: &mut Options, control: &Control) -> Result<()> {
    output::check_formats(options)?;
    let path = match &options.data {
        Some(TableSource::File(path)) if options.task == Task::Solve => Some(path.clone()),
        _ => None,
    };
    // These two are about the input as a whole, and do not name it themselves.
    let naming_input = |error: Error| match (error.kind(), &path) {
        (ErrorKind::Infeasible | ErrorKind::TooLarge, Some(path)) => error.about(path.display()),
        _ => error,
    };
    let (input, settings) = options.input(control)?;
    let (table, names) = match &input {
        Input::Table(table) => (Some(table), table.names()),
        Input::Scores(scores) => {
            output::check_without_table(options)?;
            (None, scores.names().to_vec())
        }
    };
    output::check_focus(options, &names)?;
    let outcome = input.solve(&settings, control).map_err(naming_input)?;
    let written = output::write(options, &outcome, table, control);
    table.map_or(Ok(()), |table| options.save_completed(table, &outcome)).and(written)
}

pub fn import(options: &Options, control: &Control) -> Result<()> {
    output::check_without_table(options)?;
    let map = Setting::Map.needed(options.map.as_ref())?;
    let solution = Setting::Solution.needed(options.solution.as_ref())?;
    output::write(options, &imset::import_within(map, solution, control)?, None, control)
}
