//! Work follows the change and not the level, by the count of records and objects that are looked at.

use egui::Key;
use engine_core::level::Transform;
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
