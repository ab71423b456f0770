//! dagitty's `dag { … }` and `pdag { … }`.

use super::NamedGraph;
use super::sketch::Sketch;
use crate::format::network::tokens::{Syntax, Token, Tokens};
use crate::graph::Pdag;
use crate::run::Result;
use itertools::Itertools;

const SYNTAX: Syntax = Syntax {
    symbols: &[
        "<->", "@->", "<-@", "@-@", "@--", "--@", "->", "<-", "--", "{", "}", "[", "]", "=", ";",
        ",",
    ],
    comments: &[("#", "\n"), ("//", "\n")],
};

/// The word before the first `{`, for a text that opens as dagitty and DOT do.
pub fn graph_type(text: &str) -> Option<String> {
    let mut tokens = Tokens::new(text, "", &SYNTAX).ok()?;
    let words = tokens.words().ok()?;
    let first = words.first().filter(|_| tokens.peek().is_some_and(|token| token.is("{")))?;
    Some(first.text.to_ascii_lowercase())
}

pub fn parse(text: &str, file: &str) -> Result<NamedGraph> {
    let tokens = &mut Tokens::new(text, file, &SYNTAX)?;
    let mut sketch = Sketch::new(file);
    tokens.skip_past("{")?;
    let mut left = Vec::new();
    while !tokens.accept("}")? {
        let is_mark =
            |token: &Token| !left.is_empty() && token.is_symbol && token.text.contains('-');
        if let Some(mark) = tokens.take_if(is_mark)? {
            let right = operand(tokens, &mut sketch)?;
            for (&a, &b) in left.iter().cartesian_product(&right) {
                sketch.add_drawn(a, &mark.text, b, mark.line)?;
            }
            left = right;
        } else if tokens.accept("[")? {
            tokens.skip_past("]")?;
        } else if tokens.accept(";")? || tokens.accept(",")? {
            left.clear();
        } else {
            left = operand(tokens, &mut sketch)?;
        }
    }
    match tokens.peek() {
        Some(_) => Err(tokens.unexpected("the end of the file")),
        None => sketch.finish(),
    }
}

/// One variable or a group `{a b}`. An option of the graph, such as `bb="0,0,1,1"`, gives none.
fn operand(tokens: &mut Tokens, sketch: &mut Sketch) -> Result<Vec<usize>> {
    let mut words = Vec::new();
    if tokens.accept("{")? {
        while !tokens.accept("}")? {
            words.push(tokens.word("a name or `}`")?);
            tokens.take_if(|token| token.is(",") || token.is(";"))?;
        }
    } else {
        words.push(tokens.word("a name or `}`")?);
        if tokens.accept("=")? {
            return tokens.word("a value").map(|_| Vec::new());
        }
    }
    words.iter().map(|word| sketch.mention(&word.text, word.line)).collect()
}

pub fn render(names: &[String], graph: &Pdag) -> String {
    let kind = if graph.lines().next().is_some() { "pdag" } else { "dag" };
    let nodes = names.iter().map(|name| format!("  \"{name}\"\n"));
    let edges = graph.arrows().map(|e| (e, "->")).chain(graph.lines().map(|e| (e, "--")));
    let edges = edges.map(|((a, b), mark)| format!("  \"{}\" {mark} \"{}\"\n", names[a], names[b]));
    format!("{kind} {{\n{}}}\n", nodes.chain(edges).collect::<String>())
}
