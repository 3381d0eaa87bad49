//! Making fonts: slicing sheets, baking outlines, kerning, checking, and writing BMFont files.

mod atlas_json;
pub mod export;
pub mod forms;
mod landing;
pub mod preshaped;
mod repaging;
mod variants;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind, Catalog};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::font::{Bake, FontData, Page, bmfont};
use rustc_hash::FxHashMap;

pub use self::landing::{Landing, Snapshot};
pub use crate::glyphs::{assign, bake, check, coverage, kern, slice};
use crate::{EditError, Transaction, project};

/// Edits a font as a whole. Only the fields that `change` changes are written.
pub fn edit<R>(tx: &mut Transaction, change: impl FnOnce(&mut FontData) -> R) -> Result<R, EditError> {
    let old = FontData::of(tx.document());
    let mut new = old.clone();
    let result = change(&mut new);
    if tx.document().record(new.id).is_none() {
        tx.insert(new.id, Record::default());
    }
    tx.change(new.id, |record| record.with_name(&new.name).updated(|font| *font = new.font))?;
    write_all(tx, old.glyphs, new.glyphs)?;
    write_all(tx, old.pairs, new.pairs)?;
    write_all(tx, old.faces, new.faces)?;
    Ok(result)
}

fn write_all<T: Component + PartialEq>(
    tx: &mut Transaction,
    old: Vec<(RecordId, T)>,
    new: Vec<(RecordId, T)>,
) -> Result<(), EditError> {
    let mut old: FxHashMap<_, _> = old.into_iter().collect();
    let mut seen = BTreeSet::new();
    for (id, item) in new {
        // An id made from a character may be held by a glyph that has since been given another.
        let id = if seen.insert(id) { id } else { RecordId::random() };
        match old.remove(&id) {
            Some(known) if known == item => {}
            Some(_) => tx.update(id, |stored| *stored = item)?,
            None => tx.insert(id, Record::default().with_component(&item)),
        }
    }
    for id in old.into_keys() {
        tx.remove(id);
    }
    Ok(())
}

/// `STEM.font.ron`, beside `source`.
pub fn path_for(source: &Path) -> PathBuf {
    source.with_extension("font.ron")
}

/// Whether a font can be begun from this file.
pub fn is_source(path: &Path) -> bool {
    AssetKind::of(path)
        .map_or_else(|| bmfont::claims(path), |kind| matches!(kind, AssetKind::Texture | AssetKind::Typeface))
}

/// A new font for a sheet, a typeface or a BMFont file, to be saved beside it. In a project, what it uses gets a handle.
pub fn begun_from(source: &Path, mut catalog: Option<&mut Catalog>) -> Result<(Document, Vec<Diagnostic>), Diagnostic> {
    let mut id_of = |file: &Path| project::adopt(catalog.as_deref_mut()?, file, AssetId::random()).ok();
    let name = source.file_stem().unwrap_or_default().to_string_lossy().into();
    let file = source.file_name().unwrap_or_default();
    let mut data = FontData { name, ..FontData::default() };
    let mut warnings = Vec::new();
    match AssetKind::of(source) {
        Some(AssetKind::Texture) => {
            data.font.pages.push(Page { file: file.to_string_lossy().into(), ..Page::default() })
        }
        Some(AssetKind::Typeface) => {
            let typeface = id_of(source)
                .ok_or_else(|| Diagnostic::error(source, "baking needs a project; import it into one"))?
                .into();
            let mut document = data.to_document();
            let id = FontData::of(&document).id;
            document.replace(id, document.record(id).map(|record| record.with_component(&Bake::new(typeface))));
            return Ok((document, warnings));
        }
        _ => (data, warnings) = FontData::read(source)?,
    }
    for page in &mut data.font.pages {
        if let Some(id) = page.find(source, &Catalog::default()).and_then(|file| id_of(&file)) {
            page.image = id.into();
            page.file.clear();
        }
    }
    Ok((data.to_document(), warnings))
}
