//! The rules for a collider, in a level or in a model's import settings.

use std::cell::OnceCell;
use std::path::Path;

use engine_core::collision::LayerNames;
use engine_core::document::{Document, RecordId};
use engine_core::level::{Blockout, Brush, Character, Collider, ColliderMotion, ColliderShape, Hierarchy, Mesh, Patch};
use engine_core::runtime::ProjectSettings;

/// Reads the project's layers and the level's tree only if there is a collider to check.
pub struct ColliderRules<'a> {
    root: &'a Path,
    /// `None` if the settings cannot be read, which is listed itself.
    layers: OnceCell<Option<LayerNames>>,
    hierarchy: OnceCell<Hierarchy>,
}

impl<'a> ColliderRules<'a> {
    pub fn new(root: &'a Path) -> Self {
        Self { root, layers: OnceCell::new(), hierarchy: OnceCell::new() }
    }

    /// The cause for each rule that it breaks, wherever it is.
    pub fn of_collider(&self, collider: &Collider) -> Vec<String> {
        let mut causes = Vec::new();
        let read = || ProjectSettings::read(self.root).ok().map(|settings| LayerNames::new(&settings.collision_layers));
        if let Some(known) = self.layers.get_or_init(read) {
            let layers = std::iter::once(&collider.layer).chain(&collider.ignores);
            for unknown in layers.filter(|layer| known.mask_of(layer).is_none()) {
                causes.push(format!(
                    "its collider names the layer \"{}\", which project.ron does not list",
                    unknown.name()
                ));
            }
        }
        let is_dynamic = collider.motion == ColliderMotion::Dynamic;
        if is_dynamic && collider.trigger {
            causes.push("a trigger cannot be dynamic, so it moves only when the game moves it".to_owned());
        }
        if collider.shape == ColliderShape::TriangleMesh && (is_dynamic || collider.trigger) {
            let noun = if collider.trigger { "trigger" } else { "dynamic collider" };
            causes.push(format!(
                "a {noun} cannot be a triangle mesh, so it is a convex hull; a convex decomposition keeps its hollows"
            ));
        }
        causes
    }

    /// As [`Self::of_collider`], with the rules that depend on the entity and on what is below it.
    pub fn of_entity(&self, level: &Document, id: RecordId) -> Vec<String> {
        let Some(collider) = level.component::<Collider>(id) else { return Vec::new() };
        let mut causes = self.of_collider(&collider);
        let is_dynamic = collider.motion == ColliderMotion::Dynamic;
        if level.component::<Character>(id).is_some() {
            causes.extend(is_dynamic.then(|| "a character cannot be dynamic as well, so it only walks".to_owned()));
        } else if !collider.shape.is_primitive() && (is_dynamic || collider.shape != ColliderShape::None) {
            let cause = "its collider has no geometry to follow; choose a box, a sphere or a capsule";
            causes.extend((!self.has_shape(level, id, &collider)).then(|| cause.to_owned()));
        }
        causes
    }

    fn has_shape(&self, level: &Document, id: RecordId, collider: &Collider) -> bool {
        let has_geometry = |id: RecordId| {
            level
                .record(id)
                .is_some_and(|it| it.has::<Mesh>() || it.has::<Blockout>() || it.has::<Brush>() || it.has::<Patch>())
        };
        if has_geometry(id) && collider.shape != ColliderShape::None {
            return true;
        }
        let has_primitive = |id| level.component::<Collider>(id).is_some_and(|own| own.shape.is_primitive());
        let all = self.hierarchy.get_or_init(|| Hierarchy::new(level)).with_descendants(&[id]);
        all.into_iter().skip(1).any(|below| has_geometry(below) || has_primitive(below))
    }
}
