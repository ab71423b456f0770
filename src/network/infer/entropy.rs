//! Exact entropies of small sets of variables, in nats, for many sets of one network.
//!
//! Elimination rewrites a discrete network as a forest in which each variable depends on its
//! separator alone. A set's marginal then needs only the paths from its members up to where they
//! meet, and what a subtree sends up for some of its variables is kept for later sets.

use super::elimination::Elimination;
use super::factor::{Factor, Scope, cells, tabulate};
use crate::graph::VarSet;
use crate::network::{Local, Network, Node};
use itertools::Itertools;
use nalgebra::{DMatrix, DVectorView};
use rustc_hash::FxHashMap;
use statrs::consts::LN_SQRT_2PIE;
use std::sync::Arc;

/// The most numbers kept for later sets: 32 MB.
const KEPT_CELLS: usize = 4 << 20;
/// A measurement that the others in a set leave a smaller share of its spread has lost digits.
const LEAST_OWN_SPREAD: f64 = 1e-3;

pub struct Entropies<'a> {
    joint: Joint<'a>,
    known: FxHashMap<VarSet, Option<f64>>,
    work: u64,
}

enum Joint<'a> {
    Discrete(Forest<'a>),
    /// A column for each variable: its loadings on the independent standard normal residuals.
    Gaussian(DMatrix<f64>),
}

impl<'a> Entropies<'a> {
    /// `None` for a mixed network, and for one whose tables under elimination would hold over
    /// `max_cells`.
    pub fn new(network: &'a Network, max_cells: usize) -> Option<Self> {
        let is_whole_table =
            |node: &Node| matches!(node.local, Local::Table(_)) && node.cases.listed.is_none();
        let joint = match network.nodes.iter().all(is_whole_table) {
            true => Joint::Discrete(Forest::new(network, max_cells)?),
            false => Joint::Gaussian(loadings(network)?),
        };
        Some(Self { joint, known: FxHashMap::default(), work: 0 })
    }

    /// H(set), the differential entropy for measurements. `None` if it needs a table of over
    /// `max_cells`, or cannot be had to nearly full precision.
    pub fn of(&mut self, set: &VarSet) -> Option<f64> {
        if let Some(&known) = self.known.get(set) {
            return known;
        }
        let entropy = match &mut self.joint {
            _ if set.is_empty() => Some(0.0),
            Joint::Discrete(forest) => forest.entropy(set, &mut self.work),
            Joint::Gaussian(loadings) => {
                self.work += (loadings.nrows() * set.len() * set.len()) as u64;
                let root = loadings.select_columns(&set.iter().collect_vec()).qr().unpack_r();
                let own = |(place, column): (usize, DVectorView<f64>)| {
                    let spread = column[place].abs();
                    (spread > LEAST_OWN_SPREAD * column.norm()).then(|| spread.ln() + LN_SQRT_2PIE)
                };
                root.column_iter().enumerate().map(own).sum()
            }
        };
        *self.known.entry(set.clone()).or_insert(entropy.filter(|entropy| entropy.is_finite()))
    }

    /// About how many multiplications the answers so far took.
    pub fn work(&self) -> u64 {
        self.work
    }
}

fn loadings(network: &Network) -> Option<DMatrix<f64>> {
    let mut loadings = DMatrix::zeros(network.nodes.len(), network.nodes.len());
    for variable in network.order() {
        // Parents come first, so a discrete one has ended this already.
        let Local::Regressions(found) = &network.nodes[variable].local else { return None };
        loadings[(variable, variable)] = found.spreads[0];
        for (term, &slope) in found.terms.iter().zip(&found.equations[0].coefficients) {
            let (mut own, parent) = loadings.columns_range_pair_mut(variable, term.variable);
            own.axpy(slope, &parent, 1.0);
        }
    }
    Some(loadings)
}

struct Forest<'a> {
    network: &'a Network,
    elimination: Elimination,
    /// By bucket: its variable given its separator, the two together, and its subtree's variables.
    conditionals: Vec<Factor>,
    joints: Vec<Factor>,
    below: Vec<VarSet>,
    roots: Vec<usize>,
    sent: FxHashMap<(usize, VarSet), Arc<Factor>>,
    sent_cells: usize,
    max_cells: usize,
}

impl<'a> Forest<'a> {
    fn new(network: &'a Network, max_cells: usize) -> Option<Self> {
        let variables = (0..network.nodes.len()).collect_vec();
        let mut row = vec![0.0; variables.len()];
        let family = |&variable: &usize| {
            let scope: Scope =
                network.nodes[variable].parents.iter().copied().chain([variable]).collect();
            let values =
                tabulate(network, &scope, &mut row, |row| network.log_density(variable, row));
            Factor { scope, values }
        };
        let factors = variables.iter().map(family).collect_vec();
        let scopes = factors.iter().map(|factor| &factor.scope[..]).collect_vec();
        let elimination = Elimination::new(network, &variables, &scopes, &[], max_cells)?;
        let (buckets, conditionals) = (&elimination.buckets, elimination.run(network, &factors).1);
        let mut joints = conditionals.clone();
        for (turn, bucket) in buckets.iter().enumerate().rev() {
            for &child in &bucket.children {
                let above = joints[turn].marginal(network, buckets[child].separator().into());
                joints[child].absorb(network, &above, |a, b| a * b);
            }
        }
        let mut below: Vec<VarSet> = Vec::new();
        for bucket in buckets {
            let own = VarSet::single(bucket.variable());
            below.push(bucket.children.iter().fold(own, |all, &child| all.union(&below[child])));
        }
        let roots = buckets.iter().positions(|bucket| bucket.separator().is_empty()).collect();
        let sent = FxHashMap::default();
        Some(Self {
            network,
            elimination,
            conditionals,
            joints,
            below,
            roots,
            sent,
            sent_cells: 0,
            max_cells,
        })
    }

    /// Trees are independent, so their entropies add up.
    fn entropy(&mut self, set: &VarSet, work: &mut u64) -> Option<f64> {
        if self.sent_cells > KEPT_CELLS {
            (self.sent, self.sent_cells) = Default::default();
        }
        let mut entropy = 0.0;
        for (root, part) in self.split(&self.roots, set) {
            let marginal = self.marginal(root, &part, work)?;
            entropy -=
                marginal.values.iter().filter(|&&p| p > 0.0).map(|p| p * p.ln()).sum::<f64>();
        }
        Some(entropy)
    }

    /// The buckets with some of `set` in their subtrees, each with its share.
    fn split(&self, buckets: &[usize], set: &VarSet) -> Vec<(usize, VarSet)> {
        let shares = buckets.iter().map(|&bucket| (bucket, set.intersection(&self.below[bucket])));
        shares.filter(|(_, share)| !share.is_empty()).collect()
    }

    /// P(set), for variables in the subtree of `top`.
    fn marginal(&mut self, mut top: usize, set: &VarSet, work: &mut u64) -> Option<Factor> {
        let buckets = &self.elimination.buckets;
        let covers = |&&bucket: &&usize| {
            set.iter().all(|v| self.below[bucket].contains(v) || buckets[bucket].scope.contains(&v))
        };
        while let Some(&lower) = buckets[top].children.iter().find(covers) {
            top = lower;
        }
        Some(self.gather(top, set, true, work)?.marginal(self.network, set.iter().collect()))
    }

    /// A bucket's joint or conditional, times what its children send for `set`.
    fn gather(&mut self, turn: usize, set: &VarSet, joint: bool, work: &mut u64) -> Option<Factor> {
        let bucket = &self.elimination.buckets[turn];
        let carried = set.iter().filter(|variable| !bucket.scope.contains(variable));
        let scope: Scope = carried.chain(bucket.scope.iter().copied()).collect();
        let size =
            Some(cells(self.network, scope.iter().copied())).filter(|&s| s <= self.max_cells)?;
        let shares = self.split(&bucket.children, set);
        *work += (size * (shares.len() + 2)) as u64;
        let sent = shares.into_iter().map(|(child, share)| self.send(child, share, work));
        let sent = sent.collect::<Option<Vec<_>>>()?;
        let own = if joint { &self.joints[turn] } else { &self.conditionals[turn] };
        let mut product = Factor { scope, values: own.values.repeat(size / own.values.len()) };
        sent.iter().for_each(|factor| product.absorb(self.network, factor, |a, b| a * b));
        Some(product)
    }

    /// P(share | the bucket's separator).
    fn send(&mut self, turn: usize, share: VarSet, work: &mut u64) -> Option<Arc<Factor>> {
        let key = (turn, share);
        if let Some(sent) = self.sent.get(&key) {
            return Some(sent.clone());
        }
        let product = self.gather(turn, &key.1, false, work)?;
        let scope = key.1.iter().chain(self.elimination.buckets[turn].separator().iter().copied());
        let sent = Arc::new(product.marginal(self.network, scope.collect()));
        self.sent_cells += sent.values.len();
        self.sent.insert(key, sent.clone());
        Some(sent)
    }
}
