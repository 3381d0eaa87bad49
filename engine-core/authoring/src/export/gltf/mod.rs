//! A level as glTF: a node for each entity.

mod brushes;
mod built;
mod characters;
mod clips;
mod colliders;
mod entities;
mod lights;
mod materials;
mod meshes;
mod meshopt;
mod nodes;
mod pictures;
mod text;
mod writer;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use engine_core::Diagnostic;
use engine_core::assets::{AssetId, AssetKind};
use engine_core::level::Environment;
use engine_core::material::Surface;
use engine_core::model::{Extras, Geometry, Model};
use engine_core::runtime::{Engine, Entity, Game, ProjectSettings};
use glam::Affine3A;
use rustc_hash::FxHashMap;
use serde_json::{Value, json};

pub use self::built::{BuiltGlb, ClipSizes, Form};
use self::lights::Brightness;
use self::meshes::GeometryKey;
pub use self::pictures::{Encoding, Packing, Picture, png_of};
use self::writer::Writer;
use crate::export::colliders::ColliderSet;
use crate::outputs::{Monitor, Phase};

const ENTITIES: Phase = Phase { from: 0.3, to: 0.6 };

/// Shared things are known by address, so each is held until the end.
#[derive(Default)]
struct Exporter {
    out: Writer,
    brightness: Brightness,
    /// The engine does not read `KHR_node_visibility`, so what is hidden must also have no size and no light.
    shows_hidden_nodes: bool,
    /// By the geometry and the material of each primitive.
    meshes: FxHashMap<Vec<(GeometryKey, usize)>, usize>,
    geometries: FxHashMap<GeometryKey, (Arc<Geometry>, Value)>,
    projections: meshes::Projections,
    /// Where the entity that is being written lies.
    world_from_entity: Affine3A,
    /// A model is exported by itself, and so keeps all its material variants.
    keeps_variants: bool,
    /// By the geometry of their primitive.
    variants: FxHashMap<usize, Arc<meshes::Mappings>>,
    materials: FxHashMap<usize, (Arc<Surface>, (usize, usize))>,
    pictures: pictures::Pictures,
    /// The images will be KTX2 files, which only an extension may name.
    has_ktx2_images: bool,
    binds: FxHashMap<usize, usize>,
    keys: FxHashMap<(u128, usize), usize>,
    models: BTreeMap<AssetId, Option<Arc<Model>>>,
    /// The entity that was added last and those above it, from the top down, each with its node.
    lineage: Vec<(Entity, usize)>,
    casts: clips::Casts,
    brushwork: brushes::Brushwork,
    physics: colliders::Physics,
    /// What glTF cannot hold as it is.
    warnings: BTreeSet<String>,
}

pub struct Exported {
    pub files: Vec<(PathBuf, Vec<u8>)>,
    pub warnings: Vec<Diagnostic>,
}

/// The project's own, and then that of each model.
fn copyright<'a>(settings: &'a ProjectSettings, models: impl Iterator<Item = &'a Arc<Model>>) -> String {
    let credits: BTreeSet<_> = models.map(|model| &model.copyright).filter(|it| **it != settings.copyright).collect();
    let all = [&settings.copyright].into_iter().chain(credits).filter(|credit| !credit.is_empty());
    all.map(String::as_str).collect::<Vec<_>>().join("; ")
}

/// A `.gltf` and its `buffer`, or without one a `.glb`. `game` shows the file at `source`.
pub fn export(
    game: &mut Game,
    settings: &ProjectSettings,
    source: &Path,
    out: &Path,
    buffer: Option<&Path>,
    monitor: &dyn Monitor,
) -> Result<Exported, Diagnostic> {
    let refusal = |cause| Diagnostic::error(out, cause);
    let brightness = Brightness::new(settings.engine, &Environment::of(game.document()).unwrap_or_default());
    let shows_hidden_nodes = matches!(settings.engine, Engine::Blender | Engine::Bevy);
    let mut exporter =
        Exporter { out: Writer::new(buffer.is_none()), brightness, shows_hidden_nodes, ..Exporter::default() };
    exporter.keeps_variants = AssetKind::of(source) == Some(AssetKind::Model);
    exporter.brushwork = brushes::Brushwork::of(game);
    let colliders = ColliderSet::new(&game.take_colliders(), settings.exported_colliders);
    exporter.physics = colliders::Physics::new(colliders, settings.engine == Engine::Godot);
    let mut tops = Vec::from_iter(exporter.static_brushes());
    exporter.out.check_size().map_err(refusal)?;
    let entities: Vec<_> = game.entities().collect();
    for (done, &entity) in entities.iter().enumerate() {
        monitor.advance(ENTITIES.share(done, entities.len()))?;
        if exporter.brushwork.absorbs(entity) {
            exporter.colliders_of_absorbed(game, entity);
        } else {
            tops.extend(exporter.entity(game, entity));
        }
        exporter.out.check_size().map_err(refusal)?;
    }
    exporter.return_to(None);
    tops.extend(exporter.loose_colliders());
    exporter.animations(game);
    let Exporter { out: mut writer, pictures, models, warnings, .. } = exporter;
    for (bytes, media_type) in pictures.encode_all(out, monitor)? {
        let view = writer.view(&bytes, None);
        writer.add("images", json!({ "bufferView": view, "mimeType": media_type }));
    }
    writer.copyright = copyright(settings, models.values().flatten());
    let mut scene = json!({ "name": AssetKind::title(&source.to_string_lossy()), "nodes": tops });
    let extras: Extras = models.values().flatten().flat_map(|model| model.extras.clone()).collect();
    if !extras.is_empty() {
        scene["extras"] = extras.into();
    }
    writer.add("scenes", scene);
    let uri = buffer.map(|file| crate::gltf_links::uri_of(&file.file_name().unwrap_or_default().to_string_lossy()));
    writer.add_buffers(uri);
    let mut files = match buffer {
        None => vec![(out.to_owned(), writer.into_glb().map_err(refusal)?)],
        Some(buffer) => {
            let (json, bytes) = writer.into_gltf();
            vec![(buffer.to_owned(), bytes), (out.to_owned(), json)]
        }
    };
    files.retain(|(_, bytes)| !bytes.is_empty());
    Ok(Exported { files, warnings: warnings.into_iter().map(|cause| Diagnostic::warning(source, cause)).collect() })
}
