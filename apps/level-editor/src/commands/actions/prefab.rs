//! The Prefab menu.

use egui::Key;
use engine_core::document::RecordId;
use engine_core::level::Override;
use shell::keys::*;
use shell::{Subject, Workspace, icons, named};

use super::{Action, Run};
use crate::LevelEditor;
use crate::commands::prefabs;

pub fn actions() -> Vec<Action> {
    let action = |label, icon, run: Run| {
        Action::new("Prefab", label, icon, run)
            .acting_on(Subject::Selection)
            .when(|_, workspace| prefabs::active_instance(workspace).is_some())
    };
    let on_overrides = |label, icon, run: fn(&mut Workspace, RecordId, Vec<Override>)| {
        Action::new("Prefab", label, icon, move |_, workspace| {
            if let Some((instance, overrides)) = prefabs::active_overrides(workspace) {
                run(workspace, instance, overrides);
            }
        })
        .acting_on(Subject::Selection)
        .when(|_, workspace| prefabs::active_overrides(workspace).is_some_and(|(_, all)| !all.is_empty()))
    };
    vec![
        action(named("make_prefab", "Make a prefab"), icons::PACKAGE, LevelEditor::make_prefab)
            .key(PLAIN, Key::P)
            .on_selection(),
        action(named("make_variant", "Make a variant"), icons::GIT_FORK, LevelEditor::make_variant),
        action(named("open_prefab", "Open the prefab"), icons::ARROW_SQUARE_OUT, |_, workspace| {
            prefabs::open_active(workspace)
        })
        .key(PLAIN, Key::O),
        action(named("unpack", "Unpack"), icons::BOX_ARROW_UP, LevelEditor::unpack).key(SHIFT, Key::P).on_selection(),
        on_overrides(named("revert_overrides", "Revert the overrides"), icons::ARROW_U_UP_LEFT, prefabs::revert)
            .group(),
        on_overrides(named("apply_overrides", "Apply the overrides"), icons::UPLOAD_SIMPLE, prefabs::apply),
    ]
}
