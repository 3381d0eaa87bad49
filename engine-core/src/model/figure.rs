//! What is drawn for an entity: geometry, with its materials and lights.

use std::sync::Arc;

use glam::{Affine3A, Vec2};

use super::deform::Deform;
use super::light::Light;
use crate::Reflect;
use crate::geometry::{Bounds, Geometry};
use crate::material::Surface;

/// A drawable set of meshes with their materials: a whole model, one of its meshes, or a built-in shape.
#[derive(Debug, Default)]
pub struct Figure {
    pub parts: Vec<Part>,
    /// The material of each distinct primitive. An entity can replace any of them.
    pub slots: Vec<Arc<Surface>>,
    pub lights: Vec<(Affine3A, Light)>,
    /// A box that holds it, if its parts are left for a renderer to deform.
    pub reach: Option<Bounds>,
}

/// One draw of a figure: a geometry, its place and its material slot.
#[derive(Clone, Debug)]
pub struct Part {
    pub geometry: Arc<Geometry>,
    pub figure_from_part: Affine3A,
    pub slot: usize,
    /// What a renderer has yet to do to the geometry.
    pub deform: Option<Arc<Deform>>,
    pub facing: Facing,
}

impl Figure {
    pub fn single(geometry: Geometry, surface: Surface) -> Self {
        let part = Part {
            geometry: Arc::new(geometry),
            figure_from_part: Affine3A::IDENTITY,
            slot: 0,
            deform: None,
            facing: Facing::Fixed,
        };
        Self { parts: vec![part], slots: vec![Arc::new(surface)], ..Self::default() }
    }

    /// Both, with the slots of `other` after its own.
    #[must_use]
    pub fn joined(&self, other: &Self) -> Self {
        let more = other.parts.iter().map(|part| Part { slot: part.slot + self.slots.len(), ..part.clone() });
        Self {
            parts: self.parts.iter().cloned().chain(more).collect(),
            slots: [&self.slots[..], &other.slots].concat(),
            lights: [&self.lights[..], &other.lights].concat(),
            reach: self.reach.map(|reach| reach.union(other.exact_bounds(&Affine3A::IDENTITY))),
        }
    }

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

#[derive(Clone, Copy, Debug, Default, PartialEq, Reflect)]
pub enum Facing {
    /// It turns with its entity.
    #[default]
    Fixed,
    Camera,
    /// It stays at one place on the screen, over everything.
    Screen {
        /// From (0, 0) at the top left to (1, 1) at the bottom right.
        #[reflect(default = Vec2::new(0.5, 0.05), range = 0.0..=1.0)]
        anchor: Vec2,
    },
}
