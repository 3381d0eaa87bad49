use egui::{Event, Key, Modifiers};
use engine_core::level::{Blockout, Mesh};
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::{Desk, YARD, id};

fn with_sign(records: &[(u32, &str)]) -> Desk {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "sign.gltf", 70, "Model", fixtures::square([1.0; 3]).to_string());
    Desk::in_sandbox(sandbox, &fixtures::level(records))
}

#[test]
fn a_box_is_drawn_in_one_step_and_a_dragged_face_leaves_the_opposite_one() {
    let mut desk = Desk::with(&[]);
    desk.keys(&[Key::Y, Key::B]);
    desk.drag_between(vec3(-2.0, 0.0, -1.0), vec3(2.0, 0.0, 1.0));
    let top = desk.on_screen(vec3(2.0, 3.0, 1.0));
    desk.click_at(top);
    assert_eq!(
        (desk.active_bounds(), desk.steps()),
        ([vec3(-2.0, 0.0, -1.0), vec3(2.0, 3.0, 1.0)], vec!["Add Box".to_owned()])
    );
    desk.key(Key::Escape);
    desk.drag_between(vec3(2.0, 1.5, 0.0), vec3(4.1, 1.5, 0.0));
    assert_eq!(desk.active_bounds(), [vec3(-2.0, 0.0, -1.0), vec3(4.0, 3.0, 1.0)]);
}

#[test]
fn stairs_are_drawn_on_a_surface_and_escape_leaves_nothing() {
    let mut desk = Desk::with(&[(1, "Transform: (), Blockout: (size: (8, 1, 8))")]);
    desk.keys(&[Key::Y, Key::N]);
    desk.drag_between(vec3(-2.0, 1.0, 0.0), vec3(2.0, 1.0, 1.0));
    desk.key(Key::Escape);
    assert!(desk.workspace().tab.document.len() == 1 && desk.steps().is_empty());
    desk.editor().tools.tool = None;
    desk.key(Key::N);
    desk.drag_between(vec3(-2.0, 1.0, 0.0), vec3(2.0, 1.0, 1.0));
    let top = desk.on_screen(vec3(2.0, 3.0, 1.0));
    desk.click_at(top);
    let stairs = desk.named("Stairs")[0];
    assert_eq!(desk.active_bounds(), [vec3(-2.0, 1.0, 0.0), vec3(2.0, 3.0, 1.0)]);
    assert_eq!(desk.workspace().tab.document.component::<Blockout>(stairs).unwrap().size, vec3(1.0, 2.0, 4.0));
}

#[test]
fn the_ruler_measures_and_changes_nothing() {
    let mut desk = Desk::with(&[]);
    desk.keys(&[Key::Y, Key::M]);
    desk.drag_between(Vec3::ZERO, vec3(3.0, 0.0, -4.0));
    assert!(desk.shows("5 m") && desk.steps().is_empty());
}

#[test]
fn a_vertex_meets_another_exactly() {
    let mut desk = Desk::with(&[(1, "Transform: (position: (-2.13, 0.37, 0.21)), Mesh: ()"), YARD[2]]);
    desk.select(&[1]);
    desk.send([Event::Key {
        key: Key::V,
        physical_key: None,
        pressed: true,
        repeat: false,
        modifiers: Modifiers::NONE,
    }]);
    desk.drag_between(vec3(-1.63, 0.87, 0.71), vec3(2.5, 1.0, 0.5));
    assert_eq!(desk.transform(1).position, vec3(2.0, 0.5, 0.0));
}

#[test]
fn things_drop_onto_what_is_under_them_or_onto_the_ground() {
    let mut desk = Desk::with(&[
        (1, "Transform: (position: (3, 5, 0)), Mesh: ()"),
        (2, "Transform: (position: (0, 5, 0)), Mesh: ()"),
        YARD[2],
    ]);
    desk.select(&[1, 2]);
    desk.key(Key::End);
    assert_eq!([1, 2].map(|number| desk.origin(number).y), [1.5, 0.5]);
}

#[test]
fn aligning_and_distributing_go_by_bounds() {
    let places = ["position: (0, 1, 0)", "position: (1, 2, 0), scale: (2, 2, 2)", "position: (9, 3, 0)"]
        .map(|it| format!("Transform: ({it}), Mesh: ()"));
    let mut desk = Desk::with(&[(1, &places[0]), (2, &places[1]), (3, &places[2])]);
    desk.select(&[1, 2, 3]);
    desk.command("Align Y: bottom");
    desk.command("Distribute along X");
    assert_eq!(
        [1, 2, 3].map(|number| desk.origin(number)),
        [vec3(0.0, 1.0, 0.0), vec3(4.5, 1.5, 0.0), vec3(9.0, 1.0, 0.0)]
    );
    desk.click("Position X");
    desk.enter("+=1");
    assert_eq!([1, 2, 3].map(|number| desk.origin(number).x), [1.0, 5.5, 10.0]);
}

#[test]
fn repeating_a_duplicate_and_its_move_makes_a_row() {
    let mut desk = Desk::with(&YARD[2..]);
    desk.select(&[3]);
    desk.ctrl(Key::D);
    desk.click("Position Z");
    desk.enter("-2");
    for _ in 0..2 {
        desk.press(Modifiers::SHIFT, Key::D);
    }
    let last = desk.named("Well 4")[0];
    assert_eq!(desk.editor().world.origin(last), vec3(3.0, 0.5, -6.0));
}

#[test]
fn each_click_stamps_one_and_all_of_an_asset_are_selected_together() {
    let mut desk = with_sign(&YARD[2..]);
    desk.click("sign");
    desk.editor().tools.scatter = [180.0, 0.5];
    desk.click("Stamp");
    for x in [-4.0, -2.0, 0.0] {
        let place = desk.on_screen(vec3(x, 0.0, 3.0));
        desk.click_at(place);
    }
    desk.key(Key::Escape);
    assert_eq!((desk.tree(), desk.steps().len()), ("Well, sign, sign 2, sign 3".into(), 3));
    let turns: Vec<_> = desk
        .workspace()
        .tab
        .document
        .all::<engine_core::level::Transform>()
        .filter(|(it, _)| *it != id(3))
        .map(|(_, it)| it.rotation.y)
        .collect();
    assert!(turns.iter().any(|turn| *turn != turns[0]));
    desk.press(Modifiers::SHIFT, Key::A);
    assert_eq!(desk.selected(), "sign, sign 2, sign 3");
}

#[test]
fn replacing_keeps_the_place_and_the_children() {
    let mut desk = with_sign(YARD);
    desk.select(&[1]);
    let key = Event::Key { key: Key::R, physical_key: None, pressed: true, repeat: false, modifiers: Modifiers::SHIFT };
    desk.send([key, Event::Text("R".into())]);
    desk.enter("sign");
    assert!(desk.workspace().tab.document.component::<Mesh>(id(1)).unwrap().model.is_set());
    assert_eq!((desk.tree(), desk.origin(2)), ("Cart, -Load, Well".into(), vec3(-3.0, 2.5, 0.0)));
}

#[test]
fn isolating_bookmarks_the_split_view_and_statistics_are_not_edits() {
    let mut desk = Desk::with(YARD);
    let start = desk.editor().view.camera_view().position;
    desk.press(Modifiers::SHIFT, Key::F6);
    desk.select(&[3]);
    desk.keys(&[Key::I, Key::F, Key::F3, Key::Num4]);
    assert!(desk.editor().world.level.scene.triangles() == 12 && desk.shows("draw call") && desk.shows("Front"));
    assert_ne!(desk.editor().view.camera_view().position, start);
    desk.keys(&[Key::I, Key::F6]);
    assert_eq!((desk.editor().world.level.scene.triangles(), desk.editor().view.camera_view().position), (36, start));
    assert!(desk.steps().is_empty());
}

#[test]
fn an_emitter_plays_only_while_selected_and_never_dirties_the_level() {
    let mut desk = Desk::with(&[(1, "Transform: (), ParticleEmitter: ()")]);
    let time_after_frames = |desk: &mut Desk| {
        desk.harness.run_steps(3);
        desk.editor().world.level.effects.iter().next().unwrap().1.time()
    };
    let at_rest = time_after_frames(&mut desk);
    assert_eq!(time_after_frames(&mut desk), at_rest);
    desk.select(&[1]);
    assert!(time_after_frames(&mut desk) > at_rest);
    desk.key(Key::Space);
    desk.press(Modifiers::SHIFT, Key::Space);
    assert!(time_after_frames(&mut desk) == 0.0 && !desk.workspace().tab.document.is_dirty());
}

#[test]
fn a_drag_of_the_stamp_fills_a_rectangle_in_one_step_and_q_turns() {
    let sandbox = Sandbox::default();
    fixtures::write_asset(
        &sandbox.project(),
        "slab.level.ron",
        70,
        "Level",
        fixtures::level(&[(1, "Blockout: (size: (2, 0.1, 1))")]),
    );
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[]));
    desk.click("slab");
    desk.keys(&[Key::Y, Key::T, Key::Q]);
    desk.drag_between(Vec3::ZERO, vec3(2.1, 0.0, -2.2));
    let (tops, world) = (desk.editor().world.tops.clone(), &desk.editor().world);
    assert!(world.bounds(&tops).size().abs_diff_eq(vec3(3.0, 0.1, 4.0), 1e-4));
    assert_eq!(desk.steps(), ["Add 6 entities"]);
    desk.click("Move");
    desk.key(Key::Q);
    assert!(desk.editor().world.bounds(&tops).size().abs_diff_eq(vec3(4.0, 0.1, 3.0), 1e-4));
}
