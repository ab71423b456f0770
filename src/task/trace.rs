//! The incumbent and the bound over time, as the search reports them.

use crate::outcome::{Found, TracePoint};
use crate::run::{Control, Event};
use std::sync::{Arc, Mutex, PoisonError};

/// A change in the bound alone is recorded once the run is this much older, which keeps a trace to
/// a few hundred points.
const SPACING: f64 = 1.05;

pub struct Trace {
    /// The control to search under.
    pub control: Control,
    points: Arc<Mutex<Vec<TracePoint>>>,
}

impl Trace {
    pub fn new(control: &Control) -> Self {
        let points: Arc<Mutex<Vec<TracePoint>>> = Arc::default();
        let (outer, shared) = (control.clone(), points.clone());
        let record = move |event: Event| {
            let Event::Search { incumbent, bound, nodes } = event else {
                return outer.report(event);
            };
            let mut points = shared.lock().unwrap_or_else(PoisonError::into_inner);
            let last = points.last().copied();
            let incumbent =
                incumbent.into_iter().chain(last.and_then(|p| p.incumbent)).reduce(f64::max);
            let bound = bound.into_iter().chain(last.and_then(|p| p.bound)).reduce(f64::min);
            let seconds = outer.elapsed();
            if last.is_none_or(|last| {
                last.incumbent != incumbent
                    || (last.bound != bound && seconds > SPACING * last.seconds)
            }) {
                points.push(TracePoint { seconds, incumbent, bound });
            }
            outer.report(Event::Search { incumbent, bound, nodes });
        };
        Self { control: control.silent().with_listener(record), points }
    }

    pub fn finish(self, found: &Found) -> Vec<TracePoint> {
        let mut points = self.points.lock().unwrap_or_else(PoisonError::into_inner).clone();
        points.push(TracePoint {
            seconds: self.control.elapsed(),
            incumbent: found.score,
            bound: found.bound,
        });
        points
    }
}
