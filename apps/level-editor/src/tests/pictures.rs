//! What new things start with, and saving pictures.

use engine_core::level::{Environment, ParticleEmitter};
use shell::testing::{Driver, Sandbox};

use super::Desk;
use crate::LevelEditor;

#[test]
fn new_levels_and_new_environments_have_effects_and_saved_ones_gain_none() {
    let sandbox = Sandbox::default();
    let mut driver = Driver::<LevelEditor>::start(&sandbox, None);
    let document = &driver.workspace().tab.document;
    assert!(Environment::of(document) == Some(Environment::with_effects()) && !document.is_dirty());
    driver.press(egui::Modifiers::COMMAND, egui::Key::N);
    assert_eq!(driver.app().editor.view.camera_mut().target, viewport::OrbitCamera::default().target);

    let mut desk = Desk::with(&[(1, "Environment: ()")]);
    assert_eq!(Environment::of(&desk.workspace().tab.document), Some(Environment::default()));

    let mut desk = Desk::with(&[]);
    desk.command("Environment");
    assert_eq!(Environment::of(&desk.workspace().tab.document), Some(Environment::with_effects()));

    let mut desk = Desk::with(&[(1, "Transform: ()")]);
    desk.select(&[1]);
    desk.click("Add component");
    desk.enter("Environment");
    assert_eq!(Environment::of(&desk.workspace().tab.document), Some(Environment::with_effects()));
}

#[test]
fn a_picture_is_saved_through_the_camera_and_with_unsaved_work() {
    let sky = "Environment: (background: Color(color: (0, 0.5, 0)))";
    let mut desk = Desk::with(&[(1, "Transform: (position: (0, 0, 3)), Camera: ()"), (2, sky), (3, "Mesh: ()")]);
    let save = |desk: &mut Desk, name: &str| {
        let out = desk.sandbox.outside(name);
        desk.command("Save a picture of the view");
        desk.wait_until("it asks for a size", |desk| desk.shows("Size of the picture"));
        desk.enter("256");
        desk.enter(&out.to_string_lossy());
        desk.wait_until("it is saved", |_| out.exists());
        image::open(out).unwrap().to_rgb32f()
    };
    desk.key(egui::Key::Num0);
    let picture = save(&mut desk, "cube.png");
    assert!(picture.dimensions() == (256, 256) && picture.get_pixel(128, 128)[0] > 0.1);
    desk.select(&[3]);
    desk.key(egui::Key::Delete);
    assert_eq!(save(&mut desk, "empty.hdr").get_pixel(128, 128).0, [0.0, 0.5, 0.0]);
}

#[test]
fn a_new_fire_glows_as_brightly_at_any_exposure() {
    let glow = |environment: &str| {
        let mut desk = Desk::with(&[(1, environment)]);
        desk.command("Fire");
        desk.workspace().tab.document.all::<ParticleEmitter>().next().unwrap().1.glow
    };
    assert_eq!(["Environment: ()", "Environment: (exposure: -3, glow: 2)"].map(glow), [2.0, 8.0]);
}
