//! The character and the model whose clips it is to play, and how the two are related.

use std::sync::Arc;

use engine_core::assets::{Asset, AssetId, AssetRef};
use engine_core::model::Model;
use engine_core::model::retarget::Relation;
use shell::Workspace;

use super::subject::Subject;
use crate::rig::Rig;

#[derive(Default)]
pub struct Pair {
    pub character: Option<Subject>,
    pub source: Option<Subject>,
    /// `None` without both. The error says why they cannot be mapped.
    pub relation: Option<Result<Relation, String>>,
    /// Keeps the source loaded.
    source_asset: Option<Asset<Model>>,
}

/// Recognises a model anew if it is not that of `subject`. Returns whether anything changed.
fn renew(subject: &mut Option<Subject>, wanted: Option<(AssetId, Arc<Model>)>) -> bool {
    let is_same = match (&*subject, &wanted) {
        (Some(old), Some((asset, model))) => old.asset == *asset && Arc::ptr_eq(&old.model, model),
        (None, None) => true,
        _ => false,
    };
    if !is_same {
        *subject = wanted.map(|(asset, model)| Subject::new(asset, model));
    }
    !is_same
}

impl Pair {
    /// `source` is a clip, or the model itself.
    pub fn update(&mut self, workspace: &mut Workspace, rig: &Rig, source: Option<&AssetRef>) {
        let graph = &rig.graph;
        let character = (!graph.model.nodes.is_empty()).then(|| (graph.character.model.id, graph.model.clone()));
        self.source_asset = source.map(|source| workspace.project.assets.load(source.id));
        let source = self.source_asset.as_ref().and_then(|asset| Some((asset.id(), asset.get()?)));
        let is_character_new = renew(&mut self.character, character);
        let is_source_new = renew(&mut self.source, source);
        if is_character_new || is_source_new {
            self.relate();
        }
    }

    fn relate(&mut self) {
        self.relation = None;
        for subject in self.character.iter_mut().chain(&mut self.source) {
            subject.lacking.clear();
        }
        let Some(character) = &mut self.character else { return };
        let Some(source) = &mut self.source else { return };
        let relation = Relation::between(&source.model, &character.model);
        if let Err(error) = &relation {
            source.lacking.clone_from(&error.missing_in_source);
            character.lacking.clone_from(&error.missing_in_target);
        }
        self.relation = Some(relation.map_err(|error| error.to_string()));
    }

    /// Each with its role, the character first.
    pub fn subjects(&self) -> Vec<(&'static str, &Subject)> {
        let character = self.character.iter().map(|subject| ("character", subject));
        character.chain(self.source.iter().map(|subject| ("source", subject))).collect()
    }

    pub fn subject_of(&self, asset: AssetId) -> Option<&Subject> {
        self.character.iter().chain(&self.source).find(|subject| subject.asset == asset)
    }

    /// Whether the map that counts is one of chains, and not one of a humanoid's bones.
    pub fn goes_by_chains(&self) -> bool {
        let is_creature =
            |(_, subject): &(&str, &Subject)| !subject.rig.is_humanoid() && !subject.rig.chains().is_empty();
        match self.relation {
            Some(Ok(Relation::Chains)) => true,
            Some(Ok(Relation::Humanoid)) => false,
            _ => self.subjects().iter().all(is_creature),
        }
    }
}
