//! The best classes and the edge support of one exact solve.

use super::plan::{Plan, Source};
use super::prepare::scored_problem;
use super::settings::Solver;
use crate::analysis::budget::Budget;
use crate::analysis::study::{Rescore, Study};
use crate::analysis::{edge_support, top};
use crate::exact::{Engine, Method, Problem, Solution};
use crate::outcome::{Finding, Found};
use crate::run::{Control, Result};
use crate::score::Score;

/// Adds what the plan asks for, within `work` if that is given, and gives the work spent. The
/// analyses reuse cuts and graphs between many solves, which only the native solver can.
pub fn analyse(
    found: &mut Found,
    source: Source,
    plan: &Plan,
    problem: &Problem,
    first: &Solution,
    work: Option<u64>,
    control: &Control,
) -> Result<u64> {
    let is_tree_alone = plan.solver == Solver::BranchAndCut;
    let method = if is_tree_alone { Method::BranchAndCut } else { Method::Both };
    let rescore: &Rescore =
        &|margin, most_work, control| scored_problem(source, plan, margin, most_work, control);
    let whole = &Budget::new(work);
    let study = Study {
        problem,
        first,
        regimes: source.regimes(),
        rescore: source.table().map(|_| rescore),
        engine: Engine { method, table: source.table() },
        budget: whole,
    };
    if let Some(count) = plan.top {
        let share = if plan.edge_support { 0.5 } else { 1.0 };
        let (budget, control) = (&Budget::new(whole.share(share)), &control.share_of_time(share));
        let (ranking, note) = top::best_classes(&Study { budget, ..study }, count, control)?;
        whole.spend(budget.spent());
        found.findings.push(Finding::Ranking(ranking));
        found.notes.extend(note);
    }
    if plan.edge_support {
        let members_differ = source.table().is_some() && plan.function.score == Score::Mixed;
        let support = edge_support::of_edges(&study, &found.essential, members_differ, control)?;
        found.findings.push(Finding::EdgeSupport(support.edges));
        found.rivals = support.rivals;
        found.notes.extend(support.note);
    }
    Ok(whole.spent())
}
