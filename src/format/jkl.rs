//! Local scores as GOBNILP and its peers write them: the number of variables, and then for each a
//! line `name count` and that many lines `score size parent…`.

use crate::graph::VarSet;
use crate::run::{Error, Result};
use crate::score::{Candidates, Family};
use itertools::Itertools;
use rustc_hash::{FxHashMap, FxHashSet};
use std::io::{self, Write};

/// Beyond this, sums of scores lose the digits that a proof needs.
const LARGEST_SCORE: f64 = 1e15;

/// A line that holds something, with its number.
type Line<'a> = (usize, &'a str);

/// One variable's part of the file.
struct Block<'a> {
    name: &'a str,
    families: Vec<Line<'a>>,
}

/// `file` names the text in errors.
pub fn parse(text: &str, file: &str) -> Result<Candidates> {
    let blocks = split_blocks(text, file)?;
    let numbers: FxHashMap<&str, usize> = blocks.iter().map(|block| block.name).zip(0..).collect();
    let read_block = |(child, block): (usize, &Block)| -> Result<Vec<Family>> {
        let mut seen = FxHashSet::default();
        let read_line = |&(number, line): &Line| {
            let family = parse_family(line, child, &numbers).and_then(|family| {
                let repeated = || format!("`{}` has this parent set twice", block.name);
                seen.insert(family.parents.clone()).then_some(family).ok_or_else(repeated)
            });
            family.map_err(|cause| Error::at_line(file, number, cause))
        };
        block.families.iter().map(read_line).collect()
    };
    let families = blocks.iter().enumerate().map(read_block).try_collect()?;
    Ok(Candidates::new(blocks.iter().map(|block| block.name.into()).collect(), families))
}

/// The fields of a line, up to a `#` that stands alone. A name may begin with one.
fn fields(line: &str) -> impl Iterator<Item = &str> {
    line.split_whitespace().take_while(|field| *field != "#")
}

fn split_blocks<'a>(text: &'a str, file: &str) -> Result<Vec<Block<'a>>> {
    let lines = (1..).zip(text.lines().map(str::trim));
    let mut lines = lines.filter(|(_, line)| !line.is_empty() && !line.starts_with('#'));
    let ends_early = |lacking: String| {
        Error::at_line(
            file,
            text.lines().count(),
            format!("the file ends early: it lacks {lacking}"),
        )
    };
    let (number, line) = lines.next().ok_or_else(|| Error::in_file(file, "the file is empty"))?;
    if line.starts_with("{\"imset_shard\"") {
        return Err(Error::in_file(file, "this is a shard: join the shards with `imset merge`"));
    }
    let variables = fields(line).exactly_one().ok().and_then(|field| field.parse().ok());
    let variables: usize = variables.filter(|&count| count > 0).ok_or_else(|| {
        Error::at_line(file, number, format!("expected the number of variables, found `{line}`"))
    })?;

    let mut blocks: Vec<Block> = Vec::new();
    let mut names = FxHashSet::default();
    for done in 0..variables {
        let lacking = || ends_early(format!("{} of its {variables} variables", variables - done));
        let (number, line) = lines.next().ok_or_else(lacking)?;
        let heading = fields(line).collect_tuple();
        let Some((name, Ok(count))) = heading.map(|(name, count)| (name, count.parse())) else {
            let cause = format!("expected a name and its number of parent sets, found `{line}`");
            return Err(Error::at_line(file, number, cause));
        };
        if !names.insert(name) {
            return Err(Error::at_line(file, number, format!("`{name}` is defined twice")));
        }
        if count == 0 {
            let cause = format!("`{name}` has no parent set, so the file admits no DAG");
            return Err(Error::at_line(file, number, cause));
        }
        let families = lines.by_ref().take(count).collect_vec();
        if families.len() < count {
            return Err(ends_early(format!("{} parent sets of `{name}`", count - families.len())));
        }
        blocks.push(Block { name, families });
    }
    match lines.next() {
        Some((number, _)) => Err(Error::at_line(
            file,
            number,
            format!("text follows the last of {variables} variables"),
        )),
        None => Ok(blocks),
    }
}

fn parse_family(
    line: &str,
    child: usize,
    numbers: &FxHashMap<&str, usize>,
) -> std::result::Result<Family, String> {
    let mut fields = fields(line);
    let (Some(Ok(score)), Some(Ok(size))) =
        (fields.next().map(str::parse::<f64>), fields.next().map(str::parse::<usize>))
    else {
        return Err(format!(
            "expected a score, a number of parents and their names, found `{line}`"
        ));
    };
    if score.is_nan() || score.abs() > LARGEST_SCORE {
        return Err(format!(
            "the score {score:e} is not a finite number within ±{LARGEST_SCORE:e}"
        ));
    }
    let mut parents = VarSet::new();
    for name in fields {
        let &parent = numbers.get(name).ok_or_else(|| format!("unknown parent `{name}`"))?;
        if parent == child {
            return Err(format!("`{name}` is listed as its own parent"));
        }
        if !parents.insert(parent) {
            return Err(format!("the parent `{name}` is listed twice"));
        }
    }
    if parents.len() != size {
        return Err(format!("the line announces {size} parents but names {}", parents.len()));
    }
    Ok(Family { parents, score })
}

/// The names as the file holds them: `_` for each blank and for a leading `#`, and a number after a
/// name that would then repeat another.
pub fn written_names(names: &[String]) -> Vec<String> {
    let mut taken: FxHashSet<String> = names.iter().cloned().collect();
    let write = |name: &String| {
        let mut plain = name.replace(|c: char| c.is_whitespace() || c.is_control(), "_");
        if plain.starts_with('#') {
            plain.replace_range(..1, "_");
        }
        if plain == *name {
            return plain;
        }
        let numbered = (2..).map(|number| format!("{plain}_{number}"));
        let free = std::iter::once(plain.clone()).chain(numbered).find(|n| taken.insert(n.clone()));
        free.unwrap_or(plain)
    };
    names.iter().map(write).collect()
}

pub fn write(candidates: &Candidates, out: &mut dyn Write) -> io::Result<()> {
    let names = written_names(&candidates.names);
    writeln!(out, "{}", names.len())?;
    for (name, families) in names.iter().zip(&candidates.families) {
        writeln!(out, "{name} {}", families.len())?;
        for family in families {
            write!(out, "{} {}", family.score, family.parents.len())?;
            family.parents.iter().try_for_each(|parent| write!(out, " {}", names[parent]))?;
            writeln!(out)?;
        }
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use crate::testing::random_candidates;

    #[test]
    fn what_is_written_reads_back_exactly() {
        let candidates = random_candidates(&mut seeded(0, 0), 70, 6, 1e5);
        let mut bytes = Vec::new();
        write(&candidates, &mut bytes).unwrap();
        assert_eq!(parse(std::str::from_utf8(&bytes).unwrap(), "f").unwrap(), candidates);
    }

    #[test]
    fn names_lose_their_blanks_and_stay_distinct() {
        let names = ["a b", "a_b", "a\tb", "#1"].map(String::from);
        assert_eq!(written_names(&names), ["a_b_2", "a_b", "a_b_3", "_1"]);
    }

    #[test]
    fn comments_blank_lines_and_forward_references_are_read() {
        let candidates =
            parse("# made by hand\n2\n\na 1 # one\n-1.5e0\t1 b\nb 1\n-2 0", "f").unwrap();
        assert_eq!(candidates.local(0, &VarSet::single(1)), Some(-1.5));
    }

    #[test]
    fn faults_name_their_line_and_cause() {
        for (text, message) in [
            ("", "f: the file is empty"),
            ("two", "line 1: expected the number of variables"),
            ("2\na 1\n-1 0", "line 3: the file ends early: it lacks 1 of its 2 variables"),
            ("1\na 99999999999\n-1 0", "lacks 99999999998 parent sets of `a`"),
            ("1\na 1\nNaN 0", "line 3: the score NaN"),
            ("1\na 1\n-inf 0", "line 3: the score -inf"),
            ("1\na 1\n-1 1 z", "line 3: unknown parent `z`"),
            ("1\na 1\n-1 1 a", "its own parent"),
            ("1\na 0", "line 2: `a` has no parent set"),
            ("1\na 2\n-1 0\n-2 0", "line 4: `a` has this parent set twice"),
            ("2\na 1\n-1 2 b\nb 1\n-1 0", "announces 2 parents but names 1"),
            ("2\na 1\n-1 0\na 1\n-1 0", "line 4: `a` is defined twice"),
            ("1\na 1\n-1 0\n-2 0", "line 4: text follows"),
        ] {
            let error = parse(text, "f").unwrap_err().to_string();
            assert!(error.contains(message), "{error}");
        }
    }
}
