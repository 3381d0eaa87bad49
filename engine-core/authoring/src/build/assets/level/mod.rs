//! A level: its records with the prefabs filled in, and all that is worked out from them.

mod geometry;
mod merging;
mod navigation;
mod schema;

use std::collections::BTreeMap;

use engine_core::Diagnostic;
use engine_core::assets::Assets;
use engine_core::bake::{Bake, PROBES, Stored};
use engine_core::collision::{Colliders, LayerNames};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Hierarchy, ResolvedLevel};
use engine_core::runtime::ExportedColliders;
use engine_core::scene::{Changes, EntityContext, Meshes, SceneCache, SceneConsumer};

pub use self::schema::{LEVEL_SCHEMA, level_schema};
use super::document;
use super::json_file::JsonFile;
use crate::build::job::Job;
use crate::export::LevelColliders;

/// For a scene that is only asked for its colliders and its problems.
struct Unseen;

impl SceneConsumer for Unseen {
    fn set(&mut self, _: &mut EntityContext, _: &Meshes) {}
}

pub fn build(job: &Job) -> Result<(), Diagnostic> {
    let own = document::read(job)?;
    let ResolvedLevel { document: level, problems, .. } = ResolvedLevel::of(own, &job.file, &job.sources.catalog)?;
    document::report_of_used(job, problems);
    let mut hierarchy = Hierarchy::new(&level);
    document::note_references_of_level(job, &level, &hierarchy);
    let colliders = check_and_collide(job, &level, &mut hierarchy);
    if job.has_failed() {
        return Ok(());
    }
    let geometry = geometry::write(job, &level, &hierarchy)?;
    let navigation = navigation::write(job, &level)?;
    let probes = write_probes(job, &level)?;

    let mut file = JsonFile::new(job);
    file.field("$schema", &job.uri_to(LEVEL_SCHEMA));
    file.field("geometry", &geometry.path);
    file.field("navigation", &navigation);
    file.field("probes", &probes);
    let (packed, colliders) = rayon::join(
        || {
            file.records(&level, &geometry.merged, job);
            document::write_packed(job, &level)
        },
        || serde_json::to_vec(&colliders).unwrap_or_default(),
    );
    packed?;
    file.fields_of(&colliders);
    job.describe(|asset| {
        asset.geometry = geometry.path;
        asset.navigation = navigation;
        asset.probes = probes;
    });
    job.write(&file.finish())
}

/// Loads all that a game would but the textures, reports what is wrong with that, and returns the colliders.
fn check_and_collide(job: &Job, level: &Document, hierarchy: &mut Hierarchy) -> LevelColliders {
    let mut scene = SceneCache::default();
    let mut assets = Assets::new(job.sources.catalog.clone()).untextured();
    let changes = Changes { edited: level.ids().collect(), ..Changes::default() };
    scene.update_and_wait(level, hierarchy, &mut assets, changes, &mut Unseen);
    let mut problems: Vec<_> = scene.problems().collect();
    problems.sort();
    problems.dedup_by(|a, b| (&a.path, &a.message) == (&b.path, &b.message));
    document::report_of_used(job, problems);
    if job.has_failed() || job.settings.exported_colliders == ExportedColliders::None {
        return LevelColliders::default();
    }
    let mut colliders = Colliders::default();
    colliders.set_layers(LayerNames::new(&job.settings.collision_layers));
    colliders.update(level, hierarchy, &scene.looks);
    LevelColliders::new(&colliders, job.settings.exported_colliders)
}

/// Copies the bake of its reflection probes. Returns the path of each probe's panorama.
fn write_probes(job: &Job, level: &Document) -> Result<BTreeMap<RecordId, String>, Diagnostic> {
    let mut paths = BTreeMap::new();
    let Some(bake) = Bake::of(&PROBES, &job.file, &job.sources.catalog) else { return Ok(paths) };
    match bake.read(level) {
        Stored::Nothing => {}
        Stored::Stale => {
            let cause = format!("its baked {} are out of date, and are left out; run `quintet bake`", PROBES.noun);
            job.report([Diagnostic::warning(&job.file, cause)]);
        }
        Stored::Fresh(files) => {
            for (name, bytes) in files {
                if let Some(probe) = name.strip_suffix(".hdr").and_then(|id| id.parse::<RecordId>().ok()) {
                    paths.insert(probe, job.write_beside(&format!(".{probe}.hdr"), &bytes)?);
                }
            }
        }
    }
    Ok(paths)
}
