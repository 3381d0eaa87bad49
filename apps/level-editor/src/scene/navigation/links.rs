//! The picture of a mesh's links and volumes.

use engine_core::Bounds;
use engine_core::model::Topology;
use engine_core::navigation::navmesh::{Effect, NavGraph, PolygonId};
use engine_core::navigation::{AgentMesh, Travel};
use glam::{Vec3, vec3};
use viewport::DiagramPart;

use super::drawing::{LIFT, UNREACHABLE, color_of_cost, part};
use crate::overlay::{arc, arrowhead, box_edges};

const FOUND: Vec3 = vec3(1.0, 1.0, 1.0);
const DRAWN: Vec3 = vec3(0.85, 0.45, 1.0);
const BLOCKED: Vec3 = vec3(1.0, 0.45, 0.35);

/// An arc, with an arrowhead if it leads one way only.
fn add_link(corners: &mut Vec<Vec3>, [from, to]: [Vec3; 2], two_way: bool) {
    let segments = arc(from + LIFT, to + LIFT);
    corners.extend(segments.as_flattened());
    if let Some(last) = segments.last().filter(|_| !two_way) {
        corners.extend(arrowhead(*last).as_flattened());
    }
}

pub fn draw(graph: &NavGraph, mesh: &AgentMesh, is_reached: impl Fn(PolygonId) -> bool) -> Vec<DiagramPart> {
    let [mut found, mut out_of_reach, mut drawn, mut loose] = [const { Vec::new() }; 4];
    for link in graph.links() {
        let corners = match link.travel {
            Travel::Link => &mut drawn,
            _ if is_reached(link.from.polygon) => &mut found,
            _ => &mut out_of_reach,
        };
        add_link(corners, [link.from.position, link.to.position], link.two_way);
    }
    for link in mesh.loose_links().filter(|link| link.from.is_finite() && link.to.is_finite()) {
        add_link(&mut loose, [link.from, link.to], link.two_way);
    }
    let mut parts = Vec::new();
    parts.extend(part(Topology::Lines, out_of_reach, UNREACHABLE, 0.35));
    parts.extend(part(Topology::Lines, found, FOUND, 0.8));
    parts.extend(part(Topology::Lines, drawn, DRAWN, 1.0).map(DiagramPart::bold));
    parts.extend(part(Topology::Lines, loose, UNREACHABLE, 1.0).map(DiagramPart::bold));
    for volume in mesh.volumes().filter(|volume| volume.transform.is_finite()) {
        let color = match volume.effect {
            Effect::Block => BLOCKED,
            Effect::Cost(cost) => color_of_cost(cost),
        };
        let edges = box_edges(Bounds::around(Vec3::ZERO, Vec3::splat(0.5)), volume.transform);
        parts.extend(part(Topology::Lines, edges.flatten().collect(), color, 1.0).map(DiagramPart::bold));
    }
    parts
}
