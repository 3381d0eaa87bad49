use engine_core::level::Transform;
use engine_core::runtime::Game;
use tempfile::TempDir;

const WALKER: &str = r#"Transform: (), Mesh: (model: "@90"), Animator: (graph: "@70")"#;
const SCRIPT: &str = r#"
    fn start() {
        this.heard = "heard";
    }

    fn update(seconds) {
        let walker = find("A");
        for event in walker.events_and_ends {
            this.heard += ` ${event.name} ${event.phase} ${event.text} ${event.numbers[0]}`;
        }
        if walker.is_active("hit") {
            this.heard += ` at ${walker.active_events[0].progress} with ${walker.curve("reach")}`;
        } else {
            throw this.heard;
        }
    }
"#;

fn project() -> TempDir {
    let folder = tempfile::tempdir().unwrap();
    let root = folder.path();
    let timeline = r#"Timeline: (clip: "@90#clip/walk", curves: [(name: "reach", keys: [(value: 3)])],
        events: [(name: "hit", time: 0.25, duration: 0.5, text: "blade", numbers: [12])])"#;
    let [a, b] = ["A", "B"].map(|name| format!(r#"name: "{name}", {WALKER}"#));
    let level = fixtures::level(&[(1, &a), (2, &b), (3, r#"name: "Ear", Script: (script: "@71")"#)]);
    fixtures::write(root, "project.ron", "(kind: Project, version: 1)");
    fixtures::write_asset(root, "walker.gltf", 90, "Model", fixtures::walker().to_string());
    fixtures::write_asset(root, "walker.anim.ron", 70, "Graph", fixtures::graph(&[(1, "plays walk"), (2, timeline)]));
    fixtures::write_asset(root, "ear.rhai", 71, "Script", SCRIPT);
    fixtures::write_asset(root, "one.level.ron", 72, "Level", fixtures::level(&[(1, WALKER)]));
    fixtures::write_asset(root, "yard.level.ron", 73, "Level", level);
    folder
}

fn game_in(project: &TempDir) -> Game {
    let mut game = Game::open(project.path()).unwrap();
    game.load_level("yard.level.ron").unwrap();
    game
}

#[test]
fn each_character_has_its_own_seed_which_is_the_same_in_every_run() {
    let project = project();
    let seeds = || {
        let mut game = game_in(&project);
        let mut walkers = ["A", "B"].map(|name| game.find(name).unwrap()).to_vec();
        for _ in 0..2 {
            let instance = game.spawn_prefab("one.level.ron", Transform::default()).unwrap();
            walkers.extend(game.children(instance).chain([instance]));
        }
        game.tick(0.0);
        walkers.iter().filter_map(|walker| Some(game.animator(*walker)?.seed())).collect::<Vec<_>>()
    };
    assert_eq!(seeds(), seeds());
    assert_eq!(seeds().into_iter().collect::<std::collections::BTreeSet<_>>().len(), 4);
}

#[test]
#[cfg(feature = "script")]
fn a_script_reads_curves_payloads_and_ends() {
    let project = project();
    let mut game = game_in(&project);
    let mut scripts = engine_core::script::Scripts::default();
    let mut thrown = Vec::new();
    for _ in 0..2 {
        game.tick(0.5);
        thrown.extend(scripts.update(&mut game, &engine_core::input::Input::default(), 0.5));
    }
    let expected = "heard hit begin blade 12.0 at 0.5 with 3.0 hit end blade 12.0";
    assert!(thrown.len() == 1 && thrown[0].message.contains(expected), "{thrown:?}");
}
