//! Loading the prefabs that a level places, and the commands that work on them.

use std::collections::BTreeMap;
use std::sync::Arc;

use authoring::project::Operation;
use authoring::{OpenDocument, prefab};
use engine_core::Diagnostic;
use engine_core::assets::{Asset, AssetId, AssetKind, Assets, Entry};
use engine_core::document::RecordId;
use engine_core::level::{Mesh, Override, Prefab, ResolvedLevel};
use engine_core::model::Model;
use engine_core::text::counted;
use shell::Workspace;

use crate::LevelEditor;
use crate::commands::step_label;

#[derive(Default)]
pub struct Loading {
    held: BTreeMap<AssetId, Asset<ResolvedLevel>>,
    /// The document's revision and the index that were last looked at.
    seen: (Option<u64>, usize),
}

impl Loading {
    pub fn sync(&mut self, workspace: &mut Workspace, arrived: &[AssetId]) {
        let (index, own) = (workspace.index(), workspace.document_id());
        let now = (Some(workspace.document.revision()), Arc::as_ptr(&index).addr());
        if now == self.seen && arrived.is_empty() {
            return;
        } else if now.1 != self.seen.1 {
            workspace.document.containers = own.map(|own| index.containers_of(own)).unwrap_or_default();
        }
        for (id, _) in workspace.document.instances().wanted().collect::<Vec<_>>() {
            let asset = self.held.entry(id).or_insert_with(|| workspace.assets.load(id));
            let is_usable = |it: &Arc<ResolvedLevel>| {
                index.catalog.entry(id).is_some() && own.is_none_or(|own| own != id && !it.prefabs.contains(&own))
            };
            workspace.document.set_prefab(id, asset.get().filter(is_usable));
        }
        self.seen = (Some(workspace.document.revision()), now.1);
    }

    pub fn problems(&self, document: &OpenDocument, assets: &Assets) -> Vec<Diagnostic> {
        let of = |(id, user): (AssetId, RecordId)| {
            let asset = self.held.get(&id)?;
            let cycle = || {
                document.containers.contains(&id).then(|| {
                    Diagnostic::error(
                        assets.catalog().file(id).unwrap_or_default(),
                        "placing it here makes a cycle, so it is left empty",
                    )
                })
            };
            let inside = asset.get().map(|it| it.problems.clone()).unwrap_or_default();
            Some(
                viewport::fault_of(asset, &id.into(), document, assets)
                    .or_else(cycle)
                    .map_or(inside, |fault| vec![fault])
                    .into_iter()
                    .map(move |it| it.about(user)),
            )
        };
        document.instances().wanted().filter_map(of).flatten().collect()
    }
}

/// Reverts overrides, or writes them into the prefab first.
pub fn settle(workspace: &mut Workspace, instance: RecordId, overrides: Vec<Override>, applies: bool) {
    if !applies {
        workspace.edit("Revert to the prefab", |tx| prefab::revert(tx, instance, &overrides));
        return;
    }
    workspace.operate_for(
        prefab::apply(&workspace.document, workspace.document.instances(), instance, &overrides),
        move |workspace, _, applied| {
            workspace.edit("Apply to the prefab", |tx| prefab::revert(tx, instance, &applied));
            match overrides.len() - applied.len() {
                0 => workspace.tell(format!("Saved {} in the prefab", counted(applied.len(), "override"))),
                left => workspace.warn(format!(
                    "{} stayed: a prefab cannot refer to what is outside it or gone",
                    counted(left, "override")
                )),
            }
        },
    );
}

/// The active entity if it is an instance, or else the one that supplies it.
pub fn active_instance(workspace: &Workspace) -> Option<(RecordId, Prefab)> {
    let active = workspace.selection.active()?;
    [Some(active), workspace.document.record(active)?.instance()]
        .into_iter()
        .flatten()
        .find_map(|id| Some((id, workspace.document.component(id)?)))
}

pub fn active_overrides(workspace: &Workspace) -> Option<(RecordId, Vec<Override>)> {
    prefab::overrides_of(&workspace.document, workspace.document.instances(), workspace.selection.active()?)
}

/// The selected entities of the level's own that show a whole model, each with that model.
fn whole_models(workspace: &mut Workspace) -> Vec<(RecordId, Arc<Model>, Entry)> {
    let Workspace { selection, document, assets, .. } = workspace;
    let with_model = |id: RecordId| {
        let record = document.record(id).filter(|record| record.instance().is_none())?;
        let reference = record.component::<Mesh>().map(|mesh| mesh.model).filter(|model| model.part.is_none())?;
        let entry = assets.catalog().entry(reference.id)?.clone();
        Some((id, assets.load::<Model>(reference.id).get()?, entry))
    };
    selection.ids().filter_map(with_model).collect()
}

impl LevelEditor {
    pub fn make_prefab(&mut self, workspace: &mut Workspace) {
        let (tops, bounds) = (&self.world.tops, self.world.bounds(&self.world.tops));
        let pivot = tops.iter().map(|id| self.world.origin(*id)).min_by(|a, b| {
            let foot = bounds.center().with_y(bounds.min.y);
            a.distance(foot).total_cmp(&b.distance(foot))
        });
        let extracted =
            match prefab::extract(&workspace.document, &self.world.hierarchy, tops, pivot.unwrap_or_default()) {
                Ok(extracted) => extracted,
                Err(refusal) => return workspace.warn(refusal),
            };
        let (mut level, name) = (extracted.prefab.clone(), step_label("", &workspace.document, &tops[..1]));
        let name = name.trim().replace(|it: char| !it.is_alphanumeric() && it != ' ' && it != '-', "_");
        level.asset_paths.extend(workspace.catalog().entries().map(|it| (it.id, it.path.clone())));
        let (revision, mut operation) =
            (workspace.document.history().position(), Operation::named(format!("Create the prefab {name}")));
        let plan = move |index: &_| {
            operation
                .add_asset(
                    index,
                    &format!("{}/{name}{}", prefab::FOLDER, AssetKind::Level.suffixes()[0]),
                    level.to_ron().as_bytes(),
                )
                .map(|entry| (operation, entry))
        };
        workspace.operate_for(plan, move |workspace, _, entry| {
            if workspace.document.history().position() == revision
                && workspace.edit("Make a prefab", |tx| extracted.replace(tx, entry.id)).is_some()
            {
                workspace.selection.set([extracted.id]);
            }
            workspace.reveal(&entry.path);
            workspace.tell(format!("Made {}. T stamps more of it", entry.path));
        });
    }

    pub fn unpack(&mut self, workspace: &mut Workspace) {
        let owner = |id: RecordId| workspace.document.instances().origin(id).map_or(id, |(instance, _)| instance);
        let ids: std::collections::BTreeSet<_> = workspace
            .selection
            .ids()
            .map(owner)
            .filter(|id| workspace.document.component::<Prefab>(*id).is_some())
            .collect();
        let edits: Vec<_> = ids.iter().map(|id| prefab::unpack(&workspace.document, *id)).collect();
        let models = whole_models(workspace);
        if ids.is_empty() && models.is_empty() {
            return workspace.warn("Select an instance of a prefab, or a whole model");
        }
        workspace.edit("Unpack", |tx| {
            for (id, model, entry) in &models {
                crate::ops::unpack::model(tx, *id, model, entry)?;
            }
            edits.into_iter().try_for_each(|edit| edit(tx))
        });
        workspace.selection.set(ids.into_iter().chain(models.iter().map(|(id, ..)| *id)));
    }
}
