//! The brushes and patches of each body as one mesh.

use std::collections::BTreeMap;
use std::sync::Arc;

use glam::Affine3A;
use rustc_hash::FxHashMap;

use super::state::{Brushes, PlacedBrush};
use crate::assets::AssetRef;
use crate::document::RecordId;
use crate::geometry::{Geometry, Topology};
use crate::level::BrushRole;
use crate::material::Surface;
use crate::model::Figure;
use crate::scene::Look;

/// The brushes and patches of one role that move together, merged by material.
#[derive(Debug)]
#[non_exhaustive]
pub struct BrushMesh {
    /// The entity that they move with, in whose space they are. `None` for the static ones, which are in the world.
    pub body: Option<RecordId>,
    /// `Solid`, `Passable`, or `Undrawn`, which the undrawn faces of solid brushes count as.
    pub role: BrushRole,
    /// It has one part for each material.
    pub look: Arc<Look>,
    /// The material or texture in each slot. It is not set for the grid, or for a texture that is only a name.
    pub materials: Vec<AssetRef>,
}

/// Collects triangles by their surface.
#[derive(Default)]
struct Merger {
    pieces: Vec<(Arc<Surface>, Geometry)>,
    slots: FxHashMap<*const Surface, usize>,
}

impl Merger {
    /// Its geometry is in its body's space already.
    fn add(&mut self, look: &Look) {
        for part in look.figure().parts.iter().filter(|part| part.geometry.topology == Topology::Triangles) {
            let surface = &look.surfaces()[part.slot];
            let slot = *self.slots.entry(Arc::as_ptr(surface)).or_insert_with(|| {
                self.pieces.push((surface.clone(), Geometry::default()));
                self.pieces.len() - 1
            });
            self.pieces[slot].1.append(&part.geometry);
        }
    }
}

impl Brushes {
    /// Each look that a game gets, with its entity, its body and its role, by id.
    fn looks(&self) -> Vec<(RecordId, Option<RecordId>, BrushRole, &Arc<Look>)> {
        let mut all = Vec::new();
        for (&id, PlacedBrush { brush, frame, dressed, .. }) in &self.brushes {
            all.extend(dressed.drawn.iter().map(|look| (id, frame.body, brush.role, look)));
            if brush.role.is_solid() {
                all.extend(dressed.undrawn.iter().map(|look| (id, frame.body, BrushRole::Undrawn, look)));
            }
        }
        for (&id, patch) in &self.patches {
            let role = if patch.is_drawn { BrushRole::Solid } else { BrushRole::Undrawn };
            all.push((id, patch.frame.body, role, &patch.look));
        }
        all.sort_by_key(|(id, ..)| id.0.as_u128());
        all
    }

    /// A mesh for each body and role that has triangles. The static ones come first.
    pub fn merged(&self) -> Vec<BrushMesh> {
        let mut mergers: BTreeMap<_, Merger> = BTreeMap::new();
        for (_, body, role, look) in self.looks().into_iter().filter(|(.., look)| look.triangles() > 0) {
            mergers.entry((body, role)).or_default().add(look);
        }
        let finish = |((body, role), merger): (_, Merger)| {
            let look = Look::of(Figure::of_pieces(merger.pieces, Affine3A::IDENTITY));
            let materials = look.surfaces().iter().map(|surface| self.materials.source_of(surface)).collect();
            BrushMesh { body, role, look, materials }
        };
        mergers.into_iter().map(finish).collect()
    }

    /// The faces of a trigger, in its entity's space.
    pub fn trigger_look(&self, id: RecordId) -> Option<Arc<Look>> {
        let placed = self.brushes.get(&id).filter(|placed| placed.brush.role == BrushRole::Trigger)?;
        let look = placed.dressed.undrawn.as_ref()?;
        let faces = look.figure().parts.first()?;
        let piece = (look.surfaces()[faces.slot].clone(), faces.geometry.transformed(&faces.figure_from_part));
        Some(Look::of(Figure::of_pieces(vec![piece], Affine3A::IDENTITY)))
    }

    /// How many of the last slots of an entity's drawn look belong to its brush and its patch.
    pub fn slots_of(&self, id: RecordId) -> usize {
        let of_brush = self.brushes.get(&id).and_then(|placed| placed.dressed.drawn.as_ref());
        let of_patch = self.patches.get(&id).filter(|patch| patch.is_drawn).map(|patch| &patch.look);
        of_brush.into_iter().chain(of_patch).map(|look| look.surfaces().len()).sum()
    }
}
