//! The commands of the Collision menu.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetRef};
use engine_core::collision::is_group;
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Collider, ColliderShape, Mesh};
use engine_core::model::ModelSettings;
use engine_core::text::counted;
use shell::Workspace;

use super::edit::refuses_locked;
use crate::LevelEditor;
use crate::ops::{colliders, shown_name, step_label};

/// The model that an entity shows, or shows a mesh of.
fn model_of(document: &Document, id: RecordId) -> Option<AssetRef> {
    document.component::<Mesh>(id).map(|mesh| mesh.model).filter(AssetRef::is_set)
}

pub fn active_model(workspace: &Workspace) -> Option<AssetRef> {
    model_of(&workspace.tab.document, workspace.tab.selection.active()?)
}

pub fn has_active_collider(workspace: &Workspace) -> bool {
    let active = workspace.tab.selection.active().and_then(|id| workspace.tab.document.record(id));
    active.is_some_and(Record::has::<Collider>)
}

pub fn show_model_collider(workspace: &mut Workspace) {
    if let Some(model) = active_model(workspace) {
        workspace.show_import_settings(model.id);
    }
}

impl LevelEditor {
    /// A selected group stands for what is in it. Lights and the like are passed over, unless they are all there is.
    fn collider_targets(&self, workspace: &Workspace) -> Vec<RecordId> {
        let document = &workspace.tab.document;
        let selection = &workspace.tab.selection;
        let hierarchy = &self.world.hierarchy;
        let has_collider = |id| document.record(id).is_some_and(Record::has::<Collider>);
        let is_selected_group = |id| selection.contains(id) && document.record(id).is_some_and(is_group);
        let is_stood_for = |id| !has_collider(id) && hierarchy.lineage(id).skip(1).any(is_selected_group);
        let ids = selection.ids().filter(|id| !is_stood_for(*id));
        let (solid, others): (Vec<_>, Vec<_>) =
            ids.partition(|id| has_collider(*id) || colliders::has_geometry(document, hierarchy, *id));
        if solid.is_empty() { others } else { solid }
    }

    pub fn set_collider_shape(&mut self, workspace: &mut Workspace, shape: ColliderShape) {
        let ids = self.collider_targets(workspace);
        if refuses_locked(workspace, &self.world, &ids) {
            return;
        }
        let label = step_label("Set the collider of", &workspace.tab.document, &ids);
        workspace
            .edit(&label, |tx| colliders::set_shape(tx, &self.world.hierarchy, self.world.level.looks(), &ids, shape));
    }

    pub fn fit_colliders(&mut self, workspace: &mut Workspace) {
        let ids = self.collider_targets(workspace);
        if refuses_locked(workspace, &self.world, &ids) {
            return;
        }
        let label = step_label("Fit the collider of", &workspace.tab.document, &ids);
        let fitted =
            workspace.edit(&label, |tx| colliders::fit(tx, &self.world.hierarchy, self.world.level.looks(), &ids));
        if fitted == Some(0) {
            workspace.window.warn("Only a box, a sphere or a capsule is fitted, and only to geometry at or below it");
        }
    }

    pub fn remove_colliders(&mut self, workspace: &mut Workspace) {
        let ids = with_colliders(workspace);
        if !refuses_locked(workspace, &self.world, &ids) {
            let label = step_label("Remove the collider of", &workspace.tab.document, &ids);
            workspace.edit(&label, |tx| colliders::remove(tx, &ids));
        }
    }

    /// Moves the collider of each selected placement into its model's import settings, as one step.
    pub fn give_colliders_to_models(&mut self, workspace: &mut Workspace) {
        let ids = with_colliders(workspace);
        if refuses_locked(workspace, &self.world, &ids) {
            return;
        }
        let chosen = match self.colliders_for_models(workspace, &ids) {
            Ok(chosen) => chosen,
            Err(cause) => return workspace.window.warn(cause),
        };
        let for_models = chosen.iter().map(|(model, chosen)| (*model, chosen.for_model.clone())).collect();
        workspace.set_model_colliders(for_models, move |workspace| {
            // The level may have been edited while the files were changed.
            let document = &workspace.tab.document;
            let is_handed_over = |id: &RecordId| {
                let chosen = model_of(document, *id).and_then(|model| chosen.get(&model.id));
                chosen.is_some_and(|chosen| document.component(*id).as_ref() == Some(&chosen.own))
            };
            let handed_over: Vec<_> = ids.into_iter().filter(is_handed_over).collect();
            workspace.edit("Use the collider for every placement", |tx| colliders::remove(tx, &handed_over));
            let news = news_of(workspace, &chosen);
            workspace.window.tell(news);
        });
    }

    /// Of several placements of one model, the one that was selected last counts.
    fn colliders_for_models(&self, workspace: &Workspace, ids: &[RecordId]) -> Result<ChosenColliders, String> {
        let document = &workspace.tab.document;
        let mut chosen = ChosenColliders::new();
        for &id in ids.iter().chain(&workspace.tab.selection.active()) {
            let Some((model, own)) = model_of(document, id).zip(document.component::<Collider>(id)) else { continue };
            if model.part.is_some() && own.shape != own.shape.without_size() {
                let name = document.record(id).map_or("", shown_name);
                return Err(format!(
                    "{name} is one mesh of its model, so its size would not suit the others. Tick Keep fitted first"
                ));
            }
            let mut for_model = own.clone();
            if own.shape == ColliderShape::Auto {
                let settings = workspace.project.import_settings::<ModelSettings>(model.id);
                for_model.shape = settings.and_then(|settings| settings.collider).unwrap_or_default().shape;
            }
            chosen.insert(model.id, Chosen { own, for_model });
        }
        Ok(chosen)
    }
}

struct Chosen {
    /// As the placement has it.
    own: Collider,
    /// Where the placement's shape is Auto, the model keeps the one that it has.
    for_model: Collider,
}

type ChosenColliders = BTreeMap<AssetId, Chosen>;

fn with_colliders(workspace: &Workspace) -> Vec<RecordId> {
    let has_collider = |id: &RecordId| workspace.tab.document.record(*id).is_some_and(Record::has::<Collider>);
    workspace.tab.selection.ids().filter(has_collider).collect()
}

fn news_of(workspace: &Workspace, chosen: &ChosenColliders) -> String {
    let models = match chosen.keys().collect::<Vec<_>>()[..] {
        [only] => workspace.asset_name(&(*only).into()),
        _ => counted(chosen.len(), "model"),
    };
    let document = &workspace.tab.document;
    let is_placement = |id| model_of(document, id).is_some_and(|model| chosen.contains_key(&model.id));
    match document.all::<Collider>().filter(|(id, _)| is_placement(*id)).count() {
        0 => format!("Every placement of {models} now has the collider"),
        1 => format!("Every placement of {models} now has the collider, but for one here that has its own"),
        others => {
            format!("Every placement of {models} now has the collider, but for {others} here that have their own")
        }
    }
}
