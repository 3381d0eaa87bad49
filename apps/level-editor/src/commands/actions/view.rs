//! The View and Bookmarks menus, and comparing with another version.

use egui::Key;
use glam::Vec3;
use shell::icons;
use shell::keys::*;
use shell::named;

use super::{Action, Run, switch};
use crate::LevelEditor;

pub fn actions() -> Vec<Action> {
    let modes = shell::view_mode_actions(
        |editor: &LevelEditor| (!editor.tools.shows_colliders).then_some(editor.tools.view_mode),
        |editor, mode| {
            editor.tools.view_mode = mode;
            editor.tools.shows_colliders = false;
        },
    );
    let colliders =
        switch("View", named("colliders", "Colliders"), icons::BOUNDING_BOX, |tools| &mut tools.shows_colliders);
    let modes = modes.into_iter().chain([colliders.key(ALT, Key::Num7)]).collect();
    [camera(), indoors(), switches(), compare(), bookmarks(), modes].into_iter().flatten().collect()
}

fn camera() -> Vec<Action> {
    let action = |label, icon, run: Run| Action::new("View", label, icon, run);
    let side = |label, axis, key| {
        Action::new("View", label, icons::SQUARE, move |editor, _| editor.view.camera_mut().view_from(axis))
            .key(PLAIN, key)
    };
    vec![
        action(named("frame_selection", "Frame the selection"), icons::FRAME_CORNERS, |editor, _| {
            editor.frame(&[&editor.world.tops[..], &editor.memory.faces.brushes()].concat())
        })
        .key(PLAIN, Key::F),
        action(named("frame_everything", "Frame everything"), icons::CORNERS_OUT, |editor, _| editor.frame(&[]))
            .key(PLAIN, Key::Home),
        side(named("view_from_top", "View from the top"), Vec3::Y, Key::Num7).group(),
        side(named("view_from_front", "View from the front"), Vec3::Z, Key::Num1),
        side(named("view_from_side", "View from the side"), Vec3::X, Key::Num3),
        action(named("orthographic", "Orthographic"), icons::PERSPECTIVE, |editor, _| {
            editor.view.camera_mut().is_orthographic ^= true
        })
        .key(PLAIN, Key::Num5)
        .checked(|editor, _| editor.view.camera_view().is_orthographic()),
        action(
            named("look_through_camera", "Look through the camera"),
            icons::VIDEO_CAMERA,
            LevelEditor::toggle_looking_through,
        )
        .key(PLAIN, Key::Num0)
        .when(|editor, workspace| editor.camera_to_look_through(workspace).is_some())
        .checked(|editor, _| editor.view.looking_through.is_some()),
        action(named("save_picture", "Save a picture of the view…"), icons::IMAGE, |editor, workspace| {
            workspace.save_picture_of_level(editor.view.camera_view())
        }),
    ]
}

fn indoors() -> Vec<Action> {
    let move_section = |label, icon, steps, key| {
        Action::new("View", label, icon, move |editor, _| editor.move_section(steps))
            .when(|editor, _| editor.world.marks.has_section)
            .key(SHIFT, key)
    };
    vec![
        switch("View", named("work_light", "Work light"), icons::FLASHLIGHT, |tools| &mut tools.has_work_light)
            .key(PLAIN, Key::K)
            .group(),
        switch("View", named("edges", "Edges in flat views"), icons::POLYGON, |tools| &mut tools.shows_edges),
        Action::new("View", named("section", "Section"), icons::SQUARE_SPLIT_VERTICAL, LevelEditor::toggle_section)
            .checked(|editor, _| editor.world.marks.has_section)
            .key(PLAIN, Key::C),
        move_section(named("raise_section", "Raise the section"), icons::ARROW_LINE_UP, 1.0, Key::PageUp),
        move_section(named("lower_section", "Lower the section"), icons::ARROW_LINE_DOWN, -1.0, Key::PageDown),
    ]
}

fn switches() -> Vec<Action> {
    vec![
        switch("View", named("grid", "Grid"), icons::GRID_FOUR, |tools| &mut tools.shows_grid)
            .key(PLAIN, Key::G)
            .group(),
        switch("View", named("icons", "Icons"), icons::LIGHTBULB, |tools| &mut tools.shows_icons),
        switch("View", named("shadows", "Shadows"), icons::CIRCLE_HALF, |tools| &mut tools.shows_shadows),
        switch("View", named("effects", "Effects"), icons::SPARKLE, |tools| &mut tools.shows_effects),
        switch("View", named("distances", "Distances while moving"), icons::ARROWS_HORIZONTAL, |tools| {
            &mut tools.shows_distances
        }),
        switch("View", named("split_view", "Split the view"), icons::SQUARES_FOUR, |tools| &mut tools.is_split)
            .key(PLAIN, Key::Num4),
        switch("View", named("statistics", "Statistics"), icons::CHART_BAR, |tools| &mut tools.shows_statistics)
            .key(PLAIN, Key::F3),
        switch("View", named("animate_everything", "Animate everything"), icons::PERSON_SIMPLE_RUN, |tools| {
            &mut tools.plays_all
        })
        .group(),
        switch("View", named("pause", "Pause"), icons::PAUSE, |tools| &mut tools.is_paused).key(PLAIN, Key::Space),
        Action::new(
            "View",
            named("restart_particles", "Restart the particles"),
            icons::ARROW_COUNTER_CLOCKWISE,
            LevelEditor::restart_particles,
        )
        .key(SHIFT, Key::Space)
        .on_selection(),
    ]
}

fn compare() -> Vec<Action> {
    vec![
        Action::new(
            "File",
            named("compare_with_git_revision", "Compare with a git revision…"),
            icons::GIT_COMMIT,
            |editor, workspace| editor.comparison.with_revision(workspace),
        )
        .when(|_, workspace| workspace.tab.document.path().is_some())
        .group(),
        Action::new(
            "File",
            named("compare_with_file", "Compare with a file…"),
            icons::GIT_DIFF,
            |editor, workspace| editor.comparison.with_file(workspace),
        ),
        Action::new("File", named("stop_comparing", "Stop comparing"), icons::X, |editor, _| editor.comparison.stop())
            .when(|editor, _| editor.comparison.is_on()),
    ]
}

fn bookmarks() -> Vec<Action> {
    let bookmarks = [
        (named("store_bookmark_1", "Store bookmark 1"), named("go_to_bookmark_1", "Go to bookmark 1"), Key::F6),
        (named("store_bookmark_2", "Store bookmark 2"), named("go_to_bookmark_2", "Go to bookmark 2"), Key::F7),
        (named("store_bookmark_3", "Store bookmark 3"), named("go_to_bookmark_3", "Go to bookmark 3"), Key::F8),
        (named("store_bookmark_4", "Store bookmark 4"), named("go_to_bookmark_4", "Go to bookmark 4"), Key::F9),
    ];
    let actions = bookmarks.into_iter().enumerate().flat_map(|(slot, (store, go, key))| {
        [
            Action::new("Bookmarks", store, icons::BOOKMARK_SIMPLE, move |editor, workspace| {
                editor.world.marks.bookmarks[slot] = Some(*editor.view.camera_mut());
                workspace.window.tell(format!("{} comes back to this view", workspace.window.keys_of(go.id)));
            })
            .key(SHIFT, key)
            .group(),
            Action::new("Bookmarks", go, icons::MAP_PIN, move |editor, _| {
                *editor.view.camera_mut() = editor.world.marks.bookmarks[slot].unwrap_or_default()
            })
            .key(PLAIN, key)
            .when(move |editor, _| editor.world.marks.bookmarks[slot].is_some()),
        ]
    });
    actions.collect()
}
