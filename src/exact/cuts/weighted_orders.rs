//! The heaviest DAG on a few variables, by dynamic programming over subsets. All in integers, so a
//! limit taken from here is exact.

use crate::graph::bits;

/// Weights of the families of `size` variables, which never fall as parents are added.
pub struct WeightedOrders {
    size: usize,
    /// By variable, and then by the mask of its parents.
    weights: Vec<i32>,
    /// The most that the variables of a mask gather when they come first.
    first: Vec<i32>,
}

impl WeightedOrders {
    pub fn new(size: usize) -> Self {
        Self { size, weights: vec![0; size << size], first: vec![0; 1 << size] }
    }

    pub fn weights(&self) -> &[i32] {
        &self.weights
    }

    #[inline]
    fn weight(&self, variable: usize, parents: usize) -> i32 {
        self.weights[(variable << self.size) + parents]
    }

    /// Each `(variable, parents, weight)` gives that weight to every superset of the parents too.
    pub fn assign(&mut self, families: impl Iterator<Item = (usize, usize, i32)>) {
        self.weights.fill(0);
        let all = (1 << self.size) - 1;
        for (variable, parents, weight) in families.filter(|family| family.2 > 0) {
            let weights = &mut self.weights[variable << self.size..][..=all];
            let free = all & !parents & !(1 << variable);
            let mut extra = free;
            loop {
                weights[parents | extra] = weights[parents | extra].max(weight);
                if extra == 0 {
                    break;
                }
                extra = (extra - 1) & free;
            }
        }
    }

    /// The weight of the heaviest DAG.
    pub fn heaviest(&mut self) -> i32 {
        fill_first(self.size, &self.weights, &mut self.first);
        self.first[self.first.len() - 1]
    }

    /// After [`Self::heaviest`]: each variable's predecessors in an order that reaches it.
    pub fn predecessors(&self, out: &mut [usize]) {
        let mut set = self.first.len() - 1;
        while set != 0 {
            let total = |&v: &usize| self.first[set ^ 1 << v] + self.weight(v, set ^ 1 << v);
            let last = bits(set as u64).find(|v| total(v) == self.first[set]).unwrap_or(0);
            set ^= 1 << last;
            out[last] = set;
        }
    }

    /// Raises one variable's weights as far as the heaviest DAG allows, and then lowers them all by
    /// that of the empty parent set, which every DAG collects.
    pub fn lift(&mut self, variable: usize) {
        let limit = self.heaviest();
        let all = self.first.len() - 1;
        let mut after = vec![0; all + 1];
        for set in (0..all).rev().filter(|set| set >> variable & 1 == 1) {
            let next = bits((all ^ set) as u64).map(|v| self.weight(v, set) + after[set | 1 << v]);
            after[set] = next.max().unwrap_or(0);
        }
        // What the others can gather when the variable's predecessors include a given set.
        let mut others = vec![0; all + 1];
        for set in (0..=all).rev().filter(|set| set >> variable & 1 == 0) {
            let wider = bits((all ^ set ^ 1 << variable) as u64).map(|v| others[set | 1 << v]);
            others[set] = wider.fold(self.first[set] + after[set | 1 << variable], i32::max);
        }
        debug_assert!(others[0] <= limit);
        for set in (0..=all).filter(|set| set >> variable & 1 == 0) {
            self.weights[(variable << self.size) + set] = others[0] - others[set];
        }
    }
}

crate::run::vectorised! {
    fn fill_first(size: usize, weights: &[i32], first: &mut [i32]) {
        // Subsets go in blocks of 8 that share their high members, which are tried a block at a time.
        for start in (0..first.len()).step_by(8) {
            let mut block = [0i32; 8];
            for v in bits(start as u64) {
                let before = start ^ 1 << v;
                let (sums, own) = (&first[before..][..8], &weights[(v << size) + before..][..8]);
                block = std::array::from_fn(|low| block[low].max(sums[low] + own[low]));
            }
            let own: [&[i32]; 3] = std::array::from_fn(|v| &weights[(v << size) + start..][..8]);
            for low in 1..8 {
                for (v, own) in own.iter().enumerate() {
                    if low >> v & 1 == 1 {
                        block[low] = block[low].max(block[low ^ 1 << v] + own[low ^ 1 << v]);
                    }
                }
            }
            first[start..start + 8].copy_from_slice(&block);
        }
    }
}
