//! Keeps new entities off a section's caps, which are the insides of walls and no place to stand.

use std::f32::consts::TAU;

use engine_core::Bounds;
use glam::{Quat, Vec2, Vec3, vec3};
use shell::Workspace;
use viewport::Hit;
use viewport::widget::Placement;

use super::host::hit_at;
use crate::scene::World;
use crate::tools::{ToolSettings, landing_point};

/// How far from a cap a floor is looked for, in metres.
const DISTANCES: [f32; 4] = [1.0, 2.0, 4.0, 8.0];
const DIRECTIONS: u8 = 8;
/// A floor's normal has at least this much Y.
const MIN_FLOOR_NORMAL: f32 = 0.7;

/// `hit`, unless it is on a cap. Then the nearest floor with room for the walker, or else the nearest floor, or else
/// the foot of what was cut.
pub fn step_off(workspace: &mut Workspace, world: &World, at: &Placement, tools: &ToolSettings, hit: Hit) -> Hit {
    if !is_on_cap(world, &hit) {
        return hit;
    }
    let mut nearest = None;
    for distance in DISTANCES {
        let floors = floors_around(workspace, world, at, hit.position, distance);
        let snapped = |floor: Hit| landing_point(&at.eye, Vec2::ZERO, Some(floor), tools.snapping(false));
        if let Some(floor) = floors.iter().find(|floor| has_room(workspace, world, snapped(**floor))) {
            return *floor;
        }
        nearest = nearest.or(floors.first().copied());
    }
    let foot = world.level.scene.bounds_of(hit.id).map_or(hit.position.y, |bounds| bounds.min.y);
    nearest.unwrap_or(Hit { position: hit.position.with_y(foot), ..hit })
}

fn is_on_cap(world: &World, hit: &Hit) -> bool {
    world.marks.section() == Some(hit.position.y) && hit.normal == Vec3::Y
}

/// The floors that are seen through a circle on the cut. The lowest come first, and so before the tops of furniture.
fn floors_around(workspace: &mut Workspace, world: &World, at: &Placement, center: Vec3, radius: f32) -> Vec<Hit> {
    let mut floors = Vec::new();
    for direction in 0..DIRECTIONS {
        let turn = Quat::from_rotation_y(TAU * f32::from(direction) / f32::from(DIRECTIONS));
        let Some(screen) = at.eye.project(center + turn * Vec3::X * radius) else { continue };
        let hit = hit_at(workspace, world, at, screen, |_| false);
        floors.extend(hit.filter(|hit| hit.normal.y >= MIN_FLOOR_NORMAL && !is_on_cap(world, hit)));
    }
    floors.sort_by(|a, b| a.position.y.total_cmp(&b.position.y));
    floors
}

/// Goes by the objects' boxes, and leaves out what the walker would step onto.
fn has_room(workspace: &Workspace, world: &World, feet: Vec3) -> bool {
    let walker = &workspace.project.settings().walker;
    let half_height = (walker.height - walker.step_height).max(0.0) * 0.5;
    let center = feet + Vec3::Y * (walker.height - half_height);
    world.level.scene.touching(&Bounds::around(center, vec3(walker.radius, half_height, walker.radius))).is_empty()
}
