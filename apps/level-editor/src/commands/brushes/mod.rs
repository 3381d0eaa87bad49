//! The commands of the Brush menu that act on whole brushes.

mod points;

use authoring::{EditError, OpenDocument, Transaction};
use engine_core::document::{Record, RecordId};
use engine_core::level::{Blockout, BrushRole, cuts_that_carve};
use rustc_hash::{FxHashMap, FxHashSet};
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::brushes::csg::{self, Carving};
use crate::ops::brushes::{PlacedBrush, create, cuts};
use crate::ops::{exact, shown_name, step_label};
use crate::tools::brush::selected_brushes;

/// The least and the greatest step that halving and doubling reach, in metres.
const GRID_RANGE: [f32; 2] = [1.0 / 256.0, 1024.0];

fn ids_of(brushes: &[PlacedBrush]) -> Vec<RecordId> {
    brushes.iter().map(|brush| brush.id).collect()
}

/// One undo step, whose result is selected.
fn edit_and_select(
    workspace: &mut Workspace,
    label: &str,
    edit: impl FnOnce(&mut Transaction) -> Result<Vec<RecordId>, EditError>,
) {
    if let Some(ids) = workspace.edit(label, edit) {
        workspace.tab.selection.set(ids);
    }
}

impl LevelEditor {
    /// `None`, with a warning, if there are none.
    fn brushes_to_edit(&self, workspace: &mut Workspace) -> Option<Vec<PlacedBrush>> {
        let brushes = selected_brushes(&workspace.tab.document, &self.world);
        if brushes.is_empty() {
            workspace.window.warn("Select brushes that are neither hidden nor locked");
            return None;
        }
        Some(brushes)
    }

    pub fn scale_grid(&mut self, workspace: &mut Workspace, factor: f32) {
        let step = self.tools.steps.grid * factor;
        if (step >= GRID_RANGE[0] || factor > 1.0) && (step <= GRID_RANGE[1] || factor < 1.0) {
            self.tools.steps.grid = step;
        }
        workspace.window.ctx.request_repaint();
    }

    /// What the `cutters` overlap, each with those of them that `carves` picks for it.
    fn carvings<'a>(
        &self,
        document: &OpenDocument,
        cutters: &'a [PlacedBrush],
        carves: impl Fn(&PlacedBrush, RecordId) -> bool,
    ) -> Vec<Carving<'a>> {
        let own: FxHashSet<_> = cutters.iter().map(|cutter| cutter.id).collect();
        let mut by_brush = FxHashMap::<RecordId, Vec<&PlacedBrush>>::default();
        for cutter in cutters {
            for id in self.world.brushes_overlapping(document, &cutter.solid) {
                if !own.contains(&id) && carves(cutter, id) {
                    by_brush.entry(id).or_default().push(cutter);
                }
            }
        }
        let in_order = self.world.hierarchy.in_tree_order(by_brush.keys().copied());
        let brushes = PlacedBrush::all(document, &self.world.hierarchy, in_order).into_iter();
        brushes.map(|brush| Carving { cutters: by_brush.remove(&brush.id).unwrap_or_default(), brush }).collect()
    }

    /// Takes the selected brushes out of all others that are neither hidden nor locked.
    pub fn subtract(&mut self, workspace: &mut Workspace) {
        let Some(cutters) = self.brushes_to_edit(workspace) else { return };
        let carvings = self.carvings(&workspace.tab.document, &cutters, |_, id| self.world.is_touchable(id));
        if carvings.is_empty() {
            return workspace.window.warn("The selected brushes overlap none that can be changed");
        }
        let label = step_label("Subtract", &workspace.tab.document, &ids_of(&cutters));
        edit_and_select(workspace, &label, |tx| csg::subtract(tx, &self.world.hierarchy, &carvings, &cutters));
    }

    pub fn intersect(&mut self, workspace: &mut Workspace) {
        let Some(brushes) = self.brushes_to_edit(workspace) else { return };
        edit_and_select(workspace, "Intersect", |tx| Ok(vec![csg::intersect(tx, &self.world.hierarchy, &brushes)?]));
    }

    pub fn merge_brushes(&mut self, workspace: &mut Workspace) {
        let Some(brushes) = self.brushes_to_edit(workspace) else { return };
        edit_and_select(workspace, "Merge", |tx| Ok(vec![csg::merge(tx, &self.world.hierarchy, &brushes)?]));
    }

    /// The walls are as thick as the grid's step.
    pub fn hollow(&mut self, workspace: &mut Workspace) {
        let Some(mut brushes) = self.brushes_to_edit(workspace) else { return };
        brushes.retain(|brush| !brush.is_cut());
        if brushes.is_empty() {
            return workspace.window.warn("A live cut cannot be hollowed");
        }
        let label = step_label("Hollow", &workspace.tab.document, &ids_of(&brushes));
        workspace.edit(&label, |tx| csg::hollow(tx, &self.world.hierarchy, &brushes, exact(self.tools.steps.grid)));
    }

    /// Those that would not carve all that they overlap move to the end of the group that holds it.
    pub fn make_cut(&mut self, workspace: &mut Workspace) {
        let Some(brushes) = self.brushes_to_edit(workspace) else { return };
        let document = &workspace.tab.document;
        let hierarchy = &self.world.hierarchy;
        let ids = ids_of(&brushes);
        let own: FxHashSet<_> = ids.iter().copied().collect();
        let carved = self.carvings(document, &brushes, |_, id| !self.world.is_hidden(id));
        let missed = self.carvings(document, &brushes, |cut, id| {
            !self.world.is_hidden(id) && cuts_that_carve(document, hierarchy, id, [cut.id]).is_empty()
        });
        let misplaced: FxHashSet<_> = missed.iter().flat_map(|it| &it.cutters).map(|cut| cut.id).collect();
        let is_top = |id: RecordId| !hierarchy.lineage(id).skip(1).any(|above| misplaced.contains(&above));
        let moved: Vec<_> = brushes.iter().filter(|cut| misplaced.contains(&cut.id) && is_top(cut.id)).collect();
        let carved: Vec<_> = carved.iter().map(|carving| carving.brush.id).collect();
        let accepts = |group| self.world.is_touchable(group) && !hierarchy.lineage(group).any(|id| own.contains(&id));
        let group = cuts::group_around(document, hierarchy, &carved, accepts);
        edit_and_select(workspace, "Make a live cut", |tx| {
            cuts::move_to_end(tx, hierarchy, &moved, group)?;
            for id in &ids {
                cuts::set_role(tx, *id, BrushRole::Cut)?;
            }
            Ok(ids)
        });
    }

    pub fn make_solid(&mut self, workspace: &mut Workspace) {
        let Some(brushes) = self.brushes_to_edit(workspace) else { return };
        workspace.edit("Make solid", |tx| {
            for brush in &brushes {
                cuts::set_role(tx, brush.id, BrushRole::Solid)?;
            }
            Ok(())
        });
    }

    /// The selected cuts. If there are none, those that carve the selected brushes.
    fn cuts_to_apply(&self, document: &OpenDocument, selected: Vec<PlacedBrush>) -> Vec<PlacedBrush> {
        let hierarchy = &self.world.hierarchy;
        if selected.iter().any(PlacedBrush::is_cut) {
            return selected.into_iter().filter(PlacedBrush::is_cut).collect();
        }
        let cuts_of = |brush: &PlacedBrush| {
            cuts_that_carve(document, hierarchy, brush.id, self.world.cuts_overlapping(document, &brush.solid))
        };
        PlacedBrush::all(document, hierarchy, hierarchy.in_tree_order(selected.iter().flat_map(cuts_of)))
    }

    /// Carves for good, and removes the cuts.
    pub fn apply_cuts(&mut self, workspace: &mut Workspace) {
        let Some(selected) = self.brushes_to_edit(workspace) else { return };
        let document = &workspace.tab.document;
        let hierarchy = &self.world.hierarchy;
        let cuts = self.cuts_to_apply(document, selected);
        let carves = |cut: &PlacedBrush, id| !cuts_that_carve(document, hierarchy, id, [cut.id]).is_empty();
        let carvings = self.carvings(document, &cuts, carves);
        let involved = cuts.iter().chain(carvings.iter().map(|carving| &carving.brush));
        let locked = involved.map(|brush| brush.id).find(|id| self.world.is_locked(*id));
        if let Some(record) = locked.and_then(|id| document.record(id)) {
            return workspace.window.warn(format!("{} is locked, so no cut was applied", shown_name(record)));
        }
        if carvings.is_empty() {
            return workspace.window.warn("No live cut carves the selection, or is in it and carves anything");
        }
        edit_and_select(workspace, "Apply the cuts", |tx| csg::subtract(tx, hierarchy, &carvings, &cuts));
    }

    pub fn convert_blockout(&mut self, workspace: &mut Workspace) {
        let document = &workspace.tab.document;
        let mut ids = self.world.hierarchy.with_descendants(&self.world.tops);
        ids.retain(|id| self.world.is_touchable(*id) && document.record(*id).is_some_and(Record::has::<Blockout>));
        if ids.is_empty() {
            return workspace.window.warn("Select blockout that is neither hidden nor locked");
        }
        let label = step_label("Convert", document, &ids);
        workspace.edit(&label, |tx| {
            for id in &ids {
                create::convert_blockout(tx, &self.world.hierarchy, *id)?;
            }
            Ok(())
        });
    }
}
