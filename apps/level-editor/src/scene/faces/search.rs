//! Finding faces: under the pointer, in one plane, or with one material. Hidden and locked ones are left out.

use std::collections::BTreeSet;

use engine_core::document::{Document, RecordId};
use engine_core::level::{Brush, BrushFace};
use engine_core::solids::Plane;
use rustc_hash::FxHashSet;
use viewport::Ray;

use crate::ops::faces::{FaceId, FaceSpace, PlacedFace, shown_plane};
use crate::scene::world::World;

impl World {
    pub fn face_space(&self) -> FaceSpace<'_> {
        let brushes = self.level.brushes();
        FaceSpace { hierarchy: &self.hierarchy, brushes, sizes: brushes }
    }

    /// The face that a ray meets on the entity that was picked with it. The wall of a live cut is a face of the cut.
    pub fn face_at(&self, picked: RecordId, ray: Ray) -> Option<FaceId> {
        let hit = self.level.brushes().face_at(picked, ray.origin.as_dvec3(), ray.direction.as_dvec3())?;
        self.is_touchable(hit.entity).then_some(FaceId { brush: hit.entity, index: hit.face })
    }

    /// `from`, and the faces in its plane that join it, directly or by way of others.
    pub fn flat_surface(&self, document: &Document, from: &[FaceId]) -> Vec<FaceId> {
        let mut found: BTreeSet<_> = from.iter().copied().collect();
        let mut unvisited = self.face_space().place(document, from);
        while let Some(face) = unvisited.pop() {
            for id in self.level.brushes().touching(face.bounds()) {
                let Some(brush) = document.component::<Brush>(id) else { continue };
                let mut in_plane = faces_in_planes(self, document, id, &brush, &[face.look.plane]);
                in_plane.retain(|other| !found.contains(other));
                for other in self.face_space().place(document, &in_plane) {
                    if face.meets(&other) && found.insert(other.id) {
                        unvisited.push(other);
                    }
                }
            }
        }
        found.into_iter().collect()
    }

    fn offers_faces(&self, id: RecordId) -> bool {
        self.is_touchable(id) && !self.ghosts.contains(&id)
    }
}

fn faces_in_planes(world: &World, document: &Document, id: RecordId, brush: &Brush, planes: &[Plane]) -> Vec<FaceId> {
    if !world.offers_faces(id) {
        return Vec::new();
    }
    let world_from_local = world.hierarchy.exact_world_from_local(document, id);
    faces_that(id, brush, |face| {
        let own = face.plane.transformed(world_from_local).map(|plane| shown_plane(brush.role, plane));
        own.is_some_and(|own| planes.iter().any(|plane| plane.coincides(&own)))
    })
}

fn faces_that(id: RecordId, brush: &Brush, test: impl Fn(&BrushFace) -> bool) -> Vec<FaceId> {
    let passing = brush.faces.iter().enumerate().filter(|(_, face)| test(face));
    passing.map(|(index, _)| FaceId { brush: id, index }).collect()
}

/// All in the level that lie in the plane of one of `like`, and face the same way.
pub fn coplanar_faces(world: &World, document: &Document, like: &[PlacedFace]) -> Vec<FaceId> {
    let mut planes: Vec<Plane> = Vec::new();
    for face in like {
        if !planes.iter().any(|plane| plane.coincides(&face.look.plane)) {
            planes.push(face.look.plane);
        }
    }
    document.all::<Brush>().flat_map(|(id, brush)| faces_in_planes(world, document, id, &brush, &planes)).collect()
}

/// All in the level that show what one of `like` does. Placeholders are told apart by their names.
pub fn faces_with_materials(world: &World, document: &Document, like: &[PlacedFace]) -> Vec<FaceId> {
    let shown = |face: &BrushFace| {
        let placeholder = if face.material.is_set() { None } else { Some(face.texture.clone()) };
        (face.material.clone(), placeholder, face.undrawn)
    };
    let wanted: FxHashSet<_> = like.iter().map(|face| shown(&face.look)).collect();
    let offered = document.all::<Brush>().filter(|(id, _)| world.offers_faces(*id));
    offered.flat_map(|(id, brush)| faces_that(id, &brush, |face| wanted.contains(&shown(face)))).collect()
}
