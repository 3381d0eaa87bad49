//! Compares all that two games give.

use std::sync::Arc;

use engine_core::material::{MapKind, Surface};
use engine_core::model::Part;
use engine_core::runtime::{Game, Look};
use engine_core::text::content_hash;

/// Every field, with a hash in place of each image's pixels.
fn described(surface: &Surface) -> String {
    let mut bare = surface.clone();
    let mut maps = Vec::new();
    for kind in MapKind::ALL {
        let Some(map) = bare.map_mut(kind).take() else { continue };
        let image = (map.image.width, map.image.size_in_file, content_hash(map.image.byte_pixels().as_flattened()));
        maps.push((kind, image, map.channel, map.uv_set, map.transform, map.sampler));
    }
    format!("{bare:?} {maps:?}")
}

/// The position, normal and UV of each corner of each triangle, in the look's space.
fn corners(part: &Part) -> Vec<f32> {
    let geometry = &part.geometry;
    let mut numbers = Vec::new();
    for vertex in geometry.indices.iter().map(|index| *index as usize) {
        numbers.extend(part.figure_from_part.transform_point3(geometry.positions[vertex]).to_array());
        numbers.extend(geometry.normals.get(vertex).copied().unwrap_or_default().to_array());
        numbers.extend(geometry.uvs[0].get(vertex).copied().unwrap_or_default().to_array());
    }
    numbers
}

fn assert_looks(source: &Look, built: &Look, name: &str) {
    assert_eq!((built.triangles(), built.bounds()), (source.triangles(), source.bounds()), "{name}");
    assert_eq!(built.figure().parts.len(), source.figure().parts.len(), "{name}");
    for (own, other) in source.figure().parts.iter().zip(&built.figure().parts) {
        assert_eq!((other.slot, other.deform.is_some()), (own.slot, own.deform.is_some()), "{name}");
        let is_near = |(a, b): (f32, f32)| (a - b).abs() < 1e-5;
        assert!(corners(own).into_iter().zip(corners(other)).all(is_near), "the vertices of {name}");
    }
}

/// Each surface that a game shows, once, in the order of its first use.
fn surfaces(game: &Game) -> Vec<String> {
    let mut distinct = Vec::<&Arc<Surface>>::new();
    for surface in game.entities().filter_map(|entity| game.look(entity)).flat_map(|look| look.surfaces()) {
        if !distinct.iter().any(|known| Arc::ptr_eq(known, surface)) {
            distinct.push(surface);
        }
    }
    distinct.into_iter().map(|surface| described(surface)).collect()
}

/// Their entities, components, places, looks and colliders.
pub fn assert_games(source: &Game, built: &Game) {
    assert_eq!((source.problems(), built.problems()), (vec![], vec![]));
    assert_eq!(built.document().format(), source.document().format());
    assert_eq!(built.document().sorted(), source.document().sorted());
    for (own, other) in source.entities().zip(built.entities()) {
        let name = source.name(own).unwrap();
        assert_eq!((other.id(), built.world_from_local(other)), (own.id(), source.world_from_local(own)), "{name}");
        for component in source.component_names(own) {
            assert_eq!(built.get_json(other, component), source.get_json(own, component), "{name}");
        }
        assert_eq!(built.look(other).is_some(), source.look(own).is_some(), "{name}");
        if let Some((own, other)) = source.look(own).zip(built.look(other)) {
            assert_looks(own, other, name);
        }
        let [own, other] = [source.collider(own), built.collider(other)].map(|collider| {
            collider.map(|it| (it.motion, it.trigger, it.layers, it.body, it.source, it.world_from_local))
        });
        assert_eq!(other, own, "{name}");
    }
    let [own, other] = [source, built].map(surfaces);
    assert_eq!(other.len(), own.len());
    for (own, other) in own.iter().zip(&other) {
        assert_eq!(other, own);
    }
}

/// The shapes of their colliders, which takes longer.
pub fn assert_shapes(source: &Game, built: &Game) {
    for (own, other) in source.entities().zip(built.entities()) {
        let Some((own, other)) = source.collider(own).zip(built.collider(other)) else { continue };
        let [own, other] = [own.parts(), other.parts()];
        assert_eq!(other.len(), own.len());
        for (own, other) in own.iter().zip(&other) {
            assert!(other.transform == own.transform && other.shape.geometry() == own.shape.geometry());
        }
    }
}
