//! The view of what everything collides as.

use egui::{Key, Modifiers};
use engine_core::level::Transform;
use engine_core::work;
use glam::{Vec3, vec3};
use shell::ColliderKind;
use shell::testing::Sandbox;
use viewport::Emphasis;

use super::{corners, with_spire};
use crate::tests::{Desk, id};

impl Desk {
    fn show_colliders(&mut self) {
        self.press(Modifiers::ALT, Key::Num7);
        self.wait_for_shapes();
    }

    fn wait_for_shapes(&mut self) {
        self.settle();
        self.wait_until("the shapes are made", |driver| {
            driver.app().editor.world.collider_view.as_ref().is_some_and(|view| view.waiting() == 0)
        });
    }

    fn shown_bounds(&mut self, number: u32) -> Option<[Vec3; 2]> {
        self.editor().world.shown_scene().bounds_of(id(number)).map(corners)
    }
}

#[test]
fn each_entity_shows_as_its_collider_in_the_colour_of_its_motion() {
    let mut desk = with_spire(&[
        (1, r#"Mesh: (model: "@50"), Collider: (shape: ConvexDecomposition(max_hulls: 2))"#),
        (2, r#"Mesh: (), Movable: ()"#),
        (3, r#"Mesh: (model: "@50"), Collider: (motion: Dynamic)"#),
        (4, r#"Collider: (shape: Sphere(), trigger: true)"#),
        (5, r#"Mesh: (), Collider: (shape: None)"#),
    ]);
    assert_eq!(desk.editor().world.colliders.iter().count(), 0);
    desk.show_colliders();
    for (number, kind) in (1..).zip(ColliderKind::ALL) {
        let color = desk.editor().world.shown_scene().look(id(number)).unwrap().surfaces()[0].base_color;
        desk.select(&[number]);
        let world = &desk.editor().world;
        assert_eq!(world.selected_colliders.of_active(), world.colliders.get(id(number)).map(|shared| &**shared));
        assert_eq!(color.to_array()[..3], egui::Rgba::from(kind.color()).to_array()[..3], "{kind:?}");
    }
    assert_eq!(desk.shown_bounds(5), None);
    desk.select(&[5]);
    assert_eq!(desk.editor().world.shown_scene().emphasis(id(5)), Emphasis::Ghost);
    desk.select(&[2]);
    desk.key(Key::H);
    assert_eq!([desk.shown_bounds(2), desk.shown_bounds(5)], [None; 2]);
    desk.press(Modifiers::ALT, Key::Num1);
    assert!(desk.editor().world.collider_view.is_none());
}

#[test]
fn a_click_selects_by_the_collider_and_edits_show_at_once() {
    let wide = r#"name: "Post", Transform: (), Mesh: (), Collider: (shape: Box(custom: Some((size: (6, 1, 1)))))"#;
    let mut desk = Desk::with(&[(1, wide)]);
    let beside = desk.on_screen(Vec3::X * 2.5);
    desk.click_at(beside);
    assert_eq!(desk.selected(), "");
    desk.show_colliders();
    desk.click_at(beside);
    assert_eq!(desk.selected(), "Post");
    desk.workspace().edit("Move", |tx| tx.update(id(1), |transform: &mut Transform| transform.position.y = 2.0));
    desk.settle();
    assert_eq!(desk.shown_bounds(1), Some([vec3(-3.0, 1.5, -0.5), vec3(3.0, 2.5, 0.5)]));
    desk.key(Key::Delete);
    assert_eq!(desk.shown_bounds(1), None);
}

/// The work of moving one cube, and the draw calls of the picture after it.
fn costs(cubes: u32) -> [usize; 2] {
    let mut desk = Desk::in_sandbox(Sandbox::default(), &fixtures::cubes(cubes, 100));
    desk.select(&[2]);
    desk.key(Key::F);
    desk.show_colliders();
    let before = [work::done(), desk.workspace().services.renderer.stats().draw_calls];
    desk.workspace().edit("Move", |tx| tx.update(id(2), |transform: &mut Transform| transform.position.y = 1.0));
    desk.harness.run_steps(1);
    assert_eq!(desk.shown_bounds(2).unwrap()[0].y, 0.5);
    [work::done() - before[0], desk.workspace().services.renderer.stats().draw_calls - before[1]]
}

#[test]
#[cfg_attr(not(debug_assertions), ignore = "work is counted in debug builds")]
fn an_edit_among_twenty_thousand_pieces_costs_no_more_than_double_that_among_a_thousand() {
    for (small, large) in costs(1000).into_iter().zip(costs(20_000)) {
        assert!(small > 0 && large <= 2 * small, "{small} and {large}");
    }
}
