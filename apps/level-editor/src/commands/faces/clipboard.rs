//! Copying what a face shows, and pasting it on others.

use engine_core::Reflect;
use engine_core::document::{value_from_ron, value_to_ron};
use engine_core::level::BrushFace;
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::faces::{TextureFiles, TextureSizes, wrap_onto};

/// After it, the clipboard holds a face in the world's space.
const PREFIX: &str = "Face: ";

impl LevelEditor {
    /// Returns whether a face is selected.
    pub fn copy_face(&self, workspace: &Workspace) -> bool {
        let active = self.memory.faces.active();
        let Some(face) = active.and_then(|id| self.world.face_space().place_one(&workspace.tab.document, id)) else {
            return false;
        };
        let ron = value_to_ron(&face.look.to_value(), Some(&BrushFace::schema()));
        workspace.window.ctx.copy_text(format!("{PREFIX}{ron}"));
        true
    }

    /// Returns whether `text` was a face.
    pub fn paste_face_text(&self, workspace: &mut Workspace, text: &str) -> bool {
        let value = text.strip_prefix(PREFIX).and_then(|ron| value_from_ron(ron.trim(), &BrushFace::schema()));
        let Some(face) = value.as_ref().and_then(BrushFace::from_value) else { return false };
        self.paste_face(workspace, &face);
        true
    }

    /// Wraps a face that is in the world's space onto those in hand.
    pub fn paste_face(&self, workspace: &mut Workspace, source: &BrushFace) {
        let size = TextureFiles::new(workspace.project.assets.catalog()).texture_size(&source.material);
        self.edit_faces(workspace, "Paste a face's texture", |faces| wrap_onto(source, size, faces));
    }
}
