//! The command that tells what an asset holds.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use authoring::export::number;
use engine_core::animation::components::Follows;
use engine_core::animation::reuse::Original;
use engine_core::assets::{AssetKind, Load, Sources};
use engine_core::collision::{Colliders, LayerNames, Motion};
use engine_core::declared::{self, Declaration};
use engine_core::document::Document;
use engine_core::font::FontData;
use engine_core::image::Image;
use engine_core::level::Summary;
use engine_core::material::{AlphaMode, LoadedMaterial, MapKind, Material};
use engine_core::model::Model;
use engine_core::{Bounds, Diagnostic};
use serde_json::{Value, json};

use crate::{Failure, kind_of, read_level, say, unknown_kind, warn};

#[derive(clap::Args)]
pub struct Arguments {
    file: PathBuf,
    /// Print JSON
    #[arg(long)]
    json: bool,
    /// For a model: its humanoid bones and its chains, as retargeting sees them
    #[arg(long)]
    rig: bool,
}

/// Reads a file, and gives its facts as a JSON object.
type Describer = fn(&Path) -> Result<Value, Diagnostic>;

const DESCRIBERS: &[(AssetKind, Describer)] = &[
    (AssetKind::Level, level),
    (AssetKind::Model, model),
    (AssetKind::Material, material),
    (AssetKind::Texture, texture),
    (AssetKind::Graph, graph),
    (AssetKind::Font, font),
    (AssetKind::Typeface, typeface),
    (AssetKind::Components, components),
    (AssetKind::Script, script),
];

pub fn run(Arguments { file, json, rig }: &Arguments) -> Result<(), Failure> {
    let kind = kind_of(file);
    if *rig && kind == Some(AssetKind::Model) {
        return crate::retarget::describe_rig(file, *json);
    } else if *rig {
        return Err(Diagnostic::error(file, "only a model has a rig").into());
    }
    let (_, describe) = DESCRIBERS.iter().find(|(own, _)| Some(*own) == kind).ok_or_else(|| unknown_kind(file))?;
    let facts = describe(file)?;
    if *json {
        say(format_args!("{facts:#}"));
    } else {
        for (name, fact) in facts.as_object().into_iter().flatten() {
            say(format_args!("{name}: {}", worded(name, fact)));
        }
    }
    Ok(())
}

fn texture(file: &Path) -> Result<Value, Diagnostic> {
    let image = Arc::<Image>::load(file, &Sources::for_file(file))?;
    Ok(json!({ "width": image.width, "height": image.height }))
}

fn material(file: &Path) -> Result<Value, Diagnostic> {
    let sources = Sources::for_project(file).untextured();
    let material = LoadedMaterial::load(file, &sources)?;
    let path = |id| sources.catalog.entry(id).map(|entry| entry.path.clone());
    let mut textures = BTreeSet::new();
    material.fields.with("inherits", None).visit_references(&mut |asset, _| textures.extend(path(asset.id)));
    warn(&material.warnings);
    let inherits: Vec<_> = material.ancestors.iter().filter_map(|id| path(*id)).collect();
    let features = features(&Material::from_fields(&material.fields));
    Ok(json!({ "inherits": inherits, "textures": textures, "features": features }))
}

/// What a material asks of an engine beyond metal and roughness.
fn features(material: &Material) -> Vec<&'static str> {
    let plain = Material::default();
    let has = |kind| material.texture(kind).is_set();
    let has_specular_factor = material.specular != plain.specular || material.specular_color != plain.specular_color;
    let all = [
        ("transmission", material.transmission > 0.0),
        ("volume", material.transmission > 0.0 && material.thickness > 0.0),
        ("ior", material.ior != plain.ior),
        ("specular", has_specular_factor || has(MapKind::Specular) || has(MapKind::SpecularColor)),
        ("clearcoat", material.clearcoat > 0.0),
        ("sheen", material.sheen_color != plain.sheen_color),
        ("parallax", has(MapKind::Height) && material.parallax_depth > 0.0),
        ("detail", has(MapKind::DetailColor) || has(MapKind::DetailNormal)),
        ("additive", material.alpha_mode == AlphaMode::Additive),
        ("triplanar", material.mapping != plain.mapping),
    ];
    all.into_iter().filter(|(_, is_used)| *is_used).map(|(name, _)| name).collect()
}

fn graph(file: &Path) -> Result<Value, Diagnostic> {
    let loaded = Document::read(file, &engine_core::animation::format())?;
    let mut document = loaded.document;
    if Follows::of(&document).is_some() {
        document = Original::with_records_of(document, &engine_core::assets::Sources::for_project(file).catalog)?;
    }
    let named = |component: &str| {
        let records = document.records().filter(|(_, record)| record.get(component).is_some());
        records.map(|(_, record)| record.name()).collect::<BTreeSet<_>>()
    };
    warn(&loaded.problems);
    Ok(json!({ "parameters": named("Parameter"), "layers": named("Layer"), "states": named("State") }))
}

fn components(file: &Path) -> Result<Value, Diagnostic> {
    let document = Document::read(file, &declared::format())?.document;
    let declarations = document.records().filter(|(_, record)| record.has::<Declaration>());
    let names: BTreeSet<_> = declarations.map(|(_, record)| record.name()).collect();
    Ok(json!({ "components": names }))
}

fn script(file: &Path) -> Result<Value, Diagnostic> {
    engine_core::script::check(file)?;
    Ok(json!({ "compiles": true }))
}

fn typeface(file: &Path) -> Result<Value, Diagnostic> {
    let bytes = engine_core::text::read_file(file)?;
    if let Some(cause) = authoring::font::bake::fault_of(&bytes) {
        return Err(Diagnostic::error(file, cause));
    }
    let facts = authoring::font::bake::describe(&bytes, "").map_err(|cause| Diagnostic::error(file, cause))?;
    let mut axes = Vec::new();
    for axis in &facts.axes {
        let [min, default, max] = [axis.min, axis.default, axis.max].map(number);
        axes.push(json!({ "tag": axis.tag, "name": axis.name, "min": min, "default": default, "max": max }));
    }
    Ok(json!({
        "bytes": bytes.len(),
        "name": facts.name,
        "glyphs": facts.glyphs,
        "members": facts.members,
        "axes": axes,
        "instances": facts.instances.iter().map(|instance| &instance.name).collect::<Vec<_>>(),
        "features": facts.features.iter().map(|feature| &feature.tag).collect::<Vec<_>>(),
        "languages": facts.languages.iter().map(|language| &language.tag).collect::<Vec<_>>(),
    }))
}

pub fn corners(bounds: Bounds) -> Value {
    if bounds.is_empty() { Value::Null } else { json!([bounds.min, bounds.max].map(|at| at.to_array().map(number))) }
}

fn model(file: &Path) -> Result<Value, Diagnostic> {
    let model = Model::load(file, &Sources::for_file(file).untextured())?;
    warn(&model.warnings);
    let clips = model.clips.iter().map(|clip| json!({ "name": clip.given_name, "duration": number(clip.duration) }));
    let mut facts = json!({
        "triangles": model.scene.triangles(),
        "bounds": corners(model.bounds()),
        "materials": model.materials.len(),
        "variants": model.variants,
        "joints": model.joints,
        "collision_meshes": model.collision_meshes.len(),
        "clips": clips.collect::<Vec<_>>(),
    });
    if let Some(read_as) = model.bvh {
        facts["read_as"] = read_as.to_string().into();
    }
    Ok(facts)
}

fn font(file: &Path) -> Result<Value, Diagnostic> {
    let sources = Sources::for_project(file);
    let (data, mut warnings) = FontData::read_in(file, &sources.catalog)?;
    warnings.extend(data.load_pages(file, &sources).into_iter().filter_map(Result::err));
    warn(&warnings);
    let assigned = data.glyphs.iter().filter(|(_, glyph)| glyph.character.code().is_some() || glyph.index.is_some());
    Ok(json!({
        "name": data.name,
        "glyphs": assigned.count(),
        "kernings": data.pairs.len(),
        "size": number(data.font.size),
        "lineHeight": number(data.font.line_height),
        "base": number(data.font.base),
        "pages": data.font.pages.len(),
        "shaped": data.is_shaped(),
        "styles": data.font.styles.iter().map(|style| &style.name).collect::<Vec<_>>(),
    }))
}

fn level(file: &Path) -> Result<Value, Diagnostic> {
    let (document, catalog) = read_level(file)?;
    let summary = Summary::of(&document, &catalog);
    warn(&summary.problems);
    let strays =
        engine_core::level::Hierarchy::new(&document).strays().filter_map(|id| document.record(id)).collect::<Vec<_>>();
    let cause = |name: &str| format!("the parent of \"{name}\" is missing or is its own child");
    warn(&strays.iter().map(|record| Diagnostic::warning(file, cause(record.name()))).collect::<Vec<_>>());
    Ok(json!({
        "entities": summary.entities,
        "triangles": summary.triangles,
        "bounds": corners(summary.bounds),
        "components": summary.components,
        "brushes": summary.brushes,
        "patches": summary.patches,
        "brush_volume": (summary.brush_volume * 1e6).round() / 1e6,
        "brush_bounds": corners(summary.brush_bounds),
        "colliders": collider_counts(&Colliders::of(&document, Arc::new(catalog), LayerNames::default())),
    }))
}

/// A dynamic body counts once, however many entities it is made of.
fn collider_counts(colliders: &Colliders) -> Value {
    let solid =
        |motion| colliders.iter().filter(|(id, it)| it.body == *id && !it.trigger && it.motion == motion).count();
    json!({
        "static": solid(Motion::Static),
        "moved": solid(Motion::Moved),
        "dynamic": solid(Motion::Dynamic),
        "trigger": colliders.iter().filter(|(_, collider)| collider.trigger).count(),
    })
}

fn worded(name: &str, fact: &Value) -> String {
    let lines = |lines: Vec<String>| if lines.is_empty() { "none".to_owned() } else { lines.join(", ") };
    match (name, fact) {
        (_, Value::Null) => "none".to_owned(),
        ("bounds" | "brush_bounds", _) => format!("{} to {}", fact[0], fact[1]).replace(',', ", "),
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
