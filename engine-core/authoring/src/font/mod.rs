//! Making fonts: slicing sheets, baking outlines, kerning, checking, and writing BMFont files.

pub mod assign;
pub mod bake;
pub mod check;
pub mod export;
pub mod generated;
pub mod kern;
pub mod slice;

use std::collections::BTreeSet;
use std::path::{Component as PathPart, Path, PathBuf};

use engine_core::assets::{AssetId, AssetKind, Catalog};
use engine_core::document::{Component, Document, Record, RecordId};
use engine_core::font::{Bake, FontData, Page, bmfont};
use engine_core::{Diagnostic, text};
use rustc_hash::FxHashMap;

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
    write_all(tx, old.pairs, new.pairs).map(|()| result)
}

fn write_all<T: Component + PartialEq>(
    tx: &mut Transaction,
    old: Vec<(RecordId, T)>,
    new: Vec<(RecordId, T)>,
) -> Result<(), EditError> {
    let (mut old, mut seen): (FxHashMap<_, _>, _) = (old.into_iter().collect(), BTreeSet::new());
    for (id, item) in new {
        // An id made from a character may be held by a glyph that has since been given another.
        let id = if seen.insert(id) { id } else { RecordId::random() };
        match old.remove(&id) {
            Some(known) if known == item => {}
            Some(_) => tx.update(id, |stored| *stored = item)?,
            None => tx.insert(id, Record::default().with_component(&item)),
        }
    }
    old.into_keys().for_each(|id| tx.remove(id));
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
    let (name, file) =
        (source.file_stem().unwrap_or_default().to_string_lossy().into(), source.file_name().unwrap_or_default());
    let (mut data, mut warnings) = (FontData { name, ..FontData::default() }, Vec::new());
    match AssetKind::of(source) {
        Some(AssetKind::Texture) => {
            data.font.pages.push(Page { file: file.to_string_lossy().into(), ..Page::default() })
        }
        Some(AssetKind::Typeface) => {
            let typeface = id_of(source)
                .ok_or_else(|| Diagnostic::error(source, "baking needs a project; import it into one"))?
                .into();
            let (mut document, id) = (data.to_document(), FontData::of(&data.to_document()).id);
            document.replace(
                id,
                document.record(id).map(|record| record.with_component(&Bake { typeface, ..Bake::default() })),
            );
            return Ok((document, warnings));
        }
        _ => (data, warnings) = FontData::read(source)?,
    }
    for page in &mut data.font.pages {
        if let Some(id) = page.find(source, &Catalog::default()).and_then(|file| id_of(&file)) {
            (page.image, page.file) = (id.into(), String::new());
        }
    }
    Ok((data.to_document(), warnings))
}

/// The characters of a text file in the project that are not controls.
fn characters_in(root: &Path, path: &str) -> Result<BTreeSet<char>, Diagnostic> {
    let file = root.join(path);
    if !Path::new(path).components().all(|part| matches!(part, PathPart::Normal(_))) {
        return Err(Diagnostic::error(file, "the text file has to be in the project"));
    }
    let file = engine_core::model::link::any_spelling(root, path).unwrap_or(file);
    Ok(text::decode(&text::read_file(&file)?, &file)?.chars().filter(|it| !it.is_control()).collect())
}

pub(crate) fn png(image: &image::RgbaImage) -> Vec<u8> {
    let mut bytes = std::io::Cursor::new(Vec::new());
    // Only an empty image can fail, and no page is empty.
    _ = image.write_to(&mut bytes, image::ImageFormat::Png);
    bytes.into_inner()
}
