//! What a game and an export get of hidden meshes, of blockout's materials, and of removals in an instance.

use std::sync::Arc;

use engine_core::assets::{Load, Sources};
use engine_core::level::Transform;
use engine_core::model::{Figure, Model};
use glam::{Affine3A, Vec2, Vec3, vec3};
use serde_json::json;

use crate::common::{corpus, quintet};
use crate::{LEVEL, Play, Project};

fn exported(project: &Project) -> Model {
    quintet(project.root(), &["export", LEVEL, "-o", "out/level.glb"]).ok();
    let file = project.root().join("out/level.glb");
    Model::load(&file, &Sources::for_project(&file)).unwrap()
}

fn problems(project: &Project) -> String {
    let ran = quintet(project.root(), &["check"]);
    [ran.out, ran.err].concat()
}

/// The walker, with a shield beside the square in its hand.
fn with_shield() -> Project {
    let project = Project::new().with_walker();
    let mut model = fixtures::walker();
    model["nodes"].as_array_mut().unwrap().push(json!({ "name": "shield", "mesh": 0, "translation": [5, 0, 0] }));
    model["nodes"][0]["children"] = json!([1, 3]);
    project.asset("walker.gltf", 90, model.to_string());
    project
}

#[test]
fn a_hidden_mesh_is_not_drawn_hit_counted_or_exported_and_its_node_still_holds_things() {
    let project = with_shield();
    let hiding = r#"Mesh: (model: "@90", hidden_meshes: ["shield"])"#;
    project.level(&[
        (1, &format!(r#"name: "Still", {hiding}"#)),
        (2, &format!(r#"name: "Twin", {hiding}"#)),
        (3, &format!(r#"name: "Walking", {hiding}, Animator: (graph: "@93")"#)),
        (4, r#"name: "Crest", parent: "@1", Attachment: (joint: "shield")"#),
    ]);
    let mut play = project.play(LEVEL);
    play.run(2);
    let [still, twin, walking] = ["Still", "Twin", "Walking"].map(|name| play.game.look(play.entity(name)).unwrap());
    assert!(Arc::ptr_eq(still, twin) && still.triangles() == 2 && walking.triangles() == 2);
    assert!(walking.figure().parts[0].figure_from_part.translation.x < 1.0);
    let is_hit = |x| play.game.cast_ray(vec3(x, 0.1, 5.0), Vec3::NEG_Z, 10.0, |_| true).is_some();
    assert_eq!((is_hit(0.0), is_hit(5.0), play.position("Crest").x), (true, false, 5.0));
    assert_eq!(quintet(project.root(), &["info", LEVEL, "--json"]).json()["triangles"], 6);
    let model = exported(&project);
    assert_eq!(model.nodes.iter().filter(|node| node.mesh.is_some()).count(), 3);
    assert_eq!(model.nodes.iter().filter(|node| node.given_name == "shield").count(), 3);
}

#[test]
fn a_hidden_mesh_that_the_model_lacks_is_a_warning_also_in_an_override() {
    let project = with_shield();
    project.asset("guard.level.ron", 50, fixtures::level(&[(1, r#"name: "Guard", Mesh: (model: "@90")"#)]));
    let hides_bow = r#"(entity: "@1", field: "Mesh.hidden_meshes", value: ["bow"])"#;
    project.level(&[
        (1, r#"name: "Knight", Mesh: (model: "@90", hidden_meshes: ["axe", "shield"])"#),
        (2, &format!(r#"Prefab: (level: "@50", overrides: [{hides_bow}])"#)),
    ]);
    let said = problems(&project);
    assert!(said.contains(r#""Knight": its model has no mesh named "axe" to hide"#), "{said}");
    assert!(said.contains(r#""Guard": its model has no mesh named "bow" to hide"#), "{said}");
}

#[test]
#[cfg_attr(not(corpus), ignore = "QUINTET_CORPUS is not set")]
fn each_mesh_of_a_skinned_character_can_be_hidden_alone() {
    let model = Model::load_untextured(&corpus().join("gltf/KayKitKnight/Knight.glb")).unwrap();
    assert!(model.drawn_nodes().count() > 10);
    for node in model.drawn_nodes() {
        let mask = engine_core::level::HiddenMeshes(vec![node.name.clone()]).mask(&model).unwrap();
        let own = model.meshes[node.mesh.unwrap()].figure.triangles();
        assert_eq!(mask.apply(&model.scene).triangles(), model.scene.triangles() - own, "{}", node.name);
    }
}

/// A corner of a triangle, in the world.
struct Corner {
    position: Vec3,
    uv: Vec2,
    normal: Vec3,
    tangent: Vec3,
    bitangent: Vec3,
}

fn triangles(figure: &Figure, world_from_local: Affine3A) -> Vec<[Corner; 3]> {
    let mut all = Vec::new();
    for part in &figure.parts {
        let geometry = part.geometry.transformed(&(world_from_local * part.figure_from_part));
        let corner = |index: u32| {
            let (normal, tangent) = (geometry.normals[index as usize], geometry.tangents[index as usize]);
            Corner {
                position: geometry.positions[index as usize],
                uv: geometry.uvs[0][index as usize],
                normal,
                tangent: tangent.truncate(),
                bitangent: normal.cross(tangent.truncate()) * tangent.w,
            }
        };
        all.extend(geometry.indices.as_chunks::<3>().0.iter().map(|indices| indices.map(corner)));
    }
    all
}

fn triangles_of(play: &Play, name: &str) -> Vec<[Corner; 3]> {
    let entity = play.entity(name);
    triangles(play.game.look(entity).unwrap().figure(), play.game.world_from_local(entity).unwrap())
}

#[track_caller]
fn assert_by_the_metre(triangles: &[[Corner; 3]]) {
    assert!(!triangles.is_empty());
    for [first, others @ ..] in triangles {
        for other in others {
            let step = other.uv - first.uv;
            let along_the_face = first.tangent * step.x - first.bitangent * step.y;
            assert!(along_the_face.abs_diff_eq(other.position - first.position, 1e-3), "a unit is a metre");
        }
        assert!(first.tangent.cross(first.bitangent).abs_diff_eq(first.normal, 1e-3), "it is not mirrored");
        assert!(first.tangent.y.abs() < 1e-3 && first.bitangent.y > -1e-3, "it is upright");
    }
}

fn with_bricks() -> Project {
    let project = Project::new();
    project.asset("brick.png", 9, fixtures::png([200, 80, 60, 255]));
    project.asset("brick.material.ron", 8, fixtures::material(r#"base_color_texture: "@9""#));
    project
}

#[test]
fn a_material_lies_on_blockout_by_the_metre_however_that_is_sized_turned_scaled_or_mirrored() {
    let project = with_bricks();
    for shape in ["Box", "Ramp", "Stairs(rise: 0.5)"] {
        for (scale, lock) in [("(2, 3, 0.5)", false), ("(-2, 1, 1)", false), ("(-1, 2, 3)", true)] {
            let blockout = format!(r#"shape: {shape}, size: (3, 2, 5), material: "@8", texture_lock: {lock}"#);
            let transform = format!("position: (1, 2, 3), rotation: (0, 30, 0), scale: {scale}");
            project.level(&[(1, &format!(r#"name: "Wall", Transform: ({transform}), Blockout: ({blockout})"#))]);
            let play = project.play(LEVEL);
            assert!(play.game.look(play.entity("Wall")).unwrap().surfaces()[0].base_color_map.is_some());
            assert_by_the_metre(&triangles_of(&play, "Wall"));
        }
    }
    let model = exported(&project);
    assert!(model.scene.slots[0].base_color_map.is_some());
    assert_by_the_metre(&triangles(&model.scene, Affine3A::IDENTITY));
}

#[test]
fn a_material_runs_on_across_neighbours_unless_it_is_locked_to_its_shape() {
    let project = with_bricks();
    let turned = "Transform: (position: (2.25, 0, 0), rotation: (0, 90, 0))";
    project.level(&[
        (1, r#"name: "Long", Blockout: (size: (3, 2, 1), material: "@8")"#),
        (2, &format!(r#"name: "Short", {turned}, Blockout: (size: (1, 2, 1.5), material: "@8")"#)),
        (3, r#"name: "Door", Blockout: (material: "@8", texture_lock: true)"#),
    ]);
    let mut play = project.play(LEVEL);
    for normal in [Vec3::Z, Vec3::Y] {
        let [long, short] = ["Long", "Short"].map(|name| {
            let is_shared = |it: &Corner| it.position.distance(vec3(1.5, 2.0, 0.5)) + it.normal.distance(normal) < 1e-3;
            triangles_of(&play, name).into_iter().flatten().find(is_shared).unwrap().uv
        });
        assert!(long.abs_diff_eq(short, 1e-3), "{long} is not {short}");
    }
    let door = play.entity("Door");
    let before = play.game.look(door).unwrap().clone();
    play.game.set(door, &Transform::at(Vec3::X * 0.3));
    assert!(Arc::ptr_eq(&before, play.game.look(door).unwrap()));
}

#[test]
fn blockout_whose_material_is_missing_is_reported_and_stays_solid() {
    let project = Project::new();
    project.level(&[(1, r#"name: "Wall", Blockout: (material: "@8")"#)]);
    assert!(problems(&project).contains("Blockout.material"));
    let play = project.play(LEVEL);
    assert_eq!(play.game.look(play.entity("Wall")).unwrap().surfaces()[0].base_color.x, 0.8);
    assert!(play.game.cast_ray(vec3(0.0, 0.5, 5.0), Vec3::NEG_Z, 10.0, |_| true).is_some());
}

#[test]
fn a_game_and_an_export_have_an_instances_removals_and_moves() {
    let project = Project::new();
    let lamp = [(1, r#"name: "Post""#), (2, r#"name: "Bulb", parent: "@1""#), (3, r#"name: "Sign", parent: "@1""#)];
    project.asset("lamp.level.ron", 50, fixtures::level(&lamp));
    let overrides = r#"(entity: "@1", name: "Post"), (entity: "@3", name: "Sign", field: "parent", value: "@12")"#;
    let instance = format!(r#"name: "Lamp", Prefab: (level: "@50", overrides: [{overrides}])"#);
    project.level(&[(11, &instance), (12, r#"name: "Well""#)]);
    let play = project.play(LEVEL);
    assert_eq!((play.game.entities().count(), play.game.parent(play.entity("Sign"))), (3, Some(play.entity("Well"))));
    let model = exported(&project);
    assert_eq!(model.nodes.iter().map(|node| node.name.as_str()).collect::<Vec<_>>(), ["Lamp", "Well", "Sign"]);

    project.level(&[(11, &instance)]);
    let play = project.play(LEVEL);
    assert_eq!(play.game.parent(play.entity("Sign")), Some(play.entity("Lamp")));
    assert!(problems(&project).contains(r#""Sign": what it was moved under is missing"#));
}
