//! A mesh with its materials, ready to draw.

use std::sync::Arc;

use glam::Vec3;

use crate::Bounds;
use crate::level::Facing;
use crate::material::Surface;
use crate::model::{Figure, Part};

/// A mesh with its materials: a [`Figure`], and a [`Surface`] for each of its slots.
///
/// Objects that share one are drawn together.
#[derive(Debug)]
pub struct Look {
    figure: Arc<Figure>,
    surfaces: Vec<Arc<Surface>>,
    bounds: Bounds,
    triangles: usize,
    is_on_screen: bool,
}

/// In the figure's space, whichever way the part is turned to face the camera.
fn bounds_of(part: &Part) -> Bounds {
    let positions = part.geometry.used_positions().map(|position| part.figure_from_part.transform_point3(position));
    match part.facing {
        Facing::Fixed => positions.collect(),
        Facing::Camera => Bounds::around(Vec3::ZERO, Vec3::splat(positions.map(Vec3::length).fold(0.0, f32::max))),
        Facing::Screen { .. } => Bounds::around(Vec3::ZERO, Vec3::ZERO),
    }
}

impl Look {
    /// A figure with its own surfaces.
    pub fn of(figure: Figure) -> Arc<Self> {
        Self::new(&Arc::new(figure), |_| None)
    }

    /// `replace` may give a slot another surface than the figure's own.
    pub fn new(figure: &Arc<Figure>, mut replace: impl FnMut(usize) -> Option<Arc<Surface>>) -> Arc<Self> {
        let surfaces = figure.slots.iter().enumerate().map(|(slot, own)| replace(slot).unwrap_or_else(|| own.clone()));
        let bounds = figure.reach.unwrap_or_else(|| figure.parts.iter().map(bounds_of).collect());
        let is_on_screen = figure.parts.iter().any(|part| matches!(part.facing, Facing::Screen { .. }));
        Arc::new(Self {
            figure: figure.clone(),
            surfaces: surfaces.collect(),
            bounds,
            triangles: figure.triangles(),
            is_on_screen,
        })
    }

    /// Both as one, with the slots of `other` after its own.
    pub(super) fn joined(&self, other: &Self) -> Arc<Self> {
        let mut surfaces = self.surfaces.iter().chain(&other.surfaces);
        Self::new(&Arc::new(self.figure.joined(&other.figure)), |_| surfaces.next().cloned())
    }

    /// Whether both share the very same figure and surfaces.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.figure, &other.figure)
            && self.surfaces.iter().map(Arc::as_ptr).eq(other.surfaces.iter().map(Arc::as_ptr))
    }

    /// Its geometry, as parts.
    pub fn figure(&self) -> &Arc<Figure> {
        &self.figure
    }

    /// How many its parts have together.
    pub fn triangles(&self) -> usize {
        self.triangles
    }

    /// Whether a part of it stays on the screen, wherever the camera looks.
    pub fn is_on_screen(&self) -> bool {
        self.is_on_screen
    }

    /// In the entity's space.
    pub fn bounds(&self) -> Bounds {
        self.bounds
    }

    /// By [`Part::slot`].
    pub fn surfaces(&self) -> &[Arc<Surface>] {
        &self.surfaces
    }
}
