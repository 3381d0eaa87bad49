//! Which brushes a live cut carves, and what its walls show.

use solids::Solid;

use super::face::BrushFace;
use super::uv::UvMapping;
use crate::Reflect;
use crate::document::{Component, Document, Prefab, Record, RecordId};
use crate::hierarchy::Hierarchy;

/// The live cuts in this group also carve what comes before it. A doorway that is grouped with its frame needs that.
#[derive(Clone, Debug, Default, PartialEq, Reflect)]
#[reflect(icon = "door-open")]
pub struct CutsOutside {}

crate::document::components!(CutsOutside);

/// Whether the cuts in an entity count as being in its parent. That is so for a prefab instance and for [`CutsOutside`].
pub fn lets_cuts_out(record: &Record) -> bool {
    record.has::<Prefab>() || record.has::<CutsOutside>()
}

/// The entity within which a cut carves: the nearest above it that keeps it in. `None` is the whole level.
fn scope_of(document: &Document, hierarchy: &Hierarchy, cut: RecordId) -> Option<RecordId> {
    hierarchy.lineage(cut).skip(1).find(|above| !document.record(*above).is_some_and(lets_cuts_out))
}

/// Those of `cuts` that carve `brush` if they meet it, in the outliner's order. It looks at neither shapes nor roles.
///
/// A cut carves what comes before it in its group, and further up for as long as each group [`lets_cuts_out`].
pub fn cuts_that_carve(
    document: &Document,
    hierarchy: &Hierarchy,
    brush: RecordId,
    cuts: impl IntoIterator<Item = RecordId>,
) -> Vec<RecordId> {
    let has_it_in_scope = |cut: &RecordId| {
        scope_of(document, hierarchy, *cut).is_none_or(|scope| hierarchy.lineage(brush).any(|above| above == scope))
    };
    let in_order = hierarchy.in_tree_order(cuts.into_iter().chain([brush]));
    in_order.into_iter().skip_while(|id| *id != brush).skip(1).filter(has_it_in_scope).collect()
}

fn largest_drawn_face(solid: &Solid<BrushFace>) -> Option<&BrushFace> {
    let faces = solid.faces();
    // Areas are rounded, so that noise does not choose between the two sides of a wall.
    let area = |index: &usize| (solid.face_area(*index) * 1e6).round() as u64;
    let drawn = (0..faces.len()).rev().filter(|index| !faces[*index].data.undrawn);
    drawn.max_by_key(area).map(|index| &faces[index].data)
}

impl BrushFace {
    /// What this face of a cut shows on the wall that it leaves in `carved`, which is in the same space.
    ///
    /// With no material of its own, it takes that of the carved brush's largest face, at the same scale.
    #[must_use]
    pub fn as_wall_in(&self, carved: &Solid<Self>) -> Self {
        let is_bare = !self.material.is_set() && self.texture.is_empty();
        let model = if is_bare { largest_drawn_face(carved) } else { None };
        let Some(model) = model else { return self.clone() };
        let aligned = UvMapping::aligned(-self.plane.normal);
        let uv = UvMapping { u: aligned.u * model.uv.u.length(), v: aligned.v * model.uv.v.length(), ..model.uv };
        Self { plane: self.plane, uv, undrawn: self.undrawn, ..model.clone() }
    }
}
