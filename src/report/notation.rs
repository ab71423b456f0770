//! How each format writes names, edges and numbers.

use super::edges::Edge;
use super::plain::{one_line, quoted};
use crate::graph::Pdag;
use crate::outcome::Outcome;
use itertools::Itertools;

/// What to show for a variable in a picture or a page: its label if it has one.
pub fn display_name(outcome: &Outcome, variable: usize) -> &str {
    let label = outcome.schema.as_ref().and_then(|schema| schema.label(variable));
    label.unwrap_or(&outcome.variables[variable])
}

#[derive(Clone, Copy)]
pub struct Notation<'a> {
    outcome: &'a Outcome,
    typeset: bool,
}

impl<'a> Notation<'a> {
    /// As in a knowledge file: `a -> "b c"`.
    pub fn typed(outcome: &'a Outcome) -> Self {
        Self { outcome, typeset: false }
    }

    /// For a picture: `a → b c`, with labels.
    pub fn typeset(outcome: &'a Outcome) -> Self {
        Self { outcome, typeset: true }
    }

    pub fn name(&self, variable: usize) -> String {
        if self.typeset {
            return isolated(one_line(display_name(self.outcome, variable)));
        }
        let name = one_line(&self.outcome.variables[variable]);
        let bare = !name.is_empty() && !name.contains([' ', ',', '"', '#', ':']);
        if bare { name } else { quoted(&name) }
    }

    pub fn link(&self, from: usize, to: usize, directed: bool) -> String {
        let [line, arrow] = if self.typeset { ["—", "→"] } else { ["--", "->"] };
        format!("{} {} {}", self.name(from), if directed { arrow } else { line }, self.name(to))
    }

    pub fn edge(&self, edge: &Edge) -> String {
        self.link(edge.from, edge.to, edge.is_directed())
    }

    pub fn graph(&self, graph: &Pdag) -> String {
        let arrows = graph.arrows().map(|(from, to)| self.link(from, to, true));
        arrows.chain(graph.lines().map(|(a, b)| self.link(a, b, false))).join("; ")
    }
}

/// Two names in Hebrew or Arabic would change places around an arrow, unless each is isolated.
fn isolated(name: String) -> String {
    let right_to_left = |c| {
        matches!(c, '\u{590}'..='\u{8ff}' | '\u{200f}' | '\u{fb1d}'..='\u{fefc}'
            | '\u{10800}'..='\u{10fff}' | '\u{1e800}'..='\u{1efff}')
    };
    if name.contains(right_to_left) { format!("\u{2068}{name}\u{2069}") } else { name }
}

/// `1 edge`, `2 edges`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// With commas between the thousands, and a true minus sign.
pub fn grouped(number: f64, decimals: usize) -> String {
    let digits = format!("{:.decimals$}", number.abs());
    let (whole, fraction) = digits.split_at(digits.find('.').unwrap_or(digits.len()));
    let groups = whole.as_bytes().rchunks(3).rev().map(String::from_utf8_lossy).join(",");
    let negative = number < 0.0 && digits.contains(|c| !matches!(c, '0' | '.'));
    format!("{}{groups}{fraction}", if negative { "−" } else { "" })
}

/// A length in pixels, as precise as a picture needs.
pub fn tenths(length: f64) -> String {
    format!("{length:.1}")
}

/// With at least `digits` significant digits, on whatever scale.
pub fn significant(number: f64, digits: i32) -> String {
    let magnitude = if number == 0.0 { 0 } else { number.abs().log10().floor() as i32 };
    if (-5..12).contains(&magnitude) {
        return format!("{number:.*}", (digits - 1 - magnitude).max(0) as usize);
    }
    format!("{number:.*e}", digits as usize - 1)
}

/// With `digits` significant digits, or as many more as tell them apart. Whole numbers stay whole.
pub fn told_apart(numbers: &[f64], digits: i32) -> Vec<String> {
    let rounded = |digits| {
        let spell = |&x: &f64| match x.fract() == 0.0 && x.abs() < 1e12 {
            true => x.to_string(),
            false => significant(x, digits),
        };
        numbers.iter().map(spell).collect_vec()
    };
    (digits..17).map(rounded).find(|all| all.iter().all_unique()).unwrap_or_else(|| rounded(17))
}

/// A share as a whole percentage, which is 0 or 100 only if it is so exactly.
pub fn percent(share: f64) -> String {
    let rounded = (100.0 * share).round();
    let rounded = if 0.0 < share && share < 1.0 { rounded.clamp(1.0, 99.0) } else { rounded };
    format!("{rounded}%")
}

/// A difference of scores, which shows as 0 only if it is.
pub fn points(difference: f64) -> String {
    if difference == 0.0 || difference.abs() >= 0.05 {
        return grouped(difference, 1);
    }
    significant(difference, 1)
}

/// e to the given power, which may be far beyond the range of a float.
pub fn exponential(power: f64) -> String {
    let digits = power / std::f64::consts::LN_10;
    if digits < 4.0 {
        return format!("{:.2}", power.exp());
    }
    // A mantissa that would round up to 10.0 belongs to the next exponent.
    let exponent = (digits - 0.995f64.log10()).floor();
    format!("{:.1}e{exponent}", 10f64.powf(digits - exponent))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_huge_bayes_factor_keeps_one_digit_before_the_point() {
        let shown = [0.0, 5.0, 99_990f64.ln(), 98_000f64.ln()].map(exponential);
        assert_eq!(shown, ["1.00", "148.41", "1.0e5", "9.8e4"]);
    }

    #[test]
    fn rounding_hides_no_difference() {
        assert_eq!([0.0, 0.001, 0.996, 1.0].map(percent), ["0%", "1%", "99%", "100%"]);
        assert_eq!([0.0, 3e-4, -12345.67].map(points), ["0.0", "0.0003", "−12,345.7"]);
        let shown = [0.0, 1e9 + 0.25, -0.012345, 2e-9].map(|number| significant(number, 3));
        assert_eq!(shown, ["0.00", "1000000000", "-0.0123", "2.00e-9"]);
    }
}
