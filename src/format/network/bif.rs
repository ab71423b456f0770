//! Reading the Bayesian Interchange Format, in the many dialects that tools write.

use super::draft::{Draft, is_about_one};
use super::tokens::{Syntax, Token, Tokens};
use crate::network::Network;
use crate::run::Result;
use itertools::Itertools;

/// Square brackets are no symbols, since bnlearn leaves them in the names of bins.
pub const SYNTAX: Syntax = Syntax {
    symbols: &["{", "}", "(", ")", "|", ",", ";"],
    comments: &[("//", "\n"), ("/*", "*/")],
};

/// Runs of words between commas. A run is one name with blanks in it or, in a file without
/// commas, several names.
type List<'a> = Vec<Vec<Token<'a>>>;

/// A `probability` block. It is resolved last, since it may come before its variables.
struct Block<'a> {
    line: usize,
    family: List<'a>,
    entries: Vec<Entry<'a>>,
}

struct Entry<'a> {
    line: usize,
    rows: Rows<'a>,
    numbers: Vec<Token<'a>>,
}

enum Rows<'a> {
    All,
    Default,
    One(List<'a>),
}

pub fn parse(text: &str, file: &str) -> Result<Network> {
    let tokens = &mut Tokens::new(text, file, &SYNTAX)?;
    let mut draft = Draft::new(file);
    let mut blocks = Vec::new();
    while let Some(line) = tokens.peek().map(|token| token.line) {
        if keyword(tokens, "network")? {
            tokens.skip_past("{")?;
            while keyword(tokens, "property")? {
                tokens.skip_past(";")?;
            }
            tokens.expect("}")?;
        } else if keyword(tokens, "variable")? {
            let (name, states) = variable(tokens)?;
            draft.add_variable(name, states, line)?;
        } else if keyword(tokens, "probability")? {
            blocks.push(block(tokens, line)?);
        } else if !tokens.accept(";")? {
            return Err(tokens.unexpected("`variable` or `probability`"));
        }
    }
    blocks.iter().try_for_each(|block| fill_table(&mut draft, block))?;
    draft.finish()
}

fn keyword(tokens: &mut Tokens, word: &str) -> Result<bool> {
    Ok(tokens.take_if(|token| token.text.eq_ignore_ascii_case(word))?.is_some())
}

fn list<'a>(tokens: &mut Tokens<'a>, end: &str) -> Result<List<'a>> {
    let mut runs = vec![tokens.words()?];
    while tokens.accept(",")? || tokens.accept("|")? {
        runs.push(tokens.words()?);
    }
    tokens.expect(end)?;
    runs.retain(|run| !run.is_empty());
    Ok(runs)
}

fn joined(run: &[Token]) -> String {
    run.iter().map(|word| &word.text).join(" ")
}

fn names(list: &List, expected: usize) -> Vec<String> {
    match list.as_slice() {
        [run] if expected != 1 => run.iter().map(|word| word.text.to_string()).collect(),
        runs => runs.iter().map(|run| joined(run)).collect(),
    }
}

fn variable(tokens: &mut Tokens) -> Result<(String, Vec<String>)> {
    let name = joined(&[vec![tokens.word("a variable's name")?], tokens.words()?].concat());
    let mut states = Vec::new();
    tokens.expect("{")?;
    while !tokens.accept("}")? {
        if keyword(tokens, "property")? {
            tokens.skip_past(";")?;
            continue;
        }
        let is_discrete = |token: &Token| token.text.to_ascii_lowercase().starts_with("discrete");
        let kind = if keyword(tokens, "type")? { tokens.take_if(is_discrete)? } else { None };
        let Some(kind) = kind else {
            return Err(tokens.unexpected(format!("`type discrete` or `}}` in `{name}`")));
        };
        let size = format!("{} {}", &kind.text["discrete".len()..], joined(&tokens.words()?));
        let count = size.trim().strip_prefix('[').and_then(|size| size.strip_suffix(']'));
        let Some(declared) = count.and_then(|count| count.trim().parse().ok()) else {
            let cause = format!("expected the number of states of `{name}`, as in `[ 2 ]`");
            return Err(tokens.error(kind.line, cause));
        };
        tokens.expect("{")?;
        states = names(&list(tokens, "}")?, declared);
        if declared != states.len() {
            let listed = states.len();
            let cause = format!("variable `{name}` declares {declared} states but lists {listed}");
            return Err(tokens.error(kind.line, cause));
        }
        tokens.accept(";")?;
    }
    Ok((name, states))
}

fn block<'a>(tokens: &mut Tokens<'a>, line: usize) -> Result<Block<'a>> {
    tokens.expect("(")?;
    let mut block = Block { line, family: list(tokens, ")")?, entries: Vec::new() };
    tokens.expect("{")?;
    while !tokens.accept("}")? {
        let line = tokens.peek().map_or(line, |token| token.line);
        let rows = if keyword(tokens, "property")? {
            tokens.skip_past(";")?;
            continue;
        } else if keyword(tokens, "table")? {
            Rows::All
        } else if keyword(tokens, "default")? {
            Rows::Default
        } else if tokens.accept("(")? {
            Rows::One(list(tokens, ")")?)
        } else {
            return Err(tokens.unexpected("`table`, `default`, `(` or `}`"));
        };
        block.entries.push(Entry { line, rows, numbers: list(tokens, ";")?.concat() });
    }
    Ok(block)
}

fn fill_table(draft: &mut Draft, block: &Block) -> Result<()> {
    let members = |run: &Vec<Token>| match joined(run) {
        name if draft.has_variable(&name) => vec![name],
        _ => run.iter().map(|word| word.text.to_string()).collect(),
    };
    let family = block.family.iter().flat_map(members).collect_vec();
    let child = draft.add_family(&family, block.line)?;
    let (rows, states) = draft.network.nodes[child].table().shape();
    let fault = |draft: &Draft, line: usize, row: usize, fault: &str| {
        let given = draft.network.configuration(child, row).join(", ");
        let given = if given.is_empty() { given } else { format!(" given ({given})") };
        draft.error(line, format!("the probabilities of `{}`{given} {fault}", family[0]))
    };
    let mut filled = vec![false; rows];
    for entry in block.entries.iter().sorted_by_key(|entry| matches!(entry.rows, Rows::Default)) {
        // A whole table has the child's state varying slowest.
        let (targets, stride) = match &entry.rows {
            Rows::All => ((0..rows).collect(), rows),
            Rows::Default => (filled.iter().positions(|done| !done).collect(), 1),
            Rows::One(list) => (vec![find_row(draft, child, list, entry.line)?], 1),
        };
        let weights = draft.weights(child, &entry.numbers, stride * states, entry.line)?;
        for row in targets {
            let mut cells = draft.network.nodes[child].table_mut().row_mut(row);
            let given = weights[row % stride..].iter().step_by(stride);
            cells.iter_mut().zip(given).for_each(|(cell, &weight)| *cell = weight);
            let sum = cells.sum();
            if std::mem::replace(&mut filled[row], true) {
                return Err(fault(draft, entry.line, row, "are listed twice"));
            }
            if !is_about_one(sum) {
                return Err(fault(draft, entry.line, row, &format!("sum to {sum:.3}, not 1")));
            }
        }
    }
    match filled.iter().position(|done| !done) {
        Some(row) => Err(fault(draft, block.line, row, "are missing")),
        None => Ok(()),
    }
}

fn find_row(draft: &Draft, child: usize, list: &List, line: usize) -> Result<usize> {
    let nodes = &draft.network.nodes;
    let (name, parents) = (&nodes[child].name, &nodes[child].parents);
    let states = names(list, parents.len());
    if states.len() != parents.len() {
        let (expected, found) = (parents.len(), states.len());
        let cause = format!("a row of `{name}` needs {expected} parent states, not {found}");
        return Err(draft.error(line, cause));
    }
    parents.iter().zip(&states).try_fold(0, |row, (&parent, state)| {
        let parent = &nodes[parent];
        let unknown = || draft.error(line, format!("`{}` has no state `{state}`", parent.name));
        let index = parent.states.iter().position(|known| known == state).ok_or_else(unknown)?;
        Ok(row * parent.states.len() + index)
    })
}
