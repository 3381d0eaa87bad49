use egui::{Key, Modifiers};
use engine_core::level::Blockout;
use glam::{Vec3, vec3};

use crate::tests::Desk;

/// Its faces are on the grid, and its origin is not.
const WALL: (u32, &str) = (1, r#"name: "Wall", Transform: (position: (0, 0, 0.5)), Blockout: (size: (4, 3, 1))"#);

fn is_whole(corners: [Vec3; 2]) -> bool {
    corners.iter().all(|corner| *corner == corner.round())
}

#[test]
fn a_wall_one_metre_thick_stays_on_the_grid_when_dragged_turned_and_mirrored() {
    let mut desk = Desk::with(&[WALL]);
    desk.select(&[1]);
    desk.key(Key::Y);
    desk.ctrl(Key::D);
    desk.drag_arrow(vec3(0.0, 0.0, 0.5), Vec3::Z * 2.2);
    desk.release();
    assert_eq!(desk.active_bounds(), [vec3(-2.0, 0.0, 2.0), vec3(2.0, 3.0, 3.0)]);
    for _ in 0..4 {
        desk.key(Key::Q);
        assert!(is_whole(desk.active_bounds()), "{:?}", desk.active_bounds());
    }
    assert_eq!(desk.active_bounds(), [vec3(-2.0, 0.0, 2.0), vec3(2.0, 3.0, 3.0)]);
    desk.press(Modifiers::SHIFT, Key::Z);
    assert!(is_whole(desk.active_bounds()));
}

#[test]
fn a_prop_off_the_grid_does_not_take_a_wall_off_it() {
    let mut desk = Desk::with(&[WALL, (2, "Transform: (position: (0.3, 0.5, 2.3)), Mesh: ()")]);
    desk.select(&[1, 2]);
    desk.key(Key::Y);
    desk.drag_arrow(vec3(0.15, 0.25, 1.4), Vec3::Z * 2.1);
    desk.release();
    assert_eq!([desk.origin(1).z, desk.origin(2).z], [2.5, 4.3]);
}

#[test]
fn blockout_that_is_off_the_grid_lands_with_a_face_on_it() {
    let mut desk = Desk::with(&[(1, "Transform: (position: (0, 0, 0.2)), Blockout: (size: (4, 3, 1))")]);
    desk.select(&[1]);
    desk.key(Key::Y);
    desk.drag_arrow(vec3(0.0, 0.0, 0.2), Vec3::Z * 2.2);
    desk.release();
    assert_eq!(desk.active_bounds(), [vec3(-2.0, 0.0, 2.0), vec3(2.0, 3.0, 3.0)]);
}

#[test]
fn a_floor_has_its_top_on_the_grid_and_the_top_view_reuses_the_last_height() {
    let mut desk = Desk::with(&[]);
    desk.keys(&[Key::Y, Key::B]);
    desk.drag_between(vec3(-3.0, 0.0, -3.0), vec3(3.0, 0.0, 3.0));
    desk.click_world(vec3(3.0, 0.0, 3.0));
    assert_eq!(desk.active_bounds(), [vec3(-3.0, -0.25, -3.0), vec3(3.0, 0.0, 3.0)]);
    desk.drag_between(vec3(-3.0, 0.0, -3.0), vec3(3.0, 0.0, -2.0));
    desk.type_keys("3");
    desk.key(Key::Enter);
    assert_eq!(desk.active_bounds(), [vec3(-3.0, 0.0, -3.0), vec3(3.0, 3.0, -2.0)]);
    assert!(!desk.editor().view.camera_view().is_orthographic(), "the typed 3 was taken as a shortcut");
    desk.key(Key::Num7);
    // It begins on top of the first wall.
    desk.drag_between(vec3(2.1, 0.0, -2.1), vec3(3.0, 0.0, 3.0));
    assert_eq!(desk.active_bounds(), [vec3(2.0, 0.0, -2.0), vec3(3.0, 3.0, 3.0)]);
    assert_eq!(desk.steps().len(), 3);
}

#[test]
fn a_box_takes_its_size_from_typed_numbers_or_from_the_front_view() {
    let mut desk = Desk::with(&[]);
    desk.keys(&[Key::Y, Key::B]);
    let [from, to] = [Vec3::ZERO, vec3(1.0, 0.0, -1.0)].map(|point| desk.on_screen(point));
    desk.drag(from, to);
    desk.type_keys("X4Z2.5Y3");
    desk.release();
    assert_eq!(desk.active_bounds(), [vec3(0.0, 0.0, -2.5), vec3(4.0, 3.0, 0.0)]);
    desk.key(Key::Num1);
    desk.drag_between(vec3(-4.0, 0.0, 0.0), vec3(-2.0, 2.0, 0.0));
    assert_eq!(desk.active_bounds(), [vec3(-4.0, 0.0, -1.0), vec3(-2.0, 2.0, 0.0)]);
    assert_eq!(desk.workspace().tab.document.all::<Blockout>().count(), 2);
}
