//! The line under an entity's components that says what it collides as, and opens the Collision menu.

use egui::{Popup, Ui, WidgetType};
use engine_core::collision::{EntityCollider, Motion, Source, is_group};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{Collider, ColliderShape, Patch};
use engine_core::scene::MeshSource;
use shell::{ColliderKind, Workspace, icons, widgets};

use crate::ops::{colliders, shown_name};
use crate::scene::World;

pub fn show(ui: &mut Ui, workspace: &mut Workspace, world: &World) {
    let selection = &workspace.tab.selection;
    let Some(alone) = selection.active().and_then(|id| summary(&workspace.tab.document, world, id)) else { return };
    let text = if selection.len() == 1 { alone } else { "Collision of the selection".to_owned() };
    let button = widgets::field_button(ui, icons::BOUNDING_BOX, &text, None).on_hover_text(&text);
    widgets::name_widget(&button, WidgetType::ComboBox, &text);
    Popup::menu(&button).show(|ui| workspace.menu(ui, "Collision"));
    ui.add_space(4.0);
}

/// Of the active entity. `None` for one that has nothing to collide with, such as a light.
fn summary(document: &Document, world: &World, id: RecordId) -> Option<String> {
    let record = document.record(id)?;
    if let Some(collider) = world.selected_colliders.of_active().filter(|collider| !collider.shapes_id().is_empty()) {
        let kind = ColliderKind::of(collider).label().to_lowercase();
        return Some(format!("Collides as {} · {kind}", origin(document, world, id, collider)));
    }
    let own = record.component::<Collider>().map(|collider| collider.shape);
    let group = nearest_group(document, world, id).filter(|(_, shape)| own.is_none() && shape.is_primitive());
    let is_holder = is_group(record) && world.hierarchy.has_children(id);
    match group {
        _ if is_group(record) && !is_holder && own.is_none() => None,
        Some((name, shape)) => Some(format!("Collides as part of the {} of {name}", noun(shape, false))),
        None if is_holder && own != Some(ColliderShape::None) => Some("Collides as what is in it".to_owned()),
        None => Some("Collides with nothing".to_owned()),
    }
}

fn origin(document: &Document, world: &World, id: RecordId, collider: &EntityCollider) -> String {
    let is_filled = collider.trigger || collider.motion == Motion::Dynamic;
    let looks = world.level.looks();
    match collider.source {
        Source::Own => {
            format!("its own {}", noun(document.component::<Collider>(id).unwrap_or_default().shape, is_filled))
        }
        Source::Above => {
            let (name, shape) = nearest_group(document, world, id).unwrap_or_default();
            format!("its {}, set by {name}", noun(shape, is_filled))
        }
        Source::Model => match colliders::of_model(looks, id).map(|collider| collider.shape).unwrap_or_default() {
            ColliderShape::Auto => "its model's named meshes".to_owned(),
            shape => format!("its model's {}", noun(shape, is_filled)),
        },
        Source::Brush if document.record(id).is_some_and(Record::has::<Patch>) => "its patch".to_owned(),
        Source::Brush => "its brush".to_owned(),
        Source::Blockout => "its blockout".to_owned(),
        Source::Mesh if matches!(looks.mesh_source(id), Some(MeshSource::BuiltIn(_))) => {
            "its built-in shape".to_owned()
        }
        Source::Mesh => format!("its {}", noun(ColliderShape::TriangleMesh, is_filled)),
    }
}

/// The name and the shape of the nearest group above it whose collider stands for others.
fn nearest_group<'a>(document: &'a Document, world: &World, id: RecordId) -> Option<(&'a str, ColliderShape)> {
    world.hierarchy.lineage(id).skip(1).find_map(|above| {
        let record = document.record(above).filter(|record| is_group(record))?;
        let collider = record.component::<Collider>().filter(|own| !(own.trigger && own.shape.is_primitive()))?;
        Some((shown_name(record), collider.shape))
    })
}

/// A trigger or a dynamic body `is_filled`, and so has a hull in the place of triangles.
fn noun(shape: ColliderShape, is_filled: bool) -> &'static str {
    match shape {
        ColliderShape::Box { .. } => "box",
        ColliderShape::Sphere { .. } => "sphere",
        ColliderShape::Capsule { .. } => "capsule",
        ColliderShape::ConvexDecomposition { .. } => "hulls",
        ColliderShape::TriangleMesh if !is_filled => "triangles",
        ColliderShape::ConvexHull | ColliderShape::TriangleMesh => "hull",
        ColliderShape::Auto | ColliderShape::None => "shape",
    }
}
