//! The last step of an update: gives facets their normals, UVs and materials.

use std::sync::Arc;

use glam::{DVec3, Vec3, Vec4};
use rayon::prelude::*;
use rustc_hash::FxHashSet;
use solids::surface::{self, Facet, Source};

use super::materials::texture_size;
use super::state::{BRUSHES_PER_THREAD, Brushes, Dressed, PlacedBrush};
use super::volumes::{self, Tint};
use crate::document::RecordId;
use crate::geometry::Geometry;
use crate::level::{BrushFace, BrushRole, UvMapping};
use crate::material::Surface;
use crate::model::Figure;
use crate::scene::Look;
use crate::text::content_hash;

/// The tangent at a vertex with `normal`, on a facet that faces `facing`.
fn tangent(uv: &UvMapping, facing: DVec3, normal: Vec3) -> Vec4 {
    let along_u = uv.v.cross(facing);
    let turn = uv.u.dot(along_u).signum();
    let direction = (along_u * turn).normalize_or_zero().as_vec3().reject_from_normalized(normal);
    direction.normalize_or(normal.any_orthonormal_vector()).extend(-turn as f32)
}

/// A look in the entity's space, with the box of the whole brush however little of it shows.
fn look_of(placed: &PlacedBrush, pieces: Vec<(Arc<Surface>, Geometry)>) -> Look {
    let reach = Some(placed.bounds_in(placed.frame.body_from_local.inverse()));
    Look::brushwork(Figure { reach, ..Figure::of_pieces(pieces, placed.frame.figure_from_part()) })
}

/// Makes the carved brush with none of its faces hidden.
fn closer(placed: &PlacedBrush) -> impl Fn() -> Figure + Send + Sync + use<> {
    let shape = placed.shape.clone();
    let cutters = placed.own_cutters();
    let figure_from_part = placed.frame.figure_from_part();
    move || {
        let all = Vec::from_iter(0..cutters.len());
        let alone = surface::Brush { solid: &*shape, rank: 0, hides: false, cutters: &all };
        let mut geometry = Geometry::default();
        for facet in surface::visible(&alone, &[], &Vec::from_iter(cutters.iter().map(Arc::as_ref))) {
            volumes::add_facet(&mut geometry, &facet);
        }
        Figure::of_pieces(vec![(Arc::default(), geometry)], figure_from_part)
    }
}

impl Brushes {
    /// Dresses those of `reviewed` that need it, and the brushes that are smoothed with those in `carved`.
    /// Returns the brushes whose looks are new.
    pub(super) fn dress(&mut self, mut reviewed: FxHashSet<RecordId>, carved: &[RecordId]) -> Vec<RecordId> {
        let smooth = carved.iter().filter(|id| self.brushes[id].is_smooth());
        reviewed.extend(self.within(&Vec::from_iter(smooth.filter_map(|id| self.regions.get(*id)))));
        let ids = Vec::from_iter(reviewed);
        let dress_one = |id: &RecordId| Some((*id, self.dressed_anew(*id)?));
        let results: Vec<_> = ids.par_iter().with_min_len(BRUSHES_PER_THREAD).filter_map(dress_one).collect();
        let mut changed = Vec::new();
        for (id, dressed) in results {
            self.brushes.entry(id).and_modify(|placed| placed.dressed = dressed);
            changed.push(id);
        }
        changed
    }

    /// `None` if nothing has changed for it.
    fn dressed_anew(&self, id: RecordId) -> Option<Dressed> {
        let placed = &self.brushes[&id];
        let mut smoothed_with = if placed.is_smooth() { self.neighbours(id, PlacedBrush::is_smooth) } else { vec![] };
        smoothed_with.sort_unstable();
        let others: Vec<_> = smoothed_with.iter().map(|other| &self.brushes[other].carved).collect();
        let hashes: Vec<_> = others.iter().map(|carved| carved.inputs).collect();
        let inputs = Some(content_hash(bytemuck::cast_slice(&hashes)));
        if inputs == placed.dressed.inputs {
            return None;
        }
        let angle = f64::from(placed.brush.smoothing).to_radians();
        let their_facets = others.iter().flat_map(|carved| &carved.facets);
        let normals = placed.is_smooth().then(|| surface::smooth_normals(&placed.carved.facets, their_facets, angle));
        let drawn = placed.brush.role.is_drawn().then(|| self.drawn_look(placed, normals.as_deref()));
        Some(Dressed { inputs, drawn, undrawn: self.undrawn_look(placed) })
    }

    /// The face that a facet is part of: its own, or a cut's.
    fn face_of<'a>(&'a self, placed: &'a PlacedBrush, facet: &Facet) -> &'a BrushFace {
        let (owner, face) = match facet.source {
            Source::Own { face } => (placed, face),
            Source::Cutter { cutter, face } => (&self.brushes[&placed.carved.cutters[cutter].id], face),
        };
        &owner.brush.faces[owner.shape.faces()[face].data]
    }

    /// What is on a facet. The mapping is in the body's space, and counts repeats.
    fn paint_of<'a>(&'a self, placed: &'a PlacedBrush, facet: &Facet) -> (&'a Arc<Surface>, UvMapping) {
        let own = self.face_of(placed, facet);
        let face = match facet.source {
            Source::Own { .. } => own.transformed(placed.frame.body_from_local),
            Source::Cutter { cutter, .. } => {
                own.transformed(placed.carved.cutters[cutter].body_from_local).as_wall_in(&placed.solid())
            }
        };
        let surface = self.surface_of(placed, &face);
        (surface, face.uv.in_repeats(texture_size(surface)))
    }

    /// A part for each material. Without `normals`, which has a list for each facet, it is shaded flat.
    fn drawn_look(&self, placed: &PlacedBrush, normals: Option<&[Vec<Vec3>]>) -> Arc<Look> {
        let mut pieces: Vec<(Arc<Surface>, Geometry)> = Vec::new();
        for (index, facet) in placed.carved.facets.iter().enumerate() {
            if self.face_of(placed, facet).undrawn || facet.triangles.is_empty() {
                continue;
            }
            let (surface, uv) = self.paint_of(placed, facet);
            let (_, geometry) = match pieces.iter().position(|(known, _)| Arc::ptr_eq(known, surface)) {
                Some(known) => &mut pieces[known],
                None => pieces.push_mut((surface.clone(), Geometry::default())),
            };
            volumes::add_facet(geometry, facet);
            for (corner, position) in facet.positions.iter().enumerate() {
                let normal = normals.map_or(facet.normal.as_vec3(), |normals| normals[index][corner]);
                geometry.normals.push(normal);
                geometry.uvs[0].push(uv.at(*position).as_vec2());
                if surface.normal_map.is_some() {
                    geometry.tangents.push(tangent(&uv, facet.normal, normal));
                }
            }
        }
        let look = look_of(placed, pieces);
        Arc::new(if placed.brush.role.is_solid() {
            look.closed_by(closer(placed))
        } else {
            look.closed_by(Figure::default)
        })
    }

    fn undrawn_look(&self, placed: &PlacedBrush) -> Option<Arc<Look>> {
        let role = placed.brush.role;
        let mut faces = if placed.is_carved() { Geometry::default() } else { volumes::faces(&placed.shape) };
        for facet in &placed.carved.facets {
            if role == BrushRole::Undrawn || self.face_of(placed, facet).undrawn {
                volumes::add_facet(&mut faces, facet);
            }
        }
        if role.is_drawn() && faces.indices.is_empty() {
            return None;
        }
        let tint = Tint::of(role);
        let mut pieces = vec![(tint.faces.clone(), faces)];
        if !role.is_drawn() {
            pieces.push((tint.edges.clone(), volumes::edges(&placed.shape)));
        }
        Some(Arc::new(look_of(placed, pieces).closed_by(Figure::default)))
    }
}
