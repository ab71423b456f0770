//! Where `mixed` cuts a measured parent for BDeu: as the reader cuts four bins.

use itertools::Itertools;

const BINS: usize = 4;

/// The largest number of each bin but the last, in rising order. No bin is empty.
pub fn cuts(weighted: impl Iterator<Item = (f64, f64)>) -> Vec<f64> {
    let sorted = weighted.filter(|row| row.1 > 0.0).sorted_unstable_by(|a, b| a.0.total_cmp(&b.0));
    let join =
        |a: (f64, f64), b: (f64, f64)| (a.0 == b.0).then_some((a.0, a.1 + b.1)).ok_or((a, b));
    let values = sorted.coalesce(join).collect_vec();
    let mut found = split(&values, BINS);
    found.sort_by(f64::total_cmp);
    found
}

/// Of distinct values with their weights. One that fills a bin at either end takes it.
fn split(values: &[(f64, f64)], bins: usize) -> Vec<f64> {
    if bins < 2 || values.len() < 2 {
        return Vec::new();
    }
    let last = values.len() - 1;
    let span = (values.iter().map(|value| value.1).sum::<f64>() - 1.0).max(0.0);
    let place = |k: usize| {
        let mut left = span * k as f64 / bins as f64 + 1e-7;
        let passes = |value: &(f64, f64)| {
            left -= value.1;
            left < 0.0
        };
        values.iter().position(passes).unwrap_or(last)
    };
    let places = (1..bins).map(place).collect_vec();
    let (cut, rest) = match places[..] {
        [.., top] if top == last => (last - 1, &values[..last]),
        _ if places.iter().all_unique() => return places.iter().map(|&at| values[at].0).collect(),
        _ => (places[0], &values[places[0] + 1..]),
    };
    [split(rest, bins - 1), vec![values[cut].0]].concat()
}
