//! Decals as a game and an export get them.

use engine_core::level::{Decal, Transform};
use engine_core::material::{Alpha, Wrap};
use glam::{Vec3, vec3};
use serde_json::{Value, json};

use crate::common::quintet;
use crate::{LEVEL, Project};

/// A wall whose front is Z = 0, with a decal of an opaque material.
fn with_sign() -> Project {
    let project = Project::new();
    project.asset("sign.png", 50, fixtures::png([200, 0, 0, 100]));
    project.asset(
        "sign.material.ron",
        51,
        fixtures::material(&format!(r#"base_color_texture: "{}""#, fixtures::id(50))),
    );
    project.level(&[
        (1, r#"name: "Wall", Transform: (position: (0, 0, -0.5)), Blockout: (size: (4, 3, 1))"#),
        (2, r#"name: "Sign", Transform: (position: (0, 1, 0)), Decal: (material: "@51", opacity: 0.5, order: 3)"#),
    ]);
    project
}

fn exported(project: &Project, name: &str) -> Value {
    quintet(project.root(), &["export", LEVEL, "-o", name]).ok();
    serde_json::from_slice(&std::fs::read(project.root().join(name)).unwrap()).unwrap()
}

#[test]
fn a_game_gets_a_blended_mesh_that_rays_pass_and_that_follows_the_wall() {
    let project = with_sign();
    let mut play = project.play(LEVEL);
    let [wall, sign] = ["Wall", "Sign"].map(|name| play.entity(name));
    let surface = play.game.look(sign).unwrap().surfaces()[0].clone();
    assert_eq!((surface.alpha, surface.decal_order), (Alpha::Blend, Some(3)));
    assert_eq!(surface.base_color_map.as_ref().unwrap().sampler.wrap, [Wrap::Clamp; 2]);
    let hit = play.game.cast_ray(vec3(0.0, 1.0, 2.0), Vec3::NEG_Z, 9.0, |_| true).unwrap();
    assert_eq!(hit.entity, wall);

    play.game.take_changes();
    play.game.set_position(wall, vec3(0.0, 0.0, -3.0));
    assert!(play.game.look(sign).is_none() && play.game.take_changes().contains(&sign));
}

#[test]
fn one_that_a_game_spawns_lies_on_still_things_and_not_on_animated_ones() {
    let project = Project::new().with_walker();
    project.level(&[
        (1, r#"name: "Statue", Mesh: (model: "@90")"#),
        (2, r#"name: "Walker", Transform: (position: (20, 0, 0)), Mesh: (model: "@90"), Animator: (graph: "@93")"#),
    ]);
    let mut play = project.play(LEVEL);
    play.run(1);
    let shows = [0.0, 20.0].map(|x| {
        let splash = play.game.spawn("Splash", Transform::at(Vec3::X * x));
        play.game.set(splash, &Decal { size: Vec3::splat(10.0), ..Decal::default() });
        play.game.look(splash).is_some()
    });
    assert_eq!(shows, [true, false]);
}

#[test]
fn exports_and_info_hold_its_triangles() {
    let project = with_sign();
    let gltf = exported(&project, "out.gltf");
    let node = gltf["nodes"].as_array().unwrap().iter().find(|node| node["name"] == "Sign").unwrap();
    let primitive = &gltf["meshes"][node["mesh"].as_u64().unwrap() as usize]["primitives"][0];
    assert_eq!(gltf["materials"][primitive["material"].as_u64().unwrap() as usize]["alphaMode"], "BLEND");
    assert!(primitive["attributes"]["COLOR_0"].is_number());
    assert_eq!(node["extras"]["Decal"]["order"], 3);

    let mesh = &exported(&project, "out.json")["decal_meshes"][0];
    assert_eq!([&mesh["entity"], &mesh["material"]], [&json!(fixtures::id(2)), &json!("sign.material.ron")]);
    assert_eq!(mesh["colors"].as_array().unwrap()[..4], [1.0, 1.0, 1.0, 0.5]);
    let triangles = mesh["indices"].as_array().unwrap().len() / 3;
    assert_eq!(quintet(project.root(), &["info", LEVEL, "--json"]).json()["triangles"], 12 + triangles);
}
