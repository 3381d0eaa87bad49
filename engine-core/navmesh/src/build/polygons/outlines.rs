//! Tracing the outlines of regions along the edges of their cells.

use rustc_hash::FxHashMap;

use super::corner::Corner;
use super::regions::Regions;
use crate::build::cells::spans::Spans;
use crate::tile::Side;

/// What is on the right of an outline. Its own region is on the left.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Beyond {
    Nothing,
    Region(u32),
    Tile(Side),
}

/// A stretch of outline with one thing beyond it. Two regions share the chain between them, so they cannot disagree.
pub struct Chain {
    pub beyond: Beyond,
    /// Every corner that it passes, with both ends.
    pub corners: Vec<Corner>,
    /// The indices of those that the simplified chain keeps, in order.
    pub kept: Vec<usize>,
}

/// One loop of chains: counter-clockwise around a region, or clockwise around a hole in it.
pub struct Ring {
    /// Each chain's index, and whether the ring runs through it backwards.
    pub chains: Vec<(usize, bool)>,
    pub is_hole: bool,
}

/// A straight edge of a simplified ring, in the ring's direction.
#[derive(Clone, Copy)]
pub struct Segment {
    pub from: Corner,
    pub to: Corner,
    pub chain: usize,
    /// The indices of its ends in the chain, the lesser first.
    pub stretch: (usize, usize),
}

#[derive(Default)]
pub struct Outlines {
    pub chains: Vec<Chain>,
    /// The rings of each region.
    pub rings: Vec<Vec<Ring>>,
}

impl Outlines {
    pub fn trace(regions: &Regions, spans: &Spans) -> Self {
        let mut tracer = Tracer {
            regions,
            spans,
            is_traced: vec![false; spans.all.len()],
            shared: FxHashMap::default(),
            chains: Vec::new(),
        };
        let mut rings = Vec::new();
        for (region, id) in regions.all.iter().zip(0..) {
            let mut own = Vec::new();
            // Every ring passes the start of some run.
            for run in &region.runs {
                if !tracer.is_traced[run.first] {
                    own.push(tracer.ring(run.first, id));
                }
            }
            rings.push(own);
        }
        Self { chains: tracer.chains, rings }
    }

    /// A ring as it is simplified so far.
    pub fn segments(&self, ring: &Ring) -> Vec<Segment> {
        let mut segments = Vec::new();
        for &(index, is_backwards) in &ring.chains {
            let Chain { corners, kept, .. } = &self.chains[index];
            let forwards = kept.windows(2).map(|pair| Segment {
                from: corners[pair[0]],
                to: corners[pair[1]],
                chain: index,
                stretch: (pair[0], pair[1]),
            });
            if is_backwards {
                segments.extend(forwards.rev().map(|segment| Segment {
                    from: segment.to,
                    to: segment.from,
                    ..segment
                }));
            } else {
                segments.extend(forwards);
            }
        }
        segments
    }
}

/// The two regions that a chain parts, and the places of its ends and of the corner before its last.
type ChainKey = ([u32; 2], [(i32, i32); 3]);

struct Tracer<'a> {
    regions: &'a Regions,
    spans: &'a Spans,
    /// Whether each span's side towards -X is in a ring.
    is_traced: Vec<bool>,
    /// The chains that one of their two regions has traced.
    shared: FxHashMap<ChainKey, usize>,
    chains: Vec<Chain>,
}

impl Tracer<'_> {
    fn ring(&mut self, start: usize, region: u32) -> Ring {
        let mut edges = self.follow(start, region);
        let count = edges.len();
        let origin = edges[0].0;
        let area: i64 = edges.windows(2).map(|pair| i64::from(pair[1].0.left_of(origin, pair[0].0))).sum();

        // A ring with one thing beyond it starts at its least corner, which both of its regions agree on.
        let change = (0..count).find(|&edge| edges[edge].1 != edges[(edge + count - 1) % count].1);
        let least = || (0..count).min_by_key(|&edge| edges[edge].0.place());
        let first = change.or_else(least).unwrap_or(0);
        edges.rotate_left(first);

        let mut chains = Vec::new();
        let mut next = 0;
        for stretch in edges.chunk_by(|a, b| a.1 == b.1) {
            next = (next + stretch.len()) % count;
            let corners = stretch.iter().map(|(corner, _)| *corner).chain([edges[next].0]).collect();
            chains.push(self.add_chain(corners, region, stretch[0].1));
        }
        Ring { chains, is_hole: area < 0 }
    }

    /// Walks round with a hand on the region's edge, and gives the start of each cell's edge with what is beyond it.
    fn follow(&mut self, start: usize, region: u32) -> Vec<(Corner, Beyond)> {
        let mut edges = Vec::new();
        let mut span = start;
        let mut side = Side::NegX;
        loop {
            let beside = self.spans.walkable_beside(span, side);
            match beside.map(|beside| (beside, self.regions.of(beside))) {
                Some((beside, Some(other))) if other == region => (span, side) = (beside, side.turned(3)),
                found => {
                    let beyond = match found {
                        Some((_, Some(other))) => Beyond::Region(other),
                        Some((_, None)) => Beyond::Tile(side),
                        None => Beyond::Nothing,
                    };
                    edges.push((self.start_of_edge(span, side), beyond));
                    self.is_traced[span] |= side == Side::NegX;
                    side = side.turned(1);
                }
            }
            if (span, side) == (start, Side::NegX) {
                return edges;
            }
        }
    }

    /// The corner where a span's side begins. It is halfway up the floors around it, which is exact on a slope.
    fn start_of_edge(&self, span: usize, side: Side) -> Corner {
        let spans = self.spans;
        let mut low = spans[span].floor;
        let mut high = spans[span].floor;
        for (first, second) in [(side, side.turned(3)), (side.turned(3), side)] {
            let beside = spans[span].link(first);
            let diagonal = beside.and_then(|beside| spans[beside].link(second));
            for other in [beside, diagonal].into_iter().flatten() {
                low = low.min(spans[other].floor);
                high = high.max(spans[other].floor);
            }
        }
        let (x, z) = spans[span].place();
        let (right, down) = [(0, 0), (0, 1), (1, 1), (1, 0)][side as usize];
        Corner { x: x + right, z: z + down, height: (low + high) / 2.0 }
    }

    /// Gives the chain's index, and whether it is one that the region beyond has traced the other way.
    fn add_chain(&mut self, corners: Vec<Corner>, region: u32, beyond: Beyond) -> (usize, bool) {
        let last = corners.len() - 1;
        if let Beyond::Region(other) = beyond {
            let places = |indices: [usize; 3]| indices.map(|index| corners[index].place());
            if let Some(chain) = self.shared.remove(&([other, region], places([last, 0, 1]))) {
                return (chain, true);
            }
            self.shared.insert(([region, other], places([0, last, last - 1])), self.chains.len());
        }
        self.chains.push(Chain { beyond, corners, kept: vec![0, last] });
        (self.chains.len() - 1, false)
    }
}
