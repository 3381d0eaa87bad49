//! Dropping and applying materials, and copying faces.

use egui::{Event, Key, Modifiers};
use engine_core::level::{Brush, BrushRole};

use super::*;

fn color_at(desk: &mut Desk, point: Vec3) -> [u8; 4] {
    let shell::testing::App { editor, workspace, .. } = desk.app();
    let camera = editor.view.camera_view();
    let settings = viewport::Settings { editing_aids: false, ..Default::default() };
    let picture = workspace.services.renderer.image(&editor.world.level.scene, &camera, &settings).unwrap();
    let at = camera.project(point).unwrap();
    picture.get_pixel(at.x as u32, at.y as u32).0
}

fn drag_asset(desk: &mut Desk, name: &str, onto: Vec3) {
    let from = desk.place_of(name);
    let to = desk.on_screen(onto);
    desk.drag(from, to);
}

#[test]
fn a_dragged_material_shows_on_the_face_under_the_pointer_and_drops_as_one_step() {
    let mut desk = desk_with(&corner());
    drag_asset(&mut desk, "blue", ON_FLOOR);
    assert_eq!(color_at(&mut desk, ON_FLOOR), [0, 0, 255, 255]);
    let on_side = desk.on_screen(ON_SIDE);
    desk.move_to(on_side);
    desk.release();
    assert_eq!(desk.faces_wearing(BLUE), [face(SIDE, EAST)]);
    assert_eq!(desk.steps(), ["Set the material of 1 face"]);
    assert_eq!(desk.editor().memory.material.asset, asset(BLUE));
}

#[test]
fn a_drop_spreads_over_the_brush_the_flat_surface_or_the_selected_faces() {
    let mut desk = desk_with(&corner());
    drag_asset(&mut desk, "blue", ON_LEFT);
    desk.hold(Modifiers::SHIFT);
    assert_eq!(desk.faces_wearing(BLUE), Vec::from_iter((0..6).map(|index| face(LEFT, index))));
    desk.hold(Modifiers::COMMAND);
    desk.release();
    desk.hold(Modifiers::NONE);
    assert_eq!(desk.faces_wearing(BLUE), [face(LEFT, SOUTH), face(RIGHT, SOUTH)]);
    desk.pick_faces(&[ON_FLOOR, ON_SIDE]);
    drag_asset(&mut desk, "moss", ON_FLOOR);
    desk.release();
    assert_eq!((desk.faces_wearing(MOSS), desk.steps().len()), (vec![face(FLOOR, TOP), face(SIDE, EAST)], 2));
}

#[test]
fn a_drop_in_a_doorway_goes_on_the_cut_the_right_way_round() {
    let mut desk = desk_with(&corner());
    drag_asset(&mut desk, "blue", IN_DOORWAY);
    desk.release();
    assert_eq!(desk.faces_wearing(BLUE), [face(DOOR, WEST)]);
    assert_eq!(color_at(&mut desk, IN_DOORWAY), [0, 0, 255, 255]);
    assert_eq!(desk.face(DOOR, WEST).uv.u, DVec3::NEG_Z);
}

#[test]
fn a_texture_on_a_face_is_drawn_and_is_a_reference_like_any() {
    let mut desk = desk_with(&corner());
    drag_asset(&mut desk, "moss", ON_FLOOR);
    desk.release();
    for point in [ON_FLOOR, vec3(-2.2, 0.0, 1.7)] {
        let [red, green, blue, _] = color_at(&mut desk, point);
        assert!(green / 2 > red.max(blue), "{red} {green} {blue}");
    }
    assert!(desk.saved().contains("moss.png"));
    desk.wait_until("the level uses it", |it| it.workspace().project.index().used_by(asset(MOSS).id).count() == 1);
    desk.click("moss");
    desk.key(Key::F2);
    desk.enter("lichen");
    desk.wait_until("it is renamed", |it| it.workspace().asset_name(&asset(MOSS)) == "lichen");
    drag_asset(&mut desk, "blue", ON_LEFT);
    desk.release();
    assert!(desk.saved().contains("lichen.png") && desk.problems().is_empty(), "{:?}", desk.problems());
    let out = desk.sandbox.outside("room.glb");
    desk.command("Export as GLB");
    desk.enter(&out.to_string_lossy());
    desk.wait_until("it is exported", |_| out.exists());
    let exported = String::from_utf8_lossy(&std::fs::read(out).unwrap()).into_owned();
    assert!(exported.contains("lichen") && exported.contains("baseColorTexture"));
}

#[test]
fn a_new_brush_gets_the_asset_panels_choice() {
    let mut desk = desk_with(&[]);
    desk.click("plank");
    desk.click_tab("Viewport");
    desk.key(Key::A);
    desk.drag_between(vec3(-2.0, 0.0, -1.0), vec3(2.0, 0.0, 1.0));
    let above = desk.on_screen(vec3(2.0, 2.0, 1.0));
    desk.move_to(above);
    desk.click_at(above);
    let faces = desk.faces_wearing(PLANK);
    assert_eq!(faces.len(), 6);
    assert_eq!(face_in(&desk.workspace().tab.document, faces[0]).uv.v.length(), 0.5);
}

#[test]
fn the_asset_panels_choice_goes_on_faces_or_brushes_by_a_key() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_LEFT]);
    desk.click("plank");
    assert_eq!(desk.editor().memory.material.asset, asset(PLANK));
    desk.press(Modifiers::SHIFT, Key::M);
    assert_eq!(desk.faces_wearing(PLANK), [face(LEFT, SOUTH)]);
    assert_near(desk.uv_at(LEFT, SOUTH, [-1.0, 2.0, -3.0]), [-1.0, -1.0]);
    desk.select(&[FLOOR, SIDE]);
    desk.press(Modifiers::SHIFT, Key::M);
    assert_eq!((desk.faces_wearing(PLANK).len(), desk.steps().len()), (13, 2));
}

#[test]
fn a_copied_face_is_pasted_round_two_corners_with_no_seam() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_SIDE]);
    desk.click("moss");
    desk.press(Modifiers::SHIFT, Key::M);
    desk.click_tab("Viewport");
    desk.keys(&[Key::PageUp, Key::ArrowLeft]);
    let text = desk.copy();
    desk.pick_faces(&[IN_DOORWAY, ON_RIGHT, ON_LEFT]);
    desk.send([Event::Paste(text)]);
    assert_eq!((desk.faces_wearing(MOSS).len(), desk.steps().len()), (4, 4));
    let seams = [
        ((SIDE, EAST), (LEFT, SOUTH), -3.0),
        ((LEFT, SOUTH), (RIGHT, SOUTH), 0.0),
        ((RIGHT, SOUTH), (DOOR, WEST), 1.0),
    ];
    for (from, to, x) in seams {
        for point in [[x, 0.0, -3.0], [x, 2.0, -3.0]] {
            assert_near(desk.uv_at(to.0, to.1, point), desk.uv_at(from.0, from.1, point).into());
        }
    }
}

#[test]
fn the_select_menu_grows_a_selection_of_faces() {
    let mut records = corner();
    records.push((
        6,
        format!("Transform: (position: (9, 0, -3)), {}", brush([[0.0, 0.0, -1.0], [1.0, 1.0, 0.0]], "", "")),
    ));
    let mut desk = desk_with(&records);
    desk.pick_faces(&[ON_LEFT]);
    desk.press(Modifiers::SHIFT, Key::E);
    assert_eq!(desk.selected_faces(), [face(LEFT, SOUTH), face(RIGHT, SOUTH)]);
    desk.command("Select all coplanar faces");
    let coplanar = [face(LEFT, SOUTH), face(RIGHT, SOUTH), face(6, SOUTH)];
    assert_eq!(desk.selected_faces(), coplanar);
    desk.click("blue");
    desk.press(Modifiers::SHIFT, Key::M);
    desk.pick_faces(&[ON_RIGHT]);
    desk.press(Modifiers::SHIFT, Key::I);
    assert!(desk.selected_faces() == coplanar && desk.shows("3 faces selected"));
    desk.press(Modifiers::SHIFT, Key::G);
    assert_eq!(desk.selected_faces().len(), 18);
    desk.command("Select the brushes of the faces");
    assert_eq!((desk.workspace().tab.selection.len(), desk.selected_faces().len()), (3, 0));
}

#[test]
fn a_selected_face_is_followed_through_edits_of_its_brush_and_undo() {
    let mut desk = desk_with(&corner());
    desk.pick_faces(&[ON_FLOOR, ON_LEFT]);
    let reshape = |brush: &mut Brush| {
        brush.faces[SOUTH].plane.distance += 0.5;
        brush.faces.rotate_left(1);
    };
    desk.workspace().edit("Reshape", |tx| tx.update(id(LEFT), reshape));
    desk.settle();
    assert_eq!(desk.selected_faces(), [face(FLOOR, TOP), face(LEFT, SOUTH - 1)]);
    desk.ctrl(Key::Z);
    assert_eq!(desk.selected_faces(), [face(FLOOR, TOP), face(LEFT, SOUTH)]);
    let tilt = |brush: &mut Brush| brush.faces[SOUTH].plane.normal = DVec3::new(0.0, 0.1, 1.0).normalize();
    desk.workspace().edit("Tilt", |tx| tx.update(id(LEFT), tilt));
    desk.workspace().edit("Remove", |tx| tx.change(id(FLOOR), |record| record.with("Brush", None)));
    desk.settle();
    assert_eq!(desk.selected_faces(), [face(LEFT, SOUTH)]);
    desk.editor().world.set_locked(id(LEFT), true);
    desk.settle();
    assert_eq!(desk.selected_faces(), []);
}

#[test]
fn undrawn_faces_roles_and_smoothing_are_a_step_each() {
    let mut desk = desk_with(&corner());
    let brush_of = |desk: &mut Desk, number| desk.workspace().tab.document.component::<Brush>(id(number)).unwrap();
    desk.pick_faces(&[ON_SIDE]);
    desk.click("Undrawn");
    assert!(desk.face(SIDE, EAST).undrawn && !desk.face(SIDE, TOP).undrawn);
    desk.pick_faces(&[ON_FLOOR, ON_SIDE]);
    assert_eq!(desk.selected_faces(), [face(FLOOR, TOP), face(SIDE, EAST)]);
    desk.command("Shade smooth or flat");
    desk.select(&[RIGHT, DOOR]);
    desk.command("Make the brush undrawn");
    assert_eq!([RIGHT, DOOR].map(|it| brush_of(&mut desk, it).role), [BrushRole::Undrawn, BrushRole::Cut]);
    assert_eq!((brush_of(&mut desk, SIDE).smoothing, desk.steps().len()), (50.0, 3));
}
