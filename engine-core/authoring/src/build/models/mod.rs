//! Models, and a level's own geometry, as `.glb` files that share their images.

mod images;
mod lods;
mod ordering;
mod retargeted;

use std::collections::hash_map::Entry;
use std::sync::Arc;

use engine_core::assets::{AssetKind, Load};
use engine_core::model::{Deformation, Geometry, Model, Topology};
use engine_core::runtime::{BuildSettings, BuiltTextures, Look};
use engine_core::{Diagnostic, Severity};
use glam::Affine3A;
use rustc_hash::FxHashMap;

pub use self::retargeted::write_retargeted_clips;
use super::job::Job;
use super::names::split_extension;
use crate::export::{BuiltGlb, Form};

/// One node of a level's own geometry.
pub struct SceneNode {
    pub name: String,
    pub extras: serde_json::Value,
    pub world_from_local: Affine3A,
    pub look: Arc<Look>,
}

/// The source's own path, with `.glb` added unless it has that.
pub fn built_path(source: &str) -> String {
    let is_glb = split_extension(source).1.eq_ignore_ascii_case(".glb");
    if is_glb { source.to_owned() } else { format!("{source}.glb") }
}

pub fn build(job: &Job) -> Result<(), Diagnostic> {
    let settings = &job.settings.build;
    let mut model = Model::load(&job.file, &job.sources)?;
    report_warnings(job, &model);
    if settings.mesh_lods || settings.meshopt {
        optimize(&mut model, settings.mesh_lods)
            .map_err(|cause| Diagnostic::error(&job.file, format!("its meshes cannot be optimised: {cause}")))?;
    }
    let glb = BuiltGlb::of_model(&model, form_of(settings));
    let named_files: Vec<_> = model.files.into_values().collect();
    let uris = images::link_all(job, &glb, &named_files)?;
    job.write(&finish(job, glb, uris)?)
}

/// An editor shows a model without a file or an image that cannot be read. A build must not ship it so.
fn report_warnings(job: &Job, model: &Model) {
    for warning in &model.warnings {
        let severity = if model.unread.contains(warning) { Severity::Error } else { warning.severity };
        job.report([Diagnostic { severity, ..warning.clone() }]);
    }
}

/// A `.glb` for the folder of the job's own file, with a mesh on each node.
pub fn write_scene(job: &Job, nodes: &[SceneNode]) -> Result<Vec<u8>, Diagnostic> {
    let mut glb = BuiltGlb::new(form_of(&job.settings.build));
    for node in nodes {
        glb.add_look(&node.name, &node.extras, &node.world_from_local, &node.look);
    }
    let uris = images::link_all(job, &glb, &[])?;
    finish(job, glb, uris)
}

fn form_of(settings: &BuildSettings) -> Form {
    Form {
        meshopt: settings.meshopt,
        ktx2: settings.textures != BuiltTextures::Png,
        clip_error: settings.clip_error_mm / 1000.0,
        packed_clips: settings.packed_clips,
    }
}

fn finish(job: &Job, glb: BuiltGlb, uris: Vec<String>) -> Result<Vec<u8>, Diagnostic> {
    job.note_clips(glb.clip_sizes);
    job.report(glb.warnings().iter().map(|cause| Diagnostic::warning(&job.file, cause)));
    glb.finish(AssetKind::title(&job.entry.path), uris).map_err(|cause| Diagnostic::error(&job.file, cause))
}

/// Orders each primitive for the GPU's caches, and may give it levels of detail.
fn optimize(model: &mut Model, with_lods: bool) -> Result<(), meshoptimizer_rs::Error> {
    // Primitives that share a geometry go on sharing it. The old one is held so that its address stays its own.
    let mut done = FxHashMap::<_, (Arc<Geometry>, Arc<Geometry>, Arc<Deformation>)>::default();
    for primitive in model.meshes.iter_mut().flat_map(|mesh| &mut mesh.primitives) {
        if primitive.geometry.topology != Topology::Triangles || primitive.geometry.indices.is_empty() {
            continue;
        }
        // An artist may have put the triangles of a blended surface in the order that looks right.
        let keeps_order = primitive.surface.alpha.blends();
        let (_, geometry, deformation) = match done.entry((Arc::as_ptr(&primitive.geometry), keeps_order)) {
            Entry::Occupied(known) => known.into_mut(),
            Entry::Vacant(place) => {
                let (mut geometry, deformation) =
                    ordering::ordered(&primitive.geometry, &primitive.deformation, keeps_order)?;
                if with_lods {
                    geometry.lods = lods::chain(&geometry, &deformation)?;
                }
                place.insert((primitive.geometry.clone(), geometry.into(), deformation.into()))
            }
        };
        primitive.geometry = geometry.clone();
        primitive.deformation = deformation.clone();
    }
    Ok(())
}
