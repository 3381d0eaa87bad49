//! Material variants: named sets of materials that one model can wear.

use std::sync::Arc;

use rustc_hash::FxHashSet;

use crate::Reflect;
use crate::assets::AssetRef;
use crate::material::Surface;
use crate::model::deform::Primitive;
use crate::model::{Figure, Model};

/// One of a model's material variants, by name. Empty stands for the materials that it has without one.
#[derive(Clone, Debug, Default, PartialEq, Eq, Hash, Reflect)]
pub struct MaterialVariant(pub String);

impl MaterialVariant {
    /// Whether it names a variant that `model` does not have.
    pub fn is_lacking_in(&self, model: &Model) -> bool {
        !self.0.is_empty() && !model.variants.contains(&self.0)
    }
}

impl Model {
    /// As [`Self::figure`], with the materials of a variant in its slots. A name that it lacks changes nothing.
    pub fn variant_figure(&self, reference: &AssetRef, variant: &MaterialVariant) -> Option<Arc<Figure>> {
        let figure = self.figure(reference)?;
        let Some(variant) = self.variants.iter().position(|name| *name == variant.0) else {
            return Some(figure.clone());
        };
        let primitives = self.slot_primitives(reference);
        Some(Arc::new(Figure {
            parts: figure.parts.clone(),
            slots: primitives.into_iter().map(|primitive| self.variant_surface(primitive, variant).clone()).collect(),
            lights: figure.lights.clone(),
            reach: figure.reach,
        }))
    }

    fn variant_surface<'a>(&'a self, primitive: &'a Primitive, variant: usize) -> &'a Arc<Surface> {
        primitive.variant_materials.get(&variant).map_or(&primitive.surface, |material| &self.materials[*material])
    }

    /// The primitive behind each slot of the figure that `reference` names.
    fn slot_primitives(&self, reference: &AssetRef) -> Vec<&Primitive> {
        if let Some(part) = self.mesh_use(reference) {
            return part.mesh.primitives.iter().collect();
        }
        // Nodes that share a mesh share its slots too.
        let mut seen = FxHashSet::default();
        let meshes = self.scene_nodes.iter().filter_map(|node| self.nodes[*node].mesh);
        meshes.filter(|mesh| seen.insert(*mesh)).flat_map(|mesh| &self.meshes[mesh].primitives).collect()
    }
}
