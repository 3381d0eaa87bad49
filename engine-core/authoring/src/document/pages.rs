//! Pages that Quintet makes. They are held in memory and written when their font is saved, so a bake can be undone,
//! and no other program sees new pages with old rectangles.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{self, AssetId, AssetKind, Catalog, Entry};
use engine_core::font::{FontData, Page};
use engine_core::safe_write::Batch;
use engine_core::{Diagnostic, text};

use rustc_hash::FxHashMap;

use crate::OpenDocument;
use crate::project::{self, Index};

/// PNG files, by their hash.
#[derive(Clone, Default)]
pub struct Generated(FxHashMap<String, Arc<[u8]>>);

fn digest(bytes: &[u8]) -> String {
    format!("{:016x}", text::content_hash(bytes))
}

impl Generated {
    /// A page's bytes, unless its file has been painted on since.
    pub fn of(&self, page: &Page, index: &Index) -> Option<&Arc<[u8]>> {
        let on_disk = index.catalog.entry(page.image.id).and_then(|entry| index.hash_of(&entry.path));
        let is_painted_on = on_disk.is_some_and(|hash| !self.0.contains_key(&format!("{hash:016x}")));
        if is_painted_on { None } else { self.0.get(&page.generated) }
    }

    /// For each of a font's pages.
    pub fn of_all(&self, data: &FontData, index: &Index) -> Vec<Option<Arc<[u8]>>> {
        data.font.pages.iter().map(|page| self.of(page, index).cloned()).collect()
    }

    /// The files to write with a font that is saved at `path`.
    pub(crate) fn files(&self, data: &FontData, path: &Path, catalog: &Catalog) -> Vec<PageFile> {
        let name = AssetKind::title(&path.to_string_lossy()).to_owned();
        let is_free = |file: &PathBuf| !file.exists() && !assets::handle_path(file).exists();
        let mut free = (0..).map(|number| path.with_file_name(format!("{name}_{number}.png"))).filter(is_free);
        let file = |page: &Page| {
            let bytes = self.0.get(&page.generated)?.clone();
            let file = catalog.file(page.image.id).or_else(|| free.next())?;
            let is_ours = std::fs::read(&file).map_or(true, |old| self.0.contains_key(&digest(&old)));
            is_ours.then(|| PageFile { file, id: page.image.id, bytes, root: catalog.root().to_owned() })
        };
        data.font.pages.iter().filter_map(file).collect()
    }

    pub(crate) fn keep(&mut self, bytes: &[u8]) {
        self.0.insert(digest(bytes), bytes.into());
    }

    pub(crate) fn take_in(&mut self, other: Self) {
        self.0.extend(other.0);
    }

    pub(crate) fn iter(&self) -> impl Iterator<Item = (&String, &Arc<[u8]>)> {
        self.0.iter()
    }

    pub fn holds(&self, page: &Page) -> bool {
        self.0.contains_key(&page.generated)
    }
}

/// Whether writing a generated page would change a file that a font other than the one at `own` uses.
pub(crate) fn would_change_another_font(page: &Page, own: &Path, catalog: &Catalog) -> bool {
    let on_disk = catalog.file(page.image.id).and_then(|file| std::fs::read(file).ok());
    if on_disk.is_none_or(|bytes| digest(&bytes) == page.generated) {
        return false;
    }
    let fonts = catalog.entries().filter(|entry| entry.kind == AssetKind::Font);
    let others = fonts.map(|entry| catalog.root().join(&entry.path)).filter(|file| file != own);
    let id = page.image.id.to_string();
    others.filter_map(|file| std::fs::read_to_string(file).ok()).any(|text| text.contains(&id))
}

pub(crate) struct PageFile {
    pub file: PathBuf,
    pub id: AssetId,
    bytes: Arc<[u8]>,
    root: PathBuf,
}

impl PageFile {
    /// Adds the page to the files that are saved with its font, and its handle if it has none.
    pub fn stage(&self, batch: &mut Batch) -> Result<(), Diagnostic> {
        let handle_path = assets::handle_path(&self.file);
        if !handle_path.exists() {
            let path = Catalog::empty(self.root.clone()).relative(&self.file);
            let path = path.ok_or_else(|| Diagnostic::error(&self.file, "it is outside the project"))?;
            let handle = project::new_handle(&Entry { id: self.id, path, kind: AssetKind::Texture }, &self.bytes);
            batch.create(&handle_path, handle.to_ron().as_bytes())?;
        }
        match std::fs::read(&self.file) {
            Ok(old) if *old == *self.bytes => Ok(()),
            _ => batch.replace(&self.file, &self.bytes),
        }
    }
}

impl OpenDocument {
    /// Pages for these PNG files. They take the place of earlier generated ones that nothing else uses or has changed.
    pub(crate) fn pages_for(&mut self, files: &[Vec<u8>], index: &Index) -> Vec<Page> {
        let own = self.path().and_then(|file| index.catalog.at(&index.catalog.relative(file)?)).map(|entry| entry.id);
        let mut free = Vec::new();
        for page in FontData::of(self).font.pages.iter().filter(|page| !page.generated.is_empty()) {
            let bytes = index.catalog.file(page.image.id).and_then(|file| std::fs::read(file).ok());
            if let Some(bytes) = bytes.filter(|bytes| digest(bytes) == page.generated) {
                self.generated.0.insert(page.generated.clone(), bytes.into());
            }
            let is_free =
                self.generated.of(page, index).is_some() && index.used_by(page.image.id).all(|user| Some(user) == own);
            if is_free {
                free.push(page.image.id);
            }
        }
        let ids = free.into_iter().chain(std::iter::repeat_with(AssetId::random));
        let page = |(bytes, id): (&Vec<u8>, AssetId)| {
            self.generated.keep(bytes);
            Page { image: id.into(), generated: digest(bytes), ..Page::default() }
        };
        files.iter().zip(ids).map(page).collect()
    }
}
