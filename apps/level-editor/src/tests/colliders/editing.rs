//! The Collision menu, the inspector and the handles.

use egui::Key;
use engine_core::level::{BoxSize, CapsuleSize, Collider, ColliderMotion, ColliderShape, SphereSize};
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::with_spire;
use crate::tests::tools::Bench;
use crate::tests::{Desk, id};

const SPIRE: &str = r#"name: "Spire", Transform: (), Mesh: (model: "@50")"#;

fn own_box(offset: Vec3, size: Vec3) -> ColliderShape {
    ColliderShape::Box { custom: Some(BoxSize { offset, rotation: Vec3::ZERO, size }) }
}

#[test]
fn a_whole_selection_gets_fitted_colliders_in_one_step_and_a_group_stands_for_its_members() {
    let mut desk = with_spire(&[
        (1, SPIRE),
        (2, r#"name: "Fence", Transform: (position: (9, 0, 0))"#),
        (3, r#"parent: "@2", Transform: (position: (-2, 0, 0)), Mesh: ()"#),
        (4, r#"parent: "@2", Transform: (position: (2, 0, 0)), Mesh: ()"#),
        (5, r#"name: "Lamp", Light: ()"#),
    ]);
    desk.select(&[1, 2, 3, 5]);
    desk.command("Collide as a box");
    assert_eq!(desk.steps(), ["Set the collider of 2 entities"]);
    assert_eq!([1, 2, 3, 5].map(|number| desk.collider(number).is_some()), [true, true, false, false]);
    desk.wait_for_outline(1, [vec3(-1.0, 0.0, -1.0), vec3(1.0, 3.0, 1.0)]);
    desk.wait_for_outline(2, [vec3(-2.5, -0.5, -0.5), vec3(2.5, 0.5, 0.5)]);
    desk.select(&[3]);
    assert!(desk.shows("Collides as part of the box of Fence"));
    desk.select(&[5]);
    assert!(!desk.shows("Collides"));
    desk.ctrl(Key::Z);
    assert_eq!((desk.collider(1), desk.collider(2)), (None, None));
}

#[test]
fn the_inspector_tells_where_a_collider_comes_from_and_fits_it_in_one_click() {
    let mut desk = with_spire(&[(1, SPIRE)]);
    desk.select(&[1]);
    desk.click("Collides as its triangles · static");
    desk.click("Collide as a box");
    assert!(desk.shows("Collides as its own box · static") && !desk.shows("Size X"));
    desk.click("Fit");
    assert_eq!(desk.collider(1).unwrap().shape, own_box(Vec3::Y * 1.5, vec3(2.0, 3.0, 2.0)));
    desk.click("Size X");
    desk.enter("5");
    desk.wait_for_outline(1, [vec3(-2.5, 0.0, -1.0), vec3(2.5, 3.0, 1.0)]);
    desk.click("Keep fitted");
    assert_eq!(desk.collider(1).unwrap().shape, ColliderShape::Box { custom: None });
    assert_eq!(desk.steps().len(), 4);
}

#[test]
fn only_the_fields_that_count_are_shown_and_layers_come_from_the_project() {
    let sandbox = Sandbox::default();
    sandbox.write("project.ron", r#"(collision_layers: ["Shots", "Debris"])"#);
    let level = fixtures::level(&[
        (1, r#"Collider: (shape: Sphere(), motion: Dynamic)"#),
        (2, r#"Collider: (shape: Sphere(), trigger: true)"#),
        (3, r#"Collider: (shape: None)"#),
        (4, r#"Collider: (shape: Sphere())"#),
    ]);
    let mut desk = Desk::in_sandbox(sandbox, &level);
    let expected = [(1, [true, true, true]), (2, [false, false, true]), (3, [false; 3]), (4, [false, true, true])];
    for (number, shown) in expected {
        desk.select(&[number]);
        assert_eq!(["By volume", "Friction", "Ignores"].map(|label| desk.shows(label)), shown, "{number}");
    }
    desk.click("Layer");
    desk.click("Debris");
    desk.click("Ignores");
    desk.click("Shots");
    let collider = desk.collider(4).unwrap();
    assert_eq!((collider.layer.name(), collider.ignores[0].name()), ("Debris", "Shots"));
    assert_eq!(collider.motion, ColliderMotion::Auto);
}

#[test]
fn a_trigger_volume_stands_on_the_ground_and_keeps_its_room_as_a_sphere() {
    let mut desk = Desk::with(&[]);
    desk.command("Trigger volume");
    assert!(desk.shows("Collides as its own box · trigger"));
    desk.command("Fit the collider");
    assert!(desk.shows("only to geometry"));
    desk.command("Collide as a sphere");
    let (_, collider) = desk.workspace().tab.document.all::<Collider>().next().unwrap();
    assert_eq!(collider.shape, ColliderShape::Sphere { custom: Some(SphereSize { offset: Vec3::Y, radius: 1.0 }) });
    assert!(collider.trigger);
}

#[test]
fn dragging_a_fitted_box_gives_it_a_size_of_its_own() {
    let mut desk = with_spire(&[(1, r#"Transform: (), Mesh: (model: "@50"), Collider: (shape: Box())"#)]);
    *desk.editor().view.camera_mut() = viewport::OrbitCamera { distance: 10.0, ..Default::default() };
    desk.editor().tools.snaps = true;
    desk.select(&[1]);
    desk.drag_between(vec3(1.0, 1.5, 0.0), vec3(2.1, 1.5, 0.0));
    assert_eq!(desk.collider(1).unwrap().shape, own_box(vec3(0.5, 1.5, 0.0), vec3(3.0, 3.0, 2.0)));
    assert_eq!((desk.steps().len(), desk.transform(1).position), (1, Vec3::ZERO));
}

/// Drags a handle of the first entity by rays, and returns its shape then.
fn dragged(components: &str, from: Vec3, to: Vec3) -> ColliderShape {
    let mut bench = Bench::new(&[(1, components)], None);
    bench.drag(from, to);
    bench.release();
    assert_eq!(bench.steps(), 1);
    bench.host.document.component::<Collider>(id(1)).unwrap().shape
}

#[test]
fn handles_follow_the_shape_and_the_entity_when_those_are_turned_and_scaled() {
    let turned =
        "Transform: (scale: (2, 2, 2)), Collider: (shape: Box(custom: Some((rotation: (0, 90, 0), size: (1, 1, 2)))))";
    let wider = BoxSize { offset: Vec3::X * 0.5, rotation: Vec3::Y * 90.0, size: vec3(1.0, 1.0, 3.0) };
    assert_eq!(dragged(turned, Vec3::X * 2.0, Vec3::X * 4.1), ColliderShape::Box { custom: Some(wider) });

    let sphere = "Transform: (), Collider: (shape: Sphere(custom: Some((offset: (0, 2, 0), radius: 1))))";
    let own = |offset, radius| ColliderShape::Sphere { custom: Some(SphereSize { offset, radius }) };
    assert_eq!(dragged(sphere, vec3(1.0, 2.0, 0.0), vec3(2.1, 2.0, 0.0)), own(Vec3::Y * 2.0, 2.0));
    assert_eq!(dragged(sphere, Vec3::Y * 2.0, vec3(3.1, 2.0, 0.0)), own(vec3(3.0, 2.0, 0.0), 1.0));

    let capsule =
        "Transform: (), Collider: (shape: Capsule(custom: Some((offset: (0, 1, 0), radius: 0.5, height: 2))))";
    let taller = CapsuleSize { offset: Vec3::Y * 1.5, rotation: Vec3::ZERO, radius: 0.5, height: 3.0 };
    assert_eq!(dragged(capsule, Vec3::Y * 2.0, Vec3::Y * 3.1), ColliderShape::Capsule { custom: Some(taller) });
    let shortest = CapsuleSize { offset: Vec3::Y * 0.5, height: 1.0, ..taller };
    assert_eq!(dragged(capsule, Vec3::Y * 2.0, Vec3::NEG_Y), ColliderShape::Capsule { custom: Some(shortest) });
}
