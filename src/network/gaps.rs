//! Parameters from a table with gaps, by Monte Carlo EM (Wei and Tanner, 1990).
//!
//! A completed table has several draws for each row with gaps, which share its weight. Every step
//! uses the same random numbers, so the steps settle as exact ones would.

use super::infer::{Effort, FEWEST_DRAWS, Filling, Inference, RowReader, most_draws};
use super::sample::append_row;
use super::{Estimator, Local, Network, Node};
use crate::data::{Column, Design, Table, WeightKind, Weights};
use crate::graph::Dag;
use crate::run::{Control, Error, Result, Setting, message, quoted, seeded};
use itertools::Itertools;
use rand::seq::IndexedRandom;
use std::ops::RangeInclusive;

/// Draws in all, for which each row with gaps gets its part, within `DRAWS`.
const TOTAL_DRAWS: usize = 32_000;
const DRAWS: RangeInclusive<usize> = FEWEST_DRAWS..=256;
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
    pub draws: usize,
    pub seed: u64,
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
        let draws = (TOTAL_DRAWS / gapped.max(1)).clamp(*DRAWS.start(), *DRAWS.end());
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
        Ok(Self { table, blank: Network::new(nodes), draws, seed })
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
            let all = (0..*DRAWS.start()).flat_map(|_| hidden);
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
        let Self { table, seed, .. } = *self;
        let inference = Inference { network, table, effort: Effort::STEP, seed, control };
        let mut fillings = inference.fillings(self.draws)?;
        let weighted = |(row, f): (usize, &Filling)| table.design.weight(row) * f.log_likelihood;
        let log_likelihood = fillings.iter().enumerate().map(weighted).sum();
        Ok((self.assemble(|row, _| std::mem::take(&mut fillings[row])), log_likelihood))
    }

    /// One draw for each row, or with counts for each individual, so that such a row may split.
    pub fn drawn_once(&self, network: &Network, control: &Control) -> Result<Table> {
        let Self { table, seed, .. } = *self;
        let counts = table.design.weights.as_ref().filter(|w| w.kind == WeightKind::Counts);
        let design = Design { weights: counts.cloned(), ..table.design.clone() };
        let units = &Table { design, ..Table::new(table.columns.clone()) };
        let inference = Inference { network, table: units, effort: Effort::STEP, seed, control };
        let mut fillings = inference.fillings(1)?;
        let (columns, sources, shares) = self.rows(|row, _| std::mem::take(&mut fillings[row]));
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
            Ok(Fitted { network, completed, log_likelihood, steps, converged: false })
        };
        let mut fitted = step(start, None, 1)?;
        while !fitted.converged && fitted.steps < steps.unwrap_or(MAX_STEPS) {
            match step(&fitted.completed, Some(&fitted.network), fitted.steps + 1) {
                Ok(next) if next.log_likelihood > fitted.log_likelihood => {
                    let converged = next.log_likelihood - fitted.log_likelihood < SETTLED;
                    fitted = Fitted { converged, ..next };
                }
                Ok(_) => fitted.converged = true,
                Err(_) if control.stopped().is_some() => break,
                Err(error) => return Err(error),
            }
        }
        Ok(fitted)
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
