//! The clips that a graph takes from other rigs, as clips of its own character.

use engine_core::Diagnostic;
use engine_core::animation::Graph;
use engine_core::assets::Load;
use engine_core::model::retarget::Relation;
use engine_core::model::{Model, Property};

use super::{finish, form_of};
use crate::build::job::Job;
use crate::export::BuiltGlb;

/// Writes them beside the graph's file, each named by the reference to its source. Returns the path, if there are any.
pub fn write_retargeted_clips(job: &Job, graph: &Graph) -> Result<Option<String>, Diagnostic> {
    let catalog = &job.sources.catalog;
    let mut clips = Vec::new();
    for mut borrowed in graph.borrowed_clips().into_iter().filter(|clip| clip.relation != Relation::SameRig) {
        borrowed.clip.name = catalog.path_of(&borrowed.source).unwrap_or_default();
        clips.push(borrowed.clip);
    }
    let Some(file) = catalog.file(graph.character.model.id) else { return Ok(None) };
    if clips.is_empty() {
        return Ok(None);
    }
    let mut character = Model::load(&file, &job.sources.clone().untextured())?;
    character.clips = clips;
    let form = form_of(&job.settings.build);
    // glTF lets only a node with a mesh have morph weights.
    let mut channels = character.clips.iter().flat_map(|clip| clip.exact_channels());
    let has_morphs = channels.any(|channel| channel.property == Property::Weights);
    let glb = if has_morphs { BuiltGlb::of_model(&character, form) } else { BuiltGlb::of_clips(&character, form) };
    let path = job.write_beside(".clips.glb", &finish(job, glb, Vec::new())?)?;
    job.describe(|asset| asset.clips = Some(path.clone()));
    Ok(Some(path))
}
