//! New entities, and adding them. A new record's position is its offset from the surface that it is put on.

use authoring::project::Index;
use authoring::{EditError, Transaction};
use engine_core::animation::{self, Appearance};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Document, Record, RecordId};
pub use engine_core::level::starter::{environment, sun};
use engine_core::level::{
    Animator, Blending, Camera, ColorStop, Curve, Environment, Gradient, Hierarchy, Light, LightKind, Mesh,
    NavigationEffect, NavigationLink, NavigationVolume, ParticleEmitter, PlayerStart, Prefab, Script, Text, Transform,
};
use engine_core::model::Shape;
use glam::{Vec3, vec2, vec3};

use super::{Names, Spot};

fn entity(name: &str, height: f32, rotation: Vec3) -> Record {
    Record::default().with_name(name).with_component(&Transform { rotation, ..Transform::at(Vec3::Y * height) })
}

pub fn empty() -> Record {
    entity("Empty", 0.0, Vec3::ZERO)
}

pub fn shape(name: &str, shape: Shape) -> Record {
    entity(name, if shape == Shape::Plane { 0.0 } else { 0.5 }, Vec3::ZERO)
        .with_component(&Mesh { shape, ..Mesh::default() })
}

/// It stands on the surface that it is put on.
pub fn navigation_volume(name: &str, effect: NavigationEffect) -> Record {
    let volume = NavigationVolume { effect, ..NavigationVolume::default() };
    entity(name, volume.size.y * 0.5, Vec3::ZERO).with_component(&volume)
}

pub fn navigation_link() -> Record {
    entity("Navigation link", 0.0, Vec3::ZERO).with_component(&NavigationLink::default())
}

pub fn point_light() -> Record {
    entity("Point light", 1.5, Vec3::ZERO).with_component(&Light::default())
}

pub fn spot_light() -> Record {
    let kind = LightKind::Spot { range: 10.0, inner_angle: 25.0, outer_angle: 35.0 };
    entity("Spot light", 3.0, vec3(-90.0, 0.0, 0.0)).with_component(&Light {
        kind,
        intensity: 40.0,
        ..Light::default()
    })
}

/// `record`, with any light or glow that it has as bright as it would look in a level with no exposure.
pub fn exposed_for(level: &Document, record: &Record) -> Record {
    let environment = Environment::of(level).unwrap_or_default();
    let exposure = environment.exposure_factor();
    let mut record = record.clone();
    if record.has::<Light>() {
        record = record.updated(|light: &mut Light| {
            light.intensity = (light.intensity / exposure * 100.0).round() / 100.0;
        });
    }
    if record.has::<ParticleEmitter>() && environment.glow > 0.0 {
        record = record.updated(|emitter: &mut ParticleEmitter| emitter.glow /= exposure * environment.glow);
    }
    record
}

pub fn text(font: AssetRef) -> Record {
    entity("Text", 1.5, Vec3::ZERO).with_component(&Text { text: "Text".into(), font, ..Text::default() })
}

pub fn particles() -> Record {
    entity("Particles", 0.2, Vec3::ZERO).with_component(&ParticleEmitter::default())
}

fn gradient(stops: &[(f32, [f32; 4])]) -> Gradient {
    Gradient(stops.iter().map(|&(at, color)| ColorStop { at, color: color.into() }).collect())
}

/// A torch's flame, with its light.
pub fn fire() -> Record {
    let flame = ParticleEmitter {
        interval: 0.02,
        lifetime: 0.6,
        lifetime_spread: 0.2,
        position_spread: vec3(0.06, 0.0, 0.06),
        velocity: Vec3::Y * 0.4,
        velocity_spread: Vec3::splat(0.1),
        acceleration: Vec3::Y * 1.2,
        size: 0.3,
        size_over_life: Curve(vec![vec2(0.0, 0.7), vec2(0.25, 1.0), vec2(1.0, 0.2)]),
        color_over_life: gradient(&[
            (0.0, [1.0, 0.6, 0.15, 0.6]),
            (0.5, [1.0, 0.2, 0.02, 0.45]),
            (1.0, [0.5, 0.03, 0.0, 0.0]),
        ]),
        blending: Blending::Additive,
        glow: 2.0,
        ..ParticleEmitter::default()
    };
    let light = Light { color: vec3(1.0, 0.5, 0.15), intensity: 5.0, ..Light::default() };
    entity("Fire", 0.1, Vec3::ZERO).with_component(&flame).with_component(&light)
}

pub fn smoke() -> Record {
    let smoke = ParticleEmitter {
        interval: 0.08,
        lifetime: 3.5,
        velocity: Vec3::Y * 0.7,
        velocity_spread: Vec3::splat(0.15),
        size: 1.2,
        size_over_life: Curve(vec![vec2(0.0, 0.25), vec2(1.0, 1.0)]),
        color_over_life: gradient(&[
            (0.0, [0.05, 0.05, 0.05, 0.0]),
            (0.15, [0.08, 0.08, 0.08, 0.5]),
            (1.0, [0.3, 0.3, 0.3, 0.0]),
        ]),
        ..ParticleEmitter::default()
    };
    entity("Smoke", 0.2, Vec3::ZERO).with_component(&smoke)
}

/// The model or the prefab that an entity shows.
pub fn asset_of(record: &Record) -> Option<AssetRef> {
    let asset = match record.component::<Prefab>() {
        Some(prefab) => prefab.level,
        None => record.component::<Mesh>()?.model,
    };
    asset.is_set().then_some(asset)
}

pub fn player_start() -> Record {
    entity("Player start", 0.0, Vec3::ZERO).with_component(&PlayerStart {})
}

pub fn camera() -> Record {
    entity("Camera", 1.7, Vec3::ZERO).with_component(&Camera::default())
}

/// `None` if the asset is not something that can be placed.
pub fn for_asset(index: &Index, asset: &AssetRef) -> Option<Record> {
    let entry = index.catalog.entry(asset.id)?;
    let title = AssetKind::title(&entry.path);
    let named = |name| entity(name, 0.0, Vec3::ZERO);
    match entry.kind {
        AssetKind::Model => {
            let name = match asset.split_part() {
                None => title,
                Some(("mesh", name)) => name,
                Some(_) => return None,
            };
            Some(named(name).with_component(&Mesh { model: asset.clone(), ..Mesh::default() }))
        }
        AssetKind::Graph => {
            // Of all that a graph refers to, only its character is a whole model.
            let is_model =
                |used: &AssetRef| used.part.is_none() && index.catalog.kind_of(used) == Some(AssetKind::Model);
            let model = index.uses(asset.id).into_iter().find(is_model)?;
            let graph = Document::read(&index.file(&entry.path), &animation::format());
            let appearance = graph.map(|graph| Appearance::of(&graph.document)).unwrap_or_default();
            let record =
                for_asset(index, &model)?.updated(|mesh: &mut Mesh| mesh.hidden_meshes = appearance.hidden_meshes);
            Some(record.with_name(title).with_component(&Animator { graph: asset.clone() }))
        }
        AssetKind::Level => Some(named(title).with_component(&Prefab { level: asset.clone(), ..Prefab::default() })),
        AssetKind::Script => Some(named(title).with_component(&Script { script: asset.clone() })),
        AssetKind::Font => Some(text(asset.clone())),
        _ => None,
    }
}

/// `record` moved by `offset`.
pub fn shifted(record: &Record, offset: Vec3) -> Record {
    let transform: Transform = record.component().unwrap_or_default();
    record.with_component(&transform.moved_to(transform.position + offset))
}

/// Whether a new entity hangs in the air above its surface, rather than standing on that.
pub fn floats(record: &Record) -> bool {
    let is_lamp = record.component::<Light>().is_some_and(|light| light.kind != LightKind::Sun);
    is_lamp || record.has::<Camera>() || record.has::<Text>()
}

/// Adds `records` at `spot`, each with a name of its own.
pub fn insert(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    spot: Spot,
    records: &[Record],
) -> Result<Vec<RecordId>, EditError> {
    let ids: Vec<_> = records.iter().map(|_| RecordId::random()).collect();
    insert_as(tx, hierarchy, spot, ids.iter().copied().zip(records.iter().cloned()).collect())?;
    Ok(ids)
}

/// As [`insert`], with the ids given.
pub fn insert_as(
    tx: &mut Transaction,
    hierarchy: &Hierarchy,
    spot: Spot,
    entities: Vec<(RecordId, Record)>,
) -> Result<(), EditError> {
    let parent = spot.parent(hierarchy);
    let mut names = Names::default();
    for (key, (id, record)) in spot.keys(tx, hierarchy, entities.len())?.into_iter().zip(entities) {
        let name = names.fresh(tx.document(), hierarchy, parent, record.name());
        tx.insert(id, record.with_name(&name).with_place(parent, &key));
    }
    Ok(())
}
