//! Straightening outlines, without letting any of a region's cross or touch.

use super::corner::Corner;
use super::outlines::{Beyond, Chain, Outlines, Segment};
use crate::build::grid::Grid;

/// How many cells a straight edge may cut off its region. Under two, it cannot pass over a whole hole.
const MAX_INWARD: f32 = 1.2;

/// How many cells a straight edge may stray towards a wall or a ledge.
const MAX_OUTWARD: f32 = 0.35;

pub fn simplify(outlines: &mut Outlines, grid: &Grid) {
    for chain in &mut outlines.chains {
        straighten(chain, grid);
    }
    // A chain that is mended for one region may now cross something in the other, so all are looked at again.
    loop {
        let faulty: Vec<Segment> = (0..outlines.rings.len()).flat_map(|region| faults(outlines, region)).collect();
        let mut has_changed = false;
        for segment in faulty {
            has_changed |= split(&mut outlines.chains[segment.chain], segment.stretch);
        }
        if !has_changed {
            return;
        }
    }
}

/// How far a chain may be from the corners that it leaves out.
struct Tolerance {
    outward: f32,
    /// In metres.
    height: f32,
}

impl Tolerance {
    const EVEN: Self = Self { outward: MAX_INWARD, height: f32::MAX };

    fn of(chain: &Chain, grid: &Grid) -> Self {
        let height = grid.step.max(grid.settings.cell_height);
        // Each tile straightens its own side of a seam. Detour joins the two only if they are within a step.
        let seam_gap = grid.step.min(grid.settings.storey_tolerance());
        match chain.beyond {
            Beyond::Nothing => Self { outward: MAX_OUTWARD, height },
            Beyond::Region(_) => Self { outward: MAX_INWARD, height },
            Beyond::Tile(_) => Self { outward: MAX_INWARD, height: seam_gap * 0.45 },
        }
    }
}

/// Keeps the corner that strays most, until none strays too far.
fn straighten(chain: &mut Chain, grid: &Grid) {
    let tolerance = Tolerance::of(chain, grid);
    let mut at = 0;
    while at + 1 < chain.kept.len() {
        match furthest(&chain.corners, (chain.kept[at], chain.kept[at + 1]), &tolerance) {
            Some((corner, excess)) if excess > 1.0 => chain.kept.insert(at + 1, corner),
            _ => at += 1,
        }
    }
    // A corner that was kept early is often not needed once those after it are.
    let mut at = 1;
    while at + 1 < chain.kept.len() {
        match furthest(&chain.corners, (chain.kept[at - 1], chain.kept[at + 1]), &tolerance) {
            Some((_, excess)) if excess > 1.0 => at += 1,
            _ => drop(chain.kept.remove(at)),
        }
    }
}

/// The corner to split a stretch at, and how many times its tolerance the stretch is off.
fn furthest(corners: &[Corner], (first, last): (usize, usize), tolerance: &Tolerance) -> Option<(usize, f32)> {
    let from = corners[first];
    let to = corners[last];
    let length_squared = from.distance_squared(to);
    let length = (length_squared.max(1) as f32).sqrt();
    let mut sideways = (first, 0.0);
    let mut upwards = (first, 0.0);
    for (index, &corner) in corners.iter().enumerate().take(last).skip(first + 1) {
        let left = corner.left_of(from, to);
        let along = corner.along(from, to);
        let distance = if along <= 0 {
            (corner.distance_squared(from) as f32).sqrt()
        } else if along >= length_squared {
            (corner.distance_squared(to) as f32).sqrt()
        } else {
            left.abs() as f32 / length
        };
        let excess = distance / if left > 0 { tolerance.outward } else { MAX_INWARD };
        if excess >= sideways.1 {
            sideways = (index, excess);
        }
        let height = from.height + (to.height - from.height) * along as f32 / (length * length);
        let excess = (corner.height - height).abs() / tolerance.height;
        if excess >= upwards.1 {
            upwards = (index, excess);
        }
    }
    let worst = if sideways.1 <= 1.0 && upwards.1 > 1.0 { upwards } else { sideways };
    (worst.0 != first).then_some(worst)
}

/// Keeps one more corner of a stretch, and says whether there was one to keep.
fn split(chain: &mut Chain, stretch: (usize, usize)) -> bool {
    let Some((corner, _)) = furthest(&chain.corners, stretch, &Tolerance::EVEN) else { return false };
    let Err(at) = chain.kept.binary_search(&corner) else { return false };
    chain.kept.insert(at, corner);
    true
}

/// The segments of a region that cross or touch others, and those of any ring that is flat or inside out.
fn faults(outlines: &Outlines, region: usize) -> Vec<Segment> {
    let mut faulty = Vec::new();
    // Each segment, with its own number and that of the next in its ring.
    let mut all: Vec<(Segment, usize, usize)> = Vec::new();
    for ring in &outlines.rings[region] {
        let segments = outlines.segments(ring);
        let origin = segments[0].from;
        let area: i64 = segments.iter().map(|segment| i64::from(origin.left_of(segment.from, segment.to))).sum();
        if area == 0 || (area < 0) != ring.is_hole {
            faulty.extend(&segments);
        }
        let first = all.len();
        let count = segments.len();
        all.extend(segments.into_iter().zip(0..).map(|(segment, at)| (segment, first + at, first + (at + 1) % count)));
    }

    let least_x = |segment: &Segment| segment.from.x.min(segment.to.x);
    all.sort_by_key(|(segment, ..)| least_x(segment));
    for (index, (a, a_number, after_a)) in all.iter().enumerate() {
        let in_reach = all[index + 1..].iter().take_while(|(b, ..)| least_x(b) <= a.from.x.max(a.to.x));
        for (b, b_number, after_b) in in_reach {
            let is_faulty = match (after_a == b_number, after_b == a_number) {
                (true, _) => doubles_back(a, b),
                (_, true) => doubles_back(b, a),
                _ => touches(a, b),
            };
            if is_faulty {
                faulty.extend([*a, *b]);
            }
        }
    }
    faulty
}

fn doubles_back(first: &Segment, next: &Segment) -> bool {
    next.to.left_of(first.from, first.to) == 0 && next.to.along(first.to, first.from) > 0
}

/// Whether two segments that overlap along X have any point in common.
fn touches(a: &Segment, b: &Segment) -> bool {
    let is_below = |a: &Segment, b: &Segment| a.from.z.max(a.to.z) < b.from.z.min(b.to.z);
    let straddles =
        |a: &Segment, b: &Segment| a.from.left_of(b.from, b.to).signum() * a.to.left_of(b.from, b.to).signum() <= 0;
    !is_below(a, b) && !is_below(b, a) && straddles(a, b) && straddles(b, a)
}
