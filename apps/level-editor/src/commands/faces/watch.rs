//! What follows from the user's choices: the selected faces, the material of new brushes, and the panel in front.

use engine_core::assets::AssetRef;
use shell::{Subject, Workspace};

use crate::LevelEditor;
use crate::ops::faces::{FaceMaterial, TextureFiles, is_face_material};
use crate::tools::FACES;

/// What was so at the last look, so that a change is noticed.
#[derive(Default)]
pub struct FaceWatch {
    was_tool_chosen: bool,
    had_faces: bool,
    chosen_asset: Option<AssetRef>,
}

/// The one material or texture that is selected in the asset panel.
fn chosen_material(workspace: &Workspace) -> Option<AssetRef> {
    match &workspace.project.chosen_assets()[..] {
        [only] if is_face_material(&workspace.project.index(), only) => Some(only.clone()),
        _ => None,
    }
}

impl LevelEditor {
    /// Call after the world has caught up with the level.
    pub fn follow_faces(&mut self, workspace: &mut Workspace) {
        let is_tool_chosen = self.tools.tool == Some(FACES.id);
        if !is_tool_chosen || !workspace.tab.selection.is_empty() {
            self.memory.faces.clear();
        }
        self.memory.faces.follow(&workspace.tab.document, &self.world);

        let has_faces = !self.memory.faces.is_empty();
        let was_tool_chosen = std::mem::replace(&mut self.face_watch.was_tool_chosen, is_tool_chosen);
        let had_faces = std::mem::replace(&mut self.face_watch.had_faces, has_faces);
        if (is_tool_chosen && !was_tool_chosen) || (has_faces && !had_faces) {
            workspace.window.show_panel("panel.faces");
        } else if was_tool_chosen && !is_tool_chosen {
            workspace.window.show_panel("panel.inspector");
        }
        if workspace.window.key_subject() == Subject::Files {
            let chosen = chosen_material(workspace);
            if std::mem::replace(&mut self.face_watch.chosen_asset, chosen.clone()) != chosen
                && let Some(asset) = chosen
            {
                self.memory.material =
                    FaceMaterial::read(&asset, &TextureFiles::new(workspace.project.assets.catalog()));
            }
        }
    }

    /// What the asset panel has selected, or else the material that was used last.
    pub fn material_to_apply(&self, workspace: &Workspace) -> Option<AssetRef> {
        chosen_material(workspace).or(Some(self.memory.material.asset.clone()).filter(AssetRef::is_set))
    }
}
