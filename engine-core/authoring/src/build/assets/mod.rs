//! Builds one asset, in the form that its row in the table of kinds names.

mod document;
mod font;
mod json_file;
mod level;
mod script;

use engine_core::Diagnostic;
use engine_core::animation::Graph;
use engine_core::assets::{AssetKind, Catalog, Entry, Load};
use engine_core::material::{LoadedMaterial, Material};
use engine_core::runtime::{BuildSettings, ProjectSettings};

use self::json_file::JsonFile;
pub use self::level::{LEVEL_SCHEMA, level_schema};
use super::job::Job;
use super::names::split_extension;
use super::{models, textures};
use crate::kinds::{self, BuiltForm, Checked, Facts, Source};

fn form_of(kind: AssetKind) -> BuiltForm {
    kinds::of(kind).builder.form
}

/// The path that an asset's main file has, unless that clashes with another.
pub fn wanted_path(entry: &Entry, settings: &ProjectSettings, catalog: &Catalog) -> String {
    match form_of(entry.kind) {
        BuiltForm::Copy | BuiltForm::Script => entry.path.clone(),
        BuiltForm::Model => models::built_path(&entry.path),
        BuiltForm::Texture => textures::built_path(&entry.path, &settings.build, catalog),
        BuiltForm::Document | BuiltForm::Level | BuiltForm::Material | BuiltForm::Graph | BuiltForm::Font => {
            format!("{}.json", split_extension(&entry.path).0)
        }
    }
}

/// The settings that a kind's files can depend on. The others get their defaults, so that changing one builds nothing.
pub fn settings_for(kind: AssetKind, all: &ProjectSettings) -> ProjectSettings {
    let form = form_of(kind);
    let mut settings = all.clone();
    settings.actions.clear();
    settings.axes.clear();
    settings.play.clear();
    if form != BuiltForm::Script {
        settings.build.only.clear();
    }
    if form != BuiltForm::Level {
        let defaults = BuildSettings::default();
        settings.player.clear();
        settings.agents.clear();
        settings.walker = Default::default();
        settings.build.merge_static = defaults.merge_static;
        settings.build.merge_cell = defaults.merge_cell;
        settings.build.navigation = defaults.navigation;
    }
    if !matches!(kind, AssetKind::Model | AssetKind::Graph) {
        settings.build.clip_error_mm = 0.0;
        settings.build.packed_clips = false;
    }
    settings
}

pub fn build(job: &Job) -> Result<(), Diagnostic> {
    match form_of(job.entry.kind) {
        BuiltForm::Copy => copy(job).map(drop),
        BuiltForm::Script => script::note_named_assets(job, &copy(job)?),
        BuiltForm::Document => plain_document(job),
        BuiltForm::Level => level::build(job),
        BuiltForm::Model => models::build(job),
        BuiltForm::Material => material(job),
        BuiltForm::Texture => textures::build(job),
        BuiltForm::Graph => graph(job),
        BuiltForm::Font => font::build(job),
    }
}

/// Returns the file's bytes.
fn copy(job: &Job) -> Result<Vec<u8>, Diagnostic> {
    let files = job.sources.files();
    let is_empty = files.is_empty_file(&job.file);
    let bytes = if is_empty { Vec::new() } else { engine_core::text::read_file_from(files, &job.file)? };
    // The index refuses a file that its kind cannot read.
    let source = Source { file: &job.file, kind: job.entry.kind, bytes: &bytes, sources: &job.sources };
    (kinds::of(job.entry.kind).facts)(&mut Facts::default(), &source)?;
    job.write(&bytes)?;
    Ok(bytes)
}

fn plain_document(job: &Job) -> Result<(), Diagnostic> {
    let document = document::read(job)?;
    document::note_references(job, &document);
    let checked = Checked { file: &job.file, document: &document, sources: &job.sources, faulty: &[] };
    job.report((kinds::of(job.entry.kind).checks.saved)(&checked)?);
    document::write_packed(job, &document)?;
    job.write(&JsonFile::of(&document, job).finish())
}

fn material(job: &Job) -> Result<(), Diagnostic> {
    let own = document::read(job)?;
    document::note_references(job, &own);
    let loaded = LoadedMaterial::load(&job.file, &job.sources.clone().untextured())?;
    document::report_of_used(job, loaded.warnings);
    let material = Material::from_fields(&loaded.fields);
    textures::note_maps(job, &material);
    document::write_packed(job, &own)?;
    job.write(&JsonFile::of(&material.to_document(), job).finish())
}

fn graph(job: &Job) -> Result<(), Diagnostic> {
    let document = document::read(job)?;
    document::note_references(job, &document);
    // Each clip of a missing model would be one more error.
    if job.has_failed() {
        return Ok(());
    }
    let graph = Graph::load(&job.file, &job.sources.clone().untextured())?;
    job.report(graph.problems.iter().cloned());
    document::write_packed(job, &document)?;
    let mut file = JsonFile::of(&document, job);
    file.field("compiled", &graph.flat(&job.sources.catalog));
    if let Some(path) = models::write_retargeted_clips(job, &graph)? {
        file.field("retargeted_clips", &path);
    }
    job.write(&file.finish())
}
