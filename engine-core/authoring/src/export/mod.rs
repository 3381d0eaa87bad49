//! Levels as glTF, and levels, materials and graphs as JSON, for other engines.

mod earlier;
mod gltf;
mod json;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::assets::{AssetId, AssetKind, Catalog, Entry, Load, PROJECT_FILE, Sources};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Mesh, ResolvedLevel};
use engine_core::material::{LoadedMaterial, Material};
use engine_core::model::Model;
use engine_core::runtime::{Game, ProjectSettings};
use engine_core::{Diagnostic, Severity, text};

use self::earlier::EarlierGltf;
pub use self::json::number;
use crate::outputs::Outputs;
use crate::project::{self, real_path};

/// How the files that a kind of asset is exported to may end. The first is the usual one.
pub fn endings(kind: AssetKind) -> &'static [&'static str] {
    match kind {
        AssetKind::Level | AssetKind::Model => &[".glb", ".gltf", ".json"],
        AssetKind::Material | AssetKind::Graph => &[".json"],
        _ => &[],
    }
}

/// Writes `file` to `out` in the format that `ending` names, or else its own ending does. Returns warnings.
pub fn export(
    file: &Path,
    out: &Path,
    ending: Option<&str>,
    catalog: Arc<Catalog>,
) -> Result<Vec<Diagnostic>, Diagnostic> {
    let kind = AssetKind::of(file)
        .filter(|kind| !endings(*kind).is_empty())
        .ok_or_else(|| Diagnostic::error(file, "this kind of file cannot be exported"))?;
    let name = ending.map_or(out.to_string_lossy().to_lowercase(), |ending| format!(".{ending}"));
    let ending = endings(kind).iter().find(|ending| name.ends_with(**ending));
    let ending = *ending.ok_or_else(|| {
        Diagnostic::error(out, format!("a {} is exported as {}", kind.noun(), endings(kind).join(", ")))
    })?;
    let (outputs, companion) = claim(file, out, ending)?;
    let (document, catalog, mut warnings) = read(file, kind, catalog)?;
    warnings.extend(conflicts_in(file, &document, &catalog));
    let files = if ending == ".json" {
        let data = json::document(&document, &catalog, &companion.file_name().unwrap_or_default().to_string_lossy());
        vec![(companion, json::schema(document.format())), (out.to_owned(), data)]
    } else {
        let mut game = Game::over(catalog.clone());
        game.show(document.clone());
        warnings.extend(game.problems());
        let buffer = (ending == ".gltf").then_some(companion.as_path());
        let settings = settings_of(&catalog).map_err(|problem| warnings.push(problem)).unwrap_or_default();
        let exported = gltf::export(&mut game, &settings, file, out, buffer)?;
        warnings.extend(exported.warnings);
        exported.files
    };
    outputs.write(&files)?;
    Ok(warnings)
}

fn settings_of(catalog: &Catalog) -> Result<ProjectSettings, Diagnostic> {
    if catalog.root().as_os_str().is_empty() || !catalog.root().join(PROJECT_FILE).exists() {
        return Ok(ProjectSettings::default());
    }
    ProjectSettings::read(catalog.root()).map_err(|problem| Diagnostic { severity: Severity::Warning, ..problem })
}

/// A warning, if a document has conflicts from a merge that have not been settled.
pub fn unsettled(document: &Document, file: &Path) -> Option<Diagnostic> {
    let count = crate::merge::conflicts(document).len();
    let cause =
        format!("it has {} from a merge, and is exported with our side", text::counted(count, "unsettled conflict"));
    (count > 0).then(|| Diagnostic::warning(file, cause))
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

/// A level with its prefabs filled in, a material with what it inherits, or a model as a level of one entity.
fn read(
    file: &Path,
    kind: AssetKind,
    catalog: Arc<Catalog>,
) -> Result<(Document, Arc<Catalog>, Vec<Diagnostic>), Diagnostic> {
    let sources = Sources { catalog: catalog.clone(), images: None };
    Ok(match kind {
        AssetKind::Level => ResolvedLevel::load(file, &sources).map(|it| (it.document, catalog, it.problems))?,
        AssetKind::Material => {
            let LoadedMaterial { fields, mut warnings, .. } = LoadedMaterial::load(file, &sources)?;
            warnings.extend(unsettled(&Document::read(file, &engine_core::material::format())?.document, file));
            (Material::from_fields(&fields).to_document(), catalog, warnings)
        }
        AssetKind::Graph => Document::read_in(file, &engine_core::animation::format(), &catalog)
            .map(|it| (it.document, catalog, it.problems))?,
        _ => {
            Model::load(file, &sources)?;
            let (file, mut catalog) = (project::resolved(file), Catalog::clone(&catalog));
            if catalog.relative(&file).is_none() {
                catalog = Catalog::empty(file.parent().unwrap_or(&file).to_owned());
            }
            let path = catalog.relative(&file).unwrap_or_default();
            let id = catalog.at(&path).map_or(AssetId::derived(path.as_bytes()), |entry| entry.id);
            let (mut document, record) =
                (Document::new(level::format()), Record::default().with_name(AssetKind::title(&path)));
            document
                .replace(RecordId(id.0), Some(record.with_component(&Mesh { model: id.into(), ..Mesh::default() })));
            catalog.insert(Entry { id, path, kind });
            (document, catalog.into(), Vec::new())
        }
    })
}
