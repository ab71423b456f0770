//! Parameters from a table with gaps, by Monte Carlo EM (Wei and Tanner, 1990).
//!
//! A completed table has several draws for each row with gaps, which share its weight. Every step
//! uses the same random numbers, so the steps settle as exact ones would.

use super::infer::{Effort, FEWEST_DRAWS, Filling, Inference, RowReader, most_draws};
use super::sample::append_row;
use super::{Estimator, Local, Network, Node};
use crate::data::{Column, Design, Table, WeightKind, Weights};
use crate::graph::{Dag, VarSet};
use crate::run::{Control, Error, Result, Setting, message, quoted, seeded};
use itertools::Itertools;
use rand::seq::IndexedRandom;

/// Draws in all, for which each row with gaps gets its part.
const TOTAL_DRAWS: usize = 32_000;
const MOST_DRAWS: usize = 256;
/// The cells of all draws, unless even one draw for each row has more.
const TOTAL_CELLS: usize = 4_000_000;
/// Where rows are dear, the draws need only add this little to the variance of a sum over the rows.
const SPARING_VARIANCE: f64 = 1.0 / 32.0;
const FEWEST_SPARING_DRAWS: usize = 8;
/// Copying a cell into a completed table, or reading it there.
const WORK_PER_CELL: u64 = 6;
/// About how many steps a softmax takes to fit.
const NEWTON_STEPS: u64 = 6;
/// A step that gains less log-likelihood than this is the last.
const SETTLED: f64 = 0.01;
const MAX_STEPS: usize = 200;
/// How many completed tables are held at once, with what is made from them.
const COPIES: usize = 4;

/// A table whose gaps are unknowns.
#[derive(Clone)]
pub struct Gaps<'a> {
    table: &'a Table,
    /// The variables and their states, less those that stand for a gap.
    blank: Network,
    /// The rows with gaps.
    gapped: usize,
    pub draws: usize,
    pub seed: u64,
    /// A fit takes no step, after its first, that would bring its work above this.
    pub most_work: Option<u64>,
}

/// One graph's parameters, and the table as they complete it.
#[derive(Debug, Clone)]
pub struct Fitted {
    pub network: Network,
    pub completed: Table,
    /// Of the observed cells.
    pub log_likelihood: f64,
    pub steps: usize,
    pub converged: bool,
    /// What one step cost, at about a nanosecond of one core a unit.
    pub step_work: u64,
}

impl Network {
    /// The network with no edges, which needs no EM: each column's own cells give its parameters.
    pub(crate) fn margins(table: &Table, estimator: Estimator) -> Result<Self> {
        if !table.design.fills_gaps {
            let no_edges = &Dag::empty(table.variables());
            return Self::estimate(table, no_edges, estimator, None, &Control::default());
        }
        let alone = |variable: usize| {
            let own = table.complete_cases(&[variable]);
            Self::estimate(&own, &Dag::empty(1), estimator, None, &Control::default())
        };
        let networks: Vec<_> = (0..table.variables()).map(alone).try_collect()?;
        Ok(Self::new(networks.into_iter().flat_map(|network| network.nodes).collect()))
    }
}

impl<'a> Gaps<'a> {
    pub fn new(table: &'a Table, seed: u64, control: &Control) -> Result<Self> {
        let mut nodes = Vec::new();
        for column in &table.columns {
            let mut states = column.states.clone();
            column.missing.into_iter().for_each(|missing| drop(states.remove(missing as usize)));
            if states.is_empty() && !column.is_measured() {
                return Err(Error::input(message!(
                    "{} has only gaps: {} it",
                    quoted(&column.name),
                    Setting::Exclude
                )));
            }
            nodes.push(Node::new(
                column.name.clone(),
                states,
                vec![],
                Local::Table(Default::default()),
            ));
        }
        let arities = |row: usize| {
            let hidden = table.columns.iter().zip(&nodes).filter(|pair| pair.0.is_missing(row));
            hidden.map(|(_, node)| node.states.len()).collect_vec()
        };
        let gapped = (0..table.rows()).filter(|&row| !arities(row).is_empty()).count();
        let room = TOTAL_CELLS / table.variables().max(1) / gapped.max(1);
        let draws = (TOTAL_DRAWS / gapped.max(1)).clamp(FEWEST_DRAWS, MOST_DRAWS).min(room.max(1));
        let row_bytes: usize =
            table.columns.iter().map(|c| if c.is_measured() { 8 } else { 2 }).sum();
        let completions = (0..table.rows()).map(|row| match &arities(row)[..] {
            [] => 1.0,
            arities => most_draws(table.design.weight(row), draws, arities),
        });
        let bytes = (completions.sum::<f64>() * (COPIES * (row_bytes + 16)) as f64) as usize;
        if bytes > control.memory_limit() {
            return Err(Error::too_large(message!(
                "filling these gaps takes about {} MB: raise {}, or use {}",
                bytes.div_ceil(1 << 20),
                Setting::MemoryLimit,
                Setting::Missing.to("drop-rows")
            )));
        }
        Ok(Self { table, blank: Network::new(nodes), gapped, draws, seed, most_work: None })
    }

    /// With fewer draws, for a score that visits every row many times for each family. Then a few
    /// gaps make the table at most half as long again.
    pub fn sparing(self) -> Self {
        let share = self.gapped.max(1) as f64 / self.table.rows() as f64;
        let enough = (share / SPARING_VARIANCE).max(0.5 / share) as usize;
        Self { draws: self.draws.min(enough.max(FEWEST_SPARING_DRAWS)), ..self }
    }

    pub fn within(&self, most_work: Option<u64>) -> Self {
        Self { most_work, ..self.clone() }
    }

    pub fn table(&self) -> &'a Table {
        self.table
    }

    pub fn has_states_of(&self, network: &Network) -> bool {
        self.blank
            .nodes
            .iter()
            .map(|node| &node.states)
            .eq(network.nodes.iter().map(|node| &node.states))
    }

    pub fn count(&self) -> usize {
        let counts = self.table.design.weights.as_ref().filter(|w| w.kind == WeightKind::Counts);
        let copies = |row: usize| counts.map_or(1, |counts| counts.of_row[row] as usize);
        let of_column =
            |c: &Column| (0..c.rows()).filter(|&row| c.is_missing(row)).map(copies).sum::<usize>();
        self.table.columns.iter().map(of_column).sum()
    }

    pub fn mean_weight(&self) -> f64 {
        self.table.size() / self.table.rows() as f64
    }

    /// The rows without gaps.
    pub fn complete_rows(&self) -> Table {
        self.assemble(|_, _| Filling::default())
    }

    /// Each gap filled from the other cells of its column, which favours no graph but the empty one.
    pub fn filled_independently(&self) -> Table {
        if (0..self.table.rows()).any(|row| self.table.design.weight(row) > FEWEST_DRAWS as f64)
            && let Ok((filled, _)) = self.filled_by_margins()
        {
            return filled;
        }
        let (reader, random) =
            (RowReader::new(&self.blank, self.table, true), &mut seeded(self.seed, 0));
        let observed = |variable| {
            let cells = (0..self.table.rows()).map(|row| reader.cell(variable, row));
            cells.filter(|cell| !cell.is_nan()).collect_vec()
        };
        let pools = (0..self.table.variables()).map(observed).collect_vec();
        self.assemble(|_, hidden| {
            let all = (0..self.draws.min(FEWEST_DRAWS)).flat_map(|_| hidden);
            let cells = all.map(|&variable| pools[variable].choose(random).copied().unwrap_or(0.0));
            Filling { cells: cells.collect(), ..Filling::default() }
        })
    }

    /// Rows that weigh more than a few cells drawn from a column need a network to fill them.
    fn filled_by_margins(&self) -> Result<(Table, f64)> {
        self.filled_by(
            &Network::margins(self.table, Estimator::with_ess(1.0))?,
            &Control::default(),
        )
    }

    /// The table as `network` completes it, and the log-likelihood of the observed cells.
    pub fn filled_by(&self, network: &Network, control: &Control) -> Result<(Table, f64)> {
        let mut fillings = self.inference(network, control).fillings(self.draws)?;
        let design = &self.table.design;
        let weighted = |(row, f): (usize, &Filling)| design.weight(row) * f.log_likelihood;
        let log_likelihood = fillings.iter().enumerate().map(weighted).sum();
        Ok((self.assemble(|row, _| std::mem::take(&mut fillings[row])), log_likelihood))
    }

    fn inference<'b>(&'b self, network: &'b Network, control: &'b Control) -> Inference<'b> {
        Inference { network, table: self.table, effort: Effort::STEP, seed: self.seed, control }
    }

    /// The work of fitting or scoring one family on a complete table.
    pub fn family_work(table: &Table, child: usize, parents: &VarSet) -> u64 {
        let arity = |variable: usize| table.columns[variable].arity() as u64;
        let terms = 1 + parents.iter().map(|parent| arity(parent).max(2) - 1).sum::<u64>();
        let per_row = match arity(child) {
            0 => 20 + 8 * terms + terms * terms / 2,
            states if parents.iter().any(|parent| arity(parent) == 0) => {
                NEWTON_STEPS * (60 * states + 15 * terms + (states * terms).pow(2) / 8)
            }
            _ => 4 + 2 * parents.len() as u64,
        };
        table.rows() as u64 * per_row
    }

    /// The work of one step of EM, which gave this network and this table.
    fn step_work(&self, dag: &Dag, network: &Network, completed: &Table, control: &Control) -> u64 {
        let fitting =
            dag.families().map(|(child, parents)| Self::family_work(completed, child, parents));
        let probabilities = network.nodes.iter().map(|node| match &node.local {
            Local::Table(table) => table.len(),
            Local::Softmax(_) | Local::Regressions(_) => 0,
        });
        let cells = completed.rows() * completed.variables() + 2 * probabilities.sum::<usize>();
        let filling = self.inference(network, control).work(self.draws);
        filling + fitting.sum::<u64>() + WORK_PER_CELL * cells as u64
    }

    /// One draw for each row, or with counts for each individual, so that such a row may split.
    /// Users see these cells, so they take only values that their columns can have.
    pub fn drawn_once(&self, network: &Network, control: &Control) -> Result<Table> {
        let Self { table, seed, .. } = *self;
        let counts = table.design.weights.as_ref().filter(|w| w.kind == WeightKind::Counts);
        let design = Design { weights: counts.cloned(), ..table.design.clone() };
        let units = &Table { design, ..Table::new(table.columns.clone()) };
        let inference = Inference { network, table: units, effort: Effort::STEP, seed, control };
        let mut fillings = inference.fillings(1)?;
        let (columns, sources, shares) = self.rows(|row, hidden| {
            let mut filling = std::mem::take(&mut fillings[row]);
            let cells = filling.cells.iter_mut().zip(hidden.iter().cycle());
            cells.for_each(|(cell, &variable)| *cell = network.snap(variable, *cell));
            filling
        });
        let mut design = Design { fills_gaps: false, ..table.design.clone() };
        if counts.is_some() {
            let of_row = shares.iter().map(|share| share.round()).collect();
            let subjects = design.subjects.take();
            design = Design {
                weights: Some(Weights { kind: WeightKind::Counts, of_row }),
                subjects: subjects.map(|of_row| sources.iter().map(|&row| of_row[row]).collect()),
                ..design.select_rows(&sources)
            };
        }
        Ok(Table { design, ..Table::new(columns) })
    }

    /// EM for one graph from a completed table, for at most `steps` if given. At a limit it returns
    /// its last whole step, and fails only if there is none.
    pub fn fit(
        &self,
        dag: &Dag,
        estimator: Estimator,
        start: &Table,
        steps: Option<usize>,
        control: &Control,
    ) -> Result<Fitted> {
        let step = |from: &Table, near: Option<&Network>, steps: usize| -> Result<Fitted> {
            let mut network = Network::estimate(from, dag, estimator, near, control)?;
            network.schema.clone_from(&self.table.schema);
            let (completed, log_likelihood) = self.filled_by(&network, control)?;
            Ok(Fitted { network, completed, log_likelihood, steps, converged: false, step_work: 0 })
        };
        let mut fitted = step(start, None, 1)?;
        let step_work = self.step_work(dag, &fitted.network, &fitted.completed, control);
        let affordable = self.most_work.map_or(u64::MAX, |most| most / step_work.max(1));
        let steps = (steps.unwrap_or(MAX_STEPS) as u64).min(affordable) as usize;
        while !fitted.converged && fitted.steps < steps {
            match step(&fitted.completed, Some(&fitted.network), fitted.steps + 1) {
                Ok(next) if next.log_likelihood > fitted.log_likelihood => {
                    let converged = next.log_likelihood - fitted.log_likelihood < SETTLED;
                    fitted = Fitted { converged, ..next };
                }
                Ok(next) => (fitted.converged, fitted.steps) = (true, next.steps),
                Err(_) if control.stopped().is_some() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(Fitted { step_work, ..fitted })
    }

    /// `fill` gives the draws for a row from its number and hidden variables.
    fn assemble(&self, fill: impl FnMut(usize, &[usize]) -> Filling) -> Table {
        let (columns, sources, shares) = self.rows(fill);
        let weights = Some(Weights { kind: WeightKind::Expected, of_row: shares });
        let design = self.table.design.select_rows(&sources);
        Table { design: Design { weights, fills_gaps: false, ..design }, ..Table::new(columns) }
    }

    /// The filled columns, and each new row's source and weight. Equal draws are merged.
    fn rows(
        &self,
        mut fill: impl FnMut(usize, &[usize]) -> Filling,
    ) -> (Vec<Column>, Vec<usize>, Vec<f64>) {
        let Self { table, blank, .. } = self;
        let (reader, mut row) = (RowReader::new(blank, table, true), vec![0.0; table.variables()]);
        let columns = table.columns.iter().zip(&blank.nodes).map(|(column, node)| {
            match column.is_measured() {
                true => Column::measured(&column.name, Vec::new()),
                false => Column::discrete(&column.name, node.states.clone(), Vec::new()),
            }
        });
        let (mut columns, mut sources, mut shares) =
            (columns.collect_vec(), Vec::new(), Vec::new());
        for number in 0..table.rows() {
            reader.load(number, &mut row);
            let hidden = row.iter().positions(|cell| cell.is_nan()).collect_vec();
            let Filling { cells, counts, .. } = match hidden.is_empty() {
                true => Filling { cells: vec![0.0], ..Filling::default() },
                false => fill(number, &hidden),
            };
            let counts = counts.into_iter().chain(std::iter::repeat(1.0));
            let draws = cells.chunks(hidden.len().max(1)).zip(counts).filter(|draw| draw.1 > 0.0);
            let draws = draws.sorted_unstable_by(|a, b| {
                a.0.iter().map(|x| x.to_bits()).cmp(b.0.iter().map(|x| x.to_bits()))
            });
            let total: f64 = draws.as_slice().iter().map(|draw| draw.1).sum();
            let merged = |a: (_, f64), b: (_, f64)| {
                if a.0 == b.0 { Ok((a.0, a.1 + b.1)) } else { Err((a, b)) }
            };
            for (draw, count) in draws.coalesce(merged) {
                hidden.iter().zip(draw).for_each(|(&variable, &cell)| row[variable] = cell);
                append_row(&mut columns, &row);
                sources.push(number);
                shares.push(table.design.weight(number) * count / total);
            }
        }
        (columns, sources, shares)
    }
}
