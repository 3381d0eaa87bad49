//! A graph's joints, meshes and targets are carried over to another character.

use std::path::Path;
use std::sync::Arc;

use engine_core::animation::components::*;
use engine_core::animation::reuse::{Original, Translation};
use engine_core::animation::{self, Animator, Appearance, Graph};
use engine_core::document::{Component, Document};
use engine_core::model::Model;
use glam::Vec3;

use crate::{compiled_for, model};

/// The demo's hero, who has no neck, toes, hair or tail.
fn hero() -> Arc<Model> {
    let file = Path::new(env!("CARGO_MANIFEST_DIR")).join("../assets/characters/hero.glb");
    Arc::new(Model::load_untextured(&file).unwrap())
}

fn puppet() -> Arc<Model> {
    model(&fixtures::puppet(3, [1.0; 3]))
}

/// The puppet's graph with these records, on `to`, and the names that had no match.
fn translated(records: &[(u32, &str)], from: &Model, to: &Model) -> (Document, Vec<String>) {
    let text = fixtures::puppet_graph("stand", records);
    let loaded = Document::parse(text.as_bytes(), "test".as_ref(), &animation::format()).unwrap();
    assert_eq!(loaded.problems, []);
    let translation = Translation::of(&loaded.document, from, to);
    let names = translation.unmatched.iter().map(|unmatched| unmatched.name.clone()).collect();
    (translation.applied_to(&loaded.document), names)
}

fn component<T: Component>(document: &Document, number: u32) -> T {
    document.component(fixtures::id(number).parse().unwrap()).unwrap()
}

fn entries(mask: &Mask) -> Vec<(&str, f32)> {
    mask.0.iter().map(|entry| (entry.joint.as_str(), entry.weight)).collect()
}

#[test]
fn a_mask_takes_the_nearest_joints_and_never_comes_to_hold_every_joint() {
    let records = [
        (
            20,
            r#"Layer: (mask: [(joint: "Chest", weight: 1), (joint: "RightArm", weight: 0), (joint: "Tail1", weight: 1)])"#,
        ),
        (21, r#"Layer: (mask: [(joint: "Neck", weight: 0.5)])"#),
        (22, r#"Layer: (mask: [(joint: "Neck", weight: 0.5), (joint: "Head", weight: 1)])"#),
        (23, r#"Layer: (mask: [(joint: "Hair1", weight: 1)])"#),
    ];
    let (document, unmatched) = translated(&records, &puppet(), &hero());
    assert_eq!(entries(&component::<Layer>(&document, 20).mask), [("chest", 1.0), ("right_arm", 0.0)]);
    assert_eq!(entries(&component::<Layer>(&document, 21).mask), [("head", 0.5)]);
    assert_eq!(entries(&component::<Layer>(&document, 22).mask), [("head", 1.0)]);
    assert!(component::<Layer>(&document, 23).mask.weights(&hero()).iter().all(|weight| *weight == 0.0));
    assert_eq!(unmatched, ["Tail1", "Hair1"]);
}

#[test]
fn the_joints_of_nodes_are_renamed_in_variants_structs_and_lists() {
    let records = [
        (
            20,
            r#"TwoBoneIk: (limb: Joints(upper: "LeftArm", lower: "", end: "LeftHand"), target: (joint: "RightHand"))"#,
        ),
        (21, r#"LookAt: (chain: [(joint: "Neck"), (joint: "Head", share: 0.5)], target: (joint: "RightWeapon"))"#),
    ];
    let (document, mut unmatched) = translated(&records, &puppet(), &hero());
    let joint = |name: &str| Joint(name.to_owned());
    let reach: TwoBoneIk = component(&document, 20);
    assert_eq!(reach.limb, Limb::Joints { upper: joint("left_arm"), lower: joint(""), end: joint("left_hand") });
    assert_eq!(reach.target.joint, joint("right_hand"));
    let look: LookAt = component(&document, 21);
    assert_eq!(look.chain, [JointShare { joint: joint("head"), share: 0.5 }]);
    assert_eq!(look.target.joint, joint("RightWeapon"));
    unmatched.sort();
    assert_eq!(unmatched, ["Neck", "RightWeapon"]);
}

#[test]
fn root_motion_goes_to_the_hips_of_a_skeleton_with_no_root_and_back_to_the_root() {
    let folder = tempfile::tempdir().unwrap();
    let capture = fixtures::write(folder.path(), "walk.bvh", fixtures::walk_capture(1.2));
    let capture = Model::load_untextured(&capture).unwrap();
    for (from, old, to, new) in [(&*hero(), "root", &capture, "Hips"), (&capture, "Hips", &*hero(), "root")] {
        let character = format!(r#"Character: (model: "@90", root_joint: "{old}")"#);
        let (document, unmatched) = translated(&[(92, &character)], from, to);
        assert_eq!(component::<Character>(&document, 92).root_joint.0, new);
        assert_eq!(unmatched, [""; 0]);
    }
}

#[test]
fn a_target_turns_and_grows_with_the_character_and_other_vectors_stay() {
    let mut giant = fixtures::puppet(0, [1.0; 3]);
    giant["nodes"][0]["scale"] = fixtures::json!([2, 2, 2]);
    giant["nodes"][0]["rotation"] = fixtures::json!([0, 1, 0, 0]);
    let records = [
        (82, r#"name: "angles", Parameter: (kind: Vector(initial: (10, 20, 30), space: Model))"#),
        (83, r#"name: "spot", Parameter: (kind: Vector(initial: (1, 2, 3), space: World))"#),
        (20, r#"TwoBoneIk: (target: (parameter: "@81"), pole: (parameter: "@83"), angles_parameter: "@82")"#),
    ];
    let (document, _) = translated(&records, &puppet(), &model(&giant));
    let initial = |number| match component::<Parameter>(&document, number).kind {
        ParameterKind::Vector { initial, .. } => initial.to_array(),
        other => panic!("{other:?}"),
    };
    assert_eq!([81, 82, 83].map(initial), [[0.0, 3.2, -4.0], [10.0, 20.0, 30.0], [1.0, 2.0, 3.0]]);
}

#[test]
fn hidden_meshes_are_matched_without_their_characters_names() {
    let dressed = |meshes: &[&str]| {
        let mut gltf = fixtures::square([1.0; 3]);
        gltf["nodes"] = meshes.iter().map(|name| fixtures::json!({ "name": name, "mesh": 0 })).collect();
        gltf["scenes"][0]["nodes"] = (0..meshes.len()).collect();
        model(&gltf)
    };
    let knight = dressed(&["Knight_Body", "Knight_Head", "Knight_Cape", "1H_Sword", "Shield", "Mug"]);
    let mage = dressed(&["Mage_Body", "Mage_Head", "Mage_Cape", "2H_Sword", "Mage_Shield", "Mug"]);
    let character = r#"Character: (), Appearance: (hidden_meshes: ["1H_Sword", "Knight_Cape", "Mug", "Shield"])"#;
    let (document, unmatched) = translated(&[(92, character)], &knight, &mage);
    assert_eq!(Appearance::of(&document).hidden_meshes.0, ["Mage_Cape", "Mage_Shield", "Mug"]);
    assert_eq!(unmatched, ["1H_Sword"]);
}

#[test]
fn a_graph_for_another_skeleton_masks_the_same_limb() {
    let records = [
        (20, r#"order: "G", Layer: (mask: [(joint: "LeftUpLeg", weight: 1)]), Machine: ()"#),
        (2, r#"parent: "@20", State: (motion: "@42")"#),
        (42, r#"parent: "@2", Clip: (clip: "@90#clip/lift")"#),
    ];
    let graph = compiled_for(&puppet(), &fixtures::puppet_graph("stand", &records)).for_skeleton(hero());
    assert!(graph.problems.iter().all(|problem| problem.severity == engine_core::Severity::Warning));
    let animator = Animator::new(graph.into());
    let place = |name: &str| {
        let node = animator.graph().model.nodes.iter().position(|node| node.name == name).unwrap();
        Vec3::from(animator.joints()[node].translation)
    };
    let thigh = |side: &str| place(&format!("{side}_shin")) - place(&format!("{side}_thigh"));
    let raised = thigh("left").angle_between(thigh("right")).to_degrees();
    assert!((raised - 40.0).abs() < 5.0, "{raised}");
}

#[test]
fn a_followers_record_never_takes_the_place_of_one_of_its_original() {
    let parse =
        |text: String| Document::parse(text.as_bytes(), "test".as_ref(), &animation::format()).unwrap().document;
    let original = Original(parse(fixtures::graph(&[(1, "plays walk")])));
    let records = [(92, r#"Character: (model: "@90"), Follows: ()"#), (83, r#"name: "wave", Parameter: ()"#)];
    let follower = parse(fixtures::level(&records).replace("kind: Level", "kind: Graph"));
    let walker = model(&fixtures::walker());
    let mut models = |_| Some(Ok(walker.clone()));
    let graph = Graph::compile_following(&follower, Ok(&original), "test".as_ref(), &mut models, None);
    assert!(graph.parameter_number("go").is_some());
    assert!(graph.problems.iter().any(|problem| problem.message.contains("has the id of one in the graph")));
}
