//! The spot on a mesh that a point stands for.

use glam::{Vec3, Vec3A};

use crate::graph::link::Spot;
use crate::graph::{NavGraph, plan};

/// A point is more often above its ground, as an eye is, than under it. So these weigh a metre of height.
const WEIGHT_OF_GROUND_BELOW: f32 = 0.5;
const WEIGHT_OF_GROUND_ABOVE: f32 = 2.0;

/// How far from a point the mesh is looked for, in metres.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Reach {
    /// As seen from above.
    pub sideways: f32,
    /// Up or down.
    pub vertical: f32,
}

impl NavGraph {
    /// The usual reach: a metre more than the agent's radius sideways, and its height, or a metre, up or down.
    pub fn reach(&self) -> Reach {
        let agent = self.mesh().settings().agent;
        Reach { sideways: agent.radius + 1.0, vertical: agent.height.max(1.0) }
    }

    /// The nearest spot within the usual [reach](Self::reach). Ground below counts as nearer than ground above.
    pub fn nearest(&self, point: Vec3) -> Option<Spot> {
        self.nearest_within(point, self.reach())
    }

    /// As [`Self::nearest`], with another reach.
    pub fn nearest_within(&self, point: Vec3, reach: Reach) -> Option<Spot> {
        self.nearest_among(point, reach, |_| true)
    }

    pub(super) fn nearest_among(&self, point: Vec3, reach: Reach, counts: impl Fn(u32) -> bool) -> Option<Spot> {
        if !(point.is_finite() && reach.sideways >= 0.0 && reach.vertical >= 0.0) {
            return None;
        }
        // Most points are over the mesh and within a step of it, so a look straight down usually settles it.
        let step = self.mesh().settings().max_step().min(reach.vertical);
        let underfoot = self.scan(point, Reach { sideways: 0.0, vertical: step }, &counts);
        underfoot.or_else(|| self.scan(point, reach, &counts))
    }

    fn scan(&self, point: Vec3, reach: Reach, counts: &impl Fn(u32) -> bool) -> Option<Spot> {
        let mut nearest = None;
        let mut least = f32::INFINITY;
        let extent = Vec3::new(reach.sideways, reach.vertical, reach.sideways);
        self.visit_nodes_in(point - extent, point + extent, |node| {
            let [low, high] = self.bounds[node as usize];
            let to_bounds = Vec3::from(Vec3A::from(point).clamp(low, high)) - point;
            if weighted_square(to_bounds) >= least || !counts(node) {
                return;
            }
            let Some(mut position) = self.nearest_from_above(node, point, least.min(reach.sideways.powi(2))) else {
                return;
            };
            position.y = self.height_at(node, position);
            if (position.y - point.y).abs() <= reach.vertical && weighted_square(position - point) < least {
                least = weighted_square(position - point);
                nearest = Some(Spot { position, polygon: self.nodes[node as usize].id });
            }
        });
        nearest
    }

    /// The point of a polygon that is nearest as seen from above, unless the square of its distance is over `most`.
    fn nearest_from_above(&self, node: u32, point: Vec3, most: f32) -> Option<Vec3> {
        let (tile, polygon) = self.polygon_of(node);
        let mut nearest = None;
        for edge in 0..polygon.vertices().len() {
            let [start, end] = tile.edge(polygon, edge);
            if plan::turn(end - start, point - start) >= 0.0 {
                continue;
            }
            if most == 0.0 {
                return None;
            }
            let on_edge = plan::nearest_on_segment([start, end], point);
            let distance = plan::distance_squared(on_edge, point);
            if nearest.is_none_or(|(_, least)| distance < least) {
                nearest = Some((on_edge, distance));
            }
        }
        let (position, distance) = nearest.unwrap_or((point, 0.0));
        (distance <= most).then_some(position)
    }
}

fn weighted_square(to_ground: Vec3) -> f32 {
    let weight = if to_ground.y > 0.0 { WEIGHT_OF_GROUND_ABOVE } else { WEIGHT_OF_GROUND_BELOW };
    to_ground.with_y(to_ground.y * weight).length_squared()
}
