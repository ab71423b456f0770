//! Scoring that is refused or cut short.

use super::*;
use crate::run::{ErrorKind, Event, Stop};
use std::alloc::{GlobalAlloc, Layout, System};
use std::cell::Cell;

thread_local! {
    /// How often this thread has asked for memory or given it back.
    static HEAP_CALLS: Cell<usize> = const { Cell::new(0) };
}

struct Counted;

#[global_allocator]
static ALLOCATOR: Counted = Counted;

// SAFETY: every call goes to the system's allocator as it came.
unsafe impl GlobalAlloc for Counted {
    unsafe fn alloc(&self, layout: Layout) -> *mut u8 {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.alloc(layout) }
    }

    unsafe fn alloc_zeroed(&self, layout: Layout) -> *mut u8 {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.alloc_zeroed(layout) }
    }

    unsafe fn realloc(&self, block: *mut u8, layout: Layout, size: usize) -> *mut u8 {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.realloc(block, layout, size) }
    }

    unsafe fn dealloc(&self, block: *mut u8, layout: Layout) {
        HEAP_CALLS.set(HEAP_CALLS.get() + 1);
        unsafe { System.dealloc(block, layout) }
    }
}

#[test]
fn limits_refuse_or_cut_short() {
    let table = random_table(&mut seeded(4, 0), 80, 50);
    let knowledge = Restrictions::none(80);
    let request = request(ScoreFunction::default(), &knowledge);
    let refusal = score_families(&table, &request, &Control::default()).unwrap_err();
    assert_eq!(refusal.kind(), ErrorKind::TooLarge);
    assert!(refusal.to_string().contains("lower `max_parents` to 5"), "{refusal}");

    let no_time = Control::default().with_time_limit(std::time::Duration::ZERO);
    let partial = score_families(&table, &request, &no_time).unwrap();
    assert_eq!((partial.cut_short, partial.count()), (Some(Stop::TimeLimit), 80));

    let little_memory = Control::default().with_memory_limit(1 << 20);
    let partial =
        score_families(&table, &Request { max_parents: Some(4), ..request }, &little_memory);
    assert_eq!(partial.unwrap().cut_short, Some(Stop::MemoryLimit));
}

#[test]
fn work_is_the_same_on_any_threads_and_a_listing_fits_it_exactly() {
    let (discrete, measured) = (random_table(&mut seeded(4, 0), 12, 200), correlated(12, 200));
    let knowledge = Restrictions::none(12);
    for (table, score) in [(&discrete, Score::Bdeu), (&measured, Score::BicG)] {
        let request = request(ScoreFunction { score, ..ScoreFunction::default() }, &knowledge);
        let list = |threads: usize, most_work: Option<u64>| {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
            let request = Request { most_work, ..request };
            pool.install(|| score_families(table, &request, &Control::default())).unwrap()
        };
        let whole = list(1, None);
        assert!(whole.cut_short.is_none() && whole.work > 100_000, "{}", whole.work);
        assert!(list(3, Some(whole.work)) == whole);
        for most in [whole.work - 1, whole.work / 10] {
            let short = list(1, Some(most));
            assert_eq!((short.cut_short, short.count()), (Some(Stop::WorkLimit), 12));
            assert!(short.work <= most);
            assert!(list(3, Some(most)) == short);
        }
    }
}

#[test]
fn a_hopeless_sweep_gives_up_long_before_its_work_ends() {
    let table = random_table(&mut seeded(4, 0), 80, 200);
    let knowledge = Restrictions::none(80);
    let request =
        Request { most_work: Some(1 << 30), ..request(ScoreFunction::default(), &knowledge) };
    let found = score_families(&table, &request, &Control::default()).unwrap();
    assert!(found.cut_short.is_some() && found.work < 1 << 25, "{}", found.work);
}

#[test]
fn what_pruning_makes_small_is_not_refused() {
    let (table, knowledge) = (random_table(&mut seeded(4, 0), 60, 20), Restrictions::none(60));
    let function =
        ScoreFunction { score: Score::Bdeu, edge_penalty: 12.0, ..ScoreFunction::default() };
    let request = request(function, &knowledge);
    assert!(check_size(&table, &request).is_err());
    let found = score_families(&table, &request, &Control::default()).unwrap();
    let limited = Request { max_parents: Some(3), ..request };
    assert_eq!(found.cut_short, None);
    assert_eq!(
        found.families,
        score_families(&table, &limited, &Control::default()).unwrap().families
    );
}

/// Each column is one factor and noise, so that nearly every family is kept.
fn correlated(variables: usize, rows: usize) -> Table {
    let random = &mut seeded(0, 0);
    let factor = (0..rows).map(|_| random.random::<f64>()).collect_vec();
    let column =
        |name| Column::measured(name, factor.iter().map(|x| x + random.random::<f64>()).collect());
    Table::new(names(variables).into_iter().map(column).collect())
}

#[test]
fn the_work_after_an_interrupt_does_not_grow_with_the_families_kept() {
    thread_local!(static AT_INTERRUPT: Cell<Option<usize>> = const { Cell::new(None) });
    let (table, knowledge) = (correlated(200, 40), Restrictions::none(200));
    let function = ScoreFunction { score: Score::BicG, ..ScoreFunction::default() };
    let request =
        Request { max_parents: Some(2), margin: f64::INFINITY, ..request(function, &knowledge) };
    let pool = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    let control = Control::default();
    let watched = control.clone().with_listener(move |event| {
        // By then over 400,000 families are kept, and most have a parent past the inline words.
        if let Event::Progress { stage: "scoring sets of 2 parents", done: 10.., .. } = event {
            AT_INTERRUPT.set(AT_INTERRUPT.get().or(Some(HEAP_CALLS.get())));
            control.interrupt();
        }
    });
    let (found, calls) = pool.install(|| {
        let found = score_families(&table, &request, &watched).unwrap();
        (found, HEAP_CALLS.get() - AT_INTERRUPT.get().unwrap())
    });
    assert_eq!(found.cut_short, Some(Stop::Interrupted));
    assert!(found.count() <= 20_200 && calls < 2 * found.count(), "{}, {calls}", found.count());

    // Every single parent was scored, and the best of them are the ones left.
    let scorer = Scorer::new(&table, function);
    let singles = (1..200).map(|parent| scorer.local(0, &VarSet::single(parent)));
    let left = found.families[0].iter().filter(|family| family.parents.len() == 1);
    assert!(singles.sorted_by(|a, b| b.total_cmp(a)).take(50).eq(left.map(|family| family.score)));
}

#[test]
fn one_graph_scores_the_same_without_the_scatter_matrix() {
    let table = correlated(200, 40);
    let function = ScoreFunction { score: Score::BicG, ..ScoreFunction::default() };
    let chain = Dag::from_arcs(200, (0..200).tuple_windows());
    assert_eq!(
        Scorer::of_graph(&table, function, &chain),
        Scorer::new(&table, function).total(&chain)
    );
}
