//! What an agent gets through, over and under.

use glam::{Affine3A, Vec2, Vec3, Vec3Swizzles, vec3};

use super::scene::*;
use crate::{Effect, Piece, Settings};

const WEST: Vec3 = vec3(-3.0, 0.0, 0.0);
const EAST: Vec3 = vec3(3.0, 0.0, 0.0);

/// How many of 12 placings against the grid let the default agent from one point to another.
fn passes(pieces: &[Piece], from: Vec3, to: Vec3, is_turned: bool) -> usize {
    let is_open = |&index: &usize| {
        let angle = if is_turned { 0.13 * (index + 1) as f32 } else { 0.0 };
        let placing = Affine3A::from_translation(Vec3::splat(0.0125 * index as f32)) * Affine3A::from_rotation_y(angle);
        let mesh = mesh_of(pieces.iter().map(|piece| moved(piece.clone(), placing)));
        is_joined(&mesh, placing.transform_point3(from), placing.transform_point3(to))
    };
    (0..12).filter(is_open).count()
}

fn doorway(width: f32, height: f32) -> [Piece; 4] {
    [
        floor(4.0),
        block([-0.2, 0.0, -5.0], [0.2, 3.0, -width / 2.0]),
        block([-0.2, 0.0, width / 2.0], [0.2, 3.0, 5.0]),
        block([-0.2, height, -5.0], [0.2, 3.0, 5.0]),
    ]
}

#[test]
fn a_doorway_is_open_if_it_is_a_cell_wider_than_the_agent() {
    assert_eq!(passes(&doorway(0.7, 2.0), WEST, EAST, false), 12);
    assert_eq!(passes(&doorway(0.85, 2.0), WEST, EAST, true), 12);
}

#[test]
fn a_doorway_narrower_than_the_agent_is_shut() {
    assert_eq!(passes(&doorway(0.59, 2.0), WEST, EAST, false), 0);
    assert_eq!(passes(&doorway(0.59, 2.0), WEST, EAST, true), 0);
}

#[test]
fn headroom_is_exact() {
    assert_eq!(passes(&doorway(2.0, 1.8), WEST, EAST, true), 12);
    assert_eq!(passes(&doorway(2.0, 1.79), WEST, EAST, true), 0);
}

#[test]
fn a_plank_is_crossed_if_it_is_a_cell_wider_than_the_agent() {
    let bridge = |width: f32| {
        let plank = block([-2.0, -0.1, -width / 2.0], [2.0, 0.0, width / 2.0]);
        [block([-4.0, -1.0, -2.0], [-2.0, 0.0, 2.0]), plank, block([2.0, -1.0, -2.0], [4.0, 0.0, 2.0])]
    };
    assert_eq!(passes(&bridge(0.7), WEST, EAST, false), 12);
    assert_eq!(passes(&bridge(0.59), WEST, EAST, false), 0);
}

#[test]
fn a_step_is_taken_up_to_exactly_the_climb() {
    for (height, expected) in [(0.35, 12), (0.36, 0)] {
        let pieces = [floor(4.0), block([0.0, 0.0, -4.0], [4.0, height, 4.0])];
        assert_eq!(passes(&pieces, WEST, EAST.with_y(height), false), expected);
        assert_eq!(passes(&pieces, WEST, EAST.with_y(height), true), expected);
    }
}

#[test]
fn narrow_stairs_are_climbed_at_any_angle() {
    for (rise, run) in [(0.18, 0.28), (0.25, 0.25), (0.3, 0.2)] {
        let step = |at: f32| block([run * at - 1.0, 0.0, -0.5], [4.0, rise * (at + 1.0), 0.5]);
        let pieces: Vec<Piece> = (0..12).map(|at| step(at as f32)).chain([floor(4.0)]).collect();
        for is_turned in [false, true] {
            assert_eq!(passes(&pieces, WEST, EAST.with_y(rise * 12.0), is_turned), 12, "{rise} by {run}");
        }
    }
}

#[test]
fn a_ramp_is_climbed_up_to_exactly_the_slope() {
    for (degrees, expected) in [(45.0f32, 12), (46.0, 0)] {
        let rise = degrees.to_radians().tan();
        let ramp = terrain(8, 1.0, |x, _| (x - 3.0).clamp(0.0, 2.0) * rise);
        assert_eq!(passes(&[ramp], vec3(1.0, 0.0, 4.0), vec3(7.0, 2.0 * rise, 4.0), true), expected);
    }
}

#[test]
fn a_steep_kerb_is_a_step_if_it_is_low() {
    for (height, expected) in [(0.33, 12), (0.7, 0)] {
        let kerb = terrain(24, 0.25, |x, _| if x > 3.1 { height } else { 0.0 });
        assert_eq!(passes(&[kerb], vec3(1.0, 0.0, 3.0), vec3(5.0, height, 3.0), false), expected);
    }
}

#[test]
fn a_spiral_within_one_tile_is_climbed_to_the_top() {
    let placing = |step: usize| {
        Affine3A::from_translation(vec3(6.0, 0.2 * step as f32, 6.0)) * Affine3A::from_rotation_y(0.3 * step as f32)
    };
    let mesh = mesh_of((0..64).map(|step| moved(block([0.3, -0.2, -0.5], [2.5, 0.0, 0.5]), placing(step))));
    let [bottom, top] = [1, 62].map(|step| placing(step).transform_point3(vec3(1.7, 0.0, 0.1)));
    assert_eq!(mesh.tiles().len(), 1);
    assert!(is_joined(&mesh, bottom, top));
    assert_eq!(surfaces_at(&mesh, vec3(4.3, 0.0, 6.01)).len(), 3);
}

#[test]
fn the_mesh_keeps_about_a_radius_from_walls() {
    let settings = Settings::default();
    let radius = settings.agent.radius;
    let cell = settings.cell_size;
    for index in 0..16 {
        let placing =
            Affine3A::from_translation(Vec3::X * 0.017 * index as f32) * Affine3A::from_rotation_y(index as f32);
        let mesh = mesh_of([floor(5.0), moved(block([-1.0, 0.0, -1.0], [1.0, 3.0, 1.0]), placing)]);
        let to_pillar =
            |point: Vec3| (placing.inverse().transform_point3(point).xz().abs() - 1.0).max(Vec2::ZERO).length();
        let mut nearest = f32::MAX;
        for id in mesh.polygon_ids() {
            for edge in 0..mesh.polygon(id).vertices().len() {
                let [from, to] = mesh.tile(id.tile).edge(mesh.polygon(id), edge);
                let points = (0..50).map(|step| from.lerp(to, step as f32 / 50.0)).filter(|point| point.y < 1.0);
                nearest = points.map(to_pillar).fold(nearest, f32::min);
            }
        }
        assert!((nearest - radius).abs() <= cell, "{nearest} at {index}");
    }
}

#[test]
fn a_blocking_volume_shuts_a_way_however_thin_it_is() {
    let mut builder = builder_of(Settings::default(), [floor(4.0)]);
    let mut barrier = volume([0.01, 1.0, -9.0], [0.02, 1.2, 9.0], Effect::Block);
    barrier.transform = Affine3A::from_rotation_y(0.4) * barrier.transform;
    builder.set_volume(0.into(), barrier).unwrap();
    let mesh = updated(&mut builder);
    assert!(!is_joined(&mesh, WEST, EAST));
    assert_eq!(polygon_at(&mesh, vec3(0.2, 0.0, 0.0)), None);

    // One that fills the storey above or below does not.
    builder.set_volume(0.into(), volume([-1.0, 1.8, -9.0], [1.0, 4.0, 9.0], Effect::Block)).unwrap();
    builder.set_volume(1.into(), volume([-1.0, -3.0, -9.0], [1.0, 0.0, 9.0], Effect::Block)).unwrap();
    assert_eq!(updated(&mut builder), mesh_of([floor(4.0)]));
}

#[test]
fn the_highest_cost_wins_where_volumes_overlap() {
    let mut builder = builder_of(Settings::default(), [floor(4.0)]);
    builder.set_volume(0.into(), volume([0.0, 0.0, -1.0], [2.0, 0.1, 1.0], Effect::Cost(5.0))).unwrap();
    builder.set_volume(1.into(), volume([-2.0, -1.0, -2.0], [1.0, 1.0, 2.0], Effect::Cost(0.5))).unwrap();
    let mesh = updated(&mut builder);
    let costs =
        [-2.1, -1.9, -0.1, 0.1, 1.9, 2.1].map(|x| mesh.polygon(polygon_at(&mesh, vec3(x, 0.0, 0.3)).unwrap()).cost);
    assert_eq!(costs, [1.0, 0.5, 0.5, 5.0, 5.0, 1.0]);
    assert!(is_joined(&mesh, WEST, vec3(0.5, 0.0, 0.3)));
}
