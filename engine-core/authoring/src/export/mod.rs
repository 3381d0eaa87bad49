//! Levels as glTF, as maps or as navigation meshes, and levels, materials and graphs as JSON, for other engines.

mod colliders;
mod earlier;
mod gltf;
mod json;
mod json_colliders;
mod json_meshes;
mod json_models;
mod map;
pub(crate) mod navigation;
mod numbers;
mod retarget;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{AssetKind, Catalog, PROJECT_FILE};
use engine_core::document::Document;
use engine_core::navigation::{AgentSettings, LevelNavigation};
use engine_core::runtime::{ExportedColliders, Game, ProjectSettings};
use engine_core::{Diagnostic, Severity};

use self::earlier::EarlierGltf;
pub use self::gltf::ClipSizes;
pub(crate) use self::gltf::{BuiltGlb, Encoding, Form, Packing, Picture, png_of};
pub(crate) use self::json::shared_schema;
pub(crate) use self::json_colliders::LevelColliders;
pub use self::numbers::number;
pub use self::retarget::retarget;
use crate::kinds::{self, Exportable, Exporter};
pub use crate::merge::unsettled;
use crate::outputs::{Monitor, Outputs};
use crate::paths::real_path;

/// The share of an export that reading its document stands for.
const READING: f32 = 0.1;

/// How the files that a kind of asset is exported to may end. The first is the usual one.
pub fn endings(kind: AssetKind) -> &'static [&'static str] {
    kinds::of(kind).exporter.as_ref().map_or(&[], |exporter| exporter.endings)
}

/// Which of a kind's endings a name has. `.nav.json` wins over `.json`.
pub fn ending_of(kind: AssetKind, name: &str) -> Option<&'static str> {
    let name = name.to_ascii_lowercase();
    endings(kind).iter().copied().filter(|ending| name.ends_with(ending)).max_by_key(|ending| ending.len())
}

/// Writes `file` to `out` in the format that `ending` names, or else its own ending does. Returns warnings.
pub fn export(
    file: &Path,
    out: &Path,
    ending: Option<&str>,
    catalog: Arc<Catalog>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    export_monitored(file, out, ending, catalog, &|_| ())
}

/// As [`export`]. If `monitor` cancels it, no file is touched.
pub fn export_monitored(
    file: &Path,
    out: &Path,
    ending: Option<&str>,
    catalog: Arc<Catalog>,
    monitor: &dyn Monitor,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (kind, exporter, ending) = choose_format(file, out, ending)?;
    if let Some(form) = navigation::Form::of(ending) {
        let export = navigation::Export::claim(file, out, form, project_settings(&catalog)?.agents_or_walker())?;
        return write_navigation(export, file, exporter, catalog, monitor);
    }
    let (outputs, companion) = claim(file, out, ending)?;
    monitor.advance(READING / 4.0)?;
    let Exportable { document, catalog, mut warnings } = (exporter.read)(file, catalog)?;
    warnings.extend(conflicts_in(file, &document, &catalog));
    monitor.advance(READING)?;
    let mut settings = ProjectSettings::default();
    if document.format().kind() == AssetKind::Level {
        match project_settings(&catalog) {
            Ok(own) => settings = own,
            Err(problem) => warnings.push(Diagnostic { severity: Severity::Warning, ..problem }),
        }
    }
    // A model by itself is no level to walk in.
    if kind == AssetKind::Model && settings.exported_colliders == ExportedColliders::All {
        settings.exported_colliders = ExportedColliders::Chosen;
    }
    let files = if ending == ".json" {
        let schema_name = companion.file_name().unwrap_or_default().to_string_lossy();
        let data = json::document(&document, &catalog, &settings, &schema_name, monitor)?;
        vec![(companion, json::schema(document.format())), (out.to_owned(), data)]
    } else if ending == ".map" {
        let (bytes, left_out) = map::export(&document, file, &catalog);
        warnings.extend(left_out);
        vec![(out.to_owned(), bytes)]
    } else {
        let mut game = Game::over(catalog.clone()).with_settings(settings.clone());
        game.show(document.clone());
        warnings.extend(game.problems());
        let buffer = (ending == ".gltf").then_some(companion.as_path());
        let exported = gltf::export(&mut game, &settings, file, out, buffer, monitor)?;
        warnings.extend(exported.warnings);
        exported.files
    };
    monitor.commit()?;
    outputs.write(&files)?;
    Ok(warnings)
}

/// As [`export`], for the navigation mesh of one agent in place of all the project's.
pub fn export_for_agent(
    file: &Path,
    out: &Path,
    ending: Option<&str>,
    catalog: Arc<Catalog>,
    agent: AgentSettings,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let (_, exporter, ending) = choose_format(file, out, ending)?;
    let refusal = || Diagnostic::error(out, "only a level's .nav.json, .navmesh or .nav.obj is for an agent");
    let form = navigation::Form::of(ending).ok_or_else(refusal)?;
    let export = navigation::Export::claim(file, out, form, vec![agent])?;
    write_navigation(export, file, exporter, catalog, &|_| ())
}

/// The kind of `file`, its exporter, and the ending that names the format.
fn choose_format(
    file: &Path,
    out: &Path,
    ending: Option<&str>,
) -> Result<(AssetKind, &'static Exporter, &'static str), Diagnostic> {
    let refusal = || Diagnostic::error(file, "this kind of file cannot be exported");
    let kind = AssetKind::of(file).ok_or_else(refusal)?;
    let exporter = kinds::of(kind).exporter.as_ref().ok_or_else(refusal)?;
    let name = ending.map_or(out.to_string_lossy().to_lowercase(), |ending| format!(".{ending}"));
    let ending = ending_of(kind, &name).ok_or_else(|| {
        Diagnostic::error(out, format!("a {} is exported as {}", kind.noun(), exporter.endings.join(", ")))
    })?;
    Ok((kind, exporter, ending))
}

fn write_navigation(
    export: navigation::Export,
    file: &Path,
    exporter: &Exporter,
    catalog: Arc<Catalog>,
    monitor: &dyn Monitor,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let Exportable { document, catalog, mut warnings } = (exporter.read)(file, catalog)?;
    warnings.extend(conflicts_in(file, &document, &catalog));
    monitor.advance(READING)?;
    warnings.extend(export.write(&LevelNavigation::load(&document, catalog, file), monitor)?);
    Ok(warnings)
}

/// The settings of the project that a catalog is of. Outside a project they are the defaults.
pub fn project_settings(catalog: &Catalog) -> Result<ProjectSettings, Diagnostic> {
    if catalog.root().as_os_str().is_empty() || !catalog.root().join(PROJECT_FILE).exists() {
        return Ok(ProjectSettings::default());
    }
    ProjectSettings::read(catalog.root())
}

/// In `file`, and in the documents that it uses at any depth. `resolved` is what is exported from it.
fn conflicts_in(file: &Path, resolved: &Document, catalog: &Catalog) -> Vec<Diagnostic> {
    let mut warnings = Vec::from_iter(unsettled(resolved, file));
    let mut next = Vec::from_iter(resolved.used_assets());
    let mut seen: BTreeSet<_> = next.iter().copied().collect();
    while let Some(id) = next.pop() {
        let Some(used) = catalog.file(id) else { continue };
        let Some(format) = AssetKind::of(&used).and_then(AssetKind::format) else { continue };
        let Ok(loaded) = Document::read(&used, &format) else { continue };
        warnings.extend(unsettled(&loaded.document, &used));
        next.extend(loaded.document.used_assets().into_iter().filter(|id| seen.insert(*id)));
    }
    warnings
}

/// Claims `out`, and returns the name of the file that goes with it: a schema or a buffer. A `.glb` has none.
fn claim(source: &Path, out: &Path, ending: &str) -> Result<(Outputs, PathBuf), Diagnostic> {
    let mut outputs = Outputs::made_from([source.to_owned()]);
    if ending == ".map" {
        map::claim(&mut outputs, out)?;
        return Ok((outputs, PathBuf::new()));
    }
    let earlier = EarlierGltf::read(out);
    outputs
        .claim(out, || earlier.as_ref().map_or_else(|| earlier::json_maker(out), |earlier| earlier.maker(source)))?;
    let companion = match ending {
        ".json" => outputs.claim_companion(out, "schema.json", earlier::is_our_schema),
        ".gltf" => {
            let own = earlier.and_then(|earlier| earlier.buffer(out)).map(|buffer| real_path(&buffer));
            outputs.claim_companion(out, "bin", |buffer| own == Some(real_path(buffer)))
        }
        _ => PathBuf::new(),
    };
    Ok((outputs, companion))
}
