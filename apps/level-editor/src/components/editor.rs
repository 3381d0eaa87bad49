//! What the editor can be told about a component.

use std::cell::Cell;

use egui::Color32;
use engine_core::document::{Document, Format, Record, RecordId};
use engine_core::level::Hierarchy;
use engine_core::runtime::ProjectSettings;
use shell::Workspace;
use shell::inspector::Widgets;

use super::handle::Handle;
use crate::overlay::Overlay;

/// One component's entry in [`super::EDITORS`]. Fill in what it needs, and take the rest from [`Self::PLAIN`].
pub struct ComponentEditor {
    /// Whether an entity has the component. The functions below, but for `inspector`, get only those that do.
    pub is_on: fn(&Format, &Record) -> bool,
    pub icon: fn(&Format, &Record) -> Option<&'static str>,
    /// Of the icon in the viewport.
    pub icon_color: fn(&Format, &Record) -> Option<Color32>,
    /// Of the icon in the outliner.
    pub row_tint: Option<RowTint>,
    pub viewport_icon: ViewportIcon,
    /// Whether it gives the entity something to see and click, so that no icon is needed.
    pub has_body: Option<fn(&Record) -> bool>,
    /// Whether it is set not to show in games. The entity's row is then faint.
    pub is_hidden_in_games: fn(&Record) -> bool,
    /// The dots to drag while the entity alone is selected.
    pub handles: fn(&Format, &Record) -> Vec<Handle>,
    /// What is drawn while the entity is selected.
    pub overlay: fn(&Entity, &mut Overlay),
    /// Adds widgets for the types of its fields.
    pub inspector: for<'a> fn(Widgets<'a>, &mut Inspected<'a, '_>) -> Widgets<'a>,
    pub create: &'static [CreateItem],
}

impl ComponentEditor {
    pub const PLAIN: Self = Self {
        is_on: |_, _| false,
        icon: |_, _| None,
        icon_color: |_, _| None,
        row_tint: None,
        viewport_icon: ViewportIcon::IfNothingElse,
        has_body: None,
        is_hidden_in_games: |_| false,
        handles: |_, _| Vec::new(),
        overlay: |_, _| (),
        inspector: |widgets, _| widgets,
        create: &[],
    };
}

/// Of two on one entity, the later wins.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum RowTint {
    Geometry,
    Light,
}

/// When the entity has an icon in the viewport.
#[derive(Clone, Copy, PartialEq)]
pub enum ViewportIcon {
    /// If it has no body and no children.
    IfNothingElse,
    Always,
    /// Always, but it is not drawn over the selection, where it would cover what is being worked on.
    UnlessSelected,
}

/// An entity whose overlay is drawn.
pub struct Entity<'a> {
    pub id: RecordId,
    pub record: &'a Record,
    pub document: &'a Document,
    pub hierarchy: &'a Hierarchy,
    pub settings: &'a ProjectSettings,
}

/// The entity in the inspector.
pub struct Inspected<'a, 'w> {
    pub id: RecordId,
    pub workspace: &'w mut Workspace,
    pub hierarchy: &'w Hierarchy,
    pub scene: &'a viewport::Scene,
    /// The names of its model's own materials, slot by slot.
    pub own_materials: &'a [String],
    /// Set by a widget to have that slot's material extracted and opened.
    pub slot_to_extract: &'a Cell<Option<usize>>,
}

/// An item of the Create menu.
pub struct CreateItem {
    pub name: shell::ActionName,
    pub icon: &'static str,
    pub group: CreateGroup,
    /// Lower ones come first in their group.
    pub rank: u8,
    /// The new entity. Its position is its offset from the surface that it is put on.
    pub record: fn(&mut Workspace) -> Record,
}

/// The Create menu's groups, in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CreateGroup {
    Shapes,
    Lights,
    Collision,
    Navigation,
    Other,
}
