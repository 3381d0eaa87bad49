//! Reading faces into the world's space, and writing them back.

use authoring::{EditError, Transaction};
use engine_core::document::{Document, RecordId};
use engine_core::level::{Brush, BrushFace, BrushRole, Hierarchy, UvMapping, cuts_that_carve};
use engine_core::scene::Brushes;
use engine_core::solids::{Bounds, Plane, Solid, TOLERANCE};
use glam::{DAffine3, DVec3, UVec2};

use super::sizes::TextureSizes;
use super::uv::ViewAxes;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FaceId {
    pub brush: RecordId,
    /// In [`Brush::faces`].
    pub index: usize,
}

/// Every face of those of `ids` that are brushes.
pub fn faces_of(document: &Document, ids: impl IntoIterator<Item = RecordId>) -> Vec<FaceId> {
    let mut faces = Vec::new();
    for brush in ids {
        let count = document.component::<Brush>(brush).map_or(0, |brush| brush.faces.len());
        faces.extend((0..count).map(|index| FaceId { brush, index }));
    }
    faces
}

/// The plane of a face, turned to the side that it is seen from. For a cut that is the inside.
pub fn shown_plane(role: BrushRole, plane: Plane) -> Plane {
    if role == BrushRole::Cut { plane.flipped() } else { plane }
}

/// A face as it lies in the world.
#[derive(Clone, Debug)]
pub struct PlacedFace {
    pub id: FaceId,
    /// Its plane is the [`shown_plane`].
    pub look: BrushFace,
    /// Anticlockwise, from the side that it is seen from.
    pub corners: Vec<DVec3>,
    pub texture_size: UVec2,
}

impl PlacedFace {
    pub fn normal(&self) -> DVec3 {
        self.look.plane.normal
    }

    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.corners.iter().copied())
    }

    /// The middle of the upright rectangle around it.
    pub fn center(&self) -> DVec3 {
        ViewAxes::facing(self.normal()).center_of(&self.corners)
    }

    /// In repeats of its texture.
    pub fn uv(&self) -> UvMapping {
        self.look.uv.in_repeats(self.texture_size)
    }

    /// A face that counts texels goes on doing so.
    pub fn set_uv(&mut self, uv: UvMapping) {
        self.look.uv = if self.look.uv.counts_texels { uv.in_texels(self.texture_size) } else { uv };
    }

    /// Whether it has a corner on the plane, or passes through it.
    pub fn reaches(&self, plane: &Plane) -> bool {
        let heights = || self.corners.iter().map(|corner| plane.height(*corner));
        heights().any(|height| height <= TOLERANCE) && heights().any(|height| height >= -TOLERANCE)
    }

    /// Whether the two meet at a corner of the level, or side by side.
    pub fn meets(&self, other: &Self) -> bool {
        self.bounds().touches(&other.bounds()) && self.reaches(&other.look.plane) && other.reaches(&self.look.plane)
    }
}

/// What it takes to place faces in the world.
#[derive(Clone, Copy)]
pub struct FaceSpace<'a> {
    pub hierarchy: &'a Hierarchy,
    pub brushes: &'a Brushes,
    pub sizes: &'a dyn TextureSizes,
}

impl FaceSpace<'_> {
    /// In the order of `ids`, without those that are gone or bound nothing.
    pub fn place(&self, document: &Document, ids: &[FaceId]) -> Vec<PlacedFace> {
        let runs = ids.chunk_by(|a, b| a.brush == b.brush);
        runs.flat_map(|run| self.place_of_brush(document, run).unwrap_or_default()).collect()
    }

    pub fn place_one(&self, document: &Document, id: FaceId) -> Option<PlacedFace> {
        self.place(document, &[id]).pop()
    }

    fn place_of_brush(&self, document: &Document, ids: &[FaceId]) -> Option<Vec<PlacedFace>> {
        let brush = document.component::<Brush>(ids[0].brush)?;
        let world_from_local = self.hierarchy.exact_world_from_local(document, ids[0].brush);
        let shape = brush.shape().ok()?.transformed(world_from_local).ok()?;
        let place = |id: &FaceId| {
            let in_shape = shape.faces().iter().position(|face| face.data == id.index)?;
            let stored = &brush.faces[id.index];
            let plane = shape.faces()[in_shape].plane;
            let mut look = BrushFace { plane, uv: stored.uv.transformed(world_from_local), ..stored.clone() };
            let mut corners: Vec<_> = shape.corners(in_shape).collect();
            if brush.role == BrushRole::Cut {
                look = BrushFace { plane: plane.flipped(), ..self.wall_of_cut(document, id.brush, &look, &corners) };
                corners.reverse();
            }
            Some(PlacedFace { id: *id, texture_size: self.sizes.texture_size(&look.material), look, corners })
        };
        Some(ids.iter().filter_map(place).collect())
    }

    /// What a face of a cut shows. With no material of its own, it borrows that of a brush that it passes through.
    fn wall_of_cut(&self, document: &Document, cut: RecordId, face: &BrushFace, corners: &[DVec3]) -> BrushFace {
        if face.material.is_set() || !face.texture.is_empty() {
            return face.clone();
        }
        let near = self.brushes.touching(Bounds::of(corners.iter().copied())).into_iter();
        let carved = near.filter(|id| {
            document.component::<Brush>(*id).is_some_and(|brush| brush.role != BrushRole::Cut)
                && !cuts_that_carve(document, self.hierarchy, *id, [cut]).is_empty()
        });
        let is_crossed = |solid: &Solid<BrushFace>| {
            let heights = || solid.vertices().iter().map(|vertex| face.plane.height(*vertex));
            heights().any(|height| height > TOLERANCE) && heights().any(|height| height < -TOLERANCE)
        };
        match carved.filter_map(|id| self.brushes.solid(id)).find(is_crossed) {
            Some(solid) => face.as_wall_in(&solid),
            None => BrushFace { uv: UvMapping::aligned(-face.plane.normal), ..face.clone() },
        }
    }

    /// Stores all of each face but its plane.
    pub fn write(&self, tx: &mut Transaction, faces: &[PlacedFace]) -> Result<(), EditError> {
        for run in faces.chunk_by(|a, b| a.id.brush == b.id.brush) {
            let id = run[0].id.brush;
            let local_from_world = self.hierarchy.exact_world_from_local(tx.document(), id).inverse();
            tx.update(id, |brush: &mut Brush| {
                for face in run {
                    store(&mut brush.faces[face.id.index], &face.look, local_from_world);
                }
            })?;
        }
        Ok(())
    }

    pub fn edit(
        &self,
        tx: &mut Transaction,
        ids: &[FaceId],
        change: impl FnOnce(&mut [PlacedFace]),
    ) -> Result<(), EditError> {
        let mut faces = self.place(tx.document(), ids);
        change(&mut faces);
        self.write(tx, &faces)
    }
}

/// A mapping that has not changed keeps its numbers to the last digit.
fn store(stored: &mut BrushFace, look: &BrushFace, local_from_world: DAffine3) {
    let local = look.uv.transformed(local_from_world);
    let is_usable = local.u.is_finite() && local.v.is_finite() && local.offset.is_finite();
    let uv = if is_usable && !stored.uv.matches(&local) { local.tidied() } else { stored.uv };
    *stored = BrushFace { plane: stored.plane, uv, ..look.clone() };
}
