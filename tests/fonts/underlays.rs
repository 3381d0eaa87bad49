use std::sync::Arc;

use engine_core::level::{Text, TextGlow, TextOutline};
use glam::{Vec2, Vec3, Vec4};
use viewport::{Backdrop, Look, OrbitCamera, Renderer, Scene, Settings};

use crate::baking::bake;
use crate::common::with_project;
use crate::loaded;

#[test]
fn an_outline_and_a_glow_are_drawn_around_the_letters_from_either_side_and_never_over_them() {
    let folder = with_project();
    let renderer = &mut Renderer::headless().unwrap();
    let plain =
        Text { text: "HH".into(), size: 1.5, color: Vec4::X + Vec4::W, character_spacing: -0.15, ..Text::default() };
    let outline = Some(TextOutline { width: 0.08, color: Vec4::Y + Vec4::W, softness: 0.0 });
    let glow = Some(TextGlow { width: 0.25, color: Vec4::Z + Vec4::W, softness: 1.0 });
    let adorned = Text { outline, glow, ..plain.clone() };
    for (mode, yaw) in [("sdf", 0.0), ("msdf", 0.6), ("mtsdf", 2.8)] {
        let font = loaded(&bake(folder.path(), &fixtures::typeface(), &format!("--size 40 --mode {mode} --range 24")));
        let camera = OrbitCamera { target: Vec3::ZERO, distance: 3.0, yaw, pitch: 0.0, is_orthographic: false };
        let eye = camera.camera_view(Vec2::splat(128.0));
        let settings = Settings { backdrop: Backdrop::Color(Vec4::W), ..Settings::default() };
        let [before, after] = [&plain, &adorned].map(|text| {
            let scene = Scene::of(Look::new(&Arc::new(font.figure(text)), |_| None));
            renderer.image(&scene, &eye, &settings).unwrap()
        });
        let count = |channel: usize| after.pixels().filter(|pixel| pixel[channel] > 100).count();
        assert!(count(0) > 300 && count(1) > 300 && count(2) > 300, "{mode}");
        assert!(before.pixels().zip(after.pixels()).all(|(before, after)| before[0] < 255 || after[1] < 40), "{mode}");
    }
}
