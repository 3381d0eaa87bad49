use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::export::number;
use engine_core::assets::{AssetKind, Load, Sources};
use engine_core::font::{FontData, bmfont};
use engine_core::image::Image;
use engine_core::level::Summary;
use engine_core::model::Model;
use engine_core::{Bounds, Diagnostic};
use glam::Affine3A;
use serde_json::{Value, json};

use crate::{Failure, read_level, say, unknown_kind, warn};

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
}

pub fn run(Arguments { file, json }: &Arguments) -> Result<(), Failure> {
    let facts = match AssetKind::of(file) {
        Some(AssetKind::Model) => model(file)?,
        Some(AssetKind::Level) => level(file)?,
        Some(AssetKind::Texture) => {
            let image = Arc::<Image>::load(file, &Sources::for_file(file))?;
            json!({ "width": image.width, "height": image.height })
        }
        Some(AssetKind::Material) => {
            let sources = Sources::for_project(file).untextured();
            let material = engine_core::material::LoadedMaterial::load(file, &sources)?;
            let path = |id| sources.catalog.entry(id).map(|entry| entry.path.clone());
            let mut textures = std::collections::BTreeSet::new();
            material.fields.with("inherits", None).visit_references(&mut |asset, _| textures.extend(path(asset.id)));
            warn(&material.warnings);
            json!({ "inherits": material.ancestors.iter().filter_map(|id| path(*id)).collect::<Vec<_>>(), "textures": textures })
        }
        Some(AssetKind::Graph) => {
            let loaded = engine_core::document::Document::read(file, &engine_core::animation::format())?;
            let named = |component: &str| {
                let records = loaded.document.records().filter(|(_, record)| record.get(component).is_some());
                records.map(|(_, record)| record.name()).collect::<std::collections::BTreeSet<_>>()
            };
            warn(&loaded.problems);
            json!({ "parameters": named("Parameter"), "layers": named("Layer"), "states": named("State") })
        }
        Some(AssetKind::Components) => {
            let loaded = engine_core::document::Document::read(file, &engine_core::declared::format())?;
            let declared =
                loaded.document.records().filter(|(_, record)| record.has::<engine_core::declared::Declaration>());
            json!({ "components": declared.map(|(_, record)| record.name()).collect::<std::collections::BTreeSet<_>>() })
        }
        Some(AssetKind::Script) => engine_core::script::check(file).map(|()| json!({ "compiles": true }))?,
        Some(AssetKind::Font) => font(file)?,
        None if bmfont::claims(file) => font(file)?,
        Some(AssetKind::Typeface) => {
            let bytes = engine_core::text::read_file(file)?;
            authoring::font::bake::fault_of(&bytes).map_or(Ok(()), |cause| Err(Diagnostic::error(file, cause)))?;
            json!({ "bytes": bytes.len() })
        }
        _ => return Err(unknown_kind(file).into()),
    };
    if *json {
        say(format_args!("{facts:#}"));
    } else {
        facts
            .as_object()
            .into_iter()
            .flatten()
            .for_each(|(name, fact)| say(format_args!("{name}: {}", worded(name, fact))));
    }
    Ok(())
}

pub fn corners(bounds: Bounds) -> Value {
    if bounds.is_empty() { Value::Null } else { json!([bounds.min, bounds.max].map(|at| at.to_array().map(number))) }
}

fn model(file: &Path) -> Result<Value, Diagnostic> {
    let model = Model::load(file, &Sources::for_file(file).untextured())?;
    warn(&model.warnings);
    let clips = model.clips.iter().map(|clip| json!({ "name": clip.given_name, "duration": number(clip.duration) }));
    Ok(json!({
        "triangles": model.scene.triangles(),
        "bounds": corners(model.scene.exact_bounds(&Affine3A::IDENTITY)),
        "materials": model.materials.len(),
        "joints": model.joints,
        "clips": clips.collect::<Vec<_>>(),
    }))
}

fn font(file: &Path) -> Result<Value, Diagnostic> {
    let sources = Sources::for_project(file);
    let (data, mut warnings) = FontData::read_in(file, &sources.catalog)?;
    warnings.extend(data.load_pages(file, &sources).into_iter().filter_map(Result::err));
    warn(&warnings);
    Ok(json!({
    "name": data.name,
    "glyphs": data.glyphs.iter().filter(|(_, glyph)| glyph.character.code().is_some()).count(),
    "kernings": data.pairs.len(),
    "size": number(data.font.size),
    "lineHeight": number(data.font.line_height),
    "base": number(data.font.base),
    "pages": data.font.pages.len(),
    }))
}

fn level(file: &Path) -> Result<Value, Diagnostic> {
    let (document, catalog) = read_level(file)?;
    let Summary { entities, triangles, bounds, components, problems } = Summary::of(&document, &catalog);
    warn(&problems);
    let strays =
        engine_core::level::Hierarchy::new(&document).strays().filter_map(|id| document.record(id)).collect::<Vec<_>>();
    let cause = |name: &str| format!("the parent of \"{name}\" is missing or is its own child");
    warn(&strays.iter().map(|record| Diagnostic::warning(file, cause(record.name()))).collect::<Vec<_>>());
    Ok(json!({ "entities": entities, "triangles": triangles, "bounds": corners(bounds), "components": components }))
}

fn worded(name: &str, fact: &Value) -> String {
    let lines = |lines: Vec<String>| if lines.is_empty() { "none".to_owned() } else { lines.join(", ") };
    match (name, fact) {
        (_, Value::Null) => "none".to_owned(),
        ("bounds", _) => format!("{} to {}", fact[0], fact[1]).replace(',', ", "),
        (_, Value::Array(clips)) => {
            let clip =
                |clip: &Value| format!("{} ({} s)", clip["name"].as_str().unwrap_or("unnamed"), clip["duration"]);
            let clip = |item: &Value| item.as_str().map_or_else(|| clip(item), str::to_owned);
            lines(clips.iter().map(clip).collect())
        }
        (_, Value::Object(counts)) => lines(counts.iter().map(|(name, count)| format!("{count} {name}")).collect()),
        _ => fact.to_string(),
    }
}
