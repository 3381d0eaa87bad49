//! The workspace as the tools of one pane see it.

use authoring::{EditError, OpenDocument, Selection};
use engine_core::document::{Record, RecordId};
use glam::Vec2;
use shell::Workspace;
use viewport::Hit;
use viewport::widget::Placement;

use crate::ops::create;
use crate::scene::World;
use crate::tools::{Edit, Host};

pub struct PaneHost<'a> {
    pub workspace: &'a mut Workspace,
    pub world: &'a World,
    pub placement: &'a Placement,
    /// The pane, as the owner of gestures.
    pub owner: egui::Id,
}

/// What is under `screen`, apart from what `skips` names.
pub fn hit_at(
    workspace: &mut Workspace,
    world: &World,
    placement: &Placement,
    screen: Vec2,
    skips: impl Fn(RecordId) -> bool,
) -> Option<Hit> {
    let accepts = |id| workspace.tab.document.record(id).is_some() && !skips(id);
    let hit = workspace.services.renderer.pick(&world.level.scene, &placement.eye, placement.pixels, screen, accepts);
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

    fn pick_area(&mut self, area: [Vec2; 2], skips: &dyn Fn(RecordId) -> bool) -> Vec<RecordId> {
        let workspace = &mut *self.workspace;
        let Placement { eye, pixels, .. } = self.placement;
        let accepts = |id| workspace.tab.document.record(id).is_some() && !skips(id);
        let found = workspace.services.renderer.pick_area(
            &self.world.level.scene,
            eye,
            *pixels,
            area,
            viewport::AreaPick::Touched,
            accepts,
        );
        found.unwrap_or_else(|error| {
            workspace.window.warn(error);
            Vec::new()
        })
    }

    fn chosen_assets(&self) -> Vec<Record> {
        let index = self.workspace.project.index();
        self.workspace.project.chosen_assets().iter().filter_map(|asset| create::for_asset(&index, asset)).collect()
    }

    fn is_eyedropping(&self) -> bool {
        self.workspace.tab.is_eyedropping()
    }

    fn eyedrop(&mut self, candidates: &[RecordId]) {
        self.workspace.eyedrop(candidates);
    }
}
