//! A section cuts off what is above it, and closes the cuts.

use std::f32::consts::FRAC_PI_2;

use engine_core::document::RecordId;
use engine_core::level::{Facing, ParticleEmitter};
use engine_core::material::Surface;
use engine_core::model::{Figure, Geometry, Shape};
use engine_core::particles::Particles;
use glam::{Affine3A, Quat, Vec2, Vec3, vec3};
use viewport::{CameraView, Look, ViewMode};

use crate::stage::{Stage, boxes, flat_view_from, grey, look_of, slanted_view};

/// A cube without the faces that look these ways, as kits have them.
fn open_cube(missing: &[Vec3]) -> Geometry {
    let mut cube = Shape::Cube.geometry();
    cube.indices.retain(|index| !missing.iter().any(|side| cube.normals[*index as usize].dot(*side) > 0.9));
    cube
}

/// A floor at 0, a wall on it from 2 to 3 along X that has no underside and no ends, and a roof from 3 up.
fn room(stage: &mut Stage) -> [RecordId; 3] {
    let wall = look_of(open_cube(&[Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z]), Vec3::splat(0.5));
    [
        stage.put(&grey(Shape::Cube), [-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]),
        stage.put(&wall, [2.0, 0.0, -3.0], [3.0, 3.0, 3.0]),
        stage.put(&grey(Shape::Cube), [-4.5, 3.0, -4.5], [4.5, 4.0, 4.5]),
    ]
}

#[test]
fn a_cut_wall_is_solid_in_every_view_and_mode_and_is_picked_at_the_sections_height() {
    use ViewMode::*;
    let mut stage = Stage::new();
    let [floor, wall, roof] = room(&mut stage);
    assert_eq!(stage.id_at([0.0; 3]), Some(roof));
    let mut colors = Vec::new();
    for view in [flat_view_from(Vec3::Y), slanted_view()] {
        stage.view = CameraView { section: Some(1.5), ..view };
        assert_eq!(stage.id_at([0.0; 3]), Some(floor));
        for z in [-2.7, 0.0, 2.7] {
            let hit = stage.pick_at([2.5, 1.5, z]).unwrap();
            assert_eq!((hit.id, hit.slot, hit.position.y, hit.normal), (wall, 0, 1.5, Vec3::Y));
            assert!(hit.position.distance(vec3(2.5, 1.5, z)) < 0.15);
        }
        for mode in [Lit, Unlit, Wireframe, Normals, Roughness, UvChecker] {
            stage.settings.mode = mode;
            colors.push(stage.color_at([2.5, 1.5, 0.0]));
        }
    }
    assert!(colors.iter().all(|color| *color == colors[0]), "{colors:?}");
    assert!(colors[0].iter().all(|amount| (20..100).contains(amount)), "{colors:?}");
}

#[test]
fn what_is_cut_off_is_not_drawn_and_casts_no_shadow() {
    let mut stage = Stage::new();
    let [_, _, roof] = room(&mut stage);
    let tower = stage.put(&grey(Shape::Cube), [-2.0, 0.0, 1.0], [0.0, 3.0, 2.0]);
    stage.view.section = Some(2.9);
    let shaded = stage.color_at([-0.5, 0.0, 0.0])[0];
    stage.view.section = Some(0.6);
    let sunlit = stage.color_at([-0.5, 0.0, 0.0])[0];
    assert!(sunlit > shaded + 20, "{sunlit} {shaded}");

    stage.scene.remove(tower);
    stage.settings.shadows = false;
    assert_eq!(stage.color_at([-0.5, 0.0, 0.0])[0], sunlit);
    let with_roof = stage.picture();
    stage.put(&grey(Shape::Sphere), [0.0, 5.0, 0.0], [1.0, 6.0, 1.0]);
    stage.scene.remove(roof);
    let before = stage.renderer.stats().instances;
    assert!(stage.picture() == with_roof);
    // The floor, the wall and its cap.
    assert_eq!(stage.renderer.stats().instances - before, 3);
}

#[test]
fn surfaces_at_the_very_height_and_slabs_that_it_passes_through_are_cut_off() {
    for base in [0.0, 3000.0] {
        let mut stage = Stage::new();
        stage.view = CameraView { section: Some(base + 3.0), ..slanted_view() };
        stage.view.position.y += base;
        stage.settings.shadows = false;
        stage.put(&grey(Shape::Cube), [-4.0, base - 1.0, -4.0], [4.0, base, 4.0]);
        let floor_alone = stage.picture();
        stage.put(&grey(Shape::Plane), [-4.0, base + 2.5, -4.0], [4.0, base + 3.5, 4.0]);
        stage.put(&grey(Shape::Cube), [-4.0, base + 3.0, -4.0], [4.0, base + 5.0, 4.0]);
        stage.put(&grey(Shape::Cube), [-2.0, base + 2.9, -2.0], [2.0, base + 3.05, 2.0]);
        stage.put(&grey(Shape::Cube), [-2.0, base + 2.75, -2.0], [2.0, base + 3.0, 2.0]);
        assert!(stage.picture() == floor_alone, "at {base}");
    }
}

#[test]
fn a_cap_follows_the_cut_of_a_hollow_a_turned_and_a_mirrored_mesh() {
    let mut stage = Stage::new();
    let walls = boxes(&[
        [[-3.0, 0.0, -3.0], [3.0, 2.0, -2.0]],
        [[-3.0, 0.0, 2.0], [3.0, 2.0, 3.0]],
        [[-3.0, 0.0, -3.0], [-2.0, 2.0, 3.0]],
        [[2.0, 0.0, -3.0], [3.0, 2.0, 3.0]],
    ]);
    let ring = stage.place(&look_of(walls, Vec3::ONE), Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
    let turn = Quat::from_euler(glam::EulerRot::XYZ, 0.4, 1.0, 2.0);
    let ball = stage
        .place(&grey(Shape::Sphere), Affine3A::from_scale_rotation_translation(Vec3::splat(3.0), turn, Vec3::ZERO));
    stage.view.section = Some(0.9);
    let mut capped = |x, z| stage.pick_at([x, 0.0, z]).filter(|hit| hit.position.y == 0.9).map(|hit| hit.id);
    assert_eq!([capped(2.5, 2.5), capped(-2.5, 0.0), capped(1.8, 1.8)], [Some(ring), Some(ring), None]);
    // The cut of the ball has a radius of 1.2.
    assert_eq!([capped(1.05, 0.05), capped(0.05, -1.05), capped(1.35, 0.05)], [Some(ball), Some(ball), None]);
}

#[test]
fn a_wall_of_no_thickness_is_a_line_from_above() {
    let mut stage = Stage::new();
    let upright =
        Affine3A::from_scale_rotation_translation(Vec3::splat(4.0), Quat::from_rotation_z(FRAC_PI_2), Vec3::X * 1.05);
    let sheet = stage.place(&grey(Shape::Plane), upright);
    assert_eq!(stage.id_at([1.05, 0.0, 0.0]), None);
    stage.view.section = Some(1.0);
    assert_eq!([1.05, 1.25].map(|x| stage.id_at([x, 0.0, 0.0])), [Some(sheet), None]);
}

#[test]
fn pieces_that_are_cut_alike_share_one_cap_and_old_caps_are_freed() {
    let mut stage = Stage::new();
    let cube = grey(Shape::Cube);
    for index in 0..50 {
        let turn = Quat::from_rotation_y(index as f32);
        stage.place(&cube, Affine3A::from_rotation_translation(turn, Vec3::X * index as f32 * 0.05));
    }
    stage.settings.shadows = false;
    for step in 0..100 {
        stage.view.section = Some(step as f32 * 0.004);
        stage.picture();
    }
    assert_eq!(stage.renderer.stats().draw_calls, 200);
    assert!(stage.renderer.stats().meshes < 20);
}

#[test]
fn outlines_and_particles_are_cut_and_what_is_on_the_screen_is_not() {
    let mut stage = Stage::new();
    let tower = stage.put(&grey(Shape::Cube), [-1.0, -4.0, -1.0], [1.0, 4.0, 1.0]);
    stage.scene.set_outlined(vec![tower], None);
    stage.settings.outlines = true;
    let mut particles =
        Particles::new(ParticleEmitter { size: 3.0, velocity: Vec3::ZERO, ..ParticleEmitter::default() });
    for _ in 0..20 {
        particles.step(0.05, &Affine3A::from_translation(Vec3::X * 3.0));
    }
    stage.scene.set_particles(RecordId::random(), Some(&particles), None);
    stage.view = flat_view_from(Vec3::Z);
    let is_empty = |stage: &mut Stage, left: u32| {
        let picture = stage.picture();
        (left..left + 30).all(|x| (0..46).all(|y| picture.get_pixel(x, y).0 == [0, 0, 0, 255]))
    };
    assert!(!is_empty(&mut stage, 35) && !is_empty(&mut stage, 70));
    stage.view.section = Some(0.0);
    assert!(is_empty(&mut stage, 35) && is_empty(&mut stage, 70));

    let mut label = Figure::single(
        Shape::Cube.geometry().transformed(&Affine3A::from_scale(vec3(1.0, 1.0, 0.01))),
        Surface::default(),
    );
    label.parts[0].facing = Facing::Screen { anchor: Vec2::splat(0.5) };
    let label = stage.place(&Look::of(label), Affine3A::from_translation(Vec3::Y * 9.0));
    stage.view.lens.near = 1.0;
    assert_eq!(stage.id_at([0.0, 0.3, 0.0]), Some(label));
}
