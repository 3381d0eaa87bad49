//! The commands of the Faces menu. They act on the selected faces, or else on every face of the selected brushes.

mod clipboard;
mod roles;
mod select;
mod watch;

use engine_core::assets::AssetRef;
use engine_core::document::{Record, RecordId};
use engine_core::level::Brush;
use engine_core::text::counted;
use glam::{Vec3, dvec2};
use shell::Workspace;

pub use self::watch::FaceWatch;
use crate::LevelEditor;
use crate::ops::faces::uv::ViewAxes;
use crate::ops::faces::{FaceId, FaceMaterial, FaceSpace, PlacedFace, TextureFiles, UvEdit, faces_of};

/// How far an arrow key moves a texture, in repeats.
pub const NUDGE: f64 = 1.0 / 16.0;
/// How far Page Up turns it, in degrees.
const TURN: f64 = 15.0;

impl LevelEditor {
    /// Whether any entity or any face is selected.
    pub fn has_selection(&self, workspace: &Workspace) -> bool {
        !workspace.tab.selection.is_empty() || !self.memory.faces.is_empty()
    }

    pub fn may_have_faces(&self, _: &Workspace) -> bool {
        !self.memory.faces.is_empty() || self.world.tops_may_have_brushes
    }

    /// The brushes of the selected faces, or else those at and below the selection.
    fn brushes_in_hand(&self, workspace: &Workspace) -> Vec<RecordId> {
        if !self.memory.faces.is_empty() {
            return self.memory.faces.brushes();
        }
        let mut ids = self.world.hierarchy.with_descendants(&self.world.tops);
        ids.retain(|id| {
            workspace.tab.document.record(*id).is_some_and(Record::has::<Brush>) && self.world.is_touchable(*id)
        });
        ids
    }

    /// The active face comes first.
    pub fn faces_in_hand(&self, workspace: &Workspace) -> Vec<FaceId> {
        if self.memory.faces.is_empty() {
            faces_of(&workspace.tab.document, self.brushes_in_hand(workspace))
        } else {
            self.memory.faces.ids()
        }
    }

    fn edit_faces(&self, workspace: &mut Workspace, label: &str, change: impl FnOnce(&mut [PlacedFace])) {
        let ids = self.faces_in_hand(workspace);
        if ids.is_empty() {
            return workspace.window.warn("Select faces or brushes first");
        }
        workspace.edit(label, |tx| self.world.face_space().edit(tx, &ids, change));
    }

    pub fn edit_uvs(&self, workspace: &mut Workspace, edit: UvEdit) {
        self.edit_faces(workspace, edit.label(), |faces| edit.apply(faces));
    }

    /// `direction` is in terms of the keys: X for right, Y for up and Z for Page Up, which turns it.
    pub fn nudge_texture(&self, workspace: &mut Workspace, direction: Vec3) {
        if direction.z != 0.0 {
            return self.edit_uvs(workspace, UvEdit::Turn { degrees: f64::from(direction.z) * TURN, pivot: None });
        }
        let Some(active) = self.memory.faces.active() else { return };
        let Some(face) = self.world.face_space().place_one(&workspace.tab.document, active) else { return };
        let pane = self.sides.iter().find(|pane| self.tools.is_split && pane.is_current).unwrap_or(&self.view);
        let camera = pane.camera_view();
        let to_face = face.center().as_vec3() - camera.position;
        let sight = if camera.is_orthographic() { camera.forward() } else { to_face.normalize_or(camera.forward()) };
        let right = sight.cross(camera.orientation * Vec3::Y).normalize_or(Vec3::X);
        let view = ViewAxes { right: right.as_dvec3(), down: sight.cross(right).as_dvec3() };
        let repeats = dvec2(direction.x.into(), (-direction.y).into()) * NUDGE;
        self.edit_uvs(workspace, UvEdit::Nudge { repeats, view: Some(view) });
    }

    /// Puts it on the faces in hand, if there are any. New brushes get it too.
    pub fn set_face_material(&mut self, workspace: &mut Workspace, asset: &AssetRef) {
        let files = TextureFiles::new(workspace.project.assets.catalog());
        self.memory.material = FaceMaterial::read(asset, &files);
        let ids = self.faces_in_hand(workspace);
        let space = FaceSpace { sizes: &files, ..self.world.face_space() };
        if !ids.is_empty() {
            let label = format!("Set the material of {}", counted(ids.len(), "face"));
            workspace.edit(&label, |tx| self.memory.material.put_on_faces(tx, space, &ids));
        }
    }

    /// If some are drawn, none will be.
    pub fn toggle_undrawn_faces(&mut self, workspace: &mut Workspace) {
        self.edit_faces(workspace, "Change which faces are drawn", |faces| {
            let undrawn = faces.iter().any(|face| !face.look.undrawn);
            for face in faces {
                face.look.undrawn = undrawn;
            }
        });
    }
}
