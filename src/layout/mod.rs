//! A layered drawing (Sugiyama, Tagawa and Toda, 1981): put the boxes in layers, order each layer
//! to avoid crossings, place them, and route the edges. Edges bend only between layers, so none
//! passes through a box.

mod geometry;
mod layers;
mod order;
mod place;

pub use geometry::{Layout, Point, Size};
pub use order::Effort;

use itertools::Itertools;

/// Space between separate parts of the graph.
const PART_GAP: f64 = 28.0;
/// Rows may always be this wide, at which the names are 7 points high in a journal's column.
const COLUMN_WIDTH: f64 = 450.0;
/// Beyond that they grow as the root of the boxes' area, which keeps the drawing roughly square.
const WIDTH_PER_ROOT_AREA: f64 = 2.0;
/// Time and memory go with the times that an edge passes a row; this many take under a second.
pub const MOST_PASSINGS: usize = 100_000;

/// Each edge is `(upper, lower)` with `upper < lower`: the boxes come in topological order.
/// `bands` is empty, or gives each box its band in ascending order; no row holds two bands.
/// `None` if the edges would pass rows more than [`MOST_PASSINGS`] times.
pub fn lay_out(
    boxes: &[Size],
    edges: &[(usize, usize)],
    bands: &[usize],
    effort: &mut Effort,
) -> Option<Layout> {
    let area: f64 = boxes.iter().map(|size| size.width * size.height).sum();
    let row_width = COLUMN_WIDTH.max(WIDTH_PER_ROOT_AREA * area.sqrt());
    let mut whole = Layout {
        size: Size::default(),
        centres: vec![Point::default(); boxes.len()],
        routes: vec![Vec::new(); edges.len()],
    };
    let mut corner = Point::default();
    let mut shelf_holds_edges = false;
    let mut passings_left = MOST_PASSINGS;
    for Part { members, links } in parts(boxes.len(), edges, !bands.is_empty()) {
        let local = |v: usize| members.partition_point(|&member| member < v);
        let own_edges = links.iter().map(|&e| (local(edges[e].0), local(edges[e].1))).collect_vec();
        let own_boxes = members.iter().map(|&v| boxes[v]).collect_vec();
        let layer_of = layers::assign(&own_boxes, &own_edges, bands, row_width);
        let passings = own_edges.iter().map(|&(a, b)| layer_of[b] - layer_of[a] - 1).sum();
        passings_left = passings_left.checked_sub(passings)?;
        let mut layers = layers::Layers::new(&own_boxes, &own_edges, &layer_of);
        order::untangle(&mut layers, effort);
        let part = place::draw(&layers, members.len());

        let overflows = corner.x + part.size.width > row_width.max(whole.size.width);
        if corner.x > 0.0 && (overflows || shelf_holds_edges && links.is_empty()) {
            corner = Point { x: 0.0, y: whole.size.height + PART_GAP };
        }
        shelf_holds_edges = !links.is_empty();
        let shift = |point: &Point| Point { x: point.x + corner.x, y: point.y + corner.y };
        for (&v, centre) in members.iter().zip(&part.centres) {
            whole.centres[v] = shift(centre);
        }
        for (&edge, route) in links.iter().zip(&part.routes) {
            whole.routes[edge] = route.iter().map(shift).collect();
        }
        whole.size.width = whole.size.width.max(corner.x + part.size.width);
        whole.size.height = whole.size.height.max(corner.y + part.size.height);
        corner.x += part.size.width + PART_GAP;
    }
    Some(whole)
}

/// Boxes that are laid out together, in ascending order, and the edges among them.
#[derive(Clone, Default)]
struct Part {
    members: Vec<usize>,
    links: Vec<usize>,
}

/// The connected parts, the largest first; or everything as one part.
fn parts(boxes: usize, edges: &[(usize, usize)], as_one: bool) -> Vec<Part> {
    let mut leader = (0..boxes).map(|v| if as_one { 0 } else { v }).collect_vec();
    let root = |leader: &mut [usize], mut v: usize| {
        while leader[v] != v {
            leader[v] = leader[leader[v]];
            v = leader[v];
        }
        v
    };
    for &(a, b) in edges {
        let (a, b) = (root(&mut leader, a), root(&mut leader, b));
        leader[a.max(b)] = a.min(b);
    }
    let mut parts = vec![Part::default(); boxes];
    (0..boxes).for_each(|v| parts[root(&mut leader, v)].members.push(v));
    for (edge, &(upper, _)) in edges.iter().enumerate() {
        parts[root(&mut leader, upper)].links.push(edge);
    }
    parts.retain(|part| !part.members.is_empty());
    parts.sort_by_key(|part| std::cmp::Reverse(part.members.len()));
    parts
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::run::{Control, seeded};
    use rand::Rng;

    fn laid_out(boxes: &[Size], edges: &[(usize, usize)], bands: &[usize]) -> Option<Layout> {
        lay_out(boxes, edges, bands, &mut Effort::new(&Control::default()))
    }

    #[test]
    fn edges_that_pass_too_many_rows_are_refused() {
        let edges = (1..1000).flat_map(|v| [(v - 1, v), (0, v)]).skip(1).collect_vec();
        assert!(laid_out(&[Size { width: 40.0, height: 28.0 }; 1000], &edges, &[]).is_none());
    }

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
            let banded = (0..count).filter(|_| seed % 2 == 1);
            let bands = banded.map(|v| 3 * v / count).collect_vec();
            let layout = laid_out(&boxes, &edges, &bands).unwrap();
            for [a, b] in
                (0..bands.len()).array_combinations().filter(|&[a, b]| bands[a] < bands[b])
            {
                assert!(layout.centres[a].y < layout.centres[b].y, "seed {seed}");
            }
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
        let size =
            laid_out(&boxes, &(1..60).map(|leaf| (0, leaf)).collect_vec(), &[]).unwrap().size;
        assert!(size.width < 3.0 * size.height, "{size:?}");
    }
}
