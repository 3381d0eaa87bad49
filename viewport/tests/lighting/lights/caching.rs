//! When shadow maps are drawn, and that keeping them changes no picture.

use engine_core::document::RecordId;
use engine_core::level::Light;
use engine_core::model::Shape;
use glam::{Affine3A, Vec2, Vec3, vec3};
use viewport::{Emphasis, OrbitCamera, Scene};

use super::{block, bulb, difference, floor, hang};
use crate::stage::{Stage, between, grey};

/// Rooms four metres square, each with a torch and a pillar.
fn dungeon(columns: i32, rows: i32) -> Stage {
    let mut stage = floor();
    let cube = grey(Shape::Cube);
    for column in 0..columns {
        for row in 0..rows {
            let x = (column - columns / 2) as f32 * 4.0;
            let z = (row - rows / 2) as f32 * 4.0;
            stage.put(&cube, [x, 0.0, z], [x + 4.0, 2.5, z + 0.2]);
            stage.put(&cube, [x, 0.0, z], [x + 0.2, 2.5, z + 4.0]);
            stage.put(&cube, [x + 2.0, 0.0, z + 2.0], [x + 2.3, 2.5, z + 2.3]);
            hang(&mut stage, bulb(5.0, 8.0), [x + 1.0, 1.5, z + 1.3]);
        }
    }
    stage
}

fn look_down(stage: &mut Stage, x: f32, distance: f32) {
    let camera = OrbitCamera { distance, yaw: 0.0, pitch: -1.5, ..OrbitCamera::default() };
    stage.view = camera.camera_view(Vec2::splat(100.0));
    stage.view.position.x += x;
}

/// How many faces the next picture draws.
fn faces_drawn(stage: &mut Stage) -> usize {
    let before = stage.renderer.stats();
    stage.picture();
    assert_eq!(stage.renderer.stats().pictures, before.pictures + 1);
    stage.renderer.stats().shadow_faces - before.shadow_faces
}

#[test]
fn two_hundred_still_torches_cost_no_shadow_draws() {
    let mut stage = dungeon(20, 10);
    look_down(&mut stage, 0.0, 110.0);
    assert_eq!(faces_drawn(&mut stage), 200 * 6);
    for x in [1.0, -3.0, 7.0] {
        look_down(&mut stage, x, 100.0);
        assert_eq!(faces_drawn(&mut stage), 0);
    }
    block(&mut stage, [0.0, 30.0, 0.0], [1.0, 31.0, 1.0]);
    assert_eq!(faces_drawn(&mut stage), 0);
    // Another pane finds the same maps.
    stage.target = Default::default();
    assert_eq!(faces_drawn(&mut stage), 0);
    assert!(stage.renderer.stats().shadow_bytes <= 48 << 20);
}

#[test]
fn only_the_faces_that_see_a_change_are_drawn_again() {
    let mut stage = floor();
    let near = hang(&mut stage, bulb(2.0, 5.0), [-3.0, 1.0, 0.0]);
    hang(&mut stage, bulb(2.0, 5.0), [3.0, 1.0, 0.0]);
    assert_eq!(faces_drawn(&mut stage), 12);
    let cube = grey(Shape::Cube);
    let moved = stage.put(&cube, [-2.0, 0.9, 0.0], [-1.9, 1.0, 0.1]);
    assert_eq!(faces_drawn(&mut stage), 1);
    stage.scene.set(moved, between([-3.0, 0.9, 1.0], [-2.9, 1.0, 1.1]), Some(cube), None);
    assert_eq!(faces_drawn(&mut stage), 2);

    let flicker = Light { intensity: 6.0, temperature: 1900.0, ..bulb(2.0, 5.0) };
    stage.scene.set(near, Affine3A::from_translation(vec3(-3.0, 1.0, 0.0)), None, Some(flicker));
    assert_eq!(faces_drawn(&mut stage), 0);
    stage.scene.set(near, Affine3A::from_translation(vec3(-3.0, 1.1, 0.0)), None, Some(flicker));
    assert_eq!(faces_drawn(&mut stage), 6);

    // More changes far away than the scene keeps a list of.
    for _ in 0..2000 {
        block(&mut stage, [40.0, 0.0, 0.0], [41.0, 1.0, 1.0]);
    }
    assert_eq!(faces_drawn(&mut stage), 0);
}

#[test]
fn a_picture_from_kept_maps_equals_one_from_new_maps() {
    let mut random = fastrand::Rng::with_seed(7);
    let mut stage = dungeon(4, 4);
    stage.view.size = Vec2::splat(300.0);
    let cube = grey(Shape::Cube);
    let ids = [(); 6].map(|()| RecordId::random());
    let mut pictures = Vec::new();
    let mut steps = Vec::new();
    for _ in 0..24 {
        let place = vec3(random.f32() * 8.0 - 4.0, random.f32() * 2.0, random.f32() * 8.0 - 4.0);
        steps.push((ids[random.usize(..ids.len())], random.u8(..7), place));
    }
    let apply = |stage: &mut Stage, (id, action, place): (RecordId, u8, Vec3)| match action {
        0 | 1 => stage.scene.set(id, Affine3A::from_translation(place), Some(cube.clone()), None),
        2 => stage.scene.set(id, Affine3A::from_translation(place), None, Some(bulb(4.0, 3.0))),
        3 => stage.scene.remove(id),
        4 => stage.scene.set_emphasis(id, if place.x > 0.0 { Emphasis::Ghost } else { Emphasis::Normal }),
        5 => stage.view.section = (place.x > 0.0).then_some(place.y + 0.2),
        _ => stage.view.position += place.with_y(0.0),
    };
    for step in &steps {
        apply(&mut stage, *step);
        pictures.push(stage.picture());
    }
    drop(stage);
    for last in [5, 11, 17, 23] {
        let mut fresh = dungeon(4, 4);
        fresh.view.size = Vec2::splat(300.0);
        for step in &steps[..=last] {
            apply(&mut fresh, *step);
        }
        assert!(difference(&fresh.picture(), &pictures[last]) <= 1, "after step {last}");
    }
}

#[test]
fn shadows_do_not_pop_as_lights_enter_and_leave_the_budget() {
    let mut stage = dungeon(8, 3);
    stage.view.size = Vec2::splat(400.0);
    let mut pictures = Vec::new();
    // A flat view's focus can go deeper without moving the picture, and the budget is centred on it.
    for step in 0..60 {
        stage.view.focus = stage.view.position.y + step as f32 * 0.25;
        pictures.push(stage.picture());
    }
    let whole = difference(&pictures[0], &pictures[59]);
    let largest_step = pictures.windows(2).map(|pair| difference(&pair[0], &pair[1])).max().unwrap();
    assert!(whole > 30 && largest_step < whole / 3, "{largest_step} of {whole}");
}

#[test]
fn the_atlas_is_as_small_as_the_lights_allow_and_goes_with_them() {
    let mut stage = floor();
    stage.picture();
    assert_eq!(stage.renderer.stats().shadow_bytes, 0);
    hang(&mut stage, bulb(2.0, 5.0), [0.0, 1.0, 0.0]);
    stage.picture();
    assert_eq!(stage.renderer.stats().shadow_bytes, 3 << 20);
    stage.scene = Scene::default();
    stage.picture();
    stage.renderer.sweep();
    assert_eq!(stage.renderer.stats().shadow_bytes, 0);
}

#[test]
fn a_walk_past_more_lights_than_the_atlas_keeps_leaves_no_wrong_map() {
    let walk = |stops: &[f32]| {
        let mut stage = dungeon(24, 1);
        let start = stage.view.position;
        for x in stops {
            stage.view.position = start + Vec3::X * *x;
            stage.view.size = Vec2::splat(400.0);
            stage.picture();
        }
        (stage.picture(), stage.renderer.stats().shadow_faces)
    };
    let (fresh, _) = walk(&[-36.0]);
    let (returned, _) = walk(&[-36.0, -18.0, 0.0, 18.0, 36.0, -36.0]);
    assert!(difference(&fresh, &returned) <= 1);
    assert_eq!(walk(&[0.0, 4.0]).1, walk(&[0.0, 4.0, 0.0, 4.0]).1);
}
