//! A level's reflection probes on their way to a game: the bake, its staleness, and the exports.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use engine_core::assets::{Load, Sources};
use engine_core::bake::ProbeBake;
use engine_core::level::ReflectionProbe;
use glam::{UVec2, vec3};
use viewport::{AssetPreview, Renderer};

use crate::common::{Ran, quintet};
use crate::{LEVEL, Project};

const PROBE: &str = r#"name: "Probe", Transform: (position: (0, 1, 0)), ReflectionProbe: (size: (6, 2, 6))"#;
const LAMP: &str = r#"name: "Lamp", Transform: (position: (0, 1, -2)), Mesh: (materials: ["@80"])"#;
const NIGHT: &str = r#"name: "Night", Environment: (intensity: 0)"#;

impl Project {
    /// In the dark, a probe has a glowing cube along −Z.
    fn with_probe() -> Self {
        let project = Self::new();
        project.glow(4.0);
        project.level(&[(1, PROBE), (2, LAMP), (3, NIGHT)]);
        project
    }

    fn glow(&self, strength: f32) {
        let fields =
            format!("Material: (base_color: (0, 0, 0, 1), emission: (1, 0, 0), emission_strength: {strength})");
        let text = fixtures::level(&[(1, &fields)]).replacen("Level", "Material", 1);
        self.asset("glow.material.ron", 80, text);
    }

    fn quintet(&self, arguments: &[&str]) -> Ran {
        quintet(self.root(), arguments).ok()
    }

    fn bake_folder(&self) -> PathBuf {
        self.root().join(format!(".bakes/{}/probes", fixtures::id(70)))
    }

    fn is_stale(&self) -> bool {
        let problems = self.quintet(&["check", "--json"]).json();
        let mut about_bakes =
            problems.as_array().unwrap().iter().filter(|it| it["message"].to_string().contains("quintet bake"));
        about_bakes.any(|problem| problem["severity"] == "warning")
    }

    /// How many faces of probes it takes to draw the level.
    fn faces_to_draw(&self) -> usize {
        let file = self.root().join(LEVEL);
        let preview = AssetPreview::load(&file, &Sources::for_project(&file)).unwrap();
        let mut renderer = Renderer::headless().unwrap();
        preview.draw(&mut renderer, UVec2::splat(8)).unwrap();
        renderer.stats().probe_faces
    }
}

fn files_in(folder: &Path) -> BTreeMap<PathBuf, Vec<u8>> {
    let files = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    files.map(|file| (file.file_name().unwrap().into(), fs::read(&file).unwrap())).collect()
}

#[test]
fn a_bake_is_the_same_each_time_and_gives_a_game_the_radiance_around_the_probe() {
    let project = Project::with_probe();
    assert!(!project.is_stale());
    assert_eq!(project.faces_to_draw(), 18);
    project.quintet(&["render", LEVEL, "-o", "out.png", "--size", "8x8"]);
    assert!(!project.root().join(".bakes").exists());

    assert_eq!(project.quintet(&["bake", LEVEL]).out, "Baked the reflection probes.\n");
    let first = files_in(&project.bake_folder());
    assert_eq!(first.len(), 2);
    assert!(project.quintet(&["bake", LEVEL]).out.contains("up to date"));
    fs::remove_dir_all(project.bake_folder()).unwrap();
    project.quintet(&["bake", LEVEL]);
    assert!(files_in(&project.bake_folder()) == first);
    assert_eq!(project.faces_to_draw(), 0);
    project.quintet(&["scan"]);
    assert!(!project.quintet(&["list"]).out.contains("hdr"));

    project.quintet(&["move", LEVEL, "moved/hall.level.ron"]);
    project.quintet(&["move", "glow.material.ron", "moved"]);
    let mut game = project.play("moved/hall.level.ron").game;
    let (entity, probe) = game.all::<ReflectionProbe>().next().unwrap();
    assert_eq!(probe.size, vec3(6.0, 2.0, 6.0));
    let bake = game.load::<ProbeBake>(game.level().unwrap()).get().unwrap();
    let panorama = &bake.panoramas[&entity.id()];
    assert_eq!([panorama.width, panorama.height], [512, 256]);
    // The cube's near face is 1 m wide and 1.5 m away, so it reaches 18.4° or 26 pixels from the middle.
    for (x, y, red) in
        [(256, 128, 4.0), (279, 128, 4.0), (256, 105, 4.0), (285, 128, 0.0), (256, 98, 0.0), (0, 128, 0.0)]
    {
        let texel = panorama.texel(x, y, true).truncate();
        assert!(texel.abs_diff_eq(vec3(red, 0.0, 0.0), 0.1), "{texel} at {x}, {y}");
    }
}

#[test]
fn a_bake_goes_stale_with_what_a_probe_sees_and_with_nothing_else() {
    let project = Project::with_probe();
    project.quintet(&["bake", LEVEL]);
    let renamed = LAMP.replace("Lamp", "Lantern");
    let exposed = NIGHT.replace("intensity: 0", "intensity: 0, exposure: 2");
    project.level(&[(1, PROBE), (2, &renamed), (3, &exposed), (4, r#"name: "Start", Camera: ()"#)]);
    assert!(!project.is_stale());

    project.level(&[(1, PROBE), (2, &LAMP.replace("-2", "-2.5")), (3, NIGHT)]);
    assert!(project.is_stale());
    assert_eq!(project.faces_to_draw(), 18);
    project.level(&[(1, PROBE), (2, LAMP), (3, NIGHT)]);
    assert!(!project.is_stale());
    project.glow(5.0);
    assert!(project.is_stale());
    project.quintet(&["bake", LEVEL]);
    assert!(!project.is_stale());

    project.level(&[(5, PROBE), (2, LAMP), (3, NIGHT)]);
    project.quintet(&["bake", LEVEL]);
    assert_eq!(files_in(&project.bake_folder()).len(), 2);
    project.level(&[(2, LAMP)]);
    assert!(project.is_stale());
    assert!(project.quintet(&["bake", LEVEL]).out.contains("removed"));
    assert!(!project.bake_folder().exists() && !project.is_stale());
}

#[test]
fn a_damaged_bake_is_only_stale_and_what_is_no_level_of_a_project_is_refused() {
    let project = Project::with_probe();
    for name in ["bake.json".to_owned(), format!("{}.hdr", fixtures::id(1))] {
        project.quintet(&["bake", LEVEL]);
        assert!(!project.is_stale());
        fs::write(project.bake_folder().join(name), "<<<<<<< ours").unwrap();
        assert!(project.is_stale());
        assert_eq!(project.faces_to_draw(), 18);
    }
    quintet(project.root(), &["bake", "glow.material.ron"]).fails_saying(&["glow.material.ron", "not a level"]);
    quintet(project.root(), &["bake", "none.level.ron"]).fails_saying(&["none.level.ron", "cannot read"]);
    let outside = tempfile::tempdir().unwrap();
    fixtures::write(outside.path(), LEVEL, fixtures::level(&[(1, PROBE)]));
    quintet(outside.path(), &["bake", LEVEL]).fails_saying(&[LEVEL, "project"]);
}

#[test]
fn git_keeps_our_bake_where_both_sides_baked() {
    let project = Project::with_probe();
    let git = |arguments: &str| {
        let mut command = std::process::Command::new("git");
        command.args(["-c", "user.name=A", "-c", "user.email=a@example.com"]).args(arguments.split(' '));
        let output = command.current_dir(project.root()).output().unwrap();
        assert!(output.status.success(), "{arguments}: {output:?}");
    };
    let bake_and_commit = || {
        project.quintet(&["bake", LEVEL]);
        git("add .");
        git("commit -m Bake");
    };
    git("init -b main");
    project.quintet(&["git-setup"]);
    bake_and_commit();
    git("switch -c theirs");
    project.glow(5.0);
    bake_and_commit();
    git("switch main");
    project.level(&[(1, PROBE), (2, &LAMP.replace("-2", "-2.5")), (3, NIGHT)]);
    bake_and_commit();
    let ours = files_in(&project.bake_folder());
    git("merge --no-edit theirs");
    assert!(files_in(&project.bake_folder()) == ours);
    assert!(project.is_stale());
}

#[test]
fn both_exports_hold_a_probe_with_the_id_that_names_its_panorama() {
    let project = Project::with_probe();
    let exported = |name: &str| -> serde_json::Value {
        project.quintet(&["export", LEVEL, "-o", name]);
        serde_json::from_slice(&fs::read(project.root().join(name)).unwrap()).unwrap()
    };
    let named_probe =
        |list: &serde_json::Value| list.as_array().unwrap().iter().find(|it| it["name"] == "Probe").cloned();
    let wanted = fixtures::json!({
        "size": [6.0, 2.0, 6.0], "blend_distance": 0.5, "capture_point": [0.0, 0.0, 0.0], "intensity": 1.0, "box_projection": true,
    });
    let record = named_probe(&exported("out.json")["records"]).unwrap();
    assert_eq!(record["components"]["ReflectionProbe"], wanted);
    let node = named_probe(&exported("out.gltf")["nodes"]).unwrap();
    assert_eq!(node["extras"]["ReflectionProbe"], wanted);
    assert_eq!(node["extras"]["id"], fixtures::id(1));
}
