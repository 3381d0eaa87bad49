//! Exchanges the ids that handles and documents refer to.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetKind, HandleFile};
use engine_core::document::Document;

use super::Index;
use super::material_links::edit_links;

/// The new id for each old one.
pub type Renumbering = BTreeMap<AssetId, AssetId>;

pub(in crate::project) fn relink(handle: &mut HandleFile, renumbering: &Renumbering) {
    for link in handle.links.values_mut() {
        if let Some(new) = link.parse().ok().and_then(|old| renumbering.get(&old)) {
            *link = new.to_string();
        }
    }
    edit_links(handle, |links| {
        for link in links {
            link.file.id = renumbering.get(&link.file.id).copied().unwrap_or(link.file.id);
        }
    });
}

/// The document at `path` with references exchanged; `None` if it has none of them or cannot safely be written.
pub(in crate::project) fn with_references(
    index: &Index,
    path: &str,
    renumbering: &Renumbering,
    paths: &BTreeMap<AssetId, String>,
) -> Option<Vec<u8>> {
    let facts = index.facts.get(path)?;
    let mut referred_to = facts.uses.iter().map(|asset| &asset.id).chain(&facts.mentions);
    if !referred_to.any(|id| renumbering.contains_key(id)) {
        return None;
    }
    let loaded = Document::read(&index.file(path), &AssetKind::of(path)?.format()?).ok()?;
    if loaded.is_newer {
        return None;
    }
    let mut document = loaded.document;
    for id in document.ids().collect::<Vec<_>>() {
        document.replace(
            id,
            document.record(id).map(|record| record.with_ids(&|old| renumbering.get(&AssetId(old)).map(|new| new.0))),
        );
    }
    document.asset_paths.extend(paths.clone());
    Some(document.to_ron().into_bytes())
}
