//! What shows of one brush among its neighbours. All solids are in one space.
//!
//! Each face is worked out alone. The solids around it are cut by its plane (`section`). The edges of the face and of
//! those sections are followed, and the stretches with something to see on just one side are the outline of what shows
//! (`outline`). That is filled with triangles (`triangulate`).
//!
//! Brushes agree on what they share without seeing each other's results, by two rules that look only at the solids at
//! one point. An edge has a vertex wherever it enters or leaves a solid, so there are no T-junctions. A vertex is put
//! where three of the planes there meet, always the same three, so there are no cracks (`vicinity`).
//!
//! The surface is closed wherever faces either meet to within rounding, or stay well apart. Where they miss each other
//! by about a [`GAP`], some count as meeting and others do not, and that can leave cracks of about that width.

mod cover;
mod line;
mod outline;
mod section;
mod smooth;
mod stitch;
mod tree;
mod triangulate;
mod types;
mod vicinity;

use self::outline::Tracer;
pub use self::smooth::smooth_normals;
pub use self::types::{Brush, Facet, Source};
use self::vicinity::Vicinity;
pub use crate::precision::{GAP, REACH};
use crate::solid::Solid;

/// `neighbours` are the other brushes whose boxes touch this one's. `cutters` must hold every cutter that carves
/// the brush or one of the neighbours and whose box touches this brush's; more do no harm.
///
/// The result does not depend on the order of the neighbours.
pub fn visible<T>(brush: &Brush<T>, neighbours: &[Brush<T>], cutters: &[&Solid<T>]) -> Vec<Facet> {
    let vicinity = Vicinity::new(brush, neighbours, cutters);
    let mut tracer = Tracer::new(&vicinity);
    let mut facets = Vec::new();
    let mut corners = Vec::new();
    for (face, plane) in brush.solid.planes().enumerate() {
        corners.clear();
        corners.extend(brush.solid.corners(face));
        facets.extend(tracer.facet(Source::Own { face }, None, plane, &corners));
    }
    for (turn, cutter) in vicinity.own_cutters() {
        for (face, plane) in cutters[cutter].planes().enumerate() {
            corners.clear();
            corners.extend(cutters[cutter].corners(face));
            corners.reverse();
            facets.extend(tracer.facet(Source::Cutter { cutter, face }, Some(turn), plane.flipped(), &corners));
        }
    }
    facets
}
