//! A collider that is set on a model once.

use egui::Key;
use engine_core::level::{BoxSize, Collider, ColliderShape};
use engine_core::model::ModelSettings;
use glam::{Vec3, vec3};
use shell::testing::Sandbox;

use super::{SPIRE, with_spire};
use crate::tests::Desk;

const PLAIN: &str = r#"name: "Far", Transform: (position: (5, 0, 0)), Mesh: (model: "@50")"#;

fn model_collider(desk: &mut Desk) -> Option<Collider> {
    let workspace = desk.workspace();
    let model = workspace.catalog().at("spire.obj").unwrap().id;
    workspace.project.import_settings::<ModelSettings>(model).unwrap().collider
}

#[test]
fn a_placement_gives_its_collider_to_its_model_in_one_step() {
    let near = r#"name: "Near", Mesh: (model: "@50"), Collider: (shape: Box(), motion: Dynamic)"#;
    let mut desk = with_spire(&[(1, near), (2, PLAIN)]);
    let own = desk.collider(1);
    desk.select(&[1]);
    desk.command("Use the collider for every placement");
    assert_eq!((model_collider(&mut desk), desk.collider(1)), (own.clone(), None));
    assert_eq!(desk.steps().len(), 1);
    desk.select(&[2]);
    desk.wait_until("the other has it", |driver| driver.shows("Collides as its model's box · dynamic"));
    desk.wait_for_outline(2, [vec3(-1.0, 0.0, -1.0), vec3(1.0, 3.0, 1.0)]);

    desk.command("Collide as a sphere");
    assert!(desk.shows("Collides as its own sphere · dynamic"));
    desk.ctrl(Key::Z);
    desk.ctrl(Key::Z);
    assert_eq!((model_collider(&mut desk), desk.collider(1)), (None, own));
    desk.wait_until("the other has lost it", |driver| driver.shows("Collides as its triangles"));
}

#[test]
fn the_import_settings_fit_a_collider_and_the_preview_shows_it() {
    let mut desk = with_spire(&[(1, r#"Mesh: (model: "@50"), Collider: (shape: Box())"#)]);
    desk.select(&[1]);
    desk.command("Use the collider for every placement");
    desk.command("Edit the model's collider");
    desk.wait_until("it is outlined", |driver| driver.shows("The outline of a static collider"));
    let settings = desk.place_of("Folder: /");
    desk.move_to(settings);
    let unit = egui::MouseWheelUnit::Point;
    let delta = settings - desk.place_of("Fit");
    desk.send([egui::Event::MouseWheel { unit, delta, phase: egui::TouchPhase::Move, modifiers: Default::default() }]);
    desk.harness.run_steps(30);
    desk.click("Fit");
    let fitted = BoxSize { offset: Vec3::Y * 1.5, rotation: Vec3::ZERO, size: vec3(2.0, 3.0, 2.0) };
    assert_eq!(model_collider(&mut desk).unwrap().shape, ColliderShape::Box { custom: Some(fitted) });
}

#[test]
fn meshes_named_for_collision_are_outlined_in_the_level_and_in_the_preview() {
    let sandbox = Sandbox::default();
    let hull = "o UCX_Spire\nv 0 0 0\nv 4 0 0\nv 0 4 0\nv 0 0 4\nf 6 8 7\nf 6 7 9\nf 6 9 8\nf 7 8 9\n";
    sandbox.write("spire.obj", format!("{SPIRE}{hull}"));
    let handle =
        format!(r#"(id: "{}", path: "spire.obj", kind: Model, settings: (collision_names: true))"#, fixtures::id(50));
    sandbox.write("spire.obj.handle", handle);
    let mut desk = Desk::in_sandbox(sandbox, &fixtures::level(&[(1, PLAIN)]));
    desk.select(&[1]);
    assert!(desk.shows("Collides as its model's named meshes"));
    desk.wait_for_outline(1, [Vec3::ZERO, Vec3::splat(4.0)]);
    desk.command("Edit the model's collider");
    desk.wait_until("it is outlined", |driver| driver.shows("The outline of a static collider"));
}
