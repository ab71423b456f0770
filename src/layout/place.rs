//! Coordinates for ordered layers, and the routes of the edges.

use super::geometry::{Layout, Point, Size};
use super::layers::{BOX_GAP, Layers, Slot};
use itertools::Itertools;

/// Space beside an edge that passes through a layer.
const PASSING_GAP: f64 = 13.0;
/// The least and most space between layers. It grows with the widest sideways step, because
/// nearly level edges are hard to tell apart.
const LAYER_GAP: (f64, f64) = (50.0, 130.0);
const GAP_PER_SIDESTEP: f64 = 0.17;
/// How much harder a long edge is pulled straight than a short one.
const STRAIGHTNESS: f64 = 6.0;
const INERTIA: f64 = 1e-6;
/// Each sweep pulls every row towards its neighbours; by this many nothing visibly moves.
const SWEEPS: usize = 60;
/// Edges that run side by side come straight one per pass, from the outside in.
const STRAIGHTENINGS: usize = 8;
/// The most space between the edges that meet one side of a box.
const PORT_GAP: f64 = 18.0;

/// Draws layers whose first `boxes` slots are the boxes, with the top left corner at the origin.
pub fn draw(layers: &Layers, boxes: usize) -> Layout {
    let slots = &layers.slots;
    let x = horizontal(layers);
    let bands = bands(layers, &x);
    let middle = |slot: usize| bands[slots[slot].layer].0.midpoint(bands[slots[slot].layer].1);
    let port = |slot: usize, links: &[usize], other: usize| {
        let rank = links.iter().filter(|&&link| x[link] < x[other]).count() as f64;
        let gap = PORT_GAP.min(slots[slot].size.width / (links.len() + 1) as f64);
        x[slot] + gap * (rank - (links.len() - 1) as f64 / 2.0)
    };
    let route = |chain: &Vec<usize>| {
        let mut points = Vec::new();
        for link in chain.windows(2) {
            let (upper, lower) = (&slots[link[0]], &slots[link[1]]);
            let (from, to) =
                (port(link[0], &upper.below, link[1]), port(link[1], &lower.above, link[0]));
            points.extend([
                Point { x: from, y: middle(link[0]) + upper.size.height / 2.0 },
                Point { x: from, y: bands[upper.layer].1 },
                Point { x: to, y: bands[lower.layer].0 },
                Point { x: to, y: middle(link[1]) - lower.size.height / 2.0 },
            ]);
        }
        points.dedup_by(|a, b| (a.x - b.x).abs() + (a.y - b.y).abs() < 1e-9);
        points
    };
    let right = slots.iter().zip(&x).map(|(slot, x)| x + slot.size.width / 2.0);
    Layout {
        size: Size { width: right.fold(0.0, f64::max), height: bands[bands.len() - 1].1 },
        centres: (0..boxes).map(|slot| Point { x: x[slot], y: middle(slot) }).collect(),
        routes: layers.chains.iter().map(route).collect(),
    }
}

/// The top and bottom of each layer.
fn bands(layers: &Layers, x: &[f64]) -> Vec<(f64, f64)> {
    let mut top = 0.0;
    let band = |row: &Vec<usize>| {
        let height = row.iter().map(|&slot| layers.slots[slot].size.height).fold(0.0, f64::max);
        let sidesteps = row.iter().flat_map(|&slot| {
            layers.slots[slot].below.iter().map(move |&other| (x[slot] - x[other]).abs())
        });
        let gap =
            (GAP_PER_SIDESTEP * sidesteps.fold(0.0, f64::max)).clamp(LAYER_GAP.0, LAYER_GAP.1);
        let band = (top, top + height);
        top += height + gap;
        band
    };
    layers.rows.iter().map(band).collect()
}

/// Minimises the weighted squares of the edges' sideways steps, one row at a time.
fn horizontal(layers: &Layers) -> Vec<f64> {
    let slots = &layers.slots;
    let mut x = vec![0.0; slots.len()];
    let down_and_up = layers.rows.iter().chain(layers.rows.iter().rev());
    for row in down_and_up.cycle().take(SWEEPS * layers.rows.len()) {
        let pulls = row.iter().map(|&slot| {
            let links = slots[slot].above.iter().chain(&slots[slot].below);
            // A box with no edges, as a band may hold, keeps its place.
            let stay = Pull { towards: x[slot], weight: INERTIA };
            let pull = links.fold(stay, |pull, &other| {
                let passing = !slots[slot].is_box() && !slots[other].is_box();
                pull.with(Pull {
                    towards: x[other],
                    weight: if passing { STRAIGHTNESS } else { 1.0 },
                })
            });
            (&slots[slot], pull)
        });
        let placed = settle(&pulls.collect_vec());
        row.iter().zip(placed).for_each(|(&slot, at)| x[slot] = at);
    }
    straighten(layers, &mut x);
    let lefts = slots.iter().zip(&x).map(|(slot, x)| x - slot.size.width / 2.0);
    let left = lefts.fold(f64::INFINITY, f64::min);
    x.iter().map(|x| x - left).collect()
}

/// Least squares leaves long edges stepping a little at every layer. This puts each stretch of an
/// edge on one vertical, as far as its neighbours in the rows leave room.
fn straighten(layers: &Layers, x: &mut [f64]) {
    let slots = &layers.slots;
    let mut beside = vec![(None, None); slots.len()];
    for pair in layers.rows.iter().flat_map(|row| row.windows(2)) {
        beside[pair[0]].1 = Some(pair[1]);
        beside[pair[1]].0 = Some(pair[0]);
    }
    for chain in layers.chains.iter().cycle().take(STRAIGHTENINGS * layers.chains.len()) {
        let mut rest = &chain[1..chain.len() - 1];
        while let Some(&first) = rest.first() {
            let (mut low, mut high, mut length) = (f64::NEG_INFINITY, f64::INFINITY, 0);
            for &slot in rest {
                let (left, right) = beside[slot];
                let apart = |other: usize| least_distance(&slots[slot], &slots[other]);
                let from = left.map_or(low, |other| low.max(x[other] + apart(other)));
                let to = right.map_or(high, |other| high.min(x[other] - apart(other)));
                // The margin is for rounding: a slot that touches both neighbours still fits.
                if from > to + 1e-6 && slot != first {
                    break;
                }
                (low, high, length) = (from, to, length + 1);
            }
            let mean = rest[..length].iter().map(|&slot| x[slot]).sum::<f64>() / length as f64;
            rest[..length].iter().for_each(|&slot| x[slot] = mean.max(low).min(high));
            rest = &rest[length..];
        }
    }
}

/// Between the centres of two neighbours in a row.
fn least_distance(a: &Slot, b: &Slot) -> f64 {
    let gap = if a.is_box() && b.is_box() { BOX_GAP } else { PASSING_GAP };
    gap + a.size.width.midpoint(b.size.width)
}

#[derive(Clone, Copy)]
struct Pull {
    towards: f64,
    weight: f64,
}

impl Pull {
    fn with(self, other: Self) -> Self {
        let weight = self.weight + other.weight;
        Self {
            towards: (self.towards * self.weight + other.towards * other.weight) / weight,
            weight,
        }
    }
}

/// The places nearest to the pulls that keep a row in order and apart. With the least distances
/// subtracted this is isotonic regression, so adjacent violators are pooled.
fn settle(row: &[(&Slot, Pull)]) -> Vec<f64> {
    let mut offsets = vec![0.0; row.len()];
    for at in 1..row.len() {
        offsets[at] = offsets[at - 1] + least_distance(row[at - 1].0, row[at].0);
    }
    let mut pools: Vec<(Pull, usize)> = Vec::new();
    for ((_, pull), offset) in row.iter().zip(&offsets) {
        let mut pool = (Pull { towards: pull.towards - offset, ..*pull }, 1);
        while let Some((left, count)) = pools.pop_if(|(left, _)| left.towards > pool.0.towards) {
            pool = (left.with(pool.0), count + pool.1);
        }
        pools.push(pool);
    }
    let pooled = pools.iter().flat_map(|&(pull, count)| std::iter::repeat_n(pull.towards, count));
    pooled.zip(&offsets).map(|(at, offset)| at + offset).collect()
}
