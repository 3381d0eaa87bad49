//! A project to bake fonts in.

use std::path::{Path, PathBuf};

use authoring::OpenDocument;
use authoring::font::{self, bake};
use authoring::project::{Index, Scanner};
use engine_core::Diagnostic;
use engine_core::assets::{AssetRef, Load, Sources};
use engine_core::font::{Bake, FontData, LoadedFont, Presets, Shaping};

/// A typeface of Debian's `fonts-noto-core`, such as `NotoSansArabic-Regular.ttf`.
pub fn noto(name: &str) -> Vec<u8> {
    let file = Path::new("/usr/share/fonts/truetype/noto").join(name);
    std::fs::read(&file).unwrap_or_else(|_| panic!("{} is missing; install fonts-noto-core", file.display()))
}

/// Settings that bake just `characters`, by glyph.
pub fn shaped(typeface: AssetRef, characters: &str) -> Bake {
    let characters = characters.to_owned();
    Bake { typeface, presets: Presets::empty(), characters, shaping: Shaping::On, ..Bake::default() }
}

pub struct Studio {
    folder: tempfile::TempDir,
}

impl Studio {
    pub fn new() -> Self {
        let studio = Self { folder: tempfile::tempdir().unwrap() };
        authoring::project::create(studio.root()).unwrap();
        studio
    }

    pub fn root(&self) -> &Path {
        self.folder.path()
    }

    pub fn index(&self) -> Index {
        Scanner::new(self.root()).repair().0
    }

    /// Writes a typeface or a texture into the project.
    pub fn add(&self, name: &str, bytes: impl AsRef<[u8]>) -> AssetRef {
        fixtures::write(self.root(), name, bytes);
        self.index().catalog.at(name).unwrap().id.into()
    }

    pub fn add_noto(&self, name: &str) -> AssetRef {
        self.add(name, noto(name))
    }

    /// The file that [`Self::bake`] saves.
    pub fn font(&self) -> PathBuf {
        self.root().join("a.font.ron")
    }

    /// Bakes into the project's font, as the editor does, and saves it.
    pub fn try_bake(&self, settings: &Bake) -> Result<FontData, Diagnostic> {
        let index = self.index();
        let baked = bake::bake(settings, &index.catalog, &self.font())?;
        let mut document = self.open();
        let record = FontData::of(&document).id;
        document.transact("Set", |tx| tx.update(record, |old: &mut Bake| *old = settings.clone())).unwrap();
        baked.apply(&mut document, &index).unwrap();
        Ok(self.save(document))
    }

    pub fn bake(&self, settings: &Bake) -> FontData {
        self.try_bake(settings).unwrap()
    }

    /// Changes the saved font by hand.
    pub fn edit(&self, change: impl FnOnce(&mut FontData)) -> FontData {
        let mut document = self.open();
        document.transact("Edit", |tx| font::edit(tx, change)).unwrap();
        self.save(document)
    }

    /// The saved font, as a game has it.
    pub fn load(&self) -> LoadedFont {
        LoadedFont::load(&self.font(), &Sources::for_project(&self.font())).unwrap()
    }

    fn open(&self) -> OpenDocument {
        if self.font().exists() {
            OpenDocument::open(&self.font(), &engine_core::font::format()).unwrap().0
        } else {
            OpenDocument::begun(self.font(), FontData::default().to_document())
        }
    }

    fn save(&self, mut document: OpenDocument) -> FontData {
        document.save(&self.font(), &self.index().catalog).unwrap();
        self.index();
        FontData::read(&self.font()).unwrap().0
    }
}
