//! What reading an asset tells the index. It is cached, so that only changed files are read again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use engine_core::assets::{AssetId, AssetKind, AssetRef, Sources};
use engine_core::document::Document;
use engine_core::level::Prefab;
use engine_core::model::MaterialSlot;
use engine_core::{Diagnostic, text};
use serde::{Deserialize, Serialize};

use super::Source;

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub hash: String,
    /// What a document or a model's settings refer to. Ids in data that no schema explains may be records,
    /// so they are only `mentions`.
    pub uses: BTreeSet<AssetRef>,
    pub mentions: BTreeSet<AssetId>,
    /// The levels that a level places.
    pub prefabs: BTreeSet<AssetId>,
    /// Where a document last saw each asset.
    pub last_paths: BTreeMap<AssetId, String>,
    /// The files that a model names, and the parts that it has.
    pub uris: Vec<String>,
    pub parts: BTreeSet<String>,
    pub material_slots: Vec<MaterialSlot>,
    /// The name of each of a model's clips, and its length in seconds.
    pub clips: Vec<(String, f32)>,
    pub joints: usize,
    /// A document's records, or the parts of a model's scene.
    pub objects: usize,
    /// A texture that is a sky.
    pub is_panorama: bool,
    /// Why it cannot be read.
    pub fault: Option<(Option<usize>, String)>,
}

pub fn hash_text(bytes: &[u8]) -> String {
    spelled(text::content_hash(bytes))
}

fn spelled(hash: u64) -> String {
    format!("{hash:016x}")
}

impl Facts {
    /// `known` is kept if the bytes are the same as they were for it.
    pub fn of(file: &Path, kind: AssetKind, sources: &Sources, known: Option<&Self>) -> Self {
        let mut facts = Self::default();
        let result =
            text::read_file(file).and_then(|bytes| facts.read(&Source { file, kind, bytes: &bytes, sources }, known));
        if let Err(problem) = result {
            facts.fault = Some((problem.line, problem.message));
        }
        facts
    }

    /// What [`Self::of`] would find in the file that `document` has just been written to, whose bytes have this `hash`.
    pub fn of_saved(document: &Document, hash: u64) -> Self {
        let mut facts = Self { hash: spelled(hash), ..Self::default() };
        facts.note_records(document);
        // A file holds only the paths of the assets that it uses.
        let used = document.used_assets().into_iter();
        facts.last_paths = used.filter_map(|id| Some((id, document.asset_paths.get(&id)?.clone()))).collect();
        facts
    }

    pub fn has_hash(&self, hash: u64) -> bool {
        self.hash == spelled(hash)
    }

    fn read(&mut self, source: &Source, known: Option<&Self>) -> Result<(), Diagnostic> {
        self.hash = hash_text(source.bytes);
        if let Some(known) = known.filter(|known| known.hash == self.hash) {
            self.clone_from(known);
            return Ok(());
        }
        (super::of(source.kind).facts)(self, source)
    }

    pub(super) fn read_document(&mut self, source: &Source) -> Result<(), Diagnostic> {
        let Some(format) = source.kind.format() else { return Ok(()) };
        let document = Document::parse(source.bytes, source.file, &format)?.document;
        self.note_records(&document);
        self.last_paths = document.asset_paths;
        Ok(())
    }

    fn note_records(&mut self, document: &Document) {
        for (_, record) in document.records() {
            record.visit_references(&mut |asset, is_certain| {
                if !is_certain && !document.asset_paths.contains_key(&asset.id) {
                    self.mentions.insert(asset.id);
                } else if !self.uses.contains(asset) {
                    self.uses.insert(asset.clone());
                }
            });
        }
        self.prefabs = document.all::<Prefab>().map(|(_, prefab)| prefab.level.id).collect();
        self.objects = document.len();
    }
}
