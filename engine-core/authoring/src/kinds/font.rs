//! Fonts. They are exported as BMFont, by `font::export`, which also takes unsaved pages.

use std::path::{Path, PathBuf};

use engine_core::Diagnostic;
use engine_core::assets::Catalog;
use engine_core::document::Document;
use engine_core::font::{self, Bake, FontData};

use super::{Builder, BuiltForm, Checked, Checks, DOCUMENT, Dependence, Support};
use crate::glyphs::coverage::{self, Coverage};
use crate::glyphs::slice::Ink;
use crate::glyphs::{bake, check};

pub const SUPPORT: Support = Support {
    unindexed_files: files_of_font,
    builder: Builder::of(BuiltForm::Font),
    checks: Checks {
        saved: font_problems,
        // A page that has just been baked is no asset until the font is saved.
        field_written_on_save: Some(&["Font", "pages", "image"]),
        depend_on: Dependence::PlainFiles,
        ..Checks::NONE
    },
    ..DOCUMENT
};

/// Its pages, and the texts that it takes characters from.
fn files_of_font(file: &Path, catalog: &Catalog) -> Vec<PathBuf> {
    let Ok(loaded) = Document::read(file, &font::format()) else { return Vec::new() };
    let data = FontData::of(&loaded.document);
    let baked_text = loaded.document.component::<Bake>(data.id).map(|bake| bake.text_file);
    let tables = crate::strings::files(catalog.root(), &coverage::paths_of(&loaded.document));
    let texts = data.font.covers.iter().chain(&baked_text).chain(&tables).map(|path| catalog.root().join(path));
    data.font.pages.iter().filter_map(|page| page.find(file, catalog)).chain(texts).collect()
}

fn font_problems(&Checked { file, document, sources, .. }: &Checked) -> Result<Vec<Diagnostic>, Diagnostic> {
    let data = FontData::of(document);
    let pages = data.load_pages(file, sources);
    let inks: Vec<_> = pages.iter().map(|page| page.as_deref().ok().map(Ink::of)).collect();
    let mut problems = Vec::new();
    for (read, page) in pages.into_iter().zip(&data.font.pages) {
        // A page that is an asset has been checked as one.
        if !page.image.is_set() {
            problems.extend(read.err());
        }
    }
    problems.extend(data.warnings(file));
    problems.extend(check::baking(&data, file));
    for (id, face) in &data.faces {
        problems.extend(face.sfnt().err().map(|cause| Diagnostic::error(file, cause).about(*id)));
    }
    problems.extend(check::glyphs(&data, &inks.iter().map(Option::as_ref).collect::<Vec<_>>(), file));
    problems.extend(check::coverage(&data, sources.catalog.root(), file));
    let strings = Coverage::of(&data, &coverage::paths_of(document), &sources.catalog);
    problems.extend(strings.problems(file));
    problems.extend(strings.staleness(file));
    problems.extend(bake::stale_input(document, &sources.catalog, file));
    if bake::is_due(document) {
        let cause = "its settings have changed since it was baked; open and save it, or run `quintet font bake`";
        problems.push(Diagnostic::warning(file, cause));
    }
    Ok(problems)
}
