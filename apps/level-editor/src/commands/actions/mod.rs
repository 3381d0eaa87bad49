//! The table of actions: each command's menu, label, icon and keys.

mod brush;
mod colliders;
pub mod declared;
mod faces;
mod navigation;
mod prefab;
mod tools;
mod transform;
mod view;

use egui::Key;
use shell::keys::*;
use shell::named;
use shell::{PlayRequest, Subject, Workspace, icons};

pub use self::tools::PIVOTS;
use super::{materials, prefabs};
use crate::ops::create;
use crate::tools::ToolSettings;
use crate::{LevelEditor, components};

type Action = shell::Action<LevelEditor>;
type Run = fn(&mut LevelEditor, &mut Workspace);

pub fn all() -> Vec<Action> {
    [
        edit(),
        declarations(),
        select(),
        creations(),
        transform::actions(),
        arrange(),
        align(),
        brush::actions(),
        faces::actions(),
        colliders::actions(),
        prefab::actions(),
        in_place(),
        tools::actions(),
        play(),
        view::actions(),
        navigation::actions(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn edit() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("Edit", label, icon, run).on_selection();
    vec![
        action(named("cut", "Cut"), icons::SCISSORS, LevelEditor::cut).key(CTRL, Key::X).group(),
        action(named("copy", "Copy"), icons::COPY, LevelEditor::copy)
            .key(CTRL, Key::C)
            .when(LevelEditor::has_selection),
        action(named("copy_as_map_text", "Copy as map text"), icons::MAP_TRIFOLD, LevelEditor::copy_as_map_text),
        action(named("paste", "Paste"), icons::CLIPBOARD, LevelEditor::paste).key(CTRL, Key::V).when(|_, _| true),
        action(named("duplicate", "Duplicate"), icons::COPY_SIMPLE, LevelEditor::duplicate).key(CTRL, Key::D),
        action(named("delete", "Delete"), icons::TRASH, LevelEditor::delete_innermost)
            .key(PLAIN, Key::Delete)
            .key(PLAIN, Key::Backspace),
        action(named("rename", "Rename"), icons::PENCIL_SIMPLE, |editor, workspace| {
            editor.outliner.start_renaming(workspace)
        })
        .key(PLAIN, Key::F2),
        action(named("group", "Group"), icons::FOLDER_SIMPLE_PLUS, LevelEditor::group).key(CTRL, Key::G).group(),
        action(named("ungroup", "Ungroup"), icons::FOLDER_SIMPLE_MINUS, LevelEditor::ungroup)
            .key(CTRL_SHIFT, Key::G)
            .when(|editor, _| editor.world.tops.iter().any(|id| editor.world.hierarchy.has_children(*id))),
        action(
            named("parent_to_active_entity", "Parent to the active entity"),
            icons::ARROW_ELBOW_DOWN_RIGHT,
            LevelEditor::parent_to_active,
        )
        .when(|_, workspace| workspace.tab.selection.len() > 1),
        action(named("move_to_top_level", "Move to the top level"), icons::ARROW_LINE_LEFT, LevelEditor::unparent)
            .when(|editor, _| editor.world.tops.iter().any(|id| editor.world.hierarchy.parent(*id).is_some())),
        action(named("move_to_layer", "Move to a layer…"), icons::STACK, LevelEditor::choose_layer).key(SHIFT, Key::L),
        action(named("extract_materials", "Extract materials"), icons::EXPORT, |editor, workspace| {
            materials::extract(workspace, &editor.selected_meshes())
        })
        .group(),
        action(named("align_to_view", "Align to the view"), icons::CROSSHAIR, LevelEditor::align_to_view)
            .key(CTRL_SHIFT, Key::F)
            .group(),
    ]
}

fn declarations() -> Vec<Action> {
    let action = |label, icon, run: Run| {
        Action::new("Edit", label, icon, run)
            .acting_on(Subject::Panel("panel.components"))
            .when(|editor, _| editor.declarations.chosen_name().is_some())
    };
    vec![
        action(named("delete_declaration", "Delete the declaration"), icons::TRASH, |editor, workspace| {
            editor.declarations.remove(workspace)
        })
        .key(PLAIN, Key::Delete),
        action(named("rename_declaration", "Rename the declaration"), icons::PENCIL_SIMPLE, |editor, _| {
            editor.declarations.start_renaming()
        })
        .key(PLAIN, Key::F2),
    ]
}

fn select() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("Select", label, icon, run);
    vec![
        action(named("select_all", "Select all"), icons::SELECTION_ALL, LevelEditor::select_all)
            .key(CTRL, Key::A)
            .acting_on(Subject::Selection),
        action(named("deselect", "Deselect"), icons::SELECTION_SLASH, LevelEditor::deselect).key(PLAIN, Key::Escape),
        action(
            named("select_all_with_same_asset", "Select all with the same asset"),
            icons::COPY_SIMPLE,
            LevelEditor::select_same,
        )
        .key(SHIFT, Key::A)
        .on_selection(),
        action(
            named("invert_selection", "Invert the selection"),
            icons::SELECTION_INVERSE,
            LevelEditor::invert_selection,
        ),
        action(named("select_parent", "Select the parent"), icons::ARROW_ELBOW_LEFT_UP, LevelEditor::select_parents)
            .key(PLAIN, Key::OpenBracket)
            .on_selection(),
        action(named("select_children", "Select the children"), icons::TREE_STRUCTURE, LevelEditor::select_children)
            .key(PLAIN, Key::CloseBracket)
            .on_selection(),
        action(named("find_entity", "Find an entity"), icons::MAGNIFYING_GLASS, |editor, workspace| {
            editor.outliner.start_searching(workspace)
        })
        .key(CTRL, Key::F),
        action(named("hide_or_show", "Hide or show"), icons::EYE_SLASH, LevelEditor::toggle_hidden)
            .key(PLAIN, Key::H)
            .on_selection()
            .group(),
        action(named("show_everything", "Show everything"), icons::EYE, LevelEditor::show_all)
            .key(SHIFT, Key::H)
            .when(|editor, _| editor.world.marks.hides_anything()),
        action(named("isolate", "Isolate"), icons::SELECTION_FOREGROUND, LevelEditor::toggle_isolated)
            .key(PLAIN, Key::I)
            .checked(|editor, _| !editor.world.marks.isolated.is_empty()),
        action(named("lock_or_unlock", "Lock or unlock"), icons::LOCK_SIMPLE, LevelEditor::toggle_locked)
            .key(PLAIN, Key::L)
            .on_selection(),
        action(named("new_layer", "New layer"), icons::STACK_PLUS, |editor, workspace| {
            editor.layers.start_new(workspace, &editor.world)
        }),
    ]
}

fn creations() -> Vec<Action> {
    let empty = |editor: &mut LevelEditor, workspace: &mut Workspace| editor.create(workspace, create::empty());
    let mut actions = vec![Action::new("Create", named("empty", "Empty"), icons::CIRCLE_DASHED, empty)];
    let mut group = None;
    for item in components::create_items() {
        let action = Action::new("Create", item.name, item.icon, move |editor, workspace| {
            let record = (item.record)(workspace);
            editor.create(workspace, create::exposed_for(&workspace.tab.document, &record));
        });
        actions.push(if group == Some(item.group) { action } else { action.group() });
        group = Some(item.group);
    }
    // A level needs only one, so this selects any that is there.
    actions.push(Action::new(
        "Create",
        named("environment", "Environment"),
        icons::CLOUD_SUN,
        LevelEditor::show_environment,
    ));
    let probe = named("reflection_probe", "Reflection probe");
    actions.push(Action::new("Create", probe, icons::SPHERE, LevelEditor::create_probe));
    actions
}

fn arrange() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("Arrange", label, icon, run).on_selection();
    // These also turn the stamp, whose assets are chosen in Assets, so they work from any panel.
    let turn = |label, icon, degrees| {
        Action::new("Arrange", label, icon, move |editor, workspace| editor.turn(workspace, degrees))
            .when(LevelEditor::can_turn)
    };
    vec![
        action(named("drop_to_floor", "Drop to the floor"), icons::ARROW_LINE_DOWN, LevelEditor::drop_to_floor)
            .key(PLAIN, Key::End),
        action(named("settle", "Settle"), icons::ARROW_FAT_LINES_DOWN, LevelEditor::settle)
            .key(SHIFT, Key::End)
            .when(|editor, workspace| !workspace.tab.selection.is_empty() && !editor.settling.is_under_way()),
        action(
            named("repeat_last_duplicate", "Repeat the last duplicate"),
            icons::DOTS_THREE_OUTLINE,
            LevelEditor::repeat,
        )
        .key(SHIFT, Key::D)
        .when(LevelEditor::can_repeat),
        turn(named("turn_quarter_left", "Turn a quarter left"), icons::ARROW_COUNTER_CLOCKWISE, 90.0)
            .key(PLAIN, Key::Q),
        turn(named("turn_quarter_right", "Turn a quarter right"), icons::ARROW_CLOCKWISE, -90.0).key(SHIFT, Key::Q),
        action(named("replace_with", "Replace with…"), icons::SWAP, LevelEditor::replace).key(SHIFT, Key::R),
    ]
}

fn align() -> Vec<Action> {
    const ALIGNS: [[shell::ActionName; 3]; 3] = [
        [
            named("align_x_least", "Align X: least"),
            named("align_x_middle", "Align X: middle"),
            named("align_x_greatest", "Align X: greatest"),
        ],
        [
            named("align_y_bottom", "Align Y: bottom"),
            named("align_y_middle", "Align Y: middle"),
            named("align_y_top", "Align Y: top"),
        ],
        [
            named("align_z_least", "Align Z: least"),
            named("align_z_middle", "Align Z: middle"),
            named("align_z_greatest", "Align Z: greatest"),
        ],
    ];
    let mut all = Vec::new();
    for (axis, (labels, spread)) in ALIGNS
        .into_iter()
        .zip([
            named("distribute_along_x", "Distribute along X"),
            named("distribute_along_y", "Distribute along Y"),
            named("distribute_along_z", "Distribute along Z"),
        ])
        .enumerate()
    {
        let glyphs = if axis == 1 {
            [icons::ALIGN_BOTTOM, icons::ALIGN_CENTER_VERTICAL, icons::ALIGN_TOP]
        } else {
            [icons::ALIGN_LEFT, icons::ALIGN_CENTER_HORIZONTAL, icons::ALIGN_RIGHT]
        };
        for (side, (label, glyph)) in labels.into_iter().zip(glyphs).enumerate() {
            let action = Action::new("Arrange", label, glyph, move |editor, workspace| {
                editor.align(workspace, axis, side as f32 / 2.0)
            })
            .acting_on(Subject::Selection)
            .when(|editor, _| editor.world.tops.len() > 1);
            all.push(if side == 0 { action.group() } else { action });
        }
        all.push(
            Action::new("Arrange", spread, icons::COLUMNS, move |editor, workspace| editor.distribute(workspace, axis))
                .acting_on(Subject::Selection)
                .when(|editor, _| editor.world.tops.len() > 2),
        );
    }
    all
}

fn in_place() -> Vec<Action> {
    vec![
        Action::new(
            "Prefab",
            named("edit_prefab_in_place", "Edit in place"),
            icons::SIGN_IN,
            LevelEditor::edit_in_place,
        )
        .acting_on(Subject::Selection)
        .when(|_, workspace| prefabs::active_instance(workspace).is_some())
        .key(SHIFT, Key::O)
        .group(),
        Action::new(
            "Prefab",
            named("leave_prefab", "Save and go back to the level"),
            icons::SIGN_OUT,
            LevelEditor::leave_prefab,
        )
        .when(|editor, _| editor.world.surroundings.level.is_some())
        .key(SHIFT, Key::Escape),
    ]
}

fn play() -> Vec<Action> {
    let play = |name, icon, modifiers, options: PlayRequest| {
        let run = move |editor: &mut LevelEditor, workspace: &mut Workspace| {
            let PlayRequest { is_from_here, is_walk_test, .. } = options;
            workspace.play(PlayRequest { is_from_here, is_walk_test, ..editor.play_request(workspace) });
        };
        Action::new("Game", name, icon, run).key(modifiers, Key::F5).while_typing()
    };
    let game = PlayRequest::default();
    let walk = PlayRequest { is_walk_test: true, ..game };
    let from_here = |options| PlayRequest { is_from_here: true, ..options };
    vec![
        play(named("play", "Play"), icons::PLAY, PLAIN, game),
        play(named("play_from_here", "Play from here"), icons::PLAY_CIRCLE, SHIFT, from_here(game)),
        play(named("walk_test", "Walk test"), icons::FOOTPRINTS, CTRL, walk),
        play(named("walk_test_from_here", "Walk test from here"), icons::FOOTPRINTS, CTRL_SHIFT, from_here(walk)),
        Action::new("Game", named("stop_game", "Stop the game"), icons::STOP_CIRCLE, |_, workspace| {
            workspace.stop_game()
        })
        .when(|_, workspace| workspace.is_game_running()),
        Action::new("Game", named("bake_level", "Bake reflection probes"), icons::OVEN, |_, workspace| {
            workspace.bake_level()
        })
        .group(),
    ]
}

/// An action that turns a setting on and off.
fn switch(
    menu: &'static str,
    label: shell::ActionName,
    icon: &'static str,
    setting: fn(&mut ToolSettings) -> &mut bool,
) -> Action {
    Action::new(menu, label, icon, move |editor, _| *setting(&mut editor.tools) ^= true).checked(move |editor, _| {
        let mut copy = editor.tools;
        *setting(&mut copy)
    })
}
