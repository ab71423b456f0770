//! The distance between two graphs, as figures, text and JSON.

use crate::graph::{Difference, Pdag, differences};
use crate::run::Note;
use serde::Serialize;

/// Declares each figure once, as a JSON field and as the method that gives it.
macro_rules! figures {
    ($($(#[$doc:meta])* $name:ident: $kind:ty,)*) => {
        /// How a graph differs from the true one. If neither has an arrow, the three shares of
        /// compelled edges are 1; if only one has none, they are 0.
        #[derive(Debug, Clone, PartialEq, Serialize)]
        pub struct Comparison {
            format_version: u32,
            $($name: $kind,)*
            as_printed: bool,
            /// Each pair that differs, a line each.
            #[serde(skip)]
            listing: String,
            #[serde(skip)]
            pub(super) notes: Vec<Note>,
        }

        impl Comparison {
            $($(#[$doc])* pub fn $name(&self) -> $kind { self.$name })*
        }
    };
}

figures! {
    /// The structural Hamming distance: skeleton errors and orientation errors together.
    shd: usize,
    /// Extra and missing edges together.
    skeleton_errors: usize,
    /// Pairs that are joined only in the graph.
    extra_edges: usize,
    /// Pairs that are joined only in the truth.
    missing_edges: usize,
    /// Pairs joined in both but reversed, or by an arrow in one and a line in the other.
    orientation_errors: usize,
    /// Edges that are the same in both, arrow or line.
    true_positives: usize,
    /// The graph's edges.
    learned_edges: usize,
    /// The truth's edges.
    true_edges: usize,
    /// The share of the graph's arrows that are arrows of the truth.
    compelled_precision: f64,
    /// The share of the truth's arrows that are arrows of the graph.
    compelled_recall: f64,
    /// The harmonic mean of precision and recall.
    compelled_f: f64,
}

impl Comparison {
    pub(super) fn new(names: &[String], [learned, truth]: &[Pdag; 2], as_printed: bool) -> Self {
        let found = differences(learned, truth);
        let [extra_edges, missing_edges, orientation_errors] =
            [Difference::Extra, Difference::Missing, Difference::Orientation]
                .map(|kind| found.iter().filter(|pair| pair.2 == kind).count());
        let (learned_arrows, true_arrows) = (learned.arrows().count(), truth.arrows().count());
        let learned_edges = learned_arrows + learned.lines().count();
        let correct = learned.arrows().filter(|&(from, to)| truth.has_arrow(from, to)).count();
        let share = |part: usize, whole: usize| match learned_arrows + true_arrows {
            0 => 1.0,
            _ => part as f64 / whole.max(1) as f64,
        };
        Self {
            format_version: 1,
            shd: found.len(),
            skeleton_errors: extra_edges + missing_edges,
            extra_edges,
            missing_edges,
            orientation_errors,
            true_positives: learned_edges - extra_edges - orientation_errors,
            learned_edges,
            true_edges: true_arrows + truth.lines().count(),
            compelled_precision: share(correct, learned_arrows),
            compelled_recall: share(correct, true_arrows),
            compelled_f: share(2 * correct, learned_arrows + true_arrows),
            as_printed,
            listing: listing(names, learned, truth),
            notes: Vec::new(),
        }
    }

    /// Caveats to pass on to the user, one line each.
    pub fn notes(&self) -> &[Note] {
        &self.notes
    }

    /// The figures, and then each edge that differs.
    pub fn to_text(&self) -> String {
        let Self { extra_edges, missing_edges, learned_edges, true_edges, .. } = self;
        let (skeleton, correct) = (self.skeleton_errors(), self.true_positives());
        let skeleton = format!("{skeleton} ({extra_edges} extra, {missing_edges} missing)");
        let correct = format!("{correct} (edges: {learned_edges} learned, {true_edges} true)");
        let rows = [
            ("structural Hamming distance", self.shd().to_string()),
            ("  skeleton errors", skeleton),
            ("  orientation errors", self.orientation_errors().to_string()),
            ("true positives", correct),
            ("compelled precision", format!("{:.3}", self.compelled_precision())),
            ("compelled recall", format!("{:.3}", self.compelled_recall())),
            ("compelled F", format!("{:.3}", self.compelled_f())),
        ];
        let gap = if self.listing.is_empty() { "" } else { "\n" };
        rows.map(|(label, value)| format!("{label:29}{value}\n")).concat() + gap + &self.listing
    }

    /// The figures under their names here, with `format_version` and `as_printed`.
    pub fn to_json(&self) -> String {
        format!("{:#}\n", serde_json::json!(self))
    }
}

fn listing(names: &[String], learned: &Pdag, truth: &Pdag) -> String {
    let draw = |graph: &Pdag, a: usize, b: usize| {
        let (from, to) = if graph.has_arrow(b, a) { (b, a) } else { (a, b) };
        let mark = if graph.has_line(a, b) { "--" } else { "->" };
        format!("{} {mark} {}", names[from], names[to]).replace(char::is_control, " ")
    };
    let lines = differences(learned, truth).into_iter().map(|(a, b, kind)| match kind {
        Difference::Extra => format!("extra        {}\n", draw(learned, a, b)),
        Difference::Missing => format!("missing      {}\n", draw(truth, a, b)),
        Difference::Orientation => {
            format!("orientation  {}  (true: {})\n", draw(learned, a, b), draw(truth, a, b))
        }
    });
    lines.collect()
}
