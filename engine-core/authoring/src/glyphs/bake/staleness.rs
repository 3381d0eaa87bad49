//! Tells when a typeface or a texture on the disk is no longer the one that a font was baked from.

use std::path::Path;

use engine_core::assets::{AssetRef, Catalog};
use engine_core::document::Document;
use engine_core::font::{Bake, Font};
use engine_core::{Diagnostic, text};

use super::apply::is_due;
use super::files::typefaces_of;
use super::looks;

fn hash_on_disk(typeface: &AssetRef, catalog: &Catalog) -> Option<u64> {
    let bytes = text::read_file_from(catalog.files(), &catalog.file(typeface.id)?).ok()?;
    Some(text::content_hash(&bytes))
}

/// `None` if a typeface is missing.
fn fingerprint(settings: &Bake, hash_of: impl Fn(&AssetRef) -> Option<u64>) -> Option<String> {
    let mut hashes = Vec::new();
    for typeface in typefaces_of(settings) {
        hashes.push(format!("{:016x}", hash_of(typeface)?));
    }
    Some(hashes.join(" "))
}

/// As [`Font::baked_typefaces`].
pub fn typeface_fingerprint(settings: &Bake, catalog: &Catalog) -> String {
    fingerprint(settings, |typeface| hash_on_disk(typeface, catalog)).unwrap_or_default()
}

/// Whether a font was baked from other typefaces than those whose bytes `hash_of` hashes.
///
/// One that does not say what it was baked from, or that could not be baked again, stands as it is.
pub fn has_other_typefaces(font: &Font, settings: &Bake, hash_of: impl Fn(&AssetRef) -> Option<u64>) -> bool {
    if font.baked_typefaces.is_empty() || !settings.typeface.is_set() {
        return false;
    }
    fingerprint(settings, hash_of).is_some_and(|now| now != font.baked_typefaces)
}

/// The warning for a font whose typefaces or textures have changed since it was baked.
pub fn stale_input(document: &Document, catalog: &Catalog, file: &Path) -> Option<Diagnostic> {
    let (id, settings) = document.all::<Bake>().next()?;
    let font = document.component::<Font>(id)?;
    // Choosing another typeface is a change of the settings, which has its own warning.
    if !is_due(document) && has_other_typefaces(&font, &settings, |typeface| hash_on_disk(typeface, catalog)) {
        let cause = "one of its typefaces has changed since it was baked; open and save it, or run `quintet font bake`";
        return Some(Diagnostic::warning(file, cause));
    }
    looks::stale_texture(document, catalog, file)
}
