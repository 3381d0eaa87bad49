//! What holds for the mesh of any level.

use glam::{Vec3, Vec3Swizzles};

use super::scene::*;
use crate::{Across, NavMesh, PolygonId, Settings};

fn area([a, b, c]: [Vec3; 3]) -> f32 {
    (b - a).cross(c - a).y / 2.0
}

fn check_shape(mesh: &NavMesh, id: PolygonId) {
    let tile = mesh.tile(id.tile);
    let polygon = mesh.polygon(id);
    let corners: Vec<Vec3> = tile.corners(polygon).collect();
    let count = corners.len();
    assert!((3..=6).contains(&count));
    for at in 0..count {
        assert!(area([0, 1, 2].map(|ahead| corners[(at + ahead) % count])) > 0.001, "{corners:?} is not convex");
    }
    let whole: f32 = (2..count).map(|at| area([corners[0], corners[at - 1], corners[at]])).sum();
    assert!((tile.surface(polygon).map(area).sum::<f32>() - whole).abs() < 0.001 + whole * 1e-4, "{corners:?}");
    for triangle in tile.surface(polygon) {
        assert!(area(triangle) > 0.0, "{triangle:?}");
        assert!(triangle.iter().all(|point| point.cmpge(tile.min).all() && point.cmple(tile.max).all()));
    }
}

fn check_portals(mesh: &NavMesh, id: PolygonId) {
    for portal in mesh.portals(id) {
        let back = [portal.ends[1].xz(), portal.ends[0].xz()];
        assert!(
            mesh.portals(portal.to).any(|twin| twin.to == id && twin.ends.map(|end| end.xz()) == back),
            "{portal:?}"
        );
    }
}

fn random_mesh(seed: u64, change: impl Fn(Settings) -> Settings) -> NavMesh {
    let mut random = fastrand::Rng::with_seed(seed);
    let settings = change(random_settings(&mut random));
    let mut builder = builder_of(settings, (0..40).map(|_| random_piece(&mut random)).chain([floor(11.0)]));
    for owner in 0..6 {
        builder.set_volume(owner.into(), random_volume(&mut random)).unwrap();
    }
    updated(&mut builder)
}

#[test]
fn polygons_are_convex_and_joined_both_ways() {
    for seed in 0..100 {
        println!("seed {seed}");
        let mesh = random_mesh(seed, |settings| settings);
        assert!(mesh.polygon_count() > 0);
        for id in mesh.polygon_ids() {
            check_shape(&mesh, id);
            check_portals(&mesh, id);
        }
    }
}

#[test]
fn seams_between_tiles_are_closed() {
    let mut length = 0.0;
    let mut joined = 0.0;
    for seed in 0..40 {
        let mesh = random_mesh(seed, |settings| settings);
        let flat_length = |[from, to]: [Vec3; 2]| f64::from(from.xz().distance(to.xz()));
        for id in mesh.polygon_ids() {
            let polygon = mesh.polygon(id);
            let exits = (0..polygon.vertices().len()).filter(|&edge| matches!(polygon.across()[edge], Across::Tile(_)));
            length += exits.map(|edge| flat_length(mesh.tile(id.tile).edge(polygon, edge))).sum::<f64>();
            joined += mesh.portals(id).filter(|it| it.to.tile != id.tile).map(|it| flat_length(it.ends)).sum::<f64>();
        }
    }
    // Two tiles may disagree about one cell at the end of a seam, which is then left out.
    assert!((joined / length - 1.0).abs() < 0.001, "{joined} of {length}");
}

#[test]
fn the_size_of_tiles_does_not_change_what_is_reachable() {
    for seed in 0..30 {
        let [small, large] = [16, 128].map(|tile_cells| random_mesh(seed, |it| Settings { tile_cells, ..it }));
        let mut random = fastrand::Rng::with_seed(seed);
        let points: Vec<Vec3> = (0..30)
            .map(|_| Vec3::new(between(&mut random, -10.0, 10.0), 0.0, between(&mut random, -10.0, 10.0)))
            .filter(|&point| polygon_at(&small, point).is_some() && polygon_at(&large, point).is_some())
            .collect();
        for pair in points.windows(2) {
            assert_eq!(
                is_joined(&small, pair[0], pair[1]),
                is_joined(&large, pair[0], pair[1]),
                "seed {seed}, {pair:?}"
            );
        }
    }
}
