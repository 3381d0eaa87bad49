//! The commands of the Prefab menu.

use std::collections::BTreeSet;
use std::sync::Arc;

use authoring::prefab::{self, Extracted};
use authoring::project::Operation;
use engine_core::assets::{AssetKind, Entry};
use engine_core::document::{Record, RecordId};
use engine_core::level::{CutsOutside, Mesh, Override, Prefab};
use engine_core::model::Model;
use engine_core::text::counted;
use shell::{Prompt, Workspace};

use super::edit::{cut_overlaps, refuses_locked};
use crate::LevelEditor;
use crate::ops::brushes::scope::has_cut_reaching_out;
use crate::ops::step_label;
use crate::tools::grid;

pub fn revert(workspace: &mut Workspace, instance: RecordId, overrides: Vec<Override>) {
    let all = workspace.tab.document.component::<Prefab>(instance).unwrap_or_default().overrides.0;
    let overrides = prefab::with_companions(&all, &overrides);
    let allowed = prefab::check_revert(&workspace.tab.document, instance, &overrides);
    workspace.edit("Revert to the prefab", |tx| allowed.and_then(|()| prefab::revert(tx, instance, &overrides)));
}

/// Writes overrides into the prefab, and then takes them off the instance.
pub fn apply(workspace: &mut Workspace, instance: RecordId, overrides: Vec<Override>) {
    let plan = prefab::apply(&workspace.tab.document, workspace.tab.document.instances(), instance, &overrides);
    workspace.operate_for(plan, move |workspace, _, spent| {
        workspace.edit("Apply to the prefab", |tx| prefab::revert(tx, instance, &spent));
        match overrides.iter().filter(|own| !spent.contains(own)).count() {
            0 => workspace.window.tell(format!("Saved {} in the prefab", counted(overrides.len(), "override"))),
            left => workspace.window.warn(format!(
                "{} stayed: a prefab cannot depend on what is outside it, gone or moved only here, nor lose a parent",
                counted(left, "override")
            )),
        }
    });
}

/// Writes a new prefab of this name, and puts an instance of it in place of its entities, as one undo step.
fn save_extracted(workspace: &mut Workspace, extracted: Extracted, name: &str, label: &'static str) {
    let name = name.trim().replace(|letter: char| !letter.is_alphanumeric() && letter != ' ' && letter != '-', "_");
    let mut level = extracted.prefab.clone();
    level.asset_paths.extend(workspace.catalog().entries().map(|entry| (entry.id, entry.path.clone())));
    let revision = workspace.tab.document.history().position();
    let mut operation = Operation::named(format!("Create the prefab {name}"));
    let path = format!("{}/{name}{}", prefab::FOLDER, AssetKind::Level.suffixes()[0]);
    let plan =
        move |index: &_| operation.add_asset(index, &path, level.to_ron().as_bytes()).map(|entry| (operation, entry));
    workspace.operate_for(plan, move |workspace, _, entry| {
        if workspace.tab.document.history().position() == revision
            && workspace.edit(label, |tx| extracted.replace(tx, entry.id)).is_some()
        {
            workspace.tab.selection.set([extracted.id]);
        }
        workspace.reveal(&entry.path);
        workspace.window.tell(format!("Made {}. T stamps more of it", entry.path));
    });
}

/// For an edit that gives entities new ids. Other levels that place this one know its entities by the old ones.
fn ask_if_placed(workspace: &mut Workspace, edit: impl FnOnce(&mut Workspace) + 'static) {
    let index = workspace.project.index();
    let own = workspace.tab.document.path().and_then(|file| index.catalog.at(&index.catalog.relative(file)?));
    let users = own.into_iter().flat_map(|own| index.used_by(own.id)).filter_map(|id| index.catalog.entry(id));
    let levels: Vec<_> = users.filter(|user| user.kind == AssetKind::Level).map(|user| user.path.clone()).collect();
    if levels.is_empty() {
        return edit(workspace);
    }
    let prompt = Prompt::listing("Other levels place this one", &levels).with_note(
        "Whatever they have changed, removed or added in these entities will come loose, and be listed in Problems.",
    );
    workspace.window.ask(prompt.risky_choice("Go on", edit));
}

/// The instance of the level's own that `id` lies in, or else `id`.
fn owner(workspace: &Workspace, id: RecordId) -> RecordId {
    workspace.tab.document.instances().origin(id).map_or(id, |(instance, _)| instance)
}

pub fn open_active(workspace: &mut Workspace) {
    if let Some((_, prefab)) = active_instance(workspace)
        && let Some(file) = workspace.catalog().file(prefab.level.id)
    {
        workspace.open(file);
    }
}

/// The active entity if it is an instance, or else the one that supplies it.
pub fn active_instance(workspace: &Workspace) -> Option<(RecordId, Prefab)> {
    let active = workspace.tab.selection.active()?;
    [Some(active), workspace.tab.document.record(active)?.instance()]
        .into_iter()
        .flatten()
        .find_map(|id| Some((id, workspace.tab.document.component(id)?)))
}

pub fn active_overrides(workspace: &Workspace) -> Option<(RecordId, Vec<Override>)> {
    prefab::overrides_of(&workspace.tab.document, workspace.tab.document.instances(), workspace.tab.selection.active()?)
}

/// The selected entities of the level's own that show a whole model, each with that model.
fn whole_models(workspace: &mut Workspace) -> Vec<(RecordId, Arc<Model>, Entry)> {
    let selection = &mut workspace.tab.selection;
    let document = &mut workspace.tab.document;
    let assets = &mut workspace.project.assets;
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
        if refuses_locked(workspace, &self.world, &self.world.tops) {
            return;
        }
        let tops = &self.world.tops;
        let bounds = self.world.bounds(tops);
        let foot = bounds.center().with_y(bounds.min.y);
        let origins = tops.iter().map(|id| self.world.origin(*id));
        let pivot = origins.min_by(|a, b| a.distance(foot).total_cmp(&b.distance(foot)));
        let pivot = pivot
            .map(|pivot| grid::origin_near(&workspace.tab.document, &self.world, tops, pivot, self.tools.steps.grid));
        let document = &workspace.tab.document;
        let Some((seat, warning)) = cut_overlaps(workspace, &self.world, tops).best_seat(document, tops, true) else {
            return workspace.window.warn("Nothing is selected");
        };
        let extracted =
            match prefab::extract(document, &self.world.hierarchy, tops, seat.member, pivot.unwrap_or_default()) {
                Ok(extracted) => extracted,
                Err(refusal) => return workspace.window.warn(refusal),
            };
        let name = step_label("", &workspace.tab.document, &tops[..1]);
        ask_if_placed(workspace, move |workspace| {
            save_extracted(workspace, extracted, &name, "Make a prefab");
            if let Some(warning) = warning {
                workspace.window.warn(warning);
            }
        });
    }

    /// It is named after the instance if that has been renamed, and else after its prefab.
    pub fn make_variant(&mut self, workspace: &mut Workspace) {
        if refuses_locked(workspace, &self.world, &self.world.tops) {
            return;
        }
        let id = owner(workspace, workspace.tab.selection.active().unwrap_or_default());
        let extracted = match prefab::variant(&workspace.tab.document, &self.world.hierarchy, id) {
            Ok(extracted) => extracted,
            Err(refusal) => return workspace.window.warn(refusal),
        };
        let base = workspace.asset_name(&workspace.tab.document.component::<Prefab>(id).unwrap_or_default().level);
        let own = workspace.tab.document.record(id).map_or("", Record::name);
        let stem = |name: &str| name.trim_end_matches(|letter: char| letter.is_ascii_digit()).trim().to_lowercase();
        let is_renamed = !stem(own).is_empty() && stem(own) != stem(&base);
        let name = if is_renamed { own.to_owned() } else { format!("{base} variant") };
        ask_if_placed(workspace, move |workspace| save_extracted(workspace, extracted, &name, "Make a variant"));
    }

    pub fn unpack(&mut self, workspace: &mut Workspace) {
        if refuses_locked(workspace, &self.world, &self.world.tops) {
            return;
        }
        let owners: BTreeSet<_> = workspace.tab.selection.ids().map(|id| owner(workspace, id)).collect();
        let is_instance = |id: &RecordId| workspace.tab.document.component::<Prefab>(*id).is_some();
        let ids: Vec<_> = owners.into_iter().filter(is_instance).collect();
        let unpack_instances = prefab::unpack(&workspace.tab.document, &ids);
        let models = whole_models(workspace);
        if ids.is_empty() && models.is_empty() {
            return workspace.window.warn("Select an instance of a prefab, or a whole model");
        }
        let mut cutting = ids.clone();
        cutting.retain(|id| has_cut_reaching_out(&workspace.tab.document, &self.world.hierarchy, *id));
        let keeps_ids = ids.is_empty();
        let unpack_all = move |workspace: &mut Workspace| {
            workspace.edit("Unpack", |tx| {
                for (id, model, entry) in &models {
                    crate::ops::unpack::model(tx, *id, model, entry)?;
                }
                for id in &cutting {
                    tx.change(*id, |record| record.with_component(&CutsOutside {}))?;
                }
                unpack_instances(tx)
            });
            workspace.tab.selection.set(ids.into_iter().chain(models.iter().map(|(id, ..)| *id)));
        };
        if keeps_ids { unpack_all(workspace) } else { ask_if_placed(workspace, unpack_all) }
    }
}
