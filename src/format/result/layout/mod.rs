//! A layered drawing (Sugiyama, Tagawa and Toda, 1981): put the boxes in layers, order each layer
//! to avoid crossings, place them, and route the edges. Edges bend only between layers, so none
//! passes through a box.

mod layers;
mod order;
mod place;

use itertools::Itertools;

/// Space between separate parts of the graph.
const PART_GAP: f64 = 28.0;
/// Rows may always be this wide, which fits a page without shrinking.
const PAGE_WIDTH: f64 = 900.0;
/// Beyond that they grow as the root of the boxes' area, which keeps the drawing roughly square.
const WIDTH_PER_ROOT_AREA: f64 = 1.7;

#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Point {
    pub x: f64,
    pub y: f64,
}

#[derive(Debug, Clone, Copy, Default)]
pub struct Size {
    pub width: f64,
    pub height: f64,
}

#[derive(Debug, Default)]
pub struct Layout {
    pub size: Size,
    pub centres: Vec<Point>,
    /// For each edge, points from the bottom of its upper box to the top of its lower one.
    pub routes: Vec<Vec<Point>>,
}

/// Each edge is `(upper, lower)` with `upper < lower`: the boxes come in topological order.
pub fn lay_out(boxes: &[Size], edges: &[(usize, usize)]) -> Layout {
    let area: f64 = boxes.iter().map(|size| size.width * size.height).sum();
    let row_width = PAGE_WIDTH.max(WIDTH_PER_ROOT_AREA * area.sqrt());
    let mut whole = Layout {
        size: Size::default(),
        centres: vec![Point::default(); boxes.len()],
        routes: vec![Vec::new(); edges.len()],
    };
    let mut corner = Point::default();
    let mut shelf_holds_edges = false;
    for members in connected_parts(boxes.len(), edges) {
        let local = |v: usize| members.binary_search(&v).ok();
        let (own, own_edges): (Vec<_>, Vec<_>) = (edges.iter().enumerate())
            .filter_map(|(edge, &(upper, lower))| Some((edge, (local(upper)?, local(lower)?))))
            .unzip();
        let own_boxes = members.iter().map(|&v| boxes[v]).collect_vec();
        let mut layers = layers::Layers::new(&own_boxes, &own_edges, row_width);
        order::untangle(&mut layers);
        let part = place::draw(&layers, members.len());

        let overflows = corner.x + part.size.width > row_width.max(whole.size.width);
        if corner.x > 0.0 && (overflows || shelf_holds_edges && own.is_empty()) {
            corner = Point { x: 0.0, y: whole.size.height + PART_GAP };
        }
        shelf_holds_edges = !own.is_empty();
        let shift = |point: &Point| Point { x: point.x + corner.x, y: point.y + corner.y };
        for (&v, centre) in members.iter().zip(&part.centres) {
            whole.centres[v] = shift(centre);
        }
        for (&edge, route) in own.iter().zip(&part.routes) {
            whole.routes[edge] = route.iter().map(shift).collect();
        }
        whole.size.width = whole.size.width.max(corner.x + part.size.width);
        whole.size.height = whole.size.height.max(corner.y + part.size.height);
        corner.x += part.size.width + PART_GAP;
    }
    whole
}

/// The largest first, each in ascending order.
fn connected_parts(boxes: usize, edges: &[(usize, usize)]) -> Vec<Vec<usize>> {
    let mut part_of = (0..boxes).collect_vec();
    for &(a, b) in edges {
        let (kept, merged) = (part_of[a], part_of[b]);
        part_of.iter_mut().filter(|part| **part == merged).for_each(|part| *part = kept);
    }
    let parts = (0..boxes).into_group_map_by(|&v| part_of[v]).into_values();
    parts.sorted_by_key(|part| (std::cmp::Reverse(part.len()), part[0])).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::seeded;
    use rand::Rng;

    /// Whether the rectangle between two points meets the inside of a box.
    fn meets(a: Point, b: Point, centre: Point, size: Size) -> bool {
        let overlap = |a: f64, b: f64, middle: f64, extent: f64| {
            a.max(b) > middle - extent / 2.0 + 1e-6 && a.min(b) < middle + extent / 2.0 - 1e-6
        };
        overlap(a.x, b.x, centre.x, size.width) && overlap(a.y, b.y, centre.y, size.height)
    }

    #[test]
    fn nothing_overlaps_a_box() {
        for seed in 0..40 {
            let mut random = seeded(seed, 0);
            let count = random.random_range(1..70);
            let mut size = || Size {
                width: random.random_range(40.0..200.0),
                height: random.random_range(28.0..90.0),
            };
            let boxes = (0..count).map(|_| size()).collect_vec();
            let density = (random.random_range(0.0..5.0) / count as f64).min(1.0);
            let pairs = (0..count).flat_map(|lower| (0..lower).map(move |upper| (upper, lower)));
            let edges = pairs.filter(|_| random.random_bool(density)).collect_vec();
            let layout = lay_out(&boxes, &edges);
            for (v, (&centre, size)) in layout.centres.iter().zip(&boxes).enumerate() {
                let corner = |sign: f64| Point {
                    x: centre.x + sign * size.width / 2.0,
                    y: centre.y + sign * size.height / 2.0,
                };
                let (low, high) = (corner(-1.0), corner(1.0));
                assert!(low.x > -1e-6 && high.x < layout.size.width + 1e-6);
                assert!(low.y > -1e-6 && high.y < layout.size.height + 1e-6);
                assert!((0..v).all(|other| !meets(low, high, layout.centres[other], boxes[other])));
                let mut steps = layout.routes.iter().flat_map(|route| route.windows(2));
                assert!(steps.all(|step| !meets(step[0], step[1], centre, *size)), "seed {seed}");
            }
            for (&(upper, lower), route) in edges.iter().zip(&layout.routes) {
                for (v, end, sign) in
                    [(upper, route[0], 1.0), (lower, route[route.len() - 1], -1.0)]
                {
                    let centre = layout.centres[v];
                    assert!((end.y - centre.y - sign * boxes[v].height / 2.0).abs() < 1e-6);
                    assert!((end.x - centre.x).abs() < boxes[v].width / 2.0);
                }
            }
        }
    }

    #[test]
    fn a_star_folds_into_several_rows() {
        let boxes = [Size { width: 160.0, height: 60.0 }; 60];
        let size = lay_out(&boxes, &(1..60).map(|leaf| (0, leaf)).collect_vec()).size;
        assert!(size.width < 3.0 * size.height, "{size:?}");
    }
}
