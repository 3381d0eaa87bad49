//! Whether an agent's body fits along a jump, among the triangles that the mesh was built from.
//!
//! The body goes up to the higher end's level, across, and down. It clears nothing higher than a step above that level,
//! so a railing stops it. Over a gap it also needs the headroom to rise.

use glam::{Affine3A, Vec3};

use super::jumps::Apex;
use crate::build::Builder;
use crate::input::{Effect, TriangleMesh};
use crate::settings::Settings;

/// The body is a little thinner than the agent, since a mesh's edge may come nearer to a wall than the radius.
const SHARE_OF_RADIUS: f32 = 0.9;

/// A box that is turned about the vertical.
struct Room {
    centre: Vec3,
    /// The direction of its own X.
    forward: Vec3,
    half_size: Vec3,
}

/// The geometry around one tile.
pub struct Obstacles<'a> {
    builder: &'a Builder,
    settings: Settings,
    /// The faces of the volumes that block.
    blocks: Vec<[Vec3; 3]>,
    /// What was last in the way, which along a wall is likely to be in the way again.
    last_hit: Option<[Vec3; 3]>,
}

impl<'a> Obstacles<'a> {
    pub fn between(builder: &'a Builder, min: Vec3, max: Vec3) -> Self {
        let mut blocks = Vec::new();
        for volume in builder.volumes_in(min, max) {
            if volume.effect == Effect::Block {
                blocks.extend(faces_of_box(volume.transform));
            }
        }
        Self { builder, settings: *builder.mesh().settings(), blocks, last_hit: None }
    }

    /// Whether the way across is clear, at the level of the higher end.
    pub fn is_clear_across(&mut self, from: Vec3, to: Vec3) -> bool {
        self.is_empty(&self.room_across(from, to))
    }

    /// A quick answer for most ways across that are not clear.
    pub fn is_known_to_block(&self, from: Vec3, to: Vec3) -> bool {
        self.last_hit.is_some_and(|triangle| self.room_across(from, to).touches(triangle))
    }

    fn room_across(&self, from: Vec3, to: Vec3) -> Room {
        let level = from.y.max(to.y);
        let span = (to - from).with_y(0.0);
        self.room(from.midpoint(to), span, [span.length() / 2.0, self.half_width()], [level, level])
    }

    /// Whether the body can rise to the top of its arc. The ends are not asked, so a lintel over a ledge does no harm.
    pub fn has_headroom(&mut self, high: Vec3, low: Vec3, apex: Apex) -> bool {
        let forward = (low - high).with_y(0.0).normalize_or_zero();
        [0.0_f32, -0.5, 0.5].into_iter().all(|offset| {
            let centre = high + forward * (apex.along + offset * apex.run);
            let feet = high.y + apex.rise * (1.0 - offset * offset);
            let room = self.room(centre, forward, [apex.run / 4.0, self.half_width()], [high.y, feet]);
            self.is_empty(&room)
        })
    }

    /// Whether the way up or down is clear, over the lower end.
    pub fn is_clear_upright(&mut self, from: Vec3, to: Vec3) -> bool {
        let (low, high) = if from.y < to.y { (from, to) } else { (to, from) };
        if high.y - low.y <= self.settings.max_step() {
            return true;
        }
        // A square within the body's circle, which starts above any slope that the agent can stand on.
        let half_side = self.half_width() * std::f32::consts::FRAC_1_SQRT_2;
        let room = self.room(low, (to - from).with_y(0.0), [half_side; 2], [low.y + half_side, high.y]);
        self.is_empty(&room)
    }

    fn half_width(&self) -> f32 {
        (self.settings.agent.radius * SHARE_OF_RADIUS).max(0.01)
    }

    /// What the body sweeps while its feet are between two levels, but for what it can step over.
    fn room(&self, centre: Vec3, forward: Vec3, [half_length, half_width]: [f32; 2], feet: [f32; 2]) -> Room {
        let agent = self.settings.agent;
        let bottom = feet[0] + agent.climb.max(self.settings.cell_height).min(agent.height / 2.0);
        let top = (feet[1] + agent.height - self.settings.cell_height).max(bottom);
        Room {
            centre: centre.with_y((bottom + top) / 2.0),
            forward: forward.normalize_or(Vec3::X),
            half_size: Vec3::new(half_length, (top - bottom) / 2.0, half_width),
        }
    }

    fn is_empty(&mut self, room: &Room) -> bool {
        if self.last_hit.iter().chain(&self.blocks).any(|triangle| room.touches(*triangle)) {
            return false;
        }
        let sideways = room.forward.cross(Vec3::Y);
        let extent = room.forward.abs() * room.half_size.x + sideways.abs() * room.half_size.z;
        let extent = extent.with_y(room.half_size.y);
        !self.builder.any_triangle_in(room.centre - extent, room.centre + extent, &mut |triangle| {
            let is_hit = room.touches(triangle);
            if is_hit {
                self.last_hit = Some(triangle);
            }
            is_hit
        })
    }
}

impl Room {
    /// By the theorem of the separating axis.
    fn touches(&self, triangle: [Vec3; 3]) -> bool {
        let sideways = self.forward.cross(Vec3::Y);
        let [a, b, c] = triangle.map(|corner| {
            let offset = corner - self.centre;
            Vec3::new(offset.dot(self.forward), offset.y, offset.dot(sideways))
        });
        let separates = |axis: Vec3| {
            let reach = self.half_size.dot(axis.abs());
            let along = Vec3::new(a.dot(axis), b.dot(axis), c.dot(axis));
            along.min_element() > reach || along.max_element() < -reach
        };
        if Vec3::AXES.into_iter().any(separates) || separates((b - a).cross(c - a)) {
            return false;
        }
        ![b - a, c - b, a - c].into_iter().any(|edge| Vec3::AXES.into_iter().any(|axis| separates(edge.cross(axis))))
    }
}

fn faces_of_box(transform: Affine3A) -> Vec<[Vec3; 3]> {
    let cube = TriangleMesh::cube();
    let face = |index| cube.corners(index).map(|corner| transform.transform_point3(corner));
    (0..cube.triangles().len()).map(face).collect()
}
