//! Selecting faces from those in hand.

use shell::Workspace;

use crate::LevelEditor;
use crate::ops::faces::{FaceId, PlacedFace, faces_of};
use crate::scene::faces::{coplanar_faces, faces_with_materials};
use crate::tools::FACES;

impl LevelEditor {
    /// Adds to the selected faces, whose active one stays so.
    fn select_faces(&mut self, workspace: &mut Workspace, faces: Vec<FaceId>) {
        if faces.is_empty() {
            return workspace.window.warn("Select faces or brushes first");
        }
        let active = self.memory.faces.active();
        self.tools.tool = Some(FACES.id);
        workspace.tab.selection.clear();
        self.memory.faces.add(&workspace.tab.document, faces.into_iter().chain(active));
    }

    fn placed_in_hand(&self, workspace: &Workspace) -> Vec<PlacedFace> {
        self.world.face_space().place(&workspace.tab.document, &self.faces_in_hand(workspace))
    }

    pub fn select_faces_of_brushes(&mut self, workspace: &mut Workspace) {
        let faces = faces_of(&workspace.tab.document, self.brushes_in_hand(workspace));
        self.select_faces(workspace, faces);
    }

    pub fn select_flat_surface(&mut self, workspace: &mut Workspace) {
        let faces = self.world.flat_surface(&workspace.tab.document, &self.faces_in_hand(workspace));
        self.select_faces(workspace, faces);
    }

    pub fn select_coplanar_faces(&mut self, workspace: &mut Workspace) {
        let faces = coplanar_faces(&self.world, &workspace.tab.document, &self.placed_in_hand(workspace));
        self.select_faces(workspace, faces);
    }

    pub fn select_faces_with_material(&mut self, workspace: &mut Workspace) {
        let faces = faces_with_materials(&self.world, &workspace.tab.document, &self.placed_in_hand(workspace));
        self.select_faces(workspace, faces);
    }

    pub fn select_brushes_of_faces(&mut self, workspace: &mut Workspace) {
        workspace.tab.selection.set(self.memory.faces.brushes());
        self.tools.tool = None;
    }
}
