//! People who skip one question skip others, and while a gap is a state that alone makes edges
//! and turns them. This finds those that the complete rows do not bear out.

use super::plan::Plan;
use crate::data::Table;
use crate::graph::{Dag, Pdag, VarSet};
use crate::outcome::{Found, optimality_tolerance};
use crate::run::{Note, NoteKind, Setting, message};
use crate::score::Scorer;
use itertools::Itertools;

/// Marked edges are many from this count, if they are also this share of all edges.
const MANY: usize = 3;
const MANY_SHARE: f64 = 0.1;

pub fn mark(found: &mut Found, dag: &Dag, table: &Table, plan: &Plan) {
    if table.columns.iter().all(|column| column.missing.is_none()) {
        return;
    }
    let edges = idle_arcs(dag, table, plan);
    let mut corrected = dag.clone();
    edges.iter().for_each(|&(parent, child)| corrected.remove_arc(parent, child));
    for (from, to) in found.essential.arrows() {
        if corrected.has_arc(from, to) {
            turn_if_better(&mut corrected, (from, to), table, plan);
        }
    }
    let mut class = Pdag::interventional(&corrected, table.regimes());
    plan.knowledge
        .implied_arrows(&class)
        .into_iter()
        .for_each(|(from, to)| class.set_arrow(from, to));
    let is_lost =
        |&(from, to): &(usize, usize)| class.adjacent(from, to) && !class.has_arrow(from, to);
    let directions = found.essential.arrows().filter(is_lost).collect_vec();

    let (marked, all) = (edges.len() + directions.len(), dag.arcs().count());
    if marked >= MANY && marked as f64 >= MANY_SHARE * all as f64 {
        let fact = message!(
            "{marked} of the {all} edges, or their directions, rest on missing cells, which count \
             as a state here"
        );
        let remedy = message!("{} treats them as unknown instead", Setting::Missing.to("em"));
        found.notes.push(Note::new(NoteKind::Missingness, fact.advise(remedy)));
    }
    (found.missingness_edges, found.missingness_directions) = (edges, directions);
}

/// The arcs that gain nothing on the rows where their family is complete.
fn idle_arcs(dag: &Dag, table: &Table, plan: &Plan) -> Vec<(usize, usize)> {
    let mut arcs = Vec::new();
    for (child, parents) in dag.families().filter(|(_, parents)| !parents.is_empty()) {
        let Some(rows) = CompleteRows::of(table, &parents.with(child)) else { continue };
        let local = rows.local_score(plan);
        let gains = |parent| local(child, parents) > local(child, &parents.without(parent));
        let is_idle = |&parent: &usize| {
            !plan.stated.requires_edge(parent, child) && (rows.table.rows() == 0 || !gains(parent))
        };
        arcs.extend(parents.iter().filter(is_idle).map(|parent| (parent, child)));
    }
    arcs
}

/// Reverses an arc if that is legal, and scores higher on the rows where both families are complete.
fn turn_if_better(dag: &mut Dag, (from, to): (usize, usize), table: &Table, plan: &Plan) {
    let (upper, lower) = (dag.parents(from).clone(), dag.parents(to).clone());
    if !plan.knowledge.allows_arc(to, from)
        || plan.max_parents.is_some_and(|most| upper.len() >= most)
    {
        return;
    }
    let rows = CompleteRows::of(table, &upper.union(&lower).with(to));
    let Some(rows) = rows.filter(|rows| rows.table.rows() > 0) else { return };
    let local = rows.local_score(plan);
    let kept = [local(from, &upper), local(to, &lower)];
    let turned = local(from, &upper.with(to)) + local(to, &lower.without(from));
    if turned > kept[0] + kept[1] + optimality_tolerance(kept[0].abs() + kept[1].abs()) {
        dag.remove_arc(from, to);
        dag.add_arc(to, from);
        if dag.find_cycle().is_some() {
            dag.set_parents(from, upper);
            dag.set_parents(to, lower);
        }
    }
}

/// Some variables, on the rows where none of them is missing.
struct CompleteRows {
    members: Vec<usize>,
    table: Table,
}

impl CompleteRows {
    /// `None` if the variables have no gaps.
    fn of(table: &Table, variables: &VarSet) -> Option<Self> {
        let members = variables.iter().collect_vec();
        let has_gaps = members.iter().any(|&member| table.columns[member].missing.is_some());
        has_gaps.then(|| Self { table: table.complete_cases(&members), members })
    }

    /// The local score on these rows, of variables numbered as in the whole table.
    fn local_score(&self, plan: &Plan) -> impl Fn(usize, &VarSet) -> f64 {
        let scorer = Scorer::new(&self.table, plan.function);
        let place = |variable: usize| self.members.partition_point(|&member| member < variable);
        move |child, parents| scorer.local(place(child), &parents.iter().map(place).collect())
    }
}
