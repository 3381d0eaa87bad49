//! The commands in the menus and the palette, with their keys.

use egui::Key;
use engine_core::animation::components::*;
use engine_core::document::Component;
use shell::keys::*;
use shell::named;
use shell::{Subject, Workspace, icons};

use crate::ops::NodeKind;
use crate::player::TICK;
use crate::replacing::EMPTY_STATE;
use crate::{AnimationEditor, ops};

type Action = shell::Action<AnimationEditor>;
type Run = fn(&mut AnimationEditor, &mut Workspace);

/// Each with the state's first name, an icon, and the node that it plays.
pub const NEW_STATES: [(shell::ActionName, &str, &str, Option<NodeKind>); 7] = [
    (named("add_empty_state", "Add an empty state"), EMPTY_STATE, icons::RECTANGLE, None),
    (named("add_1d_blendspace", "Add a 1D blendspace"), "Blend", icons::LINE_SEGMENT, space(SpaceKind::Line)),
    (named("add_2d_blendspace", "Add a 2D blendspace"), "Blend", icons::POLYGON, space(SpaceKind::Triangulated)),
    (
        named("add_directional_blendspace", "Add a directional blendspace"),
        "Move",
        icons::COMPASS,
        space(SpaceKind::Polar),
    ),
    (named("add_random_picker", "Add a random picker"), "Random", icons::SHUFFLE, Some(NodeKind::RandomPicker)),
    (
        named("add_sequence_picker", "Add a sequence picker"),
        "Sequence",
        icons::LIST_NUMBERS,
        Some(NodeKind::SequencePicker),
    ),
    (named("add_nested_machine", "Add a nested machine"), "Machine", icons::GRAPH, None),
];

const fn space(kind: SpaceKind) -> Option<NodeKind> {
    Some(NodeKind::Space(kind))
}

pub const NEW_PARAMETERS: [(shell::ActionName, &str, ParameterKind); 5] = [
    (named("add_float", "Add a float"), "float", ParameterKind::Float { initial: 0.0 }),
    (named("add_int", "Add an int"), "int", ParameterKind::Int { initial: 0 }),
    (named("add_bool", "Add a bool"), "bool", ParameterKind::Bool { initial: false }),
    (named("add_trigger", "Add a trigger"), "trigger", ParameterKind::Trigger { buffer: 0.0 }),
    (
        named("add_vector", "Add a vector"),
        "vector",
        ParameterKind::Vector { initial: glam::Vec3::new(0.0, 1.0, 0.5), space: VectorSpace::Model },
    ),
];

/// These act on the whole character.
pub const NEW_MODIFIERS: [(shell::ActionName, NodeKind); 4] = [
    (named("add_feet_on_ground", "Add feet on ground"), NodeKind::GroundFeet),
    (named("add_two_bone_ik", "Add two-bone IK"), NodeKind::TwoBoneIk),
    (named("add_look_at", "Add look-at"), NodeKind::LookAt),
    (named("add_springs", "Add springs"), NodeKind::Springs),
];

pub const DELETE_CUE: shell::ActionName = named("delete_event_or_marker", "Delete from the timeline");
pub const RENAME_CUE: shell::ActionName = named("rename_event_or_marker", "Rename in the timeline");

pub fn parameter_icon(kind: ParameterKind) -> &'static str {
    match kind {
        ParameterKind::Float { .. } => icons::WAVE_SINE,
        ParameterKind::Int { .. } => icons::HASH,
        ParameterKind::Bool { .. } => icons::TOGGLE_RIGHT,
        ParameterKind::Trigger { .. } => icons::LIGHTNING,
        ParameterKind::Vector { .. } => icons::CROSSHAIR,
    }
}

fn in_machine(editor: &AnimationEditor, workspace: &Workspace) -> bool {
    workspace.tab.document.component::<Machine>(editor.canvas.open).is_some()
}

fn active_is<T: Component>(workspace: &Workspace) -> bool {
    workspace.tab.selection.active().is_some_and(|id| workspace.tab.document.component::<T>(id).is_some())
}

pub fn all() -> Vec<Action> {
    [edit(), cues(), additions(), graph(), nesting(), play()].into_iter().flatten().collect()
}

/// Whether the active record is a layer, a parameter or a modifier of the whole character.
fn is_in_a_list(workspace: &Workspace) -> bool {
    let record = workspace.tab.selection.active().and_then(|id| workspace.tab.document.record(id));
    let is_modifier = record.is_some_and(|record| record.parent().is_none() && NodeKind::of(record).is_some());
    is_modifier || active_is::<Layer>(workspace) || active_is::<Parameter>(workspace)
}

fn is_ordered(_: &AnimationEditor, workspace: &Workspace) -> bool {
    active_is::<Transition>(workspace) || active_is::<PickerClip>(workspace) || is_in_a_list(workspace)
}

fn has_name(_: &AnimationEditor, workspace: &Workspace) -> bool {
    active_is::<State>(workspace) || is_in_a_list(workspace)
}

fn edit() -> Vec<Action> {
    let action = |label, icon, run: Run| {
        Action::new("Edit", label, icon, run)
            .acting_on(Subject::Selection)
            .when(|editor, workspace| !editor.selected(workspace).is_empty())
    };
    vec![
        action(named("cut", "Cut"), icons::SCISSORS, |editor, workspace| {
            editor.copy(workspace);
            editor.delete(workspace);
        })
        .key(CTRL, Key::X)
        .group(),
        action(named("copy", "Copy"), icons::COPY, AnimationEditor::copy).key(CTRL, Key::C),
        action(named("paste", "Paste"), icons::CLIPBOARD, AnimationEditor::paste).key(CTRL, Key::V).when(|_, _| true),
        action(named("duplicate", "Duplicate"), icons::COPY_SIMPLE, AnimationEditor::duplicate).key(CTRL, Key::D),
        action(named("delete", "Delete"), icons::TRASH, AnimationEditor::delete).key(PLAIN, Key::Delete),
        action(named("rename", "Rename"), icons::PENCIL_SIMPLE, |editor, workspace| {
            editor.canvas.rename(workspace, workspace.tab.selection.active().unwrap_or_default())
        })
        .key(PLAIN, Key::F2)
        .when(has_name),
        action(named("move_earlier", "Move earlier"), icons::ARROW_UP, |editor, workspace| {
            editor.reorder(workspace, true)
        })
        .key(PLAIN, Key::OpenBracket)
        .when(is_ordered)
        .group(),
        action(named("move_later", "Move later"), icons::ARROW_DOWN, |editor, workspace| {
            editor.reorder(workspace, false)
        })
        .key(PLAIN, Key::CloseBracket)
        .when(is_ordered),
        action(named("select_all", "Select all"), icons::SELECTION_ALL, |editor, workspace| {
            workspace.tab.selection.set(editor.rig.hierarchy.children(Some(editor.canvas.open)))
        })
        .key(CTRL, Key::A)
        .when(|_, _| true)
        .group(),
        action(named("deselect", "Deselect"), icons::SELECTION_SLASH, |_, workspace| workspace.tab.selection.clear())
            .key(PLAIN, Key::Escape)
            .on_selection(),
    ]
}

fn cues() -> Vec<Action> {
    let action = |label, icon, run: Run| {
        Action::new("Edit", label, icon, run)
            .acting_on(Subject::Panel("panel.timeline"))
            .when(|editor, workspace| editor.timeline.has_choice(workspace))
    };
    vec![
        action(DELETE_CUE, icons::TRASH, |editor, workspace| editor.timeline.delete(workspace)).key(PLAIN, Key::Delete),
        action(RENAME_CUE, icons::PENCIL_SIMPLE, |editor, workspace| editor.timeline.start_renaming(workspace))
            .key(PLAIN, Key::F2),
    ]
}

fn additions() -> Vec<Action> {
    let states = NEW_STATES.map(|(label, name, icon, motion)| {
        Action::new("Graph", label, icon, move |editor, workspace| {
            editor.add_state(workspace, name, motion, name == "Machine")
        })
        .when(in_machine)
    });
    let parameters = NEW_PARAMETERS.map(|(called, name, kind)| {
        let action = Action::new("Graph", called, parameter_icon(kind), move |editor, workspace| {
            editor.add_top(workspace, called.label, ops::with(&Parameter { kind }).with_name(name))
        });
        if name == "float" { action.group() } else { action }
    });
    let modifiers = NEW_MODIFIERS.map(|(called, kind)| {
        let action = Action::new("Graph", called, kind.icon(), move |editor, workspace| {
            editor.add_modifier(workspace, called.label, kind)
        });
        if kind == NodeKind::GroundFeet { action.group() } else { action }
    });
    states.into_iter().chain(parameters).chain(modifiers).collect()
}

fn nesting() -> Vec<Action> {
    let action = |label, icon, run: Run| {
        Action::new("Graph", label, icon, run).acting_on(Subject::Selection).when(AnimationEditor::has_states_selected)
    };
    vec![
        action(named("group_into_machine", "Group into a machine"), icons::BOUNDING_BOX, AnimationEditor::group)
            .key(CTRL, Key::G)
            .group(),
        action(named("move_into_machine", "Move into a machine…"), icons::FOLDER_PLUS, AnimationEditor::move_in),
        action(named("move_out_of_machine", "Move out of this machine"), icons::SIGN_OUT, AnimationEditor::move_out)
            .key(CTRL_SHIFT, Key::G)
            .when(|editor, workspace| {
                editor.has_states_selected(workspace) && editor.rig.hierarchy.parent(editor.canvas.open).is_some()
            }),
    ]
}

fn graph() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("Graph", label, icon, run);
    vec![
        action(named("add_layer", "Add a layer"), icons::STACK, |editor, workspace| {
            editor.add_top(
                workspace,
                "Add a layer",
                ops::with(&Layer::default()).with_component(&Machine::default()).with_name("Layer"),
            );
        }),
        action(named("make_it_entry", "Make it the entry"), icons::SIGN_IN, AnimationEditor::make_entry)
            .acting_on(Subject::Selection)
            .when(|editor, workspace| {
                active_is::<State>(workspace)
                    && workspace.tab.selection.active().and_then(|id| editor.rig.hierarchy.parent(id))
                        == Some(editor.canvas.open)
            })
            .group(),
        action(named("arrange_states", "Arrange the states"), icons::TREE_STRUCTURE, |editor, workspace| {
            workspace.edit("Arrange the states", |tx| ops::arrange(tx, &editor.rig.hierarchy, editor.canvas.open));
            editor.canvas.frame();
        })
        .key(PLAIN, Key::L)
        .when(in_machine),
        action(named("frame_graph", "Frame the graph"), icons::FRAME_CORNERS, |editor, _| editor.canvas.frame())
            .key(PLAIN, Key::F),
        action(named("go_inside", "Go inside"), icons::ARROW_ELBOW_DOWN_RIGHT, |editor, workspace| {
            editor.canvas.enter(workspace, workspace.tab.selection.active().unwrap_or_default())
        })
        .key(PLAIN, Key::Enter)
        .acting_on(Subject::Selection)
        .when(|_, workspace| {
            let holder = workspace.tab.selection.active().and_then(|id| ops::Holder::of(&workspace.tab.document, id));
            holder.is_some() && !active_is::<Layer>(workspace)
        }),
        action(named("go_outside", "Go outside"), icons::ARROW_ELBOW_LEFT_UP, |editor, workspace| {
            editor.canvas.leave(workspace, &editor.rig)
        })
        .key(PLAIN, Key::Backspace)
        .when(|editor, _| editor.rig.hierarchy.parent(editor.canvas.open).is_some()),
    ]
}

fn preview_state() -> Action {
    Action::new(
        "Play",
        named("jump_to_state", "Jump to this state"),
        icons::PLAY_CIRCLE,
        AnimationEditor::preview_state,
    )
    .key(PLAIN, Key::P)
    .when(|editor, workspace| editor.state_in_hand(workspace).is_some())
}

fn play() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("Play", label, icon, run);
    vec![
        action(named("play_or_pause", "Play or pause"), icons::PLAY_PAUSE, |editor, _| {
            editor.player.is_playing ^= true
        })
        .key(PLAIN, Key::Space)
        .checked(|editor, _| editor.player.is_playing),
        action(named("step_back", "Step back"), icons::CARET_LEFT, |editor, _| editor.step_back())
            .key(PLAIN, Key::Comma),
        action(named("step_on", "Step on"), icons::CARET_RIGHT, |editor, _| {
            editor.player.is_playing = false;
            editor.player.step(TICK);
        })
        .key(PLAIN, Key::Period),
        action(named("previous_transition", "Previous transition or trigger"), icons::SKIP_BACK, |editor, _| {
            editor.seek_transition(true)
        })
        .key(PLAIN, Key::PageUp),
        action(named("next_transition", "Next transition or trigger"), icons::SKIP_FORWARD, |editor, _| {
            editor.seek_transition(false)
        })
        .key(PLAIN, Key::PageDown),
        action(named("back_to_present", "Back to the present"), icons::FAST_FORWARD, |editor, _| {
            editor.player.go_live()
        })
        .key(PLAIN, Key::End)
        .when(|editor, _| editor.player.is_rewound() || editor.player.is_staged() || editor.player.solo.is_some()),
        preview_state(),
        action(named("start_over", "Start over"), icons::ARROW_COUNTER_CLOCKWISE, |editor, _| editor.player.restart())
            .key(PLAIN, Key::Home),
        action(named("skeleton", "Skeleton"), icons::BONE, |editor, _| editor.view.shows_skeleton ^= true)
            .key(PLAIN, Key::B)
            .checked(|editor, _| editor.view.shows_skeleton)
            .group(),
        action(named("open_trace", "Open a trace…"), icons::FILE_MAGNIFYING_GLASS, |editor, workspace| {
            let slot = editor.player.trace_to_open.clone();
            workspace.pick_file("Open a trace", &[".trace.ron"], move |_, file| *slot.borrow_mut() = Some(file));
        }),
    ]
}
