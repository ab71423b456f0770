//! Cutting numbers into bins that are closed on the right. `sorted` is never empty.

use super::number::spell;

/// Edges for bins of about equal counts. Equal values stay together, so there may be fewer bins.
pub fn quantile_edges(sorted: &[f64], bins: usize) -> Vec<f64> {
    let (mut rest, mut bins, mut edges) = (sorted, bins, Vec::new());
    // A value that fills a bin at either end takes that bin, and the others share what is left.
    while bins > 1 && rest[0] < rest[rest.len() - 1] {
        let quantiles: Vec<f64> = (1..bins).map(|k| rest[(rest.len() - 1) * k / bins]).collect();
        let largest = rest[rest.len() - 1];
        if quantiles[bins - 2] == largest {
            rest = &rest[..rest.partition_point(|&value| value < largest)];
            edges.push(rest[rest.len() - 1]);
        } else if quantiles.is_sorted_by(|a, b| a < b) {
            edges.extend(quantiles);
            break;
        } else {
            edges.push(quantiles[0]);
            rest = &rest[rest.partition_point(|&value| value <= quantiles[0])..];
        }
        bins -= 1;
    }
    edges.sort_by(f64::total_cmp);
    edges
}

/// Edges for bins of equal width.
pub fn interval_edges(sorted: &[f64], bins: usize) -> Vec<f64> {
    let (low, high) = (sorted[0], sorted[sorted.len() - 1]);
    let edge = |k: usize| {
        let share = k as f64 / bins as f64;
        let exact = low * (1.0 - share) + high * share;
        // Twelve digits drop the rounding noise that would put 0.3 above its own edge.
        format!("{exact:.11e}").parse().unwrap_or(exact)
    };
    let mut edges: Vec<f64> = (1..bins).map(edge).collect();
    edges.dedup();
    edges
}

pub fn labels(edges: &[f64]) -> Vec<String> {
    let label = |bin: usize| match (bin.checked_sub(1).map(|below| edges[below]), edges.get(bin)) {
        (None, None) => "any".into(),
        (None, Some(&high)) => format!("<= {}", spell(high)),
        (Some(low), None) => format!("> {}", spell(low)),
        (Some(low), Some(&high)) => format!("({}, {}]", spell(low), spell(high)),
    };
    (0..=edges.len()).map(label).collect()
}

/// The edges that [`labels`] was given, as far as these labels show them.
pub fn edges_of(labels: &[String]) -> Vec<f64> {
    let words = labels.iter().flat_map(|label| label.split([' ', ',', '(', ']']));
    let mut edges: Vec<f64> = words.filter_map(|word| word.parse().ok()).collect();
    edges.dedup();
    edges
}
