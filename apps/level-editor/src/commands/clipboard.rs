//! Cut, copy and paste.

use engine_core::document::Document;
use engine_core::level::Hierarchy;
use shell::Workspace;

use crate::LevelEditor;
use crate::ops::copy;

impl LevelEditor {
    pub fn copy(&mut self, workspace: &mut Workspace) {
        let document = &workspace.tab.document;
        let text =
            copy::to_text(document, document.instances(), &self.world.hierarchy, workspace.catalog(), &self.world.tops);
        workspace.window.ctx.copy_text(text);
    }

    pub fn cut(&mut self, workspace: &mut Workspace) {
        self.copy(workspace);
        self.delete(workspace);
    }

    pub fn paste(&mut self, workspace: &mut Workspace) {
        let Some(text) = workspace.window.take_pasted() else { return };
        if shell::inspector::paste_component(workspace, &text) {
            return;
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
}

fn insert(workspace: &mut Workspace, hierarchy: &Hierarchy, copied: &Document) {
    let catalog = workspace.project.assets.catalog().clone();
    workspace.tab.document.learn_asset_paths(copied);
    let pasted = workspace.edit("Paste", |tx| copy::paste(tx, hierarchy, &catalog, copied, None));
    if let Some(ids) = pasted {
        workspace.tab.selection.set(ids);
    }
}
