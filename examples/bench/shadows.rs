//! A dungeon of 200 torches that cast shadows.

use engine_core::document::RecordId;
use engine_core::level::{Camera, Environment, Light, LightKind};
use engine_core::model::Shape;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use viewport::{CameraView, Look, RenderTarget, Renderer, Scene, SceneEnvironment, Settings};

use crate::{Outcome, compare, median, seconds};

const FRAMES: usize = 15;
/// In metres.
const ROOM: f32 = 6.0;

/// Twenty rooms by ten, each with a torch and a pillar, and with no roof.
fn dungeon() -> Scene {
    let mut scene = Scene::default();
    let settings = Environment { intensity: 0.05, ..Environment::default() };
    scene.set_environment(SceneEnvironment { settings, is_complete: true, ..SceneEnvironment::default() });
    let cube = Look::new(Shape::Cube.figure(), |_| None);
    let torch = Light { kind: LightKind::Point { range: 7.0 }, temperature: 1900.0, ..Light::default() };
    let pieces = [
        (vec3(3.0, -0.1, 3.0), vec3(ROOM, 0.2, ROOM)),
        (vec3(3.0, 1.5, 0.0), vec3(ROOM, 3.0, 0.3)),
        (vec3(0.0, 1.5, 2.0), vec3(0.3, 3.0, 4.0)),
        (vec3(3.0, 1.5, 3.0), vec3(0.5, 3.0, 0.5)),
    ];
    for room in 0..200 {
        let corner = vec3((room % 20) as f32, 0.0, (room / 20) as f32) * ROOM;
        for (center, size) in pieces {
            let place = Affine3A::from_translation(corner + center) * Affine3A::from_scale(size);
            scene.set(RecordId::random(), place, Some(cube.clone()), None);
        }
        scene.set(RecordId::random(), Affine3A::from_translation(corner + vec3(2.0, 2.0, 0.5)), None, Some(torch));
    }
    scene
}

fn view_from(position: Vec3, pitch: f32) -> CameraView {
    let place = Affine3A::from_rotation_translation(Quat::from_rotation_x(pitch.to_radians()), position);
    CameraView::through(Camera::default(), &place, Vec2::new(640.0, 360.0))
}

/// The median seconds of a frame, and the faces drawn in all frames but the first.
fn frames(
    shadows: bool,
    mut step: impl FnMut(&mut Scene, f32) -> CameraView,
) -> Result<(f64, usize), viewport::GlError> {
    let mut renderer = Renderer::headless()?;
    let mut target = RenderTarget::default();
    let mut scene = dungeon();
    let settings = Settings { shadows, antialiasing: false, ..Settings::default() };
    let mut times = Vec::new();
    let mut first_faces = 0;
    for frame in 0..=FRAMES {
        let view = step(&mut scene, frame as f32);
        let mut result = Ok(());
        times.push(seconds(|| {
            result = renderer.draw(&mut target, &scene, &view, view.size.as_uvec2(), &settings);
            // Reading it back waits for a graphics card.
            target.to_image()
        }));
        result?;
        if frame == 0 {
            first_faces = renderer.stats().shadow_faces;
        }
    }
    Ok((median(times), renderer.stats().shadow_faces - first_faces))
}

fn report(name: &str, mut step: impl FnMut(&mut Scene, f32) -> CameraView) -> Outcome {
    let (with, faces) = frames(true, &mut step)?;
    let (without, _) = frames(false, &mut step)?;
    compare(name, with, "with no shadows", without);
    println!("{:<44} {faces:>10}", format!("  shadow faces drawn in {FRAMES} frames"));
    Ok(())
}

pub fn run() -> Outcome {
    let overhead = |x: f32| view_from(vec3(60.0 + x, 90.0, 30.0), -90.0);
    report("200 still torches, as the camera pans", |_, frame| overhead(frame * 0.2))?;
    let crate_id = RecordId::random();
    let cube = Look::new(Shape::Cube.figure(), |_| None);
    report("The same, as a crate moves", |scene, frame| {
        let place = Affine3A::from_translation(vec3(61.0 + frame * 0.1, 0.5, 34.5));
        scene.set(crate_id, place, Some(cube.clone()), None);
        overhead(0.0)
    })?;
    report("Walking among them", |_, frame| view_from(vec3(64.5, 1.7, 35.5 - frame * 0.1), -10.0))
}
