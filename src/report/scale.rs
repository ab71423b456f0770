//! The order of a variable's states, where their names tell it: numbers, ranges and common words.

use crate::data::rules::MISSING_LABEL;
use itertools::Itertools;

/// What may open a range, and on which side of its number the range then lies.
const OPENINGS: [(&str, i8); 14] = [
    ("<=", -1),
    ("<", -1),
    ("≤", -1),
    ("under", -1),
    ("below", -1),
    ("less than", -1),
    ("up to", -1),
    (">=", 0),
    ("≥", 0),
    ("at least", 0),
    (">", 1),
    ("over", 1),
    ("above", 1),
    ("more than", 1),
];
const CLOSINGS_BELOW: [&str; 4] = ["or less", "or fewer", "or under", "and under"];
/// The words of a range that are no unit.
const JOINTS: [&str; 12] =
    ["", "to", "or", "and", "more", "less", "fewer", "over", "under", "above", "up", "older"];
/// Each from low to high.
const SCALES: [&[&str]; 9] = [
    &["no", "yes"],
    &["n", "y"],
    &["false", "true"],
    &["absent", "present"],
    &["negative", "neutral", "positive"],
    &["zero", "none", "very low", "low", "normal", "medium", "mid", "average", "high", "very high"],
    &["none", "mild", "moderate", "severe"],
    &["never", "rarely", "sometimes", "often", "always"],
    &["strongly disagree", "disagree", "neutral", "agree", "strongly agree"],
];

/// The states from low to high, without that of missing cells; `None` if they have no known order.
pub fn ascending(states: &[String]) -> Option<Vec<usize>> {
    let answers = states.iter().enumerate().filter(|(_, state)| *state != MISSING_LABEL);
    let by = |level: &dyn Fn(&str) -> Option<(f64, i8)>| {
        let levels = answers.clone().map(|(index, state)| Some((level(state)?, index)));
        let mut levels = levels.collect::<Option<Vec<_>>>()?;
        levels.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let distinct = levels.iter().tuple_windows().all(|(a, b)| a.0 != b.0);
        distinct.then(|| levels.into_iter().map(|(_, index)| index).collect())
    };
    let among = |words: &[&str]| {
        by(&|state| Some((words.iter().position(|w| w.eq_ignore_ascii_case(state))? as f64, 0)))
    };
    let units = answers.clone().filter_map(|(_, state)| Some(place(state)?.unit));
    let has_one_unit = units.filter(|unit| !unit.is_empty()).all_equal();
    let ranges = by(&|state| place(state).map(|place| (place.start, place.side)));
    ranges.filter(|_| has_one_unit).or_else(|| SCALES.into_iter().find_map(among))
}

/// Every state: from low to high if they have an order, and then that of missing cells.
pub fn in_order(states: &[String]) -> Vec<usize> {
    ascending(states).into_iter().flatten().chain(0..states.len()).unique().collect()
}

/// Where a number or a range begins.
struct Place {
    start: f64,
    /// Whether it lies below, from or above that.
    side: i8,
    /// The letters that are left, such as a unit.
    unit: String,
}

/// Of `7`, `(4.2, 9.5]`, `<= 4`, `18-29`, `$25,000 to $49,999`, `Under 5 km` or `60+`.
fn place(state: &str) -> Option<Place> {
    let inner = state.strip_prefix(['(', '[']).filter(|_| state.ends_with([')', ']']));
    let first = inner.and_then(|inner| inner.split(',').next()).unwrap_or(state);
    if let Some(start) = first.trim().parse::<f64>().ok().filter(|number| !number.is_nan()) {
        return Some(Place { start, side: state.starts_with('(').into(), unit: String::new() });
    }
    let text = state.to_lowercase();
    let opening = |&(words, side): &(&str, i8)| Some((text.strip_prefix(words)?, side));
    let (rest, side) = OPENINGS.iter().find_map(opening).unwrap_or((&text, 0));
    let rest = rest.trim_start_matches([' ', '$', '€', '£', '¥']);
    if let Some(start) = rest.parse::<f64>().ok().filter(|number| number.is_finite()) {
        return Some(Place { start, side, unit: String::new() });
    }
    rest.starts_with(|c: char| c.is_ascii_digit()).then_some(())?;
    let pieces = rest.split(|c: char| !c.is_ascii_digit() && !matches!(c, '.' | ','));
    let numbers = pieces.filter(|piece| !piece.is_empty()).map(|piece| {
        let is_grouped =
            piece.split(',').skip(1).all(|group| group.find('.').unwrap_or(group.len()) == 3);
        piece.replace(',', if is_grouped { "" } else { "." }).parse::<f64>().ok()
    });
    let start = match numbers.collect::<Option<Vec<_>>>()?[..] {
        [only] => only,
        [low, high] if low < high => low,
        _ => return None,
    };
    let words = rest.split(|c: char| !c.is_alphabetic()).filter(|word| !JOINTS.contains(word));
    let is_below = CLOSINGS_BELOW.iter().any(|words| rest.ends_with(words));
    let unit = words.map(|word| word.strip_suffix('s').filter(|w| w.len() > 1).unwrap_or(word));
    Some(Place { start, side: if is_below { -1 } else { side }, unit: unit.dedup().collect() })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_states_with_a_known_order_have_one() {
        let order = |states: &str| ascending(&states.split('|').map(String::from).collect_vec());
        assert_eq!(order("> 9.5|(missing)|(-4, 9.5]|<= -4"), Some(vec![3, 2, 0]));
        assert_eq!(order("HIGH|LOW|NORMAL"), Some(vec![1, 2, 0]));
        for ranges in [
            "> 60|18-29|45-60|Under 18",
            "$150,000+|$25,000 - $49,999|$100,000 to $149,999|$0 - $24,999",
            "10 years or more|1 year|2–9 years|Less than 1 year",
            "[100,200)|[-5,50)|[50,100)|(-inf,-5)",
        ] {
            assert_eq!(order(ranges), Some(vec![3, 1, 2, 0]), "{ranges}");
        }
        for unordered in ["6 months|1 year", "500-1k|1k-5k", "A1|A2", "1a|2b", "2020-01|2019-05"] {
            assert_eq!(order(unordered), None, "{unordered}");
        }
        assert_eq!(order("10|9"), Some(vec![1, 0]));
        assert_eq!([order("bus|car"), order("no|No|yes"), order("low|yes")], [None, None, None]);
    }
}
