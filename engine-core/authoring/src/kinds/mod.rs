//! What the tools do with each kind of asset: index it, import it, export it, build it and check it.
//!
//! Each kind has one [`Support`], and [`of`] is the table of them.

mod colliders;
mod components;
mod facts;
mod font;
mod graph;
mod level;
mod material;
mod model;
mod plain;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind, Catalog, HandleFile, Sources};
use engine_core::document::{Document, RecordId};

pub use self::facts::{Facts, hash_text};

/// The row for a kind of asset.
pub fn of(kind: AssetKind) -> &'static Support {
    match kind {
        AssetKind::Level => &level::SUPPORT,
        AssetKind::Model => &model::SUPPORT,
        AssetKind::Material => &material::SUPPORT,
        AssetKind::Graph => &graph::SUPPORT,
        AssetKind::Font => &font::SUPPORT,
        AssetKind::Components => &components::SUPPORT,
        AssetKind::Texture => &plain::TEXTURE,
        AssetKind::Typeface => &plain::TYPEFACE,
        AssetKind::Script => &plain::SCRIPT,
        _ if kind.format().is_some() => &DOCUMENT,
        _ => &PLAIN_FILE,
    }
}

/// The handle of an asset that is new to a project.
pub fn first_handle(id: AssetId, path: String, kind: AssetKind) -> HandleFile {
    let mut handle = HandleFile::new(id, path, kind);
    (of(kind).first_settings)(&mut handle);
    handle
}

/// Lists the files that the file at a path names by their paths.
type NamedFiles = fn(&Path, &Catalog) -> Vec<PathBuf>;
type Problems = Result<Vec<Diagnostic>, Diagnostic>;

pub struct Support {
    /// Notes what the index keeps about a file. An error is kept as its fault.
    pub facts: fn(&mut Facts, &Source) -> Result<(), Diagnostic>,
    /// The files that it needs and that its facts do not show. No output may replace them.
    pub unindexed_files: NamedFiles,
    pub importer: Importer,
    /// Gives a new handle the import settings that differ from the defaults.
    pub first_settings: fn(&mut HandleFile),
    pub exporter: Option<Exporter>,
    pub builder: Builder,
    pub checks: Checks,
}

/// A file that is being indexed.
pub struct Source<'a> {
    pub file: &'a Path,
    pub kind: AssetKind,
    pub bytes: &'a [u8],
    pub sources: &'a Sources,
}

/// How a file comes into a project.
#[derive(Clone, Copy)]
pub enum Importer {
    /// Alone, unless this function refuses it.
    Alone(fn(&Path) -> Result<(), Diagnostic>),
    /// With the buffers and textures that it names.
    Model,
    /// With the assets that it refers to in its own project.
    Document,
}

pub struct Exporter {
    /// How the exported files may end. The first is the usual one.
    pub endings: &'static [&'static str],
    pub read: fn(&Path, Arc<Catalog>) -> Result<Exportable, Diagnostic>,
}

/// How an asset reaches a game, in `quintet build`.
#[derive(Clone, Copy)]
pub struct Builder {
    pub form: BuiltForm,
    pub when: BuiltWhen,
}

/// What is written for an asset.
#[derive(Clone, Copy, PartialEq)]
pub enum BuiltForm {
    /// The file as it is.
    Copy,
    /// The same, and the assets whose paths are in its strings are built too.
    Script,
    /// Its records, as JSON and packed.
    Document,
    /// A document with its prefabs filled in, and its geometry, colliders, navigation and bakes.
    Level,
    /// A document with what it inherits.
    Material,
    /// A document with its compiled lists.
    Graph,
    /// A document with its pages.
    Font,
    /// A `.glb` with its import settings applied.
    Model,
    /// An image in the project's format.
    Texture,
}

/// When an asset that no other uses is built.
#[derive(Clone, Copy)]
pub enum BuiltWhen {
    Always,
    /// Unless the project chooses some assets, and not this one.
    Chosen,
    /// Only if the project names this very file.
    Used,
}

impl Builder {
    const fn of(form: BuiltForm) -> Self {
        Self { form, when: BuiltWhen::Chosen }
    }
}

/// An asset as a document that can be written as JSON or, if it is a level, as glTF.
pub struct Exportable {
    pub document: Document,
    pub catalog: Arc<Catalog>,
    pub warnings: Vec<Diagnostic>,
}

/// What is checked beyond references and the ranges of fields, which schemas describe.
pub struct Checks {
    /// Loads a file as a game would. `is_faulty` tells whether the index already knows of a fault in it.
    pub load: fn(&Path, &Sources, is_faulty: bool) -> Problems,
    /// The rules for a document that may be unsaved. An editor runs them as the document changes.
    pub live: fn(&Path, &Document, &Arc<Catalog>) -> Result<LiveFindings, Diagnostic>,
    /// The rules for a saved document.
    pub saved: fn(&Checked) -> Problems,
    /// The path of a field that may refer to an asset that exists only once the document is saved.
    pub field_written_on_save: Option<&'static [&'static str]>,
    pub depend_on: Dependence,
}

#[derive(Default)]
pub struct LiveFindings {
    pub problems: Vec<Diagnostic>,
    /// The document with the records that others supply to it, if its kind has such.
    pub resolved: Option<Document>,
}

/// A saved document that is being checked.
pub struct Checked<'a> {
    pub file: &'a Path,
    pub document: &'a Document,
    pub sources: &'a Sources,
    /// The records that have a fault in one of their fields.
    pub faulty: &'a [RecordId],
}

/// What can change an asset's problems, beyond the asset and those that it uses.
#[derive(Clone, Copy)]
pub enum Dependence {
    Nothing,
    /// The project's components.
    Declarations,
    /// Images, and files that are not assets.
    PlainFiles,
}

impl Checks {
    const NONE: Self = Self {
        load: |_, _, _| Ok(Vec::new()),
        live: |_, _, _| Ok(LiveFindings::default()),
        saved: |_| Ok(Vec::new()),
        field_written_on_save: None,
        depend_on: Dependence::Nothing,
    };
}

/// What a row starts from, for a file that is only copied.
const PLAIN_FILE: Support = Support {
    facts: |_, _| Ok(()),
    unindexed_files: |_, _| Vec::new(),
    importer: Importer::Alone(|_| Ok(())),
    first_settings: |_| (),
    exporter: None,
    builder: Builder::of(BuiltForm::Copy),
    checks: Checks::NONE,
};

/// What a row starts from, for a kind that is edited as a document.
const DOCUMENT: Support = Support {
    facts: Facts::read_document,
    importer: Importer::Document,
    builder: Builder::of(BuiltForm::Document),
    ..PLAIN_FILE
};
