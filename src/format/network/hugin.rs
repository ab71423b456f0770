//! Reading Hugin's NET language: discrete chance nodes and their potentials.

use super::draft::{Draft, is_about_one};
use super::tokens::{Syntax, Token, Tokens};
use crate::network::Network;
use crate::run::Result;
use itertools::Itertools;
use nalgebra::DMatrix;
use rustc_hash::FxHashMap;

pub const SYNTAX: Syntax =
    Syntax { symbols: &["{", "}", "(", ")", "|", "=", ";", ","], comments: &[("%", "\n")] };

/// The words of each `name = value;` in a block, with the brackets dropped.
type Attributes<'a> = FxHashMap<String, Vec<Token<'a>>>;

/// The network, and a note if some rows were weights and not probabilities.
pub fn parse(text: &str, file: &str) -> Result<(Network, Option<String>)> {
    let tokens = &mut Tokens::new(text, file, &SYNTAX)?;
    let mut draft = Draft::new(file);
    let mut potentials = Vec::new();
    let texts = |words: Vec<Token>| words.into_iter().map(|word| word.text.into()).collect_vec();
    while tokens.peek().is_some() {
        let Token { text: keyword, line, .. } = tokens.word("`node` or `potential`")?;
        let refuse = |cause: &str| Err(tokens.error(line, format!("`{keyword:.40}`: {cause}")));
        match keyword.as_ref() {
            "discrete" => {}
            "net" => drop(attributes(tokens)?),
            "node" => {
                let name = tokens.word("a node's name")?.text.into();
                let states = attributes(tokens)?.remove("states").unwrap_or_default();
                draft.add_variable(name, label_states(texts(states)), line)?;
            }
            "potential" => {
                tokens.expect("(")?;
                let mut family = vec![tokens.word("a node's name")?];
                if tokens.accept("|")? {
                    family.extend(tokens.words()?);
                }
                tokens.expect(")")?;
                potentials.push((texts(family), attributes(tokens)?, line));
            }
            "class" | "instance" => return refuse("object-oriented networks are not supported"),
            "continuous" | "decision" | "utility" | "function" => {
                return refuse("only discrete chance nodes are supported");
            }
            _ => return refuse("expected `node` or `potential`"),
        }
    }
    let mut rescaled = Vec::new();
    for (family, attributes, line) in &potentials {
        let child = draft.add_family(family, *line)?;
        if !fill_table(&mut draft, child, attributes, *line)? {
            rescaled.push(&family[0]);
        }
    }
    let note = rescaled.first().map(|first| {
        format!(
            "{file}: rows that do not sum to 1 are read as weights, so (1 1) is (0.5 0.5); \
             tables with such rows: {}, the first for `{first}`",
            rescaled.len()
        )
    });
    Ok((draft.finish()?, note))
}

fn attributes<'a>(tokens: &mut Tokens<'a>) -> Result<Attributes<'a>> {
    let mut attributes = Attributes::default();
    tokens.expect("{")?;
    while !tokens.accept("}")? {
        let name = tokens.word("an attribute or `}`")?.text;
        tokens.expect("=")?;
        if name == "model_data" {
            // An expression, which may hold any symbol.
            tokens.skip_past(";")?;
            attributes.insert(name.into(), Vec::new());
            continue;
        }
        let mut words = tokens.words()?;
        while tokens.take_if(|token| ["(", ")", ","].iter().any(|s| token.is(s)))?.is_some() {
            words.extend(tokens.words()?);
        }
        tokens.expect(";")?;
        attributes.insert(name.into(), words);
    }
    Ok(attributes)
}

/// Hugin lets states go without a label; those are called by their position.
fn label_states(states: Vec<String>) -> Vec<String> {
    let label = |(index, state): (usize, String)| match state.as_str() {
        "" => format!("s{}", index + 1),
        _ => state,
    };
    states.into_iter().enumerate().map(label).collect()
}

/// Returns whether every row sums to 1. A potential without data is all ones.
fn fill_table(draft: &mut Draft, child: usize, given: &Attributes, line: usize) -> Result<bool> {
    let node = &draft.network.nodes[child];
    let fault = |fault: &str| draft.error(line, format!("the table of `{}` {fault}", node.name));
    let weights = match given.get("data") {
        Some(words) => draft.weights(child, words, node.table().len(), line)?,
        None if given.contains_key("model_data") => {
            return Err(fault("is an expression: save the network with its tables"));
        }
        None => vec![1.0; node.table().len()],
    };
    let table = DMatrix::from_row_slice(node.table().nrows(), node.states.len(), &weights);
    let sums = table.column_sum();
    if let Some(sum) = sums.iter().find(|sum| !sum.is_normal()) {
        return Err(fault(&format!("has a row that sums to {sum:.0}")));
    }
    *draft.network.nodes[child].table_mut() = table;
    Ok(sums.iter().copied().all(is_about_one))
}
