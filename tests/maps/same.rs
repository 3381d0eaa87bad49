//! Compares a map with what a round trip has made of it.

use engine_core::solids::{Plane, Solid};
use glam::DVec2;
use quake_formats::map::{self, Brush, Entity, Face, Map};

/// In metres. Each face holds the map's.
pub fn solid(brush: &Brush) -> Option<Solid<&Face>> {
    let plane = |face: &Face| Plane::through(face.points[0] / 32.0, map::normal_of(face.points));
    Solid::from_planes(brush.faces.iter().filter_map(|face| Some((plane(face)?, face)))).ok()
}

/// Its keys in order, and roughly where its shapes are.
fn identity(entity: &Entity) -> (Vec<&(String, String)>, [i64; 3]) {
    let mut keys: Vec<_> = entity.keys.iter().filter(|(key, _)| key != "mapversion").collect();
    keys.sort();
    let first = entity.brushes.iter().find_map(solid).map(|solid| solid.bounds().center() + 0.0137);
    (keys, first.unwrap_or_default().floor().as_i64vec3().to_array())
}

fn assert_same_brush(before: &Solid<&Face>, after: &Solid<&Face>) {
    assert_eq!(before.faces().len(), after.faces().len());
    for (index, (old, new)) in before.faces().iter().zip(after.faces()).enumerate() {
        assert_eq!((&old.data.texture, old.data.surface), (&new.data.texture, new.data.surface));
        assert!(old.plane.normal.abs_diff_eq(new.plane.normal, 1e-6), "{old:?} became {new:?}");
        for corner in before.corners(index) {
            assert!(new.plane.height(corner).abs() < 2e-6, "{old:?} became {new:?}");
            let [old, new] = [old, new].map(|face| {
                DVec2::from(face.data.projection.in_repeats(DVec2::splat(64.0)).map(|axis| axis.at(corner * 32.0)))
            });
            assert!(old.abs_diff_eq(new, 1e-6), "the UV {old} became {new}");
        }
    }
}

/// The same entities with the same keys, planes, textures and UVs.
pub fn assert_same(before: &Map, after: &Map) {
    let [before, after] = [before, after].map(|map| {
        let mut entities: Vec<_> = map.entities.iter().map(|entity| (identity(entity), entity)).collect();
        entities.sort_by(|a, b| a.0.cmp(&b.0));
        entities
    });
    assert_eq!(before.len(), after.len());
    for ((old_identity, old), (new_identity, new)) in before.into_iter().zip(after) {
        assert_eq!(old_identity, new_identity);
        let solids: Vec<_> = old.brushes.iter().filter_map(solid).collect();
        assert_eq!(solids.len(), new.brushes.len());
        for (old, new) in solids.iter().zip(&new.brushes) {
            assert_same_brush(old, &solid(new).unwrap());
        }
        assert_eq!(old.patches.len(), new.patches.len());
        for (old, new) in old.patches.iter().zip(&new.patches) {
            assert_eq!((&old.texture, old.columns), (&new.texture, new.columns));
            for (old, new) in old.points.iter().zip(&new.points) {
                assert!(old.position.abs_diff_eq(new.position, 1e-6) && old.uv.abs_diff_eq(new.uv, 1e-9));
            }
        }
    }
}
