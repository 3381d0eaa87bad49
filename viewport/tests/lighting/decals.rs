//! Decals in the picture.

use std::sync::Arc;

use engine_core::assets::Assets;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Camera, Decal, Mesh, Transform};
use engine_core::material::{Alpha, Surface};
use engine_core::model::Shape;
use glam::{Vec2, Vec3, vec3, vec4};
use viewport::{CameraView, LevelScene, OrbitCamera};

use crate::darkroom::made_of;
use crate::stage::{SIDE, Stage};

/// A floor of the default material, whose top is at Y = 0, with decals that look down on it.
fn floor_with(width: f32, decals: &[Decal]) -> Stage {
    let mut document = Document::new(level::format());
    let slab = Transform { scale: vec3(width, 1.0, width), ..Transform::at(Vec3::Y * -0.5) };
    let mut records = vec![Record::default().with_component(&slab).with_component(&Mesh::default())];
    let down = Transform { rotation: Vec3::X * -90.0, ..Transform::default() };
    records.extend(decals.iter().map(|decal| Record::default().with_component(&down).with_component(decal)));
    for record in records {
        document.replace(RecordId::random(), Some(record));
    }
    Stage { scene: LevelScene::loaded(&document, &mut Assets::new(Arc::default())).scene, ..Stage::new() }
}

fn patch(tint: Vec3, width: f32, order: i32) -> Decal {
    Decal { tint, size: vec3(width, width, 0.5), order, ..Decal::default() }
}

fn view(distance: f32, yaw: f32, pitch: f32) -> CameraView {
    let orbit = OrbitCamera { target: Vec3::ZERO, distance, yaw, pitch, ..OrbitCamera::default() };
    let view = orbit.camera_view(Vec2::splat(SIDE));
    CameraView { lens: Camera { near: 0.1, far: 10_000.0, ..view.lens }, ..view }
}

#[test]
fn the_highest_order_covers_the_others_and_the_floor_from_near_and_far() {
    for distance in [0.5, 30.0, 2000.0] {
        let width = distance * 2.0;
        let decals = [patch(Vec3::Y, width, -16), patch(Vec3::X, width * 0.9, -15), patch(Vec3::Z, width * 0.7, -16)];
        let mut stage = floor_with(width * 2.0, &decals);
        for (yaw, pitch) in [(0.3, -1.2), (2.5, -0.4)] {
            stage.view = view(distance, yaw, pitch);
            let picture = stage.picture();
            let middle = (45..55).flat_map(|y| (35..65).map(move |x| (x, y)));
            for [red, green, blue, _] in middle.map(|(x, y)| picture.get_pixel(x, y).0) {
                assert!(red / 2 > green.max(blue), "{red} {green} {blue} from {distance} m");
            }
        }
    }
}

#[test]
fn one_of_the_floors_own_colour_is_lit_as_the_floor_is() {
    let grey = Surface::default().base_color.truncate();
    let mut covered = floor_with(8.0, &[patch(grey, 4.0, 0)]);
    let found = covered.radiance_at(Vec3::ZERO);
    assert!(covered.scene.triangles() > Shape::Cube.figure().triangles());
    drop(covered);
    let wanted = floor_with(8.0, &[]).radiance_at(Vec3::ZERO);
    assert!(wanted.x > 0.1 && found.abs_diff_eq(wanted, 0.005), "{found} is not {wanted}");
}

#[test]
fn it_stays_behind_a_pane_whose_middle_is_further_away() {
    let mut stage = floor_with(8.0, &[patch(Vec3::X, 2.0, 16)]);
    let pane = Surface { base_color: vec4(0.0, 0.0, 1.0, 0.9), alpha: Alpha::Blend, ..Surface::default() };
    stage.put(&made_of(Shape::Cube, pane), [-3.0, 0.3, -40.0], [3.0, 0.31, 3.0]);
    stage.view = view(6.0, 0.0, -0.8);
    let seen = stage.radiance_at(Vec3::ZERO);
    assert!(seen.z > seen.x && seen.x > seen.y, "{seen}");
}
