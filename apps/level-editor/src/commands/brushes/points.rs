//! The commands on clip points and vertices, and what Delete, Esc and the arrows do to them.

use engine_core::solids::Error;
use glam::{DVec3, Vec3};
use shell::Workspace;

use super::edit_and_select;
use crate::LevelEditor;
use crate::ops::brushes::clip::{Clip, Kept};
use crate::ops::brushes::vertices::{self, VertexSet};
use crate::ops::brushes::{PlacedBrush, Reshaped, refusal, write_all};
use crate::ops::{exact, rounded_to};
use crate::tools::brush::VERTICES;

impl LevelEditor {
    pub fn apply_clip(&mut self, workspace: &mut Workspace) {
        let Some(brushes) = self.brushes_to_edit(workspace) else { return };
        match Clip::plan(&brushes, &self.memory.clip_points, self.tools.brush.kept) {
            Ok(Some(clip)) => {
                edit_and_select(workspace, "Clip", |tx| clip.apply(tx, &self.world.hierarchy));
                self.memory.clip_points.clear();
            }
            Ok(None) => workspace.window.warn("The plane passes through none of the selected brushes"),
            Err(error) => workspace.window.warn(refusal(error)),
        }
    }

    pub fn switch_clip_side(&mut self, _: &mut Workspace) {
        self.tools.brush.kept = Kept::ALL[(self.tools.brush.kept as usize + 1) % Kept::ALL.len()];
    }

    pub fn has_vertices(&self) -> bool {
        self.tools.tool == Some(VERTICES.id) && !self.memory.vertices.is_empty()
    }

    /// Returns whether it was done.
    fn reshape(
        &self,
        workspace: &mut Workspace,
        label: &str,
        reshape: impl FnOnce(&[PlacedBrush]) -> Result<Reshaped, Error>,
    ) -> bool {
        let Some(brushes) = self.brushes_to_edit(workspace) else { return false };
        workspace.edit(label, |tx| write_all(tx, &reshape(&brushes).map_err(refusal)?)).is_some()
    }

    /// They stay selected.
    fn move_vertices(&mut self, workspace: &mut Workspace, label: &str, to: impl Fn(DVec3) -> DVec3) {
        if self.reshape(workspace, label, |brushes| vertices::moved(brushes, &self.memory.vertices, &to)) {
            self.memory.vertices = self.memory.vertices.mapped(to);
        }
    }

    pub fn nudge_vertices(&mut self, workspace: &mut Workspace, direction: Vec3) {
        let offset = direction.as_dvec3() * exact(self.tools.steps.grid);
        self.move_vertices(workspace, "Nudge vertices", |place| place + offset);
    }

    /// At the one that was selected last.
    pub fn weld_vertices(&mut self, workspace: &mut Workspace) {
        if let Some(&last) = self.memory.vertices.places().last() {
            self.move_vertices(workspace, "Weld vertices", |_| last);
        }
    }

    /// The selected vertices, or else all those of the selected brushes.
    pub fn snap_vertices_to_grid(&mut self, workspace: &mut Workspace) {
        const LABEL: &str = "Snap vertices to the grid";
        let grid = exact(self.tools.steps.grid);
        let on_grid = |place: DVec3| place.map(|metres| rounded_to(metres, grid));
        if self.has_vertices() {
            return self.move_vertices(workspace, LABEL, on_grid);
        }
        self.reshape(workspace, LABEL, |brushes| vertices::moved(brushes, &VertexSet::of_brushes(brushes), on_grid));
    }

    /// The last clip point or the selected vertices, and only with neither the selected entities.
    pub fn delete_innermost(&mut self, workspace: &mut Workspace) {
        if self.has_vertices() {
            self.reshape(workspace, "Delete vertices", |brushes| vertices::without(brushes, &self.memory.vertices));
        } else if self.memory.clip_points.pop().is_none() {
            self.delete(workspace);
        }
    }

    /// Lets go of the last clip point or the selected vertices. Returns whether there were any.
    pub fn deselect_points(&mut self) -> bool {
        let had_vertices = self.has_vertices();
        self.memory.vertices = VertexSet::default();
        had_vertices || self.memory.clip_points.pop().is_some()
    }
}
