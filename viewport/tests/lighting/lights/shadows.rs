//! Where the shadows of point and spot lights fall, and where they must not.

use engine_core::level::{Light, LightKind};
use engine_core::material::{Alpha, Surface};
use engine_core::model::Shape;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};

use super::{block, brightness, bulb, crowd, floor, hang, shadowing};
use crate::darkroom::made_of;
use crate::stage::{Stage, grey};

/// So many lights come first that the next has the finest, the middle and the coarsest map.
const CROWDS: [usize; 3] = [0, 20, 220];

fn spot(outer_angle: f32, intensity: f32) -> Light {
    Light { kind: LightKind::Spot { range: 20.0, inner_angle: outer_angle, outer_angle }, ..bulb(1.0, intensity) }
}

#[test]
fn no_light_gets_through_a_wall_or_its_joins_that_is_thicker_than_a_texel() {
    // At the far wall, a texel of each map is 1.5, 6 and 26 cm wide.
    for (others, thickness) in CROWDS.into_iter().zip([0.05, 0.1, 0.4]) {
        for light in [bulb(20.0, 1000.0), spot(55.0, 1000.0), spot(85.0, 1000.0)] {
            let mut stage = floor();
            stage.view.size = Vec2::splat(400.0);
            crowd(&mut stage, others);
            let outer = 2.0 + thickness;
            block(&mut stage, [-outer, 0.0, -2.0], [-2.0, 3.0, 2.0]);
            block(&mut stage, [2.0, 0.0, -2.0], [outer, 3.0, 2.0]);
            block(&mut stage, [-outer, 0.0, -outer], [outer, 3.0, -2.0]);
            block(&mut stage, [-outer, 0.0, 2.0], [outer, 3.0, outer]);
            hang(&mut stage, light, [1.7, 2.0, 0.6]);
            assert_eq!(brightness(&mut stage, [1.0, 0.0, 0.0]), 255);
            for (x, y, pixel) in stage.picture().enumerate_pixels() {
                let is_outside = [x, y].iter().any(|at| (*at as f32 - 199.5).abs() / 40.0 > outer);
                assert!(!is_outside || pixel[1] == 0, "{others} {:?}: {pixel:?} at {x}, {y}", light.kind);
            }
        }
    }
}

#[test]
fn a_bare_surface_has_no_acne_or_seams_at_any_slant_or_resolution() {
    for others in CROWDS {
        for (height, slant) in [(0.12, 0.0), (1.0, 0.0), (4.0, 0.0), (0.5, 0.4), (2.0, 0.8)] {
            let mut stage = Stage::dark();
            crowd(&mut stage, others);
            let rotation = Quat::from_axis_angle(vec3(0.6, 0.0, 0.8), slant);
            let place = Affine3A::from_scale_rotation_translation(Vec3::splat(30.0), rotation, Vec3::ZERO);
            stage.place(&grey(Shape::Plane), place);
            hang(&mut stage, bulb(20.0, 20.0), [0.0, height, 0.0]);
            hang(&mut stage, spot(58.0, 10.0), [0.0, height, 0.0]);
            assert!(shadowing(&mut stage) <= 2, "{others} {height} {slant}: {}", shadowing(&mut stage));
        }
    }
}

#[test]
fn a_point_light_casts_a_shadow_along_each_axis_and_each_diagonal() {
    let diagonals = [vec3(1.0, 1.0, 0.0), vec3(0.0, -1.0, 1.0), vec3(-1.0, 1.0, -1.0)].map(Vec3::normalize);
    for direction in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]).chain(diagonals) {
        let mut stage = Stage::dark();
        stage.view.position = Vec3::ZERO;
        stage.view.orientation = Quat::from_rotation_arc(Vec3::NEG_Z, direction);
        let facing = Quat::from_rotation_arc(Vec3::Y, -direction);
        let at = |distance: f32, size: f32| {
            Affine3A::from_scale_rotation_translation(Vec3::splat(size), facing, direction * distance)
        };
        stage.place(&grey(Shape::Plane), at(4.0, 20.0));
        stage.place(&grey(Shape::Sphere), at(1.0, 1.0));
        hang(&mut stage, bulb(20.0, 50.0), [0.0; 3]);
        // The ball fills 30° from its axis, so its shadow has a radius of 4 tan 30° = 2.31 m.
        for turn in 0..12 {
            let outwards = facing * Quat::from_rotation_y(turn as f32 * 0.5) * Vec3::X;
            assert_eq!(brightness(&mut stage, (direction * 4.0 + outwards * 2.15).into()), 0, "{direction}");
            assert!(brightness(&mut stage, (direction * 4.0 + outwards * 2.47).into()) > 100, "{direction}");
        }
    }
}

#[test]
fn the_edge_of_a_shadow_is_soft() {
    let mut stage = floor();
    stage.view.size = Vec2::new(2000.0, 2000.0);
    block(&mut stage, [0.5, 1.9, -5.0], [0.6, 2.0, 5.0]);
    hang(&mut stage, bulb(20.0, 60.0), [0.0, 4.0, 0.0]);
    let picture = stage.picture();
    let lit = picture.get_pixel(1150, 1000)[1];
    let between = (1150..1220).filter(|x| (10..lit - 10).contains(&picture.get_pixel(*x, 1000)[1]));
    assert!(between.count() >= 4);
}

#[test]
fn what_is_seen_through_casts_no_solid_shadow() {
    let sun = Light { kind: LightKind::Sun, ..bulb(1.0, 3.0) };
    let cases = [
        (Surface::default(), true),
        (Surface { transmission: 1.0, ..Surface::default() }, false),
        (Surface { alpha: Alpha::Additive, ..Surface::default() }, false),
        (Surface { alpha: Alpha::Blend, ..Surface::default() }, false),
    ];
    for (surface, is_dark) in cases {
        for light in [bulb(20.0, 60.0), sun] {
            let mut stage = floor();
            stage.put(&made_of(Shape::Cube, surface.clone()), [-1.0, 0.0, -2.0], [-0.9, 3.0, 2.0]);
            stage.light(light, [-3.0, 2.0, 0.0], vec3(1.0, -1.0, 0.0));
            let behind = brightness(&mut stage, [1.0, 0.0, 0.0]);
            assert!(if is_dark { behind == 0 } else { behind > 100 }, "{behind} {:?} {:?}", surface.alpha, light.kind);
        }
    }
}
