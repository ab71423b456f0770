//! Which layer each box of a connected graph goes in.

use super::geometry::Size;

/// Space between two boxes of a layer.
pub const BOX_GAP: f64 = 20.0;
/// The share by which a box may widen a row for each row that it was pushed down, since its edges
/// widen every row that they pass.
const OVERHANG: f64 = 0.06;

/// A box, or the place where an edge passes through a layer.
#[derive(Default)]
pub struct Slot {
    /// Zero for a passing edge.
    pub size: Size,
    pub layer: usize,
    pub above: Vec<usize>,
    pub below: Vec<usize>,
}

impl Slot {
    pub fn is_box(&self) -> bool {
        self.size.width > 0.0
    }
}

/// A graph whose links all join neighbouring layers. The boxes are the first slots.
pub struct Layers {
    pub slots: Vec<Slot>,
    /// The slots of each layer, from left to right.
    pub rows: Vec<Vec<usize>>,
    /// The slots along each edge, from the top.
    pub chains: Vec<Vec<usize>>,
}

impl Layers {
    pub fn new(boxes: &[Size], edges: &[(usize, usize)], layer_of: &[usize]) -> Self {
        let slot = |size, layer| Slot { size, layer, ..Slot::default() };
        let mut slots: Vec<Slot> = boxes.iter().zip(layer_of).map(|(&s, &l)| slot(s, l)).collect();
        let mut chains = Vec::new();
        for &(upper, lower) in edges {
            let first = slots.len();
            slots.extend((layer_of[upper] + 1..layer_of[lower]).map(|l| slot(Size::default(), l)));
            let chain: Vec<usize> =
                [upper].into_iter().chain(first..slots.len()).chain([lower]).collect();
            for link in chain.windows(2) {
                slots[link[0]].below.push(link[1]);
                slots[link[1]].above.push(link[0]);
            }
            chains.push(chain);
        }
        let mut rows = vec![Vec::new(); layer_of.iter().max().map_or(0, |last| last + 1)];
        slots.iter().enumerate().for_each(|(index, slot)| rows[slot.layer].push(index));
        Self { slots, rows, chains }
    }
}

/// Layers that keep the edges short, and the boxes of each row within `row_width`.
/// Each band starts on a row of its own.
pub fn assign(
    boxes: &[Size],
    edges: &[(usize, usize)],
    bands: &[usize],
    row_width: f64,
) -> Vec<usize> {
    let mut layers: Vec<usize> = Vec::new();
    let mut top = 0;
    while layers.len() < boxes.len() {
        let start = layers.len();
        let end = bands.get(start).map_or(boxes.len(), |own| bands.partition_point(|b| b <= own));
        let within = edges.iter().filter(|&&(upper, lower)| start <= upper && lower < end);
        let within: Vec<_> = within.map(|(upper, lower)| (upper - start, lower - start)).collect();
        let own = assign_band(&boxes[start..end], &within, row_width);
        layers.extend(own.iter().map(|layer| top + layer));
        top += own.iter().max().map_or(0, |last| last + 1);
    }
    layers
}

fn assign_band(boxes: &[Size], edges: &[(usize, usize)], row_width: f64) -> Vec<usize> {
    let mut parents = vec![Vec::new(); boxes.len()];
    let mut children = parents.clone();
    for &(upper, lower) in edges {
        parents[lower].push(upper);
        children[upper].push(lower);
    }
    let highest = |v: usize, layer: &[usize]| parents[v].iter().map(|&p| layer[p] + 1).max();
    let mut layer = vec![0; boxes.len()];
    for v in 0..boxes.len() {
        layer[v] = highest(v, &layer).unwrap_or(0);
    }
    // Sinking a box lengthens its edges from above and shortens those below.
    for v in (0..boxes.len()).rev().filter(|&v| children[v].len() >= parents[v].len()) {
        layer[v] = children[v].iter().map(|&child| layer[child] - 1).min().unwrap_or(layer[v]);
    }
    // Leaves choose last, since moving one down moves nothing else.
    let (inner, leaves): (Vec<_>, Vec<_>) =
        (0..boxes.len()).partition(|&v| !children[v].is_empty());
    let mut filled = vec![0.0; 2 * boxes.len()];
    for v in inner.into_iter().chain(leaves) {
        let wanted = layer[v].max(highest(v, &layer).unwrap_or(0));
        let room = |row: usize| row_width * (1.0 + OVERHANG * (row - wanted) as f64);
        let mut row = wanted;
        while filled[row] > 0.0 && filled[row] + boxes[v].width > room(row) {
            row += 1;
        }
        filled[row] += boxes[v].width + BOX_GAP;
        layer[v] = row;
    }
    layer
}
