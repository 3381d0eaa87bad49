//! Reflection probes: what they keep out of a room, what they put in, and when they are captured.

use std::sync::Arc;

use engine_core::document::RecordId;
use engine_core::level::{Background, Camera, Environment, Fog, Light, Projection, ReflectionProbe};
use engine_core::material::Surface;
use engine_core::model::Shape;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use viewport::{CameraView, Emphasis, Look, SceneEnvironment, Sky};

use crate::darkroom::made_of;
use crate::stage::{Stage, between};

/// The inside of the room, whose floor has its middle at the origin.
const ROOM: Vec3 = vec3(8.0, 4.0, 6.0);
const WALL: f32 = 0.2;

fn matt(albedo: f32, emission: f32) -> Arc<Look> {
    let base_color = Vec3::splat(albedo).extend(1.0);
    let emission = Vec3::splat(emission);
    made_of(
        Shape::Cube,
        Surface { base_color, emission, metallic: 0.0, roughness: 1.0, specular: 0.0, ..Surface::default() },
    )
}

fn add_probe(stage: &mut Stage, place: Affine3A, probe: ReflectionProbe) -> RecordId {
    let id = RecordId::random();
    stage.scene.probes.set(id, place, Some(probe));
    id
}

fn sized(size: Vec3) -> ReflectionProbe {
    ReflectionProbe { size, ..ReflectionProbe::default() }
}

/// Its box has its faces on the room's walls.
fn add_room_probe(stage: &mut Stage, place: Affine3A) -> RecordId {
    add_probe(stage, place * Affine3A::from_translation(Vec3::Y * ROOM.y * 0.5), sized(ROOM))
}

fn add_room(stage: &mut Stage, look: &Arc<Look>, place: Affine3A) {
    for side in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let center = Vec3::Y * ROOM.y * 0.5 + side * (ROOM + WALL) * 0.5;
        let size = Vec3::select(side.cmpeq(Vec3::ZERO), ROOM + WALL * 2.0, Vec3::splat(WALL));
        stage.place(look, place * Affine3A::from_scale_rotation_translation(size, Quat::IDENTITY, center));
    }
}

/// Under a sky that has a radiance of 1 everywhere, with a white floor.
fn furnace() -> Stage {
    let mut stage = Stage::new();
    let sky = Some(Arc::new(Sky::from_fn(|_| Vec3::ONE)));
    stage.scene.set_environment(SceneEnvironment { settings: Environment::default(), sky, is_complete: true });
    stage.put(&matt(1.0, 0.0), [-50.0, -1.0, -50.0], [50.0, 0.0, 50.0]);
    stage
}

/// The green of the radiance that comes to `eye` from `point`.
fn seen(stage: &mut Stage, eye: Vec3, point: Vec3) -> f32 {
    let lens = Camera { projection: Projection::Perspective { field_of_view: 1.0 }, near: 0.01, far: 100.0 };
    let turn = Quat::from_rotation_arc(Vec3::NEG_Z, (point - eye).normalize());
    let view = CameraView::through(lens, &Affine3A::from_rotation_translation(turn, eye), Vec2::splat(3.0));
    stage.renderer.radiance(&stage.scene, &view, &stage.settings).unwrap().get_pixel(1, 1).0[1]
}

fn on_floor(stage: &mut Stage, x: f32) -> f32 {
    seen(stage, vec3(x, 0.3, 0.0), vec3(x, 0.0, 0.0))
}

#[track_caller]
fn assert_near(found: f32, wanted: f32) {
    assert!((found - wanted).abs() <= 0.02 * wanted.max(0.5), "{found} is not {wanted}");
}

fn turned_and_tilted() -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_y(0.6) * Quat::from_rotation_x(0.2), vec3(30.0, 2.0, -7.0))
}

#[test]
fn a_closed_room_is_black_to_its_corners_and_its_outside_is_lit_as_before() {
    for place in [Affine3A::IDENTITY, turned_and_tilted()] {
        let mut stage = Stage::new();
        stage.scene.set_environment(SceneEnvironment { is_complete: true, ..SceneEnvironment::default() });
        add_room(&mut stage, &matt(0.9, 0.0), place);
        let look =
            |stage: &mut Stage, eye, point| seen(stage, place.transform_point3(eye), place.transform_point3(point));
        let inside =
            [Vec3::ZERO, vec3(0.0, 4.0, 0.0), vec3(4.0, 2.0, 0.0), vec3(3.95, 0.0, 2.95), vec3(-4.0, 3.95, -2.95)];
        let outside = [vec3(0.0, 4.2, 0.0), vec3(4.2, 2.0, 0.0)];
        assert!(inside.iter().all(|point| look(&mut stage, vec3(0.5, 2.0, 0.5), *point) > 0.1));
        let before = outside.map(|point| look(&mut stage, point * 2.0, point));
        add_room_probe(&mut stage, place);
        for point in inside {
            assert!(look(&mut stage, vec3(0.5, 2.0, 0.5), point) < 1e-4, "at {point}");
        }
        for (point, before) in outside.into_iter().zip(before) {
            assert_near(look(&mut stage, point * 2.0, point), before);
        }
    }
}

#[test]
fn the_sun_does_not_get_into_a_closed_room_through_its_probe() {
    let mut stage = Stage::new();
    add_room(&mut stage, &matt(0.9, 0.0), Affine3A::IDENTITY);
    add_room_probe(&mut stage, Affine3A::IDENTITY);
    assert!(on_floor(&mut stage, 0.0) < 1e-3);
    assert!(seen(&mut stage, Vec3::Y * 8.0, Vec3::Y * 4.2) > 0.8);
}

#[test]
fn a_furnace_stays_uniform_at_any_roughness() {
    let mut stage = furnace();
    let balls = [(-3.0, 0.05), (0.0, 0.5), (3.0, 1.0)];
    for (x, roughness) in balls {
        let surface = Surface { base_color: glam::Vec4::ONE, metallic: 1.0, roughness, ..Surface::default() };
        stage.place(&made_of(Shape::Sphere, surface), Affine3A::from_translation(vec3(x, 1.0, 4.0)));
    }
    add_probe(&mut stage, Affine3A::from_translation(Vec3::Y * 2.0), sized(vec3(12.0, 4.0, 12.0)));
    for x in [0.0, 6.0, 6.25, 7.0] {
        assert_near(on_floor(&mut stage, x), 1.0);
    }
    for (x, _) in balls {
        for way in [Vec3::Y, Vec3::Z, vec3(0.6, -0.8, 0.0)] {
            assert_near(seen(&mut stage, vec3(x, 1.0, 4.0) + way, vec3(x, 1.0, 4.0)), 1.0);
        }
    }
}

#[test]
fn the_light_of_glowing_walls_bounces_three_times() {
    let mut stage = Stage::new();
    stage.scene.set_environment(SceneEnvironment { is_complete: true, ..SceneEnvironment::default() });
    add_room(&mut stage, &matt(0.5, 1.0), Affine3A::IDENTITY);
    add_room_probe(&mut stage, Affine3A::IDENTITY);
    // Twice in the capture, and once more in the picture.
    assert_near(on_floor(&mut stage, 2.0), 1.0 + 0.5 + 0.25 + 0.125);
}

#[test]
fn box_projection_puts_a_mark_on_a_wall_where_a_mirror_would() {
    let place = turned_and_tilted();
    let mut stage = Stage::dark();
    add_room(&mut stage, &matt(0.0, 0.0), place);
    let mirror = made_of(
        Shape::Cube,
        Surface { base_color: glam::Vec4::ONE, metallic: 1.0, roughness: 0.0, ..Surface::default() },
    );
    stage.place(&mirror, place * between([-4.0, 0.0, -3.0], [4.0, 0.01, 3.0]));
    let mark = vec3(4.0, 1.5, 1.0);
    stage.place(&matt(0.0, 1.0), place * between([3.99, 1.25, 0.75], [4.0, 1.75, 1.25]));
    let probe = ReflectionProbe { capture_point: vec3(1.0, 0.5, -1.0), ..sized(ROOM) };
    let center = place * Affine3A::from_translation(Vec3::Y * 2.0);
    let id = add_probe(&mut stage, center, probe);
    let eye = vec3(-2.0, 1.0, -2.0);
    let mirrored = |stage: &mut Stage, on_wall: Vec3| {
        let image = on_wall * vec3(1.0, -1.0, 1.0);
        seen(stage, place.transform_point3(eye), place.transform_point3(image))
    };
    assert!(mirrored(&mut stage, mark) > 0.75);
    for aside in [Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        assert!(mirrored(&mut stage, mark + aside * 0.15) > 0.7);
        assert!(mirrored(&mut stage, mark + aside * 0.45) < 0.1);
    }
    stage.scene.probes.set(id, center, Some(ReflectionProbe { box_projection: false, ..probe }));
    assert!(mirrored(&mut stage, mark) < 0.01);
}

#[test]
fn on_one_mesh_the_smaller_probe_wins_and_each_fades_into_what_is_around_it() {
    let mut stage = furnace();
    for (width, intensity) in [(4.0, 0.25), (12.0, 0.5)] {
        let probe = ReflectionProbe { intensity, blend_distance: 1.0, ..sized(vec3(width, 2.0, width)) };
        add_probe(&mut stage, Affine3A::from_translation(Vec3::Y), probe);
    }
    for (x, wanted) in [(0.0, 0.25), (2.0, 0.25), (2.5, 0.375), (3.0, 0.5), (6.0, 0.5), (6.5, 0.75), (7.0, 1.0)] {
        assert_near(on_floor(&mut stage, x), wanted);
    }
}

#[test]
fn no_sky_shows_in_a_doorway_that_is_as_deep_as_the_blend_distance() {
    let mut stage = furnace();
    for x in [-2.25, 2.25] {
        let probe = ReflectionProbe { intensity: 0.0, ..sized(Vec3::splat(4.0)) };
        add_probe(&mut stage, Affine3A::from_translation(vec3(x, 2.0, 0.0)), probe);
    }
    for x in [-0.2, 0.0, 0.1] {
        assert_near(on_floor(&mut stage, x), 0.0);
    }
}

#[test]
fn each_of_the_most_probes_lights_its_own_box_and_one_more_has_no_effect() {
    let mut stage = furnace();
    let last = ReflectionProbe::MAX_IN_LEVEL;
    let x_of = |index: usize| index as f32 * 0.7 - 45.0;
    let intensity_of = |index: usize| (index % 4) as f32 * 0.25;
    for index in (0..=last).rev() {
        let probe =
            ReflectionProbe { intensity: intensity_of(index), blend_distance: 0.0, ..sized(vec3(0.5, 2.0, 1.0)) };
        let place = Affine3A::from_translation(vec3(x_of(index), 1.0, 0.0));
        stage.scene.probes.set(fixtures::id(index as u32 + 1).parse().unwrap(), place, Some(probe));
    }
    // The first round is enough for a floor that sees only the sky.
    while stage.scene.probes.lacks_maps() {
        stage.renderer.capture_probes_gradually(&stage.scene);
    }
    stage.settings.linear = true;
    for index in [0, 31, 33, 66, 95, 127, last] {
        stage.view.position.x = x_of(index);
        stage
            .renderer
            .draw(&mut stage.target, &stage.scene, &stage.view, stage.view.size.as_uvec2(), &stage.settings)
            .unwrap();
        let found = stage.target.to_radiance().get_pixel(50, 50).0[1];
        assert_near(found, if index == last { 1.0 } else { intensity_of(index) });
    }
}

#[test]
fn a_capture_holds_the_sky_that_lights_and_no_fog_exposure_or_ghost() {
    let mut stage = furnace();
    let mut environment = stage.scene.environment().clone();
    environment.settings.background = Background::Color { color: Vec3::ZERO };
    environment.settings.exposure = 3.0;
    environment.settings.fog = Some(Fog { density: 1.0, ..Fog::default() });
    stage.scene.set_environment(environment);
    let ghost = stage.put(&matt(0.0, 0.0), [-9.0, 2.5, -9.0], [9.0, 3.0, 9.0]);
    stage.scene.set_emphasis(ghost, Emphasis::Ghost);
    add_room_probe(&mut stage, Affine3A::IDENTITY);
    assert_near(on_floor(&mut stage, 0.0), 1.0);
}

#[test]
fn under_the_built_in_sky_a_probe_in_the_open_changes_little() {
    let mut stage = Stage::new();
    stage.scene.set_environment(SceneEnvironment { is_complete: true, ..SceneEnvironment::default() });
    stage.put(&matt(1.0, 0.0), [-1.0, -0.1, -1.0], [1.0, 0.0, 1.0]);
    let both_sides = |stage: &mut Stage| [Vec3::Y, Vec3::NEG_Y].map(|eye| seen(stage, eye, Vec3::ZERO));
    let before = both_sides(&mut stage);
    add_probe(&mut stage, Affine3A::from_translation(Vec3::X * 3.0), sized(Vec3::splat(10.0)));
    // That sky's own diffuse light is a formula, and not the sum over what it shows.
    for (after, before) in both_sides(&mut stage).into_iter().zip(before) {
        assert!((after - before).abs() < 0.08, "{after} against {before}");
    }
}

#[test]
fn a_view_captures_what_is_outdated_bit_by_bit_and_then_rests() {
    let mut stage = Stage::dark();
    add_room(&mut stage, &matt(0.5, 0.0), Affine3A::IDENTITY);
    let id = add_room_probe(&mut stage, Affine3A::IDENTITY);
    let faces_until_rest = |stage: &mut Stage| {
        let before = stage.renderer.stats().probe_faces;
        while stage.renderer.capture_probes_gradually(&stage.scene) {}
        stage.renderer.stats().probe_faces - before
    };
    assert_eq!(faces_until_rest(&mut stage), 3 * 6);
    assert_eq!(faces_until_rest(&mut stage), 0);

    // This shines only on the ceiling, so all light on the floor has bounced.
    let kind = engine_core::level::LightKind::Spot { range: 3.0, inner_angle: 40.0, outer_angle: 50.0 };
    let lamp = stage.light(Light { kind, ..Light::default() }, [0.0, 2.5, 0.0], Vec3::Y);
    stage.view = CameraView { position: Vec3::Y, lens: Camera { near: 0.0, ..stage.view.lens }, ..stage.view };
    assert_eq!(stage.color_at([1.0, 0.0, 0.0]), [0; 3]);
    stage.scene.probes.hold(true);
    assert_eq!(faces_until_rest(&mut stage), 0);
    stage.scene.probes.hold(false);
    assert_eq!(faces_until_rest(&mut stage), 3 * 6);
    assert!(stage.color_at([1.0, 0.0, 0.0])[1] > 40);

    let brighter = ReflectionProbe { intensity: 2.0, ..sized(ROOM) };
    stage.scene.probes.set(id, Affine3A::from_translation(Vec3::Y * 2.0), Some(brighter));
    let mut environment = stage.scene.environment().clone();
    environment.settings.exposure = 1.0;
    stage.scene.set_environment(environment);
    assert_eq!(faces_until_rest(&mut stage), 0);

    // No light lingers from earlier captures.
    stage.scene.remove(lamp);
    faces_until_rest(&mut stage);
    assert_eq!(stage.color_at([1.0, 0.0, 0.0]), [0; 3]);
}

#[test]
fn a_probe_holds_light_past_the_range_of_half_floats() {
    let [dim, bright] = [1.0, 1e6].map(|emission| {
        let mut stage = Stage::dark();
        add_room(&mut stage, &matt(0.5, emission), Affine3A::IDENTITY);
        add_room_probe(&mut stage, Affine3A::IDENTITY);
        on_floor(&mut stage, 0.0) / emission
    });
    assert!(dim > 1.5);
    assert_near(bright, dim);
}
