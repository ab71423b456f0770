//! Solves the table in one file with no options, and saves the result in another.

use imset::{Control, ReadOptions, Settings, Table};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let [_, data, result] = &Vec::from_iter(std::env::args_os())[..] else {
        return Err("usage: solve TABLE RESULT".into());
    };
    let control = Control::default();
    let table = Table::read(data, &ReadOptions::default(), &control)?;
    imset::solve(&table, &Settings::default(), &control)?.writer().save(result)?;
    Ok(())
}
