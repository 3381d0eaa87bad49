//! Work follows the change and not the level, by the count of records and objects that are looked at.

use std::sync::Arc;

use authoring::{EditError, Transaction};
use egui::Key;
use engine_core::level::{Brush, Transform};
use engine_core::work;
use glam::Vec3;
use shell::testing::Sandbox;

use super::{Desk, id};
use crate::ops::Spot;

type Step = (&'static str, fn(&mut Desk));

/// What each of a few small things costs, with the outliner, the inspector and the viewport all showing.
fn costs(cubes: u32, group: u32) -> Vec<(&'static str, usize)> {
    let mut desk = Desk::in_sandbox(Sandbox::default(), &fixtures::cubes(cubes, group));
    desk.select(&[2]);
    desk.key(Key::F);
    let steps: [Step; 7] = [
        ("a frame", |_| ()),
        ("a pick", |desk| desk.click_on(2)),
        ("renaming", |desk| _ = desk.workspace().edit("Rename", |tx| tx.change(id(2), |it| it.with_name("Box")))),
        ("moving", |desk| {
            _ = desk.workspace().edit("Move", |tx| tx.update(id(2), |it: &mut Transform| it.position += Vec3::Y))
        }),
        ("reparenting", |desk| {
            let app = desk.app();
            crate::commands::edit::move_to(&mut app.workspace, &app.editor.world, &[id(2)], Spot::Inside(Some(id(3))));
        }),
        ("deleting", |desk| desk.key(Key::Delete)),
        ("undoing", |desk| desk.ctrl(Key::Z)),
    ];
    let cost = |(name, step): Step| {
        let before = work::done();
        step(&mut desk);
        desk.harness.run_steps(2);
        (name, work::done() - before)
    };
    let all = steps.into_iter().map(cost).collect();
    assert_eq!(desk.steps(), ["Rename", "Move", "Reparent Box"]);
    all
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "work is counted in debug builds")]
fn one_edit_a_pick_and_a_frame_cost_no_more_than_double_in_a_level_a_hundred_times_as_large() {
    for group in [100, 0] {
        for ((name, small), (_, large)) in costs(1000, group).into_iter().zip(costs(100_000, group)) {
            assert!(small > 0 && large <= 2 * small, "{name} in groups of {group}: {small} and {large}");
        }
    }
}

/// What a step of dragging a face of a wall costs, and one of dragging the live cut in it.
fn brush_costs(brushes: u32) -> [usize; 2] {
    let mut desk = Desk::in_sandbox(Sandbox::default(), &fixtures::brush_rooms(brushes));
    let wall = fixtures::inner_room(brushes) + 1;
    let cut = wall + 3;
    desk.select(&[cut]);
    desk.key(Key::F);
    let push = |brush: &mut Brush| *brush = brush.with_solid(&brush.solid().unwrap().move_faces(&[4], 0.1).unwrap());
    let slide = |transform: &mut Transform| transform.position.x += 0.25;
    let mut cost = |edit: &dyn Fn(&mut Transaction) -> Result<(), EditError>| {
        let look = desk.editor().world.level.scene.look(id(wall)).cloned().unwrap();
        let before = work::done();
        desk.workspace().edit("Drag", edit).unwrap();
        desk.harness.run_steps(2);
        let cost = work::done() - before;
        assert!(!Arc::ptr_eq(&look, desk.editor().world.level.scene.look(id(wall)).unwrap()));
        cost
    };
    [cost(&|tx| tx.update(id(wall), push)), cost(&|tx| tx.update(id(cut), slide))]
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "work is counted in debug builds")]
fn dragging_a_face_or_a_live_cut_costs_no_more_than_double_among_a_hundred_times_as_many_brushes() {
    for (small, large) in brush_costs(500).into_iter().zip(brush_costs(50_000)) {
        assert!(small > 0 && large <= 2 * small, "{small} and {large}");
    }
}
