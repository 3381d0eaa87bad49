//! A character that plays in a level's view is given its place and its ground.

use engine_core::assets::Assets;
use engine_core::level::Hierarchy;
use engine_core::runtime::Game;
use engine_core::scene::Changes;
use viewport::LevelScene;

#[test]
fn a_playing_character_puts_a_foot_on_a_kerb() {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let level = [
        (1, r#"Transform: (position: (5, 0, 0)), Mesh: (model: "@90"), Animator: (graph: "@95")"#),
        (2, r#"name: "Spur", parent: "@1", Attachment: (joint: "LeftFoot")"#),
        (3, "Transform: (position: (5.55, 0, 0)), Blockout: (size: (1, 0.2, 2))"),
    ];
    let graph = fixtures::puppet_graph("stand", &[(10, "GroundFeet: ()")]);
    fixtures::write(root, "project.ron", "(kind: Project, version: 1)");
    fixtures::write_asset(root, "puppet.gltf", 90, "Model", fixtures::puppet(0, [1.0; 3]).to_string());
    fixtures::write_asset(root, "puppet.anim.ron", 95, "Graph", graph);
    fixtures::write_asset(root, "yard.level.ron", 96, "Level", fixtures::level(&level));
    let mut game = Game::open(root).unwrap();
    game.load_level("yard.level.ron").unwrap();
    let document = game.document();
    let mut assets = Assets::new(game.catalog().clone());
    let mut hierarchy = Hierarchy::new(document);
    let mut shown = LevelScene::loaded(document, &mut assets);

    assert!(shown.tick_animators(1.0 / 60.0, document, &hierarchy, |_| true));
    shown.apply(document, &mut hierarchy, &mut assets, Changes::default(), |_, _| false);
    let spur = hierarchy.world_from_local(game.find("Spur").unwrap().id()).translation;
    assert!(spur.abs_diff_eq([5.1, 0.28, 0.0].into(), 1e-4), "{spur}");
}
