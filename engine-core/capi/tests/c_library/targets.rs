//! IK, feet, look-at and springs, from C.

use tempfile::TempDir;

use crate::program::Program;

/// A puppet with one modifier of each kind, whose left foot is on a kerb 20 cm high.
fn yard() -> TempDir {
    let graph = [
        (10, r#"order: "M", GroundFeet: ()"#),
        (11, r#"order: "N", LookAt: (target: (parameter: "@81"))"#),
        (12, r#"order: "O", TwoBoneIk: (target: (parameter: "@83"))"#),
        (1, r#"name: "First", parent: "@91", State: (motion: "@13")"#),
        (13, r#"parent: "@1", Springs: (base: "@41", colliders: [(joint: "Head")])"#),
        (
            14,
            r#"parent: "@91", Transition: (from: "@1", to: "@1", conditions: [(parameter: "@84", test: Above, value: 2)])"#,
        ),
    ];
    let level = [
        (1, r#"name: "Puppet", Transform: (position: (5, 0, 0)), Mesh: (model: "@90"), Animator: (graph: "@95")"#),
        (2, "Transform: (position: (5, -1, 0)), Blockout: (size: (2, 1, 2))"),
        (3, "Transform: (position: (5.55, 0, 0)), Blockout: (size: (1, 0.2, 2))"),
    ];
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    fixtures::write(root, "project.ron", "(kind: Project, version: 1)");
    fixtures::write_asset(root, "puppet.gltf", 90, "Model", fixtures::puppet(1, [1.0; 3]).to_string());
    fixtures::write_asset(root, "puppet.anim.ron", 95, "Graph", fixtures::puppet_graph("stand", &graph));
    fixtures::write_asset(root, "yard.level.ron", 96, "Level", fixtures::level(&level));
    folder
}

#[test]
fn a_hand_reaches_and_a_foot_finds_the_ground_in_a_project_and_in_its_build() {
    let yard = yard();
    let built = tempfile::tempdir().unwrap();
    authoring::build::build(yard.path(), built.path()).unwrap();
    let program = Program::named("targets.c");
    for folder in [&yard, &built] {
        let mut game = engine_core::runtime::Game::open(folder.path()).unwrap();
        game.load_level("yard.level.ron").unwrap();
        let puppet = game.find("Puppet").unwrap();
        let nodes = &game.animator(puppet).unwrap().graph().model.nodes;
        let number = |name| nodes.iter().position(|node| node.name == name).unwrap().to_string();
        program.run([folder.path().display().to_string(), number("LeftFoot"), number("RightHand")]);
    }
}

#[test]
#[cfg(target_env = "gnu")]
fn targets_and_the_ground_allocate_nothing() {
    let yard = yard();
    assert_eq!(Program::unsanitized("allocations.c").run([yard.path(), "targets".as_ref()]), "targets: 0\n");
}
