//! Bad input, and the limits.

use std::sync::Arc;

use glam::{Affine3A, Vec3, vec3};

use super::scene::*;
use crate::{Agent, Builder, Effect, Error, Piece, Settings, TriangleMesh, Volume};

#[test]
fn vast_ground_is_refused_and_the_rest_is_built() {
    let mut builder = builder_of(Settings::default(), [floor(4.0), floor(9.0)]);
    let error = builder.set_piece(1.into(), floor(5000.0)).unwrap_err();
    assert!(error.to_string().contains("65536 tiles of 12.8 m"), "{error}");
    assert_eq!(updated(&mut builder), mesh_of([floor(4.0)]));
}

#[test]
fn the_limit_on_tiles_holds_for_all_pieces_together() {
    let mut builder = builder_of(Settings::default(), [floor(1300.0)]);
    let other = moved(floor(1300.0), Affine3A::from_translation(Vec3::X * 5000.0));
    assert!(matches!(builder.set_piece(1.into(), other.clone()), Err(Error::TooManyTiles { .. })));
    builder.remove_piece(0.into());
    assert_eq!(builder.set_piece(1.into(), other), Ok(()));
}

#[test]
fn a_stray_vertex_is_named() {
    let with = |stray: Vec3| TriangleMesh::new(vec![Vec3::ZERO, Vec3::Z, stray], vec![[0, 1, 2]]);
    let piece = Piece { mesh: Arc::new(with(Vec3::X * 1e30).unwrap()), transform: Affine3A::IDENTITY, is_solid: false };
    let mut builder = Builder::new(Settings::default()).unwrap();
    assert_eq!(builder.set_piece(0.into(), piece), Err(Error::TooFar([1e30, 0.0, 0.0])));
    assert!(matches!(with(Vec3::NAN), Err(Error::TooFar(_))));
    assert_eq!(TriangleMesh::new(vec![Vec3::ZERO], vec![[0, 0, 3]]), Err(Error::MissingVertex { index: 3, count: 1 }));
}

#[test]
fn bad_settings_are_named() {
    let with = |agent: Agent| Builder::new(Settings::for_agent(agent)).map(drop).map_err(|error| error.to_string());
    let agent = Agent::default();
    assert_eq!(
        with(Agent { radius: -1.0, ..agent }).unwrap_err(),
        "the agent's radius is -1, but must be from 0 to 100"
    );
    for bad in [f32::NAN, f32::INFINITY, -0.1] {
        assert!(with(Agent { radius: bad, ..agent }).unwrap_err().contains("radius"));
        assert!(with(Agent { height: bad, ..agent }).unwrap_err().contains("height"));
        assert!(with(Agent { climb: bad, ..agent }).unwrap_err().contains("climb"));
        assert!(with(Agent { slope: bad, ..agent }).unwrap_err().contains("slope"));
    }
    assert_eq!(with(Agent { radius: 0.0, height: 0.01, climb: 0.0, slope: 0.0 }), Ok(()));
    assert_eq!(with(Agent { radius: 100.0, height: 1000.0, climb: 1000.0, slope: 90.0 }), Ok(()));
    assert!(Builder::new(Settings { cell_size: 0.0, ..Settings::default() }).is_err());
    assert!(Builder::new(Settings { tile_cells: 100_000, ..Settings::default() }).is_err());
}

#[test]
fn bad_volumes_are_refused() {
    let mut builder = builder_of(Settings::default(), [floor(4.0)]);
    let mut set = |max: [f32; 3], effect| builder.set_volume(0.into(), volume([0.0; 3], max, effect));
    assert_eq!(set([1.0, 0.0, 1.0], Effect::Block), Err(Error::FlatVolume));
    assert!(matches!(set([f32::NAN; 3], Effect::Block), Err(Error::TooFar(_))));
    for cost in [0.0, -1.0, f32::NAN, f32::INFINITY] {
        assert!(matches!(set([1.0; 3], Effect::Cost(cost)), Err(Error::OutOfRange { .. })));
    }
    assert_eq!(updated(&mut builder), mesh_of([floor(4.0)]));
}

#[test]
fn too_many_storeys_in_a_tile_are_refused() {
    let storey =
        |at: u32| moved(terrain(1, 12.0, |_, _| 0.0), Affine3A::from_translation(vec3(0.4, 2.0 * at as f32, 0.4)));
    let mut builder = builder_of(Settings::default(), (0..1200).map(storey));
    assert!(matches!(builder.update(), Err(Error::TooDense(_))));
    for owner in 1..1200 {
        builder.remove_owner(owner);
    }
    assert_eq!(updated(&mut builder), mesh_of([storey(0)]));
}

#[test]
fn odd_transforms_are_refused_or_give_a_finite_mesh() {
    let odd = [0.0, -0.0, 1e-30, 1e-7, 1.0, -3.0, 12.8, 1e30, f32::MAX, f32::INFINITY, f32::NAN];
    let mut random = fastrand::Rng::with_seed(0);
    let mut accepted = 0;
    for _ in 0..300 {
        let mut numbers = random_box(&mut random).to_cols_array();
        for _ in 0..random.usize(1..6) {
            numbers[random.usize(..12)] = odd[random.usize(..odd.len())];
        }
        let transform = Affine3A::from_cols_array(&numbers);
        let piece = if random.bool() { floor(1.0) } else { terrain(1, 1.0, |_, _| 0.0) };
        let mut builder = builder_of(random_settings(&mut random), [floor(3.0)]);
        accepted += usize::from(builder.set_piece(1.into(), Piece { transform, is_solid: true, ..piece }).is_ok());
        builder.set_volume(0.into(), Volume { transform, effect: Effect::Block }).ok();
        let mesh = updated(&mut builder);
        assert!(
            mesh.tiles().flat_map(|tile| tile.vertices.iter().chain(&tile.detail_vertices)).all(|it| it.is_finite())
        );
    }
    assert!((50..250).contains(&accepted), "{accepted}");
}
