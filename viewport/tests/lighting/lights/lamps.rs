//! A light's size, and the lamps that an automatic size shines through.

use engine_core::assets::Assets;
use engine_core::document::Document;
use engine_core::level::{self, Light};
use engine_core::material::Surface;
use engine_core::model::Shape;
use glam::{Affine3A, Vec3};
use viewport::LevelScene;

use super::{block, brightness, bulb, floor, hang};
use crate::darkroom::made_of;
use crate::stage::{Stage, boxes, grey, look_of};

const BULB: [f32; 3] = [0.0, 2.0, 0.0];
const OPEN_FLOOR: [f32; 3] = [-2.0, 0.0, 1.0];
const BEHIND_WALL: [f32; 3] = [3.0, 0.0, 0.0];

/// A wall a centimetre thick, this far from the bulb.
fn wall(distance: f32) -> [[f32; 3]; 2] {
    [[distance, 0.0, -4.0], [distance + 0.01, 4.0, 4.0]]
}

fn room(light: Light, wall_distance: f32) -> Stage {
    let mut stage = floor();
    let [min, max] = wall(wall_distance);
    block(&mut stage, min, max);
    hang(&mut stage, light, BULB);
    stage
}

fn assert_shines_but_not_through_the_wall(stage: &mut Stage, lamp: &str) {
    assert!(brightness(stage, OPEN_FLOOR) > 100, "{lamp}");
    assert_eq!(brightness(stage, BEHIND_WALL), 0, "{lamp}");
}

/// The six sides of a closed box around the bulb.
fn casing(half: f32) -> Vec<[[f32; 3]; 2]> {
    let mut sides = Vec::new();
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let center = Vec3::from(BULB) + side * half;
        let reach = Vec3::splat(half + 0.01) - side.abs() * half;
        sides.push([center - reach, center + reach].map(Vec3::into));
    }
    sides
}

#[test]
fn a_bulb_shines_out_of_a_lamp_that_reaches_through_the_wall() {
    let glowing = made_of(Shape::Sphere, Surface { emission: Vec3::ONE, ..Surface::default() });
    let lamps = [
        ("globe", grey(Shape::Sphere), [-0.5, 1.5, -0.5], [0.5, 2.5, 0.5]),
        ("large glowing globe", glowing, [-1.5, 0.5, -1.5], [1.5, 3.5, 1.5]),
        ("post", grey(Shape::Cube), [-0.2, 0.0, -0.2], [0.2, 2.3, 0.2]),
    ];
    for (name, look, min, max) in lamps {
        let mut stage = room(bulb(10.0, 40.0), 0.08);
        stage.put(&look, min, max);
        assert_shines_but_not_through_the_wall(&mut stage, name);
    }
}

#[test]
fn a_torch_casts_no_shadow_below_its_flame() {
    let mut stage = room(bulb(10.0, 40.0), 0.3);
    block(&mut stage, [-0.25, 1.0, -0.25], [0.25, 1.9, 0.25]);
    assert_shines_but_not_through_the_wall(&mut stage, "torch");
}

#[test]
fn a_bulb_shines_out_of_a_lamp_of_many_pieces() {
    let mut stage = room(bulb(10.0, 40.0), 0.5);
    for [min, max] in casing(0.15) {
        block(&mut stage, min, max);
    }
    assert_shines_but_not_through_the_wall(&mut stage, "pieces");
}

#[test]
fn a_bulb_shines_out_of_a_lamp_that_is_one_mesh_with_its_building() {
    let mut stage = floor();
    hang(&mut stage, bulb(10.0, 40.0), BULB);
    let mut all = casing(0.15);
    all.extend([wall(0.5), [[-4.5, 0.0, -4.0], [-4.4, 4.0, 4.0]]]);
    stage.place(&look_of(boxes(&all), Vec3::splat(0.5)), Affine3A::IDENTITY);
    assert_shines_but_not_through_the_wall(&mut stage, "one mesh");
}

#[test]
fn a_closed_room_is_no_lamp() {
    let mut stage = floor();
    hang(&mut stage, bulb(10.0, 40.0), BULB);
    block(&mut stage, [-1.0, 1.0, -1.0], [1.0, 3.0, 1.0]);
    assert_eq!(brightness(&mut stage, BEHIND_WALL), 0);
}

#[test]
fn a_size_that_is_set_is_a_ball_within_which_nothing_casts_a_shadow() {
    for (size, shines) in [(0.0, false), (0.28, false), (0.32, true)] {
        let mut stage = room(Light { size: Some(size), ..bulb(10.0, 40.0) }, 0.5);
        stage.put(&grey(Shape::Sphere), [-0.3, 1.7, -0.3], [0.3, 2.3, 0.3]);
        assert_eq!(brightness(&mut stage, OPEN_FLOOR) > 100, shines, "{size}");
        assert_eq!(brightness(&mut stage, BEHIND_WALL), 0, "{size}");
    }
}

#[test]
fn a_bulb_in_a_brush_of_a_saved_level_shines_and_a_brush_wall_blocks_it_but_a_trigger_does_not() {
    let brush = |corners, fields| fixtures::brush(corners, fields, "");
    let text = fixtures::level(&[
        (1, &brush([[-5.0, -1.0, -5.0], [5.0, 0.0, 5.0]], "")),
        (2, &brush([[0.5, 0.0, -4.0], [0.6, 4.0, 4.0]], "")),
        (3, &brush([[-0.2, 1.8, -0.2], [0.2, 2.2, 0.2]], "")),
        (4, &brush([[-1.2, 0.0, -4.0], [-1.0, 4.0, 4.0]], "role: Trigger,")),
        (5, "Transform: (position: (0, 2, 0)), Light: (intensity: 60)"),
        (6, "Environment: (intensity: 0)"),
    ]);
    let document = Document::parse(text.as_bytes(), "a.level.ron".as_ref(), &level::format()).unwrap().document;
    let mut stage = Stage::new();
    stage.scene = LevelScene::loaded(&document, &mut Assets::new(Default::default())).scene;
    assert_shines_but_not_through_the_wall(&mut stage, "brush");
    // The brushes that a face sees are one draw call.
    let with_shadows = stage.renderer.stats().draw_calls;
    stage.settings.shadows = false;
    stage.picture();
    let without = stage.renderer.stats().draw_calls - with_shadows;
    assert!(with_shadows - without <= 6, "{with_shadows} and {without}");
}
