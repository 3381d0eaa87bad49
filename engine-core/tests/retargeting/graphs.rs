//! Graphs that play the clips of other rigs.

use std::sync::Arc;

use engine_core::animation::{self, Animator, Graph};
use engine_core::assets::AssetId;
use engine_core::document::Document;
use engine_core::glam::Vec3;
use engine_core::model::{Model, SkeletonJoint};

use crate::conventions::{KAYKIT, UNREAL};
use crate::load;
use crate::mannequin::{DWARF, Mannequin};

/// A graph for `character`, with its `root` as root motion, that plays a captured walk at 1.2 m/s.
fn walking(character: Model) -> Graph {
    let capture = Arc::new(load("walk.bvh", &fixtures::walk_capture(1.2)));
    let text = fixtures::graph(&[(1, r#"name: "Walk", plays WALK"#)]);
    let own = format!("{}#clip/WALK", fixtures::id(90));
    let text = text.replace(&own, &format!("{}#clip/{}", fixtures::id(70), capture.clips[0].name));
    let document = Document::parse(text.as_bytes(), "test".as_ref(), &animation::format()).unwrap().document;
    let character = Arc::new(character);
    let mut models =
        |id: AssetId| Some(Ok(if id.to_string() == fixtures::id(90) { &character } else { &capture }.clone()));
    Graph::compile(&document, "test".as_ref(), &mut models, None)
}

fn errors(graph: &Graph) -> Vec<&str> {
    let errors = graph.problems.iter().filter(|problem| problem.severity == engine_core::Severity::Error);
    errors.map(|problem| problem.message.as_str()).collect()
}

#[track_caller]
fn assert_walks_at_its_own_pace(graph: Graph, character: &Mannequin) {
    assert_eq!(errors(&graph), [""; 0]);
    let mut animator = Animator::new(Arc::new(graph));
    let mut travel = Vec3::ZERO;
    for _ in 0..120 {
        animator.tick(1.0 / 60.0);
        travel += animator.root_motion().translation;
        let hips = animator.joints()[character.node(engine_core::model::rig::Bone::Hips)].translation;
        assert!(hips.with_y(0.0).length() < 0.1, "{hips}");
    }
    assert!(travel.distance(Vec3::Z * 2.4 * character.leg_length() / 0.84) < 0.01, "{travel}");
}

#[test]
fn a_capture_with_no_root_gives_root_motion_on_a_character_that_has_one() {
    let dwarf = Mannequin { build: DWARF, ..Mannequin::new(&KAYKIT, 1) };
    assert_walks_at_its_own_pace(walking(dwarf.model()), &dwarf);
}

#[test]
fn a_game_s_own_skeleton_may_be_another_rig() {
    let own = Mannequin::new(&UNREAL, 2);
    let joint = |node: &engine_core::model::Node| SkeletonJoint {
        name: node.name.clone(),
        parent: node.parent,
        translation: node.translation,
        rotation: node.rotation,
        scale: node.scale,
        morph_count: 0,
    };
    let skeleton = Model::skeleton(own.model().nodes.iter().map(joint).collect()).unwrap();
    let graph = walking(Mannequin { build: DWARF, ..Mannequin::new(&KAYKIT, 1) }.model());
    assert_walks_at_its_own_pace(graph.for_skeleton(Arc::new(skeleton)), &own);
}

#[test]
fn a_clip_that_cannot_be_mapped_is_an_error_and_moves_nothing() {
    let mut legless = Mannequin::new(&KAYKIT, 1);
    legless.entries.retain(|entry| !["upperleg.l", "lowerleg.l", "foot.l", "toes.l"].contains(&entry.name.as_str()));
    let graph = walking(legless.model());
    let [error] = errors(&graph)[..] else { panic!("{:?}", graph.problems) };
    assert!(
        error.ends_with("cannot be retargeted: the character lacks left upper leg, left lower leg, left foot"),
        "{error}"
    );
    assert_eq!(graph.clips().count(), 0);
}
