//! Edge frequencies, and the averaged graph.

use super::Replicate;
use crate::graph::{Dag, Pdag, VarSet, consensus};
use crate::knowledge::Restrictions;
use crate::outcome::{ArcStrength, Bootstrap, Finding, Found, Status};
use crate::run::{Note, NoteKind, message};
use itertools::Itertools;
use rustc_hash::FxHashMap;
use std::cmp::Reverse;

/// With more variables, only the pairs that occur are listed: the rest would be nearly all of the
/// result.
const MOST_LISTED_IN_FULL: usize = 300;

type Pair = (usize, usize);

/// How many replicates have each mark on an ordered pair.
#[derive(Default, Clone, Copy)]
struct Count {
    arrows: usize,
    /// The same both ways round, as is `on_missing`.
    adjacent: usize,
    on_missing: usize,
}

struct Counts(FxHashMap<Pair, Count>);

impl Counts {
    fn new(replicates: &[Replicate]) -> Self {
        let mut counts: FxHashMap<Pair, Count> = FxHashMap::default();
        let both_ways = |&(a, b): &Pair| [(a, b), (b, a)];
        for replicate in replicates {
            replicate.arrows.iter().for_each(|&arrow| counts.entry(arrow).or_default().arrows += 1);
            for pair in replicate.arrows.iter().chain(&replicate.lines).flat_map(both_ways) {
                counts.entry(pair).or_default().adjacent += 1;
            }
            for pair in replicate.missingness_edges.iter().flat_map(both_ways) {
                counts.entry(pair).or_default().on_missing += 1;
            }
        }
        Self(counts)
    }

    fn of(&self, pair: Pair) -> Count {
        self.0.get(&pair).copied().unwrap_or_default()
    }

    /// The share with `from → to`, a line counting half; 0 where there is no edge, as in bnlearn.
    fn direction(&self, (from, to): Pair) -> f64 {
        let Count { adjacent, arrows, .. } = self.of((from, to));
        (adjacent + arrows - self.of((to, from)).arrows) as f64 / (2 * adjacent).max(1) as f64
    }

    /// An edge is an arrow if most of the replicates that have it direct it one way.
    fn consensus(
        &self,
        names: &[String],
        strong: &[Pair],
        knowledge: &Restrictions,
    ) -> (Dag, Vec<Note>) {
        let arrows = |pair: Pair| self.of(pair).arrows;
        let commoner_way =
            |&(a, b): &Pair| if arrows((a, b)) >= arrows((b, a)) { (a, b) } else { (b, a) };
        let (directed, lines): (Vec<_>, Vec<_>) = strong
            .iter()
            .map(commoner_way)
            .sorted_by_key(|&arc| Reverse(arrows(arc)))
            .partition(|&arc| 2 * arrows(arc) > self.of(arc).adjacent);
        consensus(names, &directed, &lines, |from, to| knowledge.allows_arc(from, to))
    }
}

/// The frequencies over at least one replicate, with the graph of the edges whose strength
/// is above `threshold` or is 1, as in bnlearn. It has no score: it was learned from no one table.
/// `regimes` are the sets of variables that experiments set.
pub fn average(
    variables: &[String],
    replicates: &[Replicate],
    threshold: f64,
    knowledge: &Restrictions,
    regimes: &[VarSet],
) -> Found {
    let counts = Counts::new(replicates);
    let pairs = match variables.len() {
        count @ ..=MOST_LISTED_IN_FULL => {
            (0..count).cartesian_product(0..count).filter(|(from, to)| from != to).collect_vec()
        }
        _ => counts.0.keys().copied().sorted().collect(),
    };
    let strengths = pairs.into_iter().map(|(from, to)| ArcStrength {
        from,
        to,
        strength: counts.of((from, to)).adjacent as f64 / replicates.len() as f64,
        direction: counts.direction((from, to)),
    });
    let strengths = strengths.collect_vec();
    let is_strong = |strength: f64| strength > threshold || strength == 1.0;
    let strong = strengths.iter().filter(|arc| arc.from < arc.to && is_strong(arc.strength));
    let strong = strong.map(|arc| (arc.from, arc.to)).collect_vec();
    let (dag, mut notes) = counts.consensus(variables, &strong, knowledge);

    let with_status = |status| replicates.iter().filter(|r| r.status == status).count();
    let limits = [Status::TimeLimit, Status::MemoryLimit, Status::WorkLimit];
    let limited: usize = limits.into_iter().map(with_status).sum();
    if limited > 0 {
        let total = replicates.len();
        notes.push(Note::new(
            NoteKind::Unfinished,
            format!("{limited} of {total} replicates met a limit and count with their best graph"),
        ));
    }
    let ruled_out = replicates.iter().filter_map(|r| r.ruled_out.as_ref()).collect_vec();
    if let Some(first) = ruled_out.first() {
        let (count, total) = (ruled_out.len(), replicates.len());
        notes.push(Note::new(
            NoteKind::RuledOut,
            message!(
                "in {count} of {total} replicates, {}; such an edge may be stronger than it seems",
                *first
            ),
        ));
    }
    let mostly_on_missing = |&arc: &Pair| 2 * counts.of(arc).on_missing > counts.of(arc).adjacent;
    let missingness_edges = dag.arcs().filter(mostly_on_missing).collect();
    let proved = with_status(Status::Optimal);
    let found = Bootstrap { replicates: replicates.len(), proved, threshold, strengths };
    let (essential, findings) =
        (Pdag::interventional(&dag, regimes), vec![Finding::Bootstrap(found)]);
    Found { missingness_edges, findings, notes, ..Found::new(Some(dag), essential) }
}
