//! Pictures and picks, and the work that they take.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::image::{Image, Pixels};
use engine_core::level::{Light, LightKind};
use engine_core::material::{Alpha, Map, Sampler, Surface};
use engine_core::model::{Figure, Shape};
use glam::{Affine3A, UVec2, Vec2, Vec3, Vec4, vec2, vec3, vec4};
use viewport::{Backdrop, CameraView, Look, OrbitCamera, RenderTarget, Renderer, Scene, Settings};

const SIDE: f32 = 64.0;

fn look(shape: Shape, surface: Surface) -> Arc<Look> {
    Look::new(&Arc::new(Figure::single(shape.geometry(), surface)), |_| None)
}

fn unlit(base_color: Vec4) -> Surface {
    Surface { base_color, unlit: true, ..Surface::default() }
}

fn map(pixels: &[[u8; 4]]) -> Option<Map> {
    let image = Arc::new(Image::new(pixels.len() as u32, 1, Pixels::Bytes(pixels.concat())));
    Some(Map { sampler: Sampler { nearest_when_magnified: true, ..Sampler::default() }, ..Map::new(image) })
}

fn put(scene: &mut Scene, look: &Arc<Look>, place: Vec3, scale: Vec3) -> RecordId {
    let id = RecordId::random();
    scene.set(id, Affine3A::from_translation(place) * Affine3A::from_scale(scale), Some(look.clone()), None);
    id
}

fn from_above() -> CameraView {
    OrbitCamera { distance: 2.0, yaw: 0.0, pitch: -std::f32::consts::FRAC_PI_2, ..OrbitCamera::default() }
        .camera_view(Vec2::splat(SIDE))
}

fn plain() -> Settings {
    Settings { backdrop: Backdrop::Color(Vec4::W), antialiasing: false, ..Settings::default() }
}

fn middle(renderer: &mut Renderer, scene: &Scene) -> [u8; 4] {
    renderer.image(scene, &from_above(), &plain()).unwrap().get_pixel(32, 32).0
}

#[test]
fn a_pick_agrees_with_the_picture_at_every_pixel_and_scale_and_sees_through_cut_outs() {
    let mut renderer = Renderer::headless().unwrap();
    let mut scene = Scene::default();
    let holed = Surface {
        base_color_map: map(&[[255, 0, 0, 255], [255, 0, 0, 0]]),
        alpha: Alpha::CutOut(0.5),
        ..unlit(Vec4::ONE)
    };
    let red = put(&mut scene, &look(Shape::Plane, holed), Vec3::Y * 0.6, Vec3::splat(0.7));
    let green = put(&mut scene, &look(Shape::Sphere, unlit(vec4(0.0, 1.0, 0.0, 1.0))), Vec3::ZERO, Vec3::ONE);
    let view = OrbitCamera { distance: 2.5, pitch: -1.2, ..OrbitCamera::default() }.camera_view(Vec2::splat(20.0));
    for pixels in [20, 25, 40].map(UVec2::splat) {
        let mut target = RenderTarget::default();
        renderer.draw(&mut target, &scene, &view, pixels, &plain()).unwrap();
        let mut seen = std::collections::HashSet::new();
        for (x, y, pixel) in target.to_image().enumerate_pixels() {
            let screen = (vec2(x as f32, y as f32) + 0.5) * view.size / pixels.as_vec2();
            let hit = renderer.pick(&scene, &view, pixels, screen, |_| true).unwrap();
            let shown = [red, green].into_iter().zip(pixel.0).find(|(_, amount)| *amount > 0).map(|(id, _)| id);
            assert_eq!(hit.map(|hit| hit.id), shown, "at {x}, {y} of {pixels}");
            assert!(
                hit.filter(|hit| hit.id == red)
                    .is_none_or(|hit| (hit.position.y - 0.6).abs() < 0.01 && hit.normal.y > 0.99)
            );
            seen.insert(shown);
        }
        assert_eq!(seen.len(), 3);
    }
}

#[test]
fn an_unlit_level_is_clearly_lit_and_a_mirrored_object_looks_the_same() {
    let mut renderer = Renderer::headless().unwrap();
    let cube = look(Shape::Cube, Surface::default());
    let view = OrbitCamera { distance: 3.0, ..OrbitCamera::default() }.camera_view(Vec2::splat(SIDE));
    let pictures = [Vec3::ONE, vec3(-1.0, 1.0, 1.0), Vec3::NEG_ONE].map(|scale| {
        let mut scene = Scene::default();
        put(&mut scene, &cube, Vec3::ZERO, scale);
        renderer.image(&scene, &view, &plain()).unwrap()
    });
    assert!(pictures[0].pixels().all(|pixel| pixel[0] == 0 || pixel[0] > 90) && pictures[0].get_pixel(32, 32)[0] > 90);
    for mirrored in &pictures[1..] {
        assert!(mirrored.iter().zip(pictures[0].iter()).all(|(a, b)| a.abs_diff(*b) <= 2));
    }
}

#[test]
fn blended_surfaces_are_drawn_from_far_to_near() {
    let mut renderer = Renderer::headless().unwrap();
    let [red, blue] =
        [Vec4::X, Vec4::Z].map(|color| look(Shape::Plane, Surface { alpha: Alpha::Blend, ..unlit(color.with_w(0.5)) }));
    // A half and a quarter of the light are 188 and 137 in sRGB.
    for (red_height, expected) in [(0.5, [188, 0, 137]), (-0.5, [137, 0, 188])] {
        let mut scene = Scene::default();
        put(&mut scene, &red, Vec3::Y * red_height, Vec3::ONE);
        put(&mut scene, &blue, Vec3::ZERO, Vec3::ONE);
        assert!(middle(&mut renderer, &scene).into_iter().zip(expected).all(|(a, b)| a.abs_diff(b) <= 1));
    }
}

#[test]
fn point_and_spot_lights_reach_as_far_and_wide_as_they_say() {
    let mut renderer = Renderer::headless().unwrap();
    let mut brightness = |kind: Option<LightKind>, x: f32| {
        let mut scene =
            Scene::of(look(Shape::Plane, Surface { base_color: vec4(0.1, 0.1, 0.1, 1.0), ..Surface::default() }));
        let downward =
            Affine3A::from_translation(vec3(x, 1.0, 0.0)) * Affine3A::from_rotation_x(-std::f32::consts::FRAC_PI_2);
        scene.set(RecordId::random(), downward, None, kind.map(|kind| Light { kind, ..Light::default() }));
        middle(&mut renderer, &scene)[0]
    };
    let dark = brightness(None, 0.0);
    let spot = Some(LightKind::Spot { range: 5.0, inner_angle: 10.0, outer_angle: 20.0 });
    assert!(brightness(Some(LightKind::Point { range: 5.0 }), 1.0) > dark + 15 && brightness(spot, 0.0) > dark + 15);
    assert_eq!([brightness(Some(LightKind::Point { range: 1.2 }), 1.0), brightness(spot, 1.0)], [dark; 2]);
}

#[test]
fn work_follows_what_is_distinct_in_view_and_changed_and_resources_go_with_their_user() {
    let mut renderer = Renderer::headless().unwrap();
    let mut scene = Scene::default();
    let mut target = RenderTarget::default();
    let cube = look(Shape::Cube, Surface { base_color_map: map(&[[9; 4]]), ..Surface::default() });
    for index in 0..200 {
        put(&mut scene, &cube, Vec3::X * (index % 2 * 500) as f32, Vec3::splat(0.1));
    }
    for _ in 0..3 {
        renderer
            .draw(&mut target, &scene, &from_above(), UVec2::splat(64), &Settings { shadows: false, ..plain() })
            .unwrap();
    }
    let stats = renderer.stats();
    assert_eq!([stats.pictures, stats.draw_calls, stats.instances, stats.meshes, stats.textures], [1, 1, 100, 1, 1]);
    drop((scene, cube));
    renderer.sweep();
    assert_eq!([renderer.stats().meshes, renderer.stats().textures], [0, 0]);
}

#[test]
fn the_camera_never_rolls_and_its_rays_match_its_picture() {
    let mut camera = OrbitCamera::default();
    for step in 0..200 {
        camera.orbit(vec2(0.37, (step as f32).sin() * 2.0));
        camera.look(vec2(-0.2, 0.3));
        camera.is_orthographic = step % 3 == 0;
        let view = camera.camera_view(vec2(300.0, 200.0));
        assert!((view.orientation * Vec3::X).y.abs() < 1e-5);
        assert!(view.project(view.ray(vec2(40.0, 150.0)).at(20.0)).unwrap().abs_diff_eq(vec2(40.0, 150.0), 0.05));
    }
    for axis in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        camera.view_from(axis);
        assert_eq!(camera.facing_axis(), Some(axis));
    }
}

#[test]
fn clear_pixels_lend_no_colour_to_mipmaps_and_a_texture_over_the_drivers_limit_is_drawn() {
    let renderer = &mut Renderer::headless().unwrap();
    let red_beside_clear_green = [[255, 0, 0, 255], [0, 255, 0, 0]];
    for repeats in [1024, 40_000] {
        let base_color_map = map(&red_beside_clear_green.repeat(repeats));
        let surface = Surface { base_color_map, alpha: Alpha::Blend, ..unlit(Vec4::ONE) };
        let mut scene = Scene::default();
        put(&mut scene, &look(Shape::Plane, surface), Vec3::ZERO, Vec3::ONE);
        let [red, green, ..] = middle(renderer, &scene);
        assert!(red > 100 && green == 0, "{red} {green}");
    }
}
