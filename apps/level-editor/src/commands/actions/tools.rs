//! The Tools menu.

use egui::Key;
use shell::icons;
use shell::keys::*;
use shell::named;
use viewport::gizmo::Mode;

use super::{Action, switch};
use crate::tools::{Pivot, TOOLS};

pub const PIVOTS: [(Pivot, shell::ActionName, &str); 4] = [
    (Pivot::Median, named("pivot_median", "Pivot: median"), icons::CROSSHAIR_SIMPLE),
    (Pivot::BoundsCenter, named("pivot_bounds_centre", "Pivot: bounds centre"), icons::BOUNDING_BOX),
    (Pivot::Active, named("pivot_active_object", "Pivot: active object"), icons::TARGET),
    (Pivot::Individual, named("pivot_individual_origins", "Pivot: individual origins"), icons::CIRCLES_THREE),
];

pub fn actions() -> Vec<Action> {
    [gizmo_modes(), choosers(|menu| !["Brush", "Faces"].contains(&menu)), switches(), pivots()]
        .into_iter()
        .flatten()
        .collect()
}

fn gizmo_modes() -> Vec<Action> {
    let mode = |label, icon, mode, key| {
        Action::new("Tools", label, icon, move |editor, _| {
            editor.tools.mode = mode;
            editor.tools.tool = None;
        })
        .checked(move |editor, _| editor.tools.mode == mode && editor.tools.tool.is_none())
        .key(PLAIN, key)
    };
    vec![
        mode(named("move", "Move"), icons::ARROWS_OUT_CARDINAL, Mode::Move, Key::W),
        mode(named("rotate", "Rotate"), icons::ARROW_CLOCKWISE, Mode::Rotate, Key::E),
        mode(named("scale", "Scale"), icons::RESIZE, Mode::Scale, Key::R),
    ]
}

/// One for each tool with a button in one of these menus. Choosing a tool again puts it down.
pub fn choosers(is_listed: fn(&str) -> bool) -> Vec<Action> {
    let mut actions = Vec::new();
    let mut last_menu = None;
    for entry in TOOLS {
        let Some(button) = entry.button.as_ref().filter(|button| is_listed(button.menu)) else { continue };
        let tool = Some(entry.id);
        let mut action = Action::new(button.menu, button.name, button.icon, move |editor, _| {
            editor.tools.tool = if editor.tools.tool == tool { None } else { tool };
        })
        .checked(move |editor, _| editor.tools.tool == tool);
        if let Some((modifiers, key)) = parse_shortcut(button.shortcut) {
            action = action.key(modifiers, key);
        }
        let starts_group = last_menu.replace(button.menu) != Some(button.menu);
        actions.push(if starts_group { action.group() } else { action });
    }
    actions
}

fn parse_shortcut(shortcut: &str) -> Option<(egui::Modifiers, Key)> {
    match shortcut.split_once('+') {
        Some((modifier, name)) => Some((if modifier == "Ctrl" { CTRL } else { SHIFT }, Key::from_name(name)?)),
        None => Some((PLAIN, Key::from_name(shortcut)?)),
    }
}

fn switches() -> Vec<Action> {
    vec![
        switch("Tools", named("local_axes", "Local axes"), icons::CUBE_FOCUS, |tools| &mut tools.is_local)
            .key(PLAIN, Key::X)
            .group(),
        switch("Tools", named("snap", "Snap"), icons::MAGNET, |tools| &mut tools.snaps).key(PLAIN, Key::Y),
        switch("Tools", named("snap_to_neighbours", "Snap to neighbours"), icons::PUZZLE_PIECE, |tools| {
            &mut tools.snaps_to_pieces
        }),
        Action::new("Tools", named("snap_vertices", "Snap a vertex to another"), icons::DOT_OUTLINE, |_, _| ())
            .key(PLAIN, Key::V)
            .held(),
        switch("Tools", named("snap_to_surfaces", "Snap to surfaces"), icons::ARROW_LINE_DOWN, |tools| {
            &mut tools.snaps_to_surfaces
        })
        .key(PLAIN, Key::U),
        switch("Tools", named("follow_normal", "Follow the normal"), icons::ANGLE, |tools| &mut tools.follows_normal)
            .key(SHIFT, Key::U),
    ]
}

fn pivots() -> Vec<Action> {
    let actions = PIVOTS.map(|(pivot, label, icon)| {
        let action = Action::new("Tools", label, icon, move |editor, _| {
            editor.tools.pivot = pivot;
            editor.tools.placed_pivot = None;
        })
        .checked(move |editor, _| editor.tools.pivot == pivot && editor.tools.placed_pivot.is_none());
        if pivot == Pivot::Median { action.group() } else { action }
    });
    let reset =
        Action::new("Transform", named("reset_pivot", "Reset the pivot"), icons::ARROW_U_UP_LEFT, |editor, _| {
            editor.tools.placed_pivot = None;
        });
    actions.into_iter().chain([reset.when(|editor, _| editor.tools.placed_pivot.is_some())]).collect()
}

#[cfg(test)]
#[test]
fn every_tool_names_a_real_key_or_none() {
    for button in TOOLS.iter().filter_map(|entry| entry.button.as_ref()) {
        assert!(button.shortcut.is_empty() || parse_shortcut(button.shortcut).is_some(), "{}", button.shortcut);
    }
}
