//! Compares a built model with its source, by all that a game can ask of it.

use engine_core::assets::AssetRef;
use engine_core::material::{Map, MapKind, Surface};
use engine_core::model::{Figure, Geometry, MaterialVariant, Model};
use glam::{DVec3, Vec2, Vec4, vec2};

#[derive(Clone, Copy, PartialEq)]
pub enum Likeness {
    /// Vertex for vertex.
    Exact,
    /// The same triangles, in any order.
    Reordered,
}

pub fn assert_models(source: &Model, built: &Model, likeness: Likeness, name: &str) {
    assert_eq!(built.warnings, [], "{name}");
    assert_eq!(Vec::from_iter(source.parts()), Vec::from_iter(built.parts()), "{name}");
    assert_eq!(facts_of(source), facts_of(built), "{name}");
    assert_figures(&source.scene, &built.scene, likeness, name);
    for (kind, part) in source.parts().filter(|(kind, _)| ["mesh", "node"].contains(kind)) {
        let reference = AssetRef { part: Some(format!("{kind}/{part}").into()), ..AssetRef::default() };
        assert_figures(source.figure(&reference).unwrap(), built.figure(&reference).unwrap(), likeness, name);
    }
    for (own, other) in source.slot_surfaces().iter().zip(built.slot_surfaces()) {
        assert_surfaces(own, &other, &format!("{name}: {}", own.name));
    }
    for variant in source.variants.iter().cloned().map(MaterialVariant) {
        let [own, other] = [source, built].map(|model| model.variant_figure(&AssetRef::default(), &variant).unwrap());
        assert_figures(&own, &other, likeness, name);
    }
    for (index, (own, other)) in source.clips.iter().zip(&built.clips).enumerate() {
        let name = format!("{name}: {}", own.name);
        assert_eq!(own.duration, other.duration, "{name}");
        for share in [0.0, 0.37, 1.0] {
            let mut pose = source.rest_pose();
            let mut built_pose = built.rest_pose();
            own.apply(own.duration * share, &mut pose);
            other.apply(own.duration * share, &mut built_pose);
            for (a, b) in source.model_from_nodes(&pose).iter().zip(built.model_from_nodes(&built_pose)) {
                let size = a.to_cols_array().iter().fold(1.0, |most, it| it.abs().max(most));
                assert!(a.abs_diff_eq(b, size * 1e-4), "{name}: {a} is not {b}");
            }
            // Skinning every clip would only take longer.
            if index < 3 {
                assert_figures(&source.posed(&pose), &built.posed(&built_pose), likeness, &name);
            }
        }
    }
}

/// What must be just the same, as text.
fn facts_of(model: &Model) -> Vec<String> {
    let mut facts = vec![
        format!("{:?}", (&model.scene_nodes, &model.variants, model.joints, model.material_slots.len())),
        format!(
            "{:?}",
            (
                &model.copyright,
                &model.extras,
                &model.collider,
                model.model_from_file.to_cols_array().map(|it| it + 0.0)
            )
        ),
    ];
    for node in &model.nodes {
        let camera = node.camera.map(|camera| format!("{camera:.3?}"));
        let holds = (node.mesh, &node.weights, &node.extras, camera, model.skin_of(node).len());
        facts.push(format!("{:?}", (&node.name, &node.given_name, node.parent, node.is_hidden, holds)));
    }
    facts.extend(model.meshes.iter().map(|mesh| format!("{:?}", (&mesh.morph_names, mesh.primitives.len()))));
    facts.extend(model.collision_meshes.iter().map(|mesh| format!("{:?}", (mesh.node, mesh.shape, mesh.owner))));
    facts
}

/// Sums that do not depend on the order of triangles or corners: area, and the mean position, UV, normal and colour.
fn moments(geometry: &Geometry) -> [DVec3; 5] {
    let mut sums = [DVec3::ZERO; 5];
    for [a, b, c] in geometry.indices.as_chunks::<3>().0.iter().take(geometry.triangles()) {
        let [a, b, c] = [a, b, c].map(|index| geometry.positions[*index as usize].as_dvec3());
        sums[0] += (b - a).cross(c - a);
    }
    for index in geometry.indices.iter().map(|index| *index as usize) {
        sums[1] += geometry.positions[index].as_dvec3();
        sums[2] += geometry.uvs[0].get(index).map_or(DVec3::ZERO, |uv| uv.extend(0.0).as_dvec3());
        sums[3] += geometry.normals.get(index).map_or(DVec3::ZERO, |normal| normal.normalize_or_zero().as_dvec3());
        sums[4] += geometry.colors.get(index).map_or(DVec3::ZERO, |color| color.truncate().as_dvec3());
    }
    sums.map(|sum| sum / geometry.indices.len() as f64)
}

fn assert_figures(source: &Figure, built: &Figure, likeness: Likeness, name: &str) {
    let slots = |figure: &Figure| Vec::from_iter(figure.slots.iter().map(|slot| slot.name.clone()));
    assert_eq!(slots(source), slots(built), "{name}");
    let lights = |figure: &Figure| Vec::from_iter(figure.lights.iter().map(|(_, light)| format!("{light:.2?}")));
    assert_eq!(lights(source), lights(built), "{name}");
    assert_eq!(source.parts.len(), built.parts.len(), "{name}");
    for (own, other) in source.parts.iter().zip(&built.parts) {
        let shape = |geometry: &Geometry| (geometry.topology, geometry.indices.len(), geometry.tangents.is_empty());
        assert_eq!((own.slot, shape(&own.geometry)), (other.slot, shape(&other.geometry)), "{name}");
        assert!(own.figure_from_part.abs_diff_eq(other.figure_from_part, 1e-3), "{name}");
        let size = own.geometry.bounds().size().length().max(1.0);
        for (a, b) in moments(&own.geometry).into_iter().zip(moments(&other.geometry)) {
            assert!(a.abs_diff_eq(b, 5e-4 * f64::from(size)), "{name}: {a} is not {b}");
        }
        if likeness == Likeness::Exact {
            assert_eq!(own.geometry.indices, other.geometry.indices, "{name}");
            let mut positions = own.geometry.positions.iter().zip(&other.geometry.positions);
            assert!(positions.all(|(a, b)| a.abs_diff_eq(*b, size * 1e-5)), "{name}");
        }
    }
}

/// What a renderer works out for one point of a surface.
fn shading_at(surface: &Surface, uv: Vec2) -> [Vec4; 7] {
    let color = |map: &Option<Map>| map.as_ref().map_or(Vec4::ONE, |map| map.sample(uv, true));
    let number = |kind| surface.map(kind).map(|map| map.sample(uv, false)[map.channel as usize]);
    let factor = |kind| number(kind).unwrap_or(1.0);
    let normal = |kind| surface.map(kind).map_or(Vec4::ZERO, |map| map.sample(uv, false));
    let roughness = number(MapKind::Roughness).map_or(1.0, |value| if surface.is_gloss { 1.0 - value } else { value });
    [
        surface.base_color * color(&surface.base_color_map) * Vec4::ONE.with_w(factor(MapKind::Opacity)),
        (surface.emission * color(&surface.emission_map).truncate()).extend(surface.ior),
        normal(MapKind::Normal) * surface.normal_strength,
        normal(MapKind::ClearcoatNormal),
        (surface.specular_color * color(&surface.specular_color_map).truncate()).extend(factor(MapKind::Height)),
        Vec4::new(
            surface.roughness * roughness,
            surface.metallic * factor(MapKind::Metallic),
            factor(MapKind::Occlusion),
            surface.specular * factor(MapKind::Specular),
        ),
        Vec4::new(
            surface.transmission * factor(MapKind::Transmission),
            surface.transmission * surface.thickness * factor(MapKind::Thickness),
            surface.clearcoat * factor(MapKind::Clearcoat),
            surface.clearcoat * surface.clearcoat_roughness * factor(MapKind::ClearcoatRoughness),
        ),
    ]
}

fn assert_surfaces(source: &Surface, built: &Surface, name: &str) {
    let modes = |surface: &Surface| (surface.alpha, surface.double_sided, surface.unlit, surface.mapping);
    assert_eq!((modes(source), &source.extras), (modes(built), &built.extras), "{name}");
    for step in 0..16_u8 {
        let uv = (vec2(0.754_877, 0.569_84) * f32::from(step)).fract();
        for (own, other) in shading_at(source, uv).into_iter().zip(shading_at(built, uv)) {
            assert!(own.abs_diff_eq(other, 0.01), "{name} at {uv}: {own} is not {other}");
        }
    }
}
