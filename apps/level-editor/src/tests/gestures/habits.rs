use egui::{Key, Modifiers, PointerButton, vec2};
use engine_core::Reflect;
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::rounded;
use crate::tests::{Desk, YARD, id};

const WELL: Vec3 = vec3(3.0, 0.5, 0.0);

fn at_well() -> Desk {
    let mut desk = Desk::with(YARD);
    desk.select(&[3]);
    desk
}

#[test]
fn a_typed_number_sets_a_move_a_turn_and_a_scale_exactly() {
    let mut desk = at_well();
    for (keys, expected) in [("2.5", vec3(5.5, 0.5, 0.0)), ("-2Z", vec3(3.0, 0.5, -2.0)), ("Y1Z3", vec3(3.0, 1.5, 3.0))]
    {
        desk.drag_arrow(WELL, Vec3::X * 0.4);
        desk.type_keys(keys);
        desk.release();
        assert_eq!((desk.origin(3), desk.steps().len()), (expected, 1), "{keys}");
        desk.ctrl(Key::Z);
    }
    assert!(!desk.editor().tools.snaps && !desk.editor().tools.is_local, "the axes were taken as shortcuts");
    desk.key(Key::E);
    let on_ring = vec3(0.4, 0.0, 0.9).normalize();
    desk.pull(WELL, on_ring, on_ring);
    desk.type_keys("33");
    desk.key(Key::Enter);
    desk.release();
    assert_eq!((desk.transform(3).rotation, desk.selected()), (Vec3::Y * 33.0, "Well".into()));
    desk.ctrl(Key::Z);
    desk.key(Key::R);
    desk.pull(WELL, Vec3::X * 0.9, Vec3::X * 1.2);
    desk.type_keys("0.5");
    desk.release();
    assert_eq!(desk.transform(3).scale, vec3(0.5, 1.0, 1.0));
}

#[test]
fn a_typed_number_moves_a_face_outwards() {
    let mut desk = Desk::with(&[(1, "Transform: (), Blockout: (size: (4, 2, 4))")]);
    desk.select(&[1]);
    let face = desk.on_screen(vec3(2.0, 1.0, 0.0));
    desk.drag(face, face + vec2(6.0, 0.0));
    desk.type_keys("1.25");
    desk.release();
    assert_eq!(desk.active_bounds(), [vec3(-2.0, 0.0, -2.0), vec3(3.25, 2.0, 2.0)]);
}

#[test]
fn shift_drag_duplicates_in_one_step_that_can_be_repeated_or_cancelled() {
    let mut desk = Desk::with(YARD);
    let before = desk.workspace().tab.document.to_ron();
    desk.select(&[1]);
    desk.key(Key::Y);
    let cart = desk.origin(1);
    desk.hold(Modifiers::SHIFT);
    desk.drag_arrow(cart, Vec3::Z * 2.0);
    desk.hold(Modifiers::NONE);
    desk.key(Key::Escape);
    desk.release();
    assert_eq!((desk.workspace().tab.document.to_ron(), desk.selected()), (before.clone(), "Cart".into()));
    desk.hold(Modifiers::SHIFT);
    desk.drag_arrow(cart, Vec3::Z * 2.0);
    desk.release();
    desk.hold(Modifiers::NONE);
    assert_eq!((desk.tree(), desk.selected()), ("Cart, -Load, Cart 2, -Load, Well".into(), "Cart 2".into()));
    desk.press(Modifiers::SHIFT, Key::D);
    assert_eq!(desk.origins(), [cart, cart + Vec3::Z * 2.0, cart + Vec3::Z * 4.0, WELL]);
    assert_eq!(desk.steps(), ["Duplicate Cart", "Repeat"]);
    desk.ctrl(Key::Z);
    desk.ctrl(Key::Z);
    assert_eq!(desk.workspace().tab.document.to_ron(), before);
}

#[test]
fn arrows_nudge_by_the_grid_the_way_the_view_faces() {
    let mut desk = at_well();
    desk.editor().tools.steps.grid = 0.5;
    let nudged = |desk: &mut Desk, key| {
        desk.settle();
        let before = desk.origin(3);
        desk.key(key);
        (desk.origin(3) - before) * 2.0
    };
    let keys = [Key::ArrowRight, Key::ArrowUp, Key::PageUp];
    assert_eq!(keys.map(|key| nudged(&mut desk, key)), [Vec3::X, Vec3::NEG_Z, Vec3::Y]);
    desk.editor().view.camera_mut().yaw = 1.4;
    assert_eq!(keys.map(|key| nudged(&mut desk, key)), [Vec3::NEG_Z, Vec3::NEG_X, Vec3::Y]);
    desk.key(Key::Num1);
    assert_eq!(keys.map(|key| nudged(&mut desk, key)), [Vec3::X, Vec3::Y, Vec3::Z]);
    desk.key(Key::Num7);
    assert_eq!(keys.map(|key| nudged(&mut desk, key)), [Vec3::X, Vec3::NEG_Z, Vec3::Y]);
    assert_eq!(desk.steps().len(), 12);
    desk.click("Well");
    desk.key(Key::ArrowUp);
    assert_eq!((desk.steps().len(), desk.selected()), (12, "Cart".into()));
}

#[test]
fn mirroring_reflects_every_point_and_twice_changes_nothing() {
    let mut desk = Desk::with(&[
        (1, "Transform: (position: (-3, 0, 1), rotation: (10, 30, 0)), Mesh: ()"),
        (2, "Transform: (position: (5, 0, 0)), Mesh: ()"),
    ]);
    let before = [desk.transform(1), desk.transform(2)];
    let corner = |desk: &mut Desk| desk.editor().world.hierarchy.point_to_world(id(1), vec3(0.5, 0.3, 0.1));
    let old = corner(&mut desk);
    desk.select(&[1, 2]);
    desk.press(Modifiers::SHIFT, Key::X);
    assert!(corner(&mut desk).abs_diff_eq(old.with_x(2.0 - old.x), 1e-4));
    assert_eq!((desk.transform(2).rotation, desk.transform(2).scale), (Vec3::ZERO, vec3(-1.0, 1.0, 1.0)));
    desk.press(Modifiers::SHIFT, Key::X);
    assert_eq!([desk.transform(1), desk.transform(2)], before);
}

#[test]
fn a_linear_array_reaches_the_pointer_or_has_a_typed_count() {
    let mut desk = Desk::with(&YARD[2..]);
    desk.select(&[3]);
    desk.key(Key::J);
    desk.point_at(WELL - Vec3::X * 3.1);
    assert_eq!((desk.workspace().tab.document.len(), desk.editor().world.level.scene.triangles()), (1, 4 * 12));
    desk.click_world(WELL - Vec3::X * 3.1);
    assert_eq!(desk.origins(), [0.0, 1.0, 2.0, 3.0].map(|back| WELL - Vec3::X * back));
    assert_eq!((desk.tree(), desk.steps().len()), ("Well, Well 2, Well 3, Well 4".into(), 1));
    desk.key(Key::J);
    desk.point_at(vec3(1.5, 0.5, 2.0));
    desk.type_keys("3Y");
    desk.key(Key::Enter);
    let all = desk.top_level();
    assert_eq!((all.len(), desk.editor().world.bounds(&all).size()), (12, vec3(4.0, 3.0, 1.0)));
    assert_eq!(desk.editor().world.level.scene.triangles(), 12 * 12);
}

#[test]
fn a_radial_array_turns_its_copies_about_the_pointer() {
    let mut desk = Desk::with(&YARD[2..]);
    desk.select(&[3]);
    desk.key(Key::Y);
    desk.press(Modifiers::SHIFT, Key::J);
    desk.point_at(Vec3::ZERO);
    desk.type_keys("4");
    desk.click_world(Vec3::ZERO);
    assert_eq!(desk.origins(), [WELL, vec3(0.0, 0.5, -3.0), vec3(-3.0, 0.5, 0.0), vec3(0.0, 0.5, 3.0)]);
    let second = desk.top_level()[1];
    assert_eq!(rounded(desk.editor().world.hierarchy.world_from_local(second).transform_vector3(Vec3::X)), Vec3::NEG_Z);
}

#[test]
fn a_pivot_placed_on_a_vertex_goes_with_its_selection_and_ends_with_it() {
    let mut desk = at_well();
    desk.key(Key::D);
    let near_corner = desk.on_screen(vec3(3.5, 1.0, 0.5)) + vec2(3.0, -2.0);
    desk.click_at(near_corner);
    desk.keys(&[Key::ArrowRight, Key::Q]);
    assert_eq!((desk.origin(3), desk.steps().len()), (vec3(4.0, 0.5, 1.0), 2));
    desk.select(&[1]);
    desk.select(&[3]);
    desk.key(Key::Q);
    assert_eq!(desk.origin(3), vec3(4.0, 0.5, 1.0));
}

#[test]
fn clicking_again_or_the_list_picks_what_is_behind() {
    let mut desk = Desk::with(&[
        (1, r#"name: "Near", Transform: (position: (0, 0, 2), scale: (4, 4, 1)), Mesh: ()"#),
        (2, r#"name: "Middle", Transform: (scale: (4, 4, 1)), Mesh: ()"#),
        (3, r#"name: "Far", Transform: (position: (0, 0, -2), scale: (4, 4, 1)), Mesh: ()"#),
    ]);
    desk.key(Key::Num1);
    let mut seen = Vec::new();
    for _ in 0..4 {
        desk.click_world(vec3(-1.5, -1.5, 0.0));
        seen.push(desk.selected());
    }
    assert_eq!(seen, ["Near", "Middle", "Far", "Near"]);
    desk.button(PointerButton::Secondary, true);
    desk.button(PointerButton::Secondary, false);
    desk.click("Select under the pointer");
    desk.click("Far");
    assert_eq!(desk.selected(), "Far");
}

#[test]
fn a_box_takes_what_is_wholly_inside_and_with_alt_what_it_touches() {
    let sandbox = Sandbox::default();
    let pair = [(1, "Transform: (), Mesh: ()"), (2, "Transform: (position: (5, 0, 0)), Mesh: ()")];
    fixtures::write_asset(&sandbox.project(), "pair.level.ron", 50, "Level", fixtures::level(&pair));
    let records = [
        (11, r#"name: "Floor", Transform: (position: (0, -0.25, 0)), Blockout: (size: (9, 0.25, 9))"#),
        (12, r#"name: "Barrel", Transform: (position: (-1, 0.5, 0)), Mesh: ()"#),
        (13, r#"name: "Pair", Transform: (position: (1, 0.5, 0)), Prefab: (level: "@50")"#),
    ];
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&records));
    desk.key(Key::Num7);
    for (held, expected) in [(Modifiers::NONE, "Barrel"), (Modifiers::ALT, "Barrel, Floor, Pair")] {
        let [from, to] = [vec3(-2.0, 0.0, -2.0), vec3(2.0, 0.0, 2.0)].map(|point| desk.on_screen(point));
        desk.drag(from, to);
        desk.hold(held);
        desk.release();
        desk.hold(Modifiers::NONE);
        assert_eq!(desk.selected(), expected);
    }
}

#[test]
fn a_move_shows_the_distance_to_a_neighbour_and_snaps_to_its_edge() {
    let mut desk = Desk::with(&[(1, "Transform: (position: (-2.37, 0.5, 0)), Mesh: ()"), YARD[2]]);
    desk.select(&[3]);
    desk.drag_arrow(WELL, Vec3::X * -0.5);
    desk.type_keys("-1");
    assert!(desk.shows("3.37 m"));
    desk.key(Key::Escape);
    desk.release();
    desk.drag_arrow(WELL, Vec3::X * -4.3);
    desk.release();
    assert_eq!(desk.origin(3), vec3(-1.37, 0.5, 0.0));
}

#[derive(Debug, Default, PartialEq, Reflect)]
struct Door {
    speed: f32,
}

#[test]
fn the_create_menu_follows_the_projects_components_and_names_the_entity() {
    let mut desk = Desk::with(&[]);
    let declared = engine_core::declared::document(&[Door::schema()]);
    fixtures::write_asset(&desk.sandbox.project(), "game.components.ron", 60, "Components", declared.to_ron());
    desk.wait_until("it is declared", |desk| {
        desk.workspace().tab.document.format().components().any(|field| &*field.about.name == "Door")
    });
    desk.click("Create");
    desk.click("Door");
    desk.command("Door");
    let document = &desk.workspace().tab.document;
    assert!(document.records().all(|(_, record)| record.get("Door").is_some()));
    assert_eq!(desk.tree(), "Door, Door 2");
}
