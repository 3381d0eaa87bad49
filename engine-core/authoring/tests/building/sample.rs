//! A small project with an asset of each kind, and ways to look at its build.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

use authoring::build::{Builder, Report};
use engine_core::Diagnostic;
use fixtures::Value as Json;

/// The contents of every file under a folder, hidden ones too, by its path from there. A folder has none.
pub type Tree = BTreeMap<String, Option<Vec<u8>>>;

pub fn tree(folder: &Path) -> Tree {
    let mut all = Tree::new();
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = entry.file_name().into_string().unwrap();
        all.insert(name.clone(), fs::read(entry.path()).ok());
        if entry.file_type().unwrap().is_dir() {
            all.extend(tree(&entry.path()).into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
        }
    }
    all
}

/// The paths at which two trees differ.
pub fn differences(a: &Tree, b: &Tree) -> Vec<String> {
    let only_in_second = b.keys().filter(|path| !a.contains_key(*path));
    a.keys().filter(|path| a.get(*path) != b.get(*path)).chain(only_in_second).cloned().collect()
}

pub const NONE: [&str; 0] = [];

pub const LEVEL: &str = "levels/main.level.ron";

pub fn main_level(more: &[(u32, &str)]) -> String {
    let floor = fixtures::brush([[-4.0, -1.0, -4.0], [4.0, 0.0, 4.0]], "", r#"material: "@12""#);
    let floor = format!(r#"name: "Floor", order: "A", {floor}"#);
    let mut records = vec![
        (1, floor.as_str()),
        (2, r#"name: "Sign", order: "B", Mesh: (model: "@10"), Script: (script: "@15")"#),
        (3, r#"name: "Lamp", order: "C", Transform: (position: (2, 0, 0)), Prefab: (level: "@14")"#),
        (4, r#"name: "Walker", order: "D", Mesh: (model: "@90"), Animator: (graph: "@16")"#),
    ];
    records.extend(more);
    fixtures::level(&records)
}

pub struct Sample {
    folder: tempfile::TempDir,
    pub root: PathBuf,
    pub out: PathBuf,
}

impl Sample {
    pub fn empty() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let base = folder.path().canonicalize().unwrap();
        let sample = Self { folder, root: base.join("project"), out: base.join("out") };
        sample.set_settings("");
        sample
    }

    pub fn new() -> Self {
        let sample = Self::empty();
        sample.add("models/sign.gltf", 10, fixtures::textured_square("../textures/paint.png").to_string());
        sample.add("textures/paint.png", 11, fixtures::png([255, 0, 0, 255]));
        sample.add("materials/wall.material.ron", 12, fixtures::material(r#"inherits: "@13", roughness: 0.25"#));
        sample.add("materials/base.material.ron", 13, fixtures::material(r#"base_color_texture: "@11", metallic: 1"#));
        sample.add("prefabs/lamp.level.ron", 14, fixtures::level(&[(1, r#"name: "Bulb", Mesh: (model: "@17")"#)]));
        sample.add("scripts/sign.rhai", 15, "fn start() {}");
        let states = [
            (1, r#"name: "Idle", plays pose"#),
            (2, r#"name: "Fall", plays down"#),
            (3, r#"Transition: (from: "@1", to: "@2", conditions: [(parameter: "@83")])"#),
            (
                4,
                r#"Transition: (from: "@2", to: "@1", conditions: [(parameter: "@81"), (parameter: "@82"), (parameter: "@84")])"#,
            ),
        ];
        sample.add("walker.anim.ron", 16, fixtures::graph(&states));
        sample.add("models/bulb.gltf", 17, fixtures::square([0.0, 1.0, 0.0]).to_string());
        sample.add("models/walker.gltf", 90, fixtures::walker().to_string());
        sample.add(LEVEL, 18, main_level(&[]));
        sample
    }

    pub fn outside(&self, name: &str) -> PathBuf {
        self.folder.path().canonicalize().unwrap().join(name)
    }

    /// Writes an asset with a handle.
    pub fn add(&self, path: &str, number: u32, contents: impl AsRef<[u8]>) {
        let kind = engine_core::assets::AssetKind::of(path).unwrap();
        fixtures::write_asset(&self.root, path, number, &format!("{kind:?}"), contents);
    }

    pub fn write(&self, path: &str, contents: impl AsRef<[u8]>) {
        fixtures::write(&self.root, path, contents);
    }

    pub fn delete(&self, path: &str) {
        fs::remove_file(self.root.join(path)).unwrap();
        fs::remove_file(self.root.join(format!("{path}.handle"))).unwrap();
    }

    /// `fields` are all that `project.ron` holds.
    pub fn set_settings(&self, fields: &str) {
        self.write("project.ron", format!("({fields})"));
    }

    pub fn builder(&self) -> Builder {
        Builder::new(&self.root, &self.out).with_cache_in(Some(&self.outside("cache")))
    }

    pub fn try_build(&self) -> Result<Report, Vec<Diagnostic>> {
        self.builder().build(&|_| ())
    }

    #[track_caller]
    pub fn build(&self) -> Report {
        self.try_build().unwrap()
    }

    /// Each error of a build that fails, with its path from the project or from the folder that holds that.
    #[track_caller]
    pub fn errors(&self) -> Vec<String> {
        let shorten = |error: &Diagnostic| {
            let text = error.to_string().replace(&format!("{}/", self.root.display()), "");
            text.replace(&self.outside("").display().to_string(), "")
        };
        self.try_build().unwrap_err().iter().map(shorten).collect()
    }

    /// What a first build into another folder writes.
    pub fn clean_build(&self) -> Result<Tree, Vec<Diagnostic>> {
        let folder = tempfile::tempdir().unwrap();
        authoring::build::build(&self.root, folder.path())?;
        Ok(tree(folder.path()))
    }

    #[track_caller]
    pub fn assert_as_if_clean(&self) {
        assert_eq!(differences(&tree(&self.out), &self.clean_build().unwrap()), NONE);
    }

    /// A file of the build. Of a `.glb`, its JSON.
    #[track_caller]
    pub fn json(&self, path: &str) -> Json {
        let bytes = fs::read(self.out.join(path)).unwrap();
        serde_json::from_slice(engine_core::model::split_glb(&bytes).unwrap().0).unwrap()
    }

    /// An asset's entry in the manifest.
    #[track_caller]
    pub fn entry(&self, source: &str) -> Json {
        items(&self.json("manifest.json")["assets"]).iter().find(|asset| asset["source"] == source).unwrap().clone()
    }

    pub fn built_sources(&self) -> Vec<String> {
        texts(&self.json("manifest.json")["assets"], "source")
    }
}

#[track_caller]
pub fn items(list: &Json) -> &[Json] {
    list.as_array().unwrap()
}

/// One field of each object in a list.
#[track_caller]
pub fn texts(list: &Json, field: &str) -> Vec<String> {
    items(list).iter().map(|item| item[field].as_str().unwrap().to_owned()).collect()
}
