//! Links, with a handle on the end. The start is the entity itself.

use authoring::{EditError, Transaction};
use engine_core::document::{Format, Record};
use engine_core::level::NavigationLink;
use glam::Vec3;
use shell::{icons, named};

use super::agents::agents_row;
use crate::components::editor::{ComponentEditor, CreateGroup, CreateItem, Entity, ViewportIcon};
use crate::components::handle::{Handle, HandleEdit};
use crate::ops::create;
use crate::overlay::{Color, Overlay, Shape, arc, arrowhead};

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<NavigationLink>(),
    icon: |_, _| Some(icons::BEZIER_CURVE),
    viewport_icon: ViewportIcon::UnlessSelected,
    handles,
    overlay: draw_arc,
    inspector: |widgets, _| widgets.with_field::<NavigationLink, _>("agents", agents_row),
    create: &[CreateItem {
        name: named("navigation_link", "Navigation link"),
        icon: icons::BEZIER_CURVE,
        group: CreateGroup::Navigation,
        rank: 2,
        record: |_| create::navigation_link(),
    }],
    ..ComponentEditor::PLAIN
};

fn handles(_: &Format, record: &Record) -> Vec<Handle> {
    Vec::from_iter(record.component::<NavigationLink>().map(|link| Handle::new(link.end, None, MoveEnd)))
}

fn draw_arc(entity: &Entity, overlay: &mut Overlay) {
    let Some(link) = entity.record.component::<NavigationLink>() else { return };
    let [from, to] = [Vec3::ZERO, link.end].map(|end| entity.hierarchy.point_to_world(entity.id, end));
    let mut segments = arc(from, to);
    if let Some(&last) = segments.last().filter(|_| !link.two_way) {
        segments.extend(arrowhead(last));
    }
    overlay.push(Shape::Lines { segments, width: 2.0, color: Color::Selection });
}

struct MoveEnd;

impl HandleEdit for MoveEnd {
    fn apply(&self, tx: &mut Transaction, handle: &Handle, to: Vec3) -> Result<(), EditError> {
        tx.update(handle.id, |link: &mut NavigationLink| link.end = to)
    }

    fn lands_on_grid(&self) -> bool {
        true
    }
}
