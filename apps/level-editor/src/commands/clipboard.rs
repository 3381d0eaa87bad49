//! Cut, copy and paste.

use std::fmt::Display;

use authoring::maps::{self, Pasted};
use engine_core::document::Document;
use engine_core::level::Hierarchy;
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::copy;

impl LevelEditor {
    pub fn copy(&mut self, workspace: &mut Workspace) {
        if self.copy_face(workspace) {
            return;
        }
        let document = &workspace.tab.document;
        let text =
            copy::to_text(document, document.instances(), &self.world.hierarchy, workspace.catalog(), &self.world.tops);
        workspace.window.ctx.copy_text(text);
    }

    /// As Valve 220 text, which TrenchBroom pastes.
    pub fn copy_as_map_text(&mut self, workspace: &mut Workspace) {
        let catalog = workspace.project.assets.catalog();
        let written = maps::copy(&workspace.tab.document, &self.world.hierarchy, catalog, &self.world.tops);
        workspace.window.ctx.copy_text(written.text);
        warn_of(workspace, &written.warnings);
    }

    pub fn cut(&mut self, workspace: &mut Workspace) {
        self.copy(workspace);
        self.delete(workspace);
    }

    pub fn paste(&mut self, workspace: &mut Workspace) {
        let Some(text) = workspace.window.take_pasted() else { return };
        if shell::inspector::paste_component(workspace, &text) || self.paste_face_text(workspace, &text) {
            return;
        }
        match maps::paste(&text, &workspace.tab.document, workspace.catalog()) {
            Some(Ok(pasted)) => return self.paste_from_map(workspace, &pasted),
            Some(Err(problem)) => return workspace.window.warn(problem),
            None => {}
        }
        let Ok(copied) = Document::parse(text.as_bytes(), "clipboard".as_ref(), workspace.tab.document.format()) else {
            return workspace.window.warn("The clipboard holds no entities or component");
        };
        let insert_later = |workspace: &mut Workspace, copied: Document| {
            let hierarchy = Hierarchy::new(&workspace.tab.document);
            insert(workspace, &hierarchy, &copied);
        };
        if !workspace.paste_from_other_project(&text, &copied.document, insert_later) {
            insert(workspace, &self.world.hierarchy, &copied.document);
        }
    }

    /// Of several faces, the last one counts, as in TrenchBroom.
    fn paste_from_map(&self, workspace: &mut Workspace, pasted: &Pasted) {
        match pasted {
            Pasted::Entities { document, warnings } => {
                insert(workspace, &self.world.hierarchy, document);
                warn_of(workspace, warnings);
            }
            Pasted::Faces(faces) => {
                if let Some(face) = faces.last() {
                    self.paste_face(workspace, face);
                }
            }
        }
    }
}

/// Shows the first, and counts the rest.
fn warn_of(workspace: &mut Workspace, warnings: &[impl Display]) {
    match warnings {
        [] => {}
        [only] => workspace.window.warn(only),
        [first, others @ ..] => workspace.window.warn(format!("{first} (and {} more)", others.len())),
    }
}

fn insert(workspace: &mut Workspace, hierarchy: &Hierarchy, copied: &Document) {
    let catalog = workspace.project.assets.catalog().clone();
    workspace.tab.document.learn_asset_paths(copied);
    let pasted = workspace.edit("Paste", |tx| copy::paste(tx, hierarchy, &catalog, copied, None));
    if let Some(ids) = pasted {
        workspace.tab.selection.set(ids);
    }
}
