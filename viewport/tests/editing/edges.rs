//! Edge lines.

use engine_core::model::Shape;
use glam::{Affine3A, Vec3};
use viewport::{CameraView, Grid};

use crate::stage::{Stage, boxes, flat_view_from, grey, look_of, slanted_view};

/// The pixels of the middle row that edges change clearly.
fn lines_across(stage: &mut Stage) -> Vec<u32> {
    stage.settings.edges = false;
    let plain = stage.picture();
    stage.settings.edges = true;
    let lined = stage.picture();
    (0..100).filter(|x| plain.get_pixel(*x, 50)[0].abs_diff(lined.get_pixel(*x, 50)[0]) > 20).collect()
}

#[test]
fn one_pixel_marks_each_outline_step_and_seam_and_none_a_triangle() {
    let mut stage = Stage::new();
    let floor_and_wall = boxes(&[[[-4.0, -1.0, -4.0], [0.0, 0.0, 4.0]], [[-3.0, 0.0, -3.0], [-2.0, 3.0, 3.0]]]);
    stage.place(&look_of(floor_and_wall, Vec3::splat(0.5)), Affine3A::IDENTITY);
    stage.put(&grey(Shape::Cube), [0.0, -1.0, -4.0], [4.0, 0.0, 4.0]);
    for antialiasing in [false, true] {
        stage.settings.antialiasing = antialiasing;
        assert_eq!(lines_across(&mut stage), [9, 19, 29, 49, 89]);
    }
}

#[test]
fn a_crease_is_marked_and_a_smooth_or_slanted_surface_is_not() {
    let mut stage = Stage::new();
    stage.view = flat_view_from(Vec3::Z);
    let scale = Affine3A::from_scale(Vec3::splat(3.0 * std::f32::consts::SQRT_2));
    let cube = stage.place(&grey(Shape::Cube), scale * Affine3A::from_rotation_y(std::f32::consts::FRAC_PI_4));
    assert_eq!(lines_across(&mut stage), [19, 49, 79]);
    stage.scene.remove(cube);
    let ball = stage.put(&grey(Shape::Sphere), [-3.0; 3], [3.0; 3]);
    assert_eq!(lines_across(&mut stage), [19, 79]);
    stage.scene.remove(ball);

    stage.view = slanted_view();
    stage.put(&grey(Shape::Cube), [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
    assert_eq!(lines_across(&mut stage).len(), 0);
    stage.put(&grey(Shape::Cube), [-2.0, 0.0, -2.0], [2.0, 0.01, 2.0]);
    stage.view.orientation = glam::Quat::from_rotation_x(-1.0);
    stage.view.position = stage.view.forward() * -14.0;
    let sides = [-2.0, 2.0].map(|x| stage.view.project(Vec3::X * x).unwrap().x);
    let lines = lines_across(&mut stage);
    let is_along = |line: &u32, side: &f32| (*line as f32 + 1.0 - side).abs() < 1.0;
    assert!(sides.iter().all(|side| lines.iter().any(|line| is_along(line, side))), "{lines:?} {sides:?}");
    assert!(lines.iter().all(|line| sides.iter().any(|side| is_along(line, side))), "{lines:?} {sides:?}");
}

#[test]
fn caps_that_overlap_are_not_speckled() {
    let mut stage = Stage::new();
    stage.view = CameraView { section: Some(0.0), ..slanted_view() };
    for turn in 0..5 {
        let place = Affine3A::from_rotation_y(turn as f32) * Affine3A::from_scale(Vec3::splat(30.0 + turn as f32));
        stage.place(&grey(Shape::Cube), place);
    }
    assert_eq!(lines_across(&mut stage).len(), 0);
}

#[test]
fn a_plan_shows_its_grid_over_the_floor() {
    let mut stage = Stage::new();
    stage.put(&look_of(Shape::Cube.geometry(), Vec3::splat(0.1)), [-9.0, 0.0, -9.0], [9.0, 0.1, 9.0]);
    stage.settings.grid = Some(Grid { spacing: 1.0, axis: 1 });
    assert_eq!(stage.color_at([2.0, 0.0, 0.0]), stage.color_at([2.5, 0.0, 2.5]));
    stage.settings.edges = true;
    assert_ne!(stage.color_at([2.0, 0.0, 0.0]), stage.color_at([2.5, 0.0, 2.5]));
}
