//! Draws a slope or stairs: a patch of tiles that moves with the camera, by whole tiles.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::material::Surface;
use engine_core::model::{Figure, Geometry, Part};
use glam::{Affine3A, Vec2, Vec3, vec3};
use viewport::{Look, Scene};

use crate::ground::{Ground, GroundShape};

/// How many tiles the patch has from its middle to each side.
const REACH: i32 = 40;
/// The linear greys of the two kinds of tile, and of the stairs' risers.
const SHADES: [f32; 3] = [0.17, 0.21, 0.30];
const RISER: usize = 2;

pub struct Terrain {
    id: RecordId,
    /// The ground and the size of a tile that the look was made for.
    made: Option<(Ground, Vec2, Arc<Look>)>,
}

impl Default for Terrain {
    fn default() -> Self {
        Self { id: RecordId::random(), made: None }
    }
}

impl Terrain {
    /// `height` is the character's, which the tiles suit.
    pub fn show(&mut self, scene: &mut Scene, ground: Ground, around: Vec3, height: f32) {
        if ground.is_grid() {
            return scene.remove(self.id);
        }
        let width = 0.5 * 10.0_f32.powf((height / 2.0).log10().round());
        let tile = Vec2::new(width, if ground.shape == GroundShape::Stairs { ground.tread } else { width });
        let local = Ground { world_from_ground: Affine3A::IDENTITY, ..ground };
        if !self.made.as_ref().is_some_and(|(made, size, _)| *made == local && *size == tile) {
            self.made = Some((local, tile, Look::of(patch(&local, tile))));
        }
        // The pattern repeats after two tiles.
        let period = vec3(tile.x, 1.0, tile.y) * 2.0;
        let middle = (ground.world_from_ground.inverse().transform_point3(around) / period).round() * period;
        let place = ground.world_from_ground * Affine3A::from_translation(local.ramp_at(middle));
        scene.set(self.id, place, self.made.as_ref().map(|(.., look)| look.clone()), None);
    }
}

fn patch(ground: &Ground, tile: Vec2) -> Figure {
    let mut pieces: [Geometry; 3] = Default::default();
    let half_width = (REACH as f32 + 0.5) * tile.x;
    for row in -REACH..=REACH {
        let middle = ground.ramp_at(Vec3::Z * row as f32 * tile.y);
        let along = if ground.shape == GroundShape::Stairs { Vec3::Z } else { ground.ramp_at(Vec3::Z) } * tile.y;
        let back = middle - along / 2.0;
        for column in -REACH..=REACH {
            let corner = back + Vec3::X * (column as f32 - 0.5) * tile.x;
            add_rectangle(&mut pieces[(row + column).rem_euclid(2) as usize], corner, along, Vec3::X * tile.x);
        }
        if ground.shape == GroundShape::Stairs && ground.rise != 0.0 {
            let corner = back + along - Vec3::X * half_width;
            add_rectangle(&mut pieces[RISER], corner, Vec3::Y * ground.rise, Vec3::X * 2.0 * half_width);
        }
    }
    let mut figure = Figure::default();
    for (geometry, shade) in pieces.into_iter().zip(SHADES).filter(|(geometry, _)| geometry.triangles() > 0) {
        let base_color = (vec3(0.95, 1.0, 1.1) * shade).extend(1.0);
        let piece = Figure::single(geometry, Surface { base_color, roughness: 0.9, ..Surface::default() });
        figure.parts.extend(piece.parts.into_iter().map(|part| Part { slot: figure.slots.len(), ..part }));
        figure.slots.extend(piece.slots);
    }
    figure
}

/// It faces along the cross product of its two sides.
fn add_rectangle(geometry: &mut Geometry, corner: Vec3, first: Vec3, second: Vec3) {
    let corners = [corner, corner + first, corner + first + second, corner + second];
    geometry.add_face(&corners.map(|corner| (corner, Vec2::ZERO)));
}
