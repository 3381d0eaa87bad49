//! A mesh with its materials, ready to draw.

use std::fmt;
use std::sync::Arc;

use glam::Vec3;

use crate::Bounds;
use crate::animation::Animator;
use crate::level::Facing;
use crate::material::Surface;
use crate::model::{Figure, Part, PartMask};

/// A mesh with its materials: a [`Figure`], and a [`Surface`] for each of its slots.
///
/// Objects that share one are drawn together.
#[derive(Clone, Debug)]
pub struct Look {
    figure: Arc<Figure>,
    surfaces: Vec<Arc<Surface>>,
    bounds: Bounds,
    triangles: usize,
    is_on_screen: bool,
    is_brushwork: bool,
    closer: Option<Closer>,
}

/// Makes the closed figure that a look shows only part of.
#[derive(Clone)]
struct Closer(Arc<dyn Fn() -> Figure + Send + Sync>);

impl fmt::Debug for Closer {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("Closer")
    }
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
    pub fn new(figure: &Arc<Figure>, replace: impl FnMut(usize) -> Option<Arc<Surface>>) -> Arc<Self> {
        Arc::new(Self::with_surfaces(figure, replace))
    }

    fn with_surfaces(figure: &Arc<Figure>, mut replace: impl FnMut(usize) -> Option<Arc<Surface>>) -> Self {
        let surfaces = figure.slots.iter().enumerate().map(|(slot, own)| replace(slot).unwrap_or_else(|| own.clone()));
        let bounds = figure.reach.unwrap_or_else(|| figure.parts.iter().map(bounds_of).collect());
        let is_on_screen = figure.parts.iter().any(|part| matches!(part.facing, Facing::Screen { .. }));
        Self {
            figure: figure.clone(),
            surfaces: surfaces.collect(),
            bounds,
            triangles: figure.triangles(),
            is_on_screen,
            is_brushwork: false,
            closer: None,
        }
    }

    /// The look of a brush or a patch.
    #[doc(hidden)]
    pub fn brushwork(figure: Figure) -> Self {
        Self { is_brushwork: true, ..Self::with_surfaces(&Arc::new(figure), |_| None) }
    }

    /// With what [`Self::closed`] gives, which is made only if it is asked for.
    pub(super) fn closed_by(self, closer: impl Fn() -> Figure + Send + Sync + 'static) -> Self {
        Self { closer: Some(Closer(Arc::new(closer))), ..self }
    }

    /// Takes an animator's present pose, if it shows an earlier one through `mask`. Returns whether it did.
    pub(crate) fn repose(&mut self, animator: &Animator, mask: Option<&PartMask>) -> bool {
        let figure = Arc::make_mut(&mut self.figure);
        let morph_weights = |node| animator.morph_weights(node);
        let is_posed = animator.graph().model.repose(figure, mask, animator.joints(), morph_weights).is_some();
        self.bounds = figure.reach.unwrap_or(self.bounds);
        is_posed
    }

    /// Both as one, with the slots of `other` after its own.
    pub(super) fn joined(self: &Arc<Self>, other: &Arc<Self>) -> Arc<Self> {
        let mut surfaces = self.surfaces.iter().chain(&other.surfaces);
        let mut both = Self::with_surfaces(&Arc::new(self.figure.joined(&other.figure)), |_| surfaces.next().cloned());
        both.is_brushwork = self.is_brushwork && other.is_brushwork;
        if self.closer.is_some() || other.closer.is_some() {
            let first = self.clone();
            let second = other.clone();
            both = both.closed_by(move || first.closed().figure.joined(&second.closed().figure));
        }
        Arc::new(both)
    }

    /// The solid that it is the outside of, for a section to cut. That of a brush has its hidden faces too.
    #[doc(hidden)]
    pub fn closed(self: &Arc<Self>) -> Arc<Self> {
        self.closer.as_ref().map_or_else(|| self.clone(), |closer| Self::of(closer.0()))
    }

    /// Whether it is only a brush or a patch. Each has geometry of its own, so a renderer should merge them.
    pub fn is_brushwork(&self) -> bool {
        self.is_brushwork
    }

    /// Whether it is only a decal, which lies on other things and is no surface of its own.
    pub fn is_decal(&self) -> bool {
        matches!(&self.surfaces[..], [only] if only.decal_order.is_some())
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
