//! Materials and the environment: assigning, extracting and editing them.

use std::collections::BTreeMap;

use engine_core::assets::{AssetId, AssetKind, AssetRef};
use engine_core::document::RecordId;
use engine_core::level::{Environment, Mesh};
use shell::Workspace;

use crate::LevelEditor;
use crate::commands::step_label;
use crate::ops::create;
use crate::world::World;

/// The names of the model's own materials, slot by slot.
pub fn own_materials(world: &World, id: RecordId) -> Vec<String> {
    world.level.look(id).iter().flat_map(|look| &look.figure().slots).map(|slot| slot.name.clone()).collect()
}

/// Makes files of the entities' models' own materials and puts them in the empty slots. Then `edited` is opened.
pub fn extract(workspace: &mut Workspace, world: &World, ids: &[RecordId], edited: Option<String>) {
    let mut by_model = BTreeMap::<AssetId, Vec<(RecordId, Vec<String>)>>::new();
    for (id, mesh) in ids
        .iter()
        .filter_map(|id| Some((*id, workspace.document.component::<Mesh>(*id)?)))
        .filter(|(_, mesh)| mesh.model.is_set())
    {
        by_model.entry(mesh.model.id).or_default().push((id, own_materials(world, id)));
    }
    workspace.extract_materials(by_model.keys().copied().collect(), move |workspace, files| {
        workspace.edit("Extract materials", |tx| {
            for (model, users) in &by_model {
                for (id, names) in users {
                    tx.update(*id, |mesh| fill_empty_slots(mesh, names, &files[model]))?;
                }
            }
            Ok(())
        });
        for file in files.values().filter_map(|files| files.get(edited.as_ref()?)) {
            workspace.open_in_editor(*file);
        }
    });
}

/// `names` holds the name of the model's own material for each slot.
fn fill_empty_slots(mesh: &mut Mesh, names: &[String], files: &BTreeMap<String, AssetId>) {
    for (slot, file) in names.iter().enumerate().filter_map(|(slot, name)| Some((slot, files.get(name)?))) {
        if !mesh.materials.0.get(slot).is_some_and(AssetRef::is_set) {
            mesh.materials.set(slot, (*file).into());
        }
    }
}

impl LevelEditor {
    /// The selected entities with a mesh, and those below them.
    pub fn selected_meshes(&self) -> Vec<RecordId> {
        let all = self.world.hierarchy.with_descendants(&self.world.tops).into_iter();
        all.filter(|id| self.world.level.look(*id).is_some() && !self.world.is_locked(*id)).collect()
    }

    /// Puts a material in every slot of the selection.
    pub fn assign_material(&self, workspace: &mut Workspace, material: &AssetRef) {
        let ids = self.selected_meshes();
        if ids.is_empty() {
            return workspace.warn("Select what should get the material, or drag it onto a surface");
        }
        let fill = |id: &RecordId| vec![material.clone(); own_materials(&self.world, *id).len()];
        let label = step_label("Set the materials of", &workspace.document, &ids);
        workspace.edit(&label, |tx| {
            ids.iter().try_for_each(|id| tx.update(*id, |mesh: &mut Mesh| mesh.materials.0 = fill(id)))
        });
    }

    /// Selects the level's environment, which is made if there is none.
    pub fn show_environment(&mut self, workspace: &mut Workspace) {
        let first = self.world.level.environments().next();
        match first {
            Some(id) => workspace.selection.set([id]),
            None => {
                // With an environment the default sun goes out, so a real one takes its place.
                let sun = (!self.world.has_sun(&workspace.document)).then(create::sun);
                let records: Vec<_> = sun.into_iter().chain([create::environment()]).collect();
                crate::commands::add(workspace, &self.world, crate::ops::Spot::Inside(None), &records);
                let added: Vec<_> = workspace
                    .selection
                    .ids()
                    .filter(|id| workspace.document.component::<Environment>(*id).is_some())
                    .collect();
                workspace.selection.set(added);
            }
        }
        workspace.show_panel("Inspector");
    }

    pub fn use_texture(&mut self, workspace: &mut Workspace, texture: &AssetRef) {
        let is_panorama = workspace
            .catalog()
            .entry(texture.id)
            .is_some_and(|it| it.kind == AssetKind::Texture && it.path.to_lowercase().ends_with(".hdr"));
        if !is_panorama {
            return workspace.warn("A texture goes in a material: right-click it in Assets to make one");
        }
        self.show_environment(workspace);
        let id = workspace.selection.active().unwrap_or_default();
        workspace
            .edit("Change sky", |tx| tx.update(id, |environment: &mut Environment| environment.sky = texture.clone()));
    }
}
