//! Colliders. The shell has their rows, since a model's import settings show the same.

mod handles;

use engine_core::collision::is_group;
use engine_core::document::{Format, Record};
use engine_core::level::{Collider, Light};
pub use handles::handles_of;
use shell::inspector::collider_rows;
use shell::{ColliderKind, icons, named};

use super::editor::{ComponentEditor, CreateGroup, CreateItem};
use crate::ops::colliders;

pub const EDITOR: ComponentEditor = ComponentEditor {
    is_on: |_, record| record.has::<Collider>(),
    icon,
    icon_color: |_, record| bare(record).filter(|collider| collider.trigger).map(|_| ColliderKind::Trigger.color()),
    handles: |_, record| handles_of(record.component::<Collider>().unwrap_or_default().shape),
    inspector: |widgets, _| {
        widgets.with(|ui, form, _, collider: Collider| {
            collider_rows(ui, form, &collider, &|form, _| form.workspace.window.run("fit_collider"));
        })
    },
    create: &[
        CreateItem {
            name: named("bare_collider", "Bare collider"),
            icon: icons::BOUNDING_BOX,
            group: CreateGroup::Collision,
            rank: 0,
            record: |_| colliders::volume("Collider", false),
        },
        CreateItem {
            name: named("trigger_volume", "Trigger volume"),
            icon: icons::LIGHTNING,
            group: CreateGroup::Collision,
            rank: 1,
            record: |_| colliders::volume("Trigger", true),
        },
    ],
    ..ComponentEditor::PLAIN
};

/// The collider, if it is what the entity is there for. A group's is fitted, or hands its shape down.
fn bare(record: &Record) -> Option<Collider> {
    if !is_group(record) || record.has::<Light>() {
        return None;
    }
    record.component::<Collider>().filter(|collider| collider.shape.is_primitive() && !collider.shape.is_fitted())
}

fn icon(_: &Format, record: &Record) -> Option<&'static str> {
    bare(record).map(|collider| if collider.trigger { icons::LIGHTNING } else { icons::BOUNDING_BOX })
}
