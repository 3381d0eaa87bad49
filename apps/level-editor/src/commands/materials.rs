//! Materials and the environment: assigning, extracting and editing them.

use std::collections::BTreeSet;

use authoring::{EditError, Transaction};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Blockout, Decal, Environment, Mesh, Patch};
use engine_core::text::counted;
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::faces::{FaceMaterial, FaceSpace, TextureFiles, is_face_material, set_patch_material};
use crate::ops::{Spot, create, step_label};
use crate::scene::World;

const NOTHING_FOR_TEXTURE: &str =
    "A texture goes in a material: right-click it in Assets to make one. Or select brushes or faces to put it on";

/// A place on an entity that takes a material.
#[derive(Clone, Copy, PartialEq)]
pub enum Slot {
    Mesh(usize),
    Blockout,
    Decal,
    Patch,
}

impl Slot {
    /// Those of its mesh, and then those of its blockout, its decal and its patch.
    pub fn all_of(document: &Document, world: &World, id: RecordId) -> impl Iterator<Item = Self> + use<> {
        let count = world.level.look(id).map_or(0, |look| look.surfaces().len());
        let record = document.record(id);
        let others = [
            record.is_some_and(Record::has::<Blockout>).then_some(Self::Blockout),
            record.is_some_and(Record::has::<Decal>).then_some(Self::Decal),
            record.is_some_and(Record::has::<Patch>).then_some(Self::Patch),
        ];
        (0..count).map(Self::Mesh).chain(others.into_iter().flatten())
    }

    pub fn takes_texture(self) -> bool {
        matches!(self, Self::Decal | Self::Patch)
    }

    /// For a slot of all that an entity draws. `None` if that takes no material, as text does not.
    pub fn drawn_at(document: &Document, world: &World, id: RecordId, index: usize) -> Option<Self> {
        let is_mesh_drawn = document.component::<Mesh>(id).is_some_and(|mesh| !mesh.hidden);
        Self::all_of(document, world, id).filter(|slot| is_mesh_drawn || !matches!(slot, Self::Mesh(_))).nth(index)
    }

    pub fn set(self, tx: &mut Transaction, id: RecordId, material: &AssetRef) -> Result<(), EditError> {
        match self {
            Self::Mesh(slot) => tx.update(id, |mesh: &mut Mesh| mesh.materials.set(slot, material.clone())),
            Self::Blockout => tx.update(id, |blockout: &mut Blockout| blockout.material = material.clone()),
            Self::Decal => tx.update(id, |decal: &mut Decal| decal.material = material.clone()),
            Self::Patch => tx.update(id, |patch| set_patch_material(patch, material)),
        }
    }
}

/// Makes files of the own materials of the entities' models.
pub fn extract(workspace: &mut Workspace, ids: &[RecordId]) {
    let meshes = ids.iter().filter_map(|id| workspace.tab.document.component::<Mesh>(*id));
    let models: BTreeSet<_> = meshes.filter(|mesh| mesh.model.is_set()).map(|mesh| mesh.model.id).collect();
    workspace.extract_materials(models.into_iter().collect());
}

impl LevelEditor {
    /// The selected entities with a mesh, and those below them.
    pub fn selected_meshes(&self) -> Vec<RecordId> {
        let all = self.world.hierarchy.with_descendants(&self.world.tops).into_iter();
        all.filter(|id| self.world.level.look(*id).is_some() && !self.world.is_locked(*id)).collect()
    }

    /// Puts a material on the faces in hand and in every slot of the selection. New brushes get it too.
    ///
    /// A texture goes only on faces, patches and decals. A decal below what is selected keeps its picture.
    pub fn assign_material(&mut self, workspace: &mut Workspace, material: &AssetRef) {
        let files = TextureFiles::new(workspace.project.assets.catalog());
        self.memory.material = FaceMaterial::read(material, &files);
        let is_texture = workspace.catalog().kind_of(material) == Some(AssetKind::Texture);
        let document = &workspace.tab.document;
        let takes = |id, slot: Slot| {
            (!is_texture || slot.takes_texture()) && (slot != Slot::Decal || workspace.tab.selection.contains(id))
        };
        let slots = |id| Slot::all_of(document, &self.world, id).filter(move |slot| takes(id, *slot));
        let mut ids = self.world.hierarchy.with_descendants(&self.world.tops);
        ids.retain(|id| !self.world.is_locked(*id) && slots(*id).next().is_some());
        let faces = self.faces_in_hand(workspace);
        let label = match (ids.len(), faces.len()) {
            (0, 0) if is_texture => return workspace.window.warn(NOTHING_FOR_TEXTURE),
            (0, 0) => return workspace.window.warn("Select what should get the material, or drag it onto a surface"),
            (0, count) => format!("Set the material of {}", counted(count, "face")),
            (_, 0) => step_label("Set the materials of", document, &ids),
            _ => "Set the materials of the selection".to_owned(),
        };
        let wearers: Vec<_> = ids.iter().flat_map(|id| slots(*id).map(|slot| (*id, slot))).collect();
        workspace.edit(&label, |tx| {
            for (id, slot) in wearers {
                match (slot, self.world.level.look(id)) {
                    (Slot::Mesh(0), Some(look)) => {
                        let all = vec![material.clone(); look.surfaces().len()];
                        tx.update(id, |mesh: &mut Mesh| mesh.materials.0 = all)?;
                    }
                    (Slot::Mesh(_), _) => {}
                    _ => slot.set(tx, id, material)?,
                }
            }
            self.memory.material.put_on_faces(tx, FaceSpace { sizes: &files, ..self.world.face_space() }, &faces)
        });
    }

    /// As [`Self::assign_material`], with the asset panel's choice.
    pub fn apply_material(&mut self, workspace: &mut Workspace) {
        match self.material_to_apply(workspace) {
            Some(material) => self.assign_material(workspace, &material),
            None => workspace.window.warn("Choose a material or a texture in Assets first"),
        }
    }

    /// Selects the level's environment, which is made if there is none.
    pub fn show_environment(&mut self, workspace: &mut Workspace) {
        match self.world.level.environment() {
            Some(id) => workspace.tab.selection.set([id]),
            None => {
                let mut records = vec![create::environment()];
                // With an environment the default sun goes out, so a real one takes its place.
                if !self.world.has_sun(&workspace.tab.document) {
                    records.insert(0, create::sun());
                }
                super::edit::add(workspace, &self.world, Spot::Inside(None), &records);
                let added: Vec<_> = workspace
                    .tab
                    .selection
                    .ids()
                    .filter(|id| workspace.tab.document.component::<Environment>(*id).is_some())
                    .collect();
                workspace.tab.selection.set(added);
            }
        }
        workspace.window.show_panel("panel.inspector");
    }

    /// A panorama becomes the sky.
    pub fn use_texture(&mut self, workspace: &mut Workspace, texture: &AssetRef) {
        if is_face_material(&workspace.project.index(), texture) {
            return self.assign_material(workspace, texture);
        }
        self.show_environment(workspace);
        let id = workspace.tab.selection.active().unwrap_or_default();
        workspace
            .edit("Change sky", |tx| tx.update(id, |environment: &mut Environment| environment.sky = texture.clone()));
    }
}
