//! Which row comes one step before which.
//!
//! The step is the least time between two rows of a subject. Months, quarters and years differ in
//! length, and clocks jitter, so a step need only be about that long.

use itertools::Itertools;

/// How far a step may be from the usual one. Months that end on a weekday take 28 to 33 days.
const SLACK: f64 = 0.15;
/// Times are uneven if fewer than this share of neighbours are one step apart,
const FEWEST_STEPS: f64 = 0.2;
/// or if more than this share are no whole number of steps apart.
const MOST_BROKEN: f64 = 0.1;
/// Over more steps than this, their slack adds up to anything.
const LONG_PAUSE: f64 = 3.5;

/// Whose a row is, and when.
#[derive(Clone, Copy, PartialEq)]
pub struct Moment {
    pub subject: u32,
    /// NaN for a row that has no time or no subject.
    pub time: f64,
}

/// Two rows of a subject with none between them, the earlier first.
pub type Neighbours = (usize, usize);

/// Why times have no step.
pub enum Fault {
    Twice(Neighbours),
    /// The nearest two, and two that do not fit those.
    Uneven(Neighbours, Neighbours),
    Lone,
}

fn in_order(moments: &[Moment]) -> Vec<usize> {
    let mut rows = (0..moments.len()).collect_vec();
    rows.sort_by(|&a, &b| {
        let (a, b) = (moments[a], moments[b]);
        a.subject.cmp(&b.subject).then(a.time.total_cmp(&b.time))
    });
    rows
}

/// Each pair with the time between, the nearest first.
fn neighbours(moments: &[Moment]) -> Vec<(f64, Neighbours)> {
    let pairs = in_order(moments).into_iter().tuple_windows();
    let pairs = pairs.filter(|&(a, b)| moments[a].subject == moments[b].subject);
    let pauses = pairs.map(|(a, b)| (moments[b].time - moments[a].time, (a, b)));
    let pauses = pauses.filter(|pause| !pause.0.is_nan());
    pauses.sorted_by(|a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1))).collect()
}

fn is_about(pause: f64, step: f64) -> bool {
    (pause - step).abs() <= SLACK * step
}

/// The time from one row to the next.
pub fn step(moments: &[Moment]) -> Result<f64, Fault> {
    let pauses = neighbours(moments);
    let &(least, nearest) = pauses.first().ok_or(Fault::Lone)?;
    if least == 0.0 {
        return Err(Fault::Twice(nearest));
    }
    let up_to = |most: f64| pauses.partition_point(|pause| pause.0 <= most);
    let step = pauses[up_to(least * (1.0 + SLACK) / (1.0 - SLACK)) / 2].0;
    let count = |pause: f64| up_to(pause * (1.0 + SLACK)) - up_to(pause * (1.0 - SLACK));
    let is_broken = |&&(pause, _): &&(f64, Neighbours)| {
        let steps = pause / step;
        steps < LONG_PAUSE && (steps - steps.round()).abs() > SLACK
    };
    let broken = pauses.iter().filter(is_broken).collect_vec();
    let (all, median) = (pauses.len() as f64, pauses[pauses.len() / 2]);
    // One stray time must not halve the step, and so break every other chain.
    if (count(step) as f64) < FEWEST_STEPS * all || 2 * count(step) < count(median.0) {
        Err(Fault::Uneven(nearest, median.1))
    } else if broken.len() as f64 > MOST_BROKEN * all {
        Err(Fault::Uneven(nearest, broken[broken.len() - 1].1))
    } else {
        Ok(step)
    }
}

/// For new rows, whose step is known: they may skip any times, but not come between them.
pub fn check_step(moments: &[Moment], step: f64) -> Result<(), Fault> {
    match neighbours(moments).first() {
        Some(&(0.0, pair)) => Err(Fault::Twice(pair)),
        Some(&(least, pair)) if 2.0 * least <= step => Err(Fault::Uneven(pair, pair)),
        _ => Ok(()),
    }
}

/// The rows in runs of consecutive times.
pub struct Chains {
    /// By subject, and then by time.
    pub order: Vec<usize>,
    /// For each row: its place in `order`, and how many times before it have a row.
    places: Vec<(usize, usize)>,
}

impl Chains {
    pub fn new(moments: &[Moment], step: f64) -> Self {
        let (order, mut places) = (in_order(moments), vec![(0, 0); moments.len()]);
        for (place, (&before, &row)) in (1..).zip(order.iter().tuple_windows()) {
            let (a, b) = (moments[before], moments[row]);
            let follows = a.subject == b.subject && is_about(b.time - a.time, step);
            places[row] = (place, if follows { places[before].1 + 1 } else { 0 });
        }
        Self { order, places }
    }

    /// The same subject's row so many steps earlier, unless a time is missing on the way.
    pub fn before(&self, row: usize, steps: usize) -> Option<usize> {
        let (place, past) = self.places[row];
        (steps <= past).then(|| self.order[place - steps])
    }

    /// The most times that any row has before it.
    pub fn longest_past(&self) -> usize {
        self.places.iter().map(|place| place.1).max().unwrap_or(0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn step_of(times: &[f64]) -> Option<f64> {
        step(&times.iter().map(|&time| Moment { subject: 0, time }).collect_vec()).ok()
    }

    #[test]
    fn the_step_is_the_least_pause_if_the_others_fit_it() {
        assert_eq!(step_of(&[2010.0, 2000.0, 2005.0, 2020.0]), Some(5.0));
        assert_eq!(step_of(&[0.0, 3.0, 6.0, 12.0, 24.0]), Some(3.0));
        assert_eq!(step_of(&[0.0, 31.0, 59.0, 90.0, 151.0, 181.0]), Some(31.0));
        assert_eq!(step_of(&[0.0, 2.0, 5.0]), None);
        assert_eq!(step_of(&[0.0, 7.0, 14.0, 15.0, 22.0, 29.0]), None);
        assert_eq!(step_of(&[1.0, 2.0, 2.0]), None);
    }
}
