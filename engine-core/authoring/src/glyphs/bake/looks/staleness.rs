//! Tells when a texture that fills a font's letters is no longer the one that was baked.

use std::path::Path;

use engine_core::assets::Catalog;
use engine_core::document::Document;
use engine_core::font::{Bake, Font};
use engine_core::{Diagnostic, text};

use super::modes;

/// The hash of the textures' bytes. It is empty if there are none.
pub fn texture_fingerprint(settings: &Bake, catalog: &Catalog) -> String {
    let mut hashes = Vec::new();
    for image in modes::textures(settings) {
        let bytes = catalog.file(image.id).and_then(|file| text::read_file_from(catalog.files(), &file).ok());
        hashes.push(format!("{:016x}", bytes.map_or(0, |bytes| text::content_hash(&bytes))));
    }
    hashes.join(" ")
}

/// The warning for a font whose textures have changed since it was baked with them.
pub fn stale_texture(document: &Document, catalog: &Catalog, file: &Path) -> Option<Diagnostic> {
    let (id, settings) = document.all::<Bake>().next()?;
    let baked = document.component::<Font>(id)?.baked_textures;
    if baked.is_empty() || baked == texture_fingerprint(&settings, catalog) {
        return None;
    }
    let cause = "a texture of its look has changed since it was baked; open and save it, or run `quintet font bake`";
    Some(Diagnostic::warning(file, cause))
}
