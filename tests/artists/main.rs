//! Models, images, fonts and clips as artists' programs write them.

#[path = "../common/mod.rs"]
mod common;
mod export;
mod fbx;
mod fbx_text;
mod gltf;
mod gpu_images;
mod images;
mod materials;
mod names;
mod obj;
mod pictures;
mod retarget;
mod variants;

use std::path::{Path, PathBuf};

use engine_core::assets::{AssetKind, Load, Sources};
use engine_core::model::{Geometry, Model};
use glam::Affine3A;
use image::RgbaImage;
use serde_json::Value;

use crate::common::{Ran, quintet, with_project};

/// A folder for an artist's files, which also holds the project `game`.
struct Studio(tempfile::TempDir);

/// An exported level.
struct Export {
    json: Value,
    model: Model,
    warnings: String,
}

impl Studio {
    fn new() -> Self {
        Self(with_project())
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> PathBuf {
        fixtures::write(self.0.path(), name, contents)
    }

    fn asset(&self, name: &str, number: u32, contents: impl AsRef<[u8]>) -> PathBuf {
        let kind = format!("{:?}", AssetKind::of(name).unwrap());
        fixtures::write_asset(&self.path("game"), name, number, &kind, contents)
    }

    fn run(&self, arguments: &[&str]) -> Ran {
        quintet(self.0.path(), arguments)
    }

    fn model(&self, name: &str, contents: impl AsRef<[u8]>) -> Model {
        load(&self.write(name, contents))
    }

    fn export(&self, level: &str) -> Export {
        let warnings = self.run(&["export", level, "-o", "out/level.gltf"]).ok().err;
        let file = self.path("out/level.gltf");
        Export { json: serde_json::from_slice(&std::fs::read(&file).unwrap()).unwrap(), model: load(&file), warnings }
    }

    fn export_level(&self, records: &[(u32, &str)]) -> Export {
        self.asset("main.level.ron", 70, fixtures::level(records));
        self.export("game/main.level.ron")
    }

    /// Through `import --level` and `export`.
    fn there_and_back(&self, name: &str, contents: impl AsRef<[u8]>) -> Export {
        self.write(name, contents);
        self.run(&["import", name, "--into", "game", "--level"]).ok();
        self.export(&format!("game/{}.level.ron", AssetKind::title(name)))
    }

    fn render(&self, name: &str) -> RgbaImage {
        self.run(&["render", name, "-o", "picture.png", "--size", "96x96"]).ok();
        image::open(self.path("picture.png")).unwrap().to_rgba8()
    }
}

impl Export {
    #[track_caller]
    fn node(&self, name: &str) -> &Value {
        self.json["nodes"].as_array().unwrap().iter().find(|node| node["name"] == name).unwrap()
    }

    fn lights(&self) -> &Value {
        &self.json["extensions"]["KHR_lights_punctual"]["lights"]
    }

    fn clip_names(&self) -> Vec<&str> {
        self.json["animations"].as_array().unwrap().iter().map(|clip| clip["name"].as_str().unwrap()).collect()
    }
}

fn load(file: &Path) -> Model {
    Model::load(file, &Sources::for_file(file)).unwrap()
}

fn geometry(model: &Model) -> &Geometry {
    &model.scene.parts[0].geometry
}

fn warnings(model: &Model) -> Vec<&str> {
    model.warnings.iter().map(|warning| warning.message.as_str()).collect()
}

/// The least and the greatest corner of the model's scene, at a time in one of its clips.
fn bounds_at(model: &Model, clip: usize, time: f32) -> [[f32; 3]; 2] {
    let mut pose = model.rest_pose();
    model.clips[clip].apply(time, &mut pose);
    let bounds = model.posed(&pose).exact_bounds(&Affine3A::IDENTITY);
    [bounds.min.to_array(), bounds.max.to_array()]
}

/// A PNG of one row.
fn png(pixels: &[[u8; 4]]) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    let picture = RgbaImage::from_raw(pixels.len() as u32, 1, pixels.concat()).unwrap();
    picture.write_to(&mut bytes, image::ImageFormat::Png).unwrap();
    bytes.into_inner()
}

#[track_caller]
fn assert_near(found: &[f32], wanted: &[f32]) {
    let is_near = found.len() == wanted.len() && found.iter().zip(wanted).all(|(a, b)| (a - b).abs() < 2e-3);
    assert!(is_near, "{found:?} is not {wanted:?}");
}
