//! The clips that a graph takes from another rig.

use std::sync::Arc;

use engine_core::animation::{Animator, Graph};
use engine_core::assets::{Load, Sources};
use engine_core::model::Model;
use engine_core::model::rig::{Bone, Rig};
use engine_core::runtime::Game;
use glam::Vec3;

use crate::sample::{NONE, Sample};

const LEVEL: &str = "a.level.ron";

/// A dwarf, in a level, whose graph plays the walk of a tall actor.
fn sample() -> Sample {
    let sample = Sample::empty();
    let dwarf = fixtures::capture(0.1, |_| [0.0, 55.0, 0.0], |_, _| [0.0; 3]).replace(" -42.0 ", " -22.0 ");
    sample.add("dwarf.bvh", 90, dwarf);
    sample.add("walk.bvh", 70, fixtures::walk_capture(1.2));
    let graph = fixtures::graph(&[(1, r#"name: "Walk", plays Motion"#)]).replace(r#""root""#, r#""Hips""#);
    let clip_of = |number| format!("{}#clip", fixtures::id(number));
    sample.add("dwarf.anim.ron", 16, graph.replace(&clip_of(90), &clip_of(70)));
    sample.add(LEVEL, 18, fixtures::level(&[(1, r#"name: "Dwarf", Mesh: (model: "@90"), Animator: (graph: "@16")"#)]));
    sample
}

fn correct(sample: &Sample, bones: &str) {
    let settings = format!("settings: Some((rig: (bones: [{bones}])))");
    sample.write(
        "walk.bvh.handle",
        format!(r#"(id: "{}", path: "walk.bvh", kind: Model, {settings})"#, fixtures::id(70)),
    );
}

fn graph_in(folder: &std::path::Path) -> Arc<Graph> {
    let mut game = Game::open(folder).unwrap();
    game.load_level(LEVEL).unwrap();
    let dwarf = game.find("Dwarf").unwrap();
    game.animator(dwarf).unwrap().graph().clone()
}

fn joints(graph: Arc<Graph>) -> Vec<Vec3> {
    let mut animator = Animator::new(graph);
    animator.tick(0.3);
    animator.joints().iter().map(|joint| joint.translation.into()).collect()
}

fn farthest(first: &[Vec3], second: &[Vec3]) -> f32 {
    assert_eq!(first.len(), second.len());
    first.iter().zip(second).map(|(a, b)| a.distance(*b)).fold(0.0, f32::max)
}

#[test]
fn they_are_built_as_clips_of_the_character_and_play_as_in_the_project() {
    let sample = sample();
    sample.build();
    assert_eq!(sample.entry("dwarf.anim.ron")["clips"], "dwarf.anim.clips.glb");
    let graph = sample.json("dwarf.anim.json");
    assert_eq!(graph["retargeted_clips"], "dwarf.anim.clips.glb");
    let file = sample.json("dwarf.anim.clips.glb");
    assert_eq!(file["animations"][0]["name"], graph["compiled"]["clips"][0]["clip"]);
    assert_eq!(
        crate::sample::texts(&file["nodes"], "name"),
        crate::sample::texts(&sample.json("dwarf.bvh.glb")["nodes"], "name")
    );
    assert!(farthest(&joints(graph_in(&sample.root)), &joints(graph_in(&sample.out))) < 2e-4);
}

#[test]
fn a_changed_map_is_built_again() {
    let sample = sample();
    sample.build();
    let before = joints(graph_in(&sample.out));
    assert_eq!(sample.build().built, NONE);
    correct(&sample, r#"(bone: LeftUpperArm, joint: "LeftShoulder"), (bone: LeftLowerArm, joint: "LeftArm")"#);
    assert!(sample.build().written.contains(&"dwarf.anim.clips.glb".to_owned()));
    sample.assert_as_if_clean();
    let built = graph_in(&sample.out);
    // A game may retarget the built source for a skeleton of its own.
    let (_, source) = built.clips().next().unwrap();
    assert_eq!(source.nodes[Rig::of(source).node(Bone::LeftLowerArm).unwrap()].name, "LeftArm");
    let after = joints(built);
    assert!(farthest(&before, &after) > 0.05);
    assert!(farthest(&joints(graph_in(&sample.root)), &after) < 2e-4);

    correct(&sample, r#"(bone: LeftFoot, joint: "")"#);
    let errors = sample.errors();
    assert!(errors.iter().any(|error| error.ends_with("the clip's skeleton lacks left foot")), "{errors:?}");
}

#[test]
fn a_level_s_export_has_them_retargeted() {
    let sample = sample();
    let level = sample.root.join(LEVEL);
    let out = sample.outside("level.glb");
    authoring::export::export(&level, &out, None, Sources::for_project(&level).catalog).unwrap();
    let model = Model::load(&out, &Sources::default()).unwrap();
    let clip = model.clips.iter().find(|clip| clip.name == "walk Motion").unwrap();
    let mut pose = model.rest_pose();
    clip.apply(1.0, &mut pose);
    let hips = model.model_from_nodes(&pose)[Rig::of(&model).node(Bone::Hips).unwrap()].translation;
    let leg = Rig::of(&model).leg(engine_core::model::rig::Side::Left).unwrap();
    let placed = model.model_from_nodes(&pose);
    let thigh = placed[leg[0]].translation.distance(placed[leg[1]].translation);
    assert!((hips.z - 1.2 * thigh / 0.42).abs() < 0.02, "{hips}");
}
