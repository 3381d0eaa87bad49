//! The workspace as the tools of one pane see it.

use authoring::{EditError, OpenDocument, Selection};
use engine_core::assets::AssetRef;
use engine_core::document::RecordId;
use glam::Vec2;
use shell::Workspace;
use viewport::widget::Placement;
use viewport::{AreaPick, Hit, Scene};

use crate::ops::create;
use crate::scene::World;
use crate::scene::pieces::Piece;
use crate::tools::{Edit, Host};

pub struct PaneHost<'a> {
    pub workspace: &'a mut Workspace,
    pub world: &'a World,
    pub placement: &'a Placement,
    /// The pane, as the owner of gestures.
    pub owner: egui::Id,
}

/// Of the assets selected at once, those that the tools draw from.
const MAX_CHOSEN: usize = 64;

/// Previews, and objects that are only pictures, are seen through.
fn is_solid(document: &OpenDocument, world: &World, id: RecordId) -> bool {
    (document.record(id).is_some() && !world.ghosts.contains(&id)) || world.surroundings.contains(id)
}

/// `None` if the asset cannot be placed.
pub fn piece_of(workspace: &mut Workspace, world: &World, asset: &AssetRef) -> Option<Piece> {
    let index = workspace.project.index();
    world.sizes.borrow_mut().piece(asset, || create::for_asset(&index, asset), &mut workspace.project.assets)
}

/// The surface under `screen`, apart from what `skips` names.
pub fn hit_at(
    workspace: &mut Workspace,
    world: &World,
    placement: &Placement,
    screen: Vec2,
    skips: impl Fn(RecordId) -> bool,
) -> Option<Hit> {
    anything_at(workspace, world, &world.level.scene, placement, screen, |id| world.is_decal(id) || skips(id))
}

/// As [`hit_at`], with decals, and in either of the world's scenes.
fn anything_at(
    workspace: &mut Workspace,
    world: &World,
    scene: &Scene,
    placement: &Placement,
    screen: Vec2,
    skips: impl Fn(RecordId) -> bool,
) -> Option<Hit> {
    let accepts = |id| is_solid(&workspace.tab.document, world, id) && !skips(id);
    let hit = workspace.services.renderer.pick(scene, &placement.eye, placement.pixels, screen, accepts);
    hit.unwrap_or_else(|error| {
        workspace.window.warn(error);
        None
    })
}

impl Host for PaneHost<'_> {
    fn document(&self) -> &OpenDocument {
        &self.workspace.tab.document
    }

    fn document_mut(&mut self) -> &mut OpenDocument {
        &mut self.workspace.tab.document
    }

    fn selection(&self) -> &Selection {
        &self.workspace.tab.selection
    }

    fn selection_mut(&mut self) -> &mut Selection {
        &mut self.workspace.tab.selection
    }

    fn edit(&mut self, label: &str, edit: Edit) {
        self.workspace.edit(label, edit);
    }

    fn gesture(&mut self, label: &str, edit: Edit) {
        self.workspace.gesture(self.owner, label, edit);
    }

    fn warn(&mut self, refusal: EditError) {
        self.workspace.window.warn(refusal);
    }

    fn pick(&mut self, screen: Vec2, skips: &dyn Fn(RecordId) -> bool) -> Option<Hit> {
        hit_at(self.workspace, self.world, self.placement, screen, skips)
    }

    fn pick_entity(&mut self, screen: Vec2, skips: &dyn Fn(RecordId) -> bool) -> Option<RecordId> {
        anything_at(self.workspace, self.world, self.world.shown_scene(), self.placement, screen, skips)
            .map(|hit| hit.id)
    }

    fn pick_area(&mut self, area: [Vec2; 2], how: AreaPick, skips: &dyn Fn(RecordId) -> bool) -> Vec<RecordId> {
        let workspace = &mut *self.workspace;
        let Placement { eye, pixels, .. } = self.placement;
        let accepts = |id| is_solid(&workspace.tab.document, self.world, id) && !skips(id);
        let found = workspace.services.renderer.pick_area(self.world.shown_scene(), eye, *pixels, area, how, accepts);
        found.unwrap_or_else(|error| {
            workspace.window.warn(error);
            Vec::new()
        })
    }

    fn chosen_pieces(&mut self) -> Vec<Piece> {
        let chosen = self.workspace.project.chosen_assets();
        chosen.iter().filter_map(|asset| piece_of(self.workspace, self.world, asset)).take(MAX_CHOSEN).collect()
    }

    fn asset_title(&self, asset: &AssetRef) -> Option<String> {
        Some(create::for_asset(&self.workspace.project.index(), asset)?.name().to_owned())
    }

    fn is_eyedropping(&self) -> bool {
        self.workspace.tab.is_eyedropping()
    }

    fn eyedrop(&mut self, candidates: &[RecordId]) {
        self.workspace.eyedrop(candidates);
    }
}
