//! Brushes and patches in the inspector, and triggers.

use engine_core::Reflect;
use engine_core::level::{BrushRole, Patch};
use fixtures::level;

use super::*;

/// Hurts whoever is inside.
#[derive(Default, Reflect)]
struct Hazard {
    damage: f32,
}

#[test]
fn the_inspector_sums_up_a_brush_and_sets_all_its_materials() {
    let mut desk = desk_with(&corner());
    desk.select(&[FLOOR]);
    assert!(desk.shows("6 × 0.5 × 6 m") && desk.shows("18 m³") && !desk.shows("Plane"));
    desk.click("Material");
    desk.enter("plank");
    assert_eq!((desk.faces_wearing(PLANK).len(), desk.steps().len()), (6, 1));
    assert_near(desk.uv_at(FLOOR, TOP, [1.0, 0.0, 2.0]), [1.0, 1.0]);
    desk.click("Select its faces  (Shift+G): 6 faces");
    assert!(desk.selected_faces().len() == 6 && desk.shows("UV view"));
}

#[test]
fn a_brush_or_a_patch_that_was_added_as_a_component_can_be_given_a_shape() {
    let mut desk = desk_with(&[(1, "Transform: (), Brush: ()".into()), (2, "Transform: (), Patch: ()".into())]);
    desk.select(&[1]);
    desk.click("Make it a box");
    assert!(desk.shows("1 × 1 × 1 m"));
    desk.select(&[2]);
    desk.click("Make it a flat sheet");
    let mesh = desk.workspace().tab.document.component::<Patch>(id(2)).unwrap().mesh().unwrap();
    assert!(desk.shows("3 × 3") && mesh.normals[0].abs_diff_eq(DVec3::Y, 1e-9));
}

#[test]
fn a_patch_has_a_handle_on_each_point_and_takes_a_dropped_texture() {
    let point = |index: i32| format!("(position: ({}, 0.00001, {})),", index % 3 * 2 - 2, 2 - index / 3 * 2);
    let points: String = (0..9).map(point).collect();
    let mut desk = desk_with(&[(1, format!("Transform: (), Patch: (columns: 3, points: [{points}])"))]);
    desk.select(&[1]);
    desk.key(Key::Y);
    desk.drag_between(vec3(2.0, 0.0, 2.0), vec3(3.0, 0.0, 4.0));
    let [from, to] = [desk.place_of("moss"), desk.on_screen(vec3(-1.0, 0.0, -1.0))];
    desk.drag(from, to);
    desk.release();
    let patch = desk.workspace().tab.document.component::<Patch>(id(1)).unwrap();
    assert_eq!((patch.points[2].position, patch.material), (DVec3::new(3.0, 0.00001, 4.0), asset(MOSS)));
    assert_eq!(desk.steps().len(), 2);
}

#[test]
fn a_brush_becomes_a_trigger_for_a_declared_component_in_one_step() {
    let sandbox = Sandbox::default();
    let declared = engine_core::declared::document(&[Hazard::schema()]).to_ron();
    write_asset(&sandbox.project(), "game.components.ron", 60, "Components", declared);
    let mut desk = Desk::in_sandbox(sandbox, &level(&borrowed(&corner())));
    desk.select(&[SIDE]);
    desk.command("Make the brush a trigger");
    desk.enter("Hazard");
    let record = desk.workspace().tab.document.record(id(SIDE)).unwrap();
    assert!(record.get("Hazard").is_some() && record.component::<Brush>().unwrap().role == BrushRole::Trigger);
    assert_eq!(desk.steps(), ["Make a trigger of Side"]);
}
