//! A material or a texture dragged over the view. It is already on the surface under the pointer, as a gesture.
//! With Alt it is stuck on as a decal.

mod faces;

use egui::{Align2, DragAndDrop, Response, Ui, vec2};
use engine_core::assets::{AssetKind, AssetRef};
use engine_core::document::RecordId;
use engine_core::level::Transform;
use engine_core::text::counted;
use glam::Vec3;
use shell::{DraggedAssets, Workspace, widgets};
use viewport::widget::Placement;

use self::faces::Spread;
use super::host::PaneHost;
use super::paint;
use crate::commands::materials::Slot;
use crate::ops::faces::{FaceId, FaceMaterial, FaceSpace, TextureFiles, is_face_material};
use crate::ops::{Spot, add_label, create, decal, step_label};
use crate::scene::World;
use crate::tools::{Host, ToolMemory, pick_past_volumes};

#[derive(Clone, Copy, PartialEq)]
enum Target {
    Slot(RecordId, Slot),
    Face(FaceId, Spread),
    NewDecal(RecordId, Transform),
}

const DECAL_HINT: &str = "Hold Alt to stick it on as a decal";

#[derive(Default)]
pub struct MaterialDrop {
    /// What wears it.
    target: Option<Target>,
    /// Kept for as long as the drag lasts, so that each file is read once.
    files: Option<TextureFiles>,
}

fn dragged_material(workspace: &Workspace) -> Option<AssetRef> {
    let dragged = DragAndDrop::payload::<DraggedAssets>(&workspace.window.ctx)?;
    let first = dragged.assets.first()?;
    is_face_material(&workspace.project.index(), first).then(|| first.clone())
}

/// Dropped on one of the selection, a material goes to the same slot of them all. Blockout counts as a first slot.
fn wearers(workspace: &Workspace, world: &World, id: RecordId, slot: Slot) -> Vec<(RecordId, Slot)> {
    let ids = if workspace.tab.selection.contains(id) { workspace.tab.selection.ids().collect() } else { vec![id] };
    let is_first = matches!(slot, Slot::Mesh(0) | Slot::Blockout);
    let with_slot = |id: RecordId| {
        let slots = || Slot::all_of(&workspace.tab.document, world, id);
        let same = slots().find(|own| *own == slot);
        let fallback = if is_first { slots().next() } else { None };
        Some((id, same.or(fallback)?))
    };
    ids.into_iter().filter(|id| world.is_touchable(*id)).filter_map(with_slot).collect()
}

/// Only brushes, patches and decals take a texture. `new_decal` is the one that this drag has made, if it has.
fn target_under(host: &mut PaneHost, material: &AssetRef, new_decal: Option<RecordId>) -> Option<Target> {
    let ctx = host.workspace.window.ctx.clone();
    let screen = host.placement.to_view(ctx.pointer_latest_pos()?);
    let hit = pick_past_volumes(host, screen, &|_| false)?;
    if ctx.input(|input| input.modifiers.alt) {
        let place = decal::place_on(hit.position, hit.normal, host.placement.eye.orientation * Vec3::X);
        return Some(Target::NewDecal(new_decal.unwrap_or_else(RecordId::random), place));
    }
    let world = host.world;
    let is_passed = |id| Some(id) == new_decal || (world.is_decal(id) && !world.is_touchable(id));
    if let Some(front) = host.pick_entity(screen, &is_passed).filter(|id| world.is_decal(*id)) {
        return Some(Target::Slot(front, Slot::Decal));
    }
    let PaneHost { workspace, placement, .. } = host;
    if !world.is_touchable(hit.id) {
        return None;
    }
    let slot = Slot::drawn_at(&workspace.tab.document, world, hit.id, hit.slot);
    if slot.is_none_or(|slot| slot == Slot::Patch)
        && let Some(face) = world.face_at(hit.id, placement.eye.ray(screen))
    {
        return Some(Target::Face(face, Spread::of(ctx.input(|input| input.modifiers))));
    }
    let is_texture = workspace.catalog().kind_of(material) == Some(AssetKind::Texture);
    slot.filter(|slot| !is_texture || slot.takes_texture()).map(|slot| Target::Slot(hit.id, slot))
}

impl MaterialDrop {
    pub fn update(
        &mut self,
        response: &Response,
        at: &Placement,
        workspace: &mut Workspace,
        world: &mut World,
        memory: &mut ToolMemory,
    ) {
        let material = dragged_material(workspace);
        let mut host = PaneHost { workspace, world, placement: at, owner: response.id };
        let new_decal = if let Some(Target::NewDecal(id, _)) = self.target { Some(id) } else { None };
        let target = match &material {
            Some(material) if response.contains_pointer() => target_under(&mut host, material, new_decal),
            _ => None,
        };
        if target != self.target {
            self.target = target;
            workspace.tab.document.cancel_gesture();
            if let Some(id) = new_decal {
                // Its place and name are worked out against the level without it.
                world.hierarchy.update(&workspace.tab.document, &[id]);
            }
            if let Some(material) = &material {
                self.preview(&mut PaneHost { workspace, world, placement: at, owner: response.id }, memory, material);
            }
        }
        let Some(material) = material else {
            self.files = None;
            return;
        };
        if response.ctx.input(|input| input.pointer.primary_released())
            && let Some(target) = self.target.take()
        {
            DragAndDrop::clear_payload(&response.ctx);
            match target {
                Target::Slot(id, _) if !workspace.tab.selection.contains(id) => workspace.tab.selection.set([id]),
                Target::Slot(..) => {}
                Target::NewDecal(id, _) => {
                    workspace.tab.selection.set([id]);
                    workspace.window.give_keys_to("panel.viewport");
                }
                Target::Face(..) => memory.material = FaceMaterial::read(&material, self.files(workspace)),
            }
        }
    }

    fn files(&mut self, workspace: &Workspace) -> &TextureFiles {
        self.files.get_or_insert_with(|| TextureFiles::new(workspace.project.assets.catalog()))
    }

    fn preview(&mut self, host: &mut PaneHost, memory: &ToolMemory, material: &AssetRef) {
        let PaneHost { workspace, world, owner, .. } = host;
        match self.target {
            Some(Target::Slot(id, slot)) => {
                let wearers = wearers(workspace, world, id, slot);
                let ids: Vec<_> = wearers.iter().map(|(id, _)| *id).collect();
                workspace.gesture(*owner, &step_label("Set a material of", &workspace.tab.document, &ids), |tx| {
                    for (id, slot) in &wearers {
                        slot.set(tx, *id, material)?;
                    }
                    Ok(())
                });
            }
            Some(Target::Face(under, spread)) => {
                let faces = spread.faces(workspace, world, &memory.faces, under);
                let files = self.files(workspace);
                let space = FaceSpace { sizes: files, ..world.face_space() };
                let label = format!("Set the material of {}", counted(faces.len(), "face"));
                workspace
                    .gesture(*owner, &label, |tx| FaceMaterial::read(material, files).put_on_faces(tx, space, &faces));
            }
            Some(Target::NewDecal(id, place)) => {
                let picture = self.files(workspace).size_of(material);
                let record = decal::new(workspace.catalog(), material.clone(), picture).with_component(&place);
                workspace.gesture(*owner, &add_label(std::slice::from_ref(&record)), |tx| {
                    create::insert_as(tx, &world.hierarchy, Spot::Inside(None), vec![(id, record.clone())])
                });
            }
            None => {}
        }
    }

    pub fn paint(&self, ui: &Ui, at: &Placement, workspace: &Workspace) {
        if dragged_material(workspace).is_none() {
            return;
        }
        widgets::drop_highlight(ui, at.rect, self.target.is_some());
        let hint = match self.target {
            Some(Target::NewDecal(..)) => return,
            Some(Target::Face(..)) => Spread::HINT,
            _ => DECAL_HINT,
        };
        if paint::is_roomy(at) {
            paint::tag(ui, at.rect.center_top() + vec2(0.0, 14.0), Align2::CENTER_TOP, hint);
        }
    }
}
