//! Built models and textures, against the sources that they come from.

mod alike;
mod clips;
mod meshes;
mod models;
mod textures;

use std::path::{Path, PathBuf};

use engine_core::assets::{AssetKind, Catalog, Load, Sources};
use engine_core::built::Manifest;
use engine_core::files::Disk;
use engine_core::model::{Model, split_glb};
use fixtures::{Value, id, write};
use tempfile::TempDir;

/// A project, and the folder that it is built into.
struct Site {
    folder: TempDir,
    next_id: u32,
}

impl Site {
    fn new() -> Self {
        Self { folder: tempfile::tempdir().unwrap(), next_id: 1 }
    }

    fn root(&self) -> PathBuf {
        self.folder.path().join("project")
    }

    fn out(&self) -> PathBuf {
        self.folder.path().join("out")
    }

    /// Adds an asset with these import settings. Assets are numbered from 1.
    fn add_with(&mut self, path: &str, settings: &str, contents: impl AsRef<[u8]>) {
        let kind = AssetKind::of(path).unwrap();
        let id = id(self.next_id);
        let handle = format!("(id: \"{id}\", path: {path:?}, kind: {kind:?}, settings: Some(({settings})))");
        self.next_id += 1;
        write(&self.root(), &format!("{path}.handle"), handle);
        write(&self.root(), path, contents);
    }

    fn add(&mut self, path: &str, contents: impl AsRef<[u8]>) {
        self.add_with(path, "", contents);
    }

    /// Adds all the files under `from`. Each model gets these import settings.
    fn add_folder(&mut self, from: &Path, to: &str, model_settings: &str) {
        for entry in from.read_dir().unwrap().map(Result::unwrap) {
            let path = format!("{to}/{}", entry.file_name().to_str().unwrap());
            if entry.path().is_dir() {
                self.add_folder(&entry.path(), &path, model_settings);
                continue;
            }
            let bytes = std::fs::read(entry.path()).unwrap();
            match AssetKind::of(&path) {
                Some(AssetKind::Model) => self.add_with(&path, model_settings, bytes),
                Some(_) => self.add(&path, bytes),
                None => _ = write(&self.root(), &path, bytes),
            }
        }
    }

    /// `options` are the fields of the project's build settings.
    fn build(&self, options: &str) -> Manifest {
        write(&self.root(), "project.ron", format!("(kind: Project, version: 1, build: ({options}))"));
        authoring::build::build(&self.root(), &self.out()).unwrap();
        Manifest::read(&Disk, &self.out()).unwrap()
    }

    fn read(&self, built_path: &str) -> Vec<u8> {
        std::fs::read(self.out().join(built_path)).unwrap()
    }

    fn json_of(&self, built_path: &str) -> Value {
        serde_json::from_slice(split_glb(&self.read(built_path)).unwrap().0).unwrap()
    }

    fn built_model(&self, built_path: &str) -> Model {
        let file = self.out().join(built_path);
        Model::load(&file, &Sources::for_file(&file)).unwrap()
    }

    fn source_model(&self, path: &str) -> Model {
        let file = self.root().join(path);
        Model::load(&file, &Sources::for_project(&file)).unwrap()
    }

    /// Builds it, and compares each model with its source. Returns how many there were.
    fn assert_models_survive(&self, options: &str, likeness: alike::Likeness) -> usize {
        let manifest = self.build(options);
        let images = Some(engine_core::image::ImageCache::for_build());
        let of_project = Sources { catalog: Catalog::read(&self.root()).0.into(), images: images.clone() };
        let of_build = Sources { images, ..Sources::default() };
        let models: Vec<_> = manifest.assets.iter().filter(|asset| asset.kind == AssetKind::Model).collect();
        for asset in &models {
            let source = Model::load(&self.root().join(&asset.source), &of_project).unwrap();
            let built = Model::load(&self.out().join(&asset.path), &of_build).unwrap();
            alike::assert_models(&source, &built, likeness, &asset.source);
        }
        models.len()
    }
}
