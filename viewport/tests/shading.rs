//! Materials and light, checked against what physics and the formats say.

use std::sync::Arc;

use engine_core::assets::{Load, Sources};
use engine_core::document::RecordId;
use engine_core::image::{Image, Pixels};
use engine_core::level::{Environment, Light, LightKind, ToneMapping};
use engine_core::material::{Map, Surface};
use engine_core::model::{Figure, Shape};
use glam::{Affine2, Affine3A, Vec2, Vec3, Vec4, vec3, vec4};
use image::RgbaImage;
use viewport::{Backdrop, Look, OrbitCamera, Renderer, Scene, SceneEnvironment, Settings, Sky, ViewMode};

const SIDE: u32 = 96;

fn scene(shape: Shape, surface: Surface) -> Scene {
    Scene::of(Look::new(&Arc::new(Figure::single(shape.geometry(), surface)), |_| None))
}

fn lit_by(mut scene: Scene, sky: Option<&Arc<Sky>>, settings: Environment) -> Scene {
    scene.set_environment(SceneEnvironment {
        settings: Environment { tone_mapping: ToneMapping::Off, ..settings },
        sky: sky.cloned(),
        is_complete: true,
    });
    scene
}

/// From above, with +X to the right and +Z down, and a metre across.
fn picture_with(renderer: &mut Renderer, scene: &Scene, settings: Settings) -> RgbaImage {
    let mut camera = OrbitCamera { distance: 0.5 / 22.5_f32.to_radians().tan(), ..OrbitCamera::default() };
    camera.view_from(Vec3::Y);
    renderer
        .image(
            scene,
            &camera.camera_view(Vec2::splat(SIDE as f32)),
            &Settings { backdrop: Backdrop::Color(Vec4::ZERO), antialiasing: false, ..settings },
        )
        .unwrap()
}

fn picture(renderer: &mut Renderer, scene: &Scene) -> RgbaImage {
    picture_with(renderer, scene, Settings::default())
}

fn green_at(picture: &RgbaImage, x: f32, z: f32) -> u8 {
    picture.get_pixel(((x + 0.5) * SIDE as f32) as u32, ((z + 0.5) * SIDE as f32) as u32)[1]
}

fn difference(a: &RgbaImage, b: &RgbaImage) -> u8 {
    a.iter().zip(b.iter()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

fn map(pixels: &[[u8; 4]]) -> Map {
    Map::new(Arc::new(Image::new(pixels.len() as u32, 1, Pixels::Bytes(pixels.concat()))))
}

fn sun_from(mut scene: Scene, towards: Vec3) -> Scene {
    let turn = Affine3A::from_quat(glam::Quat::from_rotation_arc(Vec3::Z, towards.normalize()));
    scene.set(
        RecordId::random(),
        turn,
        None,
        Some(Light { kind: LightKind::Sun, intensity: 2.0, shadows: false, ..Light::default() }),
    );
    lit_by(scene, None, Environment { intensity: 0.0, ..Environment::default() })
}

#[test]
fn a_flat_normal_map_renders_like_none() {
    let renderer = &mut Renderer::headless().unwrap();
    let flat = Surface { normal_map: Some(map(&[[128, 128, 255, 255]])), ..Surface::default() };
    assert!(
        difference(
            &picture(renderer, &scene(Shape::Sphere, flat)),
            &picture(renderer, &scene(Shape::Sphere, Surface::default()))
        ) <= 1
    );
}

#[test]
fn a_bump_faces_up_the_image_in_either_convention_and_follows_strength_and_rotation() {
    let renderer = &mut Renderer::headless().unwrap();
    let folder = tempfile::tempdir().unwrap();
    let open_gl = fixtures::write(folder.path(), "gl.png", fixtures::png([128, 200, 230, 255]));
    let direct_x = fixtures::write(folder.path(), "dx.png", fixtures::png([128, 56, 230, 255]));
    let handle =
        format!("(id: {:?}, path: \"dx.png\", kind: Texture, settings: Some((normals: DirectX)))", fixtures::id(1));
    fixtures::write(folder.path(), "dx.png.handle", handle);
    let mut brightness = |file, normal_strength, turn: f32, sun: Vec3| {
        let map =
            Map { transform: Affine2::from_angle(turn), ..Map::new(Arc::load(file, &Sources::default()).unwrap()) };
        let plane = scene(
            Shape::Plane,
            Surface { normal_map: Some(map), normal_strength, roughness: 1.0, ..Surface::default() },
        );
        green_at(&picture(renderer, &sun_from(plane, sun)), 0.0, 0.0)
    };
    let top = vec3(0.0, 0.5, -1.0);
    let bottom = vec3(0.0, 0.5, 1.0);
    assert_eq!(brightness(&open_gl, 1.0, 0.0, top), brightness(&direct_x, 1.0, 0.0, top));
    assert!(brightness(&open_gl, 1.0, 0.0, top) > brightness(&open_gl, 0.3, 0.0, top) + 10);
    assert!(brightness(&open_gl, 0.3, 0.0, top) > brightness(&open_gl, 0.3, 0.0, bottom) + 10);
    assert_eq!(brightness(&open_gl, 1.0, std::f32::consts::PI, bottom), brightness(&open_gl, 1.0, 0.0, top));
}

#[test]
fn white_spheres_vanish_in_a_uniform_white_sky() {
    let renderer = &mut Renderer::headless().unwrap();
    let sky = Arc::new(Sky::from_fn(|_| Vec3::ONE));
    for (metallic, roughness) in [(0.0, 1.0), (0.0, 0.3), (1.0, 1.0), (1.0, 0.1)] {
        let ball = scene(Shape::Sphere, Surface { base_color: Vec4::ONE, metallic, roughness, ..Surface::default() });
        // At half the exposure, so that a gain would show too. Half of white is 188 in sRGB.
        let shown =
            picture(renderer, &lit_by(ball, Some(&sky), Environment { exposure: -1.0, ..Environment::default() }));
        let covered: Vec<_> = shown.pixels().filter(|pixel| pixel[3] == 255).collect();
        assert!(
            covered.len() > 6000 && covered.iter().all(|pixel| pixel[1].abs_diff(188) <= 2),
            "{metallic} {roughness}"
        );
    }
}

#[test]
fn a_sky_lights_from_its_own_side_and_turns() {
    let renderer = &mut Renderer::headless().unwrap();
    let sky = Arc::new(Sky::from_fn(|to| Vec3::splat(f32::from(to.x > 0.5))));
    for (metallic, roughness) in [(0.0, 1.0), (1.0, 0.0), (1.0, 0.3), (1.0, 0.7)] {
        let ball = || scene(Shape::Sphere, Surface { metallic, roughness, ..Surface::default() });
        let [plain, turned] = [0.0, 90.0].map(|rotation| {
            picture(renderer, &lit_by(ball(), Some(&sky), Environment { rotation, ..Environment::default() }))
        });
        assert!(green_at(&plain, 0.35, 0.0) > green_at(&plain, -0.35, 0.0) + 60);
        assert!(green_at(&turned, 0.0, -0.35).abs_diff(green_at(&plain, 0.35, 0.0)) < 6);
    }
}

#[test]
fn an_unlit_colour_comes_out_as_its_own_bytes() {
    let renderer = &mut Renderer::headless().unwrap();
    for color in [[0, 1, 2, 255], [10, 127, 254, 255], [200, 55, 90, 255]] {
        let plane = scene(
            Shape::Plane,
            Surface { base_color: Vec4::ONE, base_color_map: Some(map(&[color])), unlit: true, ..Surface::default() },
        );
        assert_eq!(picture(renderer, &lit_by(plane, None, Environment::default())).get_pixel(40, 40).0, color);
    }
}

#[test]
fn roughness_spreads_a_highlight_and_tiling_repeats_a_texture() {
    let renderer = &mut Renderer::headless().unwrap();
    let [smooth, rough] = [0.25, 0.8].map(|roughness| {
        picture(
            renderer,
            &sun_from(scene(Shape::Sphere, Surface { metallic: 1.0, roughness, ..Surface::default() }), Vec3::Y),
        )
    });
    assert!(
        green_at(&smooth, 0.0, 0.0) > green_at(&rough, 0.0, 0.0) + 50
            && green_at(&smooth, 0.3, 0.0) + 30 < green_at(&rough, 0.3, 0.0)
    );

    let edges = [1.0, 3.0].map(|tiling| {
        let stripes = Map { transform: Affine2::from_scale(Vec2::splat(tiling)), ..map(&[[0, 0, 0, 255], [255; 4]]) };
        let shown = picture(
            renderer,
            &scene(
                Shape::Plane,
                Surface { base_color: Vec4::ONE, base_color_map: Some(stripes), unlit: true, ..Surface::default() },
            ),
        );
        (2..SIDE - 1).filter(|x| (shown.get_pixel(*x, 40)[1] > 190) != (shown.get_pixel(x - 1, 40)[1] > 190)).count()
    });
    assert_eq!(edges, [1, 5]);
}

#[test]
fn a_hundred_point_lights_each_light_their_own_spot() {
    let renderer = &mut Renderer::headless().unwrap();
    let mut floor = scene(Shape::Plane, Surface::default());
    let places: Vec<_> =
        (0..100).map(|index| vec3((index % 10) as f32 * 0.1 - 0.45, 0.03, (index / 10) as f32 * 0.1 - 0.45)).collect();
    for (index, place) in places.iter().enumerate() {
        let light = Light {
            kind: LightKind::Point { range: 0.06 },
            color: Vec3::AXES[index % 3],
            intensity: 0.004,
            shadows: false,
            ..Light::default()
        };
        floor.set(RecordId::random(), Affine3A::from_translation(*place), None, Some(light));
    }
    let shown = picture(renderer, &lit_by(floor, None, Environment { intensity: 0.0, ..Environment::default() }));
    for (index, place) in places.iter().enumerate() {
        let pixel = shown.get_pixel(((place.x + 0.5) * SIDE as f32) as u32, ((place.z + 0.5) * SIDE as f32) as u32);
        assert!(
            (0..3).all(|channel| if channel == index % 3 { pixel[channel] > 200 } else { pixel[channel] == 0 }),
            "{index}: {pixel:?}"
        );
    }
}

#[test]
fn spot_lights_cast_shadows_only_when_they_say_so() {
    let renderer = &mut Renderer::headless().unwrap();
    let [shadowed, plain] = [true, false].map(|shadows| {
        let mut floor = scene(Shape::Plane, Surface::default());
        let block = Look::new(Shape::Cube.figure(), |_| None);
        floor.set(
            RecordId::random(),
            Affine3A::from_translation(vec3(0.0, 0.5, 0.0)) * Affine3A::from_scale(Vec3::splat(0.08)),
            Some(block),
            None,
        );
        for (x, color) in [(-0.3, Vec3::Y), (0.3, Vec3::X)] {
            let light = Light {
                kind: LightKind::Spot { range: 5.0, inner_angle: 50.0, outer_angle: 55.0 },
                color,
                intensity: 3.0,
                shadows,
                ..Light::default()
            };
            floor.set(
                RecordId::random(),
                Affine3A::from_translation(vec3(x, 1.0, 0.0)) * Affine3A::from_rotation_x(-90_f32.to_radians()),
                None,
                Some(light),
            );
        }
        picture(renderer, &lit_by(floor, None, Environment { intensity: 0.0, ..Environment::default() }))
    });
    assert!(green_at(&shadowed, 0.3, 0.0) == 0 && green_at(&plain, 0.3, 0.0) > 100);
    assert!(shadowed.get_pixel(19, 48)[0] == 0 && green_at(&shadowed, -0.3, 0.0) == green_at(&plain, -0.3, 0.0));
    assert_eq!(shadowed.get_pixel(80, 80), plain.get_pixel(80, 80));
}

#[test]
fn each_view_mode_shows_what_it_names() {
    let renderer = &mut Renderer::headless().unwrap();
    let plane =
        scene(Shape::Plane, Surface { base_color: vec4(1.0, 0.0, 0.0, 1.0), roughness: 0.2, ..Surface::default() });
    let mut shown = |mode| picture_with(renderer, &plane, Settings { mode, ..Settings::default() });
    assert_eq!(shown(ViewMode::Unlit).get_pixel(20, 30).0, [255, 0, 0, 255]);
    assert_eq!(shown(ViewMode::Roughness).get_pixel(20, 30).0, [51, 51, 51, 255]);
    assert!(shown(ViewMode::Normals).get_pixel(20, 30).0.iter().zip([128, 255, 128]).all(|(a, b)| a.abs_diff(b) <= 1));
    let checker = shown(ViewMode::UvChecker);
    let wire = shown(ViewMode::Wireframe);
    assert!(
        checker.get_pixel(6, 6)[2].abs_diff(checker.get_pixel(18, 6)[2]) > 50
            && checker.get_pixel(6, 6)[2] == checker.get_pixel(30, 6)[2]
    );
    assert!(matches!((10..80).filter(|x| wire.get_pixel(*x, 30)[2] > 150).count(), 1 | 2));
}
