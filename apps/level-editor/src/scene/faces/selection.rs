//! The selected faces, which are followed through changes to their brushes.

use std::collections::{BTreeMap, BTreeSet};

use engine_core::document::{Document, RecordId};
use engine_core::level::Brush;
use engine_core::solids::Plane;

use crate::ops::faces::FaceId;
use crate::scene::world::World;

/// It lives outside the document, so selecting is never an undo step.
#[derive(Default)]
pub struct FaceSelection {
    faces: BTreeSet<FaceId>,
    /// The one selected last.
    active: Option<FaceId>,
    /// The planes of their brushes, as they were when the indices were last right.
    planes: BTreeMap<RecordId, Vec<Plane>>,
    revision: u64,
    /// The world's revision when they were last followed.
    followed: u64,
}

fn planes_of(document: &Document, id: RecordId) -> Vec<Plane> {
    document.component::<Brush>(id).map_or(Vec::new(), |brush| brush.faces.iter().map(|face| face.plane).collect())
}

/// Where a face is among the `new` planes of its brush. It may have moved, or tilted as a vertex moved.
fn new_index(old: &[Plane], new: &[Plane], index: usize) -> Option<usize> {
    let plane = old.get(index)?;
    let is_parallel = |a: &Plane, b: &Plane| a.normal.abs_diff_eq(b.normal, 1e-9);
    if let Some(same) = new.iter().position(|other| is_parallel(plane, other)) {
        return Some(same);
    }
    if old.len() > new.len() + 1 || new.len() > old.len() * 2 {
        return None;
    }
    // A plane that the brush had before belongs to another face.
    let fresh = new.iter().enumerate().filter(|(_, other)| !old.iter().any(|known| is_parallel(known, other)));
    let likeness = fresh.map(|(index, other)| (index, other.normal.dot(plane.normal)));
    likeness.filter(|(_, cosine)| *cosine > 0.5).max_by(|a, b| a.1.total_cmp(&b.1)).map(|(index, _)| index)
}

impl FaceSelection {
    /// The active one comes first.
    pub fn ids(&self) -> Vec<FaceId> {
        let others = self.faces.iter().copied().filter(|face| Some(*face) != self.active);
        self.active.into_iter().chain(others).collect()
    }

    pub fn brushes(&self) -> Vec<RecordId> {
        let mut brushes: Vec<_> = self.faces.iter().map(|face| face.brush).collect();
        brushes.dedup();
        brushes
    }

    pub fn len(&self) -> usize {
        self.faces.len()
    }

    pub fn is_empty(&self) -> bool {
        self.faces.is_empty()
    }

    pub fn contains(&self, face: FaceId) -> bool {
        self.faces.contains(&face)
    }

    /// There is one whenever any face is selected.
    pub fn active(&self) -> Option<FaceId> {
        self.active
    }

    /// Goes up with every change.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    pub fn clear(&mut self) {
        if !self.is_empty() {
            *self = Self { revision: self.revision + 1, ..Self::default() };
        }
    }

    /// The last of them becomes the active one.
    pub fn add(&mut self, document: &Document, faces: impl IntoIterator<Item = FaceId>) {
        for face in faces {
            self.planes.entry(face.brush).or_insert_with(|| planes_of(document, face.brush));
            self.faces.insert(face);
            self.active = Some(face);
        }
        self.revision += 1;
    }

    pub fn toggle(&mut self, document: &Document, face: FaceId) {
        if self.faces.remove(&face) {
            self.settle(self.active);
        } else {
            self.add(document, [face]);
        }
    }

    /// Finds each face again after an edit or an undo, and lets go of those that are gone, hidden or locked.
    pub fn follow(&mut self, document: &Document, world: &World) {
        if std::mem::replace(&mut self.followed, world.revision) == world.revision || self.is_empty() {
            return;
        }
        let touchable = self.brushes().into_iter().filter(|id| world.is_touchable(*id));
        let now = touchable.map(|id| (id, planes_of(document, id))).collect();
        let before = std::mem::replace(&mut self.planes, now);
        if before == self.planes {
            return;
        }
        let found = |face: FaceId| {
            let index = new_index(before.get(&face.brush)?, self.planes.get(&face.brush)?, face.index)?;
            Some(FaceId { index, ..face })
        };
        let active = self.active.and_then(found);
        self.faces = self.faces.iter().copied().filter_map(found).collect();
        self.settle(active);
    }

    fn settle(&mut self, active: Option<FaceId>) {
        self.active = active.filter(|face| self.faces.contains(face)).or(self.faces.first().copied());
        self.revision += 1;
    }
}
