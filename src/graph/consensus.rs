//! One DAG from the edges that many graphs agree on.

use super::{Dag, Pdag, VarSet};
use crate::run::{Note, NoteKind};

/// A DAG on the given edges, and notes on where it had to depart from them.
///
/// The `arrows` come most trusted first, and one that would close a cycle is reversed or left out.
/// The `lines` are then directed so as to add no collider, which no majority asked for.
pub fn consensus(
    names: &[String],
    arrows: &[(usize, usize)],
    lines: &[(usize, usize)],
    allows_arc: impl Fn(usize, usize) -> bool,
) -> (Dag, Vec<Note>) {
    let mut dag = Dag::empty(names.len());
    let mut notes = Vec::new();
    for &(from, to) in arrows {
        if !is_ancestor(&dag, to, from) {
            dag.add_arc(from, to);
            continue;
        }
        // Where an arc closes a cycle, its reverse cannot.
        let reversed = allows_arc(to, from);
        if reversed {
            dag.add_arc(to, from);
        }
        let (from, to, fate) =
            (&names[from], &names[to], if reversed { "reversed" } else { "left out" });
        notes.push(Note::new(
            NoteKind::Inconsistent,
            format!("{from} -> {to} would close a cycle in the averaged graph, so it is {fate}"),
        ));
    }
    let mut pattern = Pdag::from_dag(&dag);
    lines.iter().for_each(|&(a, b)| pattern.set_line(a, b));
    if let Some(extension) = pattern.extension() {
        return (extension, notes);
    }
    for &(a, b) in lines {
        let (from, to) = if is_ancestor(&dag, b, a) { (b, a) } else { (a, b) };
        dag.add_arc(from, to);
    }
    notes.push(Note::new(
        NoteKind::Inconsistent,
        "the frequent edges fit no one equivalence class, so some arrows of the averaged graph \
         have no majority: see each edge's direction",
    ));
    (dag, notes)
}

fn is_ancestor(dag: &Dag, ancestor: usize, variable: usize) -> bool {
    let (mut seen, mut stack) = (VarSet::new(), vec![variable]);
    while let Some(child) = stack.pop() {
        if dag.has_arc(ancestor, child) {
            return true;
        }
        stack.extend(dag.parents(child).difference(&seen).iter());
        seen.add_all(dag.parents(child));
    }
    false
}
