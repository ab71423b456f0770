//! Time, interrupts and memory.

use super::*;
use crate::data::Column;
use crate::outcome::Status;
use std::time::Duration;

#[test]
fn a_stopped_run_returns_a_legal_graph_and_says_so() {
    let table = sampled(1, 8, 300);
    let mut knowledge = Restrictions::none(8);
    knowledge.add(Statement::RequireArc(7, 0));
    for options in all_methods() {
        let late = Control::default().with_time_limit(Duration::ZERO);
        assert_eq!(learn(&table, &knowledge, &options, &late).unwrap().status, Status::TimeLimit);
        // Interrupt at the first report of progress, then the second, and on until a run finishes.
        for reports in (0..).map(|step| step * step) {
            let (control, seen) = (Control::default(), std::sync::atomic::AtomicUsize::new(0));
            let watched = control.clone().with_listener(move |_| {
                if seen.fetch_add(1, std::sync::atomic::Ordering::Relaxed) == reports {
                    control.interrupt();
                }
            });
            let outcome = learn(&table, &knowledge, &options, &watched).unwrap();
            assert!(outcome.essential.adjacent(7, 0));
            if outcome.status != Status::Interrupted {
                let whole = learn(&table, &knowledge, &options, &Control::default()).unwrap();
                assert!(reports > 0 && outcome.essential == whole.essential, "{options:?}");
                break;
            }
        }
    }
}

/// Noisy copies of one coin, so that every pair is dependent.
fn copies(variables: usize) -> Table {
    let random = &mut seeded(0, 0);
    let mut column = |name| {
        let cells = (0..60).map(|row| (row + u16::from(random.random_bool(0.1))) % 2).collect();
        Column::discrete(name, crate::testing::names(2), cells)
    };
    Table::new(crate::testing::names(variables).into_iter().map(&mut column).collect())
}

#[test]
fn a_table_too_wide_for_the_memory_is_refused_at_once() {
    let (table, control) = (copies(3000), Control::default().with_memory_limit(5 << 20));
    for options in all_methods() {
        let error = learn(&table, &Restrictions::none(3000), &options, &control).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::TooLarge, "{options:?}");
    }
}

#[test]
fn lists_that_outgrow_the_memory_end_the_run_with_a_graph() {
    let (table, control) = (copies(200), Control::default().with_memory_limit(600_000));
    for options in all_methods().iter().filter(|options| options.algorithm != Algorithm::Orders) {
        let outcome = learn(&table, &Restrictions::none(200), options, &control).unwrap();
        assert_eq!(outcome.status, Status::MemoryLimit, "{options:?}");
    }
}

#[test]
fn the_search_over_orders_finds_the_same_graph_in_little_memory() {
    let table = sampled(3, 12, 200);
    let options = Options { algorithm: Algorithm::Orders, ..Options::default() };
    let tight = Control::default().with_memory_limit(table.bytes() * 2 + 100_000);
    let outcome = learn(&table, &Restrictions::none(12), &options, &tight).unwrap();
    assert_eq!((outcome.status, &outcome.dag), (Status::Heuristic, &run(&table, &options).dag));
}

#[test]
fn pc_that_is_stopped_early_on_a_wide_table_does_not_list_every_pair() {
    let options = Options { algorithm: Algorithm::Pc, ..Options::default() };
    let late = Control::default().with_time_limit(Duration::ZERO);
    let outcome = learn(&copies(400), &Restrictions::none(400), &options, &late).unwrap();
    assert_eq!(outcome.status, Status::TimeLimit);
    assert!(outcome.dag.is_some() && outcome.notes[0].contains("short hill climb"));
}
