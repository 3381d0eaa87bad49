//! Showing the navigation mesh, and marking what the player must reach.

use engine_core::document::{Component, Record};
use engine_core::level::MustBeReachable;
use shell::{Workspace, icons, named};

use super::{Action, switch};
use crate::LevelEditor;
use crate::commands::edit::refuses_locked;
use crate::ops::step_label;

pub fn actions() -> Vec<Action> {
    vec![
        switch("View", named("navigation_mesh", "Navigation mesh"), icons::FOOTPRINTS, |tools| {
            &mut tools.shows_navigation
        })
        .group(),
        Action::new("View", named("clear_path", "Clear the path"), icons::X, |editor, _| {
            editor.memory.path.ends = None
        })
        .when(|editor, _| editor.memory.path.ends.is_some()),
        Action::new("Game", named("must_be_reachable", "Must be reachable"), icons::TARGET, toggle_marks)
            .on_selection()
            .checked(|_, workspace| is_active_marked(workspace))
            .group(),
    ]
}

fn is_active_marked(workspace: &Workspace) -> bool {
    let active = workspace.tab.selection.active().and_then(|id| workspace.tab.document.record(id));
    active.is_some_and(Record::has::<MustBeReachable>)
}

/// All that is selected follows the active entity.
fn toggle_marks(editor: &mut LevelEditor, workspace: &mut Workspace) {
    let ids: Vec<_> = workspace.tab.selection.ids().collect();
    if refuses_locked(workspace, &editor.world, &ids) {
        return;
    }
    let marks = !is_active_marked(workspace);
    let label = step_label(if marks { "Mark" } else { "Unmark" }, &workspace.tab.document, &ids);
    workspace.edit(&label, |tx| {
        for &id in &ids {
            if marks {
                tx.update(id, |_: &mut MustBeReachable| ())?;
            } else {
                tx.change(id, |record| record.with(MustBeReachable::NAME, None))?;
            }
        }
        Ok(())
    });
}
