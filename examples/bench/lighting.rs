//! A frame of the courtyard with each effect, with glass and with probes.

use std::path::Path;
use std::sync::Arc;

use engine_core::assets::{Load, Sources};
use engine_core::level::{AmbientOcclusion, Bloom, Camera, ColorGrading, Environment, Fog, ReflectionProbe};
use engine_core::material::Surface;
use glam::{Affine3A, Quat, UVec2, Vec3, vec3};
use viewport::{AssetPreview, CameraView, GlError, Look, RenderTarget, Renderer, Scene, Settings, ball};

use crate::editing::id;
use crate::{Outcome, compare, median, seconds, shown};

const PIXELS: UVec2 = UVec2::new(1280, 720);
const FRAMES: u8 = 9;

type Case = (&'static str, fn(&mut Scene));

const CASES: [Case; 7] = [
    ("With bloom", |scene| set_effects(scene, |it| it.bloom = Some(Bloom::default()))),
    ("With occlusion", |scene| set_effects(scene, |it| it.ambient_occlusion = Some(AmbientOcclusion::default()))),
    ("With fog", |scene| set_effects(scene, |it| it.fog = Some(Fog::default()))),
    ("With grading", |scene| set_effects(scene, |it| it.color_grading = Some(ColorGrading::default()))),
    ("With a ball of thin glass", |scene| add_glass(scene, 0.0, 0.0)),
    ("With a ball of solid, frosted glass", |scene| add_glass(scene, 1.0, 0.3)),
    ("With four probes", add_probes),
];

fn set_effects(scene: &mut Scene, change: impl FnOnce(&mut Environment)) {
    let mut environment = scene.environment().clone();
    change(&mut environment.settings);
    scene.set_environment(environment);
}

/// Where the courtyard's own camera stands.
fn eye() -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(48_f32.to_radians()), vec3(8.5, 4.4, 8.0))
}

/// It fills about half the picture's height.
fn add_glass(scene: &mut Scene, thickness: f32, roughness: f32) {
    let glass = Arc::new(Surface { transmission: 1.0, metallic: 0.0, thickness, roughness, ..Surface::default() });
    let look = Look::new(ball(), |_| Some(glass.clone()));
    scene.set(id(1), eye() * Affine3A::from_translation(Vec3::NEG_Z * 2.0), Some(look), None);
}

/// Between them they cover the whole yard.
fn add_probes(scene: &mut Scene) {
    let probe = ReflectionProbe { size: vec3(12.0, 10.0, 12.0), ..ReflectionProbe::default() };
    for (number, [x, z]) in (1..).zip([[-5.0, -5.0], [-5.0, 5.0], [5.0, -5.0], [5.0, 5.0]]) {
        scene.probes.set(id(number), Affine3A::from_translation(vec3(x, 4.0, z)), Some(probe));
    }
}

fn courtyard_without_effects() -> Result<Scene, Box<dyn std::error::Error>> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("assets/levels/courtyard.level.ron");
    let mut scene = AssetPreview::load(&file, &Sources::for_project(&file))?.scene;
    set_effects(&mut scene, |environment| {
        environment.bloom = None;
        environment.ambient_occlusion = None;
        environment.fog = None;
        environment.color_grading = None;
    });
    Ok(scene)
}

/// A view that turns a little in each frame, so that no picture can be kept.
struct Turning {
    eye: Affine3A,
    target: RenderTarget,
}

impl Turning {
    /// It has drawn a first frame, which compiles shaders and fills shadow maps.
    fn start(renderer: &mut Renderer, scene: &Scene) -> Result<Self, GlError> {
        let mut turning = Self { eye: eye(), target: RenderTarget::default() };
        turning.frame(renderer, scene)?;
        Ok(turning)
    }

    /// Its seconds, with reading it back, for which a graphics card has to finish.
    fn frame(&mut self, renderer: &mut Renderer, scene: &Scene) -> Result<f64, GlError> {
        self.eye *= Affine3A::from_rotation_y(0.004);
        let view = CameraView::through(Camera::default(), &self.eye, PIXELS.as_vec2());
        let mut result = Ok(());
        let taken = seconds(|| {
            result = renderer.draw(&mut self.target, scene, &view, PIXELS, &Settings::default());
            self.target.to_image()
        });
        result.map(|()| taken)
    }
}

/// Frames of the two scenes take turns, so that a change in the machine's speed slows both.
fn compare_frames(renderer: &mut Renderer, name: &str, scene: &Scene, plain: &Scene) -> Outcome {
    let mut view = Turning::start(renderer, scene)?;
    let mut plain_view = Turning::start(renderer, plain)?;
    let mut times = Vec::new();
    let mut plain_times = Vec::new();
    for _ in 0..FRAMES {
        times.push(view.frame(renderer, scene)?);
        plain_times.push(plain_view.frame(renderer, plain)?);
    }
    compare(name, median(times), "the courtyard without", median(plain_times));
    Ok(())
}

pub fn run() -> Outcome {
    let mut renderer = Renderer::headless()?;
    let plain = courtyard_without_effects()?;
    renderer.capture_probes(&plain)?;
    for (name, change) in CASES {
        let mut scene = courtyard_without_effects()?;
        change(&mut scene);
        if !scene.probes.is_up_to_date() {
            let start = std::time::Instant::now();
            renderer.capture_probes(&scene)?;
            println!("{:<44} {:>10}", "Capturing the probes", shown(start.elapsed().as_secs_f64()));
        }
        compare_frames(&mut renderer, name, &scene, &plain)?;
    }
    Ok(())
}
