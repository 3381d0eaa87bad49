//! Finding brushes by where they are. It costs by the answer, and not by the level.

use authoring::OpenDocument;
use engine_core::Bounds;
use engine_core::document::RecordId;
use engine_core::level::{Brush, BrushFace, BrushRole};
use engine_core::solids::Solid;

use super::world::World;

impl World {
    /// The brushes that share a volume with `solid` and whose role `counts`, in tree order and without previews.
    fn overlapping(
        &self,
        document: &OpenDocument,
        solid: &Solid<BrushFace>,
        counts: fn(BrushRole) -> bool,
    ) -> Vec<RecordId> {
        let brushes = self.level.brushes();
        let mut found = brushes.touching(solid.bounds());
        found.retain(|id| {
            !document.is_only_previewed(*id)
                && document.component::<Brush>(*id).is_some_and(|brush| counts(brush.role))
                && brushes.solid(*id).is_some_and(|other| other.overlaps(solid))
        });
        self.hierarchy.in_tree_order(found)
    }

    /// Those that a cut of this shape could carve.
    pub fn brushes_overlapping(&self, document: &OpenDocument, solid: &Solid<BrushFace>) -> Vec<RecordId> {
        self.overlapping(document, solid, |role| !matches!(role, BrushRole::Cut | BrushRole::Trigger))
    }

    pub fn cuts_overlapping(&self, document: &OpenDocument, solid: &Solid<BrushFace>) -> Vec<RecordId> {
        self.overlapping(document, solid, |role| role == BrushRole::Cut)
    }

    /// Around a whole brush, also where others hide it. For any other entity, around what it shows.
    pub fn full_bounds_of(&self, id: RecordId) -> Option<Bounds> {
        let Some(solid) = self.level.brushes().solid(id) else { return self.level.scene.bounds_of(id) };
        Some(Bounds { min: solid.bounds().min.as_vec3(), max: solid.bounds().max.as_vec3() })
    }
}
