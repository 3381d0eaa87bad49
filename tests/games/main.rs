//! What a game uses: the runtime, input, scripts and exports.

mod bakes;
mod brushes;
mod colliders;
#[path = "../common/mod.rs"]
mod common;
mod decals;
mod demo;
mod export;
mod input;
mod linked;
mod live;
mod looks;
mod manual_names;
mod navigation;
mod path_command;
mod physics;
mod runtime;
mod script_limits;
mod scripts;
mod settings;
mod shadowing;
mod sizes;
#[cfg(feature = "editors")]
mod walking;

use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::input::Input;
use engine_core::runtime::{Entity, Game};
use engine_core::script::Scripts;

const LEVEL: &str = "main.level.ron";
const STEP: f32 = 1.0 / 60.0;

struct Project(tempfile::TempDir);

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        authoring::project::create(folder.path()).unwrap();
        Self(folder)
    }

    fn demo() -> Self {
        let folder = tempfile::tempdir().unwrap();
        authoring::project::create_demo(folder.path()).unwrap();
        Self(folder)
    }

    fn root(&self) -> &Path {
        self.0.path()
    }

    fn asset(&self, name: &str, number: u32, contents: impl AsRef<[u8]>) -> PathBuf {
        let kind = engine_core::assets::AssetKind::of(name).unwrap();
        fixtures::write_asset(self.root(), name, number, &format!("{kind:?}"), contents)
    }

    fn level(&self, records: &[(u32, &str)]) {
        self.asset(LEVEL, 70, fixtures::level(records));
    }

    /// Model 90 and graph 93, which walks a metre a second until `go` is set, and has a "step" halfway.
    fn with_walker(self) -> Self {
        self.asset("walker.gltf", 90, fixtures::walker().to_string());
        let graph = fixtures::graph(&[
            (1, r#"name: "Walk", plays walk"#),
            (2, r#"name: "Up", plays up"#),
            (3, r#"Transition: (from: "@1", to: "@2", fade: 0, conditions: [(parameter: "@83")])"#),
            (4, r#"Timeline: (clip: "@90#clip/walk", events: [(name: "step", time: 0.5)])"#),
        ]);
        self.asset("walker.anim.ron", 93, graph);
        self
    }

    fn play(&self, level: &str) -> Play {
        let mut game = Game::open(self.root()).unwrap();
        let mut input = Input::default();
        game.load_level(level).unwrap();
        input.bind(game.settings());
        Play { game, input, scripts: Scripts::default() }
    }
}

/// The player's loop, without a window.
struct Play {
    game: Game,
    input: Input,
    scripts: Scripts,
}

impl Play {
    fn step(&mut self) -> Vec<Diagnostic> {
        let errors = self.scripts.update(&mut self.game, &self.input, STEP);
        self.game.tick(STEP);
        self.input.end_step();
        errors
    }

    #[track_caller]
    fn run(&mut self, steps: usize) {
        for _ in 0..steps {
            assert_eq!(self.step(), []);
        }
    }

    #[track_caller]
    fn entity(&self, name: &str) -> Entity {
        self.game.find(name).unwrap()
    }

    #[track_caller]
    fn position(&self, name: &str) -> glam::Vec3 {
        self.game.position(self.entity(name)).unwrap()
    }
}

#[track_caller]
fn assert_near(found: glam::Vec3, wanted: [f32; 3]) {
    assert!(found.abs_diff_eq(wanted.into(), 1e-3), "{found} is not {wanted:?}");
}
