//! The files of an export, and the commands that solve it.

use crate::exact::model::Model;
use crate::format::ilp::StartFormat;
use crate::run::{Error, Result, shell_word};
use std::path::{MAIN_SEPARATOR, Path, PathBuf};

/// What follows the model's file name in that of its map.
pub const MAP: &str = ".json";

pub struct Files<'a> {
    model: &'a Path,
    pub is_mps: bool,
}

impl<'a> Files<'a> {
    pub fn new(model: &'a Path) -> Result<Self> {
        match model.extension().map(|ending| ending.to_ascii_lowercase()) {
            Some(ending) if ending == "lp" || ending == "mps" => {
                Ok(Self { model, is_mps: ending == "mps" })
            }
            _ => {
                Err(Error::usage(format!("{}: the extension must be .lp or .mps", model.display())))
            }
        }
    }

    pub fn beside(&self, ending: &str) -> PathBuf {
        let mut path = self.model.as_os_str().to_owned();
        path.push(ending);
        path.into()
    }

    /// What was written, and for each solver a command that leaves no gap.
    pub fn instructions(&self, model: &Model, with_start: bool) -> String {
        let [file, map, answer] = ["", MAP, ".sol"].map(|ending| quoted(&self.beside(ending)));
        let [start, cbc_start, gurobi_start] =
            StartFormat::ALL.map(|format| quoted(&self.beside(format.ending())));
        let if_start = |option: String| if with_start { option } else { String::new() };
        let highs_start = if_start(format!(" --read_solution_file {start}"));
        let cbc_start = if_start(format!(" mipstart {cbc_start}"));
        let scip_start = if_start(self.scip("read", StartFormat::Miplib.ending()));
        let (scip_read, scip_write) = (self.scip("read", ""), self.scip("write solution", ".sol"));
        let gurobi_start = if_start(format!(" InputFile={gurobi_start}"));
        let scip_gap = shell_word("set limits gap 0");
        // HiGHS takes its gap only from a file, and Windows cannot make one of a command's output.
        let (before_highs, highs_options) = if cfg!(windows) {
            ("cmd /c \">no-gap.txt echo mip_rel_gap=0\"\n  ", "no-gap.txt")
        } else {
            ("", "<(echo mip_rel_gap=0)")
        };
        let glpk_format = if self.is_mps { "--freemps" } else { "--lp" };
        format!(
            "Wrote {file} ({} columns, {} rows) and {map}.
The score of a solution is {} less its objective.

A solver's default gap is no proof. These commands close it:
  cbc {file}{cbc_start} ratioGap 0 increment 1e-7 solve solution {answer}
  glpsol {glpk_format} {file} --mipgap 0 -w {answer}
  {before_highs}highs {file}{highs_start} --options_file {highs_options} --solution_file {answer}
  scip{scip_read}{scip_start} -c {scip_gap} -c optimize{scip_write} -c quit
  gurobi_cl MIPGap=0{gurobi_start} ResultFile={answer} {file}
Then:
  imset import {map} {answer}
",
            model.columns.len(),
            model.rows.len(),
            model.offset
        )
    }

    /// SCIP splits its command into words again, so a path with a blank needs quotes of its own.
    fn scip(&self, command: &str, ending: &str) -> String {
        let path = self.beside(ending).to_string_lossy().replace(MAIN_SEPARATOR, "/");
        let path = path.replace('\\', r"\\").replace('"', r#"\""#);
        let is_plain = !path.contains(|c: char| c.is_whitespace() || "'\"\\".contains(c));
        let word = if is_plain { path } else { format!("\"{path}\"") };
        format!(" -c {}", shell_word(&format!("{command} {word}")))
    }
}

fn quoted(path: &Path) -> String {
    shell_word(&path.to_string_lossy())
}
