//! Patches, which depend on no other entity.

use std::sync::Arc;

use rayon::prelude::*;

use super::frames::Frame;
use super::materials::GRID;
use super::state::{Brushes, PlacedPatch};
use super::volumes::Tint;
use crate::document::{Component, Document, RecordId};
use crate::geometry::Geometry;
use crate::level::{BrushRole, Patch};
use crate::model::Figure;
use crate::reflect::{Reflect, Value};
use crate::scene::Look;

/// In its body's space.
fn geometry_of(patch: &Patch, frame: &Frame) -> Option<Geometry> {
    let mesh = patch.mesh().ok()?;
    let matrix = frame.body_from_local;
    let normal_matrix = matrix.matrix3.inverse().transpose();
    if !normal_matrix.is_finite() {
        return None;
    }
    let is_mirrored = matrix.matrix3.determinant() < 0.0;
    let wound = |[a, b, c]: [u32; 3]| if is_mirrored { [a, c, b] } else { [a, b, c] };
    let mut geometry = Geometry {
        indices: mesh.triangles.into_iter().flat_map(wound).collect(),
        positions: mesh.positions.iter().map(|position| matrix.transform_point3(*position).as_vec3()).collect(),
        normals: mesh.normals.iter().map(|normal| (normal_matrix * *normal).normalize_or_zero().as_vec3()).collect(),
        ..Geometry::default()
    };
    geometry.uvs[0] = mesh.uvs.iter().map(|uv| uv.as_vec2()).collect();
    Some(geometry)
}

impl Brushes {
    /// `frames` has one for each of `ids`, whose materials have been asked for.
    pub(super) fn place_patches(&mut self, document: &Document, ids: &[RecordId], frames: &[Frame]) {
        let mut changed = Vec::new();
        for (&id, &frame) in ids.iter().zip(frames) {
            let old = self.patches.remove(&id);
            let Some(source) = document.record(id).and_then(|record| record.get(Patch::NAME)) else {
                continue;
            };
            match old {
                Some(old) if old.source == *source && old.frame.is_alike(&frame) && !self.repainted.contains(&id) => {
                    self.patches.insert(id, old);
                }
                _ => changed.push((id, source, frame)),
            }
        }
        let place_one = |(id, source, frame)| Some((id, self.placed_patch(source, frame)?));
        let placed: Vec<_> = changed.into_par_iter().filter_map(place_one).collect();
        self.patches.extend(placed);
    }

    fn placed_patch(&self, source: &Value, frame: Frame) -> Option<PlacedPatch> {
        let patch = Patch::from_value(source)?;
        let mut geometry = geometry_of(&patch, &frame)?;
        let mut surface = self.materials.surface(&patch.material, &patch.texture).unwrap_or(&GRID);
        if patch.undrawn {
            surface = &Tint::of(BrushRole::Undrawn).faces;
            geometry = Geometry { indices: geometry.indices, positions: geometry.positions, ..Geometry::default() };
        } else if surface.normal_map.is_some() {
            geometry = geometry.with_tangents(0).unwrap_or(geometry);
        }
        let figure = Figure::of_pieces(vec![(surface.clone(), geometry)], frame.figure_from_part());
        let look = Arc::new(Look::brushwork(figure).closed_by(Figure::default));
        Some(PlacedPatch { source: source.clone(), frame, is_drawn: !patch.undrawn, look })
    }
}
