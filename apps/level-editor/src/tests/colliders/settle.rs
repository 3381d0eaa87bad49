//! Dropping the selection by physics.

use egui::{Key, Modifiers};
use engine_core::level::Transform;
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::with_spire;
use crate::tests::{Desk, id};

const FLOOR: (u32, &str) = (99, r#"name: "Floor", Transform: (position: (0, -1, 0)), Blockout: (size: (30, 1, 30))"#);
const CRATE: &str = r#"name: "Crate", Transform: (position: (1.234, 3, 0), rotation: (0, 17.5, 0)), Mesh: ()"#;

impl Desk {
    fn drop_by_physics(&mut self, numbers: &[u32]) {
        self.select(numbers);
        self.press(Modifiers::SHIFT, Key::End);
    }

    /// Starts Settle, and runs no frame.
    fn begin_to_drop(&mut self, numbers: &[u32]) {
        self.select(numbers);
        let app = self.app();
        app.editor.settle(&mut app.workspace);
    }

    /// Of the vertices that are drawn at or below an entity.
    fn lowest(&mut self, number: u32) -> f32 {
        let world = &self.editor().world;
        let bottom =
            |id| Some(world.level.scene.look(id)?.figure().exact_bounds(&world.hierarchy.world_from_local(id)).min.y);
        world.hierarchy.with_descendants(&[id(number)]).into_iter().filter_map(bottom).fold(f32::MAX, f32::min)
    }

    fn assert_on_the_floor(&mut self, number: u32) {
        let lowest = self.lowest(number);
        assert!(lowest.abs() < 0.006, "{number} is at {lowest}");
    }
}

#[test]
fn what_falls_straight_keeps_every_number_but_its_height_and_stays_there() {
    let mut desk = Desk::with(&[FLOOR, (1, CRATE)]);
    let before = desk.transform(1);
    desk.drop_by_physics(&[1]);
    assert_eq!(desk.transform(1), Transform { position: vec3(1.234, 0.5, 0.0), ..before });
    desk.drop_by_physics(&[1]);
    assert_eq!(desk.steps(), ["Settle Crate"]);
    desk.ctrl(Key::Z);
    assert_eq!(desk.transform(1), before);
}

#[test]
fn copies_in_one_place_become_a_heap_in_one_step_with_their_scale_untouched() {
    let spire = r#"Transform: (position: (0, 2, 0), scale: (0.3, 0.21, -0.3)), Mesh: (model: "@50")"#;
    let records: Vec<_> = (1..=8).map(|number| (number, spire)).chain([FLOOR]).collect();
    let mut desk = with_spire(&records);
    desk.drop_by_physics(&[1, 2, 3, 4, 5, 6, 7, 8]);
    assert_eq!(desk.steps(), ["Settle 8 entities"]);
    for number in 1..=8 {
        let transform = desk.transform(number);
        assert_eq!(transform.scale, vec3(0.3, 0.21, -0.3));
        assert!((-0.006..1.0).contains(&desk.lowest(number)), "{transform:?}");
        assert_eq!(transform.rotation, transform.rotation.map(|degrees| format!("{degrees:.2}").parse().unwrap()));
        assert_eq!(transform.position, transform.position.map(|metres| format!("{metres:.3}").parse().unwrap()));
        for other in 1..number {
            assert!(desk.transform(other).position.distance(transform.position) > 0.05);
        }
    }
}

#[test]
fn a_group_and_a_prefab_instance_each_fall_as_one_body() {
    let sandbox = Sandbox::default();
    let bench =
        [(1, r#"Transform: (position: (-1, 0, 0)), Mesh: ()"#), (2, r#"Transform: (position: (1, 1, 0)), Mesh: ()"#)];
    fixtures::write_asset(&sandbox.project(), "bench.level.ron", 50, "Level", fixtures::level(&bench));
    let level = fixtures::level(&[
        FLOOR,
        (1, r#"name: "Group", Transform: (position: (0, 3, 0))"#),
        (2, r#"parent: "@1", Transform: (position: (-1, 0, 0)), Mesh: ()"#),
        (3, r#"parent: "@1", Transform: (position: (1, 1, 0)), Mesh: ()"#),
        (4, r#"name: "Bench", Transform: (position: (0, 3, 6)), Prefab: (level: "@50")"#),
    ]);
    let mut desk = Desk::in_sandbox(sandbox, &level);
    desk.drop_by_physics(&[1, 4]);
    for number in [1, 4] {
        desk.assert_on_the_floor(number);
        assert!(desk.transform(number).rotation.z < -15.0, "{:?}", desk.transform(number));
    }
    desk.assert_on_the_floor(3);
    assert_eq!(desk.transform(3), Transform::at(vec3(1.0, 1.0, 0.0)));
    assert!(!desk.saved().contains("overrides"));
}

#[test]
fn children_of_turned_and_scaled_parents_land_on_the_floor() {
    let mut desk = Desk::with(&[
        FLOOR,
        (1, r#"Transform: (position: (-6, 4, 0), rotation: (20, 40, 10), scale: (50, 50, 50))"#),
        (2, r#"parent: "@1", Transform: (scale: (0.02, 0.02, 0.02)), Mesh: ()"#),
        (3, r#"Transform: (position: (6, 4, 0), rotation: (0, 0, 30), scale: (1, 2, 1))"#),
        (4, r#"parent: "@3", Transform: (), Mesh: ()"#),
    ]);
    desk.drop_by_physics(&[2, 4]);
    desk.assert_on_the_floor(2);
    desk.assert_on_the_floor(4);
    assert!((desk.origin(2).y - 0.5).abs() < 0.006);
    assert_eq!([desk.transform(2).scale, desk.transform(4).scale], [Vec3::splat(0.02), Vec3::ONE]);
    assert!(desk.shows("Shear cannot be stored"));
}

#[test]
fn what_cannot_fall_or_land_stays_and_is_named() {
    let mut desk = Desk::with(&[
        FLOOR,
        (1, r#"name: "Grass", Transform: (position: (0, 6, 0)), Mesh: (), Collider: (shape: None)"#),
        (2, r#"name: "Stray", Transform: (position: (90, 3, 0)), Mesh: ()"#),
        (3, r#"name: "Lamp", Transform: (position: (5, 3, 0)), Light: ()"#),
        (4, r#"name: "Shelf", Transform: (position: (0, 1, 0)), Blockout: (size: (3, 1, 3))"#),
        (5, r#"name: "Roof", Transform: (position: (0, 4, 0)), Blockout: (size: (3, 1, 3))"#),
    ]);
    desk.editor().world.set_locked(id(4), true);
    desk.editor().world.set_hidden(id(5), true);
    desk.drop_by_physics(&[1, 2, 3, 4]);
    assert_eq!([1, 2, 3, 4].map(|number| desk.transform(number).position.y), [2.5, 3.0, 3.0, 1.0]);
    for notice in ["Nothing to land on, so not moved: Stray", "No shape to drop: Lamp", "so not dropped: Shelf"] {
        assert!(desk.shows(notice), "{notice}");
    }
}

#[test]
fn an_edit_made_meanwhile_is_kept_and_a_drag_is_not_cut_short() {
    let other = r#"name: "Other", Transform: (position: (5, 3, 0)), Mesh: ()"#;
    let mut desk = Desk::with(&[FLOOR, (1, CRATE), (2, other)]);
    desk.begin_to_drop(&[1, 2]);
    desk.workspace().edit("Move", |tx| tx.update(id(2), |transform: &mut Transform| transform.position.x = 7.0));
    desk.settle();
    assert_eq!([desk.transform(1).position.y, desk.transform(2).position.y], [0.5, 3.0]);
    assert!(desk.shows("Edited meanwhile, so not moved: Other"));

    desk.select(&[2]);
    let field = desk.place_of("Scale X");
    desk.drag(field, field + egui::vec2(20.0, 0.0));
    let app = desk.app();
    app.editor.settle(&mut app.workspace);
    desk.settle();
    assert!(desk.workspace().tab.document.has_gesture() && desk.transform(2).position.y == 3.0);
    desk.release();
    assert_eq!(desk.steps(), ["Move", "Settle Crate", "Change scale", "Settle Other"]);
}

#[test]
fn cancelling_leaves_everything_where_it_was() {
    // Far more than can come to rest within a few frames.
    let count = 2000;
    let ball = r#"Transform: (position: (0, 3, 0)), Mesh: (shape: Sphere)"#;
    let records: Vec<_> = (100..100 + count).map(|number| (number, ball)).chain([FLOOR]).collect();
    let mut desk = Desk::with(&records);
    desk.workspace().services.renderer.quality = viewport::Quality::Low;
    desk.editor().view.camera_mut().target.y = 500.0;
    desk.begin_to_drop(&Vec::from_iter(100..100 + count));
    desk.harness.run_steps(2);
    let cancel = desk.place_of("Cancel: Settling");
    desk.rush(shell::testing::click(cancel));
    desk.settle();
    assert!(desk.shows("Settling was cancelled") && desk.steps().is_empty());
    assert!(!desk.editor().settling.is_under_way());
}
