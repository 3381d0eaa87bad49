//! Tells an earlier export from a file that another program made.

use std::path::{Path, PathBuf};

use engine_core::model::{link, split_glb};
use engine_core::text;
use serde::Deserialize;
use serde::de::{DeserializeOwned, IgnoredAny};

use crate::outputs::Maker;

/// What our glTF files give as their generator.
pub const GENERATOR: &str = "Quintet";

/// The few parts of a glTF file that tell where it came from.
#[derive(Deserialize)]
pub struct EarlierGltf {
    asset: Asset,
    #[serde(default)]
    scenes: Vec<Scene>,
    #[serde(default)]
    buffers: Vec<Buffer>,
}

#[derive(Deserialize)]
struct Asset {
    generator: Option<String>,
}

#[derive(Deserialize)]
struct Scene {
    name: Option<String>,
}

#[derive(Deserialize)]
struct Buffer {
    uri: Option<String>,
}

#[derive(Deserialize)]
struct JsonSchema {
    title: String,
}

fn parse<T: DeserializeOwned>(json: &[u8], file: &Path) -> Option<T> {
    serde_json::from_str(text::decode(json, file).ok()?.trim_end_matches('\0')).ok()
}

impl EarlierGltf {
    pub fn read(file: &Path) -> Option<Self> {
        // An export may be larger than the files that Quintet opens.
        if !file.is_file() {
            return None;
        }
        let bytes = std::fs::read(file).ok()?;
        parse(split_glb(&bytes).ok()?.0, file)
    }

    fn is_export(&self) -> bool {
        self.asset.generator.as_deref() == Some(GENERATOR)
    }

    /// An export's scene is named after its source.
    pub fn maker(&self, source: &Path) -> Maker {
        if !self.is_export() {
            return Maker::Foreign;
        }
        Maker::of_titles(self.scenes.first().and_then(|scene| scene.name.as_deref()).unwrap_or_default(), source)
    }

    /// The buffer that was written with it, if it is an export that lies at `file`.
    pub fn buffer(&self, file: &Path) -> Option<PathBuf> {
        let uri = self.buffers.first()?.uri.as_deref()?;
        if !self.is_export() {
            return None;
        }
        link::resolve(file.parent()?, uri)
    }
}

pub fn is_our_schema(file: &Path) -> bool {
    let schema = text::read_file(file).ok().and_then(|bytes| parse::<JsonSchema>(&bytes, file));
    schema.is_some_and(|schema| schema.title.starts_with("A Quintet "))
}

/// The fields that every JSON export has.
#[derive(Deserialize)]
#[expect(dead_code, reason = "it only matters that they are there")]
struct JsonExport {
    #[serde(rename = "$schema")]
    schema: IgnoredAny,
    kind: IgnoredAny,
    records: IgnoredAny,
}

pub fn json_maker(file: &Path) -> Maker {
    let export = std::fs::read(file).ok().and_then(|bytes| parse::<JsonExport>(&bytes, file));
    if export.is_some() { Maker::Quintet } else { Maker::Unknown }
}
