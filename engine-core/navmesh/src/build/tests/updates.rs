//! Updates: that they equal a fresh build, and what they cost.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex};

use glam::{Affine3A, Vec3, vec3};

use super::scene::*;
use crate::{Builder, Effect, Error, Key, NavMesh, Piece, PolygonId, Progress, Settings, TriangleMesh, Update, Volume};

/// Sets the input in another order and under other keys, and builds on one thread.
fn rebuilt(settings: Settings, pieces: &BTreeMap<Key, Piece>, volumes: &BTreeMap<Key, Volume>) -> Builder {
    let mut builder = builder_of(settings, pieces.values().rev().cloned());
    for (&volume, owner) in volumes.values().rev().zip(0..) {
        builder.set_volume(u128::into(owner), volume).unwrap();
    }
    let one_thread = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap();
    one_thread.install(|| builder.update()).unwrap();
    builder
}

#[test]
fn an_updated_mesh_equals_a_rebuilt_one() {
    for seed in 0..24 {
        let mut random = fastrand::Rng::with_seed(seed);
        let settings = random_settings(&mut random);
        let mut builder = Builder::new(settings).unwrap();
        let mut pieces: BTreeMap<Key, Piece> = BTreeMap::new();
        let mut volumes: BTreeMap<Key, Volume> = BTreeMap::new();
        for edit in 1..=80 {
            let key = Key { owner: random.u128(..12), part: random.u32(..2) };
            match random.u8(..12) {
                0 => {
                    pieces.remove(&key);
                    builder.remove_piece(key);
                }
                1 => {
                    volumes.remove(&key);
                    builder.remove_volume(key);
                }
                2 => {
                    pieces.retain(|other, _| other.owner != key.owner);
                    volumes.retain(|other, _| other.owner != key.owner);
                    builder.remove_owner(key.owner);
                }
                3 | 4 => {
                    volumes.insert(key, random_volume(&mut random));
                    builder.set_volume(key, volumes[&key]).unwrap();
                }
                5 => drop(builder.update_with(&|progress| progress.done < 2)),
                _ => {
                    pieces.insert(key, random_piece(&mut random));
                    builder.set_piece(key, pieces[&key].clone()).unwrap();
                }
            }
            if edit % 5 == 0 {
                let is_same = updated(&mut builder) == *rebuilt(settings, &pieces, &volumes).mesh();
                assert!(is_same, "seed {seed}, edit {edit}");
            }
        }
    }
}

/// A square of floor tiles of 4 m, with a wall on each. The first piece is a wall that stands where four tiles meet.
fn kit(side: usize) -> Builder {
    let pieces = (0..side * side).flat_map(|at| {
        let x = 4.0 * (at % side) as f32 - 2.0;
        let z = 4.0 * (at / side) as f32;
        [block([x, 0.0, z], [x + 3.0, 3.0, z + 0.3]), block([x, -0.2, z - 2.0], [x + 4.0, 0.0, z + 2.0])]
    });
    builder_of(Settings::default(), pieces)
}

#[test]
fn moving_a_wall_costs_the_same_in_any_level_and_keeps_other_tiles() {
    let [(_, small), (full, large)] = [10, 32].map(|side| {
        let mut builder = kit(side);
        let full = builder.update().unwrap();
        let before = builder.mesh().clone();
        builder.set_piece(0.into(), block([-1.0, 0.0, 0.0], [2.0, 3.0, 0.3])).unwrap();
        let update = builder.update().unwrap();
        for (old, new) in before.tiles().zip(builder.mesh().tiles()) {
            assert_eq!(Arc::ptr_eq(old, new), !update.rebuilt.contains(&old.coord));
        }
        (full, update)
    });
    assert_eq!(small, large);
    assert_eq!(large.rebuilt.len(), 4);
    assert!(large.cells * 20 < full.cells && large.triangles * 20 < full.triangles);
}

#[test]
fn setting_what_is_already_there_costs_nothing() {
    let mud = volume([0.0; 3], [1.0; 3], Effect::Cost(2.0));
    let mut builder = builder_of(Settings::default(), [floor(4.0)]);
    builder.set_volume(0.into(), mud).unwrap();
    assert!(!builder.is_current());
    builder.update().unwrap();
    builder.set_piece(0.into(), floor(4.0)).unwrap();
    builder.set_volume(0.into(), mud).unwrap();
    builder.remove_owner(7);
    assert!(builder.is_current());
    assert_eq!(builder.update(), Ok(Update::default()));
}

#[test]
fn work_follows_the_tiles_that_are_occupied() {
    let island = |at: f32| moved(floor(2.0), Affine3A::from_translation(vec3(at + 6.0, 0.0, at + 6.0)));
    let mut builder = builder_of(Settings::default(), [island(-64_000.0), island(64_000.0)]);
    builder.set_volume(0.into(), volume([-9e4; 3], [9e4; 3], Effect::Cost(2.0))).unwrap();
    assert_eq!(builder.update().unwrap().rebuilt.len(), 2);
    assert_eq!(builder.mesh().polygon_count(), 2);

    // The box around this road holds 3,000 tiles.
    let road = moved(block([0.0, -1.0, 0.0], [1000.0, 0.0, 3.0]), Affine3A::from_rotation_y(0.8));
    assert!(builder_of(Settings::default(), [road]).update().unwrap().rebuilt.len() < 200);

    let land = terrain(100, 0.5, |_, _| 0.0);
    assert!(builder_of(Settings::default(), [land]).update().unwrap().triangles < 2 * 20_000);
}

#[test]
fn open_ground_needs_no_cells_and_joins_the_rest() {
    let roof = block([-30.0, 3.0, 40.0], [90.0, 3.2, 140.0]);
    let mut builder = builder_of(Settings::default(), [floor(150.0), roof]);
    let mut in_cells = builder.clone();
    // A volume that touches no floor changes nothing, but has every tile worked out in cells.
    in_cells.set_volume(0.into(), volume([-200.0, 50.0, -200.0], [200.0, 51.0, 200.0], Effect::Block)).unwrap();
    assert!(builder.update().unwrap().cells * 2 < in_cells.update().unwrap().cells);

    let outline = |mesh: &NavMesh, id: PolygonId| {
        let mut portals: Vec<_> = mesh.portals(id).map(|portal| format!("{:?} {:?}", portal.to, portal.ends)).collect();
        portals.sort();
        portals
    };
    let quick = builder.mesh();
    let full = in_cells.mesh();
    assert_eq!(quick.polygon_count(), full.polygon_count());
    for id in quick.polygon_ids() {
        assert_eq!(outline(quick, id), outline(full, id));
    }
}

#[test]
fn a_cancelled_update_leaves_the_mesh_and_keeps_its_work() {
    let mut builder = kit(10);
    let total = builder.clone().update().unwrap().rebuilt.len();
    let asked = AtomicUsize::new(0);
    assert_eq!(builder.update_with(&|_| asked.fetch_add(1, Ordering::Relaxed) < 5), Err(Error::Cancelled));
    assert_eq!(builder.mesh().polygon_count(), 0);
    assert!(!builder.is_current());

    let reports: Mutex<Vec<Progress>> = Mutex::default();
    let note = |progress| {
        reports.lock().unwrap().push(progress);
        true
    };
    assert_eq!(builder.update_with(&note).unwrap().rebuilt.len(), total);
    let reports = reports.into_inner().unwrap();
    assert_eq!(reports.len(), total - 5);
    assert!(reports.iter().all(|report| report.total == total - 5 && report.done < report.total));
    assert!(reports.iter().any(|report| report.done > 0));
    assert_eq!(*builder.mesh(), updated(&mut kit(10)));
}

#[test]
fn triangles_are_found_once_and_facing_out() {
    let mirrored = moved(floor(20.0), Affine3A::from_scale(vec3(-1.0, 1.0, 1.0)));
    let builder = builder_of(Settings::default(), [mirrored, block([0.0, 5.0, 0.0], [1.0, 6.0, 1.0])]);
    let found = builder.triangles_in(vec3(-15.0, -0.1, -15.0), vec3(15.0, 1.0, 15.0));
    assert_eq!(found.len(), 2);
    assert!(found.iter().all(|&[a, b, c]| (b - a).cross(c - a).y > 0.0));
    assert_eq!(builder.triangles_in(Vec3::MIN, Vec3::MAX).len(), 2 * TriangleMesh::cube().triangles().len());
}
