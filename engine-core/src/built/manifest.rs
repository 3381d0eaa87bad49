//! The list of all that a build holds.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashSet;
use serde::{Deserialize, Serialize};
use serde_json::Value as Json;

use crate::files::FileReader;
use crate::id::{AssetId, RecordId};
use crate::reflect::AssetKind;
use crate::{Diagnostic, text};

/// The file that marks a built folder.
pub const MANIFEST_FILE: &str = "manifest.json";

const KIND: &str = "build";
const GENERATOR: &str = "Quintet";
const VERSION: u32 = 1;

/// What `manifest.json` holds. Every path is from the built folder or from the project's root, with forward slashes.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Manifest {
    /// Always `"build"`.
    pub kind: String,
    /// Of the format.
    pub version: u32,
    /// Always `"Quintet"`.
    pub generator: String,
    /// The project's settings that a game needs.
    pub settings: Json,
    /// In the order of their sources.
    pub assets: Vec<BuiltAsset>,
    /// Every file that the build wrote, but for the manifest.
    pub files: BTreeMap<String, BuiltFile>,
}

/// One asset of a build.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BuiltAsset {
    /// The id in its handle.
    pub id: AssetId,
    /// Written as its noun, such as `"level"`.
    #[serde(with = "noun")]
    pub kind: AssetKind,
    /// Its path in the project, by which everything refers to it.
    pub source: String,
    /// Its main file.
    pub path: String,
    /// The sources of the assets that it refers to.
    #[serde(default)]
    pub uses: Vec<String>,
    /// All its files, of which some images may be shared with other assets.
    #[serde(default)]
    pub files: Vec<String>,
    /// A document's records, as this library reads them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub packed: Option<String>,
    /// The glTF file of the clips that a graph takes from other rigs, retargeted to its character.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub clips: Option<String>,
    /// The glTF file of a level's own geometry.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub geometry: Option<String>,
    /// A level's navigation meshes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub navigation: Vec<String>,
    /// The panorama of each of a level's reflection probes, by its entity.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub probes: BTreeMap<RecordId, String>,
    /// A font's pages, with the glyphs on a transparent ground.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub pages: Vec<String>,
}

/// One file of a build.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct BuiltFile {
    /// The 64-bit XXH3 of its bytes, as 16 hexadecimal digits.
    pub hash: String,
    /// Its size.
    pub bytes: u64,
    /// An image's width and height in the project, if it was shrunk. Brushes count their UVs in those texels.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub original_size: Option<[u32; 2]>,
}

/// The fields that every version has, which tell why the rest cannot be read.
#[derive(Default, Deserialize)]
#[serde(default)]
struct Heading {
    kind: Json,
    version: Json,
    generator: Json,
}

mod noun {
    use serde::de::Error;
    use serde::{Deserialize, Deserializer, Serializer};

    use crate::reflect::AssetKind;

    pub fn serialize<S: Serializer>(kind: &AssetKind, output: S) -> Result<S::Ok, S::Error> {
        output.serialize_str(kind.noun())
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(input: D) -> Result<AssetKind, D::Error> {
        let noun = String::deserialize(input)?;
        let kind = AssetKind::ALL.iter().find(|kind| kind.noun() == noun);
        kind.copied().ok_or_else(|| D::Error::custom(format!("\"{noun}\" is not a kind of asset")))
    }
}

impl BuiltAsset {
    /// An asset of one file, which uses no other.
    pub fn new(id: AssetId, kind: AssetKind, source: impl Into<String>, path: impl Into<String>) -> Self {
        let path = path.into();
        Self {
            id,
            kind,
            source: source.into(),
            files: vec![path.clone()],
            path,
            uses: Vec::new(),
            packed: None,
            clips: None,
            geometry: None,
            navigation: Vec::new(),
            probes: BTreeMap::new(),
            pages: Vec::new(),
        }
    }

    /// Every file that any of its fields names. One may come more than once.
    pub fn named_files(&self) -> impl Iterator<Item = &String> {
        let single = [&self.path].into_iter().chain(&self.packed).chain(&self.clips).chain(&self.geometry);
        single.chain(&self.files).chain(&self.navigation).chain(self.probes.values()).chain(&self.pages)
    }
}

impl BuiltFile {
    /// The entry for a file of these bytes.
    pub fn of(bytes: &[u8]) -> Self {
        Self::new(text::content_hash(bytes), bytes.len() as u64)
    }

    /// The entry for a file of this [`text::content_hash`] and size.
    pub fn new(hash: u64, bytes: u64) -> Self {
        Self { hash: format!("{hash:016x}"), bytes, original_size: None }
    }
}

/// Whether a path stays inside the folder that it starts from.
fn stays_inside(path: &str) -> bool {
    let is_name = |part: &str| !matches!(part, "" | "." | "..");
    let names_a_drive = cfg!(windows) && path.contains(':');
    path.split(['/', '\\']).all(is_name) && !names_a_drive
}

impl Manifest {
    /// A manifest with no assets yet.
    pub fn new(settings: Json) -> Self {
        Self {
            kind: KIND.to_owned(),
            version: VERSION,
            generator: GENERATOR.to_owned(),
            settings,
            assets: Vec::new(),
            files: BTreeMap::new(),
        }
    }

    /// The contents of its file. They do not depend on the order in which anything was added.
    pub fn to_bytes(&self) -> Vec<u8> {
        let mut sorted = self.clone();
        sorted.assets.sort_by(|a, b| a.source.cmp(&b.source));
        for asset in &mut sorted.assets {
            for list in [&mut asset.uses, &mut asset.files] {
                list.sort();
                list.dedup();
            }
        }
        // All keys are strings, so this cannot fail.
        let mut bytes = serde_json::to_vec_pretty(&sorted).unwrap_or_default();
        bytes.push(b'\n');
        bytes
    }

    /// Reads the manifest of the build in `folder`.
    pub fn read(files: &dyn FileReader, folder: &Path) -> Result<Self, Diagnostic> {
        let file = folder.join(MANIFEST_FILE);
        Self::parse(&text::read_file_from(files, &file)?, &file)
    }

    /// Whether a file begins as a build's manifest does, however damaged the rest is. Other programs use the name too.
    pub fn is_claimed_by(bytes: &[u8]) -> bool {
        let start = String::from_utf8_lossy(&bytes[..bytes.len().min(256)]);
        start.contains(&format!("\"{KIND}\"")) && start.contains(&format!("\"{GENERATOR}\""))
    }

    /// Reads a manifest from its file's bytes, and checks it. `path` only names the source in diagnostics.
    pub fn parse(bytes: &[u8], path: &Path) -> Result<Self, Diagnostic> {
        let text = text::decode(bytes, path)?;
        let damaged = |cause: String| Diagnostic::error(path, format!("{cause}; run `quintet build` again"));
        let mut manifest: Self = match serde_json::from_str(&text) {
            Ok(manifest) => manifest,
            Err(error) => {
                if let Ok(heading) = serde_json::from_str::<Heading>(&text) {
                    heading.check(path)?;
                }
                let cause = if error.is_eof() { "is cut off".to_owned() } else { format!("is damaged: {error}") };
                return Err(damaged(format!("the file {cause}")));
            }
        };
        manifest.heading().check(path)?;
        manifest.assets.sort_by(|a, b| a.source.cmp(&b.source));
        manifest.check().map_err(damaged)?;
        Ok(manifest)
    }

    /// The asset that has this path in the project. The assets must be in order, as they are once it has been read.
    pub fn asset(&self, source: &str) -> Option<&BuiltAsset> {
        let index = self.assets.binary_search_by(|asset| asset.source.as_str().cmp(source)).ok()?;
        Some(&self.assets[index])
    }

    fn heading(&self) -> Heading {
        let Self { kind, version, generator, .. } = self;
        Heading { kind: kind.as_str().into(), version: (*version).into(), generator: generator.as_str().into() }
    }

    fn check(&self) -> Result<(), String> {
        let sources = self.assets.iter().map(|asset| &asset.source);
        if let Some(path) = self.files.keys().chain(sources).find(|path| !stays_inside(path)) {
            return Err(format!("the path \"{path}\" does not lead to a file inside the folder"));
        }
        if let Some([_, second]) = self.assets.array_windows().find(|[first, second]| first.source == second.source) {
            return Err(format!("{} is listed twice", second.source));
        }
        let mut ids = FxHashSet::default();
        for asset in &self.assets {
            if !ids.insert(asset.id) {
                return Err(format!("{} has the same id as another asset", asset.source));
            }
            if let Some(file) = asset.named_files().find(|file| !self.files.contains_key(*file)) {
                return Err(format!("{} needs \"{file}\", which is not among the files", asset.source));
            }
        }
        Ok(())
    }
}

impl Heading {
    fn check(&self, path: &Path) -> Result<(), Diagnostic> {
        if self.kind != KIND || self.generator != GENERATOR {
            return Err(Diagnostic::error(path, "this is not the manifest of a Quintet build"));
        }
        if self.version != VERSION {
            let cause = format!(
                "it has format version {}, and this Quintet reads {VERSION}; update this program, or build it again",
                self.version
            );
            return Err(Diagnostic::error(path, cause));
        }
        Ok(())
    }
}
