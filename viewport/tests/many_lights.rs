//! Lights are listed by tile, and a tile has room for only so many.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::level::{Light, LightKind};
use engine_core::material::Surface;
use engine_core::model::{Figure, Shape};
use glam::{Affine3A, Vec2, Vec3, vec3};
use image::RgbaImage;
use viewport::{Look, OrbitCamera, Renderer, Scene, Settings};

/// A floor, ten metres across, under these lights.
fn picture(renderer: &mut Renderer, side: f32, lights: impl IntoIterator<Item = (Affine3A, Light)>) -> RgbaImage {
    let floor = Look::new(&Arc::new(Figure::single(Shape::Plane.geometry(), Surface::default())), |_| None);
    let mut scene = Scene::default();
    scene.set(RecordId::random(), Affine3A::from_scale(Vec3::splat(10.0)), Some(floor), None);
    for (place, light) in lights {
        scene.set(RecordId::random(), place, None, Some(light));
    }
    let eye = OrbitCamera { distance: 12.0, ..OrbitCamera::default() }.camera_view(Vec2::splat(side));
    renderer.image(&scene, &eye, &Settings { antialiasing: false, shadows: false, ..Settings::default() }).unwrap()
}

#[test]
fn beyond_512_lights_in_a_tile_the_faintest_are_left_out() {
    let mut renderer = Renderer::headless().unwrap();
    let light = |intensity| (Affine3A::from_translation(Vec3::Y), Light { intensity, ..Light::default() });
    let bright = picture(&mut renderer, 64.0, [light(0.01); 512]);
    assert_eq!(renderer.stats().lights_left_out, 0);
    let all = picture(&mut renderer, 64.0, [light(0.001); 5000].into_iter().chain([light(0.01); 512]));
    assert_eq!(renderer.stats().lights_left_out, 5000);
    assert!(all == bright);
}

#[test]
fn thousands_of_lights_that_lie_apart_are_all_drawn() {
    let mut renderer = Renderer::headless().unwrap();
    let light = Light { kind: LightKind::Point { range: 0.2 }, ..Light::default() };
    let place =
        |at: u32| Affine3A::from_translation(vec3((at % 100) as f32 - 50.0, 1.0, (at / 100) as f32 - 50.0) * 0.1);
    picture(&mut renderer, 768.0, (0..10_000).map(|at| (place(at), light)));
    assert_eq!(renderer.stats().lights_left_out, 0);
}
