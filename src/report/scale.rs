//! The order of a variable's states, where their names tell it: numbers, bins and common words.

use itertools::Itertools;

const MISSING: &str = "(missing)";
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
    let answers = states.iter().enumerate().filter(|(_, state)| *state != MISSING);
    let by = |level: &dyn Fn(&str) -> Option<(f64, bool)>| {
        let levels = answers.clone().map(|(index, state)| Some((level(state)?, index)));
        let mut levels = levels.collect::<Option<Vec<_>>>()?;
        levels.sort_by(|(a, _), (b, _)| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        let distinct = levels.iter().tuple_windows().all(|(a, b)| a.0 != b.0);
        distinct.then(|| levels.into_iter().map(|(_, index)| index).collect())
    };
    let among = |words: &[&str]| {
        by(&|state| Some((words.iter().position(|w| w.eq_ignore_ascii_case(state))? as f64, false)))
    };
    by(&number).or_else(|| SCALES.into_iter().find_map(among))
}

/// A number, or a bin's cut point and whether the bin lies above it.
fn number(state: &str) -> Option<(f64, bool)> {
    let inner = || state.strip_prefix('(')?.strip_suffix(']')?.split(", ").next();
    let (digits, above) = match state.strip_prefix("> ").or_else(inner) {
        Some(digits) => (digits, true),
        None => (state.strip_prefix("<= ").unwrap_or(state), false),
    };
    Some((digits.parse().ok().filter(|number: &f64| number.is_finite())?, above))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_states_with_a_known_order_have_one() {
        let order = |states: &str| ascending(&states.split('|').map(String::from).collect_vec());
        assert_eq!(order("> 9.5|(missing)|(-4, 9.5]|<= -4"), Some(vec![3, 2, 0]));
        assert_eq!(order("HIGH|LOW|NORMAL"), Some(vec![1, 2, 0]));
        assert_eq!(order("10|9"), Some(vec![1, 0]));
        assert_eq!([order("bus|car"), order("no|No|yes"), order("low|yes")], [None, None, None]);
    }
}
