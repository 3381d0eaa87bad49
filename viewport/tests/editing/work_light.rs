//! The light that ignores a level's own.

use engine_core::document::RecordId;
use engine_core::level::{Environment, Light};
use engine_core::model::Shape;
use glam::{Affine3A, Vec2, Vec3};
use viewport::{Backdrop, OrbitCamera, SceneEnvironment};

use crate::stage::{SIDE, Stage, grey, look_of, slanted_view};

#[test]
fn it_ignores_lights_and_the_environment_and_keeps_colours() {
    let mut stage = Stage::new();
    stage.view = slanted_view();
    stage.settings.work_light = true;
    stage.settings.backdrop = Backdrop::Sky;
    stage.put(&look_of(Shape::Cube.geometry(), Vec3::Y * 0.5), [-2.0; 3], [2.0; 3]);
    let plain = stage.picture();
    let [red, green, _] = stage.color_at([0.0, 2.0, 0.0]);
    assert!(green > 150 && red < 60);
    stage.scene.set(RecordId::random(), Affine3A::from_translation(Vec3::Y * 3.0), None, Some(Light::default()));
    let settings = Environment { intensity: 0.0, exposure: -4.0, ..Environment::default() };
    stage.scene.set_environment(SceneEnvironment { settings, sky: None, is_complete: true });
    assert!(stage.picture() == plain);
}

#[test]
fn the_faces_at_each_corner_of_a_closed_room_differ_from_any_direction() {
    let mut stage = Stage::new();
    stage.settings.work_light = true;
    let cube = grey(Shape::Cube);
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        stage.put(&cube, (side * 6.0 - 3.0).into(), (side * 6.0 + 3.0).into());
    }
    for corner in engine_core::Bounds::around(Vec3::ZERO, Vec3::splat(3.0)).corners() {
        for offset in [Vec3::ZERO, Vec3::X * 2.5, Vec3::Y * -2.5, Vec3::Z * 2.5] {
            let forward = (corner - offset).normalize();
            let (yaw, pitch) = (f32::atan2(-forward.x, -forward.z), forward.y.asin());
            let camera =
                OrbitCamera { target: corner, distance: corner.distance(offset), yaw, pitch, ..OrbitCamera::default() };
            stage.view = camera.camera_view(Vec2::splat(SIDE));
            let on_faces = Vec3::AXES.map(|normal| corner * (0.7 + 0.3 * normal));
            let mut shades = on_faces.map(|point| stage.color_at(point.into())[0]);
            shades.sort_unstable();
            let are_apart = shades[1] - shades[0] >= 8 && shades[2] - shades[1] >= 8;
            assert!(shades[0] > 70 && are_apart, "{shades:?} at {corner} from {offset}");
        }
    }
}
