use egui::{Event, Key};
use engine_core::level::Transform;
use glam::{Vec3, vec3};
use shell::Editor;
use shell::testing::Sandbox;

use super::{Desk, YARD};
use crate::LevelEditor;

#[test]
fn a_child_selected_with_its_parent_is_duplicated_and_deleted_once() {
    let mut desk = Desk::with(YARD);
    desk.select(&[1, 2]);
    desk.ctrl(Key::D);
    assert_eq!((desk.tree(), desk.selected()), ("Cart, -Load, Cart 2, -Load, Well".into(), "Cart 2".into()));
    desk.select(&[1, 2]);
    desk.key(Key::Delete);
    assert_eq!((desk.tree(), desk.selected()), ("Cart 2, -Load, Well".into(), String::new()));
    assert_eq!(desk.steps(), ["Duplicate Cart", "Delete Cart"]);
}

#[test]
fn undo_restores_the_old_place_from_any_panel_and_leaves_no_stale_selection() {
    let mut desk = Desk::with(YARD);
    for last_used in ["Well", "Delete Cart", "yard", "3D view"] {
        desk.select(&[1]);
        desk.key(Key::Delete);
        desk.click(last_used);
        desk.ctrl(Key::Z);
        assert_eq!(desk.tree(), "Cart, -Load, Well", "{last_used}");
    }
    desk.command("Sphere");
    assert_eq!(desk.selected(), "Sphere");
    desk.ctrl(Key::Z);
    assert!(desk.workspace().tab.selection.active().is_none() && desk.shows("Select something"));
}

#[test]
fn grouping_and_ungrouping_move_nothing() {
    let mut desk = Desk::with(YARD);
    let origins = [2, 3].map(|number| desk.origin(number));
    desk.select(&[2, 3]);
    desk.ctrl(Key::G);
    assert_eq!(
        (desk.tree(), [2, 3].map(|number| desk.origin(number))),
        ("Cart, -Group, --Load, --Well".into(), origins)
    );
    desk.command("Ungroup");
    assert_eq!((desk.tree(), [2, 3].map(|number| desk.origin(number))), ("Cart, -Load, -Well".into(), origins));
}

#[test]
fn what_is_copied_pastes_at_its_place_in_the_world_and_other_text_is_refused() {
    let mut desk = Desk::with(YARD);
    desk.select(&[2]);
    let text = desk.copy();
    desk.send([Event::Paste(text)]);
    let pasted = desk.workspace().tab.selection.active().unwrap();
    assert_eq!(
        (desk.tree(), desk.editor().world.origin(pasted)),
        ("Cart, -Load, Well, Load".into(), vec3(-3.0, 2.5, 0.0))
    );
    desk.send([Event::Paste("Transform: (scale: (2, 2, 2))".into())]);
    assert_eq!(desk.workspace().tab.document.component::<Transform>(pasted).unwrap().scale, Vec3::splat(2.0));
    desk.send([Event::Paste("Dear diary: hello".into())]);
    assert!(desk.shows("holds no entities") && desk.steps().len() == 2);
}

#[test]
fn a_dropped_file_is_imported_and_dragged_onto_the_surface_under_the_pointer() {
    let mut desk = Desk::with(YARD);
    let source =
        fixtures::write(&desk.sandbox.outside("downloads"), "sign.gltf", fixtures::square([1.0; 3]).to_string());
    desk.drop_files(&[source]);
    let (row, top_of_well, away) =
        (desk.place_of("sign"), desk.on_screen(vec3(3.0, 1.0, 0.0)), desk.place_of("As opened"));
    desk.drag(row, top_of_well);
    assert_eq!(desk.tree(), "Cart, -Load, Well, sign");
    desk.move_to(away);
    desk.release();
    assert_eq!((desk.tree(), desk.steps().len()), ("Cart, -Load, Well".into(), 0));

    desk.drag(row, top_of_well + egui::vec2(0.0, 90.0));
    desk.move_to(top_of_well);
    desk.release();
    let placed = desk.workspace().tab.selection.active().unwrap();
    // It stands on the well, and its origin is in its middle.
    assert!(desk.editor().world.origin(placed).abs_diff_eq(vec3(3.0, 1.5, 0.0), 0.05));
    assert_eq!((desk.selected(), desk.steps()), ("sign".into(), vec!["Add sign".to_owned()]));
}

#[test]
fn a_missing_or_broken_model_shows_a_placeholder_and_a_problem_and_keeps_its_reference() {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "bad.glb", 51, "Model", "glTF");
    let text = fixtures::level(&[
        (1, r#"name: "A", Transform: (), Mesh: (model: "@50#mesh/Door")"#),
        (2, r#"name: "B", Transform: (position: (3, 0, 0)), Mesh: (model: "@51")"#),
    ]);
    let table = format!("\"{}\": \"kit/gone.glb\"", fixtures::id(50));
    let mut desk = Desk::in_sandbox(sandbox, &text.replace("records:", &format!("assets: {{{table}}}, records:")));
    desk.click("Problems");
    assert!(desk.shows("Mesh.model: kit/gone.glb is missing") && desk.shows("bad.glb: the file is cut off"));
    desk.click_on(2);
    assert_eq!(desk.selected(), "B");
    desk.click_on(1);
    desk.click("Scale X");
    desk.enter("-1");
    let saved = desk.saved();
    assert!(
        [&table, &format!("{}#mesh/Door", fixtures::id(50)), "scale: (-1.0, 1.0, 1.0)"]
            .iter()
            .all(|kept| saved.contains(kept)),
        "{saved}"
    );
    assert!(["00000000", "::", "AssetRef", "MaterialSlots", "Vec3"].iter().all(|clutter| !desk.shows(clutter)));
}

#[test]
fn a_camera_is_previewed_and_looked_through_without_an_edit() {
    let mut desk = Desk::with(&[(1, "Transform: (position: (1, 2, 3)), Camera: ()")]);
    desk.click_on(1);
    desk.click("Camera preview");
    assert_eq!(desk.editor().view.camera_view().position, vec3(1.0, 2.0, 3.0));
    desk.key(Key::Num0);
    assert!(desk.editor().view.camera_view().position != vec3(1.0, 2.0, 3.0) && desk.steps().is_empty());
}

#[test]
fn every_action_has_a_label_and_keys_of_its_own_and_runs() {
    let mut desk = Desk::with(YARD);
    assert_eq!(desk.clashing_actions(), [""; 0]);
    let original = desk.workspace().tab.document.to_ron();
    for action in LevelEditor::actions() {
        desk.select(&[3, 2]);
        desk.workspace().window.run(action.id());
        desk.settle();
        desk.key(Key::Escape);
        desk.workspace().tab.document.go_to(0);
    }
    assert_eq!(desk.workspace().tab.document.to_ron(), original);
}

#[test]
fn what_is_locked_cannot_be_deleted_even_with_its_parent() {
    let mut desk = Desk::with(YARD);
    desk.select(&[2]);
    desk.key(Key::L);
    assert!(desk.shows("Locked."));
    desk.select(&[1]);
    desk.key(Key::Delete);
    assert!(desk.shows("Load is locked") && desk.tree() == "Cart, -Load, Well");
}

#[test]
fn a_group_stands_on_one_of_its_members() {
    let mut desk = Desk::with(YARD);
    desk.select(&[1, 3]);
    desk.ctrl(Key::G);
    let group = desk.workspace().tab.selection.active().unwrap();
    assert_eq!(desk.editor().world.origin(group), desk.origin(1));
}

#[test]
fn a_model_found_by_search_is_dragged_in_and_the_keys_go_to_the_level() {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "kit/sign.gltf", 7, "Model", fixtures::square([1.0; 3]).to_string());
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[]));
    desk.click("Search assets");
    desk.type_text("sign");
    let (from, to) = (desk.place_of("sign"), desk.on_screen(Vec3::ZERO));
    desk.drag(from, to);
    desk.release();
    assert_eq!(desk.tree(), "sign");
    desk.key(Key::Delete);
    assert!(desk.tree().is_empty() && desk.sandbox.project().join("kit/sign.gltf").exists());
}

#[test]
fn a_selected_character_plays_and_what_it_holds_follows_its_joint() {
    let sandbox = Sandbox::default();
    fixtures::write_asset(&sandbox.project(), "walker.gltf", 90, "Model", fixtures::walker().to_string());
    fixtures::write_asset(&sandbox.project(), "walker.anim.ron", 93, "Graph", fixtures::graph(&[(1, "plays walk")]));
    let records = [
        (1, r#"Mesh: (model: "@90"), Animator: (graph: "@93")"#),
        (2, r#"parent: "@1", Transform: (position: (0, 1, 0)), Attachment: (joint: "hand")"#),
    ];
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&records));
    assert_eq!(desk.origin(2), Vec3::Y);
    assert!(desk.problems().iter().all(|problem| problem.ends_with("nothing uses this parameter")));
    desk.select(&[1]);
    desk.harness.run_steps(10);
    let (held, shown) = (desk.origin(2), desk.editor().world.level.scene.bounds_of(super::id(1)).unwrap().center());
    assert!(held.x > 0.1 && held.abs_diff_eq(shown + Vec3::Y, 1e-5) && !desk.workspace().tab.document.is_dirty());
}

#[test]
fn no_tools_options_widen_the_viewport() {
    let mut desk = Desk::with(&[]);
    let before = desk.editor().view.placement.rect;
    for entry in crate::tools::TOOLS.iter().filter(|entry| entry.button.is_some()) {
        desk.editor().tools.tool = Some(entry.id);
        desk.move_to(before.center());
        desk.settle();
        assert_eq!(desk.editor().view.placement.rect, before);
    }
}
