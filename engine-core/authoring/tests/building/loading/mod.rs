//! A game gets the same from a build as from its project.

mod broken_files;
mod captures;
mod demo;
mod following;
mod redeclaring;
mod reloading;
mod same;

use std::ffi::OsString;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use engine_core::assets::AssetKind;
use engine_core::files::{Disk, FileReader, PathKind};
use engine_core::level::{Light, Transform};
use engine_core::material::LoadedMaterial;
use engine_core::runtime::Game;
use engine_core::script::Scripts;
use glam::{UVec2, Vec3};
use image::ImageFormat;
use tempfile::TempDir;

const LEVEL: &str = "a.level.ron";

/// A project, and a folder beside it to build into.
struct Project {
    root: PathBuf,
    out: PathBuf,
    _folder: TempDir,
}

impl Project {
    fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let top = folder.path().canonicalize().unwrap();
        fixtures::write(&top, "project/project.ron", "()");
        Self { root: top.join("project"), out: top.join("built"), _folder: folder }
    }

    fn asset(&self, name: &str, number: u32, contents: impl AsRef<[u8]>) {
        let kind = format!("{:?}", AssetKind::of(name).unwrap());
        fixtures::write_asset(&self.root, name, number, &kind, contents);
    }

    fn level(&self, records: &[(u32, &str)]) {
        self.asset(LEVEL, 70, fixtures::level(records));
    }

    fn build(&self) {
        authoring::build::build(&self.root, &self.out).unwrap();
    }

    /// The level, from the project and from a new build of it.
    fn games(&self) -> [Game; 2] {
        self.build();
        [&self.root, &self.out].map(|folder| play(Game::open(folder).unwrap(), LEVEL))
    }
}

fn play(mut game: Game, level: &str) -> Game {
    game.load_level(level).unwrap();
    game
}

/// A game's own reader, which logs what is asked of it.
#[derive(Default)]
struct Host {
    log: Mutex<Vec<String>>,
}

impl Host {
    fn note(&self, call: &str, path: &Path) {
        self.log.lock().unwrap().push(format!("{call} {}", path.file_name().unwrap_or_default().display()));
    }

    /// What has been asked since the last call, in order of name.
    fn take_log(&self) -> Vec<String> {
        let mut log = std::mem::take(&mut *self.log.lock().unwrap());
        log.sort();
        log
    }
}

impl FileReader for Host {
    fn read(&self, file: &Path) -> io::Result<Vec<u8>> {
        self.note("read", file);
        Disk.read(file)
    }

    fn kind(&self, path: &Path) -> io::Result<PathKind> {
        self.note("kind", path);
        Disk.kind(path)
    }

    fn names_in(&self, folder: &Path) -> Vec<OsString> {
        self.note("list", folder);
        Disk.names_in(folder)
    }
}

/// Two models that show one texture, and a cube with a material.
fn with_squares() -> Project {
    let project = Project::new();
    project.asset("art/50% é.png", 71, fixtures::png([255, 0, 0, 255]));
    let square = fixtures::textured_square("../art/50%25%20é.png").to_string();
    project.asset("models/one.gltf", 72, &square);
    project.asset("models/two.gltf", 73, &square);
    project.asset("paint.material.ron", 74, fixtures::material("roughness: 0.25"));
    project.level(&[ONE, TWO, CUBE]);
    project
}

const ONE: (u32, &str) = (1, r#"name: "One", Mesh: (model: "@72")"#);
const TWO: (u32, &str) = (2, r#"name: "Two", Mesh: (model: "@73")"#);
const CUBE: (u32, &str) = (3, r#"name: "Cube", Mesh: (materials: ["@74"])"#);

#[test]
fn a_build_is_never_listed_and_each_file_that_a_level_needs_is_read_once() {
    let project = with_squares();
    let [source, _] = project.games();
    let host = Arc::new(Host::default());
    let built = play(Game::open_from(host.clone(), &project.out).unwrap(), LEVEL);
    let mut log = host.take_log();
    log.retain(|call| !["kind project.ron", "kind manifest.json"].contains(&call.as_str()));
    let files = ["50% é.png", "a.level.bin", "manifest.json", "one.gltf.glb", "paint.material.bin", "two.gltf.glb"];
    assert_eq!(log, files.map(|file| format!("read {file}")));
    same::assert_games(&source, &built);
}

#[test]
fn a_level_is_found_by_its_source_or_its_own_file_and_a_missing_one_is_named() {
    let project = with_squares();
    let [_, mut built] = project.games();
    for path in ["a.level.json", "../built/a.level.json", "../built/a.level.ron"] {
        built.destroy(built.find("Cube").unwrap());
        built.load_level(path).unwrap();
    }
    assert!(built.find("Cube").is_some());
    for path in ["b.level.ron", "models/one.gltf"] {
        let problem = built.load_level(path).unwrap_err();
        assert_eq!((problem.path, problem.message.as_str()), (project.out.join(path), "the build has no such level"));
    }
}

#[test]
fn scripts_whose_names_differ_only_in_case_stay_apart() {
    let project = Project::new();
    project.asset("go.rhai", 71, "fn start() { this.entity.position = vec3(1, 0, 0); }");
    project.asset("Go.rhai", 72, "fn start() { this.entity.position = vec3(2, 0, 0); }");
    project.level(&[(1, r#"Script: (script: "@71")"#), (2, r#"Script: (script: "@72")"#)]);
    let [_, mut built] = project.games();
    assert_eq!(Scripts::default().update(&mut built, &Default::default(), 0.1), []);
    assert_eq!(Vec::from_iter(built.entities().map(|entity| built.position(entity).unwrap().x)), [1.0, 2.0]);
}

#[test]
fn a_build_with_every_option_loads() {
    let project = with_squares();
    let options = "(build: (mesh_lods: true, meshopt: true, textures: Bcn, merge_static: true))";
    fixtures::write(&project.root, "project.ron", options);
    let [source, built] = project.games();
    assert!(built.manifest().unwrap().asset("art/50% é.png").unwrap().path.ends_with(".ktx2"));
    assert_eq!(built.problems(), []);
    assert_eq!(built.document().sorted(), source.document().sorted());
    let [own, other] = [&source, &built].map(|game| game.look(game.find("One").unwrap()).unwrap());
    assert_eq!((other.triangles(), other.bounds()), (own.triangles(), own.bounds()));
    let texel = other.surfaces()[0].base_color_map.as_ref().unwrap().image.texel(0, 0, true);
    assert!(texel.abs_diff_eq(glam::vec4(1.0, 0.0, 0.0, 1.0), 0.02), "{texel}");
}

#[test]
fn a_damaged_file_of_a_build_is_named() {
    let project = with_squares();
    project.build();
    std::fs::remove_file(project.out.join("models/one.gltf.glb")).unwrap();
    let mut game = play(Game::open(&project.out).unwrap(), LEVEL);
    let paths: Vec<_> = game.problems().into_iter().map(|problem| problem.path).collect();
    assert_eq!(paths, [project.out.join("models/one.gltf.glb")]);

    let packed = fixtures::write(&project.out, "a.level.bin", "QuintetPacked\n");
    game = Game::open(&project.out).unwrap();
    assert_eq!(game.load_level(LEVEL).unwrap_err().path, packed);
}

#[test]
fn nested_prefabs_with_overrides_are_spawned_as_from_the_project() {
    let project = Project::new();
    project.asset("lamp.level.ron", 71, fixtures::level(&[(1, "Light: ()"), (2, "Camera: (), NotInInstances: ()")]));
    let brighter = r#"Prefab: (level: "@71", overrides: [(entity: "@1", field: "Light.intensity", value: 9.0)])"#;
    project.asset("room.level.ron", 72, fixtures::level(&[(3, brighter)]));
    project.level(&[(4, r#"Prefab: (level: "@72")"#)]);
    let mut games = project.games();
    same::assert_games(&games[0], &games[1]);
    for game in &mut games {
        game.spawn_prefab("room.level.ron", Transform::at(Vec3::X)).unwrap();
        let lights = game.all::<Light>();
        let lights: Vec<_> = lights.map(|(it, light)| (game.position(it).unwrap().x, light.intensity)).collect();
        assert_eq!(lights, [(0.0, 9.0), (1.0, 9.0)]);
        assert_eq!(game.having("Camera").count(), 0);
    }
}

#[test]
fn a_material_inherits_as_it_does_in_the_project() {
    let project = Project::new();
    project.asset("base.material.ron", 71, fixtures::material("roughness: 0.25, metallic: 1"));
    project.asset("own.material.ron", 72, fixtures::material(r#"inherits: "@71", metallic: 0"#));
    project.level(&[]);
    let id = fixtures::id(72).parse().unwrap();
    let [source, built] = project.games().map(|mut game| game.load::<LoadedMaterial>(id).get().unwrap());
    assert_eq!((built.surface.roughness, built.surface.metallic), (0.25, 0.0));
    assert_eq!(
        (&built.fields, &built.ancestors, &built.surface.name),
        (&source.fields, &source.ancestors, &"own".into())
    );
}

#[test]
fn a_shrunk_texture_keeps_the_size_that_brushes_count_texels_in() {
    let project = Project::new();
    project.asset("wall.png", 71, fixtures::image(ImageFormat::Png, 64, [9, 9, 9, 255]));
    let handle =
        format!(r#"(id: "{}", path: "wall.png", kind: Texture, settings: (size_limit: 16))"#, fixtures::id(71));
    fixtures::write(&project.root, "wall.png.handle", handle);
    project.level(&[(1, &fixtures::brush([[0.0; 3], [1.0; 3]], "", r#"material: "@71""#))]);
    let [source, built] = project.games();
    same::assert_games(&source, &built);
    let look = built.look(built.entities().next().unwrap()).unwrap();
    let image = &look.surfaces()[0].base_color_map.as_ref().unwrap().image;
    assert_eq!((image.width, image.size_in_file), (16, UVec2::splat(64)));
}
