//! Where the mesh lies, and at what height.

use std::sync::Arc;

use glam::{Affine3A, Vec3, vec3};

use super::scene::*;
use crate::{NavMesh, Piece, TriangleMesh};

fn heights_at(mesh: &NavMesh, x: f32, z: f32) -> Vec<f32> {
    let mut heights: Vec<f32> = surfaces_at(mesh, vec3(x, 0.0, z)).into_iter().map(|(_, height)| height).collect();
    heights.sort_by(f32::total_cmp);
    heights.into_iter().map(|height| (height * 1000.0).round() / 1000.0).collect()
}

#[test]
fn a_floor_of_kit_tiles_has_no_joins() {
    let tile = |x: f32, z: f32| block([x, -0.2, z], [x + 2.0, 0.0, z + 2.0]);
    let mesh = mesh_of((0..25).map(|at| tile(1.0 + 2.0 * (at % 5) as f32, 1.0 + 2.0 * (at / 5) as f32)));
    assert_eq!(mesh.polygon_count(), 1);
    let tile = mesh.tile(0);
    for corner in tile.corners(&tile.polygons[0]) {
        assert!((corner - vec3(6.0, 0.0, 6.0)).abs().abs_diff_eq(vec3(4.7, 0.0, 4.7), 1e-4), "{corner}");
    }
}

#[test]
fn nothing_stands_inside_a_solid() {
    let tower = block([-3.0, -0.2, -3.0], [3.0, 6.0, 3.0]);
    for placing in [Affine3A::IDENTITY, Affine3A::from_rotation_y(0.7), Affine3A::from_scale(vec3(-1.0, 1.0, 1.0))] {
        let mesh = mesh_of([floor(8.0), moved(tower.clone(), placing)]);
        assert_eq!(heights_at(&mesh, 1.0, 0.7), [6.0]);
        assert_eq!(heights_at(&mesh, 6.0, 0.7), [0.0]);
    }
    let shell = Piece { is_solid: false, ..tower };
    assert_eq!(heights_at(&mesh_of([floor(8.0), shell]), 1.0, 0.7), [0.0, 6.0]);
}

#[test]
fn a_solid_that_is_larger_than_a_tile_is_filled_throughout() {
    let mesh = mesh_of([floor(20.0), block([-21.0, 0.0, -21.0], [21.0, 5.0, 21.0])]);
    assert!(mesh.tiles().all(|tile| tile.min.y == 5.0));
    assert_eq!(mesh.tiles().len(), 16);
}

#[test]
fn a_room_inside_a_solid_is_kept() {
    let cube = TriangleMesh::cube();
    let outer = cube.vertices().iter().map(|&vertex| vertex * 8.0);
    let inside_out = cube.vertices().iter().map(|&vertex| vertex * -4.0);
    let triangles = [0, 8].into_iter().flat_map(|first| cube.triangles().iter().map(move |it| it.map(|at| at + first)));
    let mesh = TriangleMesh::new(outer.chain(inside_out).collect(), triangles.collect()).unwrap();
    let hollow = Piece { mesh: Arc::new(mesh), transform: Affine3A::IDENTITY, is_solid: true };
    let mesh = mesh_of([hollow]);
    assert_eq!(heights_at(&mesh, 1.0, 0.7), [-2.0, 4.0]);
    assert_eq!(heights_at(&mesh, 3.0, 0.7), [4.0]);
}

#[test]
fn a_sheet_is_stood_on_from_its_front_even_when_mirrored() {
    let sheet = |scale: Vec3| mesh_of([moved(terrain(1, 4.0, |_, _| 0.0), Affine3A::from_scale(scale))]);
    assert_eq!(heights_at(&sheet(vec3(-1.0, 1.0, 1.0)), -1.0, 2.0), [0.0]);
    assert_eq!(sheet(vec3(1.0, -1.0, 1.0)).polygon_count(), 0);
}

#[test]
fn rolling_ground_is_followed_near_the_origin_and_far_from_it() {
    let height = |x: f32, z: f32| (x * 0.5).sin() * (z * 0.7).cos();
    for offset in [Vec3::ZERO, vec3(5000.0, 900.0, -5000.0)] {
        let mesh = mesh_of([moved(terrain(100, 0.25, height), Affine3A::from_translation(offset))]);
        let mut random = fastrand::Rng::with_seed(1);
        for _ in 0..400 {
            let x = between(&mut random, 0.5, 24.5);
            let z = between(&mut random, 0.5, 24.5);
            let found = heights_at(&mesh, offset.x + x, offset.z + z);
            assert!((found[0] - offset.y - height(x, z)).abs() < 0.13, "{found:?} at {x}, {z}");
        }
        let [near, far] = [1.0, 24.0].map(|at| offset + vec3(at, height(at, at), at));
        assert!(is_joined(&mesh, near, far));
    }
}

#[test]
fn stairs_and_their_landings_are_followed() {
    let step = |at: f32| block([2.0 + 0.3 * at, 0.0, -3.0], [11.0, 0.18 * (at + 1.0), 3.0]);
    let mesh = mesh_of((0..15).map(|at| step(at as f32)).chain([floor(12.0)]));
    for index in 0..100 {
        let x = 0.03 + 0.1 * index as f32;
        let tread = 0.18 * ((x - 1.7) / 0.3).floor().clamp(0.0, 15.0);
        let found = heights_at(&mesh, x, 1.3);
        assert!((found[0] - tread).abs() < 0.18, "{found:?} at {x}");
    }
}
