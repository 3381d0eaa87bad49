//! Levels of detail and meshopt compression.

use std::collections::BTreeSet;

use engine_core::model::Geometry;
use fixtures::{Value, data_uri, json};
use glam::{Vec2, Vec3, vec2, vec3};

use super::Site;
use super::alike::Likeness;

const SIDE: u32 = 32;

/// Adds a buffer, a view and an accessor, and returns their index.
fn add_accessor(model: &mut Value, bytes: &[u8], component_type: u32, kind: &str, count: usize) -> usize {
    let index = model["accessors"].as_array().unwrap().len();
    let items = [
        ("buffers", json!({ "byteLength": bytes.len(), "uri": data_uri(bytes) })),
        ("bufferViews", json!({ "buffer": index, "byteLength": bytes.len() })),
        ("accessors", json!({ "bufferView": index, "componentType": component_type, "type": kind, "count": count })),
    ];
    for (list, item) in items {
        model[list].as_array_mut().unwrap().push(item);
    }
    index
}

/// A square metre of ground with no indices, whose halves have their own UVs. `morph` gives a target's heights.
fn ground(height: fn(Vec2) -> f32, morph: fn(Vec2) -> f32) -> Value {
    let mut positions = Vec::new();
    let mut uvs = Vec::new();
    let mut offsets = Vec::new();
    for (x, z) in (0..SIDE * SIDE).map(|cell| (cell % SIDE, cell / SIDE)) {
        for (right, down) in [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)] {
            let at = vec2((x + right) as f32, (z + down) as f32) / SIDE as f32;
            positions.push(vec3(at.x, height(at), at.y));
            uvs.push(if x < SIDE / 2 { at } else { at + 2.0 });
            offsets.push(Vec3::Y * morph(at));
        }
    }
    let mut model = json!({ "asset": { "version": "2.0" }, "buffers": [], "bufferViews": [], "accessors": [] });
    let count = positions.len();
    let attributes = json!({
        "POSITION": add_accessor(&mut model, bytemuck::cast_slice(&positions), 5126, "VEC3", count),
        "TEXCOORD_0": add_accessor(&mut model, bytemuck::cast_slice(&uvs), 5126, "VEC2", count),
    });
    let target = json!({ "POSITION": add_accessor(&mut model, bytemuck::cast_slice(&offsets), 5126, "VEC3", count) });
    model["meshes"] = json!([{ "primitives": [{ "attributes": attributes, "targets": [target] }] }]);
    model["nodes"] = json!([{ "mesh": 0 }]);
    model
}

fn hill(at: Vec2) -> f32 {
    (at.x * 5.0).sin() * (at.y * 4.0).cos() * 0.1
}

fn built_geometry(model: &Value, options: &str) -> Geometry {
    let mut site = Site::new();
    site.add("ground.gltf", model.to_string());
    site.assert_models_survive(options, Likeness::Reordered);
    Geometry::clone(&site.built_model("ground.gltf.glb").scene.parts[0].geometry)
}

#[test]
fn each_lod_halves_the_triangles_and_keeps_borders_and_seams() {
    let geometry = built_geometry(&ground(hill, |_| 0.0), "mesh_lods: true");
    let counts: Vec<_> = geometry.lods.iter().map(|lod| lod.indices.len() / 3).collect();
    assert!(counts.len() >= 3 && counts[0] <= 1024 && counts[1] <= 512 && counts[2] <= 256, "{counts:?}");
    assert!(geometry.lods.is_sorted_by_key(|lod| lod.error) && geometry.lods[0].error > 0.0);
    for lod in &geometry.lods {
        let position = |index: u32| geometry.positions[index as usize];
        let on_border = |at: &Vec3| [at.x, at.z].iter().any(|along| [0.0, 1.0].contains(along));
        let border = lod.indices.iter().map(|index| position(*index)).filter(on_border);
        assert_eq!(BTreeSet::from_iter(border.map(|at| at.to_string())).len(), 4 * SIDE as usize);
        let mut area = 0.0;
        for corners in lod.indices.as_chunks::<3>().0 {
            let halves = corners.map(|index| geometry.uvs[0][index as usize].x > 1.0);
            assert!(halves == [true; 3] || halves == [false; 3], "a triangle crosses the seam");
            let [a, b, c] = corners.map(position);
            area += (b - a).cross(c - a).y / 2.0;
            let middle = (a + b + c) / 3.0;
            assert!((middle.y - hill(vec2(middle.x, middle.z))).abs() < 4.0 * lod.error + 0.001);
        }
        assert!((area - 1.0_f32).abs() < 1e-4, "{area}");
    }
}

#[test]
fn a_lod_keeps_the_vertex_that_a_morph_raises() {
    const PEAK: Vec2 = vec2(0.25, 0.25);
    let geometry = built_geometry(&ground(|_| 0.0, |at| if at == PEAK { 0.5 } else { 0.0 }), "mesh_lods: true");
    assert!(geometry.lods.len() >= 3);
    // After three levels, little but the border is left to take away.
    for lod in &geometry.lods[..3] {
        assert!(lod.error < 1e-3, "{}", lod.error);
        assert!(lod.indices.iter().any(|index| geometry.positions[*index as usize] == vec3(PEAK.x, 0.0, PEAK.y)));
    }
}

#[test]
fn meshopt_shrinks_a_mesh_and_moves_no_vertex() {
    let mut site = Site::new();
    site.add("ground.gltf", ground(hill, |_| 0.0).to_string());
    site.build("");
    let plain_length = site.read("ground.gltf.glb").len();
    assert!(site.json_of("ground.gltf.glb").get("extensionsRequired").is_none());

    site.assert_models_survive("meshopt: true", Likeness::Reordered);
    assert!(site.read("ground.gltf.glb").len() * 10 < plain_length);
    assert_eq!(site.json_of("ground.gltf.glb")["extensionsRequired"], json!(["EXT_meshopt_compression"]));
    let places = |model: engine_core::model::Model| {
        BTreeSet::from_iter(model.scene.parts[0].geometry.used_positions().map(|at| (at + 0.0).to_string()))
    };
    assert_eq!(places(site.built_model("ground.gltf.glb")), places(site.source_model("ground.gltf")));
}

#[test]
fn meshopt_leaves_lines_and_blended_triangles_in_their_order() {
    let mut lines = ground(hill, |_| 0.0);
    lines["meshes"][0]["primitives"][0]["mode"] = 1.into();
    let mut blended = ground(hill, |_| 0.0);
    blended["materials"] = json!([{ "alphaMode": "BLEND" }]);
    blended["meshes"][0]["primitives"][0]["material"] = 0.into();
    for (model, corners) in [(lines, 2), (blended, 3)] {
        let sums = |options| {
            let positions: Vec<_> = built_geometry(&model, options).used_positions().collect();
            Vec::from_iter(positions.chunks(corners).map(|own| own.iter().map(|at| at.x + at.z * 64.0).sum::<f32>()))
        };
        assert_eq!(sums("meshopt: true"), sums(""));
    }
}
