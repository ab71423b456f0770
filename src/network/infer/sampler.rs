//! Independent rows under a network's conditions.
//!
//! The causes of what is given are drawn from their posterior: exactly where inference is exact, and
//! elsewhere by rejection, under the largest weight of a trial run. The rest are drawn forwards.

use super::effort::Effort;
use super::plan::{Part, Pattern, Plan};
use super::posterior::Posterior;
use crate::network::Network;
use crate::network::node::log_sum;
use crate::run::{Control, Error, Random, Result, Setting, message, seeded};
use itertools::Itertools;
use rand::Rng;

/// The proposals of each trial, until one is enough.
const TRIALS: [usize; 2] = [1 << 16, 1 << 20];
/// A trial must be worth this many rows. Then about a hundredth of the rows, at most, lie where the
/// weights pass its largest.
const FEWEST_ACCEPTED: f64 = 100.0;
/// The cells that a sample may propose and then reject: some minutes' work.
const MOST_REJECTED: f64 = 2e9;
/// A constant has no spread, but a finite density everywhere.
const IMPOSSIBLE: f64 = -1e12;

/// The ways to draw what the conditions leave open.
pub struct Plans<'a> {
    network: &'a Network,
    /// NaN where no condition holds.
    row: Vec<f64>,
    nearest: Plan,
    /// It proposes states from their priors, and has the same parts.
    forwards: Plan,
}

pub struct Sampler<'a> {
    plans: &'a Plans<'a>,
    sources: Vec<Source<'a>>,
    row: Vec<f64>,
    random: &'a mut Random,
}

/// Where one part's cells come from.
struct Source<'a> {
    part: &'a Part,
    proposal: Posterior<'a>,
    /// ln of the weight at which a proposal is sure to be accepted.
    ceiling: f64,
    /// The share that is accepted.
    rate: f64,
}

impl<'a> Plans<'a> {
    /// It is an error if the conditions can be seen to have probability 0.
    pub fn new(network: &'a Network) -> Result<Self> {
        let mut row = vec![f64::NAN; network.nodes.len()];
        network.conditions.iter().for_each(|held| row[held.variable] = held.cell);
        let hidden = row.iter().positions(|cell| cell.is_nan()).collect();
        let (pattern, order) = (&Pattern { hidden, set: network.set_variables() }, network.order());
        let [nearest, forwards] = [Effort::ANSWER.max_cells, 0]
            .map(|most| Plan::new(network, &order, pattern, None, most));
        let plans = Self { network, row, nearest, forwards };
        let seen = plans.nearest.seen.iter().map(|&child| network.log_density(child, &plans.row));
        let parts = plans.nearest.parts.iter().map(|part| plans.proposal(part).log_evidence);
        if seen.chain(parts).sum::<f64>() > IMPOSSIBLE {
            return Ok(plans);
        }
        let cause = message!("what {} asks for has probability 0 in this network", Setting::Given);
        Err(Error::input(cause))
    }

    fn proposal<'b>(&'b self, part: &'b Part) -> Posterior<'b> {
        Posterior::new(self.network, part, &mut self.row.clone(), 0, &mut seeded(0, 0))
    }

    fn source(&self, place: usize, random: &mut Random, control: &Control) -> Result<Source<'_>> {
        let parts = [&self.nearest.parts[place], &self.forwards.parts[place]];
        let exact = |part| Source { part, proposal: self.proposal(part), ceiling: 0.0, rate: 1.0 };
        if !parts[0].is_sampled() {
            return Ok(exact(parts[0]));
        }
        let mut row = self.row.clone();
        for count in TRIALS {
            let tried = |part| -> Result<Source> {
                let source = exact(part);
                let mut weigh = |_| {
                    control.check("sampling")?;
                    Ok(source.propose(self.network, &mut row, random))
                };
                let logs = (0..count).map(&mut weigh).collect::<Result<Vec<_>>>()?;
                let ceiling = logs.iter().copied().fold(f64::MIN, f64::max);
                let rate = (log_sum(logs.into_iter()) - ceiling).exp() / count as f64;
                Ok(Source { ceiling, rate, ..source })
            };
            let distinct = 1 + usize::from(parts[0].weighed != parts[1].weighed);
            let sources =
                parts.into_iter().take(distinct).map(tried).collect::<Result<Vec<_>>>()?;
            let enough = sources.into_iter().filter(|s| s.rate * count as f64 >= FEWEST_ACCEPTED);
            if let Some(best) = enough.max_by(|a, b| a.rate.total_cmp(&b.rate)) {
                return Ok(best);
            }
        }
        Err(Error::too_large(message!(
            "what {} asks for is too rare in this network to draw rows for: give less, or give its \
             causes too",
            Setting::Given
        )))
    }
}

impl Source<'_> {
    /// Puts a proposal into the row, and gives ln of its weight.
    fn propose(&self, network: &Network, row: &mut [f64], random: &mut Random) -> f64 {
        self.proposal.draw(row, &mut || random.random());
        self.part.log_weight(network, row)
    }
}

impl<'a> Sampler<'a> {
    /// It is an error if so many rows would take too long. They do not depend on their number.
    pub fn new(
        plans: &'a Plans<'a>,
        rows: usize,
        random: &'a mut Random,
        control: &Control,
    ) -> Result<Self> {
        let places = 0..plans.nearest.parts.len();
        let sources: Vec<_> = places.map(|at| plans.source(at, random, control)).try_collect()?;
        let rejected =
            |source: &Source| (source.rate.recip() - 1.0) * source.part.hidden.len() as f64;
        let most = MOST_REJECTED / sources.iter().map(rejected).sum::<f64>().max(f64::EPSILON);
        if rows as f64 > most {
            return Err(Error::too_large(message!(
                "what {} asks for is so rare that at most {most:.0} rows can be drawn: lower {}",
                Setting::Given,
                Setting::Rows
            )));
        }
        Ok(Self { plans, sources, row: plans.row.clone(), random })
    }

    pub fn draw(&mut self) -> &[f64] {
        let Self { plans, sources, row, random } = self;
        let network = plans.network;
        for source in sources.iter() {
            loop {
                let chance = (source.propose(network, row, random) - source.ceiling).exp();
                if random.random::<f64>() < chance {
                    break;
                }
            }
            source.part.hidden.iter().for_each(|&v| row[v] = network.snap(v, row[v]));
        }
        for &variable in &plans.nearest.barren {
            row[variable] = network.snap(variable, network.draw(variable, row, random.random()));
        }
        row
    }
}
