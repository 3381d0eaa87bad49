use egui::Key;
use engine_core::document::Record;
use engine_core::level::BlockoutShape;
use engine_core::model::Shape;
use glam::Vec3;
use shell::keys::*;
use shell::{Subject, icons};
use viewport::gizmo::Mode;

use crate::ops::create;
use crate::tools::{Pivot, Tool, ToolSettings};
use crate::{LevelEditor, prefabs};

type Action = shell::Action<LevelEditor>;

pub const PIVOTS: [(Pivot, &str, &str); 4] = [
    (Pivot::Median, "Pivot: median", icons::CROSSHAIR_SIMPLE),
    (Pivot::BoundsCenter, "Pivot: bounds centre", icons::BOUNDING_BOX),
    (Pivot::Active, "Pivot: active object", icons::TARGET),
    (Pivot::Individual, "Pivot: individual origins", icons::CIRCLES_THREE),
];

pub fn all() -> Vec<Action> {
    [
        edit(),
        declarations(),
        select(),
        creations(),
        arrange(),
        prefab(),
        tools(),
        play(),
        view(),
        shell::view_mode_actions(|it: &LevelEditor| it.tools.view_mode, |it, mode| it.tools.view_mode = mode).into(),
    ]
    .into_iter()
    .flatten()
    .collect()
}

fn edit() -> Vec<Action> {
    let action = |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| {
        Action::new("Edit", label, icon, run).on_selection()
    };
    vec![
        action("Cut", icons::SCISSORS, LevelEditor::cut).key(CTRL, Key::X).group(),
        action("Copy", icons::COPY, LevelEditor::copy).key(CTRL, Key::C),
        action("Paste", icons::CLIPBOARD, LevelEditor::paste).key(CTRL, Key::V).when(|_, _| true),
        action("Duplicate", icons::COPY_SIMPLE, LevelEditor::duplicate).key(CTRL, Key::D),
        action("Delete", icons::TRASH, LevelEditor::delete).key(PLAIN, Key::Delete).key(PLAIN, Key::Backspace),
        action("Rename", icons::PENCIL_SIMPLE, |editor, workspace| editor.outliner.start_renaming(workspace))
            .key(PLAIN, Key::F2),
        action("Group", icons::FOLDER_SIMPLE_PLUS, LevelEditor::group).key(CTRL, Key::G).group(),
        action("Ungroup", icons::FOLDER_SIMPLE_MINUS, LevelEditor::ungroup)
            .key(CTRL_SHIFT, Key::G)
            .when(|editor, _| editor.world.tops.iter().any(|id| editor.world.hierarchy.has_children(*id))),
        action("Parent to the active entity", icons::ARROW_ELBOW_DOWN_RIGHT, LevelEditor::parent_to_active)
            .when(|_, workspace| workspace.selection.len() > 1),
        action("Move to the top level", icons::ARROW_LINE_LEFT, LevelEditor::unparent)
            .when(|editor, _| editor.world.tops.iter().any(|id| editor.world.hierarchy.parent(*id).is_some())),
        action("Extract materials", icons::EXPORT, |editor, workspace| {
            crate::materials::extract(workspace, &editor.world, &editor.selected_meshes(), None)
        })
        .group(),
        action("Align to the view", icons::CROSSHAIR, LevelEditor::align_to_view).key(CTRL_SHIFT, Key::F).group(),
    ]
}

fn declarations() -> Vec<Action> {
    let action = |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| {
        Action::new("Edit", label, icon, run)
            .acting_on(Subject::Panel("Components"))
            .when(|editor, _| editor.components.chosen_name().is_some())
    };
    vec![
        action("Delete the declaration", icons::TRASH, |editor, workspace| editor.components.remove(workspace))
            .key(PLAIN, Key::Delete),
        action("Rename the declaration", icons::PENCIL_SIMPLE, |editor, _| editor.components.start_renaming())
            .key(PLAIN, Key::F2),
    ]
}

fn select() -> Vec<Action> {
    let action =
        |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| Action::new("Select", label, icon, run);
    vec![
        action("Select all", icons::SELECTION_ALL, LevelEditor::select_all)
            .key(CTRL, Key::A)
            .acting_on(Subject::Selection),
        action("Deselect", icons::SELECTION_SLASH, |editor, workspace| {
            if std::mem::take(&mut editor.tools.tool) == Tool::Select {
                workspace.selection.clear()
            }
        })
        .key(PLAIN, Key::Escape),
        action("Select all with the same asset", icons::COPY_SIMPLE, LevelEditor::select_same)
            .key(SHIFT, Key::A)
            .on_selection(),
        action("Invert the selection", icons::SELECTION_INVERSE, LevelEditor::invert_selection),
        action("Select the parent", icons::ARROW_ELBOW_LEFT_UP, |editor, workspace| {
            editor.select_relatives(workspace, true)
        })
        .key(PLAIN, Key::OpenBracket)
        .on_selection(),
        action("Select the children", icons::TREE_STRUCTURE, |editor, workspace| {
            editor.select_relatives(workspace, false)
        })
        .key(PLAIN, Key::CloseBracket)
        .on_selection(),
        action("Find an entity", icons::MAGNIFYING_GLASS, |editor, workspace| {
            editor.outliner.start_searching(workspace)
        })
        .key(CTRL, Key::F),
        action("Hide or show", icons::EYE_SLASH, LevelEditor::toggle_hidden).key(PLAIN, Key::H).on_selection().group(),
        action("Show everything", icons::EYE, LevelEditor::show_all)
            .key(SHIFT, Key::H)
            .when(|editor, _| !editor.world.marks.hidden.is_empty() || !editor.world.marks.isolated.is_empty()),
        action("Isolate", icons::SELECTION_FOREGROUND, |editor, _| {
            let tops = editor.world.tops.clone();
            editor.world.isolate(if editor.world.marks.isolated.is_empty() { &tops } else { &[] });
        })
        .key(PLAIN, Key::I)
        .checked(|editor, _| !editor.world.marks.isolated.is_empty()),
        action("Lock or unlock", icons::LOCK_SIMPLE, LevelEditor::toggle_locked).key(PLAIN, Key::L).on_selection(),
    ]
}

fn creations() -> Vec<Action> {
    let action = |label, icon, record: Record| {
        Action::new("Create", label, icon, move |editor, workspace| {
            editor.create(workspace, create::exposed_for(&workspace.document, &record))
        })
    };
    let shape = |label, icon, shape| action(label, icon, create::shape(label, shape));
    vec![
        action("Empty", icons::CIRCLE_DASHED, create::empty()),
        shape("Cube", icons::CUBE, Shape::Cube).group(),
        shape("Sphere", icons::SPHERE, Shape::Sphere),
        shape("Plane", icons::PARALLELOGRAM, Shape::Plane),
        shape("Cylinder", icons::CYLINDER, Shape::Cylinder),
        shape("Ramp", icons::TRIANGLE, Shape::Ramp),
        action("Sun", icons::SUN, create::sun()).group(),
        action("Point light", icons::LIGHTBULB, create::point_light()),
        action("Spot light", icons::FLASHLIGHT, create::spot_light()),
        action("Camera", icons::VIDEO_CAMERA, create::camera()).group(),
        action("Particles", icons::SPARKLE, create::particles()),
        action("Fire", icons::FIRE, create::fire()),
        action("Smoke", icons::CLOUD, create::smoke()),
        Action::new("Create", "Text", icons::TEXT_T, |editor, workspace| {
            let font = workspace
                .catalog()
                .entries()
                .find(|entry| entry.kind == engine_core::assets::AssetKind::Font)
                .map(|entry| entry.id);
            if font.is_none() {
                workspace.warn("Text needs a font. Make one with Assets › New font");
            }
            editor.create(workspace, create::text(font.unwrap_or_default().into()));
        }),
        Action::new("Create", "Environment", icons::CLOUD_SUN, LevelEditor::show_environment),
    ]
}

fn arrange() -> Vec<Action> {
    const ALIGNS: [[&str; 3]; 3] = [
        ["Align X: least", "Align X: middle", "Align X: greatest"],
        ["Align Y: bottom", "Align Y: middle", "Align Y: top"],
        ["Align Z: least", "Align Z: middle", "Align Z: greatest"],
    ];
    let action = |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| {
        Action::new("Arrange", label, icon, run).on_selection()
    };
    // These also turn the stamp, whose assets are chosen in Assets, so they work from any panel.
    let turn = |label, icon, degrees| {
        Action::new("Arrange", label, icon, move |editor, workspace| editor.turn(workspace, degrees))
            .when(LevelEditor::can_turn)
    };
    let mut all = vec![
        action("Drop to the floor", icons::ARROW_LINE_DOWN, LevelEditor::drop_to_floor).key(PLAIN, Key::End),
        action("Repeat the last duplicate", icons::DOTS_THREE_OUTLINE, LevelEditor::repeat)
            .key(SHIFT, Key::D)
            .when(LevelEditor::can_repeat),
        turn("Turn a quarter left", icons::ARROW_COUNTER_CLOCKWISE, 90.0).key(PLAIN, Key::Q),
        turn("Turn a quarter right", icons::ARROW_CLOCKWISE, -90.0).key(SHIFT, Key::Q),
        action("Replace with…", icons::SWAP, LevelEditor::replace).key(SHIFT, Key::R),
    ];
    for (axis, (labels, spread)) in
        ALIGNS.into_iter().zip(["Distribute along X", "Distribute along Y", "Distribute along Z"]).enumerate()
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

fn prefab() -> Vec<Action> {
    let action = |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| {
        Action::new("Prefab", label, icon, run)
            .acting_on(Subject::Selection)
            .when(|_, workspace| prefabs::active_instance(workspace).is_some())
    };
    let settle = |label, icon, applies| {
        Action::new("Prefab", label, icon, move |_, workspace| {
            prefabs::active_overrides(workspace)
                .into_iter()
                .for_each(|(instance, all)| prefabs::settle(workspace, instance, all, applies))
        })
        .acting_on(Subject::Selection)
        .when(|_, workspace| prefabs::active_overrides(workspace).is_some_and(|(_, all)| !all.is_empty()))
    };
    vec![
        action("Make a prefab", icons::PACKAGE, LevelEditor::make_prefab).key(PLAIN, Key::P).on_selection(),
        action("Open the prefab", icons::ARROW_SQUARE_OUT, |_, workspace| {
            prefabs::active_instance(workspace)
                .and_then(|(_, it)| workspace.catalog().file(it.level.id))
                .into_iter()
                .for_each(|file| workspace.open(file))
        })
        .key(PLAIN, Key::O),
        action("Unpack", icons::BOX_ARROW_UP, LevelEditor::unpack).key(SHIFT, Key::P).on_selection(),
        settle("Revert the overrides", icons::ARROW_U_UP_LEFT, false).group(),
        settle("Apply the overrides", icons::UPLOAD_SIMPLE, true),
    ]
}

fn play() -> Vec<Action> {
    let from_here = |editor: &mut LevelEditor, workspace: &mut shell::Workspace| {
        let (at, (yaw, pitch, _)) =
            (editor.view.camera_view().position, editor.view.camera_view().orientation.to_euler(glam::EulerRot::YXZ));
        workspace.play(vec![format!("--from={},{},{},{},{}", at.x, at.y, at.z, yaw.to_degrees(), pitch.to_degrees())]);
    };
    vec![
        Action::new("Game", "Play", icons::PLAY, |_, workspace| workspace.play(Vec::new()))
            .key(PLAIN, Key::F5)
            .while_typing(),
        Action::new("Game", "Play from here", icons::PLAY_CIRCLE, from_here).key(SHIFT, Key::F5).while_typing(),
    ]
}

fn switch(
    menu: &'static str,
    label: &'static str,
    icon: &'static str,
    setting: fn(&mut ToolSettings) -> &mut bool,
) -> Action {
    Action::new(menu, label, icon, move |editor, _| *setting(&mut editor.tools) ^= true)
        .checked(move |editor, _| *setting(&mut { editor.tools }))
}

fn tools() -> Vec<Action> {
    let mode = |label, icon, mode, key| {
        Action::new("Tools", label, icon, move |editor, _| {
            (editor.tools.mode, editor.tools.tool) = (mode, Tool::Select)
        })
        .checked(move |editor, _| (editor.tools.mode, editor.tools.tool) == (mode, Tool::Select))
        .key(PLAIN, key)
    };
    let tool = |label, icon, tool| {
        Action::new("Tools", label, icon, move |editor, _| {
            editor.tools.tool = if editor.tools.tool == tool { Tool::Select } else { tool }
        })
        .checked(move |editor, _| editor.tools.tool == tool)
    };
    let pivots = PIVOTS.map(|(pivot, label, icon)| {
        let action = Action::new("Tools", label, icon, move |editor, _| editor.tools.pivot = pivot);
        if pivot == Pivot::Median { action.group() } else { action }
            .checked(move |editor, _| editor.tools.pivot == pivot)
    });
    let modes = [
        mode("Move", icons::ARROWS_OUT_CARDINAL, Mode::Move, Key::W),
        mode("Rotate", icons::ARROW_CLOCKWISE, Mode::Rotate, Key::E),
        mode("Scale", icons::RESIZE, Mode::Scale, Key::R),
        tool("Draw a box", icons::WALL, Tool::Blockout(BlockoutShape::Box)).key(PLAIN, Key::B).group(),
        tool("Draw a ramp", icons::TRIANGLE, Tool::Blockout(BlockoutShape::Ramp)).key(SHIFT, Key::B),
        tool("Draw stairs", icons::STAIRS, Tool::Blockout(BlockoutShape::Stairs { rise: 0.2 })).key(PLAIN, Key::N),
        tool("Stamp", icons::STAMP, Tool::Stamp).key(PLAIN, Key::T),
        tool("Ruler", icons::RULER, Tool::Ruler).key(PLAIN, Key::M),
        switch("Tools", "Local axes", icons::CUBE_FOCUS, |tools| &mut tools.is_local).key(PLAIN, Key::X).group(),
        switch("Tools", "Snap", icons::MAGNET, |tools| &mut tools.snaps).key(PLAIN, Key::Y),
        switch("Tools", "Snap to surfaces", icons::ARROW_LINE_DOWN, |tools| &mut tools.snaps_to_surfaces)
            .key(PLAIN, Key::U),
        switch("Tools", "Follow the normal", icons::ANGLE, |tools| &mut tools.follows_normal).key(SHIFT, Key::U),
    ];
    modes.into_iter().chain(pivots).collect()
}

fn view() -> Vec<Action> {
    let action = |label, icon, run: fn(&mut LevelEditor, &mut shell::Workspace)| Action::new("View", label, icon, run);
    let side = |label, axis, key| {
        Action::new("View", label, icons::SQUARE, move |editor, _| editor.view.camera_mut().view_from(axis))
            .key(PLAIN, key)
    };
    let bookmarks = [
        ("Store bookmark 1", "Go to bookmark 1", Key::F6),
        ("Store bookmark 2", "Go to bookmark 2", Key::F7),
        ("Store bookmark 3", "Go to bookmark 3", Key::F8),
        ("Store bookmark 4", "Go to bookmark 4", Key::F9),
    ];
    let bookmarks = bookmarks.into_iter().enumerate().flat_map(|(at, (store, go, key))| {
        [
            Action::new("Bookmarks", store, icons::BOOKMARK_SIMPLE, move |editor, workspace| {
                editor.world.marks.bookmarks[at] = Some(*editor.view.camera_mut());
                workspace.tell(format!("{} comes back to this view", key.name()));
            })
            .key(SHIFT, key)
            .group(),
            Action::new("Bookmarks", go, icons::MAP_PIN, move |editor, _| {
                *editor.view.camera_mut() = editor.world.marks.bookmarks[at].unwrap_or_default()
            })
            .key(PLAIN, key)
            .when(move |editor, _| editor.world.marks.bookmarks[at].is_some()),
        ]
    });
    let mut all = vec![
        action("Frame the selection", icons::FRAME_CORNERS, |editor, _| {
            editor
                .sides
                .iter_mut()
                .chain([&mut editor.view])
                .for_each(|view| view.frame(&editor.world, &editor.world.tops))
        })
        .key(PLAIN, Key::F),
        action("Frame everything", icons::CORNERS_OUT, |editor, _| {
            editor.sides.iter_mut().chain([&mut editor.view]).for_each(|view| view.frame(&editor.world, &[]))
        })
        .key(PLAIN, Key::Home),
        side("View from the top", Vec3::Y, Key::Num7).group(),
        side("View from the front", Vec3::Z, Key::Num1),
        side("View from the side", Vec3::X, Key::Num3),
        action("Orthographic", icons::PERSPECTIVE, |editor, _| editor.view.camera_mut().is_orthographic ^= true)
            .key(PLAIN, Key::Num5)
            .checked(|editor, _| editor.view.camera_view().is_orthographic()),
        action("Look through the camera", icons::VIDEO_CAMERA, |editor, workspace| {
            editor.view.looking_through =
                editor.camera_to_look_through(workspace).filter(|_| editor.view.looking_through.is_none());
        })
        .key(PLAIN, Key::Num0)
        .when(|editor, workspace| editor.camera_to_look_through(workspace).is_some())
        .checked(|editor, _| editor.view.looking_through.is_some()),
        switch("View", "Grid", icons::GRID_FOUR, |tools| &mut tools.shows_grid).key(PLAIN, Key::G).group(),
        switch("View", "Icons", icons::LIGHTBULB, |tools| &mut tools.shows_icons),
        switch("View", "Shadows", icons::CIRCLE_HALF, |tools| &mut tools.shows_shadows),
        switch("View", "Split the view", icons::SQUARES_FOUR, |tools| &mut tools.is_split).key(PLAIN, Key::Num4),
        switch("View", "Statistics", icons::CHART_BAR, |tools| &mut tools.shows_statistics).key(PLAIN, Key::F3),
        switch("View", "Animate everything", icons::PERSON_SIMPLE_RUN, |tools| &mut tools.plays_all).group(),
        switch("View", "Pause", icons::PAUSE, |tools| &mut tools.is_paused).key(PLAIN, Key::Space),
        action("Restart the particles", icons::ARROW_COUNTER_CLOCKWISE, |editor, _| {
            editor
                .world
                .hierarchy
                .with_descendants(&editor.world.tops)
                .into_iter()
                .for_each(|id| editor.world.level.restart_particles(id))
        })
        .key(SHIFT, Key::Space)
        .on_selection(),
        Action::new("File", "Compare with a git revision…", icons::GIT_COMMIT, |editor, workspace| {
            editor.comparison.with_revision(workspace)
        })
        .when(|_, workspace| workspace.document.path().is_some())
        .group(),
        Action::new("File", "Compare with a file…", icons::GIT_DIFF, |editor, workspace| {
            editor.comparison.with_file(workspace)
        }),
        Action::new("File", "Stop comparing", icons::X, |editor, _| editor.comparison.stop())
            .when(|editor, _| editor.comparison.is_on()),
    ];
    all.extend(bookmarks);
    all
}
