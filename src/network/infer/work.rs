//! What inference costs, at about a nanosecond of one core a unit. It is told from the plans of some
//! rows before any is answered, so that EM can share out its budget.

use super::factor::cells;
use super::plan::{Part, Pattern, Plan};
use super::{Inference, RowReader, most_draws};
use crate::graph::VarSet;
use itertools::Itertools;

const ROWS_PLANNED: usize = 48;
const PER_ROW: usize = 300;
/// A family's density in one row.
const PER_DENSITY: usize = 35;
/// Planning a row with gaps: for each variable, and for each one hidden.
const PLANNING: [usize; 2] = [60, 2000];
const PER_DRAWN_CELL: usize = 110;
/// Solving for a block's measurements, before what grows with their number.
const PER_BLOCK: usize = 1500;
/// One cell of a bucket: its exponential, and each factor that comes in.
const BUCKET_CELL: [usize; 2] = [20, 4];

impl Inference<'_> {
    /// The work of [`Self::fillings`].
    pub fn work(&self, draws: usize) -> u64 {
        let Self { network, table, effort, .. } = *self;
        let (order, reader) = (network.order(), RowReader::new(network, table, true));
        let of_row = |number: usize| {
            let variables = 0..order.len();
            let hidden: VarSet = variables.filter(|&v| reader.cell(v, number).is_nan()).collect();
            let seen = (PER_ROW + PER_DENSITY * order.len()) as f64;
            if hidden.is_empty() {
                return seen;
            }
            let arities = hidden.iter().map(|v| network.nodes[v].states.len()).collect_vec();
            let draws = most_draws(table.design.weight(number), draws, &arities);
            let pattern = &Pattern { hidden, set: VarSet::new() };
            let plan = Plan::new(network, &order, pattern, None, effort.max_cells);
            let solving: usize = plan.parts.iter().map(|part| self.work_of(part)).sum();
            let planning = PLANNING[0] * order.len() + PLANNING[1] * arities.len();
            seen + (solving + planning) as f64 + draws * (PER_DRAWN_CELL * arities.len()) as f64
        };
        let planned = table.rows().min(ROWS_PLANNED);
        let work: f64 = (0..planned).map(|place| of_row(place * table.rows() / planned)).sum();
        (work * table.rows() as f64 / planned.max(1) as f64) as u64
    }

    fn work_of(&self, part: &Part) -> usize {
        let size = |scope: &[usize]| cells(self.network, scope.iter().copied());
        let particle = PER_DRAWN_CELL * part.hidden.len() + 2 * PER_DENSITY * part.weighed.len();
        let sampling = if part.is_sampled() { self.effort.particles * particle } else { 0 };
        let Some(exact) = &part.exact else { return sampling };
        let tables = exact.tables.iter().map(|(_, scope)| size(scope) * PER_DENSITY);
        let blocks = exact.blocks.iter().map(|block| {
            let each = 4 * PER_DENSITY + 2 * block.hidden.len().pow(2);
            size(&block.scope) * (PER_BLOCK + block.families.len() * each)
        });
        let buckets = exact.elimination.buckets.iter().map(|bucket| {
            size(&bucket.scope) * (BUCKET_CELL[0] + BUCKET_CELL[1] * (bucket.children.len() + 2))
        });
        sampling + tables.chain(blocks).chain(buckets).sum::<usize>()
    }
}
