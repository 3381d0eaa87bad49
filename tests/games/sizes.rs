//! Large levels: what they cost to export and play, and their limits.

use std::fs;

use engine_core::level::ParticleEmitter;
use engine_core::particles::{self, Particles};
use engine_core::work;
use serde_json::Value;

use crate::common::quintet;
use crate::{LEVEL, Project};

fn level_of(count: u32, fields: impl Fn(u32) -> String) -> String {
    let records: String =
        (1..=count).map(|number| format!("\"{}\": ({}),\n", fixtures::id(number), fields(number))).collect();
    format!("(kind: Level, version: 1, records: {{\n{records}}})")
}

/// Without the digits, which reading and writing a number can change in the last place.
fn layout_of(text: &str) -> String {
    text.replace(|character: char| character.is_ascii_digit(), "")
}

#[test]
fn exports_are_laid_out_as_one_tree_would_be() {
    let project = Project::demo();
    let out = tempfile::tempdir().unwrap();
    let export = |name: &str| {
        let file = out.path().join(name);
        quintet(project.root(), &["export", "levels/courtyard.level.ron", "-o", file.to_str().unwrap()]).ok();
        fs::read(file).unwrap()
    };
    for name in ["a.json", "a.gltf"] {
        let text = String::from_utf8(export(name)).unwrap();
        let tree: Value = serde_json::from_str(&text).unwrap();
        assert!(layout_of(&text) == layout_of(&format!("{tree:#}\n")), "{name}");
    }
    let glb = export("a.glb");
    let word = |at: usize| u32::from_le_bytes(glb[at..at + 4].try_into().unwrap()) as usize;
    let tree: Value = serde_json::from_slice(&glb[20..20 + word(12)]).unwrap();
    assert_eq!((word(8), tree["buffers"][0]["byteLength"].clone()), (glb.len(), word(20 + word(12)).into()));
}

#[test]
fn each_distinct_colour_is_one_material() {
    let project = Project::new();
    project.asset(LEVEL, 70, level_of(8000, |number| format!("Blockout: (color: (0.{:04}, 0, 0))", number % 4000)));
    quintet(project.root(), &["export", LEVEL, "-o", ".out/a.gltf"]).ok();
    let tree: Value = serde_json::from_slice(&fs::read(project.root().join(".out/a.gltf")).unwrap()).unwrap();
    assert_eq!(["materials", "meshes"].map(|list| tree[list].as_array().unwrap().len()), [4000, 4000]);
}

/// With such a tree, either export passes the cap.
#[test]
#[cfg(target_os = "linux")]
fn exporting_holds_no_tree_of_the_whole_level() {
    let project = Project::new();
    project.asset(LEVEL, 70, fixtures::cubes(100_000, 100));
    for out in [".out/a.json", ".out/a.glb"] {
        let line = format!("ulimit -d 350000; exec \"$0\" export {LEVEL} -o {out}");
        let mut command = std::process::Command::new("sh");
        command.args(["-c", &line, env!("CARGO_BIN_EXE_quintet")]).current_dir(project.root());
        assert!(command.env("RAYON_NUM_THREADS", "2").status().unwrap().success(), "{out}");
    }
}

#[test]
fn check_refuses_an_emitter_over_the_limit_and_the_file_keeps_it() {
    let project = Project::new();
    project.level(&[(1, "ParticleEmitter: (max_count: 1000000)")]);
    quintet(project.root(), &["check"]).ok();
    project.level(&[(1, r#"name: "Smoke", ParticleEmitter: (max_count: 4000000000)"#)]);
    let ran = quintet(project.root(), &["check"]);
    assert!(ran.status == 1 && ran.out.contains("max_count") && ran.out.contains("most is 1000000"), "{}", ran.out);
    let play = project.play(LEVEL);
    assert_eq!(play.game.get::<ParticleEmitter>(play.entity("Smoke")).unwrap().max_count, 4_000_000_000);
}

#[test]
fn a_hundred_emitters_of_a_million_share_the_total_and_a_small_one_stays_whole() {
    let project = Project::new();
    let count = |number| if number == 1 { 500 } else { 1_000_000 };
    project.asset(LEVEL, 70, level_of(101, |it| format!("ParticleEmitter: (max_count: {}, interval: 0)", count(it))));
    assert!(quintet(project.root(), &["check"]).out.contains("over the limit of 2000000"));
    let mut play = project.play(LEVEL);
    play.run(1);
    let living: Vec<_> = play.game.particles().map(|(_, particles, _)| particles.living().count()).collect();
    assert_eq!((living[0], living[1], living[100]), (500, 15_625, 15_625));

    let assets = &mut engine_core::assets::Assets::new(play.game.catalog().clone());
    let before = work::done();
    let level = viewport::LevelScene::loaded(play.game.document(), assets);
    assert_eq!(level.scene.particles(), living.iter().sum::<usize>());
    assert!(((work::done() - before) as u64) < particles::MAX_IN_LEVEL);
}

#[test]
fn particles_that_cover_the_picture_thousands_of_times_are_thinned_out() {
    let mut renderer = viewport::Renderer::headless().unwrap();
    let eye = viewport::OrbitCamera::default().camera_view(glam::Vec2::splat(32.0));
    let mut drawn = |size: f32| {
        let mut particles =
            Particles::new(ParticleEmitter { max_count: 25_600, interval: 0.0, size, ..Default::default() });
        particles.step(0.1, &glam::Affine3A::IDENTITY);
        let mut scene = viewport::Scene::default();
        scene.set_particles(Default::default(), Some(&particles), None);
        let before = renderer.stats().particles;
        renderer.image(&scene, &eye, &viewport::Settings::default()).unwrap();
        renderer.stats().particles - before
    };
    assert_eq!([drawn(0.01), drawn(1000.0)], [25_600, 256]);
}

#[test]
fn an_emitter_that_is_thinned_out_reaches_as_far() {
    let settings = ParticleEmitter { max_count: 10_000, interval: 0.001, lifetime: 2.0, ..ParticleEmitter::default() };
    let mut particles = Particles::new(ParticleEmitter { velocity_spread: glam::Vec3::ZERO, ..settings });
    particles.set_limit(100);
    particles.step(5.0, &glam::Affine3A::IDENTITY);
    let highest = particles.living().map(|particle| particle.position.y).fold(0.0, f32::max);
    assert!(particles.living().count() <= 100 && highest > 1.95, "{highest}");
}

#[test]
fn a_large_prefab_inside_many_others_is_refused() {
    let project = Project::new();
    let instances = |count, prefab| level_of(count, |_| format!("Prefab: (level: \"{}\")", fixtures::id(prefab)));
    project.asset("100.level.ron", 100, level_of(1000, |_| String::new()));
    project.asset("101.level.ron", 101, instances(1000, 100));
    for number in 102..=150 {
        project.asset(&format!("{number}.level.ron"), number, instances(1, number - 1));
    }
    quintet(project.root(), &["info", "150.level.ron"]).fails_saying(&["150.level.ron", "limit of 4000000 entities"]);
}

#[test]
fn finding_entities_in_a_deep_hierarchy_costs_in_proportion() {
    let cost = |depth: u32| {
        let project = Project::new();
        let fields = |number| format!("parent: \"{}\", Transform: ()", fixtures::id(number + 1));
        project.asset(LEVEL, 70, level_of(depth, fields));
        let play = project.play(LEVEL);
        let before = work::done();
        let found: Vec<_> = play.game.having("Transform").collect();
        let cost = work::done() - before;
        assert_eq!(found, play.game.entities().collect::<Vec<_>>());
        cost
    };
    assert!(cost(3000) <= cost(300) * 11);
}

#[test]
fn text_is_cut_off_at_its_limit_and_so_is_that_of_a_level() {
    let project = Project::demo();
    let font = project.play("prefabs/hint.level.ron").game.catalog().at("fonts/rounded.font.ron").unwrap().id;
    // Spaces make no triangles, which keeps this quick.
    let text = format!("A{}BC", " ".repeat(99_998));
    project.asset(LEVEL, 70, level_of(51, |_| format!("Text: (font: \"{font}\", text: \"{text}\")")));
    let game = project.play(LEVEL).game;
    let triangles: Vec<_> = game.entities().filter_map(|entity| Some(game.look(entity)?.triangles())).collect();
    assert_eq!(triangles, [4; 50]);
    for words in ["limit of 100000 characters", "limit of 5000000 characters"] {
        assert!(game.problems().iter().any(|problem| problem.message.contains(words)), "{words}");
    }
}
