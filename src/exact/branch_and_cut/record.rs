//! What the tree tells the recorder of a proof, if there is one.

use super::branching::Branch;
use super::relaxation::Relaxation;
use super::row::Row;
use super::working_lp::Duals;
use crate::exact::proof::Inequality;

impl Relaxation<'_> {
    /// Records the duals if they raise the node's bound to `bound`, or rule out a family
    /// whose excess is `room` or more. Nothing rests on other pricings.
    pub fn record_pricing(&self, duals: &Duals, bound: f64, room: f64) {
        let Some(recorder) = self.lp.columns.recorder else { return };
        let rules_out = |(family, &excess): (usize, &f64)| excess >= room && self.is_live(family);
        if bound > self.bound || self.excess().iter().enumerate().any(rules_out) {
            recorder.price(
                self.name,
                duals.iter().map(|(row, dual)| (inequality(row), dual * row.scale())),
            );
        }
    }

    /// The names of the two nodes that a pair of branches leads to.
    pub fn record_branches(&self, first: Branch) -> [u64; 2] {
        let (Some(recorder), arc) = (self.lp.columns.recorder, first.decision) else {
            return [0; 2];
        };
        let [without, with] = recorder.branch(self.name, arc.parent, arc.child);
        if arc.present { [with, without] } else { [without, with] }
    }
}

fn inequality(row: &Row) -> Inequality<'_> {
    match (&row.cut, &row.members[..]) {
        (Some(cut), _) if !cut.is_grouped() => Inequality::Cut(cut),
        (None, &[a, b]) => Inequality::Adjacency(a, b),
        _ => Inequality::Other,
    }
}
