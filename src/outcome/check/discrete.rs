//! The discrete scores in their textbook form: a sum over the parents' configurations, and the
//! child's states within each.

use super::{Family, Sum};
use crate::score::Score;
use statrs::function::gamma::ln_gamma;

impl Family<'_> {
    /// The rows of each configuration of the discrete parents that occurs, and the number declared.
    pub(super) fn configurations(&self) -> (Vec<Vec<u32>>, f64) {
        let (mut groups, mut declared) = (vec![self.rows.clone()], 1.0);
        for parent in self.parents.iter().filter(|&p| !self.table.columns[p].is_measured()) {
            groups = groups.iter().flat_map(|rows| self.split(rows, parent)).collect();
            declared *= self.table.columns[parent].arity() as f64;
        }
        (groups, declared)
    }

    /// The rows of each state that occurs.
    pub(super) fn split(&self, rows: &[u32], variable: usize) -> Vec<Vec<u32>> {
        let column = &self.table.columns[variable];
        let state = |row: &u32| usize::from(column.cells[*row as usize]);
        if rows.len() < column.arity() {
            let mut sorted = rows.to_vec();
            sorted.sort_by_key(state);
            return sorted.chunk_by(|a, b| state(a) == state(b)).map(<[u32]>::to_vec).collect();
        }
        let mut groups = vec![Vec::new(); column.arity()];
        rows.iter().for_each(|row| groups[state(row)].push(*row));
        groups.retain(|group| !group.is_empty());
        groups
    }
}

pub fn local(family: &Family) -> Sum {
    let (configurations, q) = family.configurations();
    over(family, &configurations, q, family.function.score == Score::Bdeu)
}

/// BDeu, or else the penalised likelihood, for these of `q` configurations.
pub fn over(family: &Family, configurations: &[Vec<u32>], q: f64, is_bdeu: bool) -> Sum {
    let (r, ess) = (family.table.columns[family.child].arity() as f64, family.function.ess);
    let mut terms = Vec::new();
    for rows in configurations.iter().filter(|rows| !rows.is_empty()) {
        let total = family.size(rows);
        let counts = family.split(rows, family.child).into_iter().map(|cell| family.size(&cell));
        if is_bdeu {
            let rising = |prior: f64, count: f64| [ln_gamma(prior + count), -ln_gamma(prior)];
            let prior = |cells: f64| (ess / cells).max(f64::MIN_POSITIVE);
            terms.extend(counts.flat_map(|count| rising(prior(q * r), count)));
            terms.extend(rising(prior(q), total).map(|term| -term));
        } else {
            terms.extend(counts.map(|count| count * count.ln()).chain([-total * total.ln()]));
        }
    }
    let price = family.price();
    terms.extend((!is_bdeu && price > 0.0).then(|| -price * q * (r - 1.0)));
    terms.into_iter().map(Sum::term).sum()
}
