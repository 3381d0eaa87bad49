//! A game gives its animators their places and their ground.

use engine_core::input::Input;
use engine_core::level::Transform;
use engine_core::runtime::{Entity, Game};
use engine_core::script::Scripts;

use super::*;

const FLOOR: (u32, &str) = (2, "Transform: (position: (0, -1, 0)), Blockout: (size: (20, 1, 20))");
/// Under the left foot, 20 cm high.
const KERB: &str = "Transform: (position: (0.55, 0, 0)), Blockout: (size: (1, 0.2, 2))";

const SCRIPT: &str = r#"fn update(seconds) {
    this.entity.set_parameter("spot", vec3(-0.3, 1.3, 0.3));
    this.entity.set_parameter("spot", 1);
}"#;

/// `more` are further components of the puppet, which is entity 1.
fn game_with(more: &str, records: &[(u32, &str)]) -> (tempfile::TempDir, Game, Entity) {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let ik = r#"order: "N", TwoBoneIk: (target: (parameter: "@83"))"#;
    let graph = fixtures::puppet_graph("stand", &[(10, r#"order: "M", GroundFeet: ()"#), (11, ik)]);
    let puppet = format!(r#"name: "Puppet", Mesh: (model: "@90"), Animator: (graph: "@95"), {more}"#);
    fixtures::write(root, "project.ron", "(kind: Project, version: 1)");
    fixtures::write_asset(root, "puppet.gltf", 90, "Model", fixtures::puppet(1, [1.0; 3]).to_string());
    fixtures::write_asset(root, "puppet.anim.ron", 95, "Graph", graph);
    fixtures::write_asset(root, "point.rhai", 97, "Script", SCRIPT);
    fixtures::write_asset(root, "yard.level.ron", 96, "Level", fixtures::level(&[&[(1, &*puppet)], records].concat()));
    let mut game = Game::open(root).unwrap();
    game.load_level("yard.level.ron").unwrap();
    let puppet = game.find("Puppet").unwrap();
    (folder, game, puppet)
}

/// The heights of the left and the right sole in the world, after a second.
fn soles(game: &mut Game, puppet: Entity) -> [f32; 2] {
    for _ in 0..60 {
        game.tick(STEP);
    }
    let animator = game.animator(puppet).unwrap();
    ["LeftFoot", "RightFoot"].map(|foot| ((in_world(animator, foot).y - 0.08) * 1e3).round() / 1e3)
}

#[test]
fn feet_stand_on_the_level_and_follow_their_entity() {
    let (_folder, mut game, puppet) = game_with("", &[FLOOR, (3, KERB)]);
    assert_eq!(soles(&mut game, puppet), [0.2, 0.0]);
    game.set(puppet, &Transform { rotation: Vec3::Y * 180.0, ..Transform::at(Vec3::Y * 0.2) });
    assert_eq!(soles(&mut game, puppet), [0.0, 0.2]);
}

#[test]
fn feet_pass_through_triggers_grass_characters_and_what_their_own_carries() {
    for kind in ["Collider: (trigger: true)", "Collider: (shape: None)", "Character: ()", r#"parent: "@1""#] {
        let (_folder, mut game, puppet) = game_with("", &[FLOOR, (3, &format!("{KERB}, {kind}"))]);
        assert_eq!(soles(&mut game, puppet), [0.0, 0.0], "{kind}");
    }
}

#[test]
fn feet_stand_on_a_floor_that_is_only_a_collider() {
    let floor = "Transform: (position: (0, -0.6, 0)), Collider: (shape: Box(custom: Some((size: (4, 1, 4)))))";
    let (_folder, mut game, puppet) = game_with("", &[(2, floor)]);
    assert_eq!(soles(&mut game, puppet), [-0.1, -0.1]);
}

#[test]
fn a_walker_reaches_from_where_physics_has_put_it_and_its_feet_leave_the_ground_when_it_jumps() {
    let (_folder, mut game, puppet) = game_with("Character: ()", &[FLOOR]);
    assert_eq!(soles(&mut game, puppet), [0.0, 0.0]);
    let spot = vec3(-0.3, 1.3, 0.3);
    game.animator(puppet).unwrap().set_vector("spot", spot);
    game.walk(puppet, Vec3::Z * 2.0);
    assert!(game.jump(puppet, 0.3));
    for _ in 0..10 {
        game.tick(STEP);
        let place = game.world_from_local(puppet).unwrap();
        let animator = game.animator(puppet).unwrap();
        assert_near(place.transform_point3(at(animator, "RightHand")), spot, 1e-4);
        assert!((at(animator, "Hips").y - 1.0).abs() < 0.03);
    }
    assert!(game.position(puppet).unwrap().y > 0.2);
}

#[test]
fn a_script_sets_a_vector_and_is_refused_a_number() {
    let (_folder, mut game, puppet) = game_with(r#"Script: (script: "@97")"#, &[]);
    let errors = Scripts::default().update(&mut game, &Input::default(), STEP);
    assert!(errors.len() == 1 && errors[0].message.contains("`spot` takes a finite vec3"), "{errors:?}");
    game.tick(STEP);
    assert_near(at(game.animator(puppet).unwrap(), "RightHand"), vec3(-0.3, 1.3, 0.3), 1e-4);
}
