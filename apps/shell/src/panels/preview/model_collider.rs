//! A model's collider: its outline over the preview, and its rows among the import settings.

use std::path::Path;

use egui::Ui;
use engine_core::assets::{Asset, AssetId, Load, Sources};
use engine_core::collision::{Colliders, LayerNames, fit, primitive};
use engine_core::document::{Document, Record, RecordId};
use engine_core::level::{self, Collider, ColliderShape, Mesh};
use engine_core::model::Model;
use engine_core::{Bounds, Diagnostic};
use glam::Affine3A;
use viewport::widget::Placement;

use crate::Workspace;
use crate::inspector::{Widgets, collider_rows};
use crate::ui::collider_outline::{ColliderKind, ColliderOutline};

/// What a plain placement of the model collides as.
struct Placed {
    outline: ColliderOutline,
    kind: ColliderKind,
}

impl Load for Placed {
    fn load(path: &Path, sources: &Sources) -> Result<Self, Diagnostic> {
        let catalog = &sources.catalog;
        let entry = catalog.relative(path).and_then(|path| catalog.at(&path));
        let model = entry.ok_or_else(|| Diagnostic::error(path, "it is not in the project"))?.id.into();
        let id = RecordId::random();
        let mut level = Document::new(level::format());
        level.replace(id, Some(Record::default().with_component(&Mesh { model, ..Mesh::default() })));
        Ok(match Colliders::of(&level, catalog.clone(), LayerNames::default()).get(id) {
            Some(collider) => {
                Self { outline: ColliderOutline::of(&collider.parts()), kind: ColliderKind::of(collider) }
            }
            None => Self { outline: ColliderOutline::default(), kind: ColliderKind::Static },
        })
    }
}

#[derive(Default)]
pub struct ModelCollider {
    placed: Option<Asset<Placed>>,
}

impl ModelCollider {
    /// A model that collides as its triangles has no outline, and costs nothing.
    pub fn follow(&mut self, workspace: &mut Workspace, id: AssetId, model: &Model) {
        if model.collider.is_none() && model.collision_meshes.is_empty() {
            self.placed = None;
        } else if self.placed.is_none() {
            self.placed = Some(workspace.project.assets.load(id));
        }
    }

    /// `edited` is the shape in the import settings, which shows at once while its size is being dragged.
    pub fn paint(&self, ui: &Ui, at: &Placement, edited: Option<ColliderShape>) {
        let Some(placed) = self.placed.as_ref().and_then(Asset::get) else { return };
        let sized = edited.as_ref().and_then(primitive).map(|part| ColliderOutline::of(&[part]));
        let outline = sized.as_ref().unwrap_or(&placed.outline);
        outline.paint(ui, at, Affine3A::IDENTITY, placed.kind.color());
        if outline.segments().next().is_some() {
            let name = format!("The outline of a {} collider", placed.kind.label().to_lowercase());
            ui.ctx().accesskit_node_builder(ui.id().with("collider"), |node| node.set_label(name));
        }
    }
}

/// `bounds` is the model's box.
pub fn widgets(bounds: Bounds) -> Widgets<'static> {
    Widgets::default().with(move |ui, form, _, collider: Collider| {
        collider_rows(ui, form, &collider, &|form, owner| {
            form.change(owner, move |shape: &mut ColliderShape| *shape = fit(shape, bounds));
        });
    })
}
