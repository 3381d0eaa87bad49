//! The clips that a graph takes from other files than its character's.

use std::collections::BTreeMap;
use std::path::Path;

use rustc_hash::FxHashMap;

use crate::Diagnostic;
use crate::animation::Graph;
use crate::assets::{AssetRef, Load, Sources};
use crate::model::retarget::{Relation, Retargeter};
use crate::model::{Clip, Model};

/// The clips that a build has retargeted, by the references to their sources.
pub type BuiltClips = FxHashMap<AssetRef, Clip>;

/// A clip of another file, as the graph's character plays it.
#[doc(hidden)]
pub struct BorrowedClip {
    pub source: AssetRef,
    pub relation: Relation,
    pub clip: Clip,
}

impl Graph {
    /// Each clip that it plays from another file, retargeted, in the order of their files' ids and their names.
    #[doc(hidden)]
    pub fn borrowed_clips(&self) -> Vec<BorrowedClip> {
        let mut by_owner = BTreeMap::new();
        for (reference, owner) in self.clips().filter(|(clip, _)| clip.id != self.character.model.id) {
            by_owner.entry(reference.id).or_insert((owner, Vec::new())).1.push(reference);
        }
        let mut borrowed = Vec::new();
        for (owner, mut references) in by_owner.into_values() {
            let Ok(retargeter) = Retargeter::new(owner, &self.model) else { continue };
            references.sort_by(|a, b| a.part.cmp(&b.part));
            for source in references {
                let Some(clip) = owner.clip(source).map(|clip| retargeter.clip(clip)) else { continue };
                borrowed.push(BorrowedClip { source: source.clone(), relation: retargeter.relation(), clip });
            }
        }
        borrowed
    }
}

/// A clip of `owner` as one of `character`, or the end of a sentence about it that says why it cannot be.
pub fn retargeted(clip: &Clip, owner: &Model, character: &Model) -> Result<Clip, String> {
    // A character that could not be loaded has been reported already.
    if character.nodes.is_empty() {
        return Ok(clip.retargeted(owner, character));
    }
    match Retargeter::new(owner, character) {
        Ok(retargeter) => Ok(retargeter.clip(clip)),
        Err(error) => Err(format!("cannot be retargeted: {error}")),
    }
}

/// What a build has written for the graph at `path`. In a project there is none.
pub fn built_clips(path: &Path, sources: &Sources) -> Result<BuiltClips, Diagnostic> {
    let catalog = &sources.catalog;
    let Some(file) = catalog.built_asset(path).and_then(|asset| asset.clips.as_ref()) else {
        return Ok(BuiltClips::default());
    };
    let model = Model::load(&catalog.root().join(file), &sources.clone().untextured())?;
    let by_source = |clip: Clip| {
        let (owner, name) = clip.name.split_once("#clip/")?;
        Some((AssetRef { id: catalog.at(owner)?.id, part: Some(format!("clip/{name}").into()) }, clip))
    };
    Ok(model.clips.into_iter().filter_map(by_source).collect())
}
