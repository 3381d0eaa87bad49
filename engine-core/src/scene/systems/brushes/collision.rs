//! The solid that a brush collides as, which has all its faces whatever lies beside it.

use std::sync::Arc;

use glam::DAffine3;
use solids::Solid;

use super::state::Brushes;
use crate::document::RecordId;
use crate::level::BrushRole;
use crate::model::Figure;

/// A brush with the live cuts that may carve it. Its solids are new whenever they change.
#[derive(Clone)]
pub struct BrushSolid {
    /// What it does in the level.
    pub role: BrushRole,
    /// In its body's space.
    pub shape: Arc<Solid<usize>>,
    /// In the same space.
    pub cutters: Vec<Arc<Solid<usize>>>,
    /// From that space to its entity's.
    pub local_from_body: DAffine3,
}

impl Brushes {
    /// `None` if the entity has no brush with a volume.
    pub fn brush_solid(&self, id: RecordId) -> Option<BrushSolid> {
        let placed = self.brushes.get(&id)?;
        Some(BrushSolid {
            role: placed.brush.role,
            shape: placed.shape.clone(),
            cutters: placed.own_cutters(),
            local_from_body: placed.frame.body_from_local.inverse(),
        })
    }

    /// `None` if the entity has no brush with a volume.
    pub fn role_of(&self, id: RecordId) -> Option<BrushRole> {
        Some(self.brushes.get(&id)?.brush.role)
    }

    /// The triangles of an entity's patch, in its own space.
    pub fn patch_figure(&self, id: RecordId) -> Option<&Arc<Figure>> {
        Some(self.patches.get(&id)?.look.figure())
    }
}
