//! Nudging and mirroring the selection, and the pivot that was placed by hand.

use authoring::{EditError, Transaction};
use glam::Vec3;
use shell::Workspace;
use viewport::CameraView;
use viewport::gizmo::Motion;

use super::edit::warn_of;
use crate::LevelEditor;
use crate::ops::step_label;
use crate::tools::{ToolSettings, TransformDrag, gizmo_frame};

fn nearest_axis(direction: Vec3) -> Vec3 {
    let axis = direction.abs().max_position();
    Vec3::AXES[axis] * direction[axis].signum()
}

/// The world's axes that lie nearest to the view's right, to its up arrow, and to what is left over.
///
/// The up arrow leads away over the ground, but in a flat view from the side it leads up.
fn nudge_axes(camera: &CameraView) -> [Vec3; 3] {
    let right = nearest_axis((camera.orientation * Vec3::X).with_y(0.0));
    let away = Vec3::Y.cross(right);
    let is_from_side = camera.is_orthographic() && camera.forward().y.abs() < 0.01;
    if is_from_side { [right, Vec3::Y, -away] } else { [right, away, Vec3::Y] }
}

impl LevelEditor {
    /// One undo step that transforms the selection about the gizmo's pivot, in the world's axes or the gizmo's.
    pub fn transform<R>(
        &self,
        workspace: &mut Workspace,
        verb: &str,
        follows_gizmo: bool,
        edit: impl FnOnce(&TransformDrag, &mut Transaction) -> Result<R, EditError>,
    ) -> Option<R> {
        let ids: Vec<_> = self.world.movable().collect();
        let document = &workspace.tab.document;
        let active = workspace.tab.selection.active().unwrap_or_default();
        let tools = ToolSettings { is_local: follows_gizmo && self.tools.is_local, ..self.tools };
        let frame = gizmo_frame(document, &self.world, &ids, active, &tools)?;
        let drag = TransformDrag::new(document, &self.world, &ids, active, frame, &tools);
        workspace.edit(&step_label(verb, document, &ids), |tx| edit(&drag, tx))
    }

    /// By one grid step. `direction` is in terms of the keys: X for right, Y for up and Z for Page Up.
    pub fn nudge(&mut self, workspace: &mut Workspace, direction: Vec3) {
        if !self.memory.faces.is_empty() {
            return self.nudge_texture(workspace, direction);
        }
        let pane = self.sides.iter().find(|pane| self.tools.is_split && pane.is_current).unwrap_or(&self.view);
        let [right, up, out] = nudge_axes(&pane.camera_view());
        let heading = right * direction.x + up * direction.y + out * direction.z;
        if self.has_vertices() {
            return self.nudge_vertices(workspace, heading);
        }
        let offset = heading * self.tools.steps.grid;
        let steps = self.tools.snapping(false);
        self.transform(workspace, "Nudge", false, |drag, tx| {
            let motion = Motion::Move(offset);
            drag.apply(tx, if steps.is_some() { drag.snapped(motion, steps) } else { motion })
        });
    }

    pub fn mirror(&mut self, workspace: &mut Workspace, axis: usize) {
        let distortion = self.transform(workspace, "Mirror", true, |drag, tx| drag.mirror(tx, axis));
        warn_of(workspace, distortion.unwrap_or_default());
    }

    /// A placed pivot is for the selection that it was placed for.
    pub fn drop_stale_pivot(&mut self, workspace: &Workspace) {
        let selection = &workspace.tab.selection;
        self.tools
            .placed_pivot
            .take_if(|pivot| selection.active() != Some(pivot.entity) || selection.len() != pivot.selected);
    }
}
