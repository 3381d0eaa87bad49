//! The Faces panel, by its labels.

use egui::{Pos2, vec2};

use super::*;

fn type_into(desk: &mut Desk, field: &str, text: &str) {
    desk.click(field);
    desk.enter(text);
}

/// The middle of the UV view, and how many points a metre of the left wall is there.
fn view_of_left_wall(desk: &Desk) -> (Pos2, f32) {
    let rect = desk.rect_of("UV view");
    (rect.center(), (rect.size().min_elem() - 52.0) / 3.0)
}

#[test]
fn it_comes_forward_with_the_tool_and_gives_way_after() {
    let mut desk = desk_with(&corner());
    assert!(!desk.shows("New brushes"));
    desk.pick_faces(&[]);
    assert!(desk.shows("New brushes"));
    desk.pick_faces(&[ON_LEFT]);
    assert!(desk.shows("UV view") && desk.nameless_controls().is_empty(), "{:?}", desk.nameless_controls());
    desk.key(Key::Escape);
    assert!(desk.selected_faces().is_empty() && desk.shows("Select something to see its components"));
}

#[test]
fn numbers_show_what_differs_and_set_or_change_each_face() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_LEFT]);
    type_into(&mut desk, "Scale U", "2");
    type_into(&mut desk, "Offset V", "0.25");
    assert_near(desk.uv_at(LEFT, SOUTH, [-3.0, 1.0, -3.0]), [-1.5, -0.75]);
    desk.pick_faces(&[ON_FLOOR, ON_LEFT]);
    assert_eq!(["Scale U", "Scale V", "Offset V"].map(|field| desk.value_of(field)), ["—", "1 m", "—"]);
    type_into(&mut desk, "Scale U", "*=2");
    type_into(&mut desk, "Angle", "90");
    assert_eq!([desk.face(LEFT, SOUTH).uv.u, desk.face(FLOOR, TOP).uv.u], [DVec3::Y * 0.25, DVec3::NEG_Z * 0.5]);
    assert_eq!(desk.steps().len(), 4);
}

#[test]
fn the_material_row_offers_materials_and_textures() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_LEFT]);
    for (name, number) in [("blue", BLUE), ("moss", MOSS)] {
        type_into(&mut desk, "Material", name);
        assert_eq!(desk.faces_wearing(number), [face(LEFT, SOUTH)]);
    }
    assert!(desk.shows("Show moss"));
}

#[test]
fn fitting_takes_each_face_or_all_as_one() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_LEFT, ON_RIGHT]);
    type_into(&mut desk, "Repeats across", "2");
    desk.click("Fit the texture");
    assert_near(desk.uv_at(LEFT, SOUTH, [0.0, 0.0, -3.0]), [2.0, 1.0]);
    assert_near(desk.uv_at(RIGHT, SOUTH, [0.0, 3.0, -3.0]), [0.0, 0.0]);
    desk.click("As one");
    desk.click("Fit the texture across");
    for brush in [LEFT, RIGHT] {
        assert_near(desk.uv_at(brush, SOUTH, [0.0, 0.0, -3.0]), [1.0, 1.0]);
    }
    desk.click("Turn the texture a quarter left");
    assert_eq!(desk.face(LEFT, SOUTH).uv, desk.face(RIGHT, SOUTH).uv);
    desk.click("Reset the texture");
    assert_near(desk.uv_at(LEFT, SOUTH, [-2.0, 1.0, -3.0]), [-2.0, -1.0]);
    assert_eq!(desk.steps(), ["Fit the texture", "Fit the texture", "Turn the texture", "Reset the texture"]);
}

#[test]
fn drags_in_the_uv_view_move_scale_and_turn() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_LEFT]);
    let (center, metre) = view_of_left_wall(&desk);
    let middle = [-1.5, 1.5, -3.0];
    let from = center - vec2(14.0, 14.0);
    desk.drag(from, from + vec2(metre * 0.5, 2.0));
    desk.release();
    assert!((desk.uv_at(LEFT, SOUTH, middle) - DVec2::new(-2.0, -1.5)).abs().cmplt([0.01, 1e-9].into()).all());
    let fixed = desk.uv_at(LEFT, SOUTH, middle);
    desk.drag(center + vec2(34.0, 0.0), center + vec2(53.0, 0.0));
    desk.release();
    assert_eq!([desk.value_of("Scale U"), desk.value_of("Scale V")], ["1.5 m", "1 m"]);
    desk.drag(center - vec2(52.0, 0.0), center + vec2(1.0, 52.0));
    desk.release();
    assert_eq!(desk.value_of("Angle"), "90°");
    assert_near(desk.uv_at(LEFT, SOUTH, middle), fixed.into());
    desk.drag(from, from + vec2(30.0, 30.0));
    desk.key(Key::Escape);
    desk.move_to(from + vec2(40.0, 40.0));
    desk.release();
    assert_near(desk.uv_at(LEFT, SOUTH, middle), fixed.into());
    assert_eq!(desk.steps(), ["Move the texture", "Scale the texture", "Turn the texture"]);
}

#[test]
fn arrows_nudge_in_the_viewport_and_in_the_panel() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_LEFT]);
    desk.keys(&[Key::ArrowRight, Key::ArrowUp]);
    assert_near(desk.uv_at(LEFT, SOUTH, [0.0625, 0.0625, -3.0]), [0.0, 0.0]);
    desk.click_tab("Faces");
    desk.key(Key::ArrowDown);
    desk.press(Modifiers::SHIFT, Key::ArrowLeft);
    assert_near(desk.uv_at(LEFT, SOUTH, [3.0 / 64.0, 0.0, -3.0]), [0.0, 0.0]);
    assert_eq!((desk.steps().len(), desk.origin(LEFT)), (4, Vec3::ZERO));
}

#[test]
fn a_face_of_a_turned_and_stretched_brush_is_edited_in_the_worlds_metres() {
    let place = "Transform: (position: (0.3, 0, 0), rotation: (0, 90, 0), scale: (1, 3, 2))";
    let mut desk = desk_with(&[(1, format!("{place}, {}", brush([[-1.0, 0.0, -1.0], [1.0, 1.0, 1.0]], "", "")))]);
    desk.pick_faces(&[vec3(0.3, 1.0, 1.0)]);
    assert_eq!([desk.value_of("Scale U"), desk.value_of("Scale V")], ["2 m", "3 m"]);
    desk.click("Reset the texture");
    assert_near(desk.uv_at(1, WEST, [2.0, 1.0, 1.0]), [2.0, -1.0]);
}
