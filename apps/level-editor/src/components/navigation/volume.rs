//! Volumes, with a handle on each face of the box.

use authoring::{EditError, Transaction};
use engine_core::Bounds;
use engine_core::document::{Format, Record};
use engine_core::level::{NavigationEffect, NavigationVolume};
use glam::Vec3;
use shell::{icons, named};

use super::agents::agents_row;
use crate::components::editor::{ComponentEditor, CreateGroup, CreateItem, Entity, ViewportIcon};
use crate::components::handle::{Handle, HandleEdit, sides};
use crate::ops::create;
use crate::overlay::{Color, Overlay, Shape, box_edges};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<NavigationVolume>(),
    icon,
    viewport_icon: ViewportIcon::UnlessSelected,
    handles,
    overlay: draw_box,
    inspector: |widgets, _| widgets.with_field::<NavigationVolume, _>("agents", agents_row),
    create: &[
        CreateItem {
            name: named("navigation_block", "Navigation block"),
            icon: icons::PROHIBIT,
            group: CreateGroup::Navigation,
            rank: 0,
            record: |_| create::navigation_volume("Navigation block", NavigationEffect::Block),
        },
        CreateItem {
            name: named("navigation_cost", "Navigation cost"),
            icon: icons::WAVES,
            group: CreateGroup::Navigation,
            rank: 1,
            record: |_| create::navigation_volume("Navigation cost", NavigationEffect::Cost { cost: 4.0 }),
        },
    ],
    ..ComponentEditor::PLAIN
};

fn icon(_: &Format, record: &Record) -> Option<&'static str> {
    let blocks = record.component::<NavigationVolume>()?.effect == NavigationEffect::Block;
    Some(if blocks { icons::PROHIBIT } else { icons::WAVES })
}

fn handles(_: &Format, record: &Record) -> Vec<Handle> {
    let Some(volume) = record.component::<NavigationVolume>() else { return Vec::new() };
    sides().map(|side| Handle::new(side * volume.size * 0.5, Some(side), MoveFace)).collect()
}

fn draw_box(entity: &Entity, overlay: &mut Overlay) {
    let Some(volume) = entity.record.component::<NavigationVolume>() else { return };
    let edges = box_edges(Bounds::around(Vec3::ZERO, volume.size * 0.5), entity.hierarchy.world_from_local(entity.id));
    overlay.push(Shape::Lines { segments: edges.collect(), width: 1.5, color: Color::Selection });
}

struct MoveFace;

impl HandleEdit for MoveFace {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        let mut size = tx.document().component::<NavigationVolume>(handle.id).unwrap_or_default().size;
        handle.move_face(tx, &mut size, to)?;
        tx.update(handle.id, |volume: &mut NavigationVolume| volume.size = size)
    }

    fn lands_on_grid(&self) -> bool {
        true
    }
}
