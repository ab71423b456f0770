//! `imset compare`.

use super::console;
use crate::format::graph::read_graph;
use crate::graph::{Comparison, Difference, Pdag, differences};
use crate::run::Result;
use serde::Serialize;
use std::path::PathBuf;

const EXAMPLES: &str = "Examples:
  imset compare result.json models/garden.bif
  imset compare '[A][B|A][C|B]' '[A][C][B|A:C]' --format json";

/// How `compare` and `evaluate` print their figures.
#[derive(Clone, Copy, Default, clap::ValueEnum)]
pub enum FigureFormat {
    #[default]
    Text,
    Json,
}

#[derive(clap::Args)]
#[command(after_help = EXAMPLES)]
pub struct Args {
    /// A result, a network, a model string, an arc list, or another tool's graph file
    graph: PathBuf,
    /// The true graph, in any of the same formats
    truth: PathBuf,
    /// What goes to standard output
    #[arg(long, value_enum, default_value_t)]
    format: FigureFormat,
}

#[derive(Serialize)]
struct Report {
    format_version: u32,
    #[serde(flatten)]
    measures: Comparison,
}

pub fn run(args: Args) -> Result<()> {
    let (learned, truth) = (read_graph(&args.graph)?, read_graph(&args.truth)?);
    let (names, graphs) = learned.align(&truth)?;
    for graph in [&learned, &truth].into_iter().filter(|graph| graph.dag.is_none()) {
        console::note(format!(
            "{}: no DAG fits this graph, so it is compared as written",
            graph.file
        ));
    }
    let measures = Comparison::new(&graphs[0], &graphs[1]);
    console::print(&match args.format {
        FigureFormat::Text => summary(&measures) + &listing(&names, &graphs),
        FigureFormat::Json => {
            format!("{:#}\n", serde_json::json!(Report { format_version: 1, measures }))
        }
    })
}

fn summary(measures: &Comparison) -> String {
    let Comparison { extra_edges, missing_edges, learned_edges, true_edges, .. } = measures;
    let (skeleton, correct) = (measures.skeleton_errors, measures.true_positives);
    let rows = [
        ("structural Hamming distance", measures.shd.to_string()),
        ("  skeleton errors", format!("{skeleton} ({extra_edges} extra, {missing_edges} missing)")),
        ("  orientation errors", measures.orientation_errors.to_string()),
        (
            "true positives",
            format!("{correct} (edges: {learned_edges} learned, {true_edges} true)"),
        ),
        ("compelled precision", format!("{:.3}", measures.compelled_precision)),
        ("compelled recall", format!("{:.3}", measures.compelled_recall)),
        ("compelled F", format!("{:.3}", measures.compelled_f)),
    ];
    rows.map(|(label, value)| format!("{label:29}{value}\n")).concat()
}

fn listing(names: &[String], [learned, truth]: &[Pdag; 2]) -> String {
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
    let lines: String = lines.collect();
    if lines.is_empty() { lines } else { format!("\n{lines}") }
}
