//! How each component shows in the editor: its icon, handles, overlay, inspector widgets and Create items.

mod blockout;
mod brush;
mod camera;
mod collider;
mod decal;
pub mod declared;
mod editor;
mod handle;
mod light;
mod mesh;
mod navigation;
mod patch;
mod player_start;
mod probe;
mod rows;
mod simple;

use editor::{ComponentEditor, ViewportIcon};
pub use editor::{CreateItem, Entity, Inspected, RowTint};
use egui::Color32;
use engine_core::document::{Document, Format, Record, RecordId};
use engine_core::level::ColliderShape;
use glam::Affine3A;
pub use handle::Handle;
use shell::icons;
use shell::inspector::Widgets;

use crate::overlay::Overlay;

/// An entity takes its icon from the first of its components here.
const EDITORS: &[ComponentEditor] = &[
    simple::PREFAB,
    player_start::EDITOR,
    declared::EDITOR,
    collider::EDITOR,
    simple::ENVIRONMENT,
    camera::EDITOR,
    light::EDITOR,
    mesh::EDITOR,
    simple::TEXT,
    blockout::EDITOR,
    brush::EDITOR,
    patch::EDITOR,
    probe::EDITOR,
    decal::EDITOR,
    simple::PARTICLES,
    simple::SCRIPT,
    simple::ATTACHMENT,
    navigation::VOLUME,
    navigation::LINK,
    navigation::MARK,
];

fn editors_of(format: &Format, record: &Record) -> impl DoubleEndedIterator<Item = &'static ComponentEditor> {
    EDITORS.iter().filter(move |editor| (editor.is_on)(format, record))
}

/// `test` comes first, since it is cheaper than looking for the component.
fn has_any(format: &Format, record: &Record, test: impl Fn(&ComponentEditor) -> bool) -> bool {
    EDITORS.iter().any(|editor| test(editor) && (editor.is_on)(format, record))
}

pub fn icon(format: &Format, record: &Record, has_children: bool) -> &'static str {
    let plain = if has_children { icons::FOLDER_SIMPLE } else { icons::CIRCLE_DASHED };
    editors_of(format, record).find_map(|editor| (editor.icon)(format, record)).unwrap_or(plain)
}

pub fn icon_color(format: &Format, record: &Record) -> Color32 {
    editors_of(format, record).find_map(|editor| (editor.icon_color)(format, record)).unwrap_or(Color32::WHITE)
}

pub fn row_tint(format: &Format, record: &Record) -> Option<RowTint> {
    editors_of(format, record).filter_map(|editor| editor.row_tint).max()
}

pub fn always_has_icon(format: &Format, record: &Record) -> bool {
    has_any(format, record, |editor| editor.viewport_icon != ViewportIcon::IfNothingElse)
}

pub fn hides_icon_when_selected(format: &Format, record: &Record) -> bool {
    has_any(format, record, |editor| editor.viewport_icon == ViewportIcon::UnlessSelected)
}

pub fn has_body(format: &Format, record: &Record) -> bool {
    EDITORS
        .iter()
        .any(|editor| editor.has_body.is_some_and(|has_body| (editor.is_on)(format, record) && has_body(record)))
}

pub fn is_hidden_in_games(format: &Format, record: &Record) -> bool {
    editors_of(format, record).any(|editor| (editor.is_hidden_in_games)(record))
}

/// Those of built-in components come first, and so win where two are in one place.
pub fn handles(document: &Document, id: RecordId, world_from_local: Affine3A) -> Vec<Handle> {
    let Some(record) = document.record(id) else { return Vec::new() };
    if !world_from_local.inverse().is_finite() {
        return Vec::new();
    }
    let format = document.format();
    let handles = editors_of(format, record).rev().flat_map(|editor| (editor.handles)(format, record));
    handles.map(|handle| handle.placed(id, world_from_local)).collect()
}

/// Those of a collider that is kept fitted, and so has no size in its record. `fitted` has the size that it comes to.
pub fn fitted_collider_handles(fitted: ColliderShape, id: RecordId, world_from_local: Affine3A) -> Vec<Handle> {
    if !world_from_local.inverse().is_finite() {
        return Vec::new();
    }
    collider::handles_of(fitted).into_iter().map(|handle| handle.placed(id, world_from_local)).collect()
}

pub fn draw_selected(entity: &Entity, overlay: &mut Overlay) {
    for editor in editors_of(entity.document.format(), entity.record) {
        (editor.overlay)(entity, overlay);
    }
}

pub fn widgets<'a>(inspected: &mut Inspected<'a, '_>) -> Widgets<'a> {
    let mut widgets = Widgets::default();
    for editor in EDITORS {
        widgets = (editor.inspector)(widgets, inspected);
    }
    widgets
}

/// In the menu's order: by group, then by rank within it.
pub fn create_items() -> Vec<&'static CreateItem> {
    let mut items: Vec<_> = EDITORS.iter().flat_map(|editor| editor.create).collect();
    items.sort_by_key(|item| (item.group, item.rank));
    items
}
