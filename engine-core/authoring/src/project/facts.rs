//! What reading an asset tells the index. It is cached, so that only changed files are read again.

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;

use engine_core::assets::{AssetId, AssetKind, AssetRef, Load, Sources};
use engine_core::document::Document;
use engine_core::image::Image;
use engine_core::model::Model;
use engine_core::{Diagnostic, text};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Facts {
    pub hash: String,
    /// What a document refers to. Ids in data that no schema explains may be records, so they are only `mentions`.
    pub uses: BTreeSet<AssetRef>,
    pub mentions: BTreeSet<AssetId>,
    /// The levels that a level places.
    pub prefabs: BTreeSet<AssetId>,
    /// Where a document last saw each asset.
    pub last_paths: BTreeMap<AssetId, String>,
    /// The files that a model names, and the parts that it has.
    pub uris: Vec<String>,
    pub parts: BTreeSet<String>,
    /// A document's records, or the parts of a model's scene.
    pub objects: usize,
    /// Why it cannot be read.
    pub fault: Option<(Option<usize>, String)>,
}

pub fn hash_text(bytes: &[u8]) -> String {
    format!("{:016x}", text::content_hash(bytes))
}

impl Facts {
    /// `known` is kept if the bytes are the same as they were for it.
    pub fn of(file: &Path, kind: AssetKind, sources: &Sources, known: Option<&Self>) -> Self {
        let mut facts = Self::default();
        let result = text::read_file(file).and_then(|bytes| {
            facts.hash = hash_text(&bytes);
            match known.filter(|known| known.hash == facts.hash) {
                Some(known) => facts.clone_from(known),
                None => facts.read(file, kind, &bytes, sources)?,
            }
            Ok(())
        });
        Self { fault: result.err().map(|problem| (problem.line, problem.message)).or(facts.fault.clone()), ..facts }
    }

    fn read(&mut self, file: &Path, kind: AssetKind, bytes: &[u8], sources: &Sources) -> Result<(), Diagnostic> {
        if let Some(format) = kind.format() {
            let document = Document::parse(bytes, file, &format)?.document;
            document.records().for_each(|(_, record)| {
                record.visit_references(&mut |asset, is_certain| {
                    if !is_certain && !document.asset_paths.contains_key(&asset.id) {
                        self.mentions.insert(asset.id);
                    } else if !self.uses.contains(asset) {
                        self.uses.insert(asset.clone());
                    }
                })
            });
            self.prefabs = document.all::<engine_core::level::Prefab>().map(|(_, it)| it.level.id).collect();
            (self.objects, self.last_paths) = (document.len(), document.asset_paths);
        } else if kind == AssetKind::Model {
            let model = Model::load(file, sources)?;
            self.parts = model.parts().map(|(kind, name)| format!("{kind}/{name}")).collect();
            (self.objects, self.uris) = (model.scene.parts.len(), model.files.into_keys().collect());
        } else if kind == AssetKind::Typeface
            && let Some(cause) = crate::font::bake::fault_of(bytes)
        {
            return Err(Diagnostic::error(file, cause));
        } else if kind == AssetKind::Script {
            engine_core::script::check(file)?;
        } else if kind == AssetKind::Texture {
            Image::size_of(bytes).map_err(|cause| Diagnostic::error(file, cause))?;
        }
        Ok(())
    }
}
