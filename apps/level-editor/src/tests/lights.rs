//! A light's handles, driven by rays, and its rows in the inspector.

use engine_core::level::{Light, LightKind, Transform};
use glam::{Vec3, vec3};

use super::tools::Bench;
use super::{Desk, id};

fn light(bench: &Bench) -> Light {
    bench.host.document.component(id(1)).unwrap()
}

fn drag(bench: &mut Bench, from: Vec3, to: Vec3) {
    bench.drag(from, to);
    bench.release();
}

#[test]
fn a_range_is_dragged_in_metres_whatever_the_scale() {
    let mut bench = Bench::new(&[(1, "Transform: (scale: (4, 1, 0.5)), Light: (kind: Point(range: 2))")], None);
    drag(&mut bench, Vec3::NEG_X * 2.0, Vec3::NEG_X * 3.1);
    assert_eq!((light(&bench).kind, bench.steps()), (LightKind::Point { range: 3.0 }, 1));
}

#[test]
fn a_cone_is_dragged_by_its_rim_and_pushes_the_other_along() {
    let spot = "Transform: (), Light: (kind: Spot(range: 3, inner_angle: 30, outer_angle: 40))";
    let mut bench = Bench::new(&[(1, spot)], None);
    // On the tangent of the rim at `from` degrees, as far along as the cone of `to` degrees.
    let at = |side: Vec3, from: f32, to: f32| {
        let (sin, cos) = to.to_radians().sin_cos();
        (side * sin - Vec3::Z * cos) * 3.0 / (to - from).to_radians().cos()
    };
    drag(&mut bench, at(Vec3::X, 40.0, 40.0), at(Vec3::X, 40.0, 20.0));
    assert_eq!(light(&bench).kind, LightKind::Spot { range: 3.0, inner_angle: 20.0, outer_angle: 20.0 });
    drag(&mut bench, at(Vec3::NEG_Y, 20.0, 20.0), at(Vec3::NEG_Y, 20.0, 12.0));
    assert_eq!(light(&bench).kind, LightKind::Spot { range: 3.0, inner_angle: 12.0, outer_angle: 20.0 });
    assert_eq!(bench.steps(), 2);
}

#[test]
fn a_size_is_dragged_by_centimetres() {
    let mut bench = Bench::new(&[(1, "Transform: (), Light: (size: Some(1))")], None);
    let side = vec3(-1.0, -1.0, 0.0).normalize();
    drag(&mut bench, side, side * 1.23);
    assert_eq!(light(&bench).size, Some(1.23));
}

#[test]
fn the_handles_of_a_small_light_leave_the_gizmo_free() {
    let mut bench = Bench::new(&[(1, "Transform: (), Light: (kind: Point(range: 0.1))")], None);
    let before = light(&bench);
    drag(&mut bench, Vec3::ZERO, Vec3::X * 2.0);
    assert_eq!(light(&bench), before);
    assert_ne!(bench.host.document.component::<Transform>(id(1)).unwrap().position, Vec3::ZERO);
}

#[test]
fn the_inspector_offers_only_what_does_something() {
    let mut desk = Desk::with(&[
        (1, r#"name: "Noon", Transform: (), Light: (kind: Sun)"#),
        (2, r#"name: "Fill", Transform: (), Light: (kind: Sun)"#),
        (3, r#"name: "Bulb", Transform: (), Light: ()"#),
    ]);
    desk.select(&[1]);
    assert!(desk.shows("Temperature") && !desk.shows("Automatic") && !desk.shows("Cast by Noon"));
    desk.select(&[2]);
    assert!(desk.shows("Cast by Noon"));
    desk.select(&[3]);
    desk.click("Automatic");
    assert_eq!(desk.workspace().tab.document.component::<Light>(id(3)).unwrap().size, Some(0.05));
    desk.ctrl(egui::Key::Z);
    assert_eq!(desk.workspace().tab.document.component::<Light>(id(3)).unwrap().size, None);
}

#[test]
fn a_size_that_stops_being_automatic_still_takes_in_the_lamp() {
    let mut desk = Desk::with(&[
        (1, "Transform: (), Light: ()"),
        (2, "Transform: (scale: (0.5, 0.5, 0.5)), Mesh: (shape: Sphere)"),
    ]);
    desk.select(&[1]);
    desk.click("Automatic");
    let size = desk.workspace().tab.document.component::<Light>(id(1)).unwrap().size.unwrap();
    assert!(size > 0.25 && size < 0.35, "{size}");
}

#[test]
fn a_new_light_is_in_view_however_close_the_camera_is() {
    let mut desk = Desk::with(&[(1, "Transform: (position: (0.4, 0.3, 0.4), scale: (0.2, 0.6, 0.2)), Mesh: ()")]);
    desk.select(&[1]);
    desk.key(egui::Key::F);
    for name in ["Point light", "Spot light"] {
        desk.command(name);
        let light = desk.named(name)[0];
        let place = desk.editor().world.origin(light);
        let on_screen = desk.on_screen(place);
        assert!(desk.editor().view.placement.rect.contains(on_screen), "{name} is at {place}");
    }
}
