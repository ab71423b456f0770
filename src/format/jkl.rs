//! Local scores as GOBNILP and its peers write them.

use crate::run::{Error, Result};
use crate::score::Candidates;
use std::io::{self, Write};

/// `file` names the text in errors.
pub fn parse(text: &str, file: &str) -> Result<Candidates> {
    let mut t = text.lines().filter(|l| !l.starts_with('#')).flat_map(str::split_whitespace);
    let n: usize = t.next().unwrap().parse().unwrap();
    let mut names = Vec::new();
    let mut raw = Vec::new();
    for _ in 0..n {
        names.push(t.next().unwrap().to_string());
        let count: usize = t.next().unwrap().parse().unwrap();
        raw.push(
            (0..count)
                .map(|_| {
                    let s: f64 = t.next().unwrap().parse().unwrap();
                    let k: usize = t.next().unwrap().parse().unwrap();
                    (s, t.by_ref().take(k).collect::<Vec<_>>())
                })
                .collect::<Vec<_>>(),
        );
    }
    let families = raw
        .iter()
        .map(|l| {
            l.iter()
                .map(|(score, p)| crate::score::Family {
                    score: *score,
                    parents: p.iter().map(|p| names.iter().position(|x| x == p).unwrap()).collect(),
                })
                .collect()
        })
        .collect();
    Ok(Candidates::new(names, families))
}

pub fn write(candidates: &Candidates, out: &mut dyn Write) -> io::Result<()> {
    let names = &candidates.names;
    writeln!(out, "{}", names.len())?;
    for (name, list) in names.iter().zip(&candidates.families) {
        writeln!(out, "{name} {}", list.len())?;
        for f in list {
            write!(out, "{} {}", f.score, f.parents.len())?;
            for p in f.parents.iter() {
                write!(out, " {}", names[p])?;
            }
            writeln!(out)?;
        }
    }
    Ok(())
}
