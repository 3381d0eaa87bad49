use std::sync::Arc;

use glam::Vec3;

use crate::Bounds;
use crate::level::Facing;
use crate::material::Surface;
use crate::model::{Figure, Part};

/// A figure with a surface for each slot. Objects that share one are drawn together.
#[derive(Debug)]
pub struct Look {
    figure: Arc<Figure>,
    surfaces: Vec<Arc<Surface>>,
    bounds: Bounds,
    triangles: usize,
    is_on_screen: bool,
}

impl Look {
    /// `replace` may give a slot another surface than the figure's own.
    pub fn new(figure: &Arc<Figure>, mut replace: impl FnMut(usize) -> Option<Arc<Surface>>) -> Arc<Self> {
        let surfaces = figure.slots.iter().enumerate().map(|(slot, own)| replace(slot).unwrap_or_else(|| own.clone()));
        let bounds_of = |part: &Part| {
            let own = part.geometry.used_positions().map(|at| part.figure_from_part.transform_point3(at));
            match part.facing {
                Facing::Fixed => own.collect(),
                Facing::Camera => Bounds::around(Vec3::ZERO, Vec3::splat(own.map(Vec3::length).fold(0.0, f32::max))),
                Facing::Screen { .. } => Bounds::around(Vec3::ZERO, Vec3::ZERO),
            }
        };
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

    pub(super) fn joined(&self, other: &Self) -> Arc<Self> {
        Self::new(&Arc::new(self.figure.joined(&other.figure)), |slot| self.surfaces.get(slot).cloned())
    }

    pub(super) fn is_like(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.figure, &other.figure)
            && self.surfaces.iter().map(Arc::as_ptr).eq(other.surfaces.iter().map(Arc::as_ptr))
    }

    pub fn figure(&self) -> &Arc<Figure> {
        &self.figure
    }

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
