//! All that a result holds.

use super::findings::*;
use super::{Marks, Provenance, Stats, Status};
use crate::data::{Reading, Schema};
use crate::graph::{Dag, Pdag};
use crate::network::Network;
use crate::run::Note;

/// The parts of an `Outcome`, which lends them only to be read.
#[derive(Debug, Clone)]
pub struct Record {
    pub(crate) status: Status,
    /// `None` if there is no DAG, or it was not scored on any one table.
    pub(crate) score: Option<f64>,
    pub(crate) bound: Option<f64>,
    pub(crate) variables: Vec<String>,
    /// `None` when the graph has no member DAG, as can happen with PC.
    pub(crate) dag: Option<Dag>,
    pub(crate) essential: Pdag,
    pub(crate) marks: Marks,
    pub(crate) provenance: Provenance,
    pub(crate) stats: Stats,
    pub(crate) reading: Option<Reading>,
    /// How cells became variables; `None` for a score file and for results stored without it.
    pub(crate) schema: Option<Schema>,
    /// Caveats for the user, one line each.
    pub(crate) notes: Vec<Note>,
    /// What the method and the analyses found besides the graph, at most one of each kind.
    pub(crate) findings: Vec<Finding>,
    pub(crate) lacks_certificate: bool,
}

/// For each kind of [`Finding`], the method that looks it up.
macro_rules! getters {
    ($($getter:ident: $variant:ident($kind:ty);)*) => {
        impl Record {
            $(pub(crate) fn $getter(&self) -> Option<&$kind> {
                self.findings.iter().find_map(|finding| match finding {
                    Finding::$variant(found) => Some(found),
                    _ => None,
                })
            })*
        }
    };
}

getters! {
    trace: Trace(Vec<TracePoint>);
    warm_start: WarmStart(WarmStartReport);
    solver_status: SolverStatus(String);
    relaxed: Relaxed(Vec<Relaxation>);
    conflicts: Conflicts(Vec<(usize, usize)>);
    ranking: Ranking(Ranking);
    edge_support: EdgeSupport(Vec<EdgeSupport>);
    bootstrap: Bootstrap(Bootstrap);
    network: Network(Network);
    em: Em(EmReport);
    beyond_limit: BeyondLimit(BeyondLimit);
    proved_to: ProvedTo(ProvedTo);
    cross_validation: CrossValidation(CrossValidation);
}
