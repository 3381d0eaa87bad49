//! How deep a cut has to be to go through the wall that it is drawn on.

use engine_core::level::{Brush, BrushRole};
use engine_core::solids::Bounds;
use glam::DVec3;

use crate::ops::brushes::WorldSolid;
use crate::tools::brush::pick::span;
use crate::tools::support::sketch::Sketch;
use crate::tools::tool::Context;

/// What is thicker than this, in metres, is no wall.
const MAX_WALL: f64 = 4.0;
/// Brushes this near each other, in metres, are one wall.
const GAP: f64 = 1e-3;
/// Where the outline is probed, as shares of each of its sides.
const PROBES: [f64; 3] = [0.1, 0.5, 0.9];

/// The brushes behind a sketch.
#[derive(Default)]
struct Behind {
    solids: Vec<WorldSolid>,
    cuts: Vec<WorldSolid>,
}

impl Behind {
    fn find(cx: &Context, region: Bounds) -> Self {
        let mut found = Self::default();
        let brushes = cx.world.level.brushes();
        for id in brushes.touching(region) {
            if cx.host.document().is_only_previewed(id) || cx.world.is_hidden(id) {
                continue;
            }
            match cx.host.document().component::<Brush>(id).map(|brush| brush.role) {
                Some(BrushRole::Cut) => found.cuts.extend(brushes.solid(id)),
                Some(BrushRole::Solid) => found.solids.extend(brushes.solid(id)),
                _ => {}
            }
        }
        found
    }

    /// How far a ray runs in brushes that touch each other, until it comes out into the open or into a cut.
    fn run(&self, origin: DVec3, direction: DVec3) -> f64 {
        let spans_in = |solids: &[WorldSolid]| {
            let spans = solids.iter().filter_map(|solid| span(solid, origin, direction));
            spans.map(|ends| ends.map(|end| end.distance)).filter(|[_, exit]| *exit > GAP).collect::<Vec<_>>()
        };
        let mut spans = spans_in(&self.solids);
        spans.sort_by(|a, b| a[0].total_cmp(&b[0]));
        let mut depth = 0.0_f64;
        for [entry, exit] in spans {
            if entry <= depth + GAP {
                depth = depth.max(exit);
            }
        }
        spans_in(&self.cuts).into_iter().fold(depth, |depth, [entry, _]| depth.min(entry))
    }
}

/// `None` if there is no brush right behind the sketch, or too much to call a wall.
pub fn depth_through(cx: &Context, sketch: &Sketch) -> Option<f64> {
    let plane = sketch.plane;
    let reach = sketch.with_height(0.0).reach;
    let [first, second] = [1, 2].map(|turn| reach * DVec3::AXES[(plane.across + turn) % 3]);
    let shares = PROBES.into_iter().flat_map(|a| PROBES.map(|b| first * a + second * b));
    let probes: Vec<_> = shares.map(|offset| plane.to_world(plane.anchor + offset)).collect();
    let inward = -plane.normal();
    let behind = Behind::find(cx, Bounds::of(probes.iter().flat_map(|at| [*at, at + inward * (MAX_WALL + 1.0)])));
    let mut depths: Vec<_> = probes.iter().map(|at| behind.run(*at, inward)).filter(|depth| *depth > GAP).collect();
    depths.sort_by(f64::total_cmp);
    // A probe that runs along a floor or a side wall is far deeper than the rest.
    let usual = *depths.get(depths.len().saturating_sub(1) / 2)?;
    depths.into_iter().rfind(|depth| *depth <= usual * 2.0 + GAP).filter(|depth| *depth <= MAX_WALL)
}
