//! Levels as glTF or as maps, and levels, materials and graphs as JSON, for other engines.

mod earlier;
mod gltf;
mod json;
mod json_meshes;
mod json_models;
mod map;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{AssetKind, Catalog, PROJECT_FILE};
use engine_core::document::Document;
use engine_core::runtime::{Game, ProjectSettings};
use engine_core::{Diagnostic, Severity};

use self::earlier::EarlierGltf;
pub use self::json::number;
use crate::kinds::{self, Exportable};
pub use crate::merge::unsettled;
use crate::outputs::{Monitor, Outputs};
use crate::paths::real_path;

/// The share of an export that reading its document stands for.
const READING: f32 = 0.1;

/// How the files that a kind of asset is exported to may end. The first is the usual one.
pub fn endings(kind: AssetKind) -> &'static [&'static str] {
    kinds::of(kind).exporter.as_ref().map_or(&[], |exporter| exporter.endings)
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
    let refusal = || Diagnostic::error(file, "this kind of file cannot be exported");
    let kind = AssetKind::of(file).ok_or_else(refusal)?;
    let exporter = kinds::of(kind).exporter.as_ref().ok_or_else(refusal)?;
    let name = ending.map_or(out.to_string_lossy().to_lowercase(), |ending| format!(".{ending}"));
    let Some(&ending) = exporter.endings.iter().find(|ending| name.ends_with(**ending)) else {
        return Err(Diagnostic::error(
            out,
            format!("a {} is exported as {}", kind.noun(), exporter.endings.join(", ")),
        ));
    };
    let (outputs, companion) = claim(file, out, ending)?;
    monitor.advance(READING / 4.0)?;
    let Exportable { document, catalog, mut warnings } = (exporter.read)(file, catalog)?;
    warnings.extend(conflicts_in(file, &document, &catalog));
    monitor.advance(READING)?;
    let files = if ending == ".json" {
        let schema_name = companion.file_name().unwrap_or_default().to_string_lossy();
        let data = json::document(&document, &catalog, &schema_name, monitor)?;
        vec![(companion, json::schema(document.format())), (out.to_owned(), data)]
    } else if ending == ".map" {
        let (bytes, left_out) = map::export(&document, file, &catalog);
        warnings.extend(left_out);
        vec![(out.to_owned(), bytes)]
    } else {
        let mut game = Game::over(catalog.clone());
        game.show(document.clone());
        warnings.extend(game.problems());
        let buffer = (ending == ".gltf").then_some(companion.as_path());
        let settings = settings_of(&catalog).unwrap_or_else(|problem| {
            warnings.push(problem);
            ProjectSettings::default()
        });
        let exported = gltf::export(&mut game, &settings, file, out, buffer, monitor)?;
        warnings.extend(exported.warnings);
        exported.files
    };
    monitor.commit()?;
    outputs.write(&files)?;
    Ok(warnings)
}

fn settings_of(catalog: &Catalog) -> Result<ProjectSettings, Diagnostic> {
    if catalog.root().as_os_str().is_empty() || !catalog.root().join(PROJECT_FILE).exists() {
        return Ok(ProjectSettings::default());
    }
    ProjectSettings::read(catalog.root()).map_err(|problem| Diagnostic { severity: Severity::Warning, ..problem })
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
