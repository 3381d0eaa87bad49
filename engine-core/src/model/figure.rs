//! What is drawn for an entity: geometry, with its materials and lights.

use std::sync::Arc;

use glam::{Affine3A, Vec2};

use super::deform::Deform;
use super::light::Light;
use crate::Reflect;
use crate::geometry::{Bounds, Geometry};
use crate::material::Surface;

/// A renderable: a flat list of submeshes, with their material slots and lights.
///
/// It may be a whole model, one of its meshes, a built-in shape or a text. Many entities can share one.
#[derive(Clone, Debug, Default)]
pub struct Figure {
    /// Its submeshes.
    pub parts: Vec<Part>,
    /// The default material in each slot. An entity can replace any of them.
    pub slots: Vec<Arc<Surface>>,
    /// Its lights, each with its transform in the figure's space.
    pub lights: Vec<(Affine3A, Light)>,
    /// A conservative bounding box, if its parts are left for a renderer to skin and morph, or are part of a brush.
    pub reach: Option<Bounds>,
}

/// A submesh of a [`Figure`], which is one draw call: a geometry, its transform and its material slot.
#[derive(Clone, Debug)]
pub struct Part {
    /// Its vertices and indices. Instances share them, so a renderer can key its buffers by this pointer.
    pub geometry: Arc<Geometry>,
    /// From the geometry's space to the figure's.
    pub figure_from_part: Affine3A,
    /// Which material it is drawn with, as an index into [`Figure::slots`].
    pub slot: usize,
    /// The morphing and skinning that a renderer has yet to apply to the geometry.
    pub deform: Option<Arc<Deform>>,
    /// Whether it is a billboard, or is fixed to the screen.
    pub facing: Facing,
}

impl Figure {
    /// A figure of one geometry with one material.
    pub fn single(geometry: Geometry, surface: Surface) -> Self {
        Self::of_pieces(vec![(Arc::new(surface), geometry)], Affine3A::IDENTITY)
    }

    /// A figure with a slot and a part for each piece, all placed alike.
    pub(crate) fn of_pieces(pieces: Vec<(Arc<Surface>, Geometry)>, figure_from_part: Affine3A) -> Self {
        let mut figure = Self::default();
        for (slot, (surface, geometry)) in pieces.into_iter().enumerate() {
            let geometry = Arc::new(geometry);
            figure.parts.push(Part { geometry, figure_from_part, slot, deform: None, facing: Facing::Fixed });
            figure.slots.push(surface);
        }
        figure
    }

    /// One figure that draws both, with the slots of `other` after its own.
    #[must_use]
    pub(crate) fn joined(&self, other: &Self) -> Self {
        let added_parts = other.parts.iter().map(|part| Part { slot: part.slot + self.slots.len(), ..part.clone() });
        Self {
            parts: self.parts.iter().cloned().chain(added_parts).collect(),
            slots: [&self.slots[..], &other.slots].concat(),
            lights: [&self.lights[..], &other.lights].concat(),
            reach: self.reach.map(|reach| reach.union(other.exact_bounds(&Affine3A::IDENTITY))),
        }
    }

    /// How many triangles its parts have in all.
    pub fn triangles(&self) -> usize {
        self.parts.iter().map(|part| part.geometry.triangles()).sum()
    }

    /// The tightest box around the vertices in use.
    pub fn exact_bounds(&self, world_from_figure: &Affine3A) -> Bounds {
        let bounds_of = |part: &Part| {
            let world_from_part = *world_from_figure * part.figure_from_part;
            part.geometry
                .used_positions()
                .map(|position| world_from_part.transform_point3(position))
                .collect::<Bounds>()
        };
        self.parts.iter().map(bounds_of).collect()
    }
}

/// Which way something is turned when it is drawn.
#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Facing {
    /// It turns with its entity.
    #[default]
    Fixed,
    /// It always turns to face the camera.
    Camera,
    /// It stays at one place on the screen, over everything.
    Screen {
        /// From (0, 0) at the top left to (1, 1) at the bottom right.
        #[reflect(default = Vec2::new(0.5, 0.05), range = 0.0..=1.0)]
        anchor: Vec2,
    },
}
