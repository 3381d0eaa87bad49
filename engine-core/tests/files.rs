//! Loading through a reader other than the disk.

use std::path::Path;
use std::sync::Arc;

use engine_core::assets::{Catalog, Load, Sources};
use engine_core::files::{Disk, FileReader, MemoryFiles};
use engine_core::font::LoadedFont;
use engine_core::level::ResolvedLevel;
use engine_core::model::Model;
use engine_core::runtime::Game;

const ROOT: &str = "/nowhere/on/disk";

/// A project's files, by their paths from its root.
#[derive(Default)]
struct Project(Vec<(String, Vec<u8>)>);

impl Project {
    fn add(&mut self, path: &str, contents: impl Into<Vec<u8>>) {
        self.0.push((path.to_owned(), contents.into()));
    }

    fn add_asset(&mut self, path: &str, number: u32, kind: &str, contents: impl Into<Vec<u8>>) {
        let handle = format!("(id: \"{}\", path: {path:?}, kind: {kind})", fixtures::id(number));
        self.add(&format!("{path}.handle"), handle);
        self.add(path, contents);
    }

    fn in_memory(&self, root: &Path) -> MemoryFiles {
        let mut files = MemoryFiles::default();
        for (path, contents) in &self.0 {
            files.insert(root.join(path), contents.clone());
        }
        files
    }

    fn sources(&self) -> Sources {
        assert!(!Path::new(ROOT).exists());
        let (catalog, problems) = Catalog::read_from(Arc::new(self.in_memory(ROOT.as_ref())), ROOT.as_ref());
        assert_eq!(problems, []);
        Sources { catalog: Arc::new(catalog), images: Some(Default::default()) }
    }
}

fn project() -> Project {
    let mut project = Project::default();
    project.add_asset("textures/Red.png", 11, "Texture", fixtures::png([255, 0, 0, 255]));
    let model = fixtures::textured_square("../textures/red.png");
    project.add_asset("models/square.gltf", 12, "Model", model.to_string());
    project.add_asset("base.material.ron", 13, "Material", fixtures::material(r#"base_color_texture: "@11""#));
    project.add_asset("paint.material.ron", 14, "Material", fixtures::material(r#"inherits: "@13""#));
    let font = fixtures::level(&[
        (1, r#"Font: (pages: [(image: "@11")])"#),
        (2, r#"Glyph: (character: "A", width: 1, height: 1, advance: 1.0)"#),
    ]);
    project.add_asset("sign.font.ron", 15, "Font", font.replace("kind: Level", "kind: Font"));
    let prefab = fixtures::level(&[(1, r#"name: "Painted", Mesh: (materials: ["@14"])"#)]);
    project.add_asset("crate.level.ron", 16, "Level", prefab);
    let level = fixtures::level(&[
        (1, r#"name: "Square", Mesh: (model: "@12")"#),
        (2, r#"name: "Sign", Text: (text: "A", font: "@15")"#),
        (3, r#"Prefab: (level: "@16")"#),
    ]);
    project.add_asset("main.level.ron", 17, "Level", level);
    project.add(".cache/hidden.png", "never listed");
    project
}

#[test]
fn a_level_with_a_model_a_material_and_a_font_loads_from_memory() {
    let sources = project().sources();
    let level = ResolvedLevel::load(&Path::new(ROOT).join("main.level.ron"), &sources).unwrap();
    assert_eq!(level.problems, []);

    let mut game = Game::over(sources.catalog);
    game.load_level("main.level.ron").unwrap();
    assert_eq!(game.problems(), []);
    for name in ["Square", "Painted", "Sign"] {
        let look = game.look(game.find(name).unwrap()).unwrap();
        assert!(look.triangles() > 0, "{name}");
        assert!(look.surfaces()[0].base_color_map.is_some(), "{name}");
    }
}

#[test]
fn an_obj_file_finds_its_library_and_its_texture_in_memory() {
    let mut project = project();
    project.add("models/face.obj", "mtllib face.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl a\nf 1/1 2/1 3/1\n");
    project.add("models/face.mtl", "newmtl a\nmap_Kd red.png\n");
    let model = Model::load(&Path::new(ROOT).join("models/face.obj"), &project.sources()).unwrap();
    assert_eq!(model.warnings, []);
    assert!(model.materials[0].base_color_map.is_some());
}

#[test]
fn a_bmfont_file_finds_its_page_in_memory() {
    let mut project = project();
    let text = "info size=8\ncommon lineHeight=8 base=8\npage id=0 file=\"Red.png\"\nchar id=65 width=1 height=1\n";
    project.add("textures/plain.fnt", text);
    let font = LoadedFont::load(&Path::new(ROOT).join("textures/plain.fnt"), &project.sources()).unwrap();
    assert_eq!(font.warnings, []);
    assert!(font.has('A'));
}

#[test]
fn a_file_that_the_reader_lacks_is_not_taken_from_the_disk() {
    let folder = tempfile::tempdir().unwrap();
    let file = fixtures::write(folder.path(), "a.gltf", fixtures::square([1.0; 3]).to_string());
    let problem = Model::load(&file, &project().sources()).unwrap_err();
    assert_eq!(problem.message, "cannot read: no such file or directory");
}

#[test]
fn memory_and_the_disk_list_the_same_files_in_the_same_order() {
    let folder = tempfile::tempdir().unwrap();
    let project = project();
    for (path, contents) in &project.0 {
        fixtures::write(folder.path(), path, contents);
    }
    let in_memory = project.in_memory(folder.path());
    assert_eq!(in_memory.walk(folder.path()).files, Disk.walk(folder.path()).files);
}

#[test]
fn a_game_opens_a_project_that_is_only_in_memory() {
    let mut project = project();
    project.add("project.ron", r#"(player: "Square")"#);
    let mut game = Game::open_from(Arc::new(project.in_memory(ROOT.as_ref())), ROOT).unwrap();
    game.load_level("main.level.ron").unwrap();
    assert_eq!(game.problems(), []);
    let square = game.find(&game.settings().player).unwrap();
    assert!(game.look(square).unwrap().surfaces()[0].base_color_map.is_some());
}
