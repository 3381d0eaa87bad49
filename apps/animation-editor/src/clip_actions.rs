//! The Clips panel's commands, with their keys.

use egui::Key;
use engine_core::assets::AssetRef;
use engine_core::model::{ClipEdit, RootMotionEdit};
use shell::keys::*;
use shell::{ActionName, Subject, Workspace, icons};

use crate::AnimationEditor;
use crate::panels::clips::menu::*;
use crate::panels::clips::{PANEL, SETTINGS_PANEL, edits, missing};

type Action = shell::Action<AnimationEditor>;

fn on_clips(
    name: ActionName,
    icon: &'static str,
    run: fn(&mut AnimationEditor, &mut Workspace, Vec<AssetRef>),
) -> Action {
    let run = move |editor: &mut AnimationEditor, workspace: &mut Workspace| {
        let clips = editor.clips.selected();
        if !clips.is_empty() {
            run(editor, workspace, clips);
        }
    };
    Action::new("Edit", name, icon, run).acting_on(Subject::Panel(PANEL)).when(|editor, _| editor.clips.has_selection())
}

/// The settings of the clip that was pointed at last.
fn edit_at_cursor(editor: &AnimationEditor, workspace: &Workspace) -> ClipEdit {
    let Some(clip) = editor.clips.cursor() else { return ClipEdit::default() };
    edits::settings_of(workspace, clip).edit_of(edits::name_of(clip))
}

fn is_in_place(editor: &AnimationEditor, workspace: &Workspace) -> bool {
    matches!(edit_at_cursor(editor, workspace).root_motion, RootMotionEdit::InPlace { .. })
}

pub fn all() -> Vec<Action> {
    vec![
        on_clips(ADD, icons::PLUS, |editor, workspace, clips| editor.canvas.add_clips(workspace, &clips)),
        on_clips(CUT, icons::SCISSORS, |editor, workspace, clips| {
            let clip = editor.clips.cursor().unwrap_or(&clips[0]).clone();
            editor.clips.start_cutting(workspace, &mut editor.player, &clip);
            workspace.window.show_panel(SETTINGS_PANEL);
        })
        .group(),
        on_clips(MIRROR, icons::FLIP_HORIZONTAL, |editor, workspace, clips| {
            let mirror = ClipEdit { mirror: true, ..ClipEdit::default() };
            let copies = edits::copy(workspace, "Mirror clips", &clips, &mirror, |label| format!("{label} mirrored"));
            editor.clips.select_when_there(copies);
        }),
        on_clips(LOOP, icons::REPEAT, |editor, workspace, clips| {
            let closes = !edit_at_cursor(editor, workspace).close_loop;
            edits::change(workspace, "Change a clip's loop", &clips, move |edit| edit.close_loop = closes);
        })
        .checked(|editor, workspace| edit_at_cursor(editor, workspace).close_loop),
        on_clips(IN_PLACE, icons::PUSH_PIN, |editor, workspace, clips| {
            let wanted = if is_in_place(editor, workspace) {
                RootMotionEdit::Keep
            } else {
                RootMotionEdit::InPlace { turn: true }
            };
            edits::change(workspace, "Change root motion", &clips, move |edit| edit.root_motion = wanted.clone());
        })
        .checked(is_in_place),
        on_clips(SETTINGS, icons::GEAR, |editor, workspace, _| {
            editor.clips.preview_cursor(&mut editor.player);
            workspace.window.show_panel(SETTINGS_PANEL);
        }),
        on_clips(DELETE, icons::TRASH, |_, workspace, mut clips| {
            clips.retain(|clip| edits::is_made(workspace, clip));
            edits::delete_made(workspace, clips);
        })
        .key(PLAIN, Key::Delete)
        .when(|editor, workspace| editor.clips.cursor().is_some_and(|clip| edits::is_made(workspace, clip)))
        .group(),
        on_clips(REVEAL, icons::FOLDER_OPEN, |editor, workspace, clips| {
            workspace.show_import_settings(editor.clips.cursor().unwrap_or(&clips[0]).id);
        }),
        Action::new("Edit", SELECT_ALL, icons::SELECTION_ALL, |editor, _| editor.clips.select_all())
            .acting_on(Subject::Panel(PANEL))
            .key(CTRL, Key::A)
            .group(),
        on_clips(DESELECT, icons::SELECTION_SLASH, |editor, _, _| editor.clips.deselect(&mut editor.player))
            .key(PLAIN, Key::Escape),
        Action::new("Graph", missing::REPLACE, icons::SWAP, |_, workspace| missing::ask_for_another(workspace))
            .when(|_, workspace| missing::selected(workspace).is_some()),
    ]
}
